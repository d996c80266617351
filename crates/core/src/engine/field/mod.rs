//! The folded field: the least cost to every square of an endless board, with its proof.
