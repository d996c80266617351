//! Single squares with no floor.

use std::sync::Arc;

use crate::math::square::{Rect, Square};

pub const MAX_BLOCKED: usize = 1_000_000;

/// Squares with no floor, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blocked(Option<Arc<Vec<[i64; 2]>>>);

impl Blocked {
    /// The squares must lie within the typed limit.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the typed limit is below 2^63"
    )]
    pub fn new(squares: impl IntoIterator<Item = Square>) -> Self {
        let mut all: Vec<_> = squares
            .into_iter()
            .map(|square| [square.row as i64, square.col as i64])
            .collect();
        all.sort_unstable();
        all.dedup();
        Self((!all.is_empty()).then(|| Arc::new(all)))
    }

    fn all(&self) -> &[[i64; 2]] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn len(&self) -> usize {
        self.all().len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = Square> {
        self.all().iter().map(|&pair| widened(pair))
    }

    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        !self.is_empty()
            && self
                .all()
                .binary_search_by(|&pair| widened(pair).cmp(&square))
                .is_ok()
    }

    /// Those inside `rect`. It costs a binary search for each row that has squares outside it.
    pub fn inside(&self, rect: Rect) -> impl Iterator<Item = Square> {
        fn from(list: &[[i64; 2]], first: Square) -> &[[i64; 2]] {
            // Gallop, since the next square of interest is usually close.
            let mut end = 1;
            while end < list.len() && widened(list[end]) < first {
                end *= 2;
            }
            &list[list[..end.min(list.len())].partition_point(|&pair| widened(pair) < first)..]
        }
        let mut rest = if rect.is_empty() {
            &[]
        } else {
            from(self.all(), rect.min)
        };
        std::iter::from_fn(move || {
            loop {
                let square = widened(*rest.first()?);
                if square.row > rect.max.row {
                    return None;
                } else if square.col < rect.min.col {
                    rest = from(rest, Square::new(square.row, rect.min.col));
                } else if square.col > rect.max.col {
                    rest = from(rest, Square::new(square.row + 1, rect.min.col));
                } else {
                    rest = &rest[1..];
                    return Some(square);
                }
            }
        })
    }

    pub fn meets(&self, rect: Rect) -> bool {
        self.inside(rect).next().is_some()
    }
}

#[inline]
fn widened([row, col]: [i64; 2]) -> Square {
    Square::new(row.into(), col.into())
}
