//! Series of jobs.

use http::Method;
use serde::{Deserialize, Serialize};

use crate::fields::{Fields, setters};
use crate::values::words;
use crate::{Client, List, Occurrence, Preview, Result, Schedule, Timestamp};

/// An account's series. One is created as a job, with [`NewJob::repeat`](crate::NewJob::repeat).
#[derive(Clone, Copy, Debug)]
pub struct AllSeries<'a>(pub(crate) &'a Client);

impl AllSeries<'_> {
    pub async fn get(self, id: &str) -> Result<Series> {
        self.0.request(Method::GET, &["series", id]).send().await
    }

    /// Newest first.
    pub fn list(self, filter: &SeriesFilter) -> List<Series> {
        List::new(self.0.request(Method::GET, &["series"]).fields(&filter.0))
    }

    pub async fn pause(self, id: &str) -> Result<Series> {
        self.0.request(Method::POST, &["series", id, "pause"]).send().await
    }

    /// Goes on at the next future slot.
    pub async fn resume(self, id: &str) -> Result<Series> {
        self.0.request(Method::POST, &["series", id, "resume"]).send().await
    }

    /// A call under way finishes, with no retry and no successor.
    pub async fn end(self, id: &str) -> Result<Series> {
        self.0.request(Method::DELETE, &["series", id]).send().await
    }

    /// When a rule would fire. Stores nothing.
    pub async fn preview(self, preview: &Preview) -> Result<Vec<Occurrence>> {
        #[derive(Deserialize)]
        struct Preview {
            occurrences: Vec<Occurrence>,
        }
        let request = self.0.request(Method::POST, &["schedules", "preview"]).fields(&preview.0);
        Ok(request.send::<Preview>().await?.occurrences)
    }
}

/// Which series to list. By default all.
#[derive(Clone, Debug, Default)]
pub struct SeriesFilter(Fields);

impl SeriesFilter {
    setters! {
        status(status: SeriesStatus) "status" = status;
    }
}

words!(SeriesStatus { Active = "Active", Paused = "Paused", Ended = "Ended" });

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Series {
    pub id: String,
    pub name: Option<String>,
    pub status: SeriesStatus,
    pub callback_url: String,
    #[serde(flatten)]
    pub schedule: Schedule,
    pub timer_key: Option<String>,
    pub queue: Option<String>,
    pub queue_key: Option<String>,
    /// `None` once it has ended.
    pub current_job_id: Option<String>,
    /// Of the current occurrence, or of the last.
    pub occurrence_number: u32,
    /// `None` while paused, and if no occurrence is left.
    pub next_fire_at_utc: Option<Timestamp>,
    pub created_at_utc: Timestamp,
}
