//! The folded field: one cold query, runs of queries, and formulas.

use std::sync::Arc;

use piecewalk_core::budget::Budget;
use piecewalk_core::math::square::Square;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::plan::{Cache, Engine, Planner, Varying};
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_core::rules::purpose::Purpose;
use piecewalk_text::{board, piece};

use crate::boards::Dice;
use crate::measure::{answered, at_most, heading, memory, row, time, timed};

const LARGEST: u64 = 1_000_000_000_000_000_000;
const RUN: usize = 100_000;
/// So many queries of a run are also put to the quadtree, to check the field's answers.
const SEARCHED: usize = 50;
const FACE_PRICES: &str = "top=1:1 top=2:2 top=3:3 top=4:4 top=5:5 top=6:6";

pub fn run() {
    heading(&["Work, proof included", "Time", "Measure (target)"]);
    cold_solve("knight");
    cold_solve("block:1x1x3");
    priced_die();
    run_of_starts();
    formula("zebra");
    formula("die");
}

fn cold_solve(piece: &str) {
    let solved = |engine: &str| {
        let goal = "777777777777777777,123456789012345678";
        answered(&format!(
            r#"{{"ask":"solve","piece":"{piece}","goal":"{goal}","engine":"{engine}"}}"#
        ))
    };
    let (ours, seconds) = solved("auto");
    let (peer, peer_seconds) = solved("quadtree");
    assert_eq!(ours.engine(), "field");
    assert_eq!(ours.value(), peer.value());
    row(&[
        &format!("{piece}, one `solve` with its route at 10^18, against the quadtree"),
        &time(seconds),
        &at_most(seconds / peer_seconds, "x the time", 0.25),
    ]);
}

fn priced_die() {
    let keys = format!(
        r#""piece":"die","cost":"{FACE_PRICES}","board":"1e18x1e18","goal":"1e18-1,1e18-1""#
    );
    let (best, seconds) = answered(&format!(r#"{{"ask":"solve",{keys}}}"#));
    let route = best.route().unwrap();
    let (played, _) = answered(&format!(r#"{{"ask":"verify","route":"{route}",{keys}}}"#));
    assert_eq!(best.value(), played.value());
    row(&[
        "A die with face prices across 10^18 x 10^18",
        &time(seconds),
        "",
    ]);
}

/// A knight goes to the corner of the quadrant from starts of every size.
fn run_of_starts() {
    let knight = Compiled::new(Setup::of(piece::piece("knight").unwrap()), Purpose::Routes);
    let quadrant = Board::open(board::area("quadrant", &[]).unwrap());
    let corner = Square::default();
    let problem = Problem::new(Arc::new(knight), quadrant, corner);
    let mut dice = Dice::new(6);
    let mut coordinate = || {
        let bound = LARGEST >> dice.below(60);
        i128::from(dice.below(bound.max(1)))
    };
    let starts = Vec::from_iter((0..RUN).map(|_| Square::new(coordinate(), coordinate())));
    let budget = Budget::default();
    let planned = |engine: Engine, starts: &[Square]| -> Vec<Option<u128>> {
        let mut cache = Cache::default();
        let mut planner = Planner::new(&mut cache, &budget, engine);
        let cost = |&start: &Square| {
            let found = planner.least_cost(&problem.starting_on(start), &Goal::Square(corner));
            found.unwrap().value.ok().map(|best| best.cost)
        };
        starts.iter().map(cost).collect()
    };
    let (costs, planning) = timed(|| planned(Engine::Auto, &starts));
    assert_eq!(
        costs[..SEARCHED],
        planned(Engine::Quadtree, &starts[..SEARCHED])
    );

    let (read, reading) = timed(|| {
        let mut cache = Cache::default();
        let mut planner = Planner::new(&mut cache, &budget, Engine::Auto);
        let lookup = planner.lookup(&problem, Varying::Start { goal: corner }, 0);
        let lookup = lookup.unwrap().unwrap();
        let area = problem.board().area();
        Vec::from_iter(
            starts
                .iter()
                .map(|&start| lookup.least_cost(area, start, corner)),
        )
    });
    assert!(read == costs);
    for (how, seconds, target) in [
        ("the planner", planning, 1000.0),
        ("a lookup", reading, 30.0),
    ] {
        row(&[
            &format!("10^5 knight starts on the quadrant, through {how}"),
            &time(seconds),
            &at_most(seconds * 1e9 / RUN as f64, " ns each", target),
        ]);
    }
}

fn formula(piece: &str) {
    let json = format!(r#"{{"ask":"formula","of":"solve","piece":"{piece}","goal":["x","y"]}}"#);
    let (answer, seconds) = answered(&json);
    assert!(answer.to_json().contains(r#""status":"proved""#));
    row(&[
        &format!("`formula` in x and y for the {piece} on the plane"),
        &at_most(seconds, " s", 2.0),
        &memory(&json, 1e6, " MB", 200.0),
    ]);
}
