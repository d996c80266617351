//! What `emit` can ask for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    Cpp,
    Rust,
    Pari,
    /// Lines of variables and value.
    Tests,
    /// A Python program that checks the formula again from the moves.
    Proof,
}

impl Language {
    pub const NAMES: [(&str, Self); 6] = [
        ("python", Self::Python),
        ("cpp", Self::Cpp),
        ("rust", Self::Rust),
        ("pari", Self::Pari),
        ("tests", Self::Tests),
        ("proof", Self::Proof),
    ];
}
