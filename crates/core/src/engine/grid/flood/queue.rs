//! The flood one state at a time: for long leaps, and where the frontier is thin.

use super::bitmap::StateBits;
use super::counter::Counter;
use super::floor::Floor;
use super::trail::Arrival;
use super::{Flood, Outcome, Task};
use crate::engine::grid::meeting::Stop;
use crate::error::Result;
use crate::math::bits;
use crate::rules::position::State;

/// A queued state is its bit's number, with its pose in the bits above.
const POSE_SHIFT: u32 = 52;
const BIT_MASK: u64 = (1 << POSE_SHIFT) - 1;
/// The queue has at least this much room after each time that it is tidied.
const LEAST_ROOM: usize = 2048;

struct BitLeap {
    /// What it adds to a queued state.
    delta: i64,
    /// Its number among the moves into its pose.
    arrival: u64,
    /// From the landing bit to each bit that must be set.
    conditions: Vec<isize>,
}

/// The leaps from each pose.
fn leaps(flood: &Flood, bitmap: &StateBits) -> Vec<Vec<BitLeap>> {
    let poses = flood.rules.poses.len();
    let mut leaps: Vec<Vec<BitLeap>> = (0..poses).map(|_| Vec::new()).collect();
    let mut arrived = vec![0; poses];
    for m in &flood.rules.moves {
        let turn = (m.to as i64 - m.from as i64) << POSE_SHIFT;
        let conditions = m
            .conditions()
            .map(|need| bitmap.shift(m.to, poses + need.layer, need.at));
        leaps[m.from].push(BitLeap {
            delta: bitmap.shift(m.from, m.to, m.step) as i64 + turn,
            arrival: arrived[m.to],
            conditions: conditions.collect(),
        });
        arrived[m.to] += 1;
    }
    leaps
}

#[inline(always)]
fn bit_and_pose(state: u64) -> (usize, usize) {
    ((state & BIT_MASK) as usize, (state >> POSE_SHIFT) as usize)
}

pub fn search(flood: &Flood, floor: Floor, task: Task) -> Result<Outcome> {
    let mut bitmap = StateBits::new(flood, floor, task.keeps_route)?;
    let counter = task
        .tally
        .map(|tally| Counter::new(flood, tally, bitmap.stride));
    let mut counter = counter.transpose()?;
    let leaps = leaps(flood, &bitmap);
    let widest = leaps.iter().map(Vec::len).max().unwrap_or(0);
    let mut states = Vec::new();
    let mut held = flood.budget.holder("the frontier");
    for pose in flood.problem.seed_poses() {
        let square = flood.problem.start().square();
        let bit = bitmap.bit(flood, State { square, pose });
        bits::set(&mut bitmap.open, bit, true);
        states.push(bit as u64 | (pose as u64) << POSE_SHIFT);
    }
    // A goal is reached once its bit is cleared, so those that are never legal are left out.
    let ends = |square| {
        flood
            .rules
            .end_poses()
            .map(move |pose| State { square, pose })
    };
    let goals = task.goal.into_iter().flat_map(ends);
    let mut goals: Vec<_> = goals.map(|end| (bitmap.bit(flood, end), end)).collect();
    goals.retain(|&(bit, _)| bits::get(&bitmap.open, bit));
    for &state in &states {
        bits::set(&mut bitmap.open, bit_and_pose(state).0, false);
    }
    // The frontier is `states[head..tail]`.
    let mut head = 0;
    let mut tail = states.len();
    for depth in 0.. {
        if let Some(&(_, end)) = goals.iter().find(|(bit, _)| !bits::get(&bitmap.open, *bit)) {
            let arrivals = flood.rules.arrivals();
            let last_move =
                |state: State| arrivals[state.pose][bitmap.arrivals.read(bitmap.bit(flood, state))];
            let stop = Stop::Arrived(Arrival::on_goal(end, depth));
            return flood.outcome(stop, task.keeps_route, &last_move, None);
        }
        if let Some(counter) = &mut counter {
            for (bit, pose) in states[head..tail].iter().copied().map(bit_and_pose) {
                counter.count(bitmap.cell(bit, pose), pose, depth);
            }
        }
        if head == tail || depth == task.horizon {
            break;
        }
        let width = tail - head;
        for _ in 0..width {
            if tail + widest > states.len() {
                flood.budget.spend((head * (widest + 2)) as u64)?;
                flood.budget.report("searching moves", depth.into(), None);
                states.copy_within(head..tail, 0);
                tail -= head;
                head = 0;
                let room = states.len().max(2 * tail + widest + LEAST_ROOM);
                held.resize(16 * room as u128)?;
                states.resize(room, 0);
            }
            let from = states[head];
            head += 1;
            for leap in &leaps[bit_and_pose(from).1] {
                let to = from.wrapping_add_signed(leap.delta);
                let bit = bit_and_pose(to).0;
                let holds = |&by: &isize| bits::get(&bitmap.open, bit.wrapping_add_signed(by));
                if bits::get(&bitmap.open, bit) && leap.conditions.iter().all(holds) {
                    bitmap.open[bit / 64] ^= 1 << (bit % 64);
                    bitmap.arrivals.record(bit, leap.arrival);
                    states[tail] = to;
                    tail += 1;
                }
            }
        }
    }
    Ok(Outcome::Exhausted)
}
