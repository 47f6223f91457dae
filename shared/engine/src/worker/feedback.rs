//! Making a group of calls and, as they end, telling their limiters and their endpoints' health what they showed.
//!
//! This comes after a delivery is settled, and writes only what changes. So a healthy receiver costs no write here,
//! and an error here costs no delivery.

use std::collections::BTreeMap;

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::{OptionFuture, join, join_all, join3};
use ringback_core::accounts::PolicyOwner;
use ringback_core::delivery::{LimiterSubject, Sign};
use ringback_core::events::HealthSign;
use ringback_core::id::{EndpointId, Token};

use super::Batch;
use super::admission::Route;
use super::limiter::Permits;
use super::task::Task;
use crate::Error;

/// What one turn to call has shown. It is empty if no call was made.
#[derive(Default)]
pub(super) struct Feedback {
    pub receiver: Option<Sign>,
    pub endpoint: Option<(EndpointId, HealthSign)>,
    /// The delivery, if it was a probe and has gone back into the backlog.
    pub held_again: Option<Task>,
}

/// The permits of a holder that are still in use.
#[derive(Clone, Copy)]
struct InUse<'a> {
    holder: &'a Token,
    calls: usize,
}

impl Batch<'_> {
    /// Makes one attempt for each of `tasks`, which all have the same route, or for as many as have a permit.
    pub(super) async fn make_calls(&self, route: &Route, mut tasks: Vec<Task>, permits: Option<&Permits>) {
        tasks.truncate(permits.map_or(usize::MAX, |permits| permits.given.len()));
        let mut remaining = tasks.len();
        let (call_ended, ended_calls) = mpsc::unbounded();
        let calls = tasks.into_iter().enumerate().map(move |(index, task)| {
            let call_ended = call_ended.clone();
            async move {
                let permit = permits.and_then(|permits| permits.given.get(index).copied());
                let _ = call_ended.unbounded_send(self.attempt(task, permit).await);
            }
        });
        let feed_back = async {
            // Calls that end while one group is being dealt with make up the next.
            let mut ended_calls = ended_calls.ready_chunks(usize::from(u16::MAX));
            while let Some(ended) = ended_calls.next().await {
                remaining -= ended.len();
                Box::pin(self.feed_back(route, permits, remaining, ended)).await;
            }
        };
        join(join_all(calls), feed_back).await;
    }

    async fn feed_back(
        &self,
        route: &Route,
        permits: Option<&Permits>,
        remaining: usize,
        ended: Vec<Feedback>,
    ) {
        let in_use = permits.map(|permits| InUse { holder: &permits.holder, calls: remaining });
        let limits_concurrency =
            |subject: &&LimiterSubject| self.destination_limit(subject).max_concurrent.is_some();
        let destination = route.destination.as_ref().filter(limits_concurrency);
        let release = destination.zip(in_use).map(|(subject, in_use)| {
            self.engine.change_limiter(&self.account.id, subject, move |limiter| {
                limiter.release(in_use.holder, in_use.calls, self.engine.now());
            })
        });
        let observe = route.outage.as_ref().map(|subject| {
            let in_use = in_use.filter(|_| permits.is_some_and(|permits| permits.subject == *subject));
            let ended = &ended;
            self.engine.retry_on_conflict(move || self.observe_receiver(subject, in_use, ended))
        });
        let signs = ended.iter().filter_map(|feedback| feedback.endpoint.clone()).collect();
        let (released, observed, ()) =
            join3(OptionFuture::from(release), OptionFuture::from(observe), self.observe_endpoints(signs))
                .await;
        for error in [released.and_then(Result::err), observed.and_then(Result::err)].into_iter().flatten() {
            tracing::warn!(account = %self.account.id, %error, "a limiter was not told that calls have ended; their permits will lapse");
        }
    }

    /// Tells the limiter of a receiver's outages how calls have ended, and gives back the permits that it gave them.
    async fn observe_receiver(
        &self,
        subject: &LimiterSubject,
        in_use: Option<InUse<'_>>,
        ended: &[Feedback],
    ) -> Result<(), Error> {
        let Some(rules) = self.policy.outage_rules() else { return Ok(()) };
        let (old, mut limiter) = self.read_or_new_limiter(subject).await?;
        let before = limiter.clone();
        let now = self.engine.now();
        for feedback in ended {
            if let Some(sign) = &feedback.receiver {
                limiter.observe(sign, &rules, now);
            }
            if let Some(task) = &feedback.held_again {
                limiter.note_probe_returned(now);
                self.note_held(&mut limiter, std::slice::from_ref(task));
            }
        }
        if let Some(InUse { holder, calls }) = in_use {
            limiter.release(holder, calls, now);
        }
        if limiter == before {
            return Ok(());
        }
        // The batch's policy may be a few seconds old. No outage must start under one that has been turned off.
        if before.outage().is_none() && limiter.outage().is_some() {
            let current = self.engine.get_policy(&PolicyOwner::Account(self.account.id.clone())).await?;
            if current.effective.outage_rules().is_none() {
                return Ok(());
            }
        }
        self.commit_limiter(self.engine.new_writes(), old.as_ref(), &mut limiter).await
    }

    /// Records what has become of deliveries in the health of their endpoints.
    pub(super) async fn observe_endpoints(&self, signs: Vec<(EndpointId, HealthSign)>) {
        let mut by_endpoint = BTreeMap::<EndpointId, Vec<HealthSign>>::new();
        for (id, sign) in signs {
            by_endpoint.entry(id).or_default().push(sign);
        }
        let observe = |(id, signs): (EndpointId, Vec<HealthSign>)| async move {
            if let Err(error) = self.observe_endpoint(&id, &signs).await {
                tracing::warn!(account = %self.account.id, endpointId = %id, %error, "an endpoint's health was not updated");
            }
        };
        join_all(by_endpoint.into_iter().map(observe)).await;
    }

    async fn observe_endpoint(&self, id: &EndpointId, mut signs: &[HealthSign]) -> Result<(), Error> {
        let Some(endpoint) = self.account.endpoints.get(id) else { return Ok(()) };
        while !signs.is_empty() {
            let record =
                || Box::pin(self.engine.record_health(&self.account.id, endpoint, signs, &self.policy));
            let (used, changes) = self.retry_while_unavailable(tokio::time::Instant::now(), record).await?;
            self.report_health_changes(id, &changes);
            signs = signs.get(used..).unwrap_or_default();
        }
        Ok(())
    }
}
