//! Tests a fit against the exact engines, far beyond the terms that it was made from.

use std::collections::BTreeSet;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;
use piecewalk_text::words::counted;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::events::Events;
use super::family::{Family, bisect};
use super::{QuasiPolynomial, Sequence, Term};

/// The effort allowed for one term that the check needs, and for one that only takes it further.
const NEEDED_EFFORT: u64 = 20_000_000_000;
const FURTHER_EFFORT: u64 = 300_000_000;

pub enum Verdict {
    /// With what was checked.
    Holds(String),
    /// At this `n`, and at none that was tried before it.
    Breaks(i128, Term),
    /// The engines cannot reach this `n`, which the check needs.
    Unreachable(i128),
}

pub struct Check<'a, S> {
    pub sequence: &'a mut S,
    pub family: &'a Family,
    pub fit: &'a QuasiPolynomial,
    /// The last of the terms that were all computed.
    pub fitted_to: i128,
    pub budget: &'a Budget,
}

impl<S: Sequence> Check<'_, S> {
    pub fn run(&mut self, events: &Events) -> Result<Verdict> {
        // A check that stops short of the largest n must at least leave every number in the question far behind.
        let last_event = events
            .far
            .last()
            .map_or(self.fitted_to, |&n| n.max(self.fitted_to));
        let needed = self
            .family
            .last
            .min(4 * last_event.max(self.family.first + self.family.extent()));
        let mut probes = self.spread();
        probes.extend(events.far.iter().chain([&needed]));
        let probes = probes.split_off(&(self.fitted_to + 1));

        let (mut reached, mut count) = (self.fitted_to, 0);
        for &n in &probes {
            self.budget
                .report("checking the formula", count, Some(probes.len() as u128));
            match self.test(
                n,
                reached,
                if n <= needed {
                    NEEDED_EFFORT
                } else {
                    FURTHER_EFFORT
                },
            )? {
                Some(Verdict::Unreachable(_)) if n > needed => break,
                Some(verdict) => return Ok(verdict),
                None => (reached, count) = (n, count + 1),
            }
        }
        for n in (reached + 1 - self.period()..reached).filter(|n| !probes.contains(n)) {
            if let Some(verdict) = self.test(n, self.fitted_to, NEEDED_EFFORT)? {
                return Ok(verdict);
            }
            count += 1;
        }
        let events = match events.far.len() {
            0 => String::new(),
            count => format!(", {count} of them round far edges, obstacles and alignments"),
        };
        Ok(Verdict::Holds(format!(
            "every n up to {}, and {} up to {reached} in every residue class{events}",
            self.fitted_to,
            counted(count, "larger value"),
        )))
    }

    fn period(&self) -> i128 {
        self.fit.period() as i128
    }

    /// The largest `n`, one by each power of two with the residues taking turns, and one at random in every fourth octave.
    fn spread(&self) -> BTreeSet<i128> {
        let Family { first, last, .. } = *self.family;
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut probes = BTreeSet::from([last]);
        for exponent in 0..60 {
            let power = 1 << exponent;
            probes.insert(first + power + (exponent - first - power).rem_euclid(self.period()));
            if exponent % 4 == 3 {
                probes.insert(first + power + i128::from(random.next_u64()) % power);
            }
        }
        probes.retain(|&n| n <= last);
        probes
    }

    fn term(&mut self, n: i128, effort: u64) -> Result<Option<Term>> {
        let terms = self.budget.attempt(effort, || {
            self.budget.quietly(|| self.sequence.terms(n..n + 1))
        })?;
        Ok(terms.and_then(|mut terms| terms.pop()))
    }

    fn agrees(&self, n: i128, term: &Term) -> bool {
        term.as_ref().is_ok_and(|value| self.fit.gives(n, value))
    }

    /// `None` if the fit gives the term at `n`. A break is traced back towards `good`, within its residue class.
    fn test(&mut self, n: i128, good: i128, effort: u64) -> Result<Option<Verdict>> {
        let mut earliest = match self.term(n, effort)? {
            None => return Ok(Some(Verdict::Unreachable(n))),
            Some(term) if self.agrees(n, &term) => return Ok(None),
            Some(term) => Verdict::Breaks(n, term),
        };
        let period = self.period();
        bisect((good - n).div_euclid(period), 0, |steps| {
            let n = n + steps * period;
            let wrong = self.term(n, effort)?.filter(|term| !self.agrees(n, term));
            Ok(wrong
                .map(|term| earliest = Verdict::Breaks(n, term))
                .is_some())
        })?;
        Ok(Some(earliest))
    }
}
