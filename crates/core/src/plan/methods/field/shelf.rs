//! The fields that earlier queries have proved, and the ones that they failed to.

use std::sync::Arc;

use crate::budget::Budget;
use crate::engine::Unit;
use crate::engine::periodic::field::{Field, Growth, Scene, Surroundings, THOROUGH_EFFORT};
use crate::error::Result;
use crate::math::region::Region;
use crate::math::square::Square;
use crate::plan::cache::Kept;
use crate::rules::compiled::Compiled;
use crate::rules::problem::{Problem, Starts};

const MOST_SLOTS: usize = 64;
/// The shelf takes no more than this part of a query's memory.
const MEMORY_SHARE: u64 = 8;
/// A run of queries earns this much effort for each, which is about what a short flood costs. So
/// the proofs that it pays for at most double the time of a run that they turn out not to help.
const EFFORT_PER_QUERY: u64 = 2_000;
const SHORTEST_RUN: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    /// From the start, to every goal.
    Forward,
    /// To the goal, from every start.
    Backward,
}

/// All that decides a scene. Problems that differ only by a shift have the same one.
pub struct Site<'a> {
    problem: &'a Problem,
    heading: Heading,
    surroundings: Surroundings,
}

impl<'a> Site<'a> {
    pub fn new(problem: &'a Problem, heading: Heading, surroundings: Surroundings) -> Self {
        Self {
            problem,
            heading,
            surroundings,
        }
    }

    fn scene(&self) -> Option<Scene> {
        match self.heading {
            Heading::Forward => Scene::forward(self.problem, self.surroundings.clone()),
            Heading::Backward => Scene::backward(self.problem, self.surroundings.clone()),
        }
    }

    fn seed_poses(&self) -> [Option<usize>; 2] {
        let mut poses = self.problem.seed_poses();
        [poses.next(), poses.next()]
    }

    fn several_starts(&self) -> Option<(Region, Square)> {
        match self.problem.starts() {
            Starts::Among(region) => Some((region.clone(), self.problem.start().square())),
            _ => None,
        }
    }
}

/// What is known of one site.
struct Slot {
    piece: Arc<Compiled>,
    heading: Heading,
    surroundings: Surroundings,
    seed_poses: [Option<usize>; 2],
    /// The region and its first start.
    several_starts: Option<(Region, Square)>,
    queries: u64,
    /// The greatest effort that has found no field.
    failed_effort: u64,
    field: Option<Arc<Field>>,
    /// For each unit that has been asked for, the counts if the field gives them.
    growths: Vec<(Unit, Option<Growth>)>,
}

impl Slot {
    fn new(site: &Site) -> Self {
        Self {
            piece: site.problem.game.piece.clone(),
            heading: site.heading,
            surroundings: site.surroundings.clone(),
            seed_poses: site.seed_poses(),
            several_starts: site.several_starts(),
            queries: 0,
            failed_effort: 0,
            field: None,
            growths: Vec::new(),
        }
    }

    fn is_for(&self, site: &Site) -> bool {
        self.heading == site.heading
            && self.surroundings == site.surroundings
            && self.seed_poses == site.seed_poses()
            && self.several_starts == site.several_starts()
            && self.piece == site.problem.game.piece
    }

    /// Looks for the field, unless it is known or as much effort has already failed.
    fn search(&mut self, site: &Site, effort: u64, budget: &Budget) -> Result<()> {
        if self.field.is_some() || effort <= self.failed_effort {
            return Ok(());
        }
        let find = || {
            site.scene()
                .map_or(Ok(None), |scene| Field::find(scene, effort, budget))
        };
        // A lack of memory is not remembered, since the next query may have more.
        match budget.attempt(u64::MAX, find)? {
            Some(Some(field)) => self.field = Some(Arc::new(field)),
            Some(None) => self.failed_effort = effort,
            None => {}
        }
        Ok(())
    }
}

/// The slot used last comes first.
#[derive(Default)]
pub struct Shelf(Vec<Slot>);

impl Shelf {
    fn existing(&mut self, site: &Site) -> Option<&mut Slot> {
        let index = self.0.iter().position(|slot| slot.is_for(site))?;
        if index > 0 {
            self.0[..=index].rotate_right(1);
        }
        self.0.first_mut()
    }

    fn slot(&mut self, site: &Site, budget: &Budget) -> &mut Slot {
        if self.existing(site).is_none() {
            self.trim(budget.memory());
            self.0.insert(0, Slot::new(site));
        }
        &mut self.0[0]
    }

    pub fn known(&mut self, site: &Site) -> Option<&Arc<Field>> {
        self.existing(site)?.field.as_ref()
    }

    /// The field that this effort finds, whatever an earlier query may have found with more.
    pub fn proved(
        &mut self,
        site: &Site,
        effort: u64,
        budget: &Budget,
    ) -> Result<Option<&Arc<Field>>> {
        let slot = self.slot(site, budget);
        slot.search(site, effort, budget)?;
        Ok(slot.field.as_ref().filter(|field| field.effort() <= effort))
    }

    /// Counts a query, and looks for the field each time that their number has doubled.
    pub fn earned(&mut self, site: &Site, budget: &Budget) -> Result<Option<&Arc<Field>>> {
        let slot = self.slot(site, budget);
        slot.queries += 1;
        if slot.queries >= SHORTEST_RUN && slot.queries.is_power_of_two() {
            let effort = slot.queries.saturating_mul(EFFORT_PER_QUERY);
            slot.search(site, effort.min(THOROUGH_EFFORT), budget)?;
        }
        Ok(slot.field.as_ref())
    }

    /// The counts of a field that is known.
    pub fn growth(&mut self, site: &Site, unit: Unit) -> Option<&Growth> {
        let slot = self.existing(site)?;
        let field = slot.field.as_ref()?;
        if !slot.growths.iter().any(|(known, _)| *known == unit) {
            let growth = match unit {
                Unit::Squares => field.square_cones().map(Growth::of),
                Unit::States => Some(Growth::of(field.state_cones())),
            };
            slot.growths.push((unit, growth));
        }
        let (_, growth) = slot.growths.iter().find(|(known, _)| *known == unit)?;
        growth.as_ref()
    }
}

impl Kept for Shelf {
    fn trim(&mut self, memory: u64) {
        let mut bytes = 0;
        self.0.truncate(MOST_SLOTS);
        self.0.retain(|slot| {
            bytes += slot.field.as_ref().map_or(0, |field| field.bytes() as u64);
            slot.field.is_none() || bytes <= memory / MEMORY_SHARE
        });
    }
}
