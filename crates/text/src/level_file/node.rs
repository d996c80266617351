//! A TOML or JSON document as one kind of tree, whose parts know where they stand in the file.

use std::borrow::Cow;

use piecewalk_core::error::Result;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::key::Datum;
use crate::room;
use crate::source::Source;

pub struct Node<'a> {
    /// The slice of the file that spells it.
    pub typed: &'a str,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    Flag(bool),
    /// A string, or a number as it was typed.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Table(Vec<Entry<'a>>),
    /// The rows of a JSON level, which may be too many to hold as nodes.
    JsonGrid,
    Other,
}

pub struct Entry<'a> {
    pub name: Cow<'a, str>,
    /// Where the name begins in the file.
    pub offset: usize,
    pub node: Node<'a>,
}

impl<'a> Node<'a> {
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node<'a>]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn table(&self) -> Option<&[Entry<'a>]> {
        match &self.value {
            Value::Table(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn datum(&self) -> Datum {
        match &self.value {
            Value::Flag(flag) => Datum::Flag(*flag),
            Value::Text(text) => Datum::Text(text.to_string()),
            Value::List(items) => Datum::List(items.iter().map(Node::datum).collect()),
            Value::Table(entries) => {
                let member = |entry: &Entry| (entry.name.to_string(), entry.node.datum());
                Datum::Table(entries.iter().map(member).collect())
            }
            Value::JsonGrid | Value::Other => Datum::Other,
        }
    }
}

pub fn find<'e, 'a>(entries: &'e [Entry<'a>], name: &str) -> Option<&'e Entry<'a>> {
    entries.iter().find(|entry| entry.name == name)
}

pub fn from_toml(source: &Source) -> Result<Vec<Entry<'_>>> {
    room::check_toml(&source.text).map_err(|error| error.at(&source.name))?;
    let table = DeTable::parse(&source.text).map_err(|error| source.toml_error(&error))?;
    Ok(toml_entries(table.into_inner(), &source.text))
}

fn toml_entries<'a>(table: DeTable<'a>, text: &'a str) -> Vec<Entry<'a>> {
    let entry = |(name, value): (Spanned<Cow<'a, str>>, _)| Entry {
        offset: name.span().start,
        name: name.into_inner(),
        node: toml_node(value, text),
    };
    table.into_iter().map(entry).collect()
}

fn toml_node<'a>(value: Spanned<DeValue<'a>>, text: &'a str) -> Node<'a> {
    let typed = text.get(value.span()).unwrap_or(text);
    let value = match value.into_inner() {
        DeValue::Boolean(flag) => Value::Flag(flag),
        DeValue::String(text) => Value::Text(text),
        DeValue::Float(number) => Value::Text(number.as_str().to_string().into()),
        DeValue::Integer(number) if number.radix() == 10 => {
            Value::Text(number.as_str().to_string().into())
        }
        DeValue::Array(items) => Value::List(
            items
                .into_iter()
                .map(|item| toml_node(item, text))
                .collect(),
        ),
        DeValue::Table(table) => Value::Table(toml_entries(table, text)),
        _ => Value::Other,
    };
    Node { typed, value }
}
