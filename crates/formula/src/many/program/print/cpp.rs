//! C++11, with the `__int128` of GCC and Clang where 64 bits are too few.
//!
//! C++ computes in the wider type of two operands, so the printer follows the type of each
//! expression, and casts where the value could outgrow it.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use piecewalk_core::error::Result;

use super::listing::{Listing, escaped};
use super::page::Page;
use crate::many::program::build::{Block, Contents, ENTRY, Function, Global, Statement};
use crate::many::program::expr::{Cond, Expr, Node, Operator};
use crate::many::program::text::{Binding, Phrase, SIGNS};

/// Keywords, and the names that the C library or `using namespace std` is likely to bring.
const RESERVED: &str = "abs and array auto begin bool break case char class clock const continue \
    count data decimal default delete distance div do double else end enum exit exp explicit \
    fill find float floor for free friend gamma goto if index inline int j0 j1 jn left link list \
    log long main map max min move namespace new next not operator or pow prev private public \
    queue rank read register remainder remove return right round search set short signed size \
    sizeof stack static struct swap switch template this throw time try union unsigned using \
    vector void while xor y0 y1 yn";

const FLOOR_DIV: &str = "template <class T> T floor_div(T a, T b) { return a / b - (a % b < 0); }";
const FLOOR_MOD: &str =
    "template <class T> T floor_mod(T a, T b) { return a % b + (a % b < 0 ? b : 0); }";
const MAGNITUDE: &str = "template <class T> T magnitude(T a) { return a < 0 ? -a : a; }";
const DECIMAL: &str = "\
// The digits of a value, for printing.
inline std::string decimal(__int128 value) {
    if (value < 0) return \"-\" + decimal(-value);
    const long long UNIT = 1000000000000000000;
    std::string low = std::to_string((long long)(value % UNIT));
    return value < UNIT ? low : decimal(value / UNIT) + std::string(18 - low.size(), '0') + low;
}";
const WIDE_DECIMAL: &str = "\
// The digits of a value, for printing.
inline std::string decimal(Wide value) {
    if (value.is_negative()) return \"-\" + decimal(Wide(0) - value);
    std::string digits;
    do digits += (char)('0' + value.divide(10));
    while (*std::max_element(value.limbs, value.limbs + Wide::LIMBS) != 0);
    return std::string(digits.rbegin(), digits.rend());
}";

pub fn code(listing: &Listing) -> Result<String> {
    let wide = listing.wide_use()?;
    let returns_wide = wide.as_ref().is_some_and(|wide| wide.is_returned);
    let mut page = Page::default();
    preamble(&mut page, listing);
    if let Some(wide) = &wide {
        page.passage(&wide.source(include_str!("wide.cpp.in")));
    }
    if returns_wide {
        page.passage(WIDE_DECIMAL);
    } else if listing.function_bits(ENTRY) > 64 {
        page.passage(DECIMAL);
    }
    for global in &listing.globals {
        declare(&mut page, listing, global);
    }
    for function in &listing.functions {
        let printer = Printer {
            listing,
            bits: listing.function_bits(&function.name),
            returns_wide: returns_wide && *function.name == *ENTRY,
        };
        printer.function(&mut page, function);
    }
    Ok(page.finish())
}

fn preamble(page: &mut Page, listing: &Listing) {
    page.line("#include <algorithm>");
    page.line("#include <cstdlib>");
    if listing.function_bits(ENTRY) > 64 {
        page.line("#include <string>");
    }
    if listing
        .globals
        .iter()
        .any(|it| matches!(it.contents, Contents::Map))
    {
        page.line("#include <unordered_map>");
    }
    page.gap();
    for (wanted, helper) in [(Operator::Div, FLOOR_DIV), (Operator::Mod, FLOOR_MOD)] {
        let is_use = |expr: &Expr| {
            let is_wanted = matches!(expr.node(), Node::Binary(used, ..) if *used == wanted);
            is_wanted && listing.needs_floor(expr) && !listing.has_wide(expr)
        };
        if listing.has(is_use) {
            page.line(helper);
        }
    }
    let needs_magnitude = |function: &&Function| {
        let has_abs = function.body.has(&|it| matches!(it.node(), Node::Abs(_)));
        has_abs && listing.function_bits(&function.name) > 64
    };
    if listing.functions.iter().any(needs_magnitude) {
        page.line(MAGNITUDE);
    }
    page.gap();
}

/// A local name may hide one of the library's, but a global one would clash with it.
fn name(listing: &Listing, name: &str) -> String {
    const LIBRARY: &str = "begin count data distance end fill find index left list move next prev \
        queue rank right search size stack time";
    let is_global = listing.global(name).is_some() || listing.ranges.function_width(name).is_some();
    if !is_global && LIBRARY.split_whitespace().any(|word| word == name) {
        return name.into();
    }
    escaped(name, RESERVED)
}

fn type_name(bits: u32) -> &'static str {
    match bits {
        ..=8 => "signed char",
        9..=16 => "short",
        17..=32 => "int",
        33..=64 => "long long",
        _ => "__int128",
    }
}

/// A literal with the bits of its type. C++ has none past 64 bits, so those are built from parts.
fn literal(number: &BigInt) -> (Phrase, u32) {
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

fn declare(page: &mut Page, listing: &Listing, global: &Global) {
    let name = name(listing, &global.name);
    let cell = type_name(global.bits());
    let literals = |entries: &Vec<i128>| -> Vec<String> {
        entries
            .iter()
            .map(|&entry| literal(&entry.into()).0.text)
            .collect()
    };
    match &global.contents {
        Contents::Table(entries) => {
            page.list(
                &format!("const {cell} {name}[] = {{"),
                &literals(entries),
                "};",
            );
        }
        Contents::Grid(rows) => {
            let cols = rows.first().map_or(0, Vec::len);
            let open = format!("const {cell} {name}[{}][{cols}] = {{", rows.len());
            page.rows(
                &open,
                &Vec::from_iter(rows.iter().map(literals)),
                ["{", "}"],
                "};",
            );
        }
        Contents::Array(length) => page.line(format!("static {cell} {name}[{length}];")),
        Contents::Map => page.line(format!(
            "static std::unordered_map<long long, {cell}> {name};"
        )),
    }
}

/// Prints one function.
struct Printer<'a> {
    listing: &'a Listing<'a>,
    /// The bits of its variables.
    bits: u32,
    returns_wide: bool,
}

impl Printer<'_> {
    fn name(&self, text: &str) -> String {
        name(self.listing, text)
    }

    fn function(&self, page: &mut Page, function: &Function) {
        let integer = type_name(self.bits);
        let result = if self.returns_wide { "Wide" } else { integer };
        let parameters = function.parameters.iter();
        let parameters: Vec<_> = parameters
            .map(|it| format!("{integer} {}", self.name(it)))
            .collect();
        page.gap();
        page.comment("//", &function.comment);
        page.list(
            &format!("{result} {}(", self.name(&function.name)),
            &parameters,
            ") {",
        );
        self.block(page, &function.body);
        page.line("}");
    }

    fn block(&self, page: &mut Page, block: &Block) {
        page.indented(|page| block.0.iter().for_each(|one| self.statement(page, one)));
    }

    fn statement(&self, page: &mut Page, statement: &Statement) {
        let text = |value: &Expr| self.expr(value).text;
        match statement {
            Statement::Comment(comment) => page.comment("//", comment),
            Statement::Define(variable, value) => {
                let integer = type_name(self.bits);
                page.line(format!(
                    "{integer} {} = {};",
                    self.name(variable),
                    text(value)
                ));
            }
            Statement::If(test, then, otherwise) => {
                self.branches(page, "if", test, then, otherwise)
            }
            Statement::While(test, body) => {
                page.line(format!("while ({}) {{", self.condition(test)));
                self.block(page, body);
                page.line("}");
            }
            Statement::For {
                name,
                first,
                end,
                body,
            } => {
                let counter = self.name(name);
                let start = format!("{} {counter} = {}", type_name(self.bits), text(first));
                let end = self.expr(end).at(Binding::Sum);
                page.line(format!("for ({start}; {counter} < {end}; {counter}++) {{"));
                self.block(page, body);
                page.line("}");
            }
            _ => page.line(self.simple(statement).unwrap_or_default()),
        }
    }

    /// A statement that may follow an `if` on its line.
    fn simple(&self, statement: &Statement) -> Option<String> {
        let text = |value: &Expr| self.expr(value).text;
        Some(match statement {
            Statement::Assign(variable, value) => {
                format!("{} = {};", self.name(variable), text(value))
            }
            Statement::Store { name, index, value } => {
                format!("{}[{}] = {};", self.name(name), text(index), text(value))
            }
            Statement::Continue => "continue;".into(),
            Statement::Break => "break;".into(),
            Statement::Run(call) => text(call) + ";",
            Statement::Return(value) if self.returns_wide => {
                format!("return {};", self.widened(value).text)
            }
            Statement::Return(value) => format!("return {};", text(value)),
            _ => return None,
        })
    }

    fn branches(&self, page: &mut Page, head: &str, test: &Cond, then: &Block, otherwise: &Block) {
        let opening = format!("{head} ({})", self.condition(test));
        if let ("if", [only], []) = (head, &then.0[..], &otherwise.0[..])
            && let Some(line) = self.simple(only).map(|only| format!("{opening} {only}"))
            && page.fits(&line)
        {
            return page.line(line);
        }
        page.line(opening + " {");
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
            .widened(value, "Wide", &|native| self.expr(native))
    }

    fn expr(&self, value: &Expr) -> Phrase {
        self.typed(value).0
    }

    /// The text, and the bits of its type. 32 stands for `int` and all narrower types.
    fn typed(&self, value: &Expr) -> (Phrase, u32) {
        if let Some([dividend, divisor]) = self.listing.wide_remainder(value) {
            return (
                Operator::Mod.phrase(self.widened(dividend), self.expr(divisor)),
                128,
            );
        }
        match value.node() {
            Node::Number(number) => literal(number),
            Node::Variable(variable) => (Phrase::atom(self.name(variable)), self.bits),
            Node::Negated(inner) => {
                let (inner, bits) = self.holding(value, inner, 32);
                (inner.negated(), bits)
            }
            Node::Abs(inner) => {
                let (inner, bits) = self.holding(value, inner, 32);
                let function = if self.bits > 64 {
                    "magnitude"
                } else {
                    "std::abs"
                };
                (Phrase::call(function, [inner]), bits)
            }
            Node::Binary(operator, left, right) => self.binary(value, *operator, [left, right]),
            Node::Select(test, then, otherwise) => {
                let (then, then_bits) = self.typed(then);
                let (otherwise, otherwise_bits) = self.typed(otherwise);
                let test = self.condition(test);
                let text = format!("{test} ? {} : {}", then.at(Binding::Sum), otherwise.text);
                (
                    Phrase::new(Binding::Choice, text),
                    then_bits.max(otherwise_bits),
                )
            }
            Node::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.expr(argument));
                let bits = self.listing.function_bits(function);
                (Phrase::call(&self.name(function), arguments), bits)
            }
            Node::Entry(array, indices) => {
                let indices = indices.iter().map(|it| format!("[{}]", self.expr(it).text));
                let bits = self.listing.global(array).map_or(32, Global::bits).max(32);
                (
                    Phrase::atom(self.name(array) + &indices.collect::<String>()),
                    bits,
                )
            }
            Node::Within(inner, _) => self.typed(inner),
        }
    }

    /// An operand of `whole`, cast if neither its type nor one of `other_bits` holds `whole`.
    fn holding(&self, whole: &Expr, operand: &Expr, other_bits: u32) -> (Phrase, u32) {
        let (phrase, bits) = self.typed(operand);
        let bits = bits.max(other_bits);
        if self.listing.ranges.bits(whole) < bits.into() || bits >= self.bits {
            return (phrase, bits);
        }
        let cast = format!("({}){}", type_name(self.bits), phrase.at(Binding::Atom));
        (Phrase::new(Binding::Minus, cast), self.bits)
    }

    fn binary(&self, whole: &Expr, operator: Operator, operands: [&Expr; 2]) -> (Phrase, u32) {
        let template = match operator {
            Operator::Min => "std::min",
            Operator::Max => "std::max",
            Operator::Div if self.listing.needs_floor(whole) => "floor_div",
            Operator::Mod if self.listing.needs_floor(whole) => "floor_mod",
            _ => {
                let (right, right_bits) = self.typed(operands[1]);
                let (left, bits) = self.holding(whole, operands[0], right_bits);
                return (operator.phrase(left, right), bits);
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
