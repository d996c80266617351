//! Formulas in one variable.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use num_bigint::BigInt;
use piecewalk_core::budget::work;
use piecewalk_core::engine::Span;
use piecewalk_core::error::{Result, refuse};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_core::rules::features::Features;
use piecewalk_formula::one::emit::{self, Language};
use piecewalk_formula::one::{self as formula, Formula, Instance, Law, Sequence, Term};
use piecewalk_text::ask::Ask;
use piecewalk_text::key::Key;
use serde_json::Value as Json;

use crate::query::answer::{Answer, Members, Reply, Value};
use crate::query::job::Job;
use crate::query::values;

struct Fitted {
    value: String,
    text: String,
    members: Members,
}

pub fn answer(job: &Job, planner: &mut Planner, variable: char) -> Result<Answer> {
    let budget = planner.budget;
    if job.keys.text(Key::Modulus).is_some() {
        refuse!(NoMethod, "this formula has no modular code");
    }
    let language = job.keys.read(Key::Emit, str::parse::<Language>)?;
    let formula = formula::find(
        &mut Question {
            job,
            planner,
            variable,
        },
        budget,
    )?;
    let code = language
        .map(|language| emit::code(&formula, language))
        .transpose()?;
    let text = formula.to_string();
    let exceptions = formula
        .exceptions()
        .map(|(n, value)| (n.to_string(), value.as_ref().map(BigInt::to_string)));
    let mut members = law(&formula);
    members.extend([
        ("valid_from", formula.valid_from().to_string().into()),
        ("exceptions", Json::from_iter(exceptions)),
        (
            "generating_function",
            formula.generating_function(budget)?.into(),
        ),
        (
            "status",
            if formula.is_proved {
                "proved"
            } else {
                "checked"
            }
            .into(),
        ),
        ("checked", formula.evidence.as_str().into()),
    ]);
    members.extend(code.clone().map(|code| ("code", code.into())));
    let fitted = Fitted {
        value: text.replace('\n', "; "),
        text: code.unwrap_or(text),
        members,
    };
    Ok(Answer::new(Found::new(
        fitted,
        "formula",
        "a formula fits the exact terms",
    )))
}

impl Reply for Fitted {
    fn value(&self) -> Value<'_> {
        Value::Text(&self.value)
    }

    fn members(&self) -> Members {
        self.members.clone()
    }
}

impl Display for Fitted {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn law(formula: &Formula) -> Members {
    match &formula.law {
        Law::Quasi(quasi) => {
            let classes = quasi.classes.iter().map(|class| {
                class.as_ref().map(|polynomial| {
                    Json::from_iter(polynomial.coefficients().map(|c| c.to_string()))
                })
            });
            vec![
                ("kind", "quasi-polynomial".into()),
                ("period", quasi.period().into()),
                ("polynomials", Json::from_iter(classes)),
            ]
        }
        Law::Recurrence(weights) => vec![
            ("kind", "recurrence".into()),
            (
                "coefficients",
                Json::from_iter(weights.iter().map(BigInt::to_string)),
            ),
        ],
    }
}

struct Question<'a, 'p> {
    job: &'a Job<'a>,
    planner: &'a mut Planner<'p>,
    variable: char,
}

impl Sequence for Question<'_, '_> {
    fn instance(&mut self, n: i128) -> Result<Instance> {
        let instance = self
            .job
            .instance(&[(self.variable, n)], self.planner.budget)?;
        let counts_walks =
            self.job.keys.question == Ask::Count && matches!(instance.span, Span::Length(_));
        if self.job.keys.question != Ask::Reach && !counts_walks {
            self.job.goal(&instance)?;
        }
        let goal = instance.goal.as_ref().and_then(|goal| goal.square());
        if !(Features::SWITCHES | Features::SPLITS).contains(instance.problem.features())
            || goal.is_some() != instance.goal.is_some()
        {
            refuse!(NoMethod, "no formula follows these rules; use `table`");
        }
        let moves = (instance.span != Span::Ever).then(|| instance.span.horizon());
        Ok(Instance {
            problem: instance.problem,
            goal,
            moves,
            counts_walks,
        })
    }

    fn terms(&mut self, range: Range<i128>) -> Result<Vec<Term>> {
        let (budget, mut instances, mut bytes) = (self.planner.budget, Vec::new(), 0);
        for n in range.clone() {
            let instance = self
                .job
                .instance(&[(self.variable, n)], self.planner.budget);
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
