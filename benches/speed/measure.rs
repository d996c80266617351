//! Times, peak memory, and table rows.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use piecewalk::{Answer, Query};

const PROBE: &str = "PIECEWALK_BENCH_PROBE";

/// The result, and the least time in seconds of as many runs as fit in a second: at least 3, unless one takes 2 s.
pub fn timed<T>(mut work: impl FnMut() -> T) -> (T, f64) {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    for runs in 1.. {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        best = best.min(start.elapsed());
        if best > Duration::from_secs(2) || runs >= 3 && began.elapsed() > Duration::from_secs(1) {
            return (result, best.as_secs_f64());
        }
    }
    unreachable!()
}

/// The least seconds of each of two timings. They take turns, so that a busy spell slows both.
pub fn in_turns(mut one: impl FnMut() -> f64, mut other: impl FnMut() -> f64) -> [f64; 2] {
    let turn = |[a, b]: [f64; 2], _| [a.min(one()), b.min(other())];
    (0..3).fold([f64::MAX; 2], turn)
}

/// A query from a cold cache.
pub fn answered(json: &str) -> (Answer, f64) {
    let query = Query::from_json(json).unwrap();
    timed(|| query.run().unwrap())
}

/// The bytes that a query adds to the peak resident memory of a fresh process. Linux only.
pub fn peak_bytes(json: &str) -> Option<f64> {
    let mut probe = Command::new(std::env::current_exe().ok()?);
    let mut child = probe
        .env(PROBE, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    child.stdin.take()?.write_all(json.as_bytes()).ok()?;
    String::from_utf8(child.wait_with_output().ok()?.stdout)
        .ok()?
        .trim()
        .parse()
        .ok()
}

pub fn serve_memory_probe() {
    let peak = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    };
    if std::env::var_os(PROBE).is_some() {
        let mut json = String::new();
        std::io::stdin().read_to_string(&mut json).unwrap();
        let before = peak();
        Query::from_json(&json).unwrap().run().unwrap();
        if let Some((before, after)) = before.zip(peak()) {
            println!("{}", (after - before) * 1024);
        }
        std::process::exit(0);
    }
}

pub fn heading(columns: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

pub fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// Two or three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = [10.0, 1.0, 0.1, 0.01]
        .iter()
        .filter(|&&bound| value < bound)
        .count();
    format!("{value:.decimals$}")
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", figure(seconds * 1e6)),
        ..1.0 => format!("{} ms", figure(seconds * 1e3)),
        _ => format!("{} s", figure(seconds)),
    }
}

fn judged(value: f64, unit: &str, target: f64, is_met: bool) -> String {
    format!(
        "{}{unit} ({}{target}{unit})",
        figure(value),
        if is_met { "" } else { "**misses** " }
    )
}

/// A figure with its target in brackets.
pub fn at_least(value: f64, unit: &str, target: f64) -> String {
    judged(value, unit, target, value >= target)
}

pub fn at_most(value: f64, unit: &str, target: f64) -> String {
    judged(value, unit, target, value <= target)
}

/// Peak memory in units of `bytes`, against a target.
pub fn memory(json: &str, bytes: f64, unit: &str, target: f64) -> String {
    peak_bytes(json).map_or("not measured".into(), |peak| {
        at_most(peak / bytes, unit, target)
    })
}
