//! A floor plan of rooms and corridors. A chain begins from one, and its level is drawn back towards it.

use super::canvas::Canvas;
use super::palette::{Content, FLOOR, HOLE};
use super::random::Random;

/// The least share of the map that gets floor, in hundredths, and how much more it may get.
const LEAST_FLOOR: usize = 42;
const EXTRA_FLOOR: usize = 20;
const WIDEST_ROOM: usize = 7;

struct Plan<'a> {
    canvas: &'a Canvas<'a>,
    cells: Vec<Content>,
}

/// The canvas with its blanks filled in. Each room is joined to the nearest earlier one.
pub fn floor_plan(canvas: &Canvas, random: &mut Random) -> Vec<Content> {
    let map = &canvas.palette.map;
    let mut plan = Plan {
        canvas,
        cells: vec![HOLE; canvas.open.len()],
    };
    let wanted = plan.cells.len() * (LEAST_FLOOR + random.below(EXTRA_FLOOR)) / 100;
    let marks = map.starts.first().into_iter().chain(map.goals.first());
    let mut marks = marks.filter_map(|&mark| canvas.index(mark));
    let mut rooms = Vec::new();
    while plan.cells.iter().flatten().count() <= wanted {
        let room = marks
            .next()
            .unwrap_or_else(|| random.below(plan.cells.len()));
        // Two rooms in three have a carpet, where there are any.
        let carpets = &canvas.palette.carpets;
        let is_bare = carpets.is_empty() || rooms.len().is_multiple_of(3);
        let cell = if is_bare { FLOOR } else { random.pick(carpets) };
        plan.add_room(room, cell, random);
        let distance = |other: &usize| (canvas.square(*other) - canvas.square(room)).size();
        if let Some(nearest) = rooms.iter().copied().min_by_key(distance) {
            plan.add_corridor(nearest, room, 1 + random.below(2));
        }
        rooms.push(room);
    }
    let mut cells = canvas.open.clone();
    for &square in &canvas.blanks {
        cells[square] = plan.cells[square];
    }
    cells
}

impl Plan<'_> {
    /// A room that holds this square.
    fn add_room(&mut self, square: usize, cell: Content, random: &mut Random) {
        let map = &self.canvas.palette.map;
        let mut span = |at: usize, side: usize| {
            let length = side.min(2 + random.below((side / 2).clamp(2, WIDEST_ROOM) - 1));
            let first = at.saturating_sub(random.below(length)).min(side - length);
            [first, first + length - 1]
        };
        let rows = span(square / map.cols(), map.rows());
        let cols = span(square % map.cols(), map.cols());
        self.fill(rows, cols, cell);
    }

    /// Along the row of one square, and then the column of the other.
    fn add_corridor(&mut self, from: usize, to: usize, width: usize) {
        let cols = self.canvas.cols();
        let between =
            |first: usize, second: usize| [first.min(second), first.max(second) + width - 1];
        let [row, col] = [from / cols, to % cols];
        self.fill(between(row, row), between(from % cols, col), FLOOR);
        self.fill(between(row, to / cols), between(col, col), FLOOR);
    }

    /// Ends are included. Plain floor covers only holes.
    fn fill(&mut self, [top, bottom]: [usize; 2], [left, right]: [usize; 2], cell: Content) {
        let cols = self.canvas.cols();
        for row in self.cells.chunks_mut(cols).take(bottom + 1).skip(top) {
            for old in &mut row[left..cols.min(right + 1)] {
                if *old == HOLE || cell != FLOOR {
                    *old = cell;
                }
            }
        }
    }
}
