//! The real binary, while receivers hang, clients idle, its log is not read and its data grows.

use ringback_test_support::*;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpStream;

/// This leaves room for 138 calls, of which 54 are for any receiver, and for 38 connections.
const FEW_DESCRIPTORS: Host = Host { open_files: Some(256), has_stalled_log: false };

async fn account(service: &Process, id: &str) -> Api {
    service.put(&format!("/accounts/{id}"), json!({})).await.is(200);
    service.with("ringback-account", id)
}

async fn add(api: &Api, count: usize, job: Value) {
    api.post("/scheduled-jobs/batch", json!({"jobs": vec![job; count]})).await.is(201);
}

/// A call that outlasts the test, and whose job would be a dead letter after any failure.
fn hanging_job(url: &str) -> Value {
    json!({"callbackUrl": url, "timeoutSeconds": 300, "maxRetries": 0})
}

async fn until_done(api: &Api, count: usize) {
    let is_done =
        async || (api.all("/scheduled-jobs?status=Done&limit=100").await.len() == count).then_some(());
    eventually("the jobs to be done", is_done).await;
}

#[tokio::test]
async fn calls_that_hang_and_connections_that_idle_hold_up_no_other_account() {
    let service = Process::start_on(FEW_DESCRIPTORS, &["dev"], &[]).await;
    let hanging = Hanging::start(80).await;
    let noisy = account(&service, "noisy").await;
    for url in &hanging.urls {
        add(&noisy, 4, hanging_job(url)).await;
    }
    let is_stuck = async || {
        let under_way = service.metric("calls_under_way").await;
        (under_way > 90.0 && under_way == hanging.calls() as f64).then_some(())
    };
    eventually("the budget to fill", is_stuck).await;
    let mut idle = Vec::new();
    for _ in 0..100 {
        idle.push(TcpStream::connect(service.url.trim_start_matches("http://")).await.unwrap());
    }

    // The old client's connection may be closed just as it sends.
    let neighbour = Api::over_http(&service.url);
    let receiver = Receiver::on_loopback().await;
    let job = json!({"callbackUrl": receiver.url("/"), "maxRetries": 0});
    neighbour.put("/queues/limited", json!({"maxConcurrent": 5})).await.is(200);
    drop(idle);
    neighbour.put("/queues/ordered", json!({"ordered": true})).await.is(200);
    neighbour.put("/destinations/localhost", json!({"maxConcurrent": 20})).await.is(200);
    for more in [
        json!({}),
        json!({"queue": "limited"}),
        json!({"queue": "ordered"}),
        json!({"callbackUrl": receiver.url("/").replace("127.0.0.1", "localhost")}),
        json!({"body": noise(20_000, 0)}),
    ] {
        add(&neighbour, 30, merged(job.clone(), more)).await;
    }
    until_done(&neighbour, 150).await;
    assert_eq!(receiver.count(), 150);
    assert_eq!(service.metric("calls_waiting").await, (320 - hanging.calls()) as f64);
    assert_eq!(service.metric("attempts_failed_total").await, 0.0);
    assert!(service.metric("api_connections_evicted_total").await >= 60.0);
}

#[tokio::test]
async fn deliveries_that_wait_for_a_limiter_hold_no_room_while_a_call_of_their_batch_hangs() {
    let service = Process::dev().await;
    let hanging = Hanging::start(2).await;
    for (url, queue) in hanging.urls.iter().zip([json!({"ordered": true}), json!({"maxConcurrent": 1})]) {
        let name = format!("q{}", hanging.calls());
        let calls = hanging.calls() + 1;
        service.put(&format!("/queues/{name}"), queue).await.is(200);
        add(&service, 20, merged(hanging_job(url), json!({"queue": name, "delaySeconds": 60}))).await;
        service.advance(60).await;
        let has_one_call = async || {
            (hanging.calls() == calls && service.metric("calls_under_way").await == calls as f64)
                .then_some(())
        };
        eventually("room for only the call under way", has_one_call).await;
    }
}

#[tokio::test]
async fn connections_that_calls_leave_idle_give_way_even_while_another_call_hangs() {
    let service = Process::start_on(FEW_DESCRIPTORS, &["dev"], &[]).await;
    let hanging = Hanging::start(1).await;
    service.schedule(hanging_job(&hanging.urls[0])).await;
    let receiver = Receiver::on_loopback().await;
    let job = |number| {
        let url = receiver.url("/").replace("127.0.0.1", &format!("r{number}.localhost"));
        json!({"callbackUrl": url, "maxRetries": 0})
    };
    for first in [0, 100, 200] {
        let jobs: Vec<_> = (first..first + 100).map(job).collect();
        service.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
    }
    until_done(&service, 300).await;
    assert_eq!(receiver.count(), 300);
}

#[tokio::test]
async fn what_a_crash_left_firing_is_rescued_although_another_account_has_a_backlog() {
    let service = Process::start_on(FEW_DESCRIPTORS, &["dev"], &[]).await;
    let own = Hanging::start(1).await;
    service.schedule(hanging_job(&own.urls[0])).await;
    eventually("the call", async || (own.calls() == 1).then_some(())).await;
    let service = service.kill_and_restart().await;

    let hanging = Hanging::start(80).await;
    let noisy = account(&service, "noisy").await;
    for url in &hanging.urls {
        add(&noisy, 3, hanging_job(url)).await;
    }
    service.advance(6 * MINUTE).await;
    eventually("the call to be made again", async || (own.calls() == 2).then_some(())).await;
    assert_eq!(service.metric("rescued_total").await, 1.0);
}

#[tokio::test]
async fn a_call_that_outlasts_a_stop_is_cut_off_spends_no_attempt_and_is_made_at_the_next_start() {
    let mut service = Process::start(&["dev", "--stop-timeout", "0"], &[]).await;
    let hanging = Hanging::start(1).await;
    let job = service.schedule(hanging_job(&hanging.urls[0])).await;
    eventually("the call", async || (hanging.calls() == 1).then_some(())).await;
    assert!(service.terminate().await.success());

    let service = service.kill_and_restart().await;
    eventually("the call to be made again", async || (hanging.calls() == 2).then_some(())).await;
    assert_has(&service.read(&job).await, json!({"status": "Firing", "attemptCount": 0}));
    assert_eq!(service.metric("attempts_lost_total").await, 0.0);
}

/// Makes the service log more than it can keep for a reader that has stopped.
async fn overflow_the_log(service: &Process) {
    let requests = "GET /nothing HTTP/1.1\r\n\r\n".repeat(20_000) + "GET /health HTTP/1.0\r\n\r\n";
    let mut connection = TcpStream::connect(service.url.trim_start_matches("http://")).await.unwrap();
    let (mut answers, mut writer) = connection.split();
    let mut requests = requests.as_bytes();
    let mut nowhere = tokio::io::sink();
    tokio::try_join!(
        tokio::io::copy(&mut requests, &mut writer),
        tokio::io::copy(&mut answers, &mut nowhere)
    )
    .unwrap();
}

#[tokio::test]
async fn a_log_that_is_not_read_holds_up_no_call_and_no_stop_and_its_gaps_are_counted() {
    let host = Host { has_stalled_log: true, ..Host::default() };
    let mut service = Process::start_on(host, &["dev"], &[("RINGBACK_LOG", "debug")]).await;
    overflow_the_log(&service).await;
    let receiver = Receiver::on_loopback().await;
    add(&service, 20, json!({"callbackUrl": receiver.url("/")})).await;
    until_done(&service, 20).await;
    let dropped = service.metric("log_lines_dropped_total").await;
    assert!(dropped > 1000.0);

    let mut lines = BufReader::new(service.child.stderr.as_mut().unwrap()).lines();
    while !lines.next_line().await.unwrap().unwrap().contains("log lines were dropped") {}
    overflow_the_log(&service).await;
    assert!(service.metric("log_lines_dropped_total").await > dropped);
    assert!(service.terminate().await.success());
}

#[tokio::test]
async fn the_space_of_what_has_passed_its_retention_is_used_again() {
    let mut service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let waiting =
        service.schedule(json!({"callbackUrl": receiver.url("/"), "delaySeconds": 400 * DAY})).await;
    let mut sizes = Vec::new();
    for _ in 0..3 {
        add(&service, 100, json!({"callbackUrl": receiver.url("/"), "body": noise(3500, 0)})).await;
        until_done(&service, 100).await;
        service.advance(31 * DAY).await;
        let has_deleted_all = |line: &Value| line["count"].as_u64() >= Some(100);
        let sweep = async || service.logged("expired items were deleted").into_iter().find(has_deleted_all);
        eventually("the sweep", sweep).await;
        // Closing the database moves all that is in SQLite's log into its file.
        service.child.kill().await.unwrap();
        drop(ringback_embedded::Database::open(&service.data().join("ringback.db")).unwrap());
        sizes.push(service.data().join("ringback.db").metadata().unwrap().len());
        service = service.kill_and_restart().await;
    }
    assert!(sizes[0] > 350_000 && sizes[2] < sizes[0] * 3 / 2, "{sizes:?}");
    assert_eq!(service.read(&waiting).await["status"], "Pending");
}
