//! A level's hints for a game: every state's best move and moves left, as JSON.

use serde::Serialize;

use super::report::{best_exits, states};
use crate::budget::Budget;
use crate::engine::atlas::Atlas;
use crate::error::Result;
use crate::model::map::Tile;
use crate::model::position::Body;
use crate::model::square::Square;

#[derive(Serialize)]
struct Hint<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    /// The bridges that are on, if the level has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    on: Option<Vec<char>>,
    #[serde(rename = "move")]
    best: Option<String>,
    /// Which cube of a split block makes the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    cube: Option<usize>,
    left: Option<u32>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Place<'a> {
    Whole { square: [i64; 2], pose: &'a str },
    Split { cubes: [[i64; 2]; 2] },
}

/// One state a line, nearest to the start first. `origin` is the number of the first row and column.
pub fn json(atlas: &Atlas, origin: i128, budget: &Budget) -> Result<String> {
    let problem = atlas.search.problem;
    let pair = |square: Square| [square.row, square.col].map(|coordinate| (coordinate + origin) as i64);
    let kinds = problem.board.map.iter().flat_map(|map| &map.kinds);
    let bridges: Vec<(char, usize)> = kinds
        .filter_map(|kind| if let Tile::Bridge { bit, .. } = kind.tile { Some((kind.symbol, bit)) } else { None })
        .collect();
    let mut text = format!("{{\"par\":{},\"states\":[", serde_json::Value::from(atlas.par()));
    for (number, left) in states(atlas) {
        let position = atlas.search.position(number);
        let best = best_exits(atlas, &position, left.unwrap_or(0))?.into_iter().next();
        let place = match position.body {
            Body::Whole(state) => {
                let pose = &problem.piece.setup.piece.poses[problem.rules().poses[state.pose].origin].name;
                Place::Whole { square: pair(state.square), pose }
            }
            Body::Split(cubes) => Place::Split { cubes: cubes.map(pair) },
        };
        let on = bridges.iter().filter(|&&(_, bit)| position.bridges.is_on(bit)).map(|&(symbol, _)| symbol);
        let hint = Hint {
            place,
            on: (!bridges.is_empty()).then(|| on.collect()),
            cube: best.as_ref().filter(|_| position.whole().is_none()).map(|exit| exit.swap.into()),
            best: best.map(|exit| exit.step.to_string()),
            left,
        };
        text += if number == 0 { "\n" } else { ",\n" };
        text += &serde_json::to_string(&hint).expect("a hint has only strings for keys");
        budget.hold(2 * text.len() as u128, "the export")?;
        budget.spend(800)?;
    }
    Ok(text + "\n]}\n")
}
