//! Remembers policies for a short time, so that most jobs and batches need no read for theirs.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ringback_core::accounts::{Policy, PolicyOwner};
use ringback_core::time::Instant;

/// A change of policy must begin to apply within 30 s, and a limiter may be checked only 20 s after this has passed.
const TRUSTED_FOR: Duration = Duration::from_secs(10);
const MAX_POLICIES: usize = 10_000;

#[derive(Default)]
pub struct PolicyCache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// Each policy, with when it was read.
    policies: BTreeMap<PolicyOwner, (Policy, Instant)>,
    /// How often this process has changed a policy.
    changes: u64,
}

/// When a read of the table began.
#[derive(Clone, Copy)]
pub(crate) struct ReadStart {
    at: Instant,
    changes: u64,
}

impl PolicyCache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get(&self, owner: &PolicyOwner, now: Instant) -> Option<Policy> {
        let entries = self.entries();
        let (policy, read_at) = entries.policies.get(owner)?;
        (*read_at..*read_at + TRUSTED_FOR).contains(&now).then(|| policy.clone())
    }

    pub(crate) fn start_read(&self, now: Instant) -> ReadStart {
        ReadStart { at: now, changes: self.entries().changes }
    }

    /// Keeps a policy that has been read, unless this process may have changed it during that read.
    pub(crate) fn insert(&self, owner: &PolicyOwner, policy: &Policy, start: ReadStart) {
        let mut entries = self.entries();
        if entries.policies.len() >= MAX_POLICIES {
            entries.policies.clear();
        }
        if entries.changes == start.changes {
            entries.policies.insert(owner.clone(), (policy.clone(), start.at));
        }
    }

    pub(crate) fn forget(&self, owner: &PolicyOwner) {
        let mut entries = self.entries();
        entries.changes += 1;
        entries.policies.remove(owner);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWNER: PolicyOwner = PolicyOwner::Deployment;

    #[test]
    fn a_policy_is_trusted_for_a_short_time_from_the_start_of_its_read() {
        let cache = PolicyCache::default();
        let now = Instant::from_millis(1_800_000_000_000);
        cache.insert(&OWNER, &Policy::default(), cache.start_read(now));
        assert!(cache.get(&OWNER, (now + TRUSTED_FOR).just_before()).is_some());
        assert!(cache.get(&OWNER, now + TRUSTED_FOR).is_none());
    }

    #[test]
    fn a_read_that_a_change_has_overtaken_is_not_kept() {
        let cache = PolicyCache::default();
        let now = Instant::from_millis(1_800_000_000_000);
        let start = cache.start_read(now);
        cache.forget(&OWNER);
        cache.insert(&OWNER, &Policy::default(), start);
        assert!(cache.get(&OWNER, now).is_none());
    }
}
