//! The closed forms behind Ada Bishop and DiceRotation.

use std::fs::File;
use std::process::Command;

use piecewalk::classic;

use crate::boards::Dice;
use crate::measure::{at_most, heading, row, time, timed};

const CASES: usize = 500_000;

pub fn run() {
    heading(&["Work", "piecewalk", "Measure (target)"]);
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), Dice::new(4));
    let (mut input, mut expected) = (format!("{CASES}\n"), String::new());
    for _ in 0..CASES {
        let [rows, cols, moves] = [(); 3].map(|()| {
            let digits = 1 + dice.below(9) as u32;
            1 + dice.below(10u64.pow(digits))
        });
        let (row, col) = (1 + dice.below(rows), 1 + dice.below(cols));
        input += &format!("{rows} {cols} {row} {col} {moves}\n");
        expected += &format!(
            "{}\n",
            classic::bishop_reach(rows, cols, (row, col), moves).unwrap()
        );
    }
    let [cases, output, source, reader] =
        ["cases", "output", "read_cases.c", "read_cases"].map(|name| folder.path().join(name));
    std::fs::write(&cases, input)
        .and(std::fs::write(&source, include_str!("read_cases.c")))
        .unwrap();
    assert!(
        Command::new("cc")
            .arg("-O2")
            .arg(&source)
            .arg("-o")
            .arg(&reader)
            .status()
            .unwrap()
            .success()
    );
    let seconds = |command: &mut Command| {
        timed(|| {
            assert!(
                command
                    .stdin(File::open(&cases).unwrap())
                    .stdout(File::create(&output).unwrap())
                    .status()
                    .unwrap()
                    .success()
            )
        })
        .1
    };
    let theirs = seconds(&mut Command::new(&reader));
    let ours = seconds(Command::new(env!("CARGO_BIN_EXE_piecewalk")).args(["classic", "bishop"]));
    assert!(std::fs::read_to_string(&output).unwrap() == expected);
    row(&[
        "`classic bishop`, 500,000 cases, against C that only reads and prints",
        &time(ours),
        &at_most(ours / theirs, "x the time", 1.0),
    ]);

    let goals: Vec<u64> = (0..100)
        .map(|_| 1_000_000_000_000_000_000 - dice.below(1 << 59))
        .collect();
    let ((), seconds) = timed(|| {
        for pair in goals.chunks(2) {
            assert_eq!(
                [
                    classic::the_count(4, pair[0]),
                    classic::the_count(pair[0], pair[1])
                ],
                [Ok(pair[0] + 3), Ok(2)]
            );
        }
    });
    row(&[
        "DiceRotation, one case near 10^18",
        &time(seconds / 100.0),
        &at_most(seconds * 1e4, " µs", 50.0),
    ]);
}
