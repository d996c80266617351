//! What a level holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use piecewalk_core::math::square::Square;
use piecewalk_core::model::map::Map;

use crate::key::Key;
use crate::map::Legend;

#[derive(Clone, Debug)]
pub struct Level {
    pub title: Option<String>,
    /// Query keys, the map aside.
    pub keys: BTreeMap<Key, String>,
    pub map: Option<Arc<Map>>,
    pub legend: Legend,
    pub round_trip: bool,
    pub par: Option<u128>,
    pub unique: Option<bool>,
    pub solution: Option<String>,
    /// Which of several starts the solution begins on, counted from the level's origin.
    pub solution_from: Option<Square>,
    /// The text of the level file that it came from.
    pub toml: Option<String>,
    /// The `meta` of the JSON level that it came from.
    pub json_meta: Option<toml::Table>,
    /// What a user should know about how the file was read.
    pub notes: Vec<String>,
}

impl Level {
    pub fn new(map: Option<Map>, piece: Option<&str>) -> Self {
        Self {
            title: None,
            keys: piece
                .map(|piece| (Key::Piece, piece.to_string()))
                .into_iter()
                .collect(),
            map: map.map(Arc::new),
            legend: Legend::bare(),
            round_trip: false,
            par: None,
            unique: None,
            solution: None,
            solution_from: None,
            toml: None,
            json_meta: None,
            notes: Vec::new(),
        }
    }

    /// The designer's own data. Only writers need it, so TOML is not parsed for it until now.
    pub fn meta(&self) -> Option<toml::Table> {
        let Some(text) = &self.toml else {
            return self.json_meta.clone();
        };
        text.parse::<toml::Table>()
            .ok()?
            .get("meta")?
            .as_table()
            .cloned()
    }

    /// The number of the first row and column in the level's own keys and tiles.
    pub fn origin(&self) -> i128 {
        let origin = self.keys.get(&Key::Origin);
        origin.is_some_and(|text| text == "1").into()
    }
}
