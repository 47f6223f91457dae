//! Recognizes the requests that can go straight to SQLite. Parsing gives `None` for all others, which includes any that
//! comes near one of DynamoDB's limits or has a field that is not named here.

use std::collections::{BTreeMap, BTreeSet};

use dynoxide::AttributeValue;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::TABLE;

/// An item's JSON is longer than the size that DynamoDB counts, so these are within its limits.
const MAX_BODY_BYTES: usize = 4_000_000;
const MAX_ITEM_BYTES: usize = 400_000;
const MAX_ITEMS: usize = 100;
const MAX_KEY_BYTES: usize = 1024;

/// A request's `X-Amz-Target` header, and its body.
pub(crate) type WireRequest<'a> = (&'a str, &'a [u8]);

/// An item or a key, with each value left as JSON.
pub(super) type Attributes<'a> = BTreeMap<&'a str, &'a RawValue>;

/// A value that can be part of a key.
#[derive(Deserialize, PartialEq)]
pub(super) enum Scalar {
    S(String),
    N(String),
}

impl Scalar {
    pub fn of(attributes: &Attributes<'_>, name: &str) -> Option<Self> {
        serde_json::from_str(attributes.get(name)?.get()).ok()
    }

    /// The form that it has in dynoxide's key columns.
    pub fn into_column(self) -> Option<String> {
        let value = match self {
            Self::S(text) if (1..=MAX_KEY_BYTES).contains(&text.len()) => AttributeValue::S(text),
            Self::N(digits) if digits.parse::<i64>().is_ok() => AttributeValue::N(digits),
            _ => return None,
        };
        value.to_key_string()
    }
}

/// An item's key, as it is in dynoxide's columns.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RowKey {
    pub pk: String,
    pub sk: String,
}

impl RowKey {
    pub fn of_item(item: &Attributes<'_>) -> Option<Self> {
        let column = |name| Scalar::of(item, name).filter(|key| matches!(key, Scalar::S(_)))?.into_column();
        Some(Self { pk: column("pk")?, sk: column("sk")? })
    }

    fn parse(key: &Attributes<'_>) -> Option<Self> {
        Self::of_item(key).filter(|_| key.len() == 2)
    }
}

fn is_valid_batch<'a>(keys: impl ExactSizeIterator<Item = &'a RowKey>) -> bool {
    let count = keys.len();
    (1..=MAX_ITEMS).contains(&count) && keys.collect::<BTreeSet<_>>().len() == count
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct GetItem<'a> {
    table_name: &'a str,
    #[serde(borrow)]
    key: Attributes<'a>,
    #[serde(rename = "ConsistentRead")]
    _always_consistent: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct BatchGetItem<'a> {
    #[serde(borrow)]
    request_items: BTreeMap<&'a str, Keys<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Keys<'a> {
    #[serde(borrow)]
    keys: Vec<Attributes<'a>>,
    #[serde(rename = "ConsistentRead")]
    _always_consistent: Option<bool>,
}

pub(super) enum Read<'a> {
    One(RowKey),
    Batch(Vec<RowKey>),
    /// Its body, which only the indexes can make sense of.
    Query(&'a [u8]),
}

impl<'a> Read<'a> {
    pub fn parse((target, body): WireRequest<'a>) -> Option<Self> {
        match target.rsplit('.').next()? {
            "GetItem" => {
                let request: GetItem = serde_json::from_slice(body).ok()?;
                RowKey::parse(&request.key).filter(|_| request.table_name == TABLE).map(Self::One)
            }
            "BatchGetItem" => {
                let tables = serde_json::from_slice::<BatchGetItem>(body).ok()?.request_items;
                let keys = &tables.get(TABLE).filter(|_| tables.len() == 1)?.keys;
                let keys: Vec<_> = keys.iter().map(RowKey::parse).collect::<Option<_>>()?;
                is_valid_batch(keys.iter()).then_some(Self::Batch(keys))
            }
            "Query" => Some(Self::Query(body)),
            _ => None,
        }
    }
}

/// A put, which has an item, or a delete, which has a key.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Action<'a> {
    table_name: &'a str,
    #[serde(borrow)]
    item: Option<Attributes<'a>>,
    #[serde(borrow)]
    key: Option<Attributes<'a>>,
    condition_expression: Option<&'a str>,
    #[serde(default, borrow)]
    expression_attribute_values: BTreeMap<&'a str, Scalar>,
}

#[derive(Deserialize)]
enum TransactItem<'a> {
    Put(#[serde(borrow)] Action<'a>),
    Delete(#[serde(borrow)] Action<'a>),
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct TransactWriteItems<'a> {
    #[serde(borrow)]
    transact_items: Vec<TransactItem<'a>>,
    /// It is of no use, as the client of a database on disk never repeats a request.
    #[serde(rename = "ClientRequestToken")]
    _token: Option<IgnoredAny>,
}

/// What must be in an item's place for a write to be applied.
pub(super) enum Condition {
    Anything,
    Revision { one_of: Vec<Scalar>, or_no_item: bool },
}

impl Condition {
    /// Knows the expressions that `ringback_store` writes.
    fn parse(expression: Option<&str>, values: BTreeMap<&str, Scalar>) -> Option<Self> {
        let (names, or_no_item): (&[&str], _) = match expression {
            None => return values.is_empty().then_some(Self::Anything),
            Some("attribute_not_exists(pk) OR rev = :own") => (&[":own"], true),
            Some("rev = :read OR rev = :own") => (&[":own", ":read"], false),
            Some("rev = :read") => (&[":read"], false),
            Some(_) => return None,
        };
        values.keys().eq(names).then(|| Self::Revision { one_of: values.into_values().collect(), or_no_item })
    }

    pub fn holds_for(&self, stored: Option<&Attributes<'_>>) -> bool {
        match (self, stored) {
            (Self::Anything, _) => true,
            (Self::Revision { or_no_item, .. }, None) => *or_no_item,
            (Self::Revision { one_of, .. }, Some(item)) => {
                Scalar::of(item, "rev").is_some_and(|revision| one_of.contains(&revision))
            }
        }
    }
}

pub(super) struct NewItem<'a> {
    pub json: String,
    pub attributes: Attributes<'a>,
}

pub(super) struct Write<'a> {
    pub key: RowKey,
    pub condition: Condition,
    /// There is none if the item is to be deleted.
    pub item: Option<NewItem<'a>>,
}

impl<'a> Write<'a> {
    pub fn deletion(key: RowKey) -> Self {
        Self { key, condition: Condition::Anything, item: None }
    }

    /// The writes of a request, which happen together or not at all.
    pub fn parse((target, body): WireRequest<'a>) -> Option<Vec<Self>> {
        let body = Some(body).filter(|body| body.len() <= MAX_BODY_BYTES)?;
        let actions = match target.rsplit('.').next()? {
            "PutItem" => vec![TransactItem::Put(serde_json::from_slice(body).ok()?)],
            "DeleteItem" => vec![TransactItem::Delete(serde_json::from_slice(body).ok()?)],
            "TransactWriteItems" => serde_json::from_slice::<TransactWriteItems>(body).ok()?.transact_items,
            _ => return None,
        };
        let writes: Vec<_> = actions.into_iter().map(Self::from_action).collect::<Option<_>>()?;
        is_valid_batch(writes.iter().map(|write| &write.key)).then_some(writes)
    }

    fn from_action(action: TransactItem<'a>) -> Option<Self> {
        let (key, item, action) = match action {
            TransactItem::Put(mut put) => {
                let attributes = put.item.take()?;
                let json =
                    serde_json::to_string(&attributes).ok().filter(|json| json.len() <= MAX_ITEM_BYTES)?;
                (RowKey::of_item(&attributes)?, Some(NewItem { json, attributes }), put)
            }
            TransactItem::Delete(delete) => (RowKey::parse(delete.key.as_ref()?)?, None, delete),
        };
        let condition = Condition::parse(action.condition_expression, action.expression_attribute_values)?;
        (action.table_name == TABLE).then_some(Self { key, condition, item })
    }
}
