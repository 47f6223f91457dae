//! Publishing and reading events.

use std::future::ready;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures::future::try_join3;
use ringback_core::event::{self, DispatchStatus, Draft, EventName};
use ringback_core::form::{Fields, Form};
use ringback_core::id::{EndpointId, EventId};
use ringback_core::time::PreciseInstant;
use ringback_engine::publish;
use ringback_store::{Key, Listing, Stored};

use super::endpoints::enabled_endpoint;
use super::{Answer, AnswerWithStatus};
use crate::access::Caller;
use crate::extract::{Id, Query};
use crate::forms::query_parameters;
use crate::idempotency::{Keyed, Once, Ticket};
use crate::paging::{Page, Paging};
use crate::views::events::{Envelope, Event, EventSummary};
use crate::{App, Problem, body_schema};

body_schema!(NewEvent, Draft, {
    "event": "account.balance_low",
    "data": {"balance": "4.20", "threshold": "20.00", "currency": "USD"}
});

async fn publish_once<P>(
    app: &App,
    caller: &Caller,
    mut ticket: Ticket<P>,
    draft: Draft,
) -> AnswerWithStatus<Envelope> {
    let engine = &app.engine;
    let id = ticket.ids.take();
    let stage = || async {
        let account = engine.account(&caller.account).await?;
        let mut writes = engine.writes();
        let event = draft.clone().publish(id, account.id.clone(), engine.clock.now());
        publish(&mut writes, &account, event.clone(), engine.now())?;
        Ok((writes, event))
    };
    let (event, wakes) = app.create_once(&Key::event(&caller.account, id), ticket.repeated, stage).await?;
    engine.wake(wakes).await;
    Ok((StatusCode::ACCEPTED, Json(Envelope::from(&engine.store.whole(event).await?))))
}

/// Publish an event
///
/// Stores it with one delivery for each enabled endpoint that wants it, all or nothing.
#[utoipa::path(
    post, path = "/events", tag = "Events", security(("key" = ["write"])),
    params(Once),
    request_body = NewEvent,
    responses((status = 202, description = "The envelope, as endpoints will receive it.", body = Envelope))
)]
pub async fn publish_event(
    State(app): State<App>,
    caller: Caller,
    Keyed(draft, once): Keyed<Draft>,
) -> AnswerWithStatus<Envelope> {
    publish_once(&app, &caller, once.ticket(&app, &caller, "", |_| ready(Ok(()))).await?, draft).await
}

/// Send an endpoint a test event
///
/// `ringback.test`, whatever its filters.
#[utoipa::path(
    post, path = "/endpoints/{id}/test", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path), Once),
    responses(
        (status = 202, description = "The envelope.", body = Envelope),
        (status = 409, description = "`wrong_state`: it is disabled."),
    )
)]
pub async fn test_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
    Keyed((), once): Keyed<()>,
) -> AnswerWithStatus<Envelope> {
    let check =
        |_| async { Ok(enabled_endpoint(&app.engine.account(&caller.account).await?, &id)?.id.clone()) };
    let ticket = once.ticket(&app, &caller, id.as_str(), check).await?;
    let draft = Draft::test(&ticket.plan);
    publish_once(&app, &caller, ticket, draft).await
}

pub async fn find_event(app: &App, caller: &Caller, id: EventId) -> Result<event::Event, Problem> {
    Ok(app
        .engine
        .live::<event::Event>(&Key::event(&caller.account, id))
        .await?
        .ok_or_else(|| Problem::not_found("event"))?
        .value)
}

pub async fn show(app: &App, event: &event::Event) -> Result<Event, Problem> {
    let store = &app.engine.store;
    let account = async { Ok(app.engine.account(&event.account).await) };
    let (whole, dispatches, account) =
        try_join3(store.whole(event.clone()), store.dispatches(event), account).await?;
    Ok(Event::of(&whole, &dispatches, &account?))
}

/// Read an event
#[utoipa::path(
    get, path = "/events/{id}", tag = "Events", security(("key" = ["read"]), ("key" = ["endpoints"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The envelope and its deliveries.", body = Event))
)]
pub async fn get_event(State(app): State<App>, caller: Caller, Id(id): Id<EventId>) -> Answer<Event> {
    show(&app, &find_event(&app, &caller, id).await?).await.map(Json)
}

pub struct EventQuery {
    name: Option<EventName>,
    from: Option<PreciseInstant>,
    to: Option<PreciseInstant>,
    endpoint: Option<EndpointId>,
    status: Option<DispatchStatus>,
    paging: Paging,
}

query_parameters!(EventQuery);

impl Form for EventQuery {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self {
            name: fields.optional("event", "Only events with this name."),
            from: fields.optional("from", "Only events whose `occurred_at` is this or later."),
            to: fields.optional("to", "Only events whose `occurred_at` is before this."),
            endpoint: fields.optional("endpointId", "Only events with a delivery to this endpoint."),
            status: fields.optional(
                "status",
                "Only events with a delivery in this state: with `endpointId`, that same delivery.",
            ),
            paging: Paging::read(fields)?,
        })
    }
}

/// List events
///
/// Newest first, by `occurred_at`.
#[utoipa::path(
    get, path = "/events", tag = "Events", security(("key" = ["read"]), ("key" = ["endpoints"])),
    params(EventQuery),
    responses((status = 200, description = "A page of events.", body = Page<EventSummary>))
)]
pub async fn list_events(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<EventQuery>,
) -> Answer<Page<EventSummary>> {
    let app = &app;
    let account = &app.engine.account(&caller.account).await?;
    let endpoint = &query.endpoint.as_ref().map(|id| account.endpoint_id(id));
    let status = query.status;
    let select = |event: Stored<event::Event>| async move {
        let dispatches = app.engine.store.dispatches(&event).await?;
        let matches = dispatches.iter().any(|dispatch| {
            endpoint.as_ref().is_none_or(|id| *id == dispatch.endpoint)
                && status.is_none_or(|status| status == dispatch.status(account))
        });
        Ok((matches || endpoint.is_none() && status.is_none())
            .then(|| EventSummary::of(&event, &dispatches, account)))
    };
    let listing = Listing::events(&caller.account, query.name.as_ref(), query.from, query.to);
    query.paging.stored(app, &caller, listing, select).await.map(Json)
}
