//! Publishing events. Every event is created by [`Engine::stage_event`].

use futures::future::try_join;
use ringback_contract::events::{built_in, catalogue};
use ringback_core::accounts::Account;
use ringback_core::delivery::wake::Target;
use ringback_core::events::{Event, EventDelivery, EventName, EventSpec};
use ringback_core::id::{AccountId, EndpointId, EventId};
use ringback_core::retention::Retention;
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
        let mut plan =
            self.plan_idempotently(key, scope, |_| self.check_event_name(account, &spec.name)).await?;
        self.publish_if_missing(account, plan.ids.take(), || async { Ok(spec.clone()) }, plan.is_repeat).await
    }

    /// Publishes a test event to one endpoint, whatever that subscribes to. With `name`, it is the example of that type.
    pub async fn test_endpoint(
        &self,
        account: &AccountId,
        id: &EndpointId,
        name: Option<&EventName>,
        key: Option<&IdempotencyKey>,
    ) -> Result<Event, Error> {
        let scope = IdempotencyScope { account, operation: "/endpoints/{id}/test", subject: id.as_str() };
        let name = name.filter(|name| name.as_str() != catalogue::TEST);
        let check = |_| async {
            let endpoint = find_enabled_endpoint(&self.account(account).await?, id)?.id.clone();
            self.test_event(&endpoint, name).await.map(|_| endpoint)
        };
        let mut plan = self.plan_idempotently(key, scope, check).await?;
        self.publish_if_missing(
            account,
            plan.ids.take(),
            || self.test_event(&plan.details, name),
            plan.is_repeat,
        )
        .await
    }

    async fn test_event(&self, endpoint: &EndpointId, name: Option<&EventName>) -> Result<EventSpec, Error> {
        let Some(name) = name else { return Ok(built_in::test_event(endpoint)) };
        Ok(EventSpec::example(self.named_event_type(name).await?, endpoint.clone()))
    }

    /// A repeat that finds its event published does not ask for `spec`.
    async fn publish_if_missing<F: Future<Output = Result<EventSpec, Error>>>(
        &self,
        account: &AccountId,
        id: EventId,
        spec: impl Fn() -> F,
        is_repeat: bool,
    ) -> Result<Event, Error> {
        let stage = || async {
            let (account, retention) = try_join(self.account(account), self.retention(account)).await?;
            let spec = spec().await?;
            let mut writes = self.new_writes();
            let (event, deliveries) = self.stage_event(&mut writes, &account, id, spec, retention)?;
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

    /// Adds events that Ringback itself publishes to `writes`, so that they are committed with their cause. An account
    /// that is being erased gets none.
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
        let Some(account) = self.live_account(account).await? else { return Ok(()) };
        self.stage_events_in(writes, &account, specs, joining).await
    }

    /// The same, for an account that has been read.
    pub(crate) async fn stage_events_in(
        &self,
        writes: &mut Writes,
        account: &Account,
        specs: Vec<EventSpec>,
        joining: Joining,
    ) -> Result<(), Error> {
        let retention = self.retention(&account.id).await?;
        let mut ids = self.new_ids();
        for spec in specs {
            for delivery in self.stage_event(writes, account, ids.take(), spec, retention)?.1 {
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
        retention: Retention,
    ) -> Result<(Event, Vec<EventDelivery>), Error> {
        let now = self.clock.now();
        let event = spec.into_event(id, account.id.clone(), retention, now);
        let endpoints = account.endpoints.values().filter(|endpoint| endpoint.wants(&event));
        let deliveries =
            endpoints.map(|endpoint| EventDelivery::new(&event, endpoint, now.instant())).collect();
        Ok((writes.create(event)?.value, deliveries))
    }
}
