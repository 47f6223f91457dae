//! Histories: an item of counters for each owner, shard and hour.
//!
//! Writers add to the counters without reading them, so they never contend. An addition that was sent twice would count
//! twice, so unlike every other write it is not repeated when its answer is lost.

use std::ops::Range;

use aws_sdk_dynamodb::Config;
use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::types::AttributeValue;
use futures::future::try_join_all;
use ringback_core::stats::{Counter, HistoryOwner, Tally, retained_until};
use ringback_core::stored::Format;
use ringback_core::time::Instant;

use crate::item::{Item, check_format, number, number_of, text_of, unreadable};
use crate::{Key, Store, StoreError, TTL_ATTRIBUTE, skip_unreadable};

/// This is part of the stored format.
pub const HISTORY_SHARDS: u8 = 8;
const HOUR_PREFIX: &str = "hour#";

/// The stored names of the counters. A bucket of lateness is named by its upper bound, after [`LATENESS_PREFIX`].
const ATTRIBUTES: [(Counter, &str); 6] = [
    (Counter::JobsDone, "jobsDone"),
    (Counter::JobsDeadLettered, "jobsDead"),
    (Counter::EventsDelivered, "eventsDelivered"),
    (Counter::EventsFailed, "eventsFailed"),
    (Counter::AttemptsAccepted, "attemptsAccepted"),
    (Counter::AttemptsFailed, "attemptsFailed"),
];
const LATENESS_PREFIX: &str = "ms";

#[derive(Debug, thiserror::Error)]
pub enum TallyError {
    /// Nothing was added, so it is safe to try again.
    #[error(transparent)]
    Refused(StoreError),
    /// It may have been added.
    #[error(transparent)]
    InDoubt(StoreError),
}

fn attribute_of(counter: Counter) -> Option<String> {
    match counter {
        Counter::LateBy(millis) => Some(format!("{LATENESS_PREFIX}{millis}")),
        _ => ATTRIBUTES.iter().find(|(known, _)| *known == counter).map(|(_, name)| (*name).to_owned()),
    }
}

fn counter_of(attribute: &str) -> Option<Counter> {
    let named = ATTRIBUTES.iter().find(|(_, name)| *name == attribute).map(|(counter, _)| *counter);
    named.or_else(|| attribute.strip_prefix(LATENESS_PREFIX)?.parse().ok().map(Counter::LateBy))
}

/// The number is padded, so that the hours sort by it.
fn sort_key(hour: Instant) -> String {
    format!("{HOUR_PREFIX}{:015}", hour.millis())
}

fn decode(item: &Item) -> Result<(Instant, Tally), StoreError> {
    check_format(item)?;
    let hour = text_of(item, "sk").and_then(|sk| sk.strip_prefix(HOUR_PREFIX)?.parse().ok());
    let hour = hour.ok_or_else(|| unreadable(item, "it names no hour"))?;
    let mut tally = Tally::default();
    tally.extend(
        item.keys().filter_map(|name| Some((counter_of(name)?, number_of(item, name)?.try_into().ok()?))),
    );
    Ok((Instant::from_millis(hour), tally))
}

impl Key {
    /// The keys that all of a history is stored under.
    pub fn history_shards(owner: &HistoryOwner) -> impl Iterator<Item = Self> {
        (0..HISTORY_SHARDS).map(|shard| Self::history(owner, shard))
    }
}

impl Store {
    /// Adds to the counters of the hour that starts at `hour`. `tally` must not be empty.
    pub async fn add_tally(
        &self,
        owner: &HistoryOwner,
        shard: u8,
        hour: Instant,
        tally: &Tally,
    ) -> Result<(), TallyError> {
        let key = Key { sk: sort_key(hour), ..Key::history(owner, shard) };
        let amounts: Vec<_> =
            tally.amounts().filter_map(|(counter, amount)| Some((attribute_of(counter)?, amount))).collect();
        let additions: Vec<_> = amounts.iter().map(|(name, _)| format!("{name} :{name}")).collect();
        let values =
            amounts.iter().map(|(name, amount)| (format!(":{name}"), AttributeValue::N(amount.to_string())));
        let request = self
            .client
            .update_item()
            .table_name(&*self.table)
            .set_key(Some(key.to_item()))
            .update_expression(format!(
                "SET v = if_not_exists(v, :v), #ttl = :ttl ADD {}",
                additions.join(", ")
            ))
            .expression_attribute_names("#ttl", TTL_ATTRIBUTE)
            .set_expression_attribute_values(Some(values.collect()))
            .expression_attribute_values(":v", number(Format::FIRST.0))
            .expression_attribute_values(":ttl", number(retained_until(hour).seconds()))
            .customize()
            .config_override(Config::builder().retry_config(RetryConfig::disabled()));
        self.send(|| request.send()).await.map(drop).map_err(|error| {
            let is_refused = error.raw_response().is_some_and(|response| response.status().is_client_error());
            if is_refused { TallyError::Refused(error.into()) } else { TallyError::InDoubt(error.into()) }
        })
    }

    /// The tallies of the hours that start within `hours`. An hour has one for each shard that was written to.
    pub async fn tallies(
        &self,
        owner: &HistoryOwner,
        hours: Range<Instant>,
    ) -> Result<Vec<(Instant, Tally)>, StoreError> {
        if hours.is_empty() {
            return Ok(Vec::new());
        }
        let last = &sort_key(hours.end.just_before());
        let read = |shard| async move {
            let first = Key { sk: sort_key(hours.start), ..Key::history(owner, shard) };
            let items = self.items_from(&first, last, usize::MAX).await?;
            items
                .iter()
                .filter_map(|item| skip_unreadable(decode(item)).transpose())
                .collect::<Result<Vec<_>, _>>()
        };
        Ok(try_join_all((0..HISTORY_SHARDS).map(read)).await?.into_iter().flatten().collect())
    }
}
