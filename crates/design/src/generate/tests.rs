use piecewalk_core::engine::reference;
use piecewalk_text::{board, level_writer};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::draft::{Draft, Score};
use super::survey::{Reading, Survey};
use super::tiles::Cell;
use super::*;

fn wish(piece: &str, area: &str) -> Wish {
    Wish {
        piece: piecewalk_text::piece::piece(piece).unwrap(),
        piece_name: piece.into(),
        area: board::area(area, &[]).unwrap(),
        par: None,
        unique: true,
        fragile: false,
        switches: false,
        count: 1,
        seed: 1,
        effort: 1,
    }
}

fn texts(wish: &Wish) -> Result<Vec<String>> {
    Ok(levels(wish, &Budget::default())?
        .iter()
        .map(level_writer::text)
        .collect())
}

/// The par of a layout by the reference search, with one kind of cell read as another.
fn par_with(layout: &Layout, wish: &Wish, [old, new]: [Cell; 2]) -> Option<u128> {
    let cells = layout
        .cells
        .iter()
        .map(|&cell| if cell == old { new } else { cell })
        .collect();
    let (problem, goal) = finish::problem(&Layout { cells, ..*layout }, wish).unwrap();
    reference::solve(&problem, goal, &Budget::default())
        .unwrap()
        .map(|solution| solution.moves)
}

const PIECES: &[&str] = &[
    "knight",
    "king",
    "wazir",
    "ferz",
    "camel",
    "horse",
    "elephant",
    "gold",
    "die",
    "block:1x1x2",
    "block:1x1x3",
    "block:1x2x3",
    "block:2x2x1",
    "steps:1,0 0,2 -1,-1",
    "steps:1,0 0,1 1,1",
    "steps:0,1 0,-1 1,0",
    "betza:nDnL",
    "rook",
    "bishop",
    "queen",
    "nightrider",
    "amazon",
    "betza:W3",
    "betza:R7F2",
    "betza:RD",
    "betza:nNN",
    "betza:frRDD",
];

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn layouts() -> impl Strategy<Value = (Wish, Layout)> {
    let cell = prop::sample::select(
        [
            &[Cell::Floor; 9][..],
            &[Cell::Hole, Cell::Fragile, Cell::Bridge],
        ]
        .concat(),
    );
    let piece = prop::sample::select([PIECES, &["block:1x1x2"; 9]].concat());
    (
        piece,
        1..=7usize,
        2..=7usize,
        prop::collection::vec(cell, 49),
        0..49usize,
        0..49usize,
    )
        .prop_map(|(piece, rows, cols, mut cells, start, switch)| {
            cells.truncate(rows * cols);
            cells[switch % (rows * cols)] = Cell::Switch;
            (
                wish(piece, &format!("{rows}x{cols}")),
                Layout {
                    cells,
                    start: start % (rows * cols),
                    score: Score::default(),
                },
            )
        })
}

fn edges(wish: &Wish) -> EdgeTable {
    EdgeTable::new(
        &MoveTable::compile(&Setup::of(wish.piece.clone())).merged(),
        wish.area,
        1,
        &Budget::default(),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_survey_agrees_with_the_reference_on_every_square((wish, layout) in layouts()) {
        let (edges, budget) = (edges(&wish), Budget::default());
        let mut tallies = vec![0; edges.targets.len()];
        for (square, &cell) in layout.cells.iter().enumerate() {
            edges.retally(&mut tallies, square, Cell::Floor, cell);
        }
        let mut survey = Survey::new(&edges, true);
        for (reading, cells) in [
            (Reading::FragileAsFloor, [Cell::Fragile, Cell::Floor]),
            (Reading::FragileAsHole, [Cell::Fragile, Cell::Hole]),
            (Reading::SwitchAsFloor, [Cell::Switch, Cell::Floor]),
            (Reading::AsDrawn, [Cell::Floor; 2]),
        ] {
            survey.run(&edges, &tallies, layout.start, reading);
            for goal in 0..edges.squares() {
                let layout = Layout { score: Score { par: 0, goal }, ..layout.clone() };
                let arrival = survey.arrival(&edges, goal);
                prop_assert_eq!(arrival.map(|best| best.moves.into()), par_with(&layout, &wish, cells));
                if let Some(arrival) = arrival.filter(|_| reading == Reading::AsDrawn) {
                    let (problem, goal) = finish::problem(&layout, &wish).unwrap();
                    let report = finish::report(&problem, goal, &budget).unwrap();
                    let unique = report.second_route.is_none();
                    prop_assert!(arrival.unique == unique || unique && problem.game.has_overlaps());
                }
            }
        }
    }
}

#[test]
fn the_par_depends_on_each_feature() {
    let wish = Wish {
        fragile: true,
        switches: true,
        ..wish("block:1x1x2", "6x7")
    };
    let (edges, standard, budget) = (edges(&wish), wish.standard().unwrap(), Budget::default());
    for seed in 0..4 {
        let mut chain = Chain::new(&edges, &standard, 0, seed, 0);
        chain.run(20_000_000, 500, 20);
        let layout = finish::tidied(&edges, &standard, &chain.best, &budget).unwrap();
        assert_eq!(
            Draft::new(&edges, &standard, &layout).score(0),
            Some(layout.score)
        );
        let par = Some(layout.score.par.into());
        assert!(par >= Some(20) && par_with(&layout, &wish, [Cell::Floor; 2]) == par);
        assert!(par_with(&layout, &wish, [Cell::Fragile, Cell::Floor]) < par);
        assert_ne!(par_with(&layout, &wish, [Cell::Fragile, Cell::Hole]), par);
        assert_eq!(par_with(&layout, &wish, [Cell::Switch, Cell::Floor]), None);
    }
}

#[test]
fn threads_do_not_change_the_levels() {
    let wish = Wish {
        par: Some(18..=19),
        count: 20,
        ..wish("block:1x1x2", "6x6")
    };
    let with = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| texts(&wish))
    };
    let levels = with(1).unwrap();
    assert_eq!(with(3).unwrap(), levels);
    assert_eq!(
        levels
            .iter()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        20
    );
    assert!(
        levels
            .iter()
            .all(|text| text.contains("par = 18") || text.contains("par = 19"))
    );
    assert_ne!(texts(&Wish { seed: 2, ..wish }).unwrap(), levels);
}

#[test]
fn an_impossible_wish_is_refused_with_the_best_found() {
    let refusal = |wish: Wish| texts(&wish).unwrap_err().to_string();
    assert!(
        refusal(Wish {
            par: Some(5..=5),
            ..wish("block:1x1x2", "1x7")
        })
        .contains("The best has par 4")
    );
    assert!(
        refusal(Wish {
            par: Some(4..=4),
            count: 3,
            ..wish("block:1x1x2", "1x7")
        })
        .contains("only 2 levels")
    );
    assert!(refusal(wish("knight", "1x7")).contains("of any par"));
    assert!(refusal(wish("block:3x3x1", "2x9")).contains("does not fit"));
    assert!(
        refusal(Wish {
            fragile: true,
            ..wish("block:1x2x3", "9x9")
        })
        .contains("breaks no tile")
    );
    assert!(refusal(wish("knight", "64x65")).contains("4096"));
}
