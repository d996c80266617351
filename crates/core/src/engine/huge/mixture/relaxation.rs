//! The cheapest mixture if counts may be fractions, by the dual simplex method in whole numbers.
//!
//! Some quantities must not be negative: each count, and the room under each bound. As many of them
//! as there are counts are *parameters*, and the cost and all the others are written in terms of
//! those. No parameter lowers the cost, so setting them all to 0 is cheapest, unless that makes
//! some quantity negative. Such a quantity then takes the place of a parameter that raises it.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::budget::{Budget, work};
use crate::error::Result;

/// A constant, and then the weight of each parameter.
type LinearForm = Vec<BigInt>;

/// With its digits.
const BYTES_PER_NUMBER: u128 = 128;

#[derive(Clone)]
pub struct Relaxation {
    /// The cost, then each count, then the room under each bound.
    rows: Vec<LinearForm>,
    /// Of every number in the rows. It is positive.
    denominator: BigInt,
}

impl Relaxation {
    /// With no bound yet, the parameters are the counts. Every price must be positive.
    pub fn new(prices: impl Iterator<Item = u64>) -> Self {
        let cost: LinearForm = std::iter::once(0).chain(prices).map(BigInt::from).collect();
        let width = cost.len();
        let mut rows = vec![cost];
        for count in 1..width {
            rows.push(vec![BigInt::ZERO; width]);
            rows[count][count] = BigInt::one();
        }
        Self {
            rows,
            denominator: BigInt::one(),
        }
    }

    fn width(&self) -> usize {
        self.rows[0].len()
    }

    pub fn bytes(&self) -> u128 {
        (self.rows.len() * self.width()) as u128 * BYTES_PER_NUMBER
    }

    pub fn least_whole_cost(&self) -> BigInt {
        self.rows[0][0].div_ceil(&self.denominator)
    }

    /// Rounded down.
    pub fn counts(&self) -> impl Iterator<Item = BigInt> {
        let counts = self.rows[1..self.width()].iter();
        counts.map(|row| &row[0] / &self.denominator)
    }

    /// The value of a measure, rounded down, unless it is whole.
    pub fn floor_if_fractional(&self, measure: &[BigInt]) -> Option<BigInt> {
        let (floor, rest) = self.weighed(measure, 0).div_mod_floor(&self.denominator);
        (!rest.is_zero()).then_some(floor)
    }

    /// One column of a measure's row.
    fn weighed(&self, measure: &[BigInt], column: usize) -> BigInt {
        let pairs = measure.iter().zip(&self.rows[1..]);
        pairs.map(|(weight, count)| weight * &count[column]).sum()
    }

    /// Bounds a measure. Here and below, `None` means that no mixture is left.
    pub fn at_least(
        mut self,
        measure: &[BigInt],
        least: &BigInt,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut room = Vec::from_iter((0..self.width()).map(|at| self.weighed(measure, at)));
        room[0] -= least * &self.denominator;
        self.rows.push(room);
        while let Some(short) = self.rows.iter().find(|row| row[0].is_negative()).cloned() {
            budget.spend(work::NODE * (self.rows.len() * self.width()) as u64)?;
            let Some(column) = self.cheapest_to_raise(&short) else {
                return Ok(None);
            };
            self.exchange(&short, column);
        }
        Ok(Some(self))
    }

    pub fn at_most(
        self,
        measure: &[BigInt],
        most: &BigInt,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let opposite = Vec::from_iter(measure.iter().map(|weight| -weight));
        self.at_least(&opposite, &-most, budget)
    }

    pub fn exactly(
        self,
        measure: &[BigInt],
        value: &BigInt,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        match self.at_least(measure, value, budget)? {
            Some(bounded) => bounded.at_most(measure, value, budget),
            None => Ok(None),
        }
    }

    /// The parameter that raises a quantity at the least cost. Ties go by the later rows in turn,
    /// which keeps the method from going round in circles.
    fn cheapest_to_raise(&self, short: &LinearForm) -> Option<usize> {
        let scaled = |column: usize, by: usize| {
            let rows = self.rows.iter();
            rows.map(move |row| &row[column] * &short[by])
        };
        let raising = (1..self.width()).filter(|&column| short[column].is_positive());
        raising.min_by(|&a, &b| scaled(a, b).cmp(scaled(b, a)))
    }

    /// Makes a quantity the parameter of a column. Each division is exact, as in Bareiss's method.
    fn exchange(&mut self, quantity: &LinearForm, column: usize) {
        let pivot = &quantity[column];
        for row in &mut self.rows {
            for other in (0..row.len()).filter(|&other| other != column) {
                let crossed = &row[other] * pivot - &row[column] * &quantity[other];
                row[other] = crossed / &self.denominator;
            }
        }
        self.denominator = pivot.clone();
    }
}
