//! How each settled state was reached.
//!
//! States are written down in the order in which they are settled, each with the place in that list
//! of the state before it. Appending is far quicker than writing a table of parents at random.
//!
//! ```text
//! place    0     1   2   3
//! state    S     a   b   c        the route to c is S, a, c
//! trail    none  0   0   1
//! ```
//!
//! Where no route is wanted there is no list, and the same field counts the moves.

use crate::budget::make_room;
use crate::error::{Error, Result};

/// No entry has this place, since there are fewer than 2^32 states.
const NO_PARENT: u32 = u32::MAX;

/// A state in the queue or in a batch.
#[derive(Clone, Copy, Default)]
pub struct Queued {
    pub state: u32,
    /// Only `History` reads it. A move hands it on unchanged.
    pub trail: u32,
}

pub enum History {
    CountsMoves,
    KeepsRoutes(Vec<Queued>),
}

impl History {
    pub fn new(keeps_routes: bool) -> Self {
        match keeps_routes {
            true => Self::KeepsRoutes(Vec::new()),
            false => Self::CountsMoves,
        }
    }

    pub fn start(&self, state: u32) -> Queued {
        let trail = match self {
            Self::CountsMoves => 0,
            Self::KeepsRoutes(_) => NO_PARENT,
        };
        Queued { state, trail }
    }

    /// Gives each entry of a settled batch the trail that its moves will hand on.
    #[expect(clippy::cast_possible_truncation, reason = "states are below 2^32")]
    pub fn record(&mut self, batch: &mut [Queued]) -> Result<()> {
        let Self::KeepsRoutes(settled) = self else {
            batch.iter_mut().for_each(|entry| entry.trail += 1);
            return Ok(());
        };
        let first = settled.len() as u32;
        make_room(settled, batch.len())?;
        settled.extend_from_slice(batch);
        for (entry, place) in batch.iter_mut().zip(first..) {
            entry.trail = place;
        }
        Ok(())
    }

    /// The number of moves to an entry that was recorded, where they are counted.
    pub fn moves_to(&self, last: Queued) -> u32 {
        last.trail.saturating_sub(1)
    }

    /// The same for an entry that is still queued.
    pub fn moves_to_queued(last: Queued) -> u32 {
        last.trail
    }

    /// The states from an entry that was recorded back to its start, where routes are kept. For one
    /// that is still queued, they begin with the state before it.
    pub fn states_back_from(&self, last: Queued) -> Result<impl Iterator<Item = u32>> {
        let Self::KeepsRoutes(settled) = self else {
            return Err(Error::lost_route());
        };
        let before = |entry: &Queued| settled.get(entry.trail as usize).copied();
        Ok(std::iter::successors(before(&last), before).map(|entry| entry.state))
    }

    pub fn bytes(&self) -> u128 {
        match self {
            Self::CountsMoves => 0,
            Self::KeepsRoutes(settled) => size_of_val(&settled[..]) as u128,
        }
    }
}
