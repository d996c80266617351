//! A random problem with chosen traits, as the engines get it and as the reference does.

use std::fmt;
use std::sync::Arc;

use super::dice::Dice;
use super::traits::Traits;
use super::{random_board, random_piece};
use crate::budget::Budget;
use crate::engine::reference::Reference;
use crate::engine::{Solution, Unit};
use crate::math::region::Region;
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::model::route::Route;
use crate::model::setup::Setup;
use crate::rules::compiled::Compiled;
use crate::rules::game::Game;
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;

#[derive(Clone)]
pub struct Scenario {
    pub seed: u64,
    pub traits: Traits,
    pub setup: Setup,
    pub board: Board,
    pub starts: Region,
    pub played: Route,
    pub goal: Goal,
}

impl Scenario {
    /// It has `always`, and a random part of `sometimes`.
    pub fn with_some_of(always: Traits, sometimes: Traits, side: i128, seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let mut traits = always;
        for one in sometimes.iter().filter(|_| dice.one_in(4)) {
            traits.set(one, (traits | one).go_together());
        }
        Self::new(traits, side, seed)
    }

    /// On a board with sides from 3 to `longest_side`. One that wraps may have sides from 1, on
    /// which even the shortest moves meet.
    pub fn new(traits: Traits, longest_side: i128, seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        loop {
            let shortest_side = if traits.contains(Traits::WRAP) { 1 } else { 3 };
            let [rows, cols] = [(); 2].map(|()| dice.between(shortest_side, longest_side));
            let area = Rect::sized(Square::default(), rows, cols);
            let mut setup = random_piece::setup(traits, dice);
            let board = random_board::board(traits, area, &mut setup, dice);
            let mut region = |is_wide: bool| match is_wide {
                true => Region::new([dice.rect(area), Rect::at(dice.square(area))]),
                false => Region::new([Rect::at(dice.square(area))]),
            };
            let starts = region(traits.contains(Traits::MANY_STARTS));
            let goals = region(traits.contains(Traits::MANY_GOALS));
            let goal = match traits.contains(Traits::MANY_GOALS) {
                _ if setup.round_trip => Goal::Square(starts.bounds().min),
                true if dice.one_in(4) => Goal::Anywhere,
                true => Goal::Among(goals),
                false => Goal::Square(goals.bounds().min),
            };
            let played = Route::default();
            let mut scenario = Self {
                seed,
                traits,
                setup,
                board,
                starts,
                played,
                goal,
            };
            if scenario.board.check_wrap(&scenario.setup.piece).is_ok()
                && !(scenario.setup.has_gates() && scenario.setup.piece.changes_shape_in_a_ride())
                && scenario.fresh(Purpose::States).is_some()
                && (!traits.contains(Traits::PLAYED) || scenario.play(dice))
            {
                scenario.prefer_a_goal_in_reach(dice);
                return scenario;
            }
        }
    }

    /// Makes a few moves, and tells whether there were any that lead to just one position.
    fn play(&mut self, dice: &mut Dice) -> bool {
        let (budget, problem) = (Budget::default(), self.fresh(Purpose::States).unwrap());
        let reference = Reference::new(&problem, &budget).unwrap();
        let mut at = reference.starts[0].clone();
        for _ in 0..dice.between(1, 5) {
            let exits = reference.referee.exits(&at).unwrap();
            if exits.is_empty() {
                return false;
            }
            let exit = dice.pick(&exits);
            exit.words().for_each(|word| self.played.push(word));
            at = exit.to;
            if reference.after(&self.played).unwrap().starts.len() != 1 {
                return false;
            }
        }
        true
    }

    fn prefer_a_goal_in_reach(&mut self, dice: &mut Dice) {
        if self.setup.round_trip || self.goal.square().is_none() || dice.one_in(3) {
            return;
        }
        let (budget, problem) = (Budget::default(), self.fresh(Purpose::States).unwrap());
        let reference = Reference::new(&problem, &budget).unwrap();
        let mut at = reference.starts[0].clone();
        for _ in 0..30 {
            let exits = reference.referee.exits(&at).unwrap();
            if !exits.is_empty() {
                at = dice.pick(&exits).to;
            }
            if let Some((square, _)) = reference.referee.resting(&at) {
                self.goal = Goal::Square(square);
            }
        }
    }

    /// Before any played move. `None` if the piece fits on no start.
    pub fn fresh(&self, purpose: Purpose) -> Option<Problem> {
        let piece = Arc::new(Compiled::new(self.setup.clone(), purpose));
        let game = Game::new(piece, self.board.clone());
        Problem::among(game, self.starts.clone(), &Budget::default()).unwrap()
    }

    /// The problem that the planner gets for any question but a count of routes.
    pub fn problem(&self, unit: Unit) -> Problem {
        let purpose = match unit {
            Unit::Squares => Purpose::Costs,
            Unit::States => Purpose::States,
        };
        let fresh = self.fresh(purpose).unwrap();
        let words = self.played.unrolled(usize::MAX).unwrap();
        if words.is_empty() {
            return fresh;
        }
        let mut at = fresh.start().clone();
        for word in words {
            let exit = fresh
                .game
                .after_step(&at, word, &Budget::default())
                .unwrap();
            at = exit
                .unwrap_or_else(|| panic!("{word} is refused in {self}"))
                .to;
        }
        fresh.played_to(at)
    }

    /// The reference, which has followed the played moves by its own rules.
    pub fn reference<'a>(&self, fresh: &'a Problem, budget: &'a Budget) -> Reference<'a> {
        let reference = Reference::new(fresh, budget).unwrap();
        reference.after(&self.played).unwrap()
    }

    /// Whether a solution's route is legal and has its ends and its length, and its cost if that
    /// `heeds_prices`.
    pub fn bears_out(
        &self,
        reference: &Reference,
        solution: &Solution,
        heeds_prices: bool,
    ) -> bool {
        let has_choice = reference.starts.len() > 1 || self.goal.square().is_none();
        let (from, goal) = match solution.ends {
            Some([from, to]) if self.goal.contains(to) => (Some(from), Goal::Square(to)),
            None if !has_choice => (None, self.goal.clone()),
            _ => return false,
        };
        let Some(route) = &solution.route else {
            return false;
        };
        let replayed = reference.replay(route, from, &goal).unwrap();
        replayed.is_some_and(|replayed| {
            replayed.moves == solution.moves && (!heeds_prices || replayed.cost == solution.cost)
        })
    }
}

/// All that is needed to work a failure out by hand.
impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (setup, board) = (&self.setup, &self.board);
        let rects = |region: &Region| {
            let each = region
                .rects()
                .map(|rect| format!("{} to {}", rect.min, rect.max));
            each.collect::<Vec<_>>().join("; ")
        };
        let poses = |set: &[bool]| Vec::from_iter((0..set.len()).filter(|&pose| set[pose]));
        writeln!(
            f,
            "seed {}, {:?}, {:?}",
            self.seed,
            self.traits,
            board.axes()
        )?;
        writeln!(
            f,
            "starts {} in pose {}, played `{}`",
            rects(&self.starts),
            setup.start,
            self.played
        )?;
        match &self.goal {
            Goal::Square(square) => write!(f, "goal {square}")?,
            Goal::Among(region) => write!(f, "goals {}", rects(region))?,
            Goal::Anywhere => write!(f, "any goal")?,
        }
        let [ends, avoid, between] =
            [&setup.ends, &setup.avoid, &setup.avoid_between].map(|set| poses(set));
        writeln!(
            f,
            " in {ends:?}, avoid {avoid:?}, avoid_between {between:?}"
        )?;
        for (number, pose) in setup.piece.poses.iter().enumerate().take(SHOWN_POSES) {
            let footprint = Vec::from_iter(pose.footprint.iter().map(ToString::to_string));
            write!(
                f,
                "pose {number} {footprint:?}, price {:?}:",
                setup.pose_prices[number]
            )?;
            for m in setup.piece.moves.iter().filter(|m| m.from == number) {
                write!(f, " [{} to {}", m.step, m.to)?;
                m.range
                    .is_ride()
                    .then(|| write!(f, " {:?}", m.range))
                    .transpose()?;
                m.roll.map(|roll| write!(f, " {roll:?}")).transpose()?;
                m.price
                    .map(|price| write!(f, " price {price}"))
                    .transpose()?;
                m.clear.iter().try_for_each(|at| write!(f, " clear {at}"))?;
                write!(f, "]")?;
            }
            writeln!(f)?;
        }
        let shown =
            Rect::sized(Square::default(), SHOWN_SIDE, SHOWN_SIDE).intersection(board.area());
        for square in shown.squares() {
            match board.kind(square).or(board.pit(square)) {
                Some(kind) => write!(f, "{kind:3}")?,
                None => write!(f, "  #")?,
            }
            (square.col == shown.max.col)
                .then(|| writeln!(f))
                .transpose()?;
        }
        for (number, kind) in board
            .map
            .iter()
            .flat_map(|map| map.kinds.iter().enumerate().skip(1))
        {
            write!(f, "{number} = {:?}; ", kind.tile.rules)?;
        }
        for rule in &setup.tiles {
            let [rests, enters] = [poses(&rule.rests), poses(&rule.enters)];
            write!(f, "{} rests {rests:?} enters {enters:?}; ", rule.kind)?;
        }
        Ok(())
    }
}

const SHOWN_POSES: usize = 6;
const SHOWN_SIDE: i128 = 20;
