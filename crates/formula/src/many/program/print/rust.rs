//! Rust. All the integers of one function have one type, so values are cast only where they
//! enter or leave it. Arrays and maps belong to the thread, which needs no `unsafe`.

use piecewalk_core::error::Result;

use super::listing::{Listing, escaped};
use super::page::{Page, numerals, rows_of_numerals};
use crate::many::program::build::{Block, Contents, ENTRY, Function, Global, Statement};
use crate::many::program::expr::{Cond, Expr, Node, Operator};
use crate::many::program::text::{Binding, Phrase, SIGNS};

const RESERVED: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro main match max min mod move \
    mut override priv pub ref return self static struct super trait true try type typeof unsafe \
    unsized use virtual where while yield";

pub fn code(listing: &Listing) -> Result<String> {
    let wide = listing.wide_use()?;
    let mut page = Page::default();
    imports(&mut page, listing);
    if let Some(wide) = &wide {
        page.passage(&wide.source(include_str!("wide.rs.in")));
    }
    for global in &listing.globals {
        declare(&mut page, global);
    }
    let returns_wide = wide.is_some_and(|wide| wide.is_returned);
    for function in &listing.functions {
        let printer = Printer {
            listing,
            function,
            bits: listing.function_bits(&function.name),
            returns_wide: returns_wide && *function.name == *ENTRY,
        };
        printer.function(&mut page);
    }
    Ok(page.finish())
}

fn is_memory(global: &Global) -> bool {
    matches!(global.contents, Contents::Array(_) | Contents::Map)
}

fn imports(page: &mut Page, listing: &Listing) {
    if listing.globals.iter().any(|it| is_memory(it)) {
        page.line("use std::cell::RefCell;");
    }
    for (wanted, name) in [(Operator::Max, "max"), (Operator::Min, "min")] {
        if listing.has(|it| matches!(it.node(), Node::Binary(used, ..) if *used == wanted)) {
            page.line(format!("use std::cmp::{name};"));
        }
    }
    if listing
        .globals
        .iter()
        .any(|it| matches!(it.contents, Contents::Map))
    {
        page.line("use std::collections::HashMap;");
    }
    page.gap();
}

/// Memory is read through a function of its own name, and written through `set_` and that name.
fn declare(page: &mut Page, global: &Global) {
    let constant = global.name.to_uppercase();
    let cell = format!("i{}", global.bits());
    let (holder, empty, read, write) = match &global.contents {
        Contents::Table(entries) => {
            let open = format!("static {constant}: [{cell}; {}] = [", entries.len());
            return page.list(&open, &numerals(entries), "];");
        }
        Contents::Grid(rows) => {
            let cols = rows.first().map_or(0, Vec::len);
            let open = format!("static {constant}: [[{cell}; {cols}]; {}] = [", rows.len());
            return page.rows(&open, &rows_of_numerals(rows), ["[", "]"], "];");
        }
        Contents::Array(length) => (
            format!("Vec<{cell}>"),
            format!("vec![0; {length}]"),
            "cells.borrow()[at as usize]",
            "cells.borrow_mut()[at as usize] = value",
        ),
        Contents::Map => (
            format!("HashMap<i64, {cell}>"),
            "HashMap::new()".into(),
            "*cells.borrow().get(&at).unwrap_or(&0)",
            "cells.borrow_mut().insert(at, value)",
        ),
    };
    let name = global.name.to_lowercase();
    page.passage(&format!(
        "thread_local!(static {constant}: RefCell<{holder}> = RefCell::new({empty}));\n\
         fn {name}_at(at: i64) -> {cell} {{\n    {constant}.with(|cells| {read})\n}}\n\
         fn set_{name}(at: i64, value: {cell}) {{\n    {constant}.with(|cells| {write});\n}}"
    ));
}

/// Whether Rust knows its type without looking at what is done with it.
fn has_type(value: &Expr) -> bool {
    match value.node() {
        Node::Number(_) => false,
        Node::Negated(inner) | Node::Within(inner, _) => has_type(inner),
        Node::Binary(_, left, right) | Node::Select(_, left, right) => {
            has_type(left) || has_type(right)
        }
        Node::Variable(_) | Node::Abs(_) | Node::Call(..) | Node::Entry(..) => true,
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

struct Printer<'a> {
    listing: &'a Listing<'a>,
    function: &'a Function,
    /// The bits of the function's variables.
    bits: u32,
    returns_wide: bool,
}

impl Printer<'_> {
    fn variable(&self, name: &str) -> String {
        if self.function.body.reads(name) {
            escaped(name, RESERVED)
        } else {
            format!("_{name}")
        }
    }

    fn binding(&self, name: &str) -> String {
        let mutable = if self.function.body.writes(name) {
            "mut "
        } else {
            ""
        };
        format!("{mutable}{}", self.variable(name))
    }

    fn function(&self, page: &mut Page) {
        let integer = format!("i{}", self.bits);
        let result = if self.returns_wide { "Wide" } else { &integer };
        let parameters = self.function.parameters.iter();
        let parameters: Vec<_> = parameters
            .map(|it| format!("{}: {integer}", self.binding(it)))
            .collect();
        page.gap();
        page.comment("///", &self.function.comment);
        let name = escaped(&self.function.name, RESERVED);
        page.list(
            &format!("fn {name}("),
            &parameters,
            &format!(") -> {result} {{"),
        );
        page.indented(|page| match &self.function.body.0[..] {
            [earlier @ .., Statement::Return(value)] => {
                earlier.iter().for_each(|one| self.statement(page, one));
                page.line(self.result(value));
            }
            all => all.iter().for_each(|one| self.statement(page, one)),
        });
        page.line("}");
    }

    fn result(&self, value: &Expr) -> String {
        if self.returns_wide {
            self.widened(value).text
        } else {
            self.expr(value).text
        }
    }

    fn block(&self, page: &mut Page, block: &Block) {
        page.indented(|page| block.0.iter().for_each(|one| self.statement(page, one)));
    }

    fn statement(&self, page: &mut Page, statement: &Statement) {
        match statement {
            Statement::Comment(comment) => page.comment("//", comment),
            Statement::Define(variable, value) => {
                let stated = if has_type(value) {
                    String::new()
                } else {
                    format!(": i{}", self.bits)
                };
                let value = self.expr(value).text;
                page.line(format!("let {}{stated} = {value};", self.binding(variable)));
            }
            Statement::Assign(variable, value) => {
                page.line(format!(
                    "{} = {};",
                    self.variable(variable),
                    self.expr(value).text
                ));
            }
            Statement::Store { name, index, value } => {
                let bits = self.listing.global(name).map_or(self.bits, Global::bits);
                let arguments = [self.passed(index, 64), self.passed(value, bits)];
                let setter = format!("set_{}", name.to_lowercase());
                page.line(Phrase::call(&setter, arguments).text + ";");
            }
            Statement::If(test, then, otherwise) => {
                self.branches(page, "if", test, then, otherwise)
            }
            Statement::While(test, body) => {
                page.line(match test.fixed() {
                    Some(true) => "loop {".into(),
                    _ => format!("while {} {{", self.condition(test)),
                });
                self.block(page, body);
                page.line("}");
            }
            Statement::For {
                name,
                first,
                end,
                body,
            } => {
                let first = if has_type(end) {
                    self.expr(first)
                } else {
                    self.typed(first)
                };
                let [first, end] = [first, self.expr(end)].map(|it| it.at(Binding::Sum));
                page.line(format!("for {} in {first}..{end} {{", self.variable(name)));
                self.block(page, body);
                page.line("}");
            }
            Statement::Continue => page.line("continue;"),
            Statement::Break => page.line("break;"),
            Statement::Run(call) => page.line(format!("let _ = {};", self.expr(call).text)),
            Statement::Return(value) => page.line(format!("return {};", self.result(value))),
        }
    }

    fn branches(&self, page: &mut Page, head: &str, test: &Cond, then: &Block, otherwise: &Block) {
        page.line(format!("{head} {} {{", self.condition(test)));
        self.block(page, then);
        match &otherwise.0[..] {
            [] => {}
            [Statement::If(test, then, otherwise)] => {
                return self.branches(page, "} else if", test, then, otherwise);
            }
            _ => {
                page.line("} else {");
                self.block(page, otherwise);
            }
        }
        page.line("}");
    }

    fn condition(&self, condition: &Cond) -> String {
        SIGNS.code(condition, &|side| self.expr(side))
    }

    fn widened(&self, value: &Expr) -> Phrase {
        self.listing
            .widened(value, "Wide::from", &|native| self.expr(native))
    }

    /// A value on its way to a place of `bits` bits.
    fn passed(&self, value: &Expr, bits: u32) -> Phrase {
        match value.number() {
            Some(number) => Phrase::number(number),
            None if bits == self.bits => self.expr(value),
            None => cast(self.typed(value), self.bits, bits),
        }
    }

    /// A value with its type spelled out, if Rust would not know it.
    fn typed(&self, value: &Expr) -> Phrase {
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

    fn expr(&self, value: &Expr) -> Phrase {
        if let Some([dividend, divisor]) = self.listing.wide_remainder(value) {
            return Operator::Mod.phrase(self.widened(dividend), self.expr(divisor));
        }
        match value.node() {
            Node::Number(number) => Phrase::number(number),
            Node::Variable(variable) => Phrase::atom(escaped(variable, RESERVED)),
            Node::Negated(inner) => self.expr(inner).negated(),
            Node::Abs(inner) => self.method(inner, "abs", None),
            Node::Binary(operator, left, right) if self.listing.needs_floor(value) => {
                let name = if *operator == Operator::Div {
                    "div_euclid"
                } else {
                    "rem_euclid"
                };
                self.method(left, name, Some(right))
            }
            Node::Binary(operator, left, right) => {
                operator.phrase(self.expr(left), self.expr(right))
            }
            Node::Select(test, then, otherwise) => {
                let otherwise = match otherwise.node() {
                    Node::Select(..) => self.expr(otherwise).text,
                    _ => format!("{{ {} }}", self.expr(otherwise).text),
                };
                let test = self.condition(test);
                let text = format!("if {test} {{ {} }} else {otherwise}", self.expr(then).text);
                Phrase::new(Binding::Choice, text)
            }
            Node::Call(function, arguments) => {
                let bits = self.listing.function_bits(function);
                let arguments = arguments.iter().map(|argument| self.passed(argument, bits));
                cast(
                    Phrase::call(&escaped(function, RESERVED), arguments),
                    bits,
                    self.bits,
                )
            }
            Node::Entry(name, indices) => self.entry(name, indices),
            Node::Within(inner, _) => self.expr(inner),
        }
    }

    fn entry(&self, name: &str, indices: &[Expr]) -> Phrase {
        let global = self.listing.global(name);
        let read = if global.is_some_and(is_memory) {
            let reader = format!("{}_at", name.to_lowercase());
            Phrase::call(&reader, indices.iter().map(|index| self.passed(index, 64)))
        } else {
            let indices = indices.iter().map(|index| match index.number() {
                Some(number) => format!("[{number}]"),
                None => format!("[{} as usize]", self.expr(index).at(Binding::Minus)),
            });
            Phrase::atom(name.to_uppercase() + &indices.collect::<String>())
        };
        cast(read, global.map_or(self.bits, Global::bits), self.bits)
    }
}
