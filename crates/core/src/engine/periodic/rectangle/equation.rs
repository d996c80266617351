//! Checks that a claimed cost is the least worth of a way in, for all clearances at once.
//!
//! `proof` says which offsets need this, and why that is enough. A way in is legal if it has room
//! along each axis, and the clearances before it also follow axis by axis. So each axis is worked out
//! on its own, and a case is any placement of the rows with any placement of the columns.

use super::claim::Claim;
use super::placement::{Along, Placement};
use super::table::{ClearanceTable, CostCode, NO_ROUTE};
use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::square::{Rect, Square};

/// The work of comparing one way in with one entry.
const COMPARISON_WORK: u64 = 3;

/// Why a claim is not proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    FreeCycle,
    /// The fold reads past the table, or a gain is negative or has no route at its far end.
    Gain,
    /// The equation fails.
    Cost,
}

type Flawless<T> = std::result::Result<T, Flaw>;

/// An offset, with the steps of the rings that it lies on.
#[derive(Clone, Copy, Debug)]
pub struct RingOffset {
    pub offset: Square,
    pub rings: [Option<Square>; 2],
}

/// Checks the equation at some offsets, for every pose and all clearances.
pub fn check(claim: &Claim, goals: &[RingOffset], budget: &Budget) -> Result<Flawless<()>> {
    let radius = goals.iter().map(|goal| goal.offset.size()).max();
    let radius = radius.unwrap_or(0);
    let (mut inside, mut on_ring, mut on_both) = Default::default();
    for pose in 0..claim.moves.poses() {
        let ways = ways_in(claim, pose);
        let views = Along::BOTH.map(|along| {
            let view = |goal| AxisView::new(claim, &ways, along, goal);
            Vec::from_iter((-radius..=radius).map(view))
        });
        budget
            .spend(work::ALLOCATION * (views[0].len() * claim.table.pairs * ways.len()) as u64)?;
        let window = Rect::at(Square::default()).grown(radius);
        for &goal in goals {
            let (row, col) = window.local(goal.offset);
            let views = [&views[0][row], &views[1][col]];
            let comparisons = views[0].own.len() * views[1].own.len() * (ways.len() + 1);
            budget.spend(COMPARISON_WORK * comparisons as u64)?;
            let checked = match goal.rings.iter().flatten().count() {
                0 => check_one::<0>(claim, goal, pose, &ways, views, &mut inside),
                1 => check_one::<1>(claim, goal, pose, &ways, views, &mut on_ring),
                _ => check_one::<2>(claim, goal, pose, &ways, views, &mut on_both),
            };
            if checked.is_err() {
                return Ok(checked);
            }
        }
    }
    Ok(Ok(()))
}

struct WayIn {
    /// `None` for the start.
    from: Option<usize>,
    step: Square,
    cost: u64,
    touches: Rect,
}

fn ways_in(claim: &Claim, pose: usize) -> Vec<WayIn> {
    let moves = claim.moves.landing_in(pose).map(|leap| WayIn {
        from: Some(leap.from),
        step: leap.step,
        cost: leap.cost,
        touches: leap.touches,
    });
    let start = claim.moves.seeds.contains(&pose).then(|| WayIn {
        from: None,
        step: Square::default(),
        cost: 0,
        touches: claim.moves.start_footprint(),
    });
    moves.chain(start).collect()
}

/// All the placements of a goal on one axis. Those that read the same cells are listed once.
struct AxisView {
    /// For each placement, what it adds to the place of the goal's cell in its block.
    own: Vec<usize>,
    /// For each way in, the placements that have room for it.
    links: Vec<Vec<PlacementLink>>,
}

struct PlacementLink {
    placement: usize,
    own: usize,
    /// What the placement adds to the place of the cell before the move.
    before: usize,
}

impl AxisView {
    fn new(claim: &Claim, ways: &[WayIn], along: Along, goal: i128) -> Self {
        let table = &claim.table;
        let cells_read = |placement: Placement| {
            let before = |way: &WayIn| {
                let place = || table.place_in_block(along, placement.before(way.step));
                placement.holds(way.touches).then(place)
            };
            let own = table.place_in_block(along, placement);
            (own, Vec::from_iter(ways.iter().map(before)))
        };
        let placements = Placement::all(along, goal, table.clearance + claim.moves.reach());
        let mut distinct = Vec::from_iter(placements.map(cells_read));
        distinct.sort_unstable();
        distinct.dedup();

        let mut links = Vec::from_iter(ways.iter().map(|_| Vec::new()));
        for (placement, (own, befores)) in distinct.iter().enumerate() {
            for (links, before) in links.iter_mut().zip(befores) {
                links.extend(before.map(|before| PlacementLink {
                    placement,
                    own: *own,
                    before,
                }));
            }
        }
        Self {
            own: distinct.iter().map(|&(own, _)| own).collect(),
            links,
        }
    }
}

/// A claimed cost, with its gain along each ring that the goal lies on.
#[derive(Clone, Copy)]
struct Worth<const RINGS: usize> {
    cost: u64,
    gains: [u64; RINGS],
}

impl<const RINGS: usize> Worth<RINGS> {
    /// It is lower than nothing in any part, so that it passes as a way in without being the least.
    const WORTHLESS: Self = Self {
        cost: NO_ROUTE,
        gains: [NO_ROUTE; RINGS],
    };

    fn of(cost: u64) -> Self {
        Self {
            cost,
            gains: [0; RINGS],
        }
    }
}

#[derive(Default)]
struct Scratch<const RINGS: usize> {
    own: Vec<Worth<RINGS>>,
    before: Vec<Worth<RINGS>>,
    /// For each two placements, whether some way in is worth just what is claimed.
    is_attained: Vec<bool>,
}

/// The goal must lie on just so many rings.
fn check_one<const RINGS: usize>(
    claim: &Claim,
    goal: RingOffset,
    pose: usize,
    ways: &[WayIn],
    [rows, cols]: [&AxisView; 2],
    scratch: &mut Scratch<RINGS>,
) -> Flawless<()> {
    let width = cols.own.len();
    worths(claim, goal, pose, &mut scratch.own)?;
    scratch.is_attained.clear();
    scratch.is_attained.resize(rows.own.len() * width, false);
    for (number, way) in ways.iter().enumerate() {
        let offset = goal.offset - way.step;
        match way.from {
            Some(from) => worths(
                claim,
                RingOffset { offset, ..goal },
                from,
                &mut scratch.before,
            )?,
            None if offset == Square::default() => {
                scratch.before = vec![Worth::of(0); scratch.own.len()];
            }
            None => continue,
        }
        let mut is_beaten = false;
        for row in &rows.links[number] {
            let owns = &scratch.own[row.own..];
            let befores = &scratch.before[row.before..];
            let is_attained = &mut scratch.is_attained[row.placement * width..];
            for col in &cols.links[number] {
                let own = owns[col.own];
                let before = befores[col.before];
                let cost = before.cost + way.cost;
                is_beaten |= cost < own.cost;
                let mut is_equal = cost == own.cost;
                for ring in 0..RINGS {
                    is_beaten |= before.gains[ring] < own.gains[ring];
                    is_equal &= before.gains[ring] == own.gains[ring];
                }
                is_attained[col.placement] |= is_equal;
            }
        }
        if is_beaten {
            return Err(Flaw::Cost);
        }
    }
    for (row, is_attained) in rows.own.iter().zip(scratch.is_attained.chunks(width)) {
        for (col, is_attained) in cols.own.iter().zip(is_attained) {
            if !is_attained && scratch.own[row + col].cost != NO_ROUTE {
                return Err(Flaw::Cost);
            }
        }
    }
    Ok(())
}

/// What is claimed for an offset and a pose, at each four clipped clearances.
fn worths<const RINGS: usize>(
    claim: &Claim,
    goal: RingOffset,
    pose: usize,
    worths: &mut Vec<Worth<RINGS>>,
) -> Flawless<()> {
    let table = &claim.table;
    let folded = claim.fan.fold(goal.offset);
    let block = |step: Square| table.block(folded.offset + step, pose).ok_or(Flaw::Gain);
    let cells = block(Square::default())?;
    worths.clear();
    worths.extend(cells.iter().map(|&cell| match table.cost(cell) {
        NO_ROUTE => Worth::WORTHLESS,
        cost => Worth::of(cost),
    }));
    for side in 0..2 {
        // A checked offset is only a margin beyond the table, so that its cost cannot overflow.
        let copies = u8::try_from(folded.copies[side]).map_err(|_| Flaw::Gain)?;
        if copies > 0 {
            let add = |worth: &mut Worth<RINGS>, gain| worth.cost += u64::from(copies) * gain;
            with_gains(table, [cells, block(folded.steps[side])?], worths, add)?;
        }
    }
    for (ring, step) in goal.rings.into_iter().flatten().enumerate() {
        let set = |worth: &mut Worth<RINGS>, gain| worth.gains[ring] = gain;
        with_gains(table, [cells, block(step)?], worths, set)?;
    }
    Ok(())
}

/// Hands each entry that has a route its gain from one block to another.
fn with_gains<const RINGS: usize>(
    table: &ClearanceTable,
    [near, far]: [&[CostCode]; 2],
    worths: &mut [Worth<RINGS>],
    apply: impl Fn(&mut Worth<RINGS>, u64),
) -> Flawless<()> {
    for ((&near, &far), worth) in near.iter().zip(far).zip(worths) {
        let near = table.cost(near);
        let far = table.cost(far);
        if near == NO_ROUTE {
            continue;
        }
        if far < near || far == NO_ROUTE {
            return Err(Flaw::Gain);
        }
        apply(worth, far - near);
    }
    Ok(())
}
