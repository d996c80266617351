//! Counts the routes of a piece with two steps, beside one edge or between two.
//!
//! One step rises from the edge by as much as the other falls. A route that touches the line just
//! beyond an edge can be mirrored in it from there on, so such routes match those to the goal's
//! mirror image. Between two edges the images repeat, and are added and taken away in turn.

use num_traits::Zero;

use super::effort;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::choose::{self, Chooser};
use crate::math::ring::Ring;
use crate::math::square::{Rect, Square};
use crate::model::axis::Axis;
use crate::rules::problem::Problem;

pub struct Reflection {
    length: i128,
    /// How many of the steps rise.
    rises: i128,
    /// The falls that take the start to the line beyond the first edge.
    height: i128,
    /// The steps between the lines beyond the two edges, if there are two.
    width: Option<i128>,
}

impl Reflection {
    /// `None` where the method does not apply, or no mix of the steps ends on the goal. The length
    /// is needed only if the steps are opposite.
    pub fn new(problem: &Problem, goal: Square, length: Option<u128>) -> Option<Self> {
        let (table, board, start) = (problem.table(), problem.board(), problem.start().square());
        let ([pose], [first, second]) = (&table.poses[..], &table.moves[..]) else {
            return None;
        };
        let is_plain =
            pose.ends && !table.has_rides() && table.reads() == Rect::at(Square::default());
        if !is_plain || !board.is_open() || !board.area().contains(goal) {
            return None;
        }
        let steps = [Square::from(first.step), Square::from(second.step)];
        let [rows, cols] = board.axes();
        let length = length.map(u128::cast_signed);
        Self::across(steps, [rows, cols], [start, goal], length).or_else(|| {
            Self::across(
                steps.map(Square::transposed),
                [cols, rows],
                [start, goal].map(Square::transposed),
                length,
            )
        })
    }

    /// The edges that matter are those of the rows.
    fn across(
        mut steps: [Square; 2],
        [rows, cols]: [Axis; 2],
        [start, goal]: [Square; 2],
        length: Option<i128>,
    ) -> Option<Self> {
        steps.sort_unstable();
        let [fall, rise] = steps;
        // Steps that never turn back along the columns stay between the start's and the goal's.
        let keeps_inside = cols == Axis::Line || fall.col * rise.col >= 0;
        if rise.row <= 0 || fall.row != -rise.row || !keeps_inside {
            return None;
        }
        let way = goal - start;
        let length = match fall.cross(rise) {
            0 => length?,
            area => Some((way.cross(rise) + fall.cross(way)) / area)
                .filter(|&moves| length.is_none_or(|length| length == moves))?,
        };
        let rises = (length + way.row / rise.row) / 2;
        if rises < 0 || rises > length || rise * rises + fall * (length - rises) != way {
            return None;
        }
        let height = (start.row - rows.first()?) / rise.row + 1;
        let width = rows
            .last()
            .map(|last| height + (last - start.row) / rise.row + 1);
        Some(Self {
            length,
            rises,
            height,
            width,
        })
    }

    /// The numbers of rises of the routes to the images of one sign, which `first` is among.
    fn images(&self, first: i128) -> impl Iterator<Item = i128> {
        let (lowest, period) = match self.width {
            Some(width) => (first.rem_euclid(width), width),
            None => (first, self.length + 1),
        };
        let images = std::iter::successors(Some(lowest), move |rises| Some(rises + period));
        images.take_while(|&rises| rises <= self.length)
    }

    fn sides(&self) -> [u128; 2] {
        let rises = if self.width.is_some() {
            self.length / 2
        } else {
            self.rises
        };
        [rises.unsigned_abs(), (self.length - rises).unsigned_abs()]
    }

    fn chooser(&self, modulus: Option<u64>, budget: &Budget) -> Chooser {
        let images = self.width.map_or(0, |width| self.length / width) + 1;
        Chooser::new(modulus, self.sides(), 2 * images.unsigned_abs(), budget)
    }

    pub fn work(&self, modulus: Option<u64>, budget: &Budget) -> u128 {
        self.chooser(modulus, budget).work
    }

    pub fn routes<R: Ring>(&self, ring: &R, budget: &Budget) -> Result<R::Value> {
        let mut chooser = self.chooser(ring.modulus(), budget);
        if ring.modulus().is_none() {
            effort::check_size(choose::bits(self.sides()[0], self.sides()[1]))?;
        }
        effort::check_work(chooser.work, budget)?;
        chooser.prepare(budget)?;
        let sum = |first: i128| {
            self.images(first)
                .try_fold(R::Value::zero(), |mut sum, rises| {
                    let falls = (self.length - rises).unsigned_abs();
                    ring.add(
                        &mut sum,
                        &chooser.choose(ring, rises.unsigned_abs(), falls, budget)?,
                    );
                    Ok(sum)
                })
        };
        let mut routes = sum(self.rises)?;
        // Mirroring the part before the touch instead starts the route lower, with more rises.
        ring.add(&mut routes, &ring.negated(sum(self.rises + self.height)?));
        Ok(routes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::count::{Routes, reference};
    use crate::math::ring::{Exact, Modular};
    use crate::testing::{config, open};

    proptest! {
        #![proptest_config(config(200))]
        #[test]
        fn agrees_with_the_reference(
            name in prop::sample::select(&["steps:1,1 -1,1", "steps:2,0 -2,1", "steps:1,0 -1,0", "steps:1,1 1,-1"][..]),
            board in prop::sample::select(&["quadrant", "4xinf", "7x99", "99x4"][..]),
            row in 0..4_i128,
            mix in prop::collection::vec(0..2_usize, 0..20),
        ) {
            let (budget, start) = (&Budget::default(), Square::new(row, 2));
            let problem = open(name, board, start);
            let goal = mix.iter().fold(start, |at, &m| at + problem.table().moves[m].step);
            let length = mix.len() as u128;
            let reflection = Reflection::new(&problem, goal, Some(length));
            prop_assert_eq!(reflection.is_some(), problem.board().area().contains(goal));
            if let Some(reflection) = reflection {
                let expected = reference::routes(&problem, Some(goal), Routes::Length(length), budget).unwrap();
                prop_assert_eq!(&Exact.count(reflection.routes(&Exact, budget).unwrap()), &expected);
                let ring = Modular::new(12);
                prop_assert_eq!(reflection.routes(&ring, budget).unwrap(), ring.value(expected));
            }
        }
    }
}
