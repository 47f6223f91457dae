//! The policies of an account and of the deployment.

use axum::Json;
use axum::extract::State;
use ringback_contract::policies::requests::{
    DeploymentPolicyChanges, NewDeploymentPolicy, NewPolicy, PolicyChanges,
};
use ringback_contract::policies::views::{DeploymentPolicy, Policy};
use ringback_core::accounts::{PolicyOwner, PolicyPatch};
use ringback_engine::PolicyDetails;

use super::ApiResult;
use crate::App;
use crate::access::Caller;
use crate::extract::{Body, RequiredBody};

fn render(PolicyDetails { own, effective }: PolicyDetails) -> Json<Policy> {
    Json(Policy::new(&own, &effective))
}

/// Read the account's policy
#[utoipa::path(
    get, path = "/policy", tag = "Policies", security(("key" = ["read"])),
    responses((status = 200, description = "The account's own fields, and those that apply.", body = Policy))
)]
pub async fn get_policy(State(app): State<App>, caller: Caller) -> ApiResult<Json<Policy>> {
    Ok(render(app.engine.get_policy(&PolicyOwner::Account(caller.account)).await?))
}

/// Replace the account's policy
///
/// A field that is left out comes from the deployment's policy. A change applies within 30 s, also to what waits.
#[utoipa::path(
    put, path = "/policy", tag = "Policies", security(("key" = ["manage"])),
    request_body = NewPolicy,
    responses((status = 200, description = "The policy.", body = Policy))
)]
pub async fn put_policy(
    State(app): State<App>,
    caller: Caller,
    RequiredBody(policy): RequiredBody<NewPolicy>,
) -> ApiResult<Json<Policy>> {
    Ok(render(app.engine.change_policy(&PolicyOwner::Account(caller.account), &policy.into()).await?))
}

/// Change the account's policy
///
/// Each field that is given replaces the stored one as a whole, and the others stay.
#[utoipa::path(
    patch, path = "/policy", tag = "Policies", security(("key" = ["manage"])),
    request_body = PolicyChanges,
    responses((status = 200, description = "The policy.", body = Policy))
)]
pub async fn change_policy(
    State(app): State<App>,
    caller: Caller,
    Body(changes): Body<PolicyChanges>,
) -> ApiResult<Json<Policy>> {
    Ok(render(app.engine.change_policy(&PolicyOwner::Account(caller.account), &changes.into()).await?))
}

/// Read the deployment's policy
#[utoipa::path(
    get, path = "/deployment/policy", tag = "Policies", security(("key" = ["operator"])),
    responses((status = 200, description = "The defaults for every account.", body = DeploymentPolicy))
)]
pub async fn get_deployment_policy(State(app): State<App>) -> ApiResult<Json<DeploymentPolicy>> {
    Ok(Json(DeploymentPolicy::from(&app.engine.get_policy(&PolicyOwner::Deployment).await?.own)))
}

/// Replace the deployment's policy
///
/// Its fields apply to every account that has not set them itself. A change applies within 30 s, also to what waits.
#[utoipa::path(
    put, path = "/deployment/policy", tag = "Policies", security(("key" = ["operator"])),
    request_body = NewDeploymentPolicy,
    responses((status = 200, description = "The policy.", body = DeploymentPolicy))
)]
pub async fn put_deployment_policy(
    State(app): State<App>,
    RequiredBody(policy): RequiredBody<NewDeploymentPolicy>,
) -> ApiResult<Json<DeploymentPolicy>> {
    apply_to_deployment(&app, policy.into()).await
}

/// Change the deployment's policy
///
/// Each field that is given replaces the stored one as a whole, and the others stay.
#[utoipa::path(
    patch, path = "/deployment/policy", tag = "Policies", security(("key" = ["operator"])),
    request_body = DeploymentPolicyChanges,
    responses((status = 200, description = "The policy.", body = DeploymentPolicy))
)]
pub async fn change_deployment_policy(
    State(app): State<App>,
    Body(changes): Body<DeploymentPolicyChanges>,
) -> ApiResult<Json<DeploymentPolicy>> {
    apply_to_deployment(&app, changes.into()).await
}

async fn apply_to_deployment(app: &App, patch: PolicyPatch) -> ApiResult<Json<DeploymentPolicy>> {
    Ok(Json(DeploymentPolicy::from(&app.engine.change_policy(&PolicyOwner::Deployment, &patch).await?.own)))
}
