//! Thresholds. A report replaces `doc` without reading it, which makes it one cheap write. So whatever must
//! outlive a report, in this release or a later one, belongs in an attribute of its own.

use aws_sdk_dynamodb::operation::update_item::UpdateItemError;
use aws_sdk_dynamodb::types::{AttributeValue, ReturnValue, ReturnValuesOnConditionCheckFailure};
use ringback_core::events::{MAX_REPORT_LEAD, Threshold};
use ringback_core::id::{AccountId, Token};
use ringback_core::stored::Format;
use ringback_core::time::PreciseInstant;

use super::account_partition;
use crate::item::{Item, document, flag_of, number, number_of, string};
use crate::listing::{Index, IndexRow};
use crate::{DuePartition, Key, ListQuery, Record, Store, StoreError, Stored};

impl Record for Threshold {
    fn key(&self) -> Key {
        Key::threshold(&self.account, &self.subject)
    }

    fn index_rows(&self) -> Vec<IndexRow> {
        vec![
            account_partition(Index::List, &self.account, "thresholds")
                .row(&self.key(), self.subject.to_string()),
        ]
    }

    fn write_attributes(&self, item: &mut Item) {
        item.insert("alerting".to_owned(), AttributeValue::Bool(self.alerting));
        item.extend(self.report.as_of.map(|at| ("asOf".to_owned(), number(at.micros()))));
    }

    fn take_attributes(&mut self, item: &mut Item) {
        self.alerting = flag_of(item, "alerting");
        self.report.as_of = number_of(item, "asOf").map(PreciseInstant::from_micros);
        item.remove("alerting");
        item.remove("asOf");
    }
}

impl ListQuery {
    pub fn thresholds(account: &AccountId) -> Self {
        Self::of(account_partition(Index::List, account, "thresholds"))
    }
}

impl Store {
    /// Stores a report for the next tick to evaluate, and returns the threshold as it is stored afterwards. Nothing
    /// is written if a later report is there, or if the item is in a format that this release does not handle.
    pub async fn report(
        &self,
        threshold: &Threshold,
        revision: Token,
    ) -> Result<Stored<Threshold>, StoreError> {
        let key = threshold.key();
        let mut set = Item::from([
            ("v".to_owned(), number(threshold.format().0)),
            ("rev".to_owned(), string(revision.0)),
            ("doc".to_owned(), document(threshold)?),
            ("duePk".to_owned(), string(DuePartition::unevaluated_for(&key).name())),
        ]);
        threshold.index_rows().into_iter().for_each(|row| row.write(&mut set));
        set.extend(threshold.report.as_of.map(|at| ("asOf".to_owned(), number(at.micros()))));
        let mut assignments: Vec<_> = set.keys().map(|name| format!("{name} = :{name}")).collect();
        assignments.sort();
        let mut condition = "(attribute_not_exists(v) OR v <= :newest)".to_owned();
        if threshold.report.as_of.is_some() {
            // An older release accepted reports from the far future. One of those must not block all later ones.
            condition.push_str(" AND (attribute_not_exists(asOf) OR asOf <= :asOf OR asOf > :latest)");
            set.insert("latest".to_owned(), number((threshold.reported_at + MAX_REPORT_LEAD).micros()));
        }
        let request = self
            .client
            .update_item()
            .table_name(&*self.table)
            .set_key(Some(key.to_item()))
            // While it stays unevaluated its due row does not move, so further reports cost no index write.
            .update_expression(format!("SET {}, dueAt = if_not_exists(dueAt, :now)", assignments.join(", ")))
            .condition_expression(condition)
            .set_expression_attribute_values(Some(
                set.into_iter().map(|(name, value)| (format!(":{name}"), value)).collect(),
            ))
            .expression_attribute_values(":now", number(threshold.reported_at.instant().millis()))
            .expression_attribute_values(":newest", number(Format::NEWEST.0))
            .return_values(ReturnValue::AllNew)
            .return_values_on_condition_check_failure(ReturnValuesOnConditionCheckFailure::AllOld);
        let item = match self.send(|| request.send()).await {
            Ok(output) => output.attributes,
            Err(error) => match error.as_service_error() {
                Some(UpdateItemError::ConditionalCheckFailedException(failed)) => failed.item.clone(),
                _ => return Err(error.into()),
            },
        };
        Stored::decode(item.unwrap_or_default())
    }
}
