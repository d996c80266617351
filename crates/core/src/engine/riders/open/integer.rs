//! The arithmetic that the closed forms for riders are written in.

use std::ops::{Add, Mul, Sub};

/// What a closed form is called where it is written out.
pub struct Signature<const N: usize> {
    pub name: &'static str,
    pub parameters: [&'static str; N],
    pub meaning: &'static str,
}

/// A machine integer, to compute a closed form, or a symbol, to write the same form out as code.
pub trait Integer:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Add<i32, Output = Self>
    + Sub<i32, Output = Self>
    + Mul<i32, Output = Self>
{
    /// A constant of the same kind.
    fn constant(self, value: i32) -> Self;

    fn least(self, other: Self) -> Self;

    /// Divides by 2^`bits`, rounding down.
    fn halved(self, bits: u32) -> Self;

    /// Divides by a positive number, rounding down.
    fn over(self, divisor: Self) -> Self;

    fn parity(self) -> Self;

    fn by_parity(self, even: Self, odd: Self) -> Self;

    /// The number if it is positive, or else 0.
    fn surplus(self) -> Self;

    /// Chooses the result of the whole function, so nothing more may be done with it.
    fn if_equal(
        self,
        value: i32,
        then: impl FnOnce() -> Self,
        otherwise: impl FnOnce() -> Self,
    ) -> Self;

    /// States that it is not negative.
    #[inline(always)]
    fn natural(self) -> Self {
        self
    }

    #[inline(always)]
    fn named(self, _name: &str) -> Self {
        self
    }

    /// `body` may use no numbers but its own parameters, of which there is at least one.
    #[inline(always)]
    fn call<const N: usize>(
        _signature: &Signature<N>,
        arguments: [Self; N],
        body: impl FnOnce([Self; N]) -> Self,
    ) -> Self {
        body(arguments)
    }
}
