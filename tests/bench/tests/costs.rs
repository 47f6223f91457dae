//! Cost follows work: small runs of what `make bench` counts, held to the same targets.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

use std::time::Duration;

use ringback_bench::burst::Burst;
use ringback_bench::outage::{Outage, recommended_policy};
use ringback_bench::queues::QueueKind;
use ringback_bench::workloads::{self, Flow};
use ringback_bench::*;
use ringback_core::time::{MINUTE, SECOND};
use ringback_test_support::capacity::BackPressure;

#[tokio::test(start_paused = true)]
async fn a_steady_flow_keeps_to_its_write_units_its_cost_and_its_share_of_each_key() {
    let usage = Flow { jobs: 600, ..Flow::STEADY }.count().await;
    let idle = workloads::idle().await;
    assert_eq!(usage.write_units_a_job(), MAX_WRITE_UNITS);
    assert_eq!((usage.attempts, usage.wakes), (600.0, 600.0));

    let lines = prices::a_million(&usage, &idle);
    for (line, dollars) in prices::LINES.into_iter().zip(lines) {
        assert_eq!(dollars > 0.0, line != "S3", "{line}: {dollars}");
    }
    assert!(usage.log_bytes > 100.0 * usage.attempts, "attempts are logged");
    assert!(prices::all_in(&usage, &idle, 100.0) <= MAX_DOLLARS_A_MILLION, "{lines:?}");
    assert!(prices::idle_month(&idle) <= MAX_IDLE_DOLLARS);

    let (key, writes) = workloads::hottest_key(&usage, |_| true, 2000.0);
    assert!(writes <= MAX_WRITES_TO_A_KEY, "{key} takes {writes} a second");
}

#[tokio::test(start_paused = true)]
async fn history_costs_a_write_for_each_invocation_and_a_second_one_for_a_hosted_account() {
    let own = Flow { jobs: 600, ..Flow::STEADY }.count().await.history_units_a_job();
    let hosted = Flow { jobs: 600, is_hosted: true, ..Flow::STEADY }.count().await.history_units_a_job();
    assert!(own > 0.0 && hosted > own && hosted <= MAX_HISTORY_UNITS, "{own} and {hosted}");
}

#[tokio::test(start_paused = true)]
async fn counting_reads_no_job() {
    let reading = stats::reading(800, 2).await;
    let for_the_jobs = reading.day.read_units - reading.day_with_no_jobs.read_units;
    assert!(for_the_jobs > 0.0 && for_the_jobs < 800.0 / 40.0, "{for_the_jobs}");
}

#[tokio::test(start_paused = true)]
async fn a_ten_minute_backlog_is_not_enqueued_again() {
    let flow = Flow { jobs: 200, per_second: 0.4, delay_seconds: 0, stall: MINUTE * 10, ..Flow::STEADY };
    let usage = flow.count().await;
    assert!(usage.seconds > 600.0);
    assert!(usage.wakes / usage.attempts <= MAX_WAKES, "{} for {}", usage.wakes, usage.attempts);
}

#[tokio::test(start_paused = true)]
async fn retries_bursts_and_series_take_one_wake_up_for_each_attempt() {
    let flaky = Flow { jobs: 20, flaky: true, ..Flow::STEADY }.count().await;
    assert_eq!((flaky.attempts, flaky.wakes), (24.0, 24.0));
    let burst = workloads::burst(120).await;
    assert_eq!((burst.attempts, burst.wakes), (120.0, 120.0));
    let series = workloads::recurring(5, 4).await;
    assert_eq!((series.attempts, series.wakes), (20.0, 20.0));
}

#[tokio::test(start_paused = true)]
async fn a_tick_and_a_list_page_read_the_same_however_many_jobs_wait() {
    let few = workloads::waiting(200).await;
    let many = workloads::waiting(800).await;
    let reads = |usage: &Usage| (usage.storage_requests, usage.rows_queried, usage.read_units);
    assert_eq!((reads(&few.tick), few.tick.rows_queried), (reads(&many.tick), 0.0));
    assert_eq!(reads(&few.list_page), reads(&many.list_page));
    let [tick] = &many.enqueuing[..] else { panic!("it took {:?}", many.enqueuing_took) };
    assert_eq!((tick.wakes, tick.rows_queried), (800.0, 800.0));
}

#[tokio::test(start_paused = true)]
async fn an_outage_costs_few_calls_and_writes_and_loses_nothing() {
    let outage = Outage {
        deliveries: 400,
        spread_over: MINUTE * 20,
        down_for: MINUTE * 20,
        ..Outage::two_days(recommended_policy())
    };
    let held = outage.count().await;
    let healthy = Outage { down_for: Duration::ZERO, ..outage }.count().await;
    assert_eq!(healthy.usage.write_units_a_job().round(), MAX_WRITE_UNITS);
    assert_eq!((held.accepted, held.accepted_calls, held.usage.failures), (400, 400, 0.0));
    assert!(held.calls_while_down <= 12, "{}", held.calls_while_down);
    assert_eq!(held.ramp, [5, 10, 20, 40]);
    assert!(
        held.extra_write_units(&healthy) <= MAX_WRITE_UNITS_TO_HOLD,
        "{}",
        held.extra_write_units(&healthy)
    );
}

#[tokio::test(start_paused = true)]
async fn the_dear_workloads_keep_to_their_prices() {
    let idle = workloads::idle().await;
    let flow = Flow { jobs: 500, ..Flow::STEADY };
    for (name, usage, most) in [
        ("keyed", Flow { keyed: true, ..flow }.count().await, MAX_DOLLARS_IF_SMALL),
        ("due at once", Flow { delay_seconds: 0, ..flow }.count().await, MAX_DOLLARS_IF_SMALL),
        ("recurring", workloads::recurring(200, 3).await, MAX_DOLLARS_IF_SMALL),
        ("64 KiB", Flow { jobs: 200, payload_bytes: 65_536, ..flow }.count().await, MAX_DOLLARS_IF_LARGE),
    ] {
        let lines = prices::a_million(&usage, &idle);
        assert!(lines.iter().sum::<f64>() < most, "{name}: {lines:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn jobs_that_are_scheduled_ahead_are_under_a_second_late() {
    let usage = Flow { jobs: 400, per_second: 1.7, hand_over: SECOND, ..Flow::STEADY }.count().await;
    let [median, p99] = [0.5, 0.99].map(|share| usage.lateness_at(share));
    assert!(median <= MAX_MEDIAN_LATENESS_MS && p99 <= MAX_P99_LATENESS_MS, "{median} and {p99} ms");
}

#[tokio::test(start_paused = true)]
async fn a_burst_that_takes_longer_to_settle_than_a_lease_lasts_sends_nothing_twice() {
    let back_pressure = BackPressure::OnWritesToTheIndex;
    let outcome =
        Burst { jobs: 100, receiver_time: SECOND * 10, partition_units: 1.0, back_pressure }.count().await;
    assert_eq!((outcome.lost, outcome.duplicates), (0, 0));
    assert!(outcome.rings_the_alarm());
}

#[tokio::test(start_paused = true)]
async fn idle_keys_and_further_accounts_cost_a_tick_nothing() {
    let reads = |usage: Usage| (usage.storage_requests, usage.rows_queried, usage.read_units);
    assert_eq!(reads(queues::tick_after_using(100).await), reads(queues::tick_after_using(0).await));
    assert_eq!(reads(accounts::tick_with(100).await), reads(accounts::tick_with(1).await));
}

#[tokio::test(start_paused = true)]
async fn an_ordered_key_waits_for_no_tick_and_no_delay_and_takes_one_wake_up_for_each_job() {
    let (_, longest_gap) = queues::rate_of_one_key(30, Duration::ZERO, Duration::ZERO).await;
    assert!(longest_gap < SECOND / 2, "{longest_gap:?}");
    let usage = queues::waiting(QueueKind::Ordered, 5, 20).await;
    assert_eq!((usage.attempts, usage.wakes), (100.0, 100.0));
}

#[tokio::test(start_paused = true)]
async fn a_burst_in_one_key_is_not_left_to_the_rescue() {
    let usage = queues::burst_in_one_key(600).await;
    assert!(usage.attempts == 600.0 && usage.seconds < 30.0, "{} in {} s", usage.attempts, usage.seconds);
}
