//! Items as DynamoDB's wire format has them, and how DynamoDB measures them.

use super::Value;

/// The partition and sort attributes of each index.
const INDEXES: [(&str, &str); 4] =
    [("duePk", "dueAt"), ("listPk", "listSk"), ("groupPk", "groupSk"), ("labelPk", "labelSk")];

/// An item's row in one index.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The name of the index's partition attribute.
    pub index: &'static str,
    pub partition: String,
    pub position: String,
}

/// The text of a string or a number, or the base64 of binary data.
pub fn scalar(attribute: &Value) -> &str {
    ["S", "N", "B"].iter().find_map(|kind| attribute[kind].as_str()).unwrap_or_default()
}

pub fn rows_of(item: &Value) -> Vec<Row> {
    let row = |(index, position): &(&'static str, &str)| {
        let partition = scalar(item.get(index)?).to_owned();
        Some(Row { index, partition, position: scalar(&item[position]).to_owned() })
    };
    INDEXES.iter().filter_map(row).collect()
}

/// The rows that a write removes or adds. Each takes one write unit.
pub fn changed_rows<'a>(old: &'a [Row], new: &'a [Row]) -> impl Iterator<Item = &'a Row> {
    old.iter().chain(new).filter(|row| old.contains(row) != new.contains(row))
}

pub fn item_bytes(item: &Value) -> usize {
    let bytes = |value: &Value| scalar(value).len() * if value["B"].is_string() { 3 } else { 4 } / 4;
    item.as_object().unwrap().iter().map(|(name, value)| name.len() + bytes(value)).sum()
}

/// The puts, updates and deletes of a write.
pub fn actions(request: &Value) -> Vec<&Value> {
    match request["TransactItems"].as_array() {
        Some(items) => items.iter().flat_map(|item| item.as_object().unwrap().values()).collect(),
        None => vec![request],
    }
}

/// The partition key and the sort key of the item that an action writes.
pub fn written_key(action: &Value) -> (String, String) {
    let item = action.get("Item").unwrap_or(&action["Key"]);
    (scalar(&item["pk"]).to_owned(), scalar(&item["sk"]).to_owned())
}

/// The units that one action of `request` takes from the table itself, even if its condition fails.
pub fn table_units(request: &Value, action: &Value) -> f64 {
    let kilobytes = action.get("Item").map_or(1, |item| item_bytes(item).div_ceil(1024));
    kilobytes as f64 * if request["TransactItems"].is_array() { 2.0 } else { 1.0 }
}
