//! Resolving dead letters without sending them again.

use std::future::ready;

use ringback_core::id::{AccountId, JobId};
use ringback_core::jobs::{BulkProgress, Dismissal, Job, JobFilter, SkipReason};
use ringback_core::paging::{BulkRequest, Cursor};
use ringback_store::{Key, ListQuery, Stored, skip_unreadable};

use super::bulk::{Candidate, Selection};
use crate::{Engine, Error};

impl Engine {
    pub async fn dismiss_dead_letters(
        &self,
        account: &AccountId,
        dismissal: &Dismissal,
        request: &BulkRequest,
    ) -> Result<BulkProgress, Error> {
        let selection = match dismissal {
            Dismissal::Matching(filter) => {
                self.choose_matching(account, filter, request.cursor.as_ref()).await?
            }
            Dismissal::Listed(ids) => self.choose_listed(account, ids).await?,
        };
        if request.dry_run {
            return Ok(selection.into_progress());
        }
        let dismiss = |job: &mut Job| (!job.dismiss()).then_some(SkipReason::Resolved);
        self.change_selection(account, selection, |id| self.change_or_skip(account, id, dismiss)).await
    }

    async fn choose_matching(
        &self,
        account: &AccountId,
        filter: &JobFilter,
        cursor: Option<&Cursor>,
    ) -> Result<Selection, Error> {
        let pager = self.pager(account, "/scheduled-jobs/dismiss");
        let select = |job: Stored<Job>| {
            let is_wanted = job.is_unresolved_dead_letter() && filter.matches(&job);
            ready(Ok(is_wanted.then(|| Candidate::new(job.id, None))))
        };
        let query =
            ListQuery::jobs(account, &JobFilter { resolved: Some(false), ..filter.clone() }, self.now());
        let page = self.page_of_candidates(&query, pager.open(cursor).await?, self.now(), select).await?;
        Ok(Selection::new(page.items, pager.seal(page.next).await?))
    }

    async fn choose_listed(&self, account: &AccountId, ids: &[JobId]) -> Result<Selection, Error> {
        let keys: Vec<_> = ids.iter().map(|id| Key::job(account, *id)).collect();
        let mut selection = Selection::default();
        for job in self.store.get_each::<Job>(keys).await?.into_values() {
            let job = skip_unreadable(job)?
                .filter(|job| job.is_retained(self.now()) && job.is_unresolved_dead_letter());
            selection.chosen.extend(job.map(|job| job.id));
        }
        Ok(selection)
    }
}
