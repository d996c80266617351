//! Which vector instructions the engines use. Answers never depend on it.

use std::sync::OnceLock;

use fearless_simd::Level;

/// Every path that this processor can run, by name, the best first.
pub fn paths() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let wider = [("avx512", best.as_avx512().map(Level::Avx512)), ("avx2", best.as_avx2().map(Level::Avx2))];
    #[cfg(not(target_arch = "x86_64"))]
    let wider = [("native", Some(best))];
    let wider = wider.into_iter().filter_map(|(name, level)| Some((name, level?)));
    wider.chain([("portable", Level::baseline())]).collect()
}

/// The best path, or the one that `PIECEWALK_SIMD` names, for measuring.
pub fn level() -> Level {
    static CHOSEN: OnceLock<Level> = OnceLock::new();
    *CHOSEN.get_or_init(|| {
        let (paths, wanted) = (paths(), std::env::var("PIECEWALK_SIMD").unwrap_or_default());
        paths.iter().find(|(name, _)| *name == wanted).unwrap_or(&paths[0]).1
    })
}
