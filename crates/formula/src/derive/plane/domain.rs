//! The part of the board that a formula must describe: what the field's symmetry leaves of it.

use piecewalk_core::budget::{Budget, work};
use piecewalk_core::engine::periodic::field::Table;
use piecewalk_core::engine::periodic::field::fan::{Cell, Ray};
use piecewalk_core::error::Result;
use piecewalk_core::math::square::{FAR, Offset, Rect, Square};

use crate::program::{Cond, Expr};

/// The squares whose product with `normal` is at least `least`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HalfPlane {
    pub normal: Square,
    pub least: i128,
}

impl HalfPlane {
    pub fn through_origin(normal: Square) -> Self {
        Self { normal, least: 0 }
    }

    pub fn contains(self, square: Square) -> bool {
        self.normal.dot(square) >= self.least
    }

    /// After this many steps from `base`, no further step crosses the border.
    pub fn settles_after(self, base: Square, step: Square) -> i128 {
        let short_by = self.least - self.normal.dot(base);
        let steps = short_by.checked_div(self.normal.dot(step));
        steps.map_or(0, |steps| (steps + 1).max(0))
    }

    /// The test, with no negative factor on either side. `least` is 0 or 1.
    pub fn test(self, at: &[Expr; 2]) -> Cond {
        let part = |sign: i128| {
            let factor = |factor: i128| (sign * factor).max(0);
            &at[0] * factor(self.normal.row) + &at[1] * factor(self.normal.col)
        };
        let (left, right) = (part(1), part(-1));
        match (left.number().is_some(), self.least) {
            (false, 0) => left.at_least(right),
            (false, _) => left.greater_than(right),
            (true, 0) => right.at_most(left),
            (true, _) => right.less_than(left),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Domain {
    pub area: Rect,
    /// For the row and the column, whether its sign makes no difference.
    pub mirrors: [bool; 2],
    /// Whether the two can then change places.
    pub swaps: bool,
}

impl Domain {
    /// The table has one pose, and `area` is its board.
    pub fn of(table: &Table, area: Rect, budget: &Budget) -> Result<Self> {
        let is_symmetric = |mirror| is_symmetric(table, area, mirror, budget);
        let mirrors = [
            is_symmetric(|at| Square::new(-at.row, at.col))?,
            is_symmetric(|at| Square::new(at.row, -at.col))?,
        ];
        let swaps = mirrors[0] == mirrors[1] && is_symmetric(Square::transposed)?;
        Ok(Self {
            area,
            mirrors,
            swaps,
        })
    }

    /// The half-planes whose common part it is.
    pub fn walls(&self) -> Vec<HalfPlane> {
        let down = Square::new(1, 0);
        let right = Square::new(0, 1);
        let edges = [
            (down, self.area.min.row),
            (right, self.area.min.col),
            (-down, -self.area.max.row),
            (-right, -self.area.max.col),
        ];
        let edges = edges.into_iter().filter(|&(_, least)| least > -FAR / 2);
        let mut walls: Vec<HalfPlane> = edges
            .map(|(normal, least)| HalfPlane { normal, least })
            .collect();
        let mirrors = [
            (self.mirrors[0], down),
            (self.mirrors[1], right),
            (self.swaps, down - right),
        ];
        for (applies, normal) in mirrors {
            walls.extend(applies.then(|| HalfPlane::through_origin(normal)));
        }
        walls
    }

    /// The square of the domain that costs the same as this square of the board.
    pub fn image(&self, square: Square) -> Square {
        let mirrored = |applies: bool, part: i128| if applies { part.abs() } else { part };
        let row = mirrored(self.mirrors[0], square.row);
        let col = mirrored(self.mirrors[1], square.col);
        match self.swaps {
            true => Square::new(row.max(col), row.min(col)),
            false => Square::new(row, col),
        }
    }

    pub fn contains(&self, square: Square) -> bool {
        self.area.contains(square) && self.image(square) == square
    }

    /// `image`, as expressions.
    pub fn image_of(&self, at: [Expr; 2]) -> [Expr; 2] {
        let [row, col] = [0, 1].map(|axis| match self.mirrors[axis] {
            true => at[axis].abs(),
            false => at[axis].clone(),
        });
        match self.swaps {
            true => [row.max(&col), row.min(&col)],
            false => [row, col],
        }
    }
}

/// Whether every square costs the same as its mirror image. Both costs are affine on each cell of a
/// fan with late enough thresholds, so three squares of each cell settle it.
fn is_symmetric(
    table: &Table,
    area: Rect,
    mirror: fn(Square) -> Square,
    budget: &Budget,
) -> Result<bool> {
    let past_mirror_image = |ray: Ray| {
        let is_image = |other: &Ray| mirror(other.direction.into()) == ray.direction.into();
        let image = table.fan.rays().find(is_image).unwrap_or(ray);
        ray.threshold.max(image.threshold) + 1
    };
    let Some(fan) = table.fan.with_thresholds(past_mirror_image) else {
        return Ok(false);
    };
    if Rect::around([area.min, area.max].map(mirror)) != Some(area) {
        return Ok(false);
    }
    for cell in fan.cells() {
        budget.spend(work::SET_UP)?;
        let costs = corner_costs(table, cell, |square| square);
        if costs.is_none() || costs != corner_costs(table, cell, mirror) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The costs on the base of a cell's image and one step further, if the table is affine there.
fn corner_costs(
    table: &Table,
    cell: Cell,
    image: fn(Square) -> Square,
) -> Option<[Option<u128>; 3]> {
    let base = image(cell.base.into());
    let own_steps = table
        .fan
        .place(base)
        .steps
        .map(|step| step.map(Square::from));
    let after = |step: Option<Offset>| match step.map(|step| image(step.into())) {
        Some(step) if !own_steps.contains(&Some(step)) => None,
        step => Some(table.cost(base + step.unwrap_or_default(), 0)),
    };
    Some([after(None)?, after(cell.steps[0])?, after(cell.steps[1])?])
}
