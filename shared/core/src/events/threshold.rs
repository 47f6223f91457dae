//! Thresholds: values that a host reports, which publish one event each time that they cross their limit.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Amount;
use crate::id::{AccountId, SpenderId};
use crate::stored::UnknownFields;
use crate::time::PreciseInstant;

/// How far ahead of the service's clock a report may be dated. A later one would make every honest report look old.
pub const MAX_REPORT_LEAD: Duration = Duration::from_secs(300);

/// What a threshold watches. Its text is part of the stored key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    Balance,
    Key(SpenderId),
    Group(SpenderId),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Balance => write!(f, "balance"),
            Self::Key(id) => write!(f, "keys/{id}"),
            Self::Group(id) => write!(f, "groups/{id}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Currency(String);

impl Currency {
    pub fn parse(text: &str) -> Result<Self, String> {
        let code = text.trim();
        if (1..=16).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            Ok(Self(code.to_ascii_uppercase()))
        } else {
            Err("must be a code of up to 16 letters and digits, like USD".to_owned())
        }
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Default for Currency {
    fn default() -> Self {
        Self("USD".to_owned())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    Balance { balance: Amount, threshold: Amount },
    Spend { name: String, usage: Amount, limit: Amount, percent: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub reading: Reading,
    pub currency: Currency,
    /// When the host read the value. A report that is older than the stored one is ignored.
    pub as_of: Option<PreciseInstant>,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Report {
    pub fn new(reading: Reading, currency: Currency, as_of: Option<PreciseInstant>) -> Self {
        Self { reading, currency, as_of, unknown: UnknownFields::default() }
    }

    pub fn is_dated_too_far_ahead(&self, now: PreciseInstant) -> bool {
        self.as_of.is_some_and(|as_of| as_of > now + MAX_REPORT_LEAD)
    }

    fn is_over_limit(&self) -> bool {
        match &self.reading {
            Reading::Balance { balance, threshold } => balance < threshold,
            Reading::Spend { usage, limit, percent, .. } => usage.reaches(*percent, *limit),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    pub account: AccountId,
    pub subject: Subject,
    pub report: Report,
    pub reported_at: PreciseInstant,
    /// Whether it was over its limit when it was last evaluated. A new report replaces the record's JSON without
    /// reading it, so the store keeps this outside.
    #[serde(skip)]
    pub alerting: bool,
    #[serde(flatten)]
    unknown: UnknownFields,
}

impl Threshold {
    pub fn new(account: AccountId, subject: Subject, report: Report, reported_at: PreciseInstant) -> Self {
        Self { account, subject, report, reported_at, alerting: false, unknown: UnknownFields::default() }
    }

    /// Whether the latest report is on the other side of the limit than the one that was last evaluated.
    pub fn has_crossed(&self) -> bool {
        self.report.is_over_limit() != self.alerting
    }

    /// Takes in the latest report, and returns whether an alert is to be published for it.
    #[must_use]
    pub fn evaluate(&mut self) -> bool {
        let crossed = self.has_crossed();
        self.alerting = self.report.is_over_limit();
        crossed && self.alerting
    }
}
