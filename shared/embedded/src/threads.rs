//! The thread that answers requests, and the one that checkpoints beside it.

use std::sync::{Arc, Weak, mpsc};
use std::thread;
use std::time::Duration;

use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use tokio::sync::oneshot;

use crate::database::{Database, WireResponse};
use crate::direct::{Swept, WireRequest};

/// No more requests are added to a batch once it has this many, or this many bytes of writes. A larger batch would save
/// little, and would delay its first request.
const MAX_BATCH: usize = 32;
const MAX_BATCH_BYTES: usize = 256 * 1024;
const BETWEEN_CHECKPOINTS: Duration = Duration::from_millis(500);

pub(crate) enum Work {
    Request(Box<HttpRequest>, oneshot::Sender<WireResponse>),
    Sweep { after: i64, now: i64, answer: oneshot::Sender<rusqlite::Result<Swept>> },
}

/// Both threads end once the senders and `database` have been dropped.
pub(crate) fn start(database: &Arc<Database>) -> std::io::Result<mpsc::Sender<Work>> {
    let (work, inbox) = mpsc::channel();
    let own = database.clone();
    let watched = Arc::downgrade(database);
    thread::Builder::new().name("storage".to_owned()).spawn(move || serve(&own, &inbox))?;
    thread::Builder::new().name("checkpoints".to_owned()).spawn(move || checkpoint(&watched))?;
    Ok(work)
}

fn wire(request: &HttpRequest) -> WireRequest<'_> {
    (request.headers().get("x-amz-target").unwrap_or_default(), request.body().bytes().unwrap_or_default())
}

fn is_write(target: &str) -> bool {
    ["PutItem", "DeleteItem", "TransactWriteItems"].iter().any(|operation| target.ends_with(operation))
}

/// Requests that wait together are concurrent, so they may be answered in any order: the writes go last.
fn serve(database: &Database, inbox: &mpsc::Receiver<Work>) {
    while let Ok(first) = inbox.recv() {
        let mut writes = Vec::new();
        let mut bytes = 0;
        for work in std::iter::once(first).chain(inbox.try_iter()).take(MAX_BATCH) {
            match work {
                Work::Sweep { after, now, answer } => drop(answer.send(database.sweep(after, now))),
                Work::Request(request, answer) => match wire(&request) {
                    (target, body) if is_write(target) => {
                        bytes += body.len();
                        writes.push((request, answer));
                    }
                    read => drop(answer.send(database.read(read))),
                },
            }
            if bytes >= MAX_BATCH_BYTES {
                break;
            }
        }
        if writes.is_empty() {
            continue;
        }
        let outcomes =
            database.write_all(&writes.iter().map(|(request, _)| wire(request)).collect::<Vec<_>>());
        for ((_, answer), outcome) in writes.into_iter().zip(outcomes) {
            let _ = answer.send(outcome);
        }
    }
}

/// A checkpoint that fails loses nothing and is tried again. A lasting problem is reported by the next write.
fn checkpoint(database: &Weak<Database>) {
    let mut covered = 0;
    loop {
        thread::sleep(BETWEEN_CHECKPOINTS);
        let Some(database) = database.upgrade() else { return };
        let writes = database.writes();
        if writes != covered && database.checkpoint().is_ok() {
            covered = writes;
        }
    }
}
