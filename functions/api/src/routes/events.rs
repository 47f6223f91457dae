//! Publishing, reading, replaying and erasing events.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use ringback_contract::events::requests::{
    EndpointRecovery, EndpointTest, EventQuery, EventReplay, NewEvent,
};
use ringback_contract::events::views::{Envelope, Event, EventSummary, ReplayedEvent};
use ringback_contract::fields::NoFields;
use ringback_contract::paging::{Page, Replayed};
use ringback_core::id::{EndpointId, EventId};

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, Id, IdempotencyHeader, IdempotentBody, Query};

/// Publish an event
///
/// Stores it with one delivery for each enabled endpoint that wants it, all or nothing.
#[utoipa::path(
    post, path = "/events", tag = "Events", security(("key" = ["write"])),
    params(IdempotencyHeader),
    request_body = NewEvent,
    responses(
        (status = 202, description = "The envelope, as endpoints will receive it.", body = Envelope),
        (status = 409, description = "`wrong_state`: the event that this `Idempotency-Key` published has been erased."),
    )
)]
pub async fn publish_event(
    State(app): State<App>,
    caller: Caller,
    IdempotentBody(request, key): IdempotentBody<NewEvent>,
) -> ApiResult<(StatusCode, Json<Envelope>)> {
    let event = app.engine.publish_event(&caller.account, &request.into(), key.as_ref()).await?;
    Ok((StatusCode::ACCEPTED, Json(Envelope::from(&event))))
}

/// Send an endpoint a test event
///
/// It gets `ringback.test`, or the example of an event type, whatever its filters. The envelope has `"test": true`.
#[utoipa::path(
    post, path = "/endpoints/{id}/test", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path), IdempotencyHeader),
    request_body = Option<EndpointTest>,
    responses(
        (status = 202, description = "The envelope.", body = Envelope),
        (status = 409, description = "`wrong_state`: it is disabled."),
    )
)]
pub async fn test_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
    IdempotentBody(test, key): IdempotentBody<EndpointTest>,
) -> ApiResult<(StatusCode, Json<Envelope>)> {
    let event = app.engine.test_endpoint(&caller.account, &id, test.event.as_ref(), key.as_ref()).await?;
    Ok((StatusCode::ACCEPTED, Json(Envelope::from(&event))))
}

/// Read an event
#[utoipa::path(
    get, path = "/events/{id}", tag = "Events", security(("key" = ["read"]), ("key" = ["endpoints"])),
    params(("id" = String, Path)),
    responses((status = 200, description = "The envelope and its deliveries.", body = Event))
)]
pub async fn get_event(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EventId>,
) -> ApiResult<Json<Event>> {
    let details = app.engine.get_event(&caller.account, id).await?;
    Ok(Json(Event::new(&details.event, &details.deliveries, &details.misses)))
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
) -> ApiResult<Json<Page<EventSummary>>> {
    let (filter, paging) = query.into_parts();
    let page = app.engine.list_events(&caller.account, &filter, &paging).await?;
    Ok(Json(Page::new(page, |details| {
        EventSummary::new(&details.event, &details.deliveries, &details.misses)
    })))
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
        (status = 202, description = "The event and its deliveries.", body = ReplayedEvent),
        (status = 409, description = "`wrong_state`: the endpoint is disabled."),
    )
)]
pub async fn replay_event(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EventId>,
    Body(replay): Body<EventReplay>,
) -> ApiResult<(StatusCode, Json<ReplayedEvent>)> {
    let (details, queued) = app.engine.replay_event(&caller.account, id, replay.endpoint_id.as_ref()).await?;
    let event = Event::new(&details.event, &details.deliveries, &details.misses);
    Ok((StatusCode::ACCEPTED, Json(ReplayedEvent { event, queued })))
}

/// Erase an event
///
/// It removes the event for good, with its data and its attempts. What waited is never sent, and a call that is under way
/// gets no retry.
#[utoipa::path(
    post, path = "/events/{id}/erase", tag = "Events", security(("key" = ["write"])),
    params(("id" = String, Path)),
    responses((status = 204, description = "It is gone."))
)]
pub async fn erase_event(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EventId>,
    Body(NoFields {}): Body<NoFields>,
) -> ApiResult<StatusCode> {
    app.engine.erase_event(&caller.account, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Recover an endpoint after an outage
///
/// Sends the stored events that it wants, has not accepted and that are not on their way: those from while it
/// was disabled too. A dry run works on a disabled endpoint as well, and so tells what it has missed.
#[utoipa::path(
    post, path = "/endpoints/{id}/recover", tag = "Endpoints", security(("key" = ["endpoints"])),
    params(("id" = String, Path)),
    request_body = Option<EndpointRecovery>,
    responses(
        (status = 200, description = "How many were sent.", body = Replayed),
        (status = 409, description = "`wrong_state`: it is disabled."),
    )
)]
pub async fn recover_endpoint(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<EndpointId>,
    Body(recovery): Body<EndpointRecovery>,
) -> ApiResult<Json<Replayed>> {
    let (filter, bulk) = recovery.into_parts();
    Ok(Json(app.engine.recover_endpoint(&caller.account, &id, &filter, bulk).await?.into()))
}
