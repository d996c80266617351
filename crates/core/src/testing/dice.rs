//! Seeded choices.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::math::square::{Rect, Square};

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Both ends are included.
    pub fn between<T: TryFrom<i128>>(&mut self, least: i128, most: i128) -> T {
        let number = least + i128::from(self.0.next_u64()) % (most - least + 1);
        T::try_from(number).ok().expect("the range suits the type")
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.between(0, bound as i128 - 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn square(&mut self, area: Rect) -> Square {
        Square::new(
            self.between(area.min.row, area.max.row),
            self.between(area.min.col, area.max.col),
        )
    }

    pub fn rect(&mut self, area: Rect) -> Rect {
        Rect::at(self.square(area)).union(Rect::at(self.square(area)))
    }
}

/// How many cases a test tries. For a longer hunt, set `PIECEWALK_TEST_SCALE` to a multiple.
pub fn scaled(cases: u64) -> u64 {
    let scale = std::env::var("PIECEWALK_TEST_SCALE").ok();
    cases * scale.and_then(|scale| scale.parse().ok()).unwrap_or(1)
}
