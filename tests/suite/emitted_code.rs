//! Runs the code that `formula` emits, at small `n` and at the end of its stated range, against the engines.

use std::fs;
use std::path::Path;
use std::process::Command;

use piecewalk::Ask;

const QUESTIONS: &[&str] = &[
    "reach --piece knight --within n",
    "reach --piece bishop --board nx5n --within 3",
    "solve --piece block:1x1x3 --board nxn --goal n-1,n-1",
    "solve --piece block:1x1x3 --board 3xn+1 --goal 0,n",
    "solve --piece king --goal n,n",
    "solve --piece rook --goal n+1,n+1",
    "reach --piece wazir --within n+1e10",
    "count --piece wazir --directions DR --goal n,6",
    "count --piece king --board 3x3 --length n",
    "count --piece knight --board 4x4 --goal 0,0 --length n-2",
];

struct Case {
    code: String,
    /// Each `n` with the engines' answer.
    samples: Vec<(u128, String)>,
}

/// The range that the code's first line states.
fn stated_range(code: &str) -> (u128, Option<u128>) {
    let words = code
        .lines()
        .next()
        .unwrap()
        .split(' ')
        .map(|word| word.trim_end_matches('.'));
    let mut numbers = words.filter_map(|word| {
        if word == "10^18" {
            Some(10u128.pow(18))
        } else {
            word.parse().ok()
        }
    });
    (numbers.next().unwrap(), numbers.next())
}

fn cases(language: &str) -> Vec<Case> {
    let case = |&words: &&str| {
        let formula =
            crate::typed::json(&crate::typed::query(Ask::Formula, words).set("emit", language));
        let code = formula["code"].as_str().unwrap().to_owned();
        let (first, last) = stated_range(&code);
        // Larger n would take some of the questions' own numbers past 10^18.
        let typeable = if formula["kind"] == "recurrence" {
            300
        } else {
            2 * 10u128.pow(17)
        };
        let last = last.map_or(typeable, |last| last.min(typeable));
        let samples = [(first, first + 20), (last - 4, last)]
            .into_iter()
            .flat_map(|(from, to)| {
                (from..).zip(crate::typed::terms(words, &format!("{from}..{to}")))
            });
        Case {
            samples: samples.collect(),
            code,
        }
    };
    QUESTIONS.iter().map(case).collect()
}

fn output(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?} is needed for this test: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Builds one program from every case, and compares the lines that it prints.
fn compare(
    language: &str,
    program: impl Fn(&[Case]) -> String,
    run: impl Fn(&Path, &Path) -> String,
) {
    let (cases, folder) = (cases(language), tempfile::tempdir().unwrap());
    let source = folder.path().join(format!("emitted.{language}"));
    fs::write(&source, program(&cases)).unwrap();
    let printed = run(&source, &folder.path().join("emitted"));
    let mut lines = printed.lines();
    for Case { code, samples } in &cases {
        for (n, value) in samples {
            assert_eq!(lines.next(), Some(value.as_str()), "at n = {n} of\n{code}");
        }
    }
}

fn joined(cases: &[Case], part: impl Fn(usize, &str, String) -> String) -> String {
    let listed = |case: &Case| case.samples.iter().map(|(n, _)| format!("{n},")).collect();
    cases
        .iter()
        .enumerate()
        .map(|(index, case)| part(index, &case.code, listed(case)))
        .collect()
}

#[test]
fn python_agrees_with_the_engines() {
    let program = |cases: &[Case]| {
        joined(cases, |_, code, ns| {
            format!("{code}\nfor n in [{ns}]: print(f(n))\n")
        })
    };
    compare("python", program, |source, _| {
        output(Command::new("python3").arg(source))
    });
}

#[test]
fn cpp_agrees_with_the_engines_and_never_overflows() {
    let program = |cases: &[Case]| {
        let functions = joined(cases, |index, code, _| {
            format!("namespace case{index} {{\n{code}\n}}\n")
        });
        let calls = joined(cases, |index, _, ns| {
            format!(
                "{{ long long ns[] = {{{ns}}}; for (long long n : ns) print(case{index}::f(n)); }}\n"
            )
        });
        format!(
            "#include <cstdio>\n{functions}
            void digits(__int128 x) {{ if (x > 9) digits(x / 10); putchar('0' + x % 10); }}
            void print(__int128 x) {{ if (x < 0) putchar('-'); digits(x < 0 ? -x : x); putchar(10); }}
            int main() {{ {calls} }}"
        )
    };
    compare("cpp", program, |source, binary| {
        output(
            Command::new("c++")
                .args(["-std=c++11", "-Wall", "-Werror", "-ftrapv", "-o"])
                .args([binary, source]),
        );
        output(&mut Command::new(binary))
    });
}

#[test]
fn rust_agrees_with_the_engines_and_never_overflows() {
    let program = |cases: &[Case]| {
        let blocks = joined(cases, |_, code, ns| {
            format!("{{\n{code}\nfor n in [{ns}] {{ println!(\"{{}}\", f(n)); }} }}\n")
        });
        format!("fn main() {{\n{blocks}}}")
    };
    compare("rust", program, |source, binary| {
        output(
            Command::new("rustc")
                .args(["-Dwarnings", "-Coverflow-checks=on", "-o"])
                .args([binary, source]),
        );
        output(&mut Command::new(binary))
    });
}
