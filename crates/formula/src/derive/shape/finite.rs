//! Proofs for a question in which only the number of moves grows, among finitely many positions.
//!
//! These hold with every rule of the game, since they ask only which position follows which.

use num_integer::gcd;
use piecewalk_core::engine::{Span, Unit};
use piecewalk_core::error::{Error, Result, over_limit};
use piecewalk_core::model::axis::Axis;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::plan::questions::Reach;
use piecewalk_core::rules::features::Features;
use piecewalk_text::words::counted;

use super::graph::FoldedGraph;
use super::proof::{LawShape, MAX_ORDER, Proof};
use crate::sequence::family::{LinearInN, ProblemFamily};
use crate::sequence::terms::{KnownTerms, MAX_TERMS};
use crate::template::Asked;

/// A board that is not small has its walks followed if it has at most so many squares.
const MOST_SQUARES: u128 = 1 << 16;

pub fn proof(family: &ProblemFamily, terms: &mut KnownTerms) -> Result<Option<Proof>> {
    let Some(moves) = family.growing_moves() else {
        return Ok(None);
    };
    let floor = family.problem.board().floor_bounds();
    let is_compact = family.has_small_board() || floor.is_finite() && floor.area() <= MOST_SQUARES;
    match family.asked {
        Asked::RoutesOfLength(_) if floor.is_finite() || is_alike_everywhere(family) => {
            walks(family, moves, terms).map(Some)
        }
        Asked::ReachWithin(unit, _) | Asked::ReachAtDistance(unit, _) if floor.is_finite() => {
            exhaustion(family, unit, moves, terms).map(Some)
        }
        Asked::ReachAfter(..) | Asked::RouteOfLength(_) if is_compact => {
            repetition(family, moves, terms)
        }
        _ => Ok(None),
    }
}

/// Whether a shift by one period along an endless side changes nothing for a walk with no goal.
fn is_alike_everywhere(family: &ProblemFamily) -> bool {
    let board = family.problem.board();
    let has_one_end = |axis: &Axis| matches!(axis, Axis::Ray { .. });
    let local = Features::PRICES | Features::PASS | Features::LONG_LEAPS;
    family.goal == Goal::Anywhere
        && board.blocked.is_empty()
        && !board.axes().iter().any(has_one_end)
        && (local | Features::WRAP | Features::MANY_STARTS).contains(family.features)
}

/// Walks among s positions are counted by powers of an s x s matrix, which obey its characteristic
/// polynomial.
fn walks(family: &ProblemFamily, moves: LinearInN, terms: &mut KnownTerms) -> Result<Proof> {
    let problem = &family.problem;
    let Some(graph) = FoldedGraph::of(problem, MAX_ORDER, terms.budget)? else {
        over_limit!("a recurrence is found for up to {MAX_ORDER} states, and this board has more");
    };
    let order = graph.len();
    let states = counted(order, "state");
    let is_folded = !problem.board().floor_bounds().is_finite();
    let folding = if is_folded { ", up to a shift," } else { "" };
    let proof = Proof::new(
        0,
        LawShape::Linear { order },
        format!("walks among {states}{folding} obey a recurrence of order at most {order}"),
    );
    if is_folded {
        // The folded graph is far smaller than the window that an engine would follow.
        let lengths = (0..proof.needed_terms()?).map(|index| moves.at(index as i128));
        let counts = graph.walks(problem, lengths, terms.budget)?;
        let known = terms.counts_from(0)?;
        if known
            .iter()
            .zip(&counts)
            .any(|(known, count)| known != count)
        {
            return Err(Error::bug("two counts of the same walks differ"));
        }
        terms.adopt(counts.into_iter().skip(known.len()));
    }
    Ok(proof)
}

/// Once the piece has been everywhere that it can go, more moves add nothing.
fn exhaustion(
    family: &ProblemFamily,
    unit: Unit,
    moves: LinearInN,
    terms: &mut KnownTerms,
) -> Result<Proof> {
    let mut reach = |span| -> Result<_> {
        let problem = family.problem.clone();
        Ok(terms
            .planner
            .answer(&Reach {
                problem,
                span,
                unit,
            })?
            .value)
    };
    let everything = reach(Span::Ever)?;
    let mut index = 0;
    while reach(Span::Within(moves.at(index).unsigned_abs()))? != everything {
        if index > MAX_TERMS as i128 {
            over_limit!("the piece takes too many moves to cover this board; shift n past that");
        }
        index += 1 + index / 2;
    }
    Ok(Proof::new(
        index + 1,
        LawShape::Quasi {
            period: 1,
            degree: 0,
        },
        format!("nothing new is reached after n = {}", family.first + index),
    ))
}

/// The positions after k + 1 moves follow from those after k, so once a set comes again all do.
fn repetition(
    family: &ProblemFamily,
    moves: LinearInN,
    terms: &KnownTerms,
) -> Result<Option<Proof>> {
    let Some(graph) = FoldedGraph::of(&family.problem, usize::MAX, terms.budget)? else {
        return Ok(None);
    };
    let (length, period) = graph.recurring_set(terms.budget)?;
    Ok(Some(Proof::new(
        moves.reaches(length),
        LawShape::Quasi {
            period: period / gcd(period, moves.slope),
            // The value of a route is its length.
            degree: usize::from(matches!(family.asked, Asked::RouteOfLength(_))),
        },
        format!(
            "the piece can be in the same positions after {} as after {length}",
            counted(length + period, "move"),
        ),
    )))
}
