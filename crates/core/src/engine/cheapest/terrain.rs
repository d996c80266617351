//! The floor and the tile prices of a window, in the form that the search reads.

use rustc_hash::FxHashMap;

use super::layout::{Layout, Place};
use crate::budget::{Budget, filled, work};
use crate::error::Result;
use crate::math::bits::{self, BitGrid};
use crate::math::square::{Rect, Square};
use crate::model::axis::Axis;
use crate::model::board::Board;
use crate::model::map::Map;
use crate::rules::features::Features;
use crate::rules::move_table::{Need, sum_of_prices};
use crate::rules::problem::Problem;

/// One byte for each state tells whether a move may still end there, and what its tiles cost.
pub type Code = u8;
pub const CLOSED: Code = 0;
const UNPRICED: Code = 1;
/// There are more different prices than codes, and this state's must be read from the board.
pub const UNLISTED: Code = Code::MAX;
pub const CODES: usize = Code::MAX as usize + 1;

/// The layers of the move table, over all that moves inside the window read.
pub struct Layers {
    grids: Vec<BitGrid>,
    /// Where the window's corner lies in the grids.
    corner: Place,
}

impl Layers {
    pub fn rect(problem: &Problem, window: Rect) -> Rect {
        window.swept(problem.table().reads())
    }

    #[expect(clippy::cast_possible_truncation, reason = "the grids fit in memory")]
    pub fn new(problem: &Problem, window: Rect, budget: &Budget) -> Result<Self> {
        let rect = Self::rect(problem, window);
        let mut grids = Vec::new();
        for layer in 0..problem.table().layers.len() {
            let barred = problem.game.barred(layer);
            let mut grid = BitGrid::new(rect.rows() as usize, rect.cols() as usize)?;
            for (part, shift) in parts(problem.board(), rect) {
                budget.spend(work::SET_UP + (part.area() / 16) as u64)?;
                let floor = problem.board().grid(&barred, part)?;
                let (top, left) = rect.local(part.min + shift);
                for row in 0..part.rows() as usize {
                    let cols = part.cols() as usize;
                    bits::copy(floor.row(row), 0, grid.row_mut(top + row), left, cols);
                }
            }
            grids.push(grid);
        }
        let corner = window.min - rect.min;
        let corner = [corner.row as i64, corner.col as i64];
        Ok(Self { grids, corner })
    }

    #[inline]
    pub fn holds(&self, need: Need, place: Place) -> bool {
        let (row, col) = self.at(need, place);
        self.grids[need.layer].get(row, col)
    }

    /// The same for 64 places of a row.
    fn word(&self, need: Need, place: Place) -> u64 {
        let (row, col) = self.at(need, place);
        bits::read(self.grids[need.layer].row(row), col.cast_signed())
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the grids fit in memory")]
    fn at(&self, need: Need, [row, col]: Place) -> (usize, usize) {
        let row = self.corner[0] + row + i64::from(need.at.row);
        let col = self.corner[1] + col + i64::from(need.at.col);
        (row as usize, col as usize)
    }
}

/// Cuts a rectangle at the seams. Each part is given on the board itself, with the shift that
/// puts it back in the rectangle.
pub fn parts(board: &Board, rect: Rect) -> impl Iterator<Item = (Rect, Square)> + use<> {
    let shifts = |axis: Axis, first: i128, last: i128| {
        let (length, laps) = match axis {
            Axis::Wrapped { length } => {
                (length, first.div_euclid(length)..=last.div_euclid(length))
            }
            _ => (0, 0..=0),
        };
        laps.map(move |lap| lap * length)
    };
    let [rows, cols] = board.axes();
    let area = board.area();
    let across = move |row| {
        let cols = shifts(cols, rect.min.col, rect.max.col);
        cols.map(move |col| Square::new(row, col))
    };
    shifts(rows, rect.min.row, rect.max.row)
        .flat_map(across)
        .map(move |shift| (rect.shifted(-shift).intersection(area), shift))
        .filter(|(part, _)| !part.is_empty())
}

/// The code of every state, and the tile prices that the codes stand for.
pub struct Codes {
    pub of_state: Vec<Code>,
    pub prices: Vec<Option<u64>>,
}

impl Codes {
    #[expect(clippy::cast_possible_truncation, reason = "sides are below 2^32")]
    pub fn new(
        problem: &Problem,
        layout: &Layout,
        layers: &Layers,
        budget: &Budget,
    ) -> Result<Self> {
        let mut shapes: Vec<&[Need]> = Vec::new();
        let mut shape_of_pose = Vec::new();
        for pose in &problem.table().poses {
            let known = shapes.iter().position(|&shape| shape == pose.rest);
            shape_of_pose.push(known.unwrap_or(shapes.len()));
            shapes.extend(known.is_none().then_some(&pose.rest[..]));
        }

        let poses = layout.poses as usize;
        let mut of_state = filled(CLOSED, layout.states())?;
        let mut pricer = Pricer::new(problem);
        let mut runs = vec![[CLOSED; RUN]; shapes.len()];
        for row in 0..layout.sides[0] {
            for col in (0..layout.sides[1]).step_by(RUN) {
                let count = RUN.min((layout.sides[1] - col) as usize);
                let square = layout.window.min + Square::new(row.into(), col.into());
                for (shape, run) in shapes.iter().zip(&mut runs) {
                    budget.spend((count * shape.len()) as u64 + work::MOVE)?;
                    pricer.write(shape, square, &mut run[..count]);
                    close_unfit(layers, shape, [row, col], &mut run[..count]);
                }
                let first = layout.state([row, col], 0) as usize;
                let states = &mut of_state[first..][..count * poses];
                interleave(&runs, &shape_of_pose, states);
            }
        }
        let prices = pricer.prices;
        Ok(Self { of_state, prices })
    }
}

/// So many squares of a row are coded at once.
const RUN: usize = 1024;

fn close_unfit(layers: &Layers, shape: &[Need], [row, col]: Place, run: &mut [Code]) {
    for (codes, col) in run.chunks_mut(64).zip((col..).step_by(64)) {
        let words = shape.iter().map(|&need| layers.word(need, [row, col]));
        let fits = words.fold(u64::MAX, |all, word| all & word);
        for unfit in bits::ones(!fits & bits::low_bits(codes.len())) {
            codes[unfit] = CLOSED;
        }
    }
}

fn interleave(runs: &[[Code; RUN]], shape_of_pose: &[usize], states: &mut [Code]) {
    match (runs, shape_of_pose.len()) {
        ([run], 1) => states.copy_from_slice(&run[..states.len()]),
        ([run], poses) => {
            for (cell, &code) in states.chunks_exact_mut(poses).zip(run) {
                cell.fill(code);
            }
        }
        (_, poses) => {
            for (col, cell) in states.chunks_exact_mut(poses).enumerate() {
                for (state, &shape) in cell.iter_mut().zip(shape_of_pose) {
                    *state = runs[shape][col];
                }
            }
        }
    }
}

/// Gives each different sum of tile prices a code.
struct Pricer<'a> {
    board: &'a Board,
    /// Only if it has prices.
    map: Option<&'a Map>,
    price_of_kind: Vec<Option<u64>>,
    code_of_kind: Vec<Code>,
    codes: FxHashMap<u64, Code>,
    prices: Vec<Option<u64>>,
}

impl<'a> Pricer<'a> {
    fn new(problem: &'a Problem) -> Self {
        let board = problem.board();
        let is_priced = problem.game.has_any(Features::TILE_PRICES);
        let mut pricer = Self {
            board,
            map: board.map.as_deref().filter(|_| is_priced),
            price_of_kind: Vec::new(),
            code_of_kind: Vec::new(),
            codes: FxHashMap::default(),
            prices: vec![None; CODES],
        };
        for kind in pricer.map.into_iter().flat_map(|map| &map.kinds) {
            let code = pricer.code(kind.tile.price());
            pricer.code_of_kind.push(code);
            pricer.price_of_kind.push(kind.tile.price());
        }
        pricer
    }

    fn code(&mut self, price: Option<u64>) -> Code {
        let Some(price) = price else { return UNPRICED };
        if let Some(&code) = self.codes.get(&price) {
            return code;
        }
        let next = usize::from(UNPRICED) + 1 + self.codes.len();
        let code = Code::try_from(next).unwrap_or(UNLISTED);
        if code != UNLISTED {
            self.codes.insert(price, code);
            self.prices[next] = Some(price);
        }
        code
    }

    /// Codes a run of squares as if the shape fitted on them all.
    fn write(&mut self, shape: &[Need], first: Square, run: &mut [Code]) {
        let Some(map) = self.map else {
            return run.fill(UNPRICED);
        };
        if let [only] = shape {
            let kinds = kinds_from(self.board, map, first + only.at);
            for (code, kind) in run.iter_mut().zip(kinds) {
                *code = self.code_of_kind[kind];
            }
            return;
        }
        let mut sums = [None; RUN];
        for need in shape {
            let kinds = kinds_from(self.board, map, first + need.at);
            for (sum, kind) in sums[..run.len()].iter_mut().zip(kinds) {
                *sum = sum_of_prices([*sum, self.price_of_kind[kind]]);
            }
        }
        for (code, sum) in run.iter_mut().zip(sums) {
            *code = self.code(sum);
        }
    }
}

/// The kinds along a row. A map spans its board or repeats, so it is read round and round; what
/// that gives where there is no floor is never used.
#[inline]
fn kinds_from<'a>(board: &Board, map: &'a Map, first: Square) -> impl Iterator<Item = usize> + 'a {
    let first = board.wrapped(first);
    let row = first.row.rem_euclid(map.rows() as i128);
    let col = first.col.rem_euclid(map.cols() as i128);
    let (row, mut col) = map.rect().local(Square::new(row, col));
    std::iter::repeat_with(move || {
        let kind = map.kind(row, col).unwrap_or(0);
        col = if col + 1 == map.cols() { 0 } else { col + 1 };
        kind
    })
}
