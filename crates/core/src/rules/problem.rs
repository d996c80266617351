//! A game with its starts.

use std::sync::Arc;

use super::compiled::Compiled;
use super::features::Features;
use super::game::Game;
use super::move_table::{MoveRule, MoveTable, steps_across};
use super::position::{Position, State};
use super::purpose::Purpose;
use crate::budget::{Budget, work};
use crate::error::{Result, over_limit};
use crate::math::region::Region;
use crate::math::square::{FAR, Rect, Square};
use crate::model::axis::Axis;
use crate::model::board::Board;
use crate::model::piece::SHORT_LEAP;

/// The most squares that are tried one by one in search of two starts.
const MAX_UNFIT_STARTS: u32 = 10_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Starts {
    /// One square, before any move.
    Fresh(Square),
    /// Every square of a finite region on which the piece fits.
    Among(Region),
    /// The end of some moves that were already made.
    Played(Position),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub game: Game,
    starts: Starts,
    /// The position on the first start.
    first: Position,
}

impl Problem {
    pub fn new(piece: Arc<Compiled>, board: Board, start: Square) -> Self {
        Self::on(Game::new(piece, board), start)
    }

    pub fn on(game: Game, start: Square) -> Self {
        let first = game.position_at_start(start);
        Self {
            game,
            starts: Starts::Fresh(start),
            first,
        }
    }

    /// `None` if the piece fits on no square of the region, which must be finite.
    pub fn among(game: Game, region: Region, budget: &Budget) -> Result<Option<Self>> {
        let region = game.on_floor(region, budget)?;
        let mut fitting = Vec::new();
        let mut tries = 0;
        for (square, fits) in game.tries_at_start(&region) {
            budget.spend(work::MOVE)?;
            fitting.extend(fits.then_some(square));
            if fitting.len() == 2 {
                break;
            }
            tries += 1;
            if tries > MAX_UNFIT_STARTS && game.board.map.is_none() {
                over_limit!(
                    "the piece fits on almost none of the first {MAX_UNFIT_STARTS} starts; give fewer"
                );
            }
        }
        Ok(match fitting[..] {
            [] => None,
            [only] => Some(Self::on(game, only)),
            [first, ..] => Some(Self {
                starts: Starts::Among(region),
                ..Self::on(game, first)
            }),
        })
    }

    /// The same game from the end of one move or more.
    pub fn played_to(&self, position: Position) -> Self {
        Self {
            game: self.game.clone(),
            starts: Starts::Played(position.clone()),
            first: position,
        }
    }

    /// The same game from one fresh start.
    pub fn starting_on(&self, square: Square) -> Self {
        Self::on(self.game.clone(), square)
    }

    /// The walks from a goal back to the start, by the `reversed` moves of this problem's table or of
    /// one with the same poses. `None` where those might not be its routes, read backward.
    pub fn homeward(&self, goal: Square, mut reversed: MoveTable) -> Option<Self> {
        let game = &self.game;
        let rests_on = |square: Square, pose: usize| {
            let mut needs = self.table().poses[pose].rest.iter();
            needs.all(|&need| game.holds(need, square, &self.first.memory))
        };
        let has_one_start = !matches!(self.starts, Starts::Among(_));
        let is_still = game.has_only(Features::STILL | Features::WRAP);
        // A piece may start where no move could end.
        let mut seeds = self.seed_poses();
        let may_return = seeds.all(|pose| rests_on(self.first.square(), pose));
        let ends = self.table().end_poses();
        reversed.seeds = ends.filter(|&pose| rests_on(goal, pose)).collect();
        for (number, pose) in reversed.poses.iter_mut().enumerate() {
            pose.ends = self.seed_poses().any(|seed| seed == number);
        }
        let is_exact = has_one_start && is_still && may_return && !reversed.has_rides();
        (is_exact && !reversed.seeds.is_empty())
            .then(|| self.starting_on(goal).with_table(reversed))
    }

    /// The same starts on another move table. After played moves the poses must keep their numbers,
    /// since a position holds one.
    pub fn with_table(&self, table: MoveTable) -> Self {
        self.with_table_for(table, self.game.piece.purpose)
    }

    /// The same, with that table's poses merged if that is safe. No move may have been played.
    pub fn with_merged_table(&self, table: MoveTable, purpose: Purpose) -> Self {
        let table = table.merged_on(self.board(), purpose);
        self.with_table_for(table, purpose.max(self.game.piece.purpose))
    }

    fn with_table_for(&self, table: MoveTable, purpose: Purpose) -> Self {
        let piece = Compiled::with_table(self.game.piece.setup.clone(), table, purpose);
        self.in_game(Game::new(Arc::new(piece), self.board().clone()))
    }

    /// The same starts on another board. It may have no seam or sort of tile that this one lacks.
    /// After played moves, it must also remember the same things.
    pub fn with_board(&self, board: Board) -> Self {
        self.in_game(Game::new(self.game.piece.clone(), board))
    }

    pub(super) fn without_starts_off_the_board(mut self) -> Self {
        if let Starts::Among(region) = &self.starts {
            self.starts = Starts::Among(Region::new(region.inside(self.board().area())));
        }
        self
    }

    fn in_game(&self, game: Game) -> Self {
        let first = match self.starts {
            Starts::Played(_) => self.first.clone(),
            _ => game.position_at_start(self.first.square()),
        };
        Self {
            game,
            starts: self.starts.clone(),
            first,
        }
    }

    #[inline]
    pub fn table(&self) -> &MoveTable {
        self.game.table()
    }

    #[inline]
    pub fn board(&self) -> &Board {
        &self.game.board
    }

    pub fn starts(&self) -> &Starts {
        &self.starts
    }

    /// The position on the first start. It is the only one, unless the problem has `MANY_STARTS`.
    #[inline]
    pub fn start(&self) -> &Position {
        &self.first
    }

    pub fn features(&self) -> Features {
        let mut features = self.game.features();
        features.set(
            Features::MANY_STARTS,
            matches!(self.starts, Starts::Among(_)),
        );
        features
    }

    /// The poses held on a start square at move 0.
    pub fn seed_poses(&self) -> impl Iterator<Item = usize> {
        let twins = match self.starts {
            Starts::Played(_) => &[],
            _ => &self.table().seeds[1..],
        };
        let first = self.first.whole().map(|state| state.pose);
        first.into_iter().chain(twins.iter().copied())
    }

    /// Each start, in reading order.
    pub fn start_positions(&self) -> impl Iterator<Item = Position> {
        let region = match &self.starts {
            Starts::Among(region) => Some(region),
            _ => None,
        };
        let tries = region
            .into_iter()
            .flat_map(|region| self.game.tries_at_start(region));
        let others = tries
            .filter(|&(square, fits)| fits && square != self.first.square())
            .map(|(square, _)| self.game.position_at_start(square));
        std::iter::once(self.first.clone()).chain(others)
    }

    /// The positions held at move 0: each start, followed by its twins if it has any.
    pub fn seeds(&self) -> impl Iterator<Item = Position> {
        self.start_positions().flat_map(|start| {
            let first = start.clone();
            let in_pose = move |pose| start.with_state(State::new(start.square(), pose));
            std::iter::once(first).chain(self.seed_poses().skip(1).map(in_pose))
        })
    }

    /// The box round the starts.
    pub fn start_bounds(&self) -> Rect {
        match &self.starts {
            Starts::Among(region) => region.bounds(),
            _ => Rect::at(self.first.square()),
        }
    }

    /// It holds every start, and perhaps squares on which the piece does not fit.
    pub fn start_region(&self) -> Region {
        match &self.starts {
            Starts::Among(region) => region.clone(),
            _ => Region::new([self.start_bounds()]),
        }
    }

    /// Whether a square of that region is a start.
    pub fn starts_on(&self, square: Square) -> bool {
        !matches!(self.starts, Starts::Among(_)) || self.game.fits_at_start(square)
    }

    /// There are at most this many starts.
    pub fn most_starts(&self) -> u128 {
        match &self.starts {
            Starts::Among(region) => region.squares_at_most(),
            _ => 1,
        }
    }

    /// Whether a ride can cover more than `SHORT_LEAP` squares of this board.
    pub fn has_long_rides(&self) -> bool {
        let area = self.flat_area();
        self.table()
            .moves
            .iter()
            .filter(|m| m.range.is_ride())
            .any(|m| {
                let steps = m.range.min(steps_across(area, m.step)).steps();
                steps * i128::from(m.step.size()) > SHORT_LEAP.into()
            })
    }

    /// The most moves that can cost `cost` or less.
    pub fn moves_within(&self, cost: u128) -> u128 {
        if cost == u128::MAX || !self.game.has_any(Features::PRICES) {
            return cost;
        }
        let tile_prices = self.board().map.iter().flat_map(|map| map.price_bounds());
        let cheapest = self
            .table()
            .moves
            .iter()
            .map(MoveRule::cost)
            .chain(tile_prices)
            .min();
        cost.checked_div(cheapest.unwrap_or(1).into())
            .unwrap_or(u128::MAX)
    }

    /// The part of the board that holds the piece's square for `moves` moves.
    pub fn window(&self, moves: u128) -> Rect {
        let board = self.board();
        if self.game.diverts() {
            return board.area();
        }
        let moves = i128::try_from(moves).unwrap_or(FAR);
        // A ride without a limit gives no edge at all, not merely a distant one.
        let furthest = |step: i128| match step.saturating_mul(moves) {
            far if far.unsigned_abs() >= (FAR >> 6).unsigned_abs() => far.signum() * FAR,
            near => near,
        };
        let scaled = |corner: Square| Square::new(furthest(corner.row), furthest(corner.col));
        let stride = self.table().stride(self.flat_area());
        let reach = Rect {
            min: scaled(stride.min),
            max: scaled(stride.max),
        };
        // A footprint need not cover the piece's own square, which may thus lie beside the floor.
        let reads = self.table().reads();
        let near_floor = board.floor_bounds().swept(Rect {
            min: -reads.max,
            max: -reads.min,
        });
        let window = reach.swept(self.start_bounds());
        if board.wraps() {
            return wrapped_window(board, window);
        }
        window.intersection(near_floor).intersection(board.area())
    }

    /// The board with each wrapped side unrolled into an endless one.
    pub fn flat_area(&self) -> Rect {
        let unrolled = |axis: Axis| if axis.wraps() { Axis::Line } else { axis };
        Axis::rect(self.board().axes().map(unrolled))
    }
}

/// A window that crosses a seam takes the whole of that side.
fn wrapped_window(board: &Board, mut window: Rect) -> Rect {
    let area = board.area();
    let [rows, cols] = board.axes();
    if rows.wraps() && (window.min.row < 0 || window.max.row > area.max.row) {
        window.min.row = 0;
        window.max.row = area.max.row;
    }
    if cols.wraps() && (window.min.col < 0 || window.max.col > area.max.col) {
        window.min.col = 0;
        window.max.col = area.max.col;
    }
    window.intersection(area)
}
