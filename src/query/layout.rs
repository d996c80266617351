//! The board of a query, with its starts and goals: parsed once, and laid out for any values of
//! the variables.

use std::sync::Arc;

use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_core::math::affine::Scope;
use piecewalk_core::math::region::Region;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::axis::{Axis, Side};
use piecewalk_core::model::blocked::Blocked;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::model::map::Map;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::game::Game;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::key::Key;
use piecewalk_text::places::{Listed, Places};
use piecewalk_text::square::{Frame, Place};
use piecewalk_text::{board, square_file};

use super::keys::Keys;
use super::levels;
use super::pieces::{Marks, corner_of, pose_drawn_as};

/// The work spent on looking for a square of a set on which the piece fits.
const FITTING_EFFORT: u64 = 200_000_000;

/// The value of `start` or `goal`.
#[derive(Clone, Debug)]
pub enum Selection {
    Any,
    Listed(Places),
}

impl Selection {
    /// Whether it was written as more than one square.
    pub fn is_set(&self) -> bool {
        let Self::Listed(places) = self else {
            return true;
        };
        let has_rect = places
            .varying()
            .iter()
            .any(|place| matches!(place, Place::Rect(_)));
        has_rect
            || !places.fixed().rects.is_empty()
            || places.fixed().squares.len() + places.varying().len() > 1
    }
}

pub struct Layout {
    /// The number of the first row and column.
    pub origin: i128,
    pub sides: [Side; 2],
    wraps: [bool; 2],
    pub map: Option<Arc<Map>>,
    map_notes: Vec<String>,
    pub blocked: Places,
    pub floor: Option<Places>,
    pub start: Option<Selection>,
    pub goal: Option<Selection>,
}

impl Layout {
    pub fn read(keys: &Keys, budget: &Budget) -> Result<Self> {
        let mut map_notes = Vec::new();
        let map = levels::map(keys, &mut map_notes)?;
        let selection = |key| match keys.text(key) {
            Some(text) if text.trim().eq_ignore_ascii_case("any") => Ok(Some(Selection::Any)),
            _ => Ok::<_, Error>(places(keys, key, budget)?.map(Selection::Listed)),
        };
        Ok(Self {
            origin: keys.origin()?,
            sides: sides(keys, map.as_ref())?,
            wraps: keys.read(Key::Wrap, board::wrap)?.unwrap_or_default(),
            blocked: places(keys, Key::Blocked, budget)?.unwrap_or_default(),
            floor: places(keys, Key::Floor, budget)?,
            start: selection(Key::Start)?,
            goal: selection(Key::Goal)?,
            map,
            map_notes,
        })
    }

    /// The variables of the board, the start and the goal aside.
    pub fn board_variables(&self) -> Vec<char> {
        let lengths = self.sides.iter().filter_map(|side| match side {
            Side::Finite(length) => Some(length.variables()),
            _ => None,
        });
        let lists = self.floor.iter().chain([&self.blocked]);
        lengths
            .flatten()
            .chain(lists.flat_map(Places::variables))
            .collect()
    }

    pub fn variables(&self) -> Vec<char> {
        let ends = [&self.start, &self.goal].into_iter().flat_map(variables_of);
        self.board_variables().into_iter().chain(ends).collect()
    }

    /// Remarks on how its files were read.
    pub fn notes(&self) -> Vec<String> {
        let mut lists = vec![&self.blocked];
        lists.extend(&self.floor);
        for selection in [&self.start, &self.goal] {
            if let Some(Selection::Listed(places)) = selection {
                lists.push(places);
            }
        }
        let mut notes = self.map_notes.clone();
        notes.extend(lists.iter().filter_map(|list| list.note.clone()));
        notes
    }

    /// The map's marks that no key replaces.
    pub fn marks(&self, has_goal: bool) -> Marks<'_> {
        let Some(map) = &self.map else {
            return Marks::default();
        };
        Marks {
            starts: if self.start.is_none() {
                &map.starts
            } else {
                &[]
            },
            goals: if self.goal.is_none() && has_goal {
                &map.goals
            } else {
                &[]
            },
        }
    }

    /// A square as the user would type it.
    pub fn shown(&self, square: Square) -> Square {
        square + Square::new(self.origin, self.origin)
    }

    pub fn board(&self, keys: &Keys, scope: Scope) -> Result<Board> {
        let axis = |index: usize| {
            let axis = board::axis(&self.sides[index], scope).map_err(keys.blame(Key::Board))?;
            match axis.length() {
                _ if !self.wraps[index] => Ok(axis),
                Some(length) => Ok(Axis::Wrapped { length }),
                None => bad_input!(
                    "{}: an endless side cannot wrap; give a `board` such as 8x8",
                    keys.label(Key::Wrap)
                ),
            }
        };
        let mut board = Board::new([axis(0)?, axis(1)?]).with_map(self.map.clone());
        let listed = |key: Key, places: &Places| {
            let listed = places.at(self.frame(&board, scope));
            // In a table the board grows past fixed obstacles, so only a lone query must hold them.
            let checked = |listed| {
                if scope.is_empty() {
                    self.on_board(listed, &board)
                } else {
                    Ok(listed)
                }
            };
            listed.and_then(checked).map_err(keys.blame(key))
        };
        let blocked = listed(Key::Blocked, &self.blocked)?;
        let floor = self
            .floor
            .as_ref()
            .map(|floor| listed(Key::Floor, floor))
            .transpose()?;
        board.floor = floor.as_ref().map(Listed::region).transpose()?;
        board.blocked = blocked.squares;
        board.blocked_rects = blocked.rects;
        Ok(board)
    }

    fn frame<'a>(&self, board: &Board, scope: Scope<'a>) -> Frame<'a> {
        Frame {
            origin: self.origin,
            area: board.area(),
            scope,
        }
    }

    /// A rectangle may jut out over an edge, but one that misses the board is a mistake.
    fn on_board(&self, listed: Listed, board: &Board) -> Result<Listed> {
        let mut places = listed
            .squares
            .iter()
            .map(Rect::at)
            .chain(listed.rects.rects());
        if let Some(outside) = places.find(|rect| rect.intersection(board.area()).is_empty()) {
            bad_input!("{}", self.no_floor(board, outside.min));
        }
        drop(places);
        Ok(listed)
    }

    /// The squares of `start` or `goal`, from its key or else from the map's marks.
    fn chosen(
        &self,
        selection: Option<&Selection>,
        marks: &[Square],
        game: &Game,
        scope: Scope,
    ) -> Result<Listed> {
        let squares = match selection {
            Some(Selection::Listed(places)) => {
                let listed = places.at(self.frame(&game.board, scope))?;
                if listed == Listed::default() {
                    bad_input!("no square is given; write ROW,COL, such as 3,0");
                }
                return Ok(listed);
            }
            Some(Selection::Any) => {
                let rects = Region::new([game.board.area()]);
                return Ok(Listed {
                    rects,
                    ..Listed::default()
                });
            }
            None if pose_drawn_as(&game.piece.setup.piece, marks).is_some() => {
                vec![corner_of(marks)]
            }
            None => marks.to_vec(),
        };
        Ok(Listed {
            squares: Blocked::new(squares),
            ..Listed::default()
        })
    }

    /// The game with its starts. With `from_all`, the default is every square.
    pub fn problem(
        &self,
        game: Game,
        from_all: bool,
        scope: Scope,
        budget: &Budget,
    ) -> Result<Problem> {
        let selection = self.start.as_ref().or(from_all.then_some(&Selection::Any));
        let mut starts = self.chosen(selection, self.marks(false).starts, &game, scope)?;
        if starts == Listed::default() {
            starts.squares = Blocked::new([Square::default()]);
        }
        starts
            .squares
            .iter()
            .try_for_each(|start| self.check_start(&game, start))?;
        if let Some(start) = starts.only_square() {
            return Ok(Problem::on(game, start));
        }
        let region = near_floor(&starts, &game)?;
        if !region.bounds().is_finite() {
            bad_input!("`any` needs a finite board; give one, or a rectangle such as 0..9,0..9");
        }
        match budget.attempt(FITTING_EFFORT, || Problem::among(game, region, budget))? {
            Some(Some(problem)) => Ok(problem),
            Some(None) => bad_input!("the piece fits on none of these squares; choose others"),
            None => Err(Error::limit(
                "the piece fits on none of the first squares; give a smaller set",
            )),
        }
    }

    pub fn check_start(&self, game: &Game, start: Square) -> Result<()> {
        let Some(square) = game
            .unfit_at_start(start)
            .or(Some(start).filter(|&start| !game.board.area().contains(start)))
        else {
            return Ok(());
        };
        let fault = match game
            .board
            .tile(square)
            .filter(|_| game.board.area().contains(square))
        {
            None => self.no_floor(&game.board, square),
            Some(tile) if tile.bridge().is_some() => {
                format!(
                    "{} is a bridge that is off; choose floor",
                    self.shown(square)
                )
            }
            Some(_) => format!("{} is fragile; choose floor", self.shown(square)),
        };
        bad_input!(
            "the piece does not fit on {}, since {fault}",
            self.shown(start)
        )
    }

    pub fn goal(&self, game: &Game, scope: Scope, budget: &Budget) -> Result<Option<Goal>> {
        let goals = self.chosen(self.goal.as_ref(), self.marks(true).goals, game, scope)?;
        if goals == Listed::default() {
            return Ok(game.has_any(Features::COLLECTING).then_some(Goal::Anywhere));
        }
        goals
            .squares
            .iter()
            .try_for_each(|goal| self.check_goal(&game.board, goal))?;
        if matches!(self.goal, Some(Selection::Any)) {
            return Ok(Some(Goal::Anywhere));
        } else if let Some(goal) = goals.only_square() {
            return Ok(Some(Goal::Square(goal)));
        }
        let region = near_floor(&goals, game)?;
        let fits_somewhere = || {
            for square in region.squares() {
                budget.spend(work::MOVE)?;
                if ends_fit_on(game, square) {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        if budget.attempt(FITTING_EFFORT, fits_somewhere)? == Some(false) {
            bad_input!("the piece fits on none of these squares in its end pose; choose others");
        }
        Ok(Some(Goal::Among(region)))
    }

    pub fn check_goal(&self, board: &Board, goal: Square) -> Result<()> {
        if !board.area().contains(goal) || board.kind(goal).is_none() {
            bad_input!("{}", self.no_floor(board, goal));
        }
        Ok(())
    }

    fn no_floor(&self, board: &Board, square: Square) -> String {
        let shown = self.shown(square);
        if board.area().contains(square) {
            return format!("{shown} has no floor; choose a square that has");
        }
        format!(
            "{shown} is off the {} board; squares are ROW,COL, counted from {} (see `origin`)",
            board::text(board.area()),
            self.origin
        )
    }
}

pub fn variables_of(selection: &Option<Selection>) -> Vec<char> {
    match selection {
        Some(Selection::Listed(places)) => places.variables().collect(),
        _ => Vec::new(),
    }
}

fn sides(keys: &Keys, map: Option<&Arc<Map>>) -> Result<[Side; 2]> {
    const PLANE: [Side; 2] = [Side::Line, Side::Line];
    let label = || keys.label(Key::Periodic);
    match (map, keys.flag(Key::Periodic)) {
        (None, true) => bad_input!("{}: it needs a map to repeat", label()),
        (None, false) => Ok(keys.read(Key::Board, board::sides)?.unwrap_or(PLANE)),
        (Some(map), false) => {
            Ok([map.rect().rows(), map.rect().cols()].map(|side| Side::Finite(side.into())))
        }
        (Some(map), true) => {
            let features = Features::of_board(&Board::drawn(map.clone()));
            if features.intersects(Features::MEMORY | Features::TELEPORTS) {
                bad_input!(
                    "{}: a map with tiles that change, split or teleport cannot repeat",
                    label()
                );
            }
            Ok(PLANE)
        }
    }
}

/// A level's own squares count from the level's origin.
fn places(keys: &Keys, key: Key, budget: &Budget) -> Result<Option<Places>> {
    let origin = keys.origin_of(key)?;
    keys.read(key, |text| match text.strip_prefix('@') {
        Some(path) => keys.access(key).parse(path, |file| {
            square_file::places(file, origin, &keys.declared_variables(), budget)
        }),
        None => Places::parse(text, origin, budget),
    })
}

/// The listed squares, without the parts that are far from any floor.
fn near_floor(listed: &Listed, game: &Game) -> Result<Region> {
    let board = &game.board;
    let region = listed.region()?;
    let reads = game.table().reads();
    let beside = |floor: Rect| {
        floor.swept(Rect {
            min: -reads.max,
            max: -reads.min,
        })
    };
    let floor = board
        .floor
        .as_ref()
        .filter(|_| !board.wraps() && region.rects().len() == 1);
    Ok(match floor {
        Some(floor) => {
            let window = region.bounds().intersection(board.area());
            Region::new(
                floor
                    .rects()
                    .map(|floor| beside(floor).intersection(window)),
            )
        }
        None => Region::new(region.inside(board.area())),
    })
}

fn ends_fit_on(game: &Game, square: Square) -> bool {
    let mut ends = game
        .table()
        .poses
        .iter()
        .filter(|pose| pose.ends)
        .peekable();
    // With no end pose left there is simply no route.
    ends.peek().is_none()
        || ends.any(|pose| {
            pose.rest
                .iter()
                .all(|need| game.board.kind(square + need.at).is_some())
        })
}
