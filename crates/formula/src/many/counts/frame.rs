//! Restates what is known about the shift in the user's own variables.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use piecewalk_core::math::affine::Point;
use piecewalk_core::math::square::Square;

use super::polynomial::Polynomial;
use super::quasi::Residue;
use super::rules::Line;
use crate::many::program::{Cond, Expr};

/// The names of a row's and a column's shift, where it has several variables.
const SHIFT_NAMES: [&str; 2] = ["dr", "dc"];
/// Keeps the product of a coefficient with a wall's direction within 128 bits.
const LARGEST_COEFFICIENT: u128 = 1 << 64;

/// `slope * unknown + offset`.
#[derive(Clone, Copy, Default)]
struct Coordinate {
    unknown: usize,
    slope: i128,
    offset: i128,
}

pub struct Frame {
    /// At most two, in the order of the variables.
    pub unknowns: Vec<Expr>,
    /// The unknowns that are no variables, with their values.
    pub definitions: Vec<(&'static str, Expr)>,
    /// The shift's row and column.
    coordinates: [Coordinate; 2],
}

impl Frame {
    /// `None` if the shift has a huge coefficient.
    pub fn new(shift: &Point, variables: &[char]) -> Option<Self> {
        let mut frame = Self {
            unknowns: Vec::new(),
            definitions: Vec::new(),
            coordinates: Default::default(),
        };
        let mut axes = [0, 1];
        axes.sort_by_key(|&axis| {
            variables
                .iter()
                .position(|&it| shift[axis].coefficient(it) != 0)
        });
        for axis in axes {
            let offset = shift[axis].constant;
            frame.coordinates[axis] = match *shift[axis].terms() {
                [] => Coordinate {
                    offset,
                    ..Coordinate::default()
                },
                [(name, slope)] => frame.coordinate(Expr::variable(name), slope, offset),
                _ => {
                    frame
                        .definitions
                        .push((SHIFT_NAMES[axis], Expr::from(&shift[axis])));
                    frame.coordinate(Expr::variable(SHIFT_NAMES[axis]), 1, 0)
                }
            };
        }
        let mut numbers = frame
            .coordinates
            .iter()
            .flat_map(|it| [it.slope, it.offset]);
        numbers
            .all(|it| it.unsigned_abs() <= LARGEST_COEFFICIENT)
            .then_some(frame)
    }

    fn coordinate(&mut self, name: Expr, slope: i128, offset: i128) -> Coordinate {
        let known = self.unknowns.iter().position(|known| *known == name);
        let unknown = known.unwrap_or(self.unknowns.len());
        self.unknowns.extend(known.is_none().then_some(name));
        Coordinate {
            unknown,
            slope,
            offset,
        }
    }

    /// The values of the unknowns that give this shift, if any do.
    pub fn solve(&self, shift: Square) -> Option<Vec<i128>> {
        let wanted = [shift.row, shift.col];
        let mut values = [0; 2];
        for (it, wanted) in self
            .coordinates
            .iter()
            .zip(wanted)
            .filter(|(it, _)| it.slope != 0)
        {
            values[it.unknown] = (wanted - it.offset) / it.slope;
        }
        let reached = self
            .coordinates
            .map(|it| it.slope * values[it.unknown] + it.offset);
        (reached == wanted).then(|| values[..self.unknowns.len()].to_vec())
    }

    /// The product of the shift with `form`: the weight of each unknown, and the constant.
    fn product(&self, form: Square) -> ([i128; 2], i128) {
        let mut weights = [0; 2];
        let mut constant = 0;
        for (coordinate, factor) in self.coordinates.iter().zip([form.row, form.col]) {
            weights[coordinate.unknown] += factor * coordinate.slope;
            constant += factor * coordinate.offset;
        }
        (weights, constant)
    }

    fn sum(&self, weights: [i128; 2]) -> Expr {
        let terms = self.unknowns.iter().zip(weights);
        terms.fold(0.into(), |sum, (unknown, weight)| sum + unknown * weight)
    }

    /// The shifts below a line are those where `sign * sum < bound`. The sum has no leading minus.
    fn side(&self, line: Line) -> (i128, Expr, i128) {
        let (weights, constant) =
            self.product(Square::new(-line.direction.col, line.direction.row));
        let leading = weights.into_iter().find(|&weight| weight != 0);
        let sign = leading.map_or(1, i128::signum);
        (
            sign,
            self.sum(weights.map(|weight| weight * sign)),
            line.level - constant,
        )
    }

    pub fn is_on(&self, line: Line) -> Cond {
        let (sign, sum, bound) = self.side(line);
        sum.equals(sign * bound)
    }

    pub fn is_below(&self, line: Line) -> Cond {
        match self.side(line) {
            (1, sum, bound) => sum.less_than(bound),
            (_, sum, bound) => sum.at_least(1 - bound),
        }
    }

    pub fn has_residue(&self, key: Residue, residue: i128) -> Cond {
        let (weights, constant) = self.product(key.form);
        let modulus = key.modulus;
        // Weights are written as near 0 as can be, and the first is positive.
        let nearest =
            |weight: i128| (weight + (modulus - 1) / 2).mod_floor(&modulus) - (modulus - 1) / 2;
        let leading = weights.map(nearest).into_iter().find(|&weight| weight != 0);
        let sign = leading.map_or(1, i128::signum);
        let sum = self.sum(weights.map(|weight| nearest(weight * sign)));
        (sum % modulus).equals((sign * (residue - constant)).mod_floor(&modulus))
    }

    /// The polynomial as code. Its division is exact wherever the polynomial applies.
    pub fn code(&self, polynomial: &Polynomial) -> Expr {
        let (numerator, denominator) = self.fraction(polynomial, |product, unknown, exponent| {
            (0..exponent).fold(product, |product, _| product * unknown)
        });
        numerator / denominator
    }

    pub fn text(&self, polynomial: &Polynomial) -> String {
        let (numerator, denominator) =
            self.fraction(polynomial, |product, unknown, exponent| match exponent {
                0 => product,
                1 => product * unknown,
                _ => product * Expr::variable(format!("{unknown}^{exponent}")),
            });
        if denominator.is_one() {
            numerator.to_string()
        } else {
            format!("({numerator})/{denominator}")
        }
    }

    fn fraction(
        &self,
        polynomial: &Polynomial,
        times_power: impl Fn(Expr, &Expr, usize) -> Expr,
    ) -> (Expr, BigInt) {
        let linear = |it: Coordinate| Polynomial::linear(it.unknown, it.slope, it.offset, 1);
        let (terms, denominator) = polynomial
            .substituted(&self.coordinates.map(linear))
            .over_one_denominator();
        let mut sum = Expr::from(0);
        for (exponents, weight) in terms {
            let powers = self.unknowns.iter().zip(exponents);
            sum = sum
                + powers.fold(weight.into(), |product, (unknown, exponent)| {
                    times_power(product, unknown, exponent)
                });
        }
        (sum, denominator)
    }
}
