//! What a user says about how a file is to be read.

use piecewalk_core::error::Result;

use crate::map::Legend;

/// The symbols of a file that `tiles_from` names.
pub struct SharedTiles(pub(crate) Legend);

/// Opens a path that stands in a level file.
pub type Opener<'a> = &'a dyn Fn(&str) -> Result<SharedTiles>;

/// Each member that is given wins over the same key in a level file.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    /// Recognised from the content if it is not given.
    pub format: Option<&'a str>,
    pub legend: Option<&'a str>,
    pub tiles: Option<&'a SharedTiles>,
    pub cell_width: Option<usize>,
    pub skip_lines: Option<usize>,
    /// Without it, a level file may not have `tiles_from`.
    pub open: Option<Opener<'a>>,
}

impl Reading<'_> {
    /// Whether the user has described the cells, so that no other format's symbols are wanted.
    pub fn describes_cells(&self) -> bool {
        self.legend.is_some() || self.tiles.is_some() || self.cell_width.is_some()
    }
}
