//! The table's global indexes. Each row is updated after its own delay, so an item that has moved may appear in two
//! partitions or in none.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::faults::{Fault, LONGEST_FAULT};
use crate::history::text;
use crate::world::{Millis, World};

/// An item's partition key and sort key.
pub type Key = (String, String);
/// A row's sort value, as text that sorts alike, and its item.
type Position = (String, Key);
/// An index's name, and a partition of it.
type Partition = (String, String);

pub fn key_of(item: &Value) -> Key {
    (text(&item["pk"]["S"]).to_owned(), text(&item["sk"]["S"]).to_owned())
}

fn sortable(value: &Value) -> String {
    match value["N"].as_str() {
        Some(number) => format!("{:020}", number.parse::<i64>().unwrap() + (1 << 62)),
        None => text(&value["S"]).to_owned(),
    }
}

fn only(item: &Value, names: &[String]) -> Value {
    names.iter().filter_map(|name| Some((name.clone(), item.get(name)?.clone()))).collect()
}

struct Schema {
    /// The index's partition and sort attributes, then the table's.
    keys: Vec<String>,
    projected: Vec<String>,
}

impl Schema {
    fn position(&self, row: &Value) -> Position {
        (sortable(&row[&self.keys[1]]), key_of(row))
    }

    fn row(&self, item: Option<&Value>) -> Option<Value> {
        let item = item.filter(|item| self.keys.iter().all(|name| item.get(name).is_some()))?;
        Some(only(item, &self.projected))
    }
}

pub struct Indexes {
    schemas: BTreeMap<String, Schema>,
    rows: BTreeMap<Partition, BTreeMap<Position, Value>>,
    /// Pending changes, by the time when they become visible, in the order they were made.
    lagging: BTreeMap<Millis, Vec<(Partition, Position, Option<Value>)>>,
    /// When an item's latest change to a partition becomes visible. A later change is never visible before it.
    latest: BTreeMap<(Partition, Key), Millis>,
}

impl Indexes {
    pub fn new() -> Self {
        let table: Value = serde_json::from_str(ringback_store::TABLE_SCHEMA).unwrap();
        let schema = |index: &Value| {
            let keys = [index, &table].into_iter().flat_map(|owner| owner["KeySchema"].as_array().unwrap());
            let keys: Vec<_> = keys.map(|key| text(&key["AttributeName"]).to_owned()).collect();
            let others = index["Projection"]["NonKeyAttributes"].as_array().into_iter().flatten();
            let projected = keys.iter().cloned().chain(others.map(|name| text(name).to_owned())).collect();
            (text(&index["IndexName"]).to_owned(), Schema { keys, projected })
        };
        let schemas = table["GlobalSecondaryIndexes"].as_array().unwrap().iter().map(schema).collect();
        Self { schemas, rows: BTreeMap::new(), lagging: BTreeMap::new(), latest: BTreeMap::new() }
    }

    pub fn change(&mut self, world: &World, old: Option<&Value>, new: Option<&Value>) {
        for (name, schema) in &self.schemas {
            let old = schema.row(old);
            let new = schema.row(new);
            if old == new {
                continue;
            }
            for (row, stays) in old.map(|row| (row, false)).into_iter().chain(new.map(|row| (row, true))) {
                let partition = (name.clone(), text(&row[&schema.keys[0]]["S"]).to_owned());
                let lag = world.between(0..=if world.injects(Fault::IndexLag) { LONGEST_FAULT } else { 30 });
                let shows = self.latest.entry((partition.clone(), key_of(&row))).or_default();
                *shows = (world.now() + lag).max(*shows);
                let change = (partition, schema.position(&row), stays.then_some(row));
                self.lagging.entry(*shows).or_default().push(change);
            }
        }
    }

    fn catch_up(&mut self, now: Millis) {
        for (partition, position, row) in
            self.lagging.extract_if(..=now, |_, _| true).flat_map(|(_, due)| due)
        {
            let rows = self.rows.entry(partition).or_default();
            match row {
                Some(row) => rows.insert(position, row),
                None => rows.remove(&position),
            };
        }
    }

    /// Answers the one form of query that the store sends, and panics on what DynamoDB would refuse.
    pub fn query(&mut self, world: &World, request: &Value) -> Value {
        self.catch_up(world.now());
        let name = text(&request["IndexName"]);
        let values = &request["ExpressionAttributeValues"];
        let schema = &self.schemas[name];
        let form = format!("{} = :partition AND {} BETWEEN :from AND :to", schema.keys[0], schema.keys[1]);
        assert_eq!(request["KeyConditionExpression"], form);
        assert!(request.get("FilterExpression").is_none() && request["ConsistentRead"] != true);
        let range = sortable(&values[":from"])..=sortable(&values[":to"]);
        let start = request.get("ExclusiveStartKey");
        let after = start.map(|start| schema.position(start));
        let mut limit = request["Limit"].as_i64().unwrap();
        assert!(
            limit > 0 && !range.is_empty() && after.as_ref().is_none_or(|after| range.contains(&after.0))
        );

        let forward = request["ScanIndexForward"] != false;
        if world.injects(Fault::EmptyPage) {
            let (bound, edge) = if forward { (":from", " ") } else { (":to", "~") };
            let before_all = json!({
                &schema.keys[0]: values[":partition"], &schema.keys[1]: values[bound],
                "pk": {"S": edge}, "sk": {"S": edge},
            });
            return json!({"Items": [], "LastEvaluatedKey": start.unwrap_or(&before_all)});
        }
        let partition = (name.to_owned(), text(&values[":partition"]["S"]).to_owned());
        let is_wanted = |position: &Position| {
            range.contains(&position.0)
                && after
                    .as_ref()
                    .is_none_or(|after| if forward { position > after } else { position < after })
        };
        let stored = self.rows.get(&partition).into_iter().flatten();
        let mut rows: Vec<_> =
            stored.filter(|(position, _)| is_wanted(position)).map(|(_, row)| row).collect();
        if !forward {
            rows.reverse();
        }
        if !rows.is_empty() && world.injects(Fault::ShortPage) {
            limit = world.between(1..=limit.min(rows.len() as i64));
        }
        rows.truncate(limit as usize);
        let mut answer =
            if request["Select"] == "COUNT" { json!({"Count": rows.len()}) } else { json!({"Items": rows}) };
        if let Some(last) = rows.last().filter(|_| rows.len() == limit as usize) {
            answer["LastEvaluatedKey"] = only(last, &schema.keys);
        }
        answer
    }
}
