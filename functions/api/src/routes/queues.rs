//! Queues.

use axum::Json;
use axum::extract::State;
use ringback_contract::paging::{Page, Paging};
use ringback_contract::queues::{Queue, QueueChanges, QueueSettings, QueueSummary};
use ringback_core::id::QueueName;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, ChosenId, Id, Query};

/// Create or replace a queue
///
/// Jobs can name it as soon as this has answered. Its limits and its order hold for each `queueKey` by itself, across all
/// workers. A held job stays pending and spends no attempt. This replaces all settings.
#[utoipa::path(
    put, path = "/queues/{name}", tag = "Queues", security(("key" = ["manage"])),
    request_body = QueueSettings,
    params(ChosenId<QueueName>),
    responses(
        (status = 200, description = "The queue.", body = QueueSummary),
        (status = 409, description = "`wrong_state`: the queue exists, and `ordered` is not what it has."),
        (status = 422, description = "`limit_reached`: the account has 1,000."),
    )
)]
pub async fn put_queue(
    State(app): State<App>,
    caller: Caller,
    ChosenId(name): ChosenId<QueueName>,
    Body(settings): Body<QueueSettings>,
) -> ApiResult<Json<QueueSummary>> {
    Ok(Json((&app.engine.put_queue(&caller.account, &name, &settings.into()).await?).into()))
}

/// Change a queue
///
/// Only the fields given change, so pausing and releasing keep its limits.
#[utoipa::path(
    patch, path = "/queues/{name}", tag = "Queues", security(("key" = ["manage"])),
    request_body = QueueChanges,
    params(("name" = String, Path)),
    responses(
        (status = 200, description = "The queue.", body = QueueSummary),
        (status = 409, description = "`wrong_state`: `ordered` is not what the queue has."),
    )
)]
pub async fn change_queue(
    State(app): State<App>,
    caller: Caller,
    Id(name): Id<QueueName>,
    Body(changes): Body<QueueChanges>,
) -> ApiResult<Json<QueueSummary>> {
    Ok(Json((&app.engine.change_queue(&caller.account, &name, &changes.into()).await?).into()))
}

/// Read a queue
#[utoipa::path(
    get, path = "/queues/{name}", tag = "Queues", security(("key" = ["read"])),
    params(("name" = String, Path)),
    responses((status = 200, description = "The queue, and how many jobs it holds.", body = Queue))
)]
pub async fn get_queue(
    State(app): State<App>,
    caller: Caller,
    Id(name): Id<QueueName>,
) -> ApiResult<Json<Queue>> {
    let details = app.engine.get_queue(&caller.account, &name).await?;
    Ok(Json(Queue::new(&details.queue, details.held)))
}

/// Delete a queue
///
/// Its jobs go on with no limit and no order.
#[utoipa::path(
    delete, path = "/queues/{name}", tag = "Queues", security(("key" = ["manage"])),
    params(("name" = String, Path)),
    responses((status = 200, description = "The queue as it was.", body = QueueSummary))
)]
pub async fn delete_queue(
    State(app): State<App>,
    caller: Caller,
    Id(name): Id<QueueName>,
) -> ApiResult<Json<QueueSummary>> {
    Ok(Json((&app.engine.delete_queue(&caller.account, &name).await?).into()))
}

/// List queues
#[utoipa::path(
    get, path = "/queues", tag = "Queues", security(("key" = ["read"])),
    params(Paging),
    responses((status = 200, description = "A page of queues, by name.", body = Page<QueueSummary>))
)]
pub async fn list_queues(
    State(app): State<App>,
    caller: Caller,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<QueueSummary>>> {
    let page = app.engine.list_queues(&caller.account, &paging.into()).await?;
    Ok(Json(Page::new(page, |queue| queue.into())))
}
