//! The real binary on the real clock, beside the peer.

use std::iter::repeat_n;
use std::time::Duration;

use ringback_core::time::{HOUR, Instant, SECOND};
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::json;

use crate::chart;
use crate::report::{Report, Sample, peak_megabytes};
use crate::scheduler::{BullMq, Scheduler, ringback};
use crate::sink::Sink;

const BURST: usize = 5000;

fn two_hundred_a_second(from: Instant, seconds: u32) -> impl Iterator<Item = Instant> {
    (0..200 * seconds).map(move |number| from + Duration::from_millis(5) * number)
}

/// Creates jobs from `lead` ahead on. Returns how long that took, and how late each came.
async fn round<D: Iterator<Item = Instant>>(
    scheduler: &mut impl Scheduler,
    sink: &Sink,
    lead: Duration,
    dues: impl Fn(Instant) -> D,
) -> (Duration, Vec<f64>) {
    let first = SystemClock.real() + lead;
    let created_in = scheduler.add_all(sink.batches(dues(first))).await;
    if SystemClock.real() > first {
        eprintln!("creating took {created_in:?} and ran into the first call, so this round is too slow");
    }
    (created_in, sink.collect(dues(first).count()).await)
}

pub async fn lateness(report: &mut Report) {
    let sink = Sink::start(None);
    let mut ringback = ringback().await;
    let mut peer = BullMq::start().await;
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    let dues = |from| two_hundred_a_second(from, 10);
    for _ in 0..3 {
        ours.extend(round(&mut ringback, &sink, SECOND * 2, dues).await.1);
        theirs.extend(round(&mut peer, &sink, SECOND * 2, dues).await.1);
    }
    let ours = Sample::from_iter(ours);
    let theirs = Sample::from_iter(theirs);
    let describe = |late: &Sample| {
        let [least, median, p99, most] = [0.0, 0.5, 0.99, 1.0].map(|share| late.at(share));
        format!("p99 {p99:.1} ms (least {least:.1}, median {median:.1}, most {most:.1})")
    };
    let ratio = ours.at(0.99) / theirs.at(0.99);
    report.row(
        "Lateness at 200 callbacks a second",
        "never early; p99 at most 0.25 × BullMQ's",
        format!("{ratio:.2} ×: {} against {}", describe(&ours), describe(&theirs)),
        ours.at(0.0) >= 0.0 && ratio <= 0.25,
    );
    report
        .notes
        .push(format!("The chart is in {}.", chart::draw([("Ringback", &ours), ("BullMQ", &theirs)])));
}

/// The two take turns. Each first has a round that is not counted, in which Node compiles its hot code.
pub async fn burst(report: &mut Report) {
    let sink = Sink::start(None);
    let mut ringback = ringback().await;
    let mut peer = BullMq::start().await;
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    let dues = |due| repeat_n(due, BURST);
    for _ in 0..10 {
        ours.push(round(&mut ringback, &sink, SECOND * 3, dues).await);
        theirs.push(round(&mut peer, &sink, SECOND * 3, dues).await);
    }
    let rates = |rounds: &[(Duration, Vec<f64>)]| -> Sample {
        rounds[1..].iter().map(|(_, late)| BURST as f64 * 1000.0 / late[BURST - 1]).collect()
    };
    let rate = rates(&ours);
    let peer_rate = rates(&theirs);
    let ratio = rate.median() / peer_rate.median();
    report.row(
        "5,000 due at one instant",
        "at least 1.0 × BullMQ's rate; no loss, no duplicate",
        format!("{ratio:.2} ×: {} a second against {}; each came once", rate.spread(0), peer_rate.spread(0)),
        ratio >= 1.0,
    );
    let creation: Sample = ours.iter().map(|(took, _)| took.as_secs_f64()).collect();
    report.row(
        "Creating those 5,000 by batch, synced",
        "within 5 s",
        format!("{} s", creation.spread(2)),
        creation.at(1.0) <= 5.0,
    );
}

/// The healthy receiver's calls start at the very instant that the 500 are due.
pub async fn fairness(report: &mut Report) {
    let healthy = Sink::start(None);
    let hanging = Sink::start(Some(HOUR));
    let mut ringback = ringback().await;
    let due = SystemClock.real() + SECOND * 2;
    ringback.add_all(hanging.batches(repeat_n(due, 500))).await;
    ringback.add_all(healthy.batches(two_hundred_a_second(due, 5))).await;
    let late = Sample::from_iter(healthy.collect(1000).await);
    assert_eq!(hanging.count(), 500, "all of them hang");
    report.row(
        "A healthy receiver while 500 calls to another hang",
        "under 250 ms late",
        format!("at most {:.0} ms, median {:.1}", late.at(1.0), late.median()),
        late.at(1.0) < 250.0,
    );
}

struct Scale {
    page_ms: f64,
    drain_seconds: f64,
    megabytes: f64,
}

async fn with_waiting(jobs: usize) -> Scale {
    let sink = Sink::start(None);
    let mut ringback = ringback().await;
    let due = SystemClock.real() + HOUR;
    ringback.add_all(sink.batches(repeat_n(due, jobs))).await;
    let mut pages = Vec::new();
    for _ in 0..101 {
        let started = std::time::Instant::now();
        ringback.get("/scheduled-jobs?limit=50").await.is(200);
        pages.push(started.elapsed().as_secs_f64() * 1000.0);
    }
    // The clock jumps to their instant, so the time includes the tick that finds them.
    let ahead_ms = due.since(SystemClock.real()).as_secs_f64() * 1000.0;
    ringback.post("/dev/clock", json!({"toUtc": due.to_string()})).await.is(200);
    let drain_seconds = (sink.collect(jobs).await[jobs - 1] + ahead_ms) / 1000.0;
    Scale {
        page_ms: Sample::from_iter(pages).median(),
        drain_seconds,
        megabytes: peak_megabytes(ringback.child.id().unwrap()),
    }
}

pub async fn scale(report: &mut Report) {
    let few = with_waiting(10_000).await;
    let many = with_waiting(100_000).await;
    report.row(
        "One list page of 50, with 10,000 and 100,000 waiting",
        "at most a quarter slower with more",
        format!("{:.1} and {:.1} ms", few.page_ms, many.page_ms),
        many.page_ms <= few.page_ms * 1.25,
    );
    report.row(
        "10,000 and 100,000 due at once, delivered locally",
        "linear, within a quarter; under 200 MB",
        format!(
            "{:.1} and {:.1} s; {:.0} and {:.0} MB",
            few.drain_seconds, many.drain_seconds, few.megabytes, many.megabytes
        ),
        many.drain_seconds <= few.drain_seconds * 12.5 && many.megabytes < 200.0,
    );
}
