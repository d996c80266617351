//! Files of squares, as people and spreadsheets save them.

use std::iter::once;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;

use super::number;
use super::places::Places;
use super::source::Source;
use super::square::{Place, words};
use crate::words::quoted;

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// A list with brackets, or one whose squares never cross a line: under a heading, with comments,
/// or as CSV. `variables` are the letters that may stand in a square.
pub fn places<'a>(
    file: &'a Source,
    origin: i128,
    variables: &[char],
    budget: &Budget,
) -> Result<Places> {
    let place = |word: &str, at: &str| Place::parse(word).map_err(|error| file.point_at(at, error));
    if file.text.contains('[') {
        return Places::collect(
            words(&file.text).map(|word| place(word, word)),
            origin,
            budget,
        );
    }
    let lines = file.text.lines().map(without_comment);
    let mut lines = lines
        .filter(|line| !matches!(line.trim(), "" | "#"))
        .peekable();
    lines.next_if(|line| line.trim_start_matches('"').starts_with("sep="));
    let heading = lines.next_if(|line| is_heading(line, variables));
    let note = match lines.peek() {
        Some(_) => heading.and_then(|heading| order_note(heading, file)),
        None => Some(format!("{} lists no square", file.name)),
    };
    // Pandas writes its index first, under no name.
    let has_index = heading.is_some_and(|line| {
        line.trim_start_matches('"').starts_with(SEPARATORS) && cells(line).count() == 2
    });
    let on_line = |line: &'a str| -> Box<dyn Iterator<Item = Result<Place>>> {
        let pair: Vec<&str> = cells(line).skip(has_index.into()).take(3).collect();
        let is_number = |cell: &&str| cell.contains("..") || number::expression(cell).is_ok();
        match pair[..] {
            [row, col] if pair.iter().all(is_number) => {
                Box::new(once(place(&format!("{row},{col}"), line)))
            }
            _ if has_index => Box::new(once(place(line, line))),
            _ => Box::new(words(line).map(|word| place(word, word))),
        }
    };
    let mut places = Places::collect(lines.flat_map(on_line), origin, budget)?;
    places.note = note;
    Ok(places)
}

/// A comment's `#` has a space after it, unlike a spreadsheet's `#N/A`.
fn without_comment(line: &str) -> &str {
    line.split("# ").next().unwrap_or(line)
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t', ' ', '"'])
        .filter(|cell| !cell.is_empty())
}

/// A heading has only names: no cell is a number, a square or a variable that has a value.
fn is_heading(line: &str, variables: &[char]) -> bool {
    let is_data = |cell: &str| {
        let is_bound = |name| variables.contains(&name);
        let is_number =
            number::expression(cell).is_ok_and(|number| number.variables().all(is_bound));
        is_number || number::is_damaged(cell) || Place::parse(cell).is_ok() || cell.contains("..")
    };
    let is_named = |cell: &str| cell.contains(char::is_alphabetic) && !cell.starts_with('#');
    cells(line).any(is_named) && !cells(line).any(is_data)
        || line
            .trim_start_matches('"')
            .to_lowercase()
            .starts_with("row")
}

/// A heading never changes the order. People take either of x and y for the row, so both get a note.
fn order_note(heading: &str, file: &Source) -> Option<String> {
    let [first, _] = cells(heading).take(3).collect::<Vec<_>>()[..] else {
        return None;
    };
    let name = first.to_lowercase();
    let is_column = |word: &str| word.starts_with("col") || ["c", "x", "y"].contains(&word);
    let may_be_column = name.split(|c: char| !c.is_alphabetic()).any(is_column);
    may_be_column.then(|| {
        format!(
            "{}: squares are read as ROW,COL, so {} is taken as the row; swap the two if it is the column",
            file.name,
            quoted(first)
        )
    })
}

#[cfg(test)]
mod tests {
    use piecewalk_core::math::square::Square;

    use super::*;

    fn read(text: &str) -> Result<Vec<Square>> {
        let places = places(&Source::new("walls", text), 0, &[], &Budget::default())?;
        Ok(places.fixed().squares.iter().collect())
    }

    #[test]
    fn reads_files_as_they_are_saved() {
        for text in [
            "row,col\r\n1,2\r\n3,4",
            "x,y\n1,2\n3,4",
            "sep=;\nRow;Column\n1;2\n3;4",
            ",x,y\n0,1,2\n1,3,4",
            "\"\",\"r\",\"c\"\n\"1\",1,2\n\"2\",3,4",
            "\tr\tc\n0\t1\t2\n1\t3\t4",
            "1\t2\n3;4",
            "# walls\n\"1\",\"2\"\n3 4 # last",
            "[[1,\n2],\n[3,\n4]]",
            "1,2 3,4",
        ] {
            assert_eq!(
                read(text),
                Ok(vec![Square::new(1, 2), Square::new(3, 4)]),
                "{text}"
            );
        }
    }

    #[test]
    fn never_drops_a_damaged_square_or_pairs_two_lines() {
        for text in [
            "#N/A,4\n1,2",
            "#N/A,#N/A\n1,2",
            "NaN,4\n1,2",
            "0,1,2\n1,3,4",
            "NaN,NaN\n1,2",
            "1.5,2.5\n1,2",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
        assert!(
            read("0,0\n1,\n2,\n")
                .unwrap_err()
                .to_string()
                .starts_with("walls:2:1: ")
        );
    }
}
