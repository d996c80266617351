//! Pictures of a board with a route, the squares reached or their distances.
//!
//! A `Scene` says what to show, and a `Sheet` settles which part and at what scale. The terminal reads the sheet
//! directly. For SVG, PNG and the playable page it becomes a `Drawing`, one list of shapes that they all share.

mod board;
mod colour;
mod drawing;
mod figure;
mod font;
mod game;
pub mod moves;
mod outline;
mod page;
mod plot;
mod raster;
mod route;
mod sheet;
mod svg;
mod terminal;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tiles;
mod trail;
mod view;

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_core::model::route::Route;
use piecewalk_core::rules::problem::Problem;

/// What a picture shows.
pub struct Scene {
    /// With its poses unmerged, if a die is to show its faces.
    pub problem: Problem,
    /// The number of the first row and column.
    pub origin: i128,
    pub title: Option<String>,
    /// The answer, in a few words.
    pub caption: String,
    pub goal: Option<Square>,
    pub overlay: Overlay,
}

/// What is drawn over the board.
pub enum Overlay {
    None,
    /// From the problem's start, as far as it is legal.
    Route(Route),
    /// The squares that the field holds, all alike.
    Squares(DistanceGrid),
    /// The squares that the field holds, as a heat map.
    Distances(DistanceGrid),
}

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// Plain text.
    Text,
    /// Text with a terminal's colour codes.
    Ansi,
    /// An SVG image.
    Svg,
    /// A PNG image.
    Png,
    /// A edges page on which the level can be played.
    Html,
}

impl Scene {
    /// The picture's bytes: UTF-8, except for a PNG.
    pub fn render(&self, picture: Picture, budget: &Budget) -> Result<Vec<u8>> {
        budget.report("drawing", 0, None);
        Ok(match picture {
            Picture::Text | Picture::Ansi => {
                terminal::text(self, picture == Picture::Ansi, budget)?.into_bytes()
            }
            Picture::Svg => svg::document(&figure::drawing(self, budget)?)?.into_bytes(),
            Picture::Png => raster::png(&figure::drawing(self, budget)?, budget)?,
            Picture::Html => page::html(self, budget)?.into_bytes(),
        })
    }
}
