//! When each kind of rule fires, from its fields on the wire through to a series' occurrences.
#![allow(clippy::panic, clippy::unwrap_used)]

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use ringback_contract::fields::{BodyError, FieldErrors, from_body};
use ringback_contract::jobs::requests::NewJob;
use ringback_contract::jobs::timing::SchedulePreview;
use ringback_core::id::{AccountId, Entropy, IdSequence};
use ringback_core::jobs::schedule::{Timing, Zone};
use ringback_core::jobs::{Job, JobBuilder, JobSpec, Series};
use ringback_core::time::{HOUR, Instant, MINUTE, PreciseInstant};
use ringback_core::vault::DataKey;
use serde_json::{Value, json};

struct Zeros;

impl Entropy for Zeros {
    fn fill(&self, bytes: &mut [u8]) {
        bytes.fill(0);
    }
}

fn at(text: &str) -> Instant {
    PreciseInstant::parse(text).unwrap().instant()
}

fn timestamp(at: Instant) -> Timestamp {
    Timestamp::from_millisecond(at.millis()).unwrap()
}

fn rome() -> Zone {
    Zone::parse("Europe/Rome").unwrap()
}

/// The preview of `timing`, or the field at fault.
fn preview(timing: &Value) -> Result<Vec<Instant>, String> {
    let preview = match from_body::<SchedulePreview>(timing.to_string().as_bytes()) {
        Ok(request) => {
            let count = request.count();
            Timing::from(request.timing)
                .preview(count, at("2027-01-01T00:00Z"), &rome())
                .map_err(FieldErrors::from)
        }
        Err(BodyError::Invalid(errors)) => Err(errors),
        Err(unreadable) => panic!("{unreadable:?}"),
    };
    preview.map(|preview| preview.instants).map_err(|errors| errors.0[0].field.clone())
}

/// Instants are in 2027, in UTC.
#[track_caller]
fn assert_fires(mut timing: Value, from: &str, expected: &[&str]) {
    let in_2027 = |text: &str| at(&format!("2027-{text}Z"));
    timing["fireAtUtc"] = in_2027(from).to_string().into();
    timing["count"] = expected.len().into();
    let written = |all: Vec<Instant>| all.iter().map(Instant::to_string).collect::<Vec<_>>();
    assert_eq!(
        written(preview(&timing).unwrap()),
        written(expected.iter().map(|text| in_2027(text)).collect())
    );
}

fn daily(time: &str, zone: &str) -> Value {
    json!({"scheduleTimes": [time], "timeZone": zone})
}

fn cron(text: &str, zone: &str) -> Value {
    json!({"cron": text, "timeZone": zone})
}

/// A series and its first occurrence, created at `now`.
fn start(timing: &Value, now: Instant) -> (Series, Job) {
    let mut body = timing.clone();
    body["callbackUrl"] = "https://a.test/".into();
    let spec = JobSpec::from(from_body::<NewJob>(body.to_string().as_bytes()).unwrap());
    let key = "key".into();
    let vault = DataKey::generate(&key, &Zeros).unlock(&key, None, &Zeros).unwrap().0;
    let mut ids = IdSequence::new(now, &Zeros);
    let builder = JobBuilder {
        id: ids.take(),
        series_id: ids.take(),
        account: AccountId::default(),
        request: spec.seal(&AccountId::default(), &Default::default(), None, &vault, &Zeros),
        plan: spec.plan(now, &rome()).unwrap(),
        timer: None,
    };
    let (first, series) = builder.build();
    (series.unwrap(), first)
}

#[test]
fn a_time_that_the_clocks_skip_fires_once_at_the_end_of_the_gap() {
    assert_fires(
        daily("02:30", "Europe/Zurich"),
        "03-27T00:00",
        &["03-27T01:30", "03-28T01:00", "03-29T00:30"],
    );
    assert_fires(
        cron("30 2 * * *", "Europe/Zurich"),
        "03-27T00:00",
        &["03-27T01:30", "03-28T01:00", "03-29T00:30"],
    );
    assert_fires(
        json!({"scheduleTimes": ["02:15", "02:30"]}),
        "03-28T00:00",
        &["03-28T01:00", "03-29T00:15"],
    );
    let sundays =
        json!({"scheduleTimes": ["00:00"], "scheduleDaysOfWeek": [0], "timeZone": "America/Santiago"});
    assert_fires(sundays, "08-28T00:00", &["08-29T04:00", "09-05T04:00", "09-12T03:00"]);
}

#[test]
fn a_time_that_the_clocks_repeat_fires_at_the_first() {
    assert_fires(
        daily("02:00", "Europe/Berlin"),
        "10-29T12:00",
        &["10-30T00:00", "10-31T00:00", "11-01T01:00"],
    );
    assert_fires(cron("30 2,14 * * *", "Europe/Berlin"), "10-31T00:00", &["10-31T00:30", "10-31T13:30"]);
    assert_fires(daily("02:30", "Europe/Berlin"), "10-31T01:10", &["11-01T01:30"]);
}

#[test]
fn a_wall_time_keeps_its_place_on_the_clock() {
    assert_fires(daily("10:00", "America/Chicago"), "03-13T00:00", &["03-13T16:00", "03-14T15:00"]);
    for (zone, time) in [("Europe/Kyiv", "07:00"), ("Asia/Calcutta", "03:30"), ("europe/rome", "08:00")] {
        assert_fires(daily("09:00", zone), "01-15T00:00", &[&format!("01-15T{time}")]);
    }
}

#[test]
fn the_zone_database_knows_that_vancouver_stopped_changing_its_clocks() {
    assert_fires(daily("09:00", "America/Vancouver"), "01-15T00:00", &["01-15T16:00"]);
}

#[test]
fn a_repeating_cron_follows_the_real_clock() {
    let half_hours = ["10-31T00:00", "10-31T00:30", "10-31T01:00", "10-31T01:30", "10-31T02:00"];
    assert_fires(cron("*/30 * * * *", "Europe/London"), "10-30T23:45", &half_hours);
    assert_fires(
        cron("@hourly", "Europe/London"),
        "10-30T23:45",
        &["10-31T00:00", "10-31T01:00", "10-31T02:00"],
    );
    assert_fires(cron("*/30 1 * * *", "Europe/London"), "03-27T01:15", &["03-27T01:30", "03-29T00:00"]);
}

#[test]
fn cron_has_names_steps_last_days_and_either_kind_of_day() {
    assert_fires(cron("0 6 1 * 2", "UTC"), "03-29T00:00", &["03-30T06:00", "04-01T06:00", "04-06T06:00"]);
    assert_fires(cron(" 0/10  9 * jan Mon-FRI ", "UTC"), "01-02T00:00", &["01-04T09:00", "01-04T09:10"]);
    assert_fires(cron("0 0 L * *", "UTC"), "02-01T00:00", &["02-28T00:00", "03-31T00:00"]);
    assert_fires(cron("0 0 * * 5#2", "UTC"), "01-01T00:00", &["01-08T00:00", "02-12T00:00"]);
    assert_fires(cron("0 0 * * 7", "UTC"), "01-01T00:00", &["01-03T00:00"]);
    assert_eq!(preview(&cron("0 0 29 2 *", "UTC")).unwrap()[0], at("2028-02-29T00:00Z"));
}

#[test]
fn times_are_read_as_people_write_them() {
    assert_fires(
        json!({"scheduleTimes": ["15:00", "9:05", "09:05:00"]}),
        "01-01T00:00",
        &["01-01T08:05", "01-01T14:00", "01-02T08:05"],
    );
}

#[test]
fn a_rule_that_is_contradictory_or_can_never_fire_is_refused_by_field() {
    for (timing, field) in [
        (cron("0 0 30 2 *", "UTC"), "cron"),
        (cron("* 2 * 3 0L", "Europe/Rome"), "cron"),
        (cron("0 0 0 * * *", "UTC"), "cron"),
        (cron("*/0 * * * *", "UTC"), "cron"),
        (cron("@reboot", "UTC"), "cron"),
        (cron("0 0 * * *", "Etc/Unknown"), "timeZone"),
        (json!({"cron": "0 0 * * *"}), "timeZone"),
        (json!({"recurrenceSeconds": 59}), "recurrenceSeconds"),
        (json!({"recurrenceSeconds": 60, "scheduleTimes": ["09:00"]}), "scheduleTimes"),
        (json!({"recurrenceSeconds": 60, "timeZone": "UTC"}), "timeZone"),
        (
            json!({"recurrenceSeconds": 60, "delaySeconds": 60, "endAtUtc": "2027-01-01T00:00:59Z"}),
            "endAtUtc",
        ),
        (json!({"recurrenceSeconds": 60, "maxOccurrences": 0}), "maxOccurrences"),
        (json!({"scheduleDaysOfWeek": [1]}), "scheduleDaysOfWeek"),
        (json!({"scheduleTimes": ["09:00"], "scheduleDaysOfWeek": [7]}), "scheduleDaysOfWeek[0]"),
        (json!({"scheduleTimes": []}), "scheduleTimes"),
        (json!({"scheduleTimes": ["09:00", "24:00"]}), "scheduleTimes[1]"),
        (json!({"scheduleTimes": ["09:00:30"]}), "scheduleTimes[0]"),
        (json!({"scheduleTimes": ["9:5"]}), "scheduleTimes[0]"),
        (json!({"maxOccurrences": 2}), "maxOccurrences"),
        (json!({"fireAtUtc": "2038-01-01T00:00Z"}), "fireAtUtc"),
    ] {
        assert_eq!(preview(&timing), Err(field.to_owned()), "{timing}");
    }
}

#[test]
fn a_series_keeps_to_its_end() {
    assert_eq!(preview(&json!({"recurrenceSeconds": 60, "maxOccurrences": 3})).unwrap().len(), 3);
    assert_eq!(preview(&json!({"recurrenceSeconds": 60, "endAtUtc": "2027-01-01T00:01Z"})).unwrap().len(), 2);
}

#[test]
fn an_outage_gives_one_late_call_and_no_drift() {
    let (mut series, first) = start(&json!({"recurrenceSeconds": 86_400}), at("2027-01-10T23:55Z"));
    assert_eq!(
        series.advance(&first, first.id, at("2027-01-11T00:05Z")).unwrap().fire_at(),
        at("2027-01-11T23:55Z")
    );

    let (mut series, first) = start(&json!({"recurrenceSeconds": 60}), at("2027-01-10T12:00Z"));
    assert_eq!(
        series.advance(&first, first.id, at("2027-01-10T12:10:30Z")).unwrap().fire_at(),
        at("2027-01-10T12:11Z")
    );
}

#[test]
fn a_settling_clock_that_runs_behind_does_not_give_the_same_slot_again() {
    let (mut series, first) = start(&daily("15:30", "UTC"), at("2027-01-10T00:00Z"));
    let next = series.advance(&first, first.id, at("2027-01-10T15:29:59.999Z")).unwrap();
    assert_eq!(next.fire_at(), at("2027-01-11T15:30Z"));
}

/// Watches the zone's clock minute by minute. `wanted` is minutes of the day.
fn by_watching(
    zone: &TimeZone,
    wanted: &BTreeSet<i64>,
    real_clock: bool,
    from: Instant,
    to: Instant,
) -> Vec<Instant> {
    let reading = |at: Instant| (at.seconds() + i64::from(zone.to_offset(timestamp(at)).seconds())) / 60;
    let mut highest = reading(from - MINUTE);
    let minutes = std::iter::successors(Some(from), |at| Some(*at + MINUTE)).take_while(|at| *at < to);
    let fires = |at: &Instant| {
        let now = reading(*at);
        let first_unseen = if real_clock { now } else { highest + 1 };
        highest = highest.max(now);
        (first_unseen..=now).any(|minute| wanted.contains(&(minute % 1440)))
    };
    minutes.filter(fires).collect()
}

#[test]
fn in_every_zone_no_occurrence_is_doubled_or_lost_across_a_clock_change_and_the_preview_is_what_fires() {
    let database = TimeZoneDatabase::bundled();
    let zones: Vec<_> = database.available().map(|name| database.get(name.as_str()).unwrap()).collect();
    assert!(zones.len() > 500);
    // Clocks change in the small hours, so the times lean that way.
    let hours = prop::collection::btree_set(prop_oneof![0..4_i64, 0..24_i64], 1..4);
    let rules = (hours, prop::sample::select(vec![0, 15, 30, 45]), 0..3, 0..4_usize);
    for (seed, zone) in (0..).zip(zones) {
        let config = Config {
            cases: 6,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&rules, |(hours, minute, kind, nth)| {
            let change = zone.following(timestamp(at("2027-01-02T00:00Z"))).nth(nth);
            let from = change.map_or(at("2027-06-01T00:00Z"), |change| change.timestamp().into()) - HOUR * 24;
            let name = zone.iana_name().unwrap_or("UTC");
            let list = hours.iter().map(i64::to_string).collect::<Vec<_>>().join(",");
            let times: Vec<_> = hours.iter().map(|hour| format!("{hour}:{minute:02}")).collect();
            let (mut timing, minutes) = match kind {
                0 => (json!({"scheduleTimes": times, "timeZone": name}), vec![minute]),
                1 => (cron(&format!("{minute} {list} * * *"), name), vec![minute]),
                _ => (cron(&format!("*/30 {list} * * *"), name), vec![0, 30]),
            };
            timing["fireAtUtc"] = from.to_string().into();
            timing["endAtUtc"] = (from + HOUR * 52 - MINUTE).to_string().into();
            let wanted =
                hours.iter().flat_map(|hour| minutes.iter().map(move |minute| hour * 60 + minute)).collect();
            let expected = by_watching(&zone, &wanted, kind == 2, from, from + HOUR * 52);

            let (mut series, first) = start(&timing, at("2027-01-01T00:00Z"));
            let next = |job: &Job| series.advance(job, job.id, job.fire_at() + Duration::from_millis(250));
            let fired: Vec<_> = std::iter::successors(Some(first), next).map(|job| job.fire_at()).collect();
            timing["count"] = 100.into();
            prop_assert!(fired.is_sorted_by(|a, b| a < b));
            prop_assert_eq!(&fired, &expected, "{}", timing);
            prop_assert_eq!(fired, preview(&timing).unwrap());
            Ok(())
        });
        outcome.unwrap();
    }
}
