//! The reports that a host sends for a threshold, and the view of one.

use ringback_core::events::{self, Amount, Currency, Reading, Report, Subject};
use ringback_core::time::PreciseInstant;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::fields::{
    FromField, FromFields, Integer, JsonKind, NamedSchemas, RawField, Text, ValueError, parsed_text,
};
use crate::time::{Utc, utc};

pub(super) const DECIMAL_PATTERN: &str = r"^-?[0-9]{1,18}(\.[0-9]{1,10})?$";

parsed_text!(Currency as "Currency", {"type": "string", "pattern": "^[A-Za-z0-9]{1,16}$"});

impl FromField for Amount {
    const SCHEMA_NAME: Option<&'static str> = Some("Amount");

    /// A number is read from its text, so that no digit is lost to floating point.
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let text = if raw.kind() == JsonKind::Number { raw.text().to_owned() } else { raw.string()? };
        Ok(Self::parse(&text)?)
    }

    fn schema(_: &mut NamedSchemas) -> Value {
        json!({"type": ["string", "number"], "pattern": DECIMAL_PATTERN})
    }
}

struct NotNegative(Amount);

impl FromField for NotNegative {
    fn read(raw: &RawField<'_>) -> Result<Self, ValueError> {
        let amount = Amount::read(raw)?;
        if amount.is_negative() { Err("must not be negative".into()) } else { Ok(Self(amount)) }
    }

    fn schema(named: &mut NamedSchemas) -> Value {
        named.refer_to::<Amount>()
    }
}

/// The fields that every report has.
#[derive(FromFields)]
struct ReportFields {
    /// Default USD.
    currency: Option<Currency>,
    /// When the value was read. A report older than the stored one is ignored.
    as_of_utc: Option<PreciseInstant>,
}

impl ReportFields {
    fn into_report(self, reading: Reading) -> Report {
        Report::new(reading, self.currency.unwrap_or_default(), self.as_of_utc)
    }
}

#[derive(FromFields)]
#[fields(example = json!({"balance": "104.20", "threshold": "20"}))]
pub struct Balance {
    /// The balance now. It may be negative.
    balance: Amount,
    /// An alert is sent when the balance falls below this.
    threshold: Amount,
    #[fields(flatten)]
    common: ReportFields,
}

impl From<Balance> for Report {
    fn from(Balance { balance, threshold, common }: Balance) -> Self {
        common.into_report(Reading::Balance { balance, threshold })
    }
}

#[derive(FromFields)]
#[fields(example = json!({"name": "Production", "usage": "81.50", "spendLimit": "100", "thresholdPercent": 80}))]
pub struct Spend {
    /// Its name, as the alert should give it.
    name: Text<256>,
    /// What has been spent.
    usage: NotNegative,
    /// What may be spent.
    spend_limit: NotNegative,
    /// The share of the limit that gives an alert.
    threshold_percent: Integer<1, 100>,
    #[fields(flatten)]
    common: ReportFields,
}

impl From<Spend> for Report {
    fn from(spend: Spend) -> Self {
        spend.common.into_report(Reading::Spend {
            name: spend.name.0,
            usage: spend.usage.0,
            limit: spend.spend_limit.0,
            percent: spend.threshold_percent.0,
        })
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ThresholdKind {
    Balance,
    Key,
    Group,
}

/// As last evaluated: `alerting` once its event has been published, and `armed` when the next crossing will give one.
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

impl Threshold {
    /// `evaluated` says whether a tick has seen the latest report.
    pub fn new(stored: &events::Threshold, evaluated: bool) -> Self {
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
            judged: evaluated,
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
