//! A migration runs by itself in the tick, goes on after it is cut off, and lets the service work meanwhile.

use std::sync::Mutex;
use std::time::Duration;

use async_trait::async_trait;
use ringback_contract::fields::from_body;
use ringback_contract::jobs::changes::JobChanges;
use ringback_core::accounts::Authority;
use ringback_core::id::AccountId;
use ringback_core::jobs::{JobFilter, JobStatus};
use ringback_core::paging::{PageRequest, SortOrder};
use ringback_core::vault::Sealed;
use ringback_engine::counters::Counters;
use ringback_engine::tick::{Migration, Tick, TickError};
use ringback_engine::{Engine, Error, StoreError};
use ringback_test_support::*;

/// Gives every pending job a name, one job for each step. A step takes 15 s, so a tick has time for two.
#[derive(Default)]
struct NameJobs {
    name: &'static str,
    /// The correlation id of the job of each step that has run.
    steps: Mutex<Vec<String>>,
    /// The step with this number fails after it has changed its job.
    failing_step: usize,
}

impl NameJobs {
    fn steps(&self) -> String {
        self.steps.lock().unwrap().concat()
    }
}

#[async_trait]
impl Migration for NameJobs {
    fn name(&self) -> &'static str {
        self.name
    }

    async fn step(&self, engine: &Engine, position: Option<String>) -> Result<Option<String>, Error> {
        tokio::time::sleep(Duration::from_secs(15)).await;
        let account = AccountId::default();
        let filter = JobFilter { status: Some(JobStatus::Pending), ..JobFilter::default() };
        let page = engine
            .list_jobs(
                &account,
                &filter,
                SortOrder::Ascending,
                &PageRequest { limit: 1, cursor: position.map(Sealed) },
            )
            .await?;
        let changes: JobChanges = from_body(json!({"name": self.name}).to_string().as_bytes()).unwrap();
        engine.change_job(&account, &Authority::Operator, page.items[0].0.id, &changes.into()).await?;
        let mut steps = self.steps.lock().unwrap();
        steps.push(page.items[0].0.request.correlation_id.clone().unwrap().0);
        if steps.len() == self.failing_step {
            return Err(StoreError::Unavailable("this failure is meant to happen".to_owned()).into());
        }
        Ok(page.next.map(|cursor| cursor.0))
    }
}

async fn rig_with_jobs(labels: &str) -> Rig {
    let rig = Rig::new();
    for (day, label) in (1..).zip(labels.chars()) {
        rig.add(json!({"correlationId": label, "delaySeconds": day * DAY})).await;
    }
    rig
}

async fn tick(rig: &Rig, migrations: &[&dyn Migration]) -> Result<(), TickError> {
    Tick { engine: &rig.worker.engine, stop_at: None, counters: &Counters::default() }
        .run_with(migrations)
        .await
}

#[tokio::test(start_paused = true)]
async fn a_migration_goes_on_from_its_checkpoint_while_jobs_are_sent_and_then_never_runs_again() {
    let rig = rig_with_jobs("abcde").await;
    let migration = NameJobs { name: "named", failing_step: 4, ..NameJobs::default() };
    tick(&rig, &[&migration]).await.unwrap();
    assert_eq!(migration.steps(), "ab");

    // Only the poller can find this job, and it does so in the tick whose migration fails.
    let job = rig.add(json!({"delaySeconds": HOUR})).await;
    rig.jump(HOUR);
    tick(&rig, &[&migration]).await.unwrap_err();
    rig.deliver().await;
    assert_eq!((migration.steps().as_str(), &rig.read(&job).await["status"]), ("abcd", &json!("Done")));

    for _ in 0..2 {
        tick(&rig, &[&migration]).await.unwrap();
        assert_eq!(migration.steps(), "abcdde");
    }
    assert_eq!(column(&rig.all("/scheduled-jobs?status=Pending").await, "name"), json!(vec!["named"; 5]));
}

#[tokio::test(start_paused = true)]
async fn endpoints_that_were_disabled_without_a_health_record_come_to_be_listed() {
    let old = Rig::new();
    let accounts: Vec<_> =
        (10..40).map(|number| format!("a{number}")).chain(["default".to_owned()]).collect();
    for account in &accounts {
        old.put(&format!("/accounts/{account}"), json!({})).await.is(200);
        for (id, enabled) in [("off", false), ("on", true)] {
            let endpoint = json!({"url": old.receiver.url("/"), "enabled": enabled});
            old.with("ringback-account", account).put(&format!("/endpoints/{id}"), endpoint).await.is(201);
        }
    }
    // 0.1.0 stored no health.
    let rig = Rig::new();
    old.tap
        .items()
        .iter()
        .filter(|item| super::kind_of(item) != "health -")
        .for_each(|item| rig.tap.put(item));
    assert!(rig.all("/deployment/endpoints").await.is_empty());
    rig.tick().await;
    let listed = rig.all("/deployment/endpoints?state=disabled").await;
    assert_eq!(column(&listed, "accountId"), json!(accounts));
    assert!(listed.iter().all(|endpoint| endpoint["id"] == "off" && endpoint["disabledReason"] == "manual"));
}

#[tokio::test(start_paused = true)]
async fn migrations_run_in_order_also_when_ticks_overlap() {
    let rig = rig_with_jobs("abc").await;
    let first = NameJobs { name: "first", ..NameJobs::default() };
    let second = NameJobs { name: "second", ..NameJobs::default() };
    let both: [&dyn Migration; 2] = [&first, &second];
    tokio::try_join!(tick(&rig, &both), tick(&rig, &both)).unwrap();
    assert_eq!((first.steps().as_str(), second.steps().as_str()), ("aab", ""));

    for _ in 0..3 {
        tick(&rig, &both).await.unwrap();
    }
    assert_eq!((first.steps().as_str(), second.steps().as_str()), ("aabc", "abc"));
    assert_eq!(column(&rig.all("/scheduled-jobs").await, "name"), json!(vec!["second"; 3]));
}
