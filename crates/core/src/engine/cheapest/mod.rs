//! Searches of whole boards: cheapest first, from every start, and for one exact length.
