//! A search written for the 1x1x2 block with soft switches and nothing else, as fast as we can make it.
//!
//! A state is one word: the bridges, and above them a square and a pose. Each place has four
//! tabulated moves. States go through an open-addressed set one level at a time, with their slots
//! prefetched. It keeps no route, and is told how many states to expect so that it never grows.

/// A switch leaves `bridges & kept ^ flipped`.
#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Hole,
    Floor,
    Bridge(u64),
    Switch { kept: u64, flipped: u64 },
}

pub struct Level {
    pub tiles: Vec<Vec<Tile>>,
    pub bridges_on: u64,
    pub start: [usize; 2],
    pub goal: [usize; 2],
}

#[derive(Clone, Copy)]
struct Move {
    needed: u64,
    kept: u64,
    flipped: u64,
}

const BRIDGE_BITS: u32 = 46;
const BRIDGES: u64 = (1 << BRIDGE_BITS) - 1;
const ILLEGAL: Move = Move {
    needed: u64::MAX,
    kept: 0,
    flipped: 0,
};
/// For standing, lying along a row and lying along a column: each roll's offset and next pose.
const ROLLS: [[(isize, isize, usize); 4]; 3] = [
    [(-2, 0, 2), (1, 0, 2), (0, -2, 1), (0, 1, 1)],
    [(-1, 0, 1), (1, 0, 1), (0, -1, 0), (0, 2, 0)],
    [(-1, 0, 0), (2, 0, 0), (0, -1, 2), (0, 1, 2)],
];
const FOOTPRINTS: [&[(usize, usize)]; 3] = [&[(0, 0)], &[(0, 0), (0, 1)], &[(0, 0), (1, 0)]];
const AHEAD: usize = 16;

impl Level {
    /// Place 0 is left unused, so that no state is 0.
    fn place(&self, [row, col]: [usize; 2], pose: usize) -> u64 {
        (1 + 3 * (row * self.tiles[0].len() + col) + pose) as u64
    }

    fn roll(
        &self,
        [row, col]: [usize; 2],
        (down, right, pose): (isize, isize, usize),
    ) -> Option<Move> {
        let to = [
            row.checked_add_signed(down)?,
            col.checked_add_signed(right)?,
        ];
        let mut roll = Move {
            needed: 0,
            kept: BRIDGES,
            flipped: 0,
        };
        for (down, right) in FOOTPRINTS[pose] {
            match *self.tiles.get(to[0] + down)?.get(to[1] + right)? {
                Tile::Hole => return None,
                Tile::Floor => {}
                Tile::Bridge(bit) => roll.needed |= bit,
                Tile::Switch { kept, flipped } => {
                    roll.kept &= kept;
                    roll.flipped = roll.flipped & kept ^ flipped;
                }
            }
        }
        roll.flipped |= self.place(to, pose) << BRIDGE_BITS;
        Some(roll)
    }

    fn table(&self) -> Vec<[Move; 4]> {
        let mut table = vec![[ILLEGAL; 4]];
        for row in 0..self.tiles.len() {
            for col in 0..self.tiles[0].len() {
                let tabulated = |roll| self.roll([row, col], roll).unwrap_or(ILLEGAL);
                table.extend(ROLLS.map(|rolls| rolls.map(tabulated)));
            }
        }
        table
    }

    /// The fewest moves, and the states found until then.
    pub fn solve(&self, expected_states: usize) -> (Option<u32>, usize) {
        let table = self.table();
        let goal = self.place(self.goal, 0);
        let mut slots = vec![0_u64; (expected_states * 3 / 2).next_power_of_two()];
        let last = slots.len() - 1;
        let shift = 64 - slots.len().trailing_zeros();
        let home = |state: u64| {
            ((state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize
        };
        let mut ends = vec![self.bridges_on | self.place(self.start, 0) << BRIDGE_BITS];
        let mut count = 1;
        let mut level = Vec::new();
        let mut states = 0;
        for moves in 0.. {
            level.clear();
            for index in 0..count {
                prefetch(&slots[home(ends[(index + AHEAD).min(count - 1)])]);
                let state = ends[index];
                let mut slot = home(state);
                while slots[slot] != 0 && slots[slot] != state {
                    slot = (slot + 1) & last;
                }
                if slots[slot] == 0 {
                    slots[slot] = state;
                    level.push(state);
                }
            }
            states += level.len();
            if level.is_empty() {
                break;
            }
            ends.resize(ends.len().max(4 * level.len()), 0);
            count = 0;
            for &state in &level {
                if state >> BRIDGE_BITS == goal {
                    return (Some(moves), states);
                }
                for roll in &table[(state >> BRIDGE_BITS) as usize] {
                    ends[count] = state & roll.kept ^ roll.flipped;
                    count += usize::from(state & roll.needed == roll.needed);
                }
            }
        }
        (None, states)
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(
    unsafe_code,
    unused_unsafe,
    reason = "a prefetch reads nothing, and the peer should have it"
)]
fn prefetch(slot: &u64) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(slot).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(slot: &u64) {
    std::hint::black_box(*slot);
}
