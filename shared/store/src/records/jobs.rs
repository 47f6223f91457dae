//! Jobs, series and timers.

use ringback_core::id::{AccountId, Label, SeriesId};
use ringback_core::jobs::Series;
use ringback_core::jobs::Timer;
use ringback_core::jobs::{Job, JobFilter, JobStatus};
use ringback_core::payload::Payload;
use ringback_core::stored::Format;
use ringback_core::time::{Instant, MINUTE};

use super::{account_partition, inventory_row};
use crate::due::DueEntry;
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{Key, ListQuery, Record};

/// `Pending` and `Firing` share a partition, so that a claim writes to no index.
fn by_status(account: &AccountId, status: JobStatus) -> IndexPartition {
    let name = match status {
        JobStatus::Pending | JobStatus::Firing => "open",
        JobStatus::Done => "done",
        JobStatus::Cancelled => "cancelled",
        JobStatus::DeadLetter => "dead",
    };
    account_partition(Index::List, account, name)
}

fn by_series(account: &AccountId, series: SeriesId) -> IndexPartition {
    IndexPartition { shards: 1, ..account_partition(Index::Group, account, &format!("series#{series}")) }
}

fn by_correlation(account: &AccountId, id: &Label) -> IndexPartition {
    account_partition(Index::Label, account, &format!("correlation#{}", id.0))
}

impl Record for Job {
    fn key(&self) -> Key {
        Key::job(&self.account, self.id)
    }

    fn format(&self) -> Format {
        self.format()
    }

    fn due_entry(&self) -> Option<DueEntry> {
        let receiver = self.request.url.receiver();
        if self.awaits_resume() {
            // It keeps a row, as every unfinished job does, but one that never comes due.
            return Some(DueEntry::at(&self.key(), Instant::MAX, receiver));
        }
        DueEntry::of(&self.key(), &self.account, &self.delivery, receiver)
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        let partitions = [
            Some(by_status(&self.account, self.status())),
            self.occurrence().map(|occurrence| by_series(&self.account, occurrence.series)),
            self.request.correlation_id.as_ref().map(|id| by_correlation(&self.account, id)),
        ];
        let key = self.key();
        let position = format!("{}{}", self.fire_at().sort_key(), self.id);
        partitions.iter().flatten().map(|partition| partition.row(&key, position.clone())).collect()
    }

    fn retained_until(&self) -> Option<Instant> {
        self.retained_until()
    }

    fn payload_mut(&mut self) -> Option<&mut Payload> {
        self.request.payload_mut()
    }
}

impl Record for Series {
    fn key(&self) -> Key {
        Key::series(&self.account, self.id)
    }

    fn format(&self) -> Format {
        self.format()
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        vec![account_partition(Index::List, &self.account, "series").row(&self.key(), self.id.to_string())]
    }

    fn retained_until(&self) -> Option<Instant> {
        self.retained_until()
    }

    fn payload_mut(&mut self) -> Option<&mut Payload> {
        self.template.payload_mut()
    }
}

impl Record for Timer {
    fn key(&self) -> Key {
        Key::timer(&self.account, &self.key)
    }

    fn format(&self) -> Format {
        self.retention.format()
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        let row = || {
            account_partition(Index::List, &self.account, "timers")
                .row(&Record::key(self), self.key.to_string())
        };
        (!self.has_ended())
            .then(row)
            .into_iter()
            .chain([inventory_row(&self.account, &Record::key(self))])
            .collect()
    }

    fn retained_until(&self) -> Option<Instant> {
        self.retained_until()
    }
}

impl ListQuery {
    /// Reads the smallest partitions that hold every match. The caller applies [`JobFilter::matches`] for the rest.
    pub fn jobs(account: &AccountId, filter: &JobFilter, now: Instant) -> Self {
        let partitions = match (filter.series, &filter.correlation_id, filter.status) {
            (Some(series), ..) => vec![by_series(account, series)],
            (_, Some(id), _) => vec![by_correlation(account, id)],
            (.., Some(status)) => vec![by_status(account, status)],
            _ => [JobStatus::Pending, JobStatus::Done, JobStatus::Cancelled, JobStatus::DeadLetter]
                .map(|status| by_status(account, status))
                .into(),
        };
        // Nothing fires ahead of its time, so a list of firing jobs need not read through all that is planned.
        let firing_before = (filter.status == Some(JobStatus::Firing)).then(|| now + MINUTE);
        let to = filter.to.into_iter().chain(firing_before).min();
        Self {
            partitions,
            from: filter.from.map(Instant::sort_key),
            to: to.map(Instant::sort_key),
            descending: filter.descending,
        }
    }

    /// Newest first.
    pub fn series(account: &AccountId) -> Self {
        Self { descending: true, ..Self::of(account_partition(Index::List, account, "series")) }
    }

    /// Unfinished timers, by key. `~` sorts after every character that a key can hold.
    pub fn timers(account: &AccountId, prefix: Option<&str>) -> Self {
        let from = prefix.map(str::to_owned);
        let to = prefix.map(|prefix| format!("{prefix}~"));
        Self { from, to, ..Self::of(account_partition(Index::List, account, "timers")) }
    }
}
