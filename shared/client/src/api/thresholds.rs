//! Reported values that give one event each time they cross a limit. Amounts are decimal text, never floats.

use http::Method;
use serde::{Deserialize, Serialize};

use crate::fields::{Fields, setters};
use crate::values::words;
use crate::{Client, List, Result, Timestamp};

#[derive(Clone, Copy, Debug)]
pub struct Thresholds<'a>(pub(crate) &'a Client);

impl Thresholds<'_> {
    /// `account.balance_low` is published each time the balance falls below its threshold.
    pub async fn report_balance(self, report: &BalanceReport) -> Result<Threshold> {
        self.0.request(Method::PUT, &["thresholds", "balance"]).fields(&report.0).send().await
    }

    /// `key.spend_limit_threshold_reached` is published each time the usage reaches its share of the limit.
    pub async fn report_key(self, id: &str, report: &SpendReport) -> Result<Threshold> {
        self.0.request(Method::PUT, &["thresholds", "keys", id]).fields(&report.0).send().await
    }

    /// The same, with `group.spend_limit_threshold_reached`.
    pub async fn report_group(self, id: &str, report: &SpendReport) -> Result<Threshold> {
        self.0.request(Method::PUT, &["thresholds", "groups", id]).fields(&report.0).send().await
    }

    pub fn list(self) -> List<Threshold> {
        List::new(self.0.request(Method::GET, &["thresholds"]))
    }

    pub async fn delete_balance(self) -> Result<()> {
        self.0.request(Method::DELETE, &["thresholds", "balance"]).remove().await
    }

    pub async fn delete_key(self, id: &str) -> Result<()> {
        self.0.request(Method::DELETE, &["thresholds", "keys", id]).remove().await
    }

    pub async fn delete_group(self, id: &str) -> Result<()> {
        self.0.request(Method::DELETE, &["thresholds", "groups", id]).remove().await
    }
}

macro_rules! report_setters {
    () => {
        setters! {
            /// Default USD.
            currency(code: impl Into<String>) "currency" = code.into();
            /// When the value was read. With it, a report that arrives late cannot replace a newer one.
            as_of(instant: impl Into<Timestamp>) "asOfUtc" = instant.into();
        }
    };
}

#[derive(Clone, Debug)]
pub struct BalanceReport(Fields);

impl BalanceReport {
    pub fn new(balance: impl Into<String>, threshold: impl Into<String>) -> Self {
        Self(Fields::one("balance", balance.into()).with("threshold", threshold.into()))
    }

    report_setters!();
}

#[derive(Clone, Debug)]
pub struct SpendReport(Fields);

impl SpendReport {
    pub fn new(
        name: impl Into<String>,
        usage: impl Into<String>,
        spend_limit: impl Into<String>,
        threshold_percent: u32,
    ) -> Self {
        let amounts = Fields::one("usage", usage.into()).with("spendLimit", spend_limit.into());
        Self(amounts.with("name", name.into()).with("thresholdPercent", threshold_percent))
    }

    report_setters!();
}

/// A balance has `balance` and `threshold`. A key or group has `id`, `name`, `usage`, `spend_limit` and
/// `threshold_percent`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Threshold {
    pub kind: ThresholdKind,
    pub id: Option<String>,
    pub name: Option<String>,
    pub balance: Option<String>,
    pub threshold: Option<String>,
    pub usage: Option<String>,
    pub spend_limit: Option<String>,
    pub threshold_percent: Option<u32>,
    pub levels_percent: Option<Vec<u32>>,
    pub period: Option<String>,
    pub currency: String,
    pub state: ThresholdState,
    /// False until the minute tick has seen the latest report.
    pub judged: bool,
    pub as_of_utc: Option<Timestamp>,
    pub reported_at_utc: Timestamp,
}

words!(ThresholdKind { Balance = "balance", Key = "key", Group = "group" });

words!(ThresholdState {
    /// The next crossing gives an event.
    Armed = "armed",
    /// Its event has been published.
    Alerting = "alerting",
});
