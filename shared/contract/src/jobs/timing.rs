//! The fields that say when a job fires.

use ringback_core::jobs::schedule::{Cron, Repeat, Start, Timing, WallTime, Weekly, Zone};
use ringback_core::time::Instant;
use serde_json::json;

use crate::fields::{FieldReader, FromFields, Integer, List, Seconds, parsed_text};

/// The fields that only a series has. The first three each give a rule.
pub(super) const RECURRENCE_FIELDS: &[&str] = &[
    "recurrenceSeconds",
    "scheduleTimes",
    "cron",
    "scheduleDaysOfWeek",
    "timeZone",
    "endAtUtc",
    "maxOccurrences",
];

parsed_text!(Cron as "Cron", {"type": "string", "maxLength": 512, "examples": ["*/15 9-17 * * MON-FRI"]});
parsed_text!(WallTime as "WallTime", {"type": "string", "pattern": "^([01]?[0-9]|2[0-3]):[0-5][0-9](:00)?$"});
parsed_text!(Zone as "TimeZone", {"type": "string", "examples": ["Europe/Rome"]});

#[derive(FromFields)]
pub(super) struct StartFields {
    /// Seconds from now; fractions are allowed.
    delay_seconds: Option<Seconds>,
    /// An instant, which wins over `delaySeconds`. In the past means now.
    fire_at_utc: Option<Instant>,
}

impl StartFields {
    pub fn start(self) -> Option<Start> {
        self.fire_at_utc.map(Start::At).or(self.delay_seconds.map(|delay| Start::After(delay.0)))
    }
}

#[derive(FromFields)]
#[fields(check = check_rule)]
pub struct TimingFields {
    #[fields(flatten)]
    start: StartFields,
    /// Repeats at this interval, on a fixed grid from the first occurrence.
    recurrence_seconds: Option<Integer<60, 315_619_200>>,
    /// Repeats at these wall-clock times.
    schedule_times: Option<List<WallTime, 1, 1440>>,
    /// With `scheduleTimes`: 0 (Sunday) to 6. Absent or empty means every day.
    schedule_days_of_week: Option<List<Integer<0, 6>, 0, 100>>,
    /// Repeats by a five-field cron expression. Needs `timeZone`.
    cron: Option<Cron>,
    /// An IANA name. With `scheduleTimes`, defaults to the deployment's.
    time_zone: Option<Zone>,
    /// No occurrence is planned after this instant.
    end_at_utc: Option<Instant>,
    /// The series ends after this many.
    max_occurrences: Option<Integer<1, 1_000_000_000>>,
}

/// Checks that there is at most one rule, and that the other fields fit it.
fn check_rule(fields: &mut FieldReader<'_>) {
    let rules: Vec<_> = RECURRENCE_FIELDS[..3].iter().filter(|name| fields.has(name)).collect();
    if let [first, second, ..] = rules[..] {
        fields.reject(second, format!("cannot go with `{first}`; a series has one rule"));
    }
    let days = fields.valid("scheduleDaysOfWeek").and_then(|days| days.list().ok());
    if days.is_some_and(|days| !days.is_empty()) && !fields.has("scheduleTimes") {
        fields.reject("scheduleDaysOfWeek", "needs `scheduleTimes`");
    }
    if fields.has("cron") && !fields.has("timeZone") {
        fields.reject("timeZone", "is required with `cron`; give an IANA name such as UTC or Europe/Rome");
    }
    if fields.has("timeZone") && !fields.has("cron") && !fields.has("scheduleTimes") {
        fields.reject(
            "timeZone",
            "applies only to `scheduleTimes` and `cron`; put an offset in `fireAtUtc` instead",
        );
    }
    for name in ["endAtUtc", "maxOccurrences"] {
        if rules.is_empty() && fields.has(name) {
            fields.reject(name, "needs `recurrenceSeconds`, `scheduleTimes` or `cron`");
        }
    }
}

impl From<TimingFields> for Timing {
    fn from(fields: TimingFields) -> Self {
        let repeat = match (fields.recurrence_seconds, fields.schedule_times, fields.cron) {
            (Some(seconds), ..) => Some(Repeat::Every(seconds.0)),
            (_, Some(times), _) => {
                let days = fields.schedule_days_of_week.into_iter().flat_map(|days| days.0).map(|day| day.0);
                Some(Repeat::Weekly(
                    Weekly::new(times.0.into_iter().collect(), days.collect()),
                    fields.time_zone,
                ))
            }
            (.., cron) => cron.zip(fields.time_zone).map(|(cron, zone)| Repeat::Cron(cron, zone)),
        };
        Self {
            start: fields.start.start(),
            repeat,
            end_at: fields.end_at_utc,
            max_occurrences: fields.max_occurrences.map(|max| max.0),
        }
    }
}

#[derive(FromFields)]
#[fields(example = json!({"scheduleTimes": ["10:00", "15:00"], "scheduleDaysOfWeek": [1, 2], "timeZone": "Europe/Rome"}))]
pub struct SchedulePreview {
    #[fields(flatten)]
    pub timing: TimingFields,
    /// How many occurrences to give. Default 10.
    count: Option<Integer<1, 100>>,
}

impl SchedulePreview {
    pub fn count(&self) -> usize {
        self.count.as_ref().map_or(10, |count| count.0 as usize)
    }
}
