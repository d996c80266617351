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
fn an_output_never_replaces_an_input() {
    for output in [
        "--export level.toml",
        "--export link.svg",
        "--draw link.svg",
    ] {
        let script = format!(
            "cp level.toml copy; ln -s level.toml link.svg; \
             piecewalk check level.toml {output} 2>&1 | grep -c 'would be lost'; cmp level.toml copy"
        );
        assert_eq!(shell(&script), "1", "{output}");
    }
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
    let script = format!("echo kept > old; {{ {killed}; }} 2>/dev/null; cat old; ls -A");
    assert_eq!(shell(&script), "kept\nlevel.toml\nold");
}

#[test]
fn a_level_cannot_have_a_file_outside_its_folder_quoted() {
    let script = |path: &str| {
        format!(
            "mkdir pack; echo 'secret 1' | tee note.txt > pack/own.txt; ln -s ../note.txt pack/link.txt; \
             printf 'piece = \"king\"\\nblocked = \"@{path}\"' > pack/level.toml; \
             piecewalk reach pack/level.toml --within 1"
        )
    };
    for path in ["../note.txt", "link.txt"] {
        let printed = shell(&script(path));
        assert!(
            printed.contains("outside the level's folder") && !printed.contains("secret"),
            "{printed}"
        );
    }
    assert!(shell(&script("own.txt")).contains("secret"));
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
    let route = limited("verify --piece wazir --route @route");
    let walls = limited("reach --piece king --within 1 --blocked @walls --max-memory 20MiB");
    assert_eq!(shell(&format!("{inputs}; {route}; {walls}")), "3\n3");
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
