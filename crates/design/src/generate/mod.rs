//! Levels made to order, by simulated annealing.
//!
//! A chain changes a few squares of a draft and puts the goal on the farthest square that meets the wish. Chains run
//! side by side in epochs, each with a random stream of its own, and meet only between epochs. Their clock counts
//! work, not time, and no float is used, so neither the machine nor the number of threads can change a level.

mod chain;
mod draft;
mod edges;
mod finish;
mod survey;
#[cfg(test)]
mod tests;
mod tiles;
mod wish;

use std::cmp::Reverse;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::model::setup::Setup;
use piecewalk_core::rules::move_table::MoveTable;
use piecewalk_text::level::Level;
use piecewalk_text::level_writer;
use piecewalk_text::words::counted;
use rayon::prelude::*;

use self::chain::Chain;
use self::draft::Layout;
use self::edges::EdgeTable;
pub use self::wish::Wish;

const MAX_SQUARES: u128 = 4096;
pub const MAX_COUNT: u64 = 10_000;
pub const MAX_EFFORT: u64 = 1_000_000;
pub const DEFAULT_EFFORT: u64 = 10;

const CURE: &str = "raise `effort`, give a larger board or wish for less";

const CHAINS: usize = 16;
/// The work of one chain in one epoch: a few milliseconds.
const EPOCH_WORK: u64 = 500_000;
const EPOCHS_PER_EFFORT: u64 = 10;
/// In thousandths, the chance of keeping a loss of one move, in the first epoch and in the last.
const HOT: u64 = 600;
const COLD: u64 = 350;
/// Rounds that may bring only levels already found, before the search gives up.
const MAX_STALE_ROUNDS: usize = 20;

/// As many different levels as were wished for, each of which has passed `check`.
pub fn levels(wish: &Wish, budget: &Budget) -> Result<Vec<Level>> {
    if !wish.area.is_finite() {
        bad_input!("board: a level needs a finite board, such as 8x8");
    }
    if wish.area.area() > MAX_SQUARES {
        over_limit!("board: a generated level has at most {MAX_SQUARES} squares, as 64x64 has");
    }
    let standard = wish.standard()?;
    let edges = EdgeTable::new(
        &MoveTable::compile(&Setup::of(wish.piece.clone())).merged(),
        wish.area,
        CHAINS + 1,
        budget,
    )?;
    let Some(start) = edges.starts.iter().position(Option::is_some) else {
        bad_input!("board: the piece does not fit on it; give a larger one")
    };
    let (mut found, mut stale) = (Vec::<Layout>::new(), 0);
    for round in 0.. {
        let chain = |number| {
            Chain::new(
                &edges,
                &standard,
                start,
                wish.seed,
                (round * CHAINS + number) as u64,
            )
        };
        let known = found.len();
        let layouts = anneal(
            (0..CHAINS).map(chain).collect(),
            wish,
            wish.count - known,
            budget,
        )?;
        for layout in layouts
            .iter()
            .take_while(|layout| layout.score.par >= wish.least_par())
        {
            let layout = finish::tidied(&edges, &standard, layout, budget)?;
            found.extend(Some(layout).filter(|layout| !found.contains(layout)));
            if found.len() == wish.count {
                return found
                    .iter()
                    .map(|layout| finish::checked(layout, wish, budget))
                    .collect();
            }
        }
        let best = &layouts[0];
        if found.is_empty() && best.score.par > 0 {
            let level = finish::checked(
                &finish::tidied(&edges, &standard, best, budget)?,
                wish,
                budget,
            )?;
            let text = level_writer::text(&level);
            over_limit!(
                "found no such level; {CURE}. The best has par {}:\n{}",
                best.score.par,
                text.trim_end()
            );
        }
        stale = if found.len() == known { stale + 1 } else { 0 };
        if best.score.par < wish.least_par() || stale == MAX_STALE_ROUNDS {
            break;
        }
    }
    match found.len() {
        0 => over_limit!("found no such level, of any par; {CURE}"),
        found => over_limit!(
            "found only {} of the {} wished for; {CURE}",
            counted(found, "level"),
            wish.count
        ),
    }
}

/// Each chain's best, highest par first. It stops early once `wanted` of them have a par that was wished for.
fn anneal(
    mut chains: Vec<Chain>,
    wish: &Wish,
    wanted: usize,
    budget: &Budget,
) -> Result<Vec<Layout>> {
    let enough = wish.par.as_ref().map_or(u32::MAX, |par| *par.start());
    // A tiny board has few drafts to try.
    let work = EPOCH_WORK.min(4 * (wish.area.area() as u64).pow(3));
    let epochs = wish.effort * EPOCHS_PER_EFFORT;
    for epoch in 0..epochs {
        budget.report("annealing", epoch.into(), Some(epochs.into()));
        budget.poll()?;
        let heat = HOT - (HOT - COLD) * epoch / epochs;
        chains
            .par_iter_mut()
            .for_each(|chain| chain.run(work, heat as usize, enough));
        if chains
            .iter()
            .filter(|chain| chain.best.score.par >= enough)
            .count()
            >= wanted.min(CHAINS)
        {
            break;
        }
    }
    let mut layouts: Vec<Layout> = chains.into_iter().map(|chain| chain.best).collect();
    layouts.sort_by_key(|layout| Reverse(layout.score.par));
    Ok(layouts)
}
