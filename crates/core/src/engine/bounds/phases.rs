//! The board rolled up: states that differ by whole periods are one node, and distant edges and blocked squares
//! are dropped. Across a narrow board a coordinate is kept as it is.

use rustc_hash::FxHashMap;

use crate::budget::{Budget, Held, work};
use crate::engine::paths::bellman_ford::{self, Gains};
use crate::error::Result;
use crate::math::lattice::Lattice;
use crate::math::square::{Rect, Square};
use crate::model::axis::Axis;
use crate::model::board::Board;
use crate::rules::position::State;
use crate::rules::problem::Problem;

const NARROW: i128 = 64;

/// A state without its whole periods along each axis that has no end.
pub fn phase_of(board: &Board, state: State) -> State {
    let (area, phase) = (board.area(), board.phase(state.square));
    let row = if area.has_finite_rows() {
        state.square.row
    } else {
        phase.row
    };
    State {
        square: Square::new(
            row,
            if area.has_finite_cols() {
                state.square.col
            } else {
                phase.col
            },
        ),
        ..state
    }
}

pub struct Phases {
    bare: Problem,
    numbers: FxHashMap<State, usize>,
    /// For each node, one state in it that the piece reaches.
    found: Vec<State>,
    /// For each node, where its moves lead, and by which shift.
    moves: Vec<Vec<(usize, Square)>>,
    /// The steps of rides that may be longer than those in `moves`.
    long_rides: Vec<Square>,
    /// Holds the difference between any two states reached in one node.
    cycles: Lattice,
    held: Held,
}

impl Phases {
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self> {
        let board = problem.board();
        let kept = |axis: Axis| match axis.length() {
            Some(..=NARROW) => axis,
            _ => Axis::Line,
        };
        let area = Axis::rect(board.axes().map(kept));
        let map = board.map.clone().filter(|_| board.periodic_map().is_some());
        let bare = problem.with_board(Board::open(area).with_map(map));
        let (numbers, found, moves, long_rides, cycles) = Default::default();
        let mut phases = Self {
            bare,
            numbers,
            found,
            moves,
            long_rides,
            cycles,
            held: budget.holder("the proof"),
        };
        for pose in problem.seed_poses() {
            phases.number(State::new(problem.start().square(), pose));
        }
        phases.explore(budget)?;
        Ok(phases)
    }

    fn number(&mut self, state: State) -> usize {
        let number = *self
            .numbers
            .entry(phase_of(self.bare.board(), state))
            .or_insert(self.found.len());
        match self.found.get(number) {
            Some(known) => self.cycles.add(state.square - known.square),
            None => self.found.push(state),
        }
        number
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "`longest` bounds the steps"
    )]
    fn explore(&mut self, budget: &Budget) -> Result<()> {
        let (bare, period) = (self.bare.clone(), self.bare.board().period());
        // A longer ride differs from one of these by a cycle that two of these show.
        let longest = NARROW.max(2 * num_integer::lcm(period.row, period.col));
        let (bridges, mut from) = (&bare.start().memory, 0);
        let mut move_count = 0;
        while let Some(&state) = self.found.get(from) {
            self.held
                .resize(256 * self.found.len() as u128 + 96 * move_count)?;
            self.moves.push(Vec::new());
            for m in bare.table().moves_from(state.pose) {
                let steps = bare.game.free_steps(
                    state.square,
                    m,
                    longest.min(m.range.steps()),
                    bridges,
                    budget,
                )?;
                budget.spend(work::ALLOCATION * (1 + steps as u64))?;
                self.long_rides
                    .extend((steps == longest).then_some(Square::from(m.step)));
                for shift in (1..=steps).map(|times| Square::from(m.step) * times) {
                    if bare.game.may_land(m, state.square + shift, bridges) {
                        let to = self.number(State::new(state.square + shift, m.to));
                        self.moves[from].push((to, shift));
                        move_count += 1;
                    }
                }
            }
            from += 1;
        }
        Ok(())
    }

    fn ends(&self, goal: Square) -> impl Iterator<Item = usize> {
        self.bare.table().end_poses().filter_map(move |pose| {
            self.numbers
                .get(&phase_of(self.bare.board(), State { square: goal, pose }))
                .copied()
        })
    }

    pub fn may_end_on(&self, goal: Square) -> bool {
        self.ends(goal)
            .any(|number| self.cycles.contains(goal - self.found[number].square))
    }

    /// Shifts along each axis after which the map repeats, and where they are small, the piece's colours too.
    pub fn periods(&self) -> Square {
        let (map, piece) = (self.bare.board().period(), self.cycles.periods());
        let both = |map: i128, piece: i128| {
            if (1..=1024).contains(&piece) {
                num_integer::lcm(map, piece)
            } else {
                map
            }
        };
        Square::new(both(map.row, piece.row), both(map.col, piece.col))
    }

    /// A direction in which the goal lies further than any route can get.
    pub fn direction_out_of_reach(&self, goal: Square, budget: &Budget) -> Result<Option<Square>> {
        let (rules, shift) = (self.bare.table(), goal - self.bare.start().square());
        if rules.is_reversible() {
            return Ok(None);
        }
        let mut directions: Vec<Square> = Rect::at(Square::default()).grown(3).squares().collect();
        let normals = rules
            .moves
            .iter()
            .map(|m| Square::from(m.step).turned().primitive());
        directions.extend(normals.flat_map(|normal| [normal, -normal]));
        directions.sort_unstable_by_key(|direction| {
            (direction.row.abs() + direction.col.abs(), *direction)
        });
        directions.dedup();
        for direction in directions
            .into_iter()
            .filter(|direction| direction.dot(shift) > 0)
        {
            let is_short = |gains: Vec<Option<i128>>| {
                self.ends(goal)
                    .all(|end| gains[end] < Some(direction.dot(shift)))
            };
            if self.most_gained(direction, budget)?.is_some_and(is_short) {
                return Ok(Some(direction));
            }
        }
        Ok(None)
    }

    /// How far along `direction` each node can be reached, or `None` if that may have no bound.
    fn most_gained(&self, direction: Square, budget: &Budget) -> Result<Option<Vec<Option<i128>>>> {
        if self.long_rides.iter().any(|&step| direction.dot(step) > 0) {
            return Ok(None);
        }
        let seeds = self.bare.seed_poses().count();
        Ok(
            match bellman_ford::gains(&self.moves, seeds, |shift| direction.dot(shift), budget)? {
                Gains::Greatest(gains) => Some(gains),
                Gains::Endless(_) => None,
            },
        )
    }
}
