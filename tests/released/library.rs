//! The answers of the Rust library.

use std::ops::ControlFlow;

use piecewalk::{Ask, Error, ErrorKind, Map, Number, Picture, Query, Session, classic};
use serde_json::json;

use crate::FILES;
use crate::pattern::{ANY_TEXT, fits};

fn rolling_block(ask: Ask) -> Query {
    Query::new(ask)
        .piece("block:1x1x3")
        .board("4x5")
        .start(3, 0)
        .goal(2, 4)
}

fn refusal(query: &Query) -> ErrorKind {
    query.run().unwrap_err().kind()
}

#[test]
fn questions_are_read_by_name() {
    let questions = [
        ("solve", Ask::Solve),
        ("reach", Ask::Reach),
        ("count", Ask::Count),
        ("distances", Ask::Distances),
        ("verify", Ask::Verify),
        ("table", Ask::Table),
        ("formula", Ask::Formula),
        ("check", Ask::Check),
    ];
    for (name, ask) in questions {
        assert_eq!(name.parse(), Ok(ask));
    }
}

#[test]
fn solve_gives_a_route_that_verify_accepts() -> Result<(), Error> {
    let answer = rolling_block(Ask::Solve).run()?;
    assert_eq!(answer.value(), Some(&Number::from(3)));
    assert_eq!(answer.reason(), None);
    assert_eq!(answer.distances(), None);
    assert_eq!(answer.entries(), None);
    assert!(answer.holds());
    assert!(!answer.engine().is_empty());
    assert!(!answer.to_string().is_empty());

    let verdict = rolling_block(Ask::Verify)
        .set("route", answer.route().unwrap())
        .run()?;
    assert_eq!(verdict.to_u128(), Some(3));
    assert!(verdict.holds());
    Ok(())
}

#[test]
fn no_route_is_an_answer_and_a_bad_route_is_a_failed_claim() -> Result<(), Error> {
    let answer = rolling_block(Ask::Solve).goal(2, 2).run()?;
    assert_eq!(answer.value(), None);
    assert_eq!(answer.route(), None);
    assert!(answer.reason().is_some());
    assert!(answer.holds());

    let verdict = rolling_block(Ask::Verify).set("route", "L").run()?;
    assert_eq!(verdict.value(), None);
    assert!(verdict.reason().is_some());
    assert!(!verdict.holds());
    Ok(())
}

#[test]
fn numbers_have_any_size() -> Result<(), Error> {
    let answer = Query::new(Ask::Count)
        .piece("wazir")
        .set("length", 64)
        .run()?;
    let number = answer.value().unwrap();
    assert_eq!(
        number.to_string(),
        "340282366920938463463374607431768211456"
    );
    assert_eq!(number.to_le_bytes(), [vec![0; 16], vec![1]].concat());
    assert_eq!(number.to_u128(), None);
    assert_eq!(answer.to_u128(), None);
    assert!(*number > Number::from(u128::MAX));
    assert_eq!(Number::from(0).to_le_bytes(), [0]);
    assert_eq!(format!("{:>4}", Number::from(12)), "  12");
    Ok(())
}

#[test]
fn distances_come_as_rows() -> Result<(), Error> {
    let query = Query::new(Ask::Distances).piece("wazir").board("2x3");
    let answer = query.blocked([(0, 1)]).run()?;
    let rows = vec![
        vec![Some(0), None, Some(4)],
        vec![Some(1), Some(2), Some(3)],
    ];
    assert_eq!(answer.distances(), Some(rows));
    assert_eq!(answer.value(), None);
    Ok(())
}

#[test]
fn a_table_changes_its_last_variable_fastest() -> Result<(), Error> {
    let query = Query::new(Ask::Table).piece("ferz").set("of", "solve");
    let answer = query
        .set("goal", "r,c")
        .set("over", "r=0..1,c=0..2")
        .run()?;
    let moves = [Some(0), None, Some(2), None, Some(1), None];
    let entries = moves.map(|moves| moves.map(Number::from));
    assert_eq!(answer.entries(), Some(&entries[..]));
    Ok(())
}

#[test]
fn json_goes_in_and_comes_out() -> Result<(), Error> {
    let query = json!({
        "id": 1, "ask": "formula", "of": "count", "piece": "wazir", "board": "1x4", "length": "n"
    });
    let answer = Query::from_json(&query.to_string())?.run()?.to_json();
    let pattern = json!({"value": ANY_TEXT, "kind": "recurrence", "coefficients": ["1", "1"]});
    assert!(
        fits(&serde_json::from_str(&answer).unwrap(), &pattern),
        "{answer}"
    );
    Ok(())
}

#[test]
fn a_map_serves_many_queries() -> Result<(), Error> {
    for text in ["S.#\n..G", "S.#/..G"] {
        let map: Map = text.parse()?;
        let query = Query::new(Ask::Solve).map(&map);
        assert_eq!(query.clone().piece("king").run()?.to_u128(), Some(2));
        assert_eq!(query.piece("wazir").run()?.to_u128(), Some(3));
    }
    Ok(())
}

#[test]
fn check_reads_a_level_file() -> Result<(), Error> {
    let level = format!("{FILES}/levels/claims.toml");
    let answer = Query::new(Ask::Check)
        .set("level", level)
        .set("unique", true)
        .run()?;
    assert_eq!(answer.to_u128(), Some(4));
    assert!(answer.route().is_some());
    assert!(answer.holds());
    Ok(())
}

#[test]
fn a_session_answers_one_query_after_another() -> Result<(), Error> {
    let mut session = Session::default();
    for (moves, squares) in [(2, 41), (1_000_000, 13_999_994_000_005)] {
        let query = Query::new(Ask::Reach).piece("knight").set("within", moves);
        assert_eq!(session.run(&query)?.to_u128(), Some(squares));
    }
    Ok(())
}

#[test]
fn a_session_draws_every_kind_of_picture() -> Result<(), Error> {
    let mut session = Session::new();
    let query = rolling_block(Ask::Solve);
    let answer = session.run(&query)?;
    let marks = [
        (Picture::Text, "S"),
        (Picture::Ansi, "\x1b["),
        (Picture::Svg, "<svg"),
        (Picture::Png, "PNG"),
        (Picture::Html, "<html"),
    ];
    for (picture, mark) in marks {
        let bytes = session.draw(&query, &answer, picture)?;
        assert!(
            String::from_utf8_lossy(&bytes).contains(mark),
            "{picture:?}"
        );
    }
    Ok(())
}

#[test]
fn bad_input_is_refused_as_input() {
    let query = rolling_block(Ask::Solve);
    assert_eq!(refusal(&query.clone().piece("nonesuch")), ErrorKind::Input);
    assert_eq!(refusal(&query.clone().set("nonesuch", 1)), ErrorKind::Input);
    assert_eq!(refusal(&query.set("no_route", "perhaps")), ErrorKind::Input);
    assert_eq!(Query::from_json("{").unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(
        "nonesuch".parse::<Ask>().unwrap_err().kind(),
        ErrorKind::Input
    );
    assert_eq!(
        "S\u{1}G".parse::<Map>().unwrap_err().kind(),
        ErrorKind::Input
    );
}

#[test]
fn too_little_memory_and_a_watcher_stop_a_query_with_a_limit() {
    let query = Query::new(Ask::Distances)
        .piece("knight")
        .board("2000x2000");
    assert_eq!(
        refusal(&query.clone().set("max_memory", "1KiB")),
        ErrorKind::Limit
    );
    assert_eq!(
        refusal(&query.watch(|_| ControlFlow::Break(()))),
        ErrorKind::Limit
    );
}

#[test]
fn the_founding_problems_are_answered() {
    assert_eq!(classic::min_moves(4, 5, (3, 0), (2, 4)), Ok(Some(3)));
    assert_eq!(classic::min_moves(4, 5, (3, 0), (2, 2)), Ok(None));
    assert_eq!(classic::the_count(4, 1_000_000_000), Ok(1_000_000_003));
    assert_eq!(classic::bishop_reach(3, 7, (1, 1), 2), Ok(7));
    let off_the_board = classic::bishop_reach(3, 7, (0, 0), 2);
    assert_eq!(off_the_board.unwrap_err().kind(), ErrorKind::Input);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_line_can_be_called() {
    fn run(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
        piecewalk::cli::main(arguments)
    }
    // A batch without queries prints nothing into the test's output.
    let queries = format!("{FILES}/lists/blank.jsonl");
    assert_eq!(run(["piecewalk", "batch", &queries].map(Into::into)), 0);
}
