//! Sending events again.

use std::future::ready;

use ringback_core::accounts::Account;
use ringback_core::events::{Endpoint, Event, EventDelivery, MissCause, RecoveryFilter};
use ringback_core::id::{AccountId, EndpointId, EventId};
use ringback_core::paging::{BulkRequest, PageRequest, ReplayProgress};
use ringback_store::{Key, ListQuery, Stored, Writes};

use crate::bulk::{CHANGES_IN_A_REQUEST, ChangeOutcome};
use crate::endpoints::{find_enabled_endpoint, find_endpoint};
use crate::{Engine, Error, EventDetails};

impl Engine {
    /// Starts a new round of attempts to the endpoint `only`, or else to every enabled endpoint that wants the event. Returns
    /// the event, and how many rounds were started.
    pub async fn replay_event(
        &self,
        account: &AccountId,
        id: EventId,
        only: Option<&EndpointId>,
    ) -> Result<(EventDetails, usize), Error> {
        let event = self.find_event(account, id).await?;
        let replay = || async {
            let account = self.account(account).await?;
            let deliveries: Vec<_> =
                self.store.event_deliveries(&event).await?.into_iter().collect::<Result<_, _>>()?;
            let endpoints = match only {
                Some(id) => vec![find_enabled_endpoint(&account, id)?],
                None => account.endpoints.values().filter(|endpoint| endpoint.wants(&event)).collect(),
            };
            let mut writes = self.new_writes();
            for endpoint in &endpoints {
                let old = deliveries.iter().find(|delivery| delivery.endpoint == endpoint.id);
                self.stage_new_round(&mut writes, &event, endpoint, old).await?;
            }
            self.commit(writes).await.map(|()| endpoints.len())
        };
        let rounds = self.retry_on_conflict(replay).await?;
        Ok((self.event_details(&event).await?, rounds))
    }

    /// Sends an endpoint the events that it wants and has missed, oldest first. A dry run counts them, even if it is disabled.
    pub async fn recover_endpoint(
        &self,
        account: &AccountId,
        id: &EndpointId,
        filter: &RecoveryFilter,
        BulkRequest { cursor, dry_run }: BulkRequest,
    ) -> Result<ReplayProgress, Error> {
        let account = self.account(account).await?;
        let endpoint =
            if dry_run { find_endpoint(&account, id) } else { find_enabled_endpoint(&account, id) }?;
        let query = ListQuery::published(&account.id, filter.from.unwrap_or(endpoint.created_at), filter.to);
        let request = PageRequest { limit: CHANGES_IN_A_REQUEST, cursor };
        let select = |event: Stored<Event>| ready(Ok(endpoint.subscribes_to(&event).then_some(event.value)));
        let pager = self.pager(&account.id, "/endpoints/{id}/recover");
        let page = pager.read(query, &request, select).await?;
        let replays = page
            .items
            .into_iter()
            .map(|event| (endpoint.order(), self.resend_if_missed(&account, endpoint, event, dry_run)))
            .collect();
        let reasons = self.run_changes(replays, ()).await?;
        Ok(ReplayProgress {
            replayed: reasons.iter().filter(|reason| reason.is_none()).count(),
            next: page.next,
        })
    }

    /// Sends `event` unless the endpoint has accepted it or it is on its way. A dry run only says whether it would.
    async fn resend_if_missed(
        &self,
        account: &Account,
        endpoint: &Endpoint,
        event: Event,
        dry_run: bool,
    ) -> Result<ChangeOutcome<()>, Error> {
        let key = Key::event_delivery(&account.id, event.id, &endpoint.id);
        self.retry_on_conflict(|| async {
            let old = self.store.get::<EventDelivery>(&key).await?;
            let status = old.as_ref().map(|old| old.status(account));
            if MissCause::of(&event, endpoint, status).is_none() {
                return Ok(ChangeOutcome::Skipped(()));
            }
            if dry_run {
                return Ok(ChangeOutcome::Changed(Vec::new()));
            }
            let mut writes = self.new_writes();
            self.stage_new_round(&mut writes, &event, endpoint, old.as_ref()).await?;
            Ok(ChangeOutcome::Changed(self.commit_without_waking(writes).await?))
        })
        .await
    }

    async fn stage_new_round(
        &self,
        writes: &mut Writes,
        event: &Event,
        endpoint: &Endpoint,
        old: Option<&Stored<EventDelivery>>,
    ) -> Result<(), Error> {
        let now = self.now();
        let mut delivery =
            old.map_or_else(|| EventDelivery::new(event, endpoint, now), |old| old.value.clone());
        delivery.restart(endpoint, now);
        self.stage_round(writes, old, delivery).await
    }
}
