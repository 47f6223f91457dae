//! A whole cron expression: five fields, a name such as `@daily`, or EventBridge's `cron(...)`.

use super::advice;
use super::field::{self, Field};
use crate::shorten;

pub(super) const NICKNAMES: [(&str, &str); 7] = [
    ("@hourly", "0 * * * *"),
    ("@daily", "0 0 * * *"),
    ("@midnight", "0 0 * * *"),
    ("@weekly", "0 0 * * SUN"),
    ("@monthly", "0 0 1 * *"),
    ("@yearly", "0 0 1 1 *"),
    ("@annually", "0 0 1 1 *"),
];

pub(super) struct Expression {
    pub minutes: Field,
    pub hours: Field,
    pub days: Field,
    pub months: Field,
    pub weekdays: Field,
    /// A `+` before the weekdays asks for both day fields to match. Without it, either is enough.
    pub needs_both_days: bool,
}

/// What is between the brackets, if `text` has the form `name(...)`.
pub(super) fn argument_of<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    let (given, rest) = text.split_once('(')?;
    rest.strip_suffix(')').filter(|_| given.trim().eq_ignore_ascii_case(name)).map(str::trim)
}

/// The expression with single spaces between its fields, and no others.
pub(super) fn normalise(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    argument_of("cron", &text).map(|fields| format!("cron({fields})")).unwrap_or(text)
}

impl Expression {
    /// An error continues a sentence that starts with the name of the request's field.
    pub fn parse(text: &str) -> Result<Self, String> {
        if let Some(fields) = argument_of("cron", text) {
            return Self::parse_eventbridge(fields);
        }
        if let Some((_, meaning)) = NICKNAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Self::parse(meaning);
        }
        if let Some(advice) = advice::for_other_kind_of_schedule(text) {
            return Err(advice);
        }
        let fields: Vec<_> = text.split_whitespace().collect();
        match fields[..].try_into() {
            Ok(five) => Self::from_fields(five, &field::WEEKDAY),
            Err(_) => Err(advice::for_wrong_number_of_fields(&fields)),
        }
    }

    /// EventBridge has a sixth field for the year, and numbers the weekdays from 1 for Sunday.
    fn parse_eventbridge(text: &str) -> Result<Self, String> {
        let fields: Vec<_> = text.split_whitespace().collect();
        let [minute, hour, day, month, weekday, year] = fields[..] else {
            return Err(format!(
                "has {} fields in `cron(...)`, where EventBridge has six: minute, hour, day, month, weekday, year; \
                 write it like `cron(0 12 ? * MON *)`, or as five fields without `cron(...)`",
                fields.len()
            ));
        };
        if year != "*" {
            return Err(format!(
                "has `{}` in its year field, which can only be `*`; bound the series with `fireAtUtc` and `endAtUtc`",
                shorten(year)
            ));
        }
        // There, `L` by itself is the last day of the week.
        let weekday = if weekday.eq_ignore_ascii_case("L") { "SAT" } else { weekday };
        let parsed = Self::from_fields([minute, hour, day, month, weekday], &field::EVENTBRIDGE_WEEKDAY)?;
        if !parsed.days.is_wildcard && !parsed.weekdays.is_wildcard {
            return Err(format!(
                "has both `{}` in its day field and `{}` in its weekday field, which EventBridge does not allow; \
                 write `?` for one of them",
                shorten(day),
                shorten(weekday)
            ));
        }
        Ok(parsed)
    }

    fn from_fields(fields: [&str; 5], weekday_kind: &'static field::Kind) -> Result<Self, String> {
        let [minute, hour, day, month, weekday] = fields;
        let after_plus = weekday.strip_prefix('+');
        Ok(Self {
            minutes: Field::parse(minute, &field::MINUTE)?,
            hours: Field::parse(hour, &field::HOUR)?,
            days: Field::parse(day, &field::DAY)?,
            months: Field::parse(month, &field::MONTH)?,
            weekdays: Field::parse(after_plus.unwrap_or(weekday), weekday_kind)?,
            needs_both_days: after_plus.is_some(),
        })
    }

    fn fields(&self) -> [&Field; 5] {
        [&self.minutes, &self.hours, &self.days, &self.months, &self.weekdays]
    }

    /// Refuses a step that is larger than its field, as `*/90` for minutes is. It would fire every hour.
    pub fn check_steps(&self) -> Result<(), String> {
        self.fields().into_iter().try_for_each(Field::check_step)
    }

    /// The same schedule as five fields with no ranges, steps or names.
    pub fn to_plain_lists(&self) -> String {
        let [minutes, hours, days, months, weekdays] = self.fields().map(Field::to_plain_list);
        let plus = if self.needs_both_days { "+" } else { "" };
        format!("{minutes} {hours} {days} {months} {plus}{weekdays}")
    }
}
