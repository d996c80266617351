//! What a TOML or JSON file in a game's folder is for.

use toml::de::DeTable;

use super::stream;
use crate::key::Key;
use crate::source::Source;
use crate::{level_file, room};

const CLAIMS: [&str; 4] = ["par", "unique", "solution", "round_trip"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Level,
    /// A piece file, or tiles that levels share.
    Part,
    Foreign,
}

pub fn role_of_json(source: &Source) -> Role {
    match level_file::is_json(source) {
        true => Role::Level,
        false => Role::Foreign,
    }
}

/// A file that cannot be parsed counts as a level, so that its fault is reported.
pub fn role_of_toml(source: &Source) -> Role {
    if stream::parts(&source.text).len() > 1 || room::check_toml(&source.text).is_err() {
        return Role::Level;
    }
    let Ok(document) = DeTable::parse(&source.text) else {
        return Role::Level;
    };
    let has = |table: &DeTable, name: &str| {
        let mut keys = table.keys();
        keys.any(|key| key.get_ref().eq_ignore_ascii_case(name))
    };
    let document = document.get_ref();
    // Shared tiles may have an `origin`, for the squares that they name.
    let keys = Key::ALL.iter().filter(|&&key| key != Key::Origin);
    let mut level_names = keys.map(|key| key.name()).chain(CLAIMS);
    // A `map` that was typed below `[tiles]` or `[meta]` belongs to that table by mistake.
    let mut tables = document
        .values()
        .filter_map(|value| value.get_ref().as_table());
    let has_stray_map = tables.any(|table| {
        table
            .get("map")
            .is_some_and(|map| !map.get_ref().is_table())
    });
    // Beside tiles, a key such as `mpa` may be a level's, mistyped.
    let has_loose_key = document
        .iter()
        .any(|(key, value)| !value.get_ref().is_table() && key.get_ref() != Key::Origin.name());
    let is_piece = has(document, "pose") || has(document, "move");
    if level_names.any(|name| has(document, name)) || has_stray_map {
        Role::Level
    } else if is_piece || has(document, "tiles") && !has_loose_key {
        Role::Part
    } else {
        Role::Foreign
    }
}
