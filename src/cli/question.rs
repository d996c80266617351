//! A question from flags, on any number of levels, and `convert`.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use clap::ArgMatches;
use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_text::ask::Ask;
use piecewalk_text::key::{Key, ValueKind};
use piecewalk_text::words::{printable, quoted};
use piecewalk_text::{files, level_writer, piece};

use super::console::{Console, Stop, error_json, memory_cap};
use crate::query::{Picture, Query, Session};

fn text<'a>(matches: &'a ArgMatches, name: &str) -> Option<&'a String> {
    matches.try_get_one(name).ok().flatten()
}

fn is_set(matches: &ArgMatches, name: &str) -> bool {
    matches.try_get_one(name).ok().flatten() == Some(&true)
}

fn query(ask: Ask, matches: &ArgMatches, console: &Console) -> Query {
    let mut query = Query::new(ask);
    for &key in Key::ALL {
        let value = match key.about().kind {
            ValueKind::Flag => is_set(matches, key.name()).then(|| "true".into()),
            _ => text(matches, key.name()).cloned(),
        };
        // No map has these in it, so such a value is a path even if it is mistyped.
        let is_path = |value: &str| {
            Path::new(value).is_file()
                || value
                    .rsplit_once('.')
                    .is_some_and(|(_, end)| ["txt", "map", "csv"].contains(&end))
        };
        query.values.extend(value.map(|value| {
            (
                key,
                if key == Key::Map && is_path(&value) {
                    format!("@{value}")
                } else {
                    value
                },
            )
        }));
    }
    query.caller.watcher = console.watcher();
    (
        query.caller.uses_flags,
        query.caller.is_terminal,
        query.caller.memory_cap,
    ) = (true, io::stdout().is_terminal(), memory_cap());
    query
}

fn for_each_level(query: &Query) -> Result<Vec<Query>> {
    match query.values.get(&Key::Level) {
        Some(path) if path == "-" => query.for_levels_in(
            &files::read_from("standard input", io::stdin().lock(), 0)?,
            Path::new(""),
        ),
        Some(name) if !Path::new(name).exists() && piece::piece(name, Path::new("")).is_ok() => {
            bad_input!(
                "there is no level file {}; for the piece, write --piece before it",
                quoted(name)
            )
        }
        _ => query.for_each_level(),
    }
}

pub fn run(ask: Ask, matches: &ArgMatches, console: &Console) -> std::result::Result<u8, Stop> {
    let mut query = query(ask, matches, console);
    let mut files: Vec<&String> = text(matches, "question")
        .into_iter()
        .chain(matches.get_many("files").into_iter().flatten())
        .collect();
    if Key::Of.suits(ask) && !query.values.contains_key(&Key::Of) && !files.is_empty() {
        query = query.with(Key::Of, files.remove(0));
    }
    let on_files: Vec<Query> = files
        .iter()
        .map(|&file| query.clone().with(Key::Level, file))
        .collect();
    let own = (files.is_empty() || query.values.contains_key(&Key::Level)).then_some(query);
    let queries: Vec<Query> = own.into_iter().chain(on_files).collect();
    let mut asker = Asker {
        matches,
        console,
        session: Session::new(),
        has_several: queries.len() > 1,
    };
    let mut code = 0;
    for query in &queries {
        let levels = for_each_level(query).map_or_else(
            |error| vec![Err(error)],
            |levels| levels.into_iter().map(Ok).collect(),
        );
        asker.has_several |= levels.len() > 1;
        for level in levels {
            code = code.max(
                match level.map_err(Stop::from).and_then(|level| asker.ask(level)) {
                    Err(Stop::Refused(error)) if is_set(matches, "json") => {
                        console.print(error_json(&error, None))?;
                        console.stopped(&error.into())
                    }
                    Err(refusal @ Stop::Refused(_)) => console.stopped(&refusal),
                    outcome => outcome?,
                },
            );
        }
    }
    Ok(code)
}

struct Asker<'a> {
    matches: &'a ArgMatches,
    console: &'a Console,
    session: Session,
    /// Whether each answer must name its level.
    has_several: bool,
}

impl Asker<'_> {
    fn ask(&mut self, mut query: Query) -> std::result::Result<u8, Stop> {
        let (console, is_json, is_bare) = (
            self.console,
            is_set(self.matches, "json"),
            is_set(self.matches, "value"),
        );
        let target = text(self.matches, "draw")
            .map(|path| Ok::<_, Error>((path, picture(path)?)))
            .transpose()?;
        let writes_file =
            target.is_some_and(|(path, _)| path != "-") || query.values.contains_key(&Key::Export);
        if writes_file && self.has_several {
            return Err(Error::input(
                "one file cannot hold several levels; give one level, with --pick if need be",
            )
            .into());
        }
        let write_error = Arc::new(Mutex::new(None));
        if !is_json && !is_bare {
            let (console, write_error) = (console.clone(), write_error.clone());
            query.caller.stream = Some(Arc::new(move |text| match console.write(text) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => {
                    *write_error.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
                    ControlFlow::Break(())
                }
            }));
        }
        let name = level_name(&query).filter(|_| self.has_several);
        let answer = self.session.run(&query);
        write_error
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .map_or(Ok(()), Err)?;
        let answer = answer.map_err(|error| name.iter().fold(error, Error::at))?;
        let heading = name
            .filter(|_| query.ask != Ask::Check)
            .map_or_else(String::new, |name| name + ": ");
        match () {
            () if is_json => console.print(answer.json(None))?,
            () if is_bare => console.print(answer.bare())?,
            () if query.ask == Ask::Table && answer.text.is_empty() => {}
            () if query.caller.is_terminal => {
                console.print(format_args!("{heading}{}", answer.aligned()))?
            }
            () => console.print(format_args!("{heading}{answer}"))?,
        }
        answer
            .notes
            .iter()
            .for_each(|note| console.remark("note", note));
        if is_set(self.matches, "verbose") {
            console.remark(
                "engine",
                format_args!("{}, because {}", answer.engine(), answer.why),
            );
        }
        if let Some((path, picture)) = target {
            let bytes = self
                .session
                .draw(&query, &answer, picture)
                .map_err(|error| error.at("--draw"))?;
            match path.as_str() {
                "-" => console.print(String::from_utf8_lossy(&bytes).trim_end())?,
                path => files::write(Path::new(path), &bytes)?,
            }
        }
        Ok(u8::from(!answer.holds()))
    }
}

fn level_name(query: &Query) -> Option<String> {
    let loaded = query.loaded.as_ref()?;
    let title = loaded
        .level
        .title
        .as_ref()
        .map(|title| printable(title.chars()));
    Some(loaded.number.map_or_else(
        || loaded.file.clone(),
        |number| title.unwrap_or_else(|| format!("level {number}")),
    ))
}

fn picture(path: &str) -> Result<Picture> {
    let has_colour = || anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    Ok(
        match Path::new(path)
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            None if path == "-" && has_colour() => Picture::Ansi,
            None if path == "-" => Picture::Text,
            Some("svg") => Picture::Svg,
            Some("png") => Picture::Png,
            Some("html" | "htm") => Picture::Html,
            _ => bad_input!(
                "--draw: {} is no kind of picture; end it in .svg, .png or .html, or give -",
                quoted(path)
            ),
        },
    )
}

pub fn convert(matches: &ArgMatches, console: &Console) -> std::result::Result<u8, Stop> {
    let query = query(Ask::Check, matches, console);
    let levels = for_each_level(&query)?;
    for loaded in levels.iter().filter_map(|query| query.loaded.as_ref()) {
        let mut level = (*loaded.level).clone();
        if let Some(name) = query.values.get(&Key::Piece) {
            piece::piece(name, Path::new("")).map_err(|error| error.at("--piece"))?;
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
            .map_or_else(String::new, |number| format!("# level {number}\n"));
        console.write(heading + &level_writer::text(&level))?;
    }
    if levels.len() > 1 {
        console.remark(
            "note",
            "a level file holds one level; save each on its own with --pick",
        );
    }
    Ok(0)
}
