//! Input that could be read in a way that its writer did not mean is refused, and has a cure.

use piecewalk::{Ask, ErrorKind, Map, Query};

use super::Folder;

#[track_caller]
fn assert_refused(query: Result<Query, piecewalk::Error>, cause: &str) {
    let error = query.and_then(|query| query.run()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

fn solve() -> Query {
    Query::new(Ask::Solve).piece("wazir")
}

fn moves(query: &Query) -> Option<u128> {
    query.run().unwrap().to_u128()
}

#[test]
fn a_map_key_is_refused_if_a_file_of_it_would_read_otherwise() {
    assert_refused(Ok(solve().set("map", "S . G")), "these spaces");
    assert!("S . G".parse::<Map>().is_err());
    assert_eq!(moves(&solve().set("map", "S. G/....")), Some(5));
    assert_eq!(
        moves(&solve().set("map", "S . G").set("cell_width", 1)),
        None
    );
    let folder = Folder::new();
    assert_eq!(moves(&solve().set("level", folder.file("S . G"))), Some(2));
    assert_eq!(
        moves(&solve().set("level", folder.file("map = 'S . G'"))),
        None
    );
}

#[test]
fn a_period_does_not_depend_on_trailing_spaces() {
    let reach = || {
        Query::new(Ask::Reach)
            .piece("wazir")
            .set("periodic", true)
            .set("within", 1)
    };
    let folder = Folder::new();
    for query in [
        reach().set("map", "S. "),
        reach().map(&"S. ".parse().unwrap()),
        reach().set("level", folder.file("S. \n")),
    ] {
        assert_refused(Ok(query), "part of what repeats");
    }
    assert_eq!(moves(&reach().set("map", "S.#")), Some(4));
}

#[test]
fn the_start_in_a_bare_json_grid_is_not_dropped() {
    let folder = Folder::new();
    for member in ["start", "Start", "playerPos"] {
        let file = folder.file(&format!(
            r#"{{"grid": [[".", ".", "G"]], "{member}": [0, 1]}}"#
        ));
        for (key, value) in [("map", format!("@{file}")), ("level", file.clone())] {
            let query = solve().set(key, value);
            assert_eq!(moves(&query.clone().start(0, 1)), Some(1));
            assert_refused(Ok(query), "give `start`");
        }
    }
}

#[test]
fn a_float_too_large_to_be_exact_is_refused_in_json() {
    let query = |number: &str| {
        Query::from_json(&format!(
            r#"{{"ask": "solve", "piece": "wazir", "goal": [[{number}, 0]]}}"#
        ))
    };
    assert_eq!(
        moves(&query("9007199254740991.0").unwrap()),
        Some((1 << 53) - 1)
    );
    assert_eq!(
        moves(&query("9007199254740993").unwrap()),
        Some((1 << 53) + 1)
    );
    assert_refused(query("9007199254740992.0"), "may have been rounded");
    let folder = Folder::new();
    let level = folder.file(r#"{"format": "piecewalk-level", "goal": [1.5e17, 0]}"#);
    assert_refused(Ok(solve().set("level", level)), "may have been rounded");
}

#[test]
fn a_movingai_map_keeps_to_its_specification() {
    let folder = Folder::new();
    for (kind, row, cause) in [
        ("hex", "..", "`octile`"),
        ("octile", ".?", "`?` is not a symbol"),
    ] {
        let map = folder.file(&format!("type {kind}\nheight 1\nwidth 2\nmap\n{row}\n"));
        assert_refused(Ok(solve().goal(0, 0).set("level", map)), cause);
    }
}

#[test]
fn an_answer_has_its_notes() {
    let lying = Query::new(Ask::Check)
        .piece("block:1x1x2")
        .set("map", "SS.#G");
    let notes = lying.run().unwrap().notes().join("\n");
    assert!(
        notes.contains("never rests on the goal") && notes.contains("one footprint"),
        "{notes}"
    );
}
