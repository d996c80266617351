//! Loads the levels and the map that a query names.

use std::path::Path;
use std::sync::Arc;

use piecewalk_core::error::{Result, bad_input, refuse};
use piecewalk_text::key::Key;
use piecewalk_text::level::SYMBOL_KEYS;
use piecewalk_text::level::{self, Level, Reading, SharedTiles};
use piecewalk_text::map::{self, Legend};
use piecewalk_text::number;
use piecewalk_text::source::Source;
use piecewalk_text::words::quoted;

use super::keys::Keys;
use super::map::Map;
use super::request::{Loaded, Query};

impl Query {
    /// One query for each level that `level` and `pick` name, or just this one if it has no `level`.
    pub(crate) fn for_each_level(&self) -> Result<Vec<Self>> {
        let Some(path) = self
            .values
            .get(&Key::Level)
            .filter(|_| self.loaded.is_none())
        else {
            return Ok(vec![self.clone()]);
        };
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        let access = match self.is_level_found {
            true => self.access_from(Path::new("")),
            false => self.access(),
        };
        access.parse_anywhere(path, |source| self.for_levels_in(source, folder))
    }

    pub(crate) fn for_levels_in(&self, source: &Source, folder: &Path) -> Result<Vec<Self>> {
        let levels = self.read_levels(source, folder)?;
        let count = levels.len();
        let pick = self.count(Key::Pick, 1)?;
        if let Some(pick) = pick.filter(|&pick| pick > count) {
            let label = self.label(Key::Pick);
            bad_input!(
                "{label}: {} has no level {pick}; choose from 1 to {count}",
                source.name
            );
        }
        let mut queries = Vec::new();
        for (number, level) in (1..).zip(levels) {
            if pick.is_some_and(|pick| pick != number) {
                continue;
            }
            let mut query = self.clone();
            let is_replaced = |key| self.values.contains_key(&key);
            let marks = level.check_marks(is_replaced);
            marks.map_err(|error| error.at(&source.name))?;
            query.loaded = Some(Loaded {
                level: Arc::new(level),
                file: source.name.clone(),
                folder: folder.into(),
                number: Some(number).filter(|_| count > 1),
            });
            queries.push(query);
        }
        Ok(queries)
    }

    fn read_levels(&self, source: &Source, folder: &Path) -> Result<Vec<Level>> {
        if let Some(root) = self.values.get(&Key::Root)
            && !self.access().locate(root)?.is_dir()
        {
            let label = self.label(Key::Root);
            refuse!(
                File,
                "{label}: {} is no folder; check the path",
                quoted(root)
            );
        }
        let access = self.access_from(folder);
        let open = |path: &str| access.parse_anywhere(path, SharedTiles::read);
        let tiles = self.shared_tiles()?;
        let reading = Reading {
            open: Some(&open),
            ..self.reading(tiles.as_ref())?
        };
        level::read(source, &reading)
    }

    fn shared_tiles(&self) -> Result<Option<SharedTiles>> {
        let path = self.values.get(&Key::TilesFrom);
        let tiles = path.map(|path| self.access().parse(path, SharedTiles::read));
        tiles
            .transpose()
            .map_err(|error| error.at(self.label(Key::TilesFrom)))
    }

    fn reading<'a>(&'a self, tiles: Option<&'a SharedTiles>) -> Result<Reading<'a>> {
        Ok(Reading {
            format: self.values.get(&Key::InputFormat).map(String::as_str),
            legend: self.values.get(&Key::Legend).map(String::as_str),
            tiles,
            cell_width: self.count(Key::CellWidth, 1)?,
            skip_lines: self.count(Key::SkipLines, 0)?,
            open: None,
        })
    }

    /// A key that counts something in a file.
    fn count(&self, key: Key, least: i128) -> Result<Option<usize>> {
        let Some(text) = self.values.get(&key) else {
            return Ok(None);
        };
        let count =
            number::at_least(least, text, &[]).map_err(|error| error.at(self.label(key)))?;
        Ok(Some(usize::try_from(count).unwrap_or(usize::MAX)))
    }
}

/// The query's own map, or else its level's.
pub fn map(keys: &Keys) -> Result<Option<Map>> {
    let query = keys.query;
    if let Some(text) = keys.text(Key::Map).filter(|_| query.map.is_none()) {
        let level = read_map(text, keys)?;
        let marks = level.check_marks(|key| keys.text(key).is_some());
        marks.map_err(keys.blame(Key::Map))?;
        return Ok(Map::of(&level));
    }
    let unused = SYMBOL_KEYS.into_iter().find(|&key| keys.is_given(key));
    if let Some(key) = unused.filter(|_| keys.level().is_none()) {
        bad_input!(
            "{}: it needs a map to read; give a level file, or {} as text",
            query.label(key),
            query.label(Key::Map)
        );
    }
    if let Some(map) = &query.map {
        return Ok(Some(map.clone()));
    }
    let level = keys.level().filter(|_| !keys.is_given(Key::Board));
    Ok(level.and_then(Map::of))
}

fn read_map(text: &str, keys: &Keys) -> Result<Level> {
    let query = keys.query;
    let skip_lines = query.count(Key::SkipLines, 0)?;
    let legend = match keys.level() {
        // A level was read with the query's symbols, and has them all.
        Some(level) => level.legend.clone(),
        None => level::legend(
            Legend::bare(),
            &query.reading(query.shared_tiles()?.as_ref())?,
        )?,
    };
    let Some(path) = text.strip_prefix('@').filter(|path| !path.contains('\n')) else {
        return map::inline(text, &legend, skip_lines);
    };
    // A level's `[tiles]` alone do not reach into another file.
    let legend = if legend.describes_other_maps() {
        legend
    } else {
        Legend::bare()
    };
    let read = |source: &Source| level::bare(source, legend, skip_lines);
    keys.access(Key::Map).parse(path, read)
}
