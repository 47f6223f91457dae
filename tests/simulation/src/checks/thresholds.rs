//! Thresholds: an alert for each crossing that a tick saw, and never two for one.

use std::collections::BTreeSet;

use serde_json::Value;

use super::promise::{CROSSING, FINISHES, KEPT};
use super::{Case, LEVELLED};
use crate::history::{Exchange, Op, text};
use crate::world::{START, rfc3339};

/// The balance or usage in a report, a threshold or an alert.
pub(super) fn amount(record: &Value) -> Option<f64> {
    let amount = record.get("balance").filter(|balance| !balance.is_null()).or(record.get("usage"))?;
    amount.as_f64().or_else(|| amount.as_str()?.parse().ok())
}

fn is_alert(step: &Exchange) -> bool {
    amount(&step.body).is_some_and(|amount| (amount < 100.0) == (step.target == "balance"))
}

pub(super) fn subject_of_alert(event: &Value) -> Option<String> {
    match text(&event["event"]).split_once('.')? {
        ("account", "balance_low") => Some("balance".to_owned()),
        (kind, "spend_limit_threshold_reached") => {
            Some(format!("{kind}s/{}", text(&event["data"][format!("{kind}_id")])))
        }
        _ => None,
    }
}

fn subject_of(threshold: &Value) -> String {
    threshold["id"].as_str().map_or("balance".to_owned(), |id| format!("{}s/{id}", text(&threshold["kind"])))
}

impl Case<'_> {
    pub(super) fn check_thresholds(&self) {
        let reports = self.exchanges.iter().filter(|exchange| exchange.op == Op::ReportThreshold);
        let alerts = self.audit.events.iter().filter_map(subject_of_alert);
        let subjects: BTreeSet<_> = reports.map(|report| report.target.clone()).chain(alerts).collect();
        subjects
            .iter()
            .filter(|subject| !subject.contains(LEVELLED))
            .for_each(|subject| self.check_threshold(subject));
    }

    fn check_threshold(&self, subject: &str) {
        let world = self.world;
        // Each report and deletion was repeated until it was answered. A stale report is to change nothing.
        let is_step = |step: &&&Exchange| {
            matches!(step.op, Op::ReportThreshold | Op::DeleteThreshold)
                && step.target == subject
                && !step.is_in_doubt()
                && step.body["asOfUtc"] != rfc3339(START)
        };
        let steps: Vec<_> = self.exchanges.iter().filter(is_step).copied().collect();
        let mut causes = Vec::new();
        for alert in
            self.audit.events.iter().filter(|event| subject_of_alert(event).as_deref() == Some(subject))
        {
            let cause =
                steps.iter().position(|step| is_alert(step) && amount(&step.body) == amount(&alert["data"]));
            world
                .require(cause.is_some(), CROSSING, || format!("no report called for {}", alert["event_id"]));
            causes.extend(cause);
        }
        causes.sort_unstable();
        world.saw("threshold alerts", causes.len());
        for pair in causes.windows(2) {
            let rearmed = steps[pair[0]..pair[1]].iter().any(|step| !is_alert(step));
            world.require(rearmed, CROSSING, || format!("{} gave a second alert", steps[pair[1]]));
        }

        // Each response says how the earlier reports were evaluated, and so does the list at the end.
        let stored = self.audit.thresholds.iter().find(|threshold| subject_of(threshold) == subject);
        let is_alerting = |threshold: &Value| threshold["state"] == "alerting";
        let states = steps.iter().map(|step| step.op == Op::ReportThreshold && is_alerting(&step.reply));
        let states: Vec<_> =
            [false].into_iter().chain(states).chain([stored.is_some_and(is_alerting)]).collect();
        for index in (0..=steps.len()).filter(|index| !states[*index] && states[index + 1]) {
            let alerted = causes.iter().any(|cause| (index.saturating_sub(1)..=index).contains(cause));
            world.require(alerted, CROSSING, || {
                format!("{subject} crossed before report {index}, with no alert")
            });
        }
        let Some(last) = steps.last() else { return };
        world
            .require(stored.and_then(amount) == amount(&last.body), KEPT, || format!("{last} is not stored"));
        let evaluated =
            stored.is_none_or(|stored| stored["judged"] == true && is_alerting(stored) == is_alert(last));
        world.require(evaluated, FINISHES, || format!("{last} was not evaluated"));
    }
}
