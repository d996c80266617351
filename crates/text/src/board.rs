//! Board sizes: `8x8`, `3xall`, `quadrant`.

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::square::{FAR, Rect, Square};

use super::number::{self, Scope};
use crate::words::{quoted, suggestion};

const NAMED: [(&str, &str); 3] = [
    ("plane", "allxall"),
    ("half-plane", "infxall"),
    ("quadrant", "infxinf"),
];

pub fn area(text: &str, scope: Scope) -> Result<Rect> {
    let text = text.trim();
    let sides = NAMED
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text))
        .map_or(text, |(_, sides)| sides);
    let Some((rows, cols)) = sides
        .split_once(['x', '×'])
        .or_else(|| sides.split_once('X'))
    else {
        bad_input!(
            "{} is not a board; {}write ROWSxCOLS, such as 8x8 or 3xinf, or plane, half-plane or quadrant",
            quoted(text),
            suggestion(text, NAMED.map(|(name, _)| name))
        )
    };
    let side = |text: &str| match text.trim() {
        "all" => Ok((-FAR, FAR)),
        "inf" => Ok((0, FAR)),
        text => number::at_least(1, text, scope).map(|side| (0, side as i128 - 1)),
    };
    let (rows, cols) = (side(rows)?, side(cols)?);
    Ok(Rect {
        min: Square::new(rows.0, cols.0),
        max: Square::new(rows.1, cols.1),
    })
}

pub fn text(area: Rect) -> String {
    let side = |min: i128, max: i128| match (min, max) {
        (..0, _) => "all".into(),
        (_, FAR) => "inf".into(),
        _ => (max + 1).to_string(),
    };
    format!(
        "{}x{}",
        side(area.min.row, area.max.row),
        side(area.min.col, area.max.col)
    )
}
