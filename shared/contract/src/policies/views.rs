//! Policies, as the API shows them.

use ringback_core::accounts;
use serde::Serialize;
use utoipa::ToSchema;

use crate::retries::RetryRule;

/// The outage settings. A policy's own have only the fields that it sets, and the effective ones have all three.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutageSettings {
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_failures: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hold_seconds: Option<u64>,
}

impl OutageSettings {
    fn as_given(settings: &accounts::OutageSettings) -> Self {
        Self {
            enabled: settings.enabled,
            after_failures: settings.after_failures,
            hold_seconds: settings.hold_seconds.map(u64::from),
        }
    }

    fn with_defaults(settings: &accounts::OutageSettings) -> Self {
        let rules = settings.rules();
        Self {
            enabled: Some(settings.is_enabled()),
            after_failures: Some(rules.after_failures),
            hold_seconds: Some(rules.hold.as_secs()),
        }
    }
}

/// The fields of a policy. One that is not set is null.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PolicyFields {
    job_retry: Option<RetryRule>,
    event_retry: Option<RetryRule>,
    outage: Option<OutageSettings>,
    disable_after_seconds: Option<u32>,
    /// Among the effective fields it is never null.
    retention_days: Option<u32>,
}

impl From<&accounts::Policy> for PolicyFields {
    fn from(policy: &accounts::Policy) -> Self {
        Self {
            job_retry: policy.job_retry.as_ref().map(RetryRule::from),
            event_retry: policy.event_retry.as_ref().map(RetryRule::from),
            outage: policy.outage.as_ref().map(OutageSettings::as_given),
            disable_after_seconds: policy.disable_after_seconds,
            retention_days: policy.retention_days.map(|retention| retention.0),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Policy {
    #[serde(flatten)]
    own: PolicyFields,
    /// What applies: each field from the account, or else from the deployment.
    effective: PolicyFields,
}

impl Policy {
    pub fn new(own: &accounts::Policy, effective: &accounts::Policy) -> Self {
        let outage = effective.outage.as_ref().map(OutageSettings::with_defaults);
        let retention_days = Some(effective.retention_days.unwrap_or_default().0);
        Self { own: own.into(), effective: PolicyFields { outage, retention_days, ..effective.into() } }
    }
}

#[derive(Serialize, ToSchema)]
pub struct PortalSettings {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    origins: Vec<String>,
}

impl From<&accounts::PortalSettings> for PortalSettings {
    fn from(portal: &accounts::PortalSettings) -> Self {
        Self {
            title: portal.title.clone(),
            origins: portal.origins.iter().map(ToString::to_string).collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeploymentPolicy {
    #[serde(flatten)]
    policy: Policy,
    notice_account: Option<String>,
    known_events_only: Option<bool>,
    portal: Option<PortalSettings>,
}

impl From<&accounts::Policy> for DeploymentPolicy {
    fn from(policy: &accounts::Policy) -> Self {
        Self {
            policy: Policy::new(policy, policy),
            notice_account: policy.notice_account.as_ref().map(ToString::to_string),
            known_events_only: policy.known_events_only,
            portal: policy.portal.as_ref().map(PortalSettings::from),
        }
    }
}
