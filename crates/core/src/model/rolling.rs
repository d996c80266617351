//! The move tables of pieces that roll: blocks and dice.

use super::piece::{Move, Piece, Pose};
use super::route::Direction;
use crate::math::square::Offset;

/// The faces of a die, in the order in which its poses store them.
pub const FACES: [&str; 6] = ["top", "bottom", "north", "south", "east", "west"];

/// A cuboid of `[rows, columns, height]`.
pub fn block(sides: [i32; 3]) -> Piece {
    let roll = |[rows, cols, height]: [i32; 3], direction| match direction {
        Direction::Up => ([height, cols, rows], Offset::new(-height, 0)),
        Direction::Down => ([height, cols, rows], Offset::new(rows, 0)),
        Direction::Left => ([rows, height, cols], Offset::new(0, -height)),
        Direction::Right => ([rows, height, cols], Offset::new(0, cols)),
    };
    let pose = |[rows, cols, height]: [i32; 3]| {
        let name = format!("{rows}x{cols}x{height}");
        let stance = if height >= rows.max(cols) {
            "standing"
        } else {
            "lying"
        };
        let footprint = (0..rows)
            .flat_map(|row| (0..cols).map(move |col| Offset::new(row, col)))
            .collect();
        Pose {
            tags: vec![stance.into(), name.clone()],
            name,
            footprint,
        }
    };
    Piece {
        ends_as_written: true,
        ..rolled_out(sides, roll, pose)
    }
}

/// A die with 1 on top, 2 to the south and `east` to the east.
pub fn die(east: u8) -> Piece {
    let roll = |[top, bottom, north, south, east, west]: [u8; 6], direction: Direction| {
        let faces = match direction {
            Direction::Up => [south, north, top, bottom, east, west],
            Direction::Down => [north, south, bottom, top, east, west],
            Direction::Left => [east, west, north, south, bottom, top],
            Direction::Right => [west, east, north, south, top, bottom],
        };
        (faces, direction.offset())
    };
    let pose = |faces: [u8; 6]| Pose {
        name: format!("top={},south={}", faces[0], faces[3]),
        tags: FACES
            .iter()
            .zip(faces)
            .map(|(face, pips)| format!("{face}={pips}"))
            .collect(),
        footprint: vec![Offset::ZERO],
    };
    rolled_out([1, 6, 5, 2, east, 7 - east], roll, pose)
}

/// Every orientation that rolling reaches from `first`.
fn rolled_out<T: Copy + PartialEq>(
    first: T,
    roll: impl Fn(T, Direction) -> (T, Offset),
    pose: impl Fn(T) -> Pose,
) -> Piece {
    let (mut found, mut moves) = (vec![first], Vec::new());
    let mut from = 0;
    while from < found.len() {
        for direction in Direction::ALL {
            let (next, step) = roll(found[from], direction);
            let to = found
                .iter()
                .position(|&known| known == next)
                .unwrap_or_else(|| {
                    found.push(next);
                    found.len() - 1
                });
            moves.push(Move {
                from,
                to,
                roll: Some(direction),
                ..Move::leap(step)
            });
        }
        from += 1;
    }
    Piece {
        poses: found.into_iter().map(pose).collect(),
        moves,
        ends_as_written: false,
    }
}
