//! Requests about events and endpoints.

use ringback_core::delivery::{CallbackUrl, CustomHeaders};
use ringback_core::events::{
    DeliveryStatus, EndpointField, EndpointPatch, EndpointSpec, EndpointState, EventFilter, EventName,
    EventPattern, EventSpec, RecoveryFilter,
};
use ringback_core::id::EndpointId;
use ringback_core::paging::{BulkRequest, PageRequest};
use ringback_core::time::{Instant, PreciseInstant};
use serde_json::{Value, json};

use super::catalogue;
use crate::accounts::requests::ImportedSecret;

use crate::fields::{
    Clear, Clearable, FieldReader, FromField, FromFields, JsonKind, JsonText, List, NamedSchemas, Nested,
    RawField, Text, ValueError, check_clear, parsed_text,
};
use crate::paging::{BulkFields, Paging};
use crate::retries::RetryOptions;

parsed_text!(EventName as "EventName", {
    "type": "string", "maxLength": 128, "pattern": r"^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$",
});
parsed_text!(EventPattern as "EventPattern", {
    "type": "string", "pattern": r"^(\*|[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*(\.\*)?)$",
});

/// A JSON object, exactly as it was written.
pub(super) struct EventData(pub String);

impl FromField for EventData {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        if raw.kind() != JsonKind::Object {
            return Err(raw.wrong_kind(JsonKind::Object));
        }
        JsonText::read(raw).map(|json| Self(json.0))
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "object", "additionalProperties": true})
    }
}

#[derive(FromFields)]
#[fields(snake_case, check = check_data)]
#[fields(example = json!({
    "event": "account.balance_low",
    "data": {"balance": "4.20", "threshold": "20.00", "currency": "USD"}
}))]
pub struct NewEvent {
    /// Its name. Names in the catalogue have their `data` checked.
    event: EventName,
    /// Any JSON object, sent as written here. At most 2 MiB.
    data: EventData,
    /// When it happened, to the microsecond. Default now.
    occurred_at: Option<PreciseInstant>,
}

fn check_data(fields: &mut FieldReader<'_>) {
    let Some(name) = fields.valid("event").and_then(|name| name.string().ok()) else { return };
    if let Some(Err(error)) = fields.valid("data").map(|data| catalogue::check(&name, data)) {
        fields.reject("data", error);
    }
}

impl From<NewEvent> for EventSpec {
    fn from(event: NewEvent) -> Self {
        Self::new(event.event, event.data.0, event.occurred_at)
    }
}

#[derive(FromFields)]
#[fields(example = json!({"event": "account.balance_low"}))]
pub struct EndpointTest {
    /// The event type whose example is sent. Default: `ringback.test`.
    pub event: Option<EventName>,
}

#[derive(FromFields)]
pub struct EventQuery {
    /// Only events with this name.
    event: Option<EventName>,
    /// Only events whose `occurred_at` is this or later.
    from: Option<PreciseInstant>,
    /// Only events whose `occurred_at` is before this.
    to: Option<PreciseInstant>,
    /// Only events with a delivery to this endpoint.
    endpoint_id: Option<EndpointId>,
    /// Only events with a delivery in this state: with `endpointId`, that same delivery.
    status: Option<DeliveryStatus>,
    /// Only events that this endpoint has missed, which are those that its recovery would send.
    missed_by: Option<EndpointId>,
    #[fields(flatten)]
    paging: Paging,
}

impl EventQuery {
    pub fn into_parts(self) -> (EventFilter, PageRequest) {
        let Self { event: name, from, to, endpoint_id: endpoint, status, missed_by, paging } = self;
        (EventFilter { name, from, to, endpoint, status, missed_by }, paging.into())
    }
}

#[derive(FromFields)]
#[fields(example = json!({"endpointId": "main"}))]
pub struct EventReplay {
    /// Only to this endpoint. Default: every enabled endpoint that wants the event.
    pub endpoint_id: Option<EndpointId>,
}

#[derive(FromFields)]
#[fields(example = json!({"from": "2027-01-15T09:00:00Z"}))]
pub struct EndpointRecovery {
    /// Only events published at this instant or later. Default: when the endpoint was made.
    from: Option<Instant>,
    /// Only events published before this.
    to: Option<Instant>,
    #[fields(flatten)]
    bulk: BulkFields,
}

impl EndpointRecovery {
    pub fn into_parts(self) -> (RecoveryFilter, BulkRequest) {
        (RecoveryFilter { from: self.from, to: self.to }, self.bulk.into())
    }
}

#[derive(FromFields)]
pub struct TroubledEndpointQuery {
    /// Only endpoints in this state. One that is disabled does not count as failing. Default: both.
    pub state: Option<EndpointState>,
    #[fields(flatten)]
    pub paging: Paging,
}

/// The optional fields that creating an endpoint and changing one have in common.
#[derive(FromFields)]
struct EndpointFields {
    /// Names, `prefix.*` or `*` (the default).
    events: Option<List<EventPattern, 0, 64>>,
    /// Default true. Disabling cancels the deliveries that wait.
    enabled: Option<bool>,
    /// What it is for.
    description: Option<Text<256>>,
    /// How its deliveries are retried. Each field wins over the policy's `eventRetry`.
    retry: Option<Nested<RetryOptions>>,
    /// Sends its events one at a time, in the order in which they were published. Default false. A change applies to
    /// what is published afterwards. An account may have five such endpoints.
    ordered: Option<bool>,
    /// Sent with every call, and stored encrypted. 8 KiB together. Each value reads back as `[redacted]`, and sending that
    /// keeps the stored one. A URL on another origin drops the stored headers.
    headers: Option<CustomHeaders>,
}

impl EndpointFields {
    fn into_patch(self, url: Option<CallbackUrl>, clear: Vec<EndpointField>) -> EndpointPatch {
        EndpointPatch {
            url,
            clear,
            events: self.events.map(|patterns| patterns.0),
            enabled: self.enabled,
            description: self.description.map(|text| text.0),
            retry: self.retry.map(Into::into),
            ordered: self.ordered,
            headers: self.headers,
        }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"url": "https://example.com/webhooks", "events": ["account.balance_low", "key.*"]}))]
pub struct NewEndpoint {
    /// An https URL whose host resolves.
    url: CallbackUrl,
    #[fields(flatten)]
    options: EndpointFields,
    #[fields(flatten)]
    secret: ImportedSecret,
}

impl From<NewEndpoint> for EndpointSpec {
    fn from(endpoint: NewEndpoint) -> Self {
        let options = endpoint.options.into_patch(None, Vec::new());
        Self { url: endpoint.url, secret: endpoint.secret.into(), options }
    }
}

impl Clearable for EndpointField {
    fn all() -> Vec<(&'static str, Self)> {
        vec![
            ("events", Self::Events),
            ("description", Self::Description),
            ("retry", Self::Retry),
            ("ordered", Self::Ordered),
            ("headers", Self::Headers),
        ]
    }
}

#[derive(FromFields)]
#[fields(check = check_clear, example = json!({"enabled": false}))]
#[fields(forbid = (&["secret", "secretEncoding"], "is changed with POST /endpoints/{id}/secret"))]
pub struct EndpointChanges {
    /// An https URL whose host resolves.
    url: Option<CallbackUrl>,
    #[fields(flatten)]
    options: EndpointFields,
    /// Fields to remove, or to put back to their defaults.
    clear: Option<Clear<EndpointField>>,
}

impl From<EndpointChanges> for EndpointPatch {
    fn from(changes: EndpointChanges) -> Self {
        changes.options.into_patch(changes.url, changes.clear.unwrap_or_default().0)
    }
}
