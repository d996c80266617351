//! Draws the board and its overlay: square by square where that can be seen, and as an overview otherwise.

use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::{Rect, Square};

use super::colour::{self, PAPER};
use super::drawing::{Bitmap, Drawing, Plate, SMALLEST_TEXT, Shape, text_width};
use super::plot::Plot;
use super::route;
use super::sheet::Sheet;
use super::tiles::{self, Spot};

/// A longer route is a plain line, without footprints.
const MOST_FOOTPRINTS: usize = 1000;

pub fn draw(drawing: &mut Drawing, sheet: &Sheet, plot: Plot, budget: &Budget) -> Result<()> {
    let (scene, problem) = (sheet.scene, &sheet.scene.problem);
    let marker = |square| Spot {
        side: if plot.is_detailed { plot.cell[0] } else { 16.0 },
        ..plot.spot(square)
    };
    if plot.is_detailed {
        sheet
            .rect
            .squares()
            .for_each(|square| floor(drawing, sheet, plot.spot(square), square));
    } else {
        let pixels = sheet
            .cells(plot.view, budget)?
            .into_iter()
            .map(|cell| sheet.tint(cell))
            .collect();
        let bitmap = Bitmap {
            width: plot.view.cols(),
            pixels,
        };
        drawing.shapes.push(Shape::Image {
            corner: plot.corner,
            size: plot.size(),
            bitmap,
        });
    }
    let played = sheet
        .played()
        .filter(|played| plot.is_detailed && played.steps.len() <= MOST_FOOTPRINTS);
    if let Some(trail) = sheet.trail.as_ref().filter(|_| played.is_none()) {
        let course = trail.course(problem, plot.view.grain, budget)?;
        route::line(
            drawing,
            course
                .into_iter()
                .map(|square| plot.point(square))
                .collect(),
        );
    }
    scene
        .goal
        .into_iter()
        .for_each(|goal| tiles::goal(drawing, marker(goal)));
    let is_solid = plot.is_detailed && scene.field().is_none();
    if is_solid {
        plot.plates(&problem.game.covered(problem.start().body))
            .into_iter()
            .for_each(|plate| drawing.fill(plate, colour::START));
    } else {
        start_icon(drawing, marker(problem.start().square()), false);
    }
    played
        .into_iter()
        .for_each(|played| route::footprints(drawing, problem, plot, played));
    Ok(())
}

/// The start is the piece itself, or a ring where that would hide something.
pub fn start_icon(drawing: &mut Drawing, spot: Spot, is_solid: bool) {
    if is_solid {
        drawing.fill(spot.plate(0.8), colour::START);
    } else {
        drawing.border(
            Plate::disc(spot.centre, 0.36 * spot.side),
            (0.07 * spot.side).max(3.0),
            colour::START,
        );
    }
}

/// One square, with its share of the overlay.
fn floor(drawing: &mut Drawing, sheet: &Sheet, spot: Spot, square: Square) {
    let board = sheet.scene.problem.board();
    let Some(kind) = board.kind(square) else {
        return;
    };
    let (tile, moves) = (
        board.tile_of_kind(kind),
        sheet.scene.field().and_then(|field| field.get(square)),
    );
    let mut ground = tiles::floor_colour(square);
    // The floor fades where the board goes on.
    if !board
        .area()
        .intersection(Rect::at(square).grown(1))
        .squares()
        .all(|near| sheet.rect.contains(near))
    {
        ground = ground.mixed(PAPER, 0.55);
    }
    let plain = moves
        .map(|moves| sheet.shade(moves))
        .filter(|_| tile.is_plain());
    tiles::tile(
        drawing,
        spot,
        tile,
        tiles::symbol(board, kind),
        plain.unwrap_or(ground),
    );
    let Some(moves) = moves else { return };
    let (shade, number) = (sheet.shade(moves), moves.to_string());
    if plain.is_none() {
        drawing.fill(spot.plate(0.5), shade);
        tiles::uncover(drawing, spot, board, square);
    }
    let size = spot.side
        * (0.8 / text_width(&sheet.farthest.to_string(), 1.1)).min(if spot.side < 24.0 {
            0.5
        } else {
            0.34
        });
    if sheet.is_heat_map() && size >= SMALLEST_TEXT {
        drawing.label(spot.centre, number, size, shade.contrasting());
    }
}
