//! Statements, functions and whole programs, and the calls that put them together.

use std::ops::RangeInclusive;

use piecewalk_core::math::affine::Affine;

use super::expr::{Cond, Expr, Name, Node};

/// The size of the largest variable, coordinate or side.
pub const LARGEST: i128 = 1_000_000_000_000_000_000;

/// The function that a user calls.
pub const ENTRY: &str = "f";

#[derive(Clone, Debug)]
pub enum Statement {
    Comment(String),
    Define(Name, Expr),
    Assign(Name, Expr),
    Store {
        name: Name,
        index: Expr,
        value: Expr,
    },
    If(Cond, Block, Block),
    While(Cond, Block),
    /// From `first` up to, and without, `end`. Both are computed once.
    For {
        name: Name,
        first: Expr,
        end: Expr,
        body: Block,
    },
    Continue,
    Break,
    /// A call for what it stores.
    Run(Expr),
    Return(Expr),
}

/// A name lasts to the end of the block that defines it, and may not hide another.
#[derive(Clone, Debug, Default)]
pub struct Block(pub(super) Vec<Statement>);

impl Block {
    fn of(fill: impl FnOnce(&mut Self)) -> Self {
        let mut block = Self::default();
        fill(&mut block);
        block
    }

    pub fn append(&mut self, other: Self) {
        other
            .0
            .into_iter()
            .for_each(|statement| self.push(statement));
    }

    /// A statement after a `return` could never run, so it is left out.
    fn push(&mut self, statement: Statement) {
        if !matches!(self.0.last(), Some(Statement::Return(_))) {
            self.0.push(statement);
        }
    }

    pub fn comment(&mut self, text: &str) {
        self.push(Statement::Comment(text.into()));
    }

    pub fn define(&mut self, name: &str, value: impl Into<Expr>) -> Expr {
        self.push(Statement::Define(name.into(), value.into()));
        Expr::variable(name)
    }

    /// Names a value, unless it is a number or has a name already. Do not assign to the result.
    pub fn name(&mut self, name: &str, value: Expr) -> Expr {
        match value.node() {
            Node::Number(_) | Node::Variable(_) => value,
            _ => self.define(name, value),
        }
    }

    /// A coordinate, a side or a number of moves, which a valid query keeps within `LARGEST`.
    /// Do not assign to the result.
    pub fn argument(&mut self, name: &str, value: &Affine) -> Expr {
        let value = Expr::from(value);
        match value.node() {
            Node::Number(_) | Node::Variable(_) => value,
            // The origin may have moved it by one.
            _ => self.define(name, value.within(-LARGEST - 1..=LARGEST + 1)),
        }
    }

    /// `variable` is a parameter, or was returned by `define`.
    pub fn assign(&mut self, variable: &Expr, value: impl Into<Expr>) {
        let Node::Variable(name) = variable.node() else {
            unreachable!("only a variable can be assigned to");
        };
        self.push(Statement::Assign(name.clone(), value.into()));
    }

    pub fn store(&mut self, array: &Array, index: impl Into<Expr>, value: impl Into<Expr>) {
        self.push(Statement::Store {
            name: array.0.clone(),
            index: index.into(),
            value: value.into(),
        });
    }

    pub fn when(&mut self, condition: Cond, then: impl FnOnce(&mut Self)) {
        self.when_else(condition, then, |_| {});
    }

    pub fn when_else(
        &mut self,
        condition: Cond,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        match condition.fixed() {
            Some(true) => then(self),
            Some(false) => otherwise(self),
            None => {
                let statement = Statement::If(condition, Self::of(then), Self::of(otherwise));
                self.push(statement);
            }
        }
    }

    pub fn repeat_while(&mut self, condition: Cond, body: impl FnOnce(&mut Self)) {
        self.push(Statement::While(condition, Self::of(body)));
    }

    /// Counts from `first` up to, and without, `end`. The body must change neither the counter
    /// nor `end`.
    pub fn for_each(
        &mut self,
        name: &str,
        first: impl Into<Expr>,
        end: impl Into<Expr>,
        body: impl FnOnce(&mut Self, Expr),
    ) {
        self.push(Statement::For {
            name: name.into(),
            first: first.into(),
            end: end.into(),
            body: Self::of(|block| body(block, Expr::variable(name))),
        });
    }

    /// Goes on with the next turn of the innermost loop.
    pub fn skip(&mut self) {
        self.push(Statement::Continue);
    }

    /// Leaves the innermost loop.
    pub fn stop(&mut self) {
        self.push(Statement::Break);
    }

    /// Makes a call, and drops its value.
    pub fn run(&mut self, call: Expr) {
        self.push(Statement::Run(call));
    }

    /// Returns from the function. Every path through a function must end so.
    pub fn give(&mut self, value: impl Into<Expr>) {
        self.push(Statement::Return(value.into()));
    }
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub name: Name,
    pub comment: String,
    pub parameters: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub(super) enum Contents {
    Table(Vec<i128>),
    Grid(Vec<Vec<i128>>),
    Array(usize),
    Map,
}

#[derive(Clone, Debug)]
pub(super) struct Global {
    pub name: Name,
    pub contents: Contents,
    /// Holds every entry.
    pub range: RangeInclusive<i128>,
}

/// A table, a grid, an array or a map of a program.
#[derive(Clone, Debug)]
pub struct Array(Name);

impl Array {
    pub fn at(&self, index: impl Into<Expr>) -> Expr {
        Expr::new(Node::Entry(self.0.clone(), vec![index.into()]))
    }

    pub fn at2(&self, row: impl Into<Expr>, col: impl Into<Expr>) -> Expr {
        Expr::new(Node::Entry(self.0.clone(), vec![row.into(), col.into()]))
    }
}

/// A function of `N` integers.
#[derive(Clone, Debug)]
pub struct Callee<const N: usize>(Name);

impl<const N: usize> Callee<N> {
    pub fn call(&self, arguments: [impl Into<Expr>; N]) -> Expr {
        let arguments = arguments.map(Into::into).to_vec();
        Expr::new(Node::Call(self.0.clone(), arguments))
    }
}

/// Constants, memory and functions. A function calls only those before it, and the last is `f`.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) globals: Vec<Global>,
    pub(super) functions: Vec<Function>,
}

impl Program {
    pub fn table(&mut self, name: &str, entries: Vec<i128>) -> Array {
        let range = span(entries.iter());
        self.global(name, Contents::Table(entries), range)
    }

    /// A constant table whose rows are equally long.
    pub fn grid(&mut self, name: &str, rows: Vec<Vec<i128>>) -> Array {
        let range = span(rows.iter().flatten());
        self.global(name, Contents::Grid(rows), range)
    }

    /// Memory that begins as zeros, and is kept between calls of `f`.
    pub fn array(&mut self, name: &str, length: usize, cells: RangeInclusive<i128>) -> Array {
        let range = span([0, *cells.start(), *cells.end()].iter());
        self.global(name, Contents::Array(length), range)
    }

    /// Like an array, for keys of up to 64 bits that lie far apart.
    pub fn map(&mut self, name: &str, cells: RangeInclusive<i128>) -> Array {
        let range = span([0, *cells.start(), *cells.end()].iter());
        self.global(name, Contents::Map, range)
    }

    fn global(&mut self, name: &str, contents: Contents, range: RangeInclusive<i128>) -> Array {
        self.globals.push(Global {
            name: name.into(),
            contents,
            range,
        });
        Array(name.into())
    }

    pub fn function<const N: usize>(
        &mut self,
        name: &str,
        comment: &str,
        parameters: [&str; N],
        body: impl FnOnce(&mut Block, [Expr; N]),
    ) -> Callee<N> {
        self.functions.push(Function {
            name: name.into(),
            comment: comment.into(),
            parameters: parameters.map(Name::from).to_vec(),
            body: Block::of(|block| body(block, parameters.map(Expr::variable))),
        });
        Callee(name.into())
    }

    /// The function of this name, if it has been added.
    pub fn callee<const N: usize>(&self, name: &str) -> Option<Callee<N>> {
        let mut functions = self.functions.iter();
        let found = functions.find(|it| *it.name == *name && it.parameters.len() == N);
        found.map(|function| Callee(function.name.clone()))
    }

    /// Adds `f`, whose parameters are the variables of the question.
    pub fn finish(mut self, variables: &[char], body: Block) -> Self {
        let parameters = variables.iter().map(|name| name.to_string().into());
        self.functions.push(Function {
            name: ENTRY.into(),
            comment: String::new(),
            parameters: parameters.collect(),
            body,
        });
        self
    }
}

fn span<'a>(entries: impl Iterator<Item = &'a i128> + Clone) -> RangeInclusive<i128> {
    let least = entries.clone().min().copied().unwrap_or(0);
    least..=entries.max().copied().unwrap_or(0)
}
