//! The real binary, while receivers hang, clients idle and its log is not read.

use std::iter::repeat_n;
use std::time::Duration;

use ringback_core::time::{Instant, SECOND};
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{Api, Hanging, Host, Process, json, merged};
use tokio::net::TcpStream;
use tokio::time::sleep;

use crate::report::{Report, Sample, peak_megabytes};
use crate::scheduler::{Scheduler, ringback_on};
use crate::sink::{SECRET, Sink};

const CALLS: usize = 9000;
const TIMEOUT: Duration = Duration::from_secs(15);
const SCARCE: Host = Host { open_files: Some(1024), has_stalled_log: false };

struct Load {
    receivers: usize,
    accounts: usize,
    host: Host,
    /// Whether the neighbour's receiver has answered a call before the others begin to hang.
    is_neighbour_known: bool,
}

/// Returns the accounts. Each job has one attempt, so one that failed unsent would be a dead letter at once.
async fn schedule_hanging(service: &Process, load: &Load, hanging: &Hanging, due: Instant) -> Vec<Api> {
    let mut accounts = Vec::new();
    for number in 0..load.accounts {
        service.put(&format!("/accounts/a{number}"), json!({})).await.is(200);
        accounts.push(service.with("ringback-account", &format!("a{number}")));
    }
    for (number, (url, account)) in (0..).zip(hanging.urls.iter().zip(accounts.iter().cycle())) {
        // They come due one receiver after another within a second, so the first ones find the whole budget free.
        let due = due + SECOND * number / load.receivers as u32;
        let job = json!({"callbackUrl": url, "fireAtUtc": due.to_string(), "maxRetries": 0, "payload": {"n": number}});
        account
            .post("/scheduled-jobs/batch", json!({"jobs": vec![job; CALLS / load.receivers]}))
            .await
            .is(201);
    }
    assert!(SystemClock.real() < due, "creating the jobs took too long");
    accounts
}

async fn hang(report: &mut Report, load: Load) {
    let hanging = Hanging::start(load.receivers).await;
    let healthy = Sink::start(None);
    let mut service = ringback_on(load.host).await;
    if load.is_neighbour_known {
        service.add_all(healthy.batches([SystemClock.real()])).await;
        healthy.collect(1).await;
    }
    let due = SystemClock.real() + SECOND * 12;
    let accounts = schedule_hanging(&service, &load, &hanging, due).await;
    // The neighbour has 100 jobs while the calls start, 100 while they hang, and 100 while they time out and others start.
    let instants = [SECOND * 4 / 5, SECOND * 6, TIMEOUT + SECOND / 10].map(|after| due + after);
    service.add_all(healthy.batches(instants.into_iter().flat_map(|at| repeat_n(at, 100)))).await;
    sleep((due + SECOND * 10).since(SystemClock.real())).await;
    let under_way = hanging.calls();
    let late = Sample::from_iter(healthy.collect(300).await);
    sleep(SECOND * 3).await;
    let megabytes = peak_megabytes(service.child.id().unwrap());

    let mut dead = Vec::new();
    for account in &accounts {
        dead.extend(account.all("/scheduled-jobs?status=DeadLetter&limit=100").await);
    }
    let unsent = dead.iter().filter(|job| job["lastError"]["code"] != "timeout").count();
    assert!(
        !dead.is_empty() && dead.len() <= hanging.calls(),
        "{} are dead after {} calls",
        dead.len(),
        hanging.calls()
    );
    let Load { receivers, accounts, host, is_neighbour_known } = load;
    report.row(
        &format!(
            "{receivers} receivers of {accounts} account{}{}{}",
            if accounts == 1 { "" } else { "s" },
            host.open_files.map_or(String::new(), |limit| format!(", with {limit} descriptors")),
            if is_neighbour_known { "; the neighbour has answered before" } else { "" },
        ),
        "within 500 ms; under 200 MB; none fails unsent",
        format!(
            "at most {:.0} ms late, median {:.0}; {megabytes:.0} MB; {under_way} calls under way; {unsent} failed unsent",
            late.at(1.0),
            late.median()
        ),
        late.at(1.0) < 500.0 && megabytes < 200.0 && unsent == 0,
    );
}

pub async fn hanging(report: &mut Report) {
    for (receivers, accounts) in [(300, 1), (300, 100), (3000, 1), (3000, 1000)] {
        for host in [Host::default(), SCARCE] {
            hang(report, Load { receivers, accounts, host, is_neighbour_known: accounts > 100 }).await;
        }
    }
}

/// One job for each of very many receivers, which are one server under different names.
pub async fn fan_out(report: &mut Report) {
    const RECEIVERS: usize = 50_000;
    let sink = Sink::start(None);
    let healthy = Sink::start(None);
    let mut service = ringback_on(Host::default()).await;
    service.put("/accounts/wide", json!({})).await.is(200);
    let wide = service.with("ringback-account", "wide");
    wide.post("/signing-secret", json!({"secret": SECRET})).await.is(200);
    let due = SystemClock.real() + SECOND * 15;
    let job = |number| {
        let url = sink.url.replace("127.0.0.1", &format!("r{number}.localhost"));
        merged(sink.job(number, due), json!({"callbackUrl": url}))
    };
    for first in (0..RECEIVERS).step_by(100) {
        wide.post("/scheduled-jobs/batch", json!({"jobs": Vec::from_iter((first..first + 100).map(job))}))
            .await
            .is(201);
    }
    service.add_all(healthy.batches((0..200).map(|number| due + SECOND / 20 * number))).await;
    assert!(SystemClock.real() < due, "creating the jobs took too long");
    let seconds = Sample::from_iter(sink.collect(RECEIVERS).await).at(1.0) / 1000.0;
    let late = Sample::from_iter(healthy.collect(200).await);
    let megabytes = peak_megabytes(service.child.id().unwrap());
    report.row(
        "A job for each of 50,000 receivers at one instant, beside another account",
        "each comes once; the neighbour within 500 ms",
        format!(
            "{:.0} a second; the neighbour at most {:.0} ms late; {megabytes:.0} MB",
            RECEIVERS as f64 / seconds,
            late.at(1.0)
        ),
        late.at(1.0) < 500.0,
    );
}

async fn idle_connections(report: &mut Report) {
    let sink = Sink::start(None);
    let mut service = ringback_on(SCARCE).await;
    let mut idle = Vec::new();
    for _ in 0..1100 {
        idle.push(TcpStream::connect(service.url.trim_start_matches("http://")).await.unwrap());
    }
    let mut times = Vec::new();
    for _ in 0..20 {
        let began = std::time::Instant::now();
        Api::over_http(&service.url).get("/health").await.is(200);
        times.push(began.elapsed().as_secs_f64() * 1000.0);
    }
    service.add_all(sink.batches(repeat_n(SystemClock.real(), 100))).await;
    sink.collect(100).await;
    let later = Sample::from_iter(times.split_off(1));
    report.row(
        "1,100 idle connections, with 1024 descriptors",
        "`/health` answers, and jobs arrive",
        format!(
            "in {:.0} ms right behind them, and then in at most {:.0}; each of 100 jobs came once",
            times[0],
            later.at(1.0)
        ),
        times[0] < 5000.0,
    );
}

async fn stalled_log(report: &mut Report) {
    let sink = Sink::start(None);
    let mut service = ringback_on(Host { has_stalled_log: true, ..Host::default() }).await;
    let mut figures = Vec::new();
    for jobs in [1000, 20_000] {
        service.add_all(sink.batches(repeat_n(SystemClock.real(), jobs))).await;
        sink.collect(jobs).await;
        let dropped = service.metric("log_lines_dropped_total").await;
        figures.push(format!("{jobs} jobs came once each, with {dropped} lines dropped"));
    }
    let began = std::time::Instant::now();
    let status = service.terminate().await;
    let seconds = began.elapsed().as_secs_f64();
    report.row(
        "A log that nobody reads",
        "jobs arrive; SIGTERM ends the process within 25 s",
        format!("{}; it ended after {seconds:.1} s", figures.join("; then ")),
        status.success() && seconds < 25.0,
    );
}

pub async fn stalls(report: &mut Report) {
    idle_connections(report).await;
    stalled_log(report).await;
}
