//! Interval arithmetic over a whole program, which tells how wide its integers must be.
//!
//! The variables lie within `LARGEST`. Each call is followed with the ranges of its own arguments,
//! and both branches of each condition are taken. Loops are not unrolled: a variable that a loop
//! changes is given the range that the assignment states, or else `COUNTER`.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use piecewalk_core::error::{Error, Result};
use rustc_hash::FxHashMap;

use super::build::{Block, Function, LARGEST, Program, Statement};
use super::expr::{Cond, Expr, Name, Node, Operator};

const COUNTER: RangeInclusive<i128> = -(1 << 31)..=1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Bits64,
    Bits128,
    Unbounded,
}

#[derive(Clone, Debug)]
struct Interval {
    least: BigInt,
    most: BigInt,
}

impl Interval {
    fn new(least: impl Into<BigInt>, most: impl Into<BigInt>) -> Self {
        Self {
            least: least.into(),
            most: most.into(),
        }
    }

    fn of(range: &RangeInclusive<i128>) -> Self {
        Self::new(*range.start(), *range.end())
    }

    fn join(self, other: &Self) -> Self {
        Self::new(
            self.least.min(other.least.clone()),
            self.most.max(other.most.clone()),
        )
    }

    fn size(&self) -> BigInt {
        self.least.abs().max(self.most.abs())
    }

    fn width(&self) -> Width {
        let size = self.size();
        match (size.to_i64(), size.to_i128()) {
            (Some(_), _) => Width::Bits64,
            (None, Some(_)) => Width::Bits128,
            (None, None) => Width::Unbounded,
        }
    }

    fn combine(&self, operator: Operator, other: &Self) -> Self {
        let least_divisor = other.least.clone().max(1.into());
        let most_divisor = other.most.clone().max(1.into());
        let rights = match operator {
            Operator::Mod if self.least.is_negative() => return Self::new(0, most_divisor - 1),
            Operator::Mod => return Self::new(0, self.most.clone().min(most_divisor - 1)),
            Operator::Div => [&least_divisor, &most_divisor],
            _ => [&other.least, &other.most],
        };
        // Every other operator is monotone in each operand, so its extremes are at corners.
        let mut corners = Vec::new();
        for left in [&self.least, &self.most] {
            corners.extend(
                rights
                    .iter()
                    .filter_map(|right| operator.apply(left, right)),
            );
        }
        corners.sort();
        Self::new(corners[0].clone(), corners[3].clone())
    }
}

type Scope = Vec<(Name, Interval)>;

/// What is known of each expression and function of one program.
pub struct Ranges<'a> {
    program: &'a Program,
    /// By address, over every place and call in which the expression is computed.
    expressions: FxHashMap<*const Node, Interval>,
    /// The width of every value in each function that `f` can reach.
    functions: FxHashMap<Name, Width>,
    /// The greatest width met so far in the call that is being followed.
    widest: Width,
}

impl<'a> Ranges<'a> {
    pub fn new(program: &'a Program) -> Result<Self> {
        let mut ranges = Self {
            program,
            expressions: FxHashMap::default(),
            functions: FxHashMap::default(),
            widest: Width::Bits64,
        };
        let entry = program.entry()?;
        let variables = vec![Interval::new(-LARGEST, LARGEST); entry.parameters.len()];
        ranges.call(entry, variables)?;
        Ok(ranges)
    }

    /// `None` if the function is never called.
    pub fn function_width(&self, name: &str) -> Option<Width> {
        self.functions.get(name).copied()
    }

    pub fn width(&self, expr: &Expr) -> Width {
        self.interval(expr).map_or(Width::Bits64, Interval::width)
    }

    /// The bits of its greatest size, the sign aside.
    pub fn bits(&self, expr: &Expr) -> u64 {
        self.interval(expr).map_or(0, |it| it.size().bits())
    }

    pub fn may_be_negative(&self, expr: &Expr) -> bool {
        self.interval(expr).is_none_or(|it| it.least.is_negative())
    }

    fn interval(&self, expr: &Expr) -> Option<&Interval> {
        self.expressions.get(&std::ptr::from_ref(expr.node()))
    }

    fn call(&mut self, function: &Function, arguments: Vec<Interval>) -> Result<Interval> {
        let own = arguments.iter().map(Interval::width).max();
        let outer = std::mem::replace(&mut self.widest, own.unwrap_or(Width::Bits64));
        let mut scope = function.parameters.iter().cloned().zip(arguments).collect();
        let mut returned = Vec::new();
        self.block(&function.body, &mut scope, &mut returned)?;
        let own = std::mem::replace(&mut self.widest, outer);
        let known = self.functions.entry(function.name.clone()).or_insert(own);
        *known = own.max(*known);
        let result = returned.into_iter().reduce(|all, one| all.join(&one));
        result.ok_or_else(|| Error::bug("a function of a formula returns nothing"))
    }

    fn block(
        &mut self,
        block: &Block,
        scope: &mut Scope,
        returned: &mut Vec<Interval>,
    ) -> Result<()> {
        let outer_names = scope.len();
        for statement in &block.0 {
            self.statement(statement, scope, returned)?;
        }
        scope.truncate(outer_names);
        Ok(())
    }

    fn statement(
        &mut self,
        statement: &Statement,
        scope: &mut Scope,
        returned: &mut Vec<Interval>,
    ) -> Result<()> {
        match statement {
            Statement::Comment(_) | Statement::Continue | Statement::Break => {}
            Statement::Define(name, value) => {
                let value = self.expr(value, scope)?;
                define(scope, name, value)?;
            }
            Statement::Assign(name, value) => *find(scope, name)? = self.expr(value, scope)?,
            Statement::Store { index, value, .. } => {
                self.expr(index, scope)?;
                self.expr(value, scope)?;
            }
            Statement::If(condition, then, otherwise) => {
                self.condition(condition, scope)?;
                let mut other_scope = scope.clone();
                self.block(then, scope, returned)?;
                self.block(otherwise, &mut other_scope, returned)?;
                for ((_, range), (_, other)) in scope.iter_mut().zip(other_scope) {
                    *range = other.join(range);
                }
            }
            Statement::While(condition, body) => {
                widen(scope, body);
                self.condition(condition, scope)?;
                self.block(body, &mut scope.clone(), returned)?;
            }
            Statement::For {
                name,
                first,
                end,
                body,
            } => {
                widen(scope, body);
                let first = self.expr(first, scope)?;
                let end = self.expr(end, scope)?;
                let counter = Interval::new(first.least.clone(), end.most.max(first.least));
                let mut inner = scope.clone();
                define(&mut inner, name, counter)?;
                self.block(body, &mut inner, returned)?;
            }
            Statement::Run(call) => drop(self.expr(call, scope)?),
            Statement::Return(value) => returned.push(self.expr(value, scope)?),
        }
        Ok(())
    }

    fn condition(&mut self, condition: &Cond, scope: &mut Scope) -> Result<()> {
        match condition {
            Cond::Compare(_, left, right) => {
                self.expr(left, scope)?;
                self.expr(right, scope).map(drop)
            }
            Cond::All(parts) | Cond::Any(parts) => parts
                .iter()
                .try_for_each(|part| self.condition(part, scope)),
        }
    }

    fn exprs(&mut self, exprs: &[Expr], scope: &mut Scope) -> Result<Vec<Interval>> {
        exprs.iter().map(|expr| self.expr(expr, scope)).collect()
    }

    fn expr(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Interval> {
        let range = match expr.node() {
            Node::Number(number) => Interval::new(number.clone(), number.clone()),
            Node::Variable(name) => find(scope, name)?.clone(),
            Node::Negated(inner) => {
                let inner = self.expr(inner, scope)?;
                Interval::new(-inner.most, -inner.least)
            }
            Node::Abs(inner) => Interval::new(0, self.expr(inner, scope)?.size()),
            Node::Binary(operator, left, right) => {
                let left = self.expr(left, scope)?;
                left.combine(*operator, &self.expr(right, scope)?)
            }
            Node::Select(condition, then, otherwise) => {
                self.condition(condition, scope)?;
                self.expr(then, scope)?.join(&self.expr(otherwise, scope)?)
            }
            Node::Call(name, arguments) => {
                let arguments = self.exprs(arguments, scope)?;
                self.call(self.program.function_named(name)?, arguments)?
            }
            Node::Entry(name, indices) => {
                self.exprs(indices, scope)?;
                Interval::of(&self.program.global_named(name)?.1.range)
            }
            Node::Within(inner, stated) => {
                let inner = self.expr(inner, scope)?;
                let clip =
                    |end: BigInt| end.clamp((*stated.start()).into(), (*stated.end()).into());
                Interval::new(clip(inner.least), clip(inner.most))
            }
        };
        self.widest = self.widest.max(range.width());
        let key = std::ptr::from_ref(expr.node());
        let known = self.expressions.remove(&key);
        let joined = known.map_or_else(|| range.clone(), |known| known.join(&range));
        self.expressions.insert(key, joined);
        Ok(range)
    }
}

fn find<'a>(scope: &'a mut Scope, name: &str) -> Result<&'a mut Interval> {
    let found = scope.iter_mut().find(|(known, _)| **known == *name);
    let missing = || Error::bug(&format!("a formula uses `{name}` where it is not defined"));
    found.map(|(_, range)| range).ok_or_else(missing)
}

fn define(scope: &mut Scope, name: &Name, range: Interval) -> Result<()> {
    if scope.iter().any(|(known, _)| known == name) {
        return Err(Error::bug(&format!("a formula defines `{name}` twice")));
    }
    scope.push((name.clone(), range));
    Ok(())
}

/// Gives each variable that a loop changes a range that holds in every turn.
fn widen(scope: &mut Scope, body: &Block) {
    for statement in body.statements() {
        if let Statement::Assign(name, value) = statement
            && let Ok(range) = find(scope, name)
        {
            let stated = match value.node() {
                Node::Within(_, stated) => stated,
                _ => &COUNTER,
            };
            *range = Interval::of(stated).join(range);
        }
    }
}
