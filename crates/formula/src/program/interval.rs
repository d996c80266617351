//! Intervals of integers, and the machine integers that hold them.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::expr::Operation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Bits64,
    Bits128,
    Unbounded,
}

impl Width {
    /// The numbers that it holds, or `None` for all.
    pub fn range(self) -> Option<RangeInclusive<i128>> {
        match self {
            Self::Bits64 => Some(i64::MIN.into()..=i64::MAX.into()),
            Self::Bits128 => Some(i128::MIN..=i128::MAX),
            Self::Unbounded => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Interval {
    pub least: BigInt,
    pub most: BigInt,
}

impl Interval {
    pub fn new(least: impl Into<BigInt>, most: impl Into<BigInt>) -> Self {
        Self {
            least: least.into(),
            most: most.into(),
        }
    }

    pub fn of(range: &RangeInclusive<i128>) -> Self {
        Self::new(*range.start(), *range.end())
    }

    pub fn join(self, other: &Self) -> Self {
        Self::new(
            self.least.min(other.least.clone()),
            self.most.max(other.most.clone()),
        )
    }

    pub fn size(&self) -> BigInt {
        self.least.abs().max(self.most.abs())
    }

    pub fn width(&self) -> Width {
        match (
            self.size().to_i64(),
            self.least.to_i128().and(self.most.to_i128()),
        ) {
            (Some(_), _) => Width::Bits64,
            (None, Some(_)) => Width::Bits128,
            (None, None) => Width::Unbounded,
        }
    }

    pub fn combine(&self, operation: Operation, other: &Self) -> Self {
        let least_divisor = other.least.clone().max(1.into());
        let most_divisor = other.most.clone().max(1.into());
        let rights = match operation {
            Operation::Mod if self.least.is_negative() => return Self::new(0, most_divisor - 1),
            Operation::Mod => return Self::new(0, self.most.clone().min(most_divisor - 1)),
            Operation::Div => [&least_divisor, &most_divisor],
            Operation::WrappingAdd | Operation::WrappingMul => {
                return Self::new(i128::MIN, i128::MAX);
            }
            Operation::Add | Operation::Sub | Operation::Mul | Operation::Min | Operation::Max => {
                [&other.least, &other.most]
            }
        };
        // Every other operator is monotone in each operand, so its extremes are at corners.
        let mut corners = Vec::new();
        for left in [&self.least, &self.most] {
            corners.extend(
                rights
                    .iter()
                    .filter_map(|right| operation.apply(left, right)),
            );
        }
        corners.sort();
        Self::new(corners[0].clone(), corners[3].clone())
    }
}
