//! Python, whose integers and division are those of a program already.

use super::listing::{Listing, escaped};
use super::page::{Page, numerals, rows_of_numerals};
use crate::many::program::build::{Block, Contents, Global, Statement};
use crate::many::program::expr::{Cond, Expr, Node, Operator};
use crate::many::program::text::{Binding, Connectives, Phrase};

const RESERVED: &str = "abs and as assert async await break class continue def defaultdict del \
    elif else except finally for from global if import in int is lambda max min nonlocal not or \
    pass raise range return try while with yield";

const CONNECTIVES: Connectives = Connectives {
    and: " and ",
    or: " or ",
    truth: "True",
    falsehood: "False",
};

pub fn code(listing: &Listing) -> String {
    let mut page = Page::default();
    let is_map = |global: &&Global| matches!(global.contents, Contents::Map);
    if listing.globals.iter().any(is_map) {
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
        block(&mut page, &function.body);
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

fn block(page: &mut Page, block: &Block) {
    page.indented(|page| {
        for one in &block.0 {
            statement(page, one);
        }
        if block.0.iter().all(|it| matches!(it, Statement::Comment(_))) {
            page.line("pass");
        }
    });
}

fn statement(page: &mut Page, statement: &Statement) {
    let text = |value: &Expr| expr(value).text;
    match statement {
        Statement::Comment(comment) => page.comment("#", comment),
        Statement::Define(variable, value) | Statement::Assign(variable, value) => {
            page.line(format!("{} = {}", name(variable), text(value)));
        }
        Statement::Store {
            name: array,
            index,
            value,
        } => {
            page.line(format!(
                "{}[{}] = {}",
                global_name(array),
                text(index),
                text(value)
            ));
        }
        Statement::If(test, then, otherwise) => branches(page, "if", test, then, otherwise),
        Statement::While(test, body) => {
            page.line(format!("while {}:", condition(test)));
            block(page, body);
        }
        Statement::For {
            name: counter,
            first,
            end,
            body,
        } => {
            let bounds = match text(first) {
                zero if zero == "0" => text(end),
                first => format!("{first}, {}", text(end)),
            };
            page.line(format!("for {} in range({bounds}):", name(counter)));
            block(page, body);
        }
        Statement::Continue => page.line("continue"),
        Statement::Break => page.line("break"),
        Statement::Run(call) => page.line(text(call)),
        Statement::Return(value) => page.line(format!("return {}", text(value))),
    }
}

fn branches(page: &mut Page, keyword: &str, test: &Cond, then: &Block, otherwise: &Block) {
    page.line(format!("{keyword} {}:", condition(test)));
    block(page, then);
    match &otherwise.0[..] {
        [] => {}
        [Statement::If(test, then, otherwise)] => branches(page, "elif", test, then, otherwise),
        _ => {
            page.line("else:");
            block(page, otherwise);
        }
    }
}

fn condition(condition: &Cond) -> String {
    CONNECTIVES.code(condition, &expr)
}

fn expr(value: &Expr) -> Phrase {
    match value.node() {
        Node::Number(number) => Phrase::number(number),
        Node::Variable(variable) => Phrase::atom(name(variable)),
        Node::Negated(inner) => expr(inner).negated(),
        Node::Abs(inner) => Phrase::call("abs", [expr(inner)]),
        Node::Binary(Operator::Div, left, right) => {
            expr(left).infix(" // ", Binding::Product, &expr(right))
        }
        Node::Binary(operator, left, right) => operator.phrase(expr(left), expr(right)),
        Node::Select(test, then, otherwise) => {
            let then = expr(then).at(Binding::Sum);
            let text = format!(
                "{then} if {} else {}",
                condition(test),
                expr(otherwise).text
            );
            Phrase::new(Binding::Choice, text)
        }
        Node::Call(function, arguments) => {
            Phrase::call(&name(function), arguments.iter().map(expr))
        }
        Node::Entry(array, indices) => {
            let indices = indices
                .iter()
                .map(|index| format!("[{}]", expr(index).text));
            Phrase::atom(global_name(array) + &indices.collect::<String>())
        }
        Node::Within(inner, _) => expr(inner),
    }
}
