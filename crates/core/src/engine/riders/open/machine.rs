//! Computes a closed form in 64 or 128 bits.

use std::ops::{Add, Mul, Sub};

use num_traits::{Euclid, PrimInt};

use super::integer::Integer;

#[derive(Clone, Copy)]
pub struct Machine<T>(T);

#[inline(always)]
pub fn compute<T, const N: usize>(
    form: impl FnOnce([Machine<T>; N]) -> Machine<T>,
    arguments: [T; N],
) -> T {
    form(arguments.map(Machine)).0
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<T: PrimInt> $name for Machine<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<T: PrimInt + From<i32>> $name<i32> for Machine<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: i32) -> Self {
                Self(self.0.$method(other.into()))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul);

impl<T: PrimInt + Euclid + From<i32>> Integer for Machine<T> {
    fn constant(self, value: i32) -> Self {
        Self(value.into())
    }

    fn least(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    fn halved(self, bits: u32) -> Self {
        Self(self.0 >> bits as usize)
    }

    fn over(self, divisor: Self) -> Self {
        Self(self.0.div_euclid(&divisor.0))
    }

    fn parity(self) -> Self {
        Self(self.0 & T::one())
    }

    fn by_parity(self, even: Self, odd: Self) -> Self {
        if self.parity().0.is_zero() { even } else { odd }
    }

    fn surplus(self) -> Self {
        Self(self.0.max(T::zero()))
    }

    #[inline(always)]
    fn if_equal(
        self,
        value: i32,
        then: impl FnOnce() -> Self,
        otherwise: impl FnOnce() -> Self,
    ) -> Self {
        if self.0 == value.into() {
            then()
        } else {
            otherwise()
        }
    }
}
