//! Plays a route without unrolling its repeats, and without any search.
//!
//! A stretch that was played legally once is legal wherever the board looks the same: in the same pose and phase
//! of the map, with no edge or blocked square in its box. So a repeat is played until its pose and phase come
//! round, and that cycle is then skipped by arithmetic as far as its box stays clear.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::budget::work;
use crate::error::Result;
use crate::math::square::{FAR, Rect, Square};
use crate::model::route::{Part, Repeat, Route, Step};
use crate::rules::position::{Body, Position, State};
use crate::rules::problem::Problem;

/// Beyond this the board has no edges or blocked squares, so only a coordinate's phase matters.
const DISTANT: i128 = 1 << 100;

/// The end of a legal route.
#[derive(Debug)]
pub struct Played {
    /// A coordinate beyond 2^100 is replaced by one near it with the same phase.
    pub end: Position,
    /// The true row and column of the end.
    pub square: Point,
    pub moves: BigUint,
    pub cost: BigUint,
}

/// The first word that is not legal.
#[derive(Debug)]
pub struct Fault {
    /// The moves made before it.
    pub moves: BigUint,
    pub step: Step,
    pub from: Position,
    /// The true row and column of `from`.
    pub square: Point,
}

pub fn play(
    problem: &Problem,
    route: &Route,
    budget: &Budget,
) -> Result<std::result::Result<Played, Fault>> {
    let (at, point) = (problem.start().clone(), widened(problem.start().square()));
    let mut player = Player {
        problem,
        budget,
        at,
        point,
        moves: BigUint::ZERO,
        cost: BigUint::ZERO,
        known: FxHashMap::default(),
    };
    match player.route(route) {
        Ok(_) => Ok(Ok(Played {
            end: player.at,
            square: player.point,
            moves: player.moves,
            cost: player.cost,
        })),
        Err(Stop::Illegal(step)) => Ok(Err(Fault {
            moves: player.moves,
            step,
            from: player.at,
            square: player.point,
        })),
        Err(Stop::Limit(error)) => Err(error),
    }
}

enum Stop {
    Illegal(Step),
    Limit(crate::error::Error),
}

impl From<crate::error::Error> for Stop {
    fn from(error: crate::error::Error) -> Self {
        Self::Limit(error)
    }
}

pub type Point = [BigInt; 2];

fn widened(square: Square) -> Point {
    [square.row.into(), square.col.into()]
}

/// A stretch of a route that was played legally from `from`.
#[derive(Clone)]
struct Trip {
    from: Point,
    shift: Point,
    /// The corners of the box round the piece's square, counted from the start.
    low: Point,
    high: Point,
    end: Position,
    moves: BigUint,
    cost: BigUint,
}

impl Trip {
    fn extend(&mut self, next: &Self) {
        for axis in 0..2 {
            self.low[axis] =
                (&self.shift[axis] + &next.low[axis]).min(std::mem::take(&mut self.low[axis]));
            self.high[axis] =
                (&self.shift[axis] + &next.high[axis]).max(std::mem::take(&mut self.high[axis]));
            self.shift[axis] += &next.shift[axis];
        }
        self.end = next.end.clone();
        self.moves += &next.moves;
        self.cost += &next.cost;
    }

    /// A cycle, `times` times over.
    fn repeated(&self, times: u128) -> Self {
        let mut all = self.clone();
        for axis in 0..2 {
            let last_start = &self.shift[axis] * (times - 1);
            *if last_start.is_negative() {
                &mut all.low[axis]
            } else {
                &mut all.high[axis]
            } += last_start;
            all.shift[axis] *= times;
        }
        all.moves *= times;
        all.cost *= times;
        all
    }
}

struct Player<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    at: Position,
    /// The true square of `at`.
    point: Point,
    moves: BigUint,
    cost: BigUint,
    /// Whole repeats, by their address and the site from which they were played.
    known: FxHashMap<(*const Repeat, Position), Trip>,
}

impl Player<'_> {
    fn standing_still(&self) -> Trip {
        let [shift, low, high] = Default::default();
        Trip {
            from: self.point.clone(),
            shift,
            low,
            high,
            end: self.at.clone(),
            moves: BigUint::ZERO,
            cost: BigUint::ZERO,
        }
    }

    fn placed(position: &Position, square: Square) -> Position {
        let body = position.whole().map_or(position.body, |state| {
            Body::Whole(State { square, ..state })
        });
        Position {
            body,
            ..position.clone()
        }
    }

    /// The position, without what the map cannot tell apart.
    fn site(&self) -> Position {
        let board = self.problem.board();
        let is_drawn = board.map.is_some() && board.area().is_finite();
        if is_drawn {
            self.at.clone()
        } else {
            Self::placed(&self.at, board.phase(self.at.square()))
        }
    }

    fn route(&mut self, route: &Route) -> std::result::Result<Trip, Stop> {
        let mut trip = self.standing_still();
        for parts in route
            .0
            .chunk_by(|a, b| matches!((a, b), (Part::Step(_), Part::Step(_))))
        {
            trip.extend(&match &parts[0] {
                Part::Repeat(repeat) => self.repeat(repeat)?,
                Part::Step(_) => self.steps(parts)?,
            });
        }
        Ok(trip)
    }

    fn steps(&mut self, parts: &[Part]) -> std::result::Result<Trip, Stop> {
        let (mut trip, start) = (self.standing_still(), self.at.square());
        let mut covered = Rect::at(start);
        for part in parts {
            let &Part::Step(step) = part else { continue };
            self.budget.spend(work::ALLOCATION)?;
            let Some(exit) = self.problem.game.after_step(&self.at, step, self.budget)? else {
                self.advance_point(&widened(self.at.square() - start));
                return Err(Stop::Illegal(step));
            };
            self.at = exit.to;
            self.cost += exit.cost;
            trip.cost += exit.cost;
            covered = covered.union(Rect::at(self.at.square()));
            self.moves += u32::from(step != Step::Swap);
            trip.moves += u32::from(step != Step::Swap);
        }
        [trip.shift, trip.low, trip.high] =
            [self.at.square(), covered.min, covered.max].map(|to| widened(to - start));
        trip.end = self.at.clone();
        self.advance_point(&trip.shift);
        Ok(trip)
    }

    fn advance_point(&mut self, shift: &Point) {
        self.point
            .iter_mut()
            .zip(shift)
            .for_each(|(point, shift)| *point += shift);
    }

    fn repeat(&mut self, repeat: &Repeat) -> std::result::Result<Trip, Stop> {
        self.budget.spend(work::BIG_NUMBER_STEP)?;
        let key = (std::ptr::from_ref(repeat), self.site());
        if let Some(known) = self
            .known
            .get(&key)
            .filter(|known| self.is_clear(known, known))
            .cloned()
        {
            self.skip(&known);
            return Ok(known);
        }
        let (mut whole, mut done) = (self.standing_still(), 0);
        let (mut seen, mut trips) = (FxHashMap::default(), Vec::new());
        while done < repeat.count && !seen.contains_key(&self.site()) {
            self.budget.hold(
                600 * (trips.len() + self.known.len()) as u128,
                "checking the route",
            )?;
            seen.insert(self.site(), trips.len());
            let trip = self.route(&repeat.body)?;
            whole.extend(&trip);
            trips.push(trip);
            done += 1;
        }
        if let Some(&first) = seen.get(&self.site()) {
            let (site, mut cycle, period) = (
                self.site(),
                trips[first].clone(),
                (trips.len() - first) as u128,
            );
            trips[first + 1..]
                .iter()
                .for_each(|trip| cycle.extend(trip));
            while done < repeat.count {
                let times = if self.site() == site {
                    self.clear_cycles(&cycle, (repeat.count - done) / period)?
                } else {
                    0
                };
                let trip = if times == 0 {
                    self.route(&repeat.body)?
                } else {
                    cycle.repeated(times)
                };
                if times > 0 {
                    self.skip(&trip);
                }
                whole.extend(&trip);
                done += (times * period).max(1);
            }
        }
        self.known.insert(key, whole.clone());
        Ok(whole)
    }

    /// How many times, up to `most`, a cycle can be repeated from here with a clear box.
    fn clear_cycles(&self, cycle: &Trip, most: u128) -> Result<u128> {
        let (mut clear, mut blocked) = (0, most + 1);
        let mut tried = most;
        while blocked - clear > 1 {
            self.budget.spend(work::BIG_NUMBER_STEP)?;
            *if self.is_clear(cycle, &cycle.repeated(tried)) {
                &mut clear
            } else {
                &mut blocked
            } = tried;
            tried = (2 * clear + 1).min(clear + (blocked - clear) / 2);
        }
        Ok(clear)
    }

    /// Whether `trip`, which is `proven` or repeats of it, is legal from here too.
    fn is_clear(&self, proven: &Trip, trip: &Trip) -> bool {
        let is_same = |axis: usize| {
            proven.from[axis] == self.point[axis] && proven.shift[axis] == trip.shift[axis]
        };
        if is_same(0) && is_same(1) {
            return true;
        }
        let corner = |relative: &Point| {
            let [row, col] = [0, 1].map(|axis| {
                let far: BigInt = &self.point[axis] + &relative[axis];
                far.clamp((-FAR / 2).into(), (FAR / 2).into())
                    .to_i128()
                    .unwrap_or(0)
            });
            Square::new(row, col)
        };
        let board = self.problem.board();
        let read = Rect {
            min: corner(&trip.low),
            max: corner(&trip.high),
        }
        .swept(self.problem.table().reads());
        let inside = read.intersection(board.area());
        (is_same(0) || inside.rows() == read.rows())
            && (is_same(1) || inside.cols() == read.cols())
            && !board.blocked.meets(read)
    }

    fn skip(&mut self, trip: &Trip) {
        let period = widened(self.problem.board().period());
        let [row, col] = [0, 1].map(|axis| {
            self.point[axis] += &trip.shift[axis];
            let excess = self.point[axis].abs() - DISTANT;
            let periods = if excess.is_positive() {
                excess.div_floor(&period[axis])
            } else {
                BigInt::zero()
            };
            (&self.point[axis] - periods * &period[axis] * self.point[axis].signum())
                .to_i128()
                .unwrap_or(0)
        });
        self.at = Self::placed(&trip.end, Square::new(row, col));
        self.moves += &trip.moves;
        self.cost += &trip.cost;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::route::Direction;
    use crate::testing::{LEAPERS, case, config, open};

    /// Nested repeats of moves that are mostly legal from where they first stand.
    fn invented(
        problem: &Problem,
        choices: &mut impl Iterator<Item = usize>,
        depth: usize,
    ) -> Route {
        let mut route = Route::default();
        for _ in 0..1 + choices.next().unwrap() % 3 {
            let moves = &problem.table().moves;
            let body = match choices.next().unwrap() {
                choice if depth > 0 && choice % 2 == 0 => invented(problem, choices, depth - 1),
                choice => moves
                    .get(choice / 2 % moves.len().max(1))
                    .map_or(Step::Swap, |m| m.name(1))
                    .into(),
            };
            route.push_repeat(body, 1 + choices.next().unwrap() as u128 % 9);
        }
        route
    }

    proptest! {
        #![proptest_config(config(2000))]

        #[test]
        fn matches_playing_every_move(
            name in prop::sample::select(LEAPERS),
            area in prop::sample::select(&["plane", "quadrant", "40xall", "60x60"][..]),
            seed: u64,
            choices in prop::collection::vec(0..1000usize, 50),
        ) {
            let busy = Rect::sized(Square::new(18, 18), 5, 5);
            let problem = case(name, crate::testing::area(area), busy, seed).problem;
            let route = invented(&problem, &mut choices.into_iter().cycle(), 2);
            let (steps, mut at, mut legal) = (route.unrolled(1 << 20).unwrap(), problem.start().clone(), 0);
            while let Some(next) = steps.get(legal).and_then(|&step| problem.game.after_step(&at, step, &Budget::default()).unwrap()) { (at, legal) = (next.to, legal + 1);
            }
            let found = match play(&problem, &route, &Budget::default()).unwrap() {
                Ok(played) => (true, played.moves, played.end),
                Err(fault) => (false, fault.moves, fault.from),
            };
            prop_assert_eq!(found, (legal == steps.len(), legal.into(), at));
        }
    }

    #[test]
    fn follows_a_route_far_beyond_the_board_limit_and_back() {
        let deep = |direction| {
            let nested = |body: Route, _| {
                let mut route = Route::default();
                route.push_repeat(body, 10_u128.pow(18));
                route
            };
            (0..64).fold(Step::Toward(direction).into(), nested)
        };
        let problem = open("die", "quadrant", Square::default());
        let played = |route: &Route| play(&problem, route, &Budget::default()).unwrap();
        let distance = BigUint::from(10u8).pow(18 * 64);
        let mut route = deep(Direction::Right);
        assert_eq!(played(&route).unwrap().square[1], distance.clone().into());
        route.push_repeat(deep(Direction::Left), 1);
        let back = played(&route).unwrap();
        assert_eq!(
            (&back.end, &back.moves),
            (problem.start(), &(distance * 2u8))
        );
        route.push(Step::Toward(Direction::Left));
        assert_eq!(played(&route).unwrap_err().moves, back.moves);
    }
}
