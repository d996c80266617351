//! A split block has a place for each pair of squares, but what a cube's move reads, fires and costs
//! depends only on its own square, unless the cubes join. So the game is asked once for each square.

use crate::rules::features::Features;
use crate::rules::game::Game;
use crate::rules::position::Body;
use crate::rules::successors::Way;

/// On a larger map, nothing is kept.
const MOST_SQUARES: usize = 1 << 14;

/// One cube's move, after which the two are still apart.
pub struct CubeStep {
    /// The same for every step from this square in this direction.
    index: usize,
    pub to: Body,
}

impl CubeStep {
    #[inline(always)]
    pub fn of(game: &Game, from: Body, way: Way) -> Option<Self> {
        let (Body::Split(mut cubes), Way::Cube { swaps, direction }) = (from, way) else {
            return None;
        };
        let moving = &mut cubes[usize::from(swaps)];
        let index = 4 * game.board.area().index(*moving) + direction as usize;
        *moving = game.board.wrapped(*moving + direction.offset());
        let to = Body::Split(cubes);
        game.joined(cubes).is_none().then_some(Self { index, to })
    }
}

/// A cube reads at most its own bridge, which must be on, so its move has at most one row.
#[derive(Clone, Copy)]
pub enum CubeMove {
    Illegal,
    Legal { effect: u32 },
}

pub struct CubeMoves(Vec<Option<CubeMove>>);

impl CubeMoves {
    pub fn new(game: &Game) -> Self {
        let squares = match usize::try_from(game.board.area().area()) {
            Ok(squares @ ..=MOST_SQUARES) if game.has_any(Features::SPLITS) => squares,
            _ => 0,
        };
        Self(vec![None; 4 * squares])
    }

    #[inline]
    pub fn get(&self, step: &CubeStep) -> Option<CubeMove> {
        *self.0.get(step.index)?
    }

    /// Keeps the effect of the step's row, if it has one.
    pub fn learn(&mut self, step: &CubeStep, effect: Option<u32>) {
        if let Some(known) = self.0.get_mut(step.index) {
            *known = Some(effect.map_or(CubeMove::Illegal, |effect| CubeMove::Legal { effect }));
        }
    }
}
