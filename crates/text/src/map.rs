//! Rows of symbols to a map.

use std::collections::BTreeMap;

use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::map::{Kind, Map};
use piecewalk_core::model::tile::{Rule, Tile};

use super::source::Source;
use crate::words::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    None,
    Start,
    Goal,
    Tile(Tile),
}

/// What each symbol stands for.
#[derive(Clone, Debug)]
pub struct Legend(pub BTreeMap<char, Meaning>);

impl Legend {
    pub const FLOOR: Meaning = Meaning::Tile(Tile { rules: Vec::new() });

    pub fn of(meanings: impl IntoIterator<Item = (&'static str, Meaning)>) -> Self {
        let each = |(symbols, meaning): (&'static str, Meaning)| {
            symbols.chars().map(move |c| (c, meaning.clone()))
        };
        Self(meanings.into_iter().flat_map(each).collect())
    }

    pub fn standard() -> Self {
        let fragile = Meaning::Tile(Rule::Fragile.into());
        Self::of([
            (".", Self::FLOOR),
            ("#* ", Meaning::None),
            ("S", Meaning::Start),
            ("G", Meaning::Goal),
            ("!", fragile),
        ])
    }

    /// The symbols of a bare map.
    pub fn bare() -> Self {
        let mut legend = Self::standard();
        legend.0.extend([
            ('s', Meaning::Start),
            ('g', Meaning::Goal),
            ('\u{a0}', Meaning::None),
        ]);
        legend
    }

    fn unknown(&self, symbol: &str) -> Error {
        let known: Vec<String> = self
            .0
            .keys()
            .filter(|c| !c.is_whitespace())
            .take(40)
            .map(char::to_string)
            .collect();
        Error::input(format!(
            "{} is not a symbol of this map; use one of {}, or define it under [tiles] in a level file",
            quoted(symbol),
            known.join(" ")
        ))
    }
}

/// Lays the squares of a map one by one.
pub struct Painter<'a> {
    map: Map,
    legend: &'a Legend,
    source: &'a Source,
    kinds: BTreeMap<char, usize>,
}

impl<'a> Painter<'a> {
    pub fn new(rows: usize, cols: usize, legend: &'a Legend, source: &'a Source) -> Result<Self> {
        let map = Map::new(rows, cols).map_err(|error| error.at(&source.name))?;
        let mut painter = Self {
            map,
            legend,
            source,
            kinds: BTreeMap::new(),
        };
        // Memory keep their numbers whether or not they are drawn.
        for (&symbol, meaning) in &legend.0 {
            if let Meaning::Tile(tile) = meaning
                && tile.bridge().is_some()
            {
                painter.kind(symbol, tile);
            }
        }
        Ok(painter)
    }

    fn kind(&mut self, symbol: char, tile: &Tile) -> usize {
        if tile.is_plain() {
            return 0;
        }
        *self.kinds.entry(symbol).or_insert_with(|| {
            self.map.kinds.push(Kind {
                symbol: symbol.into(),
                tile: tile.clone(),
            });
            self.map.kinds.len() - 1
        })
    }

    /// `cell` is the symbol's place in the source.
    pub fn paint(&mut self, row: usize, col: usize, symbol: char, cell: &str) -> Result<()> {
        self.lay(row, col, symbol)
            .map_err(|error| self.source.point_at(cell, error))
    }

    fn lay(&mut self, row: usize, col: usize, symbol: char) -> Result<()> {
        let (mark, name) = match self.legend.0.get(&symbol) {
            None => return Err(self.legend.unknown(&symbol.to_string())),
            Some(Meaning::None) => return Ok(()),
            Some(Meaning::Tile(tile)) => {
                let kind = self.kind(symbol, tile);
                return self.map.lay(row, col, kind);
            }
            Some(Meaning::Start) => (&mut self.map.starts, "start"),
            Some(Meaning::Goal) => (&mut self.map.goals, "goal"),
        };
        if let Some(first) = mark.first() {
            bad_input!("this is a second {name}, after the one on {first}; keep one");
        }
        mark.push(Square::new(row as i128, col as i128));
        self.map.lay(row, col, 0)
    }

    pub fn finish(self) -> Map {
        self.map
    }
}

/// A map with one symbol for each square.
pub fn literal(rows: &[&str], legend: &Legend, source: &Source) -> Result<Map> {
    let width = |row: &&str| {
        if row.is_ascii() {
            row.len()
        } else {
            row.chars().count()
        }
    };
    let mut painter = Painter::new(
        rows.len(),
        rows.iter().map(width).max().unwrap_or(0),
        legend,
        source,
    )?;
    // Plain floor is 1 and no floor 0, so that most of a large map is laid 64 squares at a time.
    let mut class = [2u8; 256];
    for (&symbol, meaning) in legend.0.range(..'\u{80}') {
        class[symbol as usize] = if *meaning == Legend::FLOOR {
            1
        } else {
            2 * u8::from(*meaning != Meaning::None)
        };
    }
    for (row, text) in rows.iter().enumerate() {
        if !text.is_ascii() {
            for (col, (at, symbol)) in text.char_indices().enumerate() {
                painter.paint(row, col, symbol, &text[at..])?;
            }
            continue;
        }
        for (word, chunk) in text.as_bytes().chunks(64).enumerate() {
            let classes = chunk.iter().rev().map(|&byte| class[usize::from(byte)]);
            let (floor, seen) = classes.fold((0, 0), |(floor, seen), c| {
                (floor << 1 | u64::from(c & 1), seen | c)
            });
            painter.map.lay_word(row, word, floor);
            for (col, &byte) in (word * 64..).zip(chunk).take_while(|_| seen > 1) {
                if class[usize::from(byte)] > 1 {
                    painter.paint(row, col, byte.into(), &text[col..])?;
                }
            }
        }
    }
    Ok(painter.finish())
}
