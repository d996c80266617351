//! Runs the queries in `tests/corpus` through every engine that can serve them.

use piecewalk::{Answer, Error, ErrorKind, Query, Session};
use serde_json::{Value, json};

fn run(session: &mut Session, query: &Value) -> Result<Answer, Error> {
    session.run(&Query::from_json(&query.to_string())?)
}

fn with(query: &Value, more: Value) -> Value {
    let mut query = query.as_object().unwrap().clone();
    query.extend(more.as_object().unwrap().clone());
    query.into()
}

fn assert_expected(session: &mut Session, query: &Value, answer: &Answer, expect: &Value) {
    let found: Value = serde_json::from_str(&answer.to_json()).unwrap();
    assert_eq!(with(&found, expect.clone()), found, "{query}");
    if let Some(route) = answer.route().filter(|_| query.get("played").is_none()) {
        let replay = with(
            query,
            json!({"ask": "verify", "route": route, "engine": null}),
        );
        assert_eq!(
            run(session, &replay).unwrap().value(),
            answer.value(),
            "{replay}"
        );
    }
}

fn check(corpus: &str) {
    let mut session = Session::new();
    for line in corpus.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (query, expect) = (&case["query"], &case["expect"]);
        let outcome = run(&mut session, query);
        if let Some(kind) = expect.get("error") {
            let error = outcome.expect_err(line);
            assert_eq!(
                error.kind() == ErrorKind::Input,
                kind == "input",
                "{line}: {error}"
            );
            assert!(
                error
                    .to_string()
                    .contains(expect["message"].as_str().unwrap()),
                "{line}: {error}"
            );
            continue;
        }
        assert_expected(&mut session, query, &outcome.expect(line), expect);
        let is_search = ["solve", "reach", "distances"]
            .iter()
            .any(|ask| query["ask"] == *ask);
        for engine in ["reference", "flood", "quadtree"]
            .into_iter()
            .filter(|_| is_search)
        {
            let forced = with(query, json!({"engine": engine, "max_memory": "4MiB"}));
            match run(&mut session, &forced) {
                Ok(answer) => assert_expected(&mut session, &forced, &answer, expect),
                Err(error) => assert!(
                    error.kind() == ErrorKind::Limit || error.to_string().starts_with("engine:"),
                    "{forced}: {error}"
                ),
            }
        }
    }
}

#[test]
fn the_founding_problems_published_cases() {
    check(include_str!("../corpus/founding.jsonl"));
}

#[test]
fn published_sequences_and_contest_answers() {
    check(include_str!("../corpus/published.jsonl"));
}

#[test]
fn betza_modifiers() {
    check(include_str!("../corpus/betza.jsonl"));
}

#[test]
fn limits_refusals_and_proofs() {
    check(include_str!("../corpus/edges.jsonl"));
}
