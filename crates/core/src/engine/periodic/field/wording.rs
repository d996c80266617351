//! Writes a traced route briefly, by drawing the moves beside a repeat into it.

use crate::model::route::{Route, Step};

/// A cycle that stands fewer times than this in a row is written out.
const FEWEST_WRITTEN_REPEATS: u128 = 4;
/// The longest cycle that is looked for among single moves.
const LONGEST_FOUND_CYCLE: usize = 16;

/// Some moves, made a number of times.
pub struct Repetition {
    pub body: Vec<Step>,
    pub repeats: u128,
}

impl Repetition {
    pub fn moves(&self) -> u128 {
        self.body.len() as u128 * self.repeats
    }

    /// The same moves with the shortest body.
    fn reduced(mut self) -> Self {
        let whole = self.body.len();
        let fills = |&length: &usize| copies(&self.body, &self.body[..length]) * length == whole;
        let length = (1..whole).find(fills).unwrap_or(whole);
        self.repeats *= (whole / length) as u128;
        self.body.truncate(length);
        self
    }
}

/// No stretch may have an empty body.
pub fn route(stretches: Vec<Repetition>) -> Route {
    let mut route = Route::default();
    let mut last_repeat: Option<Repetition> = None;
    let mut singles: Vec<Step> = Vec::new();
    for stretch in stretches {
        if stretch.repeats == 1 {
            singles.extend(stretch.body);
            continue;
        }
        // A cycle can begin one move earlier if that move is the same as its last.
        let mut repeat = stretch.reduced();
        let mut displaced = Vec::new();
        while let Some(word) = singles.pop_if(|word| repeat.body.last() == Some(word)) {
            repeat.body.rotate_right(1);
            displaced.push(word);
        }
        displaced.reverse();
        write(&mut route, last_repeat.replace(repeat), &singles);
        singles = displaced;
    }
    write(&mut route, last_repeat, &singles);
    route
}

/// Adds a repeat and the single moves after it.
fn write(route: &mut Route, repeat: Option<Repetition>, mut singles: &[Step]) {
    if let Some(Repetition { body, repeats }) = repeat {
        let more = copies(singles, &body);
        singles = &singles[more * body.len()..];
        route.push_repeat(Route::of(&body), repeats + more as u128);
    }
    while !singles.is_empty() {
        let lengths = 1..=LONGEST_FOUND_CYCLE.min(singles.len());
        let mut runs = lengths.map(|length| (length, copies(singles, &singles[..length])));
        let run = runs.find(|&(_, repeats)| repeats as u128 >= FEWEST_WRITTEN_REPEATS);
        let (length, repeats) = run.unwrap_or((1, 1));
        route.push_repeat(Route::of(&singles[..length]), repeats as u128);
        singles = &singles[length * repeats..];
    }
}

/// How many copies of `body` begin `words`.
fn copies(words: &[Step], body: &[Step]) -> usize {
    words
        .chunks(body.len())
        .take_while(|&chunk| chunk == body)
        .count()
}
