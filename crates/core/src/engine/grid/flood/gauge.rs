//! Watches whether panels pay, and judges each time that the work has doubled.

use super::panels::{Front, SAMPLED};

/// With fewer new squares than this for each visit to a panel, the queue is faster.
const THIN: u64 = 3;

pub struct Gauge {
    visits: u64,
    squares: u64,
    next_verdict: u64,
    pub is_thin: bool,
}

impl Gauge {
    pub fn new(panels: usize) -> Self {
        Self {
            visits: 0,
            squares: 0,
            next_verdict: 4096.max(panels as u64) / SAMPLED,
            is_thin: false,
        }
    }

    pub fn sample(&mut self, front: Front) {
        self.visits += front.visits;
        self.squares += front.squares;
        if self.visits > self.next_verdict {
            self.next_verdict *= 2;
            self.is_thin |= self.squares < THIN * self.visits;
        }
    }
}
