//! Lays the squares of a map one by one.

use piecewalk_core::error::{Error, Result, bad_input, over_limit};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::map::{Kind, Map};
use piecewalk_core::model::tile::{Rule, Tile};
use rustc_hash::FxHashMap;

use super::legend::Legend;
use super::links::{self, Targets};
use super::meaning::Meaning;
use super::numerals::{is_damaged_number, is_number, plain_spelling};
use super::steering;
use crate::damage::{has_thousands, is_rounded};
use crate::source::Source;
use crate::words::{LISTED, printable, quoted, shell_word};

/// The most squares that may be marked as starts, and as goals.
const MAX_MARKS: usize = 1_000_000;
/// The most characters of a symbol that a message shows.
const LISTED_CHARACTERS: usize = 20;

/// It stands for all the numbers of a map in a picture's key.
const NUMBERS_SYMBOL: &str = "0..";

/// A symbol, with what the painter has learnt of it.
struct Brush<'a> {
    symbol: &'a str,
    meaning: &'a Meaning,
    /// Its index among the map's kinds, once it has one.
    kind: Option<usize>,
    is_target: bool,
}

pub struct Painter<'a> {
    map: Map,
    legend: &'a Legend,
    source: &'a Source,
    /// Those of single symbols, and then those of the legend's groups.
    brushes: Vec<Brush<'a>>,
    by_symbol: FxHashMap<&'a str, usize>,
    /// The same for symbols of one byte, which large maps are drawn in.
    by_byte: [Option<usize>; 256],
    /// The kind of the squares with numbers, once there is one.
    numbered: Option<usize>,
    /// Whether the legend gives some whole numbers a meaning of their own.
    names_numbers: bool,
    targets: Targets<'a>,
    /// The symbols met that the legend lacks, and the place of the first.
    unknown: Vec<String>,
    first_unknown: &'a str,
}

impl<'a> Painter<'a> {
    pub fn new(rows: usize, cols: usize, legend: &'a Legend, source: &'a Source) -> Result<Self> {
        let mut painter = Self {
            map: Map::new(rows, cols).map_err(|error| error.at(&source.name))?,
            legend,
            source,
            brushes: Vec::new(),
            by_symbol: FxHashMap::default(),
            by_byte: [None; 256],
            numbered: None,
            names_numbers: legend.ranges().len() > 0
                || legend.iter().any(|(symbol, _)| is_number(symbol)),
            targets: Targets::new(),
            unknown: Vec::new(),
            first_unknown: "",
        };
        for (_, meaning) in legend.iter() {
            for target in meaning.targets() {
                painter.targets.insert(target, Vec::new());
            }
        }
        for (index, (symbol, meaning)) in legend.iter().enumerate() {
            painter.brushes.push(Brush {
                symbol,
                meaning,
                kind: (!meaning.has_rules()).then_some(0),
                is_target: painter.targets.contains_key(symbol),
            });
            painter.by_symbol.insert(symbol, index);
            if let [byte] = symbol.as_bytes() {
                painter.by_byte[usize::from(*byte)] = Some(index);
            }
            // A level's own bridges keep their numbers whether or not they are drawn.
            if meaning.bridge.is_some() && !meaning.is_shared() {
                painter.add_kind(index);
            }
        }
        let groups = legend.groups().map(|(symbol, meaning)| Brush {
            symbol,
            meaning,
            kind: (!meaning.has_rules()).then_some(0),
            is_target: false,
        });
        painter.brushes.extend(groups);
        Ok(painter)
    }

    fn add_kind(&mut self, brush: usize) -> usize {
        let brush = &mut self.brushes[brush];
        let kind = self.map.kinds.len();
        self.map.kinds.push(Kind {
            symbol: brush.symbol.into(),
            tile: Tile {
                rules: brush.meaning.rules.clone(),
            },
        });
        *brush.kind.insert(kind)
    }

    /// Whether a byte draws floor, if it draws nothing but plain floor or a hole.
    pub(super) fn plain_floor(&self, byte: u8) -> Option<bool> {
        if byte.is_ascii_digit() && self.legend.numbers().is_some() {
            return None;
        }
        let symbol = [byte];
        self.plain_brush(self.brush(str::from_utf8(&symbol).ok()?)?)
    }

    /// The same for a brush.
    pub fn plain_brush(&self, brush: usize) -> Option<bool> {
        let brush = &self.brushes[brush];
        let is_marked = brush.meaning.is_start || brush.meaning.is_goal || brush.is_target;
        (brush.kind == Some(0) && !is_marked).then_some(!brush.meaning.is_hole)
    }

    /// A symbol's own entry wins over a range, and that over `other`, which must hide no damage.
    fn brush(&self, symbol: &str) -> Option<usize> {
        let own = self.own_brush(symbol);
        own.or_else(|| self.range_brush(symbol))
            .or_else(|| self.other_brush().filter(|_| !is_damaged_number(symbol)))
    }

    pub fn own_brush(&self, symbol: &str) -> Option<usize> {
        self.by_symbol.get(symbol).copied()
    }

    pub fn range_brush(&self, symbol: &str) -> Option<usize> {
        Some(self.by_symbol.len() + self.legend.range_of(symbol)?)
    }

    pub fn other_brush(&self) -> Option<usize> {
        self.legend.other().map(|_| self.brushes.len() - 1)
    }

    pub fn lay_word(&mut self, row: usize, word: usize, floor: u64) {
        self.map.lay_word(row, word, floor);
    }

    /// `place` is the slice of the source at which the symbol stands.
    #[inline]
    pub fn paint(&mut self, row: usize, col: usize, symbol: &str, place: &'a str) -> Result<()> {
        let brush = match symbol.as_bytes() {
            [byte] => self.by_byte[usize::from(*byte)],
            _ => self.by_symbol.get(symbol).copied(),
        };
        match brush {
            Some(brush) => self.lay(row, col, brush),
            None => self.paint_undefined(row, col, symbol, place),
        }
    }

    /// A blank cell has no floor. A number may be a symbol in another spelling, and a range or
    /// `other` may cover the symbol.
    fn paint_undefined(
        &mut self,
        row: usize,
        col: usize,
        symbol: &str,
        place: &'a str,
    ) -> Result<()> {
        if symbol.is_empty() {
            return Ok(());
        }
        if self.legend.numbers().is_some() {
            let painted = self.paint_number(row, col, symbol);
            if painted.map_err(|error| self.source.point_at(place, error))? {
                return Ok(());
            }
        }
        let plain = plain_spelling(symbol);
        let symbol = plain.as_deref().unwrap_or(symbol);
        match self.brush(symbol) {
            Some(brush) => self.lay(row, col, brush),
            None => self.note_unknown(symbol, place),
        }
    }

    /// `false` if the symbol is no whole number from 0 up.
    #[inline]
    fn paint_number(&mut self, row: usize, col: usize, symbol: &str) -> Result<bool> {
        let number = match symbol.parse::<u32>() {
            Ok(number) => i128::from(number),
            Err(_) if is_rounded(symbol) => {
                bad_input!(
                    "{} was rounded when it was saved; write every digit",
                    quoted(symbol)
                )
            }
            Err(_) if has_thousands(symbol) => {
                bad_input!(
                    "{} may have a sign between its thousands; write whole numbers with none",
                    quoted(symbol)
                )
            }
            Err(_) => match plain_spelling(symbol).and_then(|plain| plain.parse().ok()) {
                Some(number @ 0..) => number,
                _ => return Ok(false),
            },
        };
        if self.names_numbers {
            let plain = number.to_string();
            if let Some(brush) = self.own_brush(&plain).or_else(|| self.range_brush(&plain)) {
                return self.lay(row, col, brush).map(|()| true);
            }
        }
        self.lay_number(row, col, number).map(|()| true)
    }

    /// The legend must have `numbers`.
    #[inline]
    pub fn lay_number(&mut self, row: usize, col: usize, number: i128) -> Result<()> {
        let kind = self.numbered_kind();
        self.map
            .lay_number(row, col, kind, steering::amount(number)?)
    }

    /// Lays one word of a row, if its symbols are all digits that stand for their numbers.
    pub(super) fn lay_digits(&mut self, row: usize, word: usize, symbols: &[u8]) -> Result<bool> {
        let are_numbers = self.legend.numbers().is_some() && !self.names_numbers;
        if !are_numbers || !symbols.iter().all(u8::is_ascii_digit) {
            return Ok(false);
        }
        let mut numbers = [0; 64];
        for (number, symbol) in numbers.iter_mut().zip(symbols) {
            *number = u32::from(symbol - b'0');
        }
        let kind = self.numbered_kind();
        self.map
            .lay_numbers(row, word, kind, &numbers[..symbols.len()])?;
        Ok(true)
    }

    #[inline]
    fn numbered_kind(&mut self) -> usize {
        let kinds = &mut self.map.kinds;
        *self.numbered.get_or_insert_with(|| {
            let rules = Vec::from_iter(self.legend.numbers().map(Rule::Numbered));
            let symbol = NUMBERS_SYMBOL.into();
            kinds.push(Kind {
                symbol,
                tile: Tile { rules },
            });
            kinds.len() - 1
        })
    }

    pub fn lay(&mut self, row: usize, col: usize, index: usize) -> Result<()> {
        let brush = &self.brushes[index];
        if brush.meaning.is_hole {
            return Ok(());
        }
        if brush.meaning.is_start || brush.meaning.is_goal || brush.is_target {
            self.mark(Square::new(row as i128, col as i128), index)?;
        }
        let kind = match self.brushes[index].kind {
            Some(kind) => kind,
            None => self.add_kind(index),
        };
        self.map.lay(row, col, kind)
    }

    fn mark(&mut self, square: Square, brush: usize) -> Result<()> {
        let Brush {
            symbol, meaning, ..
        } = self.brushes[brush];
        self.map.starts.extend(meaning.is_start.then_some(square));
        self.map.goals.extend(meaning.is_goal.then_some(square));
        if self.map.starts.len().max(self.map.goals.len()) > MAX_MARKS {
            over_limit!(
                "{}: more than 10^6 squares are marked {}; give `start` or `goal` as rectangles",
                self.source.name,
                quoted(symbol)
            );
        }
        if let Some(squares) = self
            .targets
            .get_mut(symbol)
            .filter(|squares| squares.len() < 2)
        {
            squares.push(square);
        }
        Ok(())
    }

    /// Painting goes on past an unknown symbol, so that one message can list them all.
    #[cold]
    fn note_unknown(&mut self, symbol: &str, place: &'a str) -> Result<()> {
        if self.unknown.iter().any(|known| known == symbol) {
            return Ok(());
        }
        if self.unknown.is_empty() {
            self.first_unknown = place;
        }
        if self.unknown.len() == LISTED {
            return Err(self.unknown_symbols());
        }
        self.unknown.push(symbol.into());
        Ok(())
    }

    fn unknown_symbols(&self) -> Error {
        let symbols = self.legend.iter().map(|(symbol, _)| symbol);
        let visible = symbols.filter(|symbol| !symbol.trim().is_empty());
        let known: Vec<&str> = visible.take(LISTED).collect();
        let error = Error::input(format!(
            "{} is not a symbol of this map; use one of {}, or define it under [tiles] in a level file",
            quoted(&self.unknown[0]),
            printable(known.join(" ").chars())
        ));
        let error = self.source.point_at(self.first_unknown, error);
        match self.unknown == ["?"] {
            true => {
                error.below("if this is a sketch, `piecewalk generate` fills in its `?` squares")
            }
            false if self.may_be_numbers() => error
                .below(self.legend_to_fill_in())
                .below("or, if the numbers are prices or jumps, give `numbers`"),
            false => error.below(self.legend_to_fill_in()),
        }
    }

    fn may_be_numbers(&self) -> bool {
        let is_whole = |symbol: &String| symbol.parse::<u32>().is_ok();
        self.legend.numbers().is_none() && self.unknown.iter().all(is_whole)
    }

    fn legend_to_fill_in(&self) -> String {
        let mut symbols: Vec<&str> = self.unknown.iter().map(String::as_str).collect();
        symbols.sort_by_key(|symbol| (symbol.parse::<i64>().ok(), *symbol));
        let entry = |symbol: &&str| match *symbol {
            " " => "space=?".into(),
            _ => format!("{}=?", printable(symbol.chars().take(LISTED_CHARACTERS))),
        };
        let entries = symbols.iter().map(entry).collect::<Vec<String>>().join(" ");
        let argument = shell_word(&entries);
        format!(
            "to say what the unknown symbols mean, fill in --legend {argument} with {}",
            Meaning::words().join(", ")
        )
    }

    pub fn finish(mut self) -> Result<Map> {
        if !self.unknown.is_empty() {
            return Err(self.unknown_symbols());
        }
        self.brushes.retain(|brush| brush.kind > Some(0));
        self.brushes.sort_by_key(|brush| brush.kind);
        let tiles = self.brushes.iter().map(|own| (own.symbol, own.meaning));
        let (mut tiles, unlinked) = (Vec::from_iter(tiles), Meaning::default());
        if let Some(kind) = self.numbered {
            tiles.insert(kind - 1, (NUMBERS_SYMBOL, &unlinked));
        }
        links::link(&mut self.map, tiles, self.legend, &self.targets)?;
        Ok(self.map)
    }
}
