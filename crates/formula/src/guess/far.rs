//! Tests a law against the exact engines, at a few `n` far beyond the terms that it was fitted to.

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Error, Result, over_limit};
use piecewalk_core::math::recurrence::residue;
use piecewalk_core::math::ring::Modular;

use crate::sequence::family::ProblemFamily;
use crate::sequence::formula::{Law, Tested};
use crate::sequence::terms::{KnownTerms, TermValue};

/// A recurrence is tested modulo this prime, which no fit uses.
const PRIME: u64 = (1 << 61) - 1;
/// A recurrence is run term by term, up to this index.
const LONGEST_RUN: i128 = 1 << 16;
/// Each test lies about so many times as far out as the one before.
const SPACING: i128 = 4;
/// The effort allowed for the first test, without which there is no conjecture.
const FIRST_EFFORT: u64 = 20_000_000_000;
/// The same for each later one. The tests end at the first that takes more.
const LATER_EFFORT: u64 = 100_000_000;

pub enum FarTest {
    Holds(Tested),
    /// The story leaves out the law itself, so that no false formula is shown.
    Fails {
        index: i128,
        story: Error,
    },
}

/// The law must give the last of the known terms.
pub fn test(law: &Law, family: &ProblemFamily, terms: &mut KnownTerms) -> Result<FarTest> {
    let (last_index, modulus) = match law {
        Law::Quasi(_) => (family.last - family.first, None),
        Law::Recurrence(_) => (LONGEST_RUN, Some(PRIME)),
    };
    let mut tested = Tested {
        in_a_row_to: terms.n(terms.len() - 1),
        far: Vec::new(),
        far_are_residues: modulus.is_some(),
    };
    let from = terms.n(law.threshold(terms)?);
    let fits = format!(
        "a formula fits every n from {from} to {}",
        tested.in_a_row_to
    );
    let mut prediction = Prediction::new(law, terms);
    for index in far_indices(terms.len() as i128, last_index) {
        let n = family.first + index;
        let is_first = tested.far.is_empty();
        let effort = if is_first { FIRST_EFFORT } else { LATER_EFFORT };
        let Some(exact) = terms.probe(n, modulus, effort)? else {
            if is_first {
                over_limit!("{fits}, but no exact method reaches n = {n} to test it");
            }
            break;
        };
        if exact != Ok(prediction.at(n, terms.budget)?) {
            let story = Error::limit(format!("{fits}, but is false at n = {n}"));
            return Ok(FarTest::Fails { index, story });
        }
        tested.far.push(n);
    }
    Ok(FarTest::Holds(tested))
}

/// From twice the known terms up to the last index.
fn far_indices(known: i128, last: i128) -> Vec<i128> {
    let mut indices = Vec::new();
    let mut index = 2 * known;
    while index < last {
        indices.push(index);
        // The small addend varies the residue class.
        index = SPACING * index + indices.len() as i128;
    }
    indices.push(last);
    indices
}

/// What a law says of later terms.
struct Prediction<'a> {
    law: &'a Law,
    first: i128,
    /// The terms from `first` on modulo the prime, as far as a recurrence has been run.
    residues: Vec<u64>,
}

impl<'a> Prediction<'a> {
    fn new(law: &'a Law, terms: &KnownTerms) -> Self {
        let ring = Modular::new(PRIME);
        let residues = terms.known().iter().map(|term| match term {
            Ok(Some(count)) => residue(count, &ring),
            // A recurrence never looks back as far as an invalid term.
            _ => 0,
        });
        Self {
            law,
            first: terms.n(0),
            residues: residues.collect(),
        }
    }

    /// Exact for a quasi-polynomial, and modulo the prime for a recurrence.
    fn at(&mut self, n: i128, budget: &Budget) -> Result<TermValue> {
        let recurrence = match self.law {
            Law::Quasi(quasi) => return Ok(quasi.at(n)),
            Law::Recurrence(recurrence) => recurrence.modulo(Modular::new(PRIME)),
        };
        for later in self.first + self.residues.len() as i128..=n {
            let next = recurrence.next(later, &self.residues, budget)?;
            self.residues.push(next);
        }
        Ok(Some(self.residues[(n - self.first) as usize].into()))
    }
}
