//! A cheapest route, traced backward from the goal with the field as a guide.
//!
//! The board may have edges and obstacles that the field's scene lacks. They only take moves away,
//! so the field is still a lower bound, and the trace is an A* search from the goal over the real
//! moves. Where the bound is exact, that is a walk straight back.
//!
//! When the walk comes back to a pose and a cell of the cover, it has gone round a cycle that can
//! be repeated for as long as each of its states stays in its cell, and the search may take all
//! those repeats as one jump. A jump does not look at the real board. Extra moves can only lower
//! the cost that A* finds, so a route that `verify` then accepts is a cheapest one.
//!
//! The shared `Dijkstra` does not serve, since a jump needs the whole way by which a state was reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::fan::{CellPlace, FURTHEST};
use super::proved::Field;
use super::scene::{Leap, near};
use super::wording::{self, Repetition};
use crate::budget::{Budget, work};
use crate::engine::outcome::{NoRoute, Solution, Solved};
use crate::engine::route::verify;
use crate::error::Result;
use crate::math::square::Square;
use crate::model::route::{Route, Step};
use crate::rules::problem::{Problem, Starts};

/// The search gives up after reaching this many states.
const MOST_NODES: usize = 100_000;
/// The most moves in a cycle.
const LONGEST_CYCLE: usize = 1024;
/// A shorter jump could undo the drift of the moves before it, again and again.
const FEWEST_REPEATS: u128 = 16;
/// For this many moves the trace waits for a cycle that heads toward the start in both
/// coordinates. Such cycles keep a route within the box round its ends, and so on any rectangle.
const PATIENCE: usize = 128;

/// The field must be that of the problem's starts, on its board or on one with more floor. `None`
/// means that what the field leaves out is in the way.
pub fn best_route(
    field: &Field,
    problem: &Problem,
    goal: Square,
    budget: &Budget,
) -> Result<Option<Solved>> {
    let origin = problem.start().square();
    if (goal - origin).size() > FURTHEST / 2 {
        return Ok(None);
    }
    let mut trace = Trace {
        field,
        problem,
        arrivals: field.scene().arrivals(),
        nodes: Vec::new(),
        queue: BinaryHeap::new(),
    };
    let first = match trace.search(goal - origin, budget)? {
        End::Start(first) => first,
        End::NoRoute => return Ok(Some(Err(NoRoute::CutOff))),
        End::TooLong => return Ok(None),
    };
    let start = origin + trace.nodes[first].square;
    let (route, moves) = trace.route_from(first);
    let has_choice = matches!(problem.starts(), Starts::Among(_));
    let played = match has_choice {
        true => verify::play(&problem.starting_on(start), &route, budget)?,
        false => verify::play(problem, &route, budget)?,
    };
    let cost = trace.nodes[first].spent;
    let is_confirmed = played.is_ok_and(|played| {
        let arrives = moves == 0 || problem.game.resting_square(&played.end) == Some(goal);
        arrives && played.cost == cost.into() && played.moves == moves.into()
    });
    Ok(is_confirmed.then_some(Ok(Solution {
        cost,
        moves,
        route: Some(route),
        ends: has_choice.then_some([start, goal]),
    })))
}

enum End {
    /// The number of a node on a start.
    Start(usize),
    NoRoute,
    TooLong,
}

/// A state, with a way from it to the goal.
#[derive(Clone, Copy)]
struct Waypoint {
    square: Square,
    pose: usize,
    /// The cost from here to the goal.
    spent: u128,
    /// That, plus the field's cost from the start to here.
    total: u128,
    link: Onward,
    /// The nodes between this one and the goal.
    depth: usize,
    /// The goal, or where the last jump ended. The trace keeps to the line from there to the start.
    bearing: Square,
    /// Its cell of the cover, once the node has been expanded.
    place: CellPlace,
}

#[derive(Clone, Copy)]
enum Onward {
    Goal,
    /// One move leads to the node `next`.
    Move {
        word: Step,
        next: usize,
    },
    /// So many copies of the `length` moves that follow `next` lead to it.
    Jump {
        length: usize,
        repeats: u128,
        next: usize,
    },
}

/// The cheapest comes first, then the deepest, then the one nearest to the line.
type Rank = (u128, Reverse<usize>, u128);

struct Trace<'a> {
    field: &'a Field,
    problem: &'a Problem,
    arrivals: Vec<Vec<&'a Leap>>,
    nodes: Vec<Waypoint>,
    queue: BinaryHeap<Reverse<(Rank, usize)>>,
}

impl Trace<'_> {
    fn search(&mut self, goal: Square, budget: &Budget) -> Result<End> {
        let scene = self.field.scene();
        for &pose in &scene.ends {
            self.add(Waypoint {
                square: goal,
                pose,
                spent: 0,
                total: 0,
                link: Onward::Goal,
                depth: 0,
                bearing: goal,
                place: CellPlace::default(),
            });
        }
        let mut expanded = FxHashSet::default();
        while let Some(Reverse((_, number))) = self.queue.pop() {
            let node = self.nodes[number];
            let is_start = |square| scene.starts.contains(&(square, node.pose));
            if node.total == node.spent && near(node.square).is_some_and(is_start) {
                return Ok(End::Start(number));
            }
            if self.nodes.len() > MOST_NODES || node.square.size() > FURTHEST / 2 {
                return Ok(End::TooLong);
            }
            if expanded.insert((node.square, node.pose)) {
                let moves = self.arrivals[node.pose].len() as u64;
                budget.spend(work::SET_UP + work::HASHED_MOVE * moves)?;
                self.expand(number);
            }
        }
        Ok(End::NoRoute)
    }

    /// Queues a node, unless the field says that no route reaches it.
    fn add(&mut self, node: Waypoint) {
        let Some(rest) = self.field.table().cost(node.square, node.pose) else {
            return;
        };
        let total = node.spent.saturating_add(rest);
        let drift = (node.square - node.bearing).cross(node.bearing);
        let rank = (total, Reverse(node.depth), drift.unsigned_abs());
        self.queue.push(Reverse((rank, self.nodes.len())));
        self.nodes.push(Waypoint { total, ..node });
    }

    fn expand(&mut self, number: usize) {
        self.nodes[number].place = self.field.cover().place(self.nodes[number].square);
        let node = self.nodes[number];
        if let Some(jump) = self.jump(number) {
            self.add(jump);
        }
        let landing = self.problem.start().square() + node.square;
        let has_floor = |&need| self.problem.board().kind(landing + need).is_some();
        for index in 0..self.arrivals[node.pose].len() {
            let leap = self.arrivals[node.pose][index];
            if leap.needs.iter().all(has_floor) {
                self.add(Waypoint {
                    square: node.square - leap.step,
                    pose: leap.from,
                    spent: node.spent + u128::from(leap.cost),
                    link: Onward::Move {
                        word: leap.word,
                        next: number,
                    },
                    depth: node.depth + 1,
                    ..node
                });
            }
        }
    }

    /// The single moves from a node toward the goal, each with the node that it leads to.
    fn moves_after(&self, mut number: usize) -> impl Iterator<Item = (Step, &Waypoint)> {
        std::iter::from_fn(move || {
            let Onward::Move { word, next } = self.nodes[number].link else {
                return None;
            };
            number = next;
            Some((word, &self.nodes[next]))
        })
    }

    /// The end of all repeats of the shortest cycle from a node, if one can be repeated often.
    fn jump(&self, number: usize) -> Option<Waypoint> {
        let node = &self.nodes[number];
        let later = || {
            let nodes = self.moves_after(number).map(|(_, later)| later);
            nodes
                .take(LONGEST_CYCLE)
                .take_while(|later| later.total == node.total)
        };
        let is_patient = later().nth(PATIENCE).is_none();
        for (length, end) in (1..).zip(later()) {
            if end.pose != node.pose || end.place.cell != node.place.cell {
                continue;
            }
            let heads_out = (0..2).any(|slot| end.place.counts[slot] < node.place.counts[slot]);
            if heads_out && is_patient {
                continue;
            }
            let shift = end.square - node.square;
            let cycle = std::iter::once(node).chain(later().take(length - 1));
            let mut rooms = cycle.map(|state| self.room(state, shift));
            let least = rooms.try_fold(u128::MAX, |least, room| Some(least.min(room?)));
            let Some(repeats) = least else { continue };
            let way = shift * i128::try_from(repeats).ok()?;
            let square = Some(node.square - way).filter(|to| to.size() <= FURTHEST / 2)?;
            return Some(Waypoint {
                square,
                spent: node.spent + (node.spent - end.spent) * repeats,
                link: Onward::Jump {
                    length,
                    repeats,
                    next: number,
                },
                // This puts it before the single moves.
                depth: node.depth + 2,
                bearing: square,
                ..*node
            });
        }
        None
    }

    /// How often a state can go back by `shift` within its cell, if that is worth a jump.
    fn room(&self, state: &Waypoint, shift: Square) -> Option<u128> {
        let back = self.field.cover().place(state.square - shift);
        let along = |slot: usize| {
            let count = state.place.counts[slot];
            count.checked_div(count.checked_sub(back.counts[slot])?)
        };
        let room = (0..2).filter_map(along).min()?;
        (back.cell == state.place.cell && room >= FEWEST_REPEATS).then_some(room)
    }

    /// The route from a node to the goal, and its number of moves.
    fn route_from(&self, mut number: usize) -> (Route, u128) {
        let mut stretches = Vec::new();
        loop {
            let (body, repeats, next) = match self.nodes[number].link {
                Onward::Goal => break,
                Onward::Move { word, next } => (vec![word], 1, next),
                Onward::Jump {
                    length,
                    repeats,
                    next,
                } => {
                    let words = self.moves_after(next).map(|(word, _)| word);
                    (words.take(length).collect(), repeats, next)
                }
            };
            stretches.push(Repetition { body, repeats });
            number = next;
        }
        let moves = stretches.iter().map(Repetition::moves).sum();
        (wording::route(stretches), moves)
    }
}
