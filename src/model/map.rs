//! A drawn board: which squares have floor, and the tiles with rules of their own.

use super::bits::{self, BitGrid};
use super::square::{Rect, Square};
use crate::budget::filled;
use crate::error::{Result, bad_input, over_limit};

pub const MAX_MAP_SIDE: usize = 16_384;

/// What a square does beyond bearing the piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tile {
    Floor,
    /// Cannot bear a piece that covers it alone.
    Fragile,
    /// Floor while bridge number `bit` is on.
    Bridge {
        bit: usize,
        on: bool,
    },
    Switch(Switch),
    /// Sends the two cubes of a 1x1x2 block to these squares.
    Split([Square; 2]),
    /// May be landed on only in these poses.
    Needs(String),
    /// May be landed on only from these poses.
    NeedsBefore(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub heavy: bool,
    /// Bridges by number, each with what it is set to; `None` toggles it.
    pub effects: Vec<(usize, Option<bool>)>,
}

/// A tile with the symbol that draws it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    pub symbol: char,
    pub tile: Tile,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    rows: usize,
    cols: usize,
    floor: BitGrid,
    /// Kind 0 is plain floor.
    pub kinds: Vec<Kind>,
    /// Each square's kind; empty while all floor is plain.
    cells: Vec<u16>,
    pub start: Option<Square>,
    pub goal: Option<Square>,
}

impl Map {
    /// A map with no floor yet.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        if rows == 0 || cols == 0 {
            bad_input!("the map is empty; draw at least one square");
        }
        if rows.max(cols) > MAX_MAP_SIDE {
            over_limit!("the map is {rows} x {cols}, and a side is at most {MAX_MAP_SIDE}; use `board` with `blocked`");
        }
        let kinds = vec![Kind { symbol: '.', tile: Tile::Floor }];
        Ok(Self { rows, cols, floor: BitGrid::new(rows, cols)?, kinds, cells: Vec::new(), start: None, goal: None })
    }

    pub fn rect(&self) -> Rect {
        Rect::sized(Square::default(), self.rows as i128, self.cols as i128)
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Lays plain floor on the set bits of one word of a row.
    pub fn lay_word(&mut self, row: usize, word: usize, floor: u64) {
        self.floor.row_mut(row)[word] = floor;
    }

    pub fn lay(&mut self, row: usize, col: usize, kind: usize) -> Result<()> {
        self.floor.set(row, col, true);
        if kind != 0 && self.cells.is_empty() {
            self.cells = filled(0, self.rows * self.cols)?;
        }
        if let Some(cell) = self.cells.get_mut(row * self.cols + col) {
            let Ok(kind) = u16::try_from(kind) else { over_limit!("a map has at most 65,535 kinds of tile") };
            *cell = kind;
        }
        Ok(())
    }

    /// The kind of a square of the map, or `None` where there is no floor.
    #[inline]
    pub fn kind(&self, row: usize, col: usize) -> Option<usize> {
        self.floor.get(row, col).then(|| self.cells.get(row * self.cols + col).map_or(0, |&kind| kind.into()))
    }

    /// Which of 64 squares of a row, from `col` on, have floor of a kind that is not `barred`.
    #[inline]
    pub fn row_bits(&self, barred: &[usize], row: usize, col: isize) -> u64 {
        let floor = bits::read(self.floor.row(row), col);
        if barred.is_empty() || self.cells.is_empty() {
            return floor;
        }
        let allowed =
            |&bit: &usize| !barred.contains(&self.cells[row * self.cols + (col + bit as isize) as usize].into());
        bits::ones(floor).filter(allowed).fold(0, |word, bit| word | 1 << bit)
    }

    pub fn holes(&self) -> u64 {
        (self.rows * self.cols) as u64 - self.floor.count()
    }

    /// Whether each bridge starts on, by number.
    pub fn bridges(&self) -> impl Iterator<Item = (usize, bool)> {
        self.kinds.iter().filter_map(|kind| match kind.tile {
            Tile::Bridge { bit, on } => Some((bit, on)),
            _ => None,
        })
    }

    pub fn splits(&self) -> bool {
        self.kinds.iter().any(|kind| matches!(kind.tile, Tile::Split(_)))
    }

    /// Whether moves can change the board or the piece, so that a square and a pose no longer make a state.
    pub fn is_dynamic(&self) -> bool {
        self.splits() || self.kinds.iter().any(|kind| matches!(kind.tile, Tile::Switch(_)))
    }
}
