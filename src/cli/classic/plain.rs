//! Reads cases that are only digits and gaps, as nearly all are.
//!
//! The length of a number cannot be predicted, so nothing here branches on it. Vector comparisons
//! mark where each number of a case begins and ends, and its digits are then added eight at a time.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};
use piecewalk_core::math::square::MAX_TYPED;

/// The last is the end mark that some old editors write.
const GAPS: [u8; 10] = *b" \t\n\x0b\x0c\r{},\x1a";
/// The bytes that are looked at for one case.
const WINDOW: usize = 128;
/// Any number of so many digits fits in 64 bits.
const SAFE_DIGITS: usize = 19;
/// The bytes that are looked at for one number.
const TAIL: usize = 24;

pub fn is_gap(byte: u8) -> bool {
    GAPS.contains(&byte)
}

/// Adds the plain cases with which a text begins, until there are `most`. Gives the bytes used.
pub fn cases<const N: usize>(
    level: Level,
    text: &[u8],
    cases: &mut Vec<[u64; N]>,
    most: usize,
) -> usize {
    let mut taken = 0;
    dispatch!(level, simd => {
        while cases.len() < most
            && let Some((case, end)) = case(simd, text, taken)
        {
            cases.push(case);
            taken = end;
        }
    });
    taken
}

/// The case from `first` on, and the place of the gap after it.
#[inline(always)]
fn case<S: Simd, const N: usize>(simd: S, text: &[u8], first: usize) -> Option<([u64; N], usize)> {
    let [digits, gaps] = digits_and_gaps(simd, text[first..].first_chunk()?);
    let mut starts = digits & !(digits << 1);
    let mut ends = !digits & (digits << 1);
    let (mut case, mut end) = ([0; N], 0);
    for number in &mut case {
        end = ends.trailing_zeros() as usize;
        let length = end - starts.trailing_zeros() as usize;
        if end == WINDOW || length > SAFE_DIGITS {
            return None;
        }
        *number = last_digits(&text[..first + end], length);
        starts &= starts - 1;
        ends &= ends - 1;
    }
    let is_plain = (digits | gaps).trailing_ones() as usize > end;
    let is_small = case.iter().all(|&number| i128::from(number) <= MAX_TYPED);
    (is_plain && is_small).then_some((case, first + end))
}

/// A bit for each byte that is a digit, and the same for gaps.
#[inline(always)]
fn digits_and_gaps<S: Simd>(simd: S, window: &[u8; WINDOW]) -> [u128; 2] {
    let mut all = [0; 2];
    for (half, bytes) in window.as_chunks::<64>().0.iter().enumerate() {
        let bytes = u8x64::from_slice(simd, bytes);
        let digits = (bytes - u8x64::splat(simd, b'0')).simd_lt(u8x64::splat(simd, 10));
        let mut gaps = bytes.simd_eq(u8x64::splat(simd, GAPS[0]));
        for &gap in &GAPS[1..] {
            gaps |= bytes.simd_eq(u8x64::splat(simd, gap));
        }
        all[0] |= u128::from(digits.to_bitmask()) << (64 * half);
        all[1] |= u128::from(gaps.to_bitmask()) << (64 * half);
    }
    all
}

/// The value of so many digits at the end of a text.
#[inline(always)]
fn last_digits(text: &[u8], length: usize) -> u64 {
    /// From place `length` on, it keeps the values of the last `length` bytes of a tail.
    const MASKS: [[u8; TAIL]; 2] = [[0; TAIL], [0x0f; TAIL]];
    let Some(tail) = text.last_chunk::<TAIL>() else {
        let digits = text[text.len() - length..].iter();
        return digits.fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
    };
    let masks = MASKS.as_flattened()[length..][..TAIL].as_chunks().0;
    let mut value = 0;
    for (word, mask) in tail.as_chunks().0.iter().zip(masks) {
        let ones = u64::from_le_bytes(*word) & u64::from_le_bytes(*mask);
        let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        value = 100_000_000 * value + (fours.wrapping_mul(10_000 << 32 | 1) >> 32);
    }
    value
}

#[cfg(test)]
mod tests {
    use piecewalk_core::math::simd;

    use super::*;

    /// What every vector path reads, where more input follows.
    fn read(text: &str) -> Vec<[u64; 2]> {
        let text = text.to_owned() + &" ".repeat(WINDOW);
        let mut all = Vec::from_iter(simd::paths().into_iter().map(|(_, level)| {
            let mut found = Vec::new();
            cases(level, text.as_bytes(), &mut found, 9);
            found
        }));
        all.dedup();
        assert_eq!(all.len(), 1);
        all.remove(0)
    }

    #[test]
    fn numbers_of_every_length_are_read_whatever_ends_them() {
        for digits in [
            "999999999999999999",
            "1000000000000000000",
            "102030405060708090",
        ] {
            for length in 1..=digits.len() {
                for gap in [" ", "\r\n", ",", "}", "\t  "] {
                    let text = format!("{}{gap}", &digits[..length]).repeat(18);
                    let expected: u64 = digits[..length].parse().unwrap();
                    assert_eq!(read(&text), [[expected; 2]; 9]);
                }
            }
        }
    }

    #[test]
    fn a_case_with_anything_else_is_left() {
        let too_large = ["1000000000000000001", "18446744073709551617"];
        for other in [
            "1e9",
            "-1",
            "12:",
            "/1",
            "1é",
            "1\0",
            too_large[0],
            too_large[1],
        ] {
            assert_eq!(read(&format!("1 2 3 {other} 5 6")), [[1, 2]], "{other}");
        }
    }

    #[test]
    fn a_number_that_the_window_cuts_is_left() {
        assert_eq!(read(&format!("1{:>126}", 23)), [[1, 23]]);
        for width in 127..131 {
            assert!(read(&format!("1{:>width$}", 23)).is_empty());
        }
    }
}
