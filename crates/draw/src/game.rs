//! A level as a graph of states, which is all that the playable page knows of its rules.

use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::engine::state_graph::StateGraph;
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::axis::Axis;
use piecewalk_core::model::piece::Pose;
use piecewalk_core::model::rolling::FACES;
use piecewalk_core::model::route::Step;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::position::{Body, Position};
use piecewalk_core::rules::problem::Problem;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::sheet::Sheet;

/// The most moves, with each state counted as two: a few megabytes of page.
const LARGEST: usize = 500_000;

/// Squares are counted from the corner of the part shown.
#[derive(Serialize)]
pub struct Game {
    poses: Vec<Solid>,
    words: Vec<String>,
    /// Each setting of the bridges that occurs, as the numbers of those that are on.
    settings: Vec<Vec<usize>>,
    /// The start comes first.
    states: Vec<Node>,
    /// The states along the scene's route; empty where hints are to be followed instead.
    replay: Vec<usize>,
    par: Option<u32>,
    /// Whether the board goes on beyond the part in play.
    fenced: bool,
}

/// How a pose looks.
#[derive(Serialize)]
struct Solid {
    squares: Vec<[i32; 2]>,
    /// Absent for a piece that does not roll.
    height: Option<u32>,
    /// A die's pips, in the order of `FACES`.
    pips: Option<Vec<u32>>,
}

/// The pose (none when split), the squares (the active one first), the setting, the moves left (none when lost),
/// and the exits, each as a word and then a state.
#[derive(Serialize)]
struct Node(Option<usize>, Vec<i128>, usize, Option<u32>, Vec<usize>);

impl Solid {
    fn of(pose: &Pose, rolls: bool) -> Self {
        let pips = |face: &&str| {
            pose.tags
                .iter()
                .find_map(|tag| tag.strip_prefix(face)?.strip_prefix('=')?.parse().ok())
        };
        let height = pose
            .name
            .splitn(3, 'x')
            .nth(2)
            .and_then(|height| height.parse().ok())
            .filter(|&height| height <= 16);
        Self {
            squares: pose.footprint.iter().map(|at| [at.row, at.col]).collect(),
            height: rolls.then(|| height.unwrap_or(1)),
            pips: FACES.iter().map(pips).collect(),
        }
    }
}

/// Numbers values in the order of their first appearance.
struct Numbering<T> {
    values: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    fn new() -> Self {
        Self {
            values: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

impl Game {
    /// `None` where the level is too large, or cannot be kept to the part shown.
    pub fn new(sheet: &Sheet, goal: Square, budget: &Budget) -> Result<Option<Self>> {
        let mut board = sheet.scene.problem.board().clone();
        if sheet.is_cropped()
            && (board.periodic_map().is_some()
                || sheet.scene.problem.game.has_any(Features::DISPLACING))
        {
            return Ok(None);
        }
        board = board.with_axes(Axis::of(sheet.rect));
        let problem = sheet.scene.problem.with_board(board);
        budget.attempt(200 * LARGEST as u64, || {
            Self::of(
                &problem,
                sheet,
                &StateGraph::new(&problem, &goal.into(), budget)?,
                budget,
            )
        })
    }

    fn of(problem: &Problem, sheet: &Sheet, graph: &StateGraph, budget: &Budget) -> Result<Self> {
        // Unlike the graph, the page tells the cubes of a split block apart, so that `swap` is one more exit.
        let (mut positions, mut words, mut settings) =
            (Numbering::new(), Numbering::new(), Numbering::new());
        let (mut states, mut size) = (Vec::new(), 0);
        positions.number(problem.start().clone());
        while let Some(position) = positions.values.get(states.len()).cloned() {
            let moves = graph
                .exits(&position, budget)?
                .into_iter()
                .filter(|edge| !edge.exit.swaps)
                .map(|edge| (edge.exit.step, edge.exit.to));
            let exits = moves.chain(position.swapped().map(|other| (Step::Swap, other)));
            let exits: Vec<usize> = exits
                .flat_map(|(step, to)| [words.number(step), positions.number(to)])
                .collect();
            size += 2 + exits.len() / 2;
            if size > LARGEST {
                over_limit!("the level has too many states for a page");
            }
            budget.spend(work::QUEUE_STEP * exits.len() as u64)?;
            let left = match states.len() {
                0 => graph.par(),
                _ => graph
                    .search
                    .number(&position)
                    .and_then(|number| graph.moves_left(number)),
            };
            let (pose, squares) = match position.body {
                Body::Whole(state) => (Some(state.pose), vec![state.square]),
                Body::Split(cubes) => (None, cubes.to_vec()),
            };
            let squares = squares
                .into_iter()
                .map(|square| square - sheet.rect.min)
                .flat_map(|at| [at.row, at.col]);
            states.push(Node(
                pose,
                squares.collect(),
                settings.number(position.memory),
                left,
                exits,
            ));
        }
        let bridges = || {
            problem
                .board()
                .map
                .iter()
                .flat_map(|map| map.bridges())
                .map(|(bit, _)| bit)
        };
        let route = sheet.played().map_or(&[][..], |played| &played.positions);
        let number = |position: &Position| positions.numbers.get(position).copied();
        let piece = &problem.game.piece.setup.piece;
        let rolls = piece.moves.iter().all(|m| m.roll.is_some());
        Ok(Self {
            poses: problem
                .table()
                .poses
                .iter()
                .map(|pose| Solid::of(&piece.poses[pose.origin], rolls))
                .collect(),
            words: words.values.iter().map(Step::to_string).collect(),
            settings: settings
                .values
                .iter()
                .map(|setting| bridges().filter(|&bit| setting.is_on(bit)).collect())
                .collect(),
            states,
            replay: route.iter().map_while(number).collect(),
            par: graph.par(),
            fenced: sheet.is_cropped(),
        })
    }
}
