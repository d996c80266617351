//! Level files: TOML with query keys, a map, tiles and claims.

use std::sync::Arc;

use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_core::model::map::Map;
use piecewalk_core::model::tile::{Rule, Switch};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::ask::choice;
use super::key::{Datum, Key};
use super::level::Level;
use super::map::{Legend, Meaning, literal};
use super::number;
use super::source::{Source, trimmed_lines};
use super::square::Frame;
use crate::words::{quoted, suggestion};

const OWN_KEYS: [&str; 7] = [
    "title",
    "tiles",
    "round_trip",
    "meta",
    "par",
    "unique",
    "solution",
];
const RULES: [&str; 6] = ["is", "bridge", "switch", "split", "needs", "needs_before"];
const EFFECTS: [(&str, Option<bool>); 3] =
    [("on", Some(true)), ("off", Some(false)), ("toggle", None)];
/// A level comes from anyone, so it cannot name files to read as answers or to write.
const NOT_IN_LEVELS: [Key; 5] = [
    Key::Level,
    Key::Pick,
    Key::InputFormat,
    Key::Export,
    Key::Expect,
];

type Value<'a> = Spanned<DeValue<'a>>;

pub fn read(source: &Source) -> Result<Level> {
    let table = DeTable::parse(&source.text)
        .map_err(|error| source.toml_error(&error))?
        .into_inner();
    let mut level = Level {
        legend: Legend::standard(),
        toml: Some(source.text.clone()),
        ..Level::new(None, None)
    };
    for (name, value) in &table {
        set(&mut level, name.get_ref(), value.get_ref())
            .map_err(|error| source.locate(name.span().start, error))?;
    }
    let frame = Frame {
        origin: (level.keys.get(&Key::Origin).is_some_and(|text| text == "1")).into(),
        ..Frame::PLAIN
    };
    let tiles = table
        .get("tiles")
        .and_then(|tiles| tiles.get_ref().as_table());
    if let Some(tiles) = tiles {
        add_tiles(&mut level.legend, tiles, frame, source)?;
    }
    if let Some((text, value)) = level.keys.remove(&Key::Map).zip(table.get("map")) {
        let rows = rows_in_source(&text, &source.text[value.span()]);
        let map = literal(&rows, &level.legend, source)?;
        for (symbol, rule) in tiles.into_iter().flatten() {
            let meaning = symbol
                .get_ref()
                .chars()
                .next()
                .and_then(|symbol| level.legend.0.get(&symbol));
            check_on_map(meaning, &map, &rows, &level.legend)
                .map_err(|error| source.locate(rule.span().start, error))?;
        }
        level.map = Some(Arc::new(map));
    }
    Ok(level)
}

fn datum(value: &DeValue) -> Datum {
    match value {
        DeValue::Boolean(flag) => Datum::Flag(*flag),
        DeValue::String(text) => Datum::Text(text.to_string()),
        DeValue::Float(number) => Datum::Text(number.as_str().into()),
        DeValue::Integer(number) if number.radix() == 10 => Datum::Text(number.as_str().into()),
        DeValue::Array(items) => {
            Datum::List(items.iter().map(|item| datum(item.get_ref())).collect())
        }
        _ => Datum::Other,
    }
}

fn set(level: &mut Level, name: &str, value: &DeValue) -> Result<()> {
    match (name, datum(value)) {
        ("meta" | "tiles", _) if value.is_table() => {}
        ("title", Datum::Text(title)) => level.title = Some(title),
        ("solution", route) => level.solution = Some(Key::Route.text_of(route)?),
        ("par", Datum::Text(par)) => level.par = Some(number::at_least(0, &par, &[])?),
        ("unique", Datum::Flag(unique)) => level.unique = Some(unique),
        ("round_trip", Datum::Flag(flag)) => level.round_trip = flag,
        ("meta" | "tiles", _) => bad_input!("`{name}` is a table; begin it with [{name}]"),
        ("unique" | "round_trip", _) => bad_input!("`{name}` is true or false"),
        ("title" | "par", _) => bad_input!("`{name}` is a string or a number"),
        (name, value) => {
            let key = Key::named(name, &OWN_KEYS)
                .map_err(|error| error.and("your own keys go under [meta]"))?;
            if NOT_IN_LEVELS.contains(&key) {
                bad_input!("`{name}` cannot stand in a level file; give it with the query");
            }
            level.keys.insert(key, key.text_of(value)?);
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

fn add_tiles(legend: &mut Legend, tiles: &DeTable, frame: Frame, source: &Source) -> Result<()> {
    let is_bridge = |rule: &Value| {
        rule.get_ref()
            .as_table()
            .is_some_and(|rule| rule.contains_key("bridge"))
    };
    let bridges: Vec<&str> = tiles
        .iter()
        .filter(|(_, rule)| is_bridge(rule))
        .map(|(name, _)| &**name.get_ref())
        .collect();
    for (name, rule) in tiles {
        let (symbol, meaning) = tile(name.get_ref(), rule, &bridges, frame)
            .map_err(|e| source.locate(name.span().start, e))?;
        legend.0.insert(symbol, meaning);
    }
    Ok(())
}

fn tile(name: &str, rule: &Value, bridges: &[&str], frame: Frame) -> Result<(char, Meaning)> {
    let Some(rule) = rule.get_ref().as_table() else {
        bad_input!(
            "{} is not a tile's rule; write one like a = {{ bridge = \"off\" }}, and put keys above [tiles]",
            quoted(name)
        )
    };
    let [symbol] = name.chars().collect::<Vec<_>>()[..] else {
        bad_input!("{} cannot be a symbol; use one character", quoted(name))
    };
    let is_effect =
        |key: &str| rule.contains_key("switch") && EFFECTS.iter().any(|(effect, _)| *effect == key);
    let keys: Vec<_> = rule
        .iter()
        .map(|(key, value)| (&**key.get_ref(), value.get_ref()))
        .collect();
    if let Some((key, _)) = keys
        .iter()
        .find(|(key, _)| !RULES.contains(key) && !is_effect(key))
    {
        let near = suggestion(
            key,
            RULES
                .into_iter()
                .chain(EFFECTS.map(|(effect, _)| effect))
                .filter(|near| near != key),
        );
        bad_input!(
            "{} is not a rule of this tile; {near}a tile has one of {}",
            quoted(key),
            RULES.join(", ")
        );
    }
    let [(key, value)] = keys
        .into_iter()
        .filter(|(key, _)| !is_effect(key))
        .collect::<Vec<_>>()[..]
    else {
        bad_input!("a tile has exactly one of {}", RULES.join(", "))
    };
    let text = Key::Blocked
        .text_of(datum(value))
        .map_err(|_| Error::input(format!("`{key}` needs a string or a list")))?;
    let meaning = match key {
        "is" => {
            let all = [
                Legend::FLOOR,
                Meaning::None,
                Meaning::Tile(Rule::Fragile.into()),
                Meaning::Start,
                Meaning::Goal,
            ];
            all[choice(
                &text,
                &[
                    ("floor", 0),
                    ("none", 1),
                    ("fragile", 2),
                    ("start", 3),
                    ("goal", 4),
                ],
            )?]
            .clone()
        }
        "bridge" => Meaning::Tile(
            Rule::Bridge {
                bit: bridges.iter().take_while(|&&bridge| bridge != name).count(),
                on: choice(&text, &[("on", true), ("off", false)])?,
            }
            .into(),
        ),
        "switch" => Meaning::Tile(
            Rule::Switch(Switch {
                heavy: choice(&text, &[("soft", false), ("heavy", true)])?,
                effects: effects(rule, bridges)?,
            })
            .into(),
        ),
        "split" => match frame.squares(&text)?[..] {
            [a, b] if (a - b).row.abs() + (a - b).col.abs() > 1 => {
                Meaning::Tile(Rule::Split([a, b]).into())
            }
            _ => bad_input!("`split` needs two squares that are neither the same nor side by side"),
        },
        "needs" => Meaning::Tile(Rule::Needs(text).into()),
        _ => Meaning::Tile(Rule::NeedsBefore(text).into()),
    };
    Ok((symbol, meaning))
}

fn effects(rule: &DeTable, bridges: &[&str]) -> Result<Vec<(usize, Option<bool>)>> {
    let mut effects: Vec<(usize, Option<bool>)> = Vec::new();
    for (list, effect) in EFFECTS {
        let Some(names) = rule.get(list) else {
            continue;
        };
        let names = Key::Blocked
            .text_of(datum(names.get_ref()))
            .map_err(|_| Error::input(format!("`{list}` lists symbols")))?;
        for name in names.split_whitespace() {
            let Some(bit) = bridges.iter().position(|&bridge| bridge == name) else {
                bad_input!(
                    "this switch names {}, which is no bridge; define it with {{ bridge = \"off\" }}",
                    quoted(name)
                )
            };
            if effects.iter().any(|&(known, _)| known == bit) {
                bad_input!(
                    "this switch names the bridge {} twice; keep one",
                    quoted(name)
                );
            }
            effects.push((bit, effect));
        }
    }
    if effects.is_empty() {
        bad_input!("this switch names no bridge; list one under `on`, `off` or `toggle`");
    }
    Ok(effects)
}

/// Checks that what a drawn tile refers to is drawn too.
fn check_on_map(
    meaning: Option<&Meaning>,
    map: &Map,
    rows: &[&str],
    legend: &Legend,
) -> Result<()> {
    let Some(Meaning::Tile(tile)) = meaning else {
        return Ok(());
    };
    match &tile.rules[..] {
        [Rule::Split(cubes)] => {
            let has_tile = |&cube: &_| {
                map.rect().contains(cube)
                    && map.kind(cube.row as usize, cube.col as usize).is_some()
            };
            if !cubes.iter().all(has_tile) {
                bad_input!(
                    "this split sends a cube to a square with no tile; squares are [ROW, COL]"
                );
            }
        }
        [Rule::Switch(switch)] if map.kinds.iter().any(|kind| kind.tile == *tile) => {
            for (&symbol, meaning) in &legend.0 {
                let Meaning::Tile(bridge) = meaning else {
                    continue;
                };
                let Some((bit, _)) = &bridge.bridge() else {
                    continue;
                };
                if switch.effects.iter().any(|(named, _)| named == bit)
                    && !rows.iter().any(|row| row.contains(symbol))
                {
                    bad_input!(
                        "this switch names the bridge `{symbol}`, which is not on the map; draw it or drop it"
                    );
                }
            }
        }
        _ => {}
    }
    Ok(())
}
