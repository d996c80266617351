//! The list of shapes that both SVG and PNG draw. Lengths are in CSS pixels, and y grows downward.

use super::colour::Colour;

pub type Point = [f64; 2];

/// Smaller text cannot be read, and is left out.
pub const SMALLEST_TEXT: f64 = 6.5;

#[derive(Clone, Copy, Debug)]
pub struct Ink {
    pub colour: Colour,
    pub opacity: f64,
}

impl From<Colour> for Ink {
    fn from(colour: Colour) -> Self {
        colour.faint(1.0)
    }
}

impl Colour {
    pub fn faint(self, opacity: f64) -> Ink {
        Ink {
            colour: self,
            opacity,
        }
    }
}

/// A rectangle with round corners, which may make it a circle.
#[derive(Clone, Copy, Debug)]
pub struct Plate {
    pub centre: Point,
    pub size: Point,
    pub radius: f64,
}

impl Plate {
    pub fn disc(centre: Point, radius: f64) -> Self {
        Self {
            centre,
            size: [2.0 * radius; 2],
            radius,
        }
    }
}

/// Which part of a text lies on its point. Vertically it is always the middle of a digit.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub size: f64,
    pub anchor: Anchor,
    pub bold: bool,
}

#[derive(Clone, Debug)]
pub struct Bitmap {
    pub width: usize,
    pub pixels: Vec<Colour>,
}

impl Bitmap {
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    Fill(Plate, Ink),
    Border {
        plate: Plate,
        width: f64,
        ink: Ink,
    },
    /// With round ends and joins.
    Line {
        points: Vec<Point>,
        width: f64,
        ink: Ink,
    },
    Text {
        at: Point,
        text: String,
        style: Style,
        ink: Ink,
    },
    /// Stretched without smoothing.
    Image {
        corner: Point,
        size: Point,
        bitmap: Bitmap,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub size: Point,
    /// For those who cannot see it.
    pub description: String,
    pub shapes: Vec<Shape>,
}

impl Drawing {
    pub fn fill(&mut self, plate: Plate, ink: impl Into<Ink>) {
        self.shapes.push(Shape::Fill(plate, ink.into()));
    }

    pub fn border(&mut self, plate: Plate, width: f64, ink: impl Into<Ink>) {
        self.shapes.push(Shape::Border {
            plate,
            width,
            ink: ink.into(),
        });
    }

    pub fn line(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        width: f64,
        ink: impl Into<Ink>,
    ) {
        self.shapes.push(Shape::Line {
            points: points.into_iter().collect(),
            width,
            ink: ink.into(),
        });
    }

    pub fn text(&mut self, at: Point, text: impl ToString, style: Style, ink: impl Into<Ink>) {
        self.shapes.push(Shape::Text {
            at,
            text: text.to_string(),
            style,
            ink: ink.into(),
        });
    }

    /// Bold text centred on a point.
    pub fn label(&mut self, at: Point, text: impl ToString, size: f64, ink: impl Into<Ink>) {
        self.text(
            at,
            text,
            Style {
                size,
                anchor: Anchor::Middle,
                bold: true,
            },
            ink,
        );
    }
}

/// Room enough for a text in any common sans-serif face.
pub fn text_width(text: &str, size: f64) -> f64 {
    let ems = |c: char| match c {
        ' ' | ',' | '.' | ':' | 'i' | 'l' | 'j' | 'f' | 't' | 'r' => 0.38,
        'm' | 'w' | 'M' | 'W' | '\u{1100}'.. => 1.0,
        'A'..='Z' => 0.74,
        _ => 0.63,
    };
    text.chars().map(ems).sum::<f64>() * size
}
