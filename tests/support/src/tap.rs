//! The SDK's HTTP client on the rig: it records each storage request, and can hold one, answer it, or lose its reply.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use ringback_embedded::Database;
use tokio::sync::Notify;

use super::{Value, json};

/// A request that is held before it reaches the database.
#[derive(Debug, Default)]
pub struct Hold {
    pub reached: Notify,
    pub resume: Notify,
}

impl Hold {
    pub(crate) async fn wait(&self) {
        self.reached.notify_one();
        self.resume.notified().await;
    }

    /// Runs `first` until it is held, then all of `second`, then the rest of `first`.
    pub async fn race<A, B>(
        &self,
        first: impl Future<Output = A>,
        second: impl Future<Output = B>,
    ) -> (A, B) {
        let interloper = async {
            let reached = tokio::time::timeout(Duration::from_secs(3600), self.reached.notified()).await;
            reached.expect("the request that was to be held was not sent");
            let outcome = second.await;
            self.resume.notify_one();
            outcome
        };
        tokio::join!(first, interloper)
    }
}

#[derive(Debug)]
enum StorageFault {
    /// Only for a request that has this text in it.
    Hold(Arc<Hold>, &'static str),
    LoseReply,
    Respond(u16, Value),
}

/// Says how many rows a count finds, given the values of its condition.
struct CountedRows(Box<dyn Fn(&Value) -> u64 + Send>);

impl std::fmt::Debug for CountedRows {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("CountedRows")
    }
}

#[derive(Clone, Debug)]
pub struct Tap {
    database: Arc<Database>,
    /// Each fault applies to the next request of its operation.
    faults: Arc<Mutex<Vec<(&'static str, StorageFault)>>>,
    seen: Arc<Mutex<Vec<(String, Value)>>>,
    throttled: Arc<Mutex<Option<&'static str>>>,
    counted_rows: Arc<Mutex<Option<CountedRows>>>,
}

impl Tap {
    pub fn on(database: Database) -> Self {
        Self {
            database: Arc::new(database),
            faults: Arc::default(),
            seen: Arc::default(),
            throttled: Arc::default(),
            counted_rows: Arc::default(),
        }
    }

    pub fn hold(&self, operation: &'static str) -> Arc<Hold> {
        self.hold_next_with(operation, "")
    }

    /// Holds the next request of `operation` that has `text` in it.
    pub fn hold_next_with(&self, operation: &'static str, text: &'static str) -> Arc<Hold> {
        let hold = Arc::<Hold>::default();
        self.faults.lock().unwrap().push((operation, StorageFault::Hold(hold.clone(), text)));
        hold
    }

    pub fn lose_reply(&self, operation: &'static str) {
        self.faults.lock().unwrap().push((operation, StorageFault::LoseReply));
    }

    /// Answers the next request of `operation` instead of the database.
    pub fn answer(&self, operation: &'static str, status: u16, body: Value) {
        self.faults.lock().unwrap().push((operation, StorageFault::Respond(status, body)));
    }

    /// From now on, every write whose request holds `text` is throttled.
    pub fn throttle_writes_with(&self, text: Option<&'static str>) {
        *self.throttled.lock().unwrap() = text;
    }

    /// From now on, every count of an index is answered as if it had as many rows as `rows` says, in pages of up to 7,000.
    pub fn answer_counts(&self, rows: impl Fn(&Value) -> u64 + Send + 'static) {
        *self.counted_rows.lock().unwrap() = Some(CountedRows(Box::new(rows)));
    }

    fn handle(&self, operation: &str, body: &[u8]) -> (u16, Vec<u8>) {
        let counted_rows = self.counted_rows.lock().unwrap();
        let request =
            counted_rows.as_ref().map(|rows| (rows, serde_json::from_slice::<Value>(body).unwrap()));
        let Some((rows, request)) = request.filter(|(_, request)| request["Select"] == "COUNT") else {
            return self.database.handle(operation, body);
        };
        let before: u64 =
            request["ExclusiveStartKey"]["row"]["N"].as_str().map_or(0, |row| row.parse().unwrap());
        let limit = request["Limit"].as_u64().unwrap().min(7000);
        let count = limit.min(rows.0(&request["ExpressionAttributeValues"]) - before);
        let last = (count == limit).then(|| json!({"row": {"N": (before + count).to_string()}}));
        (200, json!({"Count": count, "LastEvaluatedKey": last}).to_string().into())
    }

    fn is_throttled(&self, operation: &str, body: &[u8]) -> bool {
        let matches = |text: &str| String::from_utf8_lossy(body).contains(text);
        matches!(operation, "PutItem" | "TransactWriteItems")
            && self.throttled.lock().unwrap().is_some_and(matches)
    }

    /// The operations and their answers since this was last asked. Every planned fault must have happened.
    pub fn take_seen(&self) -> Vec<(String, Value)> {
        assert!(self.faults.lock().unwrap().is_empty());
        std::mem::take(&mut self.seen.lock().unwrap())
    }

    /// Stores an item as it is.
    pub fn put(&self, item: &Value) {
        let request = json!({"TableName": ringback_embedded::TABLE, "Item": item});
        assert_eq!(self.database.handle("PutItem", request.to_string().as_bytes()).0, 200);
    }

    /// Every item in the table.
    pub fn items(&self) -> Vec<Value> {
        let mut items = Vec::new();
        let mut request = json!({"TableName": ringback_embedded::TABLE});
        loop {
            let page: Value =
                serde_json::from_slice(&self.database.handle("Scan", request.to_string().as_bytes()).1)
                    .unwrap();
            items.extend(page["Items"].as_array().unwrap().iter().cloned());
            let Some(last) = page.get("LastEvaluatedKey") else { return items };
            request["ExclusiveStartKey"] = last.clone();
        }
    }
}

impl HttpConnector for Tap {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let tap = self.clone();
        HttpConnectorFuture::new(async move {
            let operation = request.headers().get("x-amz-target").unwrap().rsplit('.').next().unwrap();
            let fault = {
                let mut faults = tap.faults.lock().unwrap();
                let applies = |(name, fault): &(&str, StorageFault)| {
                    let body = || String::from_utf8_lossy(request.body().bytes().unwrap());
                    *name == operation
                        && !matches!(fault, StorageFault::Hold(_, text) if !body().contains(text))
                };
                faults.iter().position(applies).map(|index| faults.remove(index).1)
            };
            if let Some(StorageFault::Hold(hold, _)) = &fault {
                hold.wait().await;
            }
            // Yield, so that concurrent requests interleave.
            tokio::task::yield_now().await;
            let (status, body) = match &fault {
                Some(StorageFault::Respond(status, body)) => (*status, body.to_string().into_bytes()),
                _ if tap.is_throttled(operation, request.body().bytes().unwrap()) => {
                    (400, br#"{"__type": "ThrottlingException"}"#.into())
                }
                _ => tap.handle(operation, request.body().bytes().unwrap()),
            };
            tap.seen.lock().unwrap().push((operation.to_owned(), serde_json::from_slice(&body).unwrap()));
            match fault {
                Some(StorageFault::LoseReply) => Err(ConnectorError::io("the reply was lost".into())),
                _ => Ok(HttpResponse::new(status.try_into().unwrap(), body.into())),
            }
        })
    }
}
