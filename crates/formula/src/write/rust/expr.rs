//! Expressions in Rust, which needs a cast between any two types, and a type for each receiver.

use super::{RESERVED, Rust, is_memory};
use crate::program::Expr;
use crate::program::expr::{ExprKind, Operation};
use crate::write::listing::escaped;
use crate::write::phrase::{Binding, Phrase};
use crate::write::syntax::Syntax;

/// Whether Rust knows its type without looking at what is done with it.
pub fn has_type(value: &Expr) -> bool {
    match value.kind() {
        ExprKind::Number(_) => false,
        ExprKind::Negated(inner) | ExprKind::Within(inner, _) => has_type(inner),
        ExprKind::Binary(_, left, right) | ExprKind::Select(_, left, right) => {
            has_type(left) || has_type(right)
        }
        ExprKind::Variable(_) | ExprKind::Abs(_) | ExprKind::Call(..) | ExprKind::Entry(..) => true,
    }
}

fn cast(value: Phrase, from_bits: u32, to_bits: u32) -> Phrase {
    match from_bits.cmp(&to_bits) {
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Less => Phrase::call(&format!("i{to_bits}::from"), [value]),
        std::cmp::Ordering::Greater => Phrase::new(
            Binding::Choice,
            format!("{} as i{to_bits}", value.at(Binding::Minus)),
        ),
    }
}

impl Rust<'_> {
    pub(super) fn widened(&self, value: &Expr) -> Phrase {
        self.listing
            .widened(value, "Wide::from", &|native| self.expr(native))
    }

    /// A value on its way to a place of `bits` bits.
    pub(super) fn passed(&self, value: &Expr, bits: u32) -> Phrase {
        match value.number() {
            Some(number) => Phrase::number(number),
            None if bits == self.bits => self.expr(value),
            None => cast(self.typed(value), self.bits, bits),
        }
    }

    /// A value with its type spelled out, if Rust would not know it.
    pub(super) fn typed(&self, value: &Expr) -> Phrase {
        let phrase = self.expr(value);
        match value.number() {
            _ if has_type(value) => phrase,
            Some(_) => Phrase::new(phrase.binding, format!("{}_i{}", phrase.text, self.bits)),
            None => Phrase::call(
                &format!("std::convert::identity::<i{}>", self.bits),
                [phrase],
            ),
        }
    }

    fn method(&self, receiver: &Expr, name: &str, argument: Option<&Expr>) -> Phrase {
        let receiver = self.typed(receiver).at(Binding::Atom);
        Phrase::call(
            &format!("{receiver}.{name}"),
            argument.map(|it| self.expr(it)),
        )
    }

    pub(super) fn phrase(&self, value: &Expr) -> Phrase {
        if let Some([dividend, divisor]) = self.listing.wide_remainder(value) {
            return Operation::Mod.phrase(self.widened(dividend), self.expr(divisor));
        }
        match value.kind() {
            ExprKind::Number(number) => Phrase::number(number),
            ExprKind::Variable(variable) => Phrase::atom(escaped(variable, RESERVED)),
            ExprKind::Negated(inner) => self.expr(inner).negated(),
            ExprKind::Abs(inner) => self.method(inner, "abs", None),
            ExprKind::Binary(operation, left, right) => {
                let method = |name| self.method(left, name, Some(right));
                match operation {
                    Operation::Div if self.listing.needs_floor(value) => method("div_euclid"),
                    Operation::Mod if self.listing.needs_floor(value) => method("rem_euclid"),
                    Operation::WrappingAdd => method("wrapping_add"),
                    Operation::WrappingMul => method("wrapping_mul"),
                    Operation::Add
                    | Operation::Sub
                    | Operation::Mul
                    | Operation::Div
                    | Operation::Mod
                    | Operation::Min
                    | Operation::Max => operation.phrase(self.expr(left), self.expr(right)),
                }
            }
            ExprKind::Select(test, then, otherwise) => {
                let otherwise = match otherwise.kind() {
                    ExprKind::Select(..) => self.expr(otherwise).text,
                    _ => format!("{{ {} }}", self.expr(otherwise).text),
                };
                let test = self.condition(test);
                let text = format!("if {test} {{ {} }} else {otherwise}", self.expr(then).text);
                Phrase::new(Binding::Choice, text)
            }
            ExprKind::Call(function, arguments) => {
                let bits = self.listing.function_bits(function);
                let arguments = arguments.iter().map(|argument| self.passed(argument, bits));
                cast(
                    Phrase::call(&escaped(function, RESERVED), arguments),
                    bits,
                    self.bits,
                )
            }
            ExprKind::Entry(name, indices) => self.entry(name, indices),
            ExprKind::Within(inner, _) => self.expr(inner),
        }
    }

    pub(super) fn entry(&self, name: &str, indices: &[Expr]) -> Phrase {
        let as_usize = indices.iter().map(|index| match index.number() {
            Some(number) => number.to_string(),
            None => format!("{} as usize", self.expr(index).at(Binding::Minus)),
        });
        let Some(global) = self.listing.global(name) else {
            return Phrase::indexed(&self.variable(name), as_usize);
        };
        let read = if is_memory(global) {
            let reader = format!("{}_at", name.to_lowercase());
            Phrase::call(&reader, indices.iter().map(|index| self.passed(index, 64)))
        } else {
            Phrase::indexed(&name.to_uppercase(), as_usize)
        };
        cast(read, global.bits(), self.bits)
    }
}
