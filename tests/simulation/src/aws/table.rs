//! DynamoDB. The embedded database evaluates items and conditions, and this adds capacity, lag, conflicts and
//! failures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use ringback_core::payload::ObjectName;
use ringback_embedded::{Database, TABLE};
use ringback_store::TTL_ATTRIBUTE;
use ringback_test_support::capacity::{BackPressure, Capacity};
use ringback_test_support::items::actions;
use serde_json::{Value, json};

use super::index::{Indexes, Key, key_of};
use super::{Backend, Reply};
use crate::faults::{Fault, LONGEST_FAULT, MAX_DELAY};
use crate::history::text;
use crate::process::Process;
use crate::world::{Millis, SECOND, World};

struct State {
    items: BTreeMap<Key, Value>,
    /// When each entry of a line was created.
    entries: BTreeMap<Key, Millis>,
    indexes: Indexes,
    /// The client tokens of the transactions that have been applied.
    applied: BTreeSet<String>,
    away_until: Millis,
    capacity: Capacity,
    /// Until when the capacity is limited, and how an index then holds writes back.
    limited: Option<(Millis, BackPressure)>,
}

pub struct Table {
    world: Arc<World>,
    database: Database,
    state: Mutex<State>,
}

/// An unfinished item, as the due index will eventually list it.
pub struct Work {
    pub due: Millis,
    pub queued: bool,
    pub is_limiter: bool,
    pub is_held: bool,
    pub is_outage: bool,
}

fn number(item: &Value, name: &str) -> Option<i64> {
    item[name]["N"].as_str()?.parse().ok()
}

fn throttled(world: &World, request: &Value, can_be_cancelled: bool) -> Reply {
    match world.pick(&["ThrottlingException", "ProvisionedThroughputExceededException"]) {
        "ThrottlingException" if can_be_cancelled => cancelled(request, "ThrottlingError"),
        code => Reply::error(400, code),
    }
}

fn cancelled(request: &Value, code: &str) -> Reply {
    let mut reasons = vec![json!({"Code": "None"}); actions(request).len()];
    reasons[0] = json!({"Code": code});
    let body =
        json!({"__type": "TransactionCanceledException", "Message": code, "CancellationReasons": reasons});
    Reply::Http(400, body.to_string().into())
}

impl Table {
    pub fn new(world: Arc<World>) -> Arc<Self> {
        let state = State {
            items: BTreeMap::new(),
            entries: BTreeMap::new(),
            indexes: Indexes::new(),
            applied: BTreeSet::new(),
            away_until: 0,
            capacity: Capacity::default(),
            limited: None,
        };
        Arc::new(Self { world, database: Database::in_memory().unwrap(), state: Mutex::new(state) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Used only to decide when to tick and when to stop. No check reads this.
    pub fn work(&self) -> Vec<Work> {
        let work = |((pk, _), item): (&Key, &Value)| {
            Some(Work {
                due: number(item, "dueAt").filter(|_| !text(&item["duePk"]["S"]).contains("#dead#"))?,
                queued: item.get("queued").is_some(),
                is_limiter: pk.contains("#gate#"),
                is_held: text(&item["duePk"]["S"]).contains("#line#"),
                is_outage: text(&item["listPk"]["S"]).contains("#outages#"),
            })
        };
        self.state().items.iter().filter_map(work).collect()
    }

    /// The entries of lines, and the limiters of keys that are due or would be kept for ever.
    pub fn traces_of_keys(&self) -> Vec<Key> {
        let state = self.state();
        let is_busy_key = |item: &Value| {
            let is_key = [r#"{"Key":"#, r#"{"Order":"#, r#"{"EndpointOrder":"#]
                .iter()
                .any(|kind| text(&item["doc"]["S"]).contains(kind));
            is_key && (item.get("duePk").is_some() || item.get(TTL_ATTRIBUTE).is_none())
        };
        let limiters = state
            .items
            .iter()
            .filter(|((pk, _), item)| pk.contains("#gate#") && is_busy_key(item))
            .map(|(key, _)| key);
        limiters.chain(state.entries.keys()).cloned().collect()
    }

    /// The keys of the items that have `text` anywhere in them.
    pub fn items_with(&self, text: &str) -> Vec<Key> {
        self.state()
            .items
            .iter()
            .filter(|(_, item)| item.to_string().contains(text))
            .map(|(key, _)| key.clone())
            .collect()
    }

    /// The objects that items name, apart from those of items that have passed their TTL.
    pub fn objects_in_use(&self) -> BTreeSet<ObjectName> {
        let is_kept =
            |item: &&Value| number(item, TTL_ATTRIBUTE).is_none_or(|ttl| ttl * SECOND > self.world.now());
        let object = |item: &Value| Some(ObjectName(item["object"]["S"].as_str()?.to_owned()));
        self.state().items.values().filter(is_kept).filter_map(object).collect()
    }

    /// For a while, gives each partition about as little room for a seed's writes as a new table has for a burst.
    pub fn limit_capacity(&self, back_pressure: BackPressure) {
        let world = &self.world;
        let mut state = self.state();
        state.capacity.limit_to(world.pick(&[1.0, 2.0, 4.0]), back_pressure);
        state.limited = Some((world.now() + world.between(LONGEST_FAULT / 3..=LONGEST_FAULT), back_pressure));
    }

    /// The error to return, if a write is beyond the capacity of a partition.
    fn throttling(&self, sender: &Process, operation: &str, request: &Value) -> Option<Reply> {
        let world = &self.world;
        let limited = self.state().limited.filter(|(until, _)| world.now() < *until);
        let Some((_, back_pressure)) = limited else {
            self.state().capacity.lift_limit();
            if world.injects(Fault::TableAtCapacity) {
                self.limit_capacity(
                    world.pick(&[BackPressure::OnWritesToTheIndex, BackPressure::OnEveryWrite]),
                );
            }
            return None;
        };
        let mut state = self.state();
        if state.applied.contains(text(&request["ClientRequestToken"])) || state.capacity.admit(request) {
            return None;
        }
        world.saw("writes beyond capacity", 1);
        world.log(|| format!("{} {operation} is throttled", sender.name));
        match back_pressure {
            BackPressure::OnWritesToTheIndex => sender.meet_throttling(),
            // With so little capacity, even a lease may not be extended in time.
            BackPressure::OnEveryWrite => sender.meet_storage_fault(),
        }
        Some(throttled(world, request, operation == "TransactWriteItems"))
    }

    /// Deletes the items that have passed their TTL, or some of them.
    pub fn expire(&self) {
        let has_expired =
            |item: &&Value| number(item, TTL_ATTRIBUTE).is_some_and(|ttl| ttl * SECOND < self.world.now());
        let expired: Vec<_> = self.state().items.values().filter(has_expired).map(key_of).collect();
        for (pk, sk) in expired.into_iter().filter(|_| !self.world.injects(Fault::LateTtl)) {
            self.write(
                "TTL",
                "DeleteItem",
                &json!({"TableName": TABLE, "Key": {"pk": {"S": pk}, "sk": {"S": sk}}}),
            );
            self.world.saw("items expired", 1);
        }
    }

    fn handle(&self, operation: &str, request: &Value) -> (u16, Vec<u8>) {
        self.database.handle(operation, &serde_json::to_vec(request).unwrap())
    }

    fn read(&self, operation: &str, request: &Value) -> Value {
        let (status, body) = self.handle(operation, request);
        assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
        serde_json::from_slice(&body).unwrap()
    }

    fn write(&self, sender: &str, operation: &str, request: &Value) -> Reply {
        let (status, body) = self.handle(operation, request);
        let mut state = self.state();
        let token = request["ClientRequestToken"].as_str();
        if status != 200 || token.is_some_and(|token| !state.applied.insert(token.to_owned())) {
            self.world.log(|| format!("{sender} {operation} changes nothing: {status}"));
            return Reply::Http(status, body);
        }
        state.capacity.note_applied(request);
        for action in actions(request) {
            let key = key_of(action.get("Item").unwrap_or(&action["Key"]));
            let new = action.get("Item").cloned().or_else(|| {
                self.read("GetItem", &json!({"TableName": TABLE, "Key": action["Key"]})).get("Item").cloned()
            });
            let document = new.as_ref().map_or("deleted", |item| text(&item["doc"]["S"]));
            self.world.log(|| format!("{sender} {operation} {} {} {document}", key.0, key.1));
            let old = state.items.remove(&key);
            if new.is_none() {
                state.entries.remove(&key);
            } else if key.1.starts_with("at#") {
                state.entries.entry(key.clone()).or_insert(self.world.now());
            }
            state.indexes.change(&self.world, old.as_ref(), new.as_ref());
            state.items.extend(new.map(|item| (key, item)));
        }
        Reply::Http(status, body)
    }

    fn batch_get(&self, sender: &Process, mut request: Value) -> Value {
        let mut left = request["RequestItems"].clone();
        let keys = request["RequestItems"][TABLE]["Keys"].as_array_mut().unwrap();
        let partial = self.world.injects(Fault::UnprocessedKeys);
        if partial {
            sender.meet_storage_fault();
            self.world.shuffle(keys);
            left[TABLE]["Keys"] =
                keys.split_off(self.world.between(0..=keys.len() as i64 - 1) as usize).into();
        }
        let mut answer = if keys.is_empty() { json!({}) } else { self.read("BatchGetItem", &request) };
        if let Some(items) = answer.pointer_mut(&format!("/Responses/{TABLE}")).and_then(Value::as_array_mut)
        {
            items.sort_by_key(key_of);
            self.world.shuffle(items);
        }
        if partial {
            answer["UnprocessedKeys"] = left;
        }
        answer
    }

    fn query_table(&self, sender: &Process, mut request: Value) -> Value {
        assert_eq!(request["ConsistentRead"], true, "stale reads of items are not simulated");
        let world = &self.world;
        if world.injects(Fault::ShortPage) {
            request["Limit"] = 1.into();
        }
        let mut answer = self.read("Query", &request);
        let is_new = |item: &Value| {
            self.state().entries.get(&key_of(item)).is_some_and(|at| world.now() - at < 5 * SECOND)
        };
        if let Some(items) = answer["Items"].as_array_mut()
            && let Some(index) = items.iter().position(is_new)
            && world.injects(Fault::TransactionPartlyVisible)
        {
            sender.meet_storage_fault();
            items.remove(index);
        }
        answer
    }

    /// The error to return, if this request is rejected before it has any effect.
    fn rejection(&self, operation: &str, request: &Value, is_write: bool) -> Option<Reply> {
        let world = &self.world;
        let mut state = self.state();
        if world.now() >= state.away_until && world.injects(Fault::TableOutage) {
            state.away_until = world.now() + world.between(SECOND..=LONGEST_FAULT / 3);
        }
        // A transaction that has been applied is answered from its token, and touches no item.
        let contends = is_write && !state.applied.contains(text(&request["ClientRequestToken"]));
        let is_transaction = operation == "TransactWriteItems";
        if world.now() < state.away_until || world.injects(Fault::TableThrottled) {
            Some(throttled(world, request, is_transaction && contends))
        } else if world.injects(Fault::TableError) {
            Some(Reply::error(500, "InternalServerError"))
        } else if contends && world.injects(Fault::TransactionConflict) {
            Some(match is_transaction {
                true => cancelled(request, "TransactionConflict"),
                false => Reply::error(400, "TransactionConflictException"),
            })
        } else {
            None
        }
    }
}

#[async_trait]
impl Backend for Table {
    async fn serve(self: Arc<Self>, sender: &Process, operation: &str, request: Value) -> Reply {
        let world = &self.world;
        let is_write = !matches!(operation, "GetItem" | "BatchGetItem" | "Query");
        world.saw("storage requests", 1);
        if world.injects(Fault::TableRequestDelayed) {
            sender.meet_storage_fault();
            world.sleep_within(SECOND..=MAX_DELAY).await;
        }
        if let Some(refusal) = self.rejection(operation, &request, is_write) {
            sender.meet_storage_fault();
            world.log(|| format!("{} {operation} is refused", sender.name));
            return refusal;
        }
        if is_write && let Some(refusal) = self.throttling(sender, operation, &request) {
            return refusal;
        }
        match operation {
            "GetItem" => {
                assert_eq!(request["ConsistentRead"], true, "stale reads of items are not simulated");
                let (status, body) = self.handle(operation, &request);
                Reply::Http(status, body)
            }
            "BatchGetItem" => Reply::ok(&self.batch_get(sender, request)),
            "Query" if request.get("IndexName").is_some() => {
                Reply::ok(&self.state().indexes.query(world, &request))
            }
            "Query" => Reply::ok(&self.query_table(sender, request)),
            "PutItem" | "UpdateItem" | "DeleteItem" | "TransactWriteItems" => {
                let reply = self.write(&sender.name, operation, &request);
                if world.injects(Fault::WriteReplyLost) {
                    sender.meet_storage_fault();
                    return Reply::lost(world);
                }
                reply
            }
            _ => panic!("{operation} is not simulated"),
        }
    }
}
