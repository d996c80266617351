//! The same searches with the `pathfinding` crate, as its users would write them.

use pathfinding::prelude::{bfs, bfs_reach};

use crate::boards::Grid;

/// A square of the grid and a pose.
type State = (u32, u8);

fn search<Next: IntoIterator<Item = State>>(
    start: usize,
    goal: Option<usize>,
    next: impl Fn(&State) -> Next,
) -> Option<u128> {
    let start = (start as u32, 0);
    match goal {
        Some(goal) => {
            bfs(&start, next, |&state| state == (goal as u32, 0)).map(|path| path.len() as u128 - 1)
        }
        None => Some(
            bfs_reach(start, next)
                .filter(|&(_, pose)| pose == 0)
                .count() as u128,
        ),
    }
}

pub fn block(grid: &Grid, start: usize, goal: Option<usize>) -> Option<u128> {
    let row = grid.stride as i32;
    let fits = |&(square, pose): &State| {
        (0..3)
            .all(|k| grid.floor[square as usize + k * [0, 1, grid.stride][usize::from(pose)]] == 1)
    };
    search(start, goal, |&(square, pose)| {
        let rolls = match pose {
            0 => [(-3, 1), (1, 1), (-3 * row, 2), (row, 2)],
            1 => [(-1, 0), (3, 0), (-row, 1), (row, 1)],
            _ => [(-1, 2), (1, 2), (-row, 0), (3 * row, 0)],
        };
        rolls
            .map(|(by, pose)| (square.wrapping_add_signed(by), pose))
            .into_iter()
            .filter(fits)
    })
}

fn leaper<const N: usize>(
    grid: &Grid,
    start: usize,
    goal: Option<usize>,
    leaps: [(i32, i32); N],
) -> Option<u128> {
    let leaps = leaps.map(|(rows, cols)| rows * grid.stride as i32 + cols);
    search(start, goal, |&(square, _)| {
        leaps
            .map(|by| (square.wrapping_add_signed(by), 0))
            .into_iter()
            .filter(|&(to, _)| grid.floor[to as usize] == 1)
    })
}

pub fn knight(grid: &Grid, start: usize, goal: Option<usize>) -> Option<u128> {
    leaper(
        grid,
        start,
        goal,
        [
            (-2, -1),
            (-2, 1),
            (-1, -2),
            (-1, 2),
            (1, -2),
            (1, 2),
            (2, -1),
            (2, 1),
        ],
    )
}

pub fn wazir(grid: &Grid, start: usize, goal: Option<usize>) -> Option<u128> {
    leaper(grid, start, goal, [(-1, 0), (0, -1), (0, 1), (1, 0)])
}
