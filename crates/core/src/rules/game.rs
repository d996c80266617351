//! A piece on a board: which moves are legal in a position, what they cost and where they lead.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compiled::Compiled;
use super::features::Features;
use super::move_table::{MoveRule, MoveTable, Need, sum_of_prices};
use super::position::{Body, Memory, Position, State};
use crate::budget::{Budget, reserve};
use crate::error::Result;
use crate::math::square::{Offset, Square};
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::model::route::{Direction, Step};
use crate::model::tile::Rule;

/// After this many steps with no landing, a ride is tested for having none at all.
const PATIENT_STEPS: i128 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub piece: Arc<Compiled>,
    pub board: Board,
    features: Features,
}

/// One legal move out of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exit {
    /// Whether the idle cube of a split block moves, after a `swap`.
    pub swaps: bool,
    pub step: Step,
    pub cost: u64,
    pub to: Position,
}

impl Exit {
    /// The words that a route writes for it.
    pub fn words(&self) -> impl Iterator<Item = Step> + use<> {
        self.swaps
            .then_some(Step::Swap)
            .into_iter()
            .chain([self.step])
    }
}

impl Game {
    pub fn new(piece: Arc<Compiled>, board: Board) -> Self {
        let features = piece.features | Features::of_board(&board);
        Self {
            piece,
            board,
            features,
        }
    }

    #[inline]
    pub fn table(&self) -> &MoveTable {
        &self.piece.table
    }

    pub fn features(&self) -> Features {
        self.features
    }

    #[inline]
    pub fn has_any(&self, features: Features) -> bool {
        self.features.intersects(features)
    }

    /// Whether two moves from one pose can have the same offset, and so count as one.
    pub fn has_overlaps(&self) -> bool {
        self.piece.overlaps
    }

    /// The position before any move.
    pub fn position_at_start(&self, square: Square) -> Position {
        let pose = self.table().seeds[0];
        Position {
            body: Body::Whole(State { square, pose }),
            memory: self
                .board
                .map
                .as_deref()
                .map(Memory::at_start)
                .unwrap_or_default(),
        }
    }

    pub fn fits_at_start(&self, square: Square) -> bool {
        self.unfit_at_start(square).is_none()
    }

    /// A square under the piece that cannot bear it before any move, if there is one.
    pub fn unfit_at_start(&self, square: Square) -> Option<Square> {
        let footprint = &self.table().poses[self.table().seeds[0]].rest;
        let bears = |square: Square| {
            self.board.tile(square).is_some_and(|tile| {
                let breaks = footprint.len() == 1 && tile.has(&Rule::Fragile);
                !breaks && tile.bridge().is_none_or(|(_, on)| on)
            })
        };
        footprint
            .iter()
            .map(|need| square + need.at)
            .find(|&square| !bears(square))
    }

    /// The square on which a route may end in this position.
    #[inline]
    pub fn resting_square(&self, position: &Position) -> Option<Square> {
        let state = position.whole()?;
        self.table().poses[state.pose].ends.then_some(state.square)
    }

    #[inline]
    pub fn arrives(&self, position: &Position, goal: &Goal) -> bool {
        self.resting_square(position)
            .is_some_and(|square| goal.contains(square))
    }

    /// The squares under the piece.
    pub fn covered(&self, body: Body) -> Vec<Square> {
        match body {
            Body::Whole(state) => {
                let footprint = self.table().poses[state.pose].rest.iter();
                footprint
                    .map(|need| self.board.wrapped(state.square + need.at))
                    .collect()
            }
            Body::Split(cubes) => cubes.to_vec(),
        }
    }

    /// The kinds of tile that a layer lacks, on a board where no switch changes the bridges.
    pub fn barred(&self, layer: usize) -> Vec<usize> {
        let kinds = self
            .board
            .map
            .iter()
            .flat_map(|map| map.kinds.iter().enumerate());
        let off = kinds.filter(|(_, kind)| matches!(kind.tile.bridge(), Some((_, false))));
        let layer = self.table().layers[layer].iter().copied();
        layer.chain(off.map(|(number, _)| number)).collect()
    }

    #[inline]
    pub fn holds(&self, need: Need, square: Square, memory: &Memory) -> bool {
        match self.board.kind(square + need.at) {
            None => false,
            Some(0) => true,
            Some(kind) => {
                let bridge = self.board.tile_of_kind(kind).bridge();
                bridge.is_none_or(|(bit, _)| memory.is_on(bit))
                    && !self.table().layers[need.layer].contains(&kind)
            }
        }
    }

    /// Whether a move may end on `square`, the way there aside.
    #[inline]
    pub fn may_land(&self, m: &MoveRule, square: Square, memory: &Memory) -> bool {
        self.table()
            .landing(m)
            .all(|need| self.holds(need, square, memory))
    }

    /// A move of `times` steps, if that is legal.
    pub fn after(
        &self,
        from: &Position,
        m: &MoveRule,
        times: i128,
        budget: &Budget,
    ) -> Result<Option<Exit>> {
        let steps = if m.range.is_ride() && times <= m.range.steps() {
            self.free_steps(from.square(), m, times, &from.memory, budget)?
        } else {
            1
        };
        if steps != times {
            return Ok(None);
        }
        let square = from.square() + Square::from(m.step) * times;
        let is_legal = self.may_land(m, square, &from.memory);
        Ok(is_legal.then(|| self.landed(m, times, square, &from.memory)))
    }

    /// The cheapest legal move that one word of a route names.
    pub fn after_step(&self, from: &Position, step: Step, budget: &Budget) -> Result<Option<Exit>> {
        let state = match from.body {
            _ if step == Step::Swap => {
                return Ok(from.swapped().map(|to| Exit {
                    swaps: false,
                    step,
                    cost: 0,
                    to,
                }));
            }
            Body::Split(cubes) => {
                let is_named = |way: &Direction| step.times_of(None, way.offset()) == Some(1);
                let direction = Direction::ALL.into_iter().find(is_named);
                return Ok(direction.and_then(|way| self.after_cube(cubes, &from.memory, way)));
            }
            Body::Whole(state) => state,
        };
        let mut cheapest: Option<Exit> = None;
        for m in self.table().moves_from(state.pose) {
            let Some(times) = step.times_of(m.roll, m.step) else {
                continue;
            };
            let exit = self.after(from, m, times, budget)?;
            cheapest = cheapest
                .into_iter()
                .chain(exit)
                .min_by_key(|exit| exit.cost);
        }
        Ok(cheapest)
    }

    /// Calls `visit` once for each position one move away, with the cheapest move there.
    #[inline]
    pub fn successors(
        &self,
        from: &Position,
        budget: &Budget,
        mut visit: impl FnMut(Exit) -> Result<()>,
    ) -> Result<()> {
        if !self.has_overlaps() && !self.has_any(Features::DISPLACING) {
            return self.each_move(from, budget, &mut visit);
        }
        let mut exits: Vec<Exit> = Vec::new();
        let mut places = FxHashMap::default();
        self.each_move(from, budget, &mut |exit: Exit| {
            let place = *places
                .entry(exit.to.clone().canonical())
                .or_insert(exits.len());
            if place == exits.len() {
                // The table of places takes about as much again.
                budget.hold(
                    4 * (place * size_of::<Exit>()) as u128,
                    "the moves of one position",
                )?;
                reserve(&mut exits, 1, "the moves of one position", budget)?;
                exits.push(exit);
            } else if exit.cost < exits[place].cost {
                exits[place] = exit;
            }
            Ok(())
        })?;
        exits.into_iter().try_for_each(visit)
    }

    /// Every legal move, even where several lead to one position.
    fn each_move(
        &self,
        from: &Position,
        budget: &Budget,
        visit: &mut dyn FnMut(Exit) -> Result<()>,
    ) -> Result<()> {
        let state = match from.body {
            Body::Whole(state) => state,
            Body::Split([first, second]) => {
                for (swaps, cubes) in [(false, [first, second]), (true, [second, first])] {
                    for direction in Direction::ALL {
                        if let Some(exit) = self.after_cube(cubes, &from.memory, direction) {
                            visit(Exit { swaps, ..exit })?;
                        }
                    }
                }
                return Ok(());
            }
        };
        for m in self.table().moves_from(state.pose) {
            let steps = match m.range.steps() {
                1 => 1,
                most => self.free_steps(state.square, m, most, &from.memory, budget)?,
            };
            let mut square = state.square;
            for times in 1..=steps {
                square = square + m.step;
                if self.may_land(m, square, &from.memory) {
                    visit(self.landed(m, times, square, &from.memory))?;
                } else if times > PATIENT_STEPS
                    && self.never_lands(m, square, &from.memory, budget)?
                {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Fires the switches under a piece that has just landed, or splits it, and adds up the prices.
    fn landed(&self, m: &MoveRule, times: i128, square: Square, memory: &Memory) -> Exit {
        let square = self.board.wrapped(square);
        let body = Body::Whole(State { square, pose: m.to });
        let mut to = Position {
            body,
            memory: memory.clone(),
        };
        let mut price = m.price;
        if self.has_any(Features::MEMORY | Features::TILE_PRICES) {
            let footprint = &self.table().poses[m.to].rest;
            let is_alone = footprint.len() == 1;
            for tile in footprint
                .iter()
                .filter_map(|need| self.board.tile(square + need.at))
            {
                if let Some(switch) = tile.switch().filter(|switch| is_alone || !switch.heavy) {
                    to.memory.fire(switch);
                }
                if let Some(cubes) = tile.split().filter(|_| is_alone) {
                    to.body = Body::Split(cubes);
                }
                price = sum_of_prices([price, tile.price()]);
            }
        }
        Exit {
            swaps: false,
            step: m.name(times),
            cost: price.unwrap_or(1),
            to,
        }
    }

    /// Moves the active cube one square. Poses are not merged on a map that splits, so the piece's
    /// numbers hold.
    fn after_cube(
        &self,
        [active, other]: [Square; 2],
        memory: &Memory,
        direction: Direction,
    ) -> Option<Exit> {
        let setup = &self.piece.setup;
        let square = self.board.wrapped(active + direction.offset());
        let tile = self.board.tile(square)?;
        let roll = setup
            .piece
            .moves
            .iter()
            .find(|m| m.roll == Some(direction))?;
        let needs_pose = tile.needs().or(tile.needs_before()).is_some();
        if needs_pose || tile.bridge().is_some_and(|(bit, _)| !memory.is_on(bit)) {
            return None;
        }
        let mut memory = memory.clone();
        if let Some(switch) = tile.switch().filter(|switch| !switch.heavy) {
            memory.fire(switch);
        }
        let body = match self.joined([square, other]) {
            Some(state) if setup.avoid[state.pose] => return None,
            Some(state) => Body::Whole(state),
            None => Body::Split([square, other]),
        };
        Some(Exit {
            swaps: false,
            step: Step::Toward(direction),
            cost: sum_of_prices([roll.price, tile.price()]).unwrap_or(1),
            to: Position { body, memory },
        })
    }

    /// The block that two cubes make, if they are side by side.
    fn joined(&self, [a, b]: [Square; 2]) -> Option<State> {
        let sides = [Offset::new(0, 1), Offset::new(1, 0)];
        let mut ways = sides
            .into_iter()
            .flat_map(|side| [(a, b, side), (b, a, side)]);
        let (square, _, side) =
            ways.find(|&(first, second, side)| self.board.wrapped(first + side) == second)?;
        let pose = self
            .piece
            .setup
            .piece
            .pose_covering(&[Offset::ZERO, side])?;
        Some(State { square, pose })
    }
}
