//! A list of squares and rectangles, read once and then given for any values of its variables.

use piecewalk_core::budget::{Budget, reserve, work};
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::affine::Affine;
use piecewalk_core::math::region::Region;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::blocked::{Blocked, MAX_BLOCKED};

use super::room;
use super::square::{Frame, Place, words};

/// What a square takes while a list is built and sorted, and what a rectangle does.
const SQUARE_BYTES: usize = 64;
const RECT_BYTES: usize = 384;

#[derive(Clone, Debug, Default)]
pub struct Places {
    /// The number of the first row and column.
    pub origin: i128,
    fixed: Listed,
    /// Those that depend on a variable, or on the size of the board.
    varying: Vec<Place>,
    /// What a user should know about how its file was read.
    pub note: Option<String>,
}

/// Single squares are kept apart from rectangles, since more methods can follow them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listed {
    pub squares: Blocked,
    pub rects: Region,
}

impl Listed {
    /// The square, if that is all that is listed.
    pub fn only_square(&self) -> Option<Square> {
        self.squares
            .iter()
            .next()
            .filter(|_| self.squares.len() == 1 && self.rects.is_empty())
    }

    /// Both, as one region.
    pub fn region(&self) -> Result<Region> {
        if self.squares.is_empty() {
            return Ok(self.rects.clone());
        }
        // A set of starts or goals is built once more, cut to the board.
        room::check(self.squares.len(), 2 * RECT_BYTES)?;
        Ok(Region::new(
            self.squares.iter().map(Rect::at).chain(self.rects.rects()),
        ))
    }
}

impl Places {
    pub fn parse(text: &str, origin: i128, budget: &Budget) -> Result<Self> {
        // A lone square may have spaces inside its numbers, as in `n + 1, 0`.
        match Place::parse(text) {
            Ok(place) => Self::collect([Ok(place)], origin, budget),
            Err(_) => Self::collect(words(text).map(Place::parse), origin, budget),
        }
    }

    pub fn collect(
        places: impl IntoIterator<Item = Result<Place>>,
        origin: i128,
        budget: &Budget,
    ) -> Result<Self> {
        const WHAT: &str = "the list of squares";
        let frame = Frame {
            origin,
            ..Frame::PLAIN
        };
        let mut squares = Vec::new();
        let mut rects = Vec::new();
        let mut varying = Vec::new();
        for (count, place) in places.into_iter().enumerate() {
            if count == MAX_BLOCKED {
                over_limit!("there are more than 10^6 squares; give rectangles, or draw a `map`");
            }
            match place? {
                place if !place.is_fixed() => varying.push(place),
                place @ Place::Rect(_) => rects.push(frame.rect(&place)?),
                place => {
                    reserve(&mut squares, 1, WHAT, budget)?;
                    squares.push(frame.rect(&place)?.min);
                }
            }
            let bytes = SQUARE_BYTES * squares.len() + RECT_BYTES * (rects.len() + varying.len());
            budget.hold(bytes as u128, WHAT)?;
            budget.spend(work::ALLOCATION)?;
        }
        let fixed = Listed {
            squares: Blocked::new(squares),
            rects: Region::new(rects),
        };
        Ok(Self {
            origin,
            fixed,
            varying,
            note: None,
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = char> {
        self.varying
            .iter()
            .flat_map(Place::numbers)
            .flat_map(Affine::variables)
    }

    pub fn fixed(&self) -> &Listed {
        &self.fixed
    }

    pub fn varying(&self) -> &[Place] {
        &self.varying
    }

    /// The squares and rectangles on one board, at some values of the variables.
    pub fn at(&self, frame: Frame) -> Result<Listed> {
        let frame = Frame {
            origin: self.origin,
            ..frame
        };
        let mut squares = Vec::new();
        let mut rects = Vec::new();
        for place in &self.varying {
            match place {
                Place::Rect(_) => rects.push(frame.rect(place)?),
                _ => squares.push(frame.rect(place)?.min),
            }
        }
        let mut listed = self.fixed.clone();
        if !squares.is_empty() {
            listed.squares = Blocked::new(self.fixed.squares.iter().chain(squares));
        }
        if !rects.is_empty() {
            listed.rects = Region::new(self.fixed.rects.rects().chain(rects));
        }
        Ok(listed)
    }
}
