//! What the bulk changes of jobs have in common. Each first chooses a page of jobs, and a dry run ends there. The real call
//! then reads each job again, and changes it if it should still be changed.

use ringback_core::delivery::LimiterSubject;
use ringback_core::id::{AccountId, JobId};
use ringback_core::jobs::{BulkProgress, Job, SkipReason, Skipped};
use ringback_core::paging::Cursor;
use ringback_core::time::Instant;
use ringback_store::{Key, ListQuery, ScanPage, StoreError, Stored};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::bulk::{CHANGES_IN_A_REQUEST, ChangeOutcome};
use crate::idempotency::PlanDetails;
use crate::{Engine, Error};

/// A job that matches the filter of a bulk change.
pub(super) struct Candidate {
    pub id: JobId,
    pub reason_to_skip: Option<SkipReason>,
    /// Whether it has the turn in an ordered line with others behind it. Only a cancel finds that out.
    pub is_head: bool,
}

impl Candidate {
    pub fn new(id: JobId, reason_to_skip: Option<SkipReason>) -> Self {
        Self { id, reason_to_skip, is_head: false }
    }
}

/// One request's share of a bulk change.
#[derive(Default)]
pub(super) struct Selection {
    pub chosen: Vec<JobId>,
    pub skipped: Vec<Skipped>,
    pub next: Option<Cursor>,
}

impl PlanDetails for Selection {
    fn to_stored(&self) -> serde_json::Result<(Value, Value)> {
        Ok((json!([self.chosen, self.next]), json!({"skipped": self.skipped})))
    }

    fn from_stored(plan: &Value, additions: &Value) -> serde_json::Result<Self> {
        let (chosen, next) = Deserialize::deserialize(plan)?;
        let skipped = Option::deserialize(&additions["skipped"])?.unwrap_or_default();
        Ok(Self { chosen, skipped, next })
    }
}

impl Selection {
    pub fn new(candidates: impl IntoIterator<Item = Candidate>, next: Option<Cursor>) -> Self {
        let mut selection = Self { next, ..Self::default() };
        for Candidate { id, reason_to_skip, .. } in candidates {
            match reason_to_skip {
                Some(reason) => selection.skipped.push(Skipped { id, reason }),
                None => selection.chosen.push(id),
            }
        }
        selection
    }

    /// The answer if every chosen job is changed, which is also that of a dry run.
    pub fn into_progress(self) -> BulkProgress {
        BulkProgress { changed: self.chosen.len(), skipped: self.skipped, next: self.next }
    }
}

impl Engine {
    /// Reads on until it has as many jobs to change as one request handles. `select` gives `None` for a job that does not match.
    pub(super) async fn page_of_candidates<F: Future<Output = Result<Option<Candidate>, StoreError>>>(
        &self,
        query: &ListQuery,
        after: Option<String>,
        now: Instant,
        select: impl Fn(Stored<Job>) -> F,
    ) -> Result<ScanPage<Candidate>, Error> {
        let is_skipped = |candidate: &Candidate| candidate.reason_to_skip.is_some();
        Ok(self.store.page_with_extras(query, after, CHANGES_IN_A_REQUEST, now, select, is_skipped).await?)
    }

    /// Runs `change` for each of the chosen jobs. Those of one ordered key run one after the other.
    pub(super) async fn change_selection<F: Future<Output = Result<ChangeOutcome, Error>>>(
        &self,
        account: &AccountId,
        selection: Selection,
        change: impl FnMut(JobId) -> F,
    ) -> Result<BulkProgress, Error> {
        let Selection { chosen, skipped, next } = selection;
        let orders = self.orders_of(account, &chosen).await?;
        let changes = orders.into_iter().zip(chosen.iter().copied().map(change)).collect();
        let reasons = self.run_changes(changes, SkipReason::Unreadable).await?;
        let outcomes = chosen.into_iter().zip(reasons).map(|(id, reason)| Candidate::new(id, reason));
        let mut progress = Selection::new(outcomes, next).into_progress();
        progress.skipped.extend(skipped);
        Ok(progress)
    }

    /// Stores what `change` makes of a job, unless it gives a reason to skip that.
    pub(super) async fn change_or_skip(
        &self,
        account: &AccountId,
        id: JobId,
        change: impl Fn(&mut Job) -> Option<SkipReason>,
    ) -> Result<ChangeOutcome, Error> {
        self.retry_on_conflict(|| async {
            let Some(old) = self.get_retained::<Job>(&Key::job(account, id)).await? else {
                return Ok(ChangeOutcome::Skipped(SkipReason::Changed));
            };
            let mut job = old.value.clone();
            if let Some(reason) = change(&mut job) {
                return Ok(ChangeOutcome::Skipped(reason));
            }
            let mut writes = self.new_writes();
            self.stage_job_update(&mut writes, &old, job, None).await?;
            Ok(ChangeOutcome::Changed(self.commit_without_waking(writes).await?))
        })
        .await
    }

    /// For each of the jobs, the order of its key, if it is in an ordered queue.
    async fn orders_of(
        &self,
        account: &AccountId,
        ids: &[JobId],
    ) -> Result<Vec<Option<LimiterSubject>>, Error> {
        let keys: Vec<_> = ids.iter().map(|id| Key::job(account, *id)).collect();
        let jobs = self.store.get_each::<Job>(keys.clone()).await?;
        let members: Vec<_> =
            keys.iter().map(|key| jobs.get(key)?.as_ref().ok()?.request.queue.as_ref()).collect();
        let names: Vec<_> = members.iter().flatten().map(|member| &member.name).collect();
        let queues = self.load_queues(account, names).await?;
        Ok(members.into_iter().map(|member| queues.order_of(member?)).collect())
    }
}
