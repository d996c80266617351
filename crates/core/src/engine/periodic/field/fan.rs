//! Rays that cut the plane into finitely many cells.
//!
//! Two neighbouring rays with directions `d` and `e` bound a sector, which has the squares on `d`
//! but not those on `e`. They span a parallelogram, a *brick*, whose copies fill the sector. So each
//! of its squares is a square of the first brick plus `i * d + j * e`. A square is folded by taking
//! whole periods off `i` for as long as `i` stays at or past the ray's threshold, and likewise off
//! `j`. The squares that fold onto one base form a cell. The origin is a cell of its own.

use num_integer::Integer;

use crate::math::square::{Offset, Square};

/// The rays that every fan has. With them each sector lies within a quadrant, so a step never leads
/// back toward the origin in either coordinate.
pub const AXES: [Offset; 4] = [
    Offset::new(1, 0),
    Offset::new(0, 1),
    Offset::new(-1, 0),
    Offset::new(0, -1),
];
/// The largest coordinate of a square that can be placed.
pub const FURTHEST: i128 = 1 << 72;
/// The largest coordinate of a direction. Its products with squares fit in 128 bits.
pub const LONGEST_DIRECTION: i32 = 1 << 10;
/// The largest coordinate of a ray's part of a base. Sums of a few fit in 32 bits.
const LONGEST_RAY: i64 = 1 << 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ray {
    /// Its coordinates have no common factor.
    pub direction: Offset,
    /// The field repeats after this many bricks.
    pub period: u32,
    /// The bricks that come before it begins to repeat.
    pub threshold: u32,
}

impl Ray {
    pub fn step(self) -> Offset {
        self.direction * self.period.cast_signed()
    }

    /// The bricks in which bases lie.
    pub fn bricks(self) -> u32 {
        self.threshold + self.period
    }

    fn step_from(self, brick: u32) -> Option<Offset> {
        (brick >= self.threshold).then(|| self.step())
    }

    fn is_valid(self) -> bool {
        let direction = self.direction;
        let bricks = i64::from(self.threshold) + i64::from(self.period);
        direction.row.gcd(&direction.col) == 1
            && direction.size() <= LONGEST_DIRECTION
            && self.period > 0
            && bricks * i64::from(direction.size()) <= LONGEST_RAY
    }

    /// The brick that a brick folds onto, and the periods that were taken off.
    #[inline]
    fn fold<N: Coordinate>(self, brick: N) -> (u32, u128) {
        let past = brick - N::from(self.threshold.into());
        let period = N::from(self.period.into());
        let count = if past < period {
            N::zero()
        } else {
            past / period
        };
        let folded = small(brick - count * period);
        (folded, count.into().unsigned_abs())
    }
}

/// The squares `base + a * steps[0] + b * steps[1]`, for all `a` and `b` from 0 on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub base: Offset,
    pub steps: [Option<Offset>; 2],
}

/// Where a square lies in a fan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellPlace {
    /// The cell's number, in the order of `Fan::cells`.
    pub cell: usize,
    pub steps: [Option<Offset>; 2],
    /// How many of each step lead from the cell's base to the square.
    pub counts: [u128; 2],
}

impl CellPlace {
    /// Whether the square is the only one of its cell.
    pub fn is_alone(&self) -> bool {
        self.steps == [None; 2]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sector {
    pub rays: [Ray; 2],
    /// The squares of the first brick, in order of their distance from the second ray.
    pub brick: Vec<Offset>,
    /// The number of the sector's first cell.
    pub first_cell: usize,
}

impl Sector {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let [first, second] = self.rays;
        let bricks =
            (0..first.bricks()).flat_map(move |i| (0..second.bricks()).map(move |j| (i, j)));
        bricks.flat_map(move |(i, j)| {
            let corner = first.direction * i.cast_signed() + second.direction * j.cast_signed();
            let steps = [first.step_from(i), second.step_from(j)];
            self.brick.iter().map(move |&square| Cell {
                base: corner + square,
                steps,
            })
        })
    }

    /// The cross products with the two rays measure how far the square is from each.
    #[inline]
    fn place<N: Coordinate>(&self, from_first: N, from_second: N) -> CellPlace {
        let [first, second] = self.rays;
        let area = N::from(self.brick.len() as i64);
        let (i, within) = (from_second - N::one()).div_rem(&area);
        let (i, along_first) = first.fold(i);
        let (j, along_second) = second.fold(from_first / area);
        let brick = i as usize * second.bricks() as usize + j as usize;
        CellPlace {
            cell: self.first_cell + brick * self.brick.len() + small(within) as usize,
            steps: [first.step_from(i), second.step_from(j)],
            counts: [along_first, along_second],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fan {
    sectors: Vec<Sector>,
    cell_count: usize,
    /// Up to this size, a square's cross product with any direction fits in 64 bits.
    narrow_limit: i128,
}

impl Fan {
    /// `None` unless the rays hold the four axes and go round once, each less than a half turn
    /// after the one before, and the cells can be numbered in 32 bits.
    pub fn new(rays: &[Ray]) -> Option<Self> {
        let is_ray = |axis: &Offset| rays.iter().any(|ray| ray.direction == *axis);
        if !AXES.iter().all(is_ray) || !rays.iter().all(|ray| ray.is_valid()) {
            return None;
        }
        let mut sectors = Vec::new();
        let mut cell_count: u32 = 1;
        let mut turns = 0;
        for (&first, &second) in rays.iter().zip(rays.iter().cycle().skip(1)) {
            let area = u32::try_from(cross(first.direction, second.direction)).ok();
            let area = area.filter(|&area| area > 0)?;
            let cells = first
                .bricks()
                .checked_mul(second.bricks())?
                .checked_mul(area)?;
            let first_cell = cell_count as usize;
            cell_count = cell_count.checked_add(cells)?;
            let passes_axis =
                cross(first.direction, AXES[0]) >= 0 && cross(AXES[0], second.direction) > 0;
            turns += u32::from(passes_axis);
            sectors.push(Sector {
                rays: [first, second],
                brick: first_brick(first.direction, second.direction),
                first_cell,
            });
        }
        let lengths = rays.iter().map(|ray| ray.direction);
        let longest = lengths.map(|way| way.row.abs() + way.col.abs()).max()?;
        (turns == 1).then(|| Self {
            sectors,
            cell_count: cell_count as usize,
            narrow_limit: (i64::MAX / i64::from(longest)).into(),
        })
    }

    /// The same directions and periods.
    pub fn with_thresholds(&self, threshold: impl Fn(Ray) -> u32) -> Option<Self> {
        let changed = |ray| Ray {
            threshold: threshold(ray),
            ..ray
        };
        Self::new(&self.rays().map(changed).collect::<Vec<_>>())
    }

    /// Sector `k` lies between ray `k` and the next.
    pub fn sectors(&self) -> &[Sector] {
        &self.sectors
    }

    pub fn rays(&self) -> impl Iterator<Item = Ray> {
        self.sectors.iter().map(|sector| sector.rays[0])
    }

    pub fn cell_count(&self) -> usize {
        self.cell_count
    }

    /// Every square of the plane is in exactly one of these. The first is the origin.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let others = self.sectors.iter().flat_map(Sector::cells);
        std::iter::once(Cell::default()).chain(others)
    }

    /// The square's size must be at most `FURTHEST`.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the limit is below 2^63")]
    pub fn place(&self, square: Square) -> CellPlace {
        if square.size() <= self.narrow_limit {
            self.place_in(square.row as i64, square.col as i64)
        } else {
            assert!(square.size() <= FURTHEST, "a square is too far to fold");
            self.place_in(square.row, square.col)
        }
    }

    #[inline]
    fn place_in<N: Coordinate>(&self, row: N, col: N) -> CellPlace {
        let side = |ray: Ray| {
            N::from(ray.direction.row.into()) * col - N::from(ray.direction.col.into()) * row
        };
        let mut before = side(self.sectors[0].rays[0]);
        for sector in &self.sectors {
            let after = side(sector.rays[1]);
            if before >= N::zero() && after < N::zero() {
                return sector.place(before, N::zero() - after);
            }
            before = after;
        }
        CellPlace::default()
    }
}

/// A whole number of 64 or 128 bits. Division is much quicker with 64.
trait Coordinate: Copy + Integer + From<i64> + Into<i128> {}
impl Coordinate for i64 {}
impl Coordinate for i128 {}

#[inline]
#[expect(
    clippy::cast_possible_truncation,
    reason = "a folded brick, and a square within a brick, are numbered in 32 bits"
)]
fn small(number: impl Coordinate) -> u32 {
    number.into() as u32
}

/// `Square::cross`, for short vectors.
#[inline]
pub fn cross(a: Offset, b: Offset) -> i64 {
    i64::from(a.row) * i64::from(b.col) - i64::from(a.col) * i64::from(b.row)
}

/// One square for each cross product with `second`, from 1 to the area of the brick.
fn first_brick(first: Offset, second: Offset) -> Vec<Offset> {
    let area = cross(first, second);
    let bezout = second.col.extended_gcd(&-second.row);
    // This has a cross product of 1 with `second`.
    let unit = Offset::new(bezout.x, bezout.y) * bezout.gcd;
    let mut square = Offset::ZERO;
    let next = |_| {
        square = square + unit;
        while cross(first, square) < 0 {
            square = square + second;
        }
        while cross(first, square) >= area {
            square = square - second;
        }
        square
    };
    (0..area).map(next).collect()
}
