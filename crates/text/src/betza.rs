//! Betza's notation for chess-like pieces, in Fairy-Stockfish's dialect. Forward is up.

use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::math::affine::{Affine, Point, Scope};
use piecewalk_core::math::square::Offset;
use piecewalk_core::model::piece::{MAX_LEAP, MAX_MOVES, Move, SHORT_LEAP, StepLimit};

use super::{number, square};
use crate::words::quoted;

/// A letter, its leaps, and whether it rides.
type Atom = (char, &'static [(i32, i32)], bool);

const ATOMS: [Atom; 15] = [
    ('W', &[(1, 0)], false),
    ('F', &[(1, 1)], false),
    ('D', &[(2, 0)], false),
    ('N', &[(2, 1)], false),
    ('A', &[(2, 2)], false),
    ('H', &[(3, 0)], false),
    ('L', &[(3, 1)], false),
    ('C', &[(3, 1)], false),
    ('J', &[(3, 2)], false),
    ('Z', &[(3, 2)], false),
    ('G', &[(3, 3)], false),
    ('K', &[(1, 0), (1, 1)], false),
    ('R', &[(1, 0)], true),
    ('B', &[(1, 1)], true),
    ('Q', &[(1, 0), (1, 1)], true),
];

const UNSUPPORTED: [(char, &str); 8] = [
    ('p', "a hopper, like the cannon"),
    ('g', "a hopper, like the grasshopper"),
    ('j', "a move that must jump a piece"),
    ('i', "a move allowed only at first"),
    ('z', "a crooked rider"),
    ('q', "a circular rider"),
    ('o', "a move round a cylinder"),
    ('a', "a move of several legs"),
];

pub fn moves(text: &str) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    let mut rest = text.trim();
    if rest.is_empty() {
        bad_input!("the Betza string is empty; write one such as `betza:fhNW2`");
    }
    while !rest.is_empty() {
        let (modifiers, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_lowercase())
                .unwrap_or(rest.len()),
        );
        // Nothing is captured here, in passing or otherwise.
        let captures_only = modifiers.contains(['c', 'e']) && !modifiers.contains('m');
        check_modifiers(modifiers, captures_only)?;
        let (leaps, range, after) = atom(after, text)?;
        for &leap in leaps.iter().filter(|_| !captures_only) {
            let is_straight = leaps.len() == 1 && leap.col == 0;
            for step in aimed(leap, &direction_groups(modifiers, is_straight))? {
                let is_lame = modifiers.contains('n');
                if is_lame || range.is_ride() {
                    check_short(step)?;
                }
                let clear = if is_lame { step.legs() } else { Vec::new() };
                moves.push(Move {
                    range,
                    clear,
                    ..Move::leap(step)
                });
            }
        }
        if moves.len() > MAX_MOVES {
            over_limit!("a piece has at most {MAX_MOVES} moves");
        }
        rest = after.trim_start();
    }
    Ok(moves)
}

fn check_modifiers(modifiers: &str, captures_only: bool) -> Result<()> {
    for letter in modifiers
        .chars()
        .filter(|&letter| !"fblrvshmcen".contains(letter))
    {
        match UNSUPPORTED.iter().find(|(known, _)| *known == letter) {
            Some(_) if captures_only => {}
            Some((_, meaning)) => {
                bad_input!(
                    "Betza's `{letter}` is {meaning}, which is not supported; leave it out or write a piece file"
                )
            }
            None => {
                bad_input!(
                    "`{letter}` is not a Betza modifier; those are f b l r v s h m c e n, and atoms are capitals"
                )
            }
        }
    }
    Ok(())
}

/// An atom's leaps (long side first), its range, and the text after it.
fn atom<'a>(text: &'a str, whole: &str) -> Result<(Vec<Offset>, StepLimit, &'a str)> {
    let (leaps, rides, name) =
        if let Some((pair, _)) = text.strip_prefix('(').and_then(|text| text.split_once(')')) {
            let leap = leap(pair)?;
            let (a, b) = (leap.row.abs(), leap.col.abs());
            (
                vec![Offset::new(a.max(b), a.min(b))],
                false,
                &text[..pair.len() + 2],
            )
        } else if let Some((_, leaps, rides)) =
            ATOMS.iter().find(|(letter, ..)| text.starts_with(*letter))
        {
            (
                leaps.iter().map(|&(a, b)| Offset::new(a, b)).collect(),
                *rides,
                &text[..1],
            )
        } else {
            let place = if text.is_empty() {
                "its end".into()
            } else {
                quoted(text)
            };
            bad_input!(
                "{} needs an atom at {place}; those are W F D N A H L C J Z G K R B Q and (4,1)",
                quoted(whole)
            )
        };
    let rest = &text[name.len()..];
    let (doubled, rest) = rest
        .strip_prefix(name)
        .map_or((false, rest), |rest| (true, rest));
    let (digits, rest) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(rest.len()),
    );
    let range = match digits {
        "" if rides || doubled => StepLimit::Endless,
        "" => StepLimit::LEAP,
        digits => step_limit(number::whole(digits, &[])? as u64),
    };
    Ok((leaps, range, rest))
}

/// A range as it is typed, where 0 is no limit.
pub fn step_limit(steps: u64) -> StepLimit {
    if steps == 0 {
        StepLimit::Endless
    } else {
        StepLimit::AtMost(steps)
    }
}

/// An offset typed as `ROW,COL`, within the limit on leaps.
pub fn leap(text: &str) -> Result<Offset> {
    leap_at(&square::offset(text)?, &[])
}

pub fn leap_at([rows, cols]: &Point, scope: Scope) -> Result<Offset> {
    let side = |side: &Affine| match i32::try_from(number::value(side, scope)?) {
        Ok(side) if side.unsigned_abs() <= MAX_LEAP.unsigned_abs() => Ok(side),
        _ => over_limit!("this leap is too long; the limit is 10^9 squares"),
    };
    Ok(Offset::new(side(rows)?, side(cols)?))
}

/// Refuses a step that cannot be ridden, or blocked on its way.
pub fn check_short(step: Offset) -> Result<()> {
    match step.size() {
        0 => bad_input!("0,0 is a pass, which cannot ride or be lame; write it as a plain leap"),
        ..=SHORT_LEAP => Ok(()),
        _ => over_limit!(
            "{step} is too long; a step that rides or is lame is at most {SHORT_LEAP} squares"
        ),
    }
}

/// Direction letters in pairs. One that stands alone counts as doubled.
fn direction_groups(modifiers: &str, is_straight: bool) -> Vec<[char; 2]> {
    let mut letters = modifiers
        .chars()
        .filter(|&letter| "fblrvsh".contains(letter))
        .peekable();
    let crosses = |a: char, b: char| "fbvh".contains(a) && "lrsh".contains(b);
    let mut groups = Vec::new();
    while let Some(first) = letters.next() {
        let second =
            letters.next_if(|&next| next == first || crosses(first, next) || crosses(next, first));
        match second.unwrap_or(first) {
            // A straight move cannot go two ways at once, so `fsW` means forward and sideways.
            second if is_straight && second != 'h' && first != 'h' => {
                groups.extend([[first; 2], [second; 2]])
            }
            second => groups.push([first, second]),
        }
    }
    groups
}

/// The images of a leap that the direction groups select.
fn aimed(leap: Offset, groups: &[[char; 2]]) -> Result<Vec<Offset>> {
    let mut steps = if groups.is_empty() {
        leap.reflections()
    } else {
        Vec::new()
    };
    for &group in groups {
        // Each image is told by the way that it leans and whether its long side is upright.
        for (up, left, narrow) in (0..8).map(|bits| (bits & 4 == 0, bits & 2 == 0, bits & 1 == 0)) {
            let leans = |letter: char| match letter {
                'f' => up,
                'b' => !up,
                'l' => left,
                'r' => !left,
                _ => true,
            };
            let chosen = match group {
                ['h', side @ ('r' | 'l')] => (narrow == (up != left)) == (side == 'r'),
                [a @ ('f' | 'b' | 'l' | 'r'), 'h'] => leans(a),
                [a, b] if a == 'h' || b == 'h' => {
                    bad_input!("`{a}{b}` names no direction; halves are fh bh lh rh hl hr")
                }
                // The last letter tells the long side.
                [a, b] => leans(a) && leans(b) && narrow == "fbv".contains(b),
            };
            let (rows, cols) = if narrow {
                (leap.row, leap.col)
            } else {
                (leap.col, leap.row)
            };
            steps.extend(chosen.then(|| {
                Offset::new(
                    if up { -rows } else { rows },
                    if left { -cols } else { cols },
                )
            }));
        }
    }
    steps.sort_unstable();
    steps.dedup();
    Ok(steps)
}
