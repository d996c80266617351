//! How many terms in a row are tested, whatever might make a law break.
//!
//! Every number in a question is `constant + slope * n`, counted from the start. Whatever the
//! cause, a law changes where some combination of those numbers changes sign, after some delay, or
//! at some residue of `n`. So the bound adds up the small constants, the detours that obstacles
//! can force, and the periods of the piece. A constant that is not small gets a window as wide as
//! the bound wherever a simple combination that holds it comes to 0.

use std::collections::BTreeSet;

use num_integer::Integer;
use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::model::piece::StepLimit;
use piecewalk_core::rules::features::Features;

use super::geometry::Geometry;
use crate::one::family::{Family, Line};
use crate::template::Asked;

/// The largest constant that the bound takes in.
const SMALL: i128 = 256;
/// The largest multiple of a constant in a combination, and the largest divisor of their sum.
const LARGEST_MULTIPLE: i128 = 4;
const LARGEST_DIVISOR: i128 = 8;

/// What the geometry of events takes account of.
const FORESEEN: Features = Features::PASS;
/// These make events that are not foreseen, so the bound must take in every constant.
const UNFORESEEN: Features = Features::PRICES
    .union(Features::WRAP)
    .union(Features::RECTANGLES)
    .union(Features::MANY_STARTS)
    .union(Features::MANY_GOALS);

pub struct Bound {
    /// A run of so many `n` is expected to show every residue that can be special.
    pub period: i128,
    /// Every index below this must be tested.
    pub width: i128,
    /// The index by which a law has left every number in the question behind.
    pub extent: i128,
    /// The distinct numbers of the question, counted from the start.
    numbers: BTreeSet<Line>,
}

impl Bound {
    /// Fails for a question whose changes no bound of this kind can hold.
    pub fn admits(family: &Family) -> Result<()> {
        if family.features.contains(Features::LONG_LEAPS) {
            over_limit!("no formula is checked for leaps of over 64 squares; use `table`");
        }
        if !FORESEEN.union(UNFORESEEN).contains(family.features) {
            over_limit!(
                "with tiles that act, a formula needs a finite map, and n in the number of moves \
                 alone; use `table`"
            );
        }
        Ok(())
    }

    pub fn of(family: &Family, geometry: &Geometry, budget: &Budget) -> Result<Self> {
        let numbers = numbers(family);
        let constants = || numbers.iter().map(|number| number.base.abs());
        let moves = &family.problem.table().moves;
        let price = match family.is_priced() {
            true => moves.iter().map(|m| m.cost().into()).fold(1, i128::max),
            false => 1,
        };
        let largest = constants().fold(price, i128::max);
        let mut size = constants().filter(|&c| c <= SMALL).fold(0, i128::max);
        if !is_foreseen(family) {
            if largest > SMALL {
                over_limit!(
                    "with prices, `wrap`, rectangles, several starts or goals, or `farthest`, a \
                     formula is checked only where no price or distance in the query exceeds \
                     {SMALL} at the first n, and here one is {largest}; use `table`"
                );
            }
            size *= steepest(&numbers);
        }
        // A way round obstacles passes each of them at most about twice.
        let detour = family.marks.len() as i128 * geometry.longest_cycle.max(2);
        let time_per_square = if family.moves.is_some() { price } else { 1 };
        let period = geometry.period(family, budget)?;
        let rides = moves.iter().filter(|m| m.range != StepLimit::Endless);
        let rides = rides.map(|m| m.range.steps() * i128::from(m.step.size()));
        // Two ways whose costs per square differ by a fraction take long to change places.
        let overtaking = price * price.max(geometry.slack / 4);
        Ok(Self {
            period,
            width: (2 * size + detour) * time_per_square + 2 * (geometry.slack + period),
            extent: rides.fold(largest.max(overtaking), i128::max),
            numbers,
        })
    }

    /// The width that the bound would have if it took in the slopes, and each constant up to `most`.
    pub fn widened(&self, most: i128) -> i128 {
        let constants = self.numbers.iter().map(|number| number.base.abs());
        let size = constants.filter(|&c| c <= most).fold(0, i128::max);
        self.width + size.saturating_mul(2 * steepest(&self.numbers))
    }

    /// The indices at which a sum of a few of the question's numbers, each taken up to twice
    /// either way, comes to 0. A ride that is mirrored in edges meets a square there. The simplest
    /// come first.
    pub fn cancellations(&self) -> Vec<i128> {
        // More are too many to combine in every way.
        const MOST_NUMBERS: usize = 10;
        const MOST_TERMS: i128 = 5;
        let matters = |number: &&Line| number.slope != 0 || number.base.abs() > SMALL;
        let mut sums = vec![(0, Line::default())];
        for number in self.numbers.iter().filter(matters).take(MOST_NUMBERS) {
            for (terms, sum) in sums.clone() {
                let with = |times: i128| {
                    let base = sum.base + times * number.base;
                    let slope = sum.slope + times * number.slope;
                    (terms + times.abs(), Line { base, slope })
                };
                let longer = [-2, -1, 1, 2].map(with).into_iter();
                sums.extend(longer.filter(|&(terms, _)| terms <= MOST_TERMS));
            }
        }
        sums.retain(|(_, sum)| sum.slope > 0 && -sum.base / sum.slope > self.width);
        sums.sort_unstable();
        let mut seen = BTreeSet::new();
        let roots = sums.iter().map(|(_, sum)| -sum.base / sum.slope);
        roots.filter(|&root| seen.insert(root)).collect()
    }

    /// The indices at which a simple combination of up to two large constants can cancel a multiple
    /// of `n`. The simplest come first.
    pub fn coincidences(&self) -> Vec<i128> {
        // More are too many to combine in every way.
        const MOST_CONSTANTS: usize = 6;
        let constants: BTreeSet<i128> = self.numbers.iter().map(|n| n.base.abs()).collect();
        let mut large: Vec<i128> = constants.into_iter().filter(|&c| c > SMALL).collect();
        large.dedup_by(|later, earlier| *later - *earlier <= self.width / 2);
        large.truncate(MOST_CONSTANTS);
        let multiples = || -LARGEST_MULTIPLE..=LARGEST_MULTIPLE;
        let mut sums = BTreeSet::new();
        for (place, &one) in large.iter().enumerate() {
            for &other in large[..place].iter().chain(&[0]) {
                for (a, b) in multiples().flat_map(|a| multiples().map(move |b| (a, b))) {
                    sums.insert((a.abs() + b.abs(), a * one + b * other));
                }
            }
        }
        let slopes = self.numbers.iter().map(|number| number.slope);
        let unit = slopes.fold(0, |unit, slope| slope.gcd(&unit)).max(1);
        let mut ranked = Vec::new();
        for (height, sum) in sums.into_iter().filter(|&(_, sum)| sum > 0) {
            ranked.extend((1..=LARGEST_DIVISOR).map(|by| (height + by, sum / (by * unit))));
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| index).collect()
    }
}

fn is_foreseen(family: &Family) -> bool {
    !family.is_priced()
        && FORESEEN.contains(family.features - Features::PRICES)
        && !matches!(family.asked, Asked::Farthest { .. })
}

fn numbers(family: &Family) -> BTreeSet<Line> {
    let mut numbers = BTreeSet::from_iter(family.moves);
    for landmark in family.landmarks() {
        let from_start = |axis: usize| Some(landmark[axis]? - family.start.0[axis]);
        numbers.extend((0..2).filter_map(from_start));
    }
    numbers
}

fn steepest(numbers: &BTreeSet<Line>) -> i128 {
    let slopes = numbers.iter().map(|number| number.slope.abs());
    slopes.fold(1, i128::max)
}
