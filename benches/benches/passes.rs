//! Each job under criterion, which says how a change moved it. One iteration is the whole corpus.

use std::time::Duration;

use beiwang_benches::{Bench, Job};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

fn passes(criterion: &mut Criterion) {
    let bench = Bench::load().expect("the corpus and the packs load");
    let mut group = criterion.benchmark_group("messages");
    group.throughput(Throughput::Elements(bench.messages.len() as u64)).sampling_mode(SamplingMode::Flat);
    group.sample_size(30).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    for job in Job::ALL {
        group.bench_function(job.name(), |bencher| bencher.iter(|| bench.pass(job, || ())));
    }
}

criterion_group!(benches, passes);
criterion_main!(benches);
