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
    pub fn spanned_by(vectors: impl IntoIterator<Item = Square>) -> Self {
        let mut lattice = Self::default();
        vectors.into_iter().for_each(|vector| lattice.add(vector));
        lattice
    }

    pub fn add(&mut self, mut vector: Square) {
        // Euclid's algorithm on the rows leaves one vector that stays in its row.
        while vector.row != 0 {
            let rest = self.slanted - vector * (self.slanted.row / vector.row);
            self.slanted = vector;
            vector = rest;
        }
        if self.slanted.row < 0 {
            self.slanted = -self.slanted;
        }
        self.level = self.level.gcd(&vector.col);
        self.slanted.col = self.within_level(self.slanted.col);
    }

    fn within_level(self, col: i128) -> i128 {
        col.checked_rem_euclid(self.level).unwrap_or(col)
    }

    /// Two vectors that span it. The first has no negative row, and the second stays in its row.
    pub fn basis(self) -> [Square; 2] {
        [self.slanted, Square::new(0, self.level)]
    }

    /// The same for two vectors exactly when their difference is in the lattice.
    pub fn residue(self, vector: Square) -> Square {
        let times = vector.row.checked_div_euclid(self.slanted.row).unwrap_or(0);
        let rest = vector - self.slanted * times;
        Square::new(rest.row, self.within_level(rest.col))
    }

    pub fn contains(self, vector: Square) -> bool {
        self.residue(vector) == Square::default()
    }

    /// For each axis, the least shift along it that is in the lattice, or 0.
    pub fn periods(self) -> Square {
        let times = self
            .level
            .checked_div(self.level.gcd(&self.slanted.col))
            .unwrap_or(1);
        Square::new(self.slanted.row * times, self.level)
    }
}
