//! The switches that a level can be won without.

use std::sync::Arc;

use piecewalk_core::error::Result;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::model::map::Map;
use piecewalk_core::model::tile::Rule;
use piecewalk_core::plan::Planner;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::problem::Problem;

/// Each such switch's symbol, with the par if it did nothing.
pub fn spare_switches(
    problem: &Problem,
    goal: &Goal,
    planner: &mut Planner,
) -> Result<Vec<(String, u128)>> {
    let Some(map) = &problem.board().map else {
        return Ok(Vec::new());
    };
    let mut par_on = |map: Map| {
        let board = problem.board().clone().with_map(Some(Arc::new(map)));
        Ok(planner
            .least_cost(&problem.with_board(board), goal)?
            .value
            .ok()
            .map(|best| best.cost))
    };
    let floor_only_helps = problem.game.has_only(Features::NEED_ONLY_FLOOR);
    let mut spare = Vec::new();
    for (number, kind) in map
        .kinds
        .iter()
        .enumerate()
        .filter(|(_, kind)| kind.tile.switch().is_some())
    {
        let mut without = (**map).clone();
        without.kinds[number]
            .tile
            .rules
            .retain(|rule| !matches!(rule, Rule::Switch(_)));
        if floor_only_helps && par_on(with_every_bridge_on(&without))?.is_none() {
            continue;
        }
        spare.extend(par_on(without)?.map(|par| (kind.symbol.clone(), par)));
    }
    spare.sort_unstable();
    Ok(spare)
}

/// A map with no switches, on which every bridge that any could turn on is on. It has far fewer
/// states, and every route of the real one.
fn with_every_bridge_on(map: &Map) -> Map {
    let effects = map
        .kinds
        .iter()
        .filter_map(|kind| kind.tile.switch())
        .flat_map(|switch| &switch.effects);
    let raised: Vec<usize> = effects
        .filter(|(_, effect)| *effect != Some(false))
        .map(|(bit, _)| *bit)
        .collect();
    let mut relaxed = map.clone();
    for rules in relaxed.kinds.iter_mut().map(|kind| &mut kind.tile.rules) {
        rules.retain(|rule| !matches!(rule, Rule::Switch(_)));
        for rule in rules {
            if let Rule::Bridge { bit, on } = rule {
                *on |= raised.contains(bit);
            }
        }
    }
    relaxed
}
