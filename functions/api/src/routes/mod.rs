//! Every route, declared once for the router, the OpenAPI document and the access rules.

mod accounts;
mod api_keys;
mod bulk_jobs;
mod destinations;
mod endpoints;
mod event_types;
mod events;
mod jobs;
mod outages;
mod policies;
mod queues;
mod series;
mod service;
mod signing_secret;
mod stats;
mod thresholds;
mod timers;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::{ApiError, App};

type ApiResult<T> = Result<T, ApiError>;

pub fn all() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(jobs::create_job, jobs::list_jobs))
        .routes(routes!(jobs::create_jobs))
        .routes(routes!(jobs::get_job, jobs::change_job, jobs::cancel_job))
        .routes(routes!(jobs::list_attempts))
        .routes(routes!(jobs::run_job))
        .routes(routes!(jobs::replay_job))
        .routes(routes!(jobs::erase_job))
        .routes(routes!(bulk_jobs::replay_dead_letters))
        .routes(routes!(bulk_jobs::cancel_jobs))
        .routes(routes!(bulk_jobs::dismiss_dead_letters))
        .routes(routes!(series::preview_schedule))
        .routes(routes!(series::list_series))
        .routes(routes!(series::get_series, series::change_series, series::end_series))
        .routes(routes!(series::skip_occurrence))
        .routes(routes!(series::pause_series))
        .routes(routes!(series::resume_series))
        .routes(routes!(timers::list_timers))
        .routes(routes!(timers::put_timer, timers::get_timer, timers::delete_timer))
        .routes(routes!(endpoints::create_endpoint, endpoints::list_endpoints))
        .routes(routes!(
            endpoints::put_endpoint,
            endpoints::get_endpoint,
            endpoints::change_endpoint,
            endpoints::delete_endpoint
        ))
        .routes(routes!(endpoints::rotate_endpoint_secret))
        .routes(routes!(endpoints::list_troubled_endpoints))
        .routes(routes!(events::test_endpoint))
        .routes(routes!(events::recover_endpoint))
        .routes(routes!(events::publish_event, events::list_events))
        .routes(routes!(events::get_event))
        .routes(routes!(events::replay_event))
        .routes(routes!(events::erase_event))
        .routes(routes!(event_types::list_event_types))
        .routes(routes!(
            event_types::put_event_type,
            event_types::get_event_type,
            event_types::delete_event_type
        ))
        .routes(routes!(thresholds::list_thresholds))
        .routes(routes!(
            thresholds::report_balance,
            thresholds::get_balance_threshold,
            thresholds::delete_balance_threshold
        ))
        .routes(routes!(
            thresholds::report_key_spend,
            thresholds::get_key_threshold,
            thresholds::delete_key_threshold
        ))
        .routes(routes!(
            thresholds::report_group_spend,
            thresholds::get_group_threshold,
            thresholds::delete_group_threshold
        ))
        .routes(routes!(destinations::list_destinations))
        .routes(routes!(
            destinations::put_destination,
            destinations::get_destination,
            destinations::change_destination,
            destinations::delete_destination
        ))
        .routes(routes!(queues::list_queues))
        .routes(routes!(queues::put_queue, queues::get_queue, queues::change_queue, queues::delete_queue))
        .routes(routes!(policies::get_policy, policies::put_policy, policies::change_policy))
        .routes(routes!(
            policies::get_deployment_policy,
            policies::put_deployment_policy,
            policies::change_deployment_policy
        ))
        .routes(routes!(outages::list_outages))
        .routes(routes!(outages::probe_outage))
        .routes(routes!(outages::list_all_outages))
        .routes(routes!(stats::get_stats))
        .routes(routes!(stats::get_deployment_stats))
        .routes(routes!(stats::list_troubled_accounts))
        .routes(routes!(accounts::list_accounts))
        .routes(routes!(accounts::put_account, accounts::get_account, accounts::erase_account))
        .routes(routes!(api_keys::create_api_key, api_keys::list_api_keys))
        .routes(routes!(api_keys::revoke_api_key))
        .routes(routes!(api_keys::create_portal_session))
        .routes(routes!(
            signing_secret::rotate_signing_secret,
            signing_secret::get_signing_secret,
            signing_secret::delete_signing_secret
        ))
        .routes(routes!(service::get_caller))
        .routes(routes!(service::get_health))
}
