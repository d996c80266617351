//! Builders of commands and flags.

use clap::{Arg, ArgAction, Command};
use piecewalk_text::key::{Key, ValueKind};

/// A command with an example of its arguments.
pub fn described(name: &'static str, about: &'static str, example: &str) -> Command {
    Command::new(name)
        .about(about)
        .after_help(format!("Example:\n  piecewalk {name} {example}"))
}

pub fn option(name: &'static str, placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name.replace('_', "-"))
        .value_name(placeholder)
        .help(help)
        .allow_hyphen_values(true)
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
        _ if key == Key::Level => {
            option(about.name, about.placeholder, about.help).allow_hyphen_values(false)
        }
        _ => option(about.name, about.placeholder, about.help),
    }
}
