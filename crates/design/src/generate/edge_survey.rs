//! The quick survey: breadth-first search on a table of edges.
//!
//! Two moves with the same ends count as two routes here. That can only hide a unique route, never invent one.

use std::hint::select_unpredictable;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::move_table::PoseRule;

use super::canvas::Canvas;
use super::edges::{BARS, BRIDGES, EdgeTable, FIRES, NeedCounts};
use super::palette::Content;
use super::survey::{DraftSurvey, SurveyMove};

const UNSEEN: u32 = u32::MAX;
const MARKS_CLEARED_PER_WORK: usize = 16;

/// A state is a node, plus the number of nodes while the bridges are on.
#[derive(Clone)]
pub struct EdgeSurvey<'a> {
    canvas: &'a Canvas<'a>,
    edges: &'a EdgeTable,
    tallies: Vec<NeedCounts>,
    /// Twice the fewest moves, plus one if several routes take that few.
    marks: Vec<u32>,
    queue: Vec<u32>,
    reached: usize,
    nodes: usize,
}

impl<'a> EdgeSurvey<'a> {
    pub fn new(canvas: &'a Canvas, edges: &'a EdgeTable) -> Self {
        let nodes = canvas.open.len() * edges.poses;
        let states = nodes << usize::from(canvas.game.has_any(Features::SWITCHES));
        Self {
            canvas,
            edges,
            tallies: edges.tallies(&canvas.open),
            marks: vec![UNSEEN; states],
            queue: vec![0; states + 1],
            reached: 0,
            nodes,
        }
    }

    /// Each edge of a state, as the state that it leads to and whether it is open.
    #[inline(always)]
    fn edges_from<'t>(
        edges: &'t EdgeTable,
        tallies: &'t [NeedCounts],
        state: usize,
        nodes: usize,
        degree: usize,
        switches: bool,
    ) -> impl Iterator<Item = (usize, bool)> + 't {
        let is_on = switches && state >= nodes;
        let first = (state - usize::from(is_on) * nodes) * degree;
        let barring = if is_on { BARS } else { BARS | BRIDGES };
        let targets = edges.targets[first..][..degree].iter();
        let tallies = &tallies[first..][..degree];
        targets.zip(tallies).map(move |(&target, &tally)| {
            let ends_on = switches && is_on != (tally & FIRES != 0);
            let to = target as usize + usize::from(ends_on) * nodes;
            (to, tally & barring == 0)
        })
    }

    /// Mazes make every branch a coin toss, so the inner loop has none.
    #[inline(always)]
    fn spread(&mut self, degree: usize, switches: bool) -> usize {
        let marks = &mut self.marks[..];
        let queue = &mut self.queue[..];
        let mut next = 0;
        let mut reached = 1;
        while next < reached {
            let state = queue[next] as usize;
            let mark = marks[state] + 2;
            let edges = Self::edges_from(
                self.edges,
                &self.tallies,
                state,
                self.nodes,
                degree,
                switches,
            );
            for (to, is_open) in edges {
                let old = marks[to];
                let offer = select_unpredictable(is_open, mark, UNSEEN);
                marks[to] = old.min(offer) | u32::from(old ^ offer < 2);
                queue[reached] = to as u32;
                reached += usize::from((old == UNSEEN) & is_open);
            }
            next += 1;
        }
        reached
    }

    fn has_switches(&self) -> bool {
        self.marks.len() > self.nodes
    }

    fn pose(&self, state: u32) -> &PoseRule {
        &self.canvas.game.table().poses[(state % self.edges.poses as u32) as usize]
    }
}

impl DraftSurvey for EdgeSurvey<'_> {
    #[inline]
    fn change(&mut self, square: usize, old: Content, new: Content) -> u64 {
        self.edges.retally(&mut self.tallies, square, old, new) as u64
    }

    fn run(&mut self, _: &[Content], start: usize, budget: &Budget) -> Result<()> {
        let first = start * self.edges.poses + self.canvas.game.table().seeds[0];
        self.marks.fill(UNSEEN);
        self.marks[first] = 0;
        self.queue[0] = first as u32;
        // Constant arguments let the compiler unroll the loop for whatever rolls or steps four ways.
        self.reached = match (self.edges.degree, self.has_switches()) {
            (4, false) => self.spread(4, false),
            (4, true) => self.spread(4, true),
            (degree, switches) => self.spread(degree, switches),
        };
        budget
            .spend((self.reached * self.edges.degree + self.nodes / MARKS_CLEARED_PER_WORK) as u64)
    }

    fn order(&self) -> &[u32] {
        &self.queue[..self.reached]
    }

    fn cost(&self, state: u32) -> u64 {
        (self.marks[state as usize] / 2).into()
    }

    fn is_unique(&self, state: u32) -> bool {
        self.marks[state as usize].is_multiple_of(2)
    }

    fn square(&self, state: u32) -> Option<usize> {
        let node = state.checked_sub(self.nodes as u32).unwrap_or(state);
        Some((node / self.edges.poses as u32) as usize)
    }

    fn may_end(&self, state: u32) -> bool {
        self.pose(state).ends
    }

    fn links(&self, state: u32) -> impl Iterator<Item = SurveyMove> {
        let state = state as usize;
        let degree = self.edges.degree;
        Self::edges_from(
            self.edges,
            &self.tallies,
            state,
            self.nodes,
            degree,
            self.has_switches(),
        )
        .filter(move |&(to, is_open)| is_open && to != state)
        .map(|(to, _)| SurveyMove {
            to: to as u32,
            cost: 1,
        })
    }

    fn cover(&self, state: u32, _: &Budget, mut visit: impl FnMut(usize)) -> Result<()> {
        let Some(square) = self.square(state) else {
            return Ok(());
        };
        let cols = self.canvas.cols() as isize;
        for need in &self.pose(state).rest {
            let shift = need.at.row as isize * cols + need.at.col as isize;
            visit(square.wrapping_add_signed(shift));
        }
        Ok(())
    }
}
