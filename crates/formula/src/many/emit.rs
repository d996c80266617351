//! What `emit` gives for a piecewise formula.

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Result, over_limit, refuse};

use super::language::Language;
use super::piecewise::Piecewise;
use super::points::{self, Validity};
use super::program::{self, Program};
use crate::template::{Asked, Template};

/// The most source that a judge commonly accepts.
const MOST_BYTES: usize = 50_000;

pub struct Emit<'a> {
    pub template: &'a Template,
    pub language: Language,
    pub modulus: Option<u64>,
}

impl Emit<'_> {
    pub fn code(&self, formula: &Piecewise, is_valid: Validity, budget: &Budget) -> Result<String> {
        match (self.language, &formula.proof) {
            (Language::Proof, Some(proof)) => Ok(proof.clone()),
            (Language::Proof, None) => refuse!(
                NoMethod,
                "`emit proof` is for the fewest moves of a piece with bounded moves on an endless \
                 board; `emit tests` gives cases to check this formula with"
            ),
            (Language::Tests, _) => self.tests(formula, is_valid, budget),
            _ => self.source(formula),
        }
    }

    fn is_cost(&self) -> bool {
        matches!(self.template.asked, Asked::LeastCost)
    }

    fn program(&self, formula: &Piecewise) -> Program {
        let program = formula.program.clone();
        match self.modulus {
            Some(modulus) if self.is_cost() => program.cost_modulo(modulus),
            Some(modulus) => program.count_modulo(modulus),
            None => program,
        }
    }

    fn source(&self, formula: &Piecewise) -> Result<String> {
        let mut contract = "f is exact wherever the question is valid, up to 10^18.".to_string();
        if let Some(modulus) = self.modulus {
            contract += &format!(" It answers modulo {modulus}.");
        }
        if self.is_cost() {
            contract += " -1 means no route.";
        }
        let proof = format!("Proved: {}.", formula.evidence.trim_end_matches('.'));
        let heading = program::heading(self.language, &[contract, proof]);
        let source = format!("{heading}\n{}", self.program(formula).code(self.language)?);
        if source.len() > MOST_BYTES {
            over_limit!(
                "the code for this formula has {} bytes, and the limit is {MOST_BYTES}; \
                 `table --at` answers the same cases",
                source.len()
            );
        }
        Ok(source)
    }

    fn tests(&self, formula: &Piecewise, is_valid: Validity, budget: &Budget) -> Result<String> {
        let program = self.program(formula);
        let mut evaluator = program.evaluator();
        let mut lines = Vec::new();
        for point in points::of(formula, &self.template.variables, is_valid, budget)? {
            let mut fields: Vec<String> = point.iter().map(i128::to_string).collect();
            fields.push(evaluator.value(&point, budget)?.to_string());
            lines.push(fields.join(" "));
        }
        Ok(lines.join("\n"))
    }
}
