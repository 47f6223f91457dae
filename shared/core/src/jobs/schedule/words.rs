//! The English in which rules are described.

use std::collections::BTreeSet;

pub(super) const WEEKDAY_NAMES: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub(super) const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// 0 is Sunday.
pub(super) fn weekday_name(weekday: u32) -> &'static str {
    WEEKDAY_NAMES[weekday as usize % 7]
}

/// For example, "a, b and c".
pub(super) fn list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Names each value, but gives three or more in a row as one range: "Monday to Friday".
pub(super) fn runs(values: &BTreeSet<u32>, name: impl Fn(u32) -> String) -> Vec<String> {
    let values: Vec<_> = values.iter().copied().collect();
    let name_run = |run: &[u32]| match *run {
        [first, _, .., last] => vec![format!("{} to {}", name(first), name(last))],
        _ => run.iter().copied().map(&name).collect(),
    };
    values.chunk_by(|value, next| value + 1 == *next).flat_map(name_run).collect()
}

/// For example, "1 day" or "90 minutes".
pub(super) fn count(number: impl Into<u64>, unit: &str) -> String {
    let number = number.into();
    format!("{number} {unit}{}", if number == 1 { "" } else { "s" })
}

/// An interval in the largest unit that divides it: "Every hour", or "Every 90 minutes".
pub(super) fn every(seconds: u32) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds.is_multiple_of(*size)).unwrap_or((1, "second"));
    if seconds == size { format!("Every {unit}") } else { format!("Every {}", count(seconds / size, unit)) }
}
