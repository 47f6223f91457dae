//! One field of a cron expression, which is a list of entries such as `5`, `22-2/2` or `FRI#2`.

use std::collections::BTreeSet;

use crate::jobs::schedule::words::{MONTH_NAMES, WEEKDAY_NAMES};
use crate::shorten;

/// What one position in an expression can hold.
pub(super) struct Kind {
    name: &'static str,
    unit: Unit,
    min: u32,
    max: u32,
    /// How many different values it has. The weekday field has one number more, as 0 and 7 are both Sunday.
    cycle: u32,
    /// The names of its values, from `min` on.
    names: &'static [&'static str],
    /// Its values, and some entries that are valid, as a message gives them.
    range: &'static str,
    examples: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Minute,
    Hour,
    Day,
    Month,
    Weekday,
}

pub(super) const MINUTE: Kind = Kind {
    name: "minute",
    unit: Unit::Minute,
    min: 0,
    max: 59,
    cycle: 60,
    names: &[],
    range: "0 to 59",
    examples: "`*`, `30`, `0,30`, `10-20` or `*/15`",
};
pub(super) const HOUR: Kind = Kind {
    name: "hour",
    unit: Unit::Hour,
    max: 23,
    cycle: 24,
    range: "0 to 23",
    examples: "`*`, `9`, `9,15`, `22-2` or `*/6`",
    ..MINUTE
};
pub(super) const DAY: Kind = Kind {
    name: "day",
    unit: Unit::Day,
    min: 1,
    max: 31,
    cycle: 31,
    names: &[],
    range: "1 to 31",
    examples: "`*`, `1`, `1,15`, `1-7`, `*/2`, `L`, `LW` or `15W`",
};
pub(super) const MONTH: Kind = Kind {
    name: "month",
    unit: Unit::Month,
    min: 1,
    max: 12,
    cycle: 12,
    names: &MONTH_NAMES,
    range: "1 to 12, or JAN to DEC",
    examples: "`*`, `6`, `JAN,JUL`, `NOV-FEB` or `*/3`",
};
pub(super) const WEEKDAY: Kind = Kind {
    name: "weekday",
    unit: Unit::Weekday,
    min: 0,
    max: 7,
    cycle: 7,
    names: &WEEKDAY_NAMES,
    range: "0 to 7 (0 and 7 are Sunday), or SUN to SAT",
    examples: "`*`, `MON`, `SAT,SUN`, `MON-FRI`, `FRI#2` or `FRI#L`",
};
pub(super) const EVENTBRIDGE_WEEKDAY: Kind =
    Kind { min: 1, range: "1 to 7 (in `cron(...)`, 1 is Sunday), or SUN to SAT", ..WEEKDAY };

/// A day whose number depends on the month.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MovingDay {
    /// `5#2`, the second Friday.
    Nth { nth: u32, weekday: u32 },
    /// `5L`, the last Friday.
    Last { weekday: u32 },
    /// `15W`, the day from Monday to Friday that is nearest to the 15th.
    WorkdayNear(u32),
    /// `LW`.
    LastWorkday,
    /// `L`.
    LastDay,
}

pub(super) struct Field {
    kind: &'static Kind,
    /// Weekdays are 0 (Sunday) to 6, however they were written.
    pub values: BTreeSet<u32>,
    pub moving_days: BTreeSet<MovingDay>,
    /// Whether its first entry is `*`. Such a day field leaves the choice of days to the other one.
    pub is_wildcard: bool,
    /// The largest step, and the entry that has it.
    largest_step: Option<(u32, String)>,
}

enum EntryError {
    Malformed,
    OutOfRange,
    ZeroStep,
    NoSuchWeek,
}

fn number(text: &str) -> Result<u32, EntryError> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { Ok(text.parse().unwrap_or(u32::MAX)) } else { Err(EntryError::Malformed) }
}

impl Kind {
    /// Reads a number, or a name by its first three letters or more. `text` is in upper case.
    fn value(&self, text: &str) -> Result<u32, EntryError> {
        let is_meant = |name: &&str| text.len() >= 3 && name.to_ascii_uppercase().starts_with(text);
        let named = (self.min..).zip(self.names).find(|(_, name)| is_meant(name));
        let value = named.map_or_else(|| number(text), |(value, _)| Ok(value))?;
        if (self.min..=self.max).contains(&value) { Ok(value) } else { Err(EntryError::OutOfRange) }
    }

    /// The first and the last value of an entry, without its step. A single value with a step runs to the end.
    fn bounds(&self, text: &str, has_step: bool) -> Result<(u32, u32), EntryError> {
        let takes_question_mark = matches!(self.unit, Unit::Day | Unit::Weekday);
        if text == "*" || (text == "?" && takes_question_mark) || (text.is_empty() && has_step) {
            return Ok((self.min, self.max));
        }
        let Some((from, to)) = text.split_once('-') else {
            let value = self.value(text)?;
            return Ok((value, if has_step { self.max } else { value }));
        };
        let first = self.value(from)?;
        let last = self.value(to)?;
        // By name, Sunday closes the week when it ends a range, so `0-SUN` is every day.
        let ends_the_week = self.min == 0 && to.starts_with("SUN") && !from.starts_with("SUN");
        Ok((first, if ends_the_week { self.max } else { last }))
    }

    /// Every `step`th value from `first` to `last`. A range that runs backwards wraps around, and its steps go on
    /// across the wrap: `22-3/2` is 22, 0 and 2.
    fn values(&self, (first, last): (u32, u32), step: u32) -> Vec<u32> {
        let last = if last < first { last + self.cycle } else { last };
        let lowest = if self.unit == Unit::Weekday { 0 } else { self.min };
        (first..=last).step_by(step as usize).map(|value| (value - self.min) % self.cycle + lowest).collect()
    }

    fn explain(&self, entry: &str, field: &str, error: EntryError) -> String {
        let Self { name, range, examples, .. } = self;
        let why = match error {
            EntryError::Malformed if entry.is_empty() => {
                "which has an empty entry; remove the extra comma".into()
            }
            EntryError::Malformed if !entry.is_ascii() => {
                format!("which has a character that is not ASCII; type it again, like {examples}")
            }
            EntryError::Malformed => format!("which takes {range}; write it like {examples}"),
            EntryError::OutOfRange => format!("which is out of range; write a value from {range}"),
            EntryError::ZeroStep => "whose step is 0; write a step of 1 or more".to_owned(),
            EntryError::NoSuchWeek => {
                "but a month has no such week; write 1 to 5 or `L` after `#`".to_owned()
            }
        };
        format!("has `{}` in its {name} field, {why}", shorten(if entry.is_empty() { field } else { entry }))
    }
}

impl Field {
    pub fn parse(text: &str, kind: &'static Kind) -> Result<Self, String> {
        let mut field = Self {
            kind,
            values: BTreeSet::new(),
            moving_days: BTreeSet::new(),
            is_wildcard: matches!(text.split(',').next(), Some("*" | "?")),
            largest_step: None,
        };
        for entry in text.split(',') {
            field.add(&entry.to_ascii_uppercase()).map_err(|error| kind.explain(entry, text, error))?;
        }
        Ok(field)
    }

    fn add(&mut self, entry: &str) -> Result<(), EntryError> {
        match self.kind.unit {
            Unit::Day => self.add_days(entry),
            Unit::Weekday => self.add_weekdays(entry),
            Unit::Minute | Unit::Hour | Unit::Month => self.add_values(entry),
        }
    }

    fn add_values(&mut self, entry: &str) -> Result<(), EntryError> {
        let values = self.read_range(entry)?;
        self.values.extend(values);
        Ok(())
    }

    fn add_days(&mut self, entry: &str) -> Result<(), EntryError> {
        let day = match (entry, entry.strip_suffix('W')) {
            ("L", _) => MovingDay::LastDay,
            ("LW", _) => MovingDay::LastWorkday,
            (_, Some(day)) => MovingDay::WorkdayNear(self.kind.value(day)?),
            (_, None) => return self.add_values(entry),
        };
        self.moving_days.insert(day);
        Ok(())
    }

    fn add_weekdays(&mut self, entry: &str) -> Result<(), EntryError> {
        let in_last_week = entry.strip_suffix('L').map(|weekdays| (weekdays, "L"));
        let Some((weekdays, week)) = entry.split_once('#').or(in_last_week) else {
            return self.add_values(entry);
        };
        let nth = (week != "L").then(|| number(week)).transpose()?;
        if nth.is_some_and(|nth| !(1..=5).contains(&nth)) {
            return Err(EntryError::NoSuchWeek);
        }
        let in_week =
            |weekday| nth.map_or(MovingDay::Last { weekday }, |nth| MovingDay::Nth { nth, weekday });
        let weekdays = self.read_range(weekdays)?;
        self.moving_days.extend(weekdays.into_iter().map(in_week));
        Ok(())
    }

    /// Reads a value, a range or a wildcard, with or without a step.
    fn read_range(&mut self, entry: &str) -> Result<Vec<u32>, EntryError> {
        let Some((range, step)) = entry.split_once('/') else {
            return Ok(self.kind.values(self.kind.bounds(entry, false)?, 1));
        };
        let step = number(step)?;
        if step == 0 {
            return Err(EntryError::ZeroStep);
        }
        self.largest_step = self.largest_step.take().max(Some((step, shorten(entry))));
        Ok(self.kind.values(self.kind.bounds(range, true)?, step))
    }

    pub fn check_step(&self) -> Result<(), String> {
        let Kind { name, unit, cycle, .. } = self.kind;
        let Some((step, entry)) = self.largest_step.as_ref().filter(|(step, _)| step > cycle) else {
            return Ok(());
        };
        let (unit_seconds, units) = match unit {
            Unit::Minute => (60, "minutes"),
            Unit::Hour => (3600, "hours"),
            Unit::Day | Unit::Weekday => (86_400, "days"),
            Unit::Month => (30 * 86_400, "months of 30 days"),
        };
        Err(format!(
            "has `{entry}` in its {name} field, where a step can be at most {cycle}, because the field starts again \
             after that; for every {step} {units}, use `recurrenceSeconds: {}` in place of `cron`",
            u64::from(*step) * unit_seconds
        ))
    }

    /// Whether every value matches, however that was written.
    pub fn has_every_value(&self) -> bool {
        self.values.len() == self.kind.cycle as usize
    }

    pub fn to_plain_list(&self) -> String {
        if self.is_wildcard {
            return "*".to_owned();
        }
        let moving = self.moving_days.iter().map(|day| match day {
            MovingDay::Nth { nth, weekday } => format!("{weekday}#{nth}"),
            MovingDay::Last { weekday } => format!("{weekday}#L"),
            MovingDay::WorkdayNear(day) => format!("{day}W"),
            MovingDay::LastWorkday => "LW".to_owned(),
            MovingDay::LastDay => "L".to_owned(),
        });
        self.values.iter().map(u32::to_string).chain(moving).collect::<Vec<_>>().join(",")
    }
}
