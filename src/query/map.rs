//! A map that is read once and used in many queries.

use std::sync::Arc;

use piecewalk_core::error::Error;
use piecewalk_text::map::{Legend, inline};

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
pub struct Map(pub(crate) Arc<piecewalk_core::model::map::Map>);

/// Reads rows of `.` floor, `#` none, `!` fragile, `S` and `G`, on separate lines or between slashes.
impl std::str::FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self(Arc::new(inline(text, &Legend::bare(), 0)?)))
    }
}
