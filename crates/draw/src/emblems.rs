//! The signs that stand on a tile, one for each rule that does something.

use piecewalk_core::model::tile::{Rule, Switch};

use super::colour::{self, Colour, DARK, WHITE};
use super::drawing::{Drawing, Spot};

/// The height of a tile's letter, which must be legible on a phone.
pub const LETTER: f64 = 0.5;

/// Which cells of a 3 x 3 grid hold the pips of each face.
const PIPS: [&[u8]; 6] = [
    &[4],
    &[0, 8],
    &[0, 4, 8],
    &[0, 2, 6, 8],
    &[0, 2, 4, 6, 8],
    &[0, 2, 3, 5, 6, 8],
];

/// The colour of a rule's emblem, if it has one.
pub fn colour_of(rule: &Rule, symbol: &str) -> Option<Colour> {
    match rule {
        Rule::Switch(switch) => Some(switch_colour(switch)),
        Rule::Split(_) => Some(colour::SPLIT),
        Rule::Teleport(_) => Some(colour::of_teleport(symbol)),
        Rule::Needs(_) | Rule::NeedsBefore(_) => Some(WHITE),
        Rule::Collect => Some(colour::GEM),
        Rule::Fragile | Rule::Bridge { .. } | Rule::Ice => None,
        Rule::Pit | Rule::Crumbles | Rule::Price(_) => None,
    }
}

/// That of the first bridge that it works.
fn switch_colour(switch: &Switch) -> Colour {
    let first = switch.effects.first();
    first.map_or(DARK, |&(bit, _)| colour::of_bridge(bit))
}

pub fn emblem(drawing: &mut Drawing, spot: Spot, rule: &Rule, symbol: &str) {
    let Some(colour) = colour_of(rule, symbol) else {
        return;
    };
    let mut ink = colour;
    match rule {
        Rule::Switch(switch) if switch.heavy => {
            for x in [-0.29, 0.29] {
                spot.stroke(drawing, &[[-x, -0.29], [x, 0.29]], 0.2, colour);
            }
            drawing.fill(spot.plate(0.56), colour);
            ink = WHITE;
        }
        Rule::Switch(_) => {
            drawing.fill(spot.disc(0.37), colour);
            ink = WHITE;
        }
        Rule::Split(_) => brackets(drawing, spot, 0.09, colour),
        Rule::Teleport(_) => {
            drawing.fill(spot.disc(0.42), colour.faint(0.35));
            drawing.fill(spot.disc(0.33), WHITE);
            drawing.border(spot.disc(0.33), 0.06 * spot.side, colour);
        }
        Rule::Needs(poses) | Rule::NeedsBefore(poses) => {
            let is_before = matches!(rule, Rule::NeedsBefore(_));
            let plate = if is_before {
                spot.disc(0.39)
            } else {
                spot.plate(0.74)
            };
            drawing.fill(plate, colour);
            let top = poses.strip_prefix("top=").and_then(|top| top.parse().ok());
            if let Some(top @ 1..=6) = top {
                return pips(drawing, spot.part([0.0; 2], 0.66), top, DARK);
            }
            ink = DARK;
        }
        Rule::Collect => return gem(drawing, spot),
        Rule::Fragile | Rule::Bridge { .. } | Rule::Ice => return,
        Rule::Pit | Rule::Crumbles | Rule::Price(_) => return,
    }
    spot.part([0.0; 2], 0.8)
        .label(drawing, symbol, LETTER / 0.8, ink);
}

pub fn brackets(drawing: &mut Drawing, spot: Spot, width: f64, colour: Colour) {
    for side in [-1.0, 1.0] {
        let bracket = [[0.2, -0.34], [0.35, -0.22], [0.35, 0.22], [0.2, 0.34]];
        spot.stroke(drawing, &bracket.map(|[x, y]| [side * x, y]), width, colour);
    }
}

fn gem(drawing: &mut Drawing, spot: Spot) {
    let edge = colour::GEM.mixed(DARK, 0.5);
    let [left, right, tip] = [[-0.31, -0.08], [0.31, -0.08], [0.0, 0.3]];
    let crown = [left, [-0.17, -0.25], [0.17, -0.25], right];
    spot.polygon(drawing, &[left, right, tip], colour::GEM);
    spot.polygon(drawing, &crown, colour::GEM.mixed(WHITE, 0.5));
    let outline = [&crown[..], &[tip, left, right]].concat();
    spot.stroke(drawing, &outline, 0.035, edge);
}

/// The pips of one face of a die, from 1 to 6.
pub fn pips(drawing: &mut Drawing, spot: Spot, face: u8, colour: Colour) {
    for &cell in PIPS[usize::from(face) - 1] {
        let centre = [cell % 3, cell / 3].map(|line| 0.27 * (f64::from(line) - 1.0));
        drawing.fill(spot.part(centre, 1.0).disc(0.105), colour);
    }
}
