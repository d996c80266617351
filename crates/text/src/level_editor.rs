//! Rewrites chosen keys of a level file, and keeps its comments, its order and all else in it.

use piecewalk_core::error::{Error, Result, bad_input};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::level::parts;
use crate::level_file::{SYMBOL_KEYS, is_json};
use crate::level_writer::{Drawing, TileRules};
use crate::source::Source;

/// A level file that is being changed. A key that is set to the value it has is not touched.
pub struct LevelEditor {
    document: DocumentMut,
    /// What stands round this level: a byte-order mark, and the other levels of a stream.
    before: String,
    after: String,
    has_windows_line_ends: bool,
}

impl LevelEditor {
    /// `text` is the file as it is on disk, and may be empty. `number` counts from 1, and picks one
    /// level of a stream.
    pub fn new(name: &str, text: &str, number: usize) -> Result<Self> {
        let source = Source::new(name, text);
        if is_json(&source) {
            bad_input!(
                "{name}: only a TOML level can be rewritten; make one with `piecewalk convert`"
            );
        }
        let parts = parts(&source.text);
        let Some(part) = number.checked_sub(1).and_then(|index| parts.get(index)) else {
            bad_input!(
                "{name} has no level {number}; choose from 1 to {}",
                parts.len()
            )
        };
        let document =
            source.text[part.clone()]
                .parse()
                .map_err(|error: toml_edit::TomlError| {
                    let offset = part.start + error.span().map_or(0, |span| span.start);
                    source.locate(
                        offset,
                        Error::input(
                            "this is not a TOML level file; make one with `piecewalk convert`",
                        ),
                    )
                })?;
        let mark = if text.starts_with('\u{feff}') {
            "\u{feff}"
        } else {
            ""
        };
        Ok(Self {
            document,
            before: format!("{mark}{}", &source.text[..part.start]),
            after: source.text[part.end..].into(),
            has_windows_line_ends: text.contains("\r\n"),
        })
    }

    /// `None` removes the key, here and below.
    pub fn set_par(&mut self, par: Option<u128>) {
        let value =
            |par: u128| i64::try_from(par).map_or_else(|_| par.to_string().into(), Value::from);
        self.set("par", par.map(value));
    }

    /// For `solution`, `piece`, `title` and any other key that takes a string.
    pub fn set_text(&mut self, key: &str, text: Option<&str>) {
        self.set(key, text.map(Value::from));
    }

    /// For `unique`, `round_trip` and any other key that is true or false.
    pub fn set_flag(&mut self, key: &str, flag: Option<bool>) {
        self.set(key, flag.map(Value::from));
    }

    /// Sets `map` and `[tiles]`. A drawing explains all its symbols, so the keys that explained the
    /// old ones go.
    pub fn set_drawing(&mut self, drawing: &Drawing) {
        for key in SYMBOL_KEYS {
            self.set(key.name(), None);
        }
        self.set_map(&drawing.rows);
        self.set_tiles(&drawing.tiles);
    }

    pub fn set_map(&mut self, rows: &[String]) {
        let text = rows.join("\n") + "\n";
        let is_same = match self.document.get("map").and_then(Item::as_value) {
            Some(Value::String(old)) => old.value().lines().eq(rows),
            Some(Value::Array(old)) => old
                .iter()
                .map(Value::as_str)
                .eq(rows.iter().map(|row| Some(&**row))),
            _ => false,
        };
        if !is_same {
            self.set("map", Some(text.into()));
        }
    }

    /// Afterwards `[tiles]` defines just these symbols, less the usual ones.
    pub fn set_tiles(&mut self, tiles: &[TileRules]) {
        let tiles: Vec<&TileRules> = tiles.iter().filter(|tile| !tile.is_usual).collect();
        if !self.document.get("tiles").is_some_and(Item::is_table_like) {
            if tiles.is_empty() {
                return;
            }
            self.document.insert("tiles", Item::Table(Table::new()));
        }
        let Some(table) = self.document["tiles"].as_table_like_mut() else {
            return;
        };
        let symbols: Vec<String> = tiles.iter().map(|tile| tile.symbol.to_string()).collect();
        let mut comments = retain(table, |name| symbols.iter().any(|symbol| symbol == name));
        for (symbol, tile) in symbols.iter().zip(tiles) {
            if !table.get(symbol).is_some_and(Item::is_table_like) {
                table.insert(symbol, Item::Value(InlineTable::new().into()));
            }
            if let Some(item) = table.get_mut(symbol) {
                comments += &set_rules(item, tile);
            }
        }
        self.keep_at_end(&comments);
    }

    fn set(&mut self, key: &str, value: Option<Value>) {
        let table = self.document.as_table_mut();
        let Some(value) = value else {
            let comments = retain(table, |name| name != key);
            return self.keep_at_end(&comments);
        };
        let is_new = !table.contains_key(key);
        replace(table, key, value);
        // A new key reads best above the map, unless the file's opening comment hangs on that.
        let mut order: Vec<String> = table.iter().map(|(name, _)| name.into()).collect();
        let map = order.iter().position(|name| name == "map");
        if let Some(map) = map.filter(|&map| is_new && map > 0) {
            order[map..].rotate_right(1);
            let place = |key: &toml_edit::Key| order.iter().position(|name| name == key.get());
            table.sort_values_by(|first, _, second, _| place(first).cmp(&place(second)));
        }
    }

    fn keep_at_end(&mut self, comments: &str) {
        let trailing = self.document.trailing().as_str().unwrap_or("");
        let trailing = format!("{comments}{trailing}");
        self.document.set_trailing(trailing);
    }

    /// The whole file, with the line ends that it had.
    pub fn text(&self) -> String {
        let text = format!("{}{}{}", self.before, self.document, self.after);
        if self.has_windows_line_ends {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }
}

/// Returns the comments that lost their place.
fn set_rules(item: &mut Item, tile: &TileRules) -> String {
    let Some(table) = item.as_table_like_mut() else {
        return String::new();
    };
    let length = table.len();
    let comments = retain(table, |name| {
        tile.rules.iter().any(|(rule, _)| *rule == name)
    });
    let has_same_rules = table.len() == length && length == tile.rules.len();
    for (name, value) in &tile.rules {
        if let Ok(value) = value.to_string().parse() {
            replace(table, name, value);
        }
    }
    if let Some(table) = item.as_inline_table_mut().filter(|_| !has_same_rules) {
        table.fmt();
    }
    comments
}

/// Sets a value, and keeps the spaces and the comment round the old one.
fn replace(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) if is_same(old, &value) => {}
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

fn is_same(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::String(first), Value::String(second)) => first.value() == second.value(),
        (Value::Integer(first), Value::Integer(second)) => first.value() == second.value(),
        (Value::Boolean(first), Value::Boolean(second)) => first.value() == second.value(),
        (Value::Array(first), Value::Array(second)) => {
            first.len() == second.len()
                && first
                    .iter()
                    .zip(second)
                    .all(|(first, second)| is_same(first, second))
        }
        _ => false,
    }
}

/// Removes the keys that are not wanted. Their comments pass to the next key that stays, and those
/// with no such key are returned.
fn retain(table: &mut dyn TableLike, is_wanted: impl Fn(&str) -> bool) -> String {
    let names: Vec<String> = table.iter().map(|(name, _)| name.into()).collect();
    let mut comments = String::new();
    for name in names {
        let Some((mut key, item)) = table.get_key_value_mut(&name) else {
            continue;
        };
        let above = key
            .leaf_decor()
            .prefix()
            .and_then(|text| text.as_str())
            .unwrap_or("");
        if !is_wanted(&name) {
            let beside = item
                .as_value()
                .and_then(|value| value.decor().suffix()?.as_str());
            let lines = above.lines().chain(beside).map(str::trim);
            comments.extend(
                lines
                    .filter(|line| !line.is_empty())
                    .map(|line| format!("{line}\n")),
            );
            table.remove(&name);
        } else if item.is_value() && !comments.is_empty() {
            let above = std::mem::take(&mut comments) + above;
            key.leaf_decor_mut().set_prefix(above);
        }
    }
    comments
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::levels;

    const LEVEL: &str = r#"# My first level.
title = 'One'   # shown in the menu
# Counted by eye.
par = 3  # too high?
map = """
SAaG
"""

[tiles]
# The gate.
a = {bridge='off'}
A = { switch = "soft", on = ["a"] } # the lever

[meta]
author = "me" # and a friend
"#;

    fn edited(text: &str, edit: impl FnOnce(&mut LevelEditor)) -> String {
        let mut editor = LevelEditor::new("level", text, 1).unwrap();
        edit(&mut editor);
        editor.text()
    }

    fn drawing(text: &str) -> Drawing {
        let level = levels(&Source::new("level", text), None).unwrap().remove(0);
        Drawing::new(level.map.as_ref().unwrap(), &level.legend, 0)
    }

    #[test]
    fn changes_only_the_value() {
        let windows = format!("\u{feff}{}", LEVEL.replace('\n', "\r\n"));
        for text in [LEVEL, &windows] {
            let new = edited(text, |editor| {
                editor.set_par(Some(12));
                editor.set_text("title", Some("One"));
                editor.set_drawing(&drawing(LEVEL));
            });
            assert_eq!(new, text.replace("par = 3", "par = 12"));
        }
    }

    #[test]
    fn a_new_key_goes_above_the_map_and_a_removed_one_leaves_its_comments() {
        let new = edited(LEVEL, |editor| {
            editor.set_text("solution", Some("R R R"));
            editor.set_par(None);
        });
        let lines = "# too high?\nsolution = \"R R R\"";
        assert_eq!(new, LEVEL.replace("par = 3  # too high?", lines));
    }

    #[test]
    fn redraws_the_map_and_its_tiles() {
        let wanted = "map = ['SA~G', '.a..']\n[tiles]\n'~' = { ice = true }\n\
            a = { bridge = 'off' }\nA = { switch = 'heavy', toggle = ['a'] }";
        let new = edited(LEVEL, |editor| editor.set_drawing(&drawing(wanted)));
        let lever =
            "A = { switch = \"heavy\", toggle = [\"a\"] } # the lever\n\"~\" = { ice = true }";
        let expected = LEVEL
            .replace("SAaG", "SA~G\n.a..")
            .replace("A = { switch = \"soft\", on = [\"a\"] } # the lever", lever);
        assert_eq!(new, expected);
        let from_nothing = edited("", |editor| editor.set_drawing(&drawing(wanted)));
        assert_eq!(drawing(&from_nothing).rows, ["SA~G", ".a.."]);
    }

    #[test]
    fn edits_one_level_of_a_stream() {
        let stream = "# level 1\npar = 1\n# level 2\npar = 2\n# level 3\npar = 3\n";
        let mut editor = LevelEditor::new("levels", stream, 2).unwrap();
        editor.set_par(Some(7));
        assert_eq!(editor.text(), stream.replace("par = 2", "par = 7"));
        assert!(LevelEditor::new("levels", stream, 4).is_err());
    }
}
