//! Results past 128 bits in C++ and Rust, which come with a small integer type of their own.
//!
//! That type adds, subtracts and multiplies, and divides by a native number. It serves only the
//! values that `f` returns, which is enough for a polynomial.

use piecewalk_core::error::{Result, over_limit};

use super::listing::Listing;
use crate::many::program::build::{ENTRY, Statement};
use crate::many::program::expr::{Expr, Node, Operator};
use crate::many::program::ranges::Width;
use crate::many::program::text::Phrase;

const LIMB_BITS: u64 = 32;

/// How a program uses the wide type.
pub struct WideUse {
    limbs: u64,
    /// False if each wide value is reduced by a modulus before it is returned.
    pub is_returned: bool,
}

impl WideUse {
    /// The type's source, in which `$LIMBS` stands for its length.
    pub fn source(&self, pattern: &str) -> String {
        pattern.replace("$LIMBS", &self.limbs.to_string())
    }
}

impl Listing<'_> {
    /// `None` if native integers are enough.
    pub fn wide_use(&self) -> Result<Option<WideUse>> {
        let mut results = Vec::new();
        for function in &self.functions {
            for statement in function.body.statements() {
                match statement {
                    Statement::Return(value)
                        if *function.name == *ENTRY && self.can_widen(value) =>
                    {
                        results.extend(self.has_wide(value).then_some(value));
                    }
                    _ if statement.operands().iter().any(|it| self.has_wide(it)) => {
                        over_limit!("this formula needs integers of any size; emit python or pari")
                    }
                    _ => {}
                }
            }
        }
        let most_bits = results.iter().map(|value| self.most_bits(value)).max();
        Ok(most_bits.map(|bits| WideUse {
            limbs: bits / LIMB_BITS + 1,
            is_returned: results
                .iter()
                .any(|value| self.wide_remainder(value).is_none()),
        }))
    }

    /// Whether any part of it may pass 128 bits.
    pub fn has_wide(&self, expr: &Expr) -> bool {
        expr.has(&|part| self.ranges.width(part) == Width::Unbounded)
    }

    fn most_bits(&self, expr: &Expr) -> u64 {
        let operands = expr.operands().into_iter().map(|it| self.most_bits(it));
        operands.fold(self.ranges.bits(expr), u64::max)
    }

    fn can_widen(&self, expr: &Expr) -> bool {
        match expr.node() {
            _ if !self.has_wide(expr) => true,
            Node::Negated(inner) => self.can_widen(inner),
            Node::Binary(Operator::Add | Operator::Sub | Operator::Mul, left, right) => {
                self.can_widen(left) && self.can_widen(right)
            }
            Node::Binary(Operator::Div | Operator::Mod, left, right) => {
                let is_native =
                    !self.has_wide(right) && self.ranges.bits(right) <= u64::BITS.into();
                is_native && self.can_widen(left)
            }
            _ => false,
        }
    }

    /// The operands of a remainder whose dividend is wide. Its value is native.
    pub fn wide_remainder<'e>(&self, expr: &'e Expr) -> Option<[&'e Expr; 2]> {
        match expr.node() {
            Node::Binary(Operator::Mod, left, right) if self.has_wide(left) => Some([left, right]),
            _ => None,
        }
    }

    /// Prints a value of the wide type, which `maker` makes from a native one.
    pub fn widened(&self, expr: &Expr, maker: &str, native: &impl Fn(&Expr) -> Phrase) -> Phrase {
        let widened = |operand: &Expr| self.widened(operand, maker, native);
        match expr.node() {
            Node::Negated(inner) if self.has_wide(inner) => {
                Operator::Sub.phrase(widened(&0.into()), widened(inner))
            }
            Node::Binary(Operator::Div, left, right) if self.has_wide(left) => {
                Operator::Div.phrase(widened(left), native(right))
            }
            Node::Binary(operator, left, right)
                if self.has_wide(expr) && *operator != Operator::Mod =>
            {
                operator.phrase(widened(left), widened(right))
            }
            _ => Phrase::call(maker, [native(expr)]),
        }
    }
}
