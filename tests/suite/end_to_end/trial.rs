//! Runs one property on many cases, and gathers what it finds.

use std::collections::BTreeMap;
use std::fmt::Debug;

use piecewalk::{Answer, Ask, Error, Query, Session};
use tempfile::TempDir;

use super::case::Case;
use super::dice::Dice;

pub struct Trial {
    pub dice: Dice,
    /// One session serves all cases, as in a batch, so that a stale entry would show.
    session: Session,
    folder: TempDir,
    /// The seed and the files of the present case, and the query that ran last.
    files: String,
    last_query: String,
    tallies: BTreeMap<&'static str, u64>,
    faults: BTreeMap<&'static str, Vec<String>>,
}

/// `least` says how often each comparison must be made and each sort of case must be met.
pub fn hold(cases: u64, least: &[(&str, u64)], property: fn(&Case, &mut Trial)) {
    let scale = std::env::var("PIECEWALK_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut trial = Trial {
        dice: Dice::new(0),
        session: Session::new(),
        folder: TempDir::new().unwrap(),
        files: String::new(),
        last_query: String::new(),
        tallies: BTreeMap::new(),
        faults: BTreeMap::new(),
    };
    for seed in 0..cases * scale {
        trial.dice = Dice::new(seed);
        let case = Case::draw(&mut trial.dice);
        trial.files = format!("seed {seed}\n{case}");
        trial.last_query.clear();
        property(&case, &mut trial);
    }
    let smallest = |(what, faults): (&&str, &Vec<String>)| {
        let fault = faults.iter().min_by_key(|fault| fault.len()).unwrap();
        format!(
            "{} wrong of `{what}`; the smallest:\n{fault}\n",
            faults.len()
        )
    };
    let report = String::from_iter(trial.faults.iter().map(smallest));
    assert!(report.is_empty(), "{report}");
    let tallies = trial.tallies;
    println!("{tallies:?}");
    for (what, least) in least {
        assert!(tallies.get(what) >= Some(least), "too few of `{what}`");
    }
}

impl Trial {
    /// Now and then it names the reference engine, whose way from a query must be right too.
    pub fn query(&mut self, ask: Ask, case: &Case) -> Query {
        let engine = self.dice.pick(&["auto", "auto", "auto", "reference"]);
        case.query(ask, self.folder.path()).set("engine", engine)
    }

    pub fn run(&mut self, query: &Query) -> Result<Answer, Error> {
        self.last_query = format!("{query:?}");
        self.session.run(query)
    }

    /// A refusal is a fault.
    pub fn answer(&mut self, query: &Query) -> Option<Answer> {
        let outcome = self.run(query);
        outcome.map_err(|error| self.refused(&error)).ok()
    }

    /// The same, but the query must be refused if its routes are infinitely many.
    pub fn answer_if_finite(&mut self, query: &Query, is_finite: bool) -> Option<Answer> {
        if is_finite {
            return self.answer(query);
        }
        let outcome = self.run(query).map(|answer| answer.to_json());
        let cause = outcome.map_err(|error| error.cause_word());
        self.compare("infinite", cause, Err("infinite"));
        None
    }

    pub fn refused(&mut self, error: &Error) {
        self.fail("refusal", error.to_string());
    }

    pub fn compare<T: PartialEq + Debug>(&mut self, what: &'static str, found: T, expected: T) {
        self.tally(what, true);
        if found != expected {
            self.fail(what, format!("found {found:?}, expected {expected:?}"));
        }
    }

    pub fn tally(&mut self, what: &'static str, applies: bool) {
        *self.tallies.entry(what).or_default() += u64::from(applies);
    }

    fn fail(&mut self, what: &'static str, fault: String) {
        let report = format!("{fault}\n{}\n{}", self.last_query, self.files);
        self.faults.entry(what).or_default().push(report);
    }
}
