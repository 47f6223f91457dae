//! What to tell a caller who has pasted a schedule from another scheduler.

use jiff::{Span, SpanRelativeTo};

use super::expression::{Expression, NICKNAMES, argument_of};
use crate::jobs::schedule::MIN_INTERVAL_SECONDS;
use crate::jobs::schedule::words::count;
use crate::shorten;

const FIVE_FIELDS: &str = "it needs five: minute, hour, day, month, weekday";

/// Advice for `rate(5 minutes)`, `@every 5m`, `at(...)`, `@reboot` and the like. There is none for a list of fields.
pub(super) fn for_other_kind_of_schedule(text: &str) -> Option<String> {
    let lower = text.to_lowercase();
    let why = if let Some(interval) = argument_of("rate", &lower).or(lower.strip_prefix("@every")) {
        for_interval(interval.trim())
    } else if argument_of("at", &lower).is_some() {
        "which is one instant; give it as `fireAtUtc` in place of `cron`".to_owned()
    } else if lower == "@reboot" {
        "which is not a time; for a job that fires once and now, leave `cron` out".to_owned()
    } else if lower.starts_with('@') {
        let names = NICKNAMES.map(|(name, _)| name).join(", ");
        format!("which is not a name that it knows; write five fields, or one of {names}")
    } else {
        return None;
    };
    Some(format!("is `{}`, {why}", shorten(text)))
}

fn for_interval(text: &str) -> String {
    let duration = |span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok();
    match text.parse().ok().and_then(duration).map(|duration| duration.as_secs()) {
        Some(seconds) if seconds >= MIN_INTERVAL_SECONDS.into() => {
            format!(
                "which is an interval; use `recurrenceSeconds: {seconds}` in place of `cron` and `timeZone`"
            )
        }
        Some(_) => format!(
            "which is an interval of less than a minute; the shortest is `recurrenceSeconds: {MIN_INTERVAL_SECONDS}`, \
             in place of `cron` and `timeZone`"
        ),
        None => "which is an interval; give it as `recurrenceSeconds` in place of `cron` and `timeZone`"
            .to_owned(),
    }
}

pub(super) fn for_wrong_number_of_fields(fields: &[&str]) -> String {
    let advice = likely_mistake(fields).unwrap_or_else(|| "Write it like `0 9 * * MON-FRI`".to_owned());
    format!("has {}; {FIVE_FIELDS}. {advice}", count(fields.len() as u64, "field"))
}

fn likely_mistake(fields: &[&str]) -> Option<String> {
    if fields.len() < 6 {
        return None;
    }
    let without_spaces = fields.join(" ").replace(", ", ",").replace(" ,", ",").replace(" - ", "-");
    if without_spaces.split(' ').count() == 5 && Expression::parse(&without_spaces).is_ok() {
        return Some(format!("A field holds no spaces, so write `{without_spaces}`"));
    }
    // EventBridge always has `?` in one of its day fields, and has no seconds before them.
    let is_eventbridge = fields.len() == 6 && (fields[2] == "?" || fields[4] == "?");
    let eventbridge = format!("cron({})", fields.join(" "));
    let five_fields = if is_eventbridge || (fields.len() == 6 && is_year(fields[5])) {
        five_field_form(&fields[..5])
    } else {
        five_field_form(&fields[1..6]).filter(|_| fields.len() <= 7)
    };
    let cause = "Seconds at the start or years at the end are the likely cause, and neither is supported";
    match (five_fields, five_field_form(&fields[..5])) {
        (Some(form), _) if is_eventbridge && Expression::parse(&eventbridge).is_ok() => {
            Some(format!("{cause}. If this is from EventBridge, write `{eventbridge}`, and otherwise {form}"))
        }
        (Some(form), _) => Some(format!("{cause}. The five-field form is {form}")),
        (None, Some(form)) if fields[5].contains(|c: char| c.is_alphabetic()) => {
            Some(format!("If this is a line of a crontab, leave out its command and write {form}"))
        }
        (None, _) => Some(format!("{cause}. Leave them out, as in `0 12 * * *`")),
    }
}

fn is_year(field: &str) -> bool {
    field.get(..4).is_some_and(|start| start.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The five fields, quoted, if they are a valid expression.
fn five_field_form(fields: &[&str]) -> Option<String> {
    let text = fields.join(" ").replace('?', "*");
    Expression::parse(&text).ok()?;
    let has_numbered_weekday = fields.last()?.starts_with(|c: char| c.is_ascii_digit());
    let warning =
        if has_numbered_weekday { ", where weekday 1 is Monday (in Quartz it is Sunday)" } else { "" };
    Some(format!("`{text}`{warning}"))
}
