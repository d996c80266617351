//! Says how large a refused count would be.

use crate::engine::count::effort::{MAX_DIGITS, rounded};
use crate::error::Error;
use crate::rules::problem::Problem;

/// Adds the size of an exact count to the refusal of hopeless work.
pub fn with_size(error: Error, is_hopeless: bool, problem: &Problem, moves: u128) -> Error {
    let table = problem.table();
    let choices = (0..table.poses.len()).map(|pose| table.moves_from(pose).len());
    let digits = moves as f64 * (choices.fold(2, usize::max) as f64).log10();
    if !is_hopeless || digits <= MAX_DIGITS {
        return error;
    }
    let digits = rounded(digits);
    error.and(format_args!(
        "without a `modulus`, the count may also run to some {digits} digits"
    ))
}
