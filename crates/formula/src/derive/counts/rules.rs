//! The count on the whole plane, as a short list of rules.
//!
//! `Chambers` tells where the count is polynomial, with a bound on the degree and the period. A
//! polynomial of degree d is fixed by d + 1 values each way, so interpolating exact counts finds
//! each one, and proves it. The rules then shrink: a line beside a wall is dropped if the chamber
//! next to it gives the same values, and of the finite part only the exceptions are kept.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::engine::count::generating::{Chambers, Generating, Wall};
use piecewalk_core::error::{Error, Result, over_limit};
use piecewalk_core::math::square::{Rect, Square};

use super::classes::with_fewest_classes;
use crate::algebra::polynomial::Polynomial;
use crate::algebra::quasi::QuasiPolynomial;

/// Past these, the formula would be too long for anyone to use.
const MOST_CLASSES: i128 = 20_000;
const MOST_EXCEPTIONS: usize = 20_000;
const HIGHEST_DEGREE: usize = 20;

/// The line of shifts whose cross product with `direction` is `level`.
#[derive(Clone, Copy, Debug)]
pub struct ShiftLine {
    pub direction: Square,
    pub level: i128,
}

impl ShiftLine {
    fn of(wall: &Wall, level: i128) -> Self {
        let direction = wall.direction;
        Self { direction, level }
    }

    fn is_above(self, point: Square) -> bool {
        self.direction.cross(point) < self.level
    }

    fn holds(self, point: Square) -> bool {
        self.direction.cross(point) == self.level
    }
}

/// The first rule that applies gives the count.
pub struct Rules {
    pub exceptions: BTreeMap<Square, BigInt>,
    /// The count is 0 below the first, and on or above the second.
    pub bounds: [ShiftLine; 2],
    pub lines: Vec<(ShiftLine, QuasiPolynomial)>,
    /// Each holds below its line.
    pub chambers: Vec<(ShiftLine, QuasiPolynomial)>,
    pub last_chamber: QuasiPolynomial,
    /// Shifts on both sides of each border, and in each class.
    pub landmarks: Vec<Square>,
}

impl Rules {
    pub fn new(generating: &Generating, chambers: &Chambers, budget: &Budget) -> Result<Self> {
        if chambers.degree > HIGHEST_DEGREE {
            over_limit!("the formula's degree may pass {HIGHEST_DEGREE}");
        }
        let mut fitter = Fitter {
            generating,
            chambers,
            budget,
            landmarks: Vec::new(),
        };
        // Wall i has side i below it, and side i + 1 above.
        let zero = QuasiPolynomial::new(Vec::new(), [(0, Polynomial::constant(0))]);
        let mut sides = vec![zero.clone()];
        for chamber in 0..chambers.periods.len() {
            sides.push(fitter.chamber(chamber)?);
        }
        sides.push(zero);
        let mut borders = Vec::new();
        let mut lines = Vec::new();
        for number in 0..chambers.walls.len() {
            borders.push(fitter.border(
                number,
                [&sides[number], &sides[number + 1]],
                &mut lines,
            )?);
        }
        let last = chambers.periods.len();
        let distinct = (1..last).filter(|&side| sides[side] != sides[side + 1]);
        let mut rules = Self {
            exceptions: BTreeMap::new(),
            bounds: [borders[0], borders[last]],
            lines,
            chambers: distinct
                .map(|side| (borders[side], sides[side].clone()))
                .collect(),
            last_chamber: sides[last].clone(),
            landmarks: Vec::new(),
        };
        rules.find_exceptions(&fitter)?;
        let neighbourhood = |&point: &Square| Rect::at(point).grown(1).squares();
        rules.landmarks = rules.exceptions.keys().flat_map(neighbourhood).collect();
        rules.landmarks.extend(fitter.landmarks);
        Ok(rules)
    }

    fn find_exceptions(&mut self, fitter: &Fitter) -> Result<()> {
        for wall in &fitter.chambers.walls {
            for level in wall.tiers.clone() {
                let first = wall.point_at(level);
                for steps in fitter.chambers.unsettled(first, wall.direction) {
                    let point = first + wall.direction * steps;
                    let count = fitter.count(point)?;
                    if !self.gives_by_rule(point, &count) {
                        self.exceptions.insert(point, count);
                    }
                    if self.exceptions.len() > MOST_EXCEPTIONS {
                        over_limit!("the formula has more than {MOST_EXCEPTIONS} exceptions");
                    }
                }
            }
        }
        Ok(())
    }

    fn gives_by_rule(&self, point: Square, count: &BigInt) -> bool {
        if self.bounds[0].is_above(point) || !self.bounds[1].is_above(point) {
            return *count == BigInt::ZERO;
        }
        let line = self.lines.iter().find(|(line, _)| line.holds(point));
        let chamber = self.chambers.iter().find(|(line, _)| line.is_above(point));
        let quasi = line.or(chamber).map_or(&self.last_chamber, |rule| &rule.1);
        gives(quasi, point, count)
    }
}

fn gives(quasi: &QuasiPolynomial, point: Square, count: &BigInt) -> bool {
    quasi
        .polynomial_at(point)
        .is_some_and(|polynomial| polynomial.gives(point, count))
}

/// Exact counts that fix the polynomials of one line.
type LineCounts = Vec<(Square, BigInt)>;

struct Fitter<'a> {
    generating: &'a Generating,
    chambers: &'a Chambers,
    budget: &'a Budget,
    landmarks: Vec<Square>,
}

impl Fitter<'_> {
    fn count(&self, shift: Square) -> Result<BigInt> {
        // Each count is also compared with a polynomial, or helps to make one.
        let terms = (self.chambers.degree as u64 + 2).pow(2);
        self.budget.spend(work::BIG_NUMBER_STEP * terms)?;
        Ok(self.generating.routes(shift, self.budget)?.into())
    }

    fn chamber(&mut self, number: usize) -> Result<QuasiPolynomial> {
        let periods = self.chambers.periods[number];
        if periods.row * periods.col > MOST_CLASSES {
            over_limit!("the formula has more than {MOST_CLASSES} residue classes");
        }
        let points = self.chambers.degree as i128 + 1;
        let walls = &self.chambers.walls[number..];
        let mut corner = walls[0].direction + walls[1].direction;
        let is_deep = |corner: Square| {
            let offsets = [(0, 0), (0, points), (points, 0), (points, points)];
            let corners =
                offsets.map(|(i, j)| corner + Square::new(i * periods.row, j * periods.col));
            corners
                .iter()
                .all(|&point| self.chambers.is_deep_in(number, point))
        };
        while !is_deep(corner) {
            corner = corner * 2;
        }
        let mut fits = Vec::new();
        for first in Rect::sized(corner, periods.row, periods.col).squares() {
            let row_index = Polynomial::linear(0, 1, -first.row, periods.row);
            let col_index = Polynomial::linear(1, 1, -first.col, periods.col);
            let row = |i: i128| {
                let point = |j: i128| first + Square::new(i * periods.row, j * periods.col);
                let counts = (0..points).map(|j| self.count(point(j)).map(Polynomial::constant));
                Ok(Polynomial::through(
                    counts.collect::<Result<_>>()?,
                    &col_index,
                ))
            };
            let rows = (0..points).map(row).collect::<Result<_>>()?;
            fits.push((first, Polynomial::through(rows, &row_index)));
            self.landmarks.push(first);
        }
        with_fewest_classes(periods, fits, self.budget)
    }

    /// Finds where the side below a wall should end, and adds the lines that fit neither side.
    fn border(
        &mut self,
        number: usize,
        sides: [&QuasiPolynomial; 2],
        lines: &mut Vec<(ShiftLine, QuasiPolynomial)>,
    ) -> Result<ShiftLine> {
        let wall = &self.chambers.walls[number];
        let mut classes = Vec::new();
        let mut fits_side: Vec<[bool; 2]> = Vec::new();
        for level in wall.tiers.clone() {
            let line = self.sample(wall, level)?;
            let fits = |side: &QuasiPolynomial| {
                line.iter()
                    .flatten()
                    .all(|(point, count)| gives(side, *point, count))
            };
            fits_side.push(sides.map(fits));
            classes.push(line);
        }
        let misfit = |border: usize, at: usize| !fits_side[at][usize::from(at >= border)];
        let all = 0..fits_side.len();
        // The rule for 0 comes before those for lines, so no misfit may lie on its side.
        let border = if number == 0 {
            fits_side.iter().take_while(|fits| fits[0]).count()
        } else if number + 1 == self.chambers.walls.len() {
            all.end - fits_side.iter().rev().take_while(|fits| fits[1]).count()
        } else {
            let gain = |at: usize| i32::from(fits_side[at][0]) - i32::from(fits_side[at][1]);
            let gains = all.clone().scan(0, |sum, at| {
                *sum += gain(at);
                Some((*sum, at + 1))
            });
            gains.fold((0, 0), std::cmp::max).1
        };
        let border_level = wall.tiers.start() + border as i128;
        for ((at, level), line) in all.zip(wall.tiers.clone()).zip(classes) {
            if misfit(border, at) {
                self.mark(wall, level)?;
                lines.push((ShiftLine::of(wall, level), self.line(wall.direction, line)?));
            }
        }
        self.mark(wall, border_level)?;
        Ok(ShiftLine::of(wall, border_level))
    }

    /// The first point of each class on the polynomial part of a line, and the step between the
    /// points of one class.
    fn classes(&self, wall: &Wall, level: i128) -> Result<(Vec<Square>, Square)> {
        let origin = wall.point_at(level);
        let first = origin + wall.direction * self.chambers.unsettled(origin, wall.direction).end;
        let bound = self.chambers.along(first, wall.direction);
        let period = bound
            .ok_or_else(|| Error::bug("a wall is out of range"))?
            .period;
        if period * wall.direction.size() > MOST_CLASSES {
            over_limit!("the formula has more than {MOST_CLASSES} residue classes");
        }
        let firsts = (0..period).map(|steps| first + wall.direction * steps);
        Ok((firsts.collect(), wall.direction * period))
    }

    /// For each class of a line, one more point than the degree.
    fn sample(&self, wall: &Wall, level: i128) -> Result<Vec<LineCounts>> {
        let (firsts, stride) = self.classes(wall, level)?;
        let class = |first: Square| {
            let points = (0..=self.chambers.degree as i128).map(|steps| first + stride * steps);
            points
                .map(|point| Ok((point, self.count(point)?)))
                .collect()
        };
        firsts.into_iter().map(class).collect()
    }

    /// The polynomials of a line, in the one coordinate that changes faster along it.
    fn line(&self, direction: Square, classes: Vec<LineCounts>) -> Result<QuasiPolynomial> {
        let stride = direction * classes.len() as i128;
        let axis = usize::from(stride.col.abs() > stride.row.abs());
        let coordinate = |point: Square| [point.row, point.col][axis];
        let mut periods = [1, 1];
        periods[axis] = coordinate(stride).abs();
        let fit = |samples: LineCounts| {
            let first = samples[0].0;
            let index = Polynomial::linear(axis, 1, -coordinate(first), coordinate(stride));
            let values = samples
                .into_iter()
                .map(|(_, count)| Polynomial::constant(count));
            (first, Polynomial::through(values.collect(), &index))
        };
        let fits = classes.into_iter().map(fit).collect();
        with_fewest_classes(Square::new(periods[0], periods[1]), fits, self.budget)
    }

    /// Notes each class of a line and of its two neighbours, and a point far along each.
    fn mark(&mut self, wall: &Wall, level: i128) -> Result<()> {
        const FAR_ALONG: i128 = 900_000_000_000_000_001;
        for level in level - 1..=level + 1 {
            let (firsts, stride) = self.classes(wall, level)?;
            let far = stride * (FAR_ALONG / stride.size());
            self.landmarks
                .extend(firsts.into_iter().flat_map(|first| [first, first + far]));
        }
        Ok(())
    }
}
