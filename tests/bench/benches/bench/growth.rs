//! The real binary, with much stored.

use std::iter::repeat_n;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use futures::{StreamExt, stream};
use ringback_core::time::{HOUR, SECOND};
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{DAY, Process, eventually, json, noise};
use tokio::io::AsyncReadExt;

use crate::report::{Report, Sample, peak_megabytes};
use crate::scheduler::ringback;
use crate::sink::Sink;

fn megabytes_in(path: &Path) -> f64 {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| megabytes_in(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len() as f64 / 1e6,
    }
}

/// The median time of `work` for each of two services. They take turns, as the machine's speed changes from minute to minute.
async fn medians(
    services: &[Process; 2],
    rounds: usize,
    work: impl AsyncFn(&Process) -> Duration,
) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..rounds {
        for (service, times) in services.iter().zip(&mut times) {
            times.push(work(service).await.as_secs_f64() * 1000.0);
        }
    }
    times.map(|times| Sample::from_iter(times).median())
}

async fn time_of<T>(work: impl Future<Output = T>) -> Duration {
    let began = std::time::Instant::now();
    work.await;
    began.elapsed()
}

/// From starting the binary on `data` to the line that says that it listens.
async fn start_up(data: &Path) -> Duration {
    let mut command = Process::command();
    command.args(["dev", "--listen", "127.0.0.1:0", "--data"]).arg(data);
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let began = std::time::Instant::now();
    let mut child = command.spawn().unwrap();
    child.stdout.as_mut().unwrap().read_u8().await.unwrap();
    let took = began.elapsed();
    child.kill().await.unwrap();
    took
}

/// A service that has been stopped, and its peak memory while the jobs were created.
async fn with_waiting(jobs: u32) -> (Process, f64) {
    let sink = Sink::start(None);
    let mut service = ringback().await;
    let first = SystemClock.real() + HOUR * 24;
    let batches = sink.batches((0..jobs).map(|number| first + SECOND * number));
    let add = async |batch| drop(service.post("/scheduled-jobs/batch", batch).await.is(201));
    stream::iter(batches).for_each_concurrent(4, add).await;
    let megabytes = peak_megabytes(service.child.id().unwrap());
    assert!(service.terminate().await.success());
    (service, megabytes)
}

pub async fn million(report: &mut Report) {
    let (few, to_create_few) = with_waiting(100_000).await;
    let (many, to_create_many) = with_waiting(1_000_000).await;
    let stopped = [few, many];
    let starts = medians(&stopped, 21, async |service| start_up(&service.data()).await).await;
    let [few, many] = stopped;
    let services = [few.kill_and_restart().await, many.kill_and_restart().await];
    let ticks = medians(&services, 51, async |service| time_of(service.advance(0)).await).await;
    let pages =
        medians(&services, 101, async |service| time_of(service.read("/scheduled-jobs?limit=50")).await)
            .await;
    for (measure, unit, [few, many]) in [
        ("Start-up", "ms", starts),
        ("Peak memory while they are created", "MB", [to_create_few, to_create_many]),
        (
            "Peak memory after a restart",
            "MB",
            services.each_ref().map(|one| peak_megabytes(one.child.id().unwrap())),
        ),
        ("A tick", "ms", ticks),
        ("A list page of 50", "ms", pages),
    ] {
        report.row(
            &format!("{measure}, with 100,000 and 1,000,000 jobs waiting"),
            "at most twice as much with more",
            format!("{few:.1} and {many:.1} {unit}"),
            many <= few * 2.0,
        );
    }
    let stored = megabytes_in(&services[1].data().join("ringback.db"));
    report.row("The database with that million", "none", format!("{stored:.0} MB"), true);
}

pub async fn disk(report: &mut Report) {
    const JOBS: usize = 20_000;
    let sink = Sink::start(None);
    let mut service = ringback().await;
    let mut sizes = Vec::new();
    for _ in 0..5 {
        let large = json!({"callbackUrl": sink.url, "delaySeconds": 600, "body": noise(50_000, 0)});
        for _ in 0..200 {
            service.delete(&service.schedule(large.clone()).await).await.is(200);
        }
        for batch in sink.batches(repeat_n(SystemClock.real(), JOBS)) {
            service.post("/scheduled-jobs/batch", batch).await.is(201);
        }
        sink.collect(JOBS).await;
        // Within this time, a checkpoint moves all that is in SQLite's log into the database.
        tokio::time::sleep(Duration::from_secs(1)).await;
        sizes.push(
            ["ringback.db", "payloads"]
                .map(|name| megabytes_in(&service.data().join(name)))
                .iter()
                .sum::<f64>(),
        );
        service = service.kill_and_restart().await;
        service.advance(31 * DAY).await;
        eventually("the sweep", async || service.logged("expired items were deleted").pop()).await;
    }
    let figures: Vec<_> = sizes.iter().map(|size| format!("{size:.0}")).collect();
    report.row(
        "The database and the payloads after each of five months, of 20,000 jobs and 200 large payloads",
        "the last at most a tenth over the first",
        format!("{} MB", figures.join(", ")),
        sizes[4] <= sizes[0] * 1.1,
    );
}
