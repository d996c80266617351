//! Where a route may end.

use crate::math::region::Region;
use crate::math::square::Square;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    Square(Square),
    Among(Region),
    Anywhere,
}

impl Goal {
    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        match self {
            Self::Square(goal) => *goal == square,
            Self::Among(region) => region.contains(square),
            Self::Anywhere => true,
        }
    }

    /// The goal's square, if it is just one.
    pub fn square(&self) -> Option<Square> {
        match self {
            Self::Square(square) => Some(*square),
            _ => None,
        }
    }
}

impl From<Square> for Goal {
    fn from(square: Square) -> Self {
        Self::Square(square)
    }
}
