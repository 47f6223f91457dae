//! Retry rules: which answers end a delivery, and how long it waits after any other.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::stored::{UnknownFields, is_default, stored_as_text};
use crate::time::{HOUR, MINUTE, SECOND};

/// The waits between the attempts of an event, unless a rule has others.
const EVENT_WAITS_SECONDS: [u32; 5] = [5, 30, 120, 600, 3600];

/// A status from 300 to 599, or a whole class of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusPattern {
    Status(u16),
    /// The first digit. The class 4 leaves out 408 and 429, which ask for a retry.
    Class(u16),
}

impl StatusPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_failure = |pattern: &Self| matches!(pattern, Self::Status(300..=599) | Self::Class(3..=5));
        Self::from_stored(&text.trim().to_ascii_lowercase()).filter(is_failure).ok_or_else(|| {
            r#"must be a status from "300" to "599", or one of the classes "3xx", "4xx" and "5xx""#.to_owned()
        })
    }

    fn from_stored(text: &str) -> Option<Self> {
        match text.strip_suffix("xx") {
            Some(digit) => digit.parse().ok().map(Self::Class),
            None => text.parse().ok().map(Self::Status),
        }
    }

    fn matches(self, status: u16) -> bool {
        match self {
            Self::Status(own) => own == status,
            Self::Class(digit) => status / 100 == digit && !matches!(status, 408 | 429),
        }
    }
}

impl fmt::Display for StatusPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "{status}"),
            Self::Class(digit) => write!(f, "{digit}xx"),
        }
    }
}

stored_as_text!(StatusPattern);

/// The retry rule of a policy, a job or an endpoint. A field that is `None` is left to the rule behind this one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RetryRule {
    #[serde(skip_serializing_if = "is_default")]
    pub waits_seconds: Option<Vec<u32>>,
    /// Each wait is lengthened by a random share of itself, up to this.
    #[serde(skip_serializing_if = "is_default")]
    pub jitter: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub stop_on: Option<Vec<StatusPattern>>,
    #[serde(skip_serializing_if = "is_default")]
    pub accept_on: Option<Vec<u16>>,
    #[serde(flatten)]
    pub unknown: UnknownFields,
}

impl RetryRule {
    /// Takes each field from `own` if that has it, and otherwise from `fallback`.
    fn combine(own: Option<&Self>, fallback: Option<&Self>) -> Option<Self> {
        let (Some(own), Some(fallback)) = (own.cloned(), fallback.cloned()) else {
            return own.or(fallback).cloned();
        };
        Some(Self {
            waits_seconds: own.waits_seconds.or(fallback.waits_seconds),
            jitter: own.jitter.or(fallback.jitter),
            stop_on: own.stop_on.or(fallback.stop_on),
            accept_on: own.accept_on.or(fallback.accept_on),
            unknown: own.unknown,
        })
    }

    /// How many attempts its waits are enough for, if it has any.
    pub fn attempts(&self) -> Option<u32> {
        self.waits_seconds.as_ref().map(|waits| u32::try_from(waits.len() + 1).unwrap_or(u32::MAX))
    }
}

/// How one delivery is retried, with its own rule and its policy's taken together.
#[derive(Clone, Debug)]
pub struct Retries {
    /// `None` if no rule is set at all.
    rule: Option<RetryRule>,
    /// A job's limit. An event has one attempt more than it has waits.
    max_attempts: Option<u32>,
}

impl Retries {
    pub fn of_job(max_attempts: u32, own: Option<&RetryRule>, policy: Option<&RetryRule>) -> Self {
        Self { rule: RetryRule::combine(own, policy), max_attempts: Some(max_attempts) }
    }

    pub fn of_event(own: Option<&RetryRule>, policy: Option<&RetryRule>) -> Self {
        Self { rule: RetryRule::combine(own, policy), max_attempts: None }
    }

    /// The statuses that count as accepted, besides 2xx.
    pub fn accepted_statuses(&self) -> &[u16] {
        self.rule.as_ref().and_then(|rule| rule.accept_on.as_deref()).unwrap_or_default()
    }

    /// Whether a failed answer ends the delivery. `no_retry` says that it had the header which asks for that.
    pub fn stops_on(&self, status: Option<u16>, no_retry: bool) -> bool {
        let Some((rule, status)) = self.rule.as_ref().zip(status) else { return false };
        no_retry || rule.stop_on.iter().flatten().any(|pattern| pattern.matches(status))
    }

    /// The wait after `failed` attempts, or `None` if they were all that is allowed. `chance` is a random number from
    /// 0 to 1. The receiver's `retry_after` can lengthen a wait up to an hour.
    pub fn wait_after(&self, failed: u32, retry_after: Option<Duration>, chance: f64) -> Option<Duration> {
        let wait = self.plain_wait_after(failed)?;
        let share = self.rule.as_ref().and_then(|rule| rule.jitter).unwrap_or_default() * chance;
        let extra = Duration::try_from_secs_f64(wait.as_secs_f64() * share).unwrap_or_default();
        Some(wait.saturating_add(extra).max(retry_after.unwrap_or_default().min(HOUR)))
    }

    fn plain_wait_after(&self, failed: u32) -> Option<Duration> {
        let index = failed.saturating_sub(1) as usize;
        let listed = self.rule.as_ref().and_then(|rule| rule.waits_seconds.as_deref());
        let Some(max_attempts) = self.max_attempts else {
            return listed.unwrap_or(&EVENT_WAITS_SECONDS).get(index).map(|seconds| SECOND * *seconds);
        };
        let listed = listed.and_then(|waits| waits.get(index).or(waits.last()));
        let doubling = (MINUTE * (1 << index.min(6))).min(HOUR);
        (failed < max_attempts).then(|| listed.map_or(doubling, |seconds| SECOND * *seconds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waiting(seconds: &[u32]) -> RetryRule {
        RetryRule { waits_seconds: Some(seconds.into()), ..RetryRule::default() }
    }

    fn waits(retries: &Retries) -> Vec<u64> {
        (1..).map_while(|failed| retries.wait_after(failed, None, 0.0)).map(|wait| wait.as_secs()).collect()
    }

    #[test]
    fn an_event_uses_each_wait_once_and_a_job_repeats_the_last_up_to_its_limit() {
        let rule = waiting(&[7, 86_400]);
        assert_eq!(waits(&Retries::of_event(None, Some(&rule))), [7, 86_400]);
        assert_eq!(waits(&Retries::of_job(4, None, Some(&rule))), [7, 86_400, 86_400]);
        assert_eq!(waits(&Retries::of_job(2, Some(&waiting(&[9])), Some(&rule))), [9]);
        assert_eq!(waits(&Retries::of_event(Some(&waiting(&[])), Some(&rule))), [0; 0]);
        assert_eq!(waits(&Retries::of_job(3, Some(&waiting(&[])), None)), [60, 120]);
    }

    #[test]
    fn retry_after_lengthens_a_wait_up_to_an_hour_and_never_shortens_it() {
        let wait = |asked| Retries::of_job(5, None, None).wait_after(1, Some(asked), 0.0).unwrap();
        assert_eq!([wait(SECOND), wait(MINUTE * 2), wait(Duration::MAX)], [MINUTE, MINUTE * 2, HOUR]);
        let long = Retries::of_event(Some(&waiting(&[7200])), None);
        assert_eq!(long.wait_after(1, Some(Duration::MAX), 0.0), Some(HOUR * 2));
    }

    #[test]
    fn jitter_only_lengthens_a_wait() {
        let policy = RetryRule { jitter: Some(0.5), ..RetryRule::default() };
        let retries = Retries::of_event(Some(&waiting(&[100])), Some(&policy));
        let wait = |chance| retries.wait_after(1, None, chance).unwrap().as_secs();
        assert_eq!([wait(0.0), wait(0.5), wait(1.0)], [100, 125, 150]);
    }

    #[test]
    fn the_class_4xx_leaves_out_408_and_429_unless_they_are_named() {
        let stop_on = ["4XX", " 429", "503"].map(|text| StatusPattern::parse(text).unwrap());
        let rule = RetryRule { stop_on: Some(stop_on.into()), ..RetryRule::default() };
        let retries = Retries::of_event(Some(&rule), None);
        let stops = |status: &u16| retries.stops_on(Some(*status), false);
        assert_eq!(
            [302, 400, 408, 429, 499, 500, 503].into_iter().filter(stops).collect::<Vec<_>>(),
            [400, 429, 499, 503]
        );
        for bad in ["", "200", "2xx", "600", "xx", "40x", "400-499"] {
            assert!(StatusPattern::parse(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn the_no_retry_header_counts_only_where_a_rule_is_set() {
        assert!(!Retries::of_event(None, None).stops_on(Some(500), true));
        assert!(Retries::of_event(None, Some(&RetryRule::default())).stops_on(Some(500), true));
    }
}
