//! Runs programs on a second kind of number: polynomials in an unknown that is large enough.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::Square;

use crate::algebra::polynomial::Polynomial;
use crate::derive;
use crate::program::{Arithmetic, Evaluator, Expr, Program};
use crate::template::Asked;
use crate::testing::{open, template};

struct Eventually;

impl Arithmetic for Eventually {
    type Number = Polynomial;

    fn small(&self, value: i128) -> Polynomial {
        Polynomial::constant(value)
    }

    fn constant(&self, value: &BigInt) -> Polynomial {
        Polynomial::constant(value.clone())
    }

    fn sum(&self, left: &Polynomial, right: &Polynomial) -> Polynomial {
        left + right
    }

    fn difference(&self, left: &Polynomial, right: &Polynomial) -> Polynomial {
        left - right
    }

    fn product(&self, left: &Polynomial, right: &Polynomial) -> Polynomial {
        left * right
    }

    fn divide(
        &mut self,
        left: &Polynomial,
        right: &Polynomial,
    ) -> Result<(Polynomial, Polynomial)> {
        let divisor = BigInt::from(self.index(right)?);
        let parts = left.numerator().into_iter();
        let quotient = Polynomial::rising(parts.map(|part| part.div_floor(&divisor)));
        let remainder = left - &(&quotient * right);
        self.index(&remainder)?;
        Ok((quotient, remainder))
    }

    fn compare(&mut self, left: &Polynomial, right: &Polynomial) -> Result<Ordering> {
        let highest = (left - right).numerator().pop().unwrap();
        Ok(highest.cmp(&BigInt::zero()))
    }

    fn index(&self, number: &Polynomial) -> Result<i128> {
        let constant = number.at(0).to_i128().filter(|_| number.degree() == 0);
        constant.ok_or_else(|| Error::limit("it depends on t"))
    }

    fn is_outside(&self, number: &Polynomial, range: &RangeInclusive<i128>) -> bool {
        self.index(number)
            .is_ok_and(|constant| !range.contains(&constant))
    }
}

/// The value as text, where each variable is `slope * t + offset`.
fn along(program: &Program, line: &[(i128, i128)]) -> Result<String> {
    let in_t = |&(slope, offset): &_| Polynomial::linear(0, slope, offset, 1);
    let mut evaluator = Evaluator::new(program, Eventually);
    let value = evaluator.run(line.iter().map(in_t).collect(), &Budget::default())?;
    Ok(value.numerator_text(&[Expr::variable('t')]))
}

fn fewest_moves(board: &str, variables: &str, places: [&str; 3]) -> Program {
    let sample = open("knight", board, Square::default());
    let template = template(sample, Asked::LeastCost, variables, places);
    derive::piecewise(&template, &Budget::default())
        .unwrap()
        .program
}

#[test]
fn a_knight_on_the_plane_is_followed_along_a_line() {
    let program = fewest_moves("plane", "xy", ["line,line", "0,0", "x,y"]);
    assert_eq!(along(&program, &[(4, 1), (0, 0)]).unwrap(), "2*t + 1");
    assert_eq!(along(&program, &[(-3, -1), (3, 1)]).unwrap(), "2*t + 2");
    // The period is 4, so a step of 2 leaves a remainder that is not constant.
    assert!(along(&program, &[(2, 0), (0, 0)]).unwrap_err().is_limit());
}

#[test]
fn so_is_one_whose_program_has_loops_and_memory() {
    let program = fewest_moves("9x9", "nm", ["n,m", "0,0", "n-1,m-1"]);
    assert_eq!(along(&program, &[(720, 1); 2]).unwrap(), "480*t");
}
