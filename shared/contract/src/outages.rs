//! Outages, as the API shows them.

use ringback_core::delivery::OutageDetails;
use serde::Serialize;
use utoipa::ToSchema;

use crate::accounts::views::InAccount;
use crate::attempts::Failure;
use crate::time::{Utc, utc};
use crate::words::view::OutageStatus;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outage {
    /// The receiver, as `host:port`.
    host: String,
    status: OutageStatus,
    since_utc: Utc,
    last_error: Failure,
    /// The earliest that the next probe is sent. Null while the receiver is recovering.
    next_probe_at_utc: Option<Utc>,
}

impl From<&OutageDetails> for Outage {
    fn from(OutageDetails { receiver, outage, .. }: &OutageDetails) -> Self {
        Self {
            host: receiver.to_string(),
            status: OutageStatus(outage.status()),
            since_utc: utc(outage.since),
            last_error: Failure::from(&outage.last_error),
            next_probe_at_utc: outage.next_probe_at().map(utc),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct AccountOutage {
    #[serde(flatten)]
    account: InAccount,
    #[serde(flatten)]
    outage: Outage,
}

impl From<&OutageDetails> for AccountOutage {
    fn from(details: &OutageDetails) -> Self {
        Self { account: InAccount::from(&details.account), outage: details.into() }
    }
}
