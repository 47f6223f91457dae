//! A store of objects in memory.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use bytes::Bytes;
use ringback_core::payload::ObjectName;
use ringback_store::{ObjectError, ObjectPage, Objects};

use super::tap::Hold;

#[derive(Default)]
pub struct Bucket(Mutex<State>);

#[derive(Default)]
struct State {
    objects: BTreeMap<ObjectName, Bytes>,
    is_down: bool,
    hold: Option<(&'static str, Arc<Hold>)>,
    /// The name of each operation that was asked for.
    seen: Vec<&'static str>,
}

impl Bucket {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    fn serve(&self, operation: &'static str) -> Result<MutexGuard<'_, State>, ObjectError> {
        let mut state = self.state();
        state.seen.push(operation);
        if state.is_down { Err(ObjectError::Failed("the bucket is down".to_owned())) } else { Ok(state) }
    }

    /// Holds the next request that reaches `point`: `get` before it is served, or `stored` after a put has been.
    pub(crate) fn hold(&self, point: &'static str) -> Arc<Hold> {
        self.state().hold.insert((point, Arc::default())).1.clone()
    }

    async fn pass(&self, point: &str) {
        let hold = self.state().hold.take_if(|(held_at, _)| *held_at == point);
        if let Some((_, hold)) = hold {
            hold.wait().await;
        }
    }

    /// While it is down, every request fails.
    pub fn set_down(&self, is_down: bool) {
        self.state().is_down = is_down;
    }

    pub fn objects(&self) -> BTreeMap<ObjectName, Bytes> {
        self.state().objects.clone()
    }

    pub fn count(&self) -> usize {
        self.state().objects.len()
    }

    /// The operations since this was last asked.
    pub fn take_seen(&self) -> Vec<&'static str> {
        std::mem::take(&mut self.state().seen)
    }
}

#[async_trait]
impl Objects for Bucket {
    async fn put(&self, name: &ObjectName, bytes: Bytes) -> Result<(), ObjectError> {
        self.serve("put")?.objects.insert(name.clone(), bytes);
        self.pass("stored").await;
        Ok(())
    }

    async fn copy(&self, from: &ObjectName, to: &ObjectName) -> Result<(), ObjectError> {
        let objects = &mut self.serve("copy")?.objects;
        objects.insert(to.clone(), objects.get(from).cloned().ok_or(ObjectError::Missing)?);
        Ok(())
    }

    async fn get(&self, name: &ObjectName) -> Result<Bytes, ObjectError> {
        self.pass("get").await;
        self.serve("get")?.objects.get(name).cloned().ok_or(ObjectError::Missing)
    }

    async fn list(&self, after: &str, limit: usize) -> Result<ObjectPage, ObjectError> {
        let state = self.serve("list")?;
        let mut later =
            state.objects.range((Bound::Excluded(ObjectName(after.to_owned())), Bound::Unbounded));
        let names = later.by_ref().take(limit).map(|(name, _)| name.clone()).collect();
        Ok(ObjectPage { names, has_more: later.next().is_some() })
    }

    async fn delete(&self, names: &[ObjectName]) -> Result<(), ObjectError> {
        let mut state = self.serve("delete")?;
        for name in names {
            state.objects.remove(name);
        }
        Ok(())
    }
}
