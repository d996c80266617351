//! When a run of queries has paid for a proof that would answer the rest of it.
//!
//! Nobody knows how long a run will be, or whether the proof will succeed. So the proof waits until
//! the queries have cost about as much as it is likely to, and may cost twice what they have. If it
//! fails, it waits until they have cost twice as much. A short run thus never waits for a proof, and
//! one that no proof helps loses no more than a fixed multiple of its own cost.

const GROWTH: u64 = 2;

pub struct Account {
    paid: u64,
    due: u64,
}

impl Account {
    /// The first proof is due once the queries have cost this much.
    pub fn due_at(due: u64) -> Self {
        Self { paid: 0, due }
    }

    /// Adds the cost of one query. If a proof is now due, this gives what it may cost.
    pub fn pay(&mut self, cost: u64) -> Option<u64> {
        self.paid = self.paid.saturating_add(cost);
        if self.paid < self.due {
            return None;
        }
        self.due = self.paid.saturating_mul(GROWTH);
        Some(self.due)
    }
}
