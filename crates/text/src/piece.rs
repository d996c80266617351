//! The `piece` key: names, blocks, dice, leapers, steps, Betza and piece files.

use std::path::Path;

use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::model::piece::{MAX_FOOTPRINT_SIDE, MAX_MOVES, Move, Piece};
use piecewalk_core::model::rolling;
use piecewalk_core::model::route::Direction;

use super::{betza, number, square};
use crate::words::{quoted, suggestion};

/// Well-known pieces, in Betza's notation.
pub const NAMED: [(&str, &str); 34] = [
    ("king", "K"),
    ("knight", "N"),
    ("bishop", "B"),
    ("rook", "R"),
    ("queen", "Q"),
    ("wazir", "W"),
    ("ferz", "F"),
    ("alfil", "A"),
    ("dabbaba", "D"),
    ("camel", "L"),
    ("zebra", "J"),
    ("giraffe", "(4,1)"),
    ("antelope", "(4,3)"),
    ("stag", "(4,2)"),
    ("flamingo", "(6,1)"),
    ("threeleaper", "H"),
    ("tripper", "G"),
    ("fiveleaper", "(5,0)(4,3)"),
    ("alibaba", "AD"),
    ("gnu", "NL"),
    ("bison", "LJ"),
    ("squirrel", "NAD"),
    ("champion", "WAD"),
    ("wizard", "FL"),
    ("centaur", "KN"),
    ("nightrider", "NN"),
    ("archbishop", "BN"),
    ("chancellor", "RN"),
    ("amazon", "QN"),
    ("horse", "nN"),
    ("elephant", "nA"),
    ("gold", "WfF"),
    ("silver", "FfW"),
    ("lance", "fR"),
];

pub fn is_file(text: &str) -> bool {
    Path::new(text.trim())
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// A piece that is not a file.
pub fn piece(text: &str) -> Result<Piece> {
    let text = text.trim();
    let (family, detail) = text
        .split_once(':')
        .map_or((text, None), |(family, detail)| {
            (family, Some(detail.trim()))
        });
    let moves = match (family.trim().to_ascii_lowercase().as_str(), detail) {
        ("block", detail) => return block(detail.unwrap_or("")),
        ("die", None) => return Ok(rolling::die(3)),
        ("die", Some("mirrored")) => return Ok(rolling::die(4)),
        ("leaper", Some(leap)) => betza::leap(leap)?
            .reflections()
            .into_iter()
            .map(Move::leap)
            .collect(),
        ("steps", Some(list)) => steps(list)?,
        ("betza", Some(notation)) => betza::moves(notation)?,
        (name, detail) => match NAMED
            .iter()
            .find(|(known, _)| *known == name && detail.is_none())
        {
            Some((_, notation)) => betza::moves(notation)?,
            None => bad_input!(
                "{} is not a piece; {}`piecewalk pieces` lists them all",
                quoted(text),
                suggestion(
                    text,
                    NAMED.map(|(name, _)| name).into_iter().chain([
                        "die",
                        "die:mirrored",
                        "block:1x1x2"
                    ])
                )
            ),
        },
    };
    Ok(Piece::plain(moves))
}

fn block(text: &str) -> Result<Piece> {
    let sides: Vec<&str> = text.split(['x', 'X', '×']).collect();
    let [rows, cols, height] = sides[..] else {
        bad_input!("a block has three sides; write it like block:1x1x3")
    };
    let side = |text: &str| match number::at_least(1, text, &[])? {
        side if side > MAX_FOOTPRINT_SIDE as u128 => {
            over_limit!("a block's side is at most {MAX_FOOTPRINT_SIDE}")
        }
        side => Ok(side as i32),
    };
    Ok(rolling::block([side(rows)?, side(cols)?, side(height)?]))
}

fn steps(list: &str) -> Result<Vec<Move>> {
    let step = |word: &str| {
        let direction = word
            .chars()
            .next()
            .filter(|_| word.len() == 1)
            .and_then(Direction::from_letter);
        direction
            .map_or_else(|| betza::leap(word), |direction| Ok(direction.offset()))
            .map(Move::leap)
    };
    let moves: Vec<Move> = square::words(list)
        .take(MAX_MOVES + 1)
        .map(step)
        .collect::<Result<_>>()?;
    match moves.len() {
        0 => bad_input!("`steps:` lists no offsets; write it like `steps:1,0 0,1`"),
        count if count > MAX_MOVES => over_limit!("a piece has at most {MAX_MOVES} moves"),
        _ => Ok(moves),
    }
}
