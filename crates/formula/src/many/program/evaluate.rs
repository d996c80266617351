//! Runs a program, and checks on the way all that its author has stated about ranges.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Error, Result};
use rustc_hash::FxHashMap;

use super::build::{Block, Contents, Function, Program, Statement};
use super::expr::{Cond, Expr, Node, Operator};
use super::ranges::{Ranges, Width};

/// A number is `Large` only if it does not fit `Small`, which is many times faster.
#[derive(Clone, Debug)]
enum Value {
    Small(i128),
    Large(Box<BigInt>),
}

impl Value {
    fn of(number: &BigInt) -> Self {
        match number.to_i128() {
            Some(small) => Self::Small(small),
            None => Self::Large(Box::new(number.clone())),
        }
    }

    fn big(&self) -> BigInt {
        match self {
            Self::Small(small) => (*small).into(),
            Self::Large(large) => (**large).clone(),
        }
    }

    fn small(&self) -> Result<i128> {
        match self {
            Self::Small(small) => Ok(*small),
            Self::Large(_) => Err(broken("has an index or an entry past 128 bits")),
        }
    }

    fn width(&self) -> Width {
        match self {
            Self::Small(small) if i64::try_from(*small).is_ok() => Width::Bits64,
            Self::Small(_) => Width::Bits128,
            Self::Large(_) => Width::Unbounded,
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(left), Self::Small(right)) => left.cmp(right),
            _ => self.big().cmp(&other.big()),
        }
    }

    fn combine(&self, operator: Operator, other: &Self) -> Result<Self> {
        if let (&Self::Small(left), &Self::Small(right)) = (self, other) {
            let small = match operator {
                Operator::Add => left.checked_add(right),
                Operator::Sub => left.checked_sub(right),
                Operator::Mul => left.checked_mul(right),
                Operator::Div => (right > 0).then(|| left.div_euclid(right)),
                Operator::Mod => (right > 0).then(|| left.rem_euclid(right)),
                Operator::Min => Some(left.min(right)),
                Operator::Max => Some(left.max(right)),
            };
            if let Some(small) = small {
                return Ok(Self::Small(small));
            }
        }
        let large = operator.apply(&self.big(), &other.big());
        let large = large.ok_or_else(|| broken("divides by a number that is not positive"))?;
        Ok(Self::of(&large))
    }
}

fn broken(what: &str) -> Error {
    Error::bug(&format!("a formula {what}"))
}

/// How a statement ends.
enum Flow {
    Next,
    Continue,
    Break,
    Return(Value),
}

/// One call.
struct Frame<'a> {
    variables: Vec<(&'a str, Value)>,
    /// The width that the function has in C++ and Rust.
    width: Width,
    budget: &'a Budget,
}

impl Frame<'_> {
    fn variable(&mut self, name: &str) -> Result<&mut Value> {
        let mut variables = self.variables.iter_mut().rev();
        let found = variables.find(|(known, _)| *known == name);
        let found = found.ok_or_else(|| broken("uses a name that is not defined"))?;
        Ok(&mut found.1)
    }
}

/// Keeps the program's arrays and maps between calls, as emitted code does.
pub struct Evaluator<'a> {
    program: &'a Program,
    ranges: Result<Ranges<'a>>,
    /// What was stored in each global.
    memory: Vec<FxHashMap<i128, i128>>,
}

impl Program {
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator {
            program: self,
            ranges: Ranges::new(self),
            memory: vec![FxHashMap::default(); self.globals.len()],
        }
    }
}

impl<'a> Evaluator<'a> {
    /// The value of `f`, where the query is valid.
    pub fn value(&mut self, variables: &[i128], budget: &Budget) -> Result<BigInt> {
        let arguments = variables.iter().copied().map(Value::Small).collect();
        Ok(self.call(self.program.entry()?, arguments, budget)?.big())
    }

    fn call(
        &mut self,
        function: &'a Function,
        arguments: Vec<Value>,
        budget: &Budget,
    ) -> Result<Value> {
        let ranges = self.ranges.as_ref().map_err(Clone::clone)?;
        let names = function.parameters.iter().map(|name| &**name);
        let mut frame = Frame {
            variables: names.zip(arguments).collect(),
            width: ranges
                .function_width(&function.name)
                .unwrap_or(Width::Bits64),
            budget,
        };
        match self.block(&function.body, &mut frame)? {
            Flow::Return(value) => Ok(value),
            _ => Err(broken("ends without a value")),
        }
    }

    fn block<'b>(&mut self, block: &'b Block, frame: &mut Frame<'b>) -> Result<Flow> {
        frame
            .budget
            .spend(work::MOVE * (1 + block.0.len() as u64))?;
        let outer_names = frame.variables.len();
        let mut flow = Flow::Next;
        for statement in &block.0 {
            flow = self.statement(statement, frame)?;
            if !matches!(flow, Flow::Next) {
                break;
            }
        }
        frame.variables.truncate(outer_names);
        Ok(flow)
    }

    fn statement<'b>(&mut self, statement: &'b Statement, frame: &mut Frame<'b>) -> Result<Flow> {
        match statement {
            Statement::Comment(_) => {}
            Statement::Define(name, value) => {
                let value = self.expr(value, frame)?;
                frame.variables.push((name, value));
            }
            Statement::Assign(name, value) => *frame.variable(name)? = self.expr(value, frame)?,
            Statement::Store { name, index, value } => {
                let index = self.expr(index, frame)?.small()?;
                let value = self.expr(value, frame)?.small()?;
                self.store(name, index, value)?;
            }
            Statement::If(condition, then, otherwise) => {
                let holds = self.holds(condition, frame)?;
                return self.block(if holds { then } else { otherwise }, frame);
            }
            Statement::While(condition, body) => {
                while self.holds(condition, frame)? {
                    match self.block(body, frame)? {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => break,
                        returned => return Ok(returned),
                    }
                }
            }
            Statement::For {
                name,
                first,
                end,
                body,
            } => {
                let first = self.expr(first, frame)?.small()?;
                for counter in first..self.expr(end, frame)?.small()? {
                    frame.variables.push((name, Value::Small(counter)));
                    let flow = self.block(body, frame)?;
                    frame.variables.pop();
                    match flow {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => break,
                        returned => return Ok(returned),
                    }
                }
            }
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Break => return Ok(Flow::Break),
            Statement::Run(call) => drop(self.expr(call, frame)?),
            Statement::Return(value) => return self.expr(value, frame).map(Flow::Return),
        }
        Ok(Flow::Next)
    }

    fn holds(&mut self, condition: &Cond, frame: &mut Frame) -> Result<bool> {
        let (parts, deciding) = match condition {
            Cond::Compare(relation, left, right) => {
                let left = self.expr(left, frame)?;
                return Ok(relation.holds(left.compare(&self.expr(right, frame)?)));
            }
            Cond::All(parts) => (parts, false),
            Cond::Any(parts) => (parts, true),
        };
        for part in parts {
            if self.holds(part, frame)? == deciding {
                return Ok(deciding);
            }
        }
        Ok(!deciding)
    }

    fn expr(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        let negated = |value: &Value| Value::Small(0).combine(Operator::Sub, value);
        let value = match expr.node() {
            Node::Number(number) => Value::of(number),
            Node::Variable(name) => frame.variable(name)?.clone(),
            Node::Negated(inner) => negated(&self.expr(inner, frame)?)?,
            Node::Abs(inner) => {
                let inner = self.expr(inner, frame)?;
                inner.combine(Operator::Max, &negated(&inner)?)?
            }
            Node::Binary(operator, left, right) => {
                let left = self.expr(left, frame)?;
                left.combine(*operator, &self.expr(right, frame)?)?
            }
            Node::Select(condition, then, otherwise) => {
                let holds = self.holds(condition, frame)?;
                self.expr(if holds { then } else { otherwise }, frame)?
            }
            Node::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.expr(argument, frame));
                let arguments = arguments.collect::<Result<_>>()?;
                self.call(self.program.function_named(name)?, arguments, frame.budget)?
            }
            Node::Entry(name, indices) => {
                let mut place = [0; 2];
                for (slot, index) in place.iter_mut().zip(indices) {
                    *slot = self.expr(index, frame)?.small()?;
                }
                Value::Small(self.entry(name, place)?)
            }
            Node::Within(inner, stated) => {
                let value = self.expr(inner, frame)?;
                if !stated.contains(&value.small()?) {
                    return Err(broken(&format!("has {value:?} outside {stated:?}")));
                }
                value
            }
        };
        if value.width() > frame.width {
            return Err(broken("overflows"));
        }
        Ok(value)
    }

    fn entry(&self, name: &str, [index, col]: [i128; 2]) -> Result<i128> {
        fn get<T>(entries: &[T], index: i128) -> Option<&T> {
            entries.get(usize::try_from(index).ok()?)
        }
        let (number, global) = self.program.global_named(name)?;
        let entry = match &global.contents {
            Contents::Table(entries) => get(entries, index),
            Contents::Grid(rows) => get(rows, index).and_then(|row| get(row, col)),
            memory if has_cell(memory, index) => self.memory[number].get(&index).or(Some(&0)),
            _ => None,
        };
        let outside = || broken(&format!("reads `{name}` at {index}, which is outside it"));
        entry.copied().ok_or_else(outside)
    }

    fn store(&mut self, name: &str, index: i128, value: i128) -> Result<()> {
        let (number, global) = self.program.global_named(name)?;
        if !has_cell(&global.contents, index) || !global.range.contains(&value) {
            return Err(broken(&format!(
                "cannot store {value} in `{name}` at {index}"
            )));
        }
        self.memory[number].insert(index, value);
        Ok(())
    }
}

fn has_cell(contents: &Contents, index: i128) -> bool {
    match contents {
        Contents::Array(length) => usize::try_from(index).is_ok_and(|index| index < *length),
        Contents::Map => i64::try_from(index).is_ok(),
        Contents::Table(_) | Contents::Grid(_) => false,
    }
}
