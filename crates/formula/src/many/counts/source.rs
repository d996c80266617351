//! Writes the rules of a count as text and as a program.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Result, over_limit};

use super::floor::open_floor;
use super::frame::Frame;
use super::polynomial::Polynomial;
use super::quasi::Quasi;
use super::rules::Rules;
use crate::many::piecewise::Piecewise;
use crate::many::program::{Block, Cond, Expr, Program, list_of_cases};
use crate::template::Template;

/// The work allowed for finding the rules: a few seconds.
const EFFORT: u64 = 5_000_000_000;
/// How many exceptions one line of code tests.
const EXCEPTIONS_PER_LINE: usize = 3;

const EVIDENCE: &str = "the routes have a generating function N / ((1 - m1)(1 - m2)...), with one \
    factor for each cycle of poses. That bounds the degree and the period of each case, and exact \
    counts fix its polynomial and every exception";

pub fn formula(template: &Template, budget: &Budget) -> Result<Option<Piecewise>> {
    let Some((generating, shift)) = open_floor(template) else {
        return Ok(None);
    };
    let Some((chambers, frame)) = generating
        .chambers()
        .zip(Frame::new(&shift, &template.variables))
    else {
        return Ok(None);
    };
    let Some(rules) = budget.attempt(EFFORT, || Rules::new(&generating, &chambers, budget))? else {
        over_limit!(
            "this count is polynomial in parts, but it has too many cases to write out; \
             `table --at` answers each point at once"
        );
    };
    let mut writer = Writer::new(&frame, budget);
    writer.exceptions(&rules)?;
    writer.rules(&rules)?;
    let variables: Vec<String> = template.variables.iter().map(char::to_string).collect();
    let definitions = frame
        .definitions
        .iter()
        .map(|(name, value)| format!("{name} = {value}"));
    let head = format!("f({})", variables.join(", "));
    Ok(Some(Piecewise {
        text: list_of_cases(&head, &writer.cases, &Vec::from_iter(definitions)),
        evidence: EVIDENCE.into(),
        program: Program::default().finish(&template.variables, writer.body),
        arguments: shift.to_vec(),
        cases: rules
            .landmarks
            .iter()
            .map(|it| vec![it.row, it.col])
            .collect(),
        proof: None,
    }))
}

struct Writer<'a> {
    frame: &'a Frame,
    budget: &'a Budget,
    cases: Vec<String>,
    body: Block,
    /// Set by a case that always applies.
    is_complete: bool,
}

impl<'a> Writer<'a> {
    fn new(frame: &'a Frame, budget: &'a Budget) -> Self {
        let mut body = Block::default();
        for (name, value) in &frame.definitions {
            body.define(name, value);
        }
        Self {
            frame,
            budget,
            cases: Vec::new(),
            body,
            is_complete: false,
        }
    }

    fn exceptions(&mut self, rules: &Rules) -> Result<()> {
        let mut by_count: BTreeMap<&BigInt, Vec<Vec<i128>>> = BTreeMap::new();
        for (&shift, count) in &rules.exceptions {
            if let Some(values) = self.frame.solve(shift) {
                by_count.entry(count).or_default().push(values);
            }
        }
        let unknowns = &self.frame.unknowns;
        let is_at = |values: &Vec<i128>| {
            Cond::all(
                unknowns
                    .iter()
                    .zip(values)
                    .map(|(unknown, &value)| unknown.equals(value)),
            )
        };
        for (count, mut points) in by_count {
            points.sort_unstable();
            let [first, second] = &unknowns[..] else {
                self.case(
                    Cond::any(points.iter().map(is_at)),
                    &Polynomial::constant(count.clone()),
                )?;
                continue;
            };
            let pairs: Vec<String> = points
                .iter()
                .map(|it| format!("({}, {})", it[0], it[1]))
                .collect();
            self.cases.push(format!(
                "{count} if ({first}, {second}) is {}",
                pairs.join(" or ")
            ));
            for some in points.chunks(EXCEPTIONS_PER_LINE) {
                let count = Expr::from(count.clone());
                self.body
                    .when(Cond::any(some.iter().map(is_at)), |body| body.give(count));
            }
        }
        Ok(())
    }

    fn rules(&mut self, rules: &Rules) -> Result<()> {
        let frame = self.frame;
        let mut outside = [
            frame.is_below(rules.bounds[0]),
            !frame.is_below(rules.bounds[1]),
        ];
        outside.sort_by_key(Cond::to_string);
        self.case(Cond::any(outside), &Polynomial::default())?;
        for (line, quasi) in &rules.lines {
            self.classes(&frame.is_on(*line), quasi)?;
        }
        for (line, quasi) in &rules.chambers {
            self.classes(&frame.is_below(*line), quasi)?;
        }
        self.classes(&Cond::all([]), &rules.last_chamber)?;
        Ok(())
    }

    fn classes(&mut self, region: &Cond, quasi: &Quasi) -> Result<()> {
        let frame = self.frame;
        let is_in = |class: &[i128]| {
            let keys = quasi.keys.iter().zip(class);
            Cond::all(keys.map(|(&key, &residue)| frame.has_residue(key, residue)))
        };
        let mut groups = quasi.groups();
        let commonest = groups.pop();
        for (polynomial, classes) in groups {
            let is_in_any = Cond::any(classes.into_iter().map(is_in));
            self.case(region.clone().and(is_in_any), polynomial)?;
        }
        if let Some((polynomial, _)) = commonest {
            self.case(region.clone(), polynomial)?;
        }
        Ok(())
    }

    fn case(&mut self, condition: Cond, polynomial: &Polynomial) -> Result<()> {
        if self.is_complete || condition.fixed() == Some(false) {
            return Ok(());
        }
        self.budget.poll()?;
        self.is_complete = condition.fixed() == Some(true);
        let value = self.frame.text(polynomial);
        self.cases.push(if self.is_complete {
            value
        } else {
            format!("{value} if {condition}")
        });
        self.body
            .when(condition, |body| body.give(self.frame.code(polynomial)));
        Ok(())
    }
}
