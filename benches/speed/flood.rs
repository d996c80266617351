//! Boards that fit in memory.

use piecewalk::{Ask, Map, Query};

use crate::boards::Grid;
use crate::generic;
use crate::handwritten::{self, Search};
use crate::measure::{at_least, heading, memory, row, time, timed};

/// The peers of one piece: the hand-written ones, and the `pathfinding` one if it is measured.
#[derive(Clone, Copy)]
struct Peers([Search; 2], Option<Search>);

pub fn run() {
    heading(&[
        "Work",
        "piecewalk",
        "Hand-written",
        "Faster by (target)",
        "`pathfinding`",
        "Faster by (target)",
    ]);
    let block = Peers(handwritten::BLOCK, Some(generic::block));
    let holes = Grid::with_holes(4096);
    for (piece, peers) in [
        ("block:1x1x3", block),
        ("knight", Peers(handwritten::KNIGHT, Some(generic::knight))),
    ] {
        on_grid(
            &format!("{piece}, 4096 x 4096, 5% holes, corner to corner"),
            piece,
            &holes,
            Ask::Solve,
            peers,
            [4.0, 150.0],
        );
        on_grid(
            "The same, everything reachable",
            piece,
            &holes,
            Ask::Reach,
            peers,
            [8.0, 250.0],
        );
    }
    on_grid(
        "queen, the same board, corner to corner",
        "queen",
        &holes,
        Ask::Solve,
        Peers(handwritten::QUEEN, None),
        [5.0, 0.0],
    );
    let wazir = Peers(handwritten::WAZIR, Some(generic::wazir));
    on_grid(
        "wazir, 2049 x 2049 corridor maze",
        "wazir",
        &Grid::maze(2049),
        Ask::Solve,
        wazir,
        [1.0, 20.0],
    );

    heading(&["Flood with route", "Bytes a state (target)"]);
    for (piece, poses, rows, cols) in [
        ("knight", 1, 8192, 8192),
        ("block:1x1x3", 3, 4096, 4096),
        ("knight", 1, 64, 1 << 20),
        ("knight", 1, 1 << 20, 64),
    ] {
        let goal = format!("[{},{}]", rows - 1, cols - 1);
        let json = format!(
            r#"{{"ask":"solve","piece":"{piece}","board":"{rows}x{cols}","goal":{goal},"engine":"flood"}}"#
        );
        row(&[
            &format!("{piece}, {rows} x {cols}"),
            &memory(
                &json,
                f64::from(poses) * f64::from(rows) * f64::from(cols),
                "",
                1.0,
            ),
        ]);
    }
}

/// The targets are set for AVX-512, and are a quarter lower without it.
fn allowance() -> f64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        return 1.0;
    }
    0.75
}

fn on_grid(name: &str, piece: &str, grid: &Grid, ask: Ask, peers: Peers, targets: [f64; 2]) {
    let (map, last): (Map, _) = (grid.rows().join("\n").parse().unwrap(), grid.side - 1);
    let query = Query::new(ask)
        .piece(piece)
        .map(&map)
        .goal(last as i64, last as i64)
        .set("no_route", ask == Ask::Solve);
    let goal = (ask == Ask::Solve).then(|| grid.index(last, last));
    let ours = || Some(query.run().unwrap().to_u128().unwrap());
    compare(
        name,
        ours,
        |search| search(grid, grid.index(0, 0), goal),
        peers,
        targets,
    );
}

fn compare<T: PartialEq + std::fmt::Debug>(
    name: &str,
    ours: impl Fn() -> T,
    theirs: impl Fn(Search) -> T,
    peers: Peers,
    targets: [f64; 2],
) {
    let (expected, own) = timed(ours);
    let seconds = |search: Search| {
        let (answer, seconds) = timed(|| theirs(search));
        assert_eq!(answer, expected, "{name}");
        seconds
    };
    let cells = |seconds: f64, target: f64| {
        [
            time(seconds),
            at_least(seconds / own, "x", target * allowance()),
        ]
    };
    let [a, b] = cells(seconds(peers.0[0]).min(seconds(peers.0[1])), targets[0]);
    let generic = peers
        .1
        .filter(|_| std::env::var_os("PIECEWALK_BENCH_QUICK").is_none());
    let [c, d] = generic
        .map(|search| cells(seconds(search), targets[1]))
        .unwrap_or_default();
    row(&[name, &time(own), &a, &b, &c, &d]);
}
