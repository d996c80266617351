//! What the tiles under each state of a window cost, in one byte for each cell and shape.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use super::layout::WindowLayout;
use super::terrain::shapes;
use crate::budget::{Budget, filled, work};
use crate::error::Result;
use crate::math::bits;
use crate::math::square::{Offset, Square};
use crate::model::board::Board;
use crate::model::map::{Kind, Map};
use crate::model::tile::NumberRole;
use crate::rules::features::Features;
use crate::rules::move_table::{Need, sum_of_prices};
use crate::rules::problem::Problem;

/// Stands for one sum of tile prices.
type Code = u8;
pub const CLOSED: Code = 0;
const UNPRICED: Code = 1;
/// There are more different sums than codes, and this one must be read from the board.
const UNLISTED: Code = Code::MAX;
const CODES: usize = Code::MAX as usize + 1;
/// Where numbers are prices, so many have the first codes, in their order.
const NUMBERS: u64 = (UNLISTED - UNPRICED - 1) as u64;
/// So many squares of a row are coded at once.
const RUN: usize = 1024;

pub struct TilePrices<'a> {
    problem: &'a Problem,
    layout: WindowLayout,
    /// The cells of each shape in turn.
    codes: Vec<Code>,
    /// For each pose, where the codes of its shape begin.
    first_code: Vec<usize>,
    sums: Box<[Option<u64>; CODES]>,
}

impl<'a> TilePrices<'a> {
    pub fn bytes(problem: &Problem, layout: &WindowLayout) -> u128 {
        match problem.game.has_any(Features::TILE_PRICES) {
            true => u128::from(layout.cells) * shapes(problem).len() as u128,
            false => 0,
        }
    }

    /// `None` if no tile has a price.
    #[expect(clippy::cast_possible_truncation, reason = "sides are below 2^32")]
    pub fn new(
        problem: &'a Problem,
        layout: WindowLayout,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let board = problem.board();
        let is_priced = problem.game.has_any(Features::TILE_PRICES);
        let Some(map) = board.map.as_deref().filter(|_| is_priced) else {
            return Ok(None);
        };
        let shapes = shapes(problem);
        let cells = layout.cells as usize;
        let mut coder = Coder::new(board, map);
        let mut codes = filled(UNPRICED, shapes.len() * cells)?;
        let mut first_code = vec![0; problem.table().poses.len()];
        for (number, shape) in shapes.iter().enumerate() {
            for &pose in &shape.poses {
                first_code[pose] = number * cells;
            }
            for row in 0..layout.sides[0] {
                for col in (0..layout.sides[1]).step_by(RUN) {
                    let count = RUN.min((layout.sides[1] - col) as usize);
                    budget.spend((count * shape.needs.len()) as u64 + work::MOVE)?;
                    let cell = layout.cell([row, col]);
                    let run = &mut codes[number * cells + cell as usize..][..count];
                    coder.write(shape.needs, layout.square(cell), run);
                }
            }
        }
        let sums = coder.sums;
        Ok(Some(Self {
            problem,
            layout,
            codes,
            first_code,
            sums,
        }))
    }

    #[inline(always)]
    pub fn under(&self, state: u32) -> Option<u64> {
        let (cell, pose) = self.layout.split(state);
        self.of_code(self.codes[self.first_code[pose] + cell as usize], state)
    }

    /// The same, where the state's code is known.
    #[inline(always)]
    pub fn of_code(&self, code: Code, state: u32) -> Option<u64> {
        match code {
            UNLISTED => self.unlisted(state),
            code => self.sums[usize::from(code)],
        }
    }

    /// For a piece of one pose, lets the codes also tell which states are open, so that a move
    /// reads one byte and nothing else.
    pub fn close_all_but(&mut self, open: &[u64]) {
        for (codes, word) in self.codes.chunks_mut(64).zip(open) {
            for closed in bits::ones(!word & bits::low_bits(codes.len())) {
                codes[closed] = CLOSED;
            }
        }
    }

    #[inline]
    pub fn is_open(&self, state: u32) -> bool {
        self.codes[state as usize] != CLOSED
    }

    /// Those of such a piece, by state.
    #[inline(always)]
    pub fn codes_mut(&mut self) -> &mut [Code] {
        &mut self.codes
    }

    #[cold]
    fn unlisted(&self, state: u32) -> Option<u64> {
        read_from_board(self.problem, &self.layout, state)
    }
}

/// What the tiles under a state cost, if any has a price.
pub fn read_from_board(problem: &Problem, layout: &WindowLayout, state: u32) -> Option<u64> {
    let (cell, pose) = layout.split(state);
    let square = layout.square(cell);
    let price_at = |at: Offset| problem.board().price(square + at);
    let under = problem.table().poses[pose].rest.iter();
    sum_of_prices(under.map(|need| price_at(need.at)))
}

/// Gives each different sum a code.
struct Coder<'a> {
    board: &'a Board,
    map: &'a Map,
    /// For a numbered kind, that of the number 0.
    price_of_kind: Vec<Option<u64>>,
    code_of_kind: Vec<Code>,
    /// The kind whose squares cost their numbers.
    numbered: Option<usize>,
    codes: FxHashMap<u64, Code>,
    sums: Box<[Option<u64>; CODES]>,
}

impl<'a> Coder<'a> {
    fn new(board: &'a Board, map: &'a Map) -> Self {
        let is_numbered = |kind: &Kind| kind.tile.number_role() == Some(NumberRole::Price);
        let prices = || map.kinds.iter().map(|kind| kind.tile.price(0));
        let mut coder = Self {
            board,
            map,
            price_of_kind: prices().collect(),
            code_of_kind: Vec::new(),
            numbered: map.kinds.iter().position(is_numbered),
            codes: FxHashMap::default(),
            sums: Box::new([None; CODES]),
        };
        if coder.numbered.is_some() {
            let greatest = map.price_bounds().fold(0, u64::max);
            for number in 0..=greatest.min(NUMBERS - 1) {
                coder.code(Some(number));
            }
        }
        coder.code_of_kind = prices().map(|price| coder.code(price)).collect();
        coder
    }

    fn code(&mut self, sum: Option<u64>) -> Code {
        let Some(sum) = sum else { return UNPRICED };
        if let Some(&code) = self.codes.get(&sum) {
            return code;
        }
        let code = Code::try_from(usize::from(UNPRICED) + 1 + self.codes.len()).unwrap_or(UNLISTED);
        if code != UNLISTED {
            self.codes.insert(sum, code);
            self.sums[usize::from(code)] = Some(sum);
        }
        code
    }

    /// Codes a run of squares as if the shape fitted on them all.
    fn write(&mut self, shape: &[Need], first: Square, run: &mut [Code]) {
        if let [only] = shape {
            return self.along(first + only.at, run, |codes, kinds, numbers| {
                let of_number = |&number: &u32| {
                    let code = number.saturating_add(u32::from(UNPRICED) + 1);
                    Code::try_from(code).unwrap_or(UNLISTED)
                };
                // This loop is vectorised, and on a map of numbers it leaves little to the next.
                for (code, number) in codes.iter_mut().zip(numbers) {
                    *code = of_number(number);
                }
                let is_numbered = |kind: u32| Some(kind as usize) == self.numbered;
                if kinds
                    .iter()
                    .fold(true, |all, &kind| all & (kind == kinds[0]))
                    && is_numbered(kinds[0])
                {
                    return;
                }
                for (code, &kind) in codes.iter_mut().zip(kinds) {
                    let of_kind = self.code_of_kind[kind as usize];
                    *code = select_unpredictable(is_numbered(kind), *code, of_kind);
                }
            });
        }
        let mut sums = vec![None; run.len()];
        for need in shape {
            self.along(first + need.at, &mut sums, |sums, kinds, numbers| {
                for ((sum, &kind), &number) in sums.iter_mut().zip(kinds).zip(numbers) {
                    let price = match Some(kind as usize) == self.numbered {
                        true => Some(number.into()),
                        false => self.price_of_kind[kind as usize],
                    };
                    *sum = sum_of_prices([*sum, price]);
                }
            });
        }
        for (code, sum) in run.iter_mut().zip(sums) {
            *code = self.code(sum);
        }
    }

    /// Pairs some items with the kinds and the numbers along a row. A map spans its board or
    /// repeats, so it is read round and round; what that gives where there is no floor is never used.
    #[inline]
    fn along<T>(
        &self,
        first: Square,
        mut items: &mut [T],
        mut pair: impl FnMut(&mut [T], &[u32], &[u32]),
    ) {
        let first = self.board.wrapped(first);
        let row = first.row.rem_euclid(self.map.rows() as i128);
        let col = first.col.rem_euclid(self.map.cols() as i128);
        let (row, mut col) = self.map.rect().local(Square::new(row, col));
        let [mut kinds, mut numbers] = [(); 2].map(|()| vec![0; items.len()]);
        while !items.is_empty() {
            let count = items.len().min(self.map.cols() - col);
            let (lap, rest) = items.split_at_mut(count);
            let (kinds, numbers) = (&mut kinds[..count], &mut numbers[..count]);
            self.map.read_row(row, col, kinds, numbers);
            pair(lap, kinds, numbers);
            items = rest;
            col = 0;
        }
    }
}
