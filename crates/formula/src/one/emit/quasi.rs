//! A quasi-polynomial as a function in exact integers, with the range in which it cannot overflow.

use num_bigint::BigInt;
use num_traits::One;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::MAX_TYPED;

use super::dialect::{self, Function, has_big_integers, too_wide};
use crate::many::Language;
use crate::one::formula::Formula;
use crate::one::polynomial::{Polynomial, size_at};
use crate::one::quasi::QuasiPolynomial;
use crate::one::terms::signed;
use crate::one::text::bracketed;
use crate::one::validity::bisect;

/// What a function tests, in order, with each value already written in its language.
struct Cases {
    exceptions: Vec<(i128, String)>,
    period: usize,
    residues: Vec<(usize, String)>,
    otherwise: String,
}

pub fn function(
    formula: &Formula,
    quasi: &QuasiPolynomial,
    language: Language,
) -> Result<Function> {
    let exceptions = formula.exceptions().map(|(n, value)| (n, signed(value)));
    let exceptions: Vec<(i128, BigInt)> = exceptions.collect();
    let fits = |n: i128, bits: u64| {
        let classes = || quasi.classes.iter().flatten();
        classes().all(|class| size_at(&class.numerator, n).bits() < bits)
            && classes().all(|class| class.denominator.bits() < bits)
            && exceptions.iter().all(|(_, value)| value.bits() < bits)
    };
    let least = formula.valid_from().max(1);
    let last = match has_big_integers(language) {
        true => None,
        false if !fits(least, 128) => return Err(too_wide()),
        false => Some(bisect(least, MAX_TYPED + 1, |n| Ok(!fits(n, 128)))? - 1),
    };
    let values = quasi
        .classes
        .iter()
        .map(|class| expression(class, language));
    let values: Vec<String> = values.collect();
    let no_route = quasi.classes.iter().position(Option::is_none);
    let otherwise = values[no_route.unwrap_or(values.len() - 1)].clone();
    let written = |(n, value): &(i128, BigInt)| (*n, dialect::number(value, language));
    let residues = values.into_iter().enumerate();
    let cases = Cases {
        exceptions: exceptions.iter().map(written).collect(),
        period: quasi.period(),
        residues: residues.filter(|(_, value)| *value != otherwise).collect(),
        otherwise,
    };
    let source = match language {
        Language::Cpp if fits(MAX_TYPED, 64) => cases.cpp("long long"),
        Language::Cpp => cases.cpp("__int128"),
        Language::Rust => cases.rust(),
        Language::Pari => cases.pari(),
        _ => cases.python(),
    };
    Ok(Function { source, last })
}

fn expression(class: &Option<Polynomial>, language: Language) -> String {
    let Some(class) = class else {
        return "-1".into();
    };
    let top = dialect::polynomial(&class.numerator, "n", language);
    if class.denominator.is_one() {
        return top;
    }
    let denominator = dialect::number(&class.denominator, language);
    let over = dialect::division(language);
    format!("{} {over} {denominator}", bracketed(top))
}

impl Cases {
    /// One line for each case but the last, from its condition and its value.
    fn tests(&self, line: impl Fn(String, &str) -> String) -> String {
        let period = self.period;
        let exceptions = self.exceptions.iter();
        let exceptions = exceptions.map(|(n, value)| line(format!("n == {n}"), value));
        let residues = self.residues.iter();
        let residues = residues.map(|(at, value)| line(format!("n % {period} == {at}"), value));
        exceptions.chain(residues).collect()
    }

    fn python(&self) -> String {
        let mut source = String::from("def f(n):\n");
        if !self.exceptions.is_empty() {
            let pairs = self.exceptions.iter();
            let small = dialect::list(pairs.map(|(n, value)| format!("{n}: {value}")), ['{', '}']);
            source +=
                &format!("    small = {small}\n    if n in small:\n        return small[n]\n");
        }
        for (at, value) in &self.residues {
            source += &format!(
                "    if n % {} == {at}:\n        return {value}\n",
                self.period
            );
        }
        source + "    return " + &self.otherwise
    }

    fn cpp(&self, integer: &str) -> String {
        let tests = self.tests(|test, value| format!("    if ({test}) return {value};\n"));
        let otherwise = &self.otherwise;
        format!("{integer} f({integer} n) {{\n{tests}    return {otherwise};\n}}")
    }

    fn pari(&self) -> String {
        let tests = self.tests(|test, value| format!("    if ({test}, return({value}));\n"));
        format!("f(n) = {{\n{tests}    {};\n}}", self.otherwise)
    }

    fn rust(&self) -> String {
        let otherwise = &self.otherwise;
        let arms = self.tests(|test, value| match test.strip_prefix("n == ") {
            Some(n) => format!("        {n} => {value},\n"),
            None => format!("        _ if {test} => {value},\n"),
        });
        let body = match arms.is_empty() {
            true => otherwise.clone(),
            false => format!("match n {{\n{arms}        _ => {otherwise},\n    }}"),
        };
        let name = if body.contains('n') { "n" } else { "_n" };
        format!("fn f({name}: i128) -> i128 {{\n    {body}\n}}")
    }
}
