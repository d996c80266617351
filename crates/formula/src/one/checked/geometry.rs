//! The directions, the periods and the slack that belong to one piece on one sort of board.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::{gcd, lcm};
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::engine::speeds::{self, Vector, content, cross, dot};
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::move_table::{MoveRule, MoveTable};

use crate::one::family::Family;
use crate::template::Asked;

/// Keeps a plane's product with any way under 2^105.
const MAX_NORMAL: i128 = 1 << 40;
const MAX_CORNERS: usize = 256;
/// Far too long to test, and small enough that the product of two cannot overflow.
const ENDLESS_PERIOD: i128 = 1 << 60;
const TIME: Vector = [0, 0, 1];
const AXES: [Vector; 2] = [[1, 0, 0], [0, 1, 0]];

/// A vector here has rows, columns and time, which is moves or cost. A plane is given by its normal.
pub struct Geometry {
    /// The planes that hold a special direction, at any time.
    pub lines: BTreeSet<Vector>,
    /// Those along which the piece's reach advances.
    pub fronts: BTreeSet<Vector>,
    /// The fastest cycles.
    corners: Vec<Vector>,
    /// The pairs of corners that a fastest route can mix.
    sides: Vec<(Vector, Vector)>,
    /// Whether the piece can come back to every cycle that it has been on.
    pub is_connected: bool,
    pub longest_cycle: i128,
    /// How many squares away a landmark can be felt.
    pub slack: i128,
}

impl Geometry {
    pub fn of(family: &Family, budget: &Budget) -> Result<Self> {
        let polygons = polygons(family, budget)?;
        let corners = polygons.concat();
        let longest_cycle = corners.iter().flatten().map(|part| part.abs()).max();
        let longest_cycle = longest_cycle.unwrap_or(0);
        if corners.len() > MAX_CORNERS || 2 * longest_cycle.pow(2) > MAX_NORMAL {
            over_limit!(
                "this piece's fastest routes are too many or too long to check a formula; \
                 use `table`"
            );
        }
        let mut sides = Vec::new();
        for (index, polygon) in polygons.iter().enumerate() {
            sides.extend(speeds::sides(polygon));
            for &earlier in polygons[..index].iter().flatten() {
                sides.extend(polygon.iter().map(|&corner| (earlier, corner)));
            }
        }
        let table = family.problem.table();
        let rides = table.moves.iter().filter(|m| m.range.is_ride());
        let ways = corners.iter().copied().chain(rides.map(way_of)).chain(AXES);
        let between_corners = sides.iter().map(|&(a, b)| cross(a, b));
        let toward_edges = corners
            .iter()
            .flat_map(|&c| AXES.map(|axis| cross(c, axis)));
        let steps = table.moves.iter().map(|m| i128::from(m.step.size()));
        let reads = table.reads();
        let furthest = steps.fold(reads.min.size().max(reads.max.size()), i128::max);
        Ok(Self {
            lines: planes(ways.map(|way| cross(way, TIME))),
            // A ride without an end, or no cycle at all, leaves k itself to matter.
            fronts: planes(between_corners.chain(toward_edges).chain([TIME])),
            corners,
            sides,
            is_connected: polygons.len() == 1,
            longest_cycle,
            slack: 2 * furthest + longest_cycle + table.poses.len() as i128,
        })
    }

    /// How far from 0 a way's product with a plane can be while the plane is still felt.
    pub fn blur(&self, plane: Vector) -> i128 {
        self.slack * plane.iter().map(|part| part.abs()).sum::<i128>()
    }

    /// A run of so many `n` is expected to show every residue that can be special.
    pub fn period(&self, family: &Family, budget: &Budget) -> Result<i128> {
        let board = family.problem.board();
        let mut repeat = joint_period([board.period().row, board.period().col]);
        for (axis, is_narrow) in board.axes().into_iter().zip(family.narrow_sides()) {
            let length = axis.length().filter(|_| axis.wraps() && is_narrow);
            repeat = joint_period([repeat, length.unwrap_or(1)]);
        }
        let mut periods = vec![repeat, self.longest_cycle, self.parallel_period()];
        periods.push(pose_period(family.problem.table(), budget)?);
        if family.moves_slope() != 0 {
            periods.push(self.time_period(family));
        }
        if family.goal != Goal::Anywhere || !family.is_fixed() {
            periods.push(self.lattice_period(family.moves.is_some()));
        }
        Ok(periods.into_iter().fold(1, i128::max))
    }

    /// The run that shows every way in which the fastest cycles can fall into step.
    fn time_period(&self, family: &Family) -> i128 {
        let of_all = joint_period(self.corners.iter().map(|corner| corner[2]));
        let is_growth = matches!(
            family.asked,
            Asked::ReachWithin(..) | Asked::ReachAtDistance(..)
        );
        if !(is_growth && family.is_fixed() && self.is_connected) {
            return of_all;
        }
        // A growth is a sum over the sides of the polygon, each with the period of its two corners.
        // A sum of periodic terms is fixed by a run as long as the sum of the periods.
        let of_side = |&(a, b): &(Vector, Vector)| joint_period([a[2], b[2]]);
        let of_sides: BTreeSet<i128> = self.sides.iter().map(of_side).collect();
        match of_sides.is_empty() {
            true => of_all,
            false => of_all.min(of_sides.into_iter().sum()),
        }
    }

    /// Cycles along one line agree only after a common multiple of their lengths.
    fn parallel_period(&self) -> i128 {
        let mut along: BTreeMap<Square, i128> = BTreeMap::new();
        for &[row, col, _] in &self.corners {
            let way = Square::new(row, col).primitive();
            let period = along.entry(way.max(-way)).or_insert(1);
            *period = joint_period([*period, gcd(row, col)]);
        }
        along.into_values().fold(1, i128::max)
    }

    /// The period with which a moving square falls on the lattice that a few cycles span. That is
    /// the exponent of the quotient by it: a determinant over the common divisor of its minors.
    fn lattice_period(&self, with_time: bool) -> i128 {
        let flat = |[row, col, _]: Vector| [row, col, 0];
        let pair = |a: Vector, b: Vector| content(cross(a, b)) / gcd(content(a), content(b)).max(1);
        let triple = |a: Vector, b: Vector, c: Vector| {
            let minors = [cross(a, b), cross(b, c), cross(c, a)];
            dot(minors[0], c).abs() / content(minors.map(content)).max(1)
        };
        let sides = || self.sides.iter().copied();
        let in_space = sides().map(|(a, b)| pair(flat(a), flat(b)));
        let mut period = in_space.fold(1, i128::max);
        if with_time {
            period = sides().map(|(a, b)| pair(a, b)).fold(period, i128::max);
            let with_each = |(a, b)| self.corners.iter().map(move |&c| triple(a, b, c));
            // Cycles that can all be mixed span one lattice, whose exponent divides that of any few.
            let combine = if self.is_connected { gcd } else { i128::max };
            period = period.max(sides().flat_map(with_each).fold(0, combine));
        }
        period
    }
}

fn way_of(m: &MoveRule) -> Vector {
    [m.step.row.into(), m.step.col.into(), m.cost().into()]
}

/// The fastest cycles of each part that a route cannot come back to, in order round their hull.
fn polygons(family: &Family, budget: &Budget) -> Result<Vec<Vec<Vector>>> {
    let problem = &family.problem;
    // A side that wraps is crossed as the open plane is.
    let wraps = problem.board().axes().map(|axis| axis.wraps());
    let narrow = [0, 1].map(|axis| family.narrow_sides()[axis] && !wraps[axis]);
    if !family.is_priced() {
        return speeds::polygons(problem, narrow, budget);
    }
    let moves = &problem.table().moves;
    if family.features.contains(Features::TILE_PRICES) || problem.board().map.is_some() {
        over_limit!("no formula is checked for prices on a map that repeats; use `table`");
    }
    let is_free = |m: &MoveRule| m.cost() == 0;
    if (0..problem.table().poses.len())
        .any(|p| shortest_cycle(problem.table(), p, is_free).is_some())
    {
        over_limit!("no formula is checked where a cycle of moves costs nothing; use `table`");
    }
    speeds::polygons_of(moves.iter().map(|m| (m.from, m.to, way_of(m))), budget)
}

/// The least common multiple of the shortest cycle through each pose.
fn pose_period(table: &MoveTable, budget: &Budget) -> Result<i128> {
    budget.spend(work::SCAN * (table.poses.len() * table.moves.len()) as u64)?;
    let cycles = (0..table.poses.len()).filter_map(|pose| shortest_cycle(table, pose, |_| true));
    Ok(joint_period(cycles))
}

/// The fewest of some moves that lead from a pose back to it.
fn shortest_cycle(
    table: &MoveTable,
    home: usize,
    may_use: impl Fn(&MoveRule) -> bool,
) -> Option<i128> {
    let mut is_seen = vec![false; table.poses.len()];
    let mut frontier = vec![home];
    let mut length = 0;
    while !frontier.is_empty() && !is_seen[home] {
        let moves = frontier.iter().flat_map(|&pose| table.moves_from(pose));
        let arrivals = moves.filter(|m| may_use(m)).map(|m| m.to);
        let is_new = |&pose: &usize| !std::mem::replace(&mut is_seen[pose], true);
        frontier = arrivals.filter(is_new).collect();
        length += 1;
    }
    is_seen[home].then_some(length)
}

/// A period of 0 stands for none.
fn joint_period(periods: impl IntoIterator<Item = i128>) -> i128 {
    let join = |all: i128, one: i128| lcm(all, one.max(1)).min(ENDLESS_PERIOD);
    periods.into_iter().fold(1, join)
}

/// The distinct planes with these normals.
fn planes(normals: impl Iterator<Item = Vector>) -> BTreeSet<Vector> {
    let standard = |normal: Vector| {
        let lowest = normal.map(|part| part / content(normal));
        lowest.max(lowest.map(|part| -part))
    };
    let proper = normals.filter(|&normal| normal != [0; 3]);
    proper.map(standard).collect()
}
