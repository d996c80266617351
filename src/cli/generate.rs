//! The `generate` command.

use std::ops::RangeInclusive;

use clap::{ArgMatches, Command};
use piecewalk_core::budget::DEFAULT_MEMORY;
use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_design::generate::{self, DEFAULT_EFFORT, MAX_COUNT, MAX_EFFORT, Wish};
use piecewalk_text::ask::choice;
use piecewalk_text::key::Key;
use piecewalk_text::words::quoted;
use piecewalk_text::{board, level, level_writer, number, ranges};

use super::arguments::{described, flag_for, option, switch};
use super::console::{Console, Stop, memory_cap};
use crate::files::Access;
use crate::limits;
use crate::query::pieces;

pub fn command() -> Command {
    described(
        "generate",
        "Make a level",
        "--piece block:1x1x2 --board 8x8 --hardest --unique",
    )
    .args([
        flag_for(Key::Piece).required(true),
        option(
            "board",
            "ROWSxCOLS",
            "The size of the map, up to 4096 squares",
        )
        .required(true),
        option("par", "N|A..B", "The fewest moves that the level takes"),
        switch("hardest", "The highest par that can be found; the default").conflicts_with("par"),
        switch("unique", "Only one shortest route"),
        option(
            "features",
            "LIST",
            "Tiles that the par must depend on: fragile, switches or both",
        ),
        option("count", "N", "How many different levels to print"),
        option("seed", "N", "Another seed gives other levels; 0 by default"),
        option("effort", "N", "How long to search; 10 by default"),
        flag_for(Key::Timeout),
        flag_for(Key::MaxMemory),
    ])
}

pub fn run(matches: &ArgMatches, console: &Console) -> std::result::Result<u8, Stop> {
    let memory = read(matches, "max_memory", number::bytes)?.unwrap_or(DEFAULT_MEMORY);
    let timeout = read(matches, "timeout", number::seconds)?.flatten();
    let budget = limits::budget(
        timeout,
        memory.min(memory_cap().unwrap_or(memory)),
        console.watcher(),
    );
    let levels = generate::levels(&wish(matches)?, &budget)?;
    for (number, level) in (1..).zip(&levels) {
        let heading = if levels.len() > 1 {
            level::heading(number)
        } else {
            String::new()
        };
        console.write(heading + &level_writer::text(level))?;
    }
    Ok(0)
}

fn read<T>(
    matches: &ArgMatches,
    name: &str,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    let parsed = matches
        .get_one::<String>(name)
        .map(|text| parse(text))
        .transpose();
    parsed.map_err(|error| error.at(format!("--{}", name.replace('_', "-"))))
}

fn wish(matches: &ArgMatches) -> Result<Wish> {
    let required = |name: &str| {
        matches
            .get_one::<String>(name)
            .map_or("", |text| text.trim())
    };
    let features = read(matches, "features", features)?.unwrap_or_default();
    Ok(Wish {
        piece: pieces::fixed(required("piece"), &Access::User)
            .map_err(|error| error.at("--piece"))?,
        piece_name: required("piece").into(),
        area: board::area(required("board"), &[]).map_err(|error| error.at("--board"))?,
        par: read(matches, "par", pars)?,
        unique: matches.get_flag("unique"),
        fragile: features.contains(&Feature::Fragile),
        switches: features.contains(&Feature::Switches),
        count: read(matches, "count", |text| up_to(MAX_COUNT, text))?.unwrap_or(1) as usize,
        seed: read(matches, "seed", seed)?.unwrap_or(0),
        effort: read(matches, "effort", |text| up_to(MAX_EFFORT, text))?.unwrap_or(DEFAULT_EFFORT),
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Feature {
    Fragile,
    Switches,
}

fn features(text: &str) -> Result<Vec<Feature>> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    words
        .map(|word| {
            choice(
                word,
                &[
                    ("fragile", Feature::Fragile),
                    ("switches", Feature::Switches),
                ],
            )
        })
        .collect()
}

fn pars(text: &str) -> Result<RangeInclusive<u32>> {
    let (least, most) = ranges::pars(text)?.into_inner();
    if most == 0 {
        bad_input!("a level takes at least one move; give 1 or more");
    }
    // No board that can be generated has 2^32 states.
    let narrow = |par: u128| u32::try_from(par).unwrap_or(u32::MAX);
    Ok(narrow(least.max(1))..=narrow(most))
}

fn up_to(most: u64, text: &str) -> Result<u64> {
    match number::at_least(1, text, &[])? {
        number if number > most.into() => {
            over_limit!("{} is too many; give at most {most}", quoted(text))
        }
        number => Ok(number as u64),
    }
}

fn seed(text: &str) -> Result<u64> {
    let Ok(seed) = number::unbounded(text, &[])?.try_into() else {
        bad_input!(
            "{} is not a seed; give a number from 0 to 2^64-1",
            quoted(text)
        )
    };
    Ok(seed)
}
