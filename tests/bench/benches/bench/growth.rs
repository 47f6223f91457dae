//! The real binary, with much stored.

use std::iter::repeat_n;
use std::path::Path;
use std::time::Duration;

use futures::{StreamExt, stream};
use ringback_core::time::{HOUR, SECOND};
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{DAY, Process, eventually, json, noise};

use crate::report::{Report, Sample, peak_megabytes};
use crate::scheduler::ringback;
use crate::sink::Sink;

fn megabytes_in(path: &Path) -> f64 {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| megabytes_in(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len() as f64 / 1e6,
    }
}

async fn median_ms(rounds: usize, mut work: impl AsyncFnMut()) -> f64 {
    let mut times = Vec::new();
    for _ in 0..rounds {
        let began = std::time::Instant::now();
        work().await;
        times.push(began.elapsed().as_secs_f64() * 1000.0);
    }
    Sample::from_iter(times).median()
}

/// The milliseconds from starting the binary on `data` to the line that says that it listens.
async fn start_up_ms(data: &Path) -> f64 {
    use tokio::io::AsyncReadExt;

    let mut command = Process::command();
    command.args(["dev", "--listen", "127.0.0.1:0", "--data"]).arg(data);
    command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null());
    let began = std::time::Instant::now();
    let mut child = command.spawn().unwrap();
    child.stdout.as_mut().unwrap().read_u8().await.unwrap();
    let took = began.elapsed();
    child.kill().await.unwrap();
    took.as_secs_f64() * 1000.0
}

/// Start-up, memory, a tick and a list page, and then the size of the data.
async fn with_waiting(jobs: u32) -> ([f64; 4], f64) {
    let sink = Sink::start(None);
    let mut service = ringback().await;
    let first = SystemClock.real() + HOUR * 24;
    let batches = sink.batches((0..jobs).map(|number| first + SECOND * number));
    let add = async |batch| drop(service.post("/scheduled-jobs/batch", batch).await.is(201));
    stream::iter(batches).for_each_concurrent(4, add).await;
    let megabytes_to_create = peak_megabytes(service.child.id().unwrap());
    assert!(service.terminate().await.success());

    let mut starts = Vec::new();
    for _ in 0..11 {
        starts.push(start_up_ms(&service.data()).await);
    }
    let service = service.kill_and_restart().await;
    let tick = median_ms(21, async || service.advance(0).await).await;
    let page = median_ms(101, async || drop(service.read("/scheduled-jobs?limit=50").await)).await;
    let megabytes = megabytes_to_create.max(peak_megabytes(service.child.id().unwrap()));
    (
        [Sample::from_iter(starts).median(), megabytes, tick, page],
        megabytes_in(&service.data().join("ringback.db")),
    )
}

pub async fn million(report: &mut Report) {
    let (few, _) = with_waiting(100_000).await;
    let (many, stored) = with_waiting(1_000_000).await;
    let measures = [("Start-up", "ms"), ("Peak memory", "MB"), ("A tick", "ms"), ("A list page of 50", "ms")];
    for ((measure, unit), (few, many)) in measures.into_iter().zip(few.into_iter().zip(many)) {
        report.row(
            &format!("{measure}, with 100,000 and 1,000,000 jobs waiting"),
            "at most twice as much with more",
            format!("{few:.1} and {many:.1} {unit}"),
            many <= few * 2.0,
        );
    }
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
