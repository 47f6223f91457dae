//! Lists and bulk replays, which follow the service's cursors for the caller.

use std::collections::VecDeque;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::fields::Fields;
use crate::transport::Request;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page<T> {
    items: VecDeque<T>,
    next_cursor: Option<String>,
}

/// Every item of a list. Pages are fetched as they are needed, and after an error it goes on where it was.
#[derive(Debug)]
#[must_use = "nothing is fetched until `next` or `all` is awaited"]
pub struct List<T> {
    /// For the next page, if there is one.
    request: Option<Request>,
    items: VecDeque<T>,
}

impl<T: DeserializeOwned> List<T> {
    pub(crate) fn new(request: Request) -> Self {
        Self { request: Some(request.fields(&Fields::one("limit", 100))), items: VecDeque::new() }
    }

    /// The next item, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<T>> {
        while self.items.is_empty()
            && let Some(request) = &self.request
        {
            let page: Page<T> = request.clone().send().await?;
            self.request = page.next_cursor.map(|cursor| request.clone().at(cursor));
            self.items = page.items;
        }
        Ok(self.items.pop_front())
    }

    /// All the items that are left.
    pub async fn all(mut self) -> Result<Vec<T>> {
        let mut all = Vec::new();
        while let Some(item) = self.next().await? {
            all.push(item);
        }
        Ok(all)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    replayed: u64,
    next_cursor: Option<String>,
}

/// A bulk replay or a recovery, which takes a request for every 100 or so.
#[derive(Debug)]
#[must_use = "nothing is replayed until `step` or `finish` is awaited"]
pub struct Replay(Option<Request>);

impl Replay {
    pub(crate) fn new(request: Request) -> Self {
        Self(Some(request))
    }

    /// Makes one request and returns how many items it replayed, or `None` when none are left.
    pub async fn step(&mut self) -> Result<Option<u64>> {
        let Some(request) = &self.0 else { return Ok(None) };
        let step: Step = request.clone().send().await?;
        self.0 = step.next_cursor.map(|cursor| request.clone().at(cursor));
        Ok(Some(step.replayed))
    }

    /// Replays all that are left, and returns their number.
    pub async fn finish(mut self) -> Result<u64> {
        let mut total = 0_u64;
        while let Some(count) = self.step().await? {
            total = total.saturating_add(count);
        }
        Ok(total)
    }
}
