//! UVa 810, "A Dicey Problem".

use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_core::model::tile::Rule;

use super::cursor::Cursor;
use crate::key::Key;
use crate::level::Level;
use crate::map::{Legend, Meaning, Painter};
use crate::source::Source;

/// The symbol of each number from -1 to 6.
const SYMBOLS: [&str; 8] = [".", "#", "1", "2", "3", "4", "5", "6"];

pub fn uva810(source: &Source) -> Result<Vec<Level>> {
    // A name is a whole line; numbers are words.
    let words = source.text.lines().map(str::trim).flat_map(|line| {
        let is_name = line.starts_with(|c: char| !c.is_ascii_digit() && c != '-');
        line.split(move |c: char| c.is_whitespace() && !is_name)
            .filter(|word| !word.is_empty())
    });
    let mut words = Cursor::new(source, words);
    let mut levels = Vec::new();
    while let Some(name) = words.next().filter(|&name| name != "END") {
        levels.push(Level {
            title: Some(name.into()),
            round_trip: true,
            ..maze(&mut words, source)?
        });
    }
    words.finish(levels)
}

fn legend() -> Legend {
    let mut legend = Legend::of(&[(".", "floor"), ("#", "none")]);
    for pips in '1'..='6' {
        let mut meaning = Meaning::default();
        meaning.add(Rule::NeedsBefore(format!("top={pips}")));
        legend.define(pips, meaning);
    }
    legend
}

fn maze<'a>(
    words: &mut Cursor<'a, impl Iterator<Item = &'a str>>,
    source: &Source,
) -> Result<Level> {
    let rows = words.number("the number of rows", 1..=i32::MAX.into())?;
    let cols = words.number("the number of columns", 1..=i32::MAX.into())?;
    let start_row = words.number("the start's row", 1..=rows)?;
    let start_col = words.number("the start's column", 1..=cols)?;
    let top = words.number("the top face", 1..=6)?;
    let south = words.number("the south face", 1..=6)?;
    if top == south || top + south == 7 {
        return Err(words.fault(format!(
            "a die with {top} on top cannot have {south} to the south; mend one"
        )));
    }
    let legend = legend();
    let mut painter = Painter::new(rows as usize, cols as usize, &legend, source)?;
    for row in 0..rows as usize {
        for col in 0..cols as usize {
            let number = words.number("a square", -1..=6)?;
            painter.paint(row, col, SYMBOLS[(number + 1) as usize], words.last)?;
        }
    }
    let mut map = painter.finish()?;
    map.starts = vec![Square::new((start_row - 1).into(), (start_col - 1).into())];
    let mut level = Level::new(Some(map), Some("die"));
    level
        .keys
        .insert(Key::StartPose, format!("top={top},south={south}"));
    Ok(level)
}
