//! What a symbol stands for, before any map has been drawn with it.

use std::sync::Arc;

use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::tile::Rule;

use crate::source::Source;

/// The default is plain floor. Rules that name other symbols keep those names, because only a
/// map tells which squares and bridges they are.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    /// The `?` of a sketch: floor, with a kind of its own so that it can be found.
    pub is_blank: bool,
    pub is_hole: bool,
    pub is_pit: bool,
    pub is_start: bool,
    pub is_goal: bool,
    pub is_fragile: bool,
    pub is_ice: bool,
    pub is_collected: bool,
    pub crumbles: bool,
    pub needs: Option<String>,
    pub needs_before: Option<String>,
    pub cost: Option<u64>,
    /// Whether the bridge starts on.
    pub bridge: Option<bool>,
    pub switch: Option<Wiring>,
    pub split: Option<[Place; 2]>,
    /// The symbol of the target.
    pub teleport: Option<String>,
    pub definer: Definer,
}

/// A switch, with its bridges by symbol.
#[derive(Clone, Debug)]
pub struct Wiring {
    pub heavy: bool,
    /// Each bridge with what it is set to; `None` toggles it.
    pub effects: Vec<(String, Option<bool>)>,
}

#[derive(Clone, Debug)]
pub enum Place {
    Square(Square),
    /// The one square that is drawn with this symbol.
    Symbol(String),
}

/// Who gave a symbol its meaning.
#[derive(Clone, Debug, Default)]
pub enum Definer {
    /// The format of the file.
    #[default]
    Format,
    /// The `legend` key.
    Legend,
    /// A `tiles_from` file, of which any one map may use only a part.
    SharedTiles(Line),
    /// The level's own `[tiles]`.
    OwnTiles(Line),
}

/// Where in a file a tile is defined.
#[derive(Clone, Debug)]
pub struct Line {
    pub source: Arc<Source>,
    pub offset: usize,
}

impl Meaning {
    /// The words of a `legend`.
    pub const WORDS: [&str; 9] = [
        "floor", "none", "fragile", "start", "goal", "ice", "pit", "collect", "crumbles",
    ];

    /// Adds what one of `WORDS` says.
    pub fn with(mut self, word: &str) -> Self {
        match word {
            "none" => self.is_hole = true,
            "fragile" => self.is_fragile = true,
            "start" => self.is_start = true,
            "goal" => self.is_goal = true,
            "ice" => self.is_ice = true,
            "pit" => self.is_pit = true,
            "collect" => self.is_collected = true,
            "crumbles" => self.crumbles = true,
            _ => debug_assert_eq!(word, "floor"),
        }
        self
    }

    /// Refuses a meaning that has both no floor and something that needs floor. `says_floor` is
    /// whether the word `floor` was among those that made it.
    pub fn checked(self, says_floor: bool) -> Result<Self> {
        let is_marked = self.is_start || self.is_goal;
        let rules = self.own_rules();
        let has_rule = self.has_links() || rules.iter().any(|rule| *rule != Rule::Pit);
        let needs_floor = says_floor || is_marked || has_rule;
        if self.is_hole && (needs_floor || self.is_pit) {
            bad_input!("`none` has no floor, so it combines with nothing; keep one meaning");
        }
        if self.is_pit && needs_floor {
            bad_input!("`pit` has no floor, so it combines with nothing; keep one meaning");
        }
        Ok(self)
    }

    /// The rules that name no other symbol.
    pub fn own_rules(&self) -> Vec<Rule> {
        let rules = [
            self.is_fragile.then_some(Rule::Fragile),
            self.is_pit.then_some(Rule::Pit),
            self.is_ice.then_some(Rule::Ice),
            self.is_collected.then_some(Rule::Collect),
            self.crumbles.then_some(Rule::Crumbles),
            self.needs.clone().map(Rule::Needs),
            self.needs_before.clone().map(Rule::NeedsBefore),
            self.cost.map(Rule::Price),
        ];
        rules.into_iter().flatten().collect()
    }

    fn has_links(&self) -> bool {
        self.bridge.is_some()
            || self.switch.is_some()
            || self.split.is_some()
            || self.teleport.is_some()
    }

    pub fn has_rules(&self) -> bool {
        self.is_blank || self.has_links() || !self.own_rules().is_empty()
    }

    /// The symbols whose square this tile sends a piece to.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        let cubes = self.split.iter().flatten();
        let cubes = cubes.filter_map(|place| match place {
            Place::Symbol(symbol) => Some(symbol.as_str()),
            Place::Square(_) => None,
        });
        cubes.chain(self.teleport.as_deref())
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.definer, Definer::SharedTiles(_))
    }

    /// An error that shows where this meaning was given.
    pub fn fault(&self, message: impl Into<String>) -> Error {
        let error = Error::input(message);
        match &self.definer {
            Definer::Format => error,
            Definer::Legend => error.at("legend"),
            Definer::SharedTiles(line) | Definer::OwnTiles(line) => {
                line.source.locate(line.offset, error)
            }
        }
    }
}
