//! Timing, and the Markdown table that the benchmark prints.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// What a job should reach, relative to its alternative.
#[derive(Clone, Copy)]
pub enum Goal {
    /// At least this many times as fast.
    Faster(f64),
    /// At most this many times as long.
    Within(f64),
}

pub struct Table(());

impl Table {
    pub fn start() -> Self {
        println!("| Job | previewgen | Against | Its time | Ratio | Goal |");
        println!("|---|---|---|---|---|---|");
        Self(())
    }

    pub fn row(&mut self, job: &str, ours: Duration, against: &str, theirs: Duration, goal: Goal) {
        let share = ours.div_duration_f64(theirs);
        let (ratio, target, met) = match goal {
            Goal::Faster(times) => (
                format!("{:.1}× as fast", 1.0 / share),
                format!("≥ {times}×"),
                share * times <= 1.0,
            ),
            Goal::Within(times) => {
                (format!("{share:.2}× as long"), format!("≤ {times}×"), share <= times)
            }
        };
        let verdict = if met { "" } else { ", **missed**" };
        let (ours, theirs) = (show(ours), show(theirs));
        println!("| {job} | {ours} | {against} | {theirs} | {ratio} | {target}{verdict} |");
    }

    /// A row for a figure that has no alternative, such as memory.
    pub fn figure(&mut self, job: &str, value: &str, goal: &str) {
        println!("| {job} | {value} | | | | {goal} |");
    }
}

fn show(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.1.. => format!("{:.0} ms", seconds * 1e3),
        seconds @ ..0.001 => format!("{:.2} ms", seconds * 1e3),
        seconds => format!("{:.1} ms", seconds * 1e3),
    }
}

/// How long a command takes. It must succeed.
pub fn time(command: &mut Command) -> Duration {
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let start = Instant::now();
    let output = command.output().unwrap();
    let elapsed = start.elapsed();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    elapsed
}

/// Runs the jobs in turn, `rounds` times, and gives each one's median. A job prepares itself,
/// then returns the time of the part that counts.
pub fn medians<const N: usize>(
    rounds: usize,
    mut jobs: [&mut dyn FnMut() -> Duration; N],
) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            times.push(job());
        }
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    })
}

/// The peak of a command's own heap and stacks in MB, sampled from `/proc` as it runs. Mapped
/// files and child processes do not count.
pub fn peak_heap_mb(command: &mut Command) -> u64 {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let status_file = format!("/proc/{}/status", child.id());
    let mut peak_kb = 0;
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            assert!(status.success(), "{command:?} failed");
            return u64::div_ceil(peak_kb, 1024);
        }
        let status = std::fs::read_to_string(&status_file).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
        let kb = line.and_then(|line| line.trim().trim_end_matches(" kB").parse().ok());
        peak_kb = peak_kb.max(kb.unwrap_or(0));
        std::thread::sleep(Duration::from_micros(200));
    }
}
