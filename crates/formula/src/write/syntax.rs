//! The shape that statements have in every language. Each writer supplies only its own words.

use super::page::Page;
use super::phrase::{Connectives, Phrase};
use crate::program::block::Statement;
use crate::program::{Block, Cond, Expr};

/// The fixed words of a language. Each `$` stands for a part that is filled in.
pub struct Keywords {
    pub comment: &'static str,
    pub connectives: Connectives,
    /// Follows each statement that has no block.
    pub terminator: &'static str,
    /// A call whose value is dropped.
    pub run: &'static str,
    pub give: &'static str,
    pub skip: &'static str,
    pub fail: &'static str,
    pub branch: &'static str,
    /// A branch with its one statement on the same line.
    pub short_branch: Option<&'static str>,
    pub next_branch: Option<&'static str>,
    pub last_branch: &'static str,
    pub repeat: &'static str,
    /// The line that closes a block.
    pub end: Option<&'static str>,
    /// What stands in a block that does nothing.
    pub nothing: Option<&'static str>,
}

/// The parts of one function in one language. No statement comes with its terminator.
pub trait Syntax {
    const KEYWORDS: Keywords;

    fn variable(&self, name: &str) -> String;

    fn expr(&self, value: &Expr) -> Phrase;

    fn define(&self, name: &str, value: &Expr) -> String;

    /// What stands before and after the entries.
    fn define_list(&self, name: &str, length: usize) -> [String; 2];

    fn store(&self, array: &str, index: &Expr, value: &Expr) -> String;

    /// The line that opens a loop from `first` up to, and without, `end`.
    fn count(&self, counter: &str, first: &Expr, end: &Expr) -> String;

    /// A value that is returned.
    fn result(&self, value: &Expr) -> Phrase {
        self.expr(value)
    }

    fn condition(&self, test: &Cond) -> String {
        Self::KEYWORDS
            .connectives
            .code(test, &|side| self.expr(side))
    }
}

/// Writes statements one level further in.
pub fn block<S: Syntax>(syntax: &S, page: &mut Page, statements: &[Statement]) {
    page.indented(|page| {
        for one in statements {
            statement(syntax, page, one);
        }
        let is_idle = statements
            .iter()
            .all(|it| matches!(it, Statement::Comment(_)));
        if let Some(nothing) = S::KEYWORDS.nothing.filter(|_| is_idle) {
            page.line(nothing);
        }
    });
}

fn statement<S: Syntax>(syntax: &S, page: &mut Page, statement: &Statement) {
    let terminator = S::KEYWORDS.terminator;
    match statement {
        Statement::Comment(comment) => page.comment(S::KEYWORDS.comment, comment),
        Statement::Define(name, value) => page.line(syntax.define(name, value) + terminator),
        Statement::DefineList(name, entries) => {
            let [open, close] = syntax.define_list(name, entries.len());
            let entries = Vec::from_iter(entries.iter().map(|entry| syntax.expr(entry).text));
            page.list(&open, &entries, &(close + terminator));
        }
        Statement::If(test, then, otherwise) => {
            let short = short_branch(syntax, test, then).filter(|_| otherwise.0.is_empty());
            match short.filter(|line| page.fits(line)) {
                Some(line) => page.line(line),
                None => branches(syntax, page, S::KEYWORDS.branch, test, [then, otherwise]),
            }
        }
        Statement::While(test, body) => {
            let head = filled(S::KEYWORDS.repeat, &[&syntax.condition(test)]);
            repeated(syntax, page, head, body);
        }
        Statement::For {
            name,
            first,
            end,
            body,
        } => {
            repeated(syntax, page, syntax.count(name, first, end), body);
        }
        _ => page.line(action(syntax, statement).unwrap_or_default() + terminator),
    }
}

/// A statement that defines nothing and has no block, so that it may share a line with an `if`.
fn action<S: Syntax>(syntax: &S, statement: &Statement) -> Option<String> {
    Some(match statement {
        Statement::Assign(name, value) => {
            format!("{} = {}", syntax.variable(name), syntax.expr(value).text)
        }
        Statement::Store { name, index, value } => syntax.store(name, index, value),
        Statement::Continue => S::KEYWORDS.skip.into(),
        Statement::Run(call) => filled(S::KEYWORDS.run, &[&syntax.expr(call).text]),
        Statement::Return(value) => filled(S::KEYWORDS.give, &[&syntax.result(value).text]),
        Statement::Fail(message) => filled(S::KEYWORDS.fail, &[message]),
        Statement::Comment(_)
        | Statement::Define(..)
        | Statement::DefineList(..)
        | Statement::If(..)
        | Statement::While(..)
        | Statement::For { .. } => return None,
    })
}

fn short_branch<S: Syntax>(syntax: &S, test: &Cond, then: &Block) -> Option<String> {
    let [only] = &then.0[..] else { return None };
    let pattern = S::KEYWORDS.short_branch?;
    Some(filled(
        pattern,
        &[&syntax.condition(test), &action(syntax, only)?],
    ))
}

fn branches<S: Syntax>(
    syntax: &S,
    page: &mut Page,
    head: &str,
    test: &Cond,
    [then, otherwise]: [&Block; 2],
) {
    page.line(filled(head, &[&syntax.condition(test)]));
    block(syntax, page, &then.0);
    match (&otherwise.0[..], S::KEYWORDS.next_branch) {
        ([], _) => {}
        ([Statement::If(test, then, otherwise)], Some(head)) => {
            return branches(syntax, page, head, test, [then, otherwise]);
        }
        (last, _) => {
            page.line(S::KEYWORDS.last_branch);
            block(syntax, page, last);
        }
    }
    close::<S>(page);
}

fn repeated<S: Syntax>(syntax: &S, page: &mut Page, head: String, body: &Block) {
    page.line(head);
    block(syntax, page, &body.0);
    close::<S>(page);
}

fn close<S: Syntax>(page: &mut Page) {
    if let Some(end) = S::KEYWORDS.end {
        page.line(end);
    }
}

fn filled(pattern: &str, parts: &[&str]) -> String {
    let fill = |text: String, part: &&str| text.replacen('$', part, 1);
    parts.iter().fold(pattern.into(), fill)
}
