//! Retry rules, which policies, jobs and endpoints all have in the same form.

use ringback_core::delivery::{self, StatusPattern};
use ringback_core::stored::UnknownFields;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::fields::{
    FromField, FromFields, Integer, List, NamedSchemas, Nested, RawField, ValueError, parsed_text,
};

parsed_text!(StatusPattern, {"type": "string", "pattern": "^[345]([0-9]{2}|xx)$"});

struct AcceptedStatus(u16);

impl FromField for AcceptedStatus {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let status = raw.string()?.trim().parse().ok().filter(|status| (300..500).contains(status));
        status
            .map(Self)
            .ok_or_else(|| r#"must be one status from "300" to "499"; a 2xx is always accepted"#.into())
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "string", "pattern": "^[34][0-9]{2}$"})
    }
}

struct Jitter(f64);

impl FromField for Jitter {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let share = Some(raw.number()?).filter(|share| (0.0..=1.0).contains(share));
        share
            .map(Self)
            .ok_or_else(|| "must be from 0 to 1; 0.2 lengthens each wait by up to 20 percent".into())
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": "number", "minimum": 0, "maximum": 1})
    }
}

#[derive(FromFields)]
pub(crate) struct RetryOptions {
    /// The wait after each failed attempt. An event gets one attempt more than there are waits, and so does a job that
    /// is created without `maxRetries`. For a job with more attempts, the last wait repeats.
    waits_seconds: Option<List<Integer<1, 604_800>, 0, 99>>,
    /// Each wait is lengthened by a random share of itself, up to this.
    jitter: Option<Jitter>,
    /// Statuses or classes that end the delivery at once, as failed. `4xx` leaves out 408 and 429.
    stop_on: Option<List<StatusPattern, 0, 300>>,
    /// Statuses that count as accepted, and are not followed. They win over `stopOn`.
    accept_on: Option<List<AcceptedStatus, 0, 200>>,
}

impl From<Nested<RetryOptions>> for delivery::RetryRule {
    fn from(Nested(options): Nested<RetryOptions>) -> Self {
        Self {
            waits_seconds: options
                .waits_seconds
                .map(|waits| waits.0.into_iter().map(|wait| wait.0).collect()),
            jitter: options.jitter.map(|jitter| jitter.0),
            stop_on: options.stop_on.map(|patterns| patterns.0),
            accept_on: options.accept_on.map(|list| list.0.into_iter().map(|status| status.0).collect()),
            unknown: UnknownFields::default(),
        }
    }
}

/// A retry rule, with only the fields that it sets.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RetryRule {
    #[serde(skip_serializing_if = "Option::is_none")]
    waits_seconds: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    jitter: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_on: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_on: Option<Vec<String>>,
}

fn as_strings(statuses: &[impl ToString]) -> Vec<String> {
    statuses.iter().map(ToString::to_string).collect()
}

impl From<&delivery::RetryRule> for RetryRule {
    fn from(rule: &delivery::RetryRule) -> Self {
        Self {
            waits_seconds: rule.waits_seconds.clone(),
            jitter: rule.jitter,
            stop_on: rule.stop_on.as_deref().map(as_strings),
            accept_on: rule.accept_on.as_deref().map(as_strings),
        }
    }
}
