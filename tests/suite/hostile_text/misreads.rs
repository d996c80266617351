//! Files that could be read in a way that their writer did not mean get a note or a refusal.

use piecewalk::{Ask, Query};
use serde_json::Value;

use super::Folder;

/// The answer or the refusal, as text in which notes can be found.
fn outcome(query: &Query) -> Value {
    match query.run() {
        Ok(answer) => serde_json::from_str(&answer.to_json()).unwrap(),
        Err(error) => error.to_string().into(),
    }
}

#[test]
fn a_heading_keeps_the_order_of_squares_and_gets_a_note_if_it_suggests_the_other() {
    let folder = Folder::new();
    for (heading, has_note) in [
        ("y,x", true),
        ("X;Y", true),
        ("col,row", true),
        ("wall_column,wall_row", true),
        ("row,col", false),
        ("Columns of the hall", false),
    ] {
        let walls = folder.file(&format!("{heading}\n0,1\n"));
        let solve = Query::new(Ask::Solve).piece("wazir").goal(0, 2);
        let answer = outcome(&solve.set("blocked", format!("@{walls}")));
        assert_eq!(answer["value"], "4", "{heading}");
        let notes = answer["notes"].to_string();
        assert_eq!(notes.contains("taken as the row"), has_note, "{heading}");
    }
}

#[test]
fn no_entry_is_dropped_as_a_heading_or_read_in_another_order() {
    let folder = Folder::new();
    let table = |entries| {
        let table = Query::new(Ask::Table).set("of", "solve").piece("wazir");
        outcome(&table.set("goal", "r,2c").set("at", folder.file(entries)))
    };
    for entries in ["Our cases\nC,R\n1,2\n", "col,row\n1,2\n", "1\n1 2\n"] {
        assert_eq!(table(entries)["value"][0], "4", "{entries}");
    }
    for (entries, cause) in [
        ("R,C\n1,2\n", "give `variables` as r,c"),
        ("row,col\n1,2\n", "give `variables` as r,c"),
        ("c\n1\n", "not the variables"),
        ("first,second\n,1\n1,2\n", "has 1 number"),
        ("1.5,2.5\n1,2\n", "fraction"),
        ("1e99,1e99\n1,2\n", "too large"),
        ("NaN,NaN\n1,2\n", "`NaN` is not a number"),
        ("c,r\nlost,lost\n1,2\n", "`lost` is not a number"),
        ("c,r\r1,2\r", "CR alone"),
    ] {
        let refusal = table(entries).to_string();
        assert!(refusal.contains(cause), "{entries}: {refusal}");
    }
}

#[test]
fn notes_on_a_map_reach_the_answer_however_its_file_is_named() {
    let folder = Folder::new();
    let map = folder.file("NaN,NaN\nS,G\n");
    for (key, value) in [("map", format!("@{map}")), ("level", map)] {
        let answer = outcome(&Query::new(Ask::Solve).piece("wazir").set(key, value));
        assert!(answer["notes"].to_string().contains("title"), "{key}");
    }
}
