//! Marks in rows and columns, written as lines of text with their axes.

use piecewalk_core::math::square::Square;
use unicode_width::UnicodeWidthStr;

use super::colour::Colour;
use super::view::{View, ticks};

/// Colours are drawn from the 256 that nearly all terminals have. These are the levels of their
/// colour cube.
const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
/// A grid with no more columns has room for two characters in each.
const NARROW: usize = 26;

#[derive(Clone)]
pub struct Mark {
    pub text: String,
    /// `None` where there is no floor.
    pub ground: Option<Colour>,
}

impl Mark {
    pub fn new(text: impl ToString, ground: Colour) -> Self {
        Self {
            text: text.to_string(),
            ground: Some(ground),
        }
    }

    pub fn hole() -> Self {
        Self {
            text: "#".into(),
            ground: None,
        }
    }

    fn written(&self, width: usize, in_colour: bool) -> String {
        let padding = " ".repeat(width - 1 - self.text.width());
        let text = format!("{padding}{} ", self.text);
        match self.ground {
            _ if !in_colour => text,
            None => format!("\x1b[2m{text}\x1b[0m"),
            Some(ground) => {
                let [ink, ground] = [ground.contrasting(), ground].map(code);
                format!("\x1b[38;5;{ink};48;5;{ground}m{text}\x1b[0m")
            }
        }
    }
}

pub struct Grid {
    pub view: View,
    /// In reading order.
    pub marks: Vec<Mark>,
}

impl Grid {
    /// A square out of view is ignored.
    pub fn put(&mut self, square: Square, mark: Mark) {
        if let Some(index) = self.view.index(square) {
            self.marks[index] = mark;
        }
    }

    pub fn lines(&self, origin: i128, in_colour: bool) -> Vec<String> {
        let View { rect, grain } = self.view;
        let widths = self.marks.iter().map(|mark| mark.text.width());
        let least = if self.view.cols() <= NARROW { 2 } else { 1 };
        let width = widths.fold(least, usize::max) + 1;
        let first = rect.min + Square::new(origin, origin);
        let last = rect.max + Square::new(origin, origin);

        let mut labels = vec![String::new(); self.view.rows()];
        let spacing = if grain.row == 1 { 1.0 } else { 3.0 };
        for (row, label) in ticks(first.row, last.row, |_| spacing * grain.row as f64) {
            labels[((row - first.row) / grain.row) as usize] = label;
        }
        let indent = labels.iter().map(String::len).max().unwrap_or(0);

        let mut head = String::new();
        let room = |label: &str| (label.len() + 1).div_ceil(width) as f64 * grain.col as f64;
        for (col, label) in ticks(first.col, last.col, room) {
            let cell = ((col - first.col) / grain.col) as usize;
            let room = (indent + (cell + 1) * width).saturating_sub(head.len() + 1);
            head += &format!(" {label:>room$}");
        }

        let mut lines = vec![head];
        for (marks, label) in self.marks.chunks(self.view.cols()).zip(labels) {
            let cells: String = marks
                .iter()
                .map(|mark| mark.written(width, in_colour))
                .collect();
            lines.push(format!("{label:>indent$} {cells}").trim_end().to_string());
        }
        lines
    }
}

/// The nearest of the terminal's colours.
fn code(colour: Colour) -> usize {
    let level = |code: usize, place: usize| match code {
        232.. => (8 + 10 * (code - 232)) as u8,
        _ => LEVELS[(code - 16) / place % 6],
    };
    let error = |&code: &usize| -> u32 {
        let channels = [36, 6, 1].into_iter().zip(colour.0);
        channels
            .map(|(place, wanted)| u32::from(level(code, place).abs_diff(wanted)).pow(2))
            .sum()
    };
    (16..256).min_by_key(error).unwrap_or(16)
}
