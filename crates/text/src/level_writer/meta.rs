//! A designer's own data, from JSON to TOML and back. Numbers keep the digits that they were typed
//! with, and what the other form cannot hold is refused.

use num_bigint::BigInt;
use piecewalk_core::error::{Error, Result, bad_input};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use toml::de::{DeTable, DeValue};

use crate::level::Level;
use crate::source::Source;
use crate::words::quoted;

/// TOML's parser refuses much more.
const MAX_DEPTH: usize = 32;

/// The level's `meta` as a JSON object, if it has one.
pub fn as_json(level: &Level) -> Result<Option<String>> {
    let Some(text) = &level.toml else {
        return Ok(level.json_meta.clone());
    };
    let document =
        DeTable::parse(text).map_err(|_| Error::bug("a level could not be read again"))?;
    let meta = document.get_ref().get("meta");
    let json = meta.map(|meta| json_value(meta.get_ref())).transpose();
    json.map_err(|error| error.at("meta"))
}

fn json_value(value: &DeValue) -> Result<String> {
    Ok(match value {
        DeValue::String(text) => Json::from(&**text).to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(date) => Json::from(date.to_string()).to_string(),
        DeValue::Integer(number) => {
            let whole = BigInt::parse_bytes(number.as_str().as_bytes(), number.radix());
            let unread = || Error::input(format!("{number} is no whole number; mend it"));
            whole.ok_or_else(unread)?.to_string()
        }
        DeValue::Float(number) if number.as_str().contains('n') => {
            bad_input!("JSON has no number {number}; write it as a string")
        }
        DeValue::Float(number) => number.as_str().trim_start_matches('+').into(),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| json_value(item.get_ref()));
            format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(","))
        }
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(name, _)| name.span().start);
            let mut members = Vec::new();
            for (name, value) in entries {
                let name = Json::from(&**name.get_ref());
                members.push(format!("{name}:{}", json_value(value.get_ref())?));
            }
            format!("{{{}}}", members.join(","))
        }
    })
}

/// The lines under `[meta]` that a JSON object becomes.
pub fn toml_lines(json: &str) -> Result<Vec<String>> {
    let source = Source::new("meta", json);
    toml_entries(&source.text, &source, 1)
}

fn toml_entries(object: &str, source: &Source, depth: usize) -> Result<Vec<String>> {
    let mut entries = Vec::new();
    for (name, value) in source.json_members(object)? {
        let value = toml_value(value, source, depth + 1)?;
        entries.push(format!("{} = {value}", toml_edit::Key::new(name)));
    }
    Ok(entries)
}

fn toml_value(json: &str, source: &Source, depth: usize) -> Result<String> {
    let is_fraction = json.contains(['.', 'e', 'E']) && json.parse().is_ok_and(f64::is_finite);
    Ok(match json.as_bytes().first() {
        _ if depth > MAX_DEPTH => bad_input!("meta: it nests too deeply for TOML; give --to json"),
        Some(b'"') => toml::Value::from(source.json::<String>(json)?).to_string(),
        Some(b'{') => format!("{{ {} }}", toml_entries(json, source, depth)?.join(", ")),
        Some(b'[') => {
            let items = source.json::<Vec<&RawValue>>(json)?.into_iter();
            let items = items.map(|item| toml_value(item.get(), source, depth + 1));
            format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(", "))
        }
        Some(b't' | b'f') => json.into(),
        _ if is_fraction || json.parse::<i64>().is_ok() => json.into(),
        _ => bad_input!(
            "meta: TOML cannot hold {}; write it as a string, or give --to json",
            quoted(json)
        ),
    })
}
