//! Leaves out the blocked squares of colours that the piece never touches. Each would cost an
//! engine for huge boards as much as one that matters.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::math::lattice::Lattice;
use crate::math::square::Square;
use crate::model::blocked::Blocked;
use crate::plan::planner::{Engine, Family, Method, Planner, Stage};
use crate::plan::questions::Reach;
use crate::rules::features::Features;

pub const FAMILY: Family = Family {
    reach: &[Method {
        name: "arithmetic",
        why: "some blocked squares are of colours that the piece never touches",
        supports: Features::PASS,
        engines: &[Engine::Auto],
        stage: Stage::Immediate,
        estimate: |_, asked| may_pay(asked).then_some(2),
        run: without_other_colours,
    }],
    ..Family::EMPTY
};

/// Sorting more squares by colour could cost more than a short search.
const FEW_BLOCKED: usize = 256;

fn may_pay(asked: &Reach) -> bool {
    (1..=FEW_BLOCKED).contains(&asked.problem.board().blocked.len())
}

fn without_other_colours(planner: &mut Planner, asked: &Reach) -> Result<Option<BigUint>> {
    let problem = &asked.problem;
    let table = problem.table();
    let colours = Lattice::spanned_by(table.steps());
    let landings = table.moves.iter().flat_map(|m| table.landing(m));
    let needs = landings.chain(table.poses.iter().flat_map(|pose| pose.rest.clone()));
    let start = problem.start().square();
    let touched: FxHashSet<Square> = needs.map(|need| colours.residue(start + need.at)).collect();
    let all = &problem.board().blocked;
    let is_touched = |&square: &Square| touched.contains(&colours.residue(square));
    let kept = Blocked::new(all.iter().filter(is_touched));
    if kept.len() == all.len() {
        return Ok(None);
    }
    let found = planner.answer(&Reach {
        problem: problem.with_board(problem.board().with_blocked(kept)),
        ..asked.clone()
    })?;
    Ok(Some(planner.handed_on(found)))
}
