//! A move table as sums of shifted lines of counts, which vectorise.
//!
//! There is one line for each pose, and one for each stage of a ride under way, called a relay. A relay that feeds
//! itself holds a running sum along the ray, so a ride of any length costs as much as a few leaps.

use std::collections::BTreeMap;
use std::ops::Range;

use num_traits::Zero;

use super::frame::{Fence, Frame, fenced};
use crate::budget::{Budget, Held, work};
use crate::error::Result;
use crate::math::bits::BitGrid;
use crate::math::ring::Ring;
use crate::math::square::{Rect, Square};
use crate::rules::move_table::{Need, steps_across};
use crate::rules::problem::Problem;

/// How many residues are added in the time of one unit of work. Whole numbers gain nothing from vectors.
pub const VECTOR_GAIN: u128 = 3;

const RUNS_AT_ONCE: usize = 3;
const MAX_RELAYS: u64 = 1 << 14;

/// The counts at some places of one line; all others are 0.
#[derive(Clone, Default)]
pub struct Line<V> {
    pub first: i128,
    pub cells: Vec<V>,
}

impl<V: Clone + Zero> Line<V> {
    pub fn get(&self, place: i128) -> Option<&V> {
        self.cells.get(usize::try_from(place - self.first).ok()?)
    }

    /// This line's counts that a shift brings to some places, with the first place that they reach.
    fn shifted(&self, shift: i128, places: &Range<i128>) -> Option<(i128, &[V])> {
        let from = self.first + shift;
        let (first, end) = (
            places.start.max(from),
            places.end.min(from + self.cells.len() as i128),
        );
        (first < end).then(|| {
            (
                first,
                &self.cells[(first - from) as usize..(end - from) as usize],
            )
        })
    }

    /// Makes the line cover `places`, with the sum of some runs of counts on it. Where the first
    /// few all overlap, as they mostly do but for their ends, they are added in one pass.
    fn set<'a>(
        &mut self,
        ring: &impl Ring<Value = V>,
        places: &Range<i128>,
        mut runs: impl Iterator<Item = (i128, &'a [V])>,
    ) where
        V: 'a,
    {
        let length = (places.end - places.start) as usize;
        self.first = places.start;
        self.cells.resize(length, V::zero());
        let placed = |(first, counts): (i128, &'a [V])| ((first - places.start) as usize, counts);
        let mut fused = [(0, &[][..]); RUNS_AT_ONCE];
        let (mut count, mut start, mut end) = (0, 0, length);
        for (first, counts) in runs.by_ref().take(RUNS_AT_ONCE).map(placed) {
            fused[count] = (first, counts);
            count += 1;
            start = start.max(first);
            end = end.min(first + counts.len());
        }
        let shared = if count > 0 && start < end {
            start..end
        } else {
            0..0
        };
        self.cells[..shared.start].iter_mut().for_each(V::set_zero);
        self.cells[shared.end..].iter_mut().for_each(V::set_zero);
        let mut middles = [&[][..]; RUNS_AT_ONCE];
        for (&(first, counts), middle) in fused[..count].iter().zip(&mut middles) {
            let (before, rest) = counts.split_at(shared.start.saturating_sub(first));
            let after;
            (*middle, after) = rest.split_at(shared.len());
            for (first, margin) in [(first, before), (first.max(shared.end), after)] {
                if !margin.is_empty() {
                    ring.add_all(&mut self.cells[first..][..margin.len()], margin);
                }
            }
        }
        if !shared.is_empty() {
            ring.write_sums(&mut self.cells[shared], &middles[..count]);
        }
        runs.for_each(|run| self.add(ring, run));
    }

    fn add(&mut self, ring: &impl Ring<Value = V>, (first, counts): (i128, &[V])) {
        ring.add_all(
            &mut self.cells[(first - self.first) as usize..][..counts.len()],
            counts,
        );
    }
}

/// One step out of a pose or relay.
pub struct Feed {
    pub from: usize,
    pub tiers: i128,
    pub places: i128,
}

/// The links into one pose or relay that need the same floor.
pub struct Gate {
    pub to: usize,
    pub links: Vec<Feed>,
    /// Where the board's edges allow them to land.
    pub fences: Vec<Fence>,
    needs: Vec<Need>,
    /// Where blocked squares forbid it, in rising order.
    holes: Vec<[i128; 2]>,
}

impl Gate {
    /// The first tier from this one on at which a blocked square matters.
    pub fn next_hole(&self, tier: i128) -> Option<i128> {
        self.holes_from(tier).first().map(|hole| hole[0])
    }

    fn holes_from(&self, tier: i128) -> &[[i128; 2]] {
        &self.holes[self.holes.partition_point(|hole| hole[0] < tier)..]
    }
}

/// A pose or relay, with the floor needed to enter it.
type Landing = (usize, Vec<Need>);

/// Pose and relay numbers with steps, by where they lead and what they need there.
pub struct Wiring {
    /// The poses, then the relays.
    pub nodes: usize,
    gates: BTreeMap<Landing, Vec<(usize, Square)>>,
}

impl Wiring {
    /// `None` if a state is more than a square and a pose, or two moves can have the same ends.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "relays are at most `MAX_RELAYS`"
    )]
    pub fn new(problem: &Problem, region: Rect) -> Option<Self> {
        let rules = problem.table();
        (!problem.game.has_overlaps()).then_some(())?;
        let mut wiring = Self {
            nodes: rules.poses.len(),
            gates: BTreeMap::new(),
        };
        for m in &rules.moves {
            let is_free = m.range.is_ride()
                && m.range >= steps_across(region.intersection(problem.board().area()), m.step);
            let (first, relays) = (
                wiring.nodes,
                if is_free {
                    1
                } else {
                    m.range.steps_in_memory() - 1
                },
            );
            (relays.saturating_add(first as u64) <= MAX_RELAYS).then_some(())?;
            wiring.nodes += relays as usize;
            for (from, relay) in std::iter::once(m.from)
                .chain(first..wiring.nodes)
                .zip(first..)
            {
                wiring.link(from, m.to, m.step.into(), rules.landing(m));
                if is_free || relay < wiring.nodes {
                    wiring.link(
                        from,
                        relay.min(wiring.nodes - 1),
                        m.step.into(),
                        rules.passage(m),
                    );
                }
            }
        }
        Some(wiring)
    }

    fn link(&mut self, from: usize, to: usize, step: Square, needs: impl Iterator<Item = Need>) {
        self.gates
            .entry((to, needs.collect()))
            .or_default()
            .push((from, step));
    }

    pub fn links(&self) -> u128 {
        self.gates.values().map(|links| links.len() as u128).sum()
    }
}

pub struct Stencil {
    pub frame: Frame,
    pub nodes: usize,
    /// Sorted by `to`.
    pub gates: Vec<Gate>,
    /// The map's floor in each layer; empty without a map.
    layers: Vec<BitGrid>,
    map_size: Square,
    _held: Held,
}

impl Stencil {
    /// `region` holds every square that will be counted.
    pub fn new(
        problem: &Problem,
        wiring: &Wiring,
        frame: Frame,
        region: Rect,
        budget: &Budget,
    ) -> Result<Self> {
        let (board, mut gates, mut bytes) = (problem.board(), Vec::new(), 0);
        let mut held = budget.holder("the floor and its blocked squares");
        for ((to, needs), links) in &wiring.gates {
            let (mut room, mut holes) = (Rect::PLANE, Vec::new());
            for at in needs.iter().map(|need| Square::from(need.at)) {
                room = room.intersection(board.area().shifted(-at));
                holes.extend(
                    board
                        .blocked
                        .inside(region.shifted(at))
                        .filter_map(|square| frame.locate(square - at)),
                );
                held.resize(bytes + 64 * holes.len() as u128)?;
                budget.spend(work::GEOMETRY * board.blocked.len() as u64)?;
            }
            holes.sort_unstable();
            bytes += 64 * holes.len() as u128;
            let link = |&(from, step): &(usize, Square)| {
                let [tiers, places] = frame.across(step);
                Feed {
                    from,
                    tiers,
                    places,
                }
            };
            let (links, fences) = (
                links.iter().map(link).collect(),
                frame.fences(room).collect(),
            );
            gates.push(Gate {
                to: *to,
                links,
                fences,
                needs: needs.clone(),
                holes,
            });
        }
        let (mut layers, mut map_size) = (Vec::new(), Square::default());
        if let Some(map) = &board.map {
            map_size = Square::new(map.rows() as i128, map.cols() as i128);
            for layer in 0..problem.table().layers.len() {
                let barred = problem.game.barred(layer);
                held.resize(bytes + (layers.len() as u128 + 1) * map.rect().area() / 8)?;
                layers.push(
                    board
                        .with_blocked(Default::default())
                        .grid(&barred, map.rect())?,
                );
            }
        }
        Ok(Self {
            frame,
            nodes: wiring.nodes,
            gates,
            layers,
            map_size,
            _held: held,
        })
    }

    /// Works out one tier's `lines`, one for each node and a spare, at some places. `source` gives what a link reads.
    pub fn fill<'a, R: Ring<Value: 'a>>(
        &self,
        ring: &R,
        (tier, places): (i128, Range<i128>),
        lines: &mut [Line<R::Value>],
        source: impl Fn(&Feed) -> Option<&'a Line<R::Value>>,
    ) {
        let (lines, [spare]) = lines.split_at_mut(self.nodes) else {
            return;
        };
        let mut gates = self.gates.iter().peekable();
        for (node, line) in lines.iter_mut().enumerate() {
            if gates.peek().is_none_or(|gate| gate.to != node) {
                line.set(ring, &places, std::iter::empty());
            }
            for (index, gate) in
                std::iter::from_fn(|| gates.next_if(|gate| gate.to == node)).enumerate()
            {
                let open = fenced(&gate.fences, tier, places.clone());
                let runs = gate
                    .links
                    .iter()
                    .filter_map(|link| source(link)?.shifted(link.places, &open));
                let sum = if index == 0 { &mut *line } else { &mut *spare };
                sum.set(ring, &places, runs);
                self.punch(gate, tier, &open, sum);
                if index > 0 {
                    line.add(ring, (spare.first, &spare.cells));
                }
            }
        }
    }

    /// Clears the places at which a gate lacks floor.
    fn punch<V: Default>(&self, gate: &Gate, tier: i128, open: &Range<i128>, line: &mut Line<V>) {
        if open.is_empty() {
            return;
        }
        let cells =
            &mut line.cells[(open.start - line.first) as usize..(open.end - line.first) as usize];
        for hole in gate
            .holes_from(tier)
            .iter()
            .take_while(|hole| hole[0] == tier)
        {
            if open.contains(&hole[1]) {
                cells[(hole[1] - open.start) as usize] = V::default();
            }
        }
        // A finite map is read like a periodic one: the fences keep every need inside it.
        let size = self.map_size;
        let wrapped = |square: Square| {
            (
                square.row.rem_euclid(size.row) as usize,
                square.col.rem_euclid(size.col) as usize,
            )
        };
        let onward =
            |at: usize, by: usize, side: i128| (at + by).min((at + by).wrapping_sub(side as usize));
        for (floor, need) in gate
            .needs
            .iter()
            .filter_map(|need| Some((self.layers.get(need.layer)?, need)))
        {
            let (mut at, by) = (
                wrapped(self.frame.square([tier, open.start]) + need.at),
                wrapped(self.frame.basis[1]),
            );
            for cell in cells.iter_mut() {
                *cell = std::hint::select_unpredictable(
                    floor.get(at.0, at.1),
                    std::mem::take(cell),
                    V::default(),
                );
                at = (onward(at.0, by.0, size.row), onward(at.1, by.1, size.col));
            }
        }
    }
}
