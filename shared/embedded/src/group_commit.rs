//! Applying concurrent writes in one commit, as they mostly touch the same pages.

use dynoxide::Item;
use dynoxide::actions::transact_write_items::{TransactPut, TransactWriteItem};
use serde::Deserialize;

use crate::database::{Database, WireResponse};

const ACTIONS_IN_A_TRANSACTION: usize = 100;

/// A request's `X-Amz-Target` header, and its body.
pub(crate) type WireRequest<'a> = (&'a str, &'a [u8]);

/// A `PutItem` that returns no values, and so means the same inside a transaction.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct PlainPut {
    table_name: String,
    item: Item,
    condition_expression: Option<String>,
    expression_attribute_values: Option<Item>,
}

/// A transaction that returns no values. Its token is of no use, as the client of a database on disk never repeats a request.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct PlainTransaction {
    transact_items: Vec<TransactWriteItem>,
    #[serde(rename = "ClientRequestToken")]
    _token: Option<String>,
}

pub(crate) fn can_share_a_commit(target: &str) -> bool {
    target.ends_with("PutItem") || target.ends_with("TransactWriteItems")
}

fn actions_of((target, body): WireRequest<'_>) -> Option<Vec<TransactWriteItem>> {
    if !target.ends_with("PutItem") {
        return Some(serde_json::from_slice::<PlainTransaction>(body).ok()?.transact_items);
    }
    let PlainPut { table_name, item, condition_expression, expression_attribute_values } =
        serde_json::from_slice(body).ok()?;
    let put = TransactPut {
        table_name,
        item,
        condition_expression,
        expression_attribute_values,
        ..Default::default()
    };
    Some(vec![TransactWriteItem { put: Some(put), ..Default::default() }])
}

impl Database {
    /// Answers writes that waited together. If any in a group would fail, none is applied, and each is then tried by itself.
    pub(crate) fn write_all(&self, requests: &[WireRequest<'_>]) -> Vec<WireResponse> {
        if let [(target, body)] = requests {
            return vec![self.handle(target, body)];
        }
        let mut responses = Vec::new();
        let mut rest = requests.iter().map(|request| (request, actions_of(*request))).peekable();
        while let Some((first, actions)) = rest.next() {
            let mut group = vec![first];
            let is_applied = actions.is_some_and(|mut actions| {
                let fits = |more: &Option<Vec<_>>, so_far: usize| {
                    more.as_ref().is_some_and(|more| so_far + more.len() <= ACTIONS_IN_A_TRANSACTION)
                };
                while let Some((request, more)) = rest.next_if(|(_, more)| fits(more, actions.len())) {
                    group.push(request);
                    actions.extend(more.into_iter().flatten());
                }
                self.commit_together(actions)
            });
            let answer = |(target, body): &WireRequest<'_>| match is_applied {
                true => (200, b"{}".to_vec()),
                false => self.handle(target, body),
            };
            responses.extend(group.into_iter().map(answer));
        }
        responses
    }
}
