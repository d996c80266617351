//! The code that remembers every small case of a board that was searched.

use piecewalk_core::engine::periodic::rectangle::RectangleLookup;

use super::axes::ExprPair;
use crate::program::{Array, Block, Callee, Expr, Program};

/// With more cases than this, those that are met are kept in a map.
const LONGEST_ARRAY: usize = 1 << 22;

/// The costs of the small cases that have been met, each plus 2.
pub struct Memo {
    pub known: Array,
    place: Callee<3>,
    /// How many numbers `place` gives.
    places: usize,
    ends: usize,
}

impl Memo {
    pub fn new(
        program: &mut Program,
        lookup: &RectangleLookup,
        radius: i128,
        most_cost: i128,
    ) -> Self {
        let clip = lookup.clearance();
        let places = (0..(2 * radius + 1) * (clip + 1).pow(2)).count();
        let ends = lookup.moves().ends.len();
        let known = match places * places * ends {
            length @ ..=LONGEST_ARRAY => program.array("known", length, 0..=most_cost + 2),
            _ => program.map("known", 0..=most_cost + 2),
        };
        let place = program.function(
            "case_number",
            "Numbers one axis of a small case, or gives -1 if no case is folded to it.",
            ["size", "start", "goal"],
            |body, [size, start, goal]| {
                let low = body.define("low", start.min(&goal));
                let high = body.define("high", size - 1 - start.max(&goal));
                let offset = body.define("offset", goal - start);
                let is_large = low.max(&high).greater_than(clip);
                body.when(is_large.or(offset.abs().greater_than(radius)), |body| {
                    body.give(-1)
                });
                body.give(((offset + radius) * (clip + 1) + low) * (clip + 1) + high);
            },
        );
        Self {
            known,
            place,
            places,
            ends,
        }
    }

    pub fn place(&self, size: &Expr, start: &Expr, goal: &Expr) -> Expr {
        self.place.call([size, start, goal])
    }

    pub fn key(&self, [row, col]: &ExprPair, end: &Expr) -> Expr {
        (row * self.places + col) * self.ends + end
    }

    /// `found` gives the search's entry for a square and the number of an end pose.
    pub fn keep_all(
        &self,
        body: &mut Block,
        size: &ExprPair,
        start: &ExprPair,
        found: impl Fn(&ExprPair, &Expr) -> Expr,
    ) {
        body.comment("One search answers many cases. Keep each cost plus 2, so that 0 is unknown.");
        body.for_each("row", 0, &size[0], |body, row| {
            let row_place = body.define("row_number", self.place(&size[0], &start[0], &row));
            body.when(row_place.less_than(0), Block::skip);
            body.for_each("col", 0, &size[1], |body, col| {
                let col_place = body.define("col_number", self.place(&size[1], &start[1], &col));
                body.when(col_place.less_than(0), Block::skip);
                let places = [row_place, col_place];
                let square = [row, col];
                let keep = |body: &mut Block, end: Expr| {
                    body.store(
                        &self.known,
                        self.key(&places, &end),
                        found(&square, &end) + 1,
                    );
                };
                match self.ends {
                    1 => keep(body, 0.into()),
                    ends => body.for_each("each", 0, ends, keep),
                }
            });
        });
    }
}
