//! How each kind of tile looks, and what it means.

use piecewalk_core::math::square::Square;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::map::Map;
use piecewalk_core::model::tile::{Rule, Switch, Tile};

use super::colour::{self, Colour, DARK, WHITE};
use super::drawing::{Drawing, Plate, Point};

/// Tiles smaller than this carry no symbol.
const LEGIBLE_SIDE: f64 = 24.0;

/// Where one square is drawn.
#[derive(Clone, Copy)]
pub struct Spot {
    pub centre: Point,
    pub side: f64,
}

impl Spot {
    /// A point, in sides from the centre.
    pub fn at(self, [x, y]: Point) -> Point {
        [
            self.centre[0] + x * self.side,
            self.centre[1] + y * self.side,
        ]
    }

    /// A rounded square, `share` of a side across.
    pub fn plate(self, share: f64) -> Plate {
        Plate {
            centre: self.centre,
            size: [share * self.side; 2],
            radius: 0.13 * share * self.side,
        }
    }

    pub fn slab(self) -> Plate {
        self.plate(0.94)
    }

    fn stroke(self, drawing: &mut Drawing, points: &[Point], width: f64, colour: Colour) {
        drawing.line(
            points.iter().map(|&point| self.at(point)),
            width * self.side,
            colour,
        );
    }
}

pub fn symbol(board: &Board, kind: usize) -> char {
    let symbol = board.map.as_ref().map_or('.', |map| {
        map.kinds[kind].symbol.chars().next().unwrap_or('?')
    });
    if symbol.is_control() { '?' } else { symbol }
}

/// The colour that marks a special tile.
pub fn accent(tile: &Tile) -> Option<Colour> {
    match tile.rules.first()? {
        Rule::Fragile => Some(colour::FRAGILE),
        Rule::Bridge { bit, .. } => Some(colour::of_bridge(*bit)),
        Rule::Switch(switch) => Some(
            switch
                .effects
                .first()
                .map_or(DARK, |&(bit, _)| colour::of_bridge(bit)),
        ),
        Rule::Split(_) => Some(colour::SPLIT),
        Rule::Needs(_) | Rule::NeedsBefore(_) => Some(WHITE),
        _ => None,
    }
}

pub fn floor_colour(square: Square) -> Colour {
    colour::FLOOR[(square.row + square.col).rem_euclid(2) as usize]
}

pub fn meaning(map: &Map, kind: usize, origin: i128) -> String {
    let Some(rule) = map.kinds[kind].tile.rules.first() else {
        return "floor".into();
    };
    match rule {
        Rule::Fragile => "fragile".into(),
        Rule::Bridge { on, .. } => format!("bridge, {} at first", if *on { "on" } else { "off" }),
        Rule::Switch(switch) => switch_meaning(map, switch),
        Rule::Split(cubes) => {
            let [first, second] = cubes.map(|cube| cube + Square::new(origin, origin));
            format!("splits the block to {first} and {second}")
        }
        Rule::Needs(poses) => format!("land here in {poses}"),
        Rule::NeedsBefore(poses) => format!("enter from {poses}"),
        _ => "floor".into(),
    }
}

/// The text beside a tile's icon. The symbol is named where other tiles look the same or refer to it.
pub fn caption(tile: &Tile, symbol: char, meaning: &str) -> String {
    match tile.rules.first() {
        Some(Rule::Bridge { .. } | Rule::Switch(_) | Rule::Split(_)) => {
            format!("{symbol} = {meaning}")
        }
        _ => meaning.into(),
    }
}

fn switch_meaning(map: &Map, switch: &Switch) -> String {
    let effect = |&(bridge, effect): &(usize, Option<bool>)| {
        let kind = map
            .kinds
            .iter()
            .find(|kind| matches!(kind.tile.bridge(), Some((bit, _)) if bit == bridge))?;
        Some(match effect {
            Some(on) => format!("{} {}", kind.symbol, if on { "on" } else { "off" }),
            None => format!("toggles {}", kind.symbol),
        })
    };
    let effects: Vec<String> = switch.effects.iter().filter_map(effect).collect();
    format!(
        "{} switch: {}",
        if switch.heavy { "heavy" } else { "soft" },
        effects.join(", ")
    )
}

/// Draws a tile on floor of the colour `ground`.
pub fn tile(drawing: &mut Drawing, spot: Spot, tile: &Tile, symbol: char, ground: Colour) {
    let accent = accent(tile).unwrap_or(ground);
    let mut symbol_ink = DARK.faint(0.75);
    let Some(rule) = tile.rules.first() else {
        return drawing.fill(spot.slab(), ground);
    };
    match rule {
        Rule::Fragile => {
            let crack = accent.mixed(DARK, 0.25);
            drawing.fill(spot.slab(), accent);
            spot.stroke(
                drawing,
                &[
                    [-0.14, -0.44],
                    [-0.04, -0.2],
                    [-0.14, 0.0],
                    [0.1, 0.18],
                    [0.08, 0.44],
                ],
                0.025,
                crack,
            );
            return spot.stroke(
                drawing,
                &[[-0.04, -0.2], [0.2, -0.14], [0.44, -0.24]],
                0.025,
                crack,
            );
        }
        Rule::Bridge { on: true, .. } => {
            drawing.fill(spot.slab(), accent.mixed(WHITE, 0.5));
            for y in [-0.15, 0.15] {
                spot.stroke(
                    drawing,
                    &[[-0.36, y], [0.36, y]],
                    0.03,
                    accent.mixed(WHITE, 0.15),
                );
            }
        }
        Rule::Bridge { on: false, .. } => {
            symbol_ink = accent.into();
            drawing.fill(spot.slab(), accent.faint(0.1));
            drawing.border(spot.plate(0.9), 0.035 * spot.side, accent.faint(0.8));
        }
        Rule::Switch(switch) => {
            drawing.fill(spot.slab(), ground);
            if switch.heavy {
                for x in [-0.24, 0.24] {
                    spot.stroke(drawing, &[[-x, -0.24], [x, 0.24]], 0.15, accent);
                }
            } else {
                drawing.fill(Plate::disc(spot.centre, 0.32 * spot.side), accent);
                drawing.border(
                    Plate::disc(spot.centre, 0.22 * spot.side),
                    0.03 * spot.side,
                    WHITE.faint(0.6),
                );
            }
        }
        Rule::Split(_) => {
            drawing.fill(spot.slab(), ground);
            for x in [-1.0, 1.0] {
                let bracket = [[0.13, -0.26], [0.3, -0.16], [0.3, 0.16], [0.13, 0.26]]
                    .map(|[out, y]| [x * out, y]);
                spot.stroke(drawing, &bracket, 0.1, accent);
            }
        }
        Rule::Needs(_) | Rule::NeedsBefore(_) => {
            let ring = matches!(rule, Rule::NeedsBefore(_));
            drawing.fill(spot.slab(), ground);
            drawing.fill(
                if ring {
                    Plate::disc(spot.centre, 0.38 * spot.side)
                } else {
                    spot.plate(0.74)
                },
                accent,
            );
            return drawing.label(spot.centre, symbol, 0.46 * spot.side, DARK);
        }
        _ => drawing.fill(spot.slab(), ground),
    }
    if spot.side >= LEGIBLE_SIDE {
        let corner = if matches!(rule, Rule::Bridge { .. }) {
            [-0.29, -0.3]
        } else {
            [-0.37, -0.35]
        };
        let clear_of_cross = matches!(rule, Rule::Switch(switch) if switch.heavy);
        drawing.label(
            spot.at(if clear_of_cross { [0.0, -0.34] } else { corner }),
            symbol,
            0.2 * spot.side,
            symbol_ink,
        );
    }
}

/// Repeats in its corner the symbol of a tile that shows it in the middle, where something else is to go.
pub fn uncover(drawing: &mut Drawing, spot: Spot, board: &Board, square: Square) {
    let is_central = |&kind: &usize| {
        matches!(
            board.tile_of_kind(kind).rules[..],
            [Rule::Needs(_) | Rule::NeedsBefore(_)]
        )
    };
    if let Some(kind) = board
        .kind(square)
        .filter(is_central)
        .filter(|_| spot.side >= LEGIBLE_SIDE)
    {
        drawing.label(
            spot.at([-0.26, -0.25]),
            symbol(board, kind),
            0.22 * spot.side,
            DARK,
        );
    }
}

pub fn goal(drawing: &mut Drawing, spot: Spot) {
    drawing.fill(spot.slab(), colour::GOAL);
    drawing.border(
        Plate::disc(spot.centre, 0.31 * spot.side),
        0.06 * spot.side,
        WHITE,
    );
    drawing.fill(Plate::disc(spot.centre, 0.13 * spot.side), WHITE);
}
