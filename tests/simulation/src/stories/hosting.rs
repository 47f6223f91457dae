//! A customer that is served, is erased while it is busy, and is made again under the same id.

use std::collections::BTreeSet;

use futures::future::join;
use ringback_test_support::merged;
use serde_json::{Value, json};

use crate::caller::{Caller, LEAVER};
use crate::checks::promise::{ANSWERS, ERASED, KEPT, RESULT};
use crate::faults::MAX_SKEW;
use crate::history::{Exchange, Op, instant, items, text};
use crate::receivers::{FLAKY, GOOD};
use crate::world::{DAY, MINUTE, Millis, SECOND, sleep};

/// All of the first account's own text has this in it.
const MARK: &str = "first-life";
/// Both accounts use this as a timer's key, a threshold's id and an idempotency key.
const SHARED: &str = "shared";

pub struct Departure<'a> {
    host: &'a Caller,
    successor: Caller,
    /// When the DELETE was answered, and when the account was first found to be gone.
    asked_at: Millis,
    gone_at: Millis,
    /// The ids of the new account's jobs.
    own_jobs: BTreeSet<String>,
    /// The host's job that names the old account, and is run only once the new one exists.
    late_job: String,
    /// The host's job that names the new account.
    new_job: String,
}

fn id_of(created: &Exchange) -> String {
    text(&created.reply["id"]).to_owned()
}

async fn report_to_leaver(host: &Caller, name: &str, delay: Millis) -> String {
    let job = json!({"callbackUrl": format!("https://{FLAKY}/{}", host.account), "delaySeconds": delay / SECOND, "reportTo": LEAVER, "maxRetries": 2});
    id_of(&host.insist_under(Some(name), Op::CreateJob, "", job).await)
}

/// Gives the customer work of every kind, some of which goes on for ever. Returns a client with a session's token.
async fn furnish(host: &Caller, customer: &Caller) -> Caller {
    let world = host.world();
    let job = |more| {
        merged(
            json!({"callbackUrl": format!("https://{FLAKY}/{LEAVER}"), "name": MARK, "reportResult": true}),
            more,
        )
    };
    let portal = customer.with_key(text(
        &customer.send_until_certain(Op::CreateSession, "", json!({"expiresInSeconds": 604_800})).await.reply
            ["token"],
    ));
    let endpoint = merged(
        customer.endpoint(FLAKY, MARK, "*"),
        json!({"ordered": world.chance(0.5), "headers": {MARK: MARK}}),
    );
    portal.send_until_certain(Op::PutEndpoint, MARK, endpoint).await;
    host.send_until_certain(
        Op::PutEventType,
        "hosted.example",
        json!({"description": "", "example": {"a": 1}}),
    )
    .await;
    portal.create(Op::TestEndpoint, MARK, json!({"event": "hosted.example"})).await;
    customer.send(Op::PutPolicy, "", json!({"retentionDays": 7, "outage": {"afterFailures": 2}})).await;
    customer.send_until_certain(Op::PutQueue, MARK, json!({"ordered": true})).await;
    customer.send(Op::PutDestination, FLAKY, json!({"maxConcurrent": 2})).await;
    customer.insist_under(Some(SHARED), Op::CreateJob, "", job(json!({"body": customer.large_text()}))).await;
    customer
        .send(Op::CreateBatch, "", json!({"jobs": vec![job(json!({"queue": MARK, "queueKey": MARK})); 4]}))
        .await;
    customer
        .send(Op::PutTimer, SHARED, job(json!({"recurrenceSeconds": 60, "body": customer.large_text()})))
        .await;
    customer.send(Op::PutTimer, MARK, job(json!({}))).await;
    portal
}

/// Requests that race the erasure. Any of them may be refused.
async fn keep_busy(customer: &Caller) {
    for _ in 0..3 {
        customer.send(Op::PublishEvent, "", json!({"event": MARK, "data": customer.payload()})).await;
        customer.send(Op::PutEndpoint, MARK, customer.endpoint(GOOD, MARK, "*")).await;
        let spend = json!({"name": MARK, "usage": 9, "spendLimit": 9, "levelsPercent": [50, 100]});
        customer.send(Op::ReportThreshold, &format!("keys/{SHARED}"), spend).await;
        customer.world().sleep_within(0..=SECOND).await;
    }
}

/// Erases the account, and returns when that was answered and when it was found to have ended.
async fn erase(customer: &Caller) -> (Millis, Millis) {
    let world = customer.world();
    world.sleep_within(0..=2 * SECOND).await;
    let asked = customer.send_until_certain(Op::EraseAccount, LEAVER, Value::Null).await;
    world.require(asked.status == Some(202), ANSWERS, || format!("{asked} got {}", asked.reply));
    loop {
        // Ticks may be missed for hours.
        sleep(((world.now() - asked.answered) / 8).max(MINUTE)).await;
        let read = customer.send_until_certain(Op::GetAccount, LEAVER, Value::Null).await;
        if read.status == Some(404) {
            world.saw("accounts erased", 1);
            return (asked.answered, read.answered);
        }
        assert!(
            read.reply["erasing"] == true && world.now() < asked.answered + 3 * DAY,
            "{read} got {}",
            read.reply
        );
    }
}

/// Callers cannot see what is left in storage, so this reads the table and the bucket.
fn check_nothing_is_stored(caller: &Caller) {
    let service = &caller.service;
    let items = service.table.items_with(MARK);
    let objects = service.bucket.iter().flat_map(|bucket| bucket.contents.objects().into_keys());
    let objects: Vec<_> = objects.filter(|name| name.0.contains(LEAVER)).collect();
    caller.world().require(items.is_empty() && objects.is_empty(), ERASED, || {
        format!("{items:?} and {objects:?} are left")
    });
}

pub async fn host_a_customer<'a>(host: &'a Caller, customer: &Caller) -> Departure<'a> {
    let world = host.world();
    let portal = furnish(host, customer).await;
    let late_job = report_to_leaver(host, "late", 300 * DAY).await;
    report_to_leaver(host, "racing", world.between(0..=3 * SECOND)).await;
    world.sleep_within(0..=world.pick(&[50, 2 * MINUTE])).await;
    let ((), (asked_at, gone_at)) = join(keep_busy(customer), erase(customer)).await;
    check_nothing_is_stored(customer);

    let successor = Caller::sign_up(&host.service, LEAVER).await;
    for old in [customer, &portal] {
        let read = old.send_until_certain(Op::ListEndpoints, "", Value::Null).await;
        world.require(read.status == Some(401), ERASED, || format!("{read} got {}", read.reply));
    }
    let job = json!({"callbackUrl": format!("https://{GOOD}/{LEAVER}")});
    let own_jobs = [
        successor.insist_under(Some(SHARED), Op::CreateJob, "", job.clone()).await,
        successor.send_until_certain(Op::PutTimer, SHARED, job).await,
    ];
    host.insist_under(Some("run"), Op::RunJob, &late_job, Value::Null).await;
    let new_job = report_to_leaver(host, "new", 0).await;
    Departure {
        host,
        successor,
        asked_at,
        gone_at,
        own_jobs: own_jobs.iter().map(id_of).collect(),
        late_job,
        new_job,
    }
}

impl Departure<'_> {
    /// It is for a time when faults have stopped, and all work has finished.
    pub async fn check(self) {
        let Self { host, successor, asked_at, gone_at, own_jobs, late_job, new_job } = self;
        let world = host.world();
        check_nothing_is_stored(host);

        let jobs = successor.list(Op::ListJobs, "limit=100").await;
        let listed: BTreeSet<_> = jobs.iter().map(|job| text(&job["id"]).to_owned()).collect();
        let has_timer = successor.ask(Op::GetTimer, SHARED).await.succeeded();
        world.require(listed.is_superset(&own_jobs) && has_timer, KEPT, || {
            format!("the new account has {listed:?} of {own_jobs:?}")
        });
        let is_new = |job: &Value| instant(text(&job["createdAtUtc"])) >= gone_at - MAX_SKEW;
        let has_old_settings = !successor.list(Op::ListThresholds, "").await.is_empty()
            || !successor.list(Op::ListQueues, "").await.is_empty();
        world.require(jobs.iter().all(is_new) && !has_old_settings, ERASED, || {
            format!("the new account has {jobs:?}")
        });

        let mut reported = Vec::new();
        let mut new_ids = listed;
        for event in successor.list(Op::ListEvents, "limit=100").await {
            let event = successor.ask(Op::GetEvent, text(&event["event_id"])).await.reply;
            world.require(items(&event["deliveries"]).len() == 1, KEPT, || event.to_string());
            new_ids.insert(text(&event["event_id"]).to_owned());
            if event["event"] != "job.dead_lettered" {
                reported.push(event["data"]["request_id"].clone());
            }
        }
        world.require(reported == [json!(new_job)], RESULT, || {
            format!("{reported:?} were reported, and not {new_job} alone")
        });
        world.saw("results for a customer", reported.len());
        world.saw(
            "results withheld",
            host.ask(Op::GetJob, &late_job).await.reply["completedAtUtc"].is_string().into(),
        );

        let history = world.history();
        for call in
            history.calls.iter().filter(|call| call.account() == LEAVER && !new_ids.contains(call.id()))
        {
            world.saw("calls during an erasure", usize::from(call.ended > asked_at));
            let is_in_time = call.at < gone_at && (call.at <= asked_at + 30 * SECOND || !call.prompt);
            world.require(is_in_time, ERASED, || format!("{call} was made for an account that is erased"));
        }
    }
}
