//! Sending events again.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures::{StreamExt, stream};
use ringback_core::account::Account;
use ringback_core::endpoint::Endpoint;
use ringback_core::event::{self, Dispatch, DispatchStatus};
use ringback_core::form::{Fields, Form};
use ringback_core::id::{EndpointId, EventId};
use ringback_core::time::Instant;
use ringback_core::wake::Wake;
use ringback_store::{Key, Listing, StoreError, Stored, Writes};

use super::endpoints::enabled_endpoint;
use super::events::{find_event, show};
use super::job_replay::{REPLAYS_AT_ONCE, REPLAYS_IN_A_REQUEST, finish_replays};
use super::{Answer, AnswerWithStatus};
use crate::access::Caller;
use crate::extract::{Body, Id};
use crate::paging::Cursor;
use crate::views::Replayed;
use crate::views::events::Event;
use crate::{App, Problem, body_schema};

body_schema!(EventReplay, Recipient, {"endpointId": "main"});
body_schema!(EndpointRecovery, Outage, {"from": "2027-01-15T09:00:00Z"});

/// Adds a fresh round of attempts to `writes`.
fn stage_round(
    writes: &mut Writes,
    event: &event::Event,
    endpoint: &Endpoint,
    old: Option<&Stored<Dispatch>>,
    now: Instant,
) -> Result<(), StoreError> {
    let mut dispatch = old.map_or_else(|| Dispatch::new(event, endpoint, now), |old| old.value.clone());
    dispatch.restart(endpoint, now);
    writes.put(old, dispatch).map(drop)
}

pub struct Recipient(Option<EndpointId>);

impl Form for Recipient {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self(fields.optional(
            "endpointId",
            "Only to this endpoint. Default: every enabled endpoint that wants the event.",
        )))
    }
}

/// Replay an event
///
/// A fresh round of attempts, with the same `event_id`. A call that is under way is the first of them.
#[utoipa::path(
    post, path = "/events/{id}/replay", tag = "Events",
    security(("key" = ["write"]), ("key" = ["endpoints"])),
    params(("id" = String, Path)),
    request_body = Option<EventReplay>,
    responses(
        (status = 202, description = "The event and its deliveries.", body = Event),
        (status = 409, description = "`wrong_state`: the endpoint is disabled."),
    )
)]
pub async fn replay_event(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EventId>,
    Body(Recipient(only)): Body<Recipient>,
) -> AnswerWithStatus<Event> {
    let engine = &app.engine;
    let event = find_event(&app, &caller, id).await?;
    let attempt = || async {
        let account = engine.account(&caller.account).await?;
        let dispatches = engine.store.dispatches(&event).await?;
        let endpoints = match &only {
            Some(id) => vec![enabled_endpoint(&account, id)?],
            None => account.endpoints.values().filter(|endpoint| endpoint.wants(&event)).collect(),
        };
        let mut writes = engine.writes();
        for endpoint in endpoints {
            let old = dispatches.iter().find(|dispatch| dispatch.endpoint == endpoint.id);
            stage_round(&mut writes, &event, endpoint, old, engine.now())?;
        }
        Ok::<_, Problem>(engine.commit(writes).await?)
    };
    engine.retry(attempt).await?;
    Ok((StatusCode::ACCEPTED, Json(show(&app, &event).await?)))
}

pub struct Outage {
    from: Instant,
    to: Option<Instant>,
    cursor: Cursor,
}

impl Form for Outage {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        let from = fields.required("from", "Only events published at this instant or later.");
        let to = fields.optional("to", "Only events published before this.");
        let cursor = Cursor::read(fields);
        Some(Self { from: from?, to, cursor })
    }
}

/// Sends `event` unless the endpoint has accepted it or it is on its way. Gives the wake-ups if it did.
async fn recover(
    app: &App,
    account: &Account,
    endpoint: &Endpoint,
    event: event::Event,
) -> Result<Option<Vec<Wake>>, Problem> {
    let engine = &app.engine;
    let key = Key::dispatch(&account.id, event.id, &endpoint.id);
    let attempt = || async {
        let old = engine.store.get::<Dispatch>(&key).await?;
        let mut writes = engine.writes();
        if old.as_ref().is_some_and(|old| {
            !matches!(old.status(account), DispatchStatus::Failed | DispatchStatus::Cancelled)
        }) {
            return Ok(None);
        }
        stage_round(&mut writes, &event, endpoint, old.as_ref(), engine.now())?;
        Ok(Some(engine.store.commit(writes).await?))
    };
    engine.retry(attempt).await
}

/// Recover an endpoint after an outage
///
/// Sends the stored events that it wants, has not accepted and that are not on their way: those from while it
/// was disabled too.
#[utoipa::path(
    post, path = "/endpoints/{id}/recover", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path)),
    request_body = EndpointRecovery,
    responses(
        (status = 200, description = "How many were sent.", body = Replayed),
        (status = 409, description = "`wrong_state`: it is disabled."),
    )
)]
pub async fn recover_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
    Body(outage): Body<Outage>,
) -> Answer<Replayed> {
    let account = app.engine.account(&caller.account).await?;
    let endpoint = enabled_endpoint(&account, &id)?;
    let listing = Listing::published(&account.id, outage.from, outage.to);
    let after = outage.cursor.open(&app, &caller).await?;
    let select =
        |event: Stored<event::Event>| std::future::ready(Ok(endpoint.wants(&event).then_some(event.value)));
    let page = app.engine.store.page(&listing, after, REPLAYS_IN_A_REQUEST, app.engine.now(), select).await?;
    let next_cursor = Cursor::seal(&app, &caller, page.next).await?;
    let recoveries: Vec<_> =
        page.items.into_iter().map(|event| recover(&app, &account, endpoint, event)).collect();
    finish_replays(
        &app,
        stream::iter(recoveries).buffer_unordered(REPLAYS_AT_ONCE).collect().await,
        next_cursor,
    )
    .await
}
