//! The integers on which a program is run.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use piecewalk_core::error::{Error, Result};

use self::AnyInteger::{Large, Small};
use super::expr::Operation;

/// A number is `Large` only if it does not fit `Small`, which is many times faster.
#[derive(Clone, Debug)]
pub enum AnyInteger {
    Small(i128),
    Large(Box<BigInt>),
}

impl AnyInteger {
    pub fn of(value: &BigInt) -> Self {
        let small = value.to_i128();
        small.map_or_else(|| Large(Box::new(value.clone())), Small)
    }

    pub fn big(&self) -> BigInt {
        match self {
            Small(small) => (*small).into(),
            Large(large) => (**large).clone(),
        }
    }

    pub fn apply(&self, operation: Operation, other: &Self) -> Result<Self> {
        if let (&Small(left), &Small(right)) = (self, other)
            && let Some(small) = in_128_bits(operation, left, right)
        {
            return Ok(Small(small));
        }
        let value = match operation {
            Operation::WrappingAdd => Some(wrapped(self.big() + other.big())),
            Operation::WrappingMul => Some(wrapped(self.big() * other.big())),
            _ => operation.apply(&self.big(), &other.big()),
        };
        let value = value.ok_or_else(|| broken("divides by a number that is not positive"))?;
        Ok(Self::of(&value))
    }

    pub fn negated(&self) -> Result<Self> {
        Small(0).apply(Operation::Sub, self)
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(left), Small(right)) => left.cmp(right),
            _ => self.big().cmp(&other.big()),
        }
    }

    pub fn is_outside(&self, range: &RangeInclusive<i128>) -> bool {
        !matches!(self, Small(small) if range.contains(small))
    }
}

/// `None` on overflow, or if a divisor is not positive.
fn in_128_bits(operation: Operation, left: i128, right: i128) -> Option<i128> {
    match operation {
        Operation::Add => left.checked_add(right),
        Operation::Sub => left.checked_sub(right),
        Operation::Mul => left.checked_mul(right),
        Operation::Div => (right > 0).then(|| left.div_euclid(right)),
        Operation::Mod => (right > 0).then(|| left.rem_euclid(right)),
        Operation::Min => Some(left.min(right)),
        Operation::Max => Some(left.max(right)),
        Operation::WrappingAdd => Some(left.wrapping_add(right)),
        Operation::WrappingMul => Some(left.wrapping_mul(right)),
    }
}

/// What 128 bits that wrap round keep of a number.
fn wrapped(number: BigInt) -> BigInt {
    (number - i128::MIN).mod_floor(&(BigInt::from(1) << 128)) + i128::MIN
}

pub fn broken(what: &str) -> Error {
    Error::bug(&format!("a formula {what}"))
}
