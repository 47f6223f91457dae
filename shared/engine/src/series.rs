//! Operations on series. A series is created with its first job, and moves on when a job ends.

use ringback_core::id::{AccountId, SeriesId};
use ringback_core::jobs::schedule::{Preview, Timing};
use ringback_core::jobs::{Job, Series, SeriesStatus};
use ringback_core::paging::{Page, PageRequest};
use ringback_core::time::Instant;
use ringback_store::{Key, ListQuery, StoreError, Stored};

use crate::{Engine, Error, Resource, WrongState};

pub struct SeriesDetails {
    pub series: Series,
    /// When the next occurrence that has not started will fire.
    pub next_fire_at: Option<Instant>,
}

impl SeriesDetails {
    fn new(series: Series, current: Option<&Job>, now: Instant) -> Self {
        Self { next_fire_at: current.and_then(|job| series.next_fire_at(job, now)), series }
    }
}

impl Engine {
    /// Works out when a job with this timing would fire. Nothing is stored.
    pub fn preview_schedule(&self, timing: &Timing, count: usize) -> Result<Preview, Error> {
        Ok(timing.preview(count, self.now(), &self.settings.default_zone)?)
    }

    pub async fn get_series(&self, account: &AccountId, id: SeriesId) -> Result<SeriesDetails, Error> {
        let (series, current) = self.find_series(account, id).await?;
        Ok(SeriesDetails::new(series.value, current.as_deref(), self.now()))
    }

    pub async fn list_series(
        &self,
        account: &AccountId,
        status: Option<SeriesStatus>,
        request: &PageRequest,
    ) -> Result<Page<SeriesDetails>, Error> {
        let select = |series: Stored<Series>| async move {
            if status.is_some_and(|status| status != series.status()) {
                return Ok(None);
            }
            let current = self.current_occurrence(&series).await?;
            Ok(Some(SeriesDetails::new(series.value, current.as_deref(), self.now())))
        };
        self.pager(account, "/series").read(ListQuery::series(account), request, select).await
    }

    /// Pauses, resumes or ends a series. Its current job is written in the same transaction, so this conflicts with a
    /// worker that claims or settles that job at the same time.
    pub async fn set_series_status(
        &self,
        account: &AccountId,
        id: SeriesId,
        wanted: SeriesStatus,
    ) -> Result<SeriesDetails, Error> {
        self.retry_on_conflict(|| async {
            let (old, current) = self.find_series(account, id).await?;
            let now = self.now();
            if old.status() == wanted {
                return Ok(SeriesDetails::new(old.value, current.as_deref(), now));
            }
            if old.status() == SeriesStatus::Ended {
                return Err(Error::WrongState(WrongState::SeriesEnded));
            }
            // If the job is missing, the transaction that created it is still becoming visible.
            let current = current.ok_or(StoreError::Conflict)?;
            let mut series = old.value.clone();
            let mut job = current.value.clone();
            series.set_status(wanted, &mut job, now);

            let mut writes = self.new_writes();
            if series.status() == SeriesStatus::Ended {
                self.stage_timer_advance(&mut writes, &job, None).await?;
            }
            let job = self.stage_job_update(&mut writes, &current, job, None).await?;
            let series = writes.replace(&old, series)?;
            self.commit(writes).await?;
            Ok(SeriesDetails::new(series.value, Some(&job), now))
        })
        .await
    }

    async fn find_series(
        &self,
        account: &AccountId,
        id: SeriesId,
    ) -> Result<(Stored<Series>, Option<Stored<Job>>), Error> {
        let series =
            self.get_retained(&Key::series(account, id)).await?.ok_or(Error::NotFound(Resource::Series))?;
        let current = self.current_occurrence(&series).await?;
        Ok((series, current))
    }

    async fn current_occurrence(&self, series: &Series) -> Result<Option<Stored<Job>>, StoreError> {
        let Some(id) = series.current() else { return Ok(None) };
        self.store.get(&Key::job(&series.account, id)).await
    }
}
