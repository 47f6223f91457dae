//! The SDK's HTTP client on the rig: it records each storage request, and can hold one, answer it, or lose its reply.

use std::sync::{Arc, Mutex};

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

#[derive(Debug)]
enum StorageFault {
    Hold(Arc<Hold>),
    LoseReply,
    Respond(u16, Value),
}

#[derive(Clone, Debug)]
pub struct Tap {
    database: Arc<Database>,
    /// Each fault applies to the next request of its operation.
    faults: Arc<Mutex<Vec<(&'static str, StorageFault)>>>,
    seen: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Tap {
    pub fn on(database: Database) -> Self {
        Self { database: Arc::new(database), faults: Arc::default(), seen: Arc::default() }
    }

    pub fn hold(&self, operation: &'static str) -> Arc<Hold> {
        let hold = Arc::<Hold>::default();
        self.faults.lock().unwrap().push((operation, StorageFault::Hold(hold.clone())));
        hold
    }

    pub fn lose_reply(&self, operation: &'static str) {
        self.faults.lock().unwrap().push((operation, StorageFault::LoseReply));
    }

    /// Answers the next request of `operation` instead of the database.
    pub fn answer(&self, operation: &'static str, status: u16, body: Value) {
        self.faults.lock().unwrap().push((operation, StorageFault::Respond(status, body)));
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
                faults.iter().position(|(name, _)| *name == operation).map(|index| faults.remove(index).1)
            };
            if let Some(StorageFault::Hold(hold)) = &fault {
                hold.reached.notify_one();
                hold.resume.notified().await;
            }
            // Yield, so that concurrent requests interleave.
            tokio::task::yield_now().await;
            let (status, body) = match &fault {
                Some(StorageFault::Respond(status, body)) => (*status, body.to_string().into_bytes()),
                _ => tap.database.handle(operation, request.body().bytes().unwrap()),
            };
            tap.seen.lock().unwrap().push((operation.to_owned(), serde_json::from_slice(&body).unwrap()));
            match fault {
                Some(StorageFault::LoseReply) => Err(ConnectorError::io("the reply was lost".into())),
                _ => Ok(HttpResponse::new(status.try_into().unwrap(), body.into())),
            }
        })
    }
}
