//! Tables over ranges and at listed entries.

use piecewalk::{Ask, Query};
use serde_json::json;

use crate::typed::{json, query};

fn table(words: &str) -> Query {
    query(Ask::Table, words)
}

/// A query with one key that names a file of this text.
fn with_file(words: &str, key: &str, text: &str) -> Result<serde_json::Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let answer = table(words)
        .set(key, file.path().display())
        .run()
        .map_err(|error| error.to_string())?;
    Ok(serde_json::from_str(&answer.to_json()).unwrap())
}

const KNIGHT: &str = "solve --piece knight --goal x,y";

#[test]
fn variables_may_stand_in_pieces_prices_and_later_ranges() {
    let value = |words: &str| json(&table(words))["value"].clone();
    let leapers = value("solve --piece leaper:a,b --board 5x5 --goal 4,4 --over a=2..3,b=2..4");
    assert_eq!(leapers, json!([["2", "4", "4"], ["4", null, null]]));
    assert_eq!(
        value("solve --piece wazir --board 1x9 --goal 0,3 --cost R:2p --over p=0..2"),
        json!(["0", "6", "12"])
    );
    assert_eq!(
        value(&format!("{KNIGHT} --over x=0..2,y=1..x")),
        json!([[], ["2"], ["1", "4"]])
    );
    assert_eq!(
        value("reach --piece king --board xxy --over x=3..4,y=3..3"),
        json!([["9"], ["12"]])
    );
}

#[test]
fn columns_come_by_their_heading_or_in_an_order_that_the_query_gives() {
    let one_way = "solve --piece steps:1,0;0,2 --board nxm --goal n-1,m-1";
    let value = |words: &str, text| with_file(words, "at", text).map(|json| json["value"].clone());
    assert_eq!(value(one_way, "m,n\n5,2"), Ok(json!(["3"])));
    assert_eq!(
        value(&format!("{one_way} --variables n,m"), "2 5"),
        Ok(json!(["3"]))
    );
    assert_eq!(
        value("solve --piece block:1xaxb --goal 0,c", "1 2 3"),
        Ok(json!(["2"]))
    );
    for (words, order) in [
        (one_way, "n,m"),
        ("solve --piece wazir --goal -y,x", "y,x"),
        ("solve --piece wazir --board 9x2y+x --goal 0,0", "y,x"),
        ("solve --piece leaper:q,1 --goal 0,p", "q,p"),
        ("reach --piece king --board nxn --within k", "n,k"),
    ] {
        for (key, text) in [("at", "2 5"), ("expect", "2 5 3")] {
            let error = with_file(words, key, text).unwrap_err();
            assert!(
                error.contains(&format!("`variables` as {order}")),
                "{error}"
            );
        }
    }
    for (ranges, text) in [
        ("--over n=2,m=5", "2 5 3"),
        ("--over n=2,m=5 --variables m,n", "5 2 3"),
        ("--over n=2,m=5", "moves m n\n3 5 2"),
    ] {
        let compared = with_file(&format!("{one_way} {ranges}"), "expect", text);
        assert_eq!(compared.unwrap()["matches"], true, "{ranges}");
    }
}

#[test]
fn an_invalid_entry_stops_the_table_unless_it_has_a_value() {
    let words = format!("{KNIGHT} --board 3x3 --over x=2..3,y=1..2");
    assert!(
        table(&words)
            .run()
            .unwrap_err()
            .to_string()
            .starts_with("at x = 3, y = 1: goal")
    );
    assert_eq!(
        json(&table(&words).set("invalid", 99))["value"],
        json!([["1", "4"], ["99", "99"]])
    );
    assert_eq!(
        json(&table(&words).set("invalid", -1))["value"],
        json!([["1", "4"], [null, null]])
    );
}

#[test]
fn a_long_list_agrees_with_its_entries_asked_alone() {
    let entries: Vec<[i64; 4]> = (0..3000)
        .map(|n| [n % 7, n * n % 11, n * 37 % 101, n % 13])
        .collect();
    let lines: String = entries
        .iter()
        .map(|[a, b, x, y]| format!("{a} {b} {x} {y}\n"))
        .collect();
    for (board, start, goal) in [
        ("plane", "a,b", "x,y"),
        ("quadrant", "x,y", "1,1"),
        ("quadrant", "2,1", "x,y"),
        ("x+1xy+1", "a,b", "x,y"),
        ("9x9", "a,b", "y,a"),
    ] {
        let words = format!(
            "solve --piece knight --board {board} --start {start} --goal {goal} --invalid 999"
        );
        let listed = table(&words)
            .set("variables", "a,b,x,y")
            .set("at", &lines)
            .run()
            .unwrap();
        for (entry, [a, b, x, y]) in listed.entries().unwrap().iter().zip(&entries).step_by(37) {
            let alone = table(&words)
                .set("over", format!("a={a},b={b},x={x},y={y}"))
                .set("engine", "flood");
            assert_eq!(
                entry,
                &alone.run().unwrap().entries().unwrap()[0],
                "{words} at {a} {b} {x} {y}"
            );
        }
    }
}

#[test]
fn an_expected_file_can_give_the_entries() {
    assert_eq!(
        with_file(KNIGHT, "expect", "1 2 1\n2 2 4\n").unwrap()["matches"],
        true
    );
    assert_eq!(
        with_file(KNIGHT, "expect", "1 2 1\n2 2 2\n").unwrap()["matches"],
        false
    );
    let damaged = with_file(KNIGHT, "expect", "1 2 1\n#DIV/0! 2 4\n").unwrap_err();
    assert!(damaged.contains(":2: `#DIV/0!`"), "{damaged}");
}
