//! Formulas in several variables.

use std::fmt::{self, Display, Formatter};

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_formula::derive;
use piecewalk_formula::template::Asked;
use piecewalk_text::key::Key;
use serde_json::Value as Json;

use super::template::template;
use crate::query::answer::{Answer, Members, Reply, Value};
use crate::query::job::Job;

struct Proved {
    /// The rule, and a last line that says `proved`.
    value: String,
    variables: Vec<char>,
    evidence: String,
    code: Option<String>,
}

pub fn answer(job: &Job, planner: &mut Planner, variables: &[char]) -> Result<Answer> {
    let budget = planner.budget;
    let emit = super::emit(job)?;
    let template = template(job, variables, budget)?;
    let needs_goal = matches!(
        template.asked,
        Asked::LeastCost | Asked::AllRoutes | Asked::ShortestRoutes
    );
    if needs_goal && template.goal.is_none() && job.layout.goal.is_none() {
        bad_input!(
            "there is no goal; give {} as x,y",
            job.keys.label(Key::Goal)
        );
    }
    let formula = derive::piecewise(&template, budget)?;
    let mut is_valid = |point: &[i128]| {
        let scope: Vec<(char, i128)> = variables.iter().copied().zip(point.to_vec()).collect();
        // A timeout must not pass for an invalid point.
        let instance = job.instance(&scope, budget);
        instance.map_or_else(|_| budget.poll().map(|()| false), |_| Ok(true))
    };
    let code = emit.map(|emit| emit.piecewise(&formula, &template, &mut is_valid, budget));
    let proved = Proved {
        value: format!("{}\nproved", formula.text),
        variables: variables.to_vec(),
        code: code.transpose()?,
        evidence: formula.evidence,
    };
    Ok(Answer::new(Found::new(
        proved,
        "formula",
        "a proof covers every value of the variables",
    )))
}

impl Reply for Proved {
    fn value(&self) -> Value<'_> {
        Value::Text(&self.value)
    }

    fn members(&self) -> Members {
        let variables = self.variables.iter().map(char::to_string);
        let mut members = vec![
            ("kind", "piecewise".into()),
            ("variables", Json::from_iter(variables)),
            ("status", "proved".into()),
            ("checked", self.evidence.as_str().into()),
        ];
        members.extend(self.code.as_deref().map(|code| ("code", code.into())));
        members
    }
}

impl Display for Proved {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.code {
            Some(code) => f.write_str(code.trim_end()),
            None => write!(f, "{}: {}", self.value, self.evidence),
        }
    }
}
