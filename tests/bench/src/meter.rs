//! Counting what AWS would bill.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use ringback_test_support::Tap;
use ringback_test_support::capacity::Capacity;
use ringback_test_support::items::{Row, actions, changed_rows, item_bytes, rows_of, scalar, table_units};
use serde_json::{Value, json};

/// Assumed: how long a function waits for DynamoDB.
const REQUEST_TIME: Duration = Duration::from_millis(5);
const TRANSACTION_TIME: Duration = Duration::from_millis(15);
/// What DynamoDB adds to the stored size of each item and each index row.
const ROW_OVERHEAD: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub seconds: f64,
    /// Jobs that ended as `Done`.
    pub callbacks: f64,
    pub attempts: f64,
    /// Jobs and deliveries of events that failed for good.
    pub failures: f64,
    pub wakes: f64,
    pub write_units: f64,
    pub read_units: f64,
    pub storage_requests: f64,
    pub throttled_requests: f64,
    pub rows_queried: f64,
    /// Each item that has a TTL, for as long as it is kept.
    pub byte_seconds: f64,
    /// Requests to S3, at its two prices.
    pub object_writes: f64,
    pub object_reads: f64,
    pub object_byte_seconds: f64,
    pub queue_requests: f64,
    pub api_requests: f64,
    pub invocations: f64,
    /// The time that functions spend waiting, by their memory.
    pub gb_seconds: f64,
    pub log_bytes: f64,
    /// How late each first attempt started, in ascending order. It is filled in when a workload has ended.
    pub lateness_ms: Vec<i64>,
    /// Write units by partition key, of the table or of an index.
    pub writes_by_key: BTreeMap<String, f64>,
}

pub fn is_of_history(key: &str) -> bool {
    key.contains("#history#")
}

impl Usage {
    fn write_units_on(&self, is_wanted: impl Fn(&str) -> bool) -> f64 {
        self.writes_by_key.iter().filter(|(key, _)| is_wanted(key)).map(|(_, units)| units).sum()
    }

    /// Leaves out the history, and the poller's own positions, which it writes whatever happens.
    pub fn write_units_a_job(&self) -> f64 {
        let is_apart =
            |key: &str| key == "pk #marks#" || key.starts_with("pk #object-sweep#") || is_of_history(key);
        (self.write_units - self.write_units_on(is_apart)) / self.callbacks
    }

    pub fn history_units_a_job(&self) -> f64 {
        self.write_units_on(is_of_history) / self.callbacks
    }

    /// The lateness that this share of the first attempts did not exceed.
    pub fn lateness_at(&self, share: f64) -> i64 {
        self.lateness_ms[((self.lateness_ms.len() as f64 * share).ceil() as usize).max(1) - 1]
    }
}

/// The SDK's HTTP client. It has the database say what capacity each request consumed.
#[derive(Clone, Debug)]
pub struct Meter {
    tap: Tap,
    usage: Arc<Mutex<Usage>>,
    /// Each item's rows as last written.
    rows: Arc<Mutex<HashMap<String, Vec<Row>>>>,
    capacity: Arc<Mutex<Capacity>>,
}

fn is_read(operation: &str) -> bool {
    operation == "Query" || operation.contains("Get")
}

/// For how many seconds from `now` an item is kept, times its size with its index rows.
pub fn byte_seconds(item: &Value, now: i64) -> f64 {
    let keys = scalar(&item["pk"]).len() + scalar(&item["sk"]).len();
    let rows = rows_of(item)
        .into_iter()
        .map(|row| ROW_OVERHEAD + keys + row.index.len() + row.partition.len() + row.position.len());
    let bytes = ROW_OVERHEAD + item_bytes(item) + rows.sum::<usize>();
    scalar(&item["ttl"]).parse().map_or(0.0, |ttl: i64| (ttl - now) as f64 * bytes as f64)
}

impl Meter {
    pub fn new(tap: Tap) -> Self {
        Self { tap, usage: Arc::default(), rows: Arc::default(), capacity: Arc::default() }
    }

    pub fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap()
    }

    pub fn capacity(&self) -> MutexGuard<'_, Capacity> {
        self.capacity.lock().unwrap()
    }

    fn count(&self, operation: &str, request: &Value, answer: &Value) {
        let units = match &answer["ConsumedCapacity"] {
            Value::Array(tables) => &tables[0]["CapacityUnits"],
            table => &table["CapacityUnits"],
        };
        let mut usage = self.usage();
        usage.storage_requests += 1.0;
        let Some(units) = units.as_f64() else {
            assert!(
                answer.to_string().contains("ConditionalCheckFailed"),
                "{operation} was answered {answer}"
            );
            // A write whose condition fails is billed too, but its answer does not say how much.
            usage.write_units +=
                actions(request).iter().map(|action| table_units(request, action)).sum::<f64>();
            return;
        };
        if is_read(operation) {
            usage.read_units += units;
            usage.rows_queried += answer["ScannedCount"].as_f64().unwrap_or_default();
            return;
        }
        usage.write_units += units;
        self.capacity().note_applied(request);
        // A transaction is not shared out by key, as a small one-shot job makes none.
        let Some(item) = request.get("Item").or(request.get("Key")) else { return };
        let key = scalar(&item["pk"]);
        let new = rows_of(item);
        let old = self.rows.lock().unwrap().insert(key.to_owned(), new.clone()).unwrap_or_default();
        for Row { index, partition, .. } in changed_rows(&old, &new) {
            *usage.writes_by_key.entry(format!("{index} {partition}")).or_default() += 1.0;
        }
        *usage.writes_by_key.entry(format!("pk {key}")).or_default() +=
            answer["ConsumedCapacity"]["Table"]["CapacityUnits"].as_f64().unwrap();
    }
}

impl HttpConnector for Meter {
    fn call(&self, mut request: HttpRequest) -> HttpConnectorFuture {
        let meter = self.clone();
        HttpConnectorFuture::new(async move {
            let target = request.headers().get("x-amz-target").unwrap();
            let operation = target.rsplit('.').next().unwrap().to_owned();
            let mut body: Value = serde_json::from_slice(request.body().bytes().unwrap()).unwrap();
            body["ReturnConsumedCapacity"] = json!("INDEXES");
            *request.body_mut() = body.to_string().into();
            let is_transaction = operation.starts_with("Transact");
            tokio::time::sleep(if is_transaction { TRANSACTION_TIME } else { REQUEST_TIME }).await;
            if !is_read(&operation) && !meter.capacity().admit(&body) {
                meter.usage().throttled_requests += 1.0;
                let refusal = json!({"__type": "ThrottlingException", "message": "a partition is full"});
                return Ok(HttpResponse::new(400.try_into().unwrap(), refusal.to_string().into()));
            }
            let response = meter.tap.call(request).await?;
            // The tap records an answer just before it gives it, so there is only this one.
            let (_, answer) = meter.tap.take_seen().pop().unwrap();
            meter.count(&operation, &body, &answer);
            Ok(response)
        })
    }
}
