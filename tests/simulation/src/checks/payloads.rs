//! The bucket holds the object of each record that needs one, and no other. Callers cannot see an object that is left
//! behind, so this check reads the table.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::promise::{KEPT, TIDY};
use crate::service::Service;
use crate::world::{HOUR, MINUTE, sleep};

/// Lets an hour pass, and then a tick. It is for a time when faults have stopped, and nothing is under way.
pub async fn check_objects(service: &Arc<Service>) {
    let Some(bucket) = &service.bucket else { return };
    let world = &service.world;
    let before = bucket.contents.count();
    sleep(HOUR).await;
    service.tick_after(0);
    sleep(MINUTE).await;
    let stored: BTreeSet<_> = bucket.contents.objects().into_keys().collect();
    world.saw("abandoned objects", before.saturating_sub(stored.len()));
    let in_use = service.table.objects_in_use();
    for lost in in_use.difference(&stored) {
        world.require(false, KEPT, || format!("the object {} is gone", lost.0));
    }
    for left in stored.difference(&in_use) {
        world.require(false, TIDY, || format!("nothing needs the object {}", left.0));
    }
}
