//! The proof rejects each kind of false field. Each test of a condition builds a table that is
//! false, and that a proof without that condition would take for true.

use super::samples::{on, proved};
use crate::budget::Budget;
use crate::engine::periodic::field::fan::{AXES, Cell, Fan, Ray};
use crate::engine::periodic::field::proof::{self, CoverFlaw};
use crate::engine::periodic::field::window::UNREACHED;
use crate::engine::periodic::field::{CellCost, Field, Scene, Surroundings, Table, guess};
use crate::math::region::Region;
use crate::math::square::{Offset, Rect, Square};
use crate::model::blocked::Blocked;
use crate::model::board::Board;
use crate::model::setup::Setup;
use crate::rules::problem::Problem;
use crate::testing::{area, open, setup};

fn flaw(scene: &Scene, table: &Table, cover: &Fan) -> Option<CoverFlaw> {
    proof::flaw(scene, table, cover, &Budget::default()).unwrap()
}

fn scene(problem: &Problem) -> Scene {
    let surroundings = Surroundings::whole(problem.board(), problem.start().square());
    Scene::forward(problem, surroundings.unwrap()).unwrap()
}

fn on_plane(setup: Setup, blocked: &[Square]) -> Problem {
    let board = Board::open(area("plane")).with_blocked(Blocked::new(blocked.iter().copied()));
    on(setup, board, Square::default())
}

fn wazir_field() -> Field {
    proved(&on_plane(setup("wazir"), &[]))
}

/// The true field of the wazir on the open plane is false for this problem, and has this flaw.
fn assert_false_for(problem: &Problem, witness: Square, expected: CoverFlaw) {
    let plain = wazir_field();
    assert_ne!(
        proved(problem).least_cost(witness),
        plain.least_cost(witness)
    );
    assert_eq!(
        flaw(&scene(problem), plain.table(), plain.cover()),
        Some(expected)
    );
}

fn fan_of(directions: &[Offset], threshold: u32) -> Option<Fan> {
    let ray = |&direction: &Offset| Ray {
        direction,
        period: 1,
        threshold,
    };
    Fan::new(&directions.iter().map(ray).collect::<Vec<_>>())
}

/// The table of one pose that agrees with `cost` on each base, and one step further.
fn table_of(fan: Fan, cost: impl Fn(Offset) -> u64) -> Table {
    let entry = |Cell { base, steps }| {
        let gain = |step: Option<Offset>| cost(base + step.unwrap_or(Offset::ZERO)) - cost(base);
        Some(CellCost {
            value: cost(base),
            gains: steps.map(gain),
        })
    };
    Table {
        entries: fan.cells().map(entry).collect(),
        fan,
        poses: 1,
    }
}

/// Every way to change an entry a little.
fn changes(entry: Option<CellCost>, cell: Cell) -> Vec<Option<CellCost>> {
    let Some(entry) = entry else {
        let gains = cell.steps.map(|step| step.map_or(0, |_| 1));
        return [0, 3, 1000]
            .map(|value| Some(CellCost { value, gains }))
            .to_vec();
    };
    let mut changes = vec![None];
    for by in [-1, 1] {
        let value = entry.value.checked_add_signed(by);
        changes.extend(value.map(|value| Some(CellCost { value, ..entry })));
        for slot in (0..2).filter(|&slot| cell.steps[slot].is_some()) {
            let mut gains = entry.gains;
            gains[slot] = gains[slot].saturating_add_signed(by);
            changes.push(Some(CellCost { gains, ..entry }));
        }
    }
    changes
}

#[test]
fn any_one_entry_or_gain_changed_is_rejected() {
    let mut priced = setup("block:1x1x2");
    priced.pose_prices[0] = Some(0);
    let problems = [
        open("knight", "quadrant", Square::default()),
        open("steps:1,0 0,2 -1,-1", "plane", Square::default()),
        on_plane(setup("king"), &[Square::new(1, 1)]),
        on(priced, Board::open(area("3xinf")), Square::default()),
    ];
    for problem in problems {
        let field = proved(&problem);
        let mut table = field.table().clone();
        assert_eq!(flaw(field.scene(), &table, field.cover()), None);
        for (number, cell) in field.table().fan.cells().enumerate() {
            for index in number * table.poses..(number + 1) * table.poses {
                let right = table.entries[index];
                for wrong in changes(right, cell) {
                    table.entries[index] = wrong;
                    let flaw = flaw(field.scene(), &table, field.cover());
                    assert!(flaw.is_some(), "{cell:?} has {wrong:?} for {right:?}");
                }
                table.entries[index] = right;
            }
        }
    }
}

#[test]
fn the_margin_must_cover_each_move() {
    // The cost of the wazir is right on each base of this cover, and for each step. But the leap
    // comes from cells that lack the step, where a later square is cheaper to reach than the base.
    let problem = on_plane(setup("steps:1,0 -1,0 0,1 0,-1 0,9"), &[]);
    assert_false_for(&problem, Square::new(0, 9), CoverFlaw::Margin);
}

#[test]
fn the_margin_must_cover_a_distant_square_that_a_move_needs() {
    let mut wazir = setup("wazir");
    let right = wazir
        .piece
        .moves
        .iter_mut()
        .find(|m| m.step == Offset::new(0, 1));
    right.unwrap().clear = vec![Offset::new(1, -40)];
    // The obstacle is beside the start, and stops the move from column 40 alone.
    let problem = on_plane(wazir.clone(), &[Square::new(1, 0)]);
    let plain = proved(&on_plane(setup("wazir"), &[Square::new(1, 0)]));
    let witness = Square::new(0, 41);
    assert_eq!(plain.least_cost(witness), Some(41));
    assert_eq!(proved(&problem).least_cost(witness), Some(43));
    assert_eq!(
        flaw(&scene(&problem), plain.table(), plain.cover()),
        Some(CoverFlaw::Obstacle)
    );
}

#[test]
fn obstacles_must_lie_inside_the_cover() {
    let problem = on_plane(setup("wazir"), &[Square::new(0, 20)]);
    assert_false_for(&problem, Square::new(0, 21), CoverFlaw::Obstacle);
}

#[test]
fn edges_must_lie_inside_the_cover() {
    let half_plane = area("infxall").shifted(Square::new(-20, 0));
    let problem = on(setup("wazir"), Board::open(half_plane), Square::default());
    assert_false_for(&problem, Square::new(-21, 0), CoverFlaw::Edge);
}

#[test]
fn starts_must_lie_inside_the_cover() {
    let starts = Region::new([Square::default(), Square::new(0, 20)].map(Rect::at));
    let game = on_plane(setup("wazir"), &[]).game;
    let problem = Problem::among(game, starts, &Budget::default())
        .unwrap()
        .unwrap();
    assert_false_for(&problem, Square::new(0, 20), CoverFlaw::Start);

    // A start on a cell's base must not excuse the rest of the cell from having a move into it.
    let mut stuck = scene(&on_plane(setup("steps:0,0"), &[]));
    stuck.starts.push((Offset::new(0, 1), 0));
    let fan = fan_of(&AXES, 0).unwrap();
    let on_half_line = |cell: Cell| cell.base.row == 0 && cell.base.col >= 0;
    let mut table = table_of(fan.clone(), |_| 0);
    for (entry, cell) in table.entries.iter_mut().zip(fan.cells()) {
        *entry = entry.filter(|_| on_half_line(cell));
    }
    assert_eq!(flaw(&stuck, &table, &fan), Some(CoverFlaw::Start));
}

#[test]
fn no_cycle_may_be_free() {
    // Left and right are free, and nothing leads to another row. If each square of a row could
    // vouch for its neighbour, every row would seem to cost 0.
    let mut slider = setup("steps:0,1 0,-1");
    slider
        .piece
        .moves
        .iter_mut()
        .for_each(|m| m.price = Some(0));
    let problem = on_plane(slider, &[]);
    let table = table_of(fan_of(&AXES, 0).unwrap(), |_| 0);
    let cover = fan_of(&AXES, 3).unwrap();
    assert_eq!(
        flaw(&scene(&problem), &table, &cover),
        Some(CoverFlaw::FreeCycle)
    );
    assert!(
        Field::find(scene(&problem), u64::MAX, &Budget::default())
            .unwrap()
            .is_none()
    );
}

#[test]
fn no_gain_is_negative_or_undefined() {
    // An entry has no way to say either, so such a window gives no table.
    assert_eq!(guess::gain(5, 7), Some(2));
    assert_eq!(guess::gain(5, 4), None);
    assert_eq!(guess::gain(5, UNREACHED), None);
    assert_eq!(guess::gain(UNREACHED, 5), None);

    // So nothing can stand for the costs -1, -2 and so on behind a piece that only goes right.
    let problem = on_plane(setup("steps:0,1"), &[]);
    let table = table_of(fan_of(&AXES, 1).unwrap(), |square| {
        square.col.unsigned_abs().into()
    });
    assert!(flaw(&scene(&problem), &table, &fan_of(&AXES, 4).unwrap()).is_some());
}

#[test]
fn rays_must_hold_the_axes_and_go_round_once() {
    let [down, right, up, left] = AXES;
    assert!(fan_of(&[down, down + right, right, up, left], 0).is_some());
    let diagonals = [down + right, up + right, up + left, down + left];
    let faulty: [&[Offset]; 6] = [
        &diagonals,
        &[down, up, left, right],
        &[left, up, right, down],
        &[down, down, right, up, left],
        &[AXES, AXES].concat(),
        &[down, (down + right) * 2, right, up, left],
    ];
    for directions in faulty {
        assert!(fan_of(directions, 0).is_none(), "{directions:?}");
    }
}

#[test]
fn every_square_is_its_cell_base_plus_its_steps() {
    let field = proved(&open("zebra", "plane", Square::default()));
    let fan = &field.table().fan;
    let cells: Vec<Cell> = fan.cells().collect();
    for square in Rect::at(Square::default()).grown(70).squares() {
        let place = fan.place(square);
        let cell = cells[place.cell];
        assert_eq!(cell.steps, place.steps);
        let way = |slot: usize| {
            Square::from(cell.steps[slot].unwrap_or_default()) * place.counts[slot].cast_signed()
        };
        assert_eq!(way(0) + way(1) + cell.base, square);
    }
    for (number, cell) in cells.iter().enumerate() {
        assert_eq!(fan.place(cell.base.into()).cell, number);
    }
}
