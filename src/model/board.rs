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
        !self.is_empty() && self.all().binary_search_by(|&pair| widened(pair).cmp(&square)).is_ok()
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
    #[inline(always)]
    pub fn kind(&self, square: Square) -> Option<usize> {
        if !self.area.contains(square) {
            return None;
        }
        match &self.map {
            // By far the commonest case on a level, so it alone is inlined.
            Some(map) if self.blocked.is_empty() && self.area.min.row >= 0 => {
                map.kind(square.row as usize, square.col as usize)
            }
            _ => self.kind_inside(square),
        }
    }

    fn kind_inside(&self, square: Square) -> Option<usize> {
        if self.blocked.contains(square) {
            return None;
        }
        let Some(map) = &self.map else { return Some(0) };
        let square = if self.area.min.row < 0 { self.phase(square) } else { square };
        map.kind(square.row as usize, square.col as usize)
    }

    #[inline]
    pub fn tile_of_kind(&self, kind: usize) -> &Tile {
        self.map.as_ref().map_or(&Tile::Floor, |map| &map.kinds[kind].tile)
    }

    #[inline(always)]
    pub fn tile(&self, square: Square) -> Option<&Tile> {
        self.kind(square).map(|kind| self.tile_of_kind(kind))
    }

    /// The squares of `rect` that have floor that is not `barred`.
    pub fn grid(&self, barred: &[usize], rect: Rect) -> Result<BitGrid> {
        let mut grid = BitGrid::new(rect.rows() as usize, rect.cols() as usize)?;
        let inside = rect.intersection(self.area);
        if inside.is_empty() {
            return Ok(grid);
        }
        let ((top, left), cols) = (rect.local(inside.min), inside.cols() as usize);
        let on_map = if self.periodic_map().is_some() { self.phase(inside.min) } else { inside.min };
        for row in 0..inside.rows() as usize {
            let (words, mut done) = (grid.row_mut(top + row), 0);
            let (map_row, mut map_col) =
                self.map.as_ref().map_or((0, 0), |map| ((on_map.row as usize + row) % map.rows(), on_map.col as usize));
            while done < cols {
                let (mut floor, mut count) = (u64::MAX, (cols - done).min(64));
                if let Some(map) = &self.map {
                    (floor, count) = (map.row_bits(barred, map_row, map_col as isize), count.min(map.cols() - map_col));
                    map_col = if map_col + count == map.cols() { 0 } else { map_col + count };
                }
                bits::write(words, left + done, floor & low_bits(count));
                done += count;
            }
        }
        for square in self.blocked.inside(rect) {
            let (row, col) = rect.local(square);
            grid.set(row, col, false);
        }
        Ok(grid)
    }
}
