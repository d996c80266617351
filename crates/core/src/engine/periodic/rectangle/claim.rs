//! A rule that gives a cost for every case, and may be false.

use super::fan::WedgeFan;
use super::moves::BoxedMoves;
use super::table::ClearanceTable;

/// The claimed cost of a case, to a pose, is this. Clip the clearances, and fold the offset to w,
/// taking off a copies of the step u and b of v. With T for the table at those clearances and that
/// pose, the cost is T(w) + a (T(w + u) - T(w)) + b (T(w + v) - T(w)), or no route if T(w) is none.
/// The two differences are the entry's gains.
#[derive(Clone, Debug)]
pub struct Claim {
    pub moves: BoxedMoves,
    pub table: ClearanceTable,
    pub fan: WedgeFan,
}
