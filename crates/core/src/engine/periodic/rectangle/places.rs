//! The fold of `fan`, for long runs of cases: it gives places in the table, and has no branch to mispredict.
//!
//! A place is affine in the offset. So the folded offset is never worked out: whole steps are taken off the
//! place itself. That may wrap on the way, and ends inside the table.

use super::claim::Claim;
use super::fan::{Wedge, WedgeRay};
use crate::math::square::Square;

/// One ray of a wedge.
#[derive(Clone, Copy, Debug)]
struct Side {
    /// An offset's part along the ray is its product with this.
    normal: [i64; 2],
    /// These two are on the scale of that part.
    threshold: i64,
    period: u64,
    /// What a step adds to a place.
    step: usize,
}

impl Side {
    #[inline(always)]
    fn part(&self, offset: Square) -> i128 {
        offset.row * i128::from(self.normal[0]) + offset.col * i128::from(self.normal[1])
    }

    #[inline(always)]
    fn copies(&self, offset: Square) -> u128 {
        let beyond = (self.part(offset) - i128::from(self.threshold)).max(0);
        beyond.cast_unsigned() / u128::from(self.period)
    }
}

/// Where the cells of a folded offset begin, and those one step beyond it along each ray.
#[derive(Clone, Copy)]
pub struct FoldedPlaces {
    pub near: usize,
    /// The same as `near` if no step was taken off.
    pub far: [usize; 2],
    pub copies: [u128; 2],
}

#[derive(Debug)]
pub struct Places {
    origin: usize,
    /// What a row and a column add to a place.
    strides: [usize; 2],
    /// The wedges of each quadrant, in their order. The axes are rays, so none lies in two.
    quadrants: [Vec<[Side; 2]>; 4],
}

#[inline(always)]
fn quadrant(offset: Square) -> usize {
    2 * usize::from(offset.row < 0) + usize::from(offset.col < 0)
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "rays lie within the table, and places wrap"
)]
impl Places {
    pub fn new(Claim { table, fan, .. }: &Claim) -> Self {
        let origin = table.place_of(Square::default());
        let mut places = Self {
            origin,
            strides: [0, 1].map(|axis| table.place_of(Square::unit(axis)) - origin),
            quadrants: Default::default(),
        };
        let middle = |wedge: &Wedge| wedge.0[0].direction + wedge.0[1].direction;
        let mut wedges = Vec::from_iter(fan.wedges());
        // The list goes round, and may begin inside a quadrant.
        let first = quadrant(middle(&wedges[0]));
        let leading = wedges
            .iter()
            .take_while(|wedge| quadrant(middle(wedge)) == first);
        let leading = leading.count();
        wedges.rotate_left(leading);
        for wedge in wedges {
            let units = [0, 1].map(|axis| wedge.parts(Square::unit(axis)));
            let side = |side: usize| {
                let ray: WedgeRay = wedge.0[side];
                Side {
                    normal: units.map(|parts| parts[side] as i64),
                    threshold: (ray.threshold * wedge.scale()) as i64,
                    period: (ray.period * wedge.scale()) as u64,
                    step: places.shift(ray.step()),
                }
            };
            let sides = [0, 1].map(side);
            places.quadrants[quadrant(middle(&wedge))].push(sides);
        }
        places
    }

    #[inline(always)]
    fn shift(&self, offset: Square) -> usize {
        let rows = (offset.row as usize).wrapping_mul(self.strides[0]);
        rows.wrapping_add((offset.col as usize).wrapping_mul(self.strides[1]))
    }

    /// The offset must be within 2^64.
    #[inline(always)]
    pub fn fold(&self, offset: Square) -> FoldedPlaces {
        // The offset lies beyond each wedge in which its first part is negative.
        let wedges = &self.quadrants[quadrant(offset)];
        let is_passed = |[first, _]: &[Side; 2]| usize::from(first.part(offset) < 0);
        let passed: usize = wedges[..wedges.len() - 1].iter().map(is_passed).sum();
        let [first, second] = &wedges[passed];
        let copies = [first.copies(offset), second.copies(offset)];
        let near = (self.origin.wrapping_add(self.shift(offset)))
            .wrapping_sub(first.step.wrapping_mul(copies[0] as usize))
            .wrapping_sub(second.step.wrapping_mul(copies[1] as usize));
        let far = |side: &Side, copies| near.wrapping_add(side.step * usize::from(copies > 0));
        FoldedPlaces {
            near,
            far: [far(first, copies[0]), far(second, copies[1])],
            copies,
        }
    }
}
