//! Cuts a route in two without unrolling its repeats.

use piecewalk_core::model::route::{Part, Route, Step};

/// The number of moves, or `u128::MAX` if there are more. A swap is no move.
pub fn moves_in(route: &Route) -> u128 {
    route.0.iter().map(moves_of).fold(0, u128::saturating_add)
}

fn moves_of(part: &Part) -> u128 {
    match part {
        Part::Step(step) => u128::from(*step != Step::Swap),
        Part::Repeat(repeat) => moves_in(&repeat.body).saturating_mul(repeat.count),
    }
}

/// The first `moves` moves, and the rest. Swaps at the cut go with the first.
pub fn cut(route: &Route, moves: u128) -> (Route, Route) {
    let mut head = Route::default();
    let mut tail = Route::default();
    let mut wanted = moves;
    let mut parts = route.0.iter();
    for part in parts.by_ref() {
        let length = moves_of(part);
        if length <= wanted {
            head.0.push(part.clone());
            wanted -= length;
            continue;
        }
        match part {
            Part::Step(step) => tail.push(*step),
            Part::Repeat(repeat) => {
                let turn = moves_in(&repeat.body);
                let (begun, rest) = cut(&repeat.body, wanted % turn);
                head.push_repeat(repeat.body.clone(), wanted / turn);
                head.push_repeat(begun, 1);
                tail.push_repeat(rest, 1);
                tail.push_repeat(repeat.body.clone(), repeat.count - wanted / turn - 1);
            }
        }
        break;
    }
    tail.0.extend(parts.cloned());
    (head, tail)
}

#[cfg(test)]
mod tests {
    use piecewalk_text::route::route;

    use super::*;

    #[test]
    fn the_halves_make_the_whole_at_every_cut() {
        let whole = route("R (U swap (L D)*3 swap)*4 D (R)*5").unwrap();
        let steps = |route: &Route| route.unrolled(100).unwrap();
        for moves in 0..40 {
            let (head, tail) = cut(&whole, moves);
            assert_eq!(moves_in(&head), moves.min(35));
            assert_eq!([steps(&head), steps(&tail)].concat(), steps(&whole));
        }
    }
}
