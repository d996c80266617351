//! An answer, for programs and for people.

use std::fmt::{self, Write};

use num_bigint::BigUint;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::route::Route;
use piecewalk_core::plan::Found;
use serde_json::Value as Json;

use super::Number;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// No route, or a route that was refused.
    None,
    Number(Number),
    /// Distances on this board. The field may cover less of it.
    Distances(Rect, DistanceGrid),
    /// Lists nested to these lengths, the first outermost.
    Table(Vec<usize>, Vec<Option<Number>>),
    Text(String),
}

impl From<Option<BigUint>> for Value {
    fn from(number: Option<BigUint>) -> Self {
        number.map_or(Self::None, |number| Self::Number(Number(number)))
    }
}

/// The answer to a [`Query`](super::Query). It prints as the command line's text.
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) value: Value,
    /// The members of the JSON object besides `value` and `engine`.
    pub(crate) members: Vec<(&'static str, Json)>,
    /// Without a final line break. Distances have none, and print themselves.
    pub(crate) text: String,
    /// Remarks for a person, which are no part of the answer.
    pub(crate) notes: Vec<String>,
    pub(crate) holds: bool,
    /// The route to draw.
    pub(crate) steps: Option<Route>,
    engine: &'static str,
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only the command line shows it")
    )]
    pub(crate) why: String,
}

impl Answer {
    pub(crate) fn new(found: Found<impl Into<Value>>, text: impl Into<String>) -> Self {
        let Found { value, engine, why } = found;
        Self {
            value: value.into(),
            members: Vec::new(),
            text: text.into(),
            notes: Vec::new(),
            holds: true,
            steps: None,
            engine,
            why,
        }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Json>) -> Self {
        self.members.push((name, value.into()));
        self
    }

    pub(crate) fn with_route(self, route: Route) -> Self {
        let text = route.to_string();
        Self {
            steps: Some(route),
            ..self
        }
        .with("route", text)
    }

    /// The number that answers `solve`, `reach`, `count`, `verify` or `check`. `None` is "no route", or a refused one.
    pub fn value(&self) -> Option<&Number> {
        if let Value::Number(number) = &self.value {
            Some(number)
        } else {
            None
        }
    }

    /// The [`value`](Self::value), if there is one and it fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.value()?.to_u128()
    }

    /// A shortest route, from `solve` or `check`.
    pub fn route(&self) -> Option<&str> {
        self.member("route")?.as_str()
    }

    /// Why there is no route, or why `verify` refused one.
    pub fn reason(&self) -> Option<&str> {
        self.member("reason")?.as_str()
    }

    /// The rows of `distances`, with `None` on each square that has no route.
    pub fn distances(&self) -> Option<Vec<Vec<Option<u64>>>> {
        let Value::Distances(board, field) = &self.value else {
            return None;
        };
        Some(
            rows(*board, field)
                .map(|row| row.map(|moves| moves.map(u64::from)).collect())
                .collect(),
        )
    }

    /// The entries of a `table`, with its last variable changing fastest.
    pub fn entries(&self) -> Option<&[Option<Number>]> {
        if let Value::Table(_, entries) = &self.value {
            Some(entries)
        } else {
            None
        }
    }

    /// `false` if a claim failed: `verify` refused the route, `expect` differs, or `check` found a fault.
    pub fn holds(&self) -> bool {
        self.holds
    }

    /// The name of the engine that answered. It is for information, and may change between versions.
    pub fn engine(&self) -> &str {
        self.engine
    }

    /// The whole answer as one JSON object, as `--json` prints it.
    pub fn to_json(&self) -> String {
        self.json(None).to_string()
    }

    fn member(&self, name: &str) -> Option<&Json> {
        self.members
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value)
    }

    /// `id` is JSON text.
    pub(crate) fn json(&self, id: Option<&str>) -> impl fmt::Display {
        Shown(move |f: &mut fmt::Formatter| {
            f.write_char('{')?;
            id.iter().try_for_each(|id| write!(f, "\"id\":{id},"))?;
            f.write_str("\"value\":")?;
            match &self.value {
                Value::None => f.write_str("null")?,
                Value::Number(number) => write!(f, "\"{number}\"")?,
                Value::Text(text) => write!(f, "{}", Json::from(text.as_str()))?,
                Value::Table(lengths, entries) => nested(f, lengths, entries)?,
                Value::Distances(board, field) => {
                    f.write_str("[[")?;
                    grid(f, rows(*board, field), ["null", ",", "],["], 0)?;
                    f.write_str("]]")?;
                }
            }
            self.members
                .iter()
                .try_for_each(|(name, value)| write!(f, ",\"{name}\":{value}"))?;
            write!(f, ",\"engine\":\"{}\"}}", self.engine)
        })
    }

    /// The value alone, with -1 for no route.
    #[cfg(feature = "cli")]
    pub(crate) fn bare(&self) -> impl fmt::Display {
        Shown(move |f: &mut fmt::Formatter| match &self.value {
            Value::None => f.write_str("-1"),
            Value::Number(number) => write!(f, "{number}"),
            Value::Text(text) => f.write_str(text),
            Value::Table(_, entries) => grid(
                f,
                entries.iter().map(|entry| std::iter::once(entry.as_ref())),
                ["-1", "", "\n"],
                0,
            ),
            Value::Distances(board, field) => grid(f, rows(*board, field), ["-1", ",", "\n"], 0),
        })
    }

    /// The text for a terminal, where distances stand in columns.
    #[cfg(feature = "cli")]
    pub(crate) fn aligned(&self) -> impl fmt::Display {
        Shown(move |f: &mut fmt::Formatter| match &self.value {
            Value::Distances(board, field) => {
                let most = field.rows().flatten().flatten().max().unwrap_or(0);
                grid(
                    f,
                    rows(*board, field),
                    [".", " ", "\n"],
                    most.to_string().len(),
                )
            }
            _ => write!(f, "{self}"),
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Distances(board, field) => grid(f, rows(*board, field), ["-1", ",", "\n"], 0),
            _ => f.write_str(&self.text),
        }
    }
}

struct Shown<F>(F);

impl<F: Fn(&mut fmt::Formatter) -> fmt::Result> fmt::Display for Shown<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

fn rows(
    board: Rect,
    field: &DistanceGrid,
) -> impl Iterator<Item = impl Iterator<Item = Option<u32>>> {
    (board.min.row..=board.max.row).map(move |row| {
        let squares = (board.min.col..=board.max.col).map(move |col| Square::new(row, col));
        squares.map(|square| field.get(square))
    })
}

fn grid<T: fmt::Display>(
    f: &mut fmt::Formatter,
    rows: impl Iterator<Item = impl Iterator<Item = Option<T>>>,
    [missing, between_cells, between_rows]: [&str; 3],
    width: usize,
) -> fmt::Result {
    for (index, row) in rows.enumerate() {
        f.write_str(if index == 0 { "" } else { between_rows })?;
        for (index, cell) in row.enumerate() {
            f.write_str(if index == 0 { "" } else { between_cells })?;
            match cell {
                Some(cell) => write!(f, "{cell:>width$}")?,
                None => write!(f, "{missing:>width$}")?,
            }
        }
    }
    Ok(())
}

fn nested(f: &mut fmt::Formatter, lengths: &[usize], entries: &[Option<Number>]) -> fmt::Result {
    let [length, inner @ ..] = lengths else {
        return match entries {
            [Some(number)] => write!(f, "\"{number}\""),
            _ => f.write_str("null"),
        };
    };
    f.write_char('[')?;
    for (index, part) in entries
        .chunks((entries.len() / length.max(&1)).max(1))
        .enumerate()
    {
        f.write_str(if index == 0 { "" } else { "," })?;
        nested(f, inner, part)?;
    }
    f.write_char(']')
}
