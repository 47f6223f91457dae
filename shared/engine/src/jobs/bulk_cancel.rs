//! Cancelling the pending jobs that match a filter.

use std::collections::BTreeSet;
use std::future::ready;
use std::sync::{Mutex, PoisonError};

use ringback_core::id::AccountId;
use ringback_core::jobs::{BulkProgress, Job, JobFilter, SkipReason};
use ringback_core::paging::{BulkRequest, Cursor};
use ringback_store::{ListQuery, Stored};
use serde::{Deserialize, Serialize};

use super::bulk::{Candidate, Selection};
use crate::{Engine, Error};

/// Cancelling the head of an ordered line gives the next job its turn, and that would be sent before a later request
/// could cancel it. So a cancel that takes several requests leaves the heads to a second pass. Cursors hold this.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Pass {
    /// The first pass, while it has met no head.
    #[default]
    All,
    AllButHeads,
    Heads,
}

impl Engine {
    pub async fn cancel_jobs(
        &self,
        account: &AccountId,
        filter: &JobFilter,
        request: &BulkRequest,
    ) -> Result<BulkProgress, Error> {
        let selection = self.choose_jobs_to_cancel(account, filter, request.cursor.as_ref()).await?;
        if request.dry_run {
            return Ok(selection.into_progress());
        }
        let cancel = |job: &mut Job| {
            let reason = job.reason_not_to_cancel_in_bulk();
            reason
                .or_else(|| (!filter.matches(job) || !job.cancel(self.now())).then_some(SkipReason::Changed))
        };
        self.change_selection(account, selection, |id| self.change_or_skip(account, id, cancel)).await
    }

    async fn choose_jobs_to_cancel(
        &self,
        account: &AccountId,
        filter: &JobFilter,
        cursor: Option<&Cursor>,
    ) -> Result<Selection, Error> {
        let pager = self.pager(account, "/scheduled-jobs/cancel");
        let (pass, after) = pager.open::<(Pass, Option<String>)>(cursor).await?.unwrap_or_default();
        let heads = Mutex::new(BTreeSet::new());
        let select = |job: Stored<Job>| {
            let is_head = job.delivery.turn().is_some();
            let is_wanted =
                !job.status().is_finished() && filter.matches(&job) && (is_head || pass != Pass::Heads);
            heads.lock().unwrap_or_else(PoisonError::into_inner).extend(is_head.then_some(job.id));
            ready(Ok(is_wanted
                .then(|| Candidate { id: job.id, reason_to_skip: job.reason_not_to_cancel_in_bulk() })))
        };
        let query = ListQuery::unfinished_jobs(account, filter, self.now());
        let mut page = self.page_of_candidates(&query, after, self.now(), select).await?;
        let heads = heads.into_inner().unwrap_or_else(PoisonError::into_inner);
        let is_head = |candidate: &Candidate| heads.contains(&candidate.id);
        let pass = match pass {
            Pass::All if page.next.is_some() && page.items.iter().any(is_head) => Pass::AllButHeads,
            pass => pass,
        };
        page.items.retain(|candidate| pass != Pass::AllButHeads || !is_head(candidate));
        let next = match page.next {
            Some(position) => Some((pass, Some(position))),
            None => (pass == Pass::AllButHeads).then_some((Pass::Heads, None)),
        };
        Ok(Selection::new(page.items, pager.seal(next).await?))
    }
}
