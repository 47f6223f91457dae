//! The Rust SDK for Ringback. [`Client`] calls the API, and [`Verifier`] checks the calls that Ringback makes.
//!
//! A request is sent again after a lost reply or a 503 wherever that is safe, with an automatic `Idempotency-Key`
//! if it creates jobs or events. The few methods that say "sent once" are not. Fields, statuses and error codes
//! that a later service adds are tolerated. It runs on Tokio.

mod api;
mod client;
mod error;
mod fields;
mod paging;
mod transport;
mod values;
mod verify;

pub use api::clock::DevClock;
pub use api::destinations::{Destination, Destinations, Limit};
pub use api::endpoints::{Endpoint, EndpointChanges, Endpoints, NewEndpoint, Recovery};
pub use api::events::{
    Delivery, DeliveryStatus, DeliverySummary, Envelope, Event, EventFilter, EventReplay, EventSummary,
    Events, Miss, MissCause, NewEvent,
};
pub use api::health::{DisabledReason, EndpointHealth, HealthStatus, HeldBy, HoldKind, RetryRule};
pub use api::job_requests::{DeadLetters, JobChanges, JobFilter, NewJob};
pub use api::jobs::{Attempt, Failure, FailureCode, Job, JobStatus, JobSummary, Jobs};
pub use api::keys::{ApiKey, ApiKeys, NewApiKey, Rotation, Scope, SigningSecret, SigningSecrets};
pub use api::schedules::{Occurrence, Preview, Recurrence, Schedule};
pub use api::series::{AllSeries, Series, SeriesFilter, SeriesStatus};
pub use api::thresholds::{BalanceReport, SpendReport, Threshold, ThresholdKind, ThresholdState, Thresholds};
pub use api::timers::{TimerFilter, Timers};
pub use client::Client;
pub use error::{Error, ErrorCode, FieldError, Problem, Result};
pub use paging::{List, Replay};
pub use values::{Payload, Secret, Timestamp};
pub use verify::{SignatureError, Verifier};
