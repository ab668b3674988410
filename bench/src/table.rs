//! Timing, and the table's rows.

use std::time::Instant;

use crate::Result;

/// What a ratio must reach.
#[derive(Clone, Copy)]
pub enum Goal {
    /// No more than this many times the other.
    Within(f64),
    /// At least this many times faster than the other.
    Faster(f64),
}

/// How many seconds `work` takes. What it returns is dropped afterwards.
pub fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    let _made = work()?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn median(runs: usize, mut sample: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut samples = (0..runs).map(|_| sample()).collect::<Result<Vec<_>>>()?;
    samples.sort_by(f64::total_cmp);
    Ok(*samples.get(runs / 2).ok_or("nothing was measured")?)
}

/// The medians of several things that are measured in turn, so that a slow spell falls on each alike.
pub fn medians<const N: usize>(
    runs: usize,
    mut sample: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let samples = (0..runs).map(|_| sample()).collect::<Result<Vec<_>>>()?;
    let mut found = [0.0; N];
    for (at, found) in found.iter_mut().enumerate() {
        let mut column = samples.iter().map(|sample| sample[at]);
        *found = median(runs, || Ok(column.next().unwrap_or_default()))?;
    }
    Ok(found)
}

pub fn head() {
    println!("| Work | Dunlin | Compared with | | Ratio | Goal | Met |");
    println!("|---|---|---|---|---|---|---|");
}

/// A row of two times, in seconds.
pub fn times(work: &str, ours: f64, (peer, theirs): (&str, f64), goal: Goal) {
    let show = |seconds: f64| match seconds {
        1.0.. => format!("{seconds:.2} s"),
        0.01.. => format!("{:.0} ms", seconds * 1e3),
        0.001.. => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{:.0} µs", seconds * 1e6),
    };
    row(work, ours, (peer, theirs), goal, show);
}

/// A row of something that must not happen at all.
pub fn never(work: &str, count: u64) {
    let met = if count == 0 { "yes" } else { "**no**" };
    println!("| {work} | {count} | | | | none | {met} |");
}

/// Stands for the rows that a group has not come to.
pub fn skipped(group: &str, cause: &str) {
    let cause = cause.trim().replace(['\n', '|'], " ");
    println!("| The group `{group}` stopped: {cause} | | | | | | **not measured** |");
}

/// A row of two sizes, in bytes.
pub fn sizes(work: &str, ours: f64, peer: (&str, f64), goal: Goal) {
    row(work, ours, peer, goal, |bytes| {
        format!("{:.0} MB", bytes / 1e6)
    });
}

fn row(work: &str, ours: f64, (peer, theirs): (&str, f64), goal: Goal, show: fn(f64) -> String) {
    let (ratio, goal, met) = match goal {
        Goal::Within(most) => (
            format!("{:.2}×", ours / theirs),
            format!("within {most}×"),
            ours <= theirs * most,
        ),
        Goal::Faster(least) => (
            if ours > theirs {
                format!("{:.1}× slower", ours / theirs)
            } else {
                format!("{:.1}× faster", theirs / ours)
            },
            format!("{least}× faster"),
            ours * least <= theirs,
        ),
    };
    let (ours, theirs, met) = (show(ours), show(theirs), if met { "yes" } else { "**no**" });
    println!("| {work} | {ours} | {peer} | {theirs} | {ratio} | {goal} | {met} |");
}
