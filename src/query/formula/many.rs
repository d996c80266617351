//! Formulas in several variables.

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_formula::derive;
use piecewalk_formula::template::Asked;
use piecewalk_text::key::Key;

use super::template::template;
use crate::query::answer::{Answer, Worded};
use crate::query::job::Job;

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
    let code = code.transpose()?;
    let rule = format!("{}\nproved", formula.text);
    let text = match &code {
        Some(code) => code.trim_end().into(),
        None => format!("{rule}: {}", formula.evidence),
    };
    let mut members = vec![
        ("kind", "piecewise".into()),
        ("variables", variables.iter().map(char::to_string).collect()),
        ("status", "proved".into()),
        ("checked", formula.evidence.into()),
    ];
    members.extend(code.map(|code| ("code", code.into())));
    let proved = Worded {
        formula: Some(rule),
        text,
        members,
        ..Worded::default()
    };
    Ok(Answer::new(Found::new(
        proved,
        "formula",
        "a proof covers every value of the variables",
    )))
}
