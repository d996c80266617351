//! How fast a piece can go in each direction, far from obstacles.
//!
//! Fold the board: keep a narrow side whole and take a wide one modulo the map's period. A long route is then a few
//! cycles of a finite graph, repeated, so its mean velocity lies in the convex hull of theirs. A side of that hull is
//! final once no cycle lies beyond it, which is a search for a cycle of positive weight.

use std::collections::VecDeque;

use num_integer::gcd;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Budget;
use crate::budget::work;
use crate::error::{Result, over_limit};
use crate::math::cone::hull;
pub use crate::math::cone::{Vector, cross, dot};
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::rules::position::Memory;
use crate::rules::problem::Problem;

/// With the next limit, this keeps a cycle's offset under 2^44 and every sum of weights under 2^110.
const MAX_NODES: usize = 1 << 17;
/// A longer ride counts as having no end.
const LONGEST_RIDE: i128 = 1 << 20;

/// The greatest common divisor of the parts.
pub fn content(vector: Vector) -> i128 {
    vector.into_iter().fold(0, gcd)
}

/// The fastest cycles, in order round their hull, for each part of the graph that a route cannot come back to.
pub fn polygons(problem: &Problem, narrow: [bool; 2], budget: &Budget) -> Result<Vec<Vec<Vector>>> {
    polygons_of(folded(problem, narrow, budget)?, budget)
}

/// The same for any graph. An edge has its two nodes, and its rows, columns and time. Every cycle
/// must take time.
pub fn polygons_of(
    edges: impl IntoIterator<Item = (usize, usize, Vector)>,
    budget: &Budget,
) -> Result<Vec<Vec<Vector>>> {
    let graph = DiGraph::<(), Vector, usize>::from_edges(edges);
    let mut polygons = Vec::new();
    for part in petgraph::algo::kosaraju_scc(&graph) {
        let numbers: FxHashMap<NodeIndex<usize>, usize> = part.iter().copied().zip(0..).collect();
        let inside = |&node: &NodeIndex<usize>| {
            graph
                .edges(node)
                .filter_map(|edge| Some((*numbers.get(&edge.target())?, *edge.weight())))
                .collect()
        };
        polygons.push(polygon(
            &part.iter().map(inside).collect::<Vec<_>>(),
            budget,
        )?);
    }
    polygons.retain(|polygon| !polygon.is_empty());
    polygons.sort_unstable();
    polygons.dedup();
    Ok(polygons)
}

fn folded(
    problem: &Problem,
    [keep_rows, keep_cols]: [bool; 2],
    budget: &Budget,
) -> Result<Vec<(usize, usize, Vector)>> {
    let pick = |kept: Square, other: Square| {
        Square::new(
            if keep_rows { kept.row } else { other.row },
            if keep_cols { kept.col } else { other.col },
        )
    };
    let (area, map) = (problem.board().area(), &problem.board().map);
    let area = Rect {
        min: pick(area.min, Rect::PLANE.min),
        max: pick(area.max, Rect::PLANE.max),
    };
    let bare = problem.with_board(Board::open(area).with_map(map.clone()));
    let fold = |square: Square| pick(square, bare.board().phase(square));

    let mut edges = Vec::new();
    let mut states = vec![(fold(problem.start().square()), problem.table().seeds[0])];
    let mut nodes = FxHashMap::from_iter([(states[0], 0)]);
    let (bridges, mut next): (&Memory, _) = (&problem.start().memory, 0);
    while let Some(&(square, pose)) = states.get(next) {
        for m in problem.table().moves_from(pose) {
            budget.spend(if !m.range.is_ride() {
                work::HASHED_MOVE
            } else {
                work::RIDE
            })?;
            let longest = bare.game.free_steps(
                square,
                m,
                LONGEST_RIDE.min(m.range.steps()),
                bridges,
                budget,
            )?;
            for times in [1]
                .into_iter()
                .chain((2..LONGEST_RIDE).contains(&longest).then_some(longest))
            {
                let offset = Square::from(m.step) * times;
                if bare.game.may_land(m, square + offset, bridges) {
                    let state = (fold(square + offset), m.to);
                    let to = *nodes.entry(state).or_insert_with(|| {
                        states.push(state);
                        states.len() - 1
                    });
                    edges.push((next, to, [offset.row, offset.col, 1]));
                }
            }
        }
        if states.len() > MAX_NODES {
            over_limit!(
                "one period of this board has too many states to check a formula; use `table`"
            );
        }
        budget.hold(
            edges.len() as u128 * 192,
            "the moves of one period of the board",
        )?;
        next += 1;
    }
    Ok(edges)
}

type Edges = [Vec<(usize, Vector)>];

fn polygon(edges: &Edges, budget: &Budget) -> Result<Vec<Vector>> {
    let mut corners: Vec<Vector> = cycle_beyond(edges, [0, 0, 1], budget)?
        .into_iter()
        .collect();
    let mut settled = FxHashSet::default();
    while let Some(wall) = walls(&corners)
        .into_iter()
        .find(|wall| !settled.contains(wall))
    {
        match cycle_beyond(edges, wall, budget)? {
            Some(cycle) => corners = hull(corners.into_iter().chain([cycle]).collect()),
            None => drop(settled.insert(wall)),
        }
    }
    Ok(corners)
}

/// Outward normals: of the sides, and of the box that closes a point or a segment.
fn walls(corners: &[Vector]) -> Vec<Vector> {
    let boxed = |&[row, col, time]: &Vector| {
        [
            [time, 0, -row],
            [-time, 0, row],
            [0, time, -col],
            [0, -time, col],
        ]
    };
    let sides = sides(corners).map(|(a, b)| cross(b, a));
    let bounds = |&wall: &Vector| corners.iter().all(|&corner| dot(wall, corner) <= 0);
    sides
        .chain(corners.iter().flat_map(boxed).filter(bounds))
        .collect()
}

/// Each corner with the next.
pub fn sides(corners: &[Vector]) -> impl Iterator<Item = (Vector, Vector)> {
    corners
        .iter()
        .copied()
        .zip(corners.iter().copied().cycle().skip(1))
        .filter(|(a, b)| a != b)
}

/// The sum of some cycle whose product with `wall` is positive, by Bellman-Ford. Any cycle of parents is one.
fn cycle_beyond(edges: &Edges, wall: Vector, budget: &Budget) -> Result<Option<Vector>> {
    let (mut best, mut parents) = (vec![0; edges.len()], vec![None; edges.len()]);
    let (mut queue, mut queued) = (VecDeque::from_iter(0..edges.len()), vec![true; edges.len()]);
    let mut visits = 0;
    while let Some(from) = queue.pop_front() {
        budget.spend(work::SCAN * (1 + edges[from].len() as u64))?;
        queued[from] = false;
        for &(to, way) in &edges[from] {
            let weight = best[from] + dot(wall, way);
            if weight > best[to] {
                (best[to], parents[to]) = (weight, Some((from, way)));
                if !std::mem::replace(&mut queued[to], true) {
                    queue.push_back(to);
                }
            }
        }
        visits += 1;
        if visits % edges.len() == 0
            && let Some(cycle) = cycle_of(&parents)
        {
            return Ok(Some(cycle));
        }
    }
    Ok(None)
}

fn cycle_of(parents: &[Option<(usize, Vector)>]) -> Option<Vector> {
    // For each node: the walk that first met it, and that walk's sum so far.
    let mut met: Vec<Option<(usize, Vector)>> = vec![None; parents.len()];
    for walk in 0..parents.len() {
        let (mut node, mut sum) = (walk, [0; 3]);
        while let (None, Some((parent, way))) = (met[node], parents[node]) {
            met[node] = Some((walk, sum));
            (node, sum) = (parent, std::array::from_fn(|part| sum[part] + way[part]));
        }
        if let Some((_, before)) = met[node].filter(|&(by, _)| by == walk) {
            return Some(std::array::from_fn(|part| sum[part] - before[part]));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::open;

    /// The corners in lowest terms, sorted.
    fn corners(piece: &str, board: &str, narrow: [bool; 2]) -> Vec<Vector> {
        let polygons = polygons(
            &open(piece, board, Square::default()),
            narrow,
            &Budget::default(),
        )
        .unwrap();
        let mut corners: Vec<Vector> = polygons
            .concat()
            .iter()
            .map(|&v| v.map(|part| part / content(v)))
            .collect();
        corners.sort_unstable();
        corners
    }

    #[test]
    fn finds_the_fastest_cycles() {
        assert_eq!(
            corners("king", "plane", [false; 2]),
            [[-1, -1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]]
        );
        assert_eq!(corners("knight", "plane", [false; 2]).len(), 8);
        assert_eq!(
            corners("block:1x1x2", "plane", [false; 2]),
            [[-3, 0, 2], [0, -3, 2], [0, 3, 2], [3, 0, 2]]
        );
        assert_eq!(
            corners("steps:0,3 0,5 0,4", "plane", [false; 2]),
            [[0, 3, 1], [0, 5, 1]]
        );
    }

    #[test]
    fn a_narrow_strip_changes_the_speed() {
        assert_eq!(
            corners("zebra", "3xinf", [true, false]),
            [[0, -3, 1], [0, 3, 1]]
        );
        assert_eq!(
            corners("bishop", "6xinf", [true, false]),
            [[0, -5, 1], [0, 5, 1]]
        );
        assert!(corners("zebra", "2xinf", [true, false]).is_empty());
    }
}
