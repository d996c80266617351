//! Expressions and programs as people read them.

use std::fmt::{self, Display};

use num_bigint::BigInt;
use num_traits::Signed;

use super::build::{Block, Program, Statement};
use super::expr::{Cond, Expr, Node, Operator, Relation};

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

    pub fn call(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        let arguments: Vec<String> = arguments.into_iter().map(|it| it.text).collect();
        Self::atom(format!("{name}({})", arguments.join(", ")))
    }
}

impl Operator {
    /// How most languages write it. `/` and `%` may round another way there.
    pub fn phrase(self, left: Phrase, right: Phrase) -> Phrase {
        match self {
            Self::Add => left.infix(" + ", Binding::Sum, &right),
            Self::Sub => left.infix(" - ", Binding::Sum, &right),
            Self::Mul => left.infix(" * ", Binding::Product, &right),
            Self::Div => left.infix(" / ", Binding::Product, &right),
            Self::Mod => left.infix(" % ", Binding::Product, &right),
            Self::Min => Phrase::call("min", [left, right]),
            Self::Max => Phrase::call("max", [left, right]),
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

    fn print(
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

const WORDS: Connectives = Connectives {
    and: " and ",
    or: " or ",
    truth: "true",
    falsehood: "false",
};

fn phrase(expr: &Expr) -> Phrase {
    match expr.node() {
        Node::Number(number) => Phrase::number(number),
        Node::Variable(name) => Phrase::atom(&**name),
        Node::Negated(inner) => phrase(inner).negated(),
        Node::Abs(inner) => Phrase::call("abs", [phrase(inner)]),
        Node::Binary(operator, left, right) => {
            let [left, right] = [left, right].map(phrase);
            match operator {
                Operator::Mul => left.infix("*", Binding::Product, &right),
                Operator::Div => Phrase::call("floor", [left.infix("/", Binding::Product, &right)]),
                // With no spaces round `*`, a remainder needs brackets inside a product.
                Operator::Mod => Phrase::new(Binding::Sum, operator.phrase(left, right).text),
                _ => operator.phrase(left, right),
            }
        }
        Node::Select(condition, then, otherwise) => {
            let then = phrase(then).at(Binding::Sum);
            Phrase::new(
                Binding::Choice,
                format!("{then} if {condition}, else {otherwise}"),
            )
        }
        Node::Call(name, arguments) => Phrase::call(name, arguments.iter().map(phrase)),
        Node::Entry(name, indices) => {
            let indices: Vec<String> = indices.iter().map(Expr::to_string).collect();
            Phrase::atom(format!("{name}[{}]", indices.join(", ")))
        }
        Node::Within(inner, _) => phrase(inner),
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&phrase(self).text)
    }
}

impl Display for Cond {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&WORDS.print(self, &|relation, left, right| {
            let sign = match relation {
                Relation::Equal => "=",
                _ => relation.sign(),
            };
            let [left, right] = [left, right].map(|side| phrase(side).at(Binding::Sum));
            format!("{left} {sign} {right}")
        }))
    }
}

/// The cases of one function, of which the last always applies, and the names that they use.
pub fn list_of_cases(head: &str, cases: &[String], names: &[String]) -> String {
    let mut text = match cases {
        [only] => format!("{head} = {only}"),
        _ => format!(
            "{head} = the first that applies of\n  {} otherwise",
            cases.join("\n  ")
        ),
    };
    if !names.is_empty() {
        text += &format!("\n  where {}", names.join("; "));
    }
    text
}

impl Program {
    /// Each function as a list of cases, from `f` down. It suits programs with no loop or memory.
    pub fn outline(&self) -> String {
        let mut lines = Vec::new();
        for function in self.functions.iter().rev() {
            let head = format!("{}({})", function.name, function.parameters.join(", "));
            let mut cases = Vec::new();
            let mut names = Vec::new();
            outline(&function.body, &Cond::all([]), &mut cases, &mut names);
            lines.push(list_of_cases(&head, &cases, &names));
        }
        lines.join("\n")
    }
}

fn outline(block: &Block, condition: &Cond, cases: &mut Vec<String>, names: &mut Vec<String>) {
    for statement in &block.0 {
        match statement {
            Statement::Define(name, value) => names.push(format!("{name} = {value}")),
            Statement::If(inner, then, otherwise) => {
                outline(then, &condition.clone().and(inner.clone()), cases, names);
                outline(otherwise, condition, cases, names);
            }
            Statement::Return(value) if condition.fixed().is_some() => {
                cases.push(value.to_string())
            }
            Statement::Return(value) => {
                cases.push(format!("{} if {condition}", phrase(value).at(Binding::Sum)));
            }
            _ => {}
        }
    }
}
