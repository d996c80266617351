//! A cost that is affine on each residue class of a lattice, in its shortest form.
//!
//! Far inside a sector, each of two steps adds a fixed gain. So on each class of the lattice of those
//! steps, the cost is the one affine function with those gains and one known value. Many classes
//! share a function. The shifts that change none form a finer lattice, and only its classes are kept.

use num_integer::gcd;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::lattice::Lattice;
use piecewalk_core::math::square::Square;
use rustc_hash::FxHashMap;

use crate::algebra::quasi::{QuasiPolynomial, Remainder, class_count, class_of};
use crate::program::Expr;

/// `slope · square + constant`, in machine integers, since each cell of a field is compared with one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub slope: Square,
    pub constant: i128,
}

/// `factors · at`, with a positive term first.
pub fn product(factors: Square, at: &[Expr; 2]) -> Expr {
    let [row, col] = [&at[0] * factors.row, &at[1] * factors.col];
    if factors.row < 0 {
        col + row
    } else {
        row + col
    }
}

/// Equal costs have equal laws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SectorLaw {
    /// The cost times `divisor`. A class with no value has no route.
    pub scaled: QuasiPolynomial<Linear>,
    pub divisor: i128,
}

impl SectorLaw {
    pub fn no_route() -> Self {
        Self {
            scaled: QuasiPolynomial::new(Vec::new(), []),
            divisor: 1,
        }
    }

    /// The law of a cost that grows evenly with both steps. `cost` gives a square's cost and its two
    /// gains, and `squares` has one square of each class of the steps' lattice.
    pub fn fit(
        steps: [Square; 2],
        squares: impl Iterator<Item = Square>,
        cost: impl Fn(Square) -> Option<(i128, [i128; 2])>,
        budget: &Budget,
    ) -> Result<Self> {
        let [first, second] = steps;
        let area = first.cross(second);
        // The slope solves `slope · step = gain * divisor` for both steps.
        let linear = |square: Square| {
            let (value, gains) = cost(square)?;
            let slope = (first.turned() * gains[1] - second.turned() * gains[0]) * area.signum();
            Some(Linear {
                slope,
                constant: value * area.abs() - slope.dot(square),
            })
        };
        let lattice = Lattice::spanned_by(steps);
        let classes = squares.map(|square| (lattice.residue(square), linear(square)));
        let classes: FxHashMap<Square, Option<Linear>> = classes.collect();
        if classes.len() as i128 != area.abs() {
            return Err(Error::bug("a class of a law was missed"));
        }
        let remainders = remainders_of(periods(lattice, &classes, budget)?, budget)?;
        let mut listed = vec![None; class_count(&remainders)];
        for (&square, &linear) in &classes {
            listed[class_of(&remainders, square)] = linear;
        }
        let divisor = to_lowest_terms(&mut listed, area.abs());
        let scaled = QuasiPolynomial::listed(remainders, listed);
        Ok(Self { scaled, divisor })
    }

    /// The number of a square's class, as an expression.
    pub fn class_expr(&self, at: &[Expr; 2]) -> Expr {
        let digit = |class: Expr, &Remainder { factors, modulus }: &Remainder| {
            class * modulus + product(factors, at) % modulus
        };
        self.scaled.remainders().iter().fold(0.into(), digit)
    }

    pub fn cost(&self, square: Square) -> Option<i128> {
        let linear = self.scaled.polynomial_at(square)?;
        Some((linear.slope.dot(square) + linear.constant) / self.divisor)
    }

    /// Whether a step keeps every square in its class.
    pub fn has_period(&self, step: Square) -> bool {
        self.scaled.class(step) == 0
    }

    /// The slope of all classes that have a route, if there is just one.
    pub fn common_slope(&self) -> Option<Square> {
        let mut slopes = self.scaled.polynomials().iter().map(|linear| linear.slope);
        slopes
            .next()
            .filter(|&first| slopes.all(|slope| slope == first))
    }
}

/// Gives the new divisor.
fn to_lowest_terms(classes: &mut [Option<Linear>], divisor: i128) -> i128 {
    let parts = |linear: &Linear| [linear.slope.row, linear.slope.col, linear.constant];
    let common = classes.iter().flatten().flat_map(parts).fold(divisor, gcd);
    for linear in classes.iter_mut().flatten() {
        linear.slope = Square::new(linear.slope.row / common, linear.slope.col / common);
        linear.constant /= common;
    }
    divisor / common
}

/// All the shifts that change no class's cost. They include the lattice.
fn periods(
    lattice: Lattice,
    classes: &FxHashMap<Square, Option<Linear>>,
    budget: &Budget,
) -> Result<Lattice> {
    let mut periods = lattice;
    for &shift in classes.keys() {
        let mut compared = 1;
        let is_kept = |(&square, linear): (&Square, &Option<Linear>)| {
            compared += 1;
            classes[&lattice.residue(square + shift)] == *linear
        };
        if !periods.contains(shift) && classes.iter().all(is_kept) {
            periods.add(shift);
        }
        budget.spend(work::HASHED_MOVE * compared)?;
    }
    Ok(periods)
}

/// Remainders with small factors that tell the classes of a lattice apart.
///
/// The classes form the product of two cyclic groups, the order of one dividing that of the other.
/// Any linear form is constant on classes modulo the smaller order, so only the other takes a search.
fn remainders_of(lattice: Lattice, budget: &Budget) -> Result<Vec<Remainder>> {
    let [slanted, level] = lattice.basis();
    let smaller = gcd(gcd(slanted.row, slanted.col), level.col);
    let larger = slanted.row * level.col / smaller;
    let forms = || {
        let of_size = |size: i128| {
            let cols = (0..=size).flat_map(|col| [col, -col]);
            cols.map(move |col| Square::new(size - col.abs(), col))
        };
        (1..=larger).flat_map(of_size)
    };
    let is_constant =
        |form: &Square| form.dot(slanted) % larger == 0 && form.dot(level) % larger == 0;
    let is_onto = |form: &Square| gcd(gcd(form.row, form.col), larger) == 1;
    let mut tried = 0;
    let fine = forms()
        .inspect(|_| tried += 1)
        .filter(is_constant)
        .find(is_onto);
    budget.spend(work::GEOMETRY * tried)?;
    let coarse = fine.and_then(|fine| forms().find(|form| gcd(form.cross(fine), smaller) == 1));
    let Some((fine, coarse)) = fine.zip(coarse) else {
        return Err(Error::bug("the classes of a law were not told apart"));
    };
    let remainders = [(coarse, smaller), (fine, larger)].into_iter();
    let remainders = remainders.map(|(factors, modulus)| Remainder { factors, modulus });
    Ok(remainders
        .filter(|remainder| remainder.modulus > 1)
        .collect())
}
