//! The states in which a move may still end.

use super::moves::{WindowMoves, price_of_each_pose};

/// When a state is closed, and where that is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// As it leaves the queue, since a later offer may be cheaper.
    WhenSettled,
    /// As it enters the queue. Every move into it has one price, so the first offer is the best.
    WhenOffered,
    /// The same, in the byte that holds its tile's price, so that a leap reads nothing else.
    InPrices,
}

pub struct Open {
    /// One for each state.
    pub bits: Vec<u64>,
    pub closing: Closing,
}

impl Open {
    /// `bits` must have the starts closed already.
    pub fn new(bits: Vec<u64>, moves: &mut WindowMoves, only_leaps: bool) -> Self {
        let has_one_pose = moves.layout.pose_bits == 0;
        let closing = match &mut moves.tile_prices {
            _ if price_of_each_pose(moves.problem).is_none() => Closing::WhenSettled,
            Some(prices) if only_leaps && has_one_pose => {
                prices.close_all_but(&bits);
                Closing::InPrices
            }
            _ => Closing::WhenOffered,
        };
        Self { bits, closing }
    }
}

/// Tells whether the state was open.
#[inline(always)]
pub fn close(open: &mut [u64], state: u32) -> bool {
    let word = &mut open[state as usize / 64];
    let before = *word;
    *word = before & !(1 << (state % 64));
    *word != before
}
