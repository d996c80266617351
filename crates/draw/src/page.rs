//! One self-contained edges page: a level to play, or else the scene's picture.

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::tile::{Rule, Tile};

use super::drawing::Drawing;
use super::game::Game;
use super::plot::Plot;
use super::sheet::Sheet;
use super::svg::{self, FONT, escaped};
use super::tiles::{self, Spot};
use super::{Scene, colour, figure};

/// The side of a square in the page's SVG.
const SIDE: f64 = 100.0;

pub fn html(scene: &Scene, budget: &Budget) -> Result<String> {
    let sheet = Sheet::new(scene, budget)?;
    let title = escaped(scene.title_line().as_deref().unwrap_or("piecewalk"));
    let goal = scene.goal.filter(|_| scene.field().is_none());
    let plot = Plot {
        cell: [SIDE; 2],
        ..Plot::fitting(sheet.rect)
    };
    let game = match goal {
        Some(goal) if plot.is_detailed => Game::new(&sheet, goal, budget)?,
        _ => None,
    };
    let body = match game.zip(goal) {
        Some((game, goal)) => format!(
            include_str!("page/game.html"),
            title = title,
            goal = escaped(&scene.goal_caption()),
            board = board(&sheet, plot, goal)?,
            key = key(&sheet)?,
            game = json(&game)?,
            script = concat!(include_str!("page/piece.js"), include_str!("page/play.js")),
        ),
        None => {
            let note = if goal.is_some() {
                "<p>This board is too large to play here.</p>\n"
            } else {
                ""
            };
            format!(
                "<main class=\"still\">\n{}{note}</main>\n",
                svg::document(&figure::drawing(scene, budget)?)?
            )
        }
    };
    Ok(format!(
        include_str!("page/frame.html"),
        title = title,
        style = include_str!("page/style.css"),
        body = body
    ))
}

/// JSON that cannot end the script element that holds it.
fn json(game: &Game) -> Result<String> {
    let text = serde_json::to_string(game)
        .map_err(|error| Error::limit(format!("the page cannot be made: {error}")))?;
    Ok(text.replace('<', "\\u003c"))
}

fn drawn(draw: impl FnOnce(&mut Drawing)) -> Result<String> {
    let mut drawing = Drawing::default();
    draw(&mut drawing);
    svg::elements(&drawing)
}

/// The floor, with each bridge both off and on for the script to choose from.
fn board(sheet: &Sheet, plot: Plot, goal: Square) -> Result<String> {
    let (board, [width, height]) = (sheet.scene.problem.board(), plot.size());
    let mut floor = String::new();
    for square in sheet.rect.squares() {
        let Some(kind) = board.kind(square) else {
            continue;
        };
        let (spot, symbol, ground) = (
            plot.spot(square),
            tiles::symbol(board, kind),
            tiles::floor_colour(square),
        );
        let tile = |tile: &Tile| drawn(|drawing| tiles::tile(drawing, spot, tile, symbol, ground));
        floor += &match board.tile_of_kind(kind).bridge() {
            Some((bit, _)) => {
                let (off, on) = (
                    tile(&Rule::Bridge { bit, on: false }.into())?,
                    tile(&Rule::Bridge { bit, on: true }.into())?,
                );
                format!("{off}<g data-bridge=\"{bit}\">{on}</g>\n")
            }
            None => tile(board.tile_of_kind(kind))?,
        };
    }
    let goal = drawn(|drawing| tiles::goal(drawing, plot.spot(goal)))?;
    Ok(format!(
        "<svg id=\"board\" role=\"img\" aria-label=\"The board\" viewBox=\"-20 -60 {} {}\" {FONT}>\n{floor}{goal}\
         <g id=\"marks\" transform=\"scale({SIDE})\"></g><g id=\"piece\" transform=\"scale({SIDE})\"></g></svg>",
        width + 2.0 * 20.0,
        height + 60.0 + 20.0
    ))
}

fn key(sheet: &Sheet) -> Result<String> {
    let (board, spot) = (
        sheet.scene.problem.board(),
        Spot {
            centre: [10.0; 2],
            side: 20.0,
        },
    );
    let entry = |icon: String, text: &str| {
        format!(
            "<li><svg viewBox=\"0 0 20 20\">{icon}</svg>{}</li>\n",
            escaped(text)
        )
    };
    let mut entries = entry(
        drawn(|drawing| tiles::goal(drawing, spot))?,
        &sheet.scene.goal_caption(),
    );
    for (kind, symbol, meaning) in sheet.key() {
        let icon = drawn(|drawing| {
            tiles::tile(
                drawing,
                spot,
                board.tile_of_kind(kind),
                symbol,
                colour::FLOOR[0],
            )
        })?;
        entries += &entry(
            icon,
            &tiles::caption(board.tile_of_kind(kind), symbol, &meaning),
        );
    }
    Ok(entries)
}
