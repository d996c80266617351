//! The laws that hold far from every ray, and the tests that choose among them.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::periodic::field::Table;
use piecewalk_core::engine::periodic::field::fan::{LONGEST_DIRECTION, Ray, Sector};
use piecewalk_core::error::Result;
use piecewalk_core::math::square::{Rect, Square};

use super::domain::{Domain, HalfPlane};
use super::law::SectorLaw;

/// A square takes the law of the first case whose tests it passes. The last case has none.
#[derive(Clone, Debug)]
pub struct SectorCase {
    pub tests: Vec<HalfPlane>,
    pub law: SectorLaw,
}

/// Neighbouring sectors with one law, from one direction round to another.
struct SectorRun {
    from: Square,
    to: Square,
    law: SectorLaw,
}

/// The table has one pose.
pub fn cases(table: &Table, domain: &Domain, budget: &Budget) -> Result<Vec<SectorCase>> {
    if domain.area.has_finite_rows() || domain.area.has_finite_cols() {
        return along_strip(table, domain, budget);
    }
    let walls = domain.walls();
    let is_kept = |sector: &&Sector| reaches_in(sector, &walls);
    // Begin just past a sector that the domain lacks, so that those which it has are in a row.
    let sectors = table.fan.sectors();
    let skipped = sectors
        .iter()
        .position(|sector| !is_kept(&sector))
        .unwrap_or(0);
    let in_order = sectors.iter().cycle().skip(skipped).take(sectors.len());
    let mut arcs: Vec<SectorRun> = Vec::new();
    for sector in in_order.filter(is_kept) {
        let [from, to] = sector.rays.map(|ray| Square::from(ray.direction));
        let law = law_of(table, sector, budget)?;
        match arcs.last_mut() {
            Some(last) if last.law == law => last.to = to,
            _ => arcs.push(SectorRun { from, to, law }),
        }
    }
    Ok(if walls.is_empty() {
        all_round(arcs)
    } else {
        in_turn(arcs)
    })
}

/// Whether the directions just inside one of the sector's rays stay in the domain for ever.
fn reaches_in(sector: &Sector, walls: &[HalfPlane]) -> bool {
    let [first, second] = sector.rays.map(|ray| Square::from(ray.direction));
    let weight = 4 * i128::from(LONGEST_DIRECTION);
    let is_inside = |way: Square| walls.iter().all(|wall| wall.normal.dot(way) > 0);
    is_inside(first * weight + second) || is_inside(first + second * weight)
}

/// Within a half turn, each case need only test the ray at which it ends.
fn in_turn(arcs: Vec<SectorRun>) -> Vec<SectorCase> {
    let case = |arc: SectorRun| {
        // The ray itself more often follows a law that has routes.
        let before_end = HalfPlane {
            normal: -arc.to.turned(),
            least: (arc.law == SectorLaw::no_route()).into(),
        };
        SectorCase {
            tests: vec![before_end],
            law: arc.law,
        }
    };
    let mut cases: Vec<SectorCase> = arcs.into_iter().map(case).collect();
    if let Some(last) = cases.last_mut() {
        last.tests.clear();
    }
    cases
}

/// Two tests enclose an arc of up to a half turn. At most one arc is wider, and it comes last.
fn all_round(mut arcs: Vec<SectorRun>) -> Vec<SectorCase> {
    if let [first, .., last] = &arcs[..]
        && first.law == last.law
    {
        arcs[0].from = last.from;
        arcs.pop();
    }
    let rank = |arc: &&SectorRun| (arc.from.cross(arc.to) < 0, arc.law == SectorLaw::no_route());
    let rest = arcs.iter().max_by_key(rank);
    let rest = rest.map_or_else(SectorLaw::no_route, |arc| arc.law.clone());
    let case = |arc: SectorRun| {
        let mut normals = vec![arc.from.turned(), -arc.to.turned()];
        normals.dedup();
        SectorCase {
            tests: normals.into_iter().map(HalfPlane::through_origin).collect(),
            law: arc.law,
        }
    };
    let others = arcs.into_iter().filter(|arc| arc.law != rest);
    let mut cases: Vec<SectorCase> = others.map(case).collect();
    cases.push(SectorCase {
        tests: Vec::new(),
        law: rest,
    });
    cases
}

fn law_of(table: &Table, sector: &Sector, budget: &Budget) -> Result<SectorLaw> {
    let steps = sector.rays.map(|ray| Square::from(ray.step()));
    let inner_cells = sector.cells().filter(|cell| !cell.steps.contains(&None));
    let cost = |square| {
        let entry = table.entry(table.fan.place(square).cell, 0)?;
        Some((entry.value.into(), entry.gains.map(i128::from)))
    };
    SectorLaw::fit(
        steps,
        inner_cells.map(|cell| cell.base.into()),
        cost,
        budget,
    )
}

/// A strip has one law for each way that it goes on without end.
fn along_strip(table: &Table, domain: &Domain, budget: &Budget) -> Result<Vec<SectorCase>> {
    let walls = domain.walls();
    let mut cases: Vec<SectorCase> = Vec::new();
    for ray in table.fan.rays() {
        let direction = Square::from(ray.direction);
        if walls.iter().all(|wall| wall.normal.dot(direction) >= 0) {
            cases.push(SectorCase {
                tests: vec![HalfPlane::through_origin(direction)],
                law: law_along(table, ray, domain, budget)?,
            });
        }
    }
    cases.dedup_by(|a, b| a.law == b.law);
    if let Some(last) = cases.last_mut() {
        last.tests.clear();
    }
    Ok(cases)
}

/// The width of the strip is taken as a second step that gains nothing.
fn law_along(table: &Table, ray: Ray, domain: &Domain, budget: &Budget) -> Result<SectorLaw> {
    let step = Square::from(ray.step());
    let first = Square::from(ray.direction) * i128::from(ray.threshold + 1);
    let one_period = Rect::at(first).union(Rect::at(first + step - ray.direction));
    let across = Square::from(ray.direction).turned();
    let sideways = Square::new(across.row.abs(), across.col.abs());
    let ends = [domain.area.min, domain.area.max].map(|corner| sideways * sideways.dot(corner));
    let squares = one_period.swept(Rect {
        min: ends[0],
        max: ends[1],
    });
    let cost = |square: Square| {
        let value = table.cost(square, 0)?.cast_signed();
        let next = table.cost(square + step, 0)?.cast_signed();
        Some((value, [next - value, 0]))
    };
    let width = ends[1] - ends[0] + sideways;
    SectorLaw::fit([step, width], squares.squares(), cost, budget)
}
