//! Hosting many accounts, and erasing one.

use std::iter::repeat_n;
use std::path::Path;
use std::time::Duration;

use axum::Router;
use futures::{StreamExt, stream};
use ringback_bench::accounts;
use ringback_core::accounts::ERASURE_DELAY;
use ringback_core::time::SECOND;
use ringback_embedded::Database;
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{Api, Process, Tap, Value, eventually, json, merged, noise};
use tokio::time::sleep;

use crate::cost::reads;
use crate::report::{Report, Sample};
use crate::scheduler::{Scheduler, ringback};
use crate::sink::{Sink, serve};

/// Whatever is the erased account's own text has this in it.
const MARK: &str = "private-text";
const ACCOUNT: &str = "/accounts/leaving";
const LARGE_PAYLOADS: usize = 2000;
const CALLS_UNDER_WAY: usize = 200;

pub async fn many_accounts(report: &mut Report) {
    let [one, many] =
        [accounts::tick_with(1).await, accounts::tick_with(10_000).await].map(|tick| reads(&tick));
    report.row(
        "Reads by one tick, with 1 and with 10,000 accounts",
        "the same",
        format!("{one}; and {many}"),
        one == many,
    );
}

/// Sends `count` requests, many at a time. `request` gives the path and the body for each number.
async fn repeat(api: &Api, method: &str, count: usize, request: impl Fn(usize) -> (String, Value)) {
    let send = async |number| {
        let (path, body) = request(number);
        let answer = api.send(method, &path, body.to_string()).await;
        assert!(answer.status < 300, "{method} {path}: {}", answer.text);
    };
    stream::iter(0..count).for_each_concurrent(32, send).await;
}

/// Stores over 100,000 items, of every kind.
async fn fill(api: &Api) {
    let url = format!("http://{}/{MARK}", serve(Router::new().fallback(async || MARK)));
    let job = |more| merged(json!({"callbackUrl": url, "name": MARK, "delaySeconds": 86_400}), more);
    api.put(&format!("/queues/{MARK}"), json!({"ordered": true})).await.is(200);
    api.put(&format!("/destinations/{MARK}.test"), json!({"maxPerSecond": 5})).await.is(200);
    api.put("/policy", json!({"outage": {}})).await.is(200);
    for (count, more) in [
        (28_000, json!({})),
        (15_000, json!({"delaySeconds": 0, "correlationId": MARK})),
        (LARGE_PAYLOADS, json!({"body": noise(20_000, 0)})),
        (5000, json!({"recurrenceSeconds": 86_400})),
        (5000, json!({"queue": MARK, "queueKey": MARK})),
    ] {
        let batch = json!({"jobs": vec![job(more); 50]});
        repeat(api, "POST", count / 50, |_| ("/scheduled-jobs/batch".to_owned(), batch.clone())).await;
    }
    repeat(api, "PUT", 5000, |number| (format!("/timers/{MARK}-{number}"), job(json!({})))).await;
    repeat(api, "PUT", 2, |number| (format!("/endpoints/{MARK}-{number}"), json!({"url": url}))).await;
    let spend = json!({"name": MARK, "usage": 1, "spendLimit": 9, "levelsPercent": [50, 80]});
    repeat(api, "PUT", 5000, |number| (format!("/thresholds/keys/{MARK}-{number}"), spend.clone())).await;
    for (count, path, body) in [
        (8000, "/events", json!({"event": MARK, "data": {MARK: 1}})),
        (1000, "/api-keys", json!({"name": MARK, "scopes": ["read"]})),
        (1000, "/portal-sessions", json!({})),
    ] {
        repeat(api, "POST", count, |_| (path.to_owned(), body.clone())).await;
    }
}

/// How much of the account is in a data folder.
#[derive(Debug, Default, PartialEq)]
struct Remains {
    items: usize,
    payloads: usize,
}

fn files_under(path: &Path) -> usize {
    path.read_dir().map_or(1, |entries| entries.map(|entry| files_under(&entry.unwrap().path())).sum())
}

/// Kills the service with SIGKILL, scans its table and its payloads, and starts it again.
async fn crash_and_scan(mut service: Process) -> (Process, Remains) {
    service.child.kill().await.unwrap();
    let items = Tap::on(Database::open(&service.data().join("ringback.db")).unwrap()).items();
    let is_its = |item: &String| item.contains(MARK) || item.contains("leaving");
    let remains = Remains {
        items: items.iter().map(Value::to_string).filter(is_its).count(),
        // No other account has a large payload.
        payloads: files_under(&service.data().join("payloads")),
    };
    (service.kill_and_restart().await, remains)
}

/// How late each of another account's calls is, over ten seconds. The service's clock is [`ERASURE_DELAY`] ahead.
async fn neighbours_lateness(service: &mut Process, sink: &Sink) -> Vec<f64> {
    let first = SystemClock.real() + SECOND / 2;
    for number in 0..2 {
        let on_the_services_clock = |number: u32| {
            let due = first + Duration::from_millis(50) * number;
            merged(sink.job(number as usize, due), json!({"fireAtUtc": (due + ERASURE_DELAY).to_string()}))
        };
        let jobs: Vec<_> = (number * 100..(number + 1) * 100).map(on_the_services_clock).collect();
        service.add(json!({"jobs": jobs})).await;
    }
    sink.collect(200).await
}

pub async fn erasure(report: &mut Report) {
    let leaving = |service: &Process| service.with("ringback-account", "leaving");
    let service = ringback().await;
    service.put(ACCOUNT, json!({"name": MARK})).await.is(200);
    fill(&leaving(&service)).await;
    let (service, before) = crash_and_scan(service).await;
    assert!(before.items >= 100_000 && before.payloads == LARGE_PAYLOADS, "{before:?}");

    let slow = Sink::start(Some(SECOND * 5));
    leaving(&service).post("/signing-secret", json!({})).await.is(200);
    for batch in slow.batches(repeat_n(SystemClock.real(), CALLS_UNDER_WAY)) {
        leaving(&service).post("/scheduled-jobs/batch", batch).await.is(201);
    }
    eventually("the calls to start", async || (slow.count() == CALLS_UNDER_WAY).then_some(())).await;
    service.delete(ACCOUNT).await.is(202);
    sleep(SECOND * 6).await;

    // The jump is answered only after its tick, which begins the deletion, so that is not waited for.
    let jump = service.advance(ERASURE_DELAY.as_secs());
    let _ = tokio::time::timeout(SECOND, jump).await;
    let began = std::time::Instant::now();
    let mut service = service.kill_and_restart().await;
    let neighbour = Sink::start(None);
    let mut late = neighbours_lateness(&mut service, &neighbour).await;
    let (mut service, halfway) = crash_and_scan(service).await;
    assert!(
        (1..before.items).contains(&halfway.items),
        "the crash must come during the erasure: {halfway:?}"
    );
    while service.get(ACCOUNT).await.status == 200 {
        late.extend(neighbours_lateness(&mut service, &neighbour).await);
    }
    let seconds = began.elapsed().as_secs_f64();
    let (service, after) = crash_and_scan(service).await;

    service.put(ACCOUNT, json!({})).await.is(200);
    for list in
        ["scheduled-jobs", "series", "timers", "events", "endpoints", "thresholds", "queues", "api-keys"]
    {
        assert!(leaving(&service).all(&format!("/{list}")).await.is_empty(), "the new account has {list}");
    }
    report.row(
        "Erasing an account with calls under way, killed on the way",
        "a scan finds nothing of it",
        format!(
            "{} items and {} payloads before; {} items at the kill; {} and {} after {seconds:.0} s",
            before.items, before.payloads, halfway.items, after.items, after.payloads
        ),
        after == Remains::default(),
    );
    let late = Sample::from_iter(late);
    report.row(
        "Another account meanwhile",
        "under 250 ms late",
        format!("at most {:.0} ms, median {:.1}", late.at(1.0), late.median()),
        late.at(1.0) < 250.0,
    );
}
