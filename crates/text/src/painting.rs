//! A level as the editor holds it: symbols and rules that need not make a valid level yet.
//!
//! A painting keeps the symbols of its file, and is always written over that file's text. So the
//! keys that explain the symbols stay true, and all else in the file stays as it was typed.

use std::collections::BTreeMap;

use piecewalk_core::error::{Error, Result, bad_input, over_limit};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::tile::Rule;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::key::Key;
use crate::level::{self, Level, Opener, Reading, SharedTiles};
use crate::level_editor::LevelEditor;
use crate::level_file::{self, EFFECTS, SYMBOL_KEYS};
use crate::map::{Definer, Legend, Meaning, steering};
use crate::source::Source;

/// The most rows and columns of a painting.
const LONGEST_SIDE: usize = 256;
const NEW_ROWS: usize = 8;
const NEW_COLS: usize = 12;
const NEW_PIECE: &str = "block:1x1x2";
/// The keys that a painting holds. The first two make its grid.
const OWN_KEYS: [&str; 8] = [
    "map",
    "tiles",
    "title",
    "piece",
    "end_pose",
    "unique",
    "allowance",
    "numbers",
];
const CLAIMS: [&str; 2] = ["par", "solution"];
/// The rules that are written first, since they say what a tile is.
const LEADING_RULES: [&str; 3] = ["is", "bridge", "switch"];

/// The rules of each symbol.
pub type Tiles = BTreeMap<String, Table>;

/// The `[tiles]` of a file, whatever else is wrong with it.
pub fn own_tiles(text: &str) -> Option<Tiles> {
    let mut keys: Table = Source::new("", text).text.parse().ok()?;
    keys.remove("tiles")?.try_into().ok()
}

/// An empty text stands for a key that is absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Painting {
    /// The symbol of each square.
    pub grid: Vec<Vec<String>>,
    /// The level's own `[tiles]`.
    pub tiles: Tiles,
    pub title: String,
    pub piece: String,
    pub end_pose: String,
    pub unique: bool,
    pub allowance: String,
    /// What the numbers on the map are.
    pub numbers: String,
}

/// The text that a painting is read from and written over. It is empty for a new level.
pub struct Base<'a> {
    name: &'a str,
    text: &'a str,
    open: Opener<'a>,
    keys: Table,
    /// The symbols that have a meaning without the level's own `[tiles]`.
    pub inherited: Legend,
}

impl<'a> Base<'a> {
    pub fn new(name: &'a str, text: &'a str, open: Opener<'a>) -> Result<Self> {
        LevelEditor::new(name, text, 1)?;
        let source = Source::new(name, text);
        if level::parts(&source.text).len() > 1 {
            bad_input!("this file holds several levels; give each a file of its own");
        }
        let keys = source.text.parse::<Table>();
        let mut base = Self {
            name,
            text,
            open,
            keys: keys.map_err(|error| source.toml_error(&error))?,
            inherited: Legend::default(),
        };
        let symbol_keys = base.only(&["legend", "tiles_from", "cell_width", "no_files"]);
        base.inherited = base.level(symbol_keys, &Legend::default())?.legend;
        if let Some((group, _)) = base.inherited.groups().next() {
            bad_input!(
                "legend: the editor cannot paint with `{group}`; give each symbol its own entry"
            );
        }
        Ok(base)
    }

    pub fn painting(&self) -> Result<Painting> {
        let mut painting = self.without_grid()?;
        match self.keys.get("map") {
            Some(map) => painting.grid = self.grid(map, &self.legend(&painting)?)?,
            None if self.keys.is_empty() => {
                painting.grid = vec![vec!["#".into(); NEW_COLS]; NEW_ROWS];
                painting.piece = NEW_PIECE.into();
            }
            None => bad_input!("this file has no `map`, so there is nothing to paint"),
        }
        Ok(painting)
    }

    /// The keys that a painting does not hold, with their values.
    pub fn other_keys(&self) -> impl Iterator<Item = (&str, &Value)> {
        let keys = self.keys.iter().map(|(key, value)| (key.as_str(), value));
        keys.filter(|(key, _)| !OWN_KEYS.contains(key))
    }

    /// Every symbol that a painting may draw. Its links are not checked.
    pub fn legend(&self, painting: &Painting) -> Result<Legend> {
        let is_unwired = |rules: &Table| {
            rules.contains_key("switch")
                && !EFFECTS.iter().any(|(list, _)| rules.contains_key(*list))
        };
        let mut tiles = Table::new();
        for (symbol, rules) in &painting.tiles {
            let mut rules = rules.clone();
            // The reader wants a switch to name something. That is taken away again below.
            if is_unwired(&rules) {
                rules.insert("toggle".into(), "?".into());
            }
            tiles.insert(symbol.clone(), rules.into());
        }
        let mut document = self.only(&["origin"]);
        document.insert("tiles".into(), tiles.into());
        let SharedTiles(own) = SharedTiles::read(&self.source(&document))?;
        let role = (!painting.numbers.is_empty()).then(|| steering::role(&painting.numbers));
        let mut legend = self.inherited.clone().with_numbers(role.transpose()?);
        for (symbol, meaning) in own.iter() {
            let mut meaning = meaning.clone();
            if let Definer::SharedTiles(line) = meaning.definer {
                meaning.definer = Definer::OwnTiles(line);
            }
            if painting.tiles.get(symbol).is_some_and(is_unwired) {
                meaning
                    .switch
                    .iter_mut()
                    .for_each(|switch| switch.effects.clear());
            }
            legend.define(symbol, meaning);
        }
        Ok(legend)
    }

    /// The file, with just those parts rewritten in which the painting differs from it.
    pub fn rewritten(&self, painting: &Painting) -> Result<LevelEditor> {
        let old = self.without_grid()?;
        let mut editor = LevelEditor::new(self.name, self.text, 1)?;
        for (key, old, new) in [
            ("title", &old.title, &painting.title),
            ("piece", &old.piece, &painting.piece),
            ("end_pose", &old.end_pose, &painting.end_pose),
            ("numbers", &old.numbers, &painting.numbers),
        ] {
            if new != old {
                editor.set_text(key, Some(new.as_str()).filter(|new| !new.is_empty()));
            }
        }
        if painting.allowance != old.allowance {
            editor.set_number("allowance", &painting.allowance);
        }
        if painting.unique != old.unique {
            editor.set_flag("unique", painting.unique.then_some(true));
        }
        self.rewrite_map(painting, &mut editor)?;
        editor.retain_tiles(|symbol| painting.tiles.contains_key(symbol));
        for (symbol, rules) in &painting.tiles {
            if old.tiles.get(symbol) != Some(rules) {
                let rules = rules.iter().map(|(name, value)| (&**name, value.clone()));
                let mut rules: Vec<(&str, Value)> = rules.collect();
                rules.sort_by_key(|(name, _)| !LEADING_RULES.contains(name));
                editor.set_tile(symbol, &rules);
            }
        }
        Ok(editor)
    }

    /// The level that `rewritten` would give, but with no claims. It is quicker, since it keeps no text.
    pub fn unwritten(&self, painting: &Painting) -> Result<Level> {
        let mut document = self.keys.clone();
        document.retain(|key, _| !OWN_KEYS.contains(&key) && !CLAIMS.contains(&key));
        for (key, text) in [
            ("piece", &painting.piece),
            ("end_pose", &painting.end_pose),
            ("allowance", &painting.allowance),
            ("numbers", &painting.numbers),
        ] {
            document.extend((!text.is_empty()).then(|| (key.into(), text.as_str().into())));
        }
        let tiles = painting.tiles.iter();
        let tiles = tiles.map(|(symbol, rules)| (symbol.clone(), Value::from(rules.clone())));
        document.insert("tiles".into(), Table::from_iter(tiles).into());
        // Rows of text are read several times as fast as lists, where they can mean nothing else.
        let is_plain = |symbol: &String| symbol.len() == 1 && !symbol.trim().is_empty();
        let has_symbol_keys = SYMBOL_KEYS
            .iter()
            .any(|key| document.contains_key(key.name()));
        let mut symbols = painting.grid.iter().flatten().chain(painting.tiles.keys());
        let map = match !has_symbol_keys && symbols.all(is_plain) {
            true => Vec::from_iter(painting.grid.iter().map(|row| row.concat()))
                .join("\n")
                .into(),
            false => painting.grid.clone().into(),
        };
        document.insert("map".into(), map);
        self.level(document, &Legend::default())
    }

    /// Takes the plainest spelling of the map that reads back as the painting's grid.
    fn rewrite_map(&self, painting: &Painting, editor: &mut LevelEditor) -> Result<()> {
        let legend = self.legend(painting)?;
        let is_true = |map: &Value| {
            self.grid(map, &legend)
                .is_ok_and(|grid| grid == painting.grid)
        };
        if self.keys.get("map").is_some_and(is_true) {
            return Ok(());
        }
        let gap = if legend.numbers().is_some() { " " } else { "" };
        let rows: Vec<String> = painting.grid.iter().map(|row| row.join(gap)).collect();
        if is_true(&rows.join("\n").into()) {
            editor.set_map(&rows);
        } else if self.grid(&painting.grid.clone().into(), &legend)? == painting.grid {
            editor.set_grid(&painting.grid);
        } else {
            bad_input!("the map is no rectangle of its own symbols; load the level again");
        }
        Ok(())
    }

    fn without_grid(&self) -> Result<Painting> {
        let [_, _, settings @ ..] = OWN_KEYS;
        let document = self.only(&settings);
        let level = self.level(document, &Legend::default())?;
        let text = |key| level.keys.get(&key).cloned().unwrap_or_default();
        let tiles = self.keys.get("tiles").cloned().map(Value::try_into);
        let misplaced = |_| Error::input("[tiles] holds more than tiles; put keys above it");
        Ok(Painting {
            grid: Vec::new(),
            tiles: tiles.transpose().map_err(misplaced)?.unwrap_or_default(),
            piece: text(Key::Piece),
            end_pose: text(Key::EndPose),
            unique: level.unique == Some(true),
            allowance: text(Key::Allowance),
            numbers: level
                .legend
                .numbers()
                .map_or("", steering::role_name)
                .into(),
            title: level.title.unwrap_or_default(),
        })
    }

    /// The symbols of a map, as the reader of levels cuts it. Each symbol gets a price in place of
    /// its rules, which makes it a kind of its own that needs no other.
    fn grid(&self, map: &Value, legend: &Legend) -> Result<Vec<Vec<String>>> {
        let mut priced = Legend::default();
        for (symbol, meaning) in legend.iter() {
            let is_blank = meaning.is_hole && symbol.trim().is_empty();
            let stand_in = Meaning {
                is_hole: is_blank,
                rules: Vec::from_iter((!is_blank).then_some(Rule::Price(1))),
                definer: meaning.definer.clone(),
                ..Meaning::default()
            };
            priced.define(symbol, stand_in);
        }
        let mut document = self.only(&["cell_width", "skip_lines"]);
        if let Some(role) = legend.numbers() {
            document.insert("numbers".into(), steering::role_name(role).into());
        }
        document.insert("map".into(), map.clone());
        let level = self.level(document, &priced)?;
        let map = level.map.ok_or_else(|| Error::bug("a map was lost"))?;
        if map.rows().max(map.cols()) > LONGEST_SIDE {
            over_limit!("the editor takes maps of up to {LONGEST_SIDE} squares a side");
        }
        let is_hole = |symbol: &&str| legend.get(symbol).is_some_and(|meaning| meaning.is_hole);
        let blank = ["#", "*", " "].into_iter().find(is_hole).unwrap_or("");
        let symbol = |row, col| match map.kind(row, col) {
            Some(kind) if map.kinds[kind].tile.number_role().is_some() => map
                .number_at(Square::new(row as i128, col as i128))
                .to_string(),
            Some(kind) => map.kinds[kind].symbol.clone(),
            None => blank.into(),
        };
        let row = |row| (0..map.cols()).map(|col| symbol(row, col)).collect();
        Ok((0..map.rows()).map(row).collect())
    }

    fn only(&self, keys: &[&str]) -> Table {
        let entry = |&key: &&str| Some((key.to_string(), self.keys.get(key)?.clone()));
        keys.iter().filter_map(entry).collect()
    }

    fn source(&self, document: &Table) -> Source {
        Source::new(self.name, document.to_string())
    }

    fn level(&self, document: Table, overrides: &Legend) -> Result<Level> {
        let reading = Reading {
            open: Some(self.open),
            ..Reading::default()
        };
        level_file::read(&self.source(&document), &reading, overrides)
    }
}
