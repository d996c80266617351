//! What a field is the field of: short leaps, edges and obstacles, counted from an origin.

use rustc_hash::FxHashSet;

use crate::math::square::{Offset, Rect, Square};
use crate::model::board::Board;
use crate::model::piece::SHORT_LEAP;
use crate::model::route::Step;
use crate::rules::features::Features;
use crate::rules::move_table::{MoveRule, MoveTable};
use crate::rules::problem::{Problem, Starts};

/// No edge, obstacle or start of a scene is further from its origin.
const WIDEST: i128 = 1 << 12;
/// Nor has it more obstacles, or more starts.
const MOST_SQUARES: usize = 1 << 14;

/// The edges and obstacles round a square, counted from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surroundings {
    pub area: Rect,
    /// In reading order.
    pub obstacles: Vec<Offset>,
}

impl Surroundings {
    /// All that the board has, if it is near enough to `origin` for a field.
    pub fn whole(board: &Board, origin: Square) -> Option<Self> {
        Self::within(board, origin, Rect::PLANE)
    }

    /// The edges that cut `view` and the obstacles inside it, if they are near enough to `origin`.
    pub fn within(board: &Board, origin: Square, view: Rect) -> Option<Self> {
        if board.map.is_some() || board.floor.is_some() || board.wraps() {
            return None;
        }
        let [rows, cols] = board.axes();
        // The corner that two edges make. One that is out of view stays where `open` has it.
        let corner = |row: Option<i128>, col: Option<i128>, open: Square| {
            let row = row.filter(|row| (view.min.row..=view.max.row).contains(row));
            let col = col.filter(|col| (view.min.col..=view.max.col).contains(col));
            let counted = |way: i128| (way.abs() <= WIDEST).then_some(way);
            let row = row.map_or(Some(open.row), |row| counted(row - origin.row))?;
            let col = col.map_or(Some(open.col), |col| counted(col - origin.col))?;
            Some(Square::new(row, col))
        };
        let area = Rect {
            min: corner(rows.first(), cols.first(), Rect::PLANE.min)?,
            max: corner(rows.last(), cols.last(), Rect::PLANE.max)?,
        };
        let mut obstacles = Vec::new();
        if !board.is_open() {
            let view = view.intersection(board.area());
            let rects = board.blocked_rects.inside(view).flat_map(Rect::squares);
            for square in board.blocked.inside(view).chain(rects) {
                obstacles.push(near(square - origin)?);
                if obstacles.len() > MOST_SQUARES {
                    return None;
                }
            }
            obstacles.sort_unstable();
            obstacles.dedup();
        }
        Some(Self { area, obstacles })
    }
}

/// The same vector in 32 bits, if it is short enough for a scene.
pub(super) fn near(way: Square) -> Option<Offset> {
    let narrow = |part: i128| i32::try_from(part).ok().filter(|_| part.abs() <= WIDEST);
    Some(Offset::new(narrow(way.row)?, narrow(way.col)?))
}

/// A leap, a roll, or one length of a short ride.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leap {
    pub from: usize,
    pub to: usize,
    pub step: Offset,
    pub cost: u64,
    /// The squares that must have floor, counted from where it lands.
    pub needs: Vec<Offset>,
    /// The squares on which the edges let it land.
    pub landing: Rect,
    /// How a route writes it.
    pub word: Step,
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub poses: usize,
    /// Only those that lie on some way from a start's pose to an end pose.
    pub leaps: Vec<Leap>,
    /// The squares and poses that cost nothing.
    pub starts: Vec<(Offset, usize)>,
    /// The poses in which a route may end.
    pub ends: Vec<usize>,
    pub surroundings: Surroundings,
    obstacles: FxHashSet<Offset>,
}

impl Scene {
    pub const SUPPORTS: Features = Features::MOVE_PRICES
        .union(Features::PASS)
        .union(Features::RECTANGLES)
        .union(Features::MANY_STARTS);

    /// The routes from the problem's starts. The origin is the first start, from which the
    /// surroundings must be counted. `None` if a move is too long or the starts lie too far apart.
    pub fn forward(problem: &Problem, surroundings: Surroundings) -> Option<Self> {
        let origin = problem.start().square();
        if matches!(problem.starts(), Starts::Among(_))
            && problem.start_bounds().area() > MOST_SQUARES as u128
        {
            return None;
        }
        let mut starts = Vec::new();
        for seed in problem.seeds() {
            let state = seed.whole()?;
            starts.push((near(state.square - origin)?, state.pose));
        }
        let leaps = leaps_of(problem, surroundings.area)?;
        let ends = problem.table().end_poses().collect();
        Some(Self::new(problem, leaps, starts, ends, surroundings))
    }

    /// The routes to a goal, walked backward. The origin is the goal, and the cost of a square is
    /// that of starting on it.
    pub fn backward(problem: &Problem, surroundings: Surroundings) -> Option<Self> {
        let reversed = |leap: Leap| {
            let needs = leap.needs.iter().map(|&need| need + leap.step).collect();
            Leap {
                from: leap.to,
                to: leap.from,
                step: -leap.step,
                needs,
                landing: leap.landing.shifted(-Square::from(leap.step)),
                ..leap
            }
        };
        let leaps = leaps_of(problem, surroundings.area)?;
        let leaps = leaps.into_iter().map(reversed).collect();
        let starts = problem.table().end_poses();
        let starts = starts.map(|pose| (Offset::ZERO, pose)).collect();
        let ends = problem.seed_poses().collect();
        Some(Self::new(problem, leaps, starts, ends, surroundings))
    }

    fn new(
        problem: &Problem,
        mut leaps: Vec<Leap>,
        starts: Vec<(Offset, usize)>,
        ends: Vec<usize>,
        surroundings: Surroundings,
    ) -> Self {
        let poses = problem.table().poses.len();
        let ways = || leaps.iter().map(|leap| (leap.from, leap.to));
        let start_poses = starts.iter().map(|&(_, pose)| pose);
        let is_reached = closure(poses, start_poses, ways());
        let can_end = closure(poses, ends.iter().copied(), ways().map(|(a, b)| (b, a)));
        leaps.retain(|leap| is_reached[leap.from] && can_end[leap.to]);
        Self {
            poses,
            leaps,
            starts,
            ends,
            obstacles: surroundings.obstacles.iter().copied().collect(),
            surroundings,
        }
    }

    /// Whether a leap that lands on `square` needs a square that is an obstacle.
    #[inline]
    pub fn is_obstructed(&self, leap: &Leap, square: Offset) -> bool {
        let is_obstacle = |&need: &Offset| self.obstacles.contains(&(square + need));
        !self.obstacles.is_empty() && leap.needs.iter().any(is_obstacle)
    }

    /// Each square from which some leap that lands there needs an obstacle. Some come twice.
    pub fn obstructed_squares(&self) -> impl Iterator<Item = Offset> {
        let mut needs: Vec<Offset> = self
            .leaps
            .iter()
            .flat_map(|leap| &leap.needs)
            .copied()
            .collect();
        needs.sort_unstable();
        needs.dedup();
        let obstacles = &self.surroundings.obstacles;
        needs
            .into_iter()
            .flat_map(move |need| obstacles.iter().map(move |&obstacle| obstacle - need))
    }

    /// For each pose, the leaps that end in it.
    pub fn arrivals(&self) -> Vec<Vec<&Leap>> {
        let mut arrivals = vec![Vec::new(); self.poses];
        for leap in &self.leaps {
            arrivals[leap.to].push(leap);
        }
        arrivals
    }

    /// A box that holds every square that the piece can be on.
    pub fn range(&self) -> Rect {
        let starts = self
            .starts
            .iter()
            .map(|&(square, _)| Rect::at(square.into()));
        let landings = self.leaps.iter().map(|leap| leap.landing);
        let boxes = starts.chain(landings.filter(|landing| !landing.is_empty()));
        boxes.fold(Rect::at(Square::default()), Rect::union)
    }

    /// Whether moves that cost nothing can lead from a pose back to it.
    pub fn has_free_cycle(&self) -> bool {
        let free = self.leaps.iter().filter(|leap| leap.cost == 0);
        let edges = free.map(|leap| (leap.from, leap.to));
        petgraph::algo::is_cyclic_directed(&petgraph::graph::DiGraph::<(), (), usize>::from_edges(
            edges,
        ))
    }
}

/// `None` if the problem has a rule that a scene lacks, or a move is long even within `area`.
fn leaps_of(problem: &Problem, area: Rect) -> Option<Vec<Leap>> {
    let table = problem.table().clamped(area);
    let is_short =
        |m: &MoveRule| m.range.steps() * i128::from(m.step.size().max(1)) <= i128::from(SHORT_LEAP);
    if !Scene::SUPPORTS.contains(problem.features()) || !table.moves.iter().all(is_short) {
        return None;
    }
    let table = if table.has_rides() {
        table.as_leaps()
    } else {
        table
    };
    let is_pass = |m: &&MoveRule| m.from == m.to && m.step == Offset::ZERO;
    let moves = table.moves.iter().filter(|m| !is_pass(m));
    moves.map(|m| leap_of(&table, m, area)).collect()
}

fn leap_of(table: &MoveTable, m: &MoveRule, area: Rect) -> Option<Leap> {
    // The piece also stands on floor before the move, which a backward scene has to be told.
    let before = table.poses[m.from].rest.iter().map(|need| need.at - m.step);
    let needs = table.landing(m).map(|need| need.at).chain(before);
    let mut needs: Vec<Offset> = needs.map(|need| near(need.into())).collect::<Option<_>>()?;
    needs.sort_unstable();
    needs.dedup();
    let reads = Rect::around(needs.iter().map(|&need| need.into()))?;
    Some(Leap {
        from: m.from,
        to: m.to,
        step: m.step,
        cost: m.cost(),
        needs,
        landing: Rect {
            min: area.min - reads.min,
            max: area.max - reads.max,
        },
        word: m.name(1),
    })
}

/// For each pose, whether some of the ways lead to it from the first poses.
fn closure(
    poses: usize,
    first: impl Iterator<Item = usize>,
    ways: impl Iterator<Item = (usize, usize)>,
) -> Vec<bool> {
    let mut next = vec![Vec::new(); poses];
    ways.for_each(|(from, to)| next[from].push(to));
    let mut is_found = vec![false; poses];
    let mut waiting: Vec<usize> = first.collect();
    while let Some(pose) = waiting.pop() {
        if !std::mem::replace(&mut is_found[pose], true) {
            waiting.extend(&next[pose]);
        }
    }
    is_found
}
