//! The values of `n` round which a formula can change.
//!
//! Seen from far away, an answer depends only on which side of a few planes some ways lie: the way between two
//! landmarks against each direction in which the piece is fastest or rides, and the way from the start in k moves
//! against each side of its polygon of speeds. Each such way is linear in `n`, so it crosses each plane once.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::{Integer, gcd, lcm};
use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::engine::explorer::Explorer;
use piecewalk_core::engine::speeds::{self, Vector, content, cross, dot};
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::rules::problem::Problem;

use super::family::{Family, Landmark, Line};

/// Up to here, counted from the first valid `n`, every term before an event is computed.
pub const NEAR: i128 = 4096;
/// The most values of `n` that are tested round later events.
const MAX_FAR: usize = 20_000;
/// A side up to this long is followed row by row.
const NARROW: i128 = 256;
/// Keeps a plane's product with any way under 2^105.
const MAX_NORMAL: i128 = 1 << 40;

#[derive(Default)]
pub struct Events {
    /// How many terms it takes to pass every near event.
    pub near: usize,
    /// How many terms in a row show every residue that can be special.
    pub stretch: usize,
    /// The values of `n` round the later events.
    pub far: BTreeSet<i128>,
    /// Why these do not cover every event. A break that they show is still the better thing to report.
    pub gap: Option<&'static str>,
}

impl Events {
    pub fn of(family: &Family, budget: &Budget) -> Result<Self> {
        let problem = &family.instance.problem;
        let is_narrow = |ends: [Option<Line>; 2]| matches!(ends, [Some(min), Some(max)] if max.slope == 0 && (max - min).base < NARROW);
        let narrow = family.edges.map(is_narrow);
        if problem.board().area().is_finite() && problem.board().map.is_some()
            || narrow == [true; 2]
        {
            return Self::on_small_board(family, budget);
        }
        let polygons = speeds::polygons(problem, narrow, budget)?;
        let geometry = Geometry::of(problem, &polygons)?;
        let period = problem.board().period();
        let lattice = if family.instance.goal.is_some() {
            geometry.lattice_period(family.moves.is_some())
        } else {
            1
        };
        let stretch = lattice
            .max(lcm(period.row, period.col))
            .max(geometry.longest_cycle);
        let mut events = Self {
            stretch: stretch.min(NEAR) as usize,
            ..Self::default()
        };
        if stretch > NEAR {
            events.gap = Some("the piece's routes may repeat with a period too long to test");
        }

        let start = family.landmarks[0];
        let delay = problem.board().blocked.len() as i128;
        let mut by_slope: BTreeMap<_, Vec<Landmark>> = BTreeMap::new();
        for &landmark in &family.landmarks {
            by_slope
                .entry(landmark.map(|line| line.map(|line| line.slope)))
                .or_default()
                .push(landmark);
            for (&plane, moves) in geometry
                .fronts
                .iter()
                .filter_map(|plane| Some((plane, family.moves?)))
            {
                budget.spend(work::GEOMETRY)?;
                // Going round the blocked squares can take about a move for each.
                events.add(
                    family,
                    product(plane, start, landmark, moves),
                    geometry.blur(plane) + plane[2].abs() * delay,
                );
            }
        }
        let groups: Vec<_> = by_slope.into_values().collect();
        for (index, group) in groups.iter().enumerate() {
            for (&from, &to) in groups[..index]
                .iter()
                .flatten()
                .flat_map(|a| group.iter().map(move |b| (a, b)))
            {
                budget.spend(work::GEOMETRY * geometry.lines.len() as u64)?;
                for &plane in &geometry.lines {
                    events.add(
                        family,
                        product(plane, from, to, Line::default()),
                        geometry.blur(plane),
                    );
                }
            }
        }
        Ok(events)
    }

    /// Only k moves here, and walks have settled once it is twice the depth of the search.
    fn on_small_board(family: &Family, budget: &Budget) -> Result<Self> {
        let Some(moves) = family.moves.filter(|_| family.is_fixed) else {
            over_limit!(
                "on a board of fixed size only the number of moves may depend on n; use `table`"
            )
        };
        let problem = &family.instance.problem;
        let mut search = Explorer::new(problem, problem.board().area(), budget)?;
        while !search.frontier().is_empty() {
            search.advance(budget)?;
        }
        let near = (2 * i128::from(search.level()) - moves.base).max(0) / moves.slope.max(1);
        let gap = (near > NEAR).then_some("the piece takes too many moves to cover this board");
        Ok(Self {
            near: near.min(NEAR) as usize,
            gap,
            ..Self::default()
        })
    }

    /// Notes the `n` at which `product` is within `blur` of zero.
    fn add(&mut self, family: &Family, product: Option<Line>, blur: i128) {
        let Some(Line { base, slope }) = product.filter(|line| line.slope != 0) else {
            return;
        };
        let (middle, radius) = (Integer::div_floor(&-base, &slope), blur / slope.abs() + 1);
        if middle + radius <= NEAR {
            self.near = self.near.max((middle + radius).max(0) as usize);
            return;
        }
        let radius = radius + self.stretch as i128;
        let (from, to) = (
            family.first + (middle - radius).max(0),
            family.first + middle + radius,
        );
        if to > family.last {
            self.gap = Some(
                "an edge, an obstacle or the goal comes into play only at or past the largest n",
            );
        }
        let room = MAX_FAR - self.far.len();
        self.far.extend((from..=to.min(family.last)).take(room));
        if self.far.len() == MAX_FAR || to - from >= room as i128 {
            self.gap =
                Some("edges and obstacles come into play at too many large n to test them all");
        }
    }
}

/// The product of a plane with the way between two landmarks, unless it needs a coordinate that an edge lacks.
fn product(plane: Vector, from: Landmark, to: Landmark, moves: Line) -> Option<Line> {
    let along = |axis: usize| {
        if plane[axis] == 0 {
            Some(Line::default())
        } else {
            Some(to[axis]? - from[axis]?)
        }
    };
    let way = [along(0)?, along(1)?, moves];
    Some(Line {
        base: dot(plane, way.map(|line| line.base)),
        slope: dot(plane, way.map(|line| line.slope)),
    })
}

/// The planes that matter to one piece.
struct Geometry {
    /// Those that hold a special direction, at any time.
    lines: BTreeSet<Vector>,
    /// Those along which the piece's reach advances.
    fronts: BTreeSet<Vector>,
    corners: Vec<Vector>,
    /// The pairs of corners that a fastest route can mix.
    sides: Vec<(Vector, Vector)>,
    is_connected: bool,
    longest_cycle: i128,
    /// How many squares away a landmark can be felt.
    slack: i128,
}

impl Geometry {
    fn of(problem: &Problem, polygons: &[Vec<Vector>]) -> Result<Self> {
        let corners = polygons.concat();
        let largest = |vector: &Vector| vector.iter().map(|part| part.abs()).max().unwrap_or(0);
        let longest_cycle = corners.iter().map(largest).max().unwrap_or(0);
        if corners.len() > 256 || 2 * longest_cycle.pow(2) > MAX_NORMAL {
            over_limit!(
                "this piece's fastest routes are too many or too long to check a formula; use `table`"
            );
        }
        let mut sides = Vec::new();
        for (index, polygon) in polygons.iter().enumerate() {
            sides.extend(speeds::sides(polygon));
            sides.extend(
                polygons[..index]
                    .iter()
                    .flatten()
                    .flat_map(|&a| polygon.iter().map(move |&b| (a, b))),
            );
        }
        let rules = problem.table();
        let rides = rules
            .moves
            .iter()
            .filter(|m| m.range.is_ride())
            .map(|m| [m.step.row.into(), m.step.col.into(), 0]);
        let axes = [[1, 0, 0], [0, 1, 0]];
        let lines = planes(
            corners
                .iter()
                .copied()
                .chain(rides)
                .chain(axes)
                .map(|way| cross(way, [0, 0, 1])),
        );
        let towards_edges = corners
            .iter()
            .flat_map(|&corner| axes.map(|axis| cross(corner, axis)));
        // A ride without an end, or no cycle at all, leaves k itself to matter.
        let fronts = planes(
            sides
                .iter()
                .map(|&(a, b)| cross(a, b))
                .chain(towards_edges)
                .chain([[0, 0, 1]]),
        );
        let step = rules
            .moves
            .iter()
            .map(|m| m.step.size().into())
            .max()
            .unwrap_or(0);
        let reads = rules.reads();
        let slack = 2 * reads.min.size().max(reads.max.size()).max(step)
            + longest_cycle
            + rules.poses.len() as i128;
        Ok(Self {
            lines,
            fronts,
            corners,
            sides,
            is_connected: polygons.len() == 1,
            longest_cycle,
            slack,
        })
    }

    fn blur(&self, plane: Vector) -> i128 {
        self.slack * plane.iter().map(|part| part.abs()).sum::<i128>()
    }

    /// A bound on the period with which a moving goal falls on the lattice of the cycles: the exponent of the
    /// quotient by it, which is a determinant over the common divisor of the minors one size smaller.
    fn lattice_period(&self, with_time: bool) -> i128 {
        let flat = |[row, col, _]: Vector| [row, col, 0];
        let pair = |a: Vector, b: Vector| content(cross(a, b)) / gcd(content(a), content(b)).max(1);
        let triple = |a: Vector, b: Vector, c: Vector| {
            let minors = [cross(a, b), cross(b, c), cross(c, a)];
            dot(minors[0], c).abs() / content(minors.map(content)).max(1)
        };
        // Cycles that can all be mixed span one lattice, whose exponent divides that of any few of them.
        let combined = |all: i128, one: i128| {
            if self.is_connected {
                gcd(all, one)
            } else {
                all.max(one)
            }
        };
        let sides = self.sides.iter().copied();
        if !with_time {
            return sides.map(|(a, b)| pair(flat(a), flat(b))).fold(0, combined);
        }
        let triples = sides
            .clone()
            .flat_map(|(a, b)| self.corners.iter().map(move |&c| triple(a, b, c)));
        triples
            .fold(0, combined)
            .max(sides.map(|(a, b)| pair(a, b)).fold(0, combined))
    }
}

/// The distinct planes with these normals.
fn planes(normals: impl Iterator<Item = Vector>) -> BTreeSet<Vector> {
    let lowest = |normal: Vector| normal.map(|part| part / content(normal));
    normals
        .filter(|&normal| normal != [0; 3])
        .map(lowest)
        .map(|normal| normal.max(normal.map(|part| -part)))
        .collect()
}
