//! Notices: one for each change, and none without. Also the operator's lists of what is still wrong.

use serde_json::Value;

use super::Case;
use super::promise::{LISTED, NOTICE};
use crate::history::{Op, items, text};

impl<'a> Case<'a> {
    /// The notices of this name about the account, whose `field` is `value`.
    pub(super) fn notices(&self, name: &str, field: &str, value: &str) -> Vec<&'a Value> {
        let is_wanted = |notice: &&Value| {
            notice["event"] == name
                && notice["data"]["account_id"] == self.audit.account
                && notice["data"][field] == value
        };
        self.operator.iter().flat_map(|operator| &operator.notices).filter(is_wanted).collect()
    }

    /// Whether Ringback has ever disabled the endpoint by itself.
    pub(super) fn was_switched_off(&self, endpoint: &str) -> bool {
        !self.notices("ringback.endpoint.disabled", "endpoint_id", endpoint).is_empty()
    }

    /// How many notices of this name are about the same subject, and the same start of its trouble, as `data`.
    fn count_like(&self, name: &str, field: &str, data: &Value) -> usize {
        let same_subject = self.notices(name, field, text(&data[field]));
        same_subject.iter().filter(|notice| notice["data"]["since"] == data["since"]).count()
    }

    pub(super) fn check_notices(&self) {
        let Some(operator) = self.operator else { return };
        let world = self.world;
        for notice in
            operator.notices.iter().filter(|notice| notice["data"]["account_id"] == self.audit.account)
        {
            let data = &notice["data"];
            let is_right = match text(&notice["event"]).trim_start_matches("ringback.") {
                "outage.started" | "outage.ended" => self.has_both_outage_notices(data),
                "endpoint.failing" | "endpoint.recovered" => {
                    world.saw("endpoint notices", 1);
                    self.count_like("ringback.endpoint.failing", "endpoint_id", data) == 1
                        && self.count_like("ringback.endpoint.recovered", "endpoint_id", data) <= 1
                }
                "endpoint.disabled" => {
                    world.saw("endpoints switched off", 1);
                    let id = text(&data["endpoint_id"]);
                    let times_enabled = self.acts(&[Op::PutEndpoint, Op::PatchEndpoint], id).len();
                    self.notices("ringback.endpoint.disabled", "endpoint_id", id).len() <= times_enabled
                }
                _ => self
                    .audit
                    .jobs
                    .iter()
                    .any(|job| job["id"] == data["job_id"] && job["status"] == "DeadLetter"),
            };
            world.require(is_right, NOTICE, || format!("{} {data}", notice["event"]));
        }
        for job in self.audit.jobs.iter().filter(|job| job["status"] == "DeadLetter") {
            let copies = self.notices("job.dead_lettered", "job_id", text(&job["id"])).len();
            world.saw("dead letter copies", copies);
            world.require(copies == 1, NOTICE, || format!("{} has {copies} copies", job["id"]));
        }
        let listed = self.exchanges.iter().filter(|exchange| exchange.op == Op::ListOutages);
        for outage in listed.flat_map(|exchange| items(&exchange.reply["items"])) {
            let data = serde_json::json!({"host": outage["host"], "since": outage["sinceUtc"]});
            world.require(self.has_both_outage_notices(&data), NOTICE, || format!("{outage} was listed"));
        }
        self.check_troubled_endpoints(&operator.troubled_endpoints);
    }

    fn has_both_outage_notices(&self, data: &Value) -> bool {
        ["ringback.outage.started", "ringback.outage.ended"]
            .iter()
            .all(|name| self.count_like(name, "host", data) == 1)
    }

    fn check_troubled_endpoints(&self, listed: &[Value]) {
        let is_troubled =
            |endpoint: &&Value| endpoint["enabled"] == false || endpoint["health"]["status"] == "failing";
        let troubled: Vec<_> =
            self.audit.endpoints.iter().filter(is_troubled).map(|endpoint| &endpoint["id"]).collect();
        let own = listed.iter().filter(|endpoint| endpoint["accountId"] == self.audit.account);
        let listed: Vec<_> = own.map(|endpoint| &endpoint["id"]).collect();
        self.world.require(listed == troubled, LISTED, || format!("{listed:?} in place of {troubled:?}"));
        for endpoint in self.audit.endpoints.iter().filter(|endpoint| endpoint["disabledReason"] == "failing")
        {
            self.world.require(self.was_switched_off(text(&endpoint["id"])), NOTICE, || endpoint.to_string());
        }
    }
}
