//! All whole combinations of some vectors.

use num_integer::Integer;

use crate::math::square::Square;

/// In Hermite's form: the combinations of `slanted` and of `level` columns.
#[derive(Clone, Copy, Default)]
pub struct Lattice {
    slanted: Square,
    level: i128,
}

impl Lattice {
    pub fn add(&mut self, mut vector: Square) {
        while vector.row != 0 {
            (self.slanted, vector) = (
                vector,
                self.slanted - vector * (self.slanted.row / vector.row),
            );
        }
        self.level = self.level.gcd(&vector.col);
        self.slanted.col = self
            .slanted
            .col
            .checked_rem(self.level)
            .unwrap_or(self.slanted.col);
    }

    pub fn contains(self, vector: Square) -> bool {
        let rest = vector - self.slanted * vector.row.checked_div(self.slanted.row).unwrap_or(0);
        rest.row == 0 && rest.col.checked_rem(self.level).unwrap_or(rest.col) == 0
    }

    /// For each axis, the least shift along it that is in the lattice, or 0.
    pub fn periods(self) -> Square {
        let times = self
            .level
            .checked_div(self.level.gcd(&self.slanted.col))
            .unwrap_or(1);
        Square::new(self.slanted.row.abs() * times, self.level)
    }
}
