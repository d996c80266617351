//! The three founding problems, as a judge gives them.

use std::fs::{self, File};
use std::process::Command;
use std::sync::Arc;

use piecewalk::{Query, Session, classic};
use piecewalk_core::budget::Budget;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::board::Board;
use piecewalk_core::model::rolling;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::plan::{Cache, Engine, Planner};
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_core::rules::purpose::Purpose;
use tempfile::TempDir;

use crate::boards::{Dice, Grid};
use crate::handwritten::{self, Search};
use crate::measure::{answered, at_least, at_most, heading, in_turns, memory, row, time, timed};

const BISHOP_CASES: usize = 500_000;
const BLOCK_CASES: usize = 1_000_000;
/// So many of the block's cases are also searched, to check the table's answers.
const SEARCHED_CASES: usize = 1000;
const SMALL_SIDE: u64 = 100;
const LARGEST: u64 = 1_000_000_000_000_000_000;

/// The rows and columns, the start, and the goal.
type BlockCase = [u64; 6];

pub fn run() {
    heading(&["Work", "piecewalk", "Measure (target)"]);
    let judge = Judge::new();
    bishop(&judge);
    dice_rotation();
    huge_blocks(&judge);
    small_blocks(&judge);
    knight_starts(&judge);
    rectangle_formulas();
}

/// A folder with the cases, and the C program that only reads them.
struct Judge(TempDir);

impl Judge {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("read_cases.c");
        fs::write(&source, include_str!("read_cases.c")).unwrap();
        let mut compiler = Command::new("cc");
        compiler.arg("-O2").arg(&source);
        compiler.arg("-o").arg(folder.path().join("read_cases"));
        assert!(compiler.status().unwrap().success());
        Self(folder)
    }

    /// The output of a command, and its seconds.
    fn run(&self, command: &mut Command, input: &str) -> (String, f64) {
        let [cases, output] = ["cases", "output"].map(|name| self.0.path().join(name));
        fs::write(&cases, input).unwrap();
        let ((), seconds) = timed(|| {
            command.stdin(File::open(&cases).unwrap());
            command.stdout(File::create(&output).unwrap());
            assert!(command.status().unwrap().success());
        });
        (fs::read_to_string(&output).unwrap(), seconds)
    }

    fn classic(&self, problem: &str, input: &str) -> (String, f64) {
        let mut program = Command::new(env!("CARGO_BIN_EXE_piecewalk"));
        self.run(program.args(["classic", problem]), input)
    }

    fn reading(&self, arguments: &[&str], input: &str) -> f64 {
        let mut reader = Command::new(self.0.path().join("read_cases"));
        self.run(reader.args(arguments), input).1
    }
}

/// A number from 1 on, with up to so many digits.
fn of_any_size(dice: &mut Dice, most_digits: u64) -> u64 {
    let digits = 1 + dice.below(most_digits) as u32;
    1 + dice.below(10_u64.pow(digits))
}

fn bishop(judge: &Judge) {
    let mut dice = Dice::new(4);
    let mut input = format!("{BISHOP_CASES}\n");
    let mut expected = String::new();
    for _ in 0..BISHOP_CASES {
        let [rows, cols, moves] = [(); 3].map(|()| of_any_size(&mut dice, 9));
        let [row, col] = [rows, cols].map(|side| 1 + dice.below(side));
        input += &format!("{rows} {cols} {row} {col} {moves}\n");
        let reach = classic::bishop_reach(rows, cols, (row, col), moves).unwrap();
        expected += &format!("{reach}\n");
    }
    assert!(judge.classic("bishop", &input).0 == expected);
    let [ours, reading] = in_turns(
        || judge.classic("bishop", &input).1,
        || judge.reading(&[], &input),
    );
    row(&[
        "`classic bishop`, 500,000 cases, against C that only reads and prints",
        &time(ours),
        &at_most(ours / reading, "x the time", 1.0),
    ]);
}

fn dice_rotation() {
    let mut dice = Dice::new(4);
    let goals = Vec::from_iter((0..100).map(|_| LARGEST - dice.below(1 << 59)));
    let ((), seconds) = timed(|| {
        for pair in goals.chunks(2) {
            assert_eq!(classic::the_count(4, pair[0]), Ok(pair[0] + 3));
            assert_eq!(classic::the_count(pair[0], pair[1]), Ok(2));
        }
    });
    row(&[
        "DiceRotation, one case near 10^18",
        &time(seconds / 100.0),
        &at_most(seconds * 1e4, " µs", 50.0),
    ]);
}

fn lines(cases: &[BlockCase]) -> String {
    let line = |case: &BlockCase| case.map(|number| number.to_string()).join(" ") + "\n";
    cases.iter().map(line).collect()
}

/// The last lines of the output, which come from the table.
fn last_answers(output: &str) -> Vec<Option<u128>> {
    let answers = Vec::from_iter(output.lines().map(|line| line.parse().ok()));
    assert_eq!(answers.len(), BLOCK_CASES);
    answers[BLOCK_CASES - SEARCHED_CASES..].to_vec()
}

/// Each case from a cold cache, as the first call of `min_moves` answers it.
fn searched(cases: &[BlockCase], engine: Engine) -> Vec<Option<u128>> {
    let block = Arc::new(Compiled::new(
        Setup::of(rolling::block([1, 1, 3])),
        Purpose::Routes,
    ));
    let search = |case: &BlockCase| {
        let [rows, cols, row, col, goal_row, goal_col] = case.map(i128::from);
        let board = Board::open(Rect::sized(Square::default(), rows, cols));
        let problem = Problem::new(block.clone(), board, Square::new(row, col));
        let goal = Square::new(goal_row, goal_col).into();
        let mut cache = Cache::default();
        let solved =
            Planner::new(&mut cache, &Budget::default(), engine).least_cost(&problem, &goal);
        solved.unwrap().value.ok().map(|best| best.cost)
    };
    cases.iter().map(search).collect()
}

fn huge_blocks(judge: &Judge) {
    let mut dice = Dice::new(5);
    // A quarter of the sides are narrow, and two thirds of the coordinates are near an edge.
    let mut axis = || {
        let side = match dice.below(4) {
            0 => 1 + dice.below(9),
            1 => of_any_size(&mut dice, 18),
            _ => LARGEST - dice.below(LARGEST / 2),
        };
        let [start, goal] = [(); 2].map(|()| match dice.below(3) {
            0 => dice.below(side.min(6)),
            1 => side - 1 - dice.below(side.min(6)),
            _ => dice.below(side),
        });
        [side, start, goal]
    };
    let case = |_| {
        let [rows, row, goal_row] = axis();
        let [cols, col, goal_col] = axis();
        [rows, cols, row, col, goal_row, goal_col]
    };
    let cases = Vec::from_iter((0..BLOCK_CASES).map(case));
    let input = lines(&cases);
    let ours = || judge.classic("rolling-block", &input);
    let (output, _) = ours();
    let [ours, reading] = in_turns(|| ours().1, || judge.reading(&["block"], &input));
    let last = &cases[BLOCK_CASES - SEARCHED_CASES..];
    assert!(last_answers(&output) == searched(last, Engine::Quadtree));
    row(&[
        "`classic rolling-block`, 10^6 cases up to 10^18, against C that only reads and prints",
        &time(ours),
        &at_most(ours / reading, "x the time", 1.5),
    ]);
}

fn small_blocks(judge: &Judge) {
    let mut dice = Dice::new(3);
    let case = |_| {
        let [row, col, goal_row, goal_col] = [(); 4].map(|()| dice.below(SMALL_SIDE));
        [SMALL_SIDE, SMALL_SIDE, row, col, goal_row, goal_col]
    };
    let cases = Vec::from_iter((0..BLOCK_CASES).map(case));
    let last = &cases[BLOCK_CASES - SEARCHED_CASES..];
    let expected = searched(last, Engine::Auto);
    let grid = Grid::new(SMALL_SIDE as usize, |_, _| true);
    let by_hand = |search: Search| {
        let answer = |case: &BlockCase| {
            let [_, _, row, col, goal_row, goal_col] = case.map(|number| number as usize);
            search(
                &grid,
                grid.index(row, col),
                Some(grid.index(goal_row, goal_col)),
            )
        };
        let (answers, seconds) = timed(|| Vec::from_iter(last.iter().map(answer)));
        assert!(answers == expected);
        seconds
    };
    let [cold, by_hand] = in_turns(
        || timed(|| searched(last, Engine::Auto)).1,
        || by_hand(handwritten::BLOCK[0]).min(by_hand(handwritten::BLOCK[1])),
    )
    .map(|seconds| seconds / SEARCHED_CASES as f64);
    row(&[
        "RollingBlock, 100 x 100, one case from cold, against a hand-written search",
        &time(cold),
        &at_least(by_hand / cold, "x", 3.0),
    ]);
    let (output, seconds) = judge.classic("rolling-block", &lines(&cases));
    assert!(last_answers(&output) == expected);
    let each = seconds / BLOCK_CASES as f64;
    row(&[
        "The same, for each of 10^6 cases, with reading, printing and the proof",
        &time(each),
        &at_least(by_hand / each, "x", 50.0),
    ]);
}

fn knight_starts(judge: &Judge) {
    let mut dice = Dice::new(6);
    let start = |_| [(); 2].map(|()| of_any_size(&mut dice, 18) - 1);
    let starts = Vec::from_iter((0..BLOCK_CASES).map(start));
    let line = |[row, col]: &[u64; 2]| format!("{row} {col}\n");
    let input: String = starts.iter().map(line).collect();

    let mut program = Command::new(env!("CARGO_BIN_EXE_piecewalk"));
    program.args(["table", "solve", "--piece", "knight", "--board", "quadrant"]);
    program.args(["--start", "x,y", "--goal", "0,0", "--value", "--at"]);
    program.arg(judge.0.path().join("cases"));
    let (output, ours) = judge.run(&mut program, &input);

    let mut session = Session::new();
    let last = &starts[BLOCK_CASES - SEARCHED_CASES..];
    for (answer, [row, col]) in last_answers(&output).into_iter().zip(last) {
        let query = format!(
            r#"{{"ask": "solve", "piece": "knight", "board": "quadrant", "no_route": true,
                "goal": [{row}, {col}], "engine": "quadtree"}}"#
        );
        let searched = session.run(&Query::from_json(&query).unwrap()).unwrap();
        assert_eq!(answer, searched.to_u128());
    }
    row(&[
        "`table --at`, 10^6 knight starts on the quadrant, against C that only reads and prints",
        &time(ours),
        &at_most(
            ours / judge.reading(&["squares"], &input),
            "x the time",
            1.5,
        ),
    ]);
}

fn rectangle_formulas() {
    let pieces = [
        ("king", r#""piece": "king""#),
        ("knight", r#""piece": "knight""#),
        ("1x1x2 block", r#""piece": "block:1x1x2""#),
        ("1x1x3 block", r#""piece": "block:1x1x3""#),
        ("die, 1 on top", r#""piece": "die", "end_pose": "top=1""#),
        (
            "die, as it began",
            r#""piece": "die", "end_pose": "top=1,south=2""#,
        ),
    ];
    for (name, keys) in pieces {
        let query = format!(
            r#"{{"ask": "formula", "of": "solve", {keys},
                "board": "nxm", "start": ["a", "b"], "goal": ["x", "y"]}}"#
        );
        let (answer, seconds) = answered(&query);
        assert!(answer.to_json().contains(r#""proved""#));
        let measures = [
            at_most(seconds, " s", 2.0),
            memory(&query, 1e6, " MB", 200.0),
        ];
        let work = format!("`formula solve` on any rectangle: {name}");
        row(&[&work, &time(seconds), &measures.join(", ")]);
    }
}
