//! A level in the making, and its score.

use super::edges::EdgeTable;
use super::survey::{Reading, Survey};
use super::tiles::{Cell, Tally};

/// What makes a square a good goal.
pub struct Standard {
    pub longest: u32,
    pub unique: bool,
    /// The par must change under each of these.
    pub readings: Vec<Reading>,
}

impl Standard {
    pub fn has(&self, reading: Reading) -> bool {
        self.readings.contains(&reading)
    }
}

/// The farthest good goal of a draft. Par 0 means that it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub par: u32,
    pub goal: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub cells: Vec<Cell>,
    pub start: usize,
    pub score: Score,
}

#[derive(Clone)]
pub struct Draft<'a> {
    pub edges: &'a EdgeTable,
    pub standard: &'a Standard,
    pub layout: Layout,
    tallies: Vec<Tally>,
    /// The search as drawn, then one for each of the standard's readings.
    surveys: Vec<Survey>,
    /// Edges looked at so far: a clock that runs alike on every machine.
    pub work: u64,
}

impl<'a> Draft<'a> {
    pub fn new(edges: &'a EdgeTable, standard: &'a Standard, layout: &Layout) -> Self {
        let mut draft = Self {
            edges,
            standard,
            layout: Layout {
                cells: vec![Cell::Floor; edges.squares()],
                ..*layout
            },
            tallies: vec![0; edges.targets.len()],
            surveys: vec![
                Survey::new(edges, standard.has(Reading::SwitchAsFloor));
                1 + standard.readings.len()
            ],
            work: 0,
        };
        for (square, &cell) in layout.cells.iter().enumerate() {
            draft.set(square, cell);
        }
        draft
    }

    /// Returns what was there.
    #[inline]
    pub fn set(&mut self, square: usize, cell: Cell) -> Cell {
        let old = std::mem::replace(&mut self.layout.cells[square], cell);
        self.work += self.edges.retally(&mut self.tallies, square, old, cell) as u64;
        old
    }

    /// The score, if the start is sound and the par is `least` or more.
    pub fn score(&mut self, least: u32) -> Option<Score> {
        let (edges, standard, Layout { cells, start, .. }) =
            (self.edges, self.standard, &self.layout);
        if edges.starts[*start]
            .as_ref()?
            .iter()
            .any(|&square| cells[square] != Cell::Floor)
        {
            return None;
        }
        let mut run = |survey: &mut Survey, reading| {
            survey.run(edges, &self.tallies, *start, reading);
            self.work +=
                (survey.reached() * edges.degree + edges.squares() * edges.poses / 16) as u64;
        };
        let (drawn, others) = self.surveys.split_first_mut()?;
        run(drawn, Reading::AsDrawn);
        // Most drafts fail as drawn, so the other searches wait until they are needed.
        let mut searched = 0;
        for (goal, par) in drawn
            .ends(edges)
            .take_while(|&(_, par)| par >= least.max(1))
        {
            let is_good = par <= standard.longest
                && cells[goal] == Cell::Floor
                && drawn
                    .arrival(edges, goal)
                    .is_some_and(|best| best.moves == par && (best.unique || !standard.unique));
            let mut changes_par = |(index, &reading): (usize, &Reading)| {
                if index == searched {
                    run(&mut others[index], reading);
                    searched += 1;
                }
                others[index]
                    .arrival(edges, goal)
                    .is_none_or(|other| other.moves != par && reading != Reading::SwitchAsFloor)
            };
            if is_good && standard.readings.iter().enumerate().all(&mut changes_par) {
                return Some(Score { par, goal });
            }
        }
        (least == 0).then(Score::default)
    }

    /// For each square, whether a move that the piece can come to make needs it.
    pub fn used_squares(&mut self) -> Vec<bool> {
        let (edges, survey) = (self.edges, &mut self.surveys[0]);
        survey.run(edges, &self.tallies, self.layout.start, Reading::AsDrawn);
        let is_made = |edge: usize| survey.can_leave(edge / edges.degree, self.tallies[edge]);
        (0..edges.squares())
            .map(|square| edges.edges_needing(square).any(is_made))
            .collect()
    }

    /// Changes a square if the par stays as it is.
    pub fn try_set(&mut self, square: usize, cell: Cell) -> bool {
        let (par, old) = (self.layout.score.par, self.set(square, cell));
        let score = self.score(par).filter(|score| score.par == par);
        match score {
            Some(score) => self.layout.score = score,
            None => _ = self.set(square, old),
        }
        score.is_some()
    }
}
