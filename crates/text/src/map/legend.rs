//! The symbols of a map.

use std::collections::BTreeMap;

use super::meaning::{Definer, Meaning};
use crate::source::without_blank_ends;

/// What each symbol stands for.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    meanings: BTreeMap<String, Meaning>,
    cell_width: Option<usize>,
}

impl Legend {
    /// Each character of the first string means the word beside it.
    pub fn of(words: &[(&str, &str)]) -> Self {
        let mut legend = Self::default();
        for (symbols, word) in words {
            for symbol in symbols.chars() {
                legend.define(symbol, Meaning::default().with(word));
            }
        }
        legend
    }

    /// The symbols of a level file.
    pub fn standard() -> Self {
        Self::of(&[
            (".", "floor"),
            ("#* ", "none"),
            ("S", "start"),
            ("G", "goal"),
            ("!", "fragile"),
        ])
    }

    /// The symbols of a bare map.
    pub fn bare() -> Self {
        let mut legend = Self::standard();
        legend.extend(Self::of(&[
            ("s", "start"),
            ("g", "goal"),
            ("\u{a0}", "none"),
        ]));
        legend
    }

    pub fn define(&mut self, symbol: impl Into<String>, meaning: Meaning) {
        self.meanings.insert(symbol.into(), meaning);
    }

    /// Adds the symbols of another legend, which win.
    pub fn extend(&mut self, other: Self) {
        self.meanings.extend(other.meanings);
    }

    pub fn get(&self, symbol: &str) -> Option<&Meaning> {
        self.meanings.get(symbol)
    }

    pub fn of_char(&self, symbol: char) -> Option<&Meaning> {
        self.get(symbol.encode_utf8(&mut [0; 4]))
    }

    pub fn with_cell_width(mut self, width: Option<usize>) -> Self {
        self.cell_width = width.or(self.cell_width);
        self
    }

    /// How many characters wide every cell is, if the user has said.
    pub fn cell_width(&self) -> Option<usize> {
        self.cell_width
    }

    /// Whether the user has defined any symbol.
    pub fn is_custom(&self) -> bool {
        self.iter()
            .any(|(_, meaning)| !matches!(meaning.definer, Definer::Format))
    }

    /// Whether it comes from `legend`, `tiles_from` or `cell_width`, and not from one level's `[tiles]` alone.
    pub fn describes_other_maps(&self) -> bool {
        let is_general = |meaning: &Meaning| {
            matches!(meaning.definer, Definer::Legend | Definer::SharedTiles(_))
        };
        self.cell_width.is_some() || self.meanings.values().any(is_general)
    }

    pub fn has_floor_for_space(&self) -> bool {
        self.get(" ").is_some_and(|meaning| !meaning.is_hole)
    }

    /// The symbols of several characters.
    pub fn long_symbols(&self) -> impl Iterator<Item = (&str, &Meaning)> {
        self.iter()
            .filter(|(symbol, _)| symbol.chars().nth(1).is_some())
    }

    /// Whether a row has a visible symbol for a square with no floor.
    pub fn draws_hole(&self, row: &str) -> bool {
        let mut holes = self.iter().filter(|(_, meaning)| meaning.is_hole);
        holes.any(|(symbol, _)| !symbol.trim().is_empty() && row.contains(symbol))
    }

    /// The lines of a map, without the blank ones at either end. Trailing spaces are dropped unless
    /// they pad a wide cell or are floor. A space that only `[tiles]` makes floor is dropped too, as
    /// format version 1 requires.
    pub fn rows<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let is_own = |meaning: &Meaning| matches!(meaning.definer, Definer::OwnTiles(_));
        if self.has_floor_for_space() && !self.get(" ").is_some_and(is_own) {
            without_blank_ends(text.lines(), str::is_empty)
        } else if self.cell_width().is_some_and(|width| width > 1) {
            without_blank_ends(text.lines(), |line| line.trim().is_empty())
        } else {
            without_blank_ends(text.lines().map(str::trim_end), str::is_empty)
        }
    }

    /// In the order of the symbols.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Meaning)> {
        let entries = self.meanings.iter();
        entries.map(|(symbol, meaning)| (symbol.as_str(), meaning))
    }
}
