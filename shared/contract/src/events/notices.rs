//! Notices: the events that tell the operator, in the notice account, about trouble in any account.

use ringback_core::delivery::OutageDetails;
use ringback_core::events::{EventSpec, HealthChange};
use ringback_core::id::{AccountId, EndpointId};
use ringback_core::jobs::Job;
use serde_json::{Value, json};

use super::built_in::{dead_letter_data, event};
use super::catalogue::{
    DEAD_LETTERED, ENDPOINT_DISABLED, ENDPOINT_FAILING, ENDPOINT_RECOVERED, OUTAGE_ENDED, OUTAGE_STARTED,
};
use crate::attempts::Failure;
use crate::time::utc;
use crate::words::Word;

fn notice(name: &'static str, account: &AccountId, mut data: Value) -> EventSpec {
    data["account_id"] = json!(account);
    event(name, &data)
}

/// The copy of a job's `job.dead_lettered`, if it has failed.
pub fn dead_letter(job: &Job) -> Option<EventSpec> {
    dead_letter_data(job).map(|data| notice(DEAD_LETTERED, &job.account, data))
}

pub fn endpoint_changed(account: &AccountId, endpoint: &EndpointId, change: &HealthChange) -> EventSpec {
    let (name, mut data) = match change {
        HealthChange::Failing { since, error } => {
            (ENDPOINT_FAILING, json!({"since": utc(*since), "error": Failure::from(error)}))
        }
        HealthChange::Recovered { since } => (ENDPOINT_RECOVERED, json!({"since": utc(*since)})),
        HealthChange::Disable(reason) => (ENDPOINT_DISABLED, json!({"reason": reason.word()})),
    };
    data["endpoint_id"] = json!(endpoint);
    notice(name, account, data)
}

pub fn outage_started(details: &OutageDetails) -> EventSpec {
    about_outage(OUTAGE_STARTED, details)
}

pub fn outage_ended(details: &OutageDetails) -> EventSpec {
    about_outage(OUTAGE_ENDED, details)
}

fn about_outage(
    name: &'static str,
    OutageDetails { account, receiver, outage }: &OutageDetails,
) -> EventSpec {
    let error = Failure::from(&outage.last_error);
    notice(name, account, json!({"host": receiver, "since": utc(outage.since), "error": error}))
}
