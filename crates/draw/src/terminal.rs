//! A scene as lines of text. Colour only adds to what the characters already say.

use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;

use super::colour::{self, Colour, share};
use super::sheet::Sheet;
use super::tiles;
use super::trail::Played;
use super::view::{View, ticks};
use super::{Overlay, Scene};

/// The most characters across, and rows down, that are drawn square by square.
const WIDEST: i128 = 160;
const TALLEST: i128 = 100;
const OVERVIEW_SIDE: i128 = 36;
/// Colours are drawn from the 256 that nearly all terminals have. These are the levels of their colour cube.
const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

#[derive(Clone)]
struct Mark {
    text: String,
    ground: Option<Colour>,
}

fn mark(text: impl ToString, ground: Colour) -> Mark {
    Mark {
        text: text.to_string(),
        ground: Some(ground),
    }
}

fn hole() -> Mark {
    Mark {
        text: "#".into(),
        ground: None,
    }
}

struct Grid {
    view: View,
    marks: Vec<Mark>,
}

pub fn text(scene: &Scene, colour: bool, budget: &Budget) -> Result<String> {
    let sheet = Sheet::new(scene, budget)?;
    let digits = sheet
        .played()
        .map_or(sheet.farthest as usize, |played| 10 * played.moves())
        .to_string()
        .len();
    let fits = sheet.rect.rows() <= TALLEST && sheet.rect.cols() * (digits as i128 + 1) <= WIDEST;
    let mut lines = Vec::from_iter(scene.title_line());
    let mut key = vec!["S start".to_string()];
    key.extend(scene.goal.map(|_| format!("G {}", scene.goal_caption())));
    let grid = if fits && (sheet.trail.is_none() || sheet.played().is_some()) {
        let mut grid = Grid::of_tiles(&sheet);
        // An overlay hides symbols, so a board that has any is first drawn bare.
        if !sheet.key().is_empty() && (sheet.trail.is_some() || scene.field().is_some()) {
            lines.extend(grid.lines(scene, colour).into_iter().chain([String::new()]));
        }
        grid.overlay(&sheet, &mut key);
        key.extend(
            sheet
                .key()
                .into_iter()
                .map(|(_, symbol, meaning)| format!("{symbol} {meaning}")),
        );
        grid
    } else {
        Grid::overview(&sheet, &mut key, budget)?
    };
    key.extend(
        grid.marks
            .iter()
            .any(|mark| mark.ground.is_none())
            .then(|| "# no floor".into()),
    );
    key.extend(
        sheet
            .notes(grid.view.grain)
            .into_iter()
            .map(|note| format!("({note})")),
    );
    lines.extend(grid.lines(scene, colour));
    lines.extend(wrapped(key));
    Ok(lines.join("\n") + "\n")
}

fn wrapped(entries: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        match lines
            .last_mut()
            .filter(|line| line.len() + entry.len() < 76)
        {
            Some(line) => *line += &format!("   {entry}"),
            None => lines.push(entry),
        }
    }
    lines
}

impl Grid {
    fn of_tiles(sheet: &Sheet) -> Self {
        let board = sheet.scene.problem.board();
        let tile = |square: Square| {
            let Some(kind) = board.kind(square) else {
                return hole();
            };
            let accent = tiles::accent(board.tile_of_kind(kind));
            mark(
                tiles::symbol(board, kind),
                accent.unwrap_or(colour::FLOOR[0]),
            )
        };
        let view = View {
            rect: sheet.rect,
            grain: Square::new(1, 1),
        };
        let mut grid = Self {
            view,
            marks: sheet.rect.squares().map(tile).collect(),
        };
        grid.landmarks(sheet.scene, None);
        grid
    }

    fn put(&mut self, square: Square, mark: Mark) {
        if let Some(index) = self.view.index(square) {
            self.marks[index] = mark;
        }
    }

    fn landmarks(&mut self, scene: &Scene, field: Option<&DistanceGrid>) {
        scene
            .goal
            .into_iter()
            .for_each(|goal| self.put(goal, mark('G', colour::GOAL)));
        let start = scene.problem.start();
        let Some(field) = field else {
            return scene
                .problem
                .game
                .covered(start.body)
                .into_iter()
                .for_each(|square| self.put(square, mark('S', colour::START)));
        };
        // The start square need not be counted, nor at 0 moves: the piece may have to end in another pose.
        let held = match field.get(start.square()) {
            Some(_) if matches!(scene.overlay, Overlay::Squares(_)) => "o".into(),
            Some(moves @ 1..) => moves.to_string(),
            _ => String::new(),
        };
        self.put(start.square(), mark(format!("S{held}"), colour::START));
    }

    fn overlay(&mut self, sheet: &Sheet, key: &mut Vec<String>) {
        if let Some(field) = sheet.scene.field() {
            for (square, moves) in sheet
                .rect
                .squares()
                .filter_map(|square| Some((square, field.get(square)?)))
            {
                let text = if sheet.is_heat_map() {
                    moves.to_string()
                } else {
                    "o".into()
                };
                self.put(square, mark(text, sheet.shade(moves)));
            }
            key.push(
                if sheet.is_heat_map() {
                    "numbers: fewest moves"
                } else {
                    "o counted"
                }
                .into(),
            );
        }
        sheet
            .played()
            .into_iter()
            .for_each(|played| self.footprints(sheet, played, key));
        self.landmarks(sheet.scene, sheet.scene.field());
    }

    fn footprints(&mut self, sheet: &Sheet, played: &Played, key: &mut Vec<String>) {
        let (mut visits, moves) = (vec![0; self.marks.len()], played.moves());
        for print in played.footprints(&sheet.scene.problem) {
            for index in print
                .squares
                .iter()
                .filter_map(|&square| self.view.index(square))
            {
                visits[index] += 1;
                let again = if visits[index] > 1 { "+" } else { "" };
                self.marks[index] = mark(
                    format!("{again}{}", print.number),
                    colour::along_route(share(print.number, moves)),
                );
            }
        }
        self.landmarks(sheet.scene, None);
        key.push("numbers: the last move to land there".into());
        key.extend(
            self.marks
                .iter()
                .any(|mark| mark.text.starts_with('+'))
                .then(|| "+ not the first".into()),
        );
    }

    fn overview(sheet: &Sheet, key: &mut Vec<String>, budget: &Budget) -> Result<Self> {
        let view = View::fitting(sheet.rect, OVERVIEW_SIDE);
        let band = sheet.farthest / 10 + 1;
        let marks = sheet
            .cells(view, budget)?
            .into_iter()
            .map(|cell| match cell.moves {
                Some(moves) if sheet.is_heat_map() => mark(moves / band, sheet.tint(cell)),
                Some(_) => mark('o', sheet.tint(cell)),
                None if cell.floor < 0.5 => hole(),
                None => mark('.', colour::FLOOR[0]),
            });
        let mut grid = Self {
            view,
            marks: marks.collect(),
        };
        if let Some(trail) = &sheet.trail {
            let course = trail.course(&sheet.scene.problem, view.grain, budget)?;
            for (index, ends) in course.windows(2).enumerate() {
                grid.segment(
                    ends[0],
                    ends[1],
                    colour::along_route(share(index, course.len() - 1)),
                );
                budget.spend(work::RIDE)?;
            }
            key.push("* route".into());
        } else if sheet.is_heat_map() {
            key.push(format!("digits: fewest moves, divided by {band}"));
        } else if sheet.scene.field().is_some() {
            key.push("o counted".into());
        }

        grid.landmarks(sheet.scene, None);
        Ok(grid)
    }

    fn segment(&mut self, from: Square, to: Square, colour: Colour) {
        let (from, to) = (self.view.locate(from), self.view.locate(to));
        let cells = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).ceil() as usize;
        for step in 0..=cells {
            let [col, row] = [0, 1]
                .map(|axis| (from[axis] + (to[axis] - from[axis]) * share(step, cells)) as usize);
            let index =
                row.min(self.view.rows() - 1) * self.view.cols() + col.min(self.view.cols() - 1);
            self.marks[index] = mark('*', colour);
        }
    }

    /// The marks, under and beside their axes.
    fn lines(&self, scene: &Scene, colour: bool) -> Vec<String> {
        let View { rect, grain } = self.view;
        let widest = self
            .marks
            .iter()
            .map(|mark| mark.text.chars().count())
            .max()
            .unwrap_or(1);
        let width = widest.max(if self.view.cols() <= 26 { 2 } else { 1 }) + 1;
        let axis = |first: i128, last: i128, grain: i128, room: &dyn Fn(&str) -> usize| {
            let ticks = ticks(first + scene.origin, last + scene.origin, |label| {
                room(label) as f64 * grain as f64
            });
            ticks
                .into_iter()
                .map(move |(line, label)| (((line - scene.origin - first) / grain) as usize, label))
        };
        let mut labels = vec![String::new(); self.view.rows()];
        axis(rect.min.row, rect.max.row, grain.row, &|_| {
            if grain.row == 1 { 1 } else { 3 }
        })
        .for_each(|(row, label)| labels[row] = label);
        let indent = labels.iter().map(String::len).max().unwrap_or(0) + 1;
        let mut head = String::new();
        for (col, label) in axis(rect.min.col, rect.max.col, grain.col, &|label| {
            (label.len() + 1).div_ceil(width)
        }) {
            let room = (indent + (col + 1) * width - 1).saturating_sub(head.len() + 1);
            head += &format!(" {label:>room$}");
        }
        let cell = |mark: &Mark| {
            let text = format!("{:>1$} ", mark.text, width - 1);
            match mark.ground {
                _ if !colour => text,
                None => format!("\x1b[2m{text}\x1b[0m"),
                Some(ground) => format!(
                    "\x1b[38;5;{};48;5;{}m{text}\x1b[0m",
                    code(ground.contrasting()),
                    code(ground)
                ),
            }
        };
        let row = |(marks, label): (&[Mark], String)| {
            format!(
                "{label:>0$} {1}",
                indent - 1,
                marks.iter().map(cell).collect::<String>()
            )
            .trim_end()
            .to_string()
        };
        [head]
            .into_iter()
            .chain(self.marks.chunks(self.view.cols()).zip(labels).map(row))
            .collect()
    }
}

/// The nearest of the terminal's colours.
fn code(colour: Colour) -> usize {
    let level = |code: usize, place: usize| match code {
        232.. => (8 + 10 * (code - 232)) as u8,
        _ => LEVELS[(code - 16) / place % 6],
    };
    let error = |&code: &usize| -> u32 {
        [36, 6, 1]
            .into_iter()
            .zip(colour.0)
            .map(|(place, wanted)| u32::from(level(code, place).abs_diff(wanted)).pow(2))
            .sum()
    };
    (16..256).min_by_key(error).unwrap_or(16)
}
