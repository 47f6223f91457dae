//! `make bench`: the figures of docs/performance.md. Arguments name the parts to run; none runs them all.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod chart;
mod cost;
mod counting;
mod durability;
mod growth;
mod hosting;
mod lambda;
mod local;
mod outages;
mod overload;
mod queues;
mod report;
mod scheduler;
mod sink;
mod throttling;
mod tls;

use tokio::runtime::Builder;

use report::Report;

type Part = (&'static str, fn(&mut Report));

const PARTS: [Part; 26] = [
    ("lateness", |report| timed(local::lateness(report))),
    ("burst", |report| timed(local::burst(report))),
    ("fairness", |report| timed(local::fairness(report))),
    ("scale", |report| timed(local::scale(report))),
    ("lambda", |report| timed(lambda::measure(report))),
    ("poller", |report| paused(cost::poller(report))),
    ("cost", |report| paused(cost::workloads(report))),
    ("counts", |report| timed(counting::locally(report))),
    ("aws-counts", |report| paused(counting::on_aws(report))),
    ("aws-lateness", |report| paused(cost::lateness(report))),
    ("throttling", |report| paused(throttling::bursts(report))),
    ("outage", |report| paused(outages::one_receiver(report))),
    ("many-outages", |report| paused(outages::many_receivers(report))),
    ("order", |report| timed(queues::order(report))),
    ("pause", |report| timed(queues::pause(report))),
    ("aws-queues", |report| paused(queues::on_aws(report))),
    ("neighbours", |report| timed(outages::neighbours(report))),
    ("accounts", |report| paused(hosting::many_accounts(report))),
    ("erasure", |report| timed(hosting::erasure(report))),
    ("hanging", |report| timed(overload::hanging(report))),
    ("fan-out", |report| timed(overload::fan_out(report))),
    ("stalls", |report| timed(overload::stalls(report))),
    ("million", |report| timed(growth::million(report))),
    ("disk", |report| timed(growth::disk(report))),
    ("kills", |report| timed(durability::kills(report))),
    ("backup", |report| timed(durability::backup(report))),
];

/// On one thread, so that the receiver leaves the other cores to what is measured.
fn timed(part: impl Future<Output = ()>) {
    Builder::new_current_thread().enable_all().build().unwrap().block_on(part);
}

fn paused(part: impl Future<Output = ()>) {
    Builder::new_current_thread().enable_all().start_paused(true).build().unwrap().block_on(part);
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("there is no part `{unknown}`; choose among {}", names.join(", "));
        std::process::exit(2);
    }
    rlimit::increase_nofile_limit(16_384).unwrap();
    let mut report = Report::default();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            let started = std::time::Instant::now();
            part(&mut report);
            eprintln!("{name} took {:.0} s", started.elapsed().as_secs_f64());
        }
    }
    report.print();
}
