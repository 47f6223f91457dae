//! The write capacity of a new on-demand table, for the simulation and the benchmark.
//!
//! The table and each index have four partitions, and a key's hash decides which it falls in. So a few busy keys
//! fall unevenly, and one partition is full before the others. No partition is ever split, which is the worst case.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::time::Instant;

use super::Value;
use super::items::{Row, actions, changed_rows, rows_of, table_units, written_key};

/// The write units a second that DynamoDB gives one partition.
pub const PARTITION_UNITS: f64 = 1000.0;
const PARTITIONS: u8 = 4;
const TABLE: &str = "pk";

/// Which writes are refused while a partition of an index is full. AWS's documentation can be read either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackPressure {
    /// Claims go through while settles are refused, so nothing but the worker itself slows the calls down.
    OnWritesToTheIndex,
    /// Not even a lease can be renewed.
    OnEveryWrite,
}

/// The table or an index, by the name of its partition attribute, and the number of one of its partitions.
type Partition = (&'static str, u8);

#[derive(Debug, Default)]
pub struct Capacity {
    /// The units a second of each partition. Until this is set, nothing is refused.
    limit: Option<(f64, BackPressure)>,
    /// When each partition will have worked off all that it has taken. It takes up to a second's work ahead.
    busy_until: BTreeMap<Partition, Instant>,
    rows: HashMap<(String, String), Vec<Row>>,
}

fn partition(of: &'static str, key: &str) -> Partition {
    (of, Sha256::digest(key)[0] % PARTITIONS)
}

impl Capacity {
    pub fn limit_to(&mut self, units_a_second: f64, back_pressure: BackPressure) {
        self.limit = Some((units_a_second, back_pressure));
    }

    pub fn lift_limit(&mut self) {
        self.limit = None;
    }

    /// Whether there is room for a write. If so, the table's own units are taken.
    pub fn admit(&mut self, request: &Value) -> bool {
        let Some((_, back_pressure)) = self.limit else { return true };
        let in_table = |action: &Value| partition(TABLE, &written_key(action).0);
        let mut needed: Vec<_> = actions(request).into_iter().map(in_table).collect();
        match back_pressure {
            BackPressure::OnWritesToTheIndex => needed.extend(self.index_writes(request)),
            BackPressure::OnEveryWrite => {
                needed.extend(self.busy_until.keys().filter(|(of, _)| *of != TABLE))
            }
        }
        let full_from = Instant::now() + Duration::from_secs(1);
        if needed.iter().any(|partition| self.busy_until.get(partition) >= Some(&full_from)) {
            return false;
        }
        actions(request)
            .into_iter()
            .for_each(|action| self.take(in_table(action), table_units(request, action)));
        true
    }

    /// Takes the indexes' units for a write that has been applied.
    pub fn note_applied(&mut self, request: &Value) {
        self.index_writes(request).into_iter().for_each(|partition| self.take(partition, 1.0));
        for action in actions(request) {
            self.rows.insert(written_key(action), rows_of(&action["Item"]));
        }
    }

    fn index_writes(&self, request: &Value) -> Vec<Partition> {
        let writes = |action: &Value| {
            let old = self.rows.get(&written_key(action)).map_or(&[][..], Vec::as_slice);
            let new = rows_of(&action["Item"]);
            changed_rows(old, &new).map(|row| partition(row.index, &row.partition)).collect::<Vec<_>>()
        };
        actions(request).into_iter().flat_map(writes).collect()
    }

    fn take(&mut self, partition: Partition, units: f64) {
        let Some((units_a_second, _)) = self.limit else { return };
        let busy_until = self.busy_until.entry(partition).or_insert_with(Instant::now);
        *busy_until = Instant::now().max(*busy_until) + Duration::from_secs_f64(units / units_a_second);
    }
}
