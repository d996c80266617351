//! Writes a long list of steps as a few repeats.

use crate::budget::Budget;
use crate::error::{Result, over_limit};
use crate::model::route::{Route, Step};

/// A repeat that saves fewer steps than this reads better written out.
const LEAST_SAVING: usize = 7;
/// The longest body looked for in a route that is already in memory.
const SHORT_BODY: usize = 16;

/// A route that may be too long to hold.
#[expect(
    clippy::len_without_is_empty,
    reason = "only the length is ever asked for"
)]
pub trait Steps {
    fn len(&self) -> u128;

    /// Appends up to `count` steps, from number `first` on.
    fn read(&self, first: u128, count: usize, into: &mut Vec<Step>);

    /// How many steps, from number `first` on, go on repeating `body`.
    fn run(&self, first: u128, body: &[Step]) -> u128;
}

pub fn folded(steps: &[Step]) -> Route {
    folded_by(steps, &|step| step)
}

/// The same for moves in any form, which `name` turns into words.
pub fn folded_by<T: Copy + Eq>(moves: &[T], name: &impl Fn(T) -> Step) -> Route {
    folded_with(moves, SHORT_BODY, name)
}

fn folded_with<T: Copy + Eq>(
    mut steps: &[T],
    longest_body: usize,
    name: &impl Fn(T) -> Step,
) -> Route {
    let mut route = Route::default();
    while let [first, rest @ ..] = steps {
        if let Some((body, times)) = best_repeat(steps, longest_body) {
            route.push_repeat(
                folded_with(&steps[..body], longest_body, name),
                times as u128,
            );
            steps = &steps[body * times..];
        } else {
            route.push(name(*first));
            steps = rest;
        }
    }
    route
}

/// The body's length and the count of the repeat at the front that saves most.
fn best_repeat<T: Eq>(steps: &[T], longest_body: usize) -> Option<(usize, usize)> {
    let mut best = None;
    let mut most_saved = LEAST_SAVING - 1;
    for body in 1..=longest_body.min(steps.len() / 2) {
        // A repeat that saves enough begins with this many steps that come again.
        if steps.get(body..body + LEAST_SAVING) != steps.get(..LEAST_SAVING)
            || best.is_some_and(|(known, times)| body % known == 0 && body < known * times)
        {
            continue;
        }
        let matched = steps
            .iter()
            .zip(&steps[body..])
            .take_while(|(a, b)| a == b)
            .count();
        let saved = matched / body * body;
        if saved > most_saved {
            best = Some((body, matched / body + 1));
            most_saved = saved;
        }
        if body + matched == steps.len() && best.is_some() {
            break;
        }
    }
    best
}

/// Looks for repeats in a sliding window and extends each exactly, with a wider window while the result is long.
pub fn folded_lazily(steps: &impl Steps, budget: &Budget) -> Result<Route> {
    for longest_body in [64, 1 << 10, 1 << 14, 1 << 18] {
        if let Some(route) = fold_in_windows(steps, longest_body, budget)? {
            return Ok(route);
        }
    }
    over_limit!(
        "the route repeats too little to be written down; set `no_route` for the number of moves alone"
    )
}

fn fold_in_windows(
    steps: &impl Steps,
    longest_body: usize,
    budget: &Budget,
) -> Result<Option<Route>> {
    let width = 4 * longest_body;
    let mut route = Route::default();
    let mut at = 0;
    while at < steps.len() {
        let mut window = Vec::new();
        steps.read(at, 2 * width, &mut window);
        let mut used = 0;
        while used < window.len().min(width) as u128 {
            let ahead = &window[used as usize..];
            budget.spend(longest_body as u64)?;
            if let Some((body, _)) = best_repeat(ahead, longest_body) {
                let times = steps.run(at + used, &ahead[..body]) / body as u128;
                route.push_repeat(
                    folded_with(&ahead[..body], longest_body, &|step| step),
                    times,
                );
                used += times * body as u128;
            } else {
                route.push(ahead[0]);
                used += 1;
            }
        }
        at += used;
        if route.0.len() > width && at < steps.len() {
            return Ok(None);
        }
    }
    Ok(Some(route))
}
