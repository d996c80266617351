//! Asks the system for memory before a parser takes it in small pieces, whose refusal would abort.

use std::hint::black_box;

use piecewalk_core::budget::out_of_memory;
use piecewalk_core::error::Result;

/// Less than this is not worth asking about.
const SMALL_BYTES: usize = 1 << 20;
/// A slice in a vector that grows by doubling.
pub const SLICE_BYTES: usize = 2 * size_of::<&str>();
/// What TOML's parser reserves for each byte of a file, with our copies of the text.
const TOML_BYTE_BYTES: usize = 10;
/// An item of a list, as tokens and in each tree that it passes through.
const ITEM_BYTES: usize = 400;
/// A key with its share of a table, and the tile that it may define.
const KEY_BYTES: usize = 1200;
/// What to look for in a document, and the memory that each such sign stands for.
const TOML_SIGNS: [(&str, usize); 4] = [
    (",", ITEM_BYTES),
    ("\n", ITEM_BYTES),
    ("=", KEY_BYTES),
    ("\n[", KEY_BYTES),
];
const JSON_SIGNS: [(&str, usize); 2] = [(",", ITEM_BYTES), (":", KEY_BYTES)];

/// Fails unless the system would now give `count` times `bytes`.
#[inline]
pub fn check(count: usize, bytes: usize) -> Result<()> {
    let total = count.saturating_mul(bytes);
    if total >= SMALL_BYTES {
        let mut trial = Vec::<u8>::new();
        trial
            .try_reserve_exact(total)
            .map_err(|_| out_of_memory())?;
        // The optimiser may drop an allocation that nothing uses.
        black_box(trial);
    }
    Ok(())
}

/// Room for a list of a text's lines.
pub fn check_lines(text: &str) -> Result<()> {
    check(text.matches('\n').count(), SLICE_BYTES)
}

/// Room for the tree of a TOML document.
pub fn check_toml(text: &str) -> Result<()> {
    let mut bytes = text.len().saturating_mul(TOML_BYTE_BYTES);
    // A drawn map is one item, whatever its symbols.
    for part in text.split("\"\"\"").step_by(2) {
        bytes = bytes.saturating_add(estimate(part, &TOML_SIGNS));
    }
    check(1, bytes)
}

/// Room for the tree of a JSON value.
pub fn check_json(text: &str) -> Result<()> {
    check(1, estimate(text, &JSON_SIGNS))
}

fn estimate(text: &str, signs: &[(&str, usize)]) -> usize {
    let bytes = |&(sign, bytes): &(&str, usize)| text.matches(sign).count().saturating_mul(bytes);
    signs.iter().map(bytes).fold(0, usize::saturating_add)
}
