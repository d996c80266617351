//! The code that searches every square and pose of a small board.

use piecewalk_core::engine::periodic::rectangle::{BoxedLeap, BoxedMoves};

use super::axes::ExprPair;
use crate::program::{Array, Block, Cond, Expr, Program};

/// The columns of the table of moves. The box that must fit is counted from where a move begins.
const TO: usize = 0;
const STEP: [usize; 2] = [1, 2];
const BOX_MIN: [usize; 2] = [3, 4];
const BOX_MAX: [usize; 2] = [5, 6];
const COST: usize = 7;

/// The tables and the memory of one search.
pub struct States {
    side: i128,
    poses: usize,
    count: usize,
    /// No route on a small board need cost more.
    pub most_cost: i128,
    first_move: Array,
    moves: Array,
    /// Each cost plus 1, or 0 for a state that is not reached.
    pub costs: Array,
    queue: Array,
    /// With prices a state may be improved, and so is queued again unless it is waiting already.
    is_waiting: Option<Array>,
}

impl States {
    pub fn new(program: &mut Program, moves: &BoxedMoves, side: i128) -> Self {
        let poses = moves.poses();
        let count = (0..side * side).count() * poses;
        let dearest = moves.leaps.iter().map(|leap| leap.cost).fold(1, u64::max);
        let most_cost = count as i128 * i128::from(dearest);
        let first = |pose| moves.leaps.partition_point(|leap| leap.from < pose) as i128;
        let row = |leap: &BoxedLeap| {
            let touches = leap.touches.shifted(leap.step);
            let squares = [leap.step, touches.min, touches.max];
            let mut row = vec![leap.to as i128];
            row.extend(squares.iter().flat_map(|square| [square.row, square.col]));
            row.extend(moves.are_priced().then_some(i128::from(leap.cost)));
            row
        };
        Self {
            side,
            poses,
            count,
            most_cost,
            first_move: program.table("FIRST_MOVE", (0..=poses).map(first).collect()),
            moves: program.grid("MOVES", moves.leaps.iter().map(row).collect()),
            costs: program.array("costs", count, 0..=most_cost + 1),
            queue: program.array("line", count, 0..=count as i128),
            is_waiting: moves
                .are_priced()
                .then(|| program.array("waiting", count, 0..=1)),
        }
    }

    pub fn number(&self, [row, col]: &ExprPair, pose: &Expr) -> Expr {
        (row * self.side + col) * self.poses + pose
    }

    /// A state waits at most once at a time, so a queue that wraps round never overflows.
    fn slot(&self, index: &Expr) -> Expr {
        match self.is_waiting {
            Some(_) => index % self.count,
            None => index.clone(),
        }
    }

    fn push(&self, body: &mut Block, tail: &Expr, state: &Expr) {
        body.store(&self.queue, self.slot(tail), state);
        body.assign(tail, (tail + 1).within(0..=(self.count as i128).pow(2)));
    }

    pub fn search(&self, body: &mut Block, moves: &BoxedMoves, size: &ExprPair, start: &ExprPair) {
        let used = &size[0] * (self.side * self.poses as i128);
        body.for_each("unseen", 0, used, |body, state| {
            body.store(&self.costs, state, 0)
        });
        for &seed in &moves.seeds {
            body.store(&self.costs, self.number(start, &seed.into()), 1);
        }
        if moves.leaps.is_empty() {
            return;
        }
        let head = body.define("head", 0);
        let tail = body.define("tail", 0);
        // No move leaves any seed but the first.
        self.push(body, &tail, &self.number(start, &moves.seeds[0].into()));
        body.repeat_while(head.less_than(&tail), |body| {
            let state = body.define("state", self.queue.at(self.slot(&head)));
            body.assign(&head, (&head + 1).within(0..=(self.count as i128).pow(2)));
            if let Some(is_waiting) = &self.is_waiting {
                body.store(is_waiting, &state, 0);
            }
            let square = [
                body.define("row", &state / (self.side * self.poses as i128)),
                body.define("col", &state / self.poses % self.side),
            ];
            let pose = body.name("pose", &state % self.poses);
            let first = self.first_move.at(&pose);
            body.for_each("way", first, self.first_move.at(pose + 1), |body, way| {
                self.follow(body, &way, size, &square, &state, &tail);
            });
        });
    }

    fn follow(
        &self,
        body: &mut Block,
        way: &Expr,
        size: &ExprPair,
        square: &ExprPair,
        state: &Expr,
        tail: &Expr,
    ) {
        let column = |column: usize| self.moves.at2(way, column);
        body.comment(
            "A move is its next pose, its step, and the corners of the box that must fit.",
        );
        for axis in 0..2 {
            let sticks_out = Cond::any([
                (&square[axis] + column(BOX_MIN[axis])).less_than(0),
                (&square[axis] + column(BOX_MAX[axis])).at_least(&size[axis]),
            ]);
            body.when(sticks_out, Block::skip);
        }
        let landing = [0, 1].map(|axis| &square[axis] + column(STEP[axis]));
        let next = body.define("landing", self.number(&landing, &column(TO)));
        let is_new = self.costs.at(&next).equals(0);
        let Some(is_waiting) = &self.is_waiting else {
            return body.when(is_new, |body| {
                body.store(&self.costs, &next, self.costs.at(state) + 1);
                self.push(body, tail, &next);
            });
        };
        let cost = body.define("cost", self.costs.at(state) + column(COST));
        body.when(is_new.or(cost.less_than(self.costs.at(&next))), |body| {
            body.store(&self.costs, &next, cost);
            body.when(is_waiting.at(&next).equals(0), |body| {
                body.store(is_waiting, &next, 1);
                self.push(body, tail, &next);
            });
        });
    }
}
