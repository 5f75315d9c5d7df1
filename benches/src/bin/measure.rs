//! Prints the Rust figures as JSON. The jobs take turns, so that a slow spell of the machine hits them all.
//!
//! `measure dictionary` prints only the seconds that `Jieba::new()` takes in a fresh process.
//! `measure start` prints only the seconds to a fresh process's first turn.
//! `measure JOB` prints only that job's microseconds, which suits a profiler.

use std::time::Instant;

use beiwang::{Memory, Options, Settings};
use beiwang_benches::{Bench, Job, Result};
use serde_json::json;

const ROUNDS: usize = 21;
/// A short corpus is read again until a round has this many messages.
const MESSAGES_A_ROUND: usize = 10_000;

fn main() -> Result<()> {
    let asked = std::env::args().nth(1);
    if asked.as_deref() == Some("dictionary") {
        let started = Instant::now();
        let _jieba = std::hint::black_box(jieba_rs::Jieba::new());
        println!("{}", started.elapsed().as_secs_f64());
        return Ok(());
    }
    if asked.as_deref() == Some("start") {
        let started = Instant::now();
        let memory = Memory::new(Settings::default())?;
        memory.observe("first", "我的预算是5000元", &Options::default())?;
        println!("{}", started.elapsed().as_secs_f64());
        return Ok(());
    }
    let bench = Bench::load()?;
    if let Some(name) = asked {
        let job = Job::ALL.into_iter().find(|job| job.name() == name).ok_or("there is no job of that name")?;
        let mut means: Vec<f64> = (0..ROUNDS).map(|_| mean(&bench, job, 1)).collect();
        println!("{}", quantile(&mut means, 0.5));
        return Ok(());
    }
    let (mut means, mut speedups) = (Job::ALL.map(|_| Vec::new()), Vec::new());
    for _ in 0..ROUNDS {
        for (job, means) in Job::ALL.into_iter().zip(&mut means) {
            means.push(mean(&bench, job, 1));
        }
        speedups.push(mean(&bench, Job::Turn, 1) / mean(&bench, Job::Turn, 2));
    }
    let mut figures = json!({ "two_threads": quantile(&mut speedups, 0.5) });
    for (job, mut means) in Job::ALL.into_iter().zip(means) {
        let mut each = latencies(&bench, job);
        let (mean, p50, p99) = (quantile(&mut means, 0.5), quantile(&mut each, 0.5), quantile(&mut each, 0.99));
        figures[job.name()] = json!({ "mean": mean, "p50": p50, "p99": p99 });
    }
    println!("{figures}");
    Ok(())
}

fn passes(bench: &Bench) -> usize {
    MESSAGES_A_ROUND.div_ceil(bench.messages.len())
}

/// The wall-clock microseconds a message, when each of `threads` reads a round of its own.
fn mean(bench: &Bench, job: Job, threads: usize) -> f64 {
    let started = Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| (0..passes(bench)).for_each(|_| bench.pass(job, || ())));
        }
    });
    started.elapsed().as_secs_f64() * 1e6 / (threads * passes(bench) * bench.messages.len()) as f64
}

/// The microseconds that each message of a round takes, one reading of the clock included.
fn latencies(bench: &Bench, job: Job) -> Vec<f64> {
    let mut marks = Vec::with_capacity(passes(bench) * bench.messages.len() + 1);
    marks.push(Instant::now());
    (0..passes(bench)).for_each(|_| bench.pass(job, || marks.push(Instant::now())));
    marks.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64() * 1e6).collect()
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}
