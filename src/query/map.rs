//! A map that is read once and used in many queries.

use std::sync::Arc;

use piecewalk_core::error::Error as InnerError;
use piecewalk_text::level::Level;
use piecewalk_text::map::{Legend, inline};

use crate::Error;

/// A drawn board, read once so that many queries can share it.
///
/// ```
/// use piecewalk::{Ask, Map, Query};
///
/// let map: Map = "S.#\n..G".parse()?;
/// assert_eq!(Query::new(Ask::Solve).piece("king").map(&map).run()?.to_u128(), Some(2));
/// # Ok::<(), piecewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) squares: Arc<piecewalk_core::model::map::Map>,
    /// Whether its text has blank squares at an edge, which are left out.
    pub(crate) has_blank_margin: bool,
}

impl Map {
    pub(crate) fn of(level: &Level) -> Option<Self> {
        Some(Self {
            squares: level.map.clone()?,
            has_blank_margin: level.has_blank_margin,
        })
    }
}

/// Reads rows of `.` floor, `#` none, `!` fragile, `S` and `G`, on separate lines or between slashes.
impl std::str::FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let level = inline(text, &Legend::bare(), None)?;
        level.check_marks(|_| false)?;
        Self::of(&level).ok_or_else(|| InnerError::input("this text holds no map; draw one").into())
    }
}
