//! Tests a law against the exact engines, far beyond the terms that it was made from.

use std::collections::BTreeSet;
use std::ops::Range;

use piecewalk_core::error::{Error, Result};
use piecewalk_text::words::counted;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::events::Events;
use crate::one::terms::{Term, Terms, Value, signed};
use crate::one::validity::bisect;

/// The effort allowed for one batch of the terms that the check needs.
const NEEDED_EFFORT: u64 = 20_000_000_000;
/// For one term that only takes the check further.
const FURTHER_EFFORT: u64 = 100_000_000;
/// Once a term has taken this much, the check leaps to the last index. If that fails, the work and
/// the memory grow with `n`, and the check goes no further.
const COSTLY_TERM: u64 = 2_000_000;
/// An engine for huge boards takes less than so many times as much there.
const LEAP_FACTOR: u64 = 16;
/// For each optional part: going further, every residue class, and the two sorts of doubtful window.
const PART_EFFORT: u64 = 400_000_000;
/// Terms in a row are asked for together, so that they can share a search.
const BATCH: i128 = 256;
/// A check must pass the bound, the last event and the largest number by this factor.
const CLEARANCE: i128 = 4;

/// A law under test. Here and below, every place is an index.
pub trait Claim {
    /// The values are residues, if there is one.
    fn modulus(&self) -> Option<u64>;

    /// How many indices in a row it takes to try every case of the law.
    fn period(&self) -> i128;

    /// The last index at which it can be evaluated.
    fn last(&self) -> i128;

    fn at(&mut self, index: i128) -> Result<Value>;
}

pub enum Verdict {
    /// With what was checked.
    Holds(String),
    /// With the index of the first wrong value that was found, and the story for a refusal.
    Breaks(i128, Error),
}

/// Why a run of terms does not confirm the claim.
enum Setback {
    Wrong(i128, Term),
    /// The engines cannot reach this index.
    Unreachable(i128),
}

impl Setback {
    fn is_wrong(&self) -> bool {
        matches!(self, Self::Wrong(..))
    }
}

pub struct Check<'c, 'a, 'p> {
    terms: &'c mut Terms<'a, 'p>,
    claim: &'c mut dyn Claim,
    events: &'c Events,
    /// Every index below this has been tested.
    unbroken: i128,
    /// The later ones that have been.
    scattered: BTreeSet<i128>,
    /// Whether those hold every residue class at their far end.
    has_far_classes: bool,
}

impl<'c, 'a, 'p> Check<'c, 'a, 'p> {
    /// The claim gives the known terms from `threshold` on.
    pub fn run(
        terms: &'c mut Terms<'a, 'p>,
        claim: &'c mut dyn Claim,
        events: &'c Events,
        threshold: usize,
    ) -> Result<Verdict> {
        // The law itself is left out of each refusal, so that no false formula is ever shown.
        let fits = format!(
            "a formula fits every n from {} to {}",
            terms.n(threshold),
            terms.n(terms.len() - 1)
        );
        let mut check = Self {
            unbroken: terms.len() as i128,
            scattered: BTreeSet::new(),
            has_far_classes: false,
            terms,
            claim,
            events,
        };
        let doubt = match (check.first_setback()?, events.gap) {
            (None, None) => return Ok(Verdict::Holds(check.summary())),
            (None, Some(gap)) => gap.into(),
            (Some(Setback::Unreachable(index)), _) => {
                format!("no exact method reaches n = {} to check it", check.n(index))
            }
            (Some(Setback::Wrong(index, term)), _) => return check.broken(index, term, &fits),
        };
        Err(Error::limit(format!("{fits}, but {doubt}")))
    }

    fn n(&self, index: i128) -> i128 {
        self.terms.n(0) + index
    }

    fn first_setback(&mut self) -> Result<Option<Setback>> {
        let Events {
            bound, far, near, ..
        } = self.events;
        let last = self.claim.last();
        let last_event = far.last().map_or(*near, |window| window.end - 1);
        if last_event > last {
            return Ok(Some(Setback::Unreachable(last_event)));
        }
        let in_a_row = last.min(near + bound.width);
        let needed = last.min(CLEARANCE * in_a_row.max(last_event).max(bound.extent));
        let mut nearer = self.spread();
        let further = nearer.split_off(&(needed + 1));
        let singles = nearer.into_iter().chain([needed]);
        let mut windows: Vec<_> = singles.map(|index| index..index + 1).collect();
        windows.extend(far.iter().cloned().chain(std::iter::once(0..in_a_row)));
        windows.sort_by_key(|window| window.start);
        for (done, window) in windows.iter().enumerate() {
            let total = Some(windows.len() as u128);
            self.terms
                .budget
                .report("checking the formula", done as u128, total);
            if let Some(setback) = self.test(window.clone(), NEEDED_EFFORT)? {
                return Ok(Some(setback));
            }
        }
        let mut setback = self.test_further(further)?;
        for part in [
            Self::test_classes,
            Self::test_cancellations,
            Self::test_doubtful,
        ] {
            setback = if setback.is_some() {
                setback
            } else {
                part(self)?
            };
        }
        Ok(setback)
    }

    /// Climbs toward the last index, as far as an allowance of work goes.
    fn test_further(&mut self, indices: BTreeSet<i128>) -> Result<Option<Setback>> {
        let budget = self.terms.budget;
        let last = self.claim.last();
        let spent_at_most = budget.spent().saturating_add(PART_EFFORT);
        let mut has_leapt = false;
        let mut at_last = None;
        for index in indices {
            let before = budget.spent();
            match self.test(index..index + 1, FURTHER_EFFORT)? {
                Some(Setback::Unreachable(_)) => break,
                Some(wrong) => return Ok(Some(wrong)),
                None => {}
            }
            let work = budget.spent() - before;
            if work > COSTLY_TERM && !has_leapt {
                has_leapt = true;
                at_last = self.test(last..last + 1, LEAP_FACTOR * work)?;
            }
            let is_hopeless = matches!(at_last, Some(Setback::Unreachable(_)));
            if is_hopeless || budget.spent() > spent_at_most {
                break;
            }
        }
        Ok(at_last.filter(Setback::is_wrong))
    }

    /// Tries every case of the law at the largest indices that were reached, if that is affordable.
    fn test_classes(&mut self) -> Result<Option<Setback>> {
        let end = self.reached() + 1;
        let setback = self.test_within(end - self.claim.period()..end, PART_EFFORT)?;
        self.has_far_classes = setback.is_none();
        Ok(setback.filter(Setback::is_wrong))
    }

    fn test_cancellations(&mut self) -> Result<Option<Setback>> {
        self.test_as_affordable(&self.events.cancellations)
    }

    fn test_doubtful(&mut self) -> Result<Option<Setback>> {
        self.test_as_affordable(&self.events.doubtful)
    }

    fn test_as_affordable(&mut self, windows: &[Range<i128>]) -> Result<Option<Setback>> {
        let budget = self.terms.budget;
        let spent_at_most = budget.spent().saturating_add(PART_EFFORT);
        let end = self.reached() + 1;
        for window in windows {
            // Half of what is left is kept for the later windows.
            let effort = spent_at_most.saturating_sub(budget.spent()) / 2;
            let setback = self.test_within(window.start..window.end.min(end), effort)?;
            if let Some(wrong) = setback.filter(Setback::is_wrong) {
                return Ok(Some(wrong));
            }
        }
        Ok(None)
    }

    /// Tests a window as far as one effort goes for all of it.
    fn test_within(&mut self, window: Range<i128>, effort: u64) -> Result<Option<Setback>> {
        let budget = self.terms.budget;
        let out_of_reach = Some(Setback::Unreachable(window.end - 1));
        let outcome = budget.attempt(effort, || self.test(window, effort))?;
        Ok(outcome.unwrap_or(out_of_reach))
    }

    /// The last index, one by each power of two with the residues taking turns, and one at random
    /// in every fourth octave.
    fn spread(&self) -> BTreeSet<i128> {
        let last = self.claim.last();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut indices = BTreeSet::from([last]);
        for exponent in 0..60 {
            let power: i128 = 1 << exponent;
            indices.insert(power + (exponent - power).rem_euclid(self.claim.period()));
            if exponent % 4 == 3 {
                indices.insert(power + i128::from(random.next_u64()) % power);
            }
        }
        indices.retain(|&index| index <= last);
        indices
    }

    fn reached(&self) -> i128 {
        self.scattered.last().copied().unwrap_or(self.unbroken - 1)
    }

    /// Tests those of a window that have not been tested. Each batch may take the effort.
    fn test(&mut self, window: Range<i128>, effort: u64) -> Result<Option<Setback>> {
        let mut from = window.start.max(self.unbroken);
        while from < window.end {
            let tested = self.scattered.range(from..).next().copied();
            let end = tested
                .unwrap_or(window.end)
                .min(window.end)
                .min(from + BATCH);
            if end == from {
                from += 1;
                continue;
            }
            if let Some(setback) = self.compare(from..end, effort)? {
                return Ok(Some(setback));
            }
            self.scattered.extend(from..end);
            while self.scattered.remove(&self.unbroken) {
                self.unbroken += 1;
            }
            from = end.max(self.unbroken);
        }
        Ok(None)
    }

    fn compare(&mut self, batch: Range<i128>, effort: u64) -> Result<Option<Setback>> {
        let range = self.n(batch.start)..self.n(batch.end);
        let Some(terms) = self.terms.probe(range, self.claim.modulus(), effort)? else {
            return Ok(Some(Setback::Unreachable(batch.end - 1)));
        };
        for (index, term) in batch.zip(terms) {
            if term != Ok(self.claim.at(index)?) {
                return Ok(Some(Setback::Wrong(index, term)));
            }
        }
        Ok(None)
    }

    /// Traces a break back, within its residue class, toward the last index that was right.
    fn broken(&mut self, mut index: i128, mut term: Term, fits: &str) -> Result<Verdict> {
        let right = self.scattered.range(..index).next_back();
        let right = right.copied().unwrap_or(self.unbroken - 1);
        let period = self.claim.period();
        let found = index;
        bisect((right - found).div_euclid(period), 0, |steps| {
            let earlier = found + steps * period;
            let setback = self.compare(earlier..earlier + 1, NEEDED_EFFORT)?;
            let Some(Setback::Wrong(_, wrong)) = setback else {
                return Ok(false);
            };
            index = earlier;
            term = wrong;
            Ok(true)
        })?;
        let n = self.n(index);
        let claimed = signed(&self.claim.at(index)?);
        let detail = match (term, self.claim.modulus()) {
            (Err(why), _) => format!(", where the query is invalid ({why})"),
            (Ok(value), None) => {
                format!(
                    ", where it gives {claimed} and the answer is {}",
                    signed(&value)
                )
            }
            (Ok(_), Some(_)) => String::new(),
        };
        let story = format!("{fits} and each n tried below {n}, but breaks at n = {n}{detail}");
        Ok(Verdict::Breaks(index, Error::limit(story)))
    }

    fn summary(&self) -> String {
        let exact = self.terms.len() as i128;
        let mut summary = format!("every n up to {}", self.n(self.unbroken - 1));
        if !self.scattered.is_empty() {
            let more = counted(self.scattered.len(), "larger value");
            summary += &format!(", and {more} up to {}", self.n(self.reached()));
        }
        if self.claim.period() > 1 && self.has_far_classes {
            summary += " in every residue class";
        }
        if !self.events.far.is_empty() {
            summary += ", among them those round far edges, obstacles and alignments";
        }
        if self.claim.modulus().is_some() {
            summary += &format!(" (past n = {}, modulo a prime)", self.n(exact - 1));
        }
        summary
    }
}
