//! The squares and half-lines on which the laws are wrong.
//!
//! Each cell of the table is compared with the laws. A cell with two steps is where a law was
//! fitted. On a cell with one step, both costs are affine from where the cell has crossed its last
//! border, so two squares there settle the rest, and the squares before are taken one by one.

use std::collections::{BTreeMap, BTreeSet};

use piecewalk_core::budget::{Budget, work};
use piecewalk_core::engine::periodic::field::Table;
use piecewalk_core::engine::periodic::field::fan::Ray;
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::{FAR, Square};
use rustc_hash::FxHashMap;

use super::domain::{Domain, HalfPlane};
use super::law::SectorLaw;
use super::sectors::SectorCase;

/// The squares `base + k * step`, for `k` from 0 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HalfLine {
    pub step: Square,
    pub base: Square,
    /// The cost on the base and the gain of a step, or `None` for no route.
    pub cost: Option<(i128, i128)>,
}

impl HalfLine {
    /// The `k` of a square of the half-line.
    pub fn steps_to(self, square: Square) -> Option<i128> {
        let way = square - self.base;
        let steps = way.dot(self.step) / self.step.dot(self.step);
        (steps >= 0 && self.step * steps == way).then_some(steps)
    }

    fn cost_after(self, steps: i128) -> Option<i128> {
        self.cost.map(|(value, gain)| value + gain * steps)
    }
}

/// Each holds true costs, so it does not matter which is read first.
#[derive(Clone, Debug, Default)]
pub struct Exceptions {
    pub squares: BTreeMap<Square, Option<i128>>,
    pub lines: BTreeSet<HalfLine>,
}

/// The law that the cases give to a square, with the number of its case.
pub fn law_at(cases: &[SectorCase], square: Square) -> (usize, &SectorLaw) {
    let applies = |case: &SectorCase| case.tests.iter().all(|test| test.contains(square));
    let number = cases
        .iter()
        .position(applies)
        .expect("the last case has no test");
    (number, &cases[number].law)
}

/// The table has one pose.
pub fn find(
    table: &Table,
    domain: &Domain,
    cases: &[SectorCase],
    budget: &Budget,
) -> Result<Exceptions> {
    let tests = cases.iter().flat_map(|case| &case.tests).copied();
    let mut finder = ExceptionFinder {
        table,
        domain,
        cases,
        borders: tests.chain(domain.walls()).collect(),
        found: Exceptions::default(),
    };
    // In this fan, a cell with a step lies on one ray or strictly inside one sector, and it is
    // past each edge that the step heads for.
    let later = |ray: Ray| ray.threshold.max(tiles_to_edges(ray, domain)) + 1;
    let Some(fan) = table.fan.with_thresholds(later) else {
        return Err(Error::limit(
            "the table of this field is too large for a formula",
        ));
    };
    for cell in fan.cells() {
        budget.spend(work::SET_UP)?;
        let base = Square::from(cell.base);
        match cell.steps.map(|step| step.map(Square::from)) {
            [None, None] => finder.compare_square(base),
            [Some(step), None] | [None, Some(step)] => finder.compare_line(base, step, budget)?,
            [Some(first), Some(second)] => finder.confirm_cone(base, [first, second])?,
        }
    }
    Ok(without_covered_squares(finder.found))
}

fn tiles_to_edges(ray: Ray, domain: &Domain) -> u32 {
    let area = domain.area;
    let ahead = |way: i32, min: i128, max: i128| match way.signum() {
        1 if max < FAR / 2 => max / i128::from(way),
        -1 if min > -FAR / 2 => min / i128::from(way),
        _ => 0,
    };
    let rows = ahead(ray.direction.row, area.min.row, area.max.row);
    let cols = ahead(ray.direction.col, area.min.col, area.max.col);
    u32::try_from(rows.max(cols)).unwrap_or(0)
}

struct ExceptionFinder<'a> {
    table: &'a Table,
    domain: &'a Domain,
    cases: &'a [SectorCase],
    borders: Vec<HalfPlane>,
    found: Exceptions,
}

impl ExceptionFinder<'_> {
    fn truth(&self, square: Square) -> Option<i128> {
        self.table.cost(square, 0).map(u128::cast_signed)
    }

    fn is_exception(&self, square: Square) -> bool {
        self.domain.contains(square)
            && law_at(self.cases, square).1.cost(square) != self.truth(square)
    }

    fn compare_square(&mut self, square: Square) {
        if self.is_exception(square) {
            self.found.squares.insert(square, self.truth(square));
        }
    }

    fn compare_line(&mut self, base: Square, step: Square, budget: &Budget) -> Result<()> {
        let crossings = self
            .borders
            .iter()
            .map(|border| border.settles_after(base, step));
        let unsettled = crossings.fold(0, i128::max);
        for steps in 0..unsettled {
            budget.spend(work::SET_UP)?;
            self.compare_square(base + step * steps);
        }
        let far = base + step * unsettled;
        let is_lawful = law_at(self.cases, far).1.has_period(step)
            && !self.is_exception(far)
            && !self.is_exception(far + step);
        if self.domain.contains(far) && !is_lawful {
            let line = self.longest_line(far, self.shortest_step(far, step), budget)?;
            self.found.lines.insert(line);
        }
        Ok(())
    }

    /// Nothing can be wrong here, and a few of its squares are tried to be sure of that.
    fn confirm_cone(&self, base: Square, [first, second]: [Square; 2]) -> Result<()> {
        const FAR_OUT: i128 = 1 << 20;
        let ways = [Square::default(), first * FAR_OUT, second * FAR_OUT];
        match ways.into_iter().any(|way| self.is_exception(base + way)) {
            true => Err(Error::bug("a law is wrong in its own sector")),
            false => Ok(()),
        }
    }

    fn line_from(&self, base: Square, step: Square) -> HalfLine {
        let ends = self.truth(base).zip(self.truth(base + step));
        let cost = ends.map(|(value, next)| (value, next - value));
        HalfLine { step, base, cost }
    }

    /// The least part of `step` with which the cost still grows evenly. Every square past `far` is
    /// in a cell that has `step`, so two whole steps show it.
    fn shortest_step(&self, far: Square, step: Square) -> Square {
        let direction = step.primitive();
        let period = step.size() / direction.size();
        let is_even = |&part: &i128| {
            let line = self.line_from(far, direction * part);
            let fits = |steps| self.truth(far + line.step * steps) == line.cost_after(steps);
            period % part == 0 && (0..2 * period / part).all(fits)
        };
        direction * (1..period).find(is_even).unwrap_or(period)
    }

    /// The half-line, begun as early as its costs hold.
    fn longest_line(&self, far: Square, step: Square, budget: &Budget) -> Result<HalfLine> {
        let mut line = self.line_from(far, step);
        loop {
            budget.spend(work::SET_UP)?;
            let before = line.base - step;
            let is_ahead = before.dot(step) >= 0 && self.domain.contains(before);
            if !is_ahead || self.truth(before) != line.cost_after(-1) {
                return Ok(line);
            }
            line = self.line_from(before, step);
        }
    }
}

fn without_covered_squares(mut found: Exceptions) -> Exceptions {
    // For each direction and distance from the origin, the half-lines there.
    let mut on_line: FxHashMap<(Square, i128), Vec<HalfLine>> = FxHashMap::default();
    let mut directions = BTreeSet::new();
    for &line in &found.lines {
        let direction = line.step.primitive();
        directions.insert(direction);
        let key = (direction, direction.cross(line.base));
        on_line.entry(key).or_default().push(line);
    }
    found.squares.retain(|&square, _| {
        let keys = directions
            .iter()
            .map(|&direction| (direction, direction.cross(square)));
        let mut lines = keys.filter_map(|key| on_line.get(&key)).flatten();
        lines.all(|line| line.steps_to(square).is_none())
    });
    found
}
