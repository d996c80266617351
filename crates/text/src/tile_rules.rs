//! Which poses of a piece each tile of a map admits.

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::square::Offset;
use piecewalk_core::model::map::Map;
use piecewalk_core::model::piece::Piece;
use piecewalk_core::model::setup::TileRule;
use piecewalk_core::model::tile::Rule;

use crate::pose;

/// `label` names a tile by its symbol, for errors.
pub fn compile(piece: &Piece, map: &Map, label: impl Fn(&str) -> String) -> Result<Vec<TileRule>> {
    let mut rules = Vec::new();
    for (kind, drawn) in map.kinds.iter().enumerate() {
        let tile = &drawn.tile;
        if tile.split().is_some() && !is_two_cubes(piece) {
            bad_input!(
                "{} splits, which only block:1x1x2 can do",
                label(&drawn.symbol)
            );
        }
        let is_fragile = tile.has(&Rule::Fragile);
        if !is_fragile && tile.needs().or(tile.needs_before()).is_none() {
            continue;
        }
        let poses = |text: Option<&str>| {
            pose::poses(piece, text.unwrap_or("any"))
                .map_err(|error| error.at(label(&drawn.symbol)))
        };
        let mut rests = poses(tile.needs())?;
        for (may_rest, pose) in rests.iter_mut().zip(&piece.poses) {
            *may_rest &= !is_fragile || pose.footprint.len() > 1;
        }
        rules.push(TileRule {
            kind,
            rests,
            enters: poses(tile.needs_before())?,
        });
    }
    Ok(rules)
}

fn is_two_cubes(piece: &Piece) -> bool {
    let lies = |side| piece.pose_covering(&[Offset::ZERO, side]).is_some();
    piece.poses.len() == 3
        && piece.pose_covering(&[Offset::ZERO]).is_some()
        && [Offset::new(0, 1), Offset::new(1, 0)].into_iter().all(lies)
        && piece.moves.iter().all(|m| m.roll.is_some())
}
