//! Betza's notation for chess-like pieces, in Fairy-Stockfish's dialect. Forward is up.
//!
//! `(a,b)`, ranges of several digits and riders of any atom are extensions. Any other string moves
//! as it does there. Where that program ignores a part of a string, or finds no move in it, the
//! string is refused, since its writer meant something else.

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

/// The leaps that Fairy-Stockfish can make lame, long side first.
const LAME_LEAPS: [(i32, i32); 4] = [(2, 0), (2, 1), (2, 2), (3, 2)];

/// An atom with its range, as it was typed.
struct Term<'a> {
    /// Long side first.
    leaps: Vec<Offset>,
    range: StepLimit,
    /// Whether it is written as a rider, if only of one step.
    is_rider: bool,
    /// Whether it is `(a,b)`, which has no meaning to keep to.
    is_pair: bool,
    rest: &'a str,
}

pub fn moves(text: &str) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    // The moves of lettered atoms, each with whether it is written as a rider.
    let mut lettered: Vec<(Move, bool)> = Vec::new();
    let mut rest = text.trim();
    if rest.is_empty() {
        bad_input!("the Betza string is empty; write one such as `betza:fhNW2`");
    }
    while !rest.is_empty() {
        let (modifiers, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_lowercase())
                .unwrap_or(rest.len()),
        );
        // Nothing is captured here.
        let captures_only = modifiers.contains('c') && !modifiers.contains('m');
        check_modifiers(modifiers, captures_only)?;
        let term = term(after, text)?;
        if !captures_only {
            let own = term.moves(modifiers)?;
            if !term.is_pair {
                check_overlap(&lettered, &own, term.is_rider)?;
                // Only the last of each kind matters, which keeps a long string quick.
                let is_replaced = |old: &Move| own.iter().any(|new| new.step == old.step);
                lettered
                    .retain(|(old, was_rider)| *was_rider != term.is_rider || !is_replaced(old));
                lettered.extend(own.iter().map(|own| (own.clone(), term.is_rider)));
            }
            moves.extend(own);
        }
        if moves.len() > MAX_MOVES {
            over_limit!("a piece has at most {MAX_MOVES} moves");
        }
        rest = term.rest.trim_start();
    }
    Ok(moves)
}

impl Term<'_> {
    fn moves(&self, modifiers: &str) -> Result<Vec<Move>> {
        let is_lame = modifiers.contains('n');
        let mut moves = Vec::new();
        for &leap in &self.leaps {
            if is_lame && !self.is_pair {
                self.check_lame(leap)?;
            }
            let is_straight = self.leaps.len() == 1 && leap.col == 0;
            for step in aimed(leap, &direction_groups(modifiers, is_straight))? {
                if is_lame || self.range.is_ride() {
                    check_short(step)?;
                }
                moves.push(Move {
                    range: self.range,
                    clear: if is_lame { step.legs() } else { Vec::new() },
                    ..Move::leap(step)
                });
            }
        }
        Ok(moves)
    }

    fn check_lame(&self, leap: Offset) -> Result<()> {
        let Offset { row, col } = leap;
        if self.is_rider && leap.size() > 1 {
            bad_input!(
                "Fairy-Stockfish has no lame rider; leave out the `n`, or write one as n({row},{col})0"
            );
        } else if !self.is_rider && !LAME_LEAPS.contains(&(row, col)) {
            bad_input!(
                "in Fairy-Stockfish only D, N, A and Z can be lame; write this one as n({row},{col})"
            );
        }
        Ok(())
    }
}

/// Here a piece has all the moves of all its atoms. In Fairy-Stockfish a later atom replaces a move
/// that an earlier one gave, and a knight's ride frees the lame knight's moves.
fn check_overlap(earlier: &[(Move, bool)], later: &[Move], is_rider: bool) -> Result<()> {
    let is_knight = |own: &Move| own.step.row.abs() * own.step.col.abs() == 2;
    for (old, was_rider) in earlier {
        for new in later {
            let is_less =
                new.range.steps() < old.range.steps() || new.clear.len() > old.clear.len();
            let replaces = new.step == old.step && is_rider == *was_rider && is_less;
            let is_lame = !old.clear.is_empty() || !new.clear.is_empty();
            let frees = is_knight(old) && is_knight(new) && is_lame && is_rider != *was_rider;
            if replaces || frees {
                bad_input!(
                    "two atoms give moves such as {} under different rules; keep one, or write one as (a,b)",
                    new.step
                );
            }
        }
    }
    Ok(())
}

fn check_modifiers(modifiers: &str, captures_only: bool) -> Result<()> {
    if modifiers.contains('e') && !modifiers.contains(['c', 'm']) {
        bad_input!("Fairy-Stockfish ignores an `e` that stands alone; write `ce` for en passant");
    }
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

fn term<'a>(text: &'a str, whole: &str) -> Result<Term<'a>> {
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
    let is_pair = name.starts_with('(');
    if doubled && range != StepLimit::Endless && !is_pair {
        bad_input!(
            "Fairy-Stockfish ignores the range in `{name}{name}{digits}`; write {name}{digits} or {name}{name}"
        );
    }
    Ok(Term {
        leaps,
        range,
        is_rider: rides || doubled || !digits.is_empty(),
        is_pair,
        rest,
    })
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

/// Direction letters in pairs, if they stand side by side. One that stands alone counts as doubled.
fn direction_groups(modifiers: &str, is_straight: bool) -> Vec<[char; 2]> {
    let mut letters = modifiers.chars().peekable();
    let crosses = |a: char, b: char| "fbvh".contains(a) && "lrsh".contains(b);
    let mut groups = Vec::new();
    while let Some(first) = letters.find(|&letter| "fblrvsh".contains(letter)) {
        let second =
            letters.next_if(|&next| next == first || crosses(first, next) || crosses(next, first));
        match second.unwrap_or(first) {
            // A straight move cannot go two ways at once, so `fsW` means forward and sideways. It
            // has no halves either, so `fhW` is `fW`.
            second if is_straight && second != first => {
                let ways = [first, second].into_iter().filter(|&way| way != 'h');
                groups.extend(ways.map(|way| [way; 2]));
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
                [a @ ('v' | 's'), b] if a != b => {
                    bad_input!("`{a}{b}` names no direction; write `{b}{a}`, or leave one out")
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

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> Vec<Offset> {
        let mut steps: Vec<Offset> = moves(text).unwrap().iter().map(|m| m.step).collect();
        steps.sort_unstable();
        steps
    }

    /// Each string has the moves that Fairy-Stockfish 0.0.90 gives it.
    #[test]
    fn letters_pair_up_as_in_fairy_stockfish() {
        for (text, same) in [
            ("fmsN", "fNsN"),
            ("mfsN", "fsN"),
            ("fnrN", "fNrN"),
            ("fhW", "fW"),
            ("hrW", "rW"),
            ("fsW", "fWsW"),
            ("WW0", "R"),
            ("fmWfceF", "fW"),
        ] {
            assert_eq!(steps(text), steps(same), "{text}");
        }
        assert_eq!(steps("fmsN").len(), 6);
    }

    #[test]
    fn what_fairy_stockfish_would_ignore_is_refused() {
        for text in [
            "WW2", "nNN", "nN2", "nL", "nW", "sfN", "hW", "eF", "W3W2", "RW2", "NnN", "fnNbNN",
        ] {
            assert!(!moves(text).unwrap_err().is_limit(), "{text}");
        }
    }

    #[test]
    fn extensions_stay() {
        assert_eq!(moves("W12").unwrap()[0].range, StepLimit::AtMost(12));
        assert_eq!(moves("LL").unwrap()[0].range, StepLimit::Endless);
        let lame_rider = &moves("n(2,1)0").unwrap()[0];
        assert_eq!(
            (lame_rider.range, lame_rider.clear.len()),
            (StepLimit::Endless, 1)
        );
    }
}
