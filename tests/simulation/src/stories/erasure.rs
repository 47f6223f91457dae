//! A job that is erased, while a worker may still have it and its creation may be repeated.

use futures::future::join;
use serde_json::{Value, json};

use crate::caller::Caller;
use crate::checks::promise::{ANSWERS, ERASED, KEPT};
use crate::history::{Exchange, Op, text};
use crate::receivers::GOOD;
use crate::world::{DAY, Millis, SECOND};

const KEY: Option<&str> = Some("to-be-erased");

pub struct Erasure<'a> {
    caller: &'a Caller,
    created: Exchange,
    /// When the erasure was certain.
    erased_at: Millis,
    /// The answer to a replay that raced the erasure.
    replay: Exchange,
}

pub async fn erase_a_job(caller: &Caller) -> Erasure<'_> {
    let world = caller.world();
    let began = world.now();
    let url = format!("https://{GOOD}/{}", caller.account);
    let job = json!({"callbackUrl": url, "delaySeconds": world.between(0..=3), "body": caller.large_text()});
    let created = caller.insist_under(KEY, Op::CreateJob, "", job.clone()).await;
    let id = text(&created.reply["id"]);
    loop {
        world.sleep_within(0..=3 * SECOND).await;
        let cancelled = caller.send_until_certain(Op::CancelJob, id, Value::Null).await;
        if cancelled.succeeded() || caller.ask(Op::GetJob, id).await.reply["completedAtUtc"].is_string() {
            break;
        }
        // Its worker may have died, and ticks may be missed for hours.
        world.sleep_within(0..=world.now() - began).await;
    }
    let erase = async {
        world.sleep_within(0..=60).await;
        caller.send_until_certain(Op::EraseJob, id, Value::Null).await
    };
    let (erased, replay) =
        join(erase, caller.insist_under(Some("replay"), Op::ReplayJob, id, Value::Null)).await;
    world.require(matches!(erased.status, Some(204 | 404)), ANSWERS, || {
        format!("{erased} got {}", erased.reply)
    });
    world.saw("jobs erased", 1);
    // A key is remembered for a day.
    if world.now() < began + DAY / 2 {
        let repeated = caller.insist_under(KEY, Op::CreateJob, "", job).await;
        world.require(repeated.status == Some(409), ERASED, || format!("{repeated} got {}", repeated.reply));
    }
    Erasure { caller, erased_at: erased.answered, created, replay }
}

impl Erasure<'_> {
    /// It is for a time when faults have stopped, and all work has finished.
    pub async fn check(self) {
        let Self { caller, created, erased_at, replay } = self;
        let world = caller.world();
        let id = text(&created.reply["id"]);
        let listed = caller.list(Op::ListJobs, "limit=100").await;
        let is_gone = caller.ask(Op::GetJob, id).await.status == Some(404)
            && listed.iter().all(|job| job["replayOf"] == id);
        let is_quiet = world.history().calls.iter().all(|call| call.id() != id || call.at <= erased_at);
        world.require(is_gone && is_quiet, ERASED, || format!("{id} is still there, or was sent"));

        world.require(matches!(replay.status, Some(201 | 404)), ANSWERS, || {
            format!("{replay} got {}", replay.reply)
        });
        if replay.succeeded() {
            let copy = caller.ask(Op::GetJob, text(&replay.reply["id"])).await.reply;
            world.require(copy["body"] == created.body["body"], KEPT, || {
                format!("the replay of {id} has no payload")
            });
        }
    }
}
