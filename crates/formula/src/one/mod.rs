//! Closed forms in `n`: fitted to exact terms, then tested wherever they could break.

mod check;
pub mod emit;
mod events;
mod family;
mod quasi;

mod search;

mod text;

use std::ops::Range;

use num_bigint::BigInt;
use piecewalk_core::error::Result;
use piecewalk_core::math::recurrence;
use piecewalk_core::math::square::Square;
use piecewalk_core::rules::problem::Problem;

pub use self::quasi::QuasiPolynomial;
pub use self::search::find;

/// `None` is "no route".
pub type Value = Option<BigInt>;

/// A value, or why the query is invalid at that `n`.
pub type Term = Result<Value>;

/// The question at one `n`.
pub struct Instance {
    pub problem: Problem,
    pub goal: Option<Square>,
    /// The k of `within`, `distance` or `length`.
    pub moves: Option<u128>,
    /// Whether the value is the number of routes of exactly that many moves.
    pub counts_walks: bool,
}

/// A question whose numbers are linear in `n`, and the exact engines that answer it.
pub trait Sequence {
    fn instance(&mut self, n: i128) -> Result<Instance>;

    /// One term for each `n`. It fails as a whole when an engine meets a limit.
    fn terms(&mut self, range: Range<i128>) -> Result<Vec<Term>>;
}

pub enum Law {
    Quasi(QuasiPolynomial),
    /// `a(n)` is the sum of `a(n - 1)`, `a(n - 2)`, … times these.
    Recurrence(Vec<BigInt>),
}

pub struct Formula {
    pub law: Law,
    /// The least `n` at which the query is valid.
    pub first: i128,
    /// The terms from `first` on that come before the law holds.
    early: Vec<Term>,
    pub is_proved: bool,
    /// What was checked, or the proof.
    pub evidence: String,
}

impl Formula {
    /// The least `n` from which the law holds.
    pub fn valid_from(&self) -> i128 {
        self.first + self.early.len() as i128
    }

    /// The values below `valid_from` that the law does not give.
    pub fn exceptions(&self) -> impl Iterator<Item = (i128, &Value)> {
        let valid = (self.first..)
            .zip(&self.early)
            .filter_map(|(n, term)| Some((n, term.as_ref().ok()?)));
        valid.filter(|&(n, value)| !matches!(&self.law, Law::Quasi(quasi) if quasi.gives(n, value)))
    }

    /// The values from `first` on, with -1 for no route and 0 where the query is invalid.
    fn series(&self, count: usize) -> Vec<BigInt> {
        let known = |term: &Term| term.as_ref().map_or(BigInt::ZERO, signed);
        let mut series: Vec<BigInt> = self.early.iter().take(count).map(known).collect();
        while series.len() < count {
            series.push(match &self.law {
                Law::Quasi(quasi) => signed(&quasi.at(self.first + series.len() as i128)),
                Law::Recurrence(weights) => recurrence::next_term(weights, &series),
            });
        }
        series
    }
}

/// The value where only numbers can stand: -1 is no route.
pub fn signed(value: &Value) -> BigInt {
    value.clone().unwrap_or(BigInt::from(-1))
}
