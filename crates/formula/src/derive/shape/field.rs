//! Proofs from the folded field, which gives the least cost to every square of an endless board.

use num_integer::{gcd, lcm};
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::engine::Unit;
use piecewalk_core::engine::periodic::field::fan::Sector;
use piecewalk_core::engine::periodic::field::{
    CostCone, Field, Scene, Surroundings, THOROUGH_EFFORT,
};
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_core::model::piece::MAX_FOOTPRINT_SIDE;

use super::proof::{LawShape, Proof};
use crate::sequence::family::{ProblemFamily, Track};
use crate::sequence::terms::{KnownTerms, MAX_TERMS};
use crate::template::Asked;

const LONGEST: i128 = MAX_TERMS as i128;

pub fn proof(family: &ProblemFamily, terms: &mut KnownTerms) -> Result<Option<Proof>> {
    if !family.has_fixed_board() || !Scene::SUPPORTS.contains(family.features) {
        return Ok(None);
    }
    match family.asked {
        Asked::ReachWithin(unit, _) | Asked::ReachAtDistance(unit, _) => {
            growth(family, unit, terms.budget)
        }
        Asked::LeastCost => match line_in_field(family, terms.budget)? {
            Some((field, line)) => along(&field, line, terms.budget),
            None => Ok(None),
        },
        _ => Ok(None),
    }
}

fn proof_of(field: &Field, from: i128, period: i128, degree: usize) -> Proof {
    let rays = field.table().fan.rays().count();
    Proof {
        from,
        is_from_field: true,
        shape: LawShape::Quasi { period, degree },
        reason: format!(
            "the distances repeat along {rays} rays, which bounds the degree by {degree} and the \
             period by {period}"
        ),
    }
}

/// A cone whose base costs v, and whose steps gain g and h, adds x^v / ((1 - x^g)(1 - x^h)) to the
/// series of the counts at each cost. Past v, the coefficients of that are linear in each residue
/// class modulo the least common multiple of g and h, and their running totals are quadratic.
fn growth(family: &ProblemFamily, unit: Unit, budget: &Budget) -> Result<Option<Proof>> {
    let Some(moves) = family.growing_moves() else {
        return Ok(None);
    };
    let Some(field) = Field::of(&family.problem, THOROUGH_EFFORT, budget)? else {
        return Ok(None);
    };
    let cones: Option<Vec<CostCone>> = match unit {
        Unit::States => Some(field.state_cones().collect()),
        Unit::Squares => field.square_cones(),
    };
    let Some(cones) = cones else {
        return Ok(None);
    };
    let mut period: i128 = 1;
    for stride in cones.iter().flat_map(|cone| cone.strides).flatten() {
        budget.spend(work::ARITHMETIC)?;
        let gain = i128::from(stride.gain);
        period = lcm(period, gain / gcd(gain, moves.slope));
        if period > LONGEST {
            return Ok(None);
        }
    }
    let highest = cones.iter().map(|cone| cone.value).max().unwrap_or(0);
    let from = moves.reaches(i128::from(highest) + 1);
    Ok(Some(proof_of(&field, from, period, 2)))
}

/// A field in which the least cost is read along a line, with that line counted from its origin.
fn line_in_field(family: &ProblemFamily, budget: &Budget) -> Result<Option<(Field, Track)>> {
    let problem = &family.problem;
    let Some(goal) = family.target else {
        return Ok(None);
    };
    let [rows, cols] = family.edges.map(|edges| edges == [None; 2]);
    let slope = family.start.slope();
    let start_is_anywhere =
        problem.board().is_open() && (rows || slope.row == 0) && (cols || slope.col == 0);
    if !family.start.moves() || start_is_anywhere {
        let field = Field::of(problem, THOROUGH_EFFORT, budget)?;
        return Ok(field.map(|field| (field, goal - family.start)));
    }
    let surroundings = Surroundings::whole(problem.board(), goal.at(0));
    match surroundings.and_then(|around| Scene::backward(problem, around)) {
        Some(scene) if !goal.moves() => {
            let field = Field::find(scene, THOROUGH_EFFORT, budget)?;
            Ok(field.map(|field| (field, family.start - goal)))
        }
        _ => Ok(None),
    }
}

/// A line ends up between two rays, past the threshold of each that it moves along. From there,
/// whole periods of both bring it back to the same cell, in which the cost of each end pose is
/// affine. The least of those is affine too, once the last two of them have crossed.
fn along(field: &Field, line: Track, budget: &Budget) -> Result<Option<Proof>> {
    let mut sectors = field.table().fan.sectors().iter();
    // Only a line that stays on the origin is in no sector.
    let settled = sectors.find_map(|sector| settled_in(sector, line));
    let (from, period) = settled.unwrap_or((0, 1));
    let from = from.max(past_obstacles(field, line));
    if from > LONGEST || period > LONGEST {
        return Ok(None);
    }
    let mut periods_to_cross = 0;
    for index in from..from + period {
        budget.spend(work::BIG_NUMBER_STEP)?;
        periods_to_cross = periods_to_cross.max(last_crossing(field, line, index, period));
    }
    let from = from + period * periods_to_cross.min(LONGEST);
    Ok(Some(proof_of(field, from, period, 1)))
}

/// The index from which a line is in a sector and past its thresholds, and the period with which
/// it then comes back to a cell. `None` if it ends up in another sector.
fn settled_in(sector: &Sector, line: Track) -> Option<(i128, i128)> {
    let [first, second] = sector.rays;
    // The distance from each ray measures the way along the other.
    let along_first = line.measured(|square| square.cross(second.direction.into()));
    let along_second = line.measured(|square| Square::from(first.direction).cross(square));
    let area = sector.brick.len() as i128;
    let mut from = 0;
    let mut period = 1;
    // The sector holds its first ray, but not its second.
    for (way, ray, least) in [(along_first, first, 1), (along_second, second, 0)] {
        if way.slope < 0 || way.slope == 0 && way.base < least {
            return None;
        }
        if way.slope > 0 {
            from = from.max(way.reaches(least + area * i128::from(ray.threshold)));
            let repeat = area * i128::from(ray.period);
            period = lcm(period, repeat / gcd(repeat, way.slope));
        }
    }
    Some((from, period))
}

/// An index from which no obstacle makes the query invalid.
fn past_obstacles(field: &Field, line: Track) -> i128 {
    let obstacles = field.scene().surroundings.obstacles.iter();
    let furthest = obstacles.map(|obstacle| obstacle.size()).max();
    let Some(furthest) = furthest.filter(|_| line.moves()) else {
        return 0;
    };
    let way = i128::from(furthest + MAX_FOOTPRINT_SIDE) + line.at(0).size();
    way / line.slope().size() + 1
}

/// After how many periods from an index one end pose stays the cheapest.
fn last_crossing(field: &Field, line: Track, index: i128, period: i128) -> i128 {
    let fan = &field.table().fan;
    let now = fan.place(line.at(index));
    let next = fan.place(line.at(index + period));
    let entries = field.least_entries(now.cell).iter();
    let costs = entries.map(|entry| {
        let cost = entry.after(now.counts).cast_signed();
        (entry.after(next.counts).cast_signed() - cost, cost)
    });
    let Some((least_gain, its_cost)) = costs.clone().min() else {
        return 0;
    };
    let rivals = costs.filter(|&(gain, _)| gain > least_gain);
    let crossings = rivals.map(|(gain, cost)| (its_cost - cost) / (gain - least_gain) + 1);
    crossings.fold(0, i128::max)
}
