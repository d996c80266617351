//! A queue that hands out all its cheapest entries at once. Costs never fall below the last taken.
//!
//! A caller may sort its entries onto shelves. Where steps are short, each batch then comes from one shelf.

/// Up to this step in cost, passing over empty buckets is quicker than sorting.
const LONGEST_RING_STEP: u64 = 255;
/// A bucket that has held more than this many entries gives its memory back.
const KEPT_CAPACITY: usize = 1 << 16;
const MOST_SHELVES: usize = u64::BITS as usize;

pub struct Buckets<T> {
    /// The cost of the entries that were taken last.
    now: u64,
    /// Dial's buckets, one for each cost modulo their number, which is a power of two. Each has a
    /// bit for each of its shelves that is in use. There are none where steps are long.
    ring: Vec<u64>,
    /// Those of each bucket of the ring in turn.
    shelves: Vec<Vec<T>>,
    shelves_per_bucket: usize,
    /// A radix heap: bucket `b` holds the costs whose highest bit that differs from `now` is bit
    /// `b - 1`. An entry only ever moves to a lower bucket.
    radix: Vec<Vec<(u64, T)>>,
}

impl<T: Copy> Buckets<T> {
    /// No entry may cost more than `longest_step` beyond the last one taken.
    pub fn new(longest_step: u64, shelves: usize) -> Self {
        let (ring, radix) = match usize::try_from(longest_step) {
            Ok(step) if longest_step <= LONGEST_RING_STEP => ((step + 1).next_power_of_two(), 0),
            _ => (0, u64::BITS as usize + 1),
        };
        let shelves_per_bucket = shelves.min(MOST_SHELVES);
        Self {
            now: 0,
            ring: vec![0; ring],
            shelves: vec![Vec::new(); ring * shelves_per_bucket],
            shelves_per_bucket,
            radix: vec![Vec::new(); radix],
        }
    }

    /// Whether each batch comes from just one of so many shelves.
    pub fn keeps_apart(&self, shelves: usize) -> bool {
        shelves == 1 || !self.ring.is_empty() && shelves <= MOST_SHELVES
    }

    #[inline(always)]
    pub fn push(&mut self, cost: u64, shelf: usize, entry: T) {
        match self.shelf_in_ring(cost, shelf) {
            Some(shelf) => shelf.push(entry),
            None => self.radix[radix_bucket(cost, self.now)].push((cost, entry)),
        }
    }

    #[inline(always)]
    pub fn extend(&mut self, cost: u64, shelf: usize, entries: impl Iterator<Item = T>) {
        match self.shelf_in_ring(cost, shelf) {
            Some(shelf) => shelf.extend(entries),
            None => {
                let bucket = &mut self.radix[radix_bucket(cost, self.now)];
                bucket.extend(entries.map(|entry| (cost, entry)));
            }
        }
    }

    /// Marks the shelf as in use.
    #[inline(always)]
    fn shelf_in_ring(&mut self, cost: u64, shelf: usize) -> Option<&mut Vec<T>> {
        let (bucket, shelf) = (self.ring_bucket(cost), shelf % MOST_SHELVES);
        let in_use = self.ring.get_mut(bucket)?;
        let entries = &mut self.shelves[bucket * self.shelves_per_bucket + shelf];
        if entries.is_empty() {
            *in_use |= 1 << shelf;
        }
        Some(entries)
    }

    /// Replaces `batch` with cheapest entries, in an order that rests only on the pushes, and gives
    /// their cost.
    pub fn take(&mut self, batch: &mut Vec<T>) -> Option<u64> {
        batch.clear();
        batch.shrink_to(KEPT_CAPACITY);
        if self.ring.is_empty() {
            return self.take_from_radix(batch);
        }
        let mut costs = (self.now..).take(self.ring.len());
        self.now = costs.find(|&cost| self.ring[self.ring_bucket(cost)] != 0)?;
        let bucket = self.ring_bucket(self.now);
        let shelf = self.ring[bucket].trailing_zeros() as usize;
        self.ring[bucket] ^= 1 << shelf;
        std::mem::swap(
            batch,
            &mut self.shelves[bucket * self.shelves_per_bucket + shelf],
        );
        Some(self.now)
    }

    /// Every entry, with its cost.
    pub fn entries(&self) -> impl Iterator<Item = (u64, T)> {
        let in_ring = (self.now..).take(self.ring.len()).flat_map(|cost| {
            let shelves = &self.shelves[self.ring_bucket(cost) * self.shelves_per_bucket..];
            let entries = shelves[..self.shelves_per_bucket].iter().flatten();
            entries.map(move |&entry| (cost, entry))
        });
        in_ring.chain(self.radix.iter().flatten().copied())
    }

    fn take_from_radix(&mut self, batch: &mut Vec<T>) -> Option<u64> {
        let first = self.radix.iter().position(|bucket| !bucket.is_empty())?;
        let mut entries = std::mem::take(&mut self.radix[first]);
        self.now = entries.iter().map(|&(cost, _)| cost).min()?;
        for (cost, entry) in entries.drain(..) {
            if cost == self.now {
                batch.push(entry);
            } else {
                self.push(cost, 0, entry);
            }
        }
        entries.shrink_to(KEPT_CAPACITY);
        self.radix[first] = entries;
        Some(self.now)
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "only low bits are wanted")]
    fn ring_bucket(&self, cost: u64) -> usize {
        cost as usize & self.ring.len().wrapping_sub(1)
    }

    /// Its memory, with room for one bucket to double.
    pub fn bytes(&self) -> u128 {
        let ring = self.shelves.iter().map(Vec::capacity).sum::<usize>() * size_of::<T>();
        let radix = self.radix.iter().map(Vec::capacity).sum::<usize>() * size_of::<(u64, T)>();
        2 * (ring + radix) as u128
    }
}

#[inline(always)]
fn radix_bucket(cost: u64, now: u64) -> usize {
    (u64::BITS - (cost ^ now).leading_zeros()) as usize
}
