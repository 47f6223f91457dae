//! Endpoints, events and thresholds.

use ringback_core::account::Account;
use ringback_core::endpoint;
use ringback_core::event::{self, Dispatch, DispatchStatus};
use ringback_core::secret::Secret;
use ringback_core::threshold::{self, Reading, Subject};
use ringback_core::time::Instant;
use ringback_store::Stored;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{Attempt, Failure, Utc, raw, utc, word_schema};

word_schema!(DeliveryStatus, DispatchStatus);

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Endpoint {
    id: String,
    url: String,
    events: Vec<String>,
    enabled: bool,
    description: Option<String>,
    /// Shown only in the answer that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    /// Until when calls are also signed with the secret before this one.
    overlap_ends_at_utc: Option<Utc>,
    created_at_utc: Utc,
}

impl Endpoint {
    pub fn of(endpoint: &endpoint::Endpoint, secret: Option<&Secret>, now: Instant) -> Self {
        Self {
            id: endpoint.id.to_string(),
            url: endpoint.url.to_string(),
            events: endpoint.events.iter().map(ToString::to_string).collect(),
            enabled: endpoint.enabled,
            description: endpoint.description.clone(),
            secret: secret.map(|secret| secret.expose().to_owned()),
            overlap_ends_at_utc: endpoint.secrets.overlap_ends_at(now).map(utc),
            created_at_utc: utc(endpoint.created_at),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct EventHead {
    event_id: String,
    event: String,
    occurred_at: Utc,
}

impl From<&event::Event> for EventHead {
    fn from(event: &event::Event) -> Self {
        Self {
            event_id: event.id.to_string(),
            event: event.name.to_string(),
            occurred_at: utc(event.occurred_at),
        }
    }
}

/// What endpoints receive.
#[derive(Serialize, ToSchema)]
pub struct Envelope {
    #[serde(flatten)]
    head: EventHead,
    #[schema(value_type = HashMap<String, Value>)]
    data: Option<Box<RawValue>>,
}

impl From<&event::Event> for Envelope {
    fn from(event: &event::Event) -> Self {
        Self { head: event.into(), data: raw(&event.data) }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliverySummary {
    endpoint_id: String,
    status: DeliveryStatus,
    next_attempt_at_utc: Option<Utc>,
    attempt_count: u32,
    last_error: Option<Failure>,
}

impl DeliverySummary {
    fn of(dispatch: &Dispatch, account: &Account) -> Self {
        let status = dispatch.status(account);
        let delivery = &dispatch.delivery;
        Self {
            endpoint_id: dispatch.endpoint.to_string(),
            status: DeliveryStatus(status),
            next_attempt_at_utc: delivery.due().filter(|_| status == DispatchStatus::Pending).map(utc),
            attempt_count: delivery.attempt_count(),
            last_error: delivery.last_error().map(Failure::from),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Delivery {
    #[serde(flatten)]
    summary: DeliverySummary,
    attempts: Vec<Attempt>,
}

/// An event as lists show it: without its data and its attempts.
#[derive(Serialize, ToSchema)]
pub struct EventSummary {
    #[serde(flatten)]
    head: EventHead,
    deliveries: Vec<DeliverySummary>,
}

impl EventSummary {
    pub fn of(event: &event::Event, dispatches: &[Stored<Dispatch>], account: &Account) -> Self {
        Self {
            head: event.into(),
            deliveries: dispatches.iter().map(|dispatch| DeliverySummary::of(dispatch, account)).collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Event {
    #[serde(flatten)]
    envelope: Envelope,
    deliveries: Vec<Delivery>,
}

impl Event {
    pub fn of(event: &event::Event, dispatches: &[Stored<Dispatch>], account: &Account) -> Self {
        let delivery = |dispatch: &Stored<Dispatch>| Delivery {
            summary: DeliverySummary::of(dispatch, account),
            attempts: dispatch.delivery.attempts.iter().map(Attempt::from).collect(),
        };
        Self { envelope: event.into(), deliveries: dispatches.iter().map(delivery).collect() }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ThresholdKind {
    Balance,
    Key,
    Group,
}

/// As last judged: `alerting` once its event has been published, and `armed` when the next crossing will give one.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ThresholdState {
    Armed,
    Alerting,
}

/// A balance has `balance` and `threshold`. A key or group has `id`, `name`, `usage`, `spendLimit` and
/// `thresholdPercent`. Amounts are decimal strings with ten fraction digits.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Threshold {
    kind: ThresholdKind,
    id: Option<String>,
    name: Option<String>,
    balance: Option<String>,
    threshold: Option<String>,
    usage: Option<String>,
    spend_limit: Option<String>,
    threshold_percent: Option<u32>,
    currency: String,
    state: ThresholdState,
    /// False until the minute tick has seen the latest report.
    judged: bool,
    as_of_utc: Option<Utc>,
    reported_at_utc: Utc,
}

impl From<&Stored<threshold::Threshold>> for Threshold {
    fn from(stored: &Stored<threshold::Threshold>) -> Self {
        let (kind, id) = match &stored.subject {
            Subject::Balance => (ThresholdKind::Balance, None),
            Subject::Key(id) => (ThresholdKind::Key, Some(id.to_string())),
            Subject::Group(id) => (ThresholdKind::Group, Some(id.to_string())),
        };
        let common = Self {
            kind,
            id,
            name: None,
            balance: None,
            threshold: None,
            usage: None,
            spend_limit: None,
            threshold_percent: None,
            currency: stored.report.currency.to_string(),
            state: if stored.alerting { ThresholdState::Alerting } else { ThresholdState::Armed },
            judged: !stored.is_due(),
            as_of_utc: stored.report.as_of.map(utc),
            reported_at_utc: utc(stored.reported_at.instant()),
        };
        match &stored.report.reading {
            Reading::Balance { balance, threshold } => {
                Self { balance: Some(balance.to_string()), threshold: Some(threshold.to_string()), ..common }
            }
            Reading::Spend { name, usage, limit, percent } => Self {
                name: Some(name.clone()),
                usage: Some(usage.to_string()),
                spend_limit: Some(limit.to_string()),
                threshold_percent: Some(*percent),
                ..common
            },
        }
    }
}
