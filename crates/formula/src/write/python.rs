//! Python, whose integers and division are those of a program already.

use super::listing::{Listing, escaped};
use super::page::{Page, numerals, rows_of_numerals};
use super::phrase::{Binding, Connectives, Phrase};
use super::syntax::{Keywords, Syntax, block};
use crate::program::Expr;
use crate::program::build::{Contents, Global};
use crate::program::expr::{ExprKind, Operation};

const RESERVED: &str = "abs and as assert async await break class continue def defaultdict del \
    elif else except finally for from global if import in int is lambda max min nonlocal not or \
    pass raise range return try while with yield";

pub fn code(listing: &Listing) -> String {
    let mut page = Page::default();
    if listing.has_map() {
        page.passage("from collections import defaultdict");
    }
    for global in &listing.globals {
        declare(&mut page, global);
    }
    for function in &listing.functions {
        let parameters: Vec<String> = function.parameters.iter().map(|it| name(it)).collect();
        page.gap();
        page.comment("#", &function.comment);
        page.line(format!(
            "def {}({}):",
            name(&function.name),
            parameters.join(", ")
        ));
        block(&Python { listing }, &mut page, &function.body.0);
    }
    page.finish()
}

fn name(name: &str) -> String {
    escaped(name, RESERVED)
}

/// Capitals keep it apart from the names of the script that calls `f`, such as `line`.
fn global_name(name: &str) -> String {
    name.to_uppercase()
}

fn declare(page: &mut Page, global: &Global) {
    let name = global_name(&global.name);
    let open = format!("{name} = [");
    match &global.contents {
        Contents::Table(entries) => page.list(&open, &numerals(entries), "]"),
        Contents::Grid(rows) => page.rows(&open, &rows_of_numerals(rows), ["[", "]"], "]"),
        Contents::Array(length) => page.line(format!("{name} = [0] * {length}")),
        Contents::Map => page.line(format!("{name} = defaultdict(int)")),
    }
}

pub struct Python<'a> {
    listing: &'a Listing<'a>,
}

impl Python<'_> {
    fn entry(&self, array: &str, indices: &[Expr]) -> Phrase {
        let array = match self.listing.global(array) {
            Some(_) => global_name(array),
            None => name(array),
        };
        Phrase::indexed(&array, indices.iter().map(|index| self.expr(index).text))
    }
}

impl Syntax for Python<'_> {
    const KEYWORDS: Keywords = Keywords {
        comment: "#",
        connectives: Connectives {
            and: " and ",
            or: " or ",
            truth: "True",
            falsehood: "False",
        },
        terminator: "",
        run: "$",
        give: "return $",
        skip: "continue",
        fail: "raise ValueError(\"$\")",
        branch: "if $:",
        short_branch: None,
        next_branch: Some("elif $:"),
        last_branch: "else:",
        repeat: "while $:",
        end: None,
        nothing: Some("pass"),
    };

    fn variable(&self, variable: &str) -> String {
        name(variable)
    }

    fn define(&self, variable: &str, value: &Expr) -> String {
        format!("{} = {}", name(variable), self.expr(value).text)
    }

    fn define_list(&self, list: &str, _: usize) -> [String; 2] {
        [format!("{} = [", name(list)), "]".into()]
    }

    fn store(&self, array: &str, index: &Expr, value: &Expr) -> String {
        let entry = self.entry(array, std::slice::from_ref(index));
        format!("{} = {}", entry.text, self.expr(value).text)
    }

    fn count(&self, counter: &str, first: &Expr, end: &Expr) -> String {
        let bounds = match [first, end].map(|it| self.expr(it).text) {
            [first, end] if first == "0" => end,
            both => both.join(", "),
        };
        format!("for {} in range({bounds}):", name(counter))
    }

    fn expr(&self, value: &Expr) -> Phrase {
        let expr = |value: &Expr| self.expr(value);
        match value.kind() {
            ExprKind::Number(number) => Phrase::number(number),
            ExprKind::Variable(variable) => Phrase::atom(name(variable)),
            ExprKind::Negated(inner) => expr(inner).negated(),
            ExprKind::Abs(inner) => Phrase::call("abs", [expr(inner)]),
            ExprKind::Binary(operation, left, right) => match operation {
                Operation::Div => expr(left).infix(" // ", Binding::Product, &expr(right)),
                Operation::WrappingAdd => expr(&(left + right).wrapped()),
                Operation::WrappingMul => expr(&(left * right).wrapped()),
                Operation::Add
                | Operation::Sub
                | Operation::Mul
                | Operation::Mod
                | Operation::Min
                | Operation::Max => operation.phrase(expr(left), expr(right)),
            },
            ExprKind::Select(test, then, otherwise) => {
                let then = expr(then).at(Binding::Sum);
                let test = self.condition(test);
                let text = format!("{then} if {test} else {}", expr(otherwise).text);
                Phrase::new(Binding::Choice, text)
            }
            ExprKind::Call(function, arguments) => {
                Phrase::call(&name(function), arguments.iter().map(expr))
            }
            ExprKind::Entry(array, indices) => self.entry(array, indices),
            ExprKind::Within(inner, _) => expr(inner),
        }
    }
}
