//! The keys of a level, as a file gives them.

use piecewalk_core::math::square::Square;
use toml::Value;

use crate::key::{Key, ValueKind};
use crate::level::Level;

/// A key's text as a flag or a pair if it is one, and otherwise as a string.
pub fn value(key: Key, text: &str) -> Value {
    let pair = || {
        let (row, col) = text.split_once(',')?;
        Some(vec![row.parse::<i64>().ok()?, col.parse().ok()?])
    };
    match key {
        Key::Start | Key::Goal => pair().map_or_else(|| text.into(), Value::from),
        _ if key.about().kind == ValueKind::Flag => (text == "true").into(),
        _ => text.into(),
    }
}

/// The marks that count: none where a `start` or `goal` key replaces them.
pub fn marks<'a>(level: &Level, key: Key, drawn: &'a [Square]) -> &'a [Square] {
    if level.keys.contains_key(&key) {
        &[]
    } else {
        drawn
    }
}
