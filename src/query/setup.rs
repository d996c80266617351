//! The piece of a query, with its poses, directions and the map's tile rules.

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::square::Offset;
use piecewalk_core::model::map::{Map, Tile};
use piecewalk_core::model::piece::Piece;
use piecewalk_core::model::setup::{Setup, TileRule};
use piecewalk_text::key::Key;
use piecewalk_text::words::quoted;
use piecewalk_text::{piece, pose};

use super::keys::Keys;

/// The keys that decide a setup on a board without tile rules.
pub const KEYS: [Key; 7] = [
    Key::Piece,
    Key::Directions,
    Key::StartPose,
    Key::EndPose,
    Key::Avoid,
    Key::AvoidBetween,
    Key::States,
];

pub fn setup(keys: &Keys, map: Option<&Map>, round_trip: bool) -> Result<Setup> {
    let Some(piece) = keys.read(Key::Piece, |text| {
        piece::piece(text, keys.folder(Key::Piece))
    })?
    else {
        bad_input!(
            "{}: name the piece, such as knight or block:1x1x2; `piecewalk pieces` lists them",
            keys.label(Key::Piece)
        )
    };
    let mut setup = Setup {
        round_trip,
        ..Setup::of(piece)
    };
    setup.tiles = map.map_or(Ok(Vec::new()), |map| tile_rules(keys, &setup.piece, map))?;
    if keys.flag(Key::States) {
        setup.ends.fill(true);
    }
    let Setup {
        piece,
        start,
        ends,
        avoid,
        avoid_between,
        ..
    } = &mut setup;
    *start = keys
        .read(Key::StartPose, |text| pose::start_pose(piece, text))?
        .unwrap_or(0);
    for (key, set) in [
        (Key::EndPose, ends),
        (Key::Avoid, avoid),
        (Key::AvoidBetween, avoid_between),
    ] {
        // An empty list avoids nothing.
        if key == Key::EndPose || keys.text(key).is_some_and(|text| !text.is_empty()) {
            keys.read(key, |text| {
                pose::poses(piece, text).map(|poses| *set = poses)
            })?;
        }
    }
    keys.read(Key::Directions, |text| pose::restrict(piece, text))?;
    Ok(setup)
}

fn tile_rules(keys: &Keys, piece: &Piece, map: &Map) -> Result<Vec<TileRule>> {
    let mut rules = Vec::new();
    for (kind, drawn) in map.kinds.iter().enumerate() {
        let name = || {
            let symbol = drawn.symbol.to_string();
            let place = keys
                .query
                .loaded
                .as_ref()
                .map_or_else(String::new, |loaded| loaded.place_of(&symbol) + ": ");
            format!("{place}the tile {}", quoted(&symbol))
        };
        let poses = |text: &str| pose::poses(piece, text).map_err(|error| error.at(name()));
        let all = vec![true; piece.poses.len()];
        let (rests, enters) = match &drawn.tile {
            Tile::Fragile => (
                piece
                    .poses
                    .iter()
                    .map(|pose| pose.footprint.len() > 1)
                    .collect(),
                all,
            ),
            Tile::Needs(text) => (poses(text)?, all),
            Tile::NeedsBefore(text) => (all, poses(text)?),
            Tile::Split(_) if !is_two_cubes(piece) => {
                bad_input!("{} splits, which only block:1x1x2 can do", name())
            }
            _ => continue,
        };
        rules.push(TileRule {
            kind,
            rests,
            enters,
        });
    }
    Ok(rules)
}

fn is_two_cubes(piece: &Piece) -> bool {
    let footprints = [
        &[Offset::ZERO][..],
        &[Offset::ZERO, Offset::new(0, 1)],
        &[Offset::ZERO, Offset::new(1, 0)],
    ];
    piece.poses.len() == 3
        && footprints
            .iter()
            .all(|footprint| piece.pose_covering(footprint).is_some())
        && piece.moves.iter().all(|m| m.roll.is_some())
}
