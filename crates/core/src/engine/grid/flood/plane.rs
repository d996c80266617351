//! A set of squares that knows where its bits are, so that a sweep skips the rest.

use std::ops::Range;

use crate::budget::filled;
use crate::error::Result;

/// The words of a row outside which all are 0.
pub type WordRange = Range<usize>;

#[inline(always)]
pub fn joined(a: WordRange, b: WordRange) -> WordRange {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

#[inline(always)]
fn trimmed(words: &[u64], mut span: WordRange) -> WordRange {
    while span.start < span.end && words[span.start] == 0 {
        span.start += 1;
    }
    while span.start < span.end && words[span.end - 1] == 0 {
        span.end -= 1;
    }
    if span.is_empty() { 0..0 } else { span }
}

/// Calls `put` with each word of a row moved `by` columns, up to 64 either way. Gives the span of those words.
#[inline(always)]
pub fn shifted(
    words: &[u64],
    span: WordRange,
    by: i32,
    mut put: impl FnMut(usize, u64),
) -> WordRange {
    if span.is_empty() {
        return span;
    }
    let (mut carry, size) = (0, by.unsigned_abs());
    let bits = &words[span.clone()];
    if by == 0 {
        span.clone()
            .zip(bits)
            .for_each(|(index, &word)| put(index, word));
        return span;
    }
    if by > 0 {
        for (index, &word) in span.clone().zip(bits) {
            put(index, word << (size - 1) << 1 | carry);
            carry = word >> (64 - size);
        }
        if carry == 0 || span.end == words.len() {
            return span;
        }
        put(span.end, carry);
        return span.start..span.end + 1;
    }
    for (index, &word) in span.clone().zip(bits).rev() {
        put(index, word >> (size - 1) >> 1 | carry);
        carry = word << (64 - size);
    }
    if carry == 0 || span.start == 0 {
        return span;
    }
    put(span.start - 1, carry);
    span.start - 1..span.end
}

#[derive(Clone)]
pub struct Plane {
    width: usize,
    words: Vec<u64>,
    spans: Vec<[u32; 2]>,
    /// The rows outside which all are empty.
    pub rows: Range<usize>,
}

impl Plane {
    pub fn new(rows: usize, width: usize) -> Result<Self> {
        Ok(Self {
            width,
            words: filled(0, rows * width)?,
            spans: filled([0; 2], rows)?,
            rows: 0..0,
        })
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> (&[u64], WordRange) {
        let [start, end] = self.spans[row];
        (
            &self.words[row * self.width..][..self.width],
            start as usize..end as usize,
        )
    }

    /// Lets `change` set bits in a row. It gives the span that it wrote.
    #[inline(always)]
    pub fn add(&mut self, row: usize, change: impl FnOnce(&mut [u64]) -> WordRange) {
        let written = change(&mut self.words[row * self.width..][..self.width]);
        self.words_in(row, written);
    }

    /// Some words of a row, in which bits may be set.
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a sweep has fewer than 2^32 words"
    )]
    pub fn words_in(&mut self, row: usize, written: WordRange) -> &mut [u64] {
        if !written.is_empty() {
            let span = joined(self.row(row).1, written.clone());
            self.spans[row] = [span.start as u32, span.end as u32];
            self.rows = joined(self.rows.clone(), row..row + 1);
        }
        &mut self.words[row * self.width..][written]
    }

    /// Lets `change` clear bits in each row's span, and then tightens the spans.
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a sweep has fewer than 2^32 words"
    )]
    pub fn retain(&mut self, mut change: impl FnMut(usize, &mut [u64], WordRange)) {
        for row in std::mem::take(&mut self.rows) {
            let span = self.row(row).1;
            if span.is_empty() {
                continue;
            }
            let words = &mut self.words[row * self.width..][..self.width];
            change(row, words, span.clone());
            let span = trimmed(words, span);
            self.spans[row] = [span.start as u32, span.end as u32];
            if !span.is_empty() {
                self.rows = joined(self.rows.clone(), row..row + 1);
            }
        }
    }

    #[inline(always)]
    pub fn each_word(&self, mut visit: impl FnMut(usize, usize, u64)) {
        for row in self.rows.clone() {
            let (words, span) = self.row(row);
            for index in span {
                visit(row, index, words[index]);
            }
        }
    }

    /// The row and column of the first square that lies in both.
    pub fn first_shared(&self, other: &Self) -> Option<(usize, usize)> {
        let mut rows = self.rows.start.max(other.rows.start)..self.rows.end.min(other.rows.end);
        rows.find_map(|row| {
            let (own, own_span) = self.row(row);
            let (others, other_span) = other.row(row);
            let mut span = own_span.start.max(other_span.start)..own_span.end.min(other_span.end);
            let word = span.find(|&word| own[word] & others[word] != 0)?;
            Some((
                row,
                64 * word + (own[word] & others[word]).trailing_zeros() as usize,
            ))
        })
    }

    pub fn clear(&mut self) {
        for row in std::mem::take(&mut self.rows) {
            let [start, end] = std::mem::take(&mut self.spans[row]);
            self.words[row * self.width..][start as usize..end as usize].fill(0);
        }
    }
}

/// Planes whose spans are tight.
impl PartialEq for Plane {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows && self.rows.clone().all(|row| self.row(row) == other.row(row))
    }
}
