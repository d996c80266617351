//! The `convert` command.

use clap::{ArgMatches, Command};
use piecewalk_core::error::Error;
use piecewalk_text::ask::Ask;
use piecewalk_text::key::Key;
use piecewalk_text::{level, level_writer};

use super::arguments::{described, flag_for};
use super::console::{Console, Stop};
use super::flags::{for_each_level, query};
use crate::query::pieces;

pub fn command() -> Command {
    described(
        "convert",
        "Print a level of any format as a level file",
        "maze.txt --piece die",
    )
    .arg(flag_for(Key::Level).long(None).required(true))
    .args([Key::Piece, Key::InputFormat, Key::Pick].map(flag_for))
}

pub fn run(matches: &ArgMatches, console: &Console) -> Result<u8, Stop> {
    let query = query(Ask::Check, matches, console);
    let levels = for_each_level(&query)?;
    for loaded in levels.iter().filter_map(|query| query.loaded.as_ref()) {
        let mut level = (*loaded.level).clone();
        if let Some(name) = query.values.get(&Key::Piece) {
            pieces::fixed(name, &query.access()).map_err(|error| error.at("--piece"))?;
            if level.toml.is_some() {
                return Err(Error::input(
                    "--piece: this is a level file already; set `piece` in it",
                )
                .into());
            }
            level.keys.insert(Key::Piece, name.clone());
        }
        let heading = loaded
            .number
            .filter(|_| levels.len() > 1)
            .map(level::heading);
        console.write(heading.unwrap_or_default() + &level_writer::text(&level))?;
    }
    if levels.len() > 1 {
        console.remark(
            "note",
            "a level file holds one level; save each on its own with --pick",
        );
    }
    Ok(0)
}
