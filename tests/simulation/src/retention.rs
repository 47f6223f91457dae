//! Checks, a month later, that finished work is gone whether or not TTL has deleted it, and that unfinished work is
//! intact.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::audit::Audit;
use crate::caller::Caller;
use crate::checks::check_objects;
use crate::checks::promise::{EXPIRES, KEPT};
use crate::history::{Op, text};
use crate::receivers::GOOD;
use crate::service::Service;
use crate::world::{DAY, MINUTE, SECOND, sleep};

pub async fn pass_a_month(service: &Arc<Service>, caller: &Caller, audit: &Audit) {
    let world = &service.world;
    let job = |delay| {
        let url = format!("https://{GOOD}/{}", caller.account);
        json!({"callbackUrl": url, "delaySeconds": delay / SECOND, "body": caller.large_text()})
    };
    let mut waiting = vec![caller.send_under(Some("monthly"), Op::CreateJob, "", job(32 * DAY)).await];
    // The queue empties, since no tick runs.
    sleep(31 * DAY).await;
    service.table.expire();

    let listed = caller.list(Op::ListJobs, "limit=100").await;
    world.require(listed.len() == 1, EXPIRES, || format!("{} jobs are listed", listed.len()));
    world.require(caller.list(Op::ListEvents, "limit=100").await.is_empty(), EXPIRES, || {
        "events are listed".into()
    });
    let now = caller.ask(Op::GetStats, "step=day").await.reply["now"].take();
    world
        .require(now["waiting"] == 1 && now["deadLetters"] == 0, EXPIRES, || format!("the counts are {now}"));
    let ids =
        |op, records: &[Value], field| records.first().map(|record| (op, text(&record[field]).to_owned()));
    let old = [
        ids(Op::GetJob, &audit.jobs, "id"),
        ids(Op::GetSeries, &audit.series, "id"),
        ids(Op::GetEvent, &audit.events, "event_id"),
    ];
    for (op, id) in old.into_iter().flatten() {
        let read = caller.ask(op, &id).await;
        world.require(read.status == Some(404), EXPIRES, || read.to_string());
    }

    // Keys are used again, over items that may still await deletion.
    waiting.push(caller.send_under(Some("monthly"), Op::CreateJob, "", job(DAY)).await);
    let timer = audit.jobs.iter().find_map(|job| job["timerKey"].as_str()).unwrap_or("unused");
    waiting.push(caller.send(Op::PutTimerIfFree, timer, job(DAY)).await);
    sleep(DAY - 5 * MINUTE).await;
    service.table.expire();
    let poller = world.spawn(service.clone().tick_each_minute(0..0));
    service.drain().await;
    for created in waiting {
        let id = text(&created.reply["id"]);
        let done = created.succeeded() && caller.ask(Op::GetJob, id).await.reply["status"] == "Done";
        let history = world.history();
        let bodies: Vec<_> =
            history.calls.iter().filter(|call| call.id() == id).map(|call| &call.body).collect();
        world.require(done && bodies == [text(&created.body["body"])], KEPT, || created.to_string());
    }

    // The first of those jobs has outlived the sweeps, so its object now has a check of its own.
    poller.abort();
    check_objects(service).await;
    sleep(32 * DAY).await;
    check_objects(service).await;
}
