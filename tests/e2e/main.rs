//! Ringback as its callers and receivers see it. One binary, because each is slow to link.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod accounts;
mod backlogs;
mod calls;
mod cli;
mod control;
mod cron;
mod destinations;
mod endpoint_health;
mod erasure;
mod events;
mod first_run;
mod formats;
mod jobs;
mod lambda;
mod lateness;
mod openapi;
mod outages;
mod owed_runs;
mod patches;
mod payloads;
mod policies;
mod queues;
mod races;
mod results;
mod retries;
mod retry_rules;
mod sdk;
mod secrets;
mod series;
mod series_changes;
mod thresholds;
mod throttling;
mod timers;
mod unavailable;
mod wire;
