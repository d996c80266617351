//! A board, from its size or from a map.

use piecewalk_core::math::region::Region;
use piecewalk_core::math::square::Rect;
use piecewalk_core::model::axis::Axis;
use piecewalk_core::model::blocked::Blocked;
use piecewalk_core::model::board as inner;
use piecewalk_text::number::bounded_from;
use piecewalk_text::public_error::invalid;

use super::square::Area;
use crate::Error;
use crate::query::Map;

/// Where a piece moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Board(pub(super) inner::Board);

impl Board {
    /// A rectangle of floor, up to 10^18 a side.
    pub fn sized(rows: u64, cols: u64) -> Result<Self, Error> {
        let axis =
            |side: u64| Ok::<_, Error>(Axis::sized(bounded_from(1, side.into())?.cast_signed()));
        Ok(Self(inner::Board::new([axis(rows)?, axis(cols)?])))
    }

    /// Floor without end, in every direction.
    pub fn plane() -> Self {
        Self(inner::Board::new([Axis::Line; 2]))
    }

    /// The board that a map draws.
    pub fn drawn(map: &Map) -> Self {
        Self(inner::Board::drawn(map.squares.clone()))
    }

    /// Takes the floor from some more squares or rectangles. A single square must lie on the board.
    pub fn blocked(mut self, areas: impl IntoIterator<Item: Into<Area>>) -> Result<Self, Error> {
        let is_square = |rect: &Rect| rect.min == rect.max;
        let (squares, rects): (Vec<Rect>, Vec<Rect>) =
            Area::checked(areas)?.into_iter().partition(is_square);
        let board = &mut self.0;
        if let Some(outside) = squares.iter().find(|rect| !board.area().contains(rect.min)) {
            return Err(invalid(format!(
                "the blocked square {} is off the board; leave it out",
                outside.min
            )));
        }
        board.blocked = Blocked::new(
            board
                .blocked
                .iter()
                .chain(squares.iter().map(|rect| rect.min)),
        );
        board.blocked_rects = Region::new(board.blocked_rects.rects().chain(rects));
        Ok(self)
    }

    /// Keeps floor only on these squares or rectangles. A second call replaces the first.
    pub fn floor(mut self, areas: impl IntoIterator<Item: Into<Area>>) -> Result<Self, Error> {
        self.0.floor = Some(Region::new(Area::checked(areas)?));
        Ok(self)
    }

    /// Makes what leaves the last row come back on the first.
    pub fn wrapping_rows(self) -> Result<Self, Error> {
        self.wrapping(0)
    }

    /// Makes what leaves the last column come back on the first.
    pub fn wrapping_cols(self) -> Result<Self, Error> {
        self.wrapping(1)
    }

    fn wrapping(self, index: usize) -> Result<Self, Error> {
        let mut axes = self.0.axes();
        let Some(length) = axes[index].length() else {
            return Err(invalid("an endless side cannot wrap; use `Board::sized`"));
        };
        axes[index] = Axis::Wrapped { length };
        Ok(Self(self.0.with_axes(axes)))
    }
}
