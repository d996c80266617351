//! A field as a list of cones, on each of which the cost is affine.

use crate::math::square::Square;

/// A step of a cone, and what it adds to the cost. In a proved field that is at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stride {
    pub step: Square,
    pub gain: u64,
}

/// For all `a` and `b` from 0 on, the square `base + a * step₀ + b * step₁` costs
/// `value + a * gain₀ + b * gain₁`. A cone with one stride is a half-line, and one with none is a
/// single square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CostCone {
    pub base: Square,
    pub value: u64,
    pub strides: [Option<Stride>; 2],
}
