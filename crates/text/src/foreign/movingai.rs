//! The maps of the MovingAI pathfinding benchmarks.

use piecewalk_core::error::Result;
use piecewalk_core::model::map::Map;

use super::cursor::filled_lines;
use crate::level::Level;
use crate::source::Source;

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
            ["type", _] => {}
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
        for (col, symbol) in text.chars().enumerate() {
            if matches!(symbol, '.' | 'G' | 'S') {
                map.lay(row, col, 0)?;
            }
        }
    }
    lines.finish(vec![Level {
        notes: vec![NOTE.into()],
        ..Level::new(Some(map), None)
    }])
}
