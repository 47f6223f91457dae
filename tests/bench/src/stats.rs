//! What it costs to count jobs and to search them.

use ringback_core::stats::{Counter, HistoryOwner, Tally};
use ringback_core::time::{DAY, HOUR};
use ringback_store::HISTORY_SHARDS;
use ringback_test_support::json;

use super::Usage;
use super::stack::Stack;
use super::workloads::create_in_batches;

pub struct Reading {
    /// `/stats` for the last day, before any job has been created.
    pub day_with_no_jobs: Usage,
    pub day: Usage,
    pub ninety_days: Usage,
    /// One request of a search that finds nothing.
    pub search: Usage,
}

/// Stores the largest history that is usual: every shard of every hour has been written to, with a wide spread of lateness.
async fn fill_history(stack: &Stack, hours: u32) {
    let mut tally = Tally::default();
    let outcomes =
        [Counter::JobsDone, Counter::JobsDeadLettered, Counter::AttemptsAccepted, Counter::AttemptsFailed];
    tally.extend(
        outcomes
            .into_iter()
            .chain((1..=40).map(|step| Counter::LateBy(step * 25)))
            .map(|counter| (counter, 1234)),
    );
    let owner = HistoryOwner::Account(Default::default());
    for hour in (0..hours).map(|age| stack.rig.now().round_down_to(HOUR) - HOUR * age) {
        for shard in 0..HISTORY_SHARDS {
            stack.rig.worker.engine.store.add_tally(&owner, shard, hour, &tally).await.unwrap();
        }
        stack.rig.tap.take_seen();
    }
}

pub async fn reading(jobs: usize, hours_of_history: u32) -> Reading {
    let stack = Stack::new().await;
    fill_history(&stack, hours_of_history).await;
    let (day_with_no_jobs, _) = stack.get("/stats").await;
    create_in_batches(&stack, jobs, &stack.url("/hooks/reminder", &[200]), json!({"delaySeconds": 3600}))
        .await;
    let (day, answer) = stack.get("/stats").await;
    assert_eq!(answer["now"]["waiting"], jobs);
    let (ninety_days, _) = stack.get(&format!("/stats?step=day&from={}", stack.rig.now() - DAY * 90)).await;
    let (search, _) = stack.get("/scheduled-jobs?search=needle").await;
    Reading { day_with_no_jobs, day, ninety_days, search }
}
