//! Taking permits from limiters, and committing a limiter with the notices of its outage.

use ringback_contract::events::notices;
use ringback_core::accounts::Limit;
use ringback_core::delivery::{LEASE_MARGIN, Limiter, LimiterSubject, Permit, PermitRequest};
use ringback_core::id::Token;
use ringback_core::time::{Instant, SECOND};
use ringback_store::{Stored, Writes};

use super::Batch;
use super::task::Task;
use crate::Error;

/// The permits that this worker has taken from one limiter, for the first of the deliveries that it asked for.
pub(super) struct Permits {
    pub subject: LimiterSubject,
    pub holder: Token,
    pub given: Vec<Permit>,
}

impl Batch<'_> {
    /// Returns the stored limiter, and a copy to change or else a new one.
    pub(super) async fn read_or_new_limiter(
        &self,
        subject: &LimiterSubject,
    ) -> Result<(Option<Stored<Limiter>>, Limiter), Error> {
        let old = self.engine.read_limiter(&self.account.id, subject).await?;
        let new = || {
            let mut limiter = Limiter::new(self.account.id.clone(), subject, self.engine.now());
            limiter.note_routing(&self.account.routing(subject.destination()), self.engine.now());
            limiter
        };
        let limiter = old.as_deref().cloned().unwrap_or_else(new);
        Ok((old, limiter))
    }

    /// The limit that the account has set for `subject`. One that has been deleted admits everything.
    pub(super) fn destination_limit(&self, subject: &LimiterSubject) -> Limit {
        self.account.destinations.get(subject.destination()).cloned().unwrap_or_default()
    }

    /// What a limiter admits now.
    pub(super) fn limit(&self, limiter: &Limiter) -> Limit {
        match limiter.subject() {
            LimiterSubject::Outage(_) => limiter.outage_limit(self.engine.now()).unwrap_or_default(),
            subject @ LimiterSubject::Destination(_) => self.destination_limit(&subject),
        }
    }

    pub(super) fn no_permits(&self, limiter: &Limiter) -> Permits {
        Permits { subject: limiter.subject(), holder: self.engine.new_token(), given: Vec::new() }
    }

    /// Takes as many permits for `tasks` as `limiter` allows. An outage takes each from the limiter of its receiver's
    /// destination as well, which is added to `writes`. The caller must add `limiter`, and commit before it calls.
    pub(super) async fn stage_permits(
        &self,
        writes: &mut Writes,
        limiter: &mut Limiter,
        tasks: &[Task],
    ) -> Result<Permits, Error> {
        let mut permits = self.no_permits(limiter);
        let destination = tasks.first().and_then(|task| self.route(task).destination);
        let mut second = match destination.filter(|_| limiter.outage().is_some()) {
            Some(subject) => {
                Some((self.read_or_new_limiter(&subject).await?, self.destination_limit(&subject)))
            }
            None => None,
        };
        let longest_call = tasks.iter().map(|task| task.terms(&self.account).timeout).max();
        let request = PermitRequest {
            holder: &permits.holder,
            calls: tasks.len(),
            max_duration: longest_call.unwrap_or_default() + LEASE_MARGIN,
            now: self.engine.now(),
        };
        let also = second.as_mut().map(|((_, limiter), limit)| (limiter, &*limit));
        permits.given = limiter.acquire(&self.limit(limiter), also, &request);
        let Some((permit, task)) = permits.given.first().zip(tasks.first()) else { return Ok(permits) };
        if let Some(((old, second), _)) = second {
            writes.put(old.as_ref(), second)?;
        }
        if let Some(due) = task.delivery().due().filter(|_| permit.is_probe) {
            limiter.note_probed(due, task.target(), request.now);
        }
        Ok(permits)
    }

    /// Commits `writes` with a changed limiter, and with the notice if its outage has started or ended.
    pub(super) async fn commit_limiter(
        &self,
        mut writes: Writes,
        old: Option<&Stored<Limiter>>,
        limiter: &mut Limiter,
    ) -> Result<(), Error> {
        if let Some(listener) = &self.policy.notice_account {
            // A notice about the receiver of notices would only be held there.
            let is_own_host =
                *listener == self.account.id && self.account.has_endpoint_at(&limiter.destination);
            let notice = match (old.and_then(|old| old.outage_details()), limiter.outage_details()) {
                (None, Some(started)) if !is_own_host => {
                    limiter.note_announced();
                    Some(notices::outage_started(&started))
                }
                (Some(ended), None) if ended.outage.announced => Some(notices::outage_ended(&ended)),
                _ => None,
            };
            self.engine.stage_built_in_events(&mut writes, listener, notice.into_iter().collect()).await?;
        }
        writes.put(old, limiter.clone())?;
        self.engine.commit(writes).await?;
        self.report_outage_change(old.map(|old| &old.value), limiter);
        Ok(())
    }

    pub(super) fn earliest_deadline(&self, tasks: &[Task]) -> Option<Instant> {
        tasks.iter().filter_map(|task| task.terms(&self.account).not_after).min()
    }

    /// When `task` fails for having been held too long. There is no such time unless the receiver is down.
    pub(super) fn hold_deadline(&self, limiter: &Limiter, task: &Task) -> Option<Instant> {
        let outage = limiter.outage().filter(|_| limiter.is_down())?;
        Some(outage.hold_deadline(task.delivery().due()?, &self.policy.outage_rules()?))
    }

    /// Tells a limiter the deadlines of deliveries that are joining its backlog.
    pub(super) fn note_held(&self, limiter: &mut Limiter, held: &[Task]) {
        limiter.note_deadline(self.earliest_deadline(held));
        self.check_by_hold_deadline(limiter, held);
    }

    /// Has the limiter checked when the first of `held` has been held for too long.
    pub(super) fn check_by_hold_deadline(&self, limiter: &mut Limiter, held: &[Task]) {
        if let Some(deadline) = held.iter().filter_map(|task| self.hold_deadline(limiter, task)).min() {
            // Deadlines that follow each other closely are dealt with together.
            limiter.check_by(deadline.max(self.engine.now() + SECOND));
        }
    }
}
