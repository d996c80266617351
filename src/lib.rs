//! Exact answers about how a piece moves on a grid: the fewest moves, how many routes, how many squares it reaches.
//!
//! Pieces are rolling blocks, dice and chess pieces. Boards run from a drawn puzzle level to 10^18 a side.
//! Build a [`Query`] and run it; a [`Session`] runs many. The keys are those of the command line.
//! A program that holds values instead of text uses [`game`].
//!
//! ```
//! use piecewalk::{Ask, Query};
//!
//! let answer = Query::new(Ask::Solve)
//!     .piece("block:1x1x3")
//!     .board("1e18x1e18")
//!     .start(4, 5)
//!     .goal(777_777_777_777_777_777, 123_456_789_012_345_678)
//!     .run()?;
//! assert_eq!(answer.to_u128(), Some(450_617_283_395_061_724));
//! # Ok::<(), piecewalk::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod classic;
#[cfg(feature = "cli")]
pub mod cli;
mod files;
pub mod game;
mod limits;
mod lock;
mod query;
mod save;

pub use piecewalk_core::budget::Progress;
pub use piecewalk_core::error::ErrorKind;
pub use piecewalk_text::ask::Ask;
pub use piecewalk_text::public_error::Error;
pub use query::{Answer, Map, Number, Picture, Query, Session};
