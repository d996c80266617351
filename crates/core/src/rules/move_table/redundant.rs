//! Drops the moves that others make needless.

use rustc_hash::FxHashMap;

use super::MoveRule;

/// Drops each move that another with the same step allows wherever it is allowed.
/// A ride does not stand for a leap here, since only a leap may come round to its own square.
pub fn without_redundant(moves: Vec<MoveRule>) -> Vec<MoveRule> {
    without_covered(moves, |a, b| {
        a.range.is_ride() == b.range.is_ride() && goes_as_far(a, b)
    })
}

/// Whether `a` takes as many steps as `b`, and needs no more on its way.
pub fn goes_as_far(a: &MoveRule, b: &MoveRule) -> bool {
    a.range >= b.range && a.legs.iter().all(|need| b.legs.contains(need))
}

/// Drops each move that another with the same step `covers`.
pub fn without_covered(
    moves: Vec<MoveRule>,
    covers: impl Fn(&MoveRule, &MoveRule) -> bool,
) -> Vec<MoveRule> {
    let mut kept: Vec<Option<MoveRule>> = Vec::new();
    let mut alike: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for m in moves {
        let rivals = alike
            .entry((m.from, m.to, m.step, m.roll, m.price))
            .or_default();
        if rivals
            .iter()
            .any(|&rival| kept[rival].as_ref().is_some_and(|rival| covers(rival, &m)))
        {
            continue;
        }
        rivals.retain(|&rival| kept[rival].take_if(|rival| covers(&m, rival)).is_none());
        rivals.push(kept.len());
        kept.push(Some(m));
    }
    kept.into_iter().flatten().collect()
}
