//! Jobs, series and timers.

use ringback_core::id::{AccountId, Label, SeriesId};
use ringback_core::jobs::Series;
use ringback_core::jobs::Timer;
use ringback_core::jobs::{Job, JobFilter, JobStatus};
use ringback_core::payload::Payload;
use ringback_core::stored::Format;
use ringback_core::time::{Instant, MINUTE, Span};

use super::{account_partition, inventory_row};
use crate::due::DueEntry;
use crate::listing::{Index, IndexPartition, IndexRow};
use crate::{DuePartition, Key, ListQuery, Record};

/// The partition of the list index that a job is in.
#[derive(Clone, Copy, PartialEq)]
enum JobState {
    /// `Pending` and `Firing` share a partition, so that a claim writes to no index.
    Unfinished,
    Done,
    Cancelled,
    /// It also holds the dead letters that 0.1.0 has replayed, until a migration has moved them.
    DeadLetter,
    Resolved,
}

impl JobState {
    const ALL: [Self; 5] = [Self::Unfinished, Self::Done, Self::Cancelled, Self::DeadLetter, Self::Resolved];

    fn of(job: &Job) -> Self {
        match job.status() {
            JobStatus::Pending | JobStatus::Firing => Self::Unfinished,
            JobStatus::Done => Self::Done,
            JobStatus::Cancelled => Self::Cancelled,
            JobStatus::DeadLetter if job.is_resolved() => Self::Resolved,
            JobStatus::DeadLetter => Self::DeadLetter,
        }
    }

    fn may_hold_matches_of(self, filter: &JobFilter) -> bool {
        match self {
            Self::Unfinished => filter.admits(JobStatus::Pending) || filter.admits(JobStatus::Firing),
            Self::Done => filter.admits(JobStatus::Done),
            Self::Cancelled => filter.admits(JobStatus::Cancelled),
            Self::DeadLetter => filter.admits(JobStatus::DeadLetter),
            Self::Resolved => filter.admits(JobStatus::DeadLetter) && filter.resolved != Some(false),
        }
    }

    fn partition(self, account: &AccountId) -> IndexPartition {
        let name = match self {
            Self::Unfinished => "open",
            Self::Done => "done",
            Self::Cancelled => "cancelled",
            Self::DeadLetter => "dead",
            Self::Resolved => "resolved",
        };
        account_partition(Index::List, account, name)
    }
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
        if self.is_unresolved_dead_letter() {
            let partition = DuePartition::dead_letters_for(&self.account, &self.key());
            return Some(DueEntry::without_wake(partition, self.retained_until()?));
        }
        let receiver = self.request.url.receiver();
        if self.awaits_resume() {
            // It keeps a row, as every unfinished job does, but one that never comes due.
            return Some(DueEntry::at(&self.key(), Instant::MAX, receiver));
        }
        DueEntry::of(&self.key(), &self.account, &self.delivery, receiver)
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        let partitions = [
            Some(JobState::of(self).partition(&self.account)),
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
        Self::jobs_in(&JobState::ALL, account, filter, now)
    }

    /// The same, for a caller that wants only unfinished jobs.
    pub fn unfinished_jobs(account: &AccountId, filter: &JobFilter, now: Instant) -> Self {
        Self::jobs_in(&[JobState::Unfinished], account, filter, now)
    }

    pub fn unresolved_dead_letters(account: &AccountId) -> Self {
        Self::of(JobState::DeadLetter.partition(account))
    }

    fn jobs_in(states: &[JobState], account: &AccountId, filter: &JobFilter, now: Instant) -> Self {
        let partitions = match (filter.series, &filter.correlation_id) {
            (Some(series), _) => vec![by_series(account, series)],
            (_, Some(id)) => vec![by_correlation(account, id)],
            _ => (states.iter().filter(|state| state.may_hold_matches_of(filter)))
                .map(|state| state.partition(account))
                .collect(),
        };
        // Nothing fires ahead of its time, so a list of firing jobs need not read through all that is planned.
        let is_firing = filter.status == Some(JobStatus::Firing);
        let Span { from, to } = if is_firing { filter.fire_at.before(now + MINUTE) } else { filter.fire_at };
        Self {
            partitions,
            from: from.map(Instant::sort_key),
            to: to.map(Instant::sort_key),
            descending: false,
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
