//! The question `formula`.

use std::ops::Range;

use num_bigint::BigInt;
use piecewalk_core::budget::work;
use piecewalk_core::engine::Span;
use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_formula::emit::{self, Language};
use piecewalk_formula::{self, Formula, Instance, Law, Sequence, Term};
use piecewalk_text::ask::Ask;
use piecewalk_text::key::Key;
use serde_json::Value as Json;

use super::answer::Value;
use super::job::Job;
use super::{Answer, values};

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let (keys, budget) = (&job.keys, planner.budget);
    for key in [Key::Modulus, Key::List, Key::Played] {
        if keys.text(key).is_some() {
            bad_input!(
                "{}: a formula gives the exact value from the start, and nothing else; drop it",
                keys.label(key)
            );
        }
    }
    let language = keys.read(Key::Emit, str::parse::<Language>)?;
    let formula = formula::find(&mut Question { job, planner }, budget)?;
    let code = language
        .map(|language| emit::code(&formula, language))
        .transpose()?;

    let (text, status) = (
        formula.to_string(),
        if formula.is_proved {
            "proved"
        } else {
            "checked"
        },
    );
    let value = Value::Text(text.replace('\n', "; "));
    let found = Found::new(
        value,
        "formula",
        format!("the fit is {status}: {}", formula.evidence),
    );
    let exceptions = formula
        .exceptions()
        .map(|(n, value)| (n.to_string(), value.as_ref().map(BigInt::to_string)));
    let answer = with_law(Answer::new(found, code.clone().unwrap_or(text)), &formula)
        .with("valid_from", formula.valid_from().to_string())
        .with("exceptions", Json::from_iter(exceptions))
        .with("generating_function", formula.generating_function(budget)?)
        .with("status", status)
        .with("checked", formula.evidence);
    Ok(code
        .into_iter()
        .fold(answer, |answer, code| answer.with("code", code)))
}

fn with_law(answer: Answer, formula: &Formula) -> Answer {
    match &formula.law {
        Law::Quasi(quasi) => {
            let classes = quasi.classes.iter().map(|class| {
                class.as_ref().map(|polynomial| {
                    Json::from_iter(polynomial.coefficients().map(|c| c.to_string()))
                })
            });
            let answer = answer
                .with("kind", "quasi-polynomial")
                .with("period", quasi.period());
            answer.with("polynomials", Json::from_iter(classes))
        }
        Law::Recurrence(weights) => answer.with("kind", "recurrence").with(
            "coefficients",
            Json::from_iter(weights.iter().map(BigInt::to_string)),
        ),
    }
}

struct Question<'a, 'p> {
    job: &'a Job<'a>,
    planner: &'a mut Planner<'p>,
}

impl Sequence for Question<'_, '_> {
    fn instance(&mut self, n: i128) -> Result<Instance> {
        let instance = self.job.instance(&[('n', n)])?;
        let counts_walks =
            self.job.keys.question == Ask::Count && matches!(instance.span, Span::Length(_));
        if self.job.keys.question != Ask::Reach && !counts_walks {
            self.job.goal(&instance)?;
        }
        let moves = (instance.span != Span::Ever).then(|| instance.span.horizon());
        Ok(Instance {
            problem: instance.problem,
            goal: instance.goal,
            moves,
            counts_walks,
        })
    }

    fn terms(&mut self, range: Range<i128>) -> Result<Vec<Term>> {
        let (budget, mut instances, mut bytes) = (self.planner.budget, Vec::new(), 0);
        for n in range.clone() {
            let instance = self.job.instance(&[('n', n)]);
            let blocked = instance
                .as_ref()
                .map_or(0, |instance| instance.problem.board().blocked.len());
            // A list that depends on n is held once for each.
            bytes += 16 * blocked as u128;
            budget
                .spend(work::SET_UP + blocked as u64)
                .and_then(|()| budget.hold(bytes, "the blocked squares at every n"))?;
            instances.push(instance);
        }
        let valid: Vec<_> = instances.iter().flatten().cloned().collect();
        match values::values(self.job, self.planner, &valid) {
            Ok(values) => {
                let mut values = values.into_iter().map(|value| value.map(BigInt::from));
                Ok(instances
                    .into_iter()
                    .map(|instance| instance.map(|_| values.next().flatten()))
                    .collect())
            }
            Err(error) if error.is_limit() => Err(error),
            Err(error) if instances.len() == 1 => Ok(vec![Err(error)]),
            // Some answer is infinite; find which.
            Err(_) => range
                .map(|n| self.terms(n..n + 1))
                .collect::<Result<Vec<_>>>()
                .map(|terms| terms.concat()),
        }
    }
}
