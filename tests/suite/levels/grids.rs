//! Other people's grids and `convert`, through the program.

use std::fs;

use serde_json::{Value, json};

use super::{files, run};

const NUMBERS: [&str; 7] = [
    "tests/levels/numbers.txt",
    "--piece",
    "wazir",
    "--skip-lines",
    "1",
    "--legend",
    "0=none 1=floor -1=ice 2=start 3=goal",
];

fn solved(level: &str) -> Value {
    run("solve --json -", &[], level).each("value")
}

#[test]
fn a_converted_grid_is_the_same_level() {
    assert_eq!(
        run("solve --json", &NUMBERS, "").each("value"),
        json!(["5"])
    );
    for command in ["convert", "convert --to json"] {
        assert_eq!(
            solved(&run(command, &NUMBERS, "").out),
            json!(["5"]),
            "{command}"
        );
    }
    let placed = "convert - --piece king --origin 1 --start 1,2 --goal 1,4 --legend 0=floor";
    assert_eq!(solved(&run(placed, &[], "0 0 0 0").out), json!(["2"]));
    let off_the_map = run("convert - --piece king --goal 5,5", &[], "S..");
    assert_eq!((off_the_map.code, &*off_the_map.out), (2, ""));
    let stream = run("convert --to json tests/levels/poj3322.txt", &[], "").out;
    assert_eq!(solved(&stream), json!(["4", "3", null]));
}

#[test]
fn json_gives_a_game_the_par_and_a_solution() {
    for file in files("examples/levels") {
        let text = run("convert --to json", &[&file], "").out;
        let level: Value = serde_json::from_str(&text).unwrap();
        let solution = level["solution"].as_str().unwrap();
        let verified = run("verify --json --shortest - --route", &[solution], &text);
        assert_eq!(
            verified.each("value"),
            json!([level["par"].to_string()]),
            "{file}"
        );
    }
    let two_starts = "piece = 'wazir'\npar = 9\nmap = 'S...S.G'\n[meta]\nauthor = 'me'";
    let converted = run("convert --to json -", &[], two_starts);
    let level: Value = serde_json::from_str(&converted.out).unwrap();
    assert_eq!(level["start"], json!([[0, 0], [0, 4]]));
    assert_eq!(level["solution_from"], json!([0, 4]));
    assert_eq!(level["meta"], json!({ "author": "me" }));
    assert_eq!(solved(&converted.out), json!(["2"]));
    assert!(level["par"] == 2 && converted.err.contains("`par` was wrong"));
}

#[test]
fn meta_is_converted_whole_or_refused() {
    let json =
        |meta: &str| format!(r#"{{"format": "piecewalk-level", "grid": ["SG"], "meta": {meta}}}"#);
    let toml = |meta: &str| format!("map = 'SG'\n[meta]\n{meta}");
    let odd = r#"{"by": null, "id": 12345678901234567890123}"#;
    assert!(
        run("convert --to json -", &[], &json(odd))
            .out
            .contains(odd)
    );

    let typed = "made = 2024-05-01T10:00:00Z\nid = 12345678901234567890123\nx = [0x10, +0.10, { 'a b' = true }]";
    let converted = r#"{"made":"2024-05-01T10:00:00Z","id":12345678901234567890123,"x":[16,0.10,{"a b":true}]}"#;
    let out = run("convert --to json -", &[], &toml(typed)).out;
    assert!(out.contains(converted), "{out}");

    let plain = r#"{"z":"two\nlines","a b":[1.50,-7,1e3,{"ok":false}],"empty":{}}"#;
    let as_toml = run("convert -", &[], &json(plain)).out;
    let back = run("convert --to json -", &[], &as_toml).out;
    assert!(back.contains(plain), "{back}");

    for (command, level) in [
        ("convert -", json(r#"{"by": [null]}"#)),
        ("convert -", json(r#"{"id": 12345678901234567890}"#)),
        ("convert --to json -", toml("limit = inf")),
    ] {
        let refused = run(command, &[], &level);
        assert_eq!((refused.code, &*refused.out), (2, ""), "{level}");
        assert!(refused.err.contains("as a string"), "{}", refused.err);
    }
}

#[test]
fn a_lying_start_and_goal_survive_conversion() {
    let lying = "piece = 'block:1x1x2'\nmap = 'SS.GG'";
    let converted = run("convert --to json -", &[], lying).out;
    assert_eq!(
        [solved(lying), solved(&converted)],
        [json!(["2"]), json!(["2"])]
    );
}

#[test]
fn shared_tiles_are_found_from_the_levels_folder_unless_files_are_off() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        path.display().to_string()
    };
    let tiles = write("tiles.toml", "[tiles]\n'~' = { ice = true }");
    let text = "piece = 'wazir'\nmap = 'S~~G'\ntiles_from = 'tiles.toml'";
    let level = write("level.toml", text);
    assert_eq!(run("solve --value", &[&level], "").out, "1\n");

    let by_level = run(
        "solve --no-files -",
        &[],
        &text.replace("tiles.toml", &tiles),
    );
    let by_query = run(
        "solve --no-files --piece wazir --map S~~G --tiles-from",
        &[&tiles],
        "",
    );
    for refused in [by_level, by_query] {
        assert!(
            refused.code == 2 && refused.err.contains("no_files"),
            "{}",
            refused.err
        );
    }

    write("diary.txt", "my secret");
    fs::create_dir(folder.path().join("inner")).unwrap();
    let prying = write(
        "inner/level.toml",
        &text.replace("tiles.toml", "../diary.txt"),
    );
    let refused = run("solve", &[&prying], "");
    assert!(
        refused.code == 2 && !refused.err.contains("secret"),
        "{}",
        refused.err
    );
}

#[test]
fn the_map_key_takes_a_legend() {
    let query = json!({
        "ask": "solve", "piece": "king", "goal": [2, 2],
        "map": [[0, 0, 0], [1, 1, 0], [1, 1, 0]], "legend": { "0": "floor", "1": "none" },
    });
    assert_eq!(
        run("batch", &[], &query.to_string()).each("value"),
        json!(["3"])
    );
    assert_eq!(run("solve --value --map", &NUMBERS, "").out, "5\n");
    let no_map = run("solve --piece king --goal 1,1 --legend 0=floor", &[], "");
    assert!(no_map.code == 2 && no_map.err.contains("needs a map"));
}

#[test]
fn a_movingai_map_comes_with_a_warning() {
    let solved = run(
        "solve --piece king --goal 3,5 tests/levels/movingai.map",
        &[],
        "",
    );
    assert_eq!(solved.err.matches("cuts corners").count(), 1);
}
