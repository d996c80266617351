//! Refuses counts that are too long to hold or too slow to find, before the work is done.

use crate::budget::Budget;
use crate::error::{Result, over_limit};
use crate::math::ring::Ring;

/// The most digits in an exact count.
pub const MAX_DIGITS: f64 = 1e6;

/// About a quarter of an hour.
pub const HOPELESS: u128 = 1_000_000_000_000;

pub fn is_feasible(work: u128, budget: &Budget) -> bool {
    work < HOPELESS && budget.affords(work)
}

pub fn check_work(work: u128, budget: &Budget) -> Result<()> {
    if !is_feasible(work, budget) {
        let work = rounded(work as f64);
        over_limit!(
            "no exact method counts these routes in fewer than about {work} steps; ask a smaller question"
        );
    }
    Ok(())
}

/// Fails if a count of about this many bits is too long.
pub fn check_size(bits: f64) -> Result<()> {
    let digits = bits * std::f64::consts::LOG10_2;
    if digits > MAX_DIGITS {
        over_limit!(
            "the count has about {} digits, and at most 10^6 are kept; give a `modulus`",
            rounded(digits)
        );
    }
    Ok(())
}

/// Fails if the work left on numbers that already have `bits` is hopeless.
pub fn check_exact_work(work: u128, bits: f64, budget: &Budget) -> Result<()> {
    if bits == 0.0 || is_feasible(work, budget) {
        return Ok(());
    }
    // While the numbers fit in a word, it is not their length that makes the work too much.
    if bits <= f64::from(u64::BITS) {
        return check_work(work, budget);
    }
    let digits = rounded(bits * std::f64::consts::LOG10_2);
    let work = rounded(work as f64);
    over_limit!(
        "the count runs to {digits} digits or more, and needs at least {work} steps; give a `modulus`"
    )
}

/// An estimate; to two figures if it is large.
pub fn rounded(estimate: f64) -> String {
    if estimate < 1e4 {
        format!("{estimate:.0}")
    } else {
        format!("{estimate:.1e}")
    }
}

/// The size of some values.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    values: u128,
    bits: u128,
    value_bytes: u128,
}

impl Weight {
    pub fn of<'a, R: Ring<Value: 'a>>(
        ring: &R,
        slices: impl IntoIterator<Item = &'a [R::Value]>,
    ) -> Self {
        let mut weight = Self {
            value_bytes: size_of::<R::Value>() as u128,
            ..Self::default()
        };
        for values in slices {
            weight.values += values.len() as u128;
            weight.bits += u128::from(values.iter().map(|value| ring.bits(value)).sum::<u64>());
        }
        weight
    }

    fn mean_bits(self) -> u128 {
        self.bits / self.values.max(1)
    }

    /// The work of adding one such value to another.
    #[expect(clippy::cast_possible_truncation, reason = "the numbers are in memory")]
    pub fn addition(self) -> u64 {
        if self.bits == 0 {
            1
        } else {
            20 + (self.mean_bits() / 64) as u64
        }
    }

    pub fn multiplication(self) -> u64 {
        self.addition() * self.addition().isqrt()
    }

    /// Fails unless `copies` times these values fit in memory and `additions` more of them are feasible.
    pub fn check(self, copies: u128, additions: u128, budget: &Budget) -> Result<()> {
        let bytes = self.values * self.value_bytes + self.digit_bytes();
        self.check_bytes(copies * bytes, additions, budget)
    }

    /// The same where the values are held already, and only their digits are not.
    pub fn check_growth(self, copies: u128, additions: u128, budget: &Budget) -> Result<()> {
        self.check_bytes(copies * self.digit_bytes(), additions, budget)
    }

    /// A vector that grows may have twice the room that it uses.
    fn digit_bytes(self) -> u128 {
        self.bits / 4
    }

    fn check_bytes(self, bytes: u128, additions: u128, budget: &Budget) -> Result<()> {
        let room = budget.check_room(bytes, "counting");
        room.map_err(|error| {
            if self.bits > 0 {
                error.and("a `modulus` needs less")
            } else {
                error
            }
        })?;
        check_exact_work(
            additions.saturating_mul(self.addition().into()),
            self.mean_bits() as f64,
            budget,
        )
    }
}
