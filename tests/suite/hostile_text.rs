//! Seeded mutations of everything that is parsed. Each must give an answer or a refusal with a message, never a panic.
//!
//! `PROPTEST_CASES=20000 cargo test --test suite hostile_text` runs a longer campaign.

mod limits;
mod misreads;

use piecewalk::{Ask, Query, Session};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Writes the folder's one file, and gives its path.
    fn file(&self, text: &str) -> String {
        let path = self.0.path().join("input");
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    }
}

const SPLINTERS: &[&str] = &[
    "0",
    "1",
    "9",
    "-",
    "+",
    "e",
    "^",
    "*",
    "_",
    ".",
    ",",
    " ",
    "\n",
    "\t",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "=",
    "x",
    "n",
    "#",
    "S",
    "G",
    "!",
    "é",
    "−",
    "\u{feff}",
    "\0",
    "1e18",
    "64",
    "99999999999999999999",
    "170141183460469231731687303715884105727",
    "swap",
    "h",
    "f",
    "NN",
];

/// A question, the key to mutate, and a valid value for it.
const SEEDS: &[(Ask, &str, &str)] = &[
    (Ask::Reach, "within", "1.5e1-2^3+1_0"),
    (Ask::Reach, "modulus", "1e9+7"),
    (Ask::Reach, "max_memory", "1.5MiB"),
    (Ask::Reach, "board", "9x1e1"),
    (Ask::Reach, "piece", "betza:fhNW2mnZLL(4,1)cpR"),
    (Ask::Reach, "piece", "steps:1,0 0,-1 (2, 3)"),
    (Ask::Reach, "piece", "block:1x2x3"),
    (Ask::Reach, "blocked", "1,2 (3, 4);c2"),
    (Ask::Reach, "directions", "U,R 1,0"),
    (Ask::Reach, "avoid", "top=2,south=1 east=4"),
    (Ask::Solve, "goal", "{3, 1e0}"),
    (Ask::Solve, "goal", "3..4,0..1e9 a1"),
    (Ask::Solve, "start", "0..1,2 (3, 4)"),
    (Ask::Solve, "floor", "0..4,0..1e18 7,7"),
    (Ask::Solve, "cost", "U:2 0,1:1e9, top=1:0"),
    (
        Ask::Solve,
        "map",
        r#"[["S", ".", null], [".", "!", "."], [".", ".", "."], [".", ".", "."]]"#,
    ),
    (Ask::Solve, "played", "(R D)*2 L"),
    (Ask::Verify, "route", "R2 ((R L)*1e18 D U)*10^9 0,1"),
    (Ask::Solve, "level", "Title\nS,.,#\n.,!,G\n"),
    (Ask::Solve, "level", "3 4\n#...\nX..O\n..E.\n0 0\n"),
    (Ask::Solve, "level", "A\n2 2 1 1 5 1\n-1 2\n4 -1\nEND\n"),
    (
        Ask::Solve,
        "level",
        "type octile\nheight 2\nwidth 2\nmap\n..\n.@\n",
    ),
    (Ask::Check, "level", include_str!("../corpus/level.toml")),
    (
        Ask::Reach,
        "piece file",
        include_str!("../../examples/pieces/ladder.toml"),
    ),
    (
        Ask::Reach,
        "piece file",
        include_str!("../../examples/pieces/two-gaits.toml"),
    ),
];

proptest! {
    #![proptest_config(Config { cases: 16 * Config::default().cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_causes_a_panic(
        (ask, key, seed) in prop::sample::select(SEEDS),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, prop::sample::select(SPLINTERS)), 0..4),
    ) {
        let mut text: Vec<char> = seed.chars().collect();
        for (place, removed, splinter) in &edits {
            let at = place.index(text.len() + 1);
            text.splice(at..text.len().min(at + removed), splinter.chars());
        }
        let (mut text, mut query) = (String::from_iter(text), Query::new(ask).set("timeout", 5).set("max_memory", "16MiB"));
        let file = tempfile::Builder::new().suffix(if key == "level" { ".txt" } else { ".toml" }).tempfile().unwrap();
        if key == "level" || key == "piece file" {
            std::fs::write(&file, std::mem::replace(&mut text, file.path().display().to_string())).unwrap();
        }
        query = match (ask, key) {
            (Ask::Check, _) => query,
            (_, "level" | "map") => query.piece("die").goal(1, 0),
            (Ask::Verify, _) => query.piece("die").board("9x9"),
            _ => query.piece("die").board("9x9").goal(4, 4),
        };
        match Session::new().run(&query.set(key.trim_end_matches(" file"), text)) {
            Ok(answer) => prop_assert!(serde_json::from_str::<serde_json::Value>(&answer.to_json()).is_ok()),
            Err(error) => prop_assert!(!edits.is_empty() && !error.to_string().contains(['\0', '\u{1b}']), "{error}"),
        }
    }
}
