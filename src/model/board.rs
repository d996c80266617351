//! The board: its edges, an optional map, and blocked squares.

use std::sync::Arc;

use super::bits::{self, BitGrid, low_bits};
use super::map::{Map, Tile};
use super::square::{Rect, Square};
use crate::error::Result;

pub const MAX_BLOCKED: usize = 1_000_000;

/// Squares with no floor, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blocked(Option<Arc<Vec<[i64; 2]>>>);

impl Blocked {
    /// The squares must lie within the typed limit.
    pub fn new(squares: impl IntoIterator<Item = Square>) -> Self {
        let mut all: Vec<_> = squares.into_iter().map(|square| [square.row as i64, square.col as i64]).collect();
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
        self.all().binary_search_by(|&pair| widened(pair).cmp(&square)).is_ok()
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
        let mut rest = if rect.is_empty() { &[] } else { from(self.all(), rect.min) };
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub area: Rect,
    /// On an infinite area the map repeats.
    pub map: Option<Arc<Map>>,
    pub blocked: Blocked,
}

impl Board {
    pub fn open(area: Rect) -> Self {
        Self { area, map: None, blocked: Blocked::default() }
    }

    pub fn is_open(&self) -> bool {
        self.map.is_none() && self.blocked.is_empty()
    }

    pub fn with_blocked(&self, blocked: Blocked) -> Self {
        Self { blocked, ..self.clone() }
    }

    /// The map, if it repeats over the plane.
    pub fn periodic_map(&self) -> Option<&Map> {
        self.map.as_deref().filter(|_| !self.area.is_finite())
    }

    /// The rows and columns after which the floor repeats, edges and blocked squares aside.
    pub fn period(&self) -> Square {
        self.periodic_map().map_or(Square::new(1, 1), |map| Square::new(map.rows() as i128, map.cols() as i128))
    }

    /// Where a square lies within the period.
    pub fn phase(&self, square: Square) -> Square {
        let period = self.period();
        Square::new(square.row.rem_euclid(period.row), square.col.rem_euclid(period.col))
    }

    /// The kind of tile on a square (0 for plain floor), or `None` where there is no floor.
    #[inline]
    pub fn kind(&self, square: Square) -> Option<usize> {
        if !self.area.contains(square) || self.blocked.contains(square) {
            return None;
        }
        let Some(map) = &self.map else { return Some(0) };
        let square = if self.area.min.row < 0 { self.phase(square) } else { square };
        map.kind(square.row as usize, square.col as usize)
    }

    pub fn tile_of_kind(&self, kind: usize) -> &Tile {
        self.map.as_ref().map_or(&Tile::Floor, |map| &map.kinds[kind].tile)
    }

    pub fn tile(&self, square: Square) -> Option<&Tile> {
        self.kind(square).map(|kind| self.tile_of_kind(kind))
    }

    /// Which of 64 squares of a row, from `first` on, have floor that is not `barred`. Blocked squares are not applied.
    #[inline]
    pub fn row_bits(&self, barred: &[usize], first: Square) -> u64 {
        if !(self.area.min.row..=self.area.max.row).contains(&first.row) {
            return 0;
        }
        let before = |col: i128| low_bits((col - first.col).clamp(0, 64) as usize);
        let inside = before(self.area.max.col + 1) & !before(self.area.min.col);
        match &self.map {
            Some(map) if self.area.min.row < 0 => {
                let phase = self.phase(first);
                let starts = (-(phase.col as isize)..64).step_by(map.cols());
                starts.fold(0, |word, start| word | map.row_bits(barred, phase.row as usize, -start))
            }
            Some(map) if inside != 0 => map.row_bits(barred, first.row as usize, first.col as isize),
            _ => inside,
        }
    }

    /// The squares of `rect` that have floor that is not `barred`.
    pub fn grid(&self, barred: &[usize], rect: Rect) -> Result<BitGrid> {
        let (rows, cols) = (rect.rows() as usize, rect.cols() as usize);
        let mut grid = BitGrid::new(rows, cols)?;
        for row in 0..rows {
            for (index, word) in grid.row_mut(row).iter_mut().enumerate() {
                let first = rect.min + Square::new(row as i128, index as i128 * 64);
                *word = self.row_bits(barred, first) & bits::low_bits(cols - index * 64);
            }
        }
        for square in self.blocked.inside(rect) {
            let (row, col) = rect.local(square);
            grid.set(row, col, false);
        }
        Ok(grid)
    }
}
