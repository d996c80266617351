//! Least costs from a proved claim.

use std::hint::{black_box, select_unpredictable};
use std::sync::Arc;

use super::claim::Claim;
use super::fan::{Wedge, WedgeFan};
use super::guess;
use super::moves::BoxedMoves;
use super::placement::{Along, Placement};
use super::places::{FoldedPlaces, Places};
use super::proof::Proved;
use super::table::NO_ROUTE;
use crate::budget::Budget;
use crate::engine::periodic::field::{self, Scene, Surroundings};
use crate::error::Result;
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::rules::features::Features;
use crate::rules::problem::{Problem, Starts};
use crate::rules::purpose::Purpose;

/// What a problem may have, beyond the plainest case.
pub const FEATURES: Features = Features::MOVE_PRICES.union(Features::PASS);
/// The most work that a proof is given: a few seconds.
pub const PROOF_EFFORT: u64 = 2_500_000_000;

/// The least costs of one piece on every open board. Clones share the table.
#[derive(Clone, Debug)]
pub struct RectangleLookup(Arc<(Proved, Places)>);

impl RectangleLookup {
    /// About the work of `prove`, or `None` if the board is not open or the moves are not short.
    pub fn likely_work(problem: &Problem) -> Option<u128> {
        let table = problem.table();
        let applies = FEATURES.contains(problem.features())
            && matches!(problem.starts(), Starts::Fresh(_))
            && problem.board().is_open()
            && BoxedMoves::are_short(table);
        applies.then(|| guess::likely_work(table.moves.len(), table.radius()))
    }

    /// Finds and proves the rule of a problem's piece, whatever the size of its board. `None` means
    /// that there is no small table. Callers bound the work, with `Budget::attempt`.
    pub fn prove(problem: &Problem, budget: &Budget) -> Result<Option<Self>> {
        Self::prove_for(problem, Purpose::Costs, budget)
    }

    /// The same, with the poses kept apart that a purpose must tell apart.
    pub fn prove_for(problem: &Problem, purpose: Purpose, budget: &Budget) -> Result<Option<Self>> {
        let boxed = |_| BoxedMoves::of(problem.table(), purpose);
        let moves = Self::likely_work(problem).and_then(boxed);
        let Some(moves) = moves.filter(|moves| !moves.have_free_cycle()) else {
            return Ok(None);
        };
        let Some(directions) = rays(problem, budget)? else {
            return Ok(None);
        };
        let proved = guess::proved(&moves, &directions, budget)?;
        Ok(proved.map(|proved| {
            let places = Places::new(proved.claim());
            Self(Arc::new((proved, places)))
        }))
    }

    #[inline]
    pub(super) fn claim(&self) -> &Claim {
        let (proved, _) = &*self.0;
        proved.claim()
    }

    #[inline]
    pub fn moves(&self) -> &BoxedMoves {
        &self.claim().moves
    }

    pub fn fan(&self) -> &WedgeFan {
        &self.claim().fan
    }

    /// An edge with more clearance than this changes no cost.
    pub fn clearance(&self) -> i128 {
        self.claim().table.clearance
    }

    /// The most that one step adds to the cost of an end pose.
    pub fn greatest_gain(&self) -> u64 {
        let Claim { moves, table, fan } = self.claim();
        let mut greatest = 0;
        for offset in fan.wedges().flat_map(Wedge::offsets_read) {
            let folded = fan.fold(offset);
            let blocks = |&pose| {
                table
                    .block(folded.offset, pose)
                    .zip(table.block(offset, pose))
            };
            for (near, far) in moves.ends.iter().filter_map(blocks) {
                let gain = |(&near, &far)| table.cost(far).saturating_sub(table.cost(near));
                greatest = near.iter().zip(far).map(gain).fold(greatest, u64::max);
            }
        }
        greatest
    }

    pub fn bytes(&self) -> usize {
        self.claim().table.bytes()
    }

    /// Whether the piece fits on the start, and the goal is on the board.
    #[inline]
    pub fn is_valid(&self, area: Rect, start: Square, goal: Square) -> bool {
        area.covers(self.moves().start_footprint().shifted(start)) && area.contains(goal)
    }

    /// The same as `least_cost_on` a board whose squares count from 0.
    #[inline]
    pub fn least_cost(&self, rows: i128, cols: i128, start: Square, goal: Square) -> Option<u128> {
        self.least_cost_on(Rect::sized(Square::default(), rows, cols), start, goal)
    }

    /// `None` if there is no route, as there is none in a case that is not valid. The board may be
    /// endless. The start and the goal must be within 2^64 of each other.
    pub fn least_cost_on(&self, area: Rect, start: Square, goal: Square) -> Option<u128> {
        self.least_cost_to(&self.moves().ends, area, start, goal)
    }

    /// The same, for routes that end in one of some poses.
    #[inline(always)]
    pub fn least_cost_to(
        &self,
        poses: &[usize],
        area: Rect,
        start: Square,
        goal: Square,
    ) -> Option<u128> {
        self.read(poses, &self.locate(area, start, goal)?)
    }

    /// The same as `least_cost_on` for each of some cases. The cells of all are fetched in one short
    /// loop before any is used, so that their waits for memory overlap.
    #[inline]
    pub fn least_costs(
        &self,
        cases: impl Iterator<Item = (Rect, Square, Square)>,
    ) -> impl Iterator<Item = Option<u128>> {
        let locate = |(area, start, goal)| self.locate(area, start, goal);
        let located = Vec::from_iter(cases.map(locate));
        let table = &self.claim().table;
        for pose in &self.moves().ends {
            let cells = &table.cells[pose * table.block_len()..];
            let touched = |places: &FoldedPlaces| {
                cells[places.near] ^ cells[places.far[0]] ^ cells[places.far[1]]
            };
            black_box(located.iter().flatten().map(touched).max());
        }
        let read = |places: Option<_>| self.read(&self.moves().ends, &places?);
        located.into_iter().map(read)
    }

    /// Where the cells of a valid case lie, for the first pose.
    #[inline(always)]
    fn locate(&self, area: Rect, start: Square, goal: Square) -> Option<FoldedPlaces> {
        if !self.is_valid(area, start, goal) {
            return None;
        }
        let (proved, places) = &*self.0;
        let table = &proved.claim().table;
        let place = |along| table.place_in_block(along, Placement::on(area, along, start, goal));
        let clearances = place(Along::Rows) + place(Along::Cols);
        let folded = places.fold(goal - start);
        Some(FoldedPlaces {
            near: folded.near + clearances,
            far: folded.far.map(|place| place + clearances),
            ..folded
        })
    }

    #[inline(always)]
    fn read(&self, poses: &[usize], places: &FoldedPlaces) -> Option<u128> {
        let table = &self.claim().table;
        let mut least = u128::MAX;
        for pose in poses {
            let entry = |place: usize| table.cost(table.cells[place + pose * table.block_len()]);
            let near = entry(places.near);
            // Where there is a route, the proof has found each gain neither negative nor undefined.
            let gain = |side: usize| entry(places.far[side]).wrapping_sub(near);
            let gained = |side: usize| places.copies[side].wrapping_mul(gain(side).into());
            let cost = gained(0).wrapping_add(gained(1)).wrapping_add(near.into());
            least = select_unpredictable(near == NO_ROUTE, least, least.min(cost));
        }
        (least != u128::MAX).then_some(least)
    }
}

/// The rays of the piece's field on the plane.
fn rays(problem: &Problem, budget: &Budget) -> Result<Option<Vec<Square>>> {
    let problem = problem.with_board(Board::open(Rect::PLANE));
    let plane = Surroundings::whole(problem.board(), problem.start().square());
    let Some(scene) = plane.and_then(|plane| Scene::forward(&problem, plane)) else {
        return Ok(None);
    };
    let directions = field::directions(&scene, budget)?;
    Ok(directions.map(|directions| directions.into_iter().map(Square::from).collect()))
}
