//! The proof that a table holds the least costs. It trusts nothing of how the table was found.
//!
//! Let F be what the table claims. Suppose that F is 0 on the starts, that no legal move leads to
//! a state for less than F says, and that every other state with a cost has a legal move into it
//! that gives exactly that cost. The second fact makes F a lower bound, by induction along any
//! route. By the third we can walk backward from any state with a cost. F is never negative and no
//! cycle of poses is free, so the walk ends, and it can end only on a start. So a route with that
//! cost exists, and F is the least cost.
//!
//! There are infinitely many states, but the cells of the cover hold them all, and each cell is
//! checked as a whole. If F is affine on the cell, and on the cell moved back by each move, and if
//! each move is legal on all of the cell or on none of it, then the three facts compare affine
//! functions. One such function is at most another on a whole cell exactly when its value on the
//! base and both of its gains are. The proof checks each of these conditions; a cover that is too
//! tight is a flaw like any other.

use super::fan::{Cell, CellPlace, Fan};
use super::scene::{Leap, Scene};
use super::table::Table;
use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::square::{FAR, Offset, Rect, Square};

/// The first condition that does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverFlaw {
    /// The table has not one entry for each cell and pose.
    Shape,
    FreeCycle,
    /// A start shares its cell of the cover with other squares, or does not cost 0.
    Start,
    /// An obstacle stops a move on just a part of a cell.
    Obstacle,
    /// An edge does.
    Edge,
    /// The table is not affine on a cell, or on where a move into the cell begins.
    Margin,
    /// A move is cheaper than the table allows.
    Shortcut,
    /// No move gives the cost that the table claims.
    Unreached,
}

/// A cost on a cell of the cover: its value on the base, and the gain of each step.
type AffineCost = [u128; 3];

/// `None` means that the table is proved.
pub fn flaw(
    scene: &Scene,
    table: &Table,
    cover: &Fan,
    budget: &Budget,
) -> Result<Option<CoverFlaw>> {
    if table.poses != scene.poses || table.entries.len() != table.fan.cell_count() * table.poses {
        return Ok(Some(CoverFlaw::Shape));
    }
    if scene.has_free_cycle() {
        return Ok(Some(CoverFlaw::FreeCycle));
    }
    let is_alone = |square: Offset| cover.place(square.into()).is_alone();
    for &(square, pose) in &scene.starts {
        if !is_alone(square) || table.cost(square.into(), pose) != Some(0) {
            return Ok(Some(CoverFlaw::Start));
        }
    }
    for square in scene.obstructed_squares() {
        budget.spend(work::GEOMETRY)?;
        if !is_alone(square) {
            return Ok(Some(CoverFlaw::Obstacle));
        }
    }
    let mut checker = Checker::new(scene, table);
    for cell in cover.cells() {
        budget.spend(work::SCAN * (1 + scene.leaps.len() as u64))?;
        if let Err(flaw) = checker.check(cell) {
            return Ok(Some(flaw));
        }
    }
    Ok(None)
}

struct Checker<'a> {
    scene: &'a Scene,
    table: &'a Table,
    /// The different steps of the leaps. Many poses share each.
    steps: Vec<Offset>,
    /// For each pose, the leaps into it, each with the number of its step.
    arrivals: Vec<Vec<(&'a Leap, usize)>>,
    /// For each step, the cell in hand moved back by it.
    origins: Vec<CellReading>,
}

impl<'a> Checker<'a> {
    fn new(scene: &'a Scene, table: &'a Table) -> Self {
        let mut steps: Vec<Offset> = scene.leaps.iter().map(|leap| leap.step).collect();
        steps.sort_unstable();
        steps.dedup();
        let numbered = |leap: &'a Leap| (leap, steps.partition_point(|&step| step < leap.step));
        let arrivals = scene.arrivals().into_iter();
        let arrivals = arrivals.map(|leaps| leaps.into_iter().map(numbered).collect());
        Self {
            scene,
            table,
            arrivals: arrivals.collect(),
            steps,
            origins: Vec::new(),
        }
    }

    fn check(&mut self, cell: Cell) -> std::result::Result<(), CoverFlaw> {
        let here = CellReading::of(self.table, cell.base, cell).ok_or(CoverFlaw::Margin)?;
        self.origins.clear();
        for &step in &self.steps {
            let origin = CellReading::of(self.table, cell.base - step, cell);
            self.origins.push(origin.ok_or(CoverFlaw::Margin)?);
        }
        let extent = extent(cell);
        for (pose, arrivals) in self.arrivals.iter().enumerate() {
            let claim = here.cost(self.table, pose);
            let mut is_reached = false;
            for &(leap, step) in arrivals {
                let Some(mut offer) = self.origins[step].cost(self.table, leap.from) else {
                    continue;
                };
                if !self.is_legal(leap, cell, extent)? {
                    continue;
                }
                offer[0] += u128::from(leap.cost);
                let claim = claim.ok_or(CoverFlaw::Shortcut)?;
                if (0..3).any(|part| offer[part] < claim[part]) {
                    return Err(CoverFlaw::Shortcut);
                }
                is_reached |= offer == claim;
            }
            if claim.is_some() && !is_reached && !self.scene.starts.contains(&(cell.base, pose)) {
                return Err(CoverFlaw::Unreached);
            }
        }
        Ok(())
    }

    /// Whether a leap may land on all of a cell, or else on none of it.
    #[inline]
    fn is_legal(
        &self,
        leap: &Leap,
        cell: Cell,
        extent: Rect,
    ) -> std::result::Result<bool, CoverFlaw> {
        if leap.landing.covers(extent) {
            // A square that an obstacle bars is known to be alone in its cell.
            Ok(!self.scene.is_obstructed(leap, cell.base))
        } else if leap.landing.intersection(extent).is_empty() {
            Ok(false)
        } else {
            Err(CoverFlaw::Edge)
        }
    }
}

/// The box round a cell. Its open sides end beyond every true edge, and short of a missing one.
fn extent(cell: Cell) -> Rect {
    const ENDLESS: i128 = FAR / 4;
    let base = Square::from(cell.base);
    let mut extent = Rect::at(base);
    for step in cell.steps.into_iter().flatten() {
        let signs = Square::new(step.row.signum().into(), step.col.signum().into());
        extent = extent.union(Rect::at(base + signs * ENDLESS));
    }
    extent
}

/// The table, read on a cell of the cover or on a shifted copy of one.
struct CellReading {
    place: CellPlace,
    /// For each step of the cover's cell, which step of the table's cell it is.
    slots: [Option<usize>; 2],
}

impl CellReading {
    /// `None` unless the table's cell has each step of `cell`, which makes the table affine there.
    #[inline]
    fn of(table: &Table, base: Offset, cell: Cell) -> Option<Self> {
        let place = table.fan.place(base.into());
        let mut slots = [None; 2];
        for (slot, step) in slots.iter_mut().zip(cell.steps) {
            if step.is_some() {
                *slot = Some(place.steps.iter().position(|&own| own == step)?);
            }
        }
        Some(Self { place, slots })
    }

    #[inline]
    fn cost(&self, table: &Table, pose: usize) -> Option<AffineCost> {
        let entry = table.entry(self.place.cell, pose)?;
        let gain = |slot: Option<usize>| slot.map_or(0, |slot| entry.gains[slot].into());
        Some([
            entry.after(self.place.counts),
            gain(self.slots[0]),
            gain(self.slots[1]),
        ])
    }
}
