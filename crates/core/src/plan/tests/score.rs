//! Counts what each engine really answered, and keeps the smallest case of each sort of failure.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::error::{Cause, Result};
use crate::plan::{Engine, Found};
use crate::testing::scenario::Scenario;

#[derive(Default)]
pub struct Score {
    /// By the engine that was asked for, and the question.
    answered: BTreeMap<(String, &'static str), u32>,
    /// By the name of the engine that answered.
    by_method: BTreeMap<&'static str, u32>,
    failures: BTreeMap<String, (u32, String)>,
}

/// One question, put to one engine.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub scenario: &'a Scenario,
    pub engine: Engine,
    pub question: &'static str,
    pub detail: &'a dyn Debug,
}

impl Score {
    /// `fault` tells what is wrong with an answer, if anything is. Only a forced engine may refuse.
    pub fn judge<T>(
        &mut self,
        asked: Asked,
        outcome: Result<Found<T>>,
        fault: impl FnOnce(T) -> Option<String>,
    ) {
        let found = match outcome {
            Ok(found) => found,
            Err(error) => {
                let is_forced = matches!(asked.engine, Engine::Flood | Engine::Quadtree);
                if !is_forced || error.caused_by() == Cause::Bug {
                    self.fail(asked, "a refusal", error.to_string());
                }
                return;
            }
        };
        let engine = format!("{:?}", asked.engine);
        *self.answered.entry((engine, asked.question)).or_default() += 1;
        *self.by_method.entry(found.engine).or_default() += 1;
        if let Some(fault) = fault(found.value) {
            self.fail(asked, found.engine, fault);
        }
    }

    pub fn fail(&mut self, asked: Asked, method: &str, fault: String) {
        let sort = format!("{} on {:?}, by {method}", asked.question, asked.engine);
        let case = format!("{:?}: {fault}\n{}", asked.detail, asked.scenario);
        let (count, smallest) = self.failures.entry(sort).or_insert((0, case.clone()));
        *count += 1;
        if case.len() < smallest.len() {
            *smallest = case;
        }
    }

    pub fn assert_no_failure(&self) {
        let describe =
            |(sort, (count, case))| format!("{count} of {sort}; the smallest is {case}\n\n");
        let report: String = self
            .failures
            .iter()
            .map(|(sort, (count, case))| describe((sort, (count, case))))
            .collect();
        assert!(report.is_empty(), "{report}");
    }

    pub fn assert_answered(&self, engine: Engine, question: &'static str, least: u32) {
        let count = self.answered.get(&(format!("{engine:?}"), question));
        assert!(
            count >= Some(&least),
            "{engine:?} answered too few of {question}: {:?}",
            self.answered
        );
    }

    pub fn assert_used(&self, method: &'static str, least: u32) {
        let count = self.by_method.get(method);
        assert!(
            count >= Some(&least),
            "{method} answered too few: {:?}",
            self.by_method
        );
    }
}

/// The fault, if two values differ.
pub fn differs<T: PartialEq + Debug>(found: T, expected: T) -> Option<String> {
    (found != expected).then(|| format!("found {found:?}, expected {expected:?}"))
}
