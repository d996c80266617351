//! Other people's level formats.

use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::map::Map;

use super::bare_map;
use super::key::Key;
use super::level::Level;
use super::map::{Legend, Meaning, Painter, literal};
use super::source::Source;
use crate::words::quoted;

const BLOCK: Option<&str> = Some("block:1x1x2");

/// Reads a file a line or a word at a time, and reports at the place reached.
struct Cursor<'a, Items> {
    source: &'a Source,
    items: Items,
    last: &'a str,
}

impl<'a, Items: Iterator<Item = &'a str>> Cursor<'a, Items> {
    fn new(source: &'a Source, items: Items) -> Self {
        Self {
            source,
            items,
            last: &source.text,
        }
    }

    fn fault(&self, message: String) -> Error {
        self.source.point_at(self.last, Error::input(message))
    }

    fn next(&mut self) -> Option<&'a str> {
        self.items.next().inspect(|item| self.last = item)
    }

    fn expect(&mut self, what: &str) -> Result<&'a str> {
        self.next().ok_or_else(|| {
            self.fault(format!(
                "the file ends here, before {what}; is it cut short?"
            ))
        })
    }

    fn number(&mut self, what: &str, range: std::ops::RangeInclusive<i64>) -> Result<i64> {
        let word = self.expect(what)?;
        word.parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                self.fault(format!(
                    "{} is not {what}; give {} to {}",
                    quoted(word),
                    range.start(),
                    range.end()
                ))
            })
    }

    fn grid(&mut self, rows: usize, cols: usize) -> Result<Vec<&'a str>> {
        let mut grid = Vec::new();
        while grid.len() < rows {
            grid.push(self.expect(&format!("row {} of {rows}", grid.len() + 1))?);
            let width = self.last.chars().count();
            if width != cols {
                return Err(self.fault(format!(
                    "this row has {width} squares, and the header says {cols}; mend one"
                )));
            }
        }
        Ok(grid)
    }

    fn finish<T>(mut self, levels: T) -> Result<T> {
        match self.next() {
            Some(_) => Err(self.fault(
                "this comes after the end of the levels; remove it, or mend the header".into(),
            )),
            None => Ok(levels),
        }
    }
}

fn filled_lines(source: &Source) -> Cursor<'_, impl Iterator<Item = &str>> {
    Cursor::new(
        source,
        source
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty()),
    )
}

fn lacks(source: &Source, row: &str, what: &str) -> Error {
    source.point_at(
        row,
        Error::input(format!("the level that begins here has no {what}; add one")),
    )
}

pub fn poj3322(source: &Source) -> Result<Vec<Level>> {
    let legend = Legend::of(&[
        (".X", "floor"),
        ("#", "none"),
        ("O", "goal"),
        ("E", "fragile"),
    ]);
    let (mut lines, mut levels) = (filled_lines(source), Vec::new());
    while let Some(header) = lines.next() {
        let sides: Vec<Option<usize>> = header
            .split_whitespace()
            .map(|word| word.parse().ok())
            .collect();
        let (rows, cols) = match sides[..] {
            [Some(0), Some(0)] => break,
            [Some(rows), Some(cols)] => (rows, cols),
            _ => {
                return Err(lines.fault(
                    "a level begins with `ROWS COLS`; is the header above it right?".into(),
                ));
            }
        };
        let grid = lines.grid(rows, cols)?;
        let mut map = literal(&grid, &legend, source)?;
        let marks = grid
            .iter()
            .enumerate()
            .flat_map(|(row, text)| text.match_indices('X').map(move |(col, _)| (row, col)));
        let (row, col, pose) = match marks.take(3).collect::<Vec<_>>()[..] {
            [] => return Err(lacks(source, header, "start `X`")),
            [(row, col)] => (row, col, None),
            [(row, col), second] if second == (row, col + 1) => (row, col, Some("1x2x1")),
            [(row, col), second] if second == (row + 1, col) => (row, col, Some("2x1x1")),
            [.., (row, col)] => {
                let error =
                    Error::input("this is a second start; draw one `X`, or two side by side");
                return Err(source.point_at(&grid[row][col..], error));
            }
        };
        map.goals
            .first()
            .copied()
            .ok_or_else(|| lacks(source, header, "goal `O`"))?;
        map.starts = vec![Square::new(row as i128, col as i128)];
        let mut level = Level::new(Some(map), BLOCK);
        level
            .keys
            .extend(pose.map(|pose| (Key::StartPose, pose.into())));
        levels.push(level);
    }
    lines.finish(levels)
}

pub fn uva810(source: &Source) -> Result<Vec<Level>> {
    let mut legend = Legend::of(&[(".", "floor"), ("#", "none")]);
    for pips in '1'..='6' {
        let needs_before = Some(format!("top={pips}"));
        legend.define(
            pips,
            Meaning {
                needs_before,
                ..Meaning::default()
            },
        );
    }
    // A name is a whole line; numbers are words.
    let words = source.text.lines().map(str::trim).flat_map(|line| {
        let is_name = line.starts_with(|c: char| !c.is_ascii_digit() && c != '-');
        line.split(move |c: char| c.is_whitespace() && !is_name)
            .filter(|word| !word.is_empty())
    });
    let (mut words, mut levels) = (Cursor::new(source, words), Vec::new());
    while let Some(name) = words.next().filter(|&name| name != "END") {
        let rows = words.number("the number of rows", 1..=i32::MAX.into())?;
        let cols = words.number("the number of columns", 1..=i32::MAX.into())?;
        let (row, col) = (
            words.number("the start's row", 1..=rows)?,
            words.number("the start's column", 1..=cols)?,
        );
        let (top, south) = (
            words.number("the top face", 1..=6)?,
            words.number("the south face", 1..=6)?,
        );
        if top == south || top + south == 7 {
            return Err(words.fault(format!(
                "a die with {top} on top cannot have {south} to the south; mend one"
            )));
        }
        let mut painter = Painter::new(rows as usize, cols as usize, &legend, source)?;
        for index in 0..(rows * cols) as usize {
            let symbol = [".", "#", "1", "2", "3", "4", "5", "6"]
                [(words.number("a square", -1..=6)? + 1) as usize];
            painter.paint(
                index / cols as usize,
                index % cols as usize,
                symbol,
                words.last,
            )?;
        }
        let mut map = painter.finish()?;
        map.starts = vec![Square::new((row - 1).into(), (col - 1).into())];
        let mut level = Level {
            title: Some(name.into()),
            round_trip: true,
            ..Level::new(Some(map), Some("die"))
        };
        level
            .keys
            .insert(Key::StartPose, format!("top={top},south={south}"));
        levels.push(level);
    }
    words.finish(levels)
}

pub fn coursera(source: &Source) -> Result<Vec<Level>> {
    block_level(source, ["o", "- ", "S", "T"])
}

pub fn codewars(source: &Source) -> Result<Vec<Level>> {
    block_level(source, ["1", "0 ", "B", "X"])
}

fn block_level(
    source: &Source,
    [floor, none, start, goal]: [&'static str; 4],
) -> Result<Vec<Level>> {
    let legend = Legend::of(&[
        (floor, "floor"),
        (none, "none"),
        (start, "start"),
        (goal, "goal"),
    ]);
    let (map, title) = bare_map::read(source, &legend)?;
    let top = source.text.trim_start();
    map.starts
        .first()
        .copied()
        .ok_or_else(|| lacks(source, top, &format!("start `{start}`")))?;
    map.goals
        .first()
        .copied()
        .ok_or_else(|| lacks(source, top, &format!("goal `{goal}`")))?;
    Ok(vec![Level {
        title,
        ..Level::new(Some(map), BLOCK)
    }])
}

pub fn movingai(source: &Source) -> Result<Vec<Level>> {
    let mut lines = filled_lines(source);
    let (mut rows, mut cols) = (None, None);
    loop {
        match lines
            .expect("the line `map`")?
            .split_whitespace()
            .collect::<Vec<_>>()[..]
        {
            ["map"] => break,
            ["type", _] => {}
            ["height", number] => rows = number.parse().ok(),
            ["width", number] => cols = number.parse().ok(),
            _ => {
                return Err(lines.fault(
                    "the header has only `type`, `height`, `width` and `map` lines".into(),
                ));
            }
        }
    }
    let (rows, cols) = rows
        .zip(cols)
        .ok_or_else(|| lines.fault("give `height` and `width` as numbers above".into()))?;
    let grid = lines.grid(rows, cols)?;
    let mut map = Map::new(rows, cols).map_err(|error| error.at(&source.name))?;
    for (row, text) in grid.iter().enumerate() {
        for (col, _) in text
            .chars()
            .enumerate()
            .filter(|(_, symbol)| matches!(symbol, '.' | 'G' | 'S'))
        {
            map.lay(row, col, 0)?;
        }
    }
    lines.finish(vec![Level::new(Some(map), None)])
}
