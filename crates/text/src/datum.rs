//! JSON and TOML values, and the text that they stand for as the value of a key.

/// What a key's value looks like in JSON and TOML. Text is always allowed, except for a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Flag,
    /// One word or number.
    Word,
    /// A pair, or a list of pairs or words.
    Squares,
    /// A list of pairs or words.
    List,
    /// A list of rows, each of them text or a list of cells.
    Rows,
    /// A list of lists of numbers.
    Lines,
    /// An object, or a list of words.
    Pairs,
}

impl ValueKind {
    pub fn description(self) -> &'static str {
        match self {
            Self::Flag => "true or false",
            Self::Word => "a string or a number",
            Self::Squares => "a pair such as [3, 0], or a list of pairs",
            Self::List => "a string or a list",
            Self::Rows => "rows",
            Self::Lines => "a path, or a list of lists of numbers",
            Self::Pairs => "a string, or an object whose values are numbers or words",
        }
    }
}

/// A JSON or TOML value, with numbers kept as they were typed.
pub enum Datum {
    Flag(bool),
    Text(String),
    List(Vec<Datum>),
    Table(Vec<(String, Datum)>),
    Other,
}

impl Datum {
    /// `None` if the value does not suit the kind. `joint` stands between a name and its value.
    pub(crate) fn text(self, kind: ValueKind, joint: char) -> Option<String> {
        match (kind, self) {
            (ValueKind::Flag, Self::Flag(flag)) => Some(flag.to_string()),
            (ValueKind::Flag, _) => None,
            (_, Self::Text(text)) => Some(text),
            (ValueKind::Squares, Self::List(items)) => match items.iter().any(Self::is_square) {
                true => joined(&items, " ", Self::word_or_pair),
                false => pair(&items),
            },
            (ValueKind::List | ValueKind::Pairs, Self::List(items)) => {
                joined(&items, " ", Self::word_or_pair)
            }
            (ValueKind::Rows, Self::List(items)) => rows(&items),
            // The last line break tells a list from a path.
            (ValueKind::Lines, Self::List(items)) => {
                Some(format!("{}\n", joined(&items, "\n", Self::line)?))
            }
            (ValueKind::Pairs, Self::Table(members)) => joined(&members, " ", |(name, value)| {
                Some(format!("{}{joint}{}", tight(name), tight(value.word()?)))
            }),
            _ => None,
        }
    }

    fn word(&self) -> Option<&str> {
        match self {
            Self::Text(word) => Some(word),
            _ => None,
        }
    }

    /// Whether it is a whole square, and not one coordinate.
    fn is_square(&self) -> bool {
        let is_chess = |text: &str| crate::square::chess(text).is_some();
        self.word()
            .is_none_or(|text| text.contains(',') || is_chess(text))
    }

    fn word_or_pair(&self) -> Option<String> {
        match self {
            Self::List(items) => pair(items),
            _ => self.word().map(String::from),
        }
    }

    fn line(&self) -> Option<String> {
        let number = |item: &Self| item.word().map(tight).filter(|word| !word.is_empty());
        match self {
            Self::List(items) if !items.is_empty() => joined(items, " ", number),
            _ => number(self),
        }
    }
}

fn tight(text: &str) -> String {
    text.split_whitespace().collect()
}

fn pair(items: &[Datum]) -> Option<String> {
    let [row, col] = items else { return None };
    Some(format!("{},{}", tight(row.word()?), tight(col.word()?)))
}

fn joined<T>(items: &[T], gap: &str, text: impl Fn(&T) -> Option<String>) -> Option<String> {
    let mut all = String::new();
    for (index, item) in items.iter().enumerate() {
        all += if index == 0 { "" } else { gap };
        all += &text(item)?;
    }
    Some(all)
}

/// Rows of text become lines, and rows of cells stay JSON.
fn rows(items: &[Datum]) -> Option<String> {
    if items.iter().all(|row| row.word().is_some()) {
        // A blank row at the edge of a list still counts as a row.
        let row = |row: &Datum| {
            row.word()
                .map(|row| if row.trim().is_empty() { "#" } else { row }.into())
        };
        return Some(joined(items, "\n", row)? + "\n");
    }
    let cell = |cell: &Datum| Some(serde_json::Value::from(cell.word()?).to_string());
    let row = |row: &Datum| match row {
        Datum::List(cells) => Some(format!("[{}]", joined(cells, ",", cell)?)),
        _ => None,
    };
    Some(format!("[{}]\n", joined(items, ",\n", row)?))
}
