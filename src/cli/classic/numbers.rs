//! The whole numbers of a judge's input.

use std::io::{BufRead, BufReader, Read};

use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_core::math::simd;
use piecewalk_text::number;
use piecewalk_text::source::unreadable;
use piecewalk_text::words::quoted;

use super::plain::{self, is_gap};

const LONGEST_WORD: usize = 100;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Numbers<R>(pub BufReader<R>);

impl<R: Read> Numbers<R> {
    /// Whether the next number has yet to arrive.
    pub fn is_waiting(&self) -> bool {
        self.0.buffer().iter().all(|&byte| is_gap(byte))
    }

    /// The lines that have arrived, once there is one.
    pub fn lines_at_hand(&mut self) -> u64 {
        // The next read meets any error again, and reports it.
        let arrived = self.0.fill_buf().unwrap_or_default();
        arrived.iter().map(|&byte| u64::from(byte == b'\n')).sum()
    }

    /// Takes up to so many cases that have arrived and are plain digits, as nearly all are.
    #[inline]
    pub fn plain_cases<const N: usize>(&mut self, cases: &mut Vec<[u64; N]>, most: usize) {
        let taken = plain::cases(simd::level(), self.0.buffer(), cases, most);
        self.0.consume(taken);
    }

    /// Waits for a case, in any spelling. `None` means that the input has ended.
    pub fn case<const N: usize>(&mut self, layout: &str) -> Result<Option<[u64; N]>> {
        let mut case = [0; N];
        for (index, value) in case.iter_mut().enumerate() {
            match self.next()? {
                Some(number) => *value = number,
                None if index == 0 => return Ok(None),
                None => {
                    bad_input!("the input ends after {index} of its numbers; a case is `{layout}`")
                }
            }
        }
        Ok(Some(case))
    }

    pub fn next(&mut self) -> Result<Option<u64>> {
        let mut word = Vec::new();
        for byte in (&mut self.0).bytes() {
            match byte.map_err(|error| unreadable("standard input", &error))? {
                // Files that were joined may each begin with a mark.
                byte if is_gap(byte) && word == BYTE_ORDER_MARK.as_bytes() => word.clear(),
                byte if is_gap(byte) && word.is_empty() => {}
                byte if is_gap(byte) => break,
                _ if word.len() == LONGEST_WORD => {
                    bad_input!("a word is over {LONGEST_WORD} characters long; give numbers")
                }
                byte => word.push(byte),
            }
        }
        let word = String::from_utf8_lossy(&word);
        let word = word.trim_start_matches(BYTE_ORDER_MARK);
        if word.is_empty() {
            return Ok(None);
        }
        if number::expression(word)?.variables().next().is_some() {
            bad_input!("{} is not a number; give numbers alone", quoted(word));
        }
        let number = u64::try_from(number::at_least(0, word, &[])?);
        let too_large = |_| Error::limit(format!("{word} is too large; the limit is 10^18"));
        number.map(Some).map_err(too_large)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_or_a_control_character_is_no_number_and_no_gap() {
        let read = |text: &str| Numbers(BufReader::new(text.as_bytes())).case::<2>("a b");
        assert!(
            read("4 x")
                .unwrap_err()
                .to_string()
                .contains("`x` is not a number")
        );
        assert!(read("1\x002\x00").is_err());
        assert_eq!(read("1\t2\x1a"), Ok(Some([1, 2])));
    }
}
