//! A query whose files are read and whose piece is compiled, ready to give a problem for any values of its variables.

use std::sync::Arc;

use piecewalk_core::engine::{Span, Unit};
use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::blocked::Blocked;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::map::Tile;
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::ask::{Ask, choice};
use piecewalk_text::key::Key;
use piecewalk_text::map::Legend;
use piecewalk_text::number::{self, Scope};
use piecewalk_text::source::Source;
use piecewalk_text::square::Frame;
use piecewalk_text::{board, files, level};

use super::Map;
use super::keys::Keys;
use super::session::Pieces;

pub struct Job<'a> {
    pub keys: Keys<'a>,
    pub piece: Arc<Compiled>,
    /// The number of the first row and column.
    pub origin: i128,
    map: Option<Map>,
    blocked_file: Option<Source>,
    /// Set where the list depends on no variable and no board size.
    blocked: Option<Blocked>,
}

/// One problem, with the numbers that its question needs.
#[derive(Clone, Debug)]
pub struct Instance {
    pub problem: Problem,
    pub goal: Option<Square>,
    pub span: Span,
    pub modulus: Option<u64>,
}

impl<'a> Job<'a> {
    /// With `merges`, poses that the question cannot tell apart become one.
    pub fn new(keys: Keys<'a>, pieces: &mut Pieces, merges: bool) -> Result<Self> {
        let map = map(&keys)?;
        let drawn = map.as_ref().map(|map| &*map.0);
        match drawn {
            None if keys.flag(Key::Periodic) => {
                bad_input!("{}: it needs a map to repeat", keys.label(Key::Periodic))
            }
            Some(map) if map.is_dynamic() && keys.flag(Key::Periodic) => {
                bad_input!(
                    "{}: a map with switches or splits cannot repeat",
                    keys.label(Key::Periodic)
                )
            }
            _ => {}
        }
        let has_goal = !matches!(keys.question, Ask::Reach | Ask::Distances);
        let round_trip = has_goal
            && keys.level().is_some_and(|level| level.round_trip)
            && !keys.is_given(Key::Goal);
        let merges = merges && !keys.flag(Key::States) && !drawn.is_some_and(|map| map.splits());
        let mut job = Self {
            piece: pieces.compiled(&keys, drawn, round_trip, merges)?,
            origin: keys.read(Key::Origin, origin)?.unwrap_or(0),
            blocked_file: keys
                .read(Key::Blocked, |text| {
                    files::named_by(text, keys.folder(Key::Blocked))
                })?
                .flatten(),
            blocked: None,
            keys,
            map,
        };
        job.blocked = job.listed(Rect::PLANE, &[]).ok();
        Ok(job)
    }

    pub fn unit(&self) -> Unit {
        if self.keys.flag(Key::States) {
            Unit::States
        } else {
            Unit::Squares
        }
    }

    /// A square as the user would type it.
    pub fn shown(&self, square: Square) -> Square {
        square + Square::new(self.origin, self.origin)
    }

    /// ", ending standing", or nothing where any pose will do.
    pub fn ending(&self) -> String {
        let setup = &self.piece.setup;
        let written = &setup.piece.poses[0];
        let stands_alone = |tag: &String| {
            setup.piece.poses[1..]
                .iter()
                .all(|other| !other.tags.contains(tag))
        };
        match self.keys.text(Key::EndPose) {
            _ if !setup.ends.contains(&false) => String::new(),
            Some(text) => format!(", ending {text}"),
            None => format!(
                ", ending {}",
                written
                    .tags
                    .iter()
                    .find(|tag| stands_alone(tag))
                    .unwrap_or(&written.name)
            ),
        }
    }

    /// A level's own squares count from the level's origin.
    fn frame<'s>(&self, key: Key, area: Rect, scope: Scope<'s>) -> Result<Frame<'s>> {
        let own = |level: &level::Level| {
            level
                .keys
                .get(&Key::Origin)
                .map_or(Ok(0), |text| origin(text))
        };
        Ok(Frame {
            origin: self
                .keys
                .giver(key)
                .map_or(Ok(self.origin), |loaded| own(&loaded.level))?,
            area,
            scope,
        })
    }

    pub fn instance(&self, scope: Scope) -> Result<Instance> {
        let (keys, board) = (&self.keys, self.board(scope)?);
        let square = |key: Key| {
            keys.read(key, |text| {
                self.frame(key, board.area(), scope)?.square(text)
            })
        };
        let start = square(Key::Start)?
            .or(board.map.as_ref().and_then(|map| map.start))
            .unwrap_or_default();
        let goal = match square(Key::Goal)? {
            _ if self.piece.setup.round_trip => Some(start),
            _ if matches!(keys.question, Ask::Reach | Ask::Distances) => None,
            goal => goal.or(board.map.as_ref().and_then(|map| map.goal)),
        };
        let problem = Problem::new(self.piece.clone(), board, start);
        self.check_start(&problem)
            .map_err(|error| error.at(keys.label(Key::Start)))?;
        if let Some(goal) = goal.filter(|&goal| problem.board().kind(goal).is_none()) {
            bad_input!(
                "{}: {}",
                keys.label(Key::Goal),
                self.no_floor(problem.board(), goal)
            );
        }
        let moves = |key: Key, span: fn(u128) -> Span| {
            keys.read(key, |text| number::at_least(0, text, scope).map(span))
        };
        let span = moves(Key::Within, Span::Within)?
            .or(moves(Key::Distance, Span::Distance)?)
            .or(moves(Key::Length, Span::Length)?);
        let modulus = keys.read(Key::Modulus, |text| number::modulus(text, scope))?;
        Ok(Instance {
            problem,
            goal,
            span: span.unwrap_or(Span::Ever),
            modulus,
        })
    }

    /// The goal of a question that needs one.
    pub fn goal(&self, instance: &Instance) -> Result<Square> {
        let flag = self.keys.label(Key::Goal);
        instance.goal.ok_or_else(|| {
            Error::input(format!(
                "there is no goal; give {flag} as ROW,COL, or draw a G on the map"
            ))
        })
    }

    fn listed(&self, area: Rect, scope: Scope) -> Result<Blocked> {
        let frame = self.frame(Key::Blocked, area, scope)?;
        let squares = |text| {
            self.blocked_file
                .as_ref()
                .map_or_else(|| frame.squares(text), |file| frame.squares_in(file))
        };
        Ok(Blocked::new(
            self.keys.read(Key::Blocked, squares)?.unwrap_or_default(),
        ))
    }

    fn board(&self, scope: Scope) -> Result<Board> {
        let area = match &self.map {
            Some(map) if !self.keys.flag(Key::Periodic) => map.0.rect(),
            Some(_) => Rect::PLANE,
            None => self
                .keys
                .read(Key::Board, |text| board::area(text, scope))?
                .unwrap_or(Rect::PLANE),
        };
        let blocked = self
            .blocked
            .clone()
            .map_or_else(|| self.listed(area, scope), Ok)?;
        let board = Board {
            area,
            map: self.map.as_ref().map(|map| map.0.clone()),
            blocked,
        };
        // In a table the board grows past fixed obstacles, so only a lone query must hold them all.
        if let Some(outside) = board
            .blocked
            .iter()
            .find(|&square| scope.is_empty() && !area.contains(square))
        {
            bad_input!(
                "{}: {}",
                self.keys.label(Key::Blocked),
                self.no_floor(&board, outside)
            );
        }
        Ok(board)
    }

    fn check_start(&self, problem: &Problem) -> Result<()> {
        let covered = problem.game.covered(problem.start().body);
        for &square in &covered {
            let fault = match problem.board().tile(square) {
                None => self.no_floor(problem.board(), square),
                Some(Tile::Bridge { on: false, .. }) => {
                    format!(
                        "{} is a bridge that is off; choose floor",
                        self.shown(square)
                    )
                }
                Some(Tile::Fragile) if covered.len() == 1 => {
                    format!("{} is fragile; choose floor", self.shown(square))
                }
                _ => continue,
            };
            bad_input!(
                "the piece does not fit on {}, since {fault}",
                self.shown(problem.start().square())
            );
        }
        Ok(())
    }

    fn no_floor(&self, board: &Board, square: Square) -> String {
        let (shown, size) = (self.shown(square), board::text(board.area()));
        if board.area().contains(square) {
            return format!("{shown} has no floor; choose a square that has");
        }
        format!(
            "{shown} is off the {size} board; squares are ROW,COL, counted from {} (see `origin`)",
            self.origin
        )
    }
}

fn origin(text: &str) -> Result<i128> {
    choice(text, &[("0", 0), ("1", 1)])
}

fn map(keys: &Keys) -> Result<Option<Map>> {
    if keys.query.map.is_some() {
        return Ok(keys.query.map.clone());
    }
    let Some(text) = keys.text(Key::Map) else {
        return Ok(keys
            .level()
            .filter(|_| !keys.is_given(Key::Board))
            .and_then(|level| level.map.clone())
            .map(Map));
    };
    if let Some(path) = text.strip_prefix('@').filter(|path| !path.contains('\n')) {
        return Ok(level::levels(&files::read(path.as_ref())?, Some("map"))?
            .pop()
            .and_then(|level| level.map)
            .map(Map));
    }
    Map::with_legend(
        text,
        &keys
            .level()
            .map_or_else(Legend::bare, |level| level.legend.clone()),
    )
    .map(Some)
}
