//! Counts and formulas.

use std::hint::black_box;

use crate::boards::Dice;
use crate::measure::{answered, at_least, at_most, heading, row, time, timed};

const PRIME: u64 = 1_000_000_007;

pub fn run() {
    heading(&["Work", "piecewalk", "Peer", "Faster by (target)"]);
    let compare = |name: &str, keys: &str, peer: fn(u64) -> u64, target: f64| {
        let (answer, ours) = answered(&format!(r#"{{"ask":"count","modulus":{PRIME},{keys}}}"#));
        let (expected, theirs) = timed(|| peer(black_box(PRIME)));
        assert_eq!(answer.to_u128(), Some(expected.into()));
        row(&[
            name,
            &time(ours),
            &time(theirs),
            &at_least(theirs / ours, "x", target),
        ]);
    };
    let keys = r#""piece":"steps:1,0 0,1 1,1","goal":[3000,3000]"#;
    compare(
        "Three-step routes across 3000 x 3000, against a loop with `%`",
        keys,
        delannoy,
        2.0,
    );
    let keys = r#""piece":"knight","board":"8x8","goal":[7,7],"length":"1e18""#;
    compare(
        "knight, 8 x 8, `length` 10^18, against matrix powers",
        keys,
        knight_walks,
        10.0,
    );

    heading(&["Work", "Time (target)"]);
    let formulas = [
        ("knight", r#""of":"reach","within":"n""#, 1.0),
        (
            "block:1x1x2",
            r#""of":"reach","distance":"n","states":true"#,
            1.0,
        ),
        (
            "block:1x1x3",
            r#""of":"reach","distance":"n","states":true"#,
            1.0,
        ),
        ("die", r#""of":"reach","distance":"n","states":true"#, 2.0),
    ];
    for (piece, keys, target) in formulas {
        let (answer, seconds) =
            answered(&format!(r#"{{"ask":"formula","piece":"{piece}",{keys}}}"#));
        assert!(answer.to_json().contains(r#""kind":"quasi-polynomial""#));
        row(&[
            &format!("`formula` for the growth of {piece}"),
            &at_most(seconds, " s", target),
        ]);
    }
    let walls: Vec<String> = (1..=2000)
        .map(|k| format!("[{},{}]", 49 * k, 49 * k + k % 7))
        .collect();
    let keys = format!(
        r#""piece":"wazir","directions":"DR","modulus":{PRIME},"blocked":[{}]"#,
        walls.join(",")
    );
    let (answer, seconds) = answered(&format!(
        r#"{{"ask":"count","goal":[100000,100000],{keys}}}"#
    ));
    let (halves, _) = answered(&format!(
        r#"{{"ask":"table","of":"count","goal":["99999+n","100000-n"],"over":"n=0..1",{keys}}}"#
    ));
    let sum: u128 = halves
        .entries()
        .unwrap()
        .iter()
        .map(|entry| entry.as_ref().unwrap().to_u128().unwrap())
        .sum();
    assert_eq!(answer.to_u128(), Some(sum % u128::from(PRIME)));
    row(&[
        "Two-step routes across 10^5 x 10^5, 2,000 blocked squares",
        &at_most(seconds, " s", 1.0),
    ]);
    catalan();
    rook_among_obstacles();
}

fn catalan() {
    const INDEX: u64 = 1_000_000;
    let (answer, seconds) = answered(&format!(
        r#"{{"ask":"count","piece":"steps:1,1 -1,1","board":"half-plane",
            "goal":[0,{}],"modulus":{PRIME}}}"#,
        2 * INDEX
    ));
    // Catalan(n) is the product of (n + k) / k for k from 2 to n.
    let product = |from: u64| (2..=INDEX).fold(1, |product, k| product * (from + k) % PRIME);
    let count = u64::try_from(answer.to_u128().unwrap()).unwrap();
    assert_eq!(count * product(0) % PRIME, product(INDEX));
    row(&["Catalan(10^6)", &at_most(seconds, " s", 1.0)]);
}

/// The obstacles stand in order on a scaled copy of a small board, whose flood checks the answer.
fn rook_among_obstacles() {
    const SIDE: u64 = 1000;
    let mut dice = Dice::new(7);
    let mut obstacles =
        Vec::from_iter((0..1996).map(|_| [(); 2].map(|()| 1 + dice.below(SIDE - 2))));
    // These stand beside the start and the goal, so that no short route is left.
    obstacles.extend([[0, 1], [1, 0], [SIDE - 2, SIDE - 1], [SIDE - 1, SIDE - 2]]);
    let query = |scale: u64| {
        let scaled = obstacles
            .iter()
            .map(|square| square.map(|line| line * scale));
        let (blocked, side, last) = (Vec::from_iter(scaled), SIDE * scale, (SIDE - 1) * scale);
        format!(
            r#"{{"ask":"solve","piece":"rook","board":"{side}x{side}",
                "goal":[{last},{last}],"blocked":{blocked:?}}}"#
        )
    };
    let (answer, seconds) = answered(&query(1_000_000_000_000_000));
    let flooded = answered(&query(2).replacen('{', r#"{"engine":"flood","#, 1)).0;
    assert!(answer.to_u128() > Some(2));
    assert_eq!(answer.to_u128(), flooded.to_u128());
    row(&[
        "A rook among 2,000 obstacles on 10^18 x 10^18",
        &at_most(seconds, " s", 1.0),
    ]);
}

fn delannoy(modulus: u64) -> u64 {
    let mut row = vec![1; 3001];
    for _ in 0..3000 {
        let mut diagonal = 1;
        for col in 1..row.len() {
            (diagonal, row[col]) = (row[col], (row[col] + row[col - 1] + diagonal) % modulus);
        }
    }
    row[3000]
}

fn knight_walks(modulus: u64) -> u64 {
    type Matrix = Vec<[u64; 64]>;
    let product = |a: &Matrix, b: &Matrix| -> Matrix {
        let row = |a: &[u64; 64]| {
            let mut sums = [0; 64];
            for (x, b) in a.iter().zip(b) {
                sums.iter_mut()
                    .zip(b)
                    .for_each(|(sum, y)| *sum = (*sum + x * y) % modulus);
            }
            sums
        };
        a.iter().map(row).collect()
    };
    let is_leap = |a: usize, b: usize| (a / 8).abs_diff(b / 8) * (a % 8).abs_diff(b % 8) == 2;
    let mut power: Matrix = (0..64)
        .map(|a| std::array::from_fn(|b| is_leap(a, b).into()))
        .collect();
    let mut walks: Matrix = vec![std::array::from_fn(|square| (square == 0).into())];
    for bit in 0..60 {
        if 1_000_000_000_000_000_000u64 >> bit & 1 == 1 {
            walks = product(&walks, &power);
        }
        power = product(&power, &power);
    }
    walks[0][63]
}
