//! The tiles that the generator lays, and what each does to a move.
//!
//! The effects are not written here. They are read off the game's own rules, by trying one move of
//! each sort against each tile.

use std::sync::Arc;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::{Offset, Square};
use piecewalk_core::model::board::Board;
use piecewalk_core::model::map::{Kind, Map};
use piecewalk_core::model::piece::{Move, Piece};
use piecewalk_core::model::setup::Setup;
use piecewalk_core::model::tile::{Rule, Switch, Tile};
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::game::Game;
use piecewalk_text::tile_rules;

/// Four counts of 16 bits. A move needs each square once, and a board has fewer than 2^16 of them.
pub type Tally = u64;

const HOLE: Tally = 1;
const FRAGILE: Tally = 1 << 16;
const BRIDGE: Tally = 1 << 32;
/// A move lands on the one switch or does not, so this count is a single bit.
pub const FIRES: Tally = 1 << 48;
/// Only a piece of one square breaks a tile, so this count is a single bit too.
pub const BREAKS: Tally = 1 << 49;
pub const HOLES: Tally = HOLE * 0xffff;
pub const FRAGILES: Tally = FRAGILE * 0xffff;
pub const BRIDGES: Tally = BRIDGE * 0xffff;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Hole,
    Floor,
    Fragile,
    /// Off at the start.
    Bridge,
    /// Soft; it toggles every bridge.
    Switch,
}

impl Cell {
    pub const ALL: [Self; 5] = [
        Self::Hole,
        Self::Floor,
        Self::Fragile,
        Self::Bridge,
        Self::Switch,
    ];

    /// The tile with its symbol, where it is neither a hole nor plain floor.
    fn kind(self) -> Option<Kind> {
        let (symbol, rule) = match self {
            Self::Hole | Self::Floor => return None,
            Self::Fragile => ("!", Rule::Fragile),
            Self::Bridge => ("a", Rule::Bridge { bit: 0, on: false }),
            Self::Switch => (
                "A",
                Rule::Switch(Switch {
                    heavy: false,
                    effects: vec![(0, None)],
                }),
            ),
        };
        Some(Kind {
            symbol: symbol.into(),
            tile: Tile::from(rule),
        })
    }
}

/// Cells in reading order, as a map.
pub fn map(cells: &[Cell], cols: usize) -> Result<Map> {
    let mut map = Map::new(cells.len() / cols, cols)?;
    for cell in Cell::ALL.into_iter().filter(|&cell| cell != Cell::Hole) {
        let is_named = cell == Cell::Bridge && cells.contains(&Cell::Switch);
        map.kinds
            .extend(cell.kind().filter(|_| is_named || cells.contains(&cell)));
        for index in (0..cells.len()).filter(|&index| cells[index] == cell) {
            map.lay(index / cols, index % cols, map.kinds.len() - 1)?;
        }
    }
    Ok(map)
}

pub fn game(piece: Piece, map: Map) -> Result<Game> {
    let tiles = tile_rules::compile(&piece, &map, str::to_string)?;
    let piece = Compiled::new(
        Setup {
            tiles,
            ..Setup::of(piece)
        },
        false,
    );
    Ok(Game::new(Arc::new(piece), Board::drawn(Arc::new(map))))
}

/// What a move does with a square.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contact {
    Passes,
    Lands,
    LandsAlone,
}

impl Contact {
    const ALL: [Self; 3] = [Self::Passes, Self::Lands, Self::LandsAlone];

    /// A piece whose one move, from square 0,0, meets square 0,2 in this way.
    fn probe(self) -> Piece {
        let right = |cols| Offset::new(0, cols);
        let mut piece = Piece::plain(vec![match self {
            Self::Passes => Move {
                clear: vec![right(2)],
                ..Move::leap(right(3))
            },
            _ => Move::leap(right(2)),
        }]);
        if self == Self::Lands {
            piece.poses[0].footprint.push(right(1));
        }
        piece
    }
}

/// For each cell, what it adds to the tally of a move in each contact.
pub type Effects = [[Tally; Contact::ALL.len()]; Cell::ALL.len()];

pub fn effects() -> Result<Effects> {
    let mut effects = Effects::default();
    for cell in Cell::ALL {
        for contact in Contact::ALL {
            effects[cell as usize][contact as usize] = effect(cell, contact)?;
        }
    }
    Ok(effects)
}

fn effect(cell: Cell, contact: Contact) -> Result<Tally> {
    // The last cell is a switch, so that the bridge can be turned on.
    let row = [Cell::Floor, Cell::Floor, cell, Cell::Floor, Cell::Switch];
    let game = game(contact.probe(), map(&row, row.len())?)?;
    let off = game.position_at_start(Square::default());
    let mut on = off.clone();
    on.memory.0[0] = 1;
    let after = |from| game.after(from, &game.table().moves[0], 1, &Budget::default());
    let fragile = if cell == Cell::Fragile { FRAGILE } else { 0 };
    Ok(match (after(&off)?, after(&on)?) {
        (Some(exit), _) if exit.to.memory != off.memory => FIRES,
        (Some(_), _) => fragile,
        (None, Some(_)) => BRIDGE,
        (None, None) if cell == Cell::Hole => HOLE,
        (None, None) => fragile + BREAKS,
    })
}
