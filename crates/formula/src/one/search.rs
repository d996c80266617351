//! Computes terms until a formula fits them and passes its check, or says why there is none.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::explorer::Explorer;
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::recurrence;
use piecewalk_text::words::counted;

use super::check::{Check, Verdict};
use super::events::{Events, NEAR};
use super::family::Family;
use super::quasi::MAX_DEGREE;
use super::{Formula, Law, QuasiPolynomial, Sequence, Term, Value, signed};

/// How many terms a refusal shows.
const SHOWN: usize = 12;
/// The fewest terms that a fit is made from.
const MIN_TAIL: usize = 32;
const MAX_TERMS: usize = 6 * NEAR as usize;
/// The effort allowed for doubling the terms once more.
const DOUBLING_EFFORT: u64 = 10_000_000_000;
/// The most states for which a recurrence is sought.
const MAX_STATES: usize = 2048;

pub fn find(sequence: &mut impl Sequence, budget: &Budget) -> Result<Formula> {
    let family = Family::of(sequence, budget)?;
    let mut finder = Finder {
        sequence,
        family: &family,
        terms: Vec::new(),
        budget,
    };
    finder.extend_to(SHOWN)?;
    let is_linear = family.instance.counts_walks
        && family.is_fixed
        && family.instance.problem.board().area().is_finite();
    let found = if is_linear {
        finder.proved()
    } else {
        finder.checked()
    };
    found.map_err(|error| {
        if error.is_limit() {
            error.and(finder.first_terms())
        } else {
            error
        }
    })
}

struct Finder<'a, S> {
    sequence: &'a mut S,
    family: &'a Family,
    /// From the first valid `n` on.
    terms: Vec<Term>,
    budget: &'a Budget,
}

impl<S: Sequence> Finder<'_, S> {
    fn n(&self, index: usize) -> i128 {
        self.family.first + index as i128
    }

    fn extend_to(&mut self, count: usize) -> Result<()> {
        if count > self.terms.len() {
            let range = self.n(self.terms.len())..self.n(count);
            self.terms.extend(self.sequence.terms(range)?);
        }
        Ok(())
    }

    /// The terms from `index` on, all of which must be valid.
    fn values_from(&self, index: usize) -> Result<Vec<Value>> {
        let value = |(n, term): (i128, &Term)| {
            term.clone()
                .map_err(|error| error.at(format!("at n = {n}")))
        };
        (self.n(index)..)
            .zip(&self.terms[index..])
            .map(value)
            .collect()
    }

    fn first_terms(&self) -> String {
        let text = |term: &Term| {
            term.as_ref().map_or("invalid".into(), |value| {
                abridged(&signed(value).to_string())
            })
        };
        let terms: Vec<String> = self.terms.iter().take(SHOWN).map(text).collect();
        format!(
            "from n = {} the terms are {}, and `table` gives more",
            self.family.first,
            terms.join(", ")
        )
    }

    /// How many terms come before the run at the end that `fit` gives.
    fn threshold(&self, fit: &QuasiPolynomial) -> usize {
        let differs = |&index: &usize| {
            !self.terms[index]
                .as_ref()
                .is_ok_and(|value| fit.gives(self.n(index), value))
        };
        (0..self.terms.len())
            .rfind(differs)
            .map_or(0, |index| index + 1)
    }

    fn formula(&self, law: Law, threshold: usize, is_proved: bool, evidence: String) -> Formula {
        Formula {
            law,
            first: self.family.first,
            early: self.terms[..threshold].to_vec(),
            is_proved,
            evidence,
        }
    }

    /// Walks among s states are counted by powers of an s x s matrix, so they obey a recurrence of order s or less,
    /// and two such sequences that share 2s terms are the same.
    fn proved(&mut self) -> Result<Formula> {
        let problem = &self.family.instance.problem;
        let mut search = Explorer::new(problem, problem.board().area(), self.budget)?;
        while !search.frontier().is_empty() && search.len() <= MAX_STATES {
            search.advance(self.budget)?;
        }
        let states = search.len();
        if states > MAX_STATES {
            return Err(Error::limit(format!(
                "a recurrence is found for up to {MAX_STATES} states, and this board has more"
            )));
        }
        self.extend_to(2 * states + 2 * MIN_TAIL)?;
        let values = self.values_from(0)?;
        let mut weights =
            recurrence::shortest(&values.iter().map(signed).collect::<Vec<_>>(), self.budget)?;
        let order = weights.len();
        let evidence = format!(
            "walks among {} obey a recurrence of order at most {states}, which {} terms determine",
            counted(states, "state"),
            values.len()
        );
        // A quasi-polynomial obeys a recurrence too, so its difference from the terms obeys one of the summed order.
        if let Some(fit) = QuasiPolynomial::fit(&values[order..], self.n(order), self.budget)?
            && values.len() - self.threshold(&fit) >= order + fit.period() * fit.width()
        {
            let threshold = self.threshold(&fit);
            return Ok(self.formula(Law::Quasi(fit), threshold, true, evidence));
        }
        while weights.pop_if(|weight| weight.bits() == 0).is_some() {}
        Ok(self.formula(Law::Recurrence(weights), order, true, evidence))
    }

    fn checked(&mut self) -> Result<Formula> {
        let events = Events::of(self.family, self.budget)?;
        let (mut settled, mut tail) = (
            events.near,
            MIN_TAIL.max(events.near / 8).max(2 * events.stretch),
        );
        let mut refusal = None;
        while settled + 2 * tail <= MAX_TERMS && self.grow_to(settled + 2 * tail)? {
            let from = settled + tail;
            tail *= 2;
            let Some(fit) =
                QuasiPolynomial::fit(&self.values_from(from)?, self.n(from), self.budget)?
            else {
                continue;
            };
            let (threshold, fitted_to) = (self.threshold(&fit), self.n(self.terms.len() - 1));
            let mut check = Check {
                sequence: self.sequence,
                family: self.family,
                fit: &fit,
                fitted_to,
                budget: self.budget,
            };
            let verdict = check.run(&events)?;
            // The fit itself is left out, so that no false formula is ever shown.
            let holds = format!(
                "a formula fits every n from {} to {fitted_to}",
                self.n(threshold)
            );
            match (verdict, events.gap) {
                (Verdict::Holds(evidence), None) => {
                    return Ok(self.formula(Law::Quasi(fit), threshold, false, evidence));
                }
                (Verdict::Holds(_), Some(gap)) => {
                    return Err(Error::limit(format!("{holds}, but {gap}")));
                }
                (Verdict::Unreachable(n), _) => {
                    return Err(Error::limit(format!(
                        "{holds}, but no exact method reaches n = {n} to check it"
                    )));
                }
                (Verdict::Breaks(n, term), _) => {
                    let error = Error::limit(format!(
                        "{holds} and each n tried below {n}, but breaks at n = {n}, where it gives {} and {}",
                        signed(&fit.at(n)),
                        term.map_or_else(
                            |why| format!("the query is invalid ({why})"),
                            |value| format!("the answer is {}", signed(&value))
                        )
                    ));
                    if n - self.family.first > 2 * NEAR {
                        return Err(error.and("shift n past it to get the later formula"));
                    }
                    (settled, refusal) =
                        (settled.max((n - self.family.first) as usize), Some(error));
                }
            }
        }
        let none = format!(
            "no quasi-polynomial of degree up to {MAX_DEGREE} fits the first {} terms",
            self.terms.len()
        );
        Err(Error::limit(refusal.map_or(none.clone(), |refusal| {
            format!("{refusal}; {none}")
        })))
    }

    /// Doubles the terms up to `count`. It gives up when they cost too much, or grow faster than any polynomial here.
    fn grow_to(&mut self, count: usize) -> Result<bool> {
        while self.terms.len() < count {
            let bits = |terms: &[Term]| {
                terms
                    .iter()
                    .flatten()
                    .flatten()
                    .map(|value| value.bits())
                    .max()
                    .unwrap_or(0)
            };
            let half = bits(&self.terms[..self.terms.len() / 2]);
            if half > 0 && bits(&self.terms) > half + 2 * MAX_DEGREE as u64 {
                return Ok(false);
            }
            let next = if 3 * self.terms.len() < count {
                2 * self.terms.len()
            } else {
                count
            };
            let budget = self.budget;
            if budget
                .attempt(DOUBLING_EFFORT, || self.extend_to(next))?
                .is_none()
            {
                let (from, to) = (self.n(self.terms.len()), self.n(next - 1));
                return Err(Error::limit(format!(
                    "no formula is sure below n = {from}, and the terms from there to n = {to} are too large to compute"
                )));
            }
        }
        Ok(true)
    }
}

fn abridged(digits: &str) -> String {
    if digits.len() > 40 {
        format!("{}… ({} digits)", &digits[..10], digits.len())
    } else {
        digits.into()
    }
}
