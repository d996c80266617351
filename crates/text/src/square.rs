//! Squares and lists of squares: `3,0`, `(3, 0)`, `{3, 0}` and `a1`.

use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::blocked::MAX_BLOCKED;

use super::number::{self, Scope};
use super::source::Source;
use crate::words::quoted;

const BRACKETS: [char; 6] = ['(', ')', '{', '}', '[', ']'];

/// What a typed square is read against.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// The number of the first row and column.
    pub origin: i128,
    pub area: Rect,
    pub scope: Scope<'a>,
}

impl Frame<'_> {
    /// For offsets, which no origin shifts.
    pub const PLAIN: Frame<'static> = Frame {
        origin: 0,
        area: Rect::PLANE,
        scope: &[],
    };

    pub fn square(self, text: &str) -> Result<Square> {
        let bare = text.trim_matches(|c: char| c.is_whitespace() || BRACKETS.contains(&c));
        let Some((row, col)) = bare.split_once(',').filter(|(_, col)| !col.contains(',')) else {
            return self.chess_square(bare);
        };
        let coordinate = |text: &str| Ok(number::whole(text, self.scope)? - self.origin);
        Ok(Square::new(coordinate(row)?, coordinate(col)?))
    }

    fn chess_square(self, text: &str) -> Result<Square> {
        let mut letters = text.chars();
        let file = letters.next().filter(char::is_ascii_alphabetic);
        let rank =
            Some(letters.as_str()).filter(|rank| rank.bytes().all(|digit| digit.is_ascii_digit()));
        let (Some(file), Some(Ok(rank))) = (file, rank.map(str::parse::<i64>)) else {
            bad_input!(
                "{} is not a square; write ROW,COL, such as 3,0",
                quoted(text)
            )
        };
        if !self.area.is_finite() || self.area.cols() > 26 {
            bad_input!(
                "{} needs a finite board of up to 26 columns; write ROW,COL",
                quoted(text)
            );
        }
        Ok(Square::new(
            self.area.rows() - i128::from(rank),
            (file.to_ascii_lowercase() as u8 - b'a').into(),
        ))
    }

    pub fn squares(self, text: &str) -> Result<Vec<Square>> {
        capped(words(text).map(|word| self.square(word)))
    }

    /// A list with brackets, or one whose squares never cross a line: under a heading, with comments, or as CSV.
    pub fn squares_in(self, file: &Source) -> Result<Vec<Square>> {
        let square = |word: &str, place: &str| {
            self.square(word)
                .map_err(|error| file.point_at(place, error))
        };
        if file.text.contains('[') {
            return capped(words(&file.text).map(|word| square(word, word)));
        }
        // A comment's `#` has a space after it, unlike a spreadsheet's `#N/A`.
        let lines = file
            .text
            .lines()
            .map(|line| line.split("# ").next().unwrap_or("").trim())
            .filter(|line| !["", "#"].contains(line));
        let mut lines = lines.peekable();
        lines.next_if(|line| {
            line.to_lowercase()
                .split(|c: char| !c.is_alphabetic())
                .find(|word| !word.is_empty())
                == Some("row")
        });
        capped(lines.flat_map(|line| {
            let cells: Vec<&str> = line
                .split([',', ';', '\t', ' ', '"'])
                .filter(|cell| !cell.is_empty())
                .take(3)
                .collect();
            match cells[..] {
                [row, col] if !line.contains(char::is_alphabetic) => {
                    vec![square(&format!("{row},{col}"), line)]
                }
                _ => words(line).map(|word| square(word, word)).collect(),
            }
        }))
    }
}

fn capped(squares: impl Iterator<Item = Result<Square>>) -> Result<Vec<Square>> {
    let squares: Vec<Square> = squares.take(MAX_BLOCKED + 1).collect::<Result<_>>()?;
    if squares.len() > MAX_BLOCKED {
        over_limit!("there are more than 10^6 squares; draw the board as a `map`");
    }
    Ok(squares)
}

/// Splits a list at spaces, semicolons and brackets, keeping `1, 2` together and `a1,b2` apart.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || c == ';' || BRACKETS.contains(&c);
    let mut rest = text;
    std::iter::from_fn(move || {
        let from = rest.trim_start_matches(|c| is_gap(c) || c == ',');
        let word_end = |text: &str| text.find(|c| is_gap(c) || c == ',').unwrap_or(text.len());
        let mut end = word_end(from);
        let is_chess = from.starts_with(char::is_alphabetic)
            && from[..end].chars().nth(1).is_some_and(char::is_numeric);
        if let Some(second) = from[end..]
            .trim_start()
            .strip_prefix(',')
            .filter(|_| !is_chess)
        {
            let second = second.trim_start();
            end = from.len() - second.len() + second.find(is_gap).unwrap_or(second.len());
        }
        rest = &from[end..];
        (end > 0).then(|| from[..end].trim_end_matches(','))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_lists_in_every_style() {
        let frame = Frame {
            area: Rect::sized(Square::default(), 8, 8),
            ..Frame::PLAIN
        };
        for text in [
            "1,2 3,4",
            "(1, 2), (3, 4)",
            "[[1,2],[3,4]]",
            "{1, 2};{3 , 4}",
            "1,2\n3,4\n",
            "c7,e5",
            "1,2, 3,4",
        ] {
            assert_eq!(
                frame.squares(text),
                Ok(vec![Square::new(1, 2), Square::new(3, 4)]),
                "{text}"
            );
        }
        assert!(frame.squares("1,2,3").is_err() && frame.squares("1 2").is_err());
    }

    #[test]
    fn reads_files_as_they_are_saved_and_never_pairs_two_lines() {
        let read = |text: &str| Frame::PLAIN.squares_in(&Source::new("walls", text));
        for text in [
            "row,col\r\n1,2\r\n3,4",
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
        assert!(read("#N/A,4").is_err());
        assert!(
            read("0,0\n1,\n2,\n")
                .unwrap_err()
                .to_string()
                .starts_with("walls:2:1: ")
        );
    }
}
