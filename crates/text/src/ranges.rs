//! The variables of a table and their ranges: `n=0..15`, `x=1..6,y=1..8`.

use std::ops::RangeInclusive;

use piecewalk_core::error::{Result, bad_input};

use super::number::{self, Scope};
use crate::words::quoted;

/// Never empty, nor is any range. The first variable is outermost.
#[derive(Debug, PartialEq, Eq)]
pub struct Ranges(pub Vec<(char, RangeInclusive<i128>)>);

impl Ranges {
    pub fn parse(text: &str) -> Result<Self> {
        let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let (mut ranges, mut rest) = (Vec::new(), text.trim_matches(is_gap));
        while let Some((before, range)) = rest.rsplit_once('=') {
            let before = before.trim_end();
            let word = before.rsplit(is_gap).next().unwrap_or(before);
            let name = match word.parse::<char>() {
                Ok(name) if name.is_ascii_alphabetic() && !name.eq_ignore_ascii_case(&'e') => name,
                _ => bad_input!(
                    "{} is not a variable; use one letter other than e, as in n=0..15",
                    quoted(word)
                ),
            };
            let (first, last) = range.split_once("..").unwrap_or((range, range));
            let (first, last) = (number::whole(first, &[])?, number::whole(last, &[])?);
            if first > last {
                bad_input!("the range of {name} is empty; write it {name}={last}..{first}");
            }
            if ranges.iter().any(|(known, _)| *known == name) {
                bad_input!("{name} has two ranges; give each variable one");
            }
            ranges.insert(0, (name, first..=last));
            rest = before[..before.len() - 1].trim_end_matches(is_gap);
        }
        if ranges.is_empty() || !rest.is_empty() {
            bad_input!(
                "{} is not a list of ranges; write it like n=0..15 or x=1..6,y=1..8",
                quoted(text)
            );
        }
        Ok(Self(ranges))
    }

    pub fn lengths(&self) -> impl DoubleEndedIterator<Item = u128> {
        self.0
            .iter()
            .map(|(_, range)| range.end().abs_diff(*range.start()) + 1)
    }

    /// The number of entries, saturating.
    pub fn size(&self) -> u128 {
        self.lengths().fold(1, u128::saturating_mul)
    }

    /// The variables' values at an entry.
    pub fn scope(&self, mut index: u128) -> Vec<(char, i128)> {
        let digit = |((name, range), length): (&(char, RangeInclusive<i128>), u128)| {
            let value = range.start() + (index % length) as i128;
            index /= length;
            (*name, value)
        };
        let mut scope: Vec<_> = self
            .0
            .iter()
            .rev()
            .zip(self.lengths().rev())
            .map(digit)
            .collect();
        scope.reverse();
        scope
    }

    /// The entry at which the variables have these values, if there is one.
    pub fn index(&self, values: &[i128]) -> Option<u128> {
        self.0.iter().zip(self.lengths()).zip(values).try_fold(
            0u128,
            |index, (((_, range), length), value)| {
                index.checked_mul(length)?.checked_add(
                    range
                        .contains(value)
                        .then(|| value.abs_diff(*range.start()))?,
                )
            },
        )
    }
}

/// `x = 1, y = 2`.
pub fn place(scope: Scope) -> String {
    scope
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect::<Vec<_>>()
        .join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_entries_with_the_last_variable_fastest() {
        for text in ["x=-1..0,y=1..3", " x = -1 .. 0  y = 1..1e1 - 7 "] {
            let ranges = Ranges::parse(text).unwrap();
            assert_eq!(
                (ranges.size(), ranges.scope(4)),
                (6, vec![('x', 0), ('y', 2)])
            );
            assert_eq!(
                [ranges.index(&[0, 2]), ranges.index(&[0, 4])],
                [Some(4), None]
            );
        }
    }

    #[test]
    fn refuses_what_is_no_range() {
        for text in [
            "",
            "n",
            "0..5",
            "n=",
            "n=5..1",
            "e=1..2",
            "ab=1..2",
            "é=1",
            "n=1,n=2",
            "7 n=1",
            "n=1..2..3",
            "n==1",
        ] {
            assert!(!Ranges::parse(text).unwrap_err().is_limit(), "{text}");
        }
    }
}
