//! The squares on which a wrong solution is likely to show itself.

use std::collections::BTreeSet;

use piecewalk_core::engine::periodic::field::fan::Fan;
use piecewalk_core::math::square::{Rect, Square};

use super::exceptions::law_at;
use super::rule::PlaneRule;
use crate::program::LARGEST;

/// Far squares lie a little inside the range, so that the start need not be at its middle. They
/// are odd multiples of a step, which a float cannot hold.
const DISTANT: i128 = LARGEST / 10 * 9;
/// So many squares round the start, and round a point of each border, are all tested.
const NEAR_START: i128 = 3;
const NEAR_BORDER: i128 = 1;

pub fn cases(rule: &PlaneRule, fan: &Fan) -> Vec<Vec<i128>> {
    let mut squares: Vec<Square> = rule.exceptions.squares.keys().copied().collect();
    for line in &rule.exceptions.lines {
        let counts = [-1, 0, far_count(line.step)];
        squares.extend(counts.map(|count| line.base + line.step * count));
    }
    squares.extend(each_class(rule, fan));
    for ray in fan.rays() {
        let step = Square::from(ray.step());
        let just_past = Square::from(ray.direction) * i128::from(ray.bricks() + 1);
        for middle in [just_past, step * far_count(step)] {
            squares.extend(Rect::at(middle).grown(NEAR_BORDER).squares());
        }
    }
    squares.retain(|&square| rule.domain.contains(square));

    // Each square also stands for its mirror images, which take turns.
    let images = (1..)
        .zip(&squares)
        .map(|(turn, &square)| mirrored(rule, square, turn));
    let mut all: BTreeSet<Square> = images.collect();
    all.extend(squares);
    all.extend(Rect::at(Square::default()).grown(NEAR_START).squares());
    let on_board = all
        .into_iter()
        .filter(|&square| rule.domain.area.contains(square));
    on_board
        .map(|square| vec![square.row, square.col])
        .collect()
}

fn far_count(step: Square) -> i128 {
    (DISTANT / step.size()) | 1
}

/// A far square of each class of each law.
fn each_class(rule: &PlaneRule, fan: &Fan) -> Vec<Square> {
    let mut seen = BTreeSet::new();
    let mut squares = Vec::new();
    for cell in fan.cells() {
        let [first, second] = cell
            .steps
            .map(|step| Square::from(step.unwrap_or_default()));
        // One of these is in the domain, if a mirror cuts the sector.
        for way in [first * 4 + second, first + second * 4] {
            if way == Square::default() {
                continue;
            }
            let square = way * far_count(way) + cell.base;
            let (case, law) = law_at(&rule.cases, square);
            let is_inner = !cell.steps.contains(&None);
            if rule.domain.contains(square)
                && seen.insert((case, law.scaled.class(square), is_inner))
            {
                squares.push(square);
            }
        }
    }
    squares
}

/// The image that three bits choose, among those that cost the same.
fn mirrored(rule: &PlaneRule, square: Square, choice: u32) -> Square {
    let sign = |axis: usize| match rule.domain.mirrors[axis] && choice >> axis & 1 == 1 {
        true => -1,
        false => 1,
    };
    let swaps = rule.domain.swaps && choice >> 2 & 1 == 1;
    let square = if swaps { square.transposed() } else { square };
    Square::new(square.row * sign(0), square.col * sign(1))
}
