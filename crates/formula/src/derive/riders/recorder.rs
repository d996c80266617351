//! A number that writes down what is done with it, so that a closed form becomes a program.

use std::cell::RefCell;
use std::ops::{Add, Mul, Sub};

use piecewalk_core::engine::riders::open::integer::{Integer, Signature};

use crate::program::{Block, Callee, Expr, Program};

#[derive(Default)]
pub struct Recorder {
    program: RefCell<Program>,
    /// The block that is being written.
    block: RefCell<Block>,
    /// What each symbol stands for.
    values: RefCell<Vec<Expr>>,
}

#[derive(Clone, Copy)]
pub struct Recorded<'a> {
    recorder: &'a Recorder,
    number: usize,
}

impl Recorder {
    /// Applies a closed form to some values. The functions that it calls join the program.
    pub fn apply<'a, const N: usize>(
        &'a self,
        form: impl FnOnce([Recorded<'a>; N]) -> Recorded<'a>,
        arguments: [Expr; N],
    ) -> Expr {
        form(arguments.map(|argument| self.symbol(argument))).value()
    }

    pub fn into_program(self) -> Program {
        self.program.into_inner()
    }

    fn symbol(&self, value: Expr) -> Recorded<'_> {
        let mut values = self.values.borrow_mut();
        values.push(value);
        Recorded {
            recorder: self,
            number: values.len() - 1,
        }
    }

    /// A block of its own that computes a result and returns it.
    fn record<'a>(&'a self, result: impl FnOnce() -> Recorded<'a>) -> Block {
        let outer = self.block.take();
        let value = result().value();
        let mut block = self.block.replace(outer);
        block.give(value);
        block
    }
}

impl Recorded<'_> {
    fn value(self) -> Expr {
        self.recorder.values.borrow()[self.number].clone()
    }

    fn then(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        self.recorder.symbol(change(self.value()))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Recorded<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.then(|value| value.$method(other.value()))
            }
        }

        impl $name<i32> for Recorded<'_> {
            type Output = Self;

            fn $method(self, other: i32) -> Self {
                self.then(|value| value.$method(other))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul);

impl Integer for Recorded<'_> {
    fn constant(self, value: i32) -> Self {
        self.recorder.symbol(value.into())
    }

    fn least(self, other: Self) -> Self {
        self.then(|value| value.min(other.value()))
    }

    fn halved(self, bits: u32) -> Self {
        self.then(|value| value / (1_i128 << bits))
    }

    fn over(self, divisor: Self) -> Self {
        self.then(|value| value / divisor.value())
    }

    fn parity(self) -> Self {
        self.then(|value| value % 2)
    }

    fn by_parity(self, even: Self, odd: Self) -> Self {
        self.then(|value| Expr::select((value % 2).equals(0), even.value(), odd.value()))
    }

    fn surplus(self) -> Self {
        self.then(|value| value.max(0))
    }

    fn if_equal(
        self,
        value: i32,
        then: impl FnOnce() -> Self,
        otherwise: impl FnOnce() -> Self,
    ) -> Self {
        let branch = self.recorder.record(then);
        let condition = self.value().equals(value);
        self.recorder
            .block
            .borrow_mut()
            .when(condition, |block| block.append(branch));
        otherwise()
    }

    fn natural(self) -> Self {
        self.then(|value| value.within(0..=i128::MAX))
    }

    fn named(self, name: &str) -> Self {
        self.then(|value| self.recorder.block.borrow_mut().define(name, value))
    }

    fn call<const N: usize>(
        signature: &Signature<N>,
        arguments: [Self; N],
        body: impl FnOnce([Self; N]) -> Self,
    ) -> Self {
        let recorder = arguments[0].recorder;
        let Signature {
            name,
            parameters,
            meaning,
        } = *signature;
        let known: Option<Callee<N>> = recorder.program.borrow().callee(name);
        let callee = known.unwrap_or_else(|| {
            let symbols = parameters.map(|name| recorder.symbol(Expr::variable(name)));
            let block = recorder.record(|| body(symbols));
            let mut program = recorder.program.borrow_mut();
            program.function(name, meaning, parameters, |body, _| body.append(block))
        });
        recorder.symbol(callee.call(arguments.map(Self::value)))
    }
}
