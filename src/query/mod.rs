//! From a query as typed to its answer.

mod answer;
mod check;
mod count;
mod expectation;
mod formula;
mod job;
mod json;
mod keys;
mod map;
mod number;
mod picture;
mod reach;
mod session;
mod setup;
mod solve;
mod table;
mod typed;
mod values;
mod verify;

pub use self::answer::Answer;
pub use self::map::Map;
pub use self::number::Number;
pub use self::picture::Picture;
pub use self::session::Session;
pub use self::typed::Query;
