//! Where the squares of a view lie on a drawing.

use piecewalk_core::math::square::{Rect, Square};

use super::drawing::{Plate, Point};
use super::tiles::Spot;
use super::view::View;

/// The longest side that is drawn square by square.
const DETAILED_SIDE: i128 = 80;
/// The long side of an overview, in pixels and at most in cells.
const OVERVIEW_SIDE: i128 = 720;

/// A view, placed on a drawing.
#[derive(Clone, Copy)]
pub struct Plot {
    pub view: View,
    pub is_detailed: bool,
    pub corner: Point,
    /// The width and height of a cell.
    pub cell: Point,
}

impl Plot {
    pub fn fitting(rect: Rect) -> Self {
        let (view, longest) = (
            View::fitting(rect, OVERVIEW_SIDE),
            rect.rows().max(rect.cols()),
        );
        let (is_detailed, full) = (longest <= DETAILED_SIDE, OVERVIEW_SIDE as f64);
        let side = full / view.rows().max(view.cols()) as f64;
        let cell = match is_detailed {
            true => [(side * 1.25).floor().clamp(14.0, 56.0); 2],
            false if view.grain == Square::new(1, 1) => [side.round(); 2],
            false => {
                [view.cols(), view.rows()].map(|cells| side.max(full / 5.0 / cells as f64).round())
            }
        };
        Self {
            view,
            is_detailed,
            corner: [0.0; 2],
            cell,
        }
    }

    pub fn size(self) -> Point {
        [
            self.view.cols() as f64 * self.cell[0],
            self.view.rows() as f64 * self.cell[1],
        ]
    }

    pub fn point(self, square: Square) -> Point {
        let [x, y] = self.view.locate(square);
        [
            self.corner[0] + x * self.cell[0],
            self.corner[1] + y * self.cell[1],
        ]
    }

    pub fn spot(self, square: Square) -> Spot {
        Spot {
            centre: self.point(square),
            side: self.cell[0],
        }
    }

    pub fn middle(self, rect: Rect) -> Point {
        let (first, last) = (self.point(rect.min), self.point(rect.max));
        [first[0].midpoint(last[0]), first[1].midpoint(last[1])]
    }

    /// One plate for squares that fill a rectangle, or else one for each.
    pub fn plates(self, squares: &[Square]) -> Vec<Plate> {
        let side = self.cell[0];
        let plate = |rect: Rect| {
            let size = [rect.cols(), rect.rows()].map(|squares| (squares as f64 - 0.2) * side);
            Plate {
                centre: self.middle(rect),
                size,
                radius: 0.14 * side,
            }
        };
        match Rect::around(squares.iter().copied()) {
            Some(rect) if rect.area() == squares.len() as u128 => vec![plate(rect)],
            _ => squares
                .iter()
                .map(|&square| plate(Rect::at(square)))
                .collect(),
        }
    }
}
