//! What a file that could not be read looks like.

use piecewalk_core::error::Error;

use crate::map::{Legend, is_row_of_numbers, json};
use crate::source::Source;

/// The sort of a grid that a legend would make readable.
pub fn resemblance(source: &Source) -> Option<&'static str> {
    if json::is_meant(&source.text, &Legend::default()) {
        return Some("JSON");
    }
    let lines = source.lines();
    let has_title =
        lines.len() > 2 && !is_row_of_numbers(lines[0]) && lines[0].contains(char::is_alphabetic);
    // A name above a line of six numbers and a grid is how a UVa 810 file begins.
    let is_named_maze = has_title
        && lines[1].split_whitespace().count() == 6
        && lines[2].split_whitespace().count() != 6;
    let rows = &lines[usize::from(has_title && !is_named_maze)..];
    rows.iter()
        .all(|row| is_row_of_numbers(row))
        .then_some("a grid of numbers")
}

/// The refusal of a well-known sort of file that no legend would make a map of.
pub fn unreadable(source: &Source) -> Option<Error> {
    let text = source.text.trim();
    let first = text.lines().next()?;
    let message = if is_xml(text) {
        "this looks like XML, which is not read; save its grid as CSV or JSON, and name the symbols with --legend \"0=none 1=floor\"".into()
    } else if is_scenario(text) {
        "this looks like a MovingAI scenario, which lists trips and holds no map; give its .map file, with --start Y,X and --goal Y,X for a trip's x and y".into()
    } else {
        let (rows, pieces) = fen_rows(first)?;
        let legend: Vec<String> = pieces.iter().map(|piece| format!("{piece}=none")).collect();
        format!(
            "this looks like FEN, a chess position, which is not read; give its squares as --map \"{}\", and say what its pieces are with --legend \"{}\"",
            rows.join("/"),
            legend.join(" ")
        )
    };
    Some(source.point_at(first, Error::input(message)))
}

fn is_xml(text: &str) -> bool {
    let has_tags = text.ends_with('>') && (text.contains("</") || text.ends_with("/>"));
    text.starts_with("<?xml") || text.starts_with('<') && has_tags
}

fn is_scenario(text: &str) -> bool {
    const FIELDS: usize = 9;
    let mut lines = text.lines();
    let has_version = lines
        .next()
        .is_some_and(|line| line.starts_with("version "));
    has_version
        && lines
            .next()
            .is_none_or(|line| line.split_whitespace().count() >= FIELDS)
}

/// The ranks of a chess position with `.` for an empty square, and the letters of its pieces.
fn fen_rows(line: &str) -> Option<(Vec<String>, Vec<char>)> {
    const SIDE: usize = 8;
    let mut rows = Vec::new();
    let mut pieces = Vec::new();
    for rank in line.split_whitespace().next()?.split('/').take(SIDE + 1) {
        let mut row = String::new();
        for letter in rank.chars().take(SIDE + 1) {
            if let Some(empty) = letter.to_digit(10) {
                row.extend((0..empty).map(|_| '.'));
            } else if letter.is_ascii_alphabetic() {
                row.push(letter);
                pieces.push(letter);
            } else {
                return None;
            }
        }
        rows.push(row);
    }
    pieces.sort_unstable();
    pieces.dedup();
    let is_board = rows.len() == SIDE && rows.iter().all(|row| row.len() == SIDE);
    is_board.then_some((rows, pieces))
}
