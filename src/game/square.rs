//! Squares, and rectangles of them.

use std::fmt;
use std::ops::RangeInclusive;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::square::{self as inner, Rect};
use piecewalk_text::number::bounded;

/// A row and a column, counted from 0. Rows grow downward. It is made from a pair such as `(3, 0)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    /// The row.
    pub row: i128,
    /// The column.
    pub col: i128,
}

impl Square {
    pub(super) fn of(square: inner::Square) -> Self {
        Self {
            row: square.row,
            col: square.col,
        }
    }

    /// The engines' square, if this one is within 10^18.
    pub(super) fn checked(self) -> Result<inner::Square> {
        Ok(inner::Square::new(bounded(self.row)?, bounded(self.col)?))
    }
}

/// Makes squares and areas from pairs of whole numbers, all of which fit in 128 bits.
macro_rules! from_pairs {
    ($($number:ty),*) => {$(
        impl From<($number, $number)> for Square {
            fn from((row, col): ($number, $number)) -> Self {
                Self { row: row as i128, col: col as i128 }
            }
        }

        impl From<($number, $number)> for Area {
            fn from(square: ($number, $number)) -> Self {
                Square::from(square).into()
            }
        }
    )*};
}

from_pairs!(i32, i64, i128, u32, u64, usize);

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

/// One square or a rectangle. It is made from a [`Square`], from `(3, 0)` or from `(3..=7, 0..=9)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Area {
    first: Square,
    last: Square,
}

impl Area {
    pub(super) fn of(rect: Rect) -> Self {
        Self {
            first: Square::of(rect.min),
            last: Square::of(rect.max),
        }
    }

    /// Its top left square.
    pub fn first(&self) -> Square {
        self.first
    }

    /// Its bottom right square.
    pub fn last(&self) -> Square {
        self.last
    }

    /// Whether a square lies in it.
    pub fn contains(&self, square: impl Into<Square>) -> bool {
        let square = square.into();
        (self.first.row..=self.last.row).contains(&square.row)
            && (self.first.col..=self.last.col).contains(&square.col)
    }

    pub(super) fn checked(areas: impl IntoIterator<Item: Into<Self>>) -> Result<Vec<Rect>> {
        let rect = |Self { first, last }: Self| {
            let rect = Rect {
                min: first.checked()?,
                max: last.checked()?,
            };
            if rect.is_empty() {
                bad_input!("from {first} to {last} is a reversed range; put the lower end first");
            }
            Ok(rect)
        };
        areas.into_iter().map(Into::into).map(rect).collect()
    }
}

impl From<Square> for Area {
    fn from(square: Square) -> Self {
        Self {
            first: square,
            last: square,
        }
    }
}

impl From<(RangeInclusive<i128>, RangeInclusive<i128>)> for Area {
    fn from((rows, cols): (RangeInclusive<i128>, RangeInclusive<i128>)) -> Self {
        Self {
            first: (*rows.start(), *cols.start()).into(),
            last: (*rows.end(), *cols.end()).into(),
        }
    }
}
