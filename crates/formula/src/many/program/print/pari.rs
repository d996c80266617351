//! PARI/GP. Its vectors count from 1, and a text that spans lines must stand between braces.

use super::listing::{Listing, escaped};
use super::page::{Page, numerals, rows_of_numerals};
use crate::many::program::build::{Block, Contents, Global, Statement};
use crate::many::program::expr::{Cond, Expr, Node, Operator};
use crate::many::program::text::{Binding, Connectives, Phrase};

/// The built-in functions that a program might want as names.
const RESERVED: &str = "Col Euler I List Map Mat Mod O Pi Set Str Vec abs alarm alias apply arg \
    binary binomial break call ceil centerlift cmp component concat conj content core default \
    denominator deriv digits divisors error eta eval exp exponent export factor floor fold for \
    frac gamma gcd global if input install kill lcm length lex lift listput local log matrix max \
    min my next norm numerator oo order partitions precision prime primes print prod quit random \
    read real return round select self shift sign simplify solve sqr sqrt sum system theta trace \
    trap truncate type until variable variables vector version warning while write";

/// A longer array is a map, since it would not fit on the stack that `gp` starts with.
const LONGEST_VECTOR: usize = 100_000;

const CONNECTIVES: Connectives = Connectives {
    and: " && ",
    or: " || ",
    truth: "1",
    falsehood: "0",
};

pub fn code(listing: &Listing) -> String {
    let mut page = Page::default();
    for global in &listing.globals {
        declare(&mut page, global);
    }
    for function in &listing.functions {
        let parameters: Vec<String> = function.parameters.iter().map(|it| name(it)).collect();
        page.gap();
        page.comment("\\\\", &function.comment);
        page.line(format!(
            "{}({}) =",
            name(&function.name),
            parameters.join(", ")
        ));
        page.line("{");
        Printer { listing }.block(&mut page, &function.body);
        page.line("}");
    }
    page.finish()
}

fn name(name: &str) -> String {
    escaped(name, RESERVED)
}

/// Capitals keep it apart from the names that a user assigns to.
fn global_name(text: &str) -> String {
    name(&text.to_uppercase())
}

fn is_map(global: &Global) -> bool {
    match global.contents {
        Contents::Array(length) => length > LONGEST_VECTOR,
        Contents::Map => true,
        Contents::Table(_) | Contents::Grid(_) => false,
    }
}

fn declare(page: &mut Page, global: &Global) {
    let name = global_name(&global.name);
    let open = format!("{{{name} = [");
    match &global.contents {
        Contents::Table(entries) => page.list(&open, &numerals(entries), "];}"),
        Contents::Grid(rows) => page.rows(&open, &rows_of_numerals(rows), ["[", "]"], "];}"),
        Contents::Array(length) if !is_map(global) => {
            page.line(format!("{name} = vector({length});"));
        }
        Contents::Array(_) | Contents::Map => {
            page.line(format!("{name} = Map();"));
            let read = format!("my(value = 0); mapisdefined({name}, key, &value); value;");
            page.line(format!("{name}_at(key) = {read}"));
        }
    }
}

struct Printer<'a> {
    listing: &'a Listing<'a>,
}

impl Printer<'_> {
    fn is_map(&self, array: &str) -> bool {
        self.listing.global(array).is_some_and(is_map)
    }

    fn block(&self, page: &mut Page, block: &Block) {
        page.indented(|page| block.0.iter().for_each(|one| self.statement(page, one)));
    }

    fn statement(&self, page: &mut Page, statement: &Statement) {
        let text = |value: &Expr| self.expr(value).text;
        match statement {
            Statement::Comment(comment) => page.comment("\\\\", comment),
            Statement::Define(variable, value) => {
                page.line(format!("my({} = {});", name(variable), text(value)));
            }
            Statement::Assign(variable, value) => {
                page.line(format!("{} = {};", name(variable), text(value)));
            }
            Statement::Store {
                name: array,
                index,
                value,
            } if self.is_map(array) => {
                page.line(format!(
                    "mapput({}, {}, {});",
                    global_name(array),
                    text(index),
                    text(value)
                ));
            }
            Statement::Store {
                name: array,
                index,
                value,
            } => {
                page.line(format!(
                    "{}[{}] = {};",
                    global_name(array),
                    text(&(index + 1)),
                    text(value)
                ));
            }
            Statement::If(test, then, otherwise) => self.branches(page, test, then, otherwise),
            Statement::While(test, body) => {
                page.line(format!("while({},", self.condition(test)));
                self.block(page, body);
                page.line(");");
            }
            Statement::For {
                name: counter,
                first,
                end,
                body,
            } => {
                let last = text(&(end - 1));
                page.line(format!("for({} = {}, {last},", name(counter), text(first)));
                self.block(page, body);
                page.line(");");
            }
            Statement::Continue => page.line("next;"),
            Statement::Break => page.line("break;"),
            Statement::Run(call) => page.line(text(call) + ";"),
            Statement::Return(value) => page.line(format!("return({});", text(value))),
        }
    }

    fn branches(&self, page: &mut Page, test: &Cond, then: &Block, otherwise: &Block) {
        let test = self.condition(test);
        if let ([Statement::Return(value)], []) = (&then.0[..], &otherwise.0[..]) {
            return page.line(format!("if({test}, return({}));", self.expr(value).text));
        }
        page.line(format!("if({test},"));
        self.block(page, then);
        if !otherwise.0.is_empty() {
            page.line(",");
            self.block(page, otherwise);
        }
        page.line(");");
    }

    fn condition(&self, condition: &Cond) -> String {
        CONNECTIVES.code(condition, &|side| self.expr(side))
    }

    fn expr(&self, value: &Expr) -> Phrase {
        let expr = |value: &Expr| self.expr(value);
        match value.node() {
            Node::Number(number) => Phrase::number(number),
            Node::Variable(variable) => Phrase::atom(name(variable)),
            Node::Negated(inner) => expr(inner).negated(),
            Node::Abs(inner) => Phrase::call("abs", [expr(inner)]),
            Node::Binary(Operator::Div, left, right) => {
                expr(left).infix(" \\ ", Binding::Product, &expr(right))
            }
            Node::Binary(operator, left, right) => operator.phrase(expr(left), expr(right)),
            Node::Select(test, then, otherwise) => {
                let test = Phrase::atom(self.condition(test));
                Phrase::call("if", [test, expr(then), expr(otherwise)])
            }
            Node::Call(function, arguments) => {
                Phrase::call(&name(function), arguments.iter().map(expr))
            }
            Node::Entry(array, keys) if self.is_map(array) => {
                Phrase::call(&format!("{}_at", global_name(array)), keys.iter().map(expr))
            }
            Node::Entry(array, indices) => {
                let indices = indices
                    .iter()
                    .map(|it| format!("[{}]", expr(&(it + 1)).text));
                Phrase::atom(global_name(array) + &indices.collect::<String>())
            }
            Node::Within(inner, _) => expr(inner),
        }
    }
}
