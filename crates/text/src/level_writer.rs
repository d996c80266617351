//! A level as the text of a level file.

use std::fmt::Write;

use piecewalk_core::math::square::Square;
use piecewalk_core::model::map::{Kind, Map};
use piecewalk_core::model::tile::{Rule, Switch};

use super::level::Level;

fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub fn text(level: &Level) -> String {
    if let Some(text) = &level.toml {
        return format!("{}\n", text.trim_end());
    }
    let mut lines: Vec<String> = level
        .title
        .iter()
        .map(|title| format!("title = {}", string(title)))
        .collect();
    lines.extend(
        level
            .keys
            .iter()
            .map(|(key, value)| format!("{} = {}", key.name(), string(value))),
    );
    lines.extend(level.round_trip.then(|| "round_trip = true".into()));
    lines.extend(level.par.map(|par| format!("par = {par}")));
    lines.extend(level.unique.map(|unique| format!("unique = {unique}")));
    lines.extend(
        level
            .solution
            .iter()
            .map(|route| format!("solution = {}", string(route))),
    );
    if let Some(map) = &level.map {
        // `S` is plain floor, so a start on another tile is given by its key.
        let start = map
            .starts
            .first()
            .copied()
            .filter(|start| map.kind(start.row as usize, start.col as usize) != Some(0));
        lines.extend(start.map(|start| format!("start = [{}, {}]", start.row, start.col)));
        lines.push(format!("map = \"\"\"\n{}\"\"\"", rows(map)));
        let mut kinds: Vec<&Kind> = map.kinds.iter().collect();
        kinds.sort_by_key(|kind| &kind.symbol);
        let tiles: Vec<String> = kinds
            .into_iter()
            .filter_map(|kind| tile(kind, map))
            .collect();
        lines.extend(
            (!tiles.is_empty())
                .then(|| "\n[tiles]".into())
                .into_iter()
                .chain(tiles),
        );
    }
    lines.join("\n") + "\n"
}

fn rows(map: &Map) -> String {
    let mut text = String::new();
    for row in 0..map.rows() {
        for col in 0..map.cols() {
            let square = Some(Square::new(row as i128, col as i128));
            text.push_str(match map.kind(row, col).map(|kind| &map.kinds[kind]) {
                None => "#",
                Some(kind) if kind.tile.is_plain() && square == map.starts.first().copied() => "S",
                Some(kind) if kind.tile.is_plain() && square == map.goals.first().copied() => "G",
                Some(kind) if kind.tile.has(&Rule::Fragile) => "!",
                Some(kind) => &kind.symbol,
            });
        }
        text.push('\n');
    }
    text
}

fn tile(kind: &Kind, map: &Map) -> Option<String> {
    let rule = match kind.tile.rules.first()? {
        Rule::Bridge { on, .. } => format!("bridge = \"{}\"", if *on { "on" } else { "off" }),
        Rule::Switch(switch) => switch_rule(switch, map),
        Rule::Split([a, b]) => format!("split = [[{}, {}], [{}, {}]]", a.row, a.col, b.row, b.col),
        Rule::Needs(poses) => format!("needs = {}", string(poses)),
        Rule::NeedsBefore(poses) => format!("needs_before = {}", string(poses)),
        _ => return None,
    };
    let symbol = kind.symbol.to_string();
    Some(format!(
        "{} = {{ {rule} }}",
        if symbol.chars().all(|c| c.is_ascii_alphanumeric()) {
            symbol
        } else {
            string(&symbol)
        }
    ))
}

fn switch_rule(switch: &Switch, map: &Map) -> String {
    let mut rule = format!(
        "switch = \"{}\"",
        if switch.heavy { "heavy" } else { "soft" }
    );
    for (list, effect) in [("on", Some(true)), ("off", Some(false)), ("toggle", None)] {
        let is_listed = |kind: &&Kind| matches!(kind.tile.bridge(), Some((bit, _)) if switch.effects.contains(&(bit, effect)));
        let names: Vec<String> = map
            .kinds
            .iter()
            .filter(is_listed)
            .map(|kind| string(&kind.symbol.to_string()))
            .collect();
        if !names.is_empty() {
            let _ = write!(rule, ", {list} = [{}]", names.join(", "));
        }
    }
    rule
}
