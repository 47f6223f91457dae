//! The real binary, killed and backed up under load.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use futures::future::join_all;
use ringback_core::time::SECOND;
use ringback_engine::{Clock, SystemClock};
use ringback_test_support::{
    Api, ENCRYPTION_KEY, HOUR, OPERATOR_KEY, Process, Value, eventually, json, noise,
};
use tempfile::TempDir;
use tokio::time::sleep;

use crate::report::{Report, Sample};
use crate::scheduler::Scheduler;
use crate::sink::{SECRET, Sink, serve};

const KILLS: usize = 200;
const CALLERS: usize = 8;

/// Callers that create jobs and events as fast as they can, each with a number, and the receiver of those.
struct Load {
    url: String,
    next: Cell<usize>,
    acknowledged: RefCell<BTreeSet<usize>>,
    /// The number of each call that came with all of its payload.
    arrived: Arc<Mutex<Vec<usize>>>,
}

/// One in twenty is large enough for a file of its own.
fn payload(number: usize) -> Value {
    json!({"number": number, "text": noise(if number % 20 < 1 { 8000 } else { 100 }, number as u64)})
}

impl Load {
    async fn start(service: &Api) -> Self {
        let arrived = Arc::<Mutex<Vec<usize>>>::default();
        let kept = arrived.clone();
        let receive = async move |body: Bytes| {
            let body: Value = serde_json::from_slice(&body).unwrap();
            let sent = body.get("data").unwrap_or(&body);
            let number = sent["number"].as_u64().map(|number| number as usize);
            kept.lock().unwrap().extend(number.filter(|number| *sent == payload(*number)));
        };
        let url = format!("http://{}/", serve(Router::new().fallback(receive)));
        service.post("/endpoints", json!({"url": url, "events": ["load"]})).await.is(201);
        Self { url, next: Cell::new(0), acknowledged: RefCell::default(), arrived }
    }

    async fn call_for_ever(&self, service: &Api, delay: impl Fn(usize) -> u64) {
        let call = async || {
            loop {
                let number = self.next.replace(self.next.get() + 1);
                let (path, body) = match number % 3 {
                    0 if delay(number) == 0 => ("/events", json!({"event": "load", "data": payload(number)})),
                    _ => (
                        "/scheduled-jobs",
                        json!({"callbackUrl": self.url, "delaySeconds": delay(number), "payload": payload(number)}),
                    ),
                };
                let answer = service.post(path, body).await;
                assert!(answer.status < 300, "{}", answer.text);
                self.acknowledged.borrow_mut().insert(number);
            }
        };
        join_all((0..CALLERS).map(|_| call())).await;
    }

    /// Moves the clock past all leases and delays, and returns how many of `expected` never came, and how many came twice.
    async fn lost_and_repeated(&self, service: &Process, expected: &BTreeSet<usize>) -> (usize, usize) {
        service.advance(2 * HOUR).await;
        let mut seen = usize::MAX;
        while std::mem::replace(&mut seen, self.arrived.lock().unwrap().len()) != seen {
            sleep(SECOND * 3).await;
        }
        let arrived: BTreeSet<_> = self.arrived.lock().unwrap().iter().copied().collect();
        (expected.difference(&arrived).count(), seen - arrived.len())
    }
}

pub async fn kills(report: &mut Report) {
    let mut service = Process::dev().await;
    let load = Load::start(&service).await;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..KILLS {
        let api = Api::clone(&service);
        let before = load.acknowledged.borrow().len();
        let kill = async {
            eventually("load", async || (load.acknowledged.borrow().len() > before + 20).then_some(())).await;
            sleep(Duration::from_millis(random.u64(..600))).await;
            service.child.start_kill().unwrap();
        };
        // The callers' requests are still under way when the signal is sent.
        tokio::select! { () = kill => {}, () = load.call_for_ever(&api, |number| number as u64 % 2) => {} }
        service = service.kill_and_restart().await;
    }
    let acknowledged = load.acknowledged.take();
    let (lost, repeated) = load.lost_and_repeated(&service, &acknowledged).await;
    report.row(
        "200 kills under load",
        "nothing acknowledged is lost",
        format!("{lost} of {} jobs and events lost; {repeated} calls repeated", acknowledged.len()),
        lost == 0,
    );
}

async fn run(arguments: &[&str], file: &TempDir, data: std::path::PathBuf) -> f64 {
    let mut command = Process::command();
    command.args(arguments).arg(file.path().join("backup")).arg("--data").arg(data);
    let began = std::time::Instant::now();
    let output = command.env("RINGBACK_ENCRYPTION_KEY", ENCRYPTION_KEY).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    began.elapsed().as_secs_f64()
}

pub async fn backup(report: &mut Report) {
    let mut service = Process::start(&["dev"], &[("RINGBACK_ENCRYPTION_KEY", ENCRYPTION_KEY)]).await;
    service.post("/signing-secret", json!({"secret": SECRET})).await.is(200);
    let load = Load::start(&service).await;
    let api = Api::clone(&service);
    let folder = TempDir::new().unwrap();
    let sink = Sink::start(None);
    let take = async {
        while load.acknowledged.borrow().len() < 50_000 {
            sleep(SECOND).await;
        }
        let now = SystemClock.real() + SECOND / 2;
        service.add_all(sink.batches((0..100).map(|number| now + Duration::from_millis(20) * number))).await;
        sleep(now.since(SystemClock.real())).await;
        let before = load.acknowledged.borrow().clone();
        let seconds = run(&["backup"], &folder, service.data()).await;
        let meanwhile = load.acknowledged.borrow().len() - before.len();
        (before, meanwhile, seconds, Sample::from_iter(sink.collect(100).await))
    };
    // None of the jobs comes due here, so all that arrives has come from the backup.
    let (before, meanwhile, seconds, late) =
        tokio::select! { taken = take => taken, () = load.call_for_ever(&api, |_| HOUR) => unreachable!() };
    drop(service);

    let seconds_to_restore = run(&["restore"], &folder, folder.path().join("data")).await;
    let megabytes = folder.path().join("backup").metadata().unwrap().len() as f64 / 1e6;
    let keys = [("RINGBACK_OPERATOR_KEY", OPERATOR_KEY), ("RINGBACK_ENCRYPTION_KEY", ENCRYPTION_KEY)];
    let keys = keys.map(|(name, key)| (name.to_owned(), key.to_owned()));
    let restored = Process::spawn(folder, vec!["dev".to_owned()], keys.into()).await;
    let (lost, _) = load.lost_and_repeated(&restored, &before).await;
    report.row(
        "A backup under load, restored and run",
        "all that was acknowledged before it arrives",
        format!(
            "{lost} of {} jobs missing; {megabytes:.0} MB in {seconds:.1} s, while {meanwhile} more were created and \
             calls were at most {:.0} ms late; restored in {seconds_to_restore:.1} s",
            before.len(),
            late.at(1.0)
        ),
        lost == 0 && meanwhile > 0,
    );
}
