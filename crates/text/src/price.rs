//! The `cost` key: prices of moves and poses, such as `U:2 1,2:3 top=1:0`.

use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::math::affine::{Affine, Scope};
use piecewalk_core::math::square::Offset;
use piecewalk_core::model::piece::{MAX_PRICE, Move, Piece};
use piecewalk_core::model::route::Direction;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::rules::move_table::sum_of_prices;

use super::{betza, number, pose, square};
use crate::words::quoted;

/// Prices of overlapping sets of poses add up, but only this far.
const MAX_SUM: u64 = 16 * MAX_PRICE;
/// Each price is compared with every move, and with every earlier price.
const MAX_PRICES: usize = 10_000;

/// Each price with the text that names its move or its poses.
#[derive(Clone, Debug, Default)]
pub struct Prices(Vec<(String, Affine)>);

pub fn checked(price: i128) -> Result<u64> {
    match u64::try_from(price) {
        _ if price < 0 => bad_input!("the price {price} is negative; give 0 or more"),
        Ok(price @ ..=MAX_PRICE) => Ok(price),
        _ => over_limit!("the price {price} is too high; the limit is 10^9"),
    }
}

impl Prices {
    pub fn parse(text: &str) -> Result<Self> {
        let mut prices = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() {
            if prices.len() == MAX_PRICES {
                over_limit!(
                    "there are more than 10,000 prices; give each move its `cost` in a piece file"
                );
            }
            let Some((name, after)) = rest.split_once(':') else {
                bad_input!(
                    "{} has no price; write it like U:2 or top=1:3",
                    quoted(rest)
                )
            };
            let after = after.trim_start();
            let end = after.find(|c: char| c.is_whitespace() || c == ',' || c == ';');
            let (price, after) = after.split_at(end.unwrap_or(after.len()));
            prices.push((name.trim().into(), number::expression(price)?));
            rest = after.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
        }
        Ok(Self(prices))
    }

    pub fn variables(&self) -> impl Iterator<Item = char> {
        self.0.iter().flat_map(|(_, price)| price.variables())
    }

    /// Adds the prices to a piece's own.
    pub fn apply(&self, setup: &mut Setup, scope: Scope) -> Result<()> {
        let mut given: Vec<(&String, Priced)> = Vec::new();
        for (name, price) in &self.0 {
            let price = checked(number::value(price, scope)?)?;
            let priced = Priced::named(name, setup)?;
            match given.iter().find(|(_, earlier)| priced.repeats(earlier)) {
                Some(&(same, _)) if same == name => {
                    bad_input!("{} has two prices; keep one", quoted(name))
                }
                Some(&(other, _)) => bad_input!(
                    "{} and {} price the same {}; keep one",
                    quoted(other),
                    quoted(name),
                    priced.noun()
                ),
                None => {}
            }
            priced.add(price, setup)?;
            given.push((name, priced));
        }
        Ok(())
    }
}

/// What one price is for, by number.
pub enum Priced {
    Moves(Vec<usize>),
    Poses(Vec<bool>),
}

impl Priced {
    fn named(name: &str, setup: &Setup) -> Result<Self> {
        let piece = &setup.piece;
        let poses = pose::poses(piece, name);
        // A piece file may call a pose `r`. One capital is always the move.
        if poses.is_ok() && !matches!(name, "U" | "D" | "L" | "R") {
            return poses.map(Self::Poses);
        }
        let ways: Option<Vec<Direction>> = name.chars().map(Direction::from_letter).collect();
        if let Some(ways) = ways.filter(|ways| !ways.is_empty()) {
            return Self::moves(name, piece, |m| ways.iter().any(|&way| m.is_named(way)));
        }
        match square::offset(name) {
            Ok(step) => Self::moves_by(betza::leap_at(&step, &[])?, piece),
            Err(_) => poses.map(Self::Poses),
        }
    }

    pub fn moves_by(step: Offset, piece: &Piece) -> Result<Self> {
        Self::moves(&step.to_string(), piece, |m| m.step == step)
    }

    fn moves(name: &str, piece: &Piece, is_named: impl Fn(&Move) -> bool) -> Result<Self> {
        let numbers = 0..piece.moves.len();
        let named: Vec<usize> = numbers
            .filter(|&number| is_named(&piece.moves[number]))
            .collect();
        if named.is_empty() {
            bad_input!(
                "the piece has no move {}; `piecewalk pieces PIECE` shows its moves",
                quoted(name)
            );
        }
        Ok(Self::Moves(named))
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Moves(_) => "move",
            Self::Poses(_) => "poses",
        }
    }

    /// Sets of poses may overlap, and then their prices add up.
    fn repeats(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Moves(these), Self::Moves(those)) => these.iter().any(|m| those.contains(m)),
            (Self::Poses(these), Self::Poses(those)) => these == those,
            _ => false,
        }
    }

    pub fn add(&self, price: u64, setup: &mut Setup) -> Result<()> {
        let raise = |old: &mut Option<u64>| {
            *old = sum_of_prices([*old, Some(price)]);
            if *old > Some(MAX_SUM) {
                over_limit!("the prices of one move add up to over 1.6 * 10^10; give lower ones");
            }
            Ok(())
        };
        match self {
            Self::Moves(moves) => moves
                .iter()
                .try_for_each(|&m| raise(&mut setup.piece.moves[m].price)),
            Self::Poses(poses) => {
                let mut priced = (0..poses.len()).filter(|&pose| poses[pose]);
                priced.try_for_each(|pose| raise(&mut setup.pose_prices[pose]))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::piece::piece;

    fn priced(name: &str, text: &str) -> Result<Setup> {
        let mut setup = Setup::of(piece(name)?);
        Prices::parse(text)?.apply(&mut setup, &[('n', 4)])?;
        Ok(setup)
    }

    #[test]
    fn prices_of_overlapping_poses_add_up() {
        let die = priced("die", "top=1: 2n, south=2:1 U:0").unwrap();
        assert_eq!(die.pose_prices[0], Some(9));
        assert_eq!(
            [die.piece.moves[0].price, die.piece.moves[1].price],
            [Some(0), None]
        );
    }

    #[test]
    fn two_names_for_one_thing_are_both_given() {
        let refusal = |piece, text| priced(piece, text).unwrap_err().to_string();
        assert!(refusal("king", "U:1 -1,0:2").contains("`U` and `-1,0` price the same move"));
        let faces = refusal("die", "top=1:1 bottom=6:2");
        assert!(
            faces.contains("`top=1` and `bottom=6` price the same poses"),
            "{faces}"
        );
    }

    #[test]
    fn refuses_what_is_no_price() {
        for text in [
            "U",
            "U:-1",
            "U:1.5",
            "U:1 -1,0:2",
            "2,2:1",
            "lying:1",
            ":1",
            "U:",
            "any:1 any:2",
        ] {
            assert!(!priced("king", text).unwrap_err().is_limit(), "{text}");
        }
        assert!(priced("king", "U:1e9").is_ok());
        assert!(priced("king", "U:1e9+1").unwrap_err().is_limit());
    }
}
