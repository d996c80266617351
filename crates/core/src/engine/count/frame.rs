//! Coordinates in which a board is a stack of lines: a square has a tier, and a place along that tier's line.

use std::ops::Range;

use crate::math::square::{FAR, Rect, Square};

#[derive(Clone, Copy)]
pub struct Frame {
    /// The square at tier 0 and place 0.
    origin: Square,
    /// The directions that measure tiers and places, each with the unit that every step is a multiple of.
    axes: [(Square, i128); 2],
    /// The way to the next tier, and to the next place.
    pub basis: [Square; 2],
}

impl Frame {
    /// The cross product of the directions must be 1 or -1, so that every tier and place is a square.
    pub fn new(origin: Square, directions: [Square; 2], steps: &[Square]) -> Self {
        let axes = directions.map(|direction| (direction, direction.unit_of(steps)));
        let sign = directions[0].cross(directions[1]);
        let basis = [
            directions[1].turned() * (-sign * axes[0].1),
            directions[0].turned() * (sign * axes[1].1),
        ];
        Self {
            origin,
            axes,
            basis,
        }
    }

    /// The tiers and places that a step crosses.
    pub fn across(&self, step: Square) -> [i128; 2] {
        self.axes
            .map(|(direction, unit)| direction.dot(step) / unit)
    }

    /// `None` for a square that the steps miss.
    pub fn locate(&self, square: Square) -> Option<[i128; 2]> {
        Some(self.across(square - self.origin)).filter(|&at| self.square(at) == square)
    }

    pub fn square(&self, [tier, place]: [i128; 2]) -> Square {
        self.origin + self.basis[0] * tier + self.basis[1] * place
    }

    /// The squares that are at most `most` from the origin in a direction.
    pub fn fence(&self, direction: Square, most: i128) -> Fence {
        Fence {
            per_tier: direction.dot(self.basis[0]),
            per_place: direction.dot(self.basis[1]),
            most,
        }
    }

    /// One fence for each edge that a rectangle has.
    pub fn fences(&self, rect: Rect) -> impl Iterator<Item = Fence> {
        let (down, right, rect) = (
            Square::new(1, 0),
            Square::new(0, 1),
            rect.shifted(-self.origin),
        );
        let edges = [
            (down, rect.max.row),
            (-down, -rect.min.row),
            (right, rect.max.col),
            (-right, -rect.min.col),
        ];
        edges
            .into_iter()
            .filter(|&(_, most)| most < FAR / 2)
            .map(|(direction, most)| self.fence(direction, most))
    }
}

/// A half-plane.
#[derive(Clone, Copy)]
pub struct Fence {
    per_tier: i128,
    per_place: i128,
    most: i128,
}

impl Fence {
    /// Whether it cuts every line at the same place.
    pub fn is_straight(&self) -> bool {
        self.per_tier == 0
    }

    /// With tiers and places swapped.
    pub fn transposed(&self) -> Self {
        Self {
            per_tier: self.per_place,
            per_place: self.per_tier,
            most: self.most,
        }
    }
}

pub const WHOLE_LINE: Range<i128> = -FAR..FAR;

/// The part of some places of a line that is inside every fence. If none is, the range is empty but not reversed.
pub fn fenced<'a>(
    fences: impl IntoIterator<Item = &'a Fence>,
    tier: i128,
    mut places: Range<i128>,
) -> Range<i128> {
    for fence in fences {
        let room = fence.most - fence.per_tier * tier;
        let steps = if fence.per_place.abs() <= 1 {
            room
        } else {
            room.div_euclid(fence.per_place.abs())
        };
        match fence.per_place {
            1.. => places.end = places.end.min(steps + 1),
            0 if room < 0 => return 0..0,
            0 => {}
            _ => places.start = places.start.max(-steps),
        }
    }
    if places.is_empty() { 0..0 } else { places }
}
