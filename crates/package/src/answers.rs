//! The answers to the tests, from the engines or a proved formula, and from both where both can give one.

use num_bigint::BigInt;
use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Cause, Error, Result, over_limit};
use piecewalk_core::model::route::Step;
use piecewalk_formula::program::Evaluator;
use piecewalk_formula::template::Asked;
use piecewalk_formula::write::{Language, Proved, Solution};
use piecewalk_text::ranges::{Ranges, place};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cases::{self, Case, Check, Group, scope};
use crate::rules::Rules;
use crate::{DEFAULT_CASES, Question};

/// What a formula may take here for one case, and for one file. Compiled code is far quicker.
const FORMULA_EFFORT: u64 = 3_000_000_000;
const FORMULA_EFFORT_PER_FILE: u64 = 20_000_000_000;
/// A formula is quick if it takes no more for each case.
const QUICK_FORMULA_EFFORT: u64 = 100_000;
/// What the engines may take to confirm one answer of a formula, and those of one group.
const CONFIRMING_EFFORT: u64 = 100_000_000;
const CONFIRMING_EFFORT_PER_GROUP: u64 = 400_000_000;
/// The plain search in C++ counts below 2 to this power.
pub const COUNTED_BITS: u64 = 126;
/// Half of the output that a judge commonly accepts, since another route may be written longer.
pub const MOST_OUTPUT_BYTES: usize = 4 << 20;

/// -1 stands for no route.
pub type Answers = FxHashMap<Case, BigInt>;

/// The engines' answer to a case.
pub type Exact<'a> = &'a mut dyn FnMut(&[i128]) -> Result<BigInt>;

/// Answers the largest cases first, so that ranges which are too wide are refused soon.
fn each_answer(
    groups: &[Group],
    budget: &Budget,
    mut answer: impl FnMut(&Case) -> Result<BigInt>,
) -> Result<Answers> {
    let total = groups.iter().map(|it| it.cases.len() as u128).sum();
    let mut answers = Answers::default();
    for (done, case) in groups.iter().rev().flat_map(|it| &it.cases).enumerate() {
        budget.report("answering the tests", done as u128, Some(total));
        if !answers.contains_key(case) {
            answers.insert(case.clone(), budget.quietly(|| answer(case))?);
        }
    }
    Ok(answers)
}

fn at(ranges: &Ranges, case: &Case) -> String {
    format!("at {}", place(&scope(ranges, case)))
}

/// A formula that answers the tests.
pub struct Answerer<'a> {
    pub formula: &'a Proved,
    pub solution: &'a Solution,
    /// In the order of the formula's arguments.
    pub variables: &'a [char],
    pub ranges: &'a Ranges,
    pub per_file: usize,
    pub modulus: Option<u64>,
}

impl Answerer<'_> {
    fn arguments(&self, case: &Case) -> Case {
        let scope = scope(self.ranges, case);
        let value = |name: &char| scope.iter().find(|it| it.0 == *name).map(|it| it.1);
        self.variables.iter().filter_map(value).collect()
    }

    /// The code for a least cost is quick at every valid case, so no test has to show that. But it
    /// may search a small board, which the engines do far sooner than the evaluator.
    fn engines_may_help(&self) -> bool {
        let Proved::Piecewise(both) = self.formula else {
            return false;
        };
        matches!(both.1.asked, Asked::LeastCost) && self.modulus.is_none()
    }

    /// All the answers, and the cases whose answer is the formula's own.
    pub fn answers(
        &self,
        groups: &[Group],
        exact: Exact,
        budget: &Budget,
    ) -> Result<(Answers, FxHashSet<Case>)> {
        let mut evaluator = self.solution.evaluator();
        let mut evaluated = FxHashSet::default();
        let (mut in_file, mut spent) = (0, 0);
        let answers = each_answer(groups, budget, |case| {
            if in_file == self.per_file {
                (in_file, spent) = (0, 0);
            }
            in_file += 1;
            if self.engines_may_help()
                && spent > QUICK_FORMULA_EFFORT * in_file as u64
                && let Some(answer) = budget.attempt(FORMULA_EFFORT, || exact(case))?
            {
                return Ok(answer);
            }
            let effort = FORMULA_EFFORT_PER_FILE
                .saturating_sub(spent)
                .min(FORMULA_EFFORT);
            let began = budget.spent();
            let answer = value(&mut evaluator, &self.arguments(case), effort, budget);
            spent += budget.spent() - began;
            evaluated.insert(case.clone());
            answer.map_err(|error| error.at(at(self.ranges, case)))
        })?;
        Ok((answers, evaluated))
    }
}

fn value(evaluator: &mut Evaluator, case: &Case, effort: u64, budget: &Budget) -> Result<BigInt> {
    match budget.attempt(effort, || evaluator.value(case, budget)) {
        Ok(Some(value)) => Ok(value),
        Ok(None) => over_limit!("the formula is too slow; narrow `--over`, or take fewer cases"),
        // The case is valid, so it lies past the range of the code.
        Err(error) if error.caused_by() == Cause::Invalid => {
            over_limit!(
                "the formula's code fails, since {error}; narrow `--over`, or give a `modulus`"
            )
        }
        Err(error) => Err(error),
    }
}

/// Holds a formula's answers to the engines, wherever those are quick. Gives how many were compared.
pub fn confirm(
    answers: &Answers,
    mut evaluated: FxHashSet<Case>,
    groups: &[Group],
    question: &mut dyn Question,
    ranges: &Ranges,
    budget: &Budget,
) -> Result<usize> {
    let mut confirmed = 0;
    for (done, group) in groups.iter().enumerate() {
        budget.report(
            "comparing with the engines",
            done as u128,
            Some(groups.len() as u128),
        );
        let began = budget.spent();
        for case in &group.cases {
            if !evaluated.remove(case) || budget.spent() - began > CONFIRMING_EFFORT_PER_GROUP {
                continue;
            }
            let exact =
                budget.quietly(|| budget.attempt(CONFIRMING_EFFORT, || question.exact(case, 0)))?;
            match exact {
                Some(exact) if exact == answers[case] => confirmed += 1,
                Some(_) => {
                    return Err(Error::bug("a formula and an engine differ").at(at(ranges, case)));
                }
                None => {}
            }
        }
    }
    Ok(confirmed)
}

pub fn by_engines(
    groups: &[Group],
    question: &mut dyn Question,
    rules: &Rules,
    budget: &Budget,
) -> Result<Answers> {
    each_answer(groups, budget, |case| {
        let at = at(&rules.order.ranges, case);
        let answer = question.exact(case, 0).map_err(|error| error.at(&at))?;
        if answer.bits() > COUNTED_BITS {
            over_limit!(
                "{at} the answer is 2^{COUNTED_BITS} or more; narrow `--over`, or give a `modulus`"
            );
        }
        Ok(answer)
    })
}

/// A shortest route with its repeats written out, or -1.
pub fn route_line(case: &Case, question: &mut dyn Question, rules: &Rules) -> Result<String> {
    let Some(route) = question.route(case)? else {
        return Ok("-1".into());
    };
    let steps = route
        .unrolled(MOST_OUTPUT_BYTES)
        .ok_or_else(too_much_output)?;
    let word = |step: &Step| step.written(rules.piece()).to_string();
    Ok(Vec::from_iter(steps.iter().map(word)).join(" "))
}

pub fn too_much_output() -> Error {
    Error::limit("the answers of one file pass 4 MiB; narrow `--over`, or lower `--cases`")
}

/// The cases of a package by themselves: on each line the `variables`, and then the answer.
pub fn test_lines(
    formula: &Proved,
    variables: &[char],
    ranges: &Ranges,
    modulus: Option<u64>,
    check: Check,
    exact: Exact,
    budget: &Budget,
) -> Result<String> {
    let mut groups = cases::groups(ranges, DEFAULT_CASES, 0, check, budget)?;
    cases::add_telling(&mut groups, formula, ranges, DEFAULT_CASES, check, budget)?;
    let answerer = Answerer {
        formula,
        solution: &formula.solution(Language::Python, modulus, budget)?,
        variables,
        ranges,
        per_file: DEFAULT_CASES,
        modulus,
    };
    let (mut answers, _) = answerer.answers(&groups, exact, budget)?;
    let line = |case: &Case| {
        Some(format!(
            "{} {}",
            case_line(&answerer.arguments(case)),
            answers.remove(case)?
        ))
    };
    let lines: Vec<String> = groups
        .iter()
        .flat_map(|it| &it.cases)
        .filter_map(line)
        .collect();
    Ok(lines.join("\n"))
}

pub fn case_line(case: &Case) -> String {
    Vec::from_iter(case.iter().map(i128::to_string)).join(" ")
}
