//! Hands a file to the reader of its format.

use piecewalk_core::error::{Error, Result, bad_input};

use super::content::Level;
use super::reading::Reading;
use super::{recognise, stream};
use crate::ask::choice;
use crate::map::Legend;
use crate::source::Source;
use crate::{bare_map, foreign, level_file, room};

const FORMATS: [&str; 7] = [
    "level", "map", "poj3322", "uva810", "coursera", "codewars", "movingai",
];

/// Every level of a file that needs no legend: at least one.
pub fn levels(source: &Source, format: Option<&str>) -> Result<Vec<Level>> {
    read(
        source,
        &Reading {
            format,
            ..Reading::default()
        },
    )
}

/// Every level of a file: at least one.
pub fn read(source: &Source, reading: &Reading) -> Result<Vec<Level>> {
    check_size(source)?;
    let named = reading
        .format
        .map(|name| choice(name, &FORMATS.map(|name| (name, name))));
    let levels = match named
        .transpose()
        .map_err(|error| error.at("input_format"))?
    {
        Some("level") => level_files(source, reading, &Legend::default())?,
        Some(format) => in_format(
            format,
            &*source.without_first_lines(reading.skip_lines.unwrap_or(0))?,
            reading,
        )?,
        None => recognised(source, reading)
            .map_err(|error| foreign::unreadable(source).unwrap_or(error))?,
    };
    if levels.is_empty() {
        bad_input!("{}: the file holds no level", source.name);
    }
    Ok(levels)
}

/// A file that is known to be a bare map in these symbols.
pub fn bare(source: &Source, legend: Legend, skip_lines: Option<usize>) -> Result<Level> {
    check_size(source)?;
    let rows = source.without_first_lines(skip_lines.unwrap_or(0))?;
    let level = bare_map::read(&rows, &legend, skip_lines);
    let level = level.map_err(|error| foreign::unreadable(source).unwrap_or(error))?;
    Ok(Level { legend, ..level })
}

fn check_size(source: &Source) -> Result<()> {
    if source.text.trim().is_empty() {
        bad_input!("{}: the file is empty; draw a map in it", source.name);
    }
    room::check_lines(&source.text).map_err(|error| error.at(&source.name))
}

fn recognised(source: &Source, reading: &Reading) -> Result<Vec<Level>> {
    if recognise::is_level_file(source, reading) {
        return level_files(source, reading, &Legend::default());
    }
    let source = &*source.without_first_lines(reading.skip_lines.unwrap_or(0))?;
    let format = if reading.describes_cells() {
        "map"
    } else {
        recognise::map_format(source)
    };
    in_format(format, source, reading).map_err(|error| explained(error, format, source, reading))
}

/// Adds to an error what the file was taken for.
fn explained(error: Error, format: &str, source: &Source, reading: &Reading) -> Error {
    let resemblance = foreign::resemblance(source);
    match resemblance {
        _ if error.is_limit() => error,
        Some(sort) if !reading.describes_cells() => {
            let error = in_format("map", source, reading).err().unwrap_or(error);
            error.below(format!("the file looks like {sort}"))
        }
        _ if format == "map" => error,
        _ => error.below(format!(
            "the file was read as {format}; if it is something else, give `input_format`, or its symbols as a `legend`"
        )),
    }
}

fn in_format(format: &str, source: &Source, reading: &Reading) -> Result<Vec<Level>> {
    match format {
        "map" => {
            let legend = level_file::legend(Legend::bare(), reading)?;
            let level = bare_map::read(source, &legend, reading.skip_lines)?;
            Ok(vec![Level { legend, ..level }])
        }
        _ if reading.describes_cells() => bad_input!(
            "input_format: {format} has its own symbols; leave it out to use `legend`, `tiles_from` or `cell_width`"
        ),
        "poj3322" => foreign::poj3322(source),
        "uva810" => foreign::uva810(source),
        "coursera" => foreign::coursera(source),
        "codewars" => foreign::codewars(source),
        _ => foreign::movingai(source),
    }
}

pub(super) fn level_files(
    source: &Source,
    reading: &Reading,
    overrides: &Legend,
) -> Result<Vec<Level>> {
    let mut levels = Vec::new();
    for part in stream::parts(&source.text) {
        if part.len() == source.text.len() {
            return Ok(vec![level_file::read(source, reading, overrides)?]);
        }
        let read_below = |lines: usize| {
            let text = "\n".repeat(lines) + &source.text[part.clone()];
            level_file::read(&Source::new(&source.name, text), reading, overrides)
        };
        // A faulty level is read again where it stood, so that the error names the right line.
        let lines_above = || source.text[..part.start].matches('\n').count();
        levels.push(read_below(0).or_else(|_| read_below(lines_above()))?);
    }
    Ok(levels)
}
