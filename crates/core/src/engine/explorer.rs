//! Breadth-first search over packed positions: for levels with switches, and wherever states must be told apart.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::packing::Packing;
use super::tally::Tally;
use super::{Solution, Span, Unit, repeats};
use crate::budget::work;
use crate::budget::{Budget, out_of_memory};
use crate::error::{Error, Result, over_limit};
use crate::math::square::Rect;
use crate::model::goal::Goal;
use crate::model::route::Step;
use crate::rules::features::Features;
use crate::rules::game::Exit;
use crate::rules::position::Position;
use crate::rules::problem::Problem;

/// Positions are numbered as they are found, so each level is a range of numbers. The seeds come first.
pub struct Explorer<'a> {
    pub problem: &'a Problem,
    packing: Packing,
    keys: Vec<u64>,
    /// The key being looked up.
    key: Vec<u64>,
    parents: Vec<u32>,
    numbers: HashTable<u32>,
    frontier: Range<usize>,
    level: u64,
    /// Bytes for each position that the caller keeps beside the search.
    pub extra_bytes: usize,
}

const NO_PARENT: u32 = u32::MAX;

impl<'a> Explorer<'a> {
    /// `window` must hold every position that the search is to keep.
    pub fn new(problem: &'a Problem, window: Rect, budget: &Budget) -> Result<Self> {
        let (packing, numbers) = (Packing::new(problem, window), HashTable::new());
        let (key, keys, parents) = (vec![0; packing.words], Vec::new(), Vec::new());
        let mut search = Self {
            problem,
            packing,
            keys,
            key,
            parents,
            numbers,
            frontier: 0..0,
            level: 0,
            extra_bytes: 0,
        };
        for seed in problem.seeds() {
            search.insert(&seed, NO_PARENT, budget)?;
        }
        search.frontier = 0..search.len();
        Ok(search)
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// The positions whose fewest moves are `level()`. Empty once all are found.
    pub fn frontier(&self) -> Range<usize> {
        self.frontier.clone()
    }

    pub fn level(&self) -> u64 {
        self.level
    }

    /// Of a split block's cubes, the first in reading order is active.
    #[inline]
    pub fn position(&self, number: usize) -> Position {
        self.packing
            .unpack(key_of(&self.keys, self.packing.words, number))
    }

    pub fn number(&self, position: &Position) -> Option<usize> {
        let mut key: SmallVec<[u64; 4]> = smallvec![0; self.packing.words];
        self.packing.pack(position, &mut key)?;
        self.find(&key)
    }

    #[inline]
    fn find(&self, key: &[u64]) -> Option<usize> {
        let is_key = |&number: &u32| {
            key_of(&self.keys, key.len(), number as usize)
                .iter()
                .eq(key)
        };
        self.numbers
            .find(hash(key), is_key)
            .map(|&number| number as usize)
    }

    #[inline]
    fn insert(&mut self, position: &Position, parent: u32, budget: &Budget) -> Result<usize> {
        if self.packing.pack(position, &mut self.key).is_none() {
            over_limit!("the piece goes too far to be searched");
        }
        if let Some(number) = self.find(&self.key) {
            return Ok(number);
        }
        let (number, words) = (self.len(), self.packing.words);
        if number == self.parents.capacity() || number == self.numbers.capacity() {
            self.grow(budget)?;
        }
        self.keys.extend_from_slice(&self.key);
        self.parents.push(parent);
        self.numbers
            .insert_unique(hash(&self.key), number as u32, |&n| {
                hash(key_of(&self.keys, words, n as usize))
            });
        Ok(number)
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        let (count, words) = (self.len(), self.packing.words);
        let more = (count / 8).max(1024);
        if count + more >= NO_PARENT as usize {
            over_limit!("there are more than 2^32 states; ask a smaller question");
        }
        let is_full = count == self.numbers.capacity();
        let slots = if is_full {
            (2 * count).max(1024)
        } else {
            self.numbers.capacity()
        };
        let bytes =
            (count + more) as u128 * (8 * words + 4 + self.extra_bytes) as u128 + 6 * slots as u128;
        budget.hold(bytes, "the search of every state")?;
        self.keys
            .try_reserve_exact(more * words)
            .and(self.parents.try_reserve_exact(more))
            .map_err(|_| out_of_memory())?;
        if is_full {
            // Rebuilding from the keys frees the old table first, and reads them in order.
            self.numbers = HashTable::new();
            let hash_of = |&number: &u32| hash(key_of(&self.keys, words, number as usize));
            self.numbers
                .try_reserve(slots, hash_of)
                .map_err(|_| out_of_memory())?;
            for number in 0..count as u32 {
                self.numbers
                    .insert_unique(hash_of(&number), number, hash_of);
            }
        }
        Ok(())
    }

    /// Finds the next level. `keep` may prune; `edge` hears every kept move from the old frontier, in order.
    #[inline]
    pub fn advance_with(
        &mut self,
        budget: &Budget,
        mut keep: impl FnMut(&Position) -> bool,
        mut edge: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<()> {
        let problem = self.problem;
        for from in self.frontier() {
            problem.game.successors(
                &self.position(from),
                budget,
                |Exit { to: next, .. }| {
                    budget.spend(work::MOVE)?;
                    if keep(&next) {
                        edge(from, self.insert(&next, from as u32, budget)?)
                    } else {
                        Ok(())
                    }
                },
            )?;
        }
        (self.frontier, self.level) = (self.frontier.end..self.len(), self.level + 1);
        budget.report("searching states", self.len() as u128, None);
        Ok(())
    }

    pub fn advance(&mut self, budget: &Budget) -> Result<()> {
        self.advance_with(budget, |_| true, |_, _| Ok(()))
    }

    /// The positions from a seed to `number`, by the first moves found.
    pub fn path_to(&self, number: usize) -> Vec<usize> {
        let parent = |&number: &usize| {
            Some(self.parents[number])
                .filter(|&parent| parent != NO_PARENT)
                .map(|n| n as usize)
        };
        let mut path: Vec<usize> = std::iter::successors(Some(number), parent).collect();
        path.reverse();
        path
    }

    /// The words of a path from the start, with a `swap` wherever the other cube moves.
    pub fn steps_along(&self, path: &[usize], budget: &Budget) -> Result<Vec<Step>> {
        let (mut steps, mut at) = (Vec::new(), self.problem.start().clone());
        for &number in path.iter().skip(1) {
            let (wanted, mut found) = (self.position(number), None);
            self.problem.game.successors(&at, budget, |exit| {
                if found.is_none() && exit.to.clone().canonical() == wanted {
                    found = Some(exit);
                }
                Ok(())
            })?;
            let Some(exit) = found else {
                return Err(Error::lost_route());
            };
            steps.extend(exit.words());
            at = exit.to;
        }
        Ok(steps)
    }

    pub fn arrives(&self, number: usize, goal: &Goal) -> bool {
        self.problem.game.arrives(&self.position(number), goal)
    }
}

#[inline]
fn key_of(keys: &[u64], words: usize, number: usize) -> &[u64] {
    &keys[number * words..][..words]
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    key.iter()
        .fold(0, |sum, &word| FxBuildHasher.hash_one(sum ^ word))
}

pub fn solve(problem: &Problem, goal: &Goal, budget: &Budget) -> Result<Option<Solution>> {
    let mut search = Explorer::new(problem, problem.board().area(), budget)?;
    while !search.frontier().is_empty() {
        if let Some(last) = search
            .frontier()
            .find(|&number| search.arrives(number, goal))
        {
            let route = repeats::folded(&search.steps_along(&search.path_to(last), budget)?);
            return Ok(Some(Solution::unpriced(search.level().into(), Some(route))));
        }
        search.advance(budget)?;
    }
    Ok(None)
}

/// Counts the squares or states among some positions that have not been counted yet, whatever the bridges.
struct Counter<'t> {
    tally: &'t mut Tally,
    seen: FxHashSet<(i64, i64, u16)>,
}

impl Counter<'_> {
    fn count(&mut self, search: &Explorer, level: u64, numbers: impl Iterator<Item = usize>) {
        for position in numbers.map(|number| search.position(number)) {
            let Some((square, state)) = search
                .problem
                .game
                .resting_square(&position)
                .zip(position.whole())
            else {
                continue;
            };
            let pose = if self.tally.unit == Unit::States {
                state.pose as u16
            } else {
                0
            };
            if self
                .seen
                .insert((square.row as i64, square.col as i64, pose))
            {
                self.tally.add(level, 1);
                self.tally
                    .field
                    .iter_mut()
                    .for_each(|field| field.set(square, level));
            }
        }
    }
}

fn counting_search<'a>(
    problem: &'a Problem,
    horizon: u128,
    budget: &Budget,
) -> Result<Explorer<'a>> {
    let mut search = Explorer::new(problem, problem.window(horizon), budget)?;
    // On a level, squares are few beside states.
    search.extra_bytes = if problem.game.has_any(Features::MEMORY) {
        0
    } else {
        64
    };
    Ok(search)
}

/// Tallies a span.
pub fn tally(problem: &Problem, span: Span, tally: &mut Tally, budget: &Budget) -> Result<()> {
    match span {
        Span::Length(length) => walk(problem, length, tally, budget),
        _ => explore(problem, span.horizon(), tally, budget),
    }
}

/// Tallies everything within `horizon` moves.
pub fn explore(problem: &Problem, horizon: u128, tally: &mut Tally, budget: &Budget) -> Result<()> {
    let mut search = counting_search(problem, horizon, budget)?;
    let mut counter = Counter {
        tally,
        seen: FxHashSet::default(),
    };
    loop {
        counter.count(&search, search.level(), search.frontier());
        if search.frontier().is_empty() || u128::from(search.level()) == horizon {
            return Ok(());
        }
        search.advance(budget)?;
    }
}

/// Tallies the ends of the walks of exactly `length` moves.
pub fn walk(problem: &Problem, length: u128, tally: &mut Tally, budget: &Budget) -> Result<()> {
    let mut search = counting_search(problem, length, budget)?;
    search.extra_bytes += 24;
    let seeds: Vec<u32> = search.frontier().map(|number| number as u32).collect();
    let ends = crate::math::cycle::iterate(seeds, length, |ends| {
        let mut further = FxHashSet::default();
        for &from in ends.iter() {
            problem.game.successors(
                &search.position(from as usize),
                budget,
                |Exit { to: next, .. }| {
                    further.insert(search.insert(&next, from, budget)? as u32);
                    budget.spend(work::MOVE)
                },
            )?;
        }
        *ends = further.into_iter().collect();
        ends.sort_unstable();
        Ok(())
    })?;
    Counter {
        tally,
        seen: FxHashSet::default(),
    }
    .count(&search, 0, ends.into_iter().map(|number| number as usize));
    Ok(())
}
