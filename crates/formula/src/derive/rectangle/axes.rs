//! The board, the start and the goal, in the user's variables.

use piecewalk_core::math::affine::Affine;
use piecewalk_core::model::axis::Side;

use crate::program::Expr;
use crate::template::{Template, length_of};

/// The clearances of the rows, then of the columns.
pub const CLEARANCE_NAMES: [[&str; 2]; 2] = [["above", "below"], ["left", "right"]];

/// A value for the rows and one for the columns, or for the two ends of an axis.
pub type ExprPair = [Expr; 2];

/// The rows, then the columns.
pub struct BoardAxes(pub [BoardAxis; 2]);

pub struct BoardAxis {
    pub side: Side,
    pub start: Affine,
    pub goal: Affine,
}

impl BoardAxes {
    pub fn of(template: &Template) -> Option<Self> {
        let goal = template.goal.as_ref()?;
        Some(Self([0, 1].map(|axis| BoardAxis {
            side: template.sides[axis].clone(),
            start: template.start[axis].clone(),
            goal: goal[axis].clone(),
        })))
    }
}

impl BoardAxis {
    /// The two clearances, clipped, from expressions for its start, its goal and its size.
    pub fn clearances(
        &self,
        clip: i128,
        [start, goal]: [&Expr; 2],
        size: Option<Expr>,
    ) -> [Expr; 2] {
        let low = match self.side {
            Side::Line => clip.into(),
            // Both are on the board, so neither is less than 0.
            _ if self.start.fixed() == Some(0) || self.goal.fixed() == Some(0) => 0.into(),
            _ => start.min(goal).min(clip),
        };
        let furthest = match (self.start.fixed(), self.goal.fixed()) {
            (Some(0), _) => goal.clone(),
            (_, Some(0)) => start.clone(),
            _ => start.max(goal),
        };
        let high = size.map_or(clip.into(), |size| (size - 1 - furthest).min(clip));
        [low, high]
    }

    pub fn is_line(&self) -> bool {
        self.side == Side::Line
    }

    pub fn size(&self) -> Option<&Affine> {
        length_of(&self.side)
    }
}
