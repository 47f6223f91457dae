//! Requests that replace or change a policy.

use ringback_core::accounts::{Origin, OutageSettings, Policy, PolicyField, PolicyPatch, PortalSettings};
use ringback_core::id::AccountId;
use ringback_core::retention::Retention;
use serde_json::json;

use crate::fields::{Clear, Clearable, FromFields, Integer, List, Nested, Text, check_clear, parsed_text};
use crate::retries::RetryOptions;

const DEPLOYMENT_FIELDS: &[&str] = &["noticeAccount", "knownEventsOnly", "portal"];

parsed_text!(Origin, {"type": "string", "pattern": "^https?://[A-Za-z0-9.:_-]+/?$", "examples": ["https://app.example.com"]});

#[derive(FromFields)]
struct PortalOptions {
    /// The heading of the portal's page.
    title: Option<Text<256>>,
    /// The origins that may frame the page, and may call the routes of a session's token from a browser.
    origins: Option<List<Origin, 0, 20>>,
}

impl From<Nested<PortalOptions>> for PortalSettings {
    fn from(Nested(options): Nested<PortalOptions>) -> Self {
        Self {
            title: options.title.map(|title| title.0),
            origins: options.origins.map(|origins| origins.0).unwrap_or_default(),
            ..Self::default()
        }
    }
}

#[derive(FromFields)]
struct OutageOptions {
    /// Default true.
    enabled: Option<bool>,
    /// How many failures in a row mean that a receiver is down. Default 5.
    after_failures: Option<Integer<2, 1000>>,
    /// How long a delivery is held before it fails with `receiver_down`. Default 259,200, which is three days.
    hold_seconds: Option<Integer<60, 2_592_000>>,
}

impl From<Nested<OutageOptions>> for OutageSettings {
    fn from(Nested(options): Nested<OutageOptions>) -> Self {
        Self {
            enabled: options.enabled,
            after_failures: options.after_failures.map(|count| count.0),
            hold_seconds: options.hold_seconds.map(|seconds| seconds.0),
            ..Self::default()
        }
    }
}

/// The fields that the deployment and an account can both set.
#[derive(FromFields)]
struct SharedFields {
    /// How jobs are retried. Each field of a job's own `retry` wins over it.
    job_retry: Option<Nested<RetryOptions>>,
    /// How events are retried. Each field of an endpoint's own `retry` wins over it.
    event_retry: Option<Nested<RetryOptions>>,
    /// Holds the deliveries to a receiver that is down. `{}` turns that on with its defaults.
    outage: Option<Nested<OutageOptions>>,
    /// An endpoint that has been failing this long is disabled at its next failure, and one that answers 410 at once.
    /// 0 means never.
    disable_after_seconds: Option<Integer<0, 315_619_200>>,
    /// For how long jobs that finish, and events that are published, from now on are kept. Default 30.
    retention_days: Option<Integer<1, 365>>,
}

impl From<SharedFields> for Policy {
    fn from(fields: SharedFields) -> Self {
        Self {
            job_retry: fields.job_retry.map(Into::into),
            event_retry: fields.event_retry.map(Into::into),
            outage: fields.outage.map(Into::into),
            disable_after_seconds: fields.disable_after_seconds.map(|seconds| seconds.0),
            retention_days: fields.retention_days.map(|days| Retention(days.0)),
            ..Self::default()
        }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"outage": {"holdSeconds": 86400}, "jobRetry": {"waitsSeconds": [10, 60, 600], "stopOn": ["4xx"]}}))]
#[fields(forbid = (DEPLOYMENT_FIELDS, "belongs to the deployment's policy; use /deployment/policy"))]
pub struct NewPolicy {
    #[fields(flatten)]
    shared: SharedFields,
}

impl From<NewPolicy> for PolicyPatch {
    fn from(policy: NewPolicy) -> Self {
        Self::replacing(policy.shared.into())
    }
}

#[derive(Clone, Copy)]
struct SharedField(PolicyField);

impl Clearable for SharedField {
    fn all() -> Vec<(&'static str, Self)> {
        let shared = PolicyField::all().into_iter().filter(|(name, _)| !DEPLOYMENT_FIELDS.contains(name));
        shared.map(|(name, field)| (name, Self(field))).collect()
    }
}

#[derive(FromFields)]
#[fields(check = check_clear, example = json!({"disableAfterSeconds": 432_000, "clear": ["jobRetry"]}))]
#[fields(forbid = (DEPLOYMENT_FIELDS, "belongs to the deployment's policy; use /deployment/policy"))]
pub struct PolicyChanges {
    #[fields(flatten)]
    shared: SharedFields,
    /// Fields to remove, so that the deployment's apply again.
    clear: Option<Clear<SharedField>>,
}

impl From<PolicyChanges> for PolicyPatch {
    fn from(PolicyChanges { shared, clear }: PolicyChanges) -> Self {
        Self {
            given: shared.into(),
            clear: clear.unwrap_or_default().0.into_iter().map(|field| field.0).collect(),
        }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"outage": {}, "disableAfterSeconds": 432_000, "noticeAccount": "default"}))]
pub struct NewDeploymentPolicy {
    #[fields(flatten)]
    shared: SharedFields,
    /// The account in which notices about outages, endpoints and dead letters of all accounts are published.
    notice_account: Option<AccountId>,
    /// Refuses an event's name, or an endpoint's filter, that matches no event type. Default false.
    known_events_only: Option<bool>,
    /// The settings of the portal, on which customers look after their endpoints.
    portal: Option<Nested<PortalOptions>>,
}

impl NewDeploymentPolicy {
    fn into_policy(self) -> Policy {
        Policy {
            notice_account: self.notice_account,
            known_events_only: self.known_events_only,
            portal: self.portal.map(Into::into),
            ..self.shared.into()
        }
    }
}

impl From<NewDeploymentPolicy> for PolicyPatch {
    fn from(policy: NewDeploymentPolicy) -> Self {
        Self::replacing(policy.into_policy())
    }
}

impl Clearable for PolicyField {
    fn all() -> Vec<(&'static str, Self)> {
        vec![
            ("jobRetry", Self::JobRetry),
            ("eventRetry", Self::EventRetry),
            ("outage", Self::Outage),
            ("disableAfterSeconds", Self::DisableAfterSeconds),
            ("retentionDays", Self::RetentionDays),
            ("noticeAccount", Self::NoticeAccount),
            ("knownEventsOnly", Self::KnownEventsOnly),
            ("portal", Self::Portal),
        ]
    }
}

#[derive(FromFields)]
#[fields(check = check_clear, example = json!({"outage": {"afterFailures": 10}}))]
pub struct DeploymentPolicyChanges {
    #[fields(flatten)]
    policy: NewDeploymentPolicy,
    /// Fields to remove.
    clear: Option<Clear<PolicyField>>,
}

impl From<DeploymentPolicyChanges> for PolicyPatch {
    fn from(DeploymentPolicyChanges { policy, clear }: DeploymentPolicyChanges) -> Self {
        Self { given: policy.into_policy(), clear: clear.unwrap_or_default().0 }
    }
}
