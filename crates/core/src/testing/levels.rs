//! Seeded random levels in which every sort of tile meets every other, for tests.

use std::sync::Arc;

use crate::budget::Budget;
use crate::math::region::Region;
use crate::math::square::{Rect, Square};
use crate::model::axis::Axis;
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::model::map::{Kind, Map};
use crate::model::tile::{Rule, Switch, Tile};
use crate::rules::compiled::Compiled;
use crate::rules::game::Game;
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;
use crate::testing::setup;

pub const PIECES: &[&str] = &[
    "wazir",
    "knight",
    "horse",
    "rook",
    "block:1x1x2",
    "block:1x1x2",
    "block:1x2x3",
    "steps:1,0 0,1 0,0 -1,-1",
];

/// Random numbers from a seed.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        usize::try_from(self.0 >> 33).unwrap() % bound
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn square(&mut self, rect: Rect) -> Square {
        let mut along = |side: i128| self.below(side.try_into().unwrap()) as i128;
        rect.min + Square::new(along(rect.rows()), along(rect.cols()))
    }
}

/// `bridges` sets the width of a key: only the last three are drawn.
pub fn level(piece: &str, bridges: usize, seed: u64) -> (Problem, Goal) {
    let mut dice = Dice(seed);
    loop {
        let map = map(piece == "block:1x1x2" && dice.one_in(3), bridges, &mut dice);
        let rect = map.rect();
        let mut axis = |length| match dice.one_in(4) {
            true => Axis::Wrapped { length },
            false => Axis::sized(length),
        };
        let axes = [axis(rect.rows()), axis(rect.cols())];
        let mut setup = setup(piece);
        if dice.one_in(4) {
            setup.pose_prices[0] = Some(dice.below(3) as u64);
        }
        let piece = Arc::new(Compiled::new(setup, Purpose::States));
        let game = Game::new(piece, Board::new(axes).with_map(Some(Arc::new(map))));
        let mut region =
            || Region::new((0..1 + dice.below(2)).map(|_| Rect::at(dice.square(rect))));
        let goal = Goal::Among(region());
        if let Some(problem) = Problem::among(game, region(), &Budget::default()).unwrap() {
            return (problem, goal);
        }
    }
}

fn map(splits: bool, bridges: usize, dice: &mut Dice) -> Map {
    let mut map = Map::new(3 + dice.below(2), 3 + dice.below(3)).unwrap();
    let rect = map.rect();
    let add = |map: &mut Map, rules: Vec<Rule>| {
        let symbol = map.kinds.len().to_string();
        map.kinds.push(Kind {
            symbol,
            tile: Tile { rules },
        });
        map.kinds.len() - 1
    };
    for bit in 0..bridges {
        add(
            &mut map,
            vec![Rule::Bridge {
                bit,
                on: dice.one_in(2),
            }],
        );
    }
    let plain = [rect.min, rect.max];
    let ice_chances = if splits {
        usize::MAX
    } else {
        1 + dice.below(6)
    };
    for square in rect.squares() {
        let (row, col) = rect.local(square);
        let mut rules = match dice.below(24) {
            _ if plain.contains(&square) => Vec::new(),
            0 => continue,
            1..=4 => {
                map.lay(row, col, bridges - dice.below(3)).unwrap();
                continue;
            }
            5..=8 => vec![Rule::Switch(switch(bridges, dice))],
            9 if dice.one_in(2) => vec![Rule::Price(dice.below(4) as u64)],
            10..=12 if splits => vec![Rule::Split(plain)],
            _ if splits => Vec::new(),
            10 => vec![Rule::Pit],
            11 => vec![Rule::Collect],
            12 | 13 => vec![Rule::Crumbles],
            14 => vec![Rule::Teleport(plain[dice.below(2)])],
            _ => Vec::new(),
        };
        if rules != [Rule::Pit] && dice.one_in(ice_chances) {
            rules.push(Rule::Ice);
        }
        let kind = if rules.is_empty() {
            0
        } else {
            add(&mut map, rules)
        };
        map.lay(row, col, kind).unwrap();
    }
    map
}

fn switch(bridges: usize, dice: &mut Dice) -> Switch {
    let heavy = dice.one_in(3);
    let count = 1 + dice.below(2);
    let effect = |_| {
        let bit = bridges - 1 - dice.below(3);
        (bit, [None, Some(true), Some(false)][dice.below(3)])
    };
    Switch {
        heavy,
        effects: (0..count).map(effect).collect(),
    }
}
