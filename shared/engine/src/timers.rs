//! Operations on timers, which are jobs under the caller's own key.

use ringback_core::id::{AccountId, TimerKey};
use ringback_core::jobs::{Job, JobSpec, Series, SeriesStatus, Timer};
use ringback_core::paging::{Page, PageRequest};
use ringback_store::{Key, ListQuery, StoreError, Stored, Writes};

use crate::jobs::JobPlacement;
use crate::{Engine, Error, JobDetails, Resource};

/// What a put does when the timer has an unfinished job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfInUse {
    Replace,
    Refuse,
}

/// All that is stored under one key.
struct TimerRecords {
    timer: Option<Stored<Timer>>,
    /// The timer's job, if that is unfinished.
    job: Option<Stored<Job>>,
    /// That job's series.
    series: Option<Stored<Series>>,
}

impl Engine {
    /// Replaces what is under the key, in one transaction, and returns the job that is there afterwards. The
    /// recurring request that is already in force changes nothing.
    pub async fn put_timer(
        &self,
        account: &AccountId,
        key: &TimerKey,
        spec: &JobSpec,
        if_in_use: IfInUse,
    ) -> Result<JobDetails, Error> {
        self.check_job_url(spec.url()).await?;
        self.retry_on_conflict(|| async {
            let old = self.read_timer_records(account, key).await?;
            if let Some(job) = old.job.as_ref().filter(|_| if_in_use == IfInUse::Refuse) {
                return Err(Error::TimerInUse(job.id));
            }
            let job = match self.job_if_unchanged(&old, spec).await? {
                Some(job) => job,
                None => self.replace_timer(account, key, spec, &old).await?,
            };
            self.job_details(job).await
        })
        .await
    }

    /// Returns the timer's latest job, finished or not.
    pub async fn get_timer(&self, account: &AccountId, key: &TimerKey) -> Result<JobDetails, Error> {
        self.retry_on_conflict(|| async {
            let timer = self.get_retained::<Timer>(&Key::timer(account, key)).await?;
            let timer = timer.ok_or(Error::NotFound(Resource::Timer))?;
            match self.latest_job(&timer).await? {
                Some(job) => self.job_details(job.value).await,
                None if timer.has_ended() => Err(Error::NotFound(Resource::Timer)),
                // The transaction that created the job is still becoming visible.
                None => Err(StoreError::Conflict.into()),
            }
        })
        .await
    }

    /// Lists the jobs of unfinished timers, by key.
    pub async fn list_timers(
        &self,
        account: &AccountId,
        prefix: Option<&str>,
        request: &PageRequest,
    ) -> Result<Page<Job>, Error> {
        let select =
            |timer: Stored<Timer>| async move { Ok(self.latest_job(&timer).await?.map(|job| job.value)) };
        self.pager(account, "/timers").read(ListQuery::timers(account, prefix), request, select).await
    }

    /// Withdraws the timer's job and ends its series. A key that has no timer is no error.
    pub async fn delete_timer(&self, account: &AccountId, key: &TimerKey) -> Result<(), Error> {
        self.retry_on_conflict(|| async {
            let old = self.read_timer_records(account, key).await?;
            let mut writes = self.new_writes();
            let Some(old_timer) = old.timer.as_ref().filter(|timer| !timer.is_deleted()) else {
                return Ok(());
            };
            self.stage_withdrawal(&mut writes, old.job.as_ref(), old.series.as_ref()).await?;
            let mut timer = old_timer.value.clone();
            timer.delete(self.now());
            writes.replace(old_timer, timer)?;
            self.commit(writes).await
        })
        .await
    }

    async fn replace_timer(
        &self,
        account: &AccountId,
        key: &TimerKey,
        spec: &JobSpec,
        old: &TimerRecords,
    ) -> Result<Job, Error> {
        let mut placement = JobPlacement::new(account, &mut self.new_ids());
        placement.timer = Some(key);
        placement.previous = old.series.as_ref().zip(old.job.as_deref());
        let mut writes = self.new_writes();
        let job = self.stage_requested_job(&mut writes, spec, placement).await?;
        // A job that recurs continues the old series, so only a one-shot job ends it.
        let series_to_end = old.series.as_ref().filter(|_| !spec.recurs());
        self.stage_withdrawal(&mut writes, old.job.as_ref(), series_to_end).await?;
        let timer =
            Timer::new(key.clone(), &job, spec, old.timer.as_deref(), self.vault().await?, &*self.entropy);
        writes.put(old.timer.as_ref(), timer)?;
        self.commit(writes).await?;
        Ok(job)
    }

    /// Cancels a timer's job or, if its call is under way, lets that finish with no retry and no successor.
    async fn stage_withdrawal(
        &self,
        writes: &mut Writes,
        old_job: Option<&Stored<Job>>,
        series_to_end: Option<&Stored<Series>>,
    ) -> Result<(), Error> {
        let Some(old_job) = old_job else { return Ok(()) };
        let mut job = old_job.value.clone();
        match series_to_end {
            Some(old_series) => {
                let mut series = old_series.value.clone();
                series.set_status(SeriesStatus::Ended, &mut job, self.now());
                writes.replace(old_series, series)?;
            }
            None => job.withdraw(self.now()),
        }
        self.stage_job_update(writes, old_job, job, None).await.map(drop)
    }

    /// Returns the timer's latest job if `spec` is the recurring request that is already in force.
    async fn job_if_unchanged(&self, old: &TimerRecords, spec: &JobSpec) -> Result<Option<Job>, Error> {
        let Some(timer) = old.timer.as_ref().filter(|timer| timer.is_retained(self.now())) else {
            return Ok(None);
        };
        if !timer.is_unchanged_by(spec, self.vault().await?)? {
            return Ok(None);
        }
        Ok(self.latest_job(timer).await?.map(|job| job.value))
    }

    /// The three reads are not one snapshot. That is safe, because whatever ends the job also writes the timer, so a
    /// write that is based on a mixed view fails on the timer's revision.
    async fn read_timer_records(&self, account: &AccountId, key: &TimerKey) -> Result<TimerRecords, Error> {
        let timer = self.store.get::<Timer>(&Key::timer(account, key)).await?;
        let Some(running) = timer.as_ref().filter(|timer| !timer.has_ended()) else {
            return Ok(TimerRecords { timer, job: None, series: None });
        };
        // A job or series that is missing belongs to a transaction that is still becoming visible.
        let job = self.latest_job(running).await?.ok_or(StoreError::Conflict)?;
        let series: Option<Stored<Series>> = match job.occurrence() {
            Some(occurrence) => Some(
                self.store
                    .get(&Key::series(account, occurrence.series))
                    .await?
                    .ok_or(StoreError::Conflict)?,
            ),
            None => None,
        };
        let series_moved_on = series.as_ref().is_some_and(|series| series.current() != Some(job.id));
        if job.delivery.ended().is_some() || series_moved_on {
            return Err(StoreError::Conflict.into());
        }
        Ok(TimerRecords { timer, job: Some(job), series })
    }

    async fn latest_job(&self, timer: &Timer) -> Result<Option<Stored<Job>>, StoreError> {
        self.store.get(&Key::job(&timer.account, timer.latest_job())).await
    }
}
