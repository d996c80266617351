//! The Bloxorz maps of Coursera's Scala course and of Codewars.

use piecewalk_core::error::{Error, Result};

use super::cursor::{BLOCK, lacks};
use crate::bare_map;
use crate::level::Level;
use crate::map::Legend;
use crate::source::Source;

pub fn coursera(source: &Source) -> Result<Vec<Level>> {
    block_level(source, ["o", "- ", "S", "T"])
}

pub fn codewars(source: &Source) -> Result<Vec<Level>> {
    block_level(source, ["1", "0 ", "B", "X"])
}

fn block_level(
    source: &Source,
    [floor, none, start, goal]: [&'static str; 4],
) -> Result<Vec<Level>> {
    let legend = Legend::of(&[
        (floor, "floor"),
        (none, "none"),
        (start, "start"),
        (goal, "goal"),
    ]);
    let bare = bare_map::read(source, &legend, None)?;
    if let Some(map) = &bare.map {
        check_one_mark(map.starts.len(), "start", start, source)?;
        check_one_mark(map.goals.len(), "goal", goal, source)?;
    }
    Ok(vec![Level {
        keys: Level::new(None, BLOCK).keys,
        ..bare
    }])
}

/// These formats have one start and one goal, so a file with more is in some other format.
fn check_one_mark(count: usize, name: &str, symbol: &str, source: &Source) -> Result<()> {
    match count {
        0 => Err(lacks(
            source,
            source.text.trim_start(),
            &format!("{name} `{symbol}`"),
        )),
        1 => Ok(()),
        _ => {
            let last = source.text.rfind(symbol).unwrap_or(0);
            Err(source.locate(
                last,
                Error::input(format!("this is a second {name}; keep one")),
            ))
        }
    }
}
