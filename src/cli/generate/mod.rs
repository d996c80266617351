//! The `generate` command.

mod blueprint;
mod outlet;

use std::ops::RangeInclusive;

use clap::{Arg, ArgMatches, Command};
use piecewalk_core::error::{Error, Result, bad_input, over_limit};
use piecewalk_design::generate::{
    self, DEFAULT_EFFORT, Feature, Harvest, MAX_COUNT, MAX_EFFORT, Wish,
};
use piecewalk_text::ask::{Ask, choice};
use piecewalk_text::key::Key;
use piecewalk_text::level::Level;
use piecewalk_text::words::{counted, quoted};
use piecewalk_text::{number, ranges};

use self::blueprint::Blueprint;
use self::outlet::Outlet;
use super::arguments::{described, flag_for, option, switch};
use super::console::{Console, EarlyExit};
use super::flags::{query, text, up_to};
use super::{draw, level_folder};
use crate::query::Session;

/// The flags that mean what they do in a question.
const QUERY_KEYS: [Key; 5] = [
    Key::Piece,
    Key::EndPose,
    Key::Root,
    Key::Timeout,
    Key::MaxMemory,
];

pub fn command() -> Command {
    described(
        "generate",
        "Make a level",
        "--piece block:1x1x2 --board 6x6 --hardest --unique",
    )
    .args([
        Arg::new("sketch")
            .value_name("SKETCH")
            .help("A level or a bare map, of which only the ? squares change; - is standard input"),
        flag_for(Key::Piece).required_unless_present("sketch"),
        option(
            "board",
            "ROWSxCOLS",
            "The size of the map, up to 4096 squares",
        )
        .required_unless_present("sketch")
        .conflicts_with("sketch"),
        flag_for(Key::EndPose),
        option("par", "N|A..B", "The fewest moves that the level takes"),
        switch("hardest", "The highest par that can be found; the default").conflicts_with("par"),
        switch("unique", "Only one shortest route"),
        option(
            "features",
            "LIST",
            "Tiles that the par must depend on: any of fragile, switches, heavy, ice, pips, walls, pushes and collect",
        ),
        option("count", "N", "How many different levels to make"),
        switch("ramp", "The pars rise evenly through the range of --par").requires("par"),
        level_folder::argument(),
        option("seed", "N", "Another seed gives other levels; 0 by default"),
        option("effort", "N", "How long to search; 10 by default"),
        flag_for(Key::Root),
        flag_for(Key::Timeout),
        flag_for(Key::MaxMemory),
    ])
    .args(draw::arguments())
}

pub fn run(matches: &ArgMatches, console: &Console) -> std::result::Result<u8, EarlyExit> {
    let mut query = query(Ask::Check, matches, console);
    query.values.retain(|key, _| QUERY_KEYS.contains(key));
    let blueprint = match (text(matches, "sketch"), text(matches, "board")) {
        (Some(path), _) => Blueprint::read(path, query)?,
        (None, size) => Blueprint::blank(size.map_or("", |size| size.trim()), query)
            .map_err(|error| error.at("--board"))?,
    };
    let wishes = wishes(matches, blueprint.level())?;
    let room = match text(matches, "sketch") {
        Some(_) => "draw more `?` squares",
        None => "give a larger board",
    };
    let cure = format!("raise `effort`, {room} or wish for less");
    let mut outlet = Outlet::new(matches, &blueprint)?;
    let mut is_relaxed = false;
    let searched = Session::new().with_job(&blueprint.query(), false, |job, planner| {
        let budget = planner.budget;
        let sketch = blueprint.sketch(job, budget)?;
        for wish in &wishes {
            let found = generate::levels(&sketch, wish, budget)?;
            is_relaxed |= found.is_relaxed;
            for made in &found.levels {
                budget.poll()?;
                outlet.add(blueprint.checked_text(made, wish.unique)?)?;
            }
            let step = wish.par.as_ref().filter(|_| wishes.len() > 1);
            let step = step.map(|par| format!("par {}", par.start()));
            check_enough(&found, &blueprint, wish, &cure)
                .map_err(|error| step.iter().fold(error, Error::at))?;
        }
        Ok(())
    });
    outlet.list_files(&console.outliving_its_reader())?;
    searched?;
    outlet.finish(console)?;
    if is_relaxed {
        let note = format!(
            "a die's faces and a sketch's own tiles need not matter here, nor a bridge in a sketch span a gap, \
             since no level was found in which all do; {cure}"
        );
        console.remark("note", &note);
    }
    Ok(0)
}

/// Says why there are too few levels, if there are.
fn check_enough(found: &Harvest, blueprint: &Blueprint, wish: &Wish, cure: &str) -> Result<()> {
    if let Some(nearest) = &found.nearest {
        over_limit!(
            "found no such level; {cure}. The best has par {}:\n{}",
            nearest.par,
            blueprint.checked_text(nearest, wish.unique)?.trim_end()
        );
    }
    match found.levels.len() {
        0 => over_limit!("found no such level, of any par; {cure}"),
        count if count < wish.count => over_limit!(
            "found only {} of the {} wished for; {cure}",
            counted(count, "level"),
            wish.count
        ),
        _ => Ok(()),
    }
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

/// With `--ramp` there is a wish for each par.
fn wishes(matches: &ArgMatches, sketch: &Level) -> Result<Vec<Wish>> {
    let wish = wish(matches, sketch)?;
    if !matches.get_flag("ramp") {
        return Ok(vec![wish]);
    } else if wish.count == 1 {
        bad_input!("--ramp: the pars rise from level to level; give a --count of 2 or more");
    }
    Ok(wish.ramp())
}

/// A sketch's own `par` and `unique` are wishes too, and the flags win over them.
fn wish(matches: &ArgMatches, sketch: &Level) -> Result<Wish> {
    let own_par = sketch
        .par
        .filter(|&par| par > 0 && !matches.get_flag("hardest"));
    Ok(Wish {
        par: read(matches, "par", pars)?.or(own_par.map(|par| narrow(par)..=narrow(par))),
        unique: matches.get_flag("unique") || sketch.unique == Some(true),
        features: read(matches, "features", features)?.unwrap_or_default(),
        count: read(matches, "count", |text| up_to(MAX_COUNT, text))?.unwrap_or(1) as usize,
        seed: read(matches, "seed", seed)?.unwrap_or(0),
        effort: read(matches, "effort", |text| up_to(MAX_EFFORT, text))?.unwrap_or(DEFAULT_EFFORT),
    })
}

fn features(text: &str) -> Result<Vec<Feature>> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    words.map(|word| choice(word, &Feature::NAMED)).collect()
}

fn pars(text: &str) -> Result<RangeInclusive<u64>> {
    let (least, most) = ranges::pars(text)?.into_inner();
    if most == 0 {
        bad_input!("a level takes at least one move; give 1 or more");
    }
    Ok(narrow(least.max(1))..=narrow(most))
}

/// No level that can be generated costs 2^64.
fn narrow(par: u128) -> u64 {
    u64::try_from(par).unwrap_or(u64::MAX)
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
