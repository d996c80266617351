//! The three founding problems, by their own names and arguments. The general engines answer them.
//!
//! The block and the die ask the planner for one lookup that serves every case. The bishop calls its
//! closed form itself, since a lookup in between made a run of cases measurably slower.

use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::riders::open::Room;
use piecewalk_core::error::{Error as InnerError, Result as InnerResult};
use piecewalk_core::math::square::{MAX_TYPED, Rect, Square};
use piecewalk_core::model::board::Board;
use piecewalk_core::model::rolling;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::plan::{Cache, Engine, Lookup, Planner, RoutesLookup, Varying};
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_core::rules::purpose::Purpose;
use piecewalk_text::pose;
use piecewalk_text::public_error::invalid;

use crate::Error;
use crate::lock::locked;

/// RollingBlock: the fewest rolls of a 1x1x3 block from standing on `start` to standing on `target`.
///
/// Squares are a row and a column, from 0. `None` means that there is no route. The first calls each
/// search their board. Once they have taken about as long as it does, one call proves a table of
/// every rectangle, and all later ones read it.
///
/// ```
/// assert_eq!(piecewalk::classic::min_moves(4, 5, (3, 0), (2, 4)), Ok(Some(3)));
/// ```
#[inline]
pub fn min_moves(
    rows: u64,
    cols: u64,
    start: (u64, u64),
    target: (u64, u64),
) -> Result<Option<u64>, Error> {
    let (area, start, goal) = block_case([rows, cols, start.0, start.1, target.0, target.1])?;
    narrowed(BLOCK.fewest_moves(area, start, goal)?)
}

/// The same for each of some cases, in order. A run of them is read from the table faster.
#[cfg(feature = "cli")]
#[inline]
pub(crate) fn min_moves_of_each(
    cases: &[[u64; 6]],
    mut hear: impl FnMut(Result<Option<u64>, Error>),
) {
    let mut answered = 0;
    if let Some(Lookup::AnyRectangle(table)) = BLOCK.lookup.get() {
        let valid = cases.iter().map_while(|&case| block_case(case).ok());
        for moves in table.least_costs(valid) {
            hear(narrowed(moves));
            answered += 1;
        }
    }
    for &[rows, cols, row, col, goal_row, goal_col] in &cases[answered..] {
        hear(min_moves(rows, cols, (row, col), (goal_row, goal_col)));
    }
}

#[inline(always)]
fn block_case(case: [u64; 6]) -> Result<(Rect, Square, Square), Error> {
    let [rows, cols, row, col, goal_row, goal_col] = case;
    let area = board(rows, cols)?;
    let start = square(area, (row, col), 0)?;
    Ok((area, start, square(area, (goal_row, goal_col), 0)?))
}

#[inline(always)]
fn narrowed(moves: Option<u128>) -> Result<Option<u64>, Error> {
    let moves = moves.map(u64::try_from).transpose();
    moves.map_err(|_| InnerError::limit("there are too many moves for 64 bits").into())
}

static BLOCK: LazyLock<RollingBlock> = LazyLock::new(RollingBlock::new);

/// Tells that at least so many calls of `min_moves` will come, so that a proof need not wait for them.
#[cfg(feature = "cli")]
pub(crate) fn expect_blocks(cases: u64) {
    locked(&BLOCK.run).expected = cases;
}

/// Searches each case, until the planner finds a lookup worth its proof.
struct RollingBlock {
    piece: Arc<Compiled>,
    run: Mutex<Run>,
    lookup: OnceLock<Lookup>,
}

#[derive(Default)]
struct Run {
    searches: u64,
    paid: u64,
    /// The least number of cases in all.
    expected: u64,
    /// It remembers a proof that has failed.
    proofs: Cache,
}

impl Run {
    /// So many searches show what one costs.
    const SAMPLE: u64 = 16;

    /// The work of the searches so far, and of those that are sure to come.
    fn likely_work(&self) -> u64 {
        match self.searches < Self::SAMPLE {
            true => self.paid,
            false => (self.paid / self.searches).saturating_mul(self.expected.max(self.searches)),
        }
    }
}

impl RollingBlock {
    /// The work of one search that its budget does not see.
    const SET_UP_WORK: u64 = 5000;

    fn new() -> Self {
        Self {
            piece: Arc::new(Compiled::new(
                Setup::of(rolling::block([1, 1, 3])),
                Purpose::Routes,
            )),
            run: Mutex::default(),
            lookup: OnceLock::new(),
        }
    }

    #[inline]
    fn fewest_moves(&self, area: Rect, start: Square, goal: Square) -> Result<Option<u128>, Error> {
        match self.lookup.get() {
            Some(lookup) => Ok(lookup.least_cost(area, start, goal)),
            None => self.searched(area, start, goal),
        }
    }

    #[cold]
    fn searched(&self, area: Rect, start: Square, goal: Square) -> Result<Option<u128>, Error> {
        let problem = Problem::new(self.piece.clone(), Board::open(area), start);
        let mut cache = Cache::default();
        let budget = Budget::default();
        let mut planner = Planner::new(&mut cache, &budget, Engine::Auto);
        let solved = planner.least_cost(&problem, &goal.into())?;

        let mut run = locked(&self.run);
        run.searches += 1;
        run.paid = run.paid.saturating_add(budget.spent() + Self::SET_UP_WORK);
        let work = run.likely_work();
        let mut planner = Planner::new(&mut run.proofs, &budget, Engine::Auto);
        if let Some(lookup) = planner.lookup(&problem, Varying::Board, work)? {
            self.lookup.get_or_init(|| lookup);
        }
        Ok(solved.value.ok().map(|solution| solution.moves))
    }
}

/// DiceRotation: the routes of a die that rolls `goal_x` squares right and `goal_y` up, with 1 on top only at both ends.
///
/// ```
/// assert_eq!(piecewalk::classic::the_count(4, 1_000_000_000), Ok(1_000_000_003));
/// ```
pub fn the_count(goal_x: u64, goal_y: u64) -> Result<u64, Error> {
    static ROUTES: LazyLock<InnerResult<RoutesLookup>> = LazyLock::new(|| {
        let mut setup = Setup::of(rolling::die(3));
        setup.ends = pose::poses(&setup.piece, "top=1")?;
        setup.avoid_between = setup.ends.clone();
        pose::restrict(&mut setup.piece, "UR")?;
        let die = Arc::new(Compiled::new(setup, Purpose::Routes));
        let problem = Problem::new(die, Board::open(Rect::PLANE), Square::default());
        let (mut cache, budget) = (Cache::default(), Budget::default());
        let lookup = Planner::new(&mut cache, &budget, Engine::Auto).routes_lookup(&problem)?;
        lookup.ok_or_else(|| InnerError::bug("the die has lost its closed form"))
    });
    let shift = Square::new(-typed(goal_y)?, typed(goal_x)?);
    let routes = ROUTES.as_ref().map_err(InnerError::clone)?;
    let routes = u64::try_from(routes.count(shift, &Budget::default())?);
    routes.map_err(|_| InnerError::limit("there are too many routes for 64 bits").into())
}

/// Ada Bishop: the squares within `moves` moves of a bishop on `start`, a row and a column counted from 1.
///
/// ```
/// assert_eq!(piecewalk::classic::bishop_reach(3, 7, (1, 1), 2), Ok(7));
/// ```
#[inline]
pub fn bishop_reach(rows: u64, cols: u64, start: (u64, u64), moves: u64) -> Result<u128, Error> {
    let area = board(rows, cols)?;
    Ok(Room::new(area, square(area, start, 1)?).bishop_within(typed(moves)?.unsigned_abs()))
}

#[inline(always)]
fn typed(number: u64) -> Result<i128, Error> {
    if i128::from(number) > MAX_TYPED {
        return Err(InnerError::limit(format!("{number} is too large; the limit is 10^18")).into());
    }
    Ok(number.into())
}

#[inline(always)]
fn board(rows: u64, cols: u64) -> Result<Rect, Error> {
    if rows == 0 || cols == 0 {
        return Err(invalid(format!(
            "a {rows} x {cols} board has no squares; give sides of 1 or more"
        )));
    }
    Ok(Rect::sized(Square::default(), typed(rows)?, typed(cols)?))
}

#[inline(always)]
fn square(area: Rect, (row, col): (u64, u64), origin: i128) -> Result<Square, Error> {
    let square = Square::new(i128::from(row) - origin, i128::from(col) - origin);
    if !area.contains(square) {
        return Err(invalid(format!(
            "{row},{col} is off the {} x {} board; rows and columns count from {origin}",
            area.rows(),
            area.cols()
        )));
    }
    Ok(square)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_cases_turns_to_the_table_and_keeps_its_answers() {
        let block = RollingBlock::new();
        let sides = [1, 3, 4, 5, 9, 100, MAX_TYPED];
        let answers = || {
            let boards = sides
                .iter()
                .flat_map(|&rows| sides.map(|cols| (rows, cols)));
            let answer = |(rows, cols)| {
                let area = Rect::sized(Square::default(), rows, cols);
                block.fewest_moves(area, Square::new(rows / 3, 0), area.max)
            };
            Vec::from_iter(boards.map(answer))
        };
        let searched = answers();
        assert!(block.lookup.get().is_none());
        locked(&block.run).expected = 1_000_000;
        assert_eq!(answers(), searched);
        assert!(block.lookup.get().is_some());
    }
}
