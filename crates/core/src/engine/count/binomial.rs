//! Counts the routes of a piece with one pose and two steps, where no edge is in reach.
//!
//! A route of a steps of one kind and b of the other is one of C(a + b, a). The routes that first meet a blocked square
//! at a given one are all those to it, less those that met an earlier one first; the goal is treated as the last.

use num_traits::Zero;

use super::effort;
use super::region;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::choose::{self, Chooser};
use crate::math::ring::Ring;
use crate::math::square::{Rect, Square};
use crate::rules::problem::Problem;

pub struct Binomial {
    /// The blocked squares in the way and then the goal, each as its numbers of steps, in rising order.
    /// Empty if the steps cannot end on the goal.
    stops: Vec<[u128; 2]>,
    chooser: Chooser,
}

impl Binomial {
    /// `None` where the method does not apply. `region` holds every route.
    pub fn new(
        problem: &Problem,
        goal: Square,
        region: Rect,
        modulus: Option<u64>,
        budget: &Budget,
    ) -> Option<Self> {
        let (rules, start) = (problem.table(), problem.start().square());
        let ([pose], [first, second]) = (&rules.poses[..], &rules.moves[..]) else {
            return None;
        };
        let (first, second) = (Square::from(first.step), Square::from(second.step));
        let spread = first.cross(second);
        let reads_one_square = rules.reads() == Rect::at(Square::default());
        let is_open = if reads_one_square {
            region::is_unbounded
        } else {
            region::is_clear
        };
        if spread == 0 || !pose.ends || rules.has_rides() || !is_open(problem, region) {
            return None;
        }
        let steps_to = |square: Square| {
            let whole = |area: i128| {
                u128::try_from(area / spread)
                    .ok()
                    .filter(|_| area % spread == 0)
            };
            Some([
                whole((square - start).cross(second))?,
                whole(first.cross(square - start))?,
            ])
        };
        let mut stops = Vec::new();
        if let Some(last) = steps_to(goal) {
            let blocked = problem.board().blocked.inside(region).filter_map(steps_to);
            stops.extend(
                blocked
                    .filter(|stop| stop[0] <= last[0] && stop[1] <= last[1])
                    .chain([last]),
            );
            stops.sort_unstable();
        }
        let pairs = stops.len() as u128 * (stops.len() as u128 + 1) / 2;
        Some(Self {
            chooser: Chooser::new(
                modulus,
                stops.last().copied().unwrap_or_default(),
                pairs,
                budget,
            ),
            stops,
        })
    }

    pub fn work(&self) -> u128 {
        self.chooser.work
    }

    /// About the size of the count, were nothing blocked.
    pub fn bits(&self) -> f64 {
        self.stops.last().map_or(0.0, |&[a, b]| choose::bits(a, b))
    }

    pub fn routes<R: Ring>(mut self, ring: &R, budget: &Budget) -> Result<R::Value> {
        if ring.modulus().is_none() {
            effort::check_size(self.bits())?;
            effort::check_exact_work(self.work(), self.bits(), budget)?;
        }
        effort::check_work(self.work(), budget)?;
        self.chooser.prepare(budget)?;
        let mut first_met: Vec<R::Value> = Vec::new();
        for &[a, b] in &self.stops {
            budget.report(
                "counting round blocked squares",
                first_met.len() as u128,
                Some(self.stops.len() as u128),
            );
            budget.spend(first_met.len() as u64)?;
            let mut met_before = R::Value::zero();
            for (earlier, routes) in self
                .stops
                .iter()
                .zip(&first_met)
                .filter(|(earlier, _)| earlier[1] <= b)
            {
                let onward = self
                    .chooser
                    .choose(ring, a - earlier[0], b - earlier[1], budget)?;
                ring.add(&mut met_before, &ring.times(routes, &onward));
            }
            let mut routes = self.chooser.choose(ring, a, b, budget)?;
            ring.add(&mut routes, &ring.negated(met_before));
            first_met.push(routes);
        }
        Ok(first_met.pop().unwrap_or_default())
    }
}
