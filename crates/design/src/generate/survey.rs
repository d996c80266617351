//! The search that scores a draft: fewest moves to each state, and whether one route or several take that few.
//!
//! Two moves with the same ends count as two routes here. That can only hide a unique route, never invent one.

use std::hint::select_unpredictable;

use super::edges::EdgeTable;
use super::tiles::{BREAKS, BRIDGES, FIRES, FRAGILES, HOLES, Tally};

const UNSEEN: u32 = u32::MAX;

/// How tiles behave during a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    AsDrawn,
    FragileAsFloor,
    FragileAsHole,
    SwitchAsFloor,
}

/// The best way to a state or a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival {
    pub moves: u32,
    pub unique: bool,
}

/// A state is a node, plus the number of nodes while the bridges are on.
#[derive(Clone)]
pub struct Survey {
    /// Twice the fewest moves, plus one if several routes take that few.
    marks: Vec<u32>,
    queue: Vec<u32>,
    reached: usize,
    nodes: usize,
}

impl Survey {
    pub fn new(edges: &EdgeTable, has_switch: bool) -> Self {
        let nodes = edges.squares() * edges.poses;
        let states = nodes << usize::from(has_switch);
        Self {
            marks: vec![UNSEEN; states],
            queue: vec![0; states + 1],
            reached: 0,
            nodes,
        }
    }

    /// The number of states that the last search found.
    pub fn reached(&self) -> usize {
        self.reached
    }

    pub fn run(&mut self, edges: &EdgeTable, tallies: &[Tally], start: usize, reading: Reading) {
        let barring = HOLES
            | match reading {
                Reading::FragileAsFloor => 0,
                Reading::FragileAsHole => FRAGILES,
                _ => BREAKS,
            };
        self.marks.fill(UNSEEN);
        let first = start * edges.poses + edges.start_pose;
        (self.marks[first], self.queue[0]) = (0, first as u32);
        let switches = self.marks.len() > self.nodes && reading != Reading::SwitchAsFloor;
        // Constant arguments let the compiler unroll the loop for whatever rolls or steps four ways.
        self.reached = match (edges.degree, switches) {
            (4, false) => self.spread(edges, tallies, barring, 4, false),
            (4, true) => self.spread(edges, tallies, barring, 4, true),
            (degree, _) => self.spread(edges, tallies, barring, degree, switches),
        };
    }

    /// Mazes make every branch a coin toss, so the inner loop has none.
    #[inline(always)]
    fn spread(
        &mut self,
        edges: &EdgeTable,
        tallies: &[Tally],
        barring: Tally,
        degree: usize,
        switches: bool,
    ) -> usize {
        let (marks, queue, nodes) = (&mut self.marks[..], &mut self.queue[..], self.nodes);
        let (mut next, mut reached) = (0, 1);
        while next < reached {
            let state = queue[next] as usize;
            let is_on = switches && state >= nodes;
            let first = (state - usize::from(is_on) * nodes) * degree;
            let barring = if is_on { barring } else { barring | BRIDGES };
            let mark = marks[state] + 2;
            for (&target, &tally) in edges.targets[first..][..degree]
                .iter()
                .zip(&tallies[first..][..degree])
            {
                let to = target as usize
                    + usize::from(switches && is_on != (tally & FIRES != 0)) * nodes;
                let (old, offer) = (
                    marks[to],
                    select_unpredictable(tally & barring == 0, mark, UNSEEN),
                );
                marks[to] = old.min(offer) | u32::from(old ^ offer < 2);
                queue[reached] = to as u32;
                reached += usize::from((old == UNSEEN) & (offer != UNSEEN));
            }
            next += 1;
        }
        reached
    }

    /// Whether the piece, as drawn, comes to a node at a time when a move with this tally is open.
    pub fn can_leave(&self, node: usize, tally: Tally) -> bool {
        let mut layers = self.marks.chunks(self.nodes).zip([BRIDGES, 0]);
        layers.any(|(marks, bridges)| {
            marks[node] != UNSEEN && tally & (HOLES | BREAKS | bridges) == 0
        })
    }

    /// The square and the fewest moves of each state in an end pose, farthest first.
    pub fn ends<'a>(&'a self, edges: &'a EdgeTable) -> impl Iterator<Item = (usize, u32)> + 'a {
        self.queue[..self.reached]
            .iter()
            .rev()
            .filter_map(|&state| {
                let (node, poses) = (state % self.nodes as u32, edges.poses as u32);
                let ends = edges.end_poses.contains(&((node % poses) as usize));
                ends.then(|| ((node / poses) as usize, self.marks[state as usize] / 2))
            })
    }

    /// The shortest routes that end on a square, in any end pose and whatever the bridges.
    pub fn arrival(&self, edges: &EdgeTable, square: usize) -> Option<Arrival> {
        let marks = self.marks.chunks(self.nodes);
        let marks = marks.flat_map(|marks| {
            edges
                .end_poses
                .iter()
                .map(move |pose| marks[square * edges.poses + pose])
        });
        let mark = marks.fold(UNSEEN, |best, mark| {
            best.min(mark) | u32::from(best ^ mark < 2)
        });
        (mark != UNSEEN).then_some(Arrival {
            moves: mark / 2,
            unique: mark % 2 == 0,
        })
    }
}
