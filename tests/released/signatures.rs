//! The type of every public item. A change to one stops this file from compiling.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use piecewalk::{
    Answer, Ask, Error, ErrorKind, Map, Number, Picture, Progress, Query, Session, classic,
};

type Outcome<T> = Result<T, Error>;
type Square = (u64, u64);
type Rows = Vec<Vec<Option<u64>>>;

/// Compiles only if the type has all these traits.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: Debug + Send + Sync + Unpin + 'static + $($bounds)+>() {}
        check::<$type>();
    }};
}

#[test]
fn types_keep_their_traits() {
    implements!(Answer: Clone + Display + UnwindSafe + RefUnwindSafe);
    implements!(Ask: Copy + Eq + Hash + FromStr<Err = Error> + UnwindSafe + RefUnwindSafe);
    implements!(Error: Clone + Eq + std::error::Error + UnwindSafe + RefUnwindSafe);
    implements!(ErrorKind: Copy + Eq + UnwindSafe + RefUnwindSafe);
    implements!(Map: Clone + FromStr<Err = Error> + UnwindSafe + RefUnwindSafe);
    implements!(Number: Clone + Ord + Hash + Display + From<u128> + UnwindSafe + RefUnwindSafe);
    implements!(Picture: Copy + Eq + UnwindSafe + RefUnwindSafe);
    implements!(Progress: Copy + UnwindSafe + RefUnwindSafe);
    implements!(Query: Clone);
    implements!(Session: Default + UnwindSafe + RefUnwindSafe);
}

#[test]
fn queries_and_sessions_keep_their_methods() {
    let _: fn(Ask) -> Query = Query::new;
    let _: fn(&str) -> Outcome<Query> = Query::from_json;
    let _: fn(Query, &str) -> Query = Query::piece;
    let _: fn(Query, &str) -> Query = Query::board;
    let _: fn(Query, &Map) -> Query = Query::map;
    let _: fn(Query, i64, i64) -> Query = Query::start;
    let _: fn(Query, i64, i64) -> Query = Query::goal;
    let _: fn(&Query) -> Outcome<Answer> = Query::run;
    let _: fn() -> Session = Session::new;
    let _: fn(&mut Session, &Query) -> Outcome<Answer> = Session::run;
    let _: fn(&mut Session, &Query, &Answer, Picture) -> Outcome<Vec<u8>> = Session::draw;
}

#[test]
fn generic_methods_ask_no_more_of_their_arguments() {
    fn build(
        value: impl Display,
        squares: impl IntoIterator<Item = (i64, i64)>,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Query {
        Query::new(Ask::Reach)
            .set("within", value)
            .blocked(squares)
            .watch(watcher)
    }
    let _ = build(1, [(1, 1)], |_| ControlFlow::Continue(()));
}

#[test]
fn answers_keep_their_methods() {
    let _: fn(&Answer) -> Option<&Number> = Answer::value;
    let _: fn(&Answer) -> Option<u128> = Answer::to_u128;
    let _: fn(&Answer) -> Option<&str> = Answer::route;
    let _: fn(&Answer) -> Option<&str> = Answer::reason;
    let _: fn(&Answer) -> Option<Rows> = Answer::distances;
    let _: fn(&Answer) -> Option<&[Option<Number>]> = Answer::entries;
    let _: fn(&Answer) -> bool = Answer::holds;
    let _: fn(&Answer) -> &str = Answer::engine;
    let _: fn(&Answer) -> String = Answer::to_json;
    let _: fn(&Number) -> Option<u128> = Number::to_u128;
    let _: fn(&Number) -> Vec<u8> = Number::to_le_bytes;
    let _: fn(&Error) -> ErrorKind = Error::kind;
}

#[test]
fn progress_keeps_its_fields() {
    let _: fn(Progress) -> &'static str = |progress| progress.stage;
    let _: fn(Progress) -> u64 = |progress| progress.done;
    let _: fn(Progress) -> Option<u64> = |progress| progress.total;
}

#[test]
fn the_founding_problems_keep_their_arguments() {
    let _: fn(u64, u64, Square, Square) -> Outcome<Option<u64>> = classic::min_moves;
    let _: fn(u64, u64) -> Outcome<u64> = classic::the_count;
    let _: fn(u64, u64, Square, u64) -> Outcome<u128> = classic::bishop_reach;
}
