//! Seeded choices.

use piecewalk_core::math::square::{Rect, Square};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn square(&mut self, area: Rect) -> Square {
        self.pick(&Vec::from_iter(area.squares()))
    }

    pub fn rect(&mut self, area: Rect) -> Rect {
        Rect::at(self.square(area)).union(Rect::at(self.square(area)))
    }
}
