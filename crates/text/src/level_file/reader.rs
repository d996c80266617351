//! The keys and the map of a level file.

use std::sync::Arc;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::model::map::Map;

use super::node::{self, Entry, Value, find};
use super::tiles;
use crate::key::Key;
use crate::level::Level;
use crate::map::{Definer, Legend, literal};
use crate::number;
use crate::source::{Source, trimmed_lines};
use crate::words::quoted;

const OWN_KEYS: [&str; 7] = [
    "title",
    "tiles",
    "round_trip",
    "meta",
    "par",
    "unique",
    "solution",
];
/// A level comes from anyone, so it cannot name files to read as answers or to write.
const NOT_IN_LEVELS: [Key; 5] = [
    Key::Level,
    Key::Pick,
    Key::InputFormat,
    Key::Export,
    Key::Expect,
];

pub fn read(source: &Source) -> Result<Level> {
    let document = node::from_toml(source)?;
    let mut level = Level {
        legend: Legend::standard(),
        toml: Some(source.text.clone()),
        ..Level::new(None, None)
    };
    for entry in &document {
        set(&mut level, entry).map_err(|error| source.locate(entry.offset, error))?;
    }
    level
        .legend
        .extend(tiles::read(&document, source, Definer::OwnTiles)?);
    tiles::check_switches(&level.legend)?;
    if let Some((text, map)) = level.keys.remove(&Key::Map).zip(find(&document, "map")) {
        let map = literal(
            &rows_in_source(&text, map.node.typed),
            &level.legend,
            source,
        )?;
        check_bridges_are_drawn(&map, &level.legend)?;
        level.map = Some(Arc::new(map));
    }
    Ok(level)
}

fn set(level: &mut Level, entry: &Entry) -> Result<()> {
    let name = &*entry.name;
    match (name, &entry.node.value) {
        ("meta" | "tiles", Value::Table(_)) => {}
        ("title", Value::Text(title)) => level.title = Some(title.to_string()),
        ("solution", _) => level.solution = Some(Key::Route.text_of(entry.node.datum())?),
        ("par", Value::Text(par)) => level.par = Some(number::at_least(0, par, &[])?),
        ("unique", Value::Flag(unique)) => level.unique = Some(*unique),
        ("round_trip", Value::Flag(flag)) => level.round_trip = *flag,
        ("meta" | "tiles", _) => bad_input!("`{name}` is a table; begin it with [{name}]"),
        ("unique" | "round_trip", _) => bad_input!("`{name}` is true or false"),
        ("title" | "par", _) => bad_input!("`{name}` is a string or a number"),
        _ => {
            let key = Key::named(name, &OWN_KEYS)
                .map_err(|error| error.and("your own keys go under [meta]"))?;
            if NOT_IN_LEVELS.contains(&key) {
                bad_input!("`{name}` cannot stand in a level file; give it with the query");
            }
            level.keys.insert(key, key.text_of(entry.node.datum())?);
        }
    }
    Ok(())
}

/// The map's rows, as slices of the file wherever they stand there unescaped, so that errors can show them.
fn rows_in_source<'a>(text: &'a str, mut typed: &'a str) -> Vec<&'a str> {
    let found = |row: &'a str| match typed.find(row) {
        Some(at) => {
            let (row, rest) = typed[at..].split_at(row.len());
            typed = rest;
            row
        }
        None => {
            typed = "";
            row
        }
    };
    trimmed_lines(text).into_iter().map(found).collect()
}

/// A switch of the level's own that works an absent bridge is most likely a slip.
fn check_bridges_are_drawn(map: &Map, legend: &Legend) -> Result<()> {
    let meanings = map.kinds[1..]
        .iter()
        .filter_map(|kind| legend.get(&kind.symbol));
    let mut switches = meanings
        .filter(|meaning| meaning.switch.is_some() && !meaning.is_shared())
        .peekable();
    if switches.peek().is_none() {
        return Ok(());
    }
    let mut is_drawn = vec![false; map.kinds.len()];
    for row in 0..map.rows() {
        for kind in (0..map.cols()).filter_map(|col| map.kind(row, col)) {
            is_drawn[kind] = true;
        }
    }
    let kinds = map.kinds.iter().zip(is_drawn).skip(1);
    let drawn: std::collections::BTreeSet<&String> = kinds
        .filter_map(|(kind, is_drawn)| is_drawn.then_some(&kind.symbol))
        .collect();
    for meaning in switches {
        let mut effects = meaning.switch.iter().flat_map(|switch| &switch.effects);
        if let Some((symbol, _)) = effects.find(|(symbol, _)| !drawn.contains(symbol)) {
            return Err(meaning.fault(format!(
                "this switch names the bridge {}, which is not on the map; draw it or drop it",
                quoted(symbol)
            )));
        }
    }
    Ok(())
}
