//! The maps of the MovingAI pathfinding benchmarks.

use piecewalk_core::error::{Error, Result};
use piecewalk_core::model::map::Map;

use super::cursor::filled_lines;
use crate::level::Level;
use crate::source::Source;
use crate::words::quoted;

/// Why answers on these maps differ from the lengths that the benchmark publishes.
const NOTE: &str = "unlike MovingAI's own moves, a `king` cuts corners and pays 1 for a diagonal; \
    water is a hole; and a .scen file gives x,y, which is COL,ROW";

pub fn movingai(source: &Source) -> Result<Vec<Level>> {
    let mut lines = filled_lines(source);
    let mut rows = None;
    let mut cols = None;
    loop {
        let words: Vec<&str> = lines.expect("the line `map`")?.split_whitespace().collect();
        match words[..] {
            ["map"] => break,
            ["type", kind] if kind.eq_ignore_ascii_case("octile") => {}
            ["type", kind] => {
                let message = format!(
                    "a map of type {} is no grid of squares; give one of type `octile`",
                    quoted(kind)
                );
                return Err(lines.fault(message));
            }
            ["height", number] => rows = number.parse().ok(),
            ["width", number] => cols = number.parse().ok(),
            _ => {
                let message = "the header has only `type`, `height`, `width` and `map` lines";
                return Err(lines.fault(message.into()));
            }
        }
    }
    let (Some(rows), Some(cols)) = (rows, cols) else {
        return Err(lines.fault("give `height` and `width` as numbers above".into()));
    };
    let grid = lines.grid(rows, cols)?;
    let mut map = Map::new(rows, cols).map_err(|error| error.at(&source.name))?;
    for (row, text) in grid.iter().enumerate() {
        for (col, symbol) in text.split_inclusive(|_| true).enumerate() {
            match symbol {
                "." | "G" | "S" => map.lay(row, col, 0)?,
                "@" | "O" | "T" | "W" => {}
                _ => {
                    let message = format!(
                        "{} is not a symbol of MovingAI's; use one of . G S @ O T W",
                        quoted(symbol)
                    );
                    return Err(source.point_at(symbol, Error::input(message)));
                }
            }
        }
    }
    lines.finish(vec![Level {
        notes: vec![NOTE.into()],
        ..Level::new(Some(map), None)
    }])
}
