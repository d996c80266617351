//! The keys of a query laid over those of its level.

use std::path::Path;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_text::ask::{Ask, choice};
use piecewalk_text::key::{Key, ValueKind};
use piecewalk_text::level::Level;

use super::Query;
use super::typed::Loaded;

#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub query: &'a Query,
    /// What is asked of each instance: `of` in a table or a formula, else the query's own question.
    pub question: Ask,
}

impl<'a> Keys<'a> {
    pub fn new(query: &'a Query) -> Result<Self> {
        let mut keys = Self {
            query,
            question: query.ask,
        };
        if let Some(fault) = &query.fault {
            return Err(fault.clone());
        }
        if Key::Of.suits(query.ask) {
            let questions = [Ask::Solve, Ask::Reach, Ask::Count].map(|ask| (ask.name(), ask));
            keys.question = keys.required(
                Key::Of,
                "name the question: solve, reach or count",
                |text| choice(text, &questions),
            )?;
        }
        for &key in query.values.keys().filter(|&&key| keys.is_given(key)) {
            if !keys.suits(key) {
                let asks: Vec<&str> = key.about().asks.iter().map(|ask| ask.name()).collect();
                bad_input!(
                    "{}: `{}` does not take it; it is for {}",
                    query.label(key),
                    keys.question.name(),
                    asks.join(" and ")
                );
            }
            if matches!(key, Key::Pick | Key::InputFormat) && query.loaded.is_none() {
                bad_input!("{}: it needs a level file to read", query.label(key));
            }
        }
        for group in [Key::Within.rivals(), Key::Board.rivals()] {
            let mut given = group.iter().filter(|&&key| {
                keys.is_given(key) || keys.text(key).is_some_and(|text| text != "false")
            });
            if let Some((&a, &b)) = given.next().zip(given.next()) {
                bad_input!(
                    "{} and {} exclude each other; give one",
                    keys.label(a),
                    keys.label(b)
                );
            }
        }
        Ok(keys)
    }

    fn suits(&self, key: Key) -> bool {
        key.suits(self.query.ask) || key.suits(self.question)
    }

    /// Whether the query itself sets a key. A flag that is `false` is as good as absent.
    pub fn is_given(&self, key: Key) -> bool {
        let is_set = |text: &String| key.about().kind != ValueKind::Flag || text == "true";
        self.query.values.get(&key).is_some_and(is_set)
            || key == Key::Map && self.query.map.is_some()
    }

    pub fn level(&self) -> Option<&'a Level> {
        self.query.loaded.as_ref().map(|loaded| &*loaded.level)
    }

    /// The level, if it is what gives this key.
    pub fn giver(&self, key: Key) -> Option<&'a Loaded> {
        let is_replaced = self.query.values.contains_key(&key)
            || key.rivals().iter().any(|&rival| self.is_given(rival));
        self.query.loaded.as_ref().filter(|loaded| {
            loaded.level.keys.contains_key(&key) && self.suits(key) && !is_replaced
        })
    }

    pub fn text(&self, key: Key) -> Option<&'a str> {
        self.query
            .values
            .get(&key)
            .or_else(|| self.giver(key)?.level.keys.get(&key))
            .map(String::as_str)
    }

    pub fn flag(&self, key: Key) -> bool {
        self.text(key) == Some("true")
    }

    /// Where a path in this key's value counts from.
    pub fn folder(&self, key: Key) -> &'a Path {
        self.giver(key)
            .map_or(Path::new(""), |loaded| &loaded.folder)
    }

    /// The key as an error should name it.
    pub fn label(&self, key: Key) -> String {
        self.giver(key).map_or_else(
            || self.query.label(key),
            |loaded| format!("{}: {}", loaded.place_of(key.name()), key.name()),
        )
    }

    /// Parses a key's value, if it has one, and names the key in any error.
    pub fn read<T>(&self, key: Key, parse: impl FnOnce(&'a str) -> Result<T>) -> Result<Option<T>> {
        self.text(key)
            .map(parse)
            .transpose()
            .map_err(|error| error.at(self.label(key)))
    }

    pub fn required<T>(
        &self,
        key: Key,
        cure: &str,
        parse: impl FnOnce(&'a str) -> Result<T>,
    ) -> Result<T> {
        match self.read(key, parse)? {
            Some(value) => Ok(value),
            None => bad_input!("{} is missing; {cure}", self.query.label(key)),
        }
    }
}
