use proptest::prelude::*;

use super::*;
use crate::engine::tally::DistanceGrid;
use crate::engine::{Span, reference};
use crate::model::board::Board;
use crate::testing::dice::{Dice, scaled};
use crate::testing::scenario::Scenario;
use crate::testing::traits::Traits;
use crate::testing::{Case, LEAPERS, RIDERS, case, cases, config, map, open};

/// Leaps on both sides of a panel's size, and arrivals on both sides of what its route planes can number.
const AT_THRESHOLDS: &[&str] = &[
    "steps:16,1 -1,0 0,-31 0,1",
    "steps:17,1 -1,0 0,1",
    "steps:1,0 -1,1 0,-32",
    "steps:0,64 1,-1 -1,0",
    "centaur",
    "betza:KND",
    "betza:W6",
    "betza:W7",
    "betza:(0,64)0F",
    "betza:(3,0)0fF9",
];

fn agrees(case: &Case, moves: u128) {
    let (problem, budget) = (&case.problem, &Budget::default());
    let expected = reference::solve(problem, case.goal, budget)
        .unwrap()
        .map(|solution| solution.moves);
    let field = reference::distances(problem, budget).unwrap();
    let spans = [
        Span::Ever,
        Span::Within(moves),
        Span::Distance(moves),
        Span::Length(moves),
    ];
    let questions = spans
        .into_iter()
        .flat_map(|span| [(span, Unit::Squares), (span, Unit::States)]);
    let counts: Vec<_> = questions
        .map(|(span, unit)| (span, unit, reference::reach(problem, span, unit, budget)))
        .collect();
    let mut routes = Vec::new();
    let whole = rounds::SLAB_BYTES;
    let panelled = simd::paths()
        .into_iter()
        .map(|(_, simd)| (simd, None, whole));
    let forced = [
        (simd::level(), None, 0),
        (simd::level(), Some(Technique::Corridors), whole),
        (simd::level(), Some(Technique::Queue), whole),
    ];
    for (simd, way, slab_bytes) in panelled.chain(forced) {
        let tuning = Tuning {
            simd,
            way,
            slab_bytes,
            ..Tuning::default()
        };
        let flood = Flood {
            tuning,
            ..Flood::new(problem, problem.board().area(), budget)
        };
        let solution = flood.solve(case.goal, u128::MAX, true).unwrap();
        assert_eq!(
            solution
                .as_ref()
                .and_then(|solution| case.replay(solution.route.as_ref().unwrap())),
            expected
        );
        assert_eq!(
            flood
                .solve(case.goal, u128::MAX, false)
                .unwrap()
                .map(|solution| solution.moves),
            expected
        );
        routes.extend(way.is_none().then_some(solution));
        let mut tally =
            Tally::new(Unit::Squares).with_field(DistanceGrid::new(flood.region, budget).unwrap());
        flood.explore(u128::MAX, &mut tally).unwrap();
        assert_eq!(tally.field.as_ref(), Some(&field));
        for (span, unit, expected) in &counts {
            let problem = &case.problem_for(*unit);
            let (flood, mut tally) = (
                Flood {
                    tuning,
                    ..Flood::new(problem, problem.window(span.horizon()), budget)
                },
                Tally::new(*unit),
            );
            match *span {
                Span::Length(length) => flood.walk(length, &mut tally).unwrap(),
                _ => flood.explore(span.horizon(), &mut tally).unwrap(),
            }
            assert_eq!(&Ok(tally.count(*span)), expected, "{span:?} {unit:?}");
        }
    }
    assert!(routes.windows(2).all(|pair| pair[0] == pair[1]));
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn matches_the_reference_on_small_boards(case in cases(&[LEAPERS, RIDERS], 12), moves in 0..30u128) {
        agrees(&case, moves);
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn matches_the_reference_across_panels(case in cases(&[LEAPERS, RIDERS, AT_THRESHOLDS], 75), moves in 0..6u128) {
        agrees(&case, moves);
    }
}

proptest! {
    #![proptest_config(config(150))]

    /// The lane must hold a shortest route when there is not one move to spare.
    #[test]
    fn lanes_keep_the_shortest_route(case in cases(&[LEAPERS, AT_THRESHOLDS], 200)) {
        let budget = &Budget::default();
        let whole = Flood::new(&case.problem, case.problem.board().area(), budget);
        let Some(best) = whole.solve(case.goal, u128::MAX, false).unwrap() else { return Ok(()) };
        let flood = Flood { tuning: Tuning { lane_side: 0, ..whole.tuning }, ..whole };
        let found = flood.solve(case.goal, best.moves, true).unwrap().unwrap();
        assert_eq!(case.replay(&found.route.unwrap()), Some(best.moves));
        if let Some(straight) = flood.try_straight(case.goal, u128::MAX, true).unwrap() {
            assert_eq!(case.replay(&straight.route.unwrap()), Some(straight.moves));
            assert!(straight.moves >= best.moves);
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn slabs_of_any_size_change_nothing(case in cases(&[LEAPERS, AT_THRESHOLDS], 330), slab_bytes in 0..3000usize, horizon in 0..200u128) {
        let budget = &Budget::default();
        let [whole, in_slabs] = [usize::MAX / 4, slab_bytes].map(|slab_bytes| {
            let tuning = Tuning { slab_bytes, ..Tuning::default() };
            let flood = Flood { tuning, ..Flood::new(&case.problem, case.problem.board().area(), budget) };
            let field = DistanceGrid::new(flood.region, budget).unwrap();
            let mut tally = Tally::new(Unit::Squares).with_series().with_field(field);
            flood.explore(horizon, &mut tally).unwrap();
            let moves = flood.solve(case.goal, 2 * horizon, true).unwrap().map(|found| {
                assert_eq!(case.replay(&found.route.unwrap()), Some(found.moves));
                found.moves
            });
            let counts: Vec<u64> = tally.series.unwrap().into_iter().filter(|&count| count > 0).collect();
            (moves, counts, tally.field)
        });
        prop_assert!(whole == in_slabs);
    }
}

/// The flood of one search is held to the reference above.
#[test]
fn searches_from_both_ends_meet_on_a_shortest_route() {
    let mut shared = 0;
    for seed in 0..scaled(200) {
        let dice = &mut Dice::new(seed);
        let traits = Traits::POSE_TILES | Traits::AVOIDING | Traits::PLAYED | Traits::RECTANGLES;
        let traits = traits | Traits::GATES | Traits::ROUND_TRIP | Traits::FORKS | Traits::ONE_WAY;
        let Case { problem, goal, .. } = if dice.one_in(2) {
            let area = Rect::sized(
                Square::default(),
                dice.between(1, 130),
                dice.between(1, 130),
            );
            case(
                dice.pick(&[LEAPERS, AT_THRESHOLDS].concat()),
                area,
                area,
                seed,
            )
        } else {
            let scenario = Scenario::with_some_of(Traits::empty(), traits, 40, seed);
            Case::new(
                scenario.problem(Unit::Squares),
                scenario.goal.square().unwrap(),
            )
        };
        let alone = Tuning {
            lane_side: 0,
            slab_bytes: dice.pick(&[0, rounds::SLAB_BYTES]),
            block: [dice.between(1, 3), dice.between(1, 3)],
            ..Tuning::default()
        };
        let pairing = Pairing::eager(dice);
        let solve = |tuning, horizon, keeps_route| {
            let budget = Budget::default();
            let flood = Flood::new(&problem, problem.board().area(), &budget);
            let found = Flood { tuning, ..flood }.solve(goal, horizon, keeps_route);
            (found.unwrap(), budget.spent())
        };
        let (best, work_alone) = solve(alone, u128::MAX, false);
        let fewest = best.map(|best| best.moves);
        let paired = Tuning { pairing, ..alone };
        let tight = fewest.unwrap_or(30);
        for horizon in [u128::MAX, tight, tight.saturating_sub(1)] {
            let expected = fewest.filter(|&moves| moves <= horizon);
            let (found, _) = solve(paired, horizon, true);
            assert_eq!(
                found.as_ref().map(|found| found.moves),
                expected,
                "seed {seed}"
            );
            let replay = |found: Solution| Case::new(problem.clone(), goal).replay(&found.route?);
            assert_eq!(found.and_then(replay), expected, "seed {seed}");
        }
        let (found, _) = solve(paired, u128::MAX, false);
        assert_eq!(found.map(|found| found.moves), fewest, "seed {seed}");
        let (found, work) = solve(paired, u128::MAX, true);
        assert_eq!(found, solve(paired, u128::MAX, true).0, "seed {seed}");
        shared += usize::from(found.is_some() && work < work_alone);
    }
    assert!(shared >= 30, "{shared}");
}

#[test]
fn a_lane_holds_every_square_of_a_walk() {
    let mut dice = Dice::new(1);
    let (mut narrow, mut late) = (0, 0);
    for _ in 0..600 {
        let start = Square::new(dice.between(-9, 9), dice.between(-9, 9));
        let problem = open(dice.pick(LEAPERS), "plane", start);
        let rules = problem.table();
        // A walk that mostly hurries one way presses against the lane's walls.
        let heading = Square::new(dice.between(-3, 3), dice.between(-3, 3));
        let mut pose = rules.seeds[0];
        let mut squares = vec![start];
        let mut goal = start;
        for _ in 0..dice.below(60) {
            let moves = rules.moves_from(pose);
            let hurried = moves.iter().max_by_key(|m| heading.dot(m.step)).unwrap();
            let m = if dice.one_in(20) {
                &moves[dice.below(moves.len())]
            } else {
                hurried
            };
            pose = m.to;
            goal = goal + m.step;
            squares.push(goal);
        }
        let moves = squares.len() as u64 - 1;
        let lane = Lane::of_routes(rules, start, goal, moves, &Budget::default()).unwrap();
        assert!(
            squares
                .iter()
                .all(|&square| lane.cols(Rect::at(square)) == (0..1))
        );
        for (made, &square) in (0..).zip(&squares) {
            let round_it = Rect::at(square).grown(dice.between(0, 3));
            assert!(!lane.is_too_late(round_it, made));
        }
        late += usize::from(lane.is_too_late(Rect::at(start), moves / 2));
        let behind = start - (goal - start);
        narrow += usize::from(lane.cols(Rect::at(behind)).is_empty());
    }
    assert!(narrow > 300 && late > 300, "{narrow} {late}");
}

/// Rays pass from one vector of a row to the next only on boards this wide.
#[test]
fn rides_match_the_reference_on_wide_boards() {
    let pieces = [
        "queen",
        "nightrider",
        "betza:frRDD",
        "betza:(0,64)0F",
        "betza:nNN",
    ];
    for (seed, name) in (0..).zip(pieces.into_iter().cycle().take(10)) {
        let area = Rect::sized(Square::default(), 7, [256, 257, 530][seed as usize % 3]);
        agrees(&case(name, area, area, seed), 3);
    }
}

#[test]
fn a_long_corridor_goes_to_the_queue_and_keeps_its_answers() {
    let side = 151;
    let gap = |row: usize| {
        format!(
            "{}{}",
            if row % 4 == 1 { "#" } else { "." },
            "#".repeat(side - 2) + if row % 4 == 1 { "." } else { "#" }
        )
    };
    let rows: Vec<String> = (0..side)
        .map(|row| {
            if row % 2 == 0 {
                ".".repeat(side)
            } else {
                gap(row)
            }
        })
        .collect();
    let maze = map(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let board = Board::drawn(maze.into());
    let case = Case::new(
        open("die", "1x1", Square::default()).with_board(board),
        Square::new(150, 0),
    );
    let budget = Budget::default();
    let flood = Flood::new(&case.problem, case.problem.board().area(), &budget);
    let task = Task {
        horizon: u64::MAX,
        goal: Some(case.goal),
        keeps_route: true,
        tally: None,
    };
    assert!(matches!(
        rounds::search(&flood, flood.floor().unwrap(), &Lane::default(), task),
        Ok(Outcome::Thin)
    ));
    agrees(&case, 3);
}
