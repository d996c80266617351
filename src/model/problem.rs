//! A valid piece on a valid board, and the moves that it may make there.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::board::Board;
use super::map::Tile;
use super::position::{Body, Bridges, Position, State};
use super::route::{Direction, Step};
use super::rules::{MoveRule, Need, Rules};
use super::setup::Setup;
use super::square::{FAR, Offset, Rect, Square};
use crate::error::Result;

/// Rides longer than this are measured by arithmetic instead of square by square.
const WALKED_STEPS: i128 = 256;

/// A setup with its move table.
#[derive(Debug, PartialEq, Eq)]
pub struct Compiled {
    pub setup: Setup,
    pub rules: Rules,
    overlaps: bool,
}

impl Compiled {
    pub fn new(setup: Setup, merge: bool) -> Self {
        let rules = Rules::compile(&setup);
        Self::with_rules(setup, if merge { rules.merged() } else { rules })
    }

    fn with_rules(setup: Setup, rules: Rules) -> Self {
        Self { overlaps: rules.has_overlaps(), setup, rules }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub piece: Arc<Compiled>,
    pub board: Board,
    pub start: Position,
    dynamic: bool,
    splits: bool,
}

impl Problem {
    pub fn new(piece: Arc<Compiled>, board: Board, start: Square) -> Self {
        let map = board.map.as_deref();
        let (dynamic, splits) = map.map_or((false, false), |map| (map.is_dynamic(), map.splits()));
        let body = Body::Whole(State { square: start, pose: piece.rules.seeds[0] });
        let start = Position { body, bridges: map.map(Bridges::at_start).unwrap_or_default() };
        Self { piece, board, start, dynamic, splits }
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.piece.rules
    }

    /// The same start on another move table, in its seed poses.
    pub fn with_rules(&self, rules: Rules, start: Square) -> Self {
        Self::new(Arc::new(Compiled::with_rules(self.piece.setup.clone(), rules)), self.board.clone(), start)
    }

    pub fn with_board(&self, board: Board) -> Self {
        Self { board, ..self.clone() }
    }

    pub fn starting_at(&self, start: Position) -> Self {
        Self { start, ..self.clone() }
    }

    /// Whether switches or splits make a state more than a square and a pose.
    pub fn is_dynamic(&self) -> bool {
        self.dynamic
    }

    pub fn splits(&self) -> bool {
        self.splits
    }

    pub fn has_overlaps(&self) -> bool {
        self.piece.overlaps
    }

    /// The poses held on the start square at move 0.
    pub fn seed_poses(&self) -> impl Iterator<Item = usize> {
        let seeds = &self.rules().seeds;
        let first = self.start.whole().map(|state| state.pose);
        first.into_iter().chain(seeds[1..].iter().copied().filter(move |_| first == Some(seeds[0])))
    }

    /// The positions held at move 0: the start, then its twin if it has one.
    pub fn seeds(&self) -> impl Iterator<Item = Position> {
        let twin =
            |pose| Position { body: Body::Whole(State { square: self.start.square(), pose }), ..self.start.clone() };
        std::iter::once(self.start.clone()).chain(self.seed_poses().skip(1).map(twin))
    }

    /// The square on which a route may end in this position.
    #[inline]
    pub fn resting_square(&self, position: &Position) -> Option<Square> {
        position.whole().filter(|state| self.rules().poses[state.pose].ends).map(|state| state.square)
    }

    /// The squares under the piece.
    pub fn covered(&self, body: Body) -> Vec<Square> {
        match body {
            Body::Whole(state) => {
                self.rules().poses[state.pose].rest.iter().map(|need| state.square + need.at).collect()
            }
            Body::Split(cubes) => cubes.to_vec(),
        }
    }

    /// The part of the board that holds the piece's square for `moves` moves.
    pub fn window(&self, moves: u128) -> Rect {
        if self.splits {
            return self.board.area;
        }
        let (stride, moves) = (self.rules().stride(), moves.min(FAR as u128) as i128);
        let scaled = |corner: Square| {
            let far = |step: i128| step.saturating_mul(moves).clamp(-FAR, FAR);
            Square::new(far(corner.row), far(corner.col))
        };
        // A ride without a limit gives an edge at `FAR`, not merely a distant one.
        let unbounded = |corner: Square| {
            let far = |value: i128| if value.abs() >= FAR >> 6 { value.signum() * FAR } else { value };
            Square::new(far(corner.row), far(corner.col))
        };
        let reach = Rect { min: unbounded(scaled(stride.min)), max: unbounded(scaled(stride.max)) };
        reach.shifted(self.start.square()).intersection(self.board.area)
    }

    /// The kinds of tile that a layer lacks, on a board where no switch changes the bridges.
    pub fn barred(&self, layer: usize) -> Vec<usize> {
        let kinds = self.board.map.iter().flat_map(|map| map.kinds.iter().enumerate());
        let off =
            kinds.filter(|(_, kind)| matches!(kind.tile, Tile::Bridge { on: false, .. })).map(|(number, _)| number);
        self.rules().layers[layer].iter().copied().chain(off).collect()
    }

    #[inline(always)]
    pub fn holds(&self, need: Need, square: Square, bridges: &Bridges) -> bool {
        self.board.kind(square + need.at).is_some_and(|kind| {
            kind == 0
                || match self.board.tile_of_kind(kind) {
                    Tile::Bridge { bit, .. } => bridges.is_on(*bit),
                    _ => !self.rules().layers[need.layer].contains(&kind),
                }
        })
    }

    /// Whether a move may end on `square`, the way there aside.
    #[inline]
    pub fn may_land(&self, m: &MoveRule, square: Square, bridges: &Bridges) -> bool {
        self.rules().landing(m).all(|need| self.holds(need, square, bridges))
    }

    /// How many steps of a move, up to `most`, have floor.
    pub fn free_steps(&self, from: Square, m: &MoveRule, most: i128, bridges: &Bridges) -> i128 {
        let (step, period) = (Square::from(m.step), self.board.period());
        let passage = || self.rules().passage(m);
        // After a whole period only an edge or a blocked square can end the ride.
        let walked = match self.board.map {
            Some(_) if self.board.area.is_finite() => most,
            _ => most.min(WALKED_STEPS.max(num_integer::lcm(period.row, period.col))),
        };
        if let Some(stop) =
            (1..=walked).find(|&times| !passage().all(|need| self.holds(need, from + step * times, bridges)))
        {
            return stop - 1;
        }
        let mut free = most;
        for need in passage().filter(|_| walked < most) {
            let (base, area) = (from + need.at, self.board.area);
            let room = |at: i128, min: i128, max: i128, step: i128| match if step > 0 { max } else { min } {
                edge if step == 0 || edge.abs() >= FAR => FAR,
                edge => (edge - at) / step,
            };
            free = free.min(room(base.row, area.min.row, area.max.row, step.row));
            free = free.min(room(base.col, area.min.col, area.max.col, step.col));
            let ray = Rect::at(base).union(Rect::at(base + step * free));
            let hits = self.board.blocked.inside(ray).filter_map(|square| (square - base).multiple_of(m.step));
            free = hits.fold(free, |free, times| free.min(times - 1));
        }
        free
    }

    /// The position after `times` steps of a move, if that is legal.
    pub fn after(&self, from: &Position, m: &MoveRule, times: i128) -> Option<Position> {
        let square = from.square() + Square::from(m.step) * times;
        let way_is_free = times == 1 || self.free_steps(from.square(), m, times, &from.bridges) == times;
        (times <= m.range.into() && way_is_free && self.may_land(m, square, &from.bridges))
            .then(|| self.landed(State { square, pose: m.to }, &from.bridges))
    }

    /// The position after one word of a route, if that is legal.
    pub fn after_step(&self, from: &Position, step: Step) -> Option<Position> {
        match from.body {
            _ if step == Step::Swap => from.swapped(),
            Body::Whole(state) => {
                let mut moves = self.rules().moves_from(state.pose).iter();
                moves.find_map(|m| self.after(from, m, step.times_of(m.roll, m.step)?))
            }
            Body::Split(cubes) => {
                let named = |direction: &Direction| step.times_of(None, direction.offset()) == Some(1);
                self.after_cube(cubes, &from.bridges, Direction::ALL.into_iter().find(named)?)
            }
        }
    }

    /// Calls `visit` once for each position one move away. The flag tells that the idle cube moves, after a swap.
    #[inline]
    pub fn successors(&self, from: &Position, mut visit: impl FnMut(bool, Step, Position) -> Result<()>) -> Result<()> {
        let state = match from.body {
            Body::Whole(state) => state,
            Body::Split([first, second]) => {
                for (swap, cubes) in [(false, [first, second]), (true, [second, first])] {
                    for direction in Direction::ALL {
                        if let Some(next) = self.after_cube(cubes, &from.bridges, direction) {
                            visit(swap, Step::Toward(direction), next)?;
                        }
                    }
                }
                return Ok(());
            }
        };
        let mut seen = (self.piece.overlaps || self.splits).then(FxHashSet::default);
        for m in self.rules().moves_from(state.pose) {
            let steps = if m.range == 1 { 1 } else { self.free_steps(state.square, m, m.range.into(), &from.bridges) };
            let mut square = state.square;
            for times in 1..=steps {
                square = square + m.step;
                if self.may_land(m, square, &from.bridges) {
                    let next = self.landed(State { square, pose: m.to }, &from.bridges);
                    let may_repeat = self.piece.overlaps || next.whole().is_none();
                    if !may_repeat || seen.as_mut().is_none_or(|seen| seen.insert(next.clone().canonical())) {
                        visit(false, m.name(times), next)?;
                    }
                } else if times > WALKED_STEPS && self.never_lands(m, square, &from.bridges) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether a periodic map's tiles forbid every later landing of a ride.
    fn never_lands(&self, m: &MoveRule, square: Square, bridges: &Bridges) -> bool {
        let period = self.board.period();
        let mut ahead =
            (1..=num_integer::lcm(period.row, period.col)).map(|times| square + Square::from(m.step) * times);
        let bare = self.with_board(self.board.with_blocked(Default::default()));
        self.board.periodic_map().is_some() && !ahead.any(|square| bare.may_land(m, square, bridges))
    }

    /// Fires the switches under a piece that has just landed, or splits it.
    #[inline(always)]
    fn landed(&self, state: State, bridges: &Bridges) -> Position {
        let mut position = Position { body: Body::Whole(state), bridges: bridges.clone() };
        if self.dynamic {
            let footprint = &self.rules().poses[state.pose].rest;
            let alone = footprint.len() == 1;
            for need in footprint {
                match self.board.tile(state.square + need.at) {
                    Some(Tile::Switch(switch)) if alone || !switch.heavy => position.bridges.fire(switch),
                    Some(Tile::Split(cubes)) if alone => position.body = Body::Split(*cubes),
                    _ => {}
                }
            }
        }
        position
    }

    /// Moves the active cube one square. Poses are not merged on a map that splits, so the piece's numbers hold.
    #[inline(always)]
    fn after_cube(&self, [active, other]: [Square; 2], bridges: &Bridges, direction: Direction) -> Option<Position> {
        let setup = &self.piece.setup;
        let square = active + direction.offset();
        let tile = self.board.tile(square)?;
        setup.piece.moves.iter().find(|m| m.roll == Some(direction))?;
        let mut bridges = bridges.clone();
        match tile {
            Tile::Bridge { bit, .. } if !bridges.is_on(*bit) => return None,
            Tile::Needs(_) | Tile::NeedsBefore(_) => return None,
            Tile::Switch(switch) if !switch.heavy => bridges.fire(switch),
            _ => {}
        }
        let gap = Square::new((square.row - other.row).abs(), (square.col - other.col).abs());
        if gap.row + gap.col != 1 {
            return Some(Position { body: Body::Split([square, other]), bridges });
        }
        let pose = setup.piece.pose_covering(&[Offset::ZERO, Offset::new(gap.row as i32, gap.col as i32)])?;
        (!setup.avoid[pose]).then(|| Position { body: Body::Whole(State { square: square.min(other), pose }), bridges })
    }
}
