//! The blemishes that show when a level is played.

use piecewalk_core::error::Result;

use super::draft::{Arrival, Draft, Score};
use super::palette::HOLE;
use super::survey::DraftSurvey;

/// A tile that the piece can never cover.
const USELESS: u64 = 8;
/// A tile that is farther from the start than the goal is.
const REMOTE: u64 = 3;
/// A move of the route with no other beside it but going back.
const FORCED: u64 = 3;
/// A second shortest route.
const LOOSE: u64 = 10;
/// A landing on one of the palette's sights, short of one in every `MOVES_PER_EVENT` moves.
const DULL: u64 = 8;
const MOVES_PER_EVENT: usize = 4;

/// The work of judging one square.
const SQUARE_WORK: u64 = 4;

pub fn blemishes<S: DraftSurvey>(draft: &mut Draft<S>, score: Score) -> Result<u64> {
    draft
        .budget
        .spend(SQUARE_WORK * draft.cells().len() as u64)?;
    let arrival = draft.arrival(score.goal)?;
    let costs = costs_to_cover(draft)?;
    let mut sum = 0;
    for (&cell, cost) in draft.cells().iter().zip(costs) {
        if cell != HOLE {
            sum += cost.map_or(USELESS, |cost| REMOTE * u64::from(cost > score.par));
        }
    }
    if let Some(Arrival { state, .. }) = arrival {
        sum += LOOSE * u64::from(!draft.survey.is_unique(state));
        sum += tedium(draft, &route_to(&draft.survey, state))?;
    }
    Ok(sum)
}

/// For each square, the least cost at which the last survey covers it.
pub fn costs_to_cover<S: DraftSurvey>(draft: &Draft<S>) -> Result<Vec<Option<u64>>> {
    let survey = &draft.survey;
    let mut costs = vec![None; draft.cells().len()];
    for &state in survey.order() {
        let cost = survey.cost(state);
        survey.cover(state, &draft.budget, |square| {
            _ = costs[square].get_or_insert(cost)
        })?;
    }
    Ok(costs)
}

/// The states of a cheapest route, from the start.
fn route_to(survey: &impl DraftSurvey, end: u32) -> Vec<u32> {
    let mut route = vec![end];
    let mut next = end;
    let earlier = survey
        .order()
        .iter()
        .rev()
        .skip_while(|&&state| state != end);
    for &state in earlier.skip(1) {
        let gap = survey.cost(next) - survey.cost(state);
        if survey
            .links(state)
            .any(|link| link.to == next && link.cost == gap)
        {
            route.push(state);
            next = state;
        }
    }
    route.reverse();
    route
}

/// The blemishes of a route: moves with no choice, and too little use of the palette's sights.
fn tedium<S: DraftSurvey>(draft: &Draft<S>, route: &[u32]) -> Result<u64> {
    let sights = &draft.canvas.palette.sights;
    let mut forced = 0;
    let mut events = 0;
    for (index, &state) in route[..route.len() - 1].iter().enumerate() {
        let along = &route[index.saturating_sub(1)..=index + 1];
        forced += u64::from(
            draft
                .survey
                .links(state)
                .all(|link| along.contains(&link.to)),
        );
        let mut is_event = false;
        let look = |square: usize| is_event |= sights.contains(&draft.cells()[square]);
        draft.survey.cover(state, &draft.budget, look)?;
        events += usize::from(is_event);
    }
    let wanted = if sights.is_empty() {
        0
    } else {
        route.len() / MOVES_PER_EVENT
    };
    Ok(FORCED * forced + DULL * wanted.saturating_sub(events) as u64)
}
