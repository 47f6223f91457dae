//! Counting and searching 100,000 jobs: on the real binary, and in the model of AWS.

use std::time::Instant;

use ringback_bench::{SMALL, Usage, padded, prices, stats};
use ringback_test_support::{DAY, Process, Value, json, sum};

use crate::report::{Report, Sample};
use crate::scheduler::ringback;
use crate::sink::Sink;

const JOBS: u64 = 100_000;

async fn milliseconds(work: impl Future) -> f64 {
    let began = Instant::now();
    work.await;
    began.elapsed().as_secs_f64() * 1000.0
}

/// The time that a search for the last job takes in all, and that of each request.
async fn search(service: &Process) -> (f64, Sample) {
    let mut times = Vec::new();
    let mut found = Vec::new();
    let mut cursor = Some(String::new());
    while let Some(at) = cursor.take() {
        let read = async {
            let page =
                service.read(&format!("/scheduled-jobs?search=GR%C3%96SSE+{}&cursor={at}", JOBS - 1)).await;
            found.extend(page["items"].as_array().unwrap().iter().cloned());
            cursor = page["nextCursor"].as_str().map(str::to_owned);
        };
        times.push(milliseconds(read).await);
    }
    assert_eq!(found.len(), 1);
    (times.iter().sum(), times.into_iter().collect())
}

pub async fn locally(report: &mut Report) {
    let sink = Sink::start(None);
    let service = ringback().await;
    let job = |number: u64| -> Value {
        json!({
            "name": format!("Größe {number}"), "correlationId": format!("order-{number}"), "callbackUrl": sink.url,
            "delaySeconds": DAY + number, "payload": padded(json!({}), SMALL),
        })
    };
    service.schedule_all((0..JOBS).map(job)).await;

    let mut times = Vec::new();
    for _ in 0..21 {
        let read = async { assert_eq!(service.read("/stats").await["now"]["waiting"], JOBS) };
        times.push(milliseconds(read).await);
    }
    let slowest = times.iter().copied().fold(0.0, f64::max);
    let figure = format!("{:.0} ms; at most {slowest:.0}", Sample::from_iter(times).median());
    report.row("`/stats`, with 100,000 jobs", "within 300 ms", figure, slowest <= 300.0);

    let mut searches = Vec::new();
    for _ in 0..5 {
        searches.push(search(&service).await);
    }
    searches.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [_, _, (median, requests), _, (slowest, _)] = &searches[..] else { unreachable!() };
    report.row(
        "A search for the last of 100,000 jobs, through its cursors",
        "within 5 s",
        format!(
            "{:.1} s; at most {:.1}; {:.0} ms for each request",
            median / 1000.0,
            slowest / 1000.0,
            requests.median()
        ),
        *slowest <= 5000.0,
    );

    let began = Instant::now();
    let answers = service.in_bulk("/scheduled-jobs/cancel", json!({"all": true})).await;
    let seconds = began.elapsed().as_secs_f64();
    let figure = format!("{seconds:.0} s, in {} requests", answers.len());
    report.row("Cancelling all of those", "none", figure, sum(&answers, "/cancelled") == JOBS);
}

pub async fn on_aws(report: &mut Report) {
    let reading = stats::reading(JOBS as usize, 90 * 24).await;
    let price = |usage: &Usage| {
        format!("{:.0} read units; ${:.3} for 1,000 calls", usage.read_units, prices::dollars(usage) * 1000.0)
    };
    for (measure, usage) in [
        ("`/stats` on AWS, with no job waiting", &reading.day_with_no_jobs),
        ("`/stats` on AWS, with 100,000 waiting", &reading.day),
        ("The same for 90 days", &reading.ninety_days),
        ("One request of a search on AWS, which reads 1,000 jobs", &reading.search),
        ("`/deployment/accounts` on AWS, for 100 accounts", &reading.hundred_accounts),
    ] {
        report.row(measure, "none", price(usage), true);
    }
    for (measure, usages) in [
        ("An open overview on AWS, with no job waiting", &reading.overview_with_no_jobs),
        ("An open overview on AWS, with 100,000 waiting", &reading.overview),
    ] {
        let refresh: f64 = usages.iter().map(prices::dollars).sum();
        // It is refreshed every 12 seconds while somebody uses it, and once a minute otherwise.
        let figure =
            format!("${:.3} an hour in use; ${:.2} a day untouched", refresh * 300.0, refresh * 1440.0);
        report.row(measure, "none", figure, true);
    }
}
