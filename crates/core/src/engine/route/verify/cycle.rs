//! Finds where the plays of a repeat's body come round.

use super::trip::Trip;
use crate::rules::position::Position;

/// Some plays of a repeat's body, one after another.
pub struct Plays {
    pub trip: Trip,
    pub bodies: u128,
}

impl Plays {
    pub fn extend(&mut self, next: &Self) {
        self.trip.extend(&next.trip);
        self.bodies += next.bodies;
    }
}

/// Finds where a sequence comes round, by comparing with a mark that is moved at doubling
/// intervals (Brent's method).
pub struct Loop {
    mark: Position,
    since_mark: Plays,
    tries: u128,
    patience: u128,
}

impl Loop {
    /// `here` is a stretch of no moves.
    pub fn new(mark: Position, here: Plays) -> Self {
        Self {
            mark,
            since_mark: here,
            tries: 0,
            patience: 1,
        }
    }

    /// Moves the mark to where the piece is now, and gives what was played since the old one.
    pub fn restart(&mut self, mark: Position, here: Plays) -> Plays {
        self.mark = mark;
        self.tries = 0;
        std::mem::replace(&mut self.since_mark, here)
    }

    /// Adds a stretch that ends on `site`. Gives what was played since the mark, if that is the site.
    pub fn closed_by(
        &mut self,
        stretch: &Plays,
        site: Position,
        here: impl Fn() -> Plays,
    ) -> Option<Plays> {
        self.since_mark.extend(stretch);
        self.tries += 1;
        let is_closed = site == self.mark;
        if !is_closed && self.tries < self.patience {
            return None;
        }
        self.patience *= if is_closed { 1 } else { 2 };
        let played = self.restart(site, here());
        is_closed.then_some(played)
    }
}
