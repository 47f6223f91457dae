//! Jobs, series and timers.

use ringback_core::id::{AccountId, Label, SeriesId};
use ringback_core::job::{Job, JobStatus};
use ringback_core::payload::Text;
use ringback_core::series::Series;
use ringback_core::time::{Instant, MINUTE};
use ringback_core::timer::Timer;

use super::shelf;
use crate::due::Due;
use crate::listing::{Index, Row, Shelf};
use crate::{Key, Listing, Record};

/// `Pending` and `Firing` share a shelf, so that a claim writes to no index.
fn by_status(account: &AccountId, status: JobStatus) -> Shelf {
    let name = match status {
        JobStatus::Pending | JobStatus::Firing => "open",
        JobStatus::Done => "done",
        JobStatus::Cancelled => "cancelled",
        JobStatus::DeadLetter => "dead",
    };
    shelf(Index::List, account, name)
}

fn by_series(account: &AccountId, series: SeriesId) -> Shelf {
    Shelf { shards: 1, ..shelf(Index::Group, account, &format!("series#{series}")) }
}

fn by_correlation(account: &AccountId, id: &Label) -> Shelf {
    shelf(Index::Label, account, &format!("correlation#{}", id.0))
}

impl Record for Job {
    fn key(&self) -> Key {
        Key::job(&self.account, self.id)
    }

    fn due(&self) -> Option<Due> {
        let receiver = self.request.url.receiver();
        if self.is_parked() {
            return Some(Due::at(&self.key(), Instant::MAX, receiver));
        }
        Due::of(&self.key(), &self.account, &self.delivery, receiver)
    }

    fn rows(&self) -> Vec<Row> {
        let shelves = [
            Some(by_status(&self.account, self.status())),
            self.occurrence.as_ref().map(|occurrence| by_series(&self.account, occurrence.series)),
            self.request.correlation_id.as_ref().map(|id| by_correlation(&self.account, id)),
        ];
        let key = self.key();
        let position = format!("{}{}", self.fire_at.sort_key(), self.id);
        shelves.iter().flatten().map(|shelf| shelf.row(&key, position.clone())).collect()
    }

    fn vanishes_at(&self) -> Option<Instant> {
        self.vanishes_at()
    }

    fn text_mut(&mut self) -> Option<&mut Text> {
        self.request.text_mut()
    }
}

#[derive(Default)]
pub struct JobFilter {
    pub status: Option<JobStatus>,
    pub from: Option<Instant>,
    pub to: Option<Instant>,
    pub series: Option<SeriesId>,
    pub correlation_id: Option<Label>,
    pub descending: bool,
}

impl JobFilter {
    /// The narrowest shelves that hold every match. [`JobFilter::matches`] does the rest.
    pub fn listing(&self, account: &AccountId, now: Instant) -> Listing {
        let shelves = match (self.series, &self.correlation_id, self.status) {
            (Some(series), ..) => vec![by_series(account, series)],
            (_, Some(id), _) => vec![by_correlation(account, id)],
            (.., Some(status)) => vec![by_status(account, status)],
            _ => JobStatus::ALL
                .iter()
                .filter(|status| **status != JobStatus::Firing)
                .map(|status| by_status(account, *status))
                .collect(),
        };
        // Nothing fires ahead of its time, so there is no need to read through all that is planned.
        let firing_before = (self.status == Some(JobStatus::Firing)).then(|| now + MINUTE);
        let to = self.to.into_iter().chain(firing_before).min();
        Listing {
            shelves,
            from: self.from.map(Instant::sort_key),
            to: to.map(Instant::sort_key),
            descending: self.descending,
        }
    }

    pub fn matches(&self, job: &Job) -> bool {
        self.status.is_none_or(|status| status == job.status())
            && (self.correlation_id.is_none() || self.correlation_id == job.request.correlation_id)
    }
}

impl Record for Series {
    fn key(&self) -> Key {
        Key::series(&self.account, self.id)
    }

    fn rows(&self) -> Vec<Row> {
        vec![shelf(Index::List, &self.account, "series").row(&self.key(), self.id.to_string())]
    }

    fn vanishes_at(&self) -> Option<Instant> {
        self.vanishes_at()
    }

    fn text_mut(&mut self) -> Option<&mut Text> {
        self.template.text_mut()
    }
}

impl Record for Timer {
    fn key(&self) -> Key {
        Key::timer(&self.account, &self.key)
    }

    fn rows(&self) -> Vec<Row> {
        let row =
            || shelf(Index::List, &self.account, "timers").row(&Record::key(self), self.key.to_string());
        self.ended_at.is_none().then(row).into_iter().collect()
    }

    fn vanishes_at(&self) -> Option<Instant> {
        self.vanishes_at()
    }
}

impl Listing {
    /// Newest first.
    pub fn series(account: &AccountId) -> Self {
        Self { descending: true, ..Self::of(shelf(Index::List, account, "series")) }
    }

    /// Unfinished timers, by key. `~` sorts after every character that a key can hold.
    pub fn timers(account: &AccountId, prefix: Option<&str>) -> Self {
        let from = prefix.map(str::to_owned);
        let to = prefix.map(|prefix| format!("{prefix}~"));
        Self { from, to, ..Self::of(shelf(Index::List, account, "timers")) }
    }
}
