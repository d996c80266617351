//! Expressions in C++.
//!
//! C++ computes in the wider type of two operands, so the writer follows the type of each
//! expression, and casts where the value could outgrow it.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{Cpp, type_name};
use crate::program::Expr;
use crate::program::build::Global;
use crate::program::expr::{ExprKind, Operation};
use crate::write::phrase::{Binding, Phrase};
use crate::write::syntax::Syntax;

/// A literal with the bits of its type. C++ has none past 64 bits, so those are built from parts.
pub fn literal(number: &BigInt) -> (Phrase, u32) {
    let size = number.abs();
    let (phrase, bits) = match (size.to_i32(), size.to_i64()) {
        (Some(_), _) => (Phrase::number(&size), 32),
        (None, Some(_)) => (Phrase::atom(format!("{size}LL")), 64),
        (None, None) => {
            let low = &size & BigInt::from(u64::MAX);
            (
                Phrase::atom(format!("((__int128){}ULL << 64 | {low}ULL)", size >> 64)),
                128,
            )
        }
    };
    (
        if number.is_negative() {
            phrase.negated()
        } else {
            phrase
        },
        bits,
    )
}

impl Cpp<'_> {
    pub(super) fn widened(&self, value: &Expr) -> Phrase {
        self.listing
            .widened(value, "Wide", &|native| self.expr(native))
    }

    /// The text, and the bits of its type. 32 stands for `int` and all narrower types.
    pub(super) fn typed(&self, value: &Expr) -> (Phrase, u32) {
        if let Some([dividend, divisor]) = self.listing.wide_remainder(value) {
            return (
                Operation::Mod.phrase(self.widened(dividend), self.expr(divisor)),
                128,
            );
        }
        match value.kind() {
            ExprKind::Number(number) => literal(number),
            ExprKind::Variable(variable) => (
                Phrase::atom(self.variable(variable)),
                self.bits_of(variable),
            ),
            ExprKind::Negated(inner) => {
                let (inner, bits) = self.holding(value, inner, 32);
                (inner.negated(), bits)
            }
            ExprKind::Abs(inner) => {
                let (inner, bits) = self.holding(value, inner, 32);
                let function = if self.bits > 64 {
                    "magnitude"
                } else {
                    "std::abs"
                };
                (Phrase::call(function, [inner]), bits)
            }
            ExprKind::Binary(operation, left, right) => {
                self.binary(value, *operation, [left, right])
            }
            ExprKind::Select(test, then, otherwise) => {
                let (then, then_bits) = self.typed(then);
                let (otherwise, otherwise_bits) = self.typed(otherwise);
                let test = self.condition(test);
                let text = format!("{test} ? {} : {}", then.at(Binding::Sum), otherwise.text);
                (
                    Phrase::new(Binding::Choice, text),
                    then_bits.max(otherwise_bits),
                )
            }
            ExprKind::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.expr(argument));
                let bits = self.listing.function_bits(function);
                (Phrase::call(&self.variable(function), arguments), bits)
            }
            ExprKind::Entry(array, indices) => {
                let indices = indices.iter().map(|index| self.expr(index).text);
                let bits = self.listing.global(array).map_or(self.bits, Global::bits);
                (
                    Phrase::indexed(&self.variable(array), indices),
                    bits.max(32),
                )
            }
            ExprKind::Within(inner, _) => self.typed(inner),
        }
    }

    /// An operand of `whole`, cast if neither its type nor one of `other_bits` holds `whole`.
    fn holding(&self, whole: &Expr, operand: &Expr, other_bits: u32) -> (Phrase, u32) {
        let (phrase, bits) = self.typed(operand);
        let bits = bits.max(other_bits);
        if self.listing.intervals.bits(whole) < bits.into() || bits >= self.bits {
            return (phrase, bits);
        }
        let cast = format!("({}){}", type_name(self.bits), phrase.at(Binding::Atom));
        (Phrase::new(Binding::Minus, cast), self.bits)
    }

    fn binary(&self, whole: &Expr, operation: Operation, operands: [&Expr; 2]) -> (Phrase, u32) {
        let template = match operation {
            Operation::Min => "std::min",
            Operation::Max => "std::max",
            Operation::Div if self.listing.needs_floor(whole) => "floor_div",
            Operation::Mod if self.listing.needs_floor(whole) => "floor_mod",
            Operation::WrappingAdd | Operation::WrappingMul => {
                let [left, right] = operands.map(|operand| self.expr(operand));
                return (operation.phrase(left, right), 128);
            }
            Operation::Add | Operation::Sub | Operation::Mul | Operation::Div | Operation::Mod => {
                let (right, right_bits) = self.typed(operands[1]);
                let (left, bits) = self.holding(whole, operands[0], right_bits);
                return (operation.phrase(left, right), bits);
            }
        };
        // A template finds its type only if both operands have it.
        let typed = operands.map(|operand| match (self.typed(operand), operand.number()) {
            ((_, 32), Some(number)) if self.bits == 64 => (Phrase::atom(format!("{number}LL")), 64),
            (typed, _) => typed,
        });
        let bits = typed.iter().map(|operand| operand.1).fold(64, u32::max);
        let function = if typed.iter().all(|operand| operand.1 == bits) {
            template.into()
        } else {
            format!("{template}<{}>", type_name(bits))
        };
        (
            Phrase::call(&function, typed.map(|operand| operand.0)),
            bits,
        )
    }
}
