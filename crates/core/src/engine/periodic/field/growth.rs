//! How many squares or states of a field cost no more than a given amount.

use num_bigint::BigUint;

use super::cones::CostCone;

/// The highest cost that can be asked about. The count for one cone then fits in 128 bits.
pub const HIGHEST_COST: u128 = 1 << 63;

/// What the count of a cone depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ConeCosts {
    value: u64,
    gains: [Option<u64>; 2],
}

/// The disjoint cones of a proved field, without their squares.
#[derive(Clone, Debug)]
pub struct Growth {
    /// Each with the number of its cones.
    shapes: Vec<(ConeCosts, usize)>,
}

impl Growth {
    pub fn of(cones: impl IntoIterator<Item = CostCone>) -> Self {
        let shape = |cone: CostCone| {
            let mut gains = cone.strides.map(|stride| stride.map(|stride| stride.gain));
            gains.sort_unstable();
            ConeCosts {
                value: cone.value,
                gains,
            }
        };
        let mut shapes: Vec<ConeCosts> = cones.into_iter().map(shape).collect();
        shapes.sort_unstable();
        let groups = shapes.chunk_by(|a, b| a == b);
        Self {
            shapes: groups.map(|group| (group[0], group.len())).collect(),
        }
    }

    /// The count at any cost, unless that is infinite.
    pub fn total(&self) -> Option<usize> {
        let size =
            |&(shape, cones): &(ConeCosts, usize)| (shape.gains == [None; 2]).then_some(cones);
        self.shapes.iter().map(size).sum()
    }

    /// `cost` is at most `HIGHEST_COST`. With no free cycle, only finitely many states lie within
    /// any cost, so no gain is 0.
    pub fn within(&self, cost: u128) -> BigUint {
        let mut count = BigUint::ZERO;
        for &(shape, cones) in &self.shapes {
            let Some(left) = cost.checked_sub(shape.value.into()) else {
                break;
            };
            let in_one = match shape.gains.map(|gain| gain.map(u128::from)) {
                [_, None] => 1,
                [None, Some(gain)] => left / gain + 1,
                [Some(first), Some(second)] => {
                    let lines = left / first + 1;
                    lines + floor_sum(lines, second, first, left % first)
                }
            };
            match in_one.checked_mul(cones as u128) {
                Some(in_all) => count += in_all,
                None => count += BigUint::from(in_one) * cones,
            }
        }
        count
    }
}

/// The sum of `(slope * i + base) / divisor`, rounded down, for `i` below `terms`. It counts the
/// points under a line, and swaps the axes as Euclid's algorithm does.
fn floor_sum(mut terms: u128, mut divisor: u128, mut slope: u128, mut base: u128) -> u128 {
    let mut sum = 0;
    loop {
        sum += terms * (terms - 1) / 2 * (slope / divisor) + terms * (base / divisor);
        slope %= divisor;
        let height = slope * terms + base % divisor;
        if height < divisor {
            return sum;
        }
        terms = height / divisor;
        base = height % divisor;
        std::mem::swap(&mut divisor, &mut slope);
    }
}
