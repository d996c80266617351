//! Runs queries, keeping what the next one can use.

use std::sync::Arc;

use piecewalk_core::budget::{Budget, DEFAULT_MEMORY};
use piecewalk_core::engine::quadtree::Cache;
use piecewalk_core::error::{Error, Result, bad_input};
use piecewalk_core::model::map::Map;
use piecewalk_core::plan::{Engine, Planner};
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_text::ask::Ask;
use piecewalk_text::key::Key;
use piecewalk_text::{number, piece};
use rustc_hash::FxHashMap;

use super::job::Job;
use super::keys::Keys;
use super::{
    Answer, Picture, Query, check, count, formula, picture, reach, setup, solve, table, verify,
};

/// Answers queries one after another. It keeps compiled pieces and the quadtree's cache, which never change an answer.
///
/// ```
/// use piecewalk::{Ask, Query, Session};
///
/// let mut session = Session::new();
/// for k in [1_000_000, 1_000_000_000] {
///     let answer = session.run(&Query::new(Ask::Reach).piece("knight").set("within", k))?;
///     assert_eq!(answer.to_u128(), Some(14 * k * k - 6 * k + 5));
/// }
/// # Ok::<(), piecewalk::Error>(())
/// ```
#[derive(Default)]
pub struct Session {
    pieces: Pieces,
    cache: Cache,
}

impl Session {
    /// A session that has seen no query.
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers one query. A file with several levels needs `pick`.
    pub fn run(&mut self, query: &Query) -> std::result::Result<Answer, Error> {
        let merges = !matches!(query.ask, Ask::Verify | Ask::Check);
        self.with_job(query, merges, |job, planner| {
            let mut answer = match query.ask {
                Ask::Solve => solve::answer(job, planner),
                Ask::Reach => reach::answer(job, planner),
                Ask::Distances => reach::distances(job, planner),
                Ask::Count => count::answer(job, planner),
                Ask::Verify => verify::answer(job, planner),
                Ask::Table => table::answer(job, planner),
                Ask::Formula => formula::answer(job, planner),
                Ask::Check => check::answer(job, planner),
            }?;
            answer.notes.extend(end_pose_note(job));
            Ok(answer)
        })
    }

    /// Draws the answer that this query was given: its route, the squares reached, or the distances.
    pub fn draw(
        &mut self,
        query: &Query,
        answer: &Answer,
        picture: Picture,
    ) -> std::result::Result<Vec<u8>, Error> {
        self.with_job(query, false, |job, planner| {
            picture::draw(job, planner, answer, picture)
        })
    }

    fn with_job<T>(
        &mut self,
        query: &Query,
        merges: bool,
        work: impl FnOnce(&Job, &mut Planner) -> Result<T>,
    ) -> Result<T> {
        let is_unread = query.loaded.is_none() && query.values.contains_key(&Key::Level);
        let levels = if is_unread {
            query.for_each_level()?
        } else {
            Vec::new()
        };
        if levels.len() > 1 {
            bad_input!(
                "the file has {} levels; choose one with `pick`, from 1",
                levels.len()
            );
        }
        let keys = Keys::new(levels.first().unwrap_or(query))?;
        let memory = keys
            .read(Key::MaxMemory, number::bytes)?
            .unwrap_or(DEFAULT_MEMORY);
        let memory = memory.min(query.caller.memory_cap.unwrap_or(memory));
        let budget = Budget::new(
            keys.read(Key::Timeout, number::seconds)?.flatten(),
            memory,
            query.caller.watcher.clone(),
        );
        let engine = keys
            .read(Key::Engine, Engine::named)?
            .unwrap_or(Engine::Auto);
        let job = Job::new(keys, &mut self.pieces, merges)?;
        let outcome = work(
            &job,
            &mut Planner {
                cache: &mut self.cache,
                budget: &budget,
                engine,
            },
        );
        self.cache.trim(memory);
        outcome
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}

/// Tells a person of a default that is easy to miss.
fn end_pose_note(job: &Job) -> Option<String> {
    let (piece, keys) = (&job.piece.setup.piece, &job.keys);
    let is_default = piece.ends_as_written
        && piece.poses.len() > 1
        && keys.text(Key::EndPose).is_none()
        && !keys.flag(Key::States);
    let lies = piece.poses[0].tags.iter().any(|tag| tag == "lying");
    (is_default && lies).then(|| {
        let (name, flag) = (&piece.poses[0].name, keys.label(Key::EndPose));
        format!(
            "this block is written lying, so it starts and ends as {name}; write its longest side last, or give {flag}"
        )
    })
}

/// The text of the keys that made a piece, whether it makes a round trip, and whether its poses are merged.
type Recipe = ([Option<String>; setup::KEYS.len()], bool, bool);

#[derive(Default)]
pub struct Pieces(FxHashMap<Recipe, Arc<Compiled>>);

impl Pieces {
    pub fn compiled(
        &mut self,
        keys: &Keys,
        map: Option<&Map>,
        round_trip: bool,
        merges: bool,
    ) -> Result<Arc<Compiled>> {
        let compile = || {
            Ok(Arc::new(Compiled::new(
                setup::setup(keys, map, round_trip)?,
                merges,
            )))
        };
        let is_long = |key: &Key| keys.text(*key).is_some_and(|text| text.len() > 1000);
        if map.is_some_and(|map| map.kinds.len() > 1)
            || keys.text(Key::Piece).is_some_and(piece::is_file)
            || setup::KEYS.iter().any(is_long)
        {
            return compile();
        }
        let key = (
            setup::KEYS.map(|key| keys.text(key).map(String::from)),
            round_trip,
            merges,
        );
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        if self.0.len() == 256 {
            self.0.clear();
        }
        Ok(self.0.entry(key).insert_entry(compile()?).get().clone())
    }
}
