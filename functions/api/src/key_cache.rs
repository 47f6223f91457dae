//! Remembers API keys for a short time, so that most requests need no read to be authenticated.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ringback_core::accounts::ApiKey;
use ringback_core::id::KeyId;
use ringback_core::time::Instant;
use ringback_engine::{Engine, Error};

/// A revoked key must stop working within 30 s.
const TRUSTED_FOR: Duration = Duration::from_secs(20);
const MAX_KEYS: usize = 10_000;

/// Each key, with when it was read.
#[derive(Default)]
pub struct KeyCache(Mutex<HashMap<KeyId, (ApiKey, Instant)>>);

impl KeyCache {
    fn entries(&self) -> MutexGuard<'_, HashMap<KeyId, (ApiKey, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn forget(&self, id: KeyId) {
        self.entries().remove(&id);
    }

    pub async fn find(&self, engine: &Engine, id: KeyId) -> Result<Option<ApiKey>, Error> {
        let now = engine.now();
        let is_fresh = |(_, read_at): &&(ApiKey, Instant)| (*read_at..*read_at + TRUSTED_FOR).contains(&now);
        if let Some((key, _)) = self.entries().get(&id).filter(is_fresh) {
            return Ok(Some(key.clone()));
        }
        let key = engine.find_api_key(id).await?;
        let mut entries = self.entries();
        if entries.len() >= MAX_KEYS {
            entries.clear();
        }
        entries.extend(key.clone().map(|key| (id, (key, now))));
        Ok(key)
    }
}
