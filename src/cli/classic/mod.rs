//! The `classic` command: the founding problems in their judges' formats.

mod numbers;
mod plain;

use std::io::{self, BufWriter, Read, Write};

use clap::ArgMatches;
use piecewalk_core::error::Error;
use piecewalk_text::decoding::decoded;
use piecewalk_text::public_error;

use self::numbers::Numbers;
use super::console::EarlyExit;
use crate::classic::{bishop_reach, expect_blocks, min_moves_of_each, the_count};

const OUTPUT_BUFFER: usize = 1 << 16;
/// So many cases are answered before any is printed, so that their waits for memory overlap.
const CASES_AT_ONCE: usize = 64;

type Answered<T> = std::result::Result<T, crate::Error>;

pub fn run(matches: &ArgMatches) -> std::result::Result<u8, EarlyExit> {
    let mut judge = Judge {
        numbers: Numbers(decoded("standard input", io::stdin())?),
        out: BufWriter::with_capacity(OUTPUT_BUFFER, io::stdout().lock()),
        answered: 0,
    };
    match matches.get_one::<String>("problem").map(String::as_str) {
        Some("rolling-block") => {
            expect_blocks(judge.numbers.lines_at_hand());
            judge.answer_all("rows cols r c r c", None, rolling_blocks)?;
        }
        Some("dice-rotation") => {
            judge.answer_all("goalx goaly", None, one_by_one(|[x, y]| the_count(x, y)))?
        }
        _ => {
            let empty = || Error::input("the input is empty; begin with the number of cases");
            let promised = judge.numbers.next()?.ok_or_else(empty)?;
            judge.answer_all("N M r c K", Some(promised), one_by_one(bishop))?;
        }
    }
    judge.out.flush()?;
    Ok(0)
}

fn rolling_blocks(cases: &[[u64; 6]], values: &mut Vec<Answered<i64>>) {
    // No route has more than a few rolls for each row and column.
    let printed = |moves: Option<u64>| moves.map_or(-1, u64::cast_signed);
    min_moves_of_each(cases, |moves| values.push(moves.map(printed)));
}

fn one_by_one<const N: usize, T>(
    answer: impl Fn([u64; N]) -> T,
) -> impl Fn(&[[u64; N]], &mut Vec<T>) {
    move |cases, values| values.extend(cases.iter().copied().map(&answer))
}

fn bishop([rows, cols, row, col, moves]: [u64; 5]) -> Answered<u128> {
    bishop_reach(rows, cols, (row, col), moves)
}

struct Judge<R, W> {
    numbers: Numbers<R>,
    out: W,
    answered: u64,
}

impl<R: Read, W: Write> Judge<R, W> {
    /// Prints a line for each case, to the end of the input. It must have the `promised` number.
    fn answer_all<const N: usize, T: itoa::Integer>(
        &mut self,
        layout: &str,
        promised: Option<u64>,
        answer: impl Fn(&[[u64; N]], &mut Vec<Answered<T>>),
    ) -> std::result::Result<(), EarlyExit> {
        let (mut cases, mut values) = (Vec::new(), Vec::new());
        loop {
            self.numbers.plain_cases(&mut cases, CASES_AT_ONCE);
            if cases.is_empty() {
                // Someone who types cases sees each answer at once.
                if self.numbers.is_waiting() {
                    self.out.flush()?;
                }
                match self
                    .numbers
                    .case(layout)
                    .map_err(|error| self.placed(error))?
                {
                    Some(case) => cases.push(case),
                    None => break,
                }
            }
            answer(&cases, &mut values);
            cases.clear();
            for value in values.drain(..) {
                self.print(value, promised)?;
            }
        }
        if let Some(promised) = promised.filter(|&promised| promised > self.answered) {
            let message = format!("the input ends after {} of {promised} cases", self.answered);
            return Err(Error::input(message).into());
        }
        Ok(())
    }

    #[inline]
    fn print(
        &mut self,
        value: Answered<impl itoa::Integer>,
        promised: Option<u64>,
    ) -> std::result::Result<(), EarlyExit> {
        if let Some(promised) = promised.filter(|&promised| promised == self.answered) {
            let message = format!("there are more than {promised} cases; mend the first number");
            return Err(Error::input(message).into());
        }
        let value = value.map_err(|error| self.placed(public_error::into_inner(error)))?;
        self.out
            .write_all(itoa::Buffer::new().format(value).as_bytes())?;
        self.out.write_all(b"\n")?;
        self.answered += 1;
        Ok(())
    }

    fn placed(&self, error: Error) -> Error {
        error.at(format!("case {}", self.answered + 1))
    }
}
