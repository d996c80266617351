//! Counts routes, exactly or modulo any number. A route is its sequence of states.

mod effort;
mod funnel;
pub mod generating;
pub mod ring;
pub mod shortest;
