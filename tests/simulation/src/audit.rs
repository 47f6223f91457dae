//! All that an account can read through the API once a run has drained.

use futures::future::join_all;
use serde_json::Value;

use crate::caller::Caller;
use crate::history::{Op, text};
use crate::world::{DAY, HOUR, Millis, rfc3339};

pub struct Audit {
    pub account: &'static str,
    /// Each has its `attempts` added.
    pub jobs: Vec<Value>,
    pub events: Vec<Value>,
    pub series: Vec<Value>,
    pub thresholds: Vec<Value>,
    pub endpoints: Vec<Value>,
    /// Each as it is read by its name.
    pub queues: Vec<Value>,
    pub stats: Stats,
}

/// The counts for the whole of a run.
pub struct Stats {
    pub answer: Value,
    /// The length of its steps.
    pub step: Millis,
    pub read_at: Millis,
}

impl Stats {
    pub async fn take(caller: &Caller, op: Op) -> Self {
        let world = caller.world();
        let (name, step) = world.pick(&[("hour", HOUR), ("day", DAY)]);
        let began = world.history().exchanges[0].sent;
        let read = caller.ask(op, &format!("step={name}&from={}", rfc3339(began - HOUR))).await;
        Self { answer: read.reply, step, read_at: read.sent }
    }
}

/// What the operator can read, in a seed that has policies.
pub struct OperatorAudit {
    /// The events of the notice account.
    pub notices: Vec<Value>,
    pub outages: Vec<Value>,
    pub troubled_endpoints: Vec<Value>,
}

impl OperatorAudit {
    pub async fn take(operator: &Caller) -> Self {
        Self {
            notices: Audit::take(operator).await.events,
            outages: operator.list(Op::ListAllOutages, "limit=100").await,
            troubled_endpoints: operator.list(Op::ListTroubledEndpoints, "limit=2").await,
        }
    }
}

impl Audit {
    pub async fn take(caller: &Caller) -> Self {
        let list =
            async |op| caller.list(op, &format!("limit={}", caller.world().pick(&[9, 100, 100, 100]))).await;
        let with_attempts = async |mut job: Value| {
            if job["attemptCount"] != 0 {
                job["attempts"] = caller.ask(Op::ListAttempts, text(&job["id"])).await.reply["items"].take();
            }
            job
        };
        let whole = async |event: Value| caller.ask(Op::GetEvent, text(&event["event_id"])).await.reply;
        let jobs = join_all(list(Op::ListJobs).await.into_iter().map(with_attempts)).await;
        let events = join_all(list(Op::ListEvents).await.into_iter().map(whole)).await;
        let has_series = jobs.iter().any(|job| job["seriesId"].is_string());
        let has_sent = |op| {
            let history = caller.world().history();
            history.exchanges.iter().any(|exchange| exchange.account == caller.account && exchange.op == op)
        };
        let queues = if has_sent(Op::PutQueue) { list(Op::ListQueues).await } else { Vec::new() };
        let with_count = async |queue: Value| caller.ask(Op::GetQueue, text(&queue["name"])).await.reply;
        Self {
            account: caller.account,
            stats: Stats::take(caller, Op::GetStats).await,
            jobs,
            events,
            endpoints: list(Op::ListEndpoints).await,
            queues: join_all(queues.into_iter().map(with_count)).await,
            series: if has_series { list(Op::ListSeries).await } else { Vec::new() },
            thresholds: if has_sent(Op::ReportThreshold) {
                list(Op::ListThresholds).await
            } else {
                Vec::new()
            },
        }
    }
}
