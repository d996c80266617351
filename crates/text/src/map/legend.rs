//! The symbols of a map.

use std::collections::BTreeMap;

use super::meaning::Meaning;

/// What each symbol stands for.
#[derive(Clone, Debug, Default)]
pub struct Legend(pub BTreeMap<char, ()>, BTreeMap<String, Meaning>);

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
        let symbol: String = symbol.into();
        self.0
            .extend(symbol.parse().ok().map(|symbol: char| (symbol, ())));
        self.1.insert(symbol, meaning);
    }

    /// Adds the symbols of another legend, which win.
    pub fn extend(&mut self, other: Self) {
        for (symbol, meaning) in other.1 {
            self.define(symbol, meaning);
        }
    }

    pub fn get(&self, symbol: &str) -> Option<&Meaning> {
        self.1.get(symbol)
    }

    pub fn of_char(&self, symbol: char) -> Option<&Meaning> {
        self.get(symbol.encode_utf8(&mut [0; 4]))
    }

    /// In the order of the symbols.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Meaning)> {
        let entries = self.1.iter();
        entries.map(|(symbol, meaning)| (symbol.as_str(), meaning))
    }
}
