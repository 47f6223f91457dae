//! The reports that a host sends for a threshold, and the view of one.

use std::collections::BTreeSet;

use ringback_core::events::{self, Amount, Currency, Level, Period, Reading, Report, Subject};
use ringback_core::time::PreciseInstant;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::fields::{
    FieldReader, FromField, FromFields, Integer, JsonKind, List, NamedSchemas, RawField, Text, ValueError,
    parsed_text,
};
use crate::time::{Utc, utc};

pub(super) const DECIMAL_PATTERN: &str = r"^-?[0-9]{1,18}(\.[0-9]{1,10})?$";

parsed_text!(Currency as "Currency", {"type": "string", "pattern": "^[A-Za-z0-9]{1,16}$"});

parsed_text!(Period, {"type": "string", "minLength": 1, "maxLength": 64, "examples": ["2027-01"]});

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
    /// A label such as `2027-01`, which events carry. A greater one, compared as text, re-arms every level. A report with a
    /// lesser one is ignored, and one with none keeps the stored label.
    period: Option<Period>,
}

impl ReportFields {
    fn into_report(self, reading: Reading) -> Report {
        Report::new(reading, self.currency.unwrap_or_default(), self.as_of_utc, self.period)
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
#[fields(check = check_one_kind_of_level)]
#[fields(example = json!({"name": "Production", "usage": "81.50", "spendLimit": "100", "thresholdPercent": 80}))]
pub struct Spend {
    /// Its name, as the alert should give it.
    name: Text<256>,
    /// What has been spent.
    usage: NotNegative,
    /// What may be spent.
    spend_limit: NotNegative,
    /// The share of the limit that gives an alert. Either this or `levelsPercent` is required.
    threshold_percent: Option<Integer<1, 100>>,
    /// Several such shares. Each alerts once, and re-arms by itself.
    levels_percent: Option<List<Integer<1, 100>, 1, 10>>,
    #[fields(flatten)]
    common: ReportFields,
}

fn check_one_kind_of_level(fields: &mut FieldReader<'_>) {
    match (fields.has("thresholdPercent"), fields.has("levelsPercent")) {
        (false, false) => fields.reject("thresholdPercent", "is required, or `levelsPercent` in its place"),
        (true, true) => fields.reject("levelsPercent", "cannot go with `thresholdPercent`; give one of them"),
        _ => {}
    }
}

impl From<Spend> for Report {
    fn from(spend: Spend) -> Self {
        let levels: BTreeSet<_> = spend
            .levels_percent
            .into_iter()
            .flat_map(|levels| levels.0)
            .map(|level| Level(level.0))
            .collect();
        let lowest = levels.first().map(|level| level.0).or(spend.threshold_percent.map(|percent| percent.0));
        let reading = Reading::Spend {
            name: spend.name.0,
            usage: spend.usage.0,
            limit: spend.spend_limit.0,
            percent: lowest.unwrap_or(100),
        };
        spend.common.into_report(reading).with_levels(levels)
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum ThresholdKind {
    Balance,
    Key,
    Group,
}

/// As last evaluated: `alerting` while a level that has published its event is still reached, and otherwise `armed`.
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
    /// With levels, the lowest.
    threshold_percent: Option<u32>,
    /// In ascending order. Null unless the latest report gave them.
    levels_percent: Option<Vec<u32>>,
    /// The greatest that any report has had.
    period: Option<String>,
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
            levels_percent: Some(stored.report.levels.iter().map(|level| level.0).collect())
                .filter(|levels: &Vec<_>| !levels.is_empty()),
            period: stored.report.period.as_ref().map(|period| period.0.clone()),
            currency: stored.report.currency.to_string(),
            state: if stored.alerted.any { ThresholdState::Alerting } else { ThresholdState::Armed },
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
