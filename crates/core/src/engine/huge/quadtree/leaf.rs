//! The automaton itself, on four leaves at a time.
//!
//! The four are laid out as one long row of bits, so a move is a shift. What wraps round an edge is wrong, but
//! wrongness spreads by one radius a step, and never reaches the centre.

use fearless_simd::dispatch;

use crate::math::bits;
use crate::math::simd;
use crate::math::square::{Offset, Square};
use crate::model::piece::SHORT_LEAP;
use crate::model::route::Step;
use crate::rules::move_table::{MoveRule, MoveTable, Need};
use crate::rules::position::State;
use crate::rules::problem::Problem;

/// Smaller leaves spend their time in the hash table.
const LEAST_SIDE: usize = 16;
/// The largest leaf that is worth its cost to keep a periodic map in one phase.
const LARGEST_ALIGNED_SIDE: usize = 1100;

/// Four leaves of `side` give their centre after `steps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LeafSize {
    pub side: usize,
    pub steps: usize,
}

impl LeafSize {
    /// `None` where a ride is too long.
    pub fn of(problem: &Problem) -> Option<Self> {
        let rules = problem.table().clamped(problem.board().area());
        let is_short = |m: &MoveRule| {
            m.range
                .steps_in_memory()
                .saturating_mul(m.step.size() as u64)
                <= SHORT_LEAP as u64
        };
        if !rules.moves.iter().all(is_short) {
            return None;
        }
        let (radius, period) = (rules.radius() as usize, problem.board().period());
        let aligned =
            2 * num_integer::lcm(radius, num_integer::lcm(period.row, period.col) as usize);
        let side = LEAST_SIDE.next_multiple_of(if aligned <= LARGEST_ALIGNED_SIDE {
            aligned
        } else {
            2 * radius
        });
        Some(Self {
            side,
            steps: side / (2 * radius),
        })
    }

    pub fn side_at(self, height: u32) -> i128 {
        (self.side as i128) << height
    }

    /// The words of one plane of a leaf. A leaf is a plane for each pose, then one for each layer.
    pub fn plane_words(self) -> usize {
        (self.side * self.side).div_ceil(64)
    }
}

/// The masks of one move: where a step may land, and for a ride, where it may end.
struct MoveMasks {
    pass: Option<usize>,
    enter: Option<usize>,
}

pub struct Automaton {
    pub rules: MoveTable,
    pub leaf_size: LeafSize,
    accumulates: bool,
    /// The needs of each pose, then of each further mask.
    needs: Vec<Vec<Need>>,
    gates: Vec<MoveMasks>,
    /// Each plane below is `words` long, with `margin` words of zeros on either side.
    words: usize,
    margin: usize,
    /// The poses, then the layers.
    cells: Vec<u64>,
    next: Vec<u64>,
    masks: Vec<u64>,
    rays: [Vec<u64>; 2],
}

impl Automaton {
    pub fn new(rules: MoveTable, leaf_size: LeafSize, accumulates: bool) -> Self {
        let mut needs: Vec<Vec<Need>> = rules.poses.iter().map(|pose| pose.rest.clone()).collect();
        let mut mask = |wanted: Vec<Need>| {
            (!wanted.is_empty()).then(|| {
                needs.push(wanted);
                needs.len() - 1
            })
        };
        let gates = rules.moves.iter().map(|m| match m.range.steps_in_memory() {
            1 => MoveMasks {
                pass: mask(m.conditions().collect()),
                enter: None,
            },
            _ => MoveMasks {
                pass: mask(rules.passage(m).collect()),
                enter: mask(m.enter.clone()),
            },
        });
        let gates = gates.collect();
        let (width, radius) = (2 * leaf_size.side, leaf_size.side / (2 * leaf_size.steps));
        let (words, margin) = (
            (width * width).div_ceil(64).next_multiple_of(8),
            (radius * (width + 1)) / 64 + 2,
        );
        let [cells, next, masks] = Default::default();
        Self {
            rules,
            leaf_size,
            accumulates,
            needs,
            gates,
            words,
            margin,
            cells,
            next,
            masks,
            rays: Default::default(),
        }
    }

    pub fn serves(&self, rules: &MoveTable, leaf_size: LeafSize, accumulates: bool) -> bool {
        (self.leaf_size, self.accumulates) == (leaf_size, accumulates) && self.rules == *rules
    }

    pub fn planes(&self) -> usize {
        self.rules.poses.len() + self.rules.layers.len()
    }

    fn stride(&self) -> usize {
        self.words + 2 * self.margin
    }

    /// Its working memory.
    pub fn bytes(&self) -> u128 {
        8 * self.stride() as u128 * (2 * self.planes() + self.needs.len() + 2) as u128
    }

    /// About the nanoseconds that `steps` steps take.
    pub fn work(&self, steps: usize) -> u64 {
        let shifts: u64 = self
            .rules
            .moves
            .iter()
            .map(|m| m.range.steps_in_memory())
            .sum();
        (steps as u64 * shifts + self.needs.len() as u64) * (self.words as u64 / 4 + 4)
            + (8 * self.leaf_size.side * self.planes()) as u64
    }

    fn bit(&self, plane: usize, row: usize, col: usize) -> usize {
        (plane * self.stride() + self.margin) * 64 + row * 2 * self.leaf_size.side + col
    }

    fn distance(&self, by: Offset) -> isize {
        by.row as isize * 2 * self.leaf_size.side as isize + by.col as isize
    }

    pub fn load(&mut self, leaves: [&[u64]; 4]) {
        let (side, size) = (self.leaf_size.side, self.planes() * self.stride());
        self.cells.clear();
        self.cells.resize(size, 0);
        for (quarter, leaf) in leaves.into_iter().enumerate() {
            for (plane, words) in leaf.chunks(self.leaf_size.plane_words()).enumerate() {
                let first = self.bit(plane, quarter / 2 * side, quarter % 2 * side);
                if words.iter().any(|&word| word != 0) {
                    (0..side).for_each(|row| {
                        bits::copy(
                            words,
                            row * side,
                            &mut self.cells,
                            first + row * 2 * side,
                            side,
                        )
                    });
                }
            }
        }
    }

    pub fn centre(&self) -> Vec<u64> {
        let side = self.leaf_size.side;
        let mut leaf = vec![0; self.planes() * self.leaf_size.plane_words()];
        for (plane, words) in leaf.chunks_mut(self.leaf_size.plane_words()).enumerate() {
            let first = self.bit(plane, side / 2, side / 2);
            (0..side).for_each(|row| {
                bits::copy(&self.cells, first + row * 2 * side, words, row * side, side)
            });
        }
        leaf
    }

    /// Advances what was loaded. `after_step` sees the cells after each step.
    pub fn run(&mut self, steps: usize, mut after_step: impl FnMut(&[u64])) {
        if steps == 0 {
            return;
        }
        let stride = self.stride();
        self.next.clone_from(&self.cells);
        self.masks.resize(self.needs.len() * self.words, 0);
        self.rays.iter_mut().for_each(|ray| ray.resize(stride, 0));
        dispatch!(simd::level(), _simd => {
            self.build_masks();
            for step in 1..=steps {
                self.step(step);
                after_step(&self.cells);
            }
        });
    }

    #[inline(always)]
    fn build_masks(&mut self) {
        for number in 0..self.needs.len() {
            self.masks[number * self.words..][..self.words].fill(u64::MAX);
            for need in &self.needs[number] {
                let from = self
                    .bit(self.rules.poses.len() + need.layer, 0, 0)
                    .wrapping_add_signed(self.distance(need.at));
                let mask = &mut self.masks[number * self.words..][..self.words];
                mask.iter_mut()
                    .zip(words_from(&self.cells, from, self.words))
                    .for_each(|(mask, floor)| *mask &= floor);
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, number: usize) {
        // Rows that are already outside the centre's light cone are skipped, unless a ride passes through them.
        let cone = if self.rules.has_rides() {
            0
        } else {
            number * self.leaf_size.side / (2 * self.leaf_size.steps)
        };
        let skipped = cone * 2 * self.leaf_size.side / 64 / 8 * 8;
        let (stride, first, len) = (
            self.stride(),
            self.margin + skipped,
            self.words - (2 * skipped).saturating_sub(8),
        );
        let len = len.min(self.words - skipped);
        let mask = |number: usize| &self.masks[number * self.words + skipped..][..len];
        for pose in 0..self.rules.poses.len() {
            self.next[pose * stride + first..][..len].fill(0);
        }
        for (m, gates) in self.rules.moves.iter().zip(&self.gates) {
            let back = -self.distance(m.step);
            let source = words_from(
                &self.cells,
                ((m.from * stride + first) * 64).wrapping_add_signed(back),
                len,
            );
            let into = &mut self.next[m.to * stride + first..][..len];
            let Some(pass) = gates.pass.map(mask) else {
                into.iter_mut()
                    .zip(source)
                    .for_each(|(into, word)| *into |= word);
                continue;
            };
            let [ray, further] = &mut self.rays;
            ray[first..]
                .iter_mut()
                .zip(source.zip(pass))
                .for_each(|(ray, (word, pass))| *ray = word & pass);
            for times in 1..=m.range.steps_in_memory() {
                let ends = ray[first..].iter().zip(gates.enter.map_or(pass, mask));
                into.iter_mut()
                    .zip(ends)
                    .for_each(|(into, (ray, enter))| *into |= ray & enter);
                if times < m.range.steps_in_memory() {
                    let source = words_from(ray, (first * 64).wrapping_add_signed(back), len);
                    further[first..]
                        .iter_mut()
                        .zip(source.zip(pass))
                        .for_each(|(ray, (word, pass))| *ray = word & pass);
                    std::mem::swap(ray, further);
                }
            }
        }
        let kept = if self.accumulates { u64::MAX } else { 0 };
        for pose in 0..self.rules.poses.len() {
            let before = self.cells[pose * stride + first..][..len]
                .iter()
                .zip(mask(pose));
            let next = &mut self.next[pose * stride + first..][..len];
            next.iter_mut()
                .zip(before)
                .for_each(|(next, (before, legal))| *next = *next & legal | before & kept);
        }
        std::mem::swap(&mut self.cells, &mut self.next);
    }

    /// The cells at each step of a jump from what was loaded, the first included.
    pub fn history(&mut self) -> Vec<Vec<u64>> {
        let mut history = vec![self.cells.clone()];
        self.run(self.leaf_size.steps, |cells| history.push(cells.to_vec()));
        history
    }

    pub fn holds(&self, cells: &[u64], state: State) -> bool {
        bits::get(
            cells,
            self.bit(
                state.pose,
                state.square.row as usize,
                state.square.col as usize,
            ),
        )
    }

    /// The first move, in the order of the rules, that leads to `state` from one in `before`.
    pub fn move_into(&self, state: State, before: &[u64]) -> Option<(State, Step)> {
        let is_held = |state| self.holds(before, state);
        let meets = |need: Need, square: Square| {
            let plane = self.rules.poses.len() + need.layer;
            is_held(State::new(square + need.at, plane))
        };
        let may_land = |m: &&MoveRule| self.rules.landing(m).all(|need| meets(need, state.square));
        let moves = self.rules.moves.iter().filter(|m| m.to == state.pose);
        moves
            .filter(may_land)
            .find_map(|m| self.rules.way_back(m, state.square, meets, is_held))
    }
}

/// `count` words of a row of bits, from any bit on.
#[inline(always)]
fn words_from(words: &[u64], bit: usize, count: usize) -> impl Iterator<Item = u64> {
    let (low, high, shift) = (
        &words[bit / 64..][..count],
        &words[bit / 64 + 1..][..count],
        bit % 64,
    );
    low.iter()
        .zip(high)
        .map(move |(low, high)| low >> shift | high << 1 << (63 - shift))
}
