//! What a painting lacks before it is a level, in a designer's words.

use std::collections::BTreeMap;

use piecewalk_core::error::Result;
use piecewalk_core::model::tile::Rule;
use piecewalk_text::map::Meaning;
use piecewalk_text::painting::{Base, Painting};
use piecewalk_text::words::quoted;

/// A level with no start would begin on 0,0, which no designer means by painting over theirs.
pub const NO_START: &str = "paint a start";

/// How many squares each symbol is drawn on.
type Counts<'a> = BTreeMap<&'a str, usize>;

pub fn missing(base: &Base, painting: &Painting) -> Result<Vec<String>> {
    let legend = base.legend(painting)?;
    let mut counts = Counts::new();
    for symbol in painting.grid.iter().flatten() {
        *counts.entry(symbol).or_default() += 1;
    }
    let drawn = || {
        legend
            .iter()
            .filter(|(symbol, _)| counts.contains_key(symbol))
    };
    let draws = |is_wanted: fn(&Meaning) -> bool| drawn().any(|(_, meaning)| is_wanted(meaning));
    let has_key = |name: &str| base.other_keys().any(|(key, _)| key == name);

    let mut missing = Vec::new();
    if painting.piece.is_empty() {
        missing.push("choose a piece".into());
    }
    if !draws(|meaning| meaning.is_start) && !has_key("start") {
        missing.push(NO_START.into());
    }
    let has_end = has_key("goal") || has_key("round_trip");
    if !draws(|meaning| meaning.is_goal || meaning.has(&Rule::Collect)) && !has_end {
        missing.push("paint a goal".into());
    }
    for (symbol, meaning) in drawn() {
        missing.extend(missing_bridge(&quoted(symbol), meaning, &counts));
        missing.extend(missing_target(&quoted(symbol), meaning, &counts));
    }
    Ok(missing)
}

fn missing_bridge(name: &str, meaning: &Meaning, counts: &Counts) -> Option<String> {
    let switch = meaning.switch.as_ref().filter(|_| !meaning.is_shared())?;
    if switch.effects.is_empty() {
        return Some(format!(
            "the switch {name} works no bridge; paint one, or link it to one"
        ));
    }
    let mut bridges = switch.effects.iter().map(|(bridge, _)| bridge.as_str());
    let absent = quoted(bridges.find(|bridge| !counts.contains_key(bridge))?);
    Some(format!(
        "the switch {name} works the bridge {absent}, which is not on the map"
    ))
}

fn missing_target(name: &str, meaning: &Meaning, counts: &Counts) -> Option<String> {
    let sort = if meaning.split.is_some() {
        "split"
    } else {
        "teleport"
    };
    meaning
        .targets()
        .find_map(|target| match counts.get(target) {
            Some(1) => None,
            None => Some(format!(
                "the {sort} {name} lacks a target; choose where it leads"
            )),
            Some(count) => Some(format!(
                "the {sort} {name} leads to {}, which is on {count} squares; keep one",
                quoted(target)
            )),
        })
}
