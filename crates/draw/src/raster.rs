//! A drawing as PNG. A pixel's cover is read from its distance to the shape's edge, which smooths every edge.

use piecewalk_core::budget::work;
use piecewalk_core::budget::{Budget, filled};
use piecewalk_core::error::{Error, Result};

use super::colour::PAPER;
use super::drawing::{Bitmap, Drawing, Ink, Plate, Point, Shape};
use super::font;

/// Pixels for each unit of the drawing.
const SCALE: f64 = 2.0;

pub fn png(drawing: &Drawing, budget: &Budget) -> Result<Vec<u8>> {
    let [width, height] = scaled(drawing.size).map(|side| side as usize);
    budget.hold(12 * (width * height) as u128, "the picture")?;
    let bitmap = Bitmap {
        width,
        pixels: filled(PAPER, width * height)?,
    };
    let mut canvas = Canvas {
        bitmap,
        cover: filled(0, width * height)?,
        touched: Vec::new(),
        budget,
    };
    drawing
        .shapes
        .iter()
        .try_for_each(|shape| canvas.draw(shape))?;
    encoded(&canvas.bitmap)
}

pub fn encoded(bitmap: &Bitmap) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, bitmap.width as u32, bitmap.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let channels: Vec<u8> = bitmap.pixels.iter().flat_map(|pixel| pixel.0).collect();
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&channels));
    written
        .map_err(|error| Error::limit(format!("the PNG cannot be made: {error}; try an SVG")))?;
    Ok(bytes)
}

fn scaled(point: Point) -> Point {
    point.map(|length| length * SCALE)
}

fn length([x, y]: Point) -> f64 {
    (x * x + y * y).sqrt()
}

struct Canvas<'a> {
    bitmap: Bitmap,
    /// How much of each pixel the shape in hand covers, of 255. Its strokes may overlap, but it is inked once.
    cover: Vec<u8>,
    touched: Vec<u32>,
    budget: &'a Budget,
}

impl Canvas<'_> {
    fn draw(&mut self, shape: &Shape) -> Result<()> {
        match *shape {
            Shape::Fill(plate, ink) => self.plate(plate, None).map(|()| self.ink(ink)),
            Shape::Border { plate, width, ink } => {
                self.plate(plate, Some(width)).map(|()| self.ink(ink))
            }
            Shape::Line {
                ref points,
                width,
                ink,
            } => self.line(points, width).map(|()| self.ink(ink)),
            Shape::Text {
                at,
                ref text,
                style,
                ink,
            } => {
                let width = style.size * if style.bold { 0.125 } else { 0.085 };
                font::strokes(text, at, style)
                    .iter()
                    .try_for_each(|stroke| self.line(stroke, width))?;
                self.ink(ink);
                Ok(())
            }
            Shape::Image {
                corner,
                size,
                ref bitmap,
            } => self.image(scaled(corner), scaled(size), bitmap),
        }
    }

    /// Covers the pixels of one row, between two x, by their distances outside the shape.
    #[inline]
    fn row(
        &mut self,
        y: usize,
        [left, right]: Point,
        outside: impl Fn(Point) -> f64,
    ) -> Result<()> {
        let columns = (left - 1.0) as usize..((right + 2.0) as usize).min(self.bitmap.width);
        self.budget
            .spend(work::ARITHMETIC + work::PIXEL * columns.len() as u64)?;
        for x in columns {
            let (index, cover) = (
                y * self.bitmap.width + x,
                (0.5 - outside([x as f64 + 0.5, y as f64 + 0.5])) * 255.0,
            );
            if self.cover[index] == 0 && cover >= 1.0 {
                self.touched.push(index as u32);
            }
            self.cover[index] = self.cover[index].max(cover as u8);
        }
        Ok(())
    }

    fn rows(&self, top: f64, bottom: f64) -> std::ops::Range<usize> {
        (top - 1.0) as usize..((bottom + 2.0) as usize).min(self.bitmap.height())
    }

    fn plate(&mut self, plate: Plate, border: Option<f64>) -> Result<()> {
        let (centre, radius) = (scaled(plate.centre), plate.radius * SCALE);
        let (half, pen) = (
            scaled(plate.size).map(|side| side / 2.0),
            border.map(|width| width * SCALE / 2.0),
        );
        let outside = |pixel: Point| {
            let [x, y] =
                [0, 1].map(|axis| (pixel[axis] - centre[axis]).abs() - half[axis] + radius);
            let distance = length([x.max(0.0), y.max(0.0)]) + x.max(y).min(0.0) - radius;
            pen.map_or(distance, |pen| distance.abs() - pen)
        };
        let [across, down] = half.map(|half| half + pen.unwrap_or(0.0));
        let mut rows = self.rows(centre[1] - down, centre[1] + down);
        rows.try_for_each(|y| self.row(y, [centre[0] - across, centre[0] + across], outside))
    }

    fn line(&mut self, points: &[Point], width: f64) -> Result<()> {
        let pen = width * SCALE / 2.0;
        for ends in points.windows(2) {
            let ([x, y], end) = (scaled(ends[0]), scaled(ends[1]));
            let [run, rise] = [end[0] - x, end[1] - y];
            let outside = |pixel: Point| {
                let along = ((pixel[0] - x) * run + (pixel[1] - y) * rise)
                    / (run * run + rise * rise).max(1e-9);
                let along = along.clamp(0.0, 1.0);
                length([pixel[0] - x - along * run, pixel[1] - y - along * rise]) - pen
            };
            for row in self.rows(y.min(end[1]) - pen, y.max(end[1]) + pen) {
                // Only the stretch of the segment that passes near this row matters to it.
                let x_at = |level: f64| x + run * ((level - y) / rise).clamp(0.0, 1.0);
                let near = [row as f64 - pen - 1.0, row as f64 + pen + 2.0];
                let [one, other] = if rise == 0.0 {
                    [x, end[0]]
                } else {
                    near.map(x_at)
                };
                self.row(row, [one.min(other) - pen, one.max(other) + pen], outside)?;
            }
        }
        Ok(())
    }

    fn ink(&mut self, ink: Ink) {
        for index in self.touched.drain(..).map(|index| index as usize) {
            let share = f64::from(std::mem::take(&mut self.cover[index])) / 255.0 * ink.opacity;
            self.bitmap.pixels[index] = self.bitmap.pixels[index].mixed(ink.colour, share);
        }
    }

    fn image(&mut self, corner: Point, size: Point, image: &Bitmap) -> Result<()> {
        let ([left, top], [width, height]) =
            (corner.map(|at| at as usize), size.map(|side| side as usize));
        for (y, row) in self
            .bitmap
            .pixels
            .chunks_mut(self.bitmap.width)
            .skip(top)
            .take(height)
            .enumerate()
        {
            let source = &image.pixels[y * image.height() / height * image.width..];
            for (x, pixel) in row.iter_mut().skip(left).take(width).enumerate() {
                *pixel = source[x * image.width / width];
            }
        }
        self.budget.spend(work::PIXEL * (width * height) as u64)
    }
}
