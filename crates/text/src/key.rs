//! The keys of a query. One table serves flags, JSON, level files, Python and Rust.

use piecewalk_core::error::{Result, bad_input};

use super::ask::Ask::{self, Check, Count, Formula, Reach, Solve, Table, Verify};
use crate::words::{quoted, suggestion};

/// What a key's value looks like in JSON and TOML. Inside, every value is text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Flag,
    /// One word or number.
    Word,
    /// A pair, or text.
    Square,
    /// A list of pairs or words, or text.
    List,
    /// A list of rows, or text.
    Rows,
}

pub struct About {
    pub name: &'static str,
    pub kind: ValueKind,
    /// The questions that take it; all of them if empty.
    pub asks: &'static [Ask],
    pub placeholder: &'static str,
    pub help: &'static str,
}

macro_rules! keys {
    ($($key:ident $name:literal $kind:ident [$($ask:ident)*] $placeholder:literal $help:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key { $($key),* }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key),*];

            pub fn about(self) -> &'static About {
                const TABLE: &[About] = &[$(About {
                    name: $name, kind: ValueKind::$kind, asks: &[$($ask),*], placeholder: $placeholder, help: $help,
                }),*];
                &TABLE[self as usize]
            }
        }
    };
}

keys! {
    Of "of" Word [Table Formula] "QUESTION" "The question: solve, reach or count"
    Over "over" List [Table] "RANGES" "The variables' ranges, ends included: n=0..15 or x=1..6,y=1..8"
    Expect "expect" Word [Table] "FILE" "A table or list of values to compare with; the first mismatch is reported"
    Emit "emit" Word [Formula] "LANGUAGE" "Add a function f(n) in python, cpp or rust"
    Route "route" List [Verify] "ROUTE" "The route to check, such as \"R (U R)*3\", or @FILE"
    Played "played" List [Solve] "ROUTE" "Moves already made; the answer goes on from their end"
    NoRoute "no_route" Flag [Solve] "" "Give the number of moves alone"
    Within "within" Word [Reach] "K" "Squares reached in at most K moves"
    Distance "distance" Word [Reach] "K" "Squares whose fewest moves are K"
    Length "length" Word [Reach Count] "K" "Walks of exactly K moves"
    States "states" Flag [Reach] "" "Count pairs of a square and a pose"
    Shortest "shortest" Flag [Count Verify] "" "Only the shortest routes"
    Modulus "modulus" Word [Reach Count] "M" "Give the answer modulo M, up to 2^63"
    List "list" Word [Count] "N" "Also print the first N routes"
    Unique "unique" Flag [Check] "" "Fail unless there is only one shortest route"
    Export "export" Word [Check] "FILE" "Write each state's best move and moves left, as JSON"
    Piece "piece" Word [] "PIECE" "A name such as knight, block:1x1x3, die, leaper:1,4, betza:fhNW2 or a .toml file"
    Board "board" Word [] "ROWSxCOLS" "Sides are numbers, inf or all; or plane (the default), half-plane, quadrant"
    Blocked "blocked" List [] "SQUARES" "Squares with no floor: \"1,2 3,4\" or @FILE"
    Map "map" Rows [] "MAP" "A drawn board: a file, or rows separated by /"
    Periodic "periodic" Flag [] "" "Repeat the map over the plane"
    Level "level" Word [] "LEVEL" "A level or map file; - for standard input"
    InputFormat "input_format" Word [] "FORMAT" "level, map, poj3322, uva810, coursera, codewars or movingai"
    Pick "pick" Word [] "N" "Which level of a file with several, from 1"
    Start "start" Square [] "ROW,COL" "Where the piece starts; the map's S, else the first square"
    Goal "goal" Square [] "ROW,COL" "Where it must end; the map's G"
    Origin "origin" Word [] "0|1" "The number of the first row and column"
    StartPose "start_pose" Word [] "POSE" "The pose to start in, such as lying or top=5,south=1"
    EndPose "end_pose" List [] "POSES" "The poses to end in; a block ends as written, all else in any"
    Avoid "avoid" List [] "POSES" "Poses in which no move may end"
    AvoidBetween "avoid_between" List [] "POSES" "Poses allowed only at the two ends of a route"
    Directions "directions" List [] "MOVES" "Only these moves: UR or \"1,2 2,1\""
    Engine "engine" Word [] "ENGINE" "auto, reference, flood or quadtree"
    Timeout "timeout" Word [] "SECONDS" "Give up after this long; 0 is never"
    MaxMemory "max_memory" Word [] "SIZE" "Give up beyond this much memory; 2GiB by default"
}

impl Key {
    pub fn name(self) -> &'static str {
        self.about().name
    }

    /// `others` are the further names that are valid where this one was found.
    pub fn named(name: &str, others: &[&'static str]) -> Result<Self> {
        if let Some(&key) = Self::ALL.iter().find(|key| key.name() == name) {
            return Ok(key);
        }
        let names = Self::ALL
            .iter()
            .map(|key| key.name())
            .chain(others.iter().copied());
        let near = if name == "mod" {
            "did you mean `modulus`? ".into()
        } else {
            suggestion(name, names)
        };
        bad_input!(
            "{} is not a key; {near}`piecewalk help QUESTION` lists them",
            quoted(name)
        )
    }

    pub fn suits(self, ask: Ask) -> bool {
        self.about().asks.is_empty() || self.about().asks.contains(&ask)
    }

    /// Keys of which a query may give only one, this one included.
    pub fn rivals(self) -> &'static [Self] {
        match self {
            Self::Within | Self::Distance | Self::Length | Self::Shortest => {
                &[Self::Within, Self::Distance, Self::Length, Self::Shortest]
            }
            Self::Board | Self::Map => &[Self::Board, Self::Map],
            _ => &[],
        }
    }

    /// The text that a JSON or TOML value stands for.
    pub fn text_of(self, value: Datum) -> Result<String> {
        let kind = self.about().kind;
        let pair = |items: &[Datum]| match items {
            [Datum::Text(row), Datum::Text(col)] => {
                Some(format!("{},{}", row.replace(' ', ""), col.replace(' ', "")))
            }
            _ => None,
        };
        let joined = |items: Vec<Datum>, gap: &str| {
            let words = items.into_iter().map(|item| match item {
                // A blank row at the edge of a list still counts as a row.
                Datum::Text(row) if kind == ValueKind::Rows && row.trim().is_empty() => {
                    Some("#".into())
                }
                Datum::Text(word) => Some(word),
                Datum::List(items) if kind == ValueKind::List => pair(&items),
                _ => None,
            });
            words
                .collect::<Option<Vec<String>>>()
                .map(|words| words.join(gap))
        };
        let text = match (kind, value) {
            (ValueKind::Flag, Datum::Flag(flag)) => Some(flag.to_string()),
            (ValueKind::Flag, _) => None,
            (_, Datum::Text(text)) => Some(text),
            (ValueKind::Square, Datum::List(items)) => pair(&items),
            (ValueKind::List, Datum::List(items)) => joined(items, " "),
            (ValueKind::Rows, Datum::List(items)) => joined(items, "\n").map(|rows| rows + "\n"),
            _ => None,
        };
        let wanted = [
            "true or false",
            "a string or a number",
            "a pair such as [3, 0]",
            "a string or a list",
            "rows",
        ];
        match text {
            Some(text) => Ok(text),
            None => bad_input!("{}: give {}", self.name(), wanted[kind as usize]),
        }
    }
}

/// A JSON or TOML value, with numbers kept as they were typed.
pub enum Datum {
    Flag(bool),
    Text(String),
    List(Vec<Datum>),
    Other,
}
