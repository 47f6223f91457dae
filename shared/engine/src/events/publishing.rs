//! Publishing events. Every event is created by [`Engine::stage_event`].

use std::future::ready;

use ringback_contract::events::built_in;
use ringback_core::accounts::Account;
use ringback_core::delivery::wake::Target;
use ringback_core::events::{Event, EventDelivery, EventSpec};
use ringback_core::id::{AccountId, EndpointId, EventId};
use ringback_store::{Key, Stored, Writes};

use crate::endpoints::find_enabled_endpoint;
use crate::idempotency::IdempotencyScope;
use crate::lines::Joiner;
use crate::{Engine, Error, IdempotencyKey};

/// When an event that Ringback itself publishes takes its place at an ordered endpoint.
#[derive(Clone, Copy)]
pub(crate) enum Joining {
    /// In the transaction that publishes it.
    AtOnce,
    /// When its delivery is first woken, together with all that are woken with it. This is for the ends of jobs that keep no
    /// order. Otherwise a whole burst of them would contend for one line while they store their outcomes.
    WhenWoken,
}

impl Engine {
    /// Returns the event with its data loaded.
    pub async fn publish_event(
        &self,
        account: &AccountId,
        spec: &EventSpec,
        key: Option<&IdempotencyKey>,
    ) -> Result<Event, Error> {
        let scope = IdempotencyScope { account, operation: "/events", subject: "" };
        let mut plan = self.plan_idempotently(key, scope, |_| ready(Ok(()))).await?;
        self.publish_if_missing(account, plan.ids.take(), spec, plan.is_repeat).await
    }

    /// Publishes a test event to one endpoint, whatever that subscribes to.
    pub async fn test_endpoint(
        &self,
        account: &AccountId,
        id: &EndpointId,
        key: Option<&IdempotencyKey>,
    ) -> Result<Event, Error> {
        let scope = IdempotencyScope { account, operation: "/endpoints/{id}/test", subject: id.as_str() };
        let check = |_| async { Ok(find_enabled_endpoint(&self.account(account).await?, id)?.id.clone()) };
        let mut plan = self.plan_idempotently(key, scope, check).await?;
        self.publish_if_missing(
            account,
            plan.ids.take(),
            &built_in::test_event(&plan.details),
            plan.is_repeat,
        )
        .await
    }

    async fn publish_if_missing(
        &self,
        account: &AccountId,
        id: EventId,
        spec: &EventSpec,
        is_repeat: bool,
    ) -> Result<Event, Error> {
        let stage = || async {
            let account = self.account(account).await?;
            let mut writes = self.new_writes();
            let (event, deliveries) = self.stage_event(&mut writes, &account, id, spec.clone())?;
            for delivery in deliveries {
                self.stage_round(&mut writes, None, delivery).await?;
            }
            Ok((writes, event))
        };
        let (event, mut wakes) = self.create_if_missing(&Key::event(account, id), is_repeat, stage).await?;
        if is_repeat && wakes.is_empty() {
            // The request that published it may have been cut off before it could send the wake-ups.
            let deliveries = self.store.event_deliveries(&event).await?;
            wakes.extend(deliveries.iter().flatten().filter_map(Stored::writers_wake));
        }
        self.send_wakes(wakes).await;
        Ok(self.store.with_payload(event).await?)
    }

    /// Adds events that Ringback itself publishes to `writes`, so that they are committed with their cause.
    pub(crate) async fn stage_built_in_events(
        &self,
        writes: &mut Writes,
        account: &AccountId,
        specs: Vec<EventSpec>,
        joining: Joining,
    ) -> Result<(), Error> {
        if specs.is_empty() {
            return Ok(());
        }
        let account = self.account(account).await?;
        let mut ids = self.new_ids();
        for spec in specs {
            for delivery in self.stage_event(writes, &account, ids.take(), spec)?.1 {
                match joining {
                    Joining::AtOnce => self.stage_round(writes, None, delivery).await?,
                    Joining::WhenWoken => drop(writes.create(delivery)?),
                }
            }
        }
        Ok(())
    }

    /// Adds a delivery whose round of attempts begins now, with its place at the back of an ordered endpoint's line.
    pub(super) async fn stage_round(
        &self,
        writes: &mut Writes,
        old: Option<&Stored<EventDelivery>>,
        mut record: EventDelivery,
    ) -> Result<(), Error> {
        if let Some(old) = old {
            self.stage_line_changes(writes, &record.account, &old.delivery, &record.delivery).await?;
        }
        if let Some(order) = record.order() {
            let joiner = Joiner {
                target: Target::EventDelivery(record.event, record.endpoint.clone()),
                deadline: Some(record.event_retained_until()),
                delivery: &mut record.delivery,
            };
            Box::pin(self.stage_join(writes, &record.account, &order, joiner)).await?;
        }
        writes.put(old, record)?;
        Ok(())
    }

    /// Adds an event to `writes`. Returns it with a delivery for each endpoint that wants it, which the caller must add.
    fn stage_event(
        &self,
        writes: &mut Writes,
        account: &Account,
        id: EventId,
        spec: EventSpec,
    ) -> Result<(Event, Vec<EventDelivery>), Error> {
        let now = self.clock.now();
        let event = spec.into_event(id, account.id.clone(), now);
        let endpoints = account.endpoints.values().filter(|endpoint| endpoint.wants(&event));
        let deliveries =
            endpoints.map(|endpoint| EventDelivery::new(&event, endpoint, now.instant())).collect();
        Ok((writes.create(event)?.value, deliveries))
    }
}
