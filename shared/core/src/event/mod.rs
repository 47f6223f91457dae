//! Events, and their trips to endpoints.

pub mod catalogue;
mod dispatch;
mod results;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use dispatch::{Dispatch, DispatchStatus};
pub use results::about_job;

use crate::form::{Fields, Form, Given, Input, Rejection};
use crate::id::{AccountId, EndpointId, EventId, checked_string};
use crate::payload::{RawJson, Text};
use crate::time::{Instant, PreciseInstant, RETENTION};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct EventName(String);

impl EventName {
    pub fn parse(text: &str) -> Result<Self, String> {
        let word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        };
        if text.len() <= 128 && text.split('.').all(word) {
            Ok(Self(text.to_owned()))
        } else {
            Err("must be dotted words of letters, digits, _ and -, like `invoice.paid`, in at most 128 characters".to_owned())
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for EventName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

checked_string!(EventName, {"type": "string", "maxLength": 128, "pattern": r"^[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$"});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub id: EventId,
    pub account: AccountId,
    pub name: EventName,
    pub occurred_at: PreciseInstant,
    #[serde(skip)]
    pub data: Text,
    /// A test event goes to this endpoint, whatever its filters, and to no other.
    pub only_for: Option<EndpointId>,
}

impl Event {
    pub fn vanishes_at(&self) -> Instant {
        self.id.created_at() + RETENTION
    }

    /// The body of every attempt. No part needs escaping: ids, names and instants are plain ASCII.
    pub fn envelope(&self, data: &str) -> String {
        let Self { id, name, occurred_at, .. } = self;
        format!(r#"{{"event_id":"{id}","event":"{name}","occurred_at":"{occurred_at}","data":{data}}}"#)
    }
}

/// An event that is yet to be given an id.
#[derive(Clone, Debug)]
pub struct Draft {
    name: EventName,
    data: String,
    occurred_at: Option<PreciseInstant>,
    only_for: Option<EndpointId>,
}

impl Draft {
    pub(crate) fn new(name: &'static str, data: &impl Serialize) -> Self {
        let data = serde_json::to_string(data).unwrap_or_default();
        Self { name: EventName(name.to_owned()), data, occurred_at: None, only_for: None }
    }

    pub fn test(endpoint: &EndpointId) -> Self {
        Self {
            only_for: Some(endpoint.clone()),
            ..Self::new(catalogue::TEST, &json!({"endpoint_id": endpoint}))
        }
    }

    pub fn publish(self, id: EventId, account: AccountId, now: PreciseInstant) -> Event {
        let Self { name, data, occurred_at, only_for } = self;
        Event { id, account, name, occurred_at: occurred_at.unwrap_or(now), data: Text::Here(data), only_for }
    }
}

struct Data(String);

impl Input for Data {
    fn read(given: &Given<'_>) -> Result<Self, Rejection> {
        match given.kind() {
            "an object" => RawJson::read(given).map(|json| Self(json.0)),
            kind => Err(format!("must be an object, not {kind}").into()),
        }
    }

    fn schema() -> Value {
        json!({"type": "object", "additionalProperties": true})
    }
}

impl Form for Draft {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        let name = fields
            .required::<EventName>("event", "Its name. Names in the catalogue have their `data` checked.");
        let data = fields.required::<Data>("data", "Any JSON object, sent as written here. At most 256 KiB.");
        let occurred_at =
            fields.optional("occurred_at", "When it happened, to the microsecond. Default now.");
        let name = name?;
        let Data(data) = data?;
        if let Err(rejection) = catalogue::check(&name, &data) {
            fields.fault("data", rejection);
        }
        Some(Self { name, data, occurred_at, only_for: None })
    }
}
