//! A program as source code.

mod cpp;
mod listing;
mod page;
mod pari;
mod python;
mod rust;
mod wide;

use piecewalk_core::error::{Error, Result};

use self::listing::Listing;
use super::build::Program;
use crate::many::language::Language;

impl Program {
    /// Source that defines `f`, and runs nothing.
    pub fn code(&self, language: Language) -> Result<String> {
        let listing = Listing::new(self)?;
        match language {
            Language::Python => Ok(python::code(&listing)),
            Language::Cpp => cpp::code(&listing),
            Language::Rust => rust::code(&listing),
            Language::Pari => Ok(pari::code(&listing)),
            Language::Tests | Language::Proof => Err(Error::bug("a program has no such language")),
        }
    }
}

/// A comment that opens a piece of source, in lines of the usual width.
pub fn heading(language: Language, paragraphs: &[String]) -> String {
    let mark = match language {
        Language::Cpp | Language::Rust => "//",
        Language::Pari => "\\\\",
        Language::Python | Language::Tests | Language::Proof => "#",
    };
    let mut page = page::Page::default();
    for paragraph in paragraphs {
        page.comment(mark, paragraph);
    }
    page.finish()
}
