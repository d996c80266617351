//! What a square does beyond bearing the piece.

use crate::math::square::Square;

/// A tile with no rules.
pub static PLAIN_FLOOR: Tile = Tile { rules: Vec::new() };

/// Rules combine, but a tile has each sort of rule at most once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Cannot bear a piece that covers it alone.
    Fragile,
    /// Floor while bridge number `bit` is on. `on` tells how it starts.
    Bridge {
        bit: usize,
        on: bool,
    },
    Switch(Switch),
    /// Sends the two cubes of a 1x1x2 block to these squares.
    Split([Square; 2]),
    /// May be landed on only in the poses that this text names.
    Needs(String),
    /// May be landed on only from the poses that this text names.
    NeedsBefore(String),
    /// A piece that lands wholly on ice slides on.
    Ice,
    /// No floor, but it does not stop a slide.
    Pit,
    /// Must have been under the piece before a route may end.
    Collect,
    /// Loses its floor when the piece leaves it.
    Crumbles,
    /// Moves a piece that lands on it alone to this square.
    Teleport(Square),
    /// The price of ending a move on it.
    Price(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub heavy: bool,
    /// Bridges by number, each with what it is set to; `None` toggles it.
    pub effects: Vec<(usize, Option<bool>)>,
}

/// Defines a method that gives the data of one sort of rule, if the tile has that rule.
macro_rules! rule_data {
    ($name:ident -> $data:ty: $pattern:pat => $value:expr) => {
        #[inline]
        pub fn $name(&self) -> Option<$data> {
            self.rules.iter().find_map(|rule| match rule {
                $pattern => Some($value),
                _ => None,
            })
        }
    };
}

impl Tile {
    pub fn is_plain(&self) -> bool {
        self.rules.is_empty()
    }

    #[inline]
    pub fn has(&self, rule: &Rule) -> bool {
        self.rules.contains(rule)
    }

    pub fn is_pit(&self) -> bool {
        self.has(&Rule::Pit)
    }

    rule_data!(bridge -> (usize, bool): Rule::Bridge { bit, on } => (*bit, *on));
    rule_data!(switch -> &Switch: Rule::Switch(switch) => switch);
    rule_data!(split -> [Square; 2]: Rule::Split(cubes) => *cubes);
    rule_data!(needs -> &str: Rule::Needs(poses) => poses.as_str());
    rule_data!(needs_before -> &str: Rule::NeedsBefore(poses) => poses.as_str());
    rule_data!(teleport -> Square: Rule::Teleport(target) => *target);
    rule_data!(price -> u64: Rule::Price(price) => *price);
}

impl From<Rule> for Tile {
    fn from(rule: Rule) -> Self {
        Self { rules: vec![rule] }
    }
}
