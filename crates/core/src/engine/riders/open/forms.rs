//! The closed forms themselves. The engine computes them, and `formula` writes them out.
//! They are typed in, and `docs/riders.md` proves each: change the two together.
//!
//! `up`, `down`, `left` and `right` count the squares between the start and each edge. For a
//! bishop, the board must be no higher than wide. From its second move on, a bishop then fills its
//! colour between two zigzags, which advance by the board's height less one with each move.
//!
//! With arguments up to 2^60, no value passes 2^126. With arguments below 2^30, none passes 2^63.

use super::integer::{Integer, Signature};

pub const WITHIN: Signature<5> = Signature {
    name: "within",
    parameters: ["up", "down", "left", "right", "moves"],
    meaning: "The squares within some moves of a start that has this much room on each side.",
};

#[inline]
pub fn rook_within<N: Integer>(arguments: [N; 5]) -> N {
    N::call(&WITHIN, arguments, |[up, down, left, right, moves]| {
        by_moves(
            moves,
            || up + down + left + right + 1,
            || area([up, down, left, right]),
        )
    })
}

#[inline]
pub fn queen_within<N: Integer>(arguments: [N; 5]) -> N {
    N::call(&WITHIN, arguments, |[up, down, left, right, moves]| {
        let room = [up, down, left, right];
        by_moves(
            moves,
            || up + down + left + right + diagonals(room) + 1,
            || area(room),
        )
    })
}

#[inline]
pub fn bishop_within<N: Integer>(arguments: [N; 5]) -> N {
    N::call(&WITHIN, arguments, |[up, down, left, right, moves]| {
        let in_one = || diagonals([up, down, left, right]) + 1;
        let in_more = || {
            let crossing = (up + down).named("crossing");
            // The columns gained by all moves but the first and the last.
            let crossed = ((moves - 2) * crossing).natural().named("crossed");
            let first = moves.by_parity(up, down).named("first");
            let side = |room| beside([room, crossing, crossed, first]);
            let sides = (side(left) + side(right)).named("sides");
            own_column([up, down]) + sides
        };
        by_moves(moves, in_one, in_more)
    })
}

#[inline(always)]
fn by_moves<N: Integer>(moves: N, in_one: impl FnOnce() -> N, in_more: impl FnOnce() -> N) -> N {
    moves.if_equal(
        0,
        || moves.constant(1),
        || moves.if_equal(1, in_one, in_more),
    )
}

#[inline(always)]
fn area<N: Integer>([up, down, left, right]: [N; 4]) -> N {
    (up + down + 1) * (left + right + 1)
}

#[inline(always)]
fn diagonals<N: Integer>([up, down, left, right]: [N; 4]) -> N {
    left.least(up) + left.least(down) + right.least(up) + right.least(down)
}

#[inline(always)]
pub fn own_column<N: Integer>([up, down]: [N; 2]) -> N {
    up.halved(1) + down.halved(1) + 1
}

/// Each row is reached up to a column of the row's own parity, and those columns form two runs of
/// consecutive numbers. `first` is the room above the start after an even number of moves, and
/// the room below it after an odd number.
#[inline]
pub fn beside<N: Integer>(arguments: [N; 4]) -> N {
    const SIGNATURE: Signature<4> = Signature {
        name: "beside",
        parameters: ["room", "crossing", "crossed", "first"],
        meaning: "The squares reached on one side of the start, which has `room` columns.",
    };
    N::call(&SIGNATURE, arguments, |[room, crossing, crossed, first]| {
        let useful = crossed.least(room + (crossed + room).parity());
        let nearest = (useful + crossing).named("nearest");
        let below = |bound: N| below([bound.natural(), room]);
        let run = (below(nearest + first + 1) - below(nearest)).named("run");
        run + below(nearest + crossing - first + 1) - below(nearest + 1)
    })
}

#[inline(always)]
fn below<N: Integer>(arguments: [N; 2]) -> N {
    const SIGNATURE: Signature<2> = Signature {
        name: "below",
        parameters: ["bound", "room"],
        meaning: "The squares in rows that are reached up to columns 0, 1, ..., bound - 1.",
    };
    N::call(&SIGNATURE, arguments, |[bound, room]| {
        let inside = bound.least(room + 1).named("inside");
        let cut_short = (bound - inside).natural() * room.halved(1);
        let last_column = room.parity() * (bound.halved(1) - inside.halved(1));
        (inside * inside).halved(2) + cut_short + last_column
    })
}

/// A bishop goes `first` rows to a wall, crosses the board some times, and leaves the last wall
/// for the goal, which is `last` rows from the first wall and `across` columns from the start.
/// The board must have two rows or more.
pub fn crossings<N: Integer>(arguments: [N; 4]) -> N {
    const SIGNATURE: Signature<4> = Signature {
        name: "crossings",
        parameters: ["first", "last", "across", "crossing"],
        meaning: "How often the board must be crossed after a first move to a wall, which is \
                  `first` rows from the start and `last` rows from the goal.",
    };
    N::call(&SIGNATURE, arguments, |[first, last, across, crossing]| {
        let pair = (crossing * 2).named("pair");
        // The columns that remain are rounded up to whole pairs of crossings.
        let even = ((across - first - last + pair - 1).surplus().over(pair) * 2).named("even");
        let odd = ((across - first + last - 1).surplus().over(pair) * 2 + 1).named("odd");
        even.least(odd)
    })
}
