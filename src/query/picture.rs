//! From an answer to its picture.

use super::Answer;
use super::job::Job;
use crate::error::{Result, over_limit};
use crate::plan::Planner;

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
    /// A web page on which the level can be played.
    Html,
}

/// The job's poses are not merged.
pub fn draw(_job: &Job, _planner: &mut Planner, _answer: &Answer, _picture: Picture) -> Result<Vec<u8>> {
    over_limit!("pictures are not built yet")
}
