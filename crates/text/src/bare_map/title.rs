//! The line of words that may stand above a map.
//!
//! Dropping a mistyped row would shift every square, so a line is a title only if it reads as words
//! and is not shaped like a row.
//!
//! ```text
//! First steps     a title
//! S..#.           a row: its characters are symbols
//! #abc#           words, but as long as the next row and between walls
//! NaN,NaN         words, but a row of cells that were lost
//! ```

use crate::damage;
use crate::map::{Legend, Meaning, SEPARATORS};

/// What the first line of a bare map is.
pub enum FirstLine<'a> {
    Row,
    Title(&'a str),
    /// It reads as words, but is shaped like a row. It stays one, and is refused if it is none.
    Doubtful,
}

pub fn classify<'a>(line: &'a str, rest: &[&str], legend: &Legend) -> FirstLine<'a> {
    let is_ornament = |c: char| is_gap(c) || "#/=-*\"".contains(c);
    let title = line.trim_matches(is_ornament);
    // Wide cells run together, so any line of them may read as words.
    if rest.is_empty() || legend.cell_width().is_some() || !reads_as_words(title, legend) {
        FirstLine::Row
    } else if is_shaped_like_row(line, title, rest, legend) {
        FirstLine::Doubtful
    } else {
        FirstLine::Title(title)
    }
}

/// The parts of a row between spaces and separators.
pub fn words(row: &str) -> impl Iterator<Item = &str> {
    let words = row.split(is_gap).filter(|word| !word.is_empty());
    words.map(|word| word.trim_matches('"'))
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(&c)
}

/// Whether a text has a symbol of the map that no word would hold, such as `#` or `.`.
fn has_drawing(text: &str, legend: &Legend) -> bool {
    let is_drawn = |c: char| !is_gap(c) && !c.is_alphanumeric() && legend.of_char(c).is_some();
    text.contains(is_drawn)
}

/// It has a word of three letters, and its characters are largely no symbols.
fn reads_as_words(title: &str, legend: &Legend) -> bool {
    let is_word = |word: &str| {
        let is_one_letter_repeated = word.chars().all(|letter| word.starts_with(letter));
        word.chars().count() >= 3 && !is_one_letter_repeated
    };
    let characters = || title.chars().filter(|&c| !is_gap(c));
    let unknown = characters()
        .filter(|&c| legend.of_char(c).is_none())
        .count();
    let is_mostly_unknown = unknown >= 2 && 2 * unknown > characters().count();
    let is_prose = unknown >= 3 && !has_drawing(title, legend);
    title.split(|c: char| !c.is_alphabetic()).any(is_word) && (is_mostly_unknown || is_prose)
}

/// `title` is the line without its ornaments.
fn is_shaped_like_row(line: &str, title: &str, rest: &[&str], legend: &Legend) -> bool {
    let is_as_long = line.chars().count() == rest[0].chars().count();
    let is_one_run = words(line).count() == 1;
    let unpunctuated = line.trim_start_matches('#').trim_end_matches(['.', '!']);
    let is_drawn = match (is_one_run, is_as_long) {
        (true, true) => has_drawing(line, legend),
        (true, false) => has_drawing(unpunctuated, legend),
        (false, true) => has_drawing(title, legend),
        (false, false) => false,
    };
    let is_like_by_legend = match legend.is_custom() {
        true => is_as_long || has_cells_of_row(line, rest[0], legend),
        false => is_as_long && holds_only_mark(line, rest, legend),
    };
    is_drawn || is_like_by_legend || has_lost_cells(line, rest[0])
}

/// Whether the map's only start, or its only goal, would go with the line.
fn holds_only_mark(line: &str, rest: &[&str], legend: &Legend) -> bool {
    let marks: [fn(&Meaning) -> bool; 2] = [|meaning| meaning.is_start, |meaning| meaning.is_goal];
    marks.into_iter().any(|mark| {
        let has_mark = |row: &str| row.contains(|c| legend.of_char(c).is_some_and(mark));
        has_mark(line) && !rest.iter().copied().any(has_mark)
    })
}

/// Whether it is one word repeated, or a full row with a cell such as `NaN`.
fn has_lost_cells(line: &str, next: &str) -> bool {
    let cells = words(line).count();
    let first = words(line).next();
    let is_repeated = cells > 1 && words(line).all(|cell| Some(cell) == first);
    let is_full = cells == words(next).count();
    is_repeated || is_full && words(line).any(damage::is_missing)
}

/// A user's symbols may be letters or words. A row of them has several symbols, or as many cells as
/// the next.
fn has_cells_of_row(line: &str, next: &str, legend: &Legend) -> bool {
    let has_long_symbol = legend
        .long_symbols()
        .any(|(symbol, _)| line.contains(symbol));
    let cells = words(line).count();
    let is_symbol = |word: &&str| {
        legend.get(word).is_some() || legend.numbers().is_some() && word.parse::<u64>().is_ok()
    };
    let symbols = match cells {
        1 => line
            .matches(|c| !is_gap(c) && legend.of_char(c).is_some())
            .count(),
        _ => words(line).filter(is_symbol).count(),
    };
    let separated = |row: &str| row.split(SEPARATORS).filter(|it| !it.is_empty()).count();
    let is_as_full = |own: usize, other: usize| own > 1 && own == other;
    has_long_symbol
        || symbols > 1
        || is_as_full(cells, words(next).count())
        || symbols > 0 && is_as_full(separated(line), separated(next))
}
