//! Prints the tables of docs/performance.md. Peers run in the same process on the same cases, and answers are compared.
//!
//! `cargo bench` runs everything; `cargo bench -- flood huge` runs those groups.

mod boards;
mod counting;
mod emitted;
mod field;
mod flood;
mod founding;
mod generic;
mod handwritten;
mod huge;
mod levels;
mod measure;
mod priced;

fn main() {
    measure::serve_memory_probe();
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let groups: [(&str, fn()); 9] = [
        ("flood", flood::run),
        ("founding", founding::run),
        ("huge", huge::run),
        ("sweep", huge::sweep),
        ("counting", counting::run),
        ("levels", levels::run),
        ("priced", priced::run),
        ("field", field::run),
        ("emitted", emitted::run),
    ];
    for (_, run) in groups
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        run();
    }
}
