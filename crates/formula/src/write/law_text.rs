//! A formula in one variable as people write it, and as OEIS, PARI and sympy read it.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::Result;
use rustc_hash::FxHashMap;

use crate::algebra::polynomial::Polynomial;
use crate::algebra::quasi::QuasiPolynomial;
use crate::algebra::recurrence::Recurrence;
use crate::program::Expr;
use crate::sequence::formula::{Formula, Law};
use crate::sequence::terms::signed;

/// Opens every text of a formula that is not proved.
const CONJECTURE: &str = "conjecture, not proved:";

/// `3*a - b + 2` from coefficients with their symbols.
fn sum<'a>(terms: impl Iterator<Item = (&'a BigInt, String)>) -> String {
    let terms = terms.filter(|(coefficient, _)| !coefficient.is_zero());
    added(terms.map(|(coefficient, symbol)| {
        let sign = if coefficient.is_negative() { "-" } else { "" };
        match coefficient.abs() {
            size if symbol.is_empty() => format!("{sign}{size}"),
            size if size.is_one() => format!("{sign}{symbol}"),
            size => format!("{sign}{size}*{symbol}"),
        }
    }))
}

/// Joins terms, each of which may begin with a minus.
fn added(terms: impl Iterator<Item = String>) -> String {
    let joined = terms.reduce(|text, term| match term.strip_prefix('-') {
        Some(size) => text + " - " + size,
        None => text + " + " + &term,
    });
    joined.unwrap_or("0".into())
}

fn bracketed(sum: String) -> String {
    if sum.contains(' ') {
        format!("({sum})")
    } else {
        sum
    }
}

fn power_of_x(exponent: i128) -> String {
    match exponent {
        0 => String::new(),
        1 => "x".into(),
        _ => format!("x^{exponent}"),
    }
}

/// The numerator, as a polynomial in `n`.
fn in_n(polynomial: &Polynomial) -> String {
    polynomial.numerator_text(&[Expr::variable('n')])
}

fn fraction(polynomial: &Polynomial) -> String {
    let top = in_n(polynomial);
    match polynomial.denominator().is_one() {
        true => top,
        false => format!("{}/{}", bracketed(top), polynomial.denominator()),
    }
}

/// A numerator times a symbol, with its sign in front.
fn product(polynomial: &Polynomial, symbol: String) -> String {
    match &polynomial.numerator()[..] {
        [constant] => sum([(constant, symbol)].into_iter()),
        [.., highest] if highest.is_negative() => {
            let opposite = polynomial * &Polynomial::constant(-1);
            format!("-{}", product(&opposite, symbol))
        }
        _ => format!("{}*{symbol}", bracketed(in_n(polynomial))),
    }
}

/// `a(n)` in terms of those before it.
fn solved(recurrence: &Recurrence) -> String {
    let lags = recurrence.weights.iter().zip(1..);
    let used = lags.filter(|(weight, _)| !weight.is_zero());
    let products = used.map(|(weight, lag)| product(weight, format!("a(n-{lag})")));
    let products: Vec<String> = products.collect();
    let is_single = products.len() == 1;
    let top = added(products.into_iter());
    let divisor = in_n(&recurrence.divisor);
    let top = match divisor.as_str() {
        "1" => return top,
        _ if is_single => top,
        _ => format!("({top})"),
    };
    match divisor.contains([' ', '*']) {
        true => format!("{top}/({divisor})"),
        false => format!("{top}/{divisor}"),
    }
}

/// The commonest polynomial, plus for each other class its difference times a term that is 1 in
/// that class and 0 elsewhere.
fn with_floors(quasi: &QuasiPolynomial) -> String {
    let no_route = Polynomial::constant(-1);
    let classes = quasi.classes().map(|class| class.unwrap_or(&no_route));
    let mut uses: FxHashMap<&Polynomial, usize> = FxHashMap::default();
    classes
        .clone()
        .for_each(|c| *uses.entry(c).or_default() += 1);
    let commonest = classes.clone().rev().max_by_key(|class| uses[class]);
    let commonest = commonest.unwrap_or(&no_route);
    let period = quasi.period();
    let floor = |less: usize| match less {
        0 => format!("floor(n/{period})"),
        _ => format!("floor((n-{less})/{period})"),
    };
    let correction = |(residue, class): (usize, &Polynomial)| {
        let difference = class - commonest;
        let indicator = format!("({} - {})", floor(residue), floor(residue + 1));
        let top = product(&difference, indicator);
        match difference.denominator().is_one() {
            true => top,
            false => format!("{top}/{}", difference.denominator()),
        }
    };
    let others = classes.enumerate().filter(|(_, class)| *class != commonest);
    let main = fraction(commonest);
    added([main].into_iter().chain(others.map(correction)))
}

impl Formula {
    /// One expression for the value from `valid_from` on, with -1 for no route.
    pub fn expression(&self) -> String {
        match &self.law {
            Law::Quasi(quasi) => with_floors(quasi),
            Law::Recurrence(recurrence) => solved(recurrence),
        }
    }

    /// The law on one line.
    pub fn summary(&self) -> String {
        let law = self.lines().join("; ");
        match self.evidence.is_conjecture() {
            true => format!("{CONJECTURE} {law}"),
            false => law,
        }
    }

    /// One line for each residue class with a route, or the recurrence and then its first terms.
    fn lines(&self) -> Vec<String> {
        let from = self.valid_from();
        let quasi = match &self.law {
            Law::Quasi(quasi) => quasi,
            Law::Recurrence(recurrence) => {
                let first = self.exceptions();
                let first = first.map(|(n, value)| format!("a({n}) = {}", signed(value)));
                let law = format!("a(n) = {} for n >= {from}", solved(recurrence));
                return vec![law, Vec::from_iter(first).join(", ")];
            }
        };
        let period = quasi.period();
        let mut lines = Vec::new();
        for (residue, class) in quasi.classes().enumerate() {
            let Some(class) = class else { continue };
            let line = format!("{} for n >= {from}", fraction(class));
            lines.push(match period {
                1 => line,
                _ => format!("{line}, n mod {period} = {residue}"),
            });
        }
        if lines.len() < period {
            let other = if lines.is_empty() { "" } else { "all other " };
            lines.push(format!("no route for {other}n >= {from}"));
        }
        lines
    }

    /// The sum of `a(n) x^n` over the valid `n`, with -1 for no route, where that is rational.
    pub fn generating_function(&self, budget: &Budget) -> Result<Option<String>> {
        let mut factor = vec![BigInt::one()];
        let mut repeats = 1;
        // The denominator cancels every term from here on.
        let mut count = self.early.len();
        match &self.law {
            Law::Quasi(quasi) => {
                factor.resize(quasi.period(), BigInt::ZERO);
                factor.push(-BigInt::one());
                repeats = quasi.width();
                count += quasi.period() * repeats;
            }
            Law::Recurrence(recurrence) => match recurrence.constants() {
                Some(weights) => factor.extend(weights.iter().map(|weight| -weight)),
                None => return Ok(None),
            },
        }
        let mut numerator = self.series(count, budget)?;
        let lags = factor.iter().enumerate().filter(|(_, c)| !c.is_zero());
        let lags: Vec<(usize, &BigInt)> = lags.collect();
        for _ in 0..repeats {
            for index in (0..count).rev() {
                budget.spend(work::HASHED_MOVE * lags.len() as u64)?;
                let in_reach = lags.iter().take_while(|&&(lag, _)| lag <= index);
                numerator[index] = in_reach.map(|&(lag, c)| c * &numerator[index - lag]).sum();
            }
        }
        let in_x = |coefficients: &[BigInt], lowest: i128| {
            let powers = (lowest..).map(power_of_x);
            bracketed(sum(coefficients.iter().zip(powers)))
        };
        let mut text = format!("{}/{}", in_x(&numerator, self.first), in_x(&factor, 0));
        if repeats > 1 {
            text += &format!("^{repeats}");
        }
        Ok(Some(text))
    }
}

/// The law, and then whether it is proved or how far it was checked.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.evidence.is_conjecture() {
            writeln!(f, "{CONJECTURE}")?;
        }
        for line in self.lines() {
            writeln!(f, "{line}")?;
        }
        write!(f, "{}: {}", self.evidence.status(), self.evidence.details())
    }
}
