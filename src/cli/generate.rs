//! The `generate` command.

use clap::{ArgMatches, Command};

use super::command::described;
use super::console::{Console, Stop};

pub fn command() -> Command {
    described("generate", "Make a level", "--piece block:1x1x2 --board 8x8 --hardest --unique")
}

pub fn run(_matches: &ArgMatches, _console: &Console) -> Result<u8, Stop> {
    Err(crate::Error::limit("`generate` is not built yet").into())
}
