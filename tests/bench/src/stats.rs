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
    /// The requests with which the dashboard's overview brings itself up to date once.
    pub overview_with_no_jobs: Vec<Usage>,
    pub overview: Vec<Usage>,
    /// One request of `/deployment/accounts`, for a hundred accounts with nothing in them.
    pub hundred_accounts: Usage,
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

/// A browser test checks that the overview makes these requests and no others.
async fn refresh_overview(stack: &Stack) -> Vec<Usage> {
    let now = stack.rig.now();
    let mut usages = Vec::new();
    for path in [
        "/stats",
        "/outages?limit=100",
        "/endpoints?limit=100",
        "/destinations?limit=100",
        "/queues?limit=100",
        &format!("/scheduled-jobs?status=Pending&to={now}&limit=1"),
        &format!("/scheduled-jobs?status=Pending&from={now}&limit=5"),
        &format!("/scheduled-jobs?to={now}&order=desc&limit=5"),
        "/deployment/outages",
        "/deployment/endpoints?state=failing",
    ] {
        usages.push(stack.get(path).await.0);
    }
    usages
}

async fn check_a_hundred_accounts(stack: &Stack) -> Usage {
    for number in 1..100 {
        stack.rig.put(&format!("/accounts/customer-{number}"), json!({})).await.is(200);
    }
    stack.get("/deployment/accounts?limit=100").await.0
}

pub async fn reading(jobs: usize, hours_of_history: u32) -> Reading {
    let stack = Stack::new().await;
    fill_history(&stack, hours_of_history).await;
    let (day_with_no_jobs, _) = stack.get("/stats").await;
    let overview_with_no_jobs = refresh_overview(&stack).await;
    create_in_batches(&stack, jobs, &stack.url("/hooks/reminder", &[200]), json!({"delaySeconds": 3600}))
        .await;
    let (day, answer) = stack.get("/stats").await;
    assert_eq!(answer["now"]["waiting"], jobs);
    let (ninety_days, _) = stack.get(&format!("/stats?step=day&from={}", stack.rig.now() - DAY * 90)).await;
    let (search, _) = stack.get("/scheduled-jobs?search=needle").await;
    let overview = refresh_overview(&stack).await;
    let hundred_accounts = check_a_hundred_accounts(&stack).await;
    Reading { day_with_no_jobs, day, ninety_days, search, overview_with_no_jobs, overview, hundred_accounts }
}
