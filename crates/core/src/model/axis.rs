//! One direction of a board: its rows, or its columns.

use crate::math::affine::Affine;
use crate::math::square::{FAR, Rect, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Both ends are included.
    Finite { first: i128, last: i128 },
    /// From `first` on, without end.
    Ray { first: i128 },
    /// Without end either way.
    Line,
    /// From 0, and what leaves one end comes back at the other.
    Wrapped { length: i128 },
}

impl Axis {
    pub fn sized(length: i128) -> Self {
        Self::Finite {
            first: 0,
            last: length - 1,
        }
    }

    /// The flat axes of a rectangle. One that has a last edge has a first.
    pub fn of(area: Rect) -> [Self; 2] {
        let axis = |first: i128, last: i128| match (first > -FAR / 2, last < FAR / 2) {
            (_, true) => Self::Finite { first, last },
            (true, false) => Self::Ray { first },
            (false, false) => Self::Line,
        };
        [
            axis(area.min.row, area.max.row),
            axis(area.min.col, area.max.col),
        ]
    }

    /// The rectangle that two axes span, for arithmetic on windows.
    pub fn rect([rows, cols]: [Self; 2]) -> Rect {
        Rect {
            min: Square::new(rows.first().unwrap_or(-FAR), cols.first().unwrap_or(-FAR)),
            max: Square::new(rows.last().unwrap_or(FAR), cols.last().unwrap_or(FAR)),
        }
    }

    pub fn first(self) -> Option<i128> {
        match self {
            Self::Finite { first, .. } | Self::Ray { first } => Some(first),
            Self::Wrapped { .. } => Some(0),
            Self::Line => None,
        }
    }

    pub fn last(self) -> Option<i128> {
        match self {
            Self::Finite { last, .. } => Some(last),
            Self::Wrapped { length } => Some(length - 1),
            Self::Ray { .. } | Self::Line => None,
        }
    }

    pub fn length(self) -> Option<i128> {
        Some(self.last()? - self.first()? + 1)
    }

    #[inline]
    pub fn wraps(self) -> bool {
        matches!(self, Self::Wrapped { .. })
    }

    /// The coordinate that this one stands for.
    #[inline]
    pub fn wrapped(self, at: i128) -> i128 {
        match self {
            Self::Wrapped { length } if !(0..length).contains(&at) => at.rem_euclid(length),
            _ => at,
        }
    }

    /// How many steps of this size stay between the edges, or `None` if no edge ends them.
    pub fn room(self, from: i128, step: i128) -> Option<i128> {
        let edge = match step {
            _ if self.wraps() => None,
            1.. => self.last(),
            0 => None,
            _ => self.first(),
        };
        Some((edge? - from) / step)
    }

    /// After how many steps of this size a coordinate comes back, if it ever does.
    pub fn orbit(self, step: i128) -> Option<i128> {
        match self {
            Self::Wrapped { length } => Some(length / num_integer::gcd(length, step)),
            _ => (step == 0).then_some(1),
        }
    }
}

/// An axis whose length may still have variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Side {
    Finite(Affine),
    /// From 0 on.
    Ray,
    Line,
}
