//! The answer for a formula in one variable.

mod question;

use num_bigint::BigInt;
use piecewalk_core::error::Result;
use piecewalk_core::plan::{Found, Planner};
use piecewalk_formula::sequence::{Fallback, Law, find};
use piecewalk_text::key::Key;
use serde_json::Value as Json;

use self::question::Question;
use crate::query::answer::{Answer, Members, Worded};
use crate::query::job::Job;

pub fn answer(job: &Job, planner: &mut Planner, variable: char) -> Result<Answer> {
    let budget = planner.budget;
    let keys = &job.keys;
    let emit = super::emit(job)?;
    let guess_key = &keys.label(Key::Guess);
    let fallback = match keys.flag(Key::Guess) {
        true => Fallback::Conjecture,
        false => Fallback::Refusal { guess_key },
    };
    let formula = find(&Question { job, variable }, fallback, planner)?;
    let code = emit.map(|emit| emit.sequence(&formula, budget));
    let code = code.transpose()?;
    let exceptions = formula
        .exceptions()
        .map(|(n, value)| (n.to_string(), value.as_ref().map(BigInt::to_string)));
    let mut members = vec![("kind", formula.law.kind().into())];
    members.extend(parameters(&formula.law));
    members.extend([
        ("expression", formula.expression().into()),
        ("valid_from", formula.valid_from().to_string().into()),
        ("exceptions", Json::from_iter(exceptions)),
        (
            "generating_function",
            formula.generating_function(budget)?.into(),
        ),
        ("status", formula.evidence.status().into()),
        ("checked", formula.evidence.details().into()),
    ]);
    members.extend(code.clone().map(|code| ("code", code.into())));
    let fitted = Worded {
        formula: Some(formula.summary()),
        text: code.unwrap_or_else(|| formula.to_string()),
        members,
        ..Worded::default()
    };
    let why = match formula.evidence.is_conjecture() {
        true => "a conjecture fits the exact terms",
        false => "a proof gives the shape of the formula, and exact terms fix it",
    };
    Ok(Answer::new(Found::new(fitted, "formula", why)))
}

fn parameters(law: &Law) -> Members {
    fn strings(numbers: impl IntoIterator<Item = impl ToString>) -> Json {
        numbers
            .into_iter()
            .map(|number| number.to_string())
            .collect()
    }
    match law {
        Law::Quasi(quasi) => {
            let classes = quasi.classes();
            let classes = classes.map(|class| class.map(|class| strings(class.coefficients())));
            vec![
                ("period", quasi.period().into()),
                ("polynomials", classes.collect()),
            ]
        }
        Law::Recurrence(recurrence) => {
            let polynomials = [&recurrence.divisor].into_iter().chain(&recurrence.weights);
            // Here the polynomial 0 has no coefficients.
            let coefficients = match recurrence.constants() {
                Some(weights) => strings(weights),
                None => polynomials
                    .map(|it| strings(it.coefficients().filter(|_| !it.is_zero())))
                    .collect(),
            };
            vec![("coefficients", coefficients)]
        }
    }
}
