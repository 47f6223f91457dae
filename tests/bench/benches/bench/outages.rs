//! Receivers that are down: what they get and what that costs on simulated time, and what their neighbours notice
//! on the real clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use axum::Router;
use http::StatusCode;
use ringback_bench::outage::{Outage, Outcome, recommended_policy};
use ringback_bench::*;
use ringback_core::time::{HOUR, Instant, MINUTE, SECOND};
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{Api, json};
use tokio::time::sleep;

use crate::report::{Report, Sample};
use crate::scheduler::ringback;
use crate::sink::{SECRET, Sink, serve};

const RECEIVERS: usize = 300;
/// Deliveries that get their permits together are claimed side by side, so one may start this long after a younger.
const STARTED_TOGETHER: Duration = Duration::from_millis(100);

fn describe(outcome: &Outcome) -> String {
    let Outcome { calls_while_down, accepted, accepted_calls, usage, .. } = outcome;
    format!(
        "{calls_while_down} calls while down; {} failed; {accepted} accepted, in {accepted_calls} calls",
        usage.failures
    )
}

fn report_survival(report: &mut Report, measure: &str, outage: &Outage, outcome: &Outcome) {
    let Outcome { ramp, overtaken_by, drained_in, .. } = outcome;
    report.row(
        measure,
        "at most 1,500 calls; none fails; each accepted once, oldest first, starting at 5 at a time",
        format!(
            "{}; {ramp:?} at a time in the first seconds; overtaken by at most {} ms; all sent {} s after the return",
            describe(outcome),
            overtaken_by.as_millis(),
            drained_in.as_secs()
        ),
        outcome.calls_while_down <= MAX_CALLS_IN_TWO_DAYS
            && [outcome.accepted, outcome.accepted_calls] == [outage.deliveries; 2]
            && ramp[0] <= 5
            && *overtaken_by <= STARTED_TOGETHER,
    );
}

pub async fn one_receiver(report: &mut Report) {
    for (kind, as_events) in [("jobs", false), ("events", true)] {
        let outage = Outage { as_events, ..Outage::two_days(json!({"outage": {}})) };
        let held = outage.count().await;
        report_survival(report, &format!("Two days down, 20,000 {kind}"), &outage, &held);
        let unguarded = Outage { policy: json!({}), ..outage.clone() };
        report.row("The same with no policy", "none", describe(&unguarded.count().await), true);

        // What a healthy delivery writes does not depend on their rate, and an hour is quicker to simulate.
        let never_down = |outage| Outage { down_for: Duration::ZERO, spread_over: HOUR, ..outage };
        let healthy = never_down(outage).count().await;
        let healthy_unguarded = never_down(unguarded).count().await;
        let [with, without] = [&healthy, &healthy_unguarded].map(|outcome| outcome.usage.write_units_a_job());
        let extra = held.extra_write_units(&healthy);
        report.row(
            &format!("Write units for each of those {kind}"),
            "at most 6 more if held; the same with and without a policy if healthy",
            format!("{extra:.2} more if held; {with:.2} and {without:.2} if healthy"),
            extra <= MAX_WRITE_UNITS_TO_HOLD && with - without < 0.005,
        );
    }
    let waiting = |deliveries| Outage {
        deliveries,
        spread_over: MINUTE * 30,
        ..Outage::two_days(json!({"outage": {}}))
    };
    let few = waiting(200).an_hour_of_waiting().await;
    let many = waiting(20_000).an_hour_of_waiting().await;
    let units = |usage: &Usage| format!("{} write and {} read units", usage.write_units, usage.read_units);
    report.row(
        "An hour with 200 and with 20,000 held",
        "the same, within a quarter",
        format!("{}; and {}", units(&few), units(&many)),
        many.write_units <= few.write_units * 1.25 && many.read_units <= few.read_units * 1.25,
    );
}

pub async fn many_receivers(report: &mut Report) {
    let outage = Outage { receivers: RECEIVERS, ..Outage::two_days(recommended_policy()) };
    let held = outage.count().await;
    report_survival(
        report,
        "Two days down, 20,000 jobs over 300 receivers, for the worst of them",
        &outage,
        &held,
    );
    let for_each_day = held.usage.write_units / (2 * RECEIVERS) as f64;
    report.notes.push(format!(
        "With 300 receivers down, each took {for_each_day:.0} write units a day, its jobs included."
    ));
}

/// Receivers on ports of their own, which answer 503 until they are told that they are back.
#[derive(Default)]
struct DownReceivers {
    are_back: AtomicBool,
    accepted: AtomicUsize,
}

impl DownReceivers {
    fn serve_one(self: &Arc<Self>) -> String {
        let own = self.clone();
        let answer = async move || {
            let is_back = own.are_back.load(Relaxed);
            own.accepted.fetch_add(is_back.into(), Relaxed);
            if is_back { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }
        };
        format!("http://{}/hooks/reminder", serve(Router::new().fallback(answer)))
    }
}

async fn add_steady_flow(api: &Api, sink: &Sink, from: Instant, count: u32) {
    for batch in sink.batches((0..count).map(|number| from + Duration::from_millis(50) * number)) {
        api.post("/scheduled-jobs/batch", batch).await.is(201);
    }
}

/// 20,000 jobs come due within 40 s for receivers that are down. The first probes come after 30 s, and the second
/// ones, a minute later, find all receivers back at once. Two neighbours each get 20 calls a second throughout.
pub async fn neighbours(report: &mut Report) {
    const JOBS: usize = 20_000;
    const STEADY_CALLS: u32 = 20 * 130;
    let ringback = ringback().await;
    ringback.put("/deployment/policy", recommended_policy()).await.is(200);
    ringback.put("/accounts/other", json!({})).await.is(200);
    let other = ringback.with("ringback-account", "other");
    other.post("/signing-secret", json!({"secret": SECRET})).await.is(200);
    let down = Arc::<DownReceivers>::default();
    let urls: Vec<_> = (0..RECEIVERS).map(|_| down.serve_one()).collect();
    let sinks = [Sink::start(None), Sink::start(None)];

    let start = SystemClock.real() + SECOND * 15;
    let job = |number: usize| {
        let due = start + Duration::from_millis(2) * number as u32;
        json!({"callbackUrl": urls[number % RECEIVERS], "fireAtUtc": due.to_string(), "payload": padded(json!({}), SMALL)})
    };
    for jobs in (0..JOBS).map(job).collect::<Vec<_>>().chunks(100) {
        ringback.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
    }
    add_steady_flow(&ringback, &sinks[0], start, STEADY_CALLS).await;
    add_steady_flow(&other, &sinks[1], start, STEADY_CALLS).await;
    assert!(SystemClock.real() < start, "creating the jobs ran into their first call");

    sleep((start + SECOND * 60).since(SystemClock.real())).await;
    assert_eq!(ringback.all("/outages?limit=100").await.len(), RECEIVERS);
    down.are_back.store(true, Relaxed);
    let mut late = Vec::new();
    for sink in &sinks {
        late.push(Sample::from_iter(sink.collect(STEADY_CALLS as usize).await));
    }
    let describe = |late: &Sample| format!("at most {:.0} ms, median {:.1}", late.at(1.0), late.median());
    let accepted = down.accepted.load(Relaxed);
    report.row(
        "A healthy receiver in the same account, and another account, while 300 go down and recover",
        "under 250 ms late",
        format!(
            "{}; and {}; {accepted} of {JOBS} held jobs were accepted meanwhile",
            describe(&late[0]),
            describe(&late[1])
        ),
        late.iter().all(|late| late.at(1.0) < 250.0) && accepted == JOBS,
    );
}
