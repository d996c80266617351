//! Why a move is not legal, and why a position on the goal is no win, in a player's words.

use piecewalk_core::math::square::{Offset, Square};
use piecewalk_core::model::goal::Goal;
use piecewalk_core::model::tile::Rule;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::game::Game;
use piecewalk_core::rules::move_table::{MoveRule, Need};
use piecewalk_core::rules::position::{Memory, Position};
use piecewalk_text::words::counted;

use crate::meanings;

pub const FENCE: &str = "That leaves the part of the board that is in play.";

/// For one step of a whole piece, which the game has refused.
pub fn of_move(game: &Game, from: &Position, rule: &MoveRule) -> String {
    let square = from.square() + rule.step;
    let is_unmet = |need: &&Need| !game.holds(**need, square, &from.memory);
    let under = &game.table().poses[rule.to].rest;
    if let Some(lack) = under
        .iter()
        .find_map(|need| no_floor(game, square + need.at, &from.memory))
    {
        return lack;
    }
    if rule.legs.iter().any(|need| is_unmet(&need)) {
        return "Something is in the way: the piece needs floor where it passes.".into();
    }
    let kind_under = |need: &Need| game.board.kind(square + need.at);
    if let Some(kind) = under.iter().find(is_unmet).and_then(kind_under) {
        if under.len() == 1 && game.board.tile_of_kind(kind).has(&Rule::Fragile) {
            return "That tile is fragile: it cannot bear the whole piece.".into();
        }
        let [resting, _] = meanings::admitted(&game.piece.setup, kind);
        return format!("The piece may land on that tile only {resting}.");
    }
    if let Some(kind) = rule.enter.iter().find(is_unmet).and_then(kind_under) {
        let [_, entering] = meanings::admitted(&game.piece.setup, kind);
        return format!("The piece may move to that tile only when it is already {entering}.");
    }
    let mut kinds = game.board.map.iter().flat_map(|map| &map.kinds);
    let has_pits = kinds.any(|kind| kind.tile.is_pit());
    let may_be_endless = game.board.wraps() || !game.board.area().is_finite();
    let tile = game.board.tile(square + under[0].at);
    let is_teleport = under.len() == 1 && tile.is_some_and(|tile| tile.teleport().is_some());
    match (has_pits, may_be_endless) {
        _ if is_teleport || !game.has_any(Features::ICE) => "The teleport leads to no floor.",
        (true, true) => "The piece would slide into a pit, or for ever.",
        (true, false) => "The piece would slide into a pit.",
        (false, true) => "The piece would slide for ever.",
        (false, false) => "The piece would slide to a teleport that leads to no floor.",
    }
    .into()
}

/// For a step of the active cube, which the game has refused.
pub fn of_cube(game: &Game, from: &Position, shift: Square) -> String {
    let square = from.square() + shift;
    let tile = game.board.tile(square);
    let needs_pose = tile.is_some_and(|tile| tile.needs().or(tile.needs_before()).is_some());
    no_floor(game, square, &from.memory).unwrap_or_else(|| match needs_pose {
        true => "That tile takes only the whole block.".into(),
        false => "The cube may not move that way.".into(),
    })
}

fn no_floor(game: &Game, square: Square, memory: &Memory) -> Option<String> {
    let board = &game.board;
    if game.holds(Need::floor(Offset::ZERO), square, memory) {
        return None;
    }
    let Some(kind) = board.kind(square) else {
        let reason = if board.pit(square).is_some() {
            "The piece would fall into a pit."
        } else if board.area().contains(board.wrapped(square)) {
            "The piece would fall: there is no floor there."
        } else {
            "The piece would fall off the board."
        };
        return Some(reason.into());
    };
    Some(match board.tile_of_kind(kind).bridge() {
        Some((bit, _)) if !memory.is_on(bit) => {
            format!("Bridge {} is off.", meanings::symbol(board, kind))
        }
        _ => "The floor there has crumbled.".into(),
    })
}

/// For a position that touches the goal, but has not won.
pub fn of_near_miss(game: &Game, position: &Position, goal: &Goal) -> String {
    if position.whole().is_none() {
        return "Not yet: the cubes must join first.".into();
    }
    let left = game.uncollected(&position.memory).len();
    let is_placed = game
        .end_square(position.body)
        .is_some_and(|at| goal.contains(at));
    match meanings::ending(&game.piece.setup) {
        _ if left > 0 => format!("Not yet: {} still to collect.", counted(left, "gem")),
        _ if is_placed => String::new(),
        Some(poses) if *goal == Goal::Anywhere => format!("Not yet: the piece must end {poses}."),
        Some(poses) => format!("Not yet: the piece must end {poses}, exactly on the goal."),
        None => "Not yet: the piece must lie exactly on the goal.".into(),
    }
}
