//! The flood one state at a time, over a bit array with an empty margin: for corridors and long leaps.

use super::floor::Floor;
use super::{Flood, Outcome, Task};
use crate::budget::filled;
use crate::error::Result;
use crate::math::bits;
use crate::math::square::{Offset, Square};
use crate::rules::move_table::Need;
use crate::rules::position::State;

/// A state is its bit's number, with its pose in the bits above.
const POSE_SHIFT: u32 = 52;
const BIT_MASK: u64 = (1 << POSE_SHIFT) - 1;

struct Leap {
    /// What it adds to a state.
    delta: u64,
    /// Its number among the moves into its pose.
    arrival: u64,
    /// From the landing bit to each bit that must be set.
    conditions: Vec<usize>,
}

struct Queue {
    /// Bits from one row to the next, and from one plane to the next.
    stride: usize,
    plane: usize,
    /// The bit of the region's first square.
    corner: usize,
    leaps: Vec<Vec<Leap>>,
    /// The unvisited legal squares of each pose, then the layers that conditions read.
    open: Vec<u64>,
    /// For each state, the number of the move that found it, in `1 << arrival_log` bits.
    arrivals: Vec<u64>,
    arrival_log: u32,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "it indexes bits that are in memory"
)]
pub fn search(flood: &Flood, floor: &Floor, task: Task) -> Result<Outcome> {
    let mut queue = Queue::new(flood, floor, task.keeps_route)?;
    let leaps = std::mem::take(&mut queue.leaps);
    let is_plain = leaps
        .iter()
        .flatten()
        .all(|leap| leap.conditions.is_empty());
    // The commonest case gets a loop of its own, unrolled and with its steps in registers.
    if let [only] = &leaps[..]
        && let Ok(four) = <[i64; 4]>::try_from(
            only.iter()
                .map(|leap| leap.delta as i64)
                .collect::<Vec<_>>(),
        )
        && is_plain
        && (1..4).all(|number| !four[..number].contains(&four[number]))
    {
        return queue.run(flood, task, 4, move |open, from, mut take| {
            let mut found = 0;
            for delta in four.into_iter().rev() {
                found = 2 * found
                    + u64::from(bits::get(open, from.wrapping_add_signed(delta) as usize));
            }
            bits::ones(found).for_each(|number| {
                take.push(
                    open,
                    from.wrapping_add_signed(four[number & 3]),
                    number as u64,
                )
            });
            take.tail
        });
    }
    let widest = leaps.iter().map(Vec::len).max().unwrap_or(0);
    queue.run(flood, task, widest, |open, from, mut take| {
        for leap in &leaps[(from >> POSE_SHIFT) as usize] {
            let to = from.wrapping_add(leap.delta);
            let bit = (to & BIT_MASK) as usize;
            if bits::get(open, bit)
                && leap
                    .conditions
                    .iter()
                    .all(|&by| bits::get(open, bit.wrapping_add(by)))
            {
                take.push(open, to, leap.arrival);
            }
        }
        take.tail
    })
}

/// Takes the states that one state leads to.
struct Take<'a> {
    states: &'a mut [u64],
    tail: usize,
    /// Empty if no route is kept.
    arrivals: &'a mut [u64],
    arrival_log: u32,
}

impl Take<'_> {
    #[inline(always)]
    fn push(&mut self, open: &mut [u64], state: u64, arrival: u64) {
        let bit = (state & BIT_MASK) as usize;
        open[bit / 64] ^= 1 << (bit % 64);
        self.states[self.tail] = state;
        self.tail += 1;
        if !self.arrivals.is_empty() {
            let at = bit << self.arrival_log;
            self.arrivals[at / 64] |= arrival << (at % 64);
        }
    }
}

impl Queue {
    fn new(flood: &Flood, floor: &Floor, keeps_route: bool) -> Result<Self> {
        let rules = &*flood.rules;
        let (poses, margin) = (rules.poses.len(), 2 * rules.radius() as usize);
        let stride = flood.region.cols() as usize + margin;
        let (plane, corner) = ((floor.rows + margin) * stride, margin * stride + margin);
        let has_conditions = rules.moves.iter().any(|m| m.conditions().next().is_some());
        let layers = (0..rules.layers.len())
            .filter(|_| has_conditions)
            .map(|layer| {
                vec![Need {
                    layer,
                    at: Offset::ZERO,
                }]
            });
        let planes: Vec<Vec<Need>> = rules
            .poses
            .iter()
            .map(|pose| pose.rest.clone())
            .chain(layers)
            .collect();
        let shift = |from: usize, to: usize, by: Offset| {
            (to as isize - from as isize) * plane as isize
                + by.row as isize * stride as isize
                + by.col as isize
        };
        let (mut leaps, mut arrived): (Vec<Vec<Leap>>, _) =
            ((0..poses).map(|_| Vec::new()).collect(), vec![0u64; poses]);
        for m in &rules.moves {
            let delta =
                shift(m.from, m.to, m.step) as i64 + ((m.to as i64 - m.from as i64) << POSE_SHIFT);
            let conditions = m
                .conditions()
                .map(|need| shift(m.to, poses + need.layer, need.at) as usize)
                .collect();
            leaps[m.from].push(Leap {
                delta: delta as u64,
                arrival: arrived[m.to],
                conditions,
            });
            arrived[m.to] += 1;
        }
        let arrival_log = arrived.iter().max().map_or(0, |most| {
            most.next_power_of_two().ilog2().next_power_of_two().ilog2()
        });
        let words = |planes: usize| (planes * plane + 2 * corner) / 64 + 2;
        let route_words = if keeps_route {
            words(poses) << arrival_log
        } else {
            0
        };
        flood.budget.hold(
            8 * (words(planes.len()) + route_words) as u128,
            "a search of the whole region",
        )?;
        let (mut open, mut row_bits) = (filled(0, words(planes.len()))?, vec![0; floor.words]);
        for (number, needs) in planes.iter().enumerate() {
            for row in 0..floor.rows {
                floor.meeting(needs, row, &mut row_bits);
                let starts = (number * plane + corner + row * stride..).step_by(64);
                starts
                    .zip(&row_bits)
                    .for_each(|(start, &word)| bits::write(&mut open, start, word));
            }
        }
        Ok(Self {
            stride,
            plane,
            corner,
            leaps,
            open,
            arrivals: filled(0, route_words)?,
            arrival_log,
        })
    }

    fn bit(&self, flood: &Flood, square: Square, pose: usize) -> usize {
        let (row, col) = flood.region.local(square);
        pose * self.plane + self.corner + row * self.stride + col
    }

    /// `expand` pushes at most `widest` states, and gives the new tail.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "it indexes bits that are in memory"
    )]
    fn run(
        &mut self,
        flood: &Flood,
        mut task: Task,
        widest: usize,
        expand: impl Fn(&mut [u64], u64, Take) -> usize,
    ) -> Result<Outcome> {
        let start = flood.problem.start().square();
        let mut states: Vec<u64> = Vec::new();
        for pose in flood.problem.seed_poses() {
            let bit = self.bit(flood, start, pose);
            bits::set(&mut self.open, bit, false);
            states.push(bit as u64 | (pose as u64) << POSE_SHIFT);
        }
        let is_seed = |pose: usize| {
            task.goal == Some(start) && flood.problem.seed_poses().any(|seed| seed == pose)
        };
        let goals = task.goal.into_iter().flat_map(|goal| {
            flood
                .end_poses()
                .map(move |pose| State { square: goal, pose })
        });
        let mut goals: Vec<(usize, State)> = goals
            .map(|goal| (self.bit(flood, goal.square, goal.pose), goal))
            .collect();
        goals.retain(|&(bit, goal)| bits::get(&self.open, bit) || is_seed(goal.pose));
        let mut counted = filled(
            0,
            if flood.shares_squares(task.tally.as_deref()) {
                self.plane / 64 + 1
            } else {
                0
            },
        )?;
        // The frontier is `states[head..tail]`.
        let (mut head, mut tail, mut level) = (0, states.len(), 0);
        loop {
            if let Some(&(_, end)) = goals.iter().find(|(bit, _)| !bits::get(&self.open, *bit)) {
                let steps =
                    flood.route_to(end, if task.keeps_route { level } else { 0 }, |state| {
                        let at = self.bit(flood, state.square, state.pose) << self.arrival_log;
                        (self.arrivals[at / 64] >> (at % 64)
                            & bits::low_bits(1 << self.arrival_log))
                            as usize
                    });
                return Ok(Outcome::Arrived(level, steps?));
            }
            if task.tally.is_some() {
                self.count(flood, &states[head..tail], level, &mut counted, &mut task);
            }
            if head == tail || level == task.horizon {
                return Ok(Outcome::Exhausted);
            }
            let mut end = tail;
            while head < end {
                if tail + widest > states.len() {
                    states.copy_within(head..tail, 0);
                    flood.budget.spend((head * (widest + 2)) as u64)?;
                    flood.budget.report("searching moves", level.into(), None);
                    (head, end, tail) = (0, end - head, tail - head);
                    let room = states.len().max(2 * tail + widest + 2048);
                    flood.budget.hold(
                        8 * (2 * room + self.open.len() + self.arrivals.len()) as u128,
                        "the frontier",
                    )?;
                    states.resize(room, 0);
                }
                let (open, states, arrivals) =
                    (&mut self.open[..], &mut states[..], &mut self.arrivals[..]);
                while head < end && tail + widest <= states.len() {
                    tail = expand(
                        open,
                        states[head],
                        Take {
                            states,
                            tail,
                            arrivals,
                            arrival_log: self.arrival_log,
                        },
                    );
                    head += 1;
                }
            }
            level += 1;
        }
    }

    fn count(
        &self,
        flood: &Flood,
        frontier: &[u64],
        level: u64,
        counted: &mut [u64],
        task: &mut Task,
    ) {
        let Some(tally) = &mut task.tally else { return };
        for &state in frontier {
            let pose = (state >> POSE_SHIFT) as usize;
            let cell = (state & BIT_MASK) as usize - pose * self.plane - self.corner;
            if !flood.rules.poses[pose].ends || !counted.is_empty() && bits::get(counted, cell) {
                continue;
            }
            if !counted.is_empty() {
                bits::set(counted, cell, true);
            }
            tally.add(level, 1);
            if tally.field.is_some() {
                tally.mark(level, cell / self.stride, cell % self.stride, 1);
            }
        }
    }
}
