//! Runs the tables in `commands/`, each in its own copy of `files/`. A line of a table has:
//!
//! | Member | Meaning |
//! |---|---|
//! | `args`, `stdin` | What the program is given. |
//! | `exit` | Its exit code. |
//! | `stdout` | All that it prints. |
//! | `contains` | Something that it prints. |
//! | `json` | A pattern for each line that it prints. |
//! | `verify` | The arguments with which `verify` must accept each route in the answer. |
//! | `writes` | A `file` that it writes, and something that the file `contains`. |
//! | `then` | Another such line, which reads the output of this one. |

use std::collections::BTreeSet;
use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::FILES;
use crate::pattern::{ANY_TEXT, fits};

#[test]
fn questions() {
    check_table(include_str!("commands/questions.jsonl"));
}

#[test]
fn pieces() {
    check_table(include_str!("commands/pieces.jsonl"));
}

#[test]
fn levels() {
    check_table(include_str!("commands/levels.jsonl"));
}

#[test]
fn other_commands() {
    check_table(include_str!("commands/others.jsonl"));
}

#[test]
fn exported_hints_match_those_that_the_release_wrote() {
    let copy = copy_of_files();
    let folder = copy.path();
    for name in ["needs", "spare", "split"] {
        let level = format!("levels/{name}.toml");
        let output = run(folder, &["check", &level, "--export", "hints.json"], "");
        assert!(output.status.success(), "{output:?}");

        let hints = read_json(&folder.join("hints.json"));
        let released = read_json(&folder.join(format!("written/{name}-hints.json")));
        let states = items(&hints["states"]);
        let patterns: Vec<Value> = items(&released["states"])
            .iter()
            .map(any_best_move)
            .collect();
        assert_eq!(hints["par"], released["par"], "{level}");
        assert_eq!(states.len(), patterns.len(), "{level}");
        assert!(
            fits(&states[0], &patterns[0]),
            "{level}: the start comes first"
        );
        for pattern in &patterns {
            assert!(
                states.iter().any(|state| fits(state, pattern)),
                "{level} lacks {pattern}"
            );
        }

        for state in states {
            let moves_a_cube = state["cubes"].is_array() && state["move"].is_string();
            assert_eq!(
                matches!(state["cube"].as_u64(), Some(0 | 1)),
                moves_a_cube,
                "{state}"
            );
        }

        let first_move = text(&states[0]["move"]);
        let rest = run(
            folder,
            &["solve", &level, "--played", first_move, "--value"],
            "",
        );
        let moves_left: u64 = printed(&rest).trim().parse().unwrap();
        assert_eq!(hints["par"], moves_left + 1, "{level}");
    }
}

/// The pattern of a hint that leaves the choice among equally good moves open.
fn any_best_move(hint: &Value) -> Value {
    let mut pattern = hint.clone();
    if hint["move"].is_string() {
        pattern["move"] = json!(ANY_TEXT);
    }
    // Either cube may have a best move.
    pattern.as_object_mut().unwrap().remove("cube");
    pattern
}

fn check_table(table: &str) {
    let copy = copy_of_files();
    for line in table.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        check_case(copy.path(), &case, case["stdin"].as_str().unwrap_or(""));
    }
}

fn check_case(folder: &Path, case: &Value, stdin: &str) {
    let output = run(folder, &words(&case["args"]), stdin);
    let stdout = printed(&output);
    let context = format!("\nexpected: {case}\ngot: {output:?}");
    assert_eq!(json!(output.status.code()), case["exit"], "{context}");
    if let Some(expected) = case.get("stdout") {
        assert_eq!(stdout, text(expected), "{context}");
    }
    if let Some(part) = case.get("contains") {
        assert!(stdout.contains(text(part)), "{context}");
    }
    if let Some(patterns) = case.get("json") {
        let answers = stdout
            .lines()
            .map(|line| serde_json::from_str(line).expect(&context));
        assert!(
            fits(&Value::Array(answers.collect()), patterns),
            "{context}"
        );
    }
    if let Some(arguments) = case.get("verify") {
        verify_routes(
            folder,
            &words(arguments),
            &serde_json::from_str(stdout).unwrap(),
        );
    }
    if let Some(written) = case.get("writes") {
        let bytes = fs::read(folder.join(text(&written["file"]))).expect(&context);
        let content = String::from_utf8_lossy(&bytes);
        assert!(content.contains(text(&written["contains"])), "{context}");
    }
    if let Some(next) = case.get("then") {
        check_case(folder, next, stdout);
    }
}

/// The routes of an answer must differ and be legal, and the shortest must have `value` moves.
fn verify_routes(folder: &Path, arguments: &[&str], answer: &Value) {
    let moves_of = |route: &str| {
        let command = [&["verify", "--value", "--route", route], arguments].concat();
        let output = run(folder, &command, "");
        assert!(output.status.success(), "{command:?}: {output:?}");
        printed(&output).trim().to_owned()
    };
    let mut seen = BTreeSet::new();
    for route in ["route", "second_route"]
        .iter()
        .filter_map(|name| answer[name].as_str())
    {
        assert_eq!(moves_of(route), text(&answer["value"]), "{answer}");
        assert!(seen.insert(route), "{answer}");
    }
    for route in answer.get("listed").map(words).unwrap_or_default() {
        moves_of(route);
        assert!(seen.insert(route), "{answer}");
    }
}

fn run(folder: &Path, arguments: &[&str], stdin: &str) -> Output {
    // A file, unlike a pipe, does not mind a program that exits without reading it.
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin.as_bytes()).unwrap();
    input.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_piecewalk"));
    command
        .current_dir(folder)
        .args(arguments)
        .stdin(input)
        .output()
        .unwrap()
}

fn copy_of_files() -> TempDir {
    let copy = TempDir::new().unwrap();
    copy_folder(Path::new(FILES), copy.path());
    copy
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let source = entry.unwrap().path();
        let target = to.join(source.file_name().unwrap());
        if source.is_dir() {
            copy_folder(&source, &target);
        } else {
            fs::copy(&source, &target).unwrap();
        }
    }
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn printed(output: &Output) -> &str {
    str::from_utf8(&output.stdout).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn words(value: &Value) -> Vec<&str> {
    items(value).iter().map(text).collect()
}
