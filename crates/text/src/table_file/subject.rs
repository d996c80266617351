//! What a table is about, and so which columns a heading must name.

use super::cells::Cells;
use crate::words::listed;

const ROW_NAMES: &[&str] = &["row", "r"];
const COLUMN_NAMES: &[&str] = &["col", "column", "c"];

/// Each holds the variables of the query.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A row and a column.
    Squares(&'a [char]),
    /// A value of each variable.
    Entries(&'a [char]),
    /// A value of each variable, and then the answer there.
    Answers(&'a [char]),
}

/// What a line says if it is taken as the heading.
pub enum Naming {
    /// The column of each wanted cell.
    Whole(Vec<usize>),
    /// It names some, but cannot be used. This is the cause, and the cure.
    Faulty(String),
    Nothing,
}

impl Subject<'_> {
    pub fn naming(self, heading: &Cells) -> Naming {
        let cells: Vec<&str> = heading.all().collect();
        let named: Vec<(String, Vec<usize>)> = match self {
            Self::Squares(_) => [ROW_NAMES, COLUMN_NAMES]
                .map(|names| (names[0].into(), coordinate_columns(&cells, names)))
                .into(),
            Self::Entries(variables) | Self::Answers(variables) => variables
                .iter()
                .map(|&name| (name.into(), variable_columns(&cells, name, variables)))
                .collect(),
        };
        if named.iter().all(|(_, columns)| columns.is_empty()) {
            return Naming::Nothing;
        }
        let mut wanted = Vec::new();
        for (name, columns) in named {
            match columns[..] {
                [column] if !wanted.contains(&column) => wanted.push(column),
                [_, _, ..] => {
                    return Naming::Faulty(format!("two columns are headed `{name}`; rename one"));
                }
                _ => {
                    let cure = self.cure();
                    return Naming::Faulty(format!("no column is headed `{name}`; {cure}"));
                }
            }
        }
        if matches!(self, Self::Answers(_)) {
            let Some(column) = answer_column(&cells, &wanted) else {
                let fault =
                    "this heading does not tell which column is the answer; head it `value`";
                return Naming::Faulty(fault.into());
            };
            wanted.push(column);
        }
        Naming::Whole(wanted)
    }

    pub fn cure(self) -> String {
        match self {
            Self::Squares(_) => "head the columns `row` and `col`".into(),
            Self::Entries(variables) | Self::Answers(variables) => {
                format!("head the columns {}", listed(variables))
            }
        }
    }
}

/// A cell that is the name alone wins over one that has it as a word.
fn coordinate_columns(cells: &[&str], names: &[&str]) -> Vec<usize> {
    let is_name = |word: &str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    let alone = columns_where(cells, is_name);
    if !alone.is_empty() {
        return alone;
    }
    columns_where(cells, |cell| words_of(cell).into_iter().any(is_name))
}

/// The other letter case serves too, unless it is a variable of its own.
fn variable_columns(cells: &[&str], name: char, variables: &[char]) -> Vec<usize> {
    let exact = columns_where(cells, |cell| cell.parse() == Ok(name));
    if !exact.is_empty() {
        return exact;
    }
    let is_twin = |letter: char| letter.eq_ignore_ascii_case(&name) && !variables.contains(&letter);
    columns_where(cells, |cell| cell.parse().is_ok_and(is_twin))
}

/// The only other column, or else the one that is headed `value`.
fn answer_column(cells: &[&str], variables: &[usize]) -> Option<usize> {
    let choices: [fn(&str) -> bool; 3] = [
        |_| true,
        |cell| !cell.is_empty(),
        |cell| cell.eq_ignore_ascii_case("value"),
    ];
    // A heading of the variables alone leaves the next column unnamed.
    if cells.len() == variables.len() {
        return Some(cells.len());
    }
    choices.into_iter().find_map(|is_chosen| {
        let mut others = columns_where(cells, is_chosen);
        others.retain(|column| !variables.contains(column));
        (others.len() == 1).then(|| others[0])
    })
}

fn columns_where(cells: &[&str], is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
    let columns = 0..cells.len();
    columns.filter(|&column| is_wanted(cells[column])).collect()
}

/// The words of `Row index`, `row_index` or `rowIndex`.
pub fn words_of(cell: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in cell.split(|c: char| !c.is_alphabetic()) {
        let mut start = 0;
        for ((at, letter), before) in run.char_indices().skip(1).zip(run.chars()) {
            if before.is_lowercase() && letter.is_uppercase() {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.extend((!run.is_empty()).then(|| &run[start..]));
    }
    words
}
