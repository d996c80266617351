//! Lays a scene out as a drawing: headings, axes, the board, and a legend.

use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_text::words::counted;

use super::board;
use super::colour::{self, TEXT, share};
use super::drawing::{Anchor, Bitmap, Drawing, Point, Shape, Style, text_width};
use super::plot::Plot;
use super::sheet::Sheet;
use super::tiles::{self, Spot};
use super::view::ticks;
use super::{Overlay, Scene};

const MARGIN: f64 = 24.0;
const SMALL: f64 = 12.0;
const LINE: f64 = 28.0;
const ICON: f64 = 20.0;
const BAR: f64 = 160.0;
/// The legend wraps at the board's width, or at this one.
const NARROWEST: f64 = 340.0;
const MUTED: f64 = 0.68;

pub fn drawing(scene: &Scene, budget: &Budget) -> Result<Drawing> {
    let sheet = Sheet::new(scene, budget)?;
    let mut plot = Plot::fitting(sheet.rect);
    let mut figure = Figure {
        drawing: Drawing::default(),
        cursor: [MARGIN, MARGIN],
        width: NARROWEST,
    };
    figure.headings(&sheet, plot.view.grain);
    figure.axes(&mut plot, scene.origin);
    board::draw(&mut figure.drawing, &sheet, plot, budget)?;
    figure.legend(&sheet, plot);
    let bottom = figure.cursor[1] + if figure.cursor[0] > MARGIN { LINE } else { 0.0 };
    let size = [
        (figure.width + MARGIN).ceil(),
        (bottom + MARGIN / 2.0).ceil(),
    ];
    Ok(Drawing {
        size,
        description: scene.headings().join(": "),
        ..figure.drawing
    })
}

struct Figure {
    drawing: Drawing,
    /// The top left corner of what comes next.
    cursor: Point,
    /// The right edge of all that is drawn.
    width: f64,
}

impl Figure {
    fn small(&mut self, at: Point, text: &str, anchor: Anchor) {
        self.drawing.text(
            at,
            text,
            Style {
                size: SMALL,
                anchor,
                bold: false,
            },
            TEXT.faint(MUTED),
        );
    }

    fn headings(&mut self, sheet: &Sheet, grain: Square) {
        let mut lines = sheet.scene.headings();
        let title = (!lines.is_empty()).then(|| lines.remove(0));
        lines.extend(sheet.notes(grain));
        let subtitle = (!lines.is_empty()).then(|| lines.join("; "));
        for (text, size, bold) in [(title, 20.0, true), (subtitle, 14.0, false)] {
            let Some(text) = text else { continue };
            self.width = self
                .width
                .max(MARGIN + text_width(&text, size) * if bold { 1.1 } else { 1.0 });
            let (at, ink) = (
                [MARGIN, self.cursor[1] + size / 2.0],
                TEXT.faint(if bold { 1.0 } else { MUTED }),
            );
            self.drawing.text(
                at,
                text,
                Style {
                    size,
                    anchor: Anchor::Start,
                    bold,
                },
                ink,
            );
            self.cursor[1] += size + 9.0;
        }
    }

    /// Places the plot below the headings, with room for its axes.
    fn axes(&mut self, plot: &mut Plot, origin: i128) {
        let (rect, grain) = (
            plot.view.rect.shifted(Square::new(origin, origin)),
            plot.view.grain,
        );
        let gap = if plot.is_detailed { 4.0 } else { 22.0 };
        let rows = ticks(rect.min.row, rect.max.row, |_| {
            (SMALL + gap) / plot.cell[1] * grain.row as f64
        });
        let room = |label: &str| (text_width(label, SMALL) + gap) / plot.cell[0] * grain.col as f64;
        let cols = ticks(rect.min.col, rect.max.col, room);
        let widest = |ticks: &[(i128, String)]| {
            ticks
                .iter()
                .map(|(_, label)| text_width(label, SMALL))
                .fold(0.0, f64::max)
        };
        let overhang = (widest(&cols) - plot.cell[0]) / 2.0;
        plot.corner = [
            (MARGIN + overhang.max(widest(&rows) + 8.0)).ceil(),
            self.cursor[1] + LINE,
        ];
        let [left, top] = plot.corner;
        for (row, label) in rows {
            self.small(
                [left - 8.0, plot.point(Square::new(row - origin, 0))[1]],
                &label,
                Anchor::End,
            );
        }
        for (col, label) in cols {
            self.small(
                [plot.point(Square::new(0, col - origin))[0], top - 12.0],
                &label,
                Anchor::Middle,
            );
        }
        self.width = self.width.max(left + plot.size()[0] + overhang.max(0.0));
        self.cursor[1] = top + plot.size()[1] + 12.0;
    }

    /// Writes an entry's text, and returns the middle of the room left before it for a picture.
    fn entry(&mut self, room: f64, text: &str) -> Point {
        let width = room + 7.0 + text_width(text, SMALL);
        if self.cursor[0] > MARGIN && self.cursor[0] + width > self.width {
            self.cursor = [MARGIN, self.cursor[1] + LINE];
        }
        let [x, y] = [self.cursor[0], self.cursor[1] + LINE / 2.0];
        self.small([x + room + 7.0, y], text, Anchor::Start);
        self.width = self.width.max(x + width);
        self.cursor[0] += width + 12.0;
        [x + room / 2.0, y]
    }

    fn icon(&mut self, text: &str) -> Spot {
        Spot {
            centre: self.entry(ICON, text),
            side: ICON,
        }
    }

    fn legend(&mut self, sheet: &Sheet, plot: Plot) {
        let (scene, board) = (sheet.scene, sheet.scene.problem.board());
        let spot = self.icon("start");
        board::start_icon(
            &mut self.drawing,
            spot,
            plot.is_detailed && scene.field().is_none(),
        );
        if scene.goal.is_some() {
            let spot = self.icon(&scene.goal_caption());
            tiles::goal(&mut self.drawing, spot);
        }
        match scene.overlay {
            Overlay::Distances(_) => self.scale(sheet),
            Overlay::Squares(_) => {
                let spot = self.icon("counted");
                self.drawing.fill(spot.slab(), colour::REACHED);
            }
            Overlay::None | Overlay::Route(_) => {}
        }
        for (kind, symbol, meaning) in if plot.is_detailed {
            sheet.key()
        } else {
            Vec::new()
        } {
            let spot = self.icon(&tiles::caption(board.tile_of_kind(kind), symbol, &meaning));
            tiles::tile(
                &mut self.drawing,
                spot,
                board.tile_of_kind(kind),
                symbol,
                colour::FLOOR[0],
            );
        }
    }

    fn scale(&mut self, sheet: &Sheet) {
        let [x, y] = self.entry(BAR + 14.0, &counted(sheet.farthest, "move"));
        let steps = (sheet.farthest as usize).min(63);
        let pixels = (0..=steps)
            .map(|step| colour::heat(share(step, steps)))
            .collect();
        let corner = [(x - BAR / 2.0 + 7.0).round(), y - 7.0];
        self.small([corner[0] - 6.0, y], "0", Anchor::End);
        self.drawing.shapes.push(Shape::Image {
            corner,
            size: [BAR, 14.0],
            bitmap: Bitmap {
                width: steps + 1,
                pixels,
            },
        });
    }
}
