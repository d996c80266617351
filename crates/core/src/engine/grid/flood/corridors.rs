//! The flood in a maze, for a piece with up to four leaps from each pose.

use super::counter::Counter;
use super::floor::Floor;
use super::maze::{LEAPS, MOVES, Maze, stride};
use super::trail::Arrival;
use super::{Flood, Outcome, Task};
use crate::engine::grid::meeting::Stop;
use crate::error::Result;
use crate::math::square::Offset;
use crate::rules::position::State;

pub fn suits(flood: &Flood) -> bool {
    let rules = &*flood.rules;
    // A legal move then ends inside the region, so the bytes need no margin.
    let covers_its_square = |pose: usize| {
        let rest = &rules.poses[pose].rest;
        rest.iter().any(|need| need.at == Offset::ZERO)
    };
    let fits = |pose| rules.moves_from(pose).len() <= LEAPS && covers_its_square(pose);
    bytes(flood) <= (isize::MAX as usize / MOVES) as u128
        && rules.moves.len() + rules.seeds.len() <= MOVES
        && (0..rules.poses.len()).all(fits)
}

/// The memory of a search, apart from its frontier.
pub fn bytes(flood: &Flood) -> u128 {
    let bits = 8 * flood.rules.poses.len() + flood.rules.layers.len() + 1;
    flood.region.rows() as u128 * (stride(flood) * bits / 8 + 8) as u128
}

pub fn search(flood: &Flood, floor: Floor, task: Task) -> Result<Outcome> {
    let maze = Maze::new(flood, floor);
    let mut cells = maze.cells()?;
    if let Some(square) = task.goal {
        for pose in flood.rules.end_poses() {
            maze.mark_goal(&mut cells, State { square, pose });
        }
    }
    let arrival = match task.tally {
        None => maze.run(&mut cells, task.horizon, |_, _, _| {})?,
        Some(tally) => {
            let mut counter = Counter::new(flood, tally, maze.stride)?;
            maze.run(&mut cells, task.horizon, |index, number, depth| {
                let pose = maze.pose(index, number);
                counter.count(index - pose * maze.plane, pose, depth);
            })?
        }
    };
    let Some(((index, depth), square)) = arrival.zip(task.goal) else {
        return Ok(Outcome::Exhausted);
    };
    let pose = index / maze.plane;
    let last_move = |state| maze.last_move(&cells, state);
    let arrival = Arrival::on_goal(State { square, pose }, depth);
    flood.outcome(Stop::Arrived(arrival), task.keeps_route, &last_move, None)
}
