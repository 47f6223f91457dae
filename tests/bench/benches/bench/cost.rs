//! The counted workloads at full size.

use std::time::Duration;

use ringback_bench::queues::QueueKind;
use ringback_bench::workloads::{self, Flow, Waiting};
use ringback_bench::*;
use ringback_core::time::{MINUTE, SECOND};

use crate::report::Report;

fn wakes(usage: &Usage) -> f64 {
    usage.wakes / usage.attempts
}

pub fn reads(usage: &Usage) -> String {
    format!("{} requests, {} rows, {} units", usage.storage_requests, usage.rows_queried, usage.read_units)
}

pub async fn workloads(report: &mut Report) {
    let steady = Flow::STEADY;
    let idle = workloads::idle().await;
    let usual = steady.count().await;
    let hourly_burst = 10_000;
    let named = [
        ("steady", 100.0, usual.clone()),
        ("steady, with `Idempotency-Key`", 100.0, Flow { keyed: true, ..steady }.count().await),
        ("steady, due at once", 100.0, Flow { delay_seconds: 0, ..steady }.count().await),
        ("steady, a minute ahead", 100.0, Flow { delay_seconds: 60, ..steady }.count().await),
        ("with retries", 100.0, Flow { flaky: true, ..steady }.count().await),
        ("64 KiB payloads", 100.0, Flow { jobs: 1000, payload_bytes: 65_536, ..steady }.count().await),
        (
            "64 KiB payloads, a day ahead",
            100.0,
            Flow { jobs: 1000, payload_bytes: 65_536, delay_seconds: 86_400, ..steady }.count().await,
        ),
        ("sparse", 1.0 / 60.0, Flow { jobs: 60, per_second: 1.0 / 60.0, ..steady }.count().await),
        ("bursty", hourly_burst as f64 / 3600.0, workloads::burst(hourly_burst).await),
        ("recurring", 1000.0 / 60.0, workloads::recurring(1000, 5).await),
    ];

    let units = usual.write_units_a_job();
    report.row(
        "Write units from creation to `Done`, with indexes and without history",
        "at most 8",
        format!("{units:.2}"),
        units <= MAX_WRITE_UNITS,
    );
    let backlog = Flow { jobs: 12_000, per_second: 20.0, delay_seconds: 0, stall: MINUTE * 10, ..steady };
    let in_backlog = wakes(&backlog.count().await);
    let worst = named.iter().map(|(.., usage)| wakes(usage)).fold(0.0, f64::max);
    report.row(
        "Wake-ups for each attempt",
        "at most 1.2",
        format!("{worst:.2} in the worst workload, {in_backlog:.2} in a ten-minute backlog"),
        worst.max(in_backlog) <= MAX_WAKES,
    );
    let a_million = prices::all_in(&usual, &idle, 100.0);
    let idle_month = prices::idle_month(&idle);
    report.row(
        "Modelled AWS cost, steady and idle",
        "at most $8 a million, and $5 a month",
        format!("${a_million:.2} a million, and ${idle_month:.2} a month"),
        a_million <= MAX_DOLLARS_A_MILLION && idle_month <= MAX_IDLE_DOLLARS,
    );
    let dollars = |usage| prices::a_million(usage, &idle).iter().sum::<f64>();
    for (name, _, usage) in named.iter().filter(|(name, ..)| !matches!(*name, "steady" | "sparse")) {
        let most = if name.contains("KiB") { MAX_DOLLARS_IF_LARGE } else { MAX_DOLLARS_IF_SMALL };
        if dollars(usage) >= most {
            report.row(
                &format!("A million callbacks: {name}"),
                &format!("under ${most}"),
                format!("${:.2}", dollars(usage)),
                false,
            );
        }
    }
    let busy = Flow { jobs: 10_000, per_second: 2000.0, delay_seconds: 1, ..steady }.count().await;
    let (key, writes) = workloads::hottest_key(&busy, |_| true, 2000.0);
    report.row(
        "The hottest key, with one account at 2,000 callbacks a second",
        "at most 700 writes a second",
        format!("{writes:.0}, on `{key}`"),
        writes <= MAX_WRITES_TO_A_KEY,
    );

    let hosted = Flow { is_hosted: true, ..steady };
    let hosted_usual = hosted.count().await;
    let [own, for_a_customer] = [&usual, &hosted_usual].map(Usage::history_units_a_job);
    report.row(
        "Write units that history adds to a steady job, in the default account and in another",
        "at most 0.25",
        format!("{own:.3} and {for_a_customer:.3}"),
        own.max(for_a_customer) <= MAX_HISTORY_UNITS,
    );
    let hosted_busy = Flow { jobs: 10_000, per_second: 2000.0, delay_seconds: 1, ..hosted }.count().await;
    let (_, writes) = workloads::hottest_key(&hosted_busy, is_of_history, 2000.0);
    report.row(
        "The hottest key of the history, at 2,000 callbacks a second",
        "at most 700 writes a second",
        format!("{writes:.0}"),
        writes <= MAX_WRITES_TO_A_KEY,
    );

    let in_queue = |queue| Flow { queue: Some(queue), ..steady };
    let others = [
        ("hosted", 100.0, hosted_usual),
        ("hosted, due at once", 100.0, Flow { delay_seconds: 0, ..hosted }.count().await),
        ("limited", 100.0, in_queue(QueueKind::ThreeAtOnce).count().await),
        ("limited, and has to wait", 100.0, queues::waiting(QueueKind::ThreeAtOnce, 100, 50).await),
        ("ordered", 100.0, Flow { delay_seconds: 0, ..in_queue(QueueKind::Ordered) }.count().await),
        ("ordered, and has to wait", 100.0, queues::waiting(QueueKind::Ordered, 100, 50).await),
    ];
    let heads = prices::LINES.join(" | ");
    let mut table = format!(
        "| workload | write units | {heads} | a million | a month |\n|{}",
        "---|".repeat(prices::LINES.len() + 4)
    );
    for (name, per_second, usage) in named.iter().chain(&others) {
        let lines = prices::a_million(usage, &idle);
        table += &format!(
            "\n| {name} | {:.1} | {} | **{:.2}** | {:.0} |",
            usage.write_units_a_job() + usage.history_units_a_job(),
            lines.map(|dollars| format!("{dollars:.2}")).join(" | "),
            lines.iter().sum::<f64>(),
            prices::month(usage, &idle, *per_second)
        );
    }
    report.notes.push(table);
}

/// Jobs that are scheduled ahead, for some of the ways in which SQS may hand their messages over.
pub async fn lateness(report: &mut Report) {
    // Jobs and ticks must meet at every part of a second, so the rate is not round.
    let flow = Flow { jobs: 6000, per_second: 9.7, ..Flow::STEADY };
    for (assumed, hand_over) in [
        ("exactly at its delay", Duration::ZERO),
        ("0 to 1 s after its delay", SECOND),
        ("0 to 2 s after its delay", SECOND * 2),
    ] {
        let usage = Flow { hand_over, ..flow }.count().await;
        let [median, p99] = [0.5, 0.99].map(|share| usage.lateness_at(share));
        report.row(
            &format!("Lateness on AWS, if SQS hands a message over {assumed}"),
            "median at most 200 ms; p99 at most 1 s",
            format!("median {median} ms; p99 {p99} ms"),
            median <= MAX_MEDIAN_LATENESS_MS && p99 <= MAX_P99_LATENESS_MS,
        );
    }
}

pub async fn poller(report: &mut Report) {
    let few = workloads::waiting(10_000).await;
    let many = workloads::waiting(100_000).await;
    for (what, few, many) in
        [("tick", &few.tick, &many.tick), ("list page of 20", &few.list_page, &many.list_page)]
    {
        report.row(
            &format!("Reads by one {what}, with 10,000 and 100,000 waiting"),
            "the same",
            format!("{}; and {}", reads(few), reads(many)),
            reads(few) == reads(many),
        );
    }
    let enqueued = |waiting: &Waiting| waiting.enqueuing.iter().map(|tick| tick.wakes).sum::<f64>();
    let describe = |waiting: &Waiting| {
        let ticks = waiting.enqueuing.len();
        let seconds = waiting.enqueuing_took.as_secs_f64();
        format!("{} in {seconds:.2} s and {ticks} tick", enqueued(waiting))
    };
    report.row(
        "10,000 and 100,000 due at once, enqueued by the poller",
        "all of them; linear, within a quarter",
        format!("{}; {}", describe(&few), describe(&many)),
        [&few, &many].map(enqueued) == [10_000.0, 100_000.0]
            && many.enqueuing_took <= few.enqueuing_took.mul_f64(12.5),
    );
}
