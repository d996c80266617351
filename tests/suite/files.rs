//! What the program does to files, pipes and its own limits, as a shell shows it.

use std::path::Path;
use std::process::Command;

/// Runs a script in a folder that has `level.toml`. It gives all that was printed.
fn shell(script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        "examples/levels/drawbridges.toml",
        folder.path().join("level.toml"),
    )
    .unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_piecewalk")).parent().unwrap();
    let script = format!("PATH='{}':$PATH; exec 2>&1; {script}", programs.display());
    let output = Command::new("bash")
        .args(["-c", &script])
        .current_dir(folder.path())
        .output();
    String::from_utf8_lossy(&output.unwrap().stdout)
        .trim_end()
        .into()
}

#[test]
fn a_verdict_outlives_its_reader() {
    let closed = "mkfifo pipe; exec 4<>pipe 3>pipe 4<&-";
    let code = |command: &str| shell(&format!("{closed}; {command} >&3; echo $?"));
    let false_claim = "(echo 'par = 1'; grep -v ^par level.toml) > false.toml";
    assert_eq!(code("piecewalk check level.toml level.toml"), "0");
    assert_eq!(
        code(&format!(
            "{false_claim}; piecewalk check level.toml false.toml"
        )),
        "1"
    );
    assert_eq!(code("piecewalk verify level.toml --route U"), "1");
    assert_eq!(
        code(r#"echo '{"ask": "check", "level": "level.toml"}' | piecewalk batch"#),
        "3"
    );
    assert_eq!(
        code("piecewalk table reach --piece king --within n --over n=0..1e18"),
        "0"
    );
}

#[test]
fn an_output_replaces_no_input_and_no_file_of_another_kind() {
    let files = "echo '[tiles]' > tiles.toml; (echo 'tiles_from = \"tiles.toml\"'; cat level.toml) > tiled.toml; \
                 sed 's/par = 32/par = 1/' level.toml > stale.toml; ln -s level.toml link.svg; \
                 echo '{\"par\": 3}' > own.json; echo text | tee own.png > own.html; : > holes";
    for arguments in [
        "level.toml --export level.toml",
        "level.toml --export link.svg",
        "level.toml --draw link.svg",
        "--export level.toml tiled.toml",
        "tiled.toml --export tiles.toml",
        "- --export level.toml < level.toml",
        "- --export /dev/stdin < level.toml",
        "level.toml --blocked @holes --export holes",
        "stale.toml --update --export own.json",
        "level.toml --draw own.png",
        "level.toml --draw own.html",
    ] {
        let script = format!(
            "{files}; before=$(cat *); piecewalk check {arguments} 2>&1 | grep -c 'would be lost'; \
             [ \"$before\" = \"$(cat *)\" ] || echo changed"
        );
        assert_eq!(shell(&script), "1", "{arguments}");
    }
}

#[test]
fn an_output_replaces_its_own_kind_or_an_empty_file() {
    for output in [
        "--export a",
        "--draw a.svg",
        "--draw a.png",
        "--draw a.html",
    ] {
        let check = format!("piecewalk check level.toml {output} >/dev/null; echo $?");
        let name = output.split_once(' ').unwrap().1;
        assert_eq!(
            shell(&format!(": > {name}; {check}; {check}")),
            "0\n0",
            "{output}"
        );
    }
}

#[test]
fn a_flag_is_not_taken_for_a_path() {
    let script = "piecewalk check level.toml --export --unique 2>/dev/null; echo $?; ls -A";
    assert_eq!(shell(script), "2\nlevel.toml");
}

#[test]
fn saving_keeps_the_mode_and_the_owner_and_spares_a_read_only_file() {
    let stale = "sed -i 's/par = 32/par = 1/' level.toml";
    let update =
        "piecewalk check level.toml --update 2>&1 | grep -c read-only; grep ^par level.toml";
    assert_eq!(
        shell(&format!("{stale}; chmod 444 level.toml; {update}")),
        "1\npar = 1"
    );
    // Only root may give a file away.
    let script = format!(
        "{stale}; chown 12:34 level.toml 2>/dev/null; chmod 640 level.toml; \
         about() {{ ls -n level.toml | cut -d' ' -f1-4; }}; before=$(about); {update}; \
         [ \"$before\" = \"$(about)\" ] || echo changed"
    );
    assert_eq!(shell(&script), "0\npar = 32");
}

#[test]
fn standard_output_is_appended_to() {
    for target in ["-", "/dev/stdout"] {
        let script = format!(
            "echo first > log; piecewalk check level.toml --export {target} >> log 2>/dev/null; \
             head -c 12 log; tail -1 log; ls"
        );
        assert_eq!(
            shell(&script),
            "first\n{\"par\"]}\nlevel.toml\nlog",
            "{target}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_write_leaves_nothing() {
    let killed = "(ulimit -f 1; exec piecewalk check level.toml --export old) >/dev/null";
    let hints = r#"{"par":0,"states":[]}"#;
    let script =
        format!("echo '{hints}' > old; {{ {killed}; }} 2>/dev/null; echo $?; cat old; ls -A");
    assert_eq!(shell(&script), format!("153\n{hints}\nlevel.toml\nold"));
}

/// A folder `pack`, with files of numbers inside and beside it.
const PACK: &str = "mkdir -p pack/inner; echo '4711,4712' | tee secret.txt > pack/own.txt; \
                    ln -s ../secret.txt pack/link.txt; ln -s .. pack/up";

#[test]
fn a_level_names_lists_only_under_the_root() {
    let solved = |path: &str, arguments: &str| {
        let level = format!("piece = 'king'\nboard = '9999x9999'\ngoal = '@{path}'");
        shell(&format!(
            "{PACK}; echo \"{level}\" > pack/inner/level.toml; piecewalk solve {arguments} --value"
        ))
    };
    let level = "pack/inner/level.toml";
    for path in [
        "../../secret.txt",
        "../link.txt",
        "../up/secret.txt",
        "$PWD/secret.txt",
        "../../absent",
    ] {
        for arguments in [level, "pack"] {
            let printed = solved(path, arguments);
            assert!(
                printed.contains("outside the level's folder"),
                "{path}: {printed}"
            );
        }
    }
    assert!(solved("../own.txt", level).contains("`root`"));
    assert!(solved("../own.txt", "pack").ends_with("4712"));
    assert_eq!(solved("../link.txt", &format!("{level} --root .")), "4712");
    assert!(solved("absent", level).contains("cannot read"));
    let own_root = shell("echo 'root = \"/\"' > own.toml; piecewalk solve own.toml");
    assert!(own_root.contains("cannot stand in a level"), "{own_root}");
}

#[test]
fn a_file_from_outside_the_root_is_never_quoted() {
    for (line, path) in [
        ("piece = '../secret.toml'", "pack/level.toml"),
        ("tiles_from = '../secret.txt'", "pack/level.toml"),
        ("map = 'S.G'", "pack"),
    ] {
        let printed = shell(&format!(
            "{PACK}; cp secret.txt secret.toml; ln -s ../secret.txt pack/link.toml; \
             echo \"{line}\" > pack/level.toml; piecewalk reach {path} --within 1"
        ));
        assert!(
            printed.contains("is not shown") && !printed.contains("4711"),
            "{printed}"
        );
    }
}

#[test]
fn a_route_names_a_file_only_in_its_own_key() {
    let verified = |arguments: &str| {
        shell(&format!(
            "echo R R > jury; piecewalk verify --piece wazir --value {arguments}"
        ))
    };
    assert_eq!(verified("--route-file jury"), "2");
    assert_eq!(verified("--route-file - --draw a.svg < jury"), "2");
    assert!(verified("--route=@jury").contains("--route-file"));
    assert!(verified("--route R --route-file jury").contains("exclude each other"));
}

#[test]
fn a_compass_diagonal_is_refused_where_it_could_be_one_move() {
    let verify = |piece| {
        shell(&format!(
            "piecewalk verify --piece {piece} --route 'N NE' --value"
        ))
    };
    assert!(verify("king").contains("`NE` may be one move or two; write -1,1"));
    assert_eq!(verify("wazir"), "3");
}

#[test]
fn a_picture_of_several_levels_holds_no_path() {
    for picture in ["a.html", "a.svg"] {
        let script = format!(
            "mkdir private; grep -v ^title level.toml | tee private/one.toml > private/two.toml; \
             piecewalk check \"$PWD\"/private --draw {picture} >/dev/null; \
             grep -c private {picture}; grep -c -m1 two {picture}"
        );
        assert_eq!(shell(&script), "0\n1", "{picture}");
    }
}

#[test]
fn no_line_of_a_batch_undoes_no_files() {
    let line = r#"{"ask": "solve", "level": "level.toml", "no_files": false}"#;
    assert!(
        shell(&format!("echo '{line}' | piecewalk batch --no-files")).contains(r#""cause":"file""#)
    );
}

#[test]
fn streams_may_be_utf16() {
    let piped = |text: &str, command: &str| {
        shell(&format!(
            "echo '{text}' | iconv -f utf-8 -t utf-16 | piecewalk {command}"
        ))
    };
    assert_eq!(piped("4 4", "classic dice-rotation"), "12");
    assert_eq!(
        piped(
            "2 2",
            "table solve --piece knight --goal x,y --at - --value"
        ),
        "4"
    );
    let line = r#"{"id": "𝄞", "ask": "reach", "piece": "rook", "board": "2x2"}"#;
    assert!(piped(line, "batch").starts_with(r#"{"id":"𝄞","value":"4""#));
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_a_refusal() {
    let inputs = "head -c 10000000 /dev/zero | tr '\\0' R > route; seq -f '1,%.0f' 1000000 > walls";
    let limited =
        |command: &str| format!("(ulimit -v 120000; piecewalk {command} >/dev/null 2>&1; echo $?)");
    let route = limited("verify --piece wazir --route-file route");
    let walls = limited("reach --piece king --within 1 --blocked @walls --max-memory 20MiB");
    assert_eq!(shell(&format!("{inputs}; {route}; {walls}")), "3\n3");
}

/// The search from both ends finds another route here than one search does.
#[cfg(target_os = "linux")]
#[test]
fn with_little_address_space_one_search_runs_alone() {
    let digits = "seq 150000 | tr -d '\\n' | head -c 360000 | fold -w 600 > digits";
    let solve = "piecewalk solve digits --numbers cost --piece king --goal 599,599";
    let printed = shell(&format!(
        "{digits}; {solve}; {solve} --max-memory 8MiB; (ulimit -v 120000; {solve})"
    ));
    let [paired, alone, limited] = Vec::from_iter(printed.lines())[..] else {
        panic!("{printed}");
    };
    assert_ne!(paired, alone);
    assert_eq!(limited, alone);
}

#[test]
fn a_package_keeps_to_its_limits() {
    let package =
        "piecewalk package solve --piece king --goal x,y --over x=0..1e9,y=0..1e9 --out p";
    let text = shell(&format!(
        "{package} --cases 1e5+1; echo $?; {package} --cases 1e5 --max-memory 1MiB; echo $?; ls"
    ));
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[0].ends_with("give at most 100000"), "{text}");
    assert!(lines[2].contains("the list of cases needs"), "{text}");
    assert_eq!([lines[1], lines[3], lines[4]], ["3", "3", "level.toml"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_would_swell_past_the_memory_is_refused_before_it_is_parsed() {
    let lines = |line: &str, count: u32| format!("yes '{line}' | head -n {count}");
    let list = |head: &str, tail: &str| {
        format!("echo '{head}'; {}; echo '{tail}'", lines("[1,1],", 500_000))
    };
    for file in [
        lines(".", 4_000_000),
        list("blocked = [", "]"),
        list(r#"{"format": "piecewalk-level", "blocked": ["#, "[1,1]]}"),
    ] {
        let solve = "ulimit -v 120000; piecewalk solve big --piece king --goal 0,0";
        let printed = shell(&format!("({file}) > big; {solve}"));
        assert!(
            printed.starts_with("limit: big: the system has no more"),
            "{printed}"
        );
    }
}

#[test]
fn a_folder_is_checked_in_natural_order() {
    let script = "mkdir pack; for n in 10 9; do cp level.toml pack/$n.toml; done; \
                  piecewalk check pack | head -3 | cut -c 1-26";
    assert_eq!(
        shell(script),
        "level         verdict  par\npack/9.toml   ok        32\npack/10.toml  ok        32"
    );
}

#[test]
fn every_level_below_a_folder_is_checked() {
    let files = "mkdir -p pack/world/deep pack/.git; cp level.toml pack/.git/old.toml; \
                 piecewalk convert level.toml --to json > pack/world/1.JSON; \
                 sed 's/par = 32/par = 1/' level.toml > pack/world/deep/2.toml; \
                 echo '[tiles]' > pack/tiles.toml; echo '[[move]]' > pack/piece.toml; \
                 echo '[package]' > pack/Cargo.toml; echo '{}' > pack/data.json; echo SG > pack/map.txt";
    let printed = shell(&format!(
        "{files}; piecewalk check pack | cut -c 1-29 | head -3"
    ));
    assert_eq!(
        printed,
        "note: passed over as no level files: pack/.git, pack/Cargo.toml, pack/data.json, pack/map.txt; \
         a folder gives only TOML and JSON levels, so name a map's own file\n\
         level                   verdi\n\
         pack/world/1.JSON       ok   \n\
         pack/world/deep/2.toml  fault"
    );
    let mistyped = "mkdir pack; cp level.toml pack; printf 'mpa = \"SG\"\\n[tiles]' > pack/2.toml";
    assert_eq!(
        shell(&format!("{mistyped}; piecewalk check pack >/dev/null")),
        "note: passed over as no level files: pack/2.toml"
    );
    let broken = "mkdir pack; cp level.toml pack; echo 'map = ' > pack/broken.toml";
    assert_eq!(
        shell(&format!(
            "{broken}; piecewalk check pack >/dev/null 2>&1; echo $?"
        )),
        "2"
    );
}

#[test]
fn a_level_may_name_the_question_of_a_table() {
    let level = "printf 'piece = \"king\"\\nof = \"reach\"\\nwithin = \"n\"' > own.toml";
    assert_eq!(
        shell(&format!("{level}; piecewalk table own.toml --over n=1")),
        "1 9"
    );
}
