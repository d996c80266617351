//! The three founding problems, by their own names and arguments. The general engines answer them.

use std::sync::{Arc, LazyLock};

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::count::generating::Generating;
use piecewalk_core::engine::riders::Room;
use piecewalk_core::error::{Error, bad_input, over_limit};
use piecewalk_core::math::square::{MAX_TYPED, Rect, Square};
use piecewalk_core::model::board::Board;
use piecewalk_core::model::rolling;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::plan::Cache;
use piecewalk_core::plan::{Engine, Planner};
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::pose;

/// RollingBlock: the fewest rolls of a 1x1x3 block from standing on `start` to standing on `target`.
///
/// Squares are a row and a column, from 0. `None` means that there is no route.
///
/// ```
/// assert_eq!(piecewalk::classic::min_moves(4, 5, (3, 0), (2, 4)), Ok(Some(3)));
/// ```
pub fn min_moves(
    rows: u64,
    cols: u64,
    start: (u64, u64),
    target: (u64, u64),
) -> Result<Option<u64>, Error> {
    static BLOCK: LazyLock<Arc<Compiled>> =
        LazyLock::new(|| Arc::new(Compiled::new(Setup::of(rolling::block([1, 1, 3])), true)));
    let area = board(rows, cols)?;
    let problem = Problem::new(BLOCK.clone(), Board::open(area), square(area, start, 0)?);
    let (mut cache, budget) = (Cache::default(), Budget::default());
    let goal = square(area, target, 0)?.into();
    let solved = Planner::new(&mut cache, &budget, Engine::Auto).least_cost(&problem, &goal)?;
    Ok(solved.value.ok().map(|solution| solution.moves as u64))
}

/// DiceRotation: the routes of a die that rolls `goal_x` squares right and `goal_y` up, with 1 on top only at both ends.
///
/// ```
/// assert_eq!(piecewalk::classic::the_count(4, 1_000_000_000), Ok(1_000_000_003));
/// ```
pub fn the_count(goal_x: u64, goal_y: u64) -> Result<u64, Error> {
    static ROUTES: LazyLock<Option<Generating>> = LazyLock::new(|| {
        let mut setup = Setup::of(rolling::die(3));
        setup.ends = pose::poses(&setup.piece, "top=1").ok()?;
        setup.avoid_between = setup.ends.clone();
        pose::restrict(&mut setup.piece, "UR").ok()?;
        Generating::new(&Compiled::new(setup, true).table)
    });
    let shift = Square::new(-typed(goal_y)?, typed(goal_x)?);
    let routes = ROUTES
        .as_ref()
        .map(|routes| routes.routes(shift, &Budget::default()))
        .transpose()?;
    routes
        .and_then(|routes| routes.try_into().ok())
        .ok_or_else(|| Error::limit("there are too many routes for 64 bits"))
}

/// Ada Bishop: the squares within `moves` moves of a bishop on `start`, a row and a column counted from 1.
///
/// ```
/// assert_eq!(piecewalk::classic::bishop_reach(3, 7, (1, 1), 2), Ok(7));
/// ```
#[inline]
pub fn bishop_reach(rows: u64, cols: u64, start: (u64, u64), moves: u64) -> Result<u128, Error> {
    let area = board(rows, cols)?;
    Ok(Room::new(area, square(area, start, 1)?).bishop_within(typed(moves)? as u128))
}

#[inline]
fn typed(number: u64) -> Result<i128, Error> {
    if i128::from(number) > MAX_TYPED {
        over_limit!("{number} is too large; the limit is 10^18");
    }
    Ok(number.into())
}

#[inline]
fn board(rows: u64, cols: u64) -> Result<Rect, Error> {
    if rows == 0 || cols == 0 {
        bad_input!("a {rows} x {cols} board has no squares; give sides of 1 or more");
    }
    Ok(Rect::sized(Square::default(), typed(rows)?, typed(cols)?))
}

#[inline]
fn square(area: Rect, (row, col): (u64, u64), origin: i128) -> Result<Square, Error> {
    let square = Square::new(i128::from(row) - origin, i128::from(col) - origin);
    if !area.contains(square) {
        bad_input!(
            "{row},{col} is off the {} x {} board; rows and columns count from {origin}",
            area.rows(),
            area.cols()
        );
    }
    Ok(square)
}
