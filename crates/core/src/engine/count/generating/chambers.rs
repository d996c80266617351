//! Where the coefficients of N / ∏(1 - m) are polynomials.
//!
//! The coefficient at p is a sum, over the terms t of N, of the ways to make p - t from copies of
//! the cycles m. That number of ways is a vector partition function. The directions of the cycles,
//! here called walls, cut their cone into chambers. By a theorem of Blakley and Sturmfels, on each
//! closed chamber it is one polynomial on each class of a lattice, of degree at most the number of
//! cycles less two. The lattice is the intersection of those of all pairs of cycles whose cone
//! holds the chamber. Outside the cone it is 0.
//!
//! The tier of p at a wall is their cross product. If that tier is beyond those of all terms,
//! every p - t lies on one side of the wall. So the plane falls into four parts:
//!
//! - Beyond an outer wall, the count is 0.
//! - Beyond both walls of a chamber, it is a polynomial on each class.
//! - On a line beside one wall and beyond all others, each p - t stays in one closed chamber or
//!   outside, so the count is a polynomial on each class of that line.
//! - What remains is finite: the part of each such line that is not beyond the other walls.

use std::ops::{Range, RangeInclusive};

use num_integer::Integer;

use crate::math::square::Square;

/// These bounds keep every product below within 128 bits.
const LONGEST_VECTOR: i128 = 1 << 20;
const LONGEST_PERIOD: i128 = 1 << 30;
const FARTHEST_POINT: i128 = 1 << 80;

#[derive(Clone, Debug)]
pub struct Wall {
    pub direction: Square,
    /// The tiers of the numerator's terms.
    pub tiers: RangeInclusive<i128>,
}

impl Wall {
    /// It rises towards the next wall.
    pub fn tier(&self, point: Square) -> i128 {
        self.direction.cross(point)
    }

    /// A point at this tier.
    pub fn point_at(&self, tier: i128) -> Square {
        let unit = self.direction.row.extended_gcd(&self.direction.col);
        Square::new(-unit.y, unit.x) * (tier * unit.gcd)
    }
}

/// From `from` on, a count is a polynomial of at most this degree on each class of `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineBound {
    pub from: i128,
    pub period: i128,
    pub degree: usize,
}

#[derive(Clone, Debug)]
pub struct Chambers {
    /// Two or more, in order. Chamber i lies between walls i and i + 1.
    pub walls: Vec<Wall>,
    /// For each chamber, a number of rows and one of columns that each keep a class.
    pub periods: Vec<Square>,
    pub degree: usize,
}

impl Chambers {
    /// The cycles must lie in a cone of under 180°. `None` if the numbers are too large.
    pub(super) fn new(mut cycles: Vec<Square>, mut terms: Vec<Square>) -> Option<Self> {
        if terms.is_empty() {
            terms.push(Square::default());
        }
        // Multiplying above and below by 1 - m gives the cone a width, if it has none.
        for spare in [Square::new(1, 0), Square::new(0, 1)] {
            let is_flat = cycles.iter().all(|&cycle| cycles[0].cross(cycle) == 0);
            if is_flat && cycles.iter().all(|cycle| cycle.cross(spare) != 0) {
                cycles.push(spare);
                terms = terms
                    .iter()
                    .flat_map(|&term| [term, term + spare])
                    .collect();
            }
        }
        if cycles
            .iter()
            .chain(&terms)
            .any(|it| it.size() > LONGEST_VECTOR)
        {
            return None;
        }
        let mut directions: Vec<Square> = cycles.iter().map(|it| it.primitive()).collect();
        directions.sort_by(|a, &b| 0.cmp(&a.cross(b)));
        directions.dedup();
        let wall = |&direction: &Square| {
            let tiers = terms.iter().map(|&term| direction.cross(term));
            let tiers = tiers.clone().min()?..=tiers.max()?;
            Some(Wall { direction, tiers })
        };
        let periods = directions.windows(2).map(|pair| periods(&cycles, pair[0]));
        Some(Self {
            walls: directions.iter().map(wall).collect::<Option<_>>()?,
            periods: periods.collect::<Option<_>>()?,
            degree: cycles.len() - 2,
        })
    }

    /// Whether the point is beyond both walls of a chamber.
    pub fn is_deep_in(&self, chamber: usize, point: Square) -> bool {
        let [before, after] = [&self.walls[chamber], &self.walls[chamber + 1]];
        before.tier(point) > *before.tiers.end() && after.tier(point) < *after.tiers.start()
    }

    /// What holds for the count at `first + step * n`, for n from 0 on.
    pub fn along(&self, first: Square, step: Square) -> Option<LineBound> {
        if first.size().max(step.size()) > FARTHEST_POINT {
            return None;
        }
        let mut period = 1;
        for (walls, periods) in self.walls.windows(2).zip(&self.periods) {
            if walls[0].tier(step) >= 0 && walls[1].tier(step) <= 0 {
                let rows = periods.row / periods.row.gcd(&step.row);
                let cols = periods.col / periods.col.gcd(&step.col);
                period = rows.lcm(&cols).lcm(&period);
            }
        }
        Some(LineBound {
            from: self.settled(first, step).max(0),
            period,
            degree: self.degree,
        })
    }

    /// For a line beside a wall, the n at which `first + direction * n` is in the finite part.
    /// The count is 0 before them, and polynomial after them.
    pub fn unsettled(&self, first: Square, direction: Square) -> Range<i128> {
        1 - self.settled(first, -direction)..self.settled(first, direction)
    }

    /// The least n from which `first + step * n` is beyond each wall that it is not parallel to.
    fn settled(&self, first: Square, step: Square) -> i128 {
        let passed = |wall: &Wall| match wall.tier(step) {
            0 => None,
            rise @ 1.. => Some((wall.tiers.end() - wall.tier(first)).div_euclid(rise) + 1),
            fall => Some((wall.tier(first) - wall.tiers.start()).div_euclid(-fall) + 1),
        };
        self.walls.iter().filter_map(passed).max().unwrap_or(0)
    }
}

/// The periods of the chamber after a wall.
fn periods(cycles: &[Square], wall: Square) -> Option<Square> {
    let mut periods = Square::new(1, 1);
    for &before in cycles.iter().filter(|&&cycle| wall.cross(cycle) <= 0) {
        for &after in cycles.iter().filter(|&&cycle| wall.cross(cycle) > 0) {
            let area = before.cross(after);
            periods.row = periods.row.lcm(&(area / before.col.gcd(&after.col)));
            periods.col = periods.col.lcm(&(area / before.row.gcd(&after.row)));
            if periods.size() > LONGEST_PERIOD {
                return None;
            }
        }
    }
    Some(periods)
}
