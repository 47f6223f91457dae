//! A series' rule in words, for a caller who wants to check what they have written.

use super::words::{count, every, list, runs, weekday_name};
use super::{Recurrence, Rule, Weekly};

impl Recurrence {
    /// One English sentence.
    pub(super) fn describe(&self) -> String {
        let rule = match &self.rule {
            Rule::Every { seconds, .. } => every(*seconds),
            Rule::Weekly(weekly, zone) => format!("{}, in {zone}", describe_weekly(weekly)),
            Rule::Cron(cron, zone) => format!("{}, in {zone}", cron.describe()),
        };
        let dates: Vec<_> = self.excluded_dates.iter().map(ToString::to_string).collect();
        let except = match dates.len() {
            0 => None,
            1..=3 => Some(format!("except on {}", list(dates))),
            many => Some(format!("except on {many} excluded dates")),
        };
        let until = self.end_at.map(|end| format!("until {end}"));
        let at_most = self.max_occurrences.map(|max| format!("at most {}", count(max, "time")));
        let parts: Vec<_> = [Some(rule), except, until, at_most].into_iter().flatten().collect();
        format!("{}.", parts.join(", "))
    }
}

fn describe_weekly(Weekly { times, days, .. }: &Weekly) -> String {
    let days = match days.len() {
        1..7 => format!("on {}", list(runs(days, |day| weekday_name(day).to_owned()))),
        _ => "every day".to_owned(),
    };
    format!("At {}, {days}", list(times.iter().map(ToString::to_string).collect()))
}
