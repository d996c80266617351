//! Builders of commands and flags.

use clap::{Arg, ArgAction, Command};
use piecewalk_text::key::{Key, ValueKind};

/// A command with an example of its arguments.
pub fn described(name: &'static str, about: &'static str, example: &str) -> Command {
    Command::new(name)
        .about(about)
        .after_help(format!("Example:\n  piecewalk {name} {example}"))
}

/// A value may begin with `-`, as a negative number does. But a path may not, since any word is one
/// and the next flag would be taken for it.
pub fn option(name: &'static str, placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name.replace('_', "-"))
        .value_name(placeholder)
        .help(help)
        .allow_hyphen_values(!["FILE", "FOLDER", "LEVEL", "PIECE"].contains(&placeholder))
}

pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name.replace('_', "-"))
        .action(ArgAction::SetTrue)
        .help(help)
}

pub fn flag_for(key: Key) -> Arg {
    let about = key.about();
    match about.kind {
        ValueKind::Flag => switch(about.name, about.help),
        _ if key == Key::Modulus => {
            option(about.name, about.placeholder, about.help).visible_alias("mod")
        }
        _ => option(about.name, about.placeholder, about.help),
    }
}
