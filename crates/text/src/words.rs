//! Pieces of messages.

/// The user's text in backticks, cut short and with control characters escaped.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let more = if text.chars().nth(SHOWN).is_some() {
        "…"
    } else {
        ""
    };
    format!("`{}{more}`", printable(text.chars().take(SHOWN)))
}

/// Text that cannot steer a terminal.
pub fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    })
    .collect()
}

/// "did you mean `x`? " for the candidate nearest to a mistyped word, or nothing if none is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate))
        .filter(|&(distance, candidate)| distance <= 2.max(candidate.len() * 2 / 3))
        .min_by_key(|&(distance, _)| distance)
        .map_or_else(String::new, |(_, candidate)| {
            format!("did you mean `{candidate}`? ")
        })
}

/// "1 move", "2 moves".
pub fn counted(number: impl std::fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
