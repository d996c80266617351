//! One annealing chain: change a draft a little, and keep the change unless the par falls too far.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use smallvec::SmallVec;

use super::draft::{Draft, Layout, Score, Standard};
use super::edges::EdgeTable;
use super::survey::Reading;
use super::tiles::Cell;

/// The work of a step beside its search.
const STEP_WORK: u64 = 30;

pub struct Chain<'a> {
    pub draft: Draft<'a>,
    pub best: Layout,
    random: ChaCha8Rng,
}

impl<'a> Chain<'a> {
    /// Begins on an open board, with the piece on `start`.
    pub fn new(
        edges: &'a EdgeTable,
        standard: &'a Standard,
        start: usize,
        seed: u64,
        number: u64,
    ) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(number);
        let best = Layout {
            cells: vec![Cell::Floor; edges.squares()],
            start,
            score: Score::default(),
        };
        let mut chain = Self {
            draft: Draft::new(edges, standard, &best),
            best,
            random,
        };
        chain.scatter();
        chain
    }

    /// Starts elsewhere and among some holes, so that easy wishes too get varied levels.
    fn scatter(&mut self) {
        let edges = self.draft.edges;
        let square = self.below(edges.squares());
        if edges.starts[square].is_some() {
            self.draft.layout.start = square;
        }
        for square in 0..edges.squares() {
            let is_spared = edges.starts[self.draft.layout.start]
                .iter()
                .flatten()
                .any(|&under| under == square);
            if self.below(5) == 0 && !is_spared {
                self.draft.set(square, Cell::Hole);
            }
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.random.next_u32()) * bound as u64) >> 32) as usize
    }

    /// Anneals for `work`, or until the par is `enough`. A loss of n moves is kept with chance (`heat` / 1000)^n.
    pub fn run(&mut self, work: u64, heat: usize, enough: u32) {
        let end = self.draft.work + work;
        while self.draft.work < end && self.best.score.par < enough {
            let mut least = self.draft.layout.score.par;
            while least > 0 && self.below(1000) < heat {
                least -= 1;
            }
            self.step(least);
            if self.draft.layout.score.par > self.best.score.par {
                self.best = self.draft.layout.clone();
            }
        }
    }

    fn step(&mut self, least: u32) {
        let (start, squares) = (self.draft.layout.start, self.draft.edges.squares());
        let mut undo = SmallVec::<[(usize, Cell); 8]>::new();
        let mut square = self.below(squares);
        match self.below(32) {
            0 => self.draft.layout.start = self.draft.layout.score.goal,
            1 | 2 => self.draft.layout.start = square,
            // Two or three changes close together can move a wall, which one alone would break.
            roll => {
                for _ in 0..1 + usize::from(roll >= 16) + usize::from(roll >= 28) {
                    let cell = self.other_cell(self.draft.layout.cells[square]);
                    // There is one switch, so a new one replaces the old.
                    if cell == Cell::Switch
                        && let Some(old) =
                            self.draft.layout.cells.iter().position(|&old| old == cell)
                    {
                        undo.push((old, self.draft.set(old, Cell::Floor)));
                    }
                    undo.push((square, self.draft.set(square, cell)));
                    square = self.near(square);
                }
            }
        }
        self.draft.work += STEP_WORK;
        match self.draft.score(least) {
            Some(score) => self.draft.layout.score = score,
            None => {
                self.draft.layout.start = start;
                for (square, cell) in undo.into_iter().rev() {
                    self.draft.set(square, cell);
                }
            }
        }
    }

    fn other_cell(&mut self, old: Cell) -> Cell {
        let standard = self.draft.standard;
        match if standard.readings.is_empty() {
            usize::MAX
        } else {
            self.below(16)
        } {
            0..=3 if standard.has(Reading::FragileAsFloor) && old != Cell::Fragile => Cell::Fragile,
            4 | 5 if standard.has(Reading::SwitchAsFloor) && old != Cell::Bridge => Cell::Bridge,
            6 if standard.has(Reading::SwitchAsFloor) => Cell::Switch,
            _ if old == Cell::Floor => Cell::Hole,
            7..=9 if old != Cell::Hole => Cell::Hole,
            _ => Cell::Floor,
        }
    }

    /// Another square at most two rows and columns away, wrapping round the edges.
    fn near(&mut self, square: usize) -> usize {
        let (cols, squares) = (
            self.draft.edges.area.cols() as usize,
            self.draft.edges.squares(),
        );
        let place = (13 + self.below(24)) % 25;
        (square + place / 5 * cols + place % 5 + 4 * squares - 2 * cols - 2) % squares
    }
}
