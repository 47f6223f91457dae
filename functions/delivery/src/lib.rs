//! The worker: for each wake-up, claim, call and settle.

mod attempt;
mod gate;
mod report;
mod task;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::AssertUnwindSafe;
use std::sync::{Mutex, PoisonError};

use futures::FutureExt;
use futures::future::{join, join_all, join3, try_join3};
use ringback_core::account::Account;
use ringback_core::delivery::{State, Verdict};
use ringback_core::destination::Destination;
use ringback_core::id::AccountId;
use ringback_core::vault::Vault;
use ringback_core::wake::{Target, Wake};
use ringback_engine::counters::Counters;
use ringback_engine::{Engine, Error};
use ringback_outbound::Outbound;
use ringback_store::{Key, StoreError};

use task::Task;

/// The most calls in one batch: ten full messages. Each holds a socket, and Lambda allows 1,024 in all.
const MOST_CALLS: usize = 10 * ringback_queue::WAKES_IN_A_MESSAGE;

#[derive(Clone)]
pub struct Worker {
    pub engine: Engine,
    pub outbound: Outbound,
}

/// One account's share of a batch.
struct Batch<'a> {
    engine: &'a Engine,
    outbound: &'a Outbound,
    vault: &'a Vault,
    account: Account,
    deadline: Option<tokio::time::Instant>,
    /// How many calls each gate's line may add to the batch.
    line_share: usize,
    counters: &'a Counters,
    failed: &'a Mutex<BTreeSet<Key>>,
}

impl Worker {
    /// Handles the messages of one batch, all at once, and gives the indexes of those to deliver again.
    /// A receiver's failure is no such reason: it is an outcome, and is stored.
    pub async fn handle(
        &self,
        messages: &[&str],
        deadline: Option<tokio::time::Instant>,
        counters: &Counters,
    ) -> Vec<usize> {
        let unpack = |body: &&str| {
            ringback_queue::unpack(body)
                .inspect_err(|error| tracing::error!(%error, "a message was refused"))
                .ok()
        };
        let unpacked: Vec<_> = messages.iter().map(unpack).collect();
        let failed =
            self.run(unpacked.iter().flatten().flatten().cloned().collect(), deadline, counters).await;
        let has_failed = |wakes: &Vec<Wake>| {
            wakes.iter().any(|wake| failed.contains(&Key::of(&wake.account, &wake.target)))
        };
        (0..)
            .zip(&unpacked)
            .filter(|(_, wakes)| wakes.as_ref().is_none_or(has_failed))
            .map(|(index, _)| index)
            .collect()
    }

    /// Handles wake-ups, and gives the keys of what could not be dealt with.
    pub async fn run(
        &self,
        wakes: Vec<Wake>,
        deadline: Option<tokio::time::Instant>,
        counters: &Counters,
    ) -> BTreeSet<Key> {
        let lines = wakes.iter().filter(|wake| matches!(wake.target, Target::Gate(_))).count();
        let line_share = MOST_CALLS.saturating_sub(wakes.len() - lines) / lines.max(1);
        let mut by_account = BTreeMap::<AccountId, BTreeMap<Key, Vec<Wake>>>::new();
        for wake in wakes {
            let key = Key::of(&wake.account, &wake.target);
            by_account.entry(wake.account.clone()).or_default().entry(key).or_default().push(wake);
        }
        let failed = &Mutex::default();
        let run_account = |(id, wakes): (AccountId, BTreeMap<Key, Vec<Wake>>)| async move {
            let engine = &self.engine;
            let outbound = &self.outbound;
            let targets = wakes.values().flatten().map(|wake| wake.target.clone()).collect();
            let run = async {
                let (vault, account, tasks) =
                    try_join3(engine.vault(), engine.account(&id), Task::load(engine, &id, targets)).await?;
                let batch =
                    Batch { engine, outbound, vault, account, deadline, line_share, counters, failed };
                batch.run(tasks, &wakes).await;
                Ok(())
            };
            if let Err(error) = contained(run).await {
                tracing::error!(account = %id, %error, "a batch could not be read");
                failed.lock().unwrap_or_else(PoisonError::into_inner).extend(wakes.into_keys());
            }
        };
        join_all(by_account.into_iter().map(run_account)).await;
        std::mem::take(&mut failed.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Turns a panic into an error, or it would cut off every other call in the batch.
async fn contained(work: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
    let panicked = |_| Err(StoreError::Unusable("handling it caused a panic".to_owned()).into());
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(panicked)
}

impl Batch<'_> {
    async fn run(&self, tasks: Vec<(Key, Result<Task, Error>)>, wakes: &BTreeMap<Key, Vec<Wake>>) {
        let mut early = Vec::new();
        let mut unwanted = Vec::new();
        let mut free = Vec::new();
        let mut limited = BTreeMap::<&Destination, Vec<Task>>::new();
        for (key, task) in tasks {
            let Some(task) = self.note(&key, task) else { continue };
            match (task.verdict(&self.account, self.engine.now()), task.limit(&self.account)) {
                (Verdict::Early(due), _) => {
                    early.extend(wakes.get(&key).into_iter().flatten().find_map(|wake| wake.again(due)))
                }
                (Verdict::Leave, _) => {}
                (Verdict::Abandon(..), _) => unwanted.push(task),
                // Its gate will get to it.
                (Verdict::Start, _) if matches!(task.delivery().state, State::Held { .. }) => {}
                (Verdict::Start, Some((destination, _))) => {
                    limited.entry(destination).or_default().push(task)
                }
                (Verdict::Start, None) => free.push(task),
            }
        }
        let lines =
            wakes.iter().filter(|(_, wakes)| wakes.iter().any(|wake| matches!(wake.target, Target::Gate(_))));
        let calls = join3(
            join_all(free.into_iter().map(|task| self.attempt(task, None))),
            join_all(limited.into_iter().map(|(destination, tasks)| self.arrive(destination, tasks))),
            join_all(lines.map(|(key, wakes)| self.serve_line(key, wakes))),
        );
        join(
            calls,
            join(self.engine.wake(early), join_all(unwanted.into_iter().map(|task| self.abandon(task)))),
        )
        .await;
    }

    /// Logs an error, and has the message that named `key` delivered again.
    fn note<T>(&self, key: &Key, result: Result<T, Error>) -> Option<T> {
        if let Err(error) = &result {
            tracing::error!(account = %self.account.id, %error, "a wake-up could not be dealt with");
            self.fail(key);
        }
        result.ok()
    }

    fn fail(&self, key: &Key) {
        self.failed.lock().unwrap_or_else(PoisonError::into_inner).insert(key.clone());
    }
}
