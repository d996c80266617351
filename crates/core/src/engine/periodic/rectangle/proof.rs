//! The finite check that a claim is true on every rectangle, for every start and goal.
//!
//! **What must hold.** Fix a rectangle and a start, and let F be the claimed cost of each square
//! and pose. Call a *way in* either a legal move that lands there, worth F before it and its own
//! cost, or the start itself, worth 0. Suppose that F is everywhere the least worth of a way in,
//! and no route where there is none. Then no route costs less than F, by induction on its moves.
//! And going back along least ways in never meets a position twice, since no cycle is free; the
//! rectangle is finite, so this ends on the start, and gives a route that costs F. So F is the least
//! cost. An endless open board is the limit of ever larger rectangles, on which F does not change.
//!
//! That equation must hold for infinitely many clearances and offsets. Two arguments leave finitely
//! many.
//!
//! **Clearances.** The equation at a goal reads only the four clearances and the offset, since they
//! place the edges. Let C be the clip, and R the furthest that a way in touches from the goal. Moving
//! the goal back by one move changes each clearance by at most R, and by an amount that depends on
//! the offset alone. So an edge with a clearance of C + R or more stops no way in, and is clipped to
//! C both at the goal and before each move. The equation is thus the same for all such clearances,
//! and we check each one from 0 to C + R. Narrow strips need no argument of their own: a strip is a
//! case whose offset and two clearances across it are all small, and it is checked like any other.
//!
//! **Offsets.** The *zone* of a ray is the two wedges beside it, moved out along it by its
//! threshold. Inside the zone, F at fixed clearances grows by the same gain with each step; inside
//! the zones of two neighbouring rays it does so along both at once. This is how F is defined. The
//! axes are rays, so a zone is convex, and it stays inside itself when moved along its ray or either
//! neighbour. Hence there is a *margin* such that, if a goal is that much beyond the threshold, all
//! that its ways in touch lies in the zone. The *ring* is the next step's worth of offsets. We check
//! every offset up to the end of the ring. Any other is d + su + tv, where d is on the ring of u if
//! s > 0, and on that of v if t > 0.
//!
//! Compare that goal with d, at the same clearances. If u points down, say, then its zone has no
//! square above the start's row, because the row's own two directions are rays. So at both goals the
//! top edge stops no way in, and the top clearance is the start's before and after each move. The
//! bottom edge moves with the goal, and so stops the same moves and changes its clearance by the same
//! amounts. If u is level, nothing changes for the rows at all; and likewise for the columns, and for
//! v. Neither goal is the start. So both have the same ways in, from the same clipped clearances, and
//! each side of the equation is that of d with s and t times its gains added. The equation therefore
//! holds for all s and t if, at d, no way in has a lower worth or a lower gain than F, and one has
//! the same worth and the same gains. That is what we check on the ring.
//!
//! Nothing here rests on how the claim was found. The types promise only its shape: a `WedgeFan` has the
//! axes and positive thresholds, and a `ClearanceTable` has costs that cannot overflow.

use super::claim::Claim;
use super::equation::{Flaw, RingOffset, check};
use super::fan::WedgeFan;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::square::Rect;

/// A claim that has passed the check. There is no other way to make one.
#[derive(Debug)]
pub struct Proved(Claim);

impl Proved {
    #[inline]
    pub fn claim(&self) -> &Claim {
        &self.0
    }
}

/// A claim that fails is handed back.
pub fn prove(claim: Claim, budget: &Budget) -> Result<std::result::Result<Proved, (Flaw, Claim)>> {
    if claim.moves.have_free_cycle() {
        return Ok(Err((Flaw::FreeCycle, claim)));
    }
    let goals = goals_to_check(&claim.fan, claim.moves.touches());
    Ok(match check(&claim, &goals, budget)? {
        Ok(()) => Ok(Proved(claim)),
        Err(flaw) => Err((flaw, claim)),
    })
}

/// Every offset up to the end of the ring. One on a ray comes twice, and once is enough.
fn goals_to_check(fan: &WedgeFan, touches: Rect) -> Vec<RingOffset> {
    let rays = fan.rays();
    let ring_start = |ray: usize| {
        let depths = touches.squares().map(|square| fan.depth(ray, square));
        let margin = -depths.fold(0, i128::min);
        rays[ray].threshold + margin
    };
    let mut goals = Vec::new();
    for (first, wedge) in fan.wedges().enumerate() {
        let starts = [first, (first + 1) % rays.len()].map(ring_start);
        let ends = [0, 1].map(|side| starts[side] + wedge.0[side].period);
        for offset in wedge.offsets_below(ends) {
            let parts = wedge.parts(offset);
            let is_on_ring = |side: usize| parts[side] >= starts[side] * wedge.scale();
            let rings = [0, 1].map(|side| is_on_ring(side).then(|| wedge.0[side].step()));
            goals.push(RingOffset { offset, rings });
        }
    }
    goals
}
