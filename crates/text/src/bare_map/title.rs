//! The line of words that may stand above a map.

use crate::map::{Legend, Meaning, SEPARATORS};
use crate::number;

/// Splits off a first line that reads as words. One that could be a mistyped row stays, and is refused.
pub fn without_title<'a>(lines: &'a [&'a str], legend: &Legend) -> (Option<String>, &'a [&'a str]) {
    let [first, rest @ ..] = lines else {
        return (None, lines);
    };
    let is_ornament = |c: char| is_gap(c) || "#/=-*\"".contains(c);
    let title = first.trim_matches(is_ornament);
    if rest.is_empty() || !reads_as_words(title, legend) || may_be_row(first, title, rest, legend) {
        return (None, lines);
    }
    let blank_lines = rest
        .iter()
        .take_while(|line| line.trim().is_empty())
        .count();
    (Some(title.into()), &rest[blank_lines..])
}

/// The parts of a row between spaces and separators.
pub fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(is_gap).filter(|word| !word.is_empty())
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(&c)
}

/// How many characters are symbols of the map that no word would hold.
fn drawn(title: &str, legend: &Legend) -> usize {
    let is_drawn = |&c: &char| !is_gap(c) && !c.is_alphanumeric() && legend.of_char(c).is_some();
    title.chars().filter(is_drawn).count()
}

fn reads_as_words(title: &str, legend: &Legend) -> bool {
    let is_word = |word: &str| {
        word.chars().count() >= 3 && !word.chars().all(|letter| word.starts_with(letter))
    };
    if !title.split(|c: char| !c.is_alphabetic()).any(is_word) {
        return false;
    }
    let marks = || title.chars().filter(|&c| !is_gap(c));
    let foreign = marks().filter(|&c| legend.of_char(c).is_none()).count();
    foreign >= 2 && 2 * foreign > marks().count() || foreign >= 3 && drawn(title, legend) == 0
}

fn may_be_row(first: &str, title: &str, rest: &[&str], legend: &Legend) -> bool {
    let is_row_sized = rest[0].chars().count() == first.chars().count();
    // Wide cells run together, so any line of them may read as words.
    if legend.cell_width().is_some() {
        return true;
    }
    if legend.is_custom() {
        return is_row_sized || has_cells_of_row(first, rest[0], legend);
    }
    let has = |row: &str, mark: fn(&Meaning) -> bool| {
        row.chars().any(|c| legend.of_char(c).is_some_and(mark))
    };
    let has_only = |mark| has(first, mark) && !rest.iter().any(|row| has(row, mark));
    let has_only_mark = has_only(|meaning| meaning.is_start) || has_only(|meaning| meaning.is_goal);
    is_row_sized && (drawn(title, legend) > 0 || has_only_mark)
}

/// A user's symbols may be letters or words, so a row that the legend fails to cover can look like
/// a title. It is told by having as many cells as the next, or several that are symbols.
fn has_cells_of_row(first: &str, next: &str, legend: &Legend) -> bool {
    if legend
        .long_symbols()
        .any(|(symbol, _)| first.contains(symbol))
    {
        return true;
    }
    let cells = words(first).count();
    if cells == 1 {
        let marks = words(first).flat_map(str::chars);
        return marks.filter(|&c| legend.of_char(c).is_some()).count() > 1;
    }
    let is_symbol = |word: &&str| legend.get(word.trim_matches('"')).is_some();
    words(first).filter(is_symbol).count() > 1 || cells == words(next).count()
}

/// Whether a line that reads as words could also be a row with symbols that the legend lacks.
pub fn is_doubtful(line: &str, next: &str, legend: &Legend) -> bool {
    let cells = || words(line).map(|cell| cell.trim_matches('"'));
    let has_no_gap = words(line).count() == 1;
    let is_row_sized = line.chars().count() == next.chars().count();
    let is_one_cell_repeated = !has_no_gap && cells().all(|cell| cells().next() == Some(cell));
    cells().any(|cell| number::is_missing(cell) && cells().count() == words(next).count())
        || is_one_cell_repeated
        || has_no_gap && is_row_sized && drawn(line, legend) > 0
        || has_no_gap
            && drawn(
                line.trim_start_matches('#').trim_end_matches(['.', '!']),
                legend,
            ) > 0
}
