//! A queue that hands out all its cheapest entries at once. Costs never fall below the last taken.

/// Up to this step in cost, passing over empty buckets is quicker than sorting.
const LONGEST_RING_STEP: u64 = 255;
/// A bucket that has held more than this many entries gives its memory back.
const KEPT_CAPACITY: usize = 1 << 16;

pub struct Buckets<T> {
    /// The cost of the entries that were taken last.
    now: u64,
    /// Dial's buckets, one for each cost modulo their number, which is a power of two. There are
    /// none where steps are long.
    ring: Vec<Vec<T>>,
    /// A radix heap: bucket `b` holds the costs whose highest bit that differs from `now` is bit
    /// `b - 1`. An entry only ever moves to a lower bucket.
    radix: Vec<Vec<(u64, T)>>,
}

impl<T: Copy> Buckets<T> {
    /// No entry may cost more than `longest_step` beyond the last one taken.
    pub fn new(longest_step: u64) -> Self {
        let (ring, radix) = match usize::try_from(longest_step) {
            Ok(step) if longest_step <= LONGEST_RING_STEP => ((step + 1).next_power_of_two(), 0),
            _ => (0, u64::BITS as usize + 1),
        };
        Self {
            now: 0,
            ring: vec![Vec::new(); ring],
            radix: vec![Vec::new(); radix],
        }
    }

    #[inline(always)]
    pub fn push(&mut self, cost: u64, entry: T) {
        if self.ring.is_empty() {
            self.radix[radix_bucket(cost, self.now)].push((cost, entry));
        } else {
            let bucket = self.ring_bucket(cost);
            self.ring[bucket].push(entry);
        }
    }

    /// Replaces `batch` with the cheapest entries, in an order that rests only on the pushes, and
    /// gives their cost.
    pub fn take(&mut self, batch: &mut Vec<T>) -> Option<u64> {
        batch.clear();
        batch.shrink_to(KEPT_CAPACITY);
        if self.ring.is_empty() {
            return self.take_from_radix(batch);
        }
        let mut costs = (self.now..).take(self.ring.len());
        self.now = costs.find(|&cost| !self.ring[self.ring_bucket(cost)].is_empty())?;
        let bucket = self.ring_bucket(self.now);
        std::mem::swap(batch, &mut self.ring[bucket]);
        Some(self.now)
    }

    fn take_from_radix(&mut self, batch: &mut Vec<T>) -> Option<u64> {
        let first = self.radix.iter().position(|bucket| !bucket.is_empty())?;
        let mut entries = std::mem::take(&mut self.radix[first]);
        self.now = entries.iter().map(|&(cost, _)| cost).min()?;
        for (cost, entry) in entries.drain(..) {
            if cost == self.now {
                batch.push(entry);
            } else {
                self.push(cost, entry);
            }
        }
        entries.shrink_to(KEPT_CAPACITY);
        self.radix[first] = entries;
        Some(self.now)
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "only low bits are wanted")]
    fn ring_bucket(&self, cost: u64) -> usize {
        cost as usize & (self.ring.len() - 1)
    }

    /// Its memory, with room for one bucket to double.
    pub fn bytes(&self) -> u128 {
        let ring = self.ring.iter().map(Vec::capacity).sum::<usize>() * size_of::<T>();
        let radix = self.radix.iter().map(Vec::capacity).sum::<usize>() * size_of::<(u64, T)>();
        2 * (ring + radix) as u128
    }
}

#[inline(always)]
fn radix_bucket(cost: u64, now: u64) -> usize {
    (u64::BITS - (cost ^ now).leading_zeros()) as usize
}
