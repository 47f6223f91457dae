//! Idempotency keys.
//!
//! The first request with a key stores the ids that it is going to use. Every request with that key then creates
//! whichever of them does not exist yet. So a repeat, a race and a half-finished batch all end the same way.

use ringback_core::delivery::wake::Wake;
use ringback_core::id::{AccountId, IdSequence, digest};
use ringback_store::{IdempotencyRecord, Key, Record, StoreError, Stored, Writes};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Engine, Error};

/// A caller's key, with a digest of the request that it came with.
pub struct IdempotencyKey {
    key: String,
    body_digest: String,
}

impl IdempotencyKey {
    pub fn new(key: String, body: &[u8]) -> Self {
        Self { key, body_digest: digest::<16>(body) }
    }
}

/// Where a key applies. The same key may be used again in another scope.
pub(crate) struct IdempotencyScope<'a> {
    pub account: &'a AccountId,
    /// It is part of a stored key, so it must never change. By convention it is the operation's route.
    pub operation: &'static str,
    /// The id of the record that the operation acts on, or nothing.
    pub subject: &'a str,
}

/// What a request is to create. It is the same for every request with one key.
pub(crate) struct IdempotentPlan<P> {
    pub ids: IdSequence,
    pub details: P,
    /// Whether an earlier request made this plan.
    pub is_repeat: bool,
}

/// The details of a plan, which are stored as JSON. Another release may read them, so their shape must never change. What is
/// added later goes into a second value, which an older release ignores.
pub(crate) trait PlanDetails: Sized {
    fn to_stored(&self) -> serde_json::Result<(Value, Value)>;

    fn from_stored(plan: &Value, additions: &Value) -> serde_json::Result<Self>;
}

impl<T: Serialize + DeserializeOwned> PlanDetails for T {
    fn to_stored(&self) -> serde_json::Result<(Value, Value)> {
        Ok((serde_json::to_value(self)?, Value::Null))
    }

    fn from_stored(plan: &Value, _: &Value) -> serde_json::Result<Self> {
        Self::deserialize(plan)
    }
}

impl Engine {
    /// Returns the plan of the first request with `key`. If this is the first, or there is no key, `prepare` makes
    /// the plan. So `prepare` must make every check that can refuse the request.
    pub(crate) async fn plan_idempotently<P, F>(
        &self,
        key: Option<&IdempotencyKey>,
        scope: IdempotencyScope<'_>,
        prepare: impl Fn(IdSequence) -> F,
    ) -> Result<IdempotentPlan<P>, Error>
    where
        P: PlanDetails,
        F: Future<Output = Result<P, Error>>,
    {
        let stage = |ids| {
            let details = prepare(ids);
            async { Ok((self.new_writes(), details.await?)) }
        };
        self.commit_idempotently(key, scope, stage).await
    }

    /// Like [`Engine::plan_idempotently`], for an operation that is one transaction. The writes from `stage` are
    /// committed together with the plan, so a repeat knows that they were made, whatever has become of them since.
    pub(crate) async fn commit_idempotently<P, F>(
        &self,
        key: Option<&IdempotencyKey>,
        scope: IdempotencyScope<'_>,
        stage: impl Fn(IdSequence) -> F,
    ) -> Result<IdempotentPlan<P>, Error>
    where
        P: PlanDetails,
        F: Future<Output = Result<(Writes, P), Error>>,
    {
        let new_plan = &|| async {
            let ids = self.new_ids();
            let (writes, details) = stage(ids).await?;
            Ok::<_, Error>((writes, IdempotentPlan { ids, details, is_repeat: false }))
        };
        let Some(IdempotencyKey { key, body_digest }) = key else {
            let commit = || async {
                let (writes, plan) = new_plan().await?;
                self.commit(writes).await.map(|()| plan)
            };
            return self.retry_on_conflict(commit).await;
        };
        let IdempotencyScope { account, operation, subject } = scope;
        let scope = &digest::<16>(format!("{operation} {subject} {key}"));
        let vault = self.vault().await?;
        let context = &format!("{account} request");
        let unusable =
            |_| StoreError::Unusable("the plan of an idempotency key has another shape".to_owned());
        let commit_as_first = |expired: Option<Stored<IdempotencyRecord>>| async move {
            let (mut writes, plan) = new_plan().await?;
            let (details, additions) = plan.details.to_stored().map_err(unusable)?;
            let record = IdempotencyRecord {
                account: account.clone(),
                scope: scope.clone(),
                body: vault.seal(context, body_digest, &*self.entropy),
                ids: plan.ids,
                plan: details,
                additions,
            };
            writes.put(expired.as_ref(), record)?;
            self.commit(writes).await.map(|()| plan)
        };
        // Nearly every key is new, so it is read only if the write fails. A repeat may also fail a check that its
        // first request passed.
        match commit_as_first(None).await {
            Err(error) if !error.is_unavailable() => {}
            outcome => return outcome,
        }
        self.retry_on_conflict(|| async {
            match self.store.get::<IdempotencyRecord>(&Key::idempotency(account, scope)).await? {
                Some(first) if self.still_applies(&first).await? => {
                    if vault.open::<String>(context, &first.body)? != *body_digest {
                        return Err(Error::IdempotencyKeyReused);
                    }
                    let details = P::from_stored(&first.plan, &first.additions).map_err(unusable)?;
                    Ok(IdempotentPlan { ids: first.ids, details, is_repeat: true })
                }
                expired => commit_as_first(expired).await,
            }
        })
        .await
    }

    /// A key's record can outlast the erasure of its account, and means nothing to a new account of that id.
    async fn still_applies(&self, record: &Stored<IdempotencyRecord>) -> Result<bool, Error> {
        Ok(record.is_retained(self.now())
            && (record.account == AccountId::default()
                || !self.account(&record.account).await?.is_newer_than(record.ids.at)))
    }

    /// Commits the writes from `stage`, unless the record that they create at `key` already exists. Returns that
    /// record, and the wake-ups that the caller must send.
    pub(crate) async fn create_if_missing<T: Record, F: Future<Output = Result<(Writes, T), Error>>>(
        &self,
        key: &Key,
        is_repeat: bool,
        stage: impl Fn() -> F,
    ) -> Result<(T, Vec<Wake>), Error> {
        let create = || async {
            let (writes, record) = stage().await?;
            Ok::<_, Error>((record, self.commit_without_waking(writes).await?))
        };
        // A first request saves the read, as its record can exist only if a repeat has overtaken it.
        if !is_repeat {
            match create().await {
                Err(error) if error.is_conflict() => {}
                outcome => return outcome,
            }
        }
        self.retry_on_conflict(|| async {
            match self.store.get::<T>(key).await? {
                Some(existing) => {
                    // The request that created it may have been cut off before it could send the wake-up.
                    let wakes = existing.writers_wake().into_iter().collect();
                    Ok((existing.value, wakes))
                }
                None => {
                    self.check_not_erased(key).await?;
                    create().await
                }
            }
        })
        .await
    }
}
