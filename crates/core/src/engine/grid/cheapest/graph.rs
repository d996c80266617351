//! Every position of a problem as a numbered graph, for questions that search it many times.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::budget::{Budget, filled, out_of_memory, reserve, work};
use crate::engine::paths::dijkstra::Dijkstra;
use crate::engine::paths::queue::BucketQueue;
use crate::error::{Error, Result, over_limit};
use crate::model::route::Step;
use crate::rules::features::Features;
use crate::rules::position::Position;
use crate::rules::problem::Problem;

pub const UNREACHED: u64 = u64::MAX;
const WHAT: &str = "the graph of every state";
/// What the searches of a graph keep for each position, and for each move.
const BYTES_PER_POSITION: usize = 2 * size_of::<Position>() + 100;
const BYTES_PER_MOVE: usize = 16;
/// One more move cannot overflow a cost up to this.
const HIGHEST_COST: u64 = 1 << 62;

/// For each position, its moves.
pub struct Edges {
    firsts: Vec<usize>,
    targets: Vec<u32>,
    /// Empty if every move costs 1.
    costs: Vec<u64>,
    dearest: u64,
}

impl Edges {
    pub fn positions(&self) -> usize {
        self.firsts.len() - 1
    }

    pub fn is_priced(&self) -> bool {
        !self.costs.is_empty()
    }

    #[inline]
    fn range(&self, from: u32) -> Range<usize> {
        self.firsts[from as usize]..self.firsts[from as usize + 1]
    }

    #[inline]
    pub fn from(&self, from: u32) -> &[u32] {
        &self.targets[self.range(from)]
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> + use<> {
        (0..).take(self.positions())
    }

    /// The same moves, taken backward. Those into a position are in the order of their sources.
    pub fn reversed(&self) -> Result<Self> {
        let mut firsts = filled(0, self.firsts.len())?;
        for &to in &self.targets {
            firsts[to as usize + 1] += 1;
        }
        for index in 1..firsts.len() {
            firsts[index] += firsts[index - 1];
        }
        let mut next = firsts.clone();
        let mut targets = filled(0, self.targets.len())?;
        let mut costs = filled(0, self.costs.len())?;
        for from in self.numbers() {
            for edge in self.range(from) {
                let slot = &mut next[self.targets[edge] as usize];
                targets[*slot] = from;
                if self.is_priced() {
                    costs[*slot] = self.costs[edge];
                }
                *slot += 1;
            }
        }
        Ok(Self {
            firsts,
            targets,
            costs,
            dearest: self.dearest,
        })
    }

    /// The least cost to each position from any of some.
    pub fn distances(&self, seeds: &[u32], budget: &Budget) -> Result<Vec<u64>> {
        let mut search =
            Dijkstra::new(self.positions(), UNREACHED, BucketQueue::new(self.dearest))?;
        for &seed in seeds {
            search.offer(seed, 0, budget)?;
        }
        while let Some((from, cost)) = search.settle() {
            if cost > HIGHEST_COST {
                over_limit!("a least cost is past 2^62; use lower prices");
            }
            budget.spend(work::ARITHMETIC + self.range(from).len() as u64)?;
            for edge in self.range(from) {
                let price = self.costs.get(edge).copied().unwrap_or(1);
                search.offer(self.targets[edge], cost + price, budget)?;
            }
        }
        Ok(search.least)
    }
}

pub struct Graph<'a> {
    pub problem: &'a Problem,
    /// In the order of their fewest moves, the seeds first. Cubes are in reading order.
    pub positions: Vec<Position>,
    pub seeds: usize,
    pub edges: Edges,
    /// Whether every position was found.
    pub is_whole: bool,
    numbers: HashTable<u32>,
}

impl<'a> Graph<'a> {
    /// Follows up to `most_moves` moves. Unless it `heeds_prices`, each costs 1.
    pub fn new(
        problem: &'a Problem,
        most_moves: u128,
        heeds_prices: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut graph = Self {
            problem,
            positions: Vec::new(),
            seeds: 0,
            edges: Edges {
                firsts: vec![0],
                targets: Vec::new(),
                costs: Vec::new(),
                dearest: 1,
            },
            is_whole: false,
            numbers: HashTable::new(),
        };
        for seed in problem.seeds() {
            graph.number(seed, budget)?;
        }
        graph.seeds = graph.positions.len();
        let is_priced = heeds_prices && problem.game.has_any(Features::PRICES);
        let mut level = 0..graph.seeds;
        for _ in 0..most_moves {
            for from in level.clone() {
                graph.add_moves(from, is_priced, budget)?;
            }
            level = level.end..graph.positions.len();
            budget.report("searching states", level.end as u128, None);
            if level.is_empty() {
                break;
            }
        }
        graph.is_whole = level.is_empty();
        let edges = &mut graph.edges;
        edges.firsts.resize(level.end + 1, edges.targets.len());
        Ok(graph)
    }

    fn add_moves(&mut self, from: usize, is_priced: bool, budget: &Budget) -> Result<()> {
        let position = self.positions[from].clone();
        self.problem.game.successors(&position, budget, |exit| {
            let to = self.number(exit.to, budget)?;
            let edges = &mut self.edges;
            reserve(&mut edges.targets, 1, WHAT, budget)?;
            edges.targets.push(to);
            if is_priced {
                reserve(&mut edges.costs, 1, WHAT, budget)?;
                edges.costs.push(exit.cost);
                edges.dearest = edges.dearest.max(exit.cost);
            }
            Ok(())
        })?;
        self.edges.firsts.push(self.edges.targets.len());
        self.check_room(&position, budget)
    }

    fn check_room(&self, typical: &Position, budget: &Budget) -> Result<()> {
        let per_position = BYTES_PER_POSITION + size_of_val(&typical.memory.0[..]);
        let moves = self.edges.targets.len() + 2 * self.edges.costs.len();
        let bytes = self.positions.len() as u128 * per_position as u128;
        budget.check_room(bytes + moves as u128 * BYTES_PER_MOVE as u128, WHAT)
    }

    fn number(&mut self, position: Position, budget: &Budget) -> Result<u32> {
        budget.spend(work::HASHED_MOVE)?;
        let position = position.canonical();
        let hash = FxBuildHasher.hash_one(&position);
        let positions = &self.positions;
        let is_same = |&number: &u32| positions[number as usize] == position;
        if let Some(&number) = self.numbers.find(hash, is_same) {
            return Ok(number);
        }
        let Ok(number) = i32::try_from(positions.len()).map(i32::cast_unsigned) else {
            over_limit!("there are more than 2^31 states; ask a smaller question")
        };
        self.check_room(&position, budget)?;
        let rehash = |&number: &u32| FxBuildHasher.hash_one(&positions[number as usize]);
        let room = self.numbers.try_reserve(1, rehash);
        room.map_err(|_| out_of_memory())?;
        self.numbers.insert_unique(hash, number, rehash);
        reserve(&mut self.positions, 1, WHAT, budget)?;
        self.positions.push(position);
        Ok(number)
    }

    /// The words that lead from `at` through these positions, with a `swap` wherever the other
    /// cube moves. It leaves `at` on the last.
    pub fn words(&self, at: &mut Position, path: &[u32], budget: &Budget) -> Result<Vec<Step>> {
        let mut words = Vec::new();
        for &number in path {
            let mut found = None;
            self.problem.game.successors(at, budget, |exit| {
                if exit.to.clone().canonical() == self.positions[number as usize] {
                    found.get_or_insert(exit);
                }
                budget.spend(work::MOVE)
            })?;
            let exit = found.ok_or_else(Error::lost_route)?;
            reserve(&mut words, 2, "the route", budget)?;
            words.extend(exit.words());
            *at = exit.to;
        }
        Ok(words)
    }
}
