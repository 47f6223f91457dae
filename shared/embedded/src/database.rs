//! The database itself, answering DynamoDB's wire protocol. Its calls block.
//!
//! dynoxide's operations are called on its `Storage`, as its `Database` hides the SQLite connection.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use dynoxide::actions::transact_write_items::{TransactWriteItem, TransactWriteItemsRequest};
use dynoxide::actions::{
    batch_get_item, create_table, delete_item, get_item, put_item, query, scan, transact_write_items,
    update_item, update_time_to_live,
};
use dynoxide::storage::{ScanParams, Storage};
use dynoxide::{AttributeValue, DynoxideError, Item};
use futures::FutureExt;
use ringback_store::{TABLE_SCHEMA, TTL_ATTRIBUTE};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::disk::Disk;

pub const TABLE: &str = "ringback";
const SWEEP_PAGE: usize = 100;

/// A status and a body.
pub(crate) type WireResponse = (u16, Vec<u8>);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Database(#[from] DynoxideError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Schema(#[from] serde_json::Error),
}

pub struct Database {
    storage: Mutex<Storage>,
    disk: Option<Disk>,
    writes: AtomicU64,
    /// The tokens of the transactions applied so far. Only an in-memory database tracks them, because tests lose
    /// replies on purpose. The client of a database on disk never repeats a request.
    applied: Option<Mutex<HashSet<String>>>,
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Database").finish_non_exhaustive()
    }
}

pub(crate) struct Swept {
    pub deleted: usize,
    /// The key to continue from, or `None` at the end of the table.
    pub last: Option<(String, String)>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs one of dynoxide's futures to its end. On SQLite they are always ready at the first poll.
fn finish<T>(operation: impl Future<Output = dynoxide::Result<T>>) -> dynoxide::Result<T> {
    let waited = || Err(DynoxideError::InternalServerError("an operation did not finish".to_owned()));
    operation.now_or_never().unwrap_or_else(waited)
}

fn answer<Q: DeserializeOwned, A: Serialize, F: Future<Output = dynoxide::Result<A>>>(
    body: &[u8],
    operation: impl FnOnce(Q) -> F,
) -> WireResponse {
    let request =
        serde_json::from_slice(body).map_err(|error| DynoxideError::ValidationException(error.to_string()));
    match request.and_then(|request| finish(operation(request))) {
        Ok(answer) => (200, serde_json::to_vec(&answer).unwrap_or_default()),
        Err(error) => (error.status_code(), error.to_json().into_bytes()),
    }
}

impl Database {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let path = path.to_str().ok_or_else(|| std::io::Error::other("its path is not UTF-8"))?;
        let database = Self::with_table(Disk::connect(path)?)?;
        Ok(Self { disk: Some(Disk::open(path)?), ..database })
    }

    pub fn in_memory() -> Result<Self, OpenError> {
        Ok(Self { applied: Some(Mutex::default()), ..Self::with_table(Storage::memory()?)? })
    }

    /// Each step is skipped if it has been done, so a first start that was cut off is finished by the next.
    fn with_table(storage: Storage) -> Result<Self, OpenError> {
        if storage.get_table_metadata(TABLE)?.is_none() {
            finish(create_table::execute(&storage, serde_json::from_str(TABLE_SCHEMA)?))?;
        }
        if storage.get_table_metadata(TABLE)?.is_some_and(|table| !table.ttl_enabled) {
            let ttl = json!({
                "TableName": TABLE,
                "TimeToLiveSpecification": {"AttributeName": TTL_ATTRIBUTE, "Enabled": true},
            });
            finish(update_time_to_live::execute(&storage, serde_json::from_value(ttl)?))?;
        }
        Ok(Self { storage: Mutex::new(storage), disk: None, writes: AtomicU64::new(0), applied: None })
    }

    /// The status and body that answer a request. `target` is its `X-Amz-Target` header.
    pub fn handle(&self, target: &str, body: &[u8]) -> (u16, Vec<u8>) {
        let db = &*lock(&self.storage);
        let written = match target.rsplit('.').next().unwrap_or_default() {
            "GetItem" => return answer(body, |request| get_item::execute(db, request)),
            "BatchGetItem" => return answer(body, |request| batch_get_item::execute(db, request)),
            "Query" => return answer(body, |request| query::execute(db, request)),
            "Scan" => return answer(body, |request| scan::execute(db, request)),
            "PutItem" => answer(body, |request| put_item::execute(db, request)),
            "UpdateItem" => answer(body, |request| update_item::execute(db, request)),
            "DeleteItem" => answer(body, |request| delete_item::execute(db, request)),
            "TransactWriteItems" => answer(body, |request| self.transact_once(db, request)),
            _ => return (400, br#"{"__type":"UnknownOperationException"}"#.to_vec()),
        };
        self.writes.fetch_add(1, Ordering::SeqCst);
        written
    }

    async fn transact_once(
        &self,
        db: &Storage,
        request: TransactWriteItemsRequest,
    ) -> dynoxide::Result<transact_write_items::TransactWriteItemsResponse> {
        let remembered = self.applied.as_ref().zip(request.client_request_token.clone());
        if remembered.as_ref().is_some_and(|(applied, token)| lock(applied).contains(token)) {
            return Ok(Default::default());
        }
        let response = transact_write_items::execute(db, request).await?;
        if let Some((applied, token)) = remembered {
            lock(applied).insert(token);
        }
        Ok(response)
    }

    /// Applies the actions of several requests in one commit, and returns whether it could.
    pub(crate) fn commit_together(&self, transact_items: Vec<TransactWriteItem>) -> bool {
        let request = TransactWriteItemsRequest { transact_items, ..Default::default() };
        let is_applied = finish(transact_write_items::execute(&*lock(&self.storage), request)).is_ok();
        self.writes.fetch_add(u64::from(is_applied), Ordering::SeqCst);
        is_applied
    }

    /// Deletes what has passed its TTL among the next few items.
    pub(crate) fn sweep(&self, after: Option<(String, String)>) -> dynoxide::Result<Swept> {
        let db = &*lock(&self.storage);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let (exclusive_start_pk, exclusive_start_sk) =
            after.as_ref().map(|(pk, sk)| (pk.as_str(), sk.as_str())).unzip();
        let page = ScanParams {
            limit: Some(SWEEP_PAGE),
            exclusive_start_pk,
            exclusive_start_sk,
            ..Default::default()
        };
        let mut swept = Swept { deleted: 0, last: None };
        for (pk, sk, item) in db.scan_items(TABLE, &page)? {
            let mut key: Item = serde_json::from_str(&item).unwrap_or_default();
            if let Some(AttributeValue::N(ttl)) = key.get(TTL_ATTRIBUTE)
                && ttl.parse().is_ok_and(|ttl: u64| ttl < now)
            {
                key.retain(|name, _| name == "pk" || name == "sk");
                let request = delete_item::DeleteItemRequest {
                    table_name: TABLE.to_owned(),
                    key,
                    ..Default::default()
                };
                finish(delete_item::execute(db, request))?;
                self.writes.fetch_add(1, Ordering::SeqCst);
                swept.deleted += 1;
            }
            swept.last = Some((pk, sk));
        }
        Ok(swept)
    }

    pub(crate) fn writes(&self) -> u64 {
        self.writes.load(Ordering::SeqCst)
    }

    pub(crate) fn sync(&self) -> std::io::Result<()> {
        self.disk.as_ref().map_or(Ok(()), Disk::sync)
    }

    pub(crate) fn checkpoint(&self) -> dynoxide::Result<()> {
        self.disk.as_ref().map_or(Ok(()), Disk::checkpoint)
    }
}
