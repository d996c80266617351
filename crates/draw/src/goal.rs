//! Which squares a goal marks, and how it looks.

use std::collections::BTreeSet;

use piecewalk_core::math::square::{Offset, Rect, Square};
use piecewalk_core::model::board::Board;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::model::tile::Tile;
use piecewalk_core::rules::game::Game;

use super::colour::{GOAL, WHITE};
use super::drawing::{Drawing, Spot};
use super::plot::Plot;

/// The ways to cover one goal square that are drawn. The rest are left to the caption.
const MOST_FOOTPRINTS: usize = 6;

/// One square of a goal, with the squares that the piece may cover when it ends there.
pub struct Target {
    /// One or more.
    pub footprints: Vec<Vec<Square>>,
}

impl Target {
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.footprints.iter().flatten().copied()
    }
}

/// The goal's squares in a small rectangle. "Anywhere" marks none.
pub fn targets(game: &Game, goal: &Goal, rect: Rect) -> Vec<Target> {
    let board = &game.board;
    let setup = &game.piece.setup;
    let poses = setup.piece.poses.iter().zip(&setup.ends);
    let ending = poses.filter(|&(_, &ends)| ends);
    let shapes: BTreeSet<&[Offset]> = ending.map(|(pose, _)| &pose.footprint[..]).collect();
    let target = |square: Square| {
        let placed = |shape: &&[Offset]| -> Option<Vec<Square>> {
            let squares = shape.iter().map(|&at| board.wrapped(square + at));
            squares.map(|at| board.kind(at).map(|_| at)).collect()
        };
        let mut footprints: Vec<_> = shapes.iter().filter_map(placed).collect();
        let is_unmarked = footprints.is_empty() && goal.square().is_some();
        if is_unmarked || footprints.len() > MOST_FOOTPRINTS {
            footprints = vec![vec![square]];
        }
        (!footprints.is_empty()).then_some(Target { footprints })
    };
    match goal {
        Goal::Anywhere => Vec::new(),
        _ => {
            let squares = rect.squares().filter(|&square| goal.contains(square));
            squares.filter_map(target).collect()
        }
    }
}

/// Fills the goal's footprint. Where there are several it outlines each, and fills what they share.
/// It only frames a tile that must stay visible.
pub fn draw(drawing: &mut Drawing, board: &Board, plot: Plot, target: &Target, may_fill: bool) {
    let side = plot.cell[0];
    let is_plain = |square: &Square| board.tile(*square).is_none_or(Tile::is_plain);
    let mut shared = target.footprints[0].clone();
    shared.retain(|square| target.footprints.iter().all(|print| print.contains(square)));
    let is_filled = may_fill && !shared.is_empty() && shared.iter().all(is_plain);
    if target.footprints.len() > 1 || !is_filled {
        for plate in target
            .footprints
            .iter()
            .flat_map(|print| plot.plates(print, 0.13))
        {
            drawing.fill(plate, GOAL.faint(0.2));
            drawing.border(plate, 0.08 * side, GOAL);
        }
    }
    if is_filled {
        let plates = plot.plates(&shared, 0.06);
        plates.iter().for_each(|&plate| drawing.fill(plate, GOAL));
        if let Some(plate) = plates.first() {
            let centre = plate.centre;
            bullseye(drawing, Spot { centre, side });
        }
    }
}

pub fn icon(drawing: &mut Drawing, spot: Spot) {
    drawing.fill(spot.slab(), GOAL);
    bullseye(drawing, spot);
}

fn bullseye(drawing: &mut Drawing, spot: Spot) {
    drawing.border(spot.disc(0.31), 0.06 * spot.side, WHITE);
    drawing.fill(spot.disc(0.13), WHITE);
}
