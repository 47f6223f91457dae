//! A short way to SQLite for the requests that are made most: reads by key, queries of an index, and writes on condition of a revision.
//!
//! dynoxide parses each item several times, prepares most statements anew, and rewrites the rows of all four indexes for
//! every write. This module works on the same tables, leaves the values of an item as the JSON that they came in, and touches only the index
//! rows that change. It answers only requests that succeed. Any other is left to dynoxide, so every error is dynoxide's.

mod queries;
mod requests;
mod rows;

use rusqlite::Connection;
use serde_json::json;

use crate::database::{TABLE, WireResponse};
pub(crate) use requests::WireRequest;
use requests::{Read, Write};
pub(crate) use rows::Tables;

/// How many items one step of a sweep reads.
const SWEEP_PAGE: usize = 100;

/// What one step of a sweep has done.
pub(crate) struct Swept {
    pub deleted: usize,
    /// The row to continue after, or `None` at the end of the table.
    pub last: Option<i64>,
}

impl Tables {
    pub fn read(&self, db: &Connection, request: WireRequest<'_>) -> Option<WireResponse> {
        let body = match Read::parse(request)? {
            Read::One(key) => match self.item(db, &key).ok()? {
                Some(row) => format!(r#"{{"Item":{}}}"#, row.json),
                None => "{}".to_owned(),
            },
            Read::Query(body) => self.query(db, body)?,
            Read::Batch(keys) => {
                let rows = keys.iter().filter_map(|key| self.item(db, key).transpose());
                let items: Vec<_> = rows.map(|row| Some(row.ok()?.json)).collect::<Option<_>>()?;
                format!(
                    r#"{{"Responses":{{{}:[{}]}},"UnprocessedKeys":{{}}}}"#,
                    json!(TABLE),
                    items.join(",")
                )
            }
        };
        Some((200, body.into_bytes()))
    }

    /// Applies requests in one commit, as they mostly touch the same pages. It returns whether each was applied. After an
    /// error, none was.
    pub fn write_all(&self, db: &Connection, requests: &[WireRequest<'_>]) -> rusqlite::Result<Vec<bool>> {
        let transaction = db.unchecked_transaction()?;
        let write = |request| Write::parse(request).map_or(Ok(false), |writes| self.write(db, &writes));
        let applied = requests.iter().copied().map(write).collect::<Result<_, _>>()?;
        transaction.commit().map(|()| applied)
    }

    /// Applies all of one request's writes, or none if a condition does not hold.
    fn write(&self, db: &Connection, writes: &[Write<'_>]) -> rusqlite::Result<bool> {
        let stored: Vec<_> =
            writes.iter().map(|write| self.item(db, &write.key)).collect::<Result<_, _>>()?;
        let changes = writes.iter().zip(&stored).map(|(write, row)| self.plan(write, row.as_ref()));
        let Some(changes) = changes.collect::<Option<Vec<_>>>() else { return Ok(false) };
        changes.iter().try_for_each(|change| self.apply(db, change)).map(|()| true)
    }

    /// Deletes those of the next few items whose TTL is before `now`, in seconds.
    pub fn sweep(&self, db: &Connection, after: i64, now: i64) -> rusqlite::Result<Swept> {
        let transaction = db.unchecked_transaction()?;
        let page = self.items_after(db, after, SWEEP_PAGE)?;
        let mut swept = Swept { deleted: 0, last: page.last().map(|(_, row)| row.id) };
        for (key, row) in page {
            if row.ttl().is_some_and(|ttl| ttl < now) {
                swept.deleted += usize::from(self.write(db, &[Write::deletion(key)])?);
            }
        }
        transaction.commit().map(|()| swept)
    }
}
