//! The values of `n` round which a formula can change.
//!
//! Seen from far away, an answer depends mostly on which side of a few planes some ways lie: the way
//! between two landmarks against each direction in which the piece is fastest or rides, and the way
//! from the start in k moves against each side of its polygon of speeds. Each such way is linear in
//! `n`, so it crosses each plane once. That crossing is an event.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use num_integer::Integer;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::engine::speeds::{Vector, dot};
use piecewalk_core::error::{Result, over_limit};

use super::bound::Bound;
use super::geometry::Geometry;
use crate::one::family::{Family, Landmark, Line};

/// Up to this index, every term before an event is computed.
pub const NEAR: i128 = 4096;
/// The most values of `n` that must be tested round later events.
const MAX_FAR: i128 = 20_000;
/// The windows round far events share at most so many values of `n` to be as wide as the bound.
const MAX_WIDENING: i128 = 4096;

/// All of these are indices.
pub struct Events {
    pub bound: Bound,
    /// Past every near event.
    pub near: i128,
    /// The windows round the later events, in order and apart.
    pub far: Vec<Range<i128>>,
    /// More windows, the likeliest first, which are tested as far as an allowance of work goes.
    pub doubtful: Vec<Range<i128>>,
    /// Narrow ones where several numbers cancel, with an allowance of their own.
    pub cancellations: Vec<Range<i128>>,
    /// Why these do not cover every event. A break that they show is still the better thing to report.
    pub gap: Option<&'static str>,
}

impl Events {
    pub fn of(family: &Family, budget: &Budget) -> Result<Self> {
        if family.has_small_board() {
            over_limit!(
                "on a board of fixed size only the number of moves may depend on n, and it must \
                 grow; use `table`"
            );
        }
        Bound::admits(family)?;
        let geometry = Geometry::of(family, budget)?;
        let bound = Bound::of(family, &geometry, budget)?;
        let crossings = crossings(family, &geometry, budget)?;
        let mut events = Self {
            near: crossings.near,
            far: Vec::new(),
            doubtful: doubtful(family, &geometry, &bound),
            cancellations: cancellations(family, &geometry, &bound),
            gap: None,
            bound,
        };
        if events.bound.period > NEAR {
            events.gap = Some("the piece's routes may repeat with a period too long to test");
        }
        events.surround(&crossings.far, family.last - family.first);
        Ok(events)
    }

    /// Adds a window round each far crossing.
    fn surround(&mut self, crossings: &BTreeSet<(i128, i128)>, last: i128) {
        let period = self.bound.period.min(NEAR);
        let share = MAX_WIDENING / (2 * crossings.len().max(1) as i128);
        let margin = self.bound.width.min(share).max(period);
        let mut room = MAX_FAR + MAX_WIDENING;
        let mut covered = 0;
        for &(from, to) in crossings {
            if to + period > last {
                self.gap = Some(
                    "an edge, an obstacle or the goal comes into play only at or past the largest n",
                );
            }
            let from = covered.max(from - margin);
            let end = last.min(to + margin) + 1;
            if end - from > room {
                self.gap =
                    Some("edges and obstacles come into play at too many large n to test them all");
            }
            let window = from..end.min(from + room);
            if !window.is_empty() {
                room -= window.end - window.start;
                covered = window.end;
                self.far.push(window);
            }
        }
    }
}

/// Where a piece turns only a few times, the corner of a route can meet an edge or an obstacle, and
/// that is no event between two landmarks.
fn doubtful(family: &Family, geometry: &Geometry, bound: &Bound) -> Vec<Range<i128>> {
    let widened = 0..bound.widened(NEAR).min(2 * NEAR);
    let mut windows = vec![widened];
    if turns_seldom(family, geometry) {
        let around = |index: i128| index - bound.width..index + bound.width + 1;
        windows.extend(bound.coincidences().into_iter().map(around));
    }
    windows
}

fn cancellations(family: &Family, geometry: &Geometry, bound: &Bound) -> Vec<Range<i128>> {
    if !turns_seldom(family, geometry) {
        return Vec::new();
    }
    let around = |index: i128| index - geometry.slack..index + geometry.slack + 1;
    bound.cancellations().into_iter().map(around).collect()
}

fn turns_seldom(family: &Family, geometry: &Geometry) -> bool {
    family.problem.table().has_rides() || family.counts_routes() || !geometry.is_connected
}

#[derive(Default)]
struct Crossings {
    near: i128,
    /// The first and the last index of each.
    far: BTreeSet<(i128, i128)>,
}

impl Crossings {
    /// Notes the indices at which `product` is within `blur` of zero.
    fn add(&mut self, product: Option<Line>, blur: i128) {
        // With more than this the windows are too many anyway.
        const MOST_KEPT: usize = 1 << 16;
        let Some(Line { base, slope }) = product.filter(|line| line.slope != 0) else {
            return;
        };
        let middle = Integer::div_floor(&-base, &slope);
        let radius = blur / slope.abs() + 1;
        if middle + radius <= NEAR {
            self.near = self.near.max(middle + radius);
            return;
        }
        let kept = self.far.len() < MOST_KEPT;
        // One endless window stands for those that are dropped.
        let window = (middle - radius, middle + radius);
        self.far.insert(if kept { window } else { (NEAR, 1 << 62) });
    }
}

fn crossings(family: &Family, geometry: &Geometry, budget: &Budget) -> Result<Crossings> {
    let mut crossings = Crossings::default();
    let landmarks = family.landmarks();
    if let Some(moves) = family.moves {
        // Going round the blocked squares can take about a move for each.
        let delay = family.marks.len() as i128;
        for &landmark in &landmarks {
            budget.spend(work::GEOMETRY * geometry.fronts.len() as u64)?;
            for &plane in &geometry.fronts {
                let blur = geometry.blur(plane) + plane[2].abs() * delay;
                crossings.add(product(plane, landmarks[0], landmark, moves), blur);
            }
        }
    }
    // Landmarks that move alike never pass each other.
    let mut by_slope: BTreeMap<_, Vec<Landmark>> = BTreeMap::new();
    for landmark in landmarks {
        let slopes = landmark.map(|line| line.map(|line| line.slope));
        by_slope.entry(slopes).or_default().push(landmark);
    }
    let mut earlier = Vec::new();
    for group in by_slope.into_values() {
        for (&from, &to) in earlier
            .iter()
            .flat_map(|a| group.iter().map(move |b| (a, b)))
        {
            budget.spend(work::GEOMETRY * geometry.lines.len() as u64)?;
            for &plane in &geometry.lines {
                let product = product(plane, from, to, Line::default());
                crossings.add(product, geometry.blur(plane));
            }
        }
        earlier.extend(group);
    }
    Ok(crossings)
}

/// The product of a plane with the way between two landmarks, unless it needs a coordinate that an
/// edge lacks.
fn product(plane: Vector, from: Landmark, to: Landmark, moves: Line) -> Option<Line> {
    let along = |axis: usize| match plane[axis] {
        0 => Some(Line::default()),
        _ => Some(to[axis]? - from[axis]?),
    };
    let way = [along(0)?, along(1)?, moves];
    Some(Line {
        base: dot(plane, way.map(|line| line.base)),
        slope: dot(plane, way.map(|line| line.slope)),
    })
}
