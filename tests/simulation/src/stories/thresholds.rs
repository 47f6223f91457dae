//! A value that wanders across its threshold. Each report has an amount of its own, so an alert names its cause.

use serde_json::{Value, json};

use super::{Story, merged};
use crate::faults::MAX_DELAY;
use crate::history::Op;
use crate::world::{MINUTE, START, rfc3339, sleep};

impl Story<'_> {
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
