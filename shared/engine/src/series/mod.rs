//! Operations on series. This file reads them. A series is created with its first job, and moves on when a job ends.

mod changes;

use ringback_core::id::{AccountId, SeriesId};
use ringback_core::jobs::schedule::{Preview, Timing};
use ringback_core::jobs::{Job, Series, SeriesStatus};
use ringback_core::paging::{Page, PageRequest};
use ringback_core::time::Instant;
use ringback_store::{Key, ListQuery, StoreError, Stored};

use crate::{Engine, Error, Resource};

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
