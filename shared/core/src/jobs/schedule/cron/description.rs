//! A cron expression in words. They follow from the values that it matches, so `*/45` reads as minutes 0 and 45.

use super::expression::Expression;
use super::field::{Field, MovingDay};
use crate::jobs::schedule::words::{MONTH_NAMES, list, runs, weekday_name};

/// More times of day than this are given as minutes and hours.
const MAX_LISTED_TIMES: usize = 8;

pub(super) fn of(expression: &Expression) -> String {
    let Expression { minutes, hours, months, .. } = expression;
    let month_name = |month: u32| MONTH_NAMES[(month as usize + 11) % 12].to_owned();
    let in_months =
        (!months.has_every_value()).then(|| format!("in {}", list(runs(&months.values, month_name))));
    let parts = [Some(times(minutes, hours)), Some(days(expression)), in_months];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn times(minutes: &Field, hours: &Field) -> String {
    if minutes.values.len() * hours.values.len() <= MAX_LISTED_TIMES {
        let in_hour = |hour: u32| minutes.values.iter().map(move |minute| format!("{hour:02}:{minute:02}"));
        return format!("At {}", list(hours.values.iter().copied().flat_map(in_hour).collect()));
    }
    let step = 60 / minutes.values.len().max(1);
    let is_regular = minutes.values.iter().copied().eq((0..60).step_by(step)) && 60 % step == 0;
    let which_hours = if hours.has_every_value() { "every hour".to_owned() } else { numbered("hour", hours) };
    let every = match step {
        1 if is_regular => "Every minute".to_owned(),
        2..60 if is_regular => format!("Every {step} minutes"),
        _ => return format!("At {} of {which_hours}", numbered("minute", minutes)),
    };
    if hours.has_every_value() { every } else { format!("{every} during {which_hours}") }
}

/// For example, "hours 0 to 2, 22 and 23".
fn numbered(unit: &str, field: &Field) -> String {
    let plural = if field.values.len() == 1 { "" } else { "s" };
    format!("{unit}{plural} {}", list(runs(&field.values, |value| value.to_string())))
}

fn days(Expression { days, weekdays, needs_both_days, .. }: &Expression) -> String {
    let of_month = || {
        let fixed = (!days.values.is_empty()).then(|| numbered("day", days));
        format!("{} of the month", list(fixed.into_iter().chain(moving_days(days)).collect()))
    };
    let of_week = || {
        let every_week = runs(&weekdays.values, |weekday| weekday_name(weekday).to_owned());
        let of_the_month = if weekdays.moving_days.is_empty() { "" } else { " of the month" };
        format!("{}{of_the_month}", list(every_week.into_iter().chain(moving_days(weekdays)).collect()))
    };
    let either_is_enough = !days.is_wildcard && !weekdays.is_wildcard && !needs_both_days;
    match (days.has_every_value(), weekdays.has_every_value()) {
        (false, false) if either_is_enough => format!("either on {} or on {}", of_month(), of_week()),
        (false, false) => format!("on {}, but only on {}", of_month(), of_week()),
        (false, true) if !either_is_enough => format!("on {}", of_month()),
        (true, false) if !either_is_enough => format!("on {}", of_week()),
        _ => "every day".to_owned(),
    }
}

fn moving_days(field: &Field) -> impl Iterator<Item = String> {
    field.moving_days.iter().map(|day| match *day {
        MovingDay::Nth { nth, weekday } => {
            let ordinal = ["first", "second", "third", "fourth", "fifth"][(nth as usize + 4) % 5];
            format!("the {ordinal} {}", weekday_name(weekday))
        }
        MovingDay::Last { weekday } => format!("the last {}", weekday_name(weekday)),
        MovingDay::WorkdayNear(day) => format!("the weekday nearest to day {day}"),
        MovingDay::LastWorkday => "the last weekday".to_owned(),
        MovingDay::LastDay => "the last day".to_owned(),
    })
}
