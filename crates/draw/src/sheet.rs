//! A scene with what every format needs to know about it: the part shown, the route played out, and the words.

use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_text::words::{counted, printable};

use super::colour::{self, Colour, share};
use super::trail::{Played, Trail};
use super::view::{View, crop};
use super::{Overlay, Scene, tiles};

const LONGEST_TEXT: usize = 80;
const MOST_KINDS_EXPLAINED: usize = 16;
/// The floor of a cell is judged by this many of its rows and columns.
const SAMPLED_SIDE: i128 = 3;

pub struct Sheet<'a> {
    pub scene: &'a Scene,
    pub rect: Rect,
    pub trail: Option<Trail<'a>>,
    /// The most moves to any square of the overlay.
    pub farthest: u64,
}

/// What a cell of a view holds.
#[derive(Clone, Copy)]
pub struct Cell {
    /// The share of it that has floor.
    pub floor: f64,
    /// The mean moves to those of its squares that the overlay holds.
    pub moves: Option<u64>,
}

impl<'a> Sheet<'a> {
    pub fn new(scene: &'a Scene, budget: &Budget) -> Result<Self> {
        let problem = &scene.problem;
        let start = Rect::at(problem.start().square());
        let landmarks = problem
            .game
            .covered(problem.start().body)
            .into_iter()
            .chain(scene.goal);
        let mut sheet = Self {
            scene,
            rect: landmarks.map(Rect::at).fold(start, Rect::union),
            trail: None,
            farthest: 0,
        };
        if let Overlay::Route(route) = &scene.overlay {
            let trail = Trail::new(problem, route, budget)?;
            sheet.rect = sheet
                .rect
                .union(trail.bounds(problem, budget)?.unwrap_or(start));
            sheet.trail = Some(trail);
        }
        if let Some(field) = scene.field() {
            each_held(field, budget, |square, moves| {
                (sheet.rect, sheet.farthest) = (
                    sheet.rect.union(Rect::at(square)),
                    sheet.farthest.max(moves),
                );
            })?;
        }
        sheet.rect = crop(problem.board(), sheet.rect);
        Ok(sheet)
    }

    pub fn played(&self) -> Option<&Played> {
        match &self.trail {
            Some(Trail::Played(played)) => Some(played),
            _ => None,
        }
    }

    pub fn is_cropped(&self) -> bool {
        self.rect != self.scene.problem.board().area()
    }

    pub fn is_heat_map(&self) -> bool {
        matches!(self.scene.overlay, Overlay::Distances(_))
    }

    /// The colour of a square of the overlay.
    pub fn shade(&self, moves: u64) -> Colour {
        if self.is_heat_map() {
            colour::heat(share(moves as usize, self.farthest as usize))
        } else {
            colour::REACHED
        }
    }

    /// The colour of a cell that is too small for its tiles to be drawn.
    pub fn tint(&self, cell: Cell) -> Colour {
        cell.moves
            .map_or(colour::HOLE.mixed(colour::FLOOR[0], cell.floor), |moves| {
                self.shade(moves)
            })
    }

    /// The view's cells, in reading order.
    pub fn cells(&self, view: View, budget: &Budget) -> Result<Vec<Cell>> {
        let board = self.scene.problem.board();
        let mut sums = vec![(0_u64, 0_u64); view.rows() * view.cols()];
        if let Some(field) = self.scene.field() {
            each_held(field, budget, |square, moves| {
                if let Some(index) = view.index(square) {
                    sums[index] = (sums[index].0 + u64::from(moves), sums[index].1 + 1);
                }
            })?;
        }
        let mut cells = Vec::with_capacity(sums.len());
        for (rect, (total, held)) in view.cells().zip(sums) {
            budget.spend(work::NODE)?;
            let sample = Rect::sized(rect.min, SAMPLED_SIDE, SAMPLED_SIDE).intersection(rect);
            let floor = sample
                .squares()
                .filter(|&square| board.kind(square).is_some())
                .count();
            let moves = total.checked_div(held).map(|moves| moves as u64);
            cells.push(Cell {
                floor: share(floor, sample.area() as usize),
                moves,
            });
        }
        // A blocked square shows however small it is.
        for index in board
            .blocked
            .inside(view.rect)
            .filter_map(|square| view.index(square))
        {
            cells[index].floor = cells[index].floor.min(0.4);
        }
        Ok(cells)
    }

    /// What a reader must be told, in a picture at this grain.
    pub fn notes(&self, grain: Square) -> Vec<String> {
        let cut = self.played().filter(|played| played.is_cut_short);
        let cut = cut.map(|played| {
            format!(
                "the route stops being legal after {}",
                counted(played.moves(), "move")
            )
        });
        let scale = match grain {
            Square { row: 1, col: 1 } => None,
            Square { row, col } if row == col => Some("overview".into()),
            _ => Some("overview, not to scale".into()),
        };
        [
            cut,
            scale,
            self.is_cropped().then(|| "part of the board".into()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The special kinds of tile in view, each with its symbol and meaning. The view must be small.
    pub fn key(&self) -> Vec<(usize, char, String)> {
        let (board, origin) = (self.scene.problem.board(), self.scene.origin);
        let Some(map) = &board.map else {
            return Vec::new();
        };
        let mut kinds: Vec<usize> = self
            .rect
            .squares()
            .filter_map(|square| board.kind(square))
            .collect();
        kinds.retain(|&kind| !map.kinds[kind].tile.is_plain());
        kinds.sort_unstable_by_key(|&kind| (&map.kinds[kind].symbol, kind));
        kinds.dedup();
        kinds.truncate(MOST_KINDS_EXPLAINED);
        let entry = |kind: usize| {
            (
                kind,
                tiles::symbol(board, kind),
                one_line(&tiles::meaning(map, kind, origin)),
            )
        };
        kinds.into_iter().map(entry).collect()
    }
}

impl Scene {
    pub(super) fn field(&self) -> Option<&DistanceGrid> {
        match &self.overlay {
            Overlay::Squares(field) | Overlay::Distances(field) => Some(field),
            Overlay::None | Overlay::Route(_) => None,
        }
    }

    /// "goal", with the poses in which a route may end if it is not all of them.
    pub(super) fn goal_caption(&self) -> String {
        let setup = &self.problem.game.piece.setup;
        let poses = || setup.piece.poses.iter().zip(setup.ends.iter().copied());
        let ending = || poses().filter(|&(_, ends)| ends).map(|(pose, _)| pose);
        if ending().count() == setup.ends.len() {
            return "goal".into();
        }
        let selects_them =
            |tag: &&String| poses().all(|(pose, ends)| pose.tags.contains(tag) == ends);
        let names = || {
            ending()
                .map(|pose| pose.name.as_str())
                .collect::<Vec<_>>()
                .join(" or ")
        };
        let tag = ending()
            .take(1)
            .flat_map(|pose| &pose.tags)
            .find(selects_them);
        one_line(&format!("goal, {}", tag.cloned().unwrap_or_else(names)))
    }

    /// The title, if there is one.
    pub(super) fn title_line(&self) -> Option<String> {
        self.title
            .as_deref()
            .map(one_line)
            .filter(|title| !title.is_empty())
    }

    /// The title, if there is one, and the caption.
    pub(super) fn headings(&self) -> Vec<String> {
        self.title
            .iter()
            .chain([&self.caption])
            .map(|text| one_line(text))
            .filter(|text| !text.is_empty())
            .collect()
    }
}

fn each_held(
    field: &DistanceGrid,
    budget: &Budget,
    mut visit: impl FnMut(Square, u64),
) -> Result<()> {
    for (row, cells) in (field.rect.min.row..).zip(field.rows()) {
        for (col, moves) in (field.rect.min.col..).zip(cells) {
            budget.spend(work::ARITHMETIC)?;
            moves
                .into_iter()
                .for_each(|moves| visit(Square::new(row, col), moves));
        }
    }
    Ok(())
}

/// The user's text, short and without control characters.
fn one_line(text: &str) -> String {
    let more = if text.trim().chars().nth(LONGEST_TEXT).is_some() {
        "..."
    } else {
        ""
    };
    printable(
        text.trim()
            .chars()
            .take(LONGEST_TEXT)
            .map(|c| if c.is_whitespace() { ' ' } else { c }),
    ) + more
}
