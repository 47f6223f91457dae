//! Event types.

use axum::Json;
use axum::extract::State;
use ringback_contract::events::types::{EventType, EventTypeDetails};
use ringback_contract::paging::{Page, Paging};
use ringback_core::events::EventName;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, ChosenId, Id, Query};

/// Create or replace an event type
///
/// It is for the whole deployment, and every key can read it.
#[utoipa::path(
    put, path = "/event-types/{name}", tag = "Event types",
    security(("key" = ["operator"]), ("key" = ["allAccounts", "manage"])),
    request_body = EventTypeDetails,
    params(ChosenId<EventName>),
    responses(
        (status = 200, description = "The event type.", body = EventType),
        (status = 409, description = "`wrong_state`: it is built in."),
        (status = 422, description = "`limit_reached`: the deployment has 500."),
    )
)]
pub async fn put_event_type(
    State(app): State<App>,
    ChosenId(name): ChosenId<EventName>,
    Body(details): Body<EventTypeDetails>,
) -> ApiResult<Json<EventType>> {
    let event_type = details.named(name);
    app.engine.put_event_type(&event_type).await?;
    Ok(Json(EventType::from(&event_type)))
}

/// Read an event type
#[utoipa::path(
    get, path = "/event-types/{name}", tag = "Event types", security(("key" = [])),
    params(("name" = String, Path)),
    responses((status = 200, description = "The event type.", body = EventType))
)]
pub async fn get_event_type(State(app): State<App>, Id(name): Id<EventName>) -> ApiResult<Json<EventType>> {
    Ok(Json(EventType::from(&app.engine.get_event_type(&name).await?)))
}

/// Delete an event type
///
/// Events and endpoints that name it stay as they are.
#[utoipa::path(
    delete, path = "/event-types/{name}", tag = "Event types",
    security(("key" = ["operator"]), ("key" = ["allAccounts", "manage"])),
    params(("name" = String, Path)),
    responses(
        (status = 200, description = "The event type as it was.", body = EventType),
        (status = 409, description = "`wrong_state`: it is built in."),
    )
)]
pub async fn delete_event_type(
    State(app): State<App>,
    Id(name): Id<EventName>,
) -> ApiResult<Json<EventType>> {
    Ok(Json(EventType::from(&app.engine.delete_event_type(&name).await?)))
}

/// List event types
///
/// By name, with the built-in ones among them.
#[utoipa::path(
    get, path = "/event-types", tag = "Event types", security(("key" = [])),
    params(Paging),
    responses((status = 200, description = "A page of event types.", body = Page<EventType>))
)]
pub async fn list_event_types(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<EventType>>> {
    let page = app.engine.list_event_types(&caller.account, &paging.into()).await?;
    Ok(Json(Page::new(page, |event_type| event_type.into())))
}
