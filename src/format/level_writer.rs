//! A level as the text of a level file.

use std::fmt::Write;

use super::level::Level;
use crate::model::map::{Kind, Map, Switch, Tile};
use crate::model::square::Square;

fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub fn text(level: &Level) -> String {
    if let Some(text) = &level.toml {
        return format!("{}\n", text.trim_end());
    }
    let mut lines: Vec<String> = level.title.iter().map(|title| format!("title = {}", string(title))).collect();
    lines.extend(level.keys.iter().map(|(key, value)| format!("{} = {}", key.name(), string(value))));
    lines.extend(level.round_trip.then(|| "round_trip = true".into()));
    lines.extend(level.par.map(|par| format!("par = {par}")));
    lines.extend(level.unique.map(|unique| format!("unique = {unique}")));
    lines.extend(level.solution.iter().map(|route| format!("solution = {}", string(route))));
    if let Some(map) = &level.map {
        // `S` is plain floor, so a start on another tile is given by its key.
        let start = map.start.filter(|start| map.kind(start.row as usize, start.col as usize) != Some(0));
        lines.extend(start.map(|start| format!("start = [{}, {}]", start.row, start.col)));
        lines.push(format!("map = \"\"\"\n{}\"\"\"", rows(map)));
        let mut kinds: Vec<&Kind> = map.kinds.iter().collect();
        kinds.sort_by_key(|kind| kind.symbol);
        let tiles: Vec<String> = kinds.into_iter().filter_map(|kind| tile(kind, map)).collect();
        lines.extend((!tiles.is_empty()).then(|| "\n[tiles]".into()).into_iter().chain(tiles));
    }
    lines.join("\n") + "\n"
}

fn rows(map: &Map) -> String {
    let mut text = String::new();
    for row in 0..map.rows() {
        for col in 0..map.cols() {
            let square = Some(Square::new(row as i128, col as i128));
            text.push(match map.kind(row, col).map(|kind| &map.kinds[kind]) {
                None => '#',
                Some(Kind { tile: Tile::Floor, .. }) if square == map.start => 'S',
                Some(Kind { tile: Tile::Floor, .. }) if square == map.goal => 'G',
                Some(Kind { tile: Tile::Fragile, .. }) => '!',
                Some(kind) => kind.symbol,
            });
        }
        text.push('\n');
    }
    text
}

fn tile(kind: &Kind, map: &Map) -> Option<String> {
    let rule = match &kind.tile {
        Tile::Floor | Tile::Fragile => return None,
        Tile::Bridge { on, .. } => format!("bridge = \"{}\"", if *on { "on" } else { "off" }),
        Tile::Switch(switch) => switch_rule(switch, map),
        Tile::Split([a, b]) => format!("split = [[{}, {}], [{}, {}]]", a.row, a.col, b.row, b.col),
        Tile::Needs(poses) => format!("needs = {}", string(poses)),
        Tile::NeedsBefore(poses) => format!("needs_before = {}", string(poses)),
    };
    let symbol = kind.symbol.to_string();
    Some(format!("{} = {{ {rule} }}", if kind.symbol.is_ascii_alphanumeric() { symbol } else { string(&symbol) }))
}

fn switch_rule(switch: &Switch, map: &Map) -> String {
    let mut rule = format!("switch = \"{}\"", if switch.heavy { "heavy" } else { "soft" });
    for (list, effect) in [("on", Some(true)), ("off", Some(false)), ("toggle", None)] {
        let is_listed =
            |kind: &&Kind| matches!(kind.tile, Tile::Bridge { bit, .. } if switch.effects.contains(&(bit, effect)));
        let names: Vec<String> =
            map.kinds.iter().filter(is_listed).map(|kind| string(&kind.symbol.to_string())).collect();
        if !names.is_empty() {
            let _ = write!(rule, ", {list} = [{}]", names.join(", "));
        }
    }
    rule
}
