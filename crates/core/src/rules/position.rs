//! Everything that moves change: where the piece is, and which bridges are on.

use smallvec::SmallVec;

use crate::math::bits;
use crate::math::square::Square;
use crate::model::map::Map;
use crate::model::tile::Switch;

/// A whole piece on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    pub square: Square,
    pub pose: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Body {
    Whole(State),
    /// The two cubes of a split block, the active one first.
    Split([Square; 2]),
}

/// What the board remembers, as bits. The bridges come first, by number.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory(pub SmallVec<[u64; 2]>);

/// The derived clone goes word by word through an iterator, and every move makes one.
impl Clone for Memory {
    #[inline]
    fn clone(&self) -> Self {
        Self(match self.0[..] {
            [] => SmallVec::new(),
            [word] => SmallVec::from_buf_and_len([word, 0], 1),
            _ => SmallVec::from_slice(&self.0),
        })
    }
}

impl Memory {
    pub fn at_start(map: &Map) -> Self {
        let mut bridges = Self(smallvec::smallvec![0; map.bridges().count().div_ceil(64)]);
        for (bit, on) in map.bridges() {
            bits::set(&mut bridges.0, bit, on);
        }
        bridges
    }

    #[inline]
    pub fn is_on(&self, bit: usize) -> bool {
        bits::get(&self.0, bit)
    }

    pub fn fire(&mut self, switch: &Switch) {
        for &(bit, effect) in &switch.effects {
            let on = effect.unwrap_or(!self.is_on(bit));
            bits::set(&mut self.0, bit, on);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub body: Body,
    pub memory: Memory,
}

impl Position {
    pub fn whole(&self) -> Option<State> {
        match self.body {
            Body::Whole(state) => Some(state),
            Body::Split(_) => None,
        }
    }

    /// The piece's square, or the active cube's.
    pub fn square(&self) -> Square {
        match self.body {
            Body::Whole(state) => state.square,
            Body::Split([active, _]) => active,
        }
    }

    /// With the other cube active.
    pub fn swapped(&self) -> Option<Self> {
        let Body::Split([active, other]) = self.body else {
            return None;
        };
        Some(Self {
            body: Body::Split([other, active]),
            memory: self.memory.clone(),
        })
    }

    /// Without regard to which cube is active, since that is no part of a state.
    pub fn canonical(mut self) -> Self {
        if let Body::Split(cubes) = &mut self.body {
            cubes.sort_unstable();
        }
        self
    }
}

impl From<State> for Position {
    fn from(state: State) -> Self {
        Self {
            body: Body::Whole(state),
            memory: Memory::default(),
        }
    }
}
