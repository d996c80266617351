//! A recurrence as a loop in exact integers, with the range in which it cannot overflow.
//!
//! Sums of 128 bits wrap, which is exact modulo 2^128. So only each whole sum needs to fit, and not
//! the products in it.

use num_bigint::BigInt;
use num_traits::One;
use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;

use super::dialect::{self, Function, has_big_integers, too_wide};
use crate::many::Language;
use crate::one::formula::Formula;
use crate::one::polynomial::{size_at, value_at};
use crate::one::recurrence::Recurrence;
use crate::one::text::bracketed;

/// The most terms that are tried for overflow.
const LONGEST_LOOP: usize = 10_000;

/// The parts of the function, written in its language. The loop finds `a(k)` for each `k`.
struct Loop {
    first_terms: String,
    weights: String,
    order: usize,
    /// The division that follows the sum, if there is one.
    over: String,
    first: i128,
    from: i128,
}

pub fn function(
    formula: &Formula,
    law: &Recurrence,
    language: Language,
    budget: &Budget,
) -> Result<Function> {
    let parts = Loop::of(formula, law, language);
    if has_big_integers(language) {
        let source = parts.unbounded(language, None);
        return Ok(Function { source, last: None });
    }
    let count = fitting_terms(formula, law, budget)?;
    let source = match language {
        Language::Cpp => parts.cpp(count),
        _ => parts.rust(),
    };
    let last = Some(formula.first + count as i128 - 1);
    Ok(Function { source, last })
}

/// The exact term, reduced at the end. The language must have big integers.
pub fn reduced(formula: &Formula, law: &Recurrence, language: Language, modulus: u64) -> Function {
    let source = Loop::of(formula, law, language).unbounded(language, Some(modulus));
    Function { source, last: None }
}

/// How many terms the loop finds within 128 bits.
fn fitting_terms(formula: &Formula, law: &Recurrence, budget: &Budget) -> Result<usize> {
    let fits = |number: &BigInt| number.bits() < 128;
    let mut terms = formula.early_values();
    let known = terms.len();
    while terms.len() < known + LONGEST_LOOP {
        budget.poll()?;
        let n = formula.first + terms.len() as i128;
        let next = law.next(n, &terms);
        let mut polynomials = law.weights.iter().chain([&law.divisor]);
        let sum = &next * value_at(&law.divisor, n);
        if !fits(&sum) || !polynomials.all(|polynomial| fits(&size_at(polynomial, n.max(1)))) {
            break;
        }
        terms.push(next);
    }
    if terms.len() == known || !terms.iter().all(fits) {
        return Err(too_wide());
    }
    Ok(terms.len())
}

impl Loop {
    fn of(formula: &Formula, law: &Recurrence, language: Language) -> Self {
        let brackets = match language {
            Language::Cpp => ['{', '}'],
            _ => ['[', ']'],
        };
        let in_k = |polynomial: &Vec<BigInt>| dialect::polynomial(polynomial, "k", language);
        let first_terms = formula.early_values();
        let first_terms = first_terms.iter().map(|a| dialect::number(a, language));
        let over = match in_k(&law.divisor) {
            _ if law.divisor == [BigInt::one()] => String::new(),
            divisor => format!(" {} {}", dialect::division(language), bracketed(divisor)),
        };
        Self {
            first_terms: dialect::list(first_terms, brackets),
            weights: dialect::list(law.weights.iter().map(in_k), brackets),
            order: law.order(),
            over,
            first: formula.first,
            from: formula.valid_from(),
        }
    }

    /// The place of `a(name)` in a list of all the terms.
    fn place(&self, name: &str) -> String {
        match self.first {
            0 => name.into(),
            first => format!("{name} - {first}"),
        }
    }

    fn unbounded(&self, language: Language, modulus: Option<u64>) -> String {
        let Self {
            first_terms,
            weights,
            order,
            over,
            from,
            ..
        } = self;
        let place = self.place("n");
        let reduced = modulus.map_or(String::new(), |modulus| format!(" % {modulus}"));
        if language == Language::Pari {
            return format!(
                "f(n) = {{
    my(a = {first_terms}, weights);
    if (n < {from}, return(a[{place} + 1]{reduced}));
    for (k = {from}, n,
        weights = {weights};
        a = concat(a[^1], sum(j = 1, {order}, weights[j] * a[#a + 1 - j]){over}));
    a[#a]{reduced};
}}"
            );
        }
        format!(
            "def f(n):
    a = {first_terms}
    if n < {from}:
        return a[{place}]{reduced}
    for k in range({from}, n + 1):
        weights = {weights}
        a = a[1:] + [sum(w * x for w, x in zip(weights, reversed(a))){over}]
    return a[-1]{reduced}"
        )
    }

    fn cpp(&self, count: usize) -> String {
        let Self {
            first_terms,
            weights,
            order,
            over,
            from,
            ..
        } = self;
        let place = self.place("k");
        let wanted = self.place("n");
        format!(
            "__int128 f(long long n) {{
    __int128 a[{count}] = {first_terms};
    for (__int128 k = {from}; k <= n; k++) {{
        const __int128 weights[] = {weights};
        unsigned __int128 sum = 0;
        for (int j = 0; j < {order}; j++) sum += (unsigned __int128)weights[j] * a[{place} - 1 - j];
        a[{place}] = (__int128)sum{over};
    }}
    return a[{wanted}];
}}"
        )
    }

    fn rust(&self) -> String {
        let Self {
            first_terms,
            weights,
            order,
            over,
            from,
            ..
        } = self;
        let is_used = weights.contains('k') || over.contains('k');
        let counter = if is_used { "k" } else { "_" };
        let place = bracketed(self.place("n"));
        format!(
            "fn f(n: i128) -> i128 {{
    let mut a: Vec<i128> = vec!{first_terms};
    for {counter} in {from}..=n {{
        let weights: [i128; {order}] = {weights};
        let products = weights.iter().zip(a.iter().rev()).map(|(w, x)| w.wrapping_mul(*x));
        a.push(products.fold(0, i128::wrapping_add){over});
    }}
    a[{place} as usize]
}}"
        )
    }
}
