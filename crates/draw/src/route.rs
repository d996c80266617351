//! Draws a route: as footprints and numbered beads, or as a plain line.

use std::collections::BTreeMap;

use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::rules::problem::Problem;

use super::colour::{self, WHITE, share};
use super::drawing::{Drawing, Plate, Point, SMALLEST_TEXT};
use super::plot::Plot;
use super::tiles::{self, Spot};
use super::trail::{Footprint, Played};

/// A line whose colour changes along its length.
pub fn line(drawing: &mut Drawing, mut points: Vec<Point>) {
    const COLOURS: usize = 32;
    let cuts = COLOURS.div_ceil(points.len().max(2) - 1);
    if cuts > 1 {
        let between = |ends: &[Point], cut| {
            [0, 1].map(|axis| ends[0][axis] + (ends[1][axis] - ends[0][axis]) * share(cut, cuts))
        };
        let cut = points
            .windows(2)
            .flat_map(|ends| (0..cuts).map(move |cut| between(ends, cut)));
        points = cut.chain(points.last().copied()).collect();
    }
    let last = points.len() - 1;
    let stride = last.div_ceil(COLOURS).max(1);
    for first in (0..last).step_by(stride) {
        let stretch = points[first..=last.min(first + stride)].iter().copied();
        drawing.line(stretch, 2.5, colour::along_route(share(first, last)));
    }
}

/// The piece's footprints, joined by a line through numbered beads.
pub fn footprints(drawing: &mut Drawing, problem: &Problem, plot: Plot, played: &Played) {
    let (prints, side, moves) = (played.footprints(problem), plot.cell[0], played.moves());
    let colour_of = |print: &Footprint| colour::along_route(share(print.number, moves));
    let mut layers: BTreeMap<Square, u32> = BTreeMap::new();
    prints
        .iter()
        .flat_map(|print| &print.squares)
        .for_each(|&square| *layers.entry(square).or_default() += 1);
    for print in &prints {
        // Where footprints pile up each is fainter, so that the tiles still show.
        let pile = f64::from(
            print
                .squares
                .iter()
                .map(|square| layers[square])
                .max()
                .unwrap_or(1),
        );
        for plate in plot.plates(&print.squares) {
            drawing.fill(plate, colour_of(print).faint(0.16 / pile));
            drawing.border(
                plate,
                0.025 * side,
                colour_of(print).faint(0.45 / pile.sqrt()),
            );
        }
    }
    layers
        .into_keys()
        .for_each(|square| tiles::uncover(drawing, plot.spot(square), problem.board(), square));
    let beads = beads(&prints, plot);
    for (print, &bead) in prints.iter().zip(&beads) {
        let (width, opacity) = if print.is_sent {
            (0.025, 0.5)
        } else {
            (0.06, 1.0)
        };
        for &source in &print.sources {
            drawing.line(
                [beads[source], bead],
                width * side,
                colour_of(print).faint(opacity),
            );
        }
    }
    let size = side * if moves < 100 { 0.22 } else { 0.18 };
    for (print, &bead) in prints.iter().zip(&beads) {
        let is_numbered = size >= SMALLEST_TEXT;
        let plate = Plate::disc(bead, side * if is_numbered { 0.2 } else { 0.13 });
        drawing.fill(plate, colour_of(print));
        if is_numbered {
            drawing.border(plate, 0.025 * side, WHITE);
            drawing.label(bead, print.number, size, WHITE);
        }
    }
    if let Some(&last) = beads.last().filter(|_| played.is_cut_short) {
        drawing.border(Plate::disc(last, 0.3 * side), 0.07 * side, colour::FAULT);
    }
}

/// The middle of each footprint. Those that coincide are spread along a diagonal, which also parts their lines.
fn beads(prints: &[Footprint], plot: Plot) -> Vec<Point> {
    let (mut beads, mut visits) = (Vec::new(), BTreeMap::<Square, Vec<usize>>::new());
    for rect in prints
        .iter()
        .filter_map(|print| Rect::around(print.squares.iter().copied()))
    {
        visits
            .entry(rect.min + rect.max)
            .or_default()
            .push(beads.len());
        beads.push(plot.middle(rect));
    }
    for indices in visits.into_values() {
        let gaps = (indices.len() - 1) as f64;
        for (turn, index) in indices.into_iter().enumerate() {
            let shift = (turn as f64 - gaps / 2.0) * (0.56 / gaps.max(2.0));
            beads[index] = Spot {
                centre: beads[index],
                side: plot.cell[0],
            }
            .at([shift, -shift]);
        }
    }
    beads
}
