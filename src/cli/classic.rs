//! The `classic` command: the founding problems in their judges' formats.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use clap::ArgMatches;
use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_text::number;

use super::console::Stop;
use crate::classic::{bishop_reach, min_moves, the_count};
use crate::decode::decoded;
use crate::files::unreadable;

const LONGEST_WORD: usize = 100;

pub fn run(matches: &ArgMatches) -> std::result::Result<u8, Stop> {
    let mut numbers = Numbers {
        reader: decoded(io::stdin().lock()),
        cases: 0,
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match matches.get_one::<String>("problem").map(String::as_str) {
        Some("rolling-block") => {
            while let Some([rows, cols, row, col, goal_row, goal_col]) =
                numbers.case("rows cols r c r c")?
            {
                let moves = min_moves(rows, cols, (row, col), (goal_row, goal_col))
                    .map_err(|error| numbers.at(error))?;
                writeln!(out, "{}", moves.map_or(-1, i128::from))?;
                numbers.flush_if_waiting(&mut out)?;
            }
        }
        Some("dice-rotation") => {
            while let Some([x, y]) = numbers.case("goalx goaly")? {
                writeln!(
                    out,
                    "{}",
                    the_count(x, y).map_err(|error| numbers.at(error))?
                )?;
                numbers.flush_if_waiting(&mut out)?;
            }
        }
        _ => {
            let promised = numbers.next()?.ok_or_else(|| {
                Error::input("the input is empty; begin with the number of cases")
            })?;
            while let Some([rows, cols, row, col, moves]) = numbers.case("N M r c K")? {
                if numbers.cases > promised {
                    return Err(Error::input(format!(
                        "there are more than {promised} cases; mend the first number"
                    ))
                    .into());
                }
                writeln!(
                    out,
                    "{}",
                    bishop_reach(rows, cols, (row, col), moves)
                        .map_err(|error| numbers.at(error))?
                )?;
                numbers.flush_if_waiting(&mut out)?;
            }
            if numbers.cases <= promised {
                return Err(Error::input(format!(
                    "the input ends after {} of {promised} cases",
                    numbers.cases - 1
                ))
                .into());
            }
        }
    }
    out.flush()?;
    Ok(0)
}

struct Numbers<R> {
    reader: BufReader<R>,
    /// The cases begun so far.
    cases: u64,
}

fn is_gap(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'{' | b'}' | b',')
}

impl<R: Read> Numbers<R> {
    fn at(&self, error: Error) -> Error {
        if self.cases == 0 {
            error
        } else {
            error.at(format!("case {}", self.cases))
        }
    }

    /// Someone who types cases sees each answer at once.
    fn flush_if_waiting(&self, out: &mut impl Write) -> io::Result<()> {
        if self.reader.buffer().len() < 4 {
            out.flush()
        } else {
            Ok(())
        }
    }

    fn case<const N: usize>(&mut self, layout: &str) -> Result<Option<[u64; N]>> {
        self.cases += 1;
        let mut case = [0; N];
        for (index, value) in case.iter_mut().enumerate() {
            match self.next().map_err(|error| self.at(error))? {
                Some(number) => *value = number,
                None if index == 0 => return Ok(None),
                None => {
                    bad_input!(
                        "case {}: the input ends after {index} of its numbers; a case is `{layout}`",
                        self.cases
                    )
                }
            }
        }
        Ok(Some(case))
    }

    /// Plain digits inside the buffer, which is nearly all input, are read in place.
    #[inline]
    fn next(&mut self) -> Result<Option<u64>> {
        let buffer = self.reader.buffer();
        let first = buffer.iter().take_while(|&&byte| is_gap(byte)).count();
        let mut value = 0;
        for (digits, &byte) in buffer[first..].iter().take(19).enumerate() {
            if byte.is_ascii_digit() {
                value = 10 * value + u64::from(byte - b'0');
            } else if is_gap(byte) {
                self.reader.consume(first + digits);
                return Ok(Some(value));
            } else {
                break;
            }
        }
        self.next_word()
    }

    #[cold]
    fn next_word(&mut self) -> Result<Option<u64>> {
        let mut word = Vec::new();
        for byte in (&mut self.reader).bytes() {
            match byte.map_err(|error| unreadable("standard input", &error))? {
                byte if is_gap(byte) && (word.is_empty() || word == "\u{feff}".as_bytes()) => {
                    word.clear()
                }
                byte if is_gap(byte) => break,
                _ if word.len() == LONGEST_WORD => {
                    bad_input!("a word is over {LONGEST_WORD} characters long; give numbers")
                }
                byte => word.push(byte),
            }
        }
        let word = String::from_utf8_lossy(&word);
        let word = word.trim_start_matches('\u{feff}');
        (!word.is_empty())
            .then(|| number::at_least(0, word, &[]).map(|number| number as u64))
            .transpose()
    }
}
