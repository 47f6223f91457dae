//! A value that wanders across its threshold. Each report has an amount of its own, so an alert names its cause.

use serde_json::{Value, json};

use super::{Story, merged};
use crate::checks::{LEVELLED, LEVELS};
use crate::faults::MAX_DELAY;
use crate::history::Op;
use crate::world::{MINUTE, START, rfc3339, sleep};

impl Story<'_> {
    /// Usage that wanders across three levels, through several periods.
    pub(super) async fn levels(&self) {
        let world = self.world;
        let subject = format!("keys/{LEVELLED}{}", self.name);
        let report = |usage: i64, step: i64, period: Option<i64>| {
            json!({"name": self.caller.tag(), "usage": usage * 100 + step, "spendLimit": 10_000, "levelsPercent": LEVELS,
            "period": period.map(|month| format!("2027-{month:02}")), "asOfUtc": rfc3339(START + step)})
        };
        let mut month = 1;
        for step in 1..=world.between(3..=7) {
            let is_new_month = step == 1 || world.chance(0.3);
            month += i64::from(is_new_month);
            let period = (is_new_month || world.chance(0.6)).then_some(month);
            self.caller
                .send_until_certain(
                    Op::ReportThreshold,
                    &subject,
                    report(world.pick(&[10, 55, 85, 100, 100]), step, period),
                )
                .await;
            if world.chance(0.2) {
                self.caller
                    .send(Op::ReportThreshold, &subject, report(100, 50 + step, Some(month - 1)))
                    .await;
            }
            world.sleep_within(0..=world.pick(&[100, MINUTE, 2 * MINUTE])).await;
            self.caller.ask(Op::GetThreshold, &subject).await;
        }
    }

    pub(super) async fn threshold(&self) {
        let world = self.world;
        let caller = self.caller;
        let is_balance = self.name == "story0";
        let subject = match is_balance {
            true => "balance".to_owned(),
            false => format!("{}/{}", world.pick(&["keys", "groups"]), self.name),
        };
        let reading = |alert: bool, step: i64| match is_balance {
            true => json!({"balance": if alert { step } else { 100 + step }, "threshold": 100}),
            false => json!({
                "name": caller.tag(),
                "usage": if alert { 100 + step } else { step },
                "spendLimit": 200,
                "thresholdPercent": 50,
            }),
        };
        let dated = world.chance(0.6);
        for step in 1..=world.between(2..=6) {
            let as_of = json!({"asOfUtc": dated.then(|| rfc3339(START + step))});
            caller
                .send_until_certain(
                    Op::ReportThreshold,
                    &subject,
                    merged(reading(world.chance(0.6), step), as_of),
                )
                .await;
            if dated && world.chance(0.2) {
                let stale = merged(reading(true, 50 + step), json!({"asOfUtc": rfc3339(START)}));
                caller.send(Op::ReportThreshold, &subject, stale).await;
            }
            world.sleep_within(0..=world.pick(&[100, MINUTE, 2 * MINUTE])).await;
            // Only `asOfUtc` orders a request against an earlier one that is still on its way.
            if !dated {
                sleep(MAX_DELAY).await;
            }
            if world.chance(0.1) {
                sleep(MAX_DELAY).await;
                caller.send_until_certain(Op::DeleteThreshold, &subject, Value::Null).await;
                sleep(MAX_DELAY).await;
            }
        }
    }
}
