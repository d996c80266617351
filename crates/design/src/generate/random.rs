//! Random numbers that are the same on every machine.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::wish::Wish;

pub struct Random(ChaCha8Rng);

impl Random {
    /// The par is part of the seed, so that a pack made with one seed has no two maps alike.
    pub fn new(wish: &Wish, stream: u64) -> Self {
        let words = [wish.seed, *wish.pars().start(), *wish.pars().end(), stream];
        let bytes = words.map(u64::to_le_bytes);
        Self(ChaCha8Rng::from_seed(std::array::from_fn(|at| {
            bytes[at / 8][at % 8]
        })))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    /// The list must not be empty.
    pub fn pick<T: Copy>(&mut self, list: &[T]) -> T {
        list[self.below(list.len())]
    }

    /// How great a loss annealing accepts this time: n or more with chance (`heat` / 1000)^n.
    pub fn tolerance(&mut self, heat: u64) -> u64 {
        let mut loss = 0;
        while (self.below(1000) as u64) < heat {
            loss += 1;
        }
        loss
    }
}
