//! The textbook searches of a numbered graph, which the engines share.

pub mod bellman_ford;
pub mod buckets;
pub mod dijkstra;
pub mod queue;
