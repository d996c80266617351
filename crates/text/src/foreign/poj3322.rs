//! POJ 3322, "Bloxorz I".

use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::Square;

use super::cursor::{BLOCK, filled_lines, lacks};
use crate::key::Key;
use crate::level::Level;
use crate::map::{Legend, literal};
use crate::source::Source;

pub fn poj3322(source: &Source) -> Result<Vec<Level>> {
    let mut lines = filled_lines(source);
    let mut levels = Vec::new();
    while let Some(header) = lines.next() {
        let sides: Vec<Option<usize>> = header
            .split_whitespace()
            .map(|word| word.parse().ok())
            .collect();
        match sides[..] {
            [Some(0), Some(0)] => break,
            [Some(rows), Some(cols)] => {
                levels.push(level(&lines.grid(rows, cols)?, header, source)?)
            }
            _ => {
                let message = "a level begins with `ROWS COLS`; is the header above it right?";
                return Err(lines.fault(message.into()));
            }
        }
    }
    lines.finish(levels)
}

fn level(grid: &[&str], header: &str, source: &Source) -> Result<Level> {
    let legend = Legend::of(&[
        (".", "floor"),
        ("#", "none"),
        ("X", "start"),
        ("O", "goal"),
        ("E", "fragile"),
    ]);
    let mut map = literal(grid, &legend, source)?;
    let fault = |square: Square, message: &str| {
        let (row, col) = map.rect().local(square);
        source.point_at(&grid[row][col..], Error::input(message))
    };
    let pose = match map.starts[..] {
        [] => return Err(lacks(source, header, "start `X`")),
        [_] => None,
        [first, second] if second - first == Square::new(0, 1) => Some("1x2x1"),
        [first, second] if second - first == Square::new(1, 0) => Some("2x1x1"),
        [_, _, extra, ..] | [_, extra] => {
            return Err(fault(
                extra,
                "this is a second start; draw one `X`, or two side by side",
            ));
        }
    };
    match map.goals[..] {
        [] => return Err(lacks(source, header, "goal `O`")),
        [_] => {}
        [_, second, ..] => return Err(fault(second, "this is a second goal; keep one")),
    }
    map.starts.truncate(1);
    let mut level = Level::new(Some(map), BLOCK);
    level
        .keys
        .extend(pose.map(|pose| (Key::StartPose, pose.into())));
    Ok(level)
}
