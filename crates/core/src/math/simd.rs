//! Which vector instructions the engines use. Answers never depend on it.

use std::sync::OnceLock;

use fearless_simd::Level;

/// Every path that this processor can run, by name, the best first.
pub fn paths() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let wider = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let wider = [("native", Some(best))];
    let wider = wider
        .into_iter()
        .filter_map(|(name, level)| Some((name, level?)));
    wider.chain([("portable", Level::baseline())]).collect()
}

static CHOSEN: OnceLock<(&str, Level)> = OnceLock::new();

/// Picks a path by name, for measuring. `false` if this processor lacks it, or another is in use.
pub fn choose(name: &str) -> bool {
    let path = paths().into_iter().find(|(known, _)| *known == name);
    path.is_some_and(|path| CHOSEN.get_or_init(|| path).0 == name)
}

/// The path in use, with its name: the best one, unless another was chosen first.
pub fn path() -> (&'static str, Level) {
    *CHOSEN.get_or_init(|| paths()[0])
}

pub fn level() -> Level {
    path().1
}
