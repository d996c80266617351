//! Routes as typed: steps, and repeats that may nest.

use std::fmt;

use crate::math::square::{Offset, Square};

pub const MAX_NESTING: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn offset(self) -> Offset {
        [
            Offset::new(-1, 0),
            Offset::new(1, 0),
            Offset::new(0, -1),
            Offset::new(0, 1),
        ][self as usize]
    }

    pub fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.letter() == letter.to_ascii_uppercase())
    }
}

/// One word of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A roll, or a step of one square along a row or column.
    Toward(Direction),
    /// Any other move, by its offset.
    By(Square),
    /// Changes the active cube of a split block. It is not a move.
    Swap,
}

impl Step {
    /// How a route writes a move that shifts the piece by `shift`.
    pub fn naming(roll: Option<Direction>, shift: Square) -> Self {
        roll.or_else(|| {
            Direction::ALL
                .into_iter()
                .find(|direction| shift == direction.offset().into())
        })
        .map_or(Self::By(shift), Self::Toward)
    }

    /// How many steps of a move this word asks for, if it names that move.
    pub fn times_of(self, roll: Option<Direction>, step: Offset) -> Option<i128> {
        match self {
            Self::Toward(direction) => roll
                .map_or(step == direction.offset(), |roll| roll == direction)
                .then_some(1),
            Self::By(shift) => shift.multiple_of(step),
            Self::Swap => None,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Toward(direction) => write!(f, "{}", direction.letter()),
            Self::By(shift) => shift.fmt(f),
            Self::Swap => f.write_str("swap"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Step(Step),
    Repeat(Box<Repeat>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub body: Route,
    pub count: u128,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route(pub Vec<Part>);

impl From<Step> for Route {
    fn from(step: Step) -> Self {
        Self(vec![Part::Step(step)])
    }
}

impl Route {
    /// The steps as they are, with no repeat.
    pub fn of(steps: &[Step]) -> Self {
        Self(steps.iter().copied().map(Part::Step).collect())
    }

    pub fn push(&mut self, step: Step) {
        self.0.push(Part::Step(step));
    }

    /// Appends `body` `count` times, as a repeat where there are several.
    pub fn push_repeat(&mut self, body: Self, count: u128) {
        match count {
            _ if count == 0 || body.0.is_empty() => {}
            1 => self.0.extend(body.0),
            _ => self.0.push(Part::Repeat(Box::new(Repeat { body, count }))),
        }
    }

    /// Every step in order, made as it is asked for.
    pub fn steps(&self) -> Box<dyn Iterator<Item = Step> + '_> {
        Box::new(
            self.0
                .iter()
                .flat_map(|part| -> Box<dyn Iterator<Item = Step>> {
                    match part {
                        Part::Step(step) => Box::new(std::iter::once(*step)),
                        Part::Repeat(repeat) => {
                            Box::new((0..repeat.count).flat_map(|_| repeat.body.steps()))
                        }
                    }
                }),
        )
    }

    /// Every step in order, if there are at most `most`.
    pub fn unrolled(&self, most: usize) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        for part in &self.0 {
            match part {
                Part::Step(step) => steps.push(*step),
                Part::Repeat(repeat) => {
                    let body = repeat.body.unrolled(most)?;
                    let added =
                        usize::try_from(repeat.count.checked_mul(body.len() as u128)?).ok()?;
                    (added <= most).then(|| steps.extend(body.iter().cycle().take(added)))?;
                }
            }
            if steps.len() > most {
                return None;
            }
        }
        Some(steps)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { " " })?;
            match part {
                Part::Step(step) => step.fmt(f)?,
                Part::Repeat(repeat) => write!(f, "({})*{}", repeat.body, repeat.count)?,
            }
        }
        Ok(())
    }
}
