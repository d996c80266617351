//! The flags that draw, and the files that they write.

use std::io;
use std::path::Path;

use clap::{Arg, ArgMatches};
use piecewalk_core::error::{Result, bad_input};
use piecewalk_text::words::quoted;

use super::arguments::option;
use super::console::{Console, Stop};
use super::flags::text;
use crate::query::keys::Keys;
use crate::query::{Answer, Picture, Query, Session};
use crate::save;

pub fn arguments() -> Vec<Arg> {
    vec![option(
        "draw",
        "FILE",
        "Add a picture: .svg, .png, .html, or - for the terminal",
    )]
}

/// Receives every answered level of one command.
pub struct Drawer<'a> {
    path: &'a str,
    picture: Picture,
}

impl<'a> Drawer<'a> {
    /// `None` if no picture is asked for.
    pub fn new(matches: &'a ArgMatches) -> Result<Option<Self>> {
        let drawer = |path: &'a String| {
            Ok(Self {
                path,
                picture: picture(path)?,
            })
        };
        text(matches, "draw").map(drawer).transpose()
    }

    /// `has_several` tells that the command has more levels than this one.
    pub fn add(
        &mut self,
        session: &mut Session,
        query: &Query,
        answer: &Answer,
        has_several: bool,
        console: &Console,
    ) -> std::result::Result<(), Stop> {
        let mut drawn = || {
            session
                .draw(query, answer, self.picture)
                .map_err(|error| error.at("--draw"))
        };
        if self.path == "-" {
            return Ok(console.print(String::from_utf8_lossy(&drawn()?).trim_end())?);
        }
        let path = Keys::new(query)?
            .output_path(self.path)
            .map_err(|error| error.at("--draw"))?;
        one_level(has_several)?;
        Ok(save::write(&path, &drawn()?)?)
    }

    /// Called after the last level.
    pub fn finish(self) -> std::result::Result<(), Stop> {
        Ok(())
    }
}

fn one_level(has_several: bool) -> Result<()> {
    if has_several {
        bad_input!("one file cannot hold several levels; give one level, with --pick if need be");
    }
    Ok(())
}

fn picture(path: &str) -> Result<Picture> {
    let has_colour = || anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let extension = Path::new(path)
        .extension()
        .map(|extension| extension.to_string_lossy().to_lowercase());
    Ok(match extension.as_deref() {
        None if path == "-" && has_colour() => Picture::Ansi,
        None if path == "-" => Picture::Text,
        Some("svg") => Picture::Svg,
        Some("png") => Picture::Png,
        Some("html" | "htm") => Picture::Html,
        _ => bad_input!(
            "--draw: {} is no kind of picture; end it in .svg, .png or .html, or give -",
            quoted(path)
        ),
    })
}
