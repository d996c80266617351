//! A map that is read once and used in many queries.

use std::sync::Arc;

use piecewalk_core::error::Error;
use piecewalk_text::map::{Legend, literal};
use piecewalk_text::source::Source;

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

impl Map {
    pub(crate) fn with_legend(text: &str, legend: &Legend) -> Result<Self, Error> {
        let is_one_line = !text.contains('\n') && !legend.0.contains_key(&'/');
        let source = Source::new(
            "map",
            if is_one_line {
                text.replace('/', "\n")
            } else {
                text.into()
            },
        );
        Ok(Self(Arc::new(literal(&source.lines(), legend, &source)?)))
    }
}

/// Reads rows of `.` floor, `#` none, `!` fragile, `S` and `G`, on separate lines or between slashes.
impl std::str::FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::with_legend(text, &Legend::bare())
    }
}
