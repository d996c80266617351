//! Pieces of text that know when they need brackets.

use num_bigint::BigInt;
use num_traits::Signed;

use crate::program::cond::Relation;
use crate::program::expr::Operation;
use crate::program::{Cond, Expr};

/// How tightly a piece of text holds together, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Choice,
    Sum,
    Product,
    Minus,
    Atom,
}

/// Printed text that knows when it needs brackets.
pub struct Phrase {
    pub text: String,
    pub binding: Binding,
}

impl Phrase {
    pub fn new(binding: Binding, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { text, binding }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Binding::Atom, text)
    }

    pub fn number(number: &BigInt) -> Self {
        if number.is_negative() {
            Self::new(Binding::Minus, number.to_string())
        } else {
            Self::atom(number.to_string())
        }
    }

    /// The text, in brackets if it binds less tightly than `needed`.
    pub fn at(&self, needed: Binding) -> String {
        if self.binding < needed {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }

    pub fn negated(&self) -> Self {
        Self::new(Binding::Minus, format!("-{}", self.at(Binding::Atom)))
    }

    /// Joins two operands by a sign that groups from the left.
    pub fn infix(&self, sign: &str, binding: Binding, right: &Self) -> Self {
        let tighter = match binding {
            Binding::Sum => Binding::Product,
            _ => Binding::Atom,
        };
        // PARI drops spaces, and would read two signs in a row as one operator.
        let right = match right.at(tighter) {
            signed if signed.starts_with('-') => format!("({signed})"),
            plain => plain,
        };
        let text = format!("{}{sign}{right}", self.at(binding));
        Self::new(binding, text)
    }

    /// `name[i][j]`.
    pub fn indexed(name: &str, indices: impl Iterator<Item = String>) -> Self {
        Self::atom(indices.fold(name.into(), |text: String, index| {
            format!("{text}[{index}]")
        }))
    }

    pub fn call(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        let arguments: Vec<String> = arguments.into_iter().map(|it| it.text).collect();
        Self::atom(format!("{name}({})", arguments.join(", ")))
    }
}

impl Operation {
    /// Its usual sign or name. A writer uses this only where its language means the same by that.
    pub(super) fn phrase(self, left: Phrase, right: Phrase) -> Phrase {
        match self {
            Self::Add => left.infix(" + ", Binding::Sum, &right),
            Self::Sub => left.infix(" - ", Binding::Sum, &right),
            Self::Mul => left.infix(" * ", Binding::Product, &right),
            Self::Div => left.infix(" / ", Binding::Product, &right),
            Self::Mod => left.infix(" % ", Binding::Product, &right),
            Self::Min => Phrase::call("min", [left, right]),
            Self::Max => Phrase::call("max", [left, right]),
            Self::WrappingAdd => Phrase::call("wrapping_add", [left, right]),
            Self::WrappingMul => Phrase::call("wrapping_mul", [left, right]),
        }
    }
}

impl Relation {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

/// The words or signs of one language for conditions.
pub struct Connectives {
    pub and: &'static str,
    pub or: &'static str,
    pub truth: &'static str,
    pub falsehood: &'static str,
}

/// Those of C++ and Rust.
pub const SIGNS: Connectives = Connectives {
    and: " && ",
    or: " || ",
    truth: "true",
    falsehood: "false",
};

impl Connectives {
    /// `operand` prints each side of a comparison.
    pub fn code(&self, condition: &Cond, operand: &impl Fn(&Expr) -> Phrase) -> String {
        self.print(condition, &|relation, left, right| {
            let [left, right] = [left, right].map(|side| operand(side).at(Binding::Sum));
            format!("{left} {} {right}", relation.sign())
        })
    }

    pub fn print(
        &self,
        condition: &Cond,
        compare: &impl Fn(Relation, &Expr, &Expr) -> String,
    ) -> String {
        let (parts, joint) = match condition {
            Cond::Compare(relation, left, right) => return compare(*relation, left, right),
            Cond::All(parts) if parts.is_empty() => return self.truth.into(),
            Cond::Any(parts) if parts.is_empty() => return self.falsehood.into(),
            Cond::All(parts) => (parts, self.and),
            Cond::Any(parts) => (parts, self.or),
        };
        let parts = parts.iter().map(|part| match part {
            Cond::Compare(..) => self.print(part, compare),
            _ => format!("({})", self.print(part, compare)),
        });
        parts.collect::<Vec<_>>().join(joint)
    }
}
