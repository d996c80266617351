//! Loads the levels and the map that a query names.

use std::path::Path;
use std::sync::Arc;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::model::map::Map;
use piecewalk_text::key::Key;
use piecewalk_text::level::{self, Level};
use piecewalk_text::map::Legend;
use piecewalk_text::number;
use piecewalk_text::source::Source;

use super::keys::Keys;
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
        self.access()
            .parse(path, |source| self.for_levels_in(source, folder))
    }

    pub(crate) fn for_levels_in(&self, source: &Source, folder: &Path) -> Result<Vec<Self>> {
        let format = self.values.get(&Key::InputFormat).map(String::as_str);
        let levels = level::levels(source, format)?;
        let count = levels.len();
        let pick = self
            .values
            .get(&Key::Pick)
            .map(|text| number::at_least(1, text, &[]));
        let pick = pick
            .transpose()
            .map_err(|error| error.at(self.label(Key::Pick)))?;
        if let Some(pick) = pick.filter(|&pick| pick > count as u128) {
            let label = self.label(Key::Pick);
            bad_input!(
                "{label}: {} has no level {pick}; choose from 1 to {count}",
                source.name
            );
        }
        let is_picked =
            |(number, _): &(usize, Level)| pick.is_none_or(|pick| pick == *number as u128);
        let query = |(number, level): (usize, Level)| {
            let loaded = Loaded {
                level: Arc::new(level),
                file: source.name.clone(),
                folder: folder.into(),
                number: Some(number).filter(|_| count > 1),
            };
            Self {
                loaded: Some(loaded),
                ..self.clone()
            }
        };
        Ok((1..).zip(levels).filter(is_picked).map(query).collect())
    }
}

/// The query's own map, or else its level's.
pub fn map(keys: &Keys) -> Result<Option<Arc<Map>>> {
    if let Some(map) = &keys.query.map {
        return Ok(Some(map.0.clone()));
    }
    let Some(text) = keys.text(Key::Map) else {
        let level = keys.level().filter(|_| !keys.is_given(Key::Board));
        return Ok(level.and_then(|level| level.map.clone()));
    };
    if let Some(path) = text.strip_prefix('@').filter(|path| !path.contains('\n')) {
        let mut levels = keys
            .access(Key::Map)
            .parse(path, |source| level::levels(source, Some("map")))?;
        return Ok(levels.pop().and_then(|level| level.map));
    }
    let legend = keys
        .level()
        .map_or_else(Legend::bare, |level| level.legend.clone());
    Ok(Some(super::map::Map::with_legend(text, &legend)?.0))
}
