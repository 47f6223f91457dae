//! Thresholds: one event for each crossing.

use ringback_contract::events::thresholds::Spend;
use ringback_contract::fields::from_body;
use ringback_core::events::{Report, Subject, Threshold};
use ringback_core::id::{AccountId, SpenderId, Token};
use ringback_test_support::*;

use crate::events::endpoint;
use crate::results::received;

async fn balance(rig: &Rig, balance: &str) -> Value {
    rig.put("/thresholds/balance", json!({"balance": balance, "threshold": "20"})).await.is(200)
}

fn spend(usage: &str) -> Value {
    json!({"name": "Prod", "usage": usage, "spendLimit": "100", "thresholdPercent": 80})
}

async fn alerts(rig: &Rig) -> usize {
    rig.all("/events").await.len()
}

#[tokio::test(start_paused = true)]
async fn a_balance_alerts_once_on_entering_and_again_after_it_has_left() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    for (value, expected, state) in [
        ("20", 0, "armed"),
        ("19.9999999999", 1, "alerting"),
        ("-5", 1, "alerting"),
        ("20", 1, "armed"),
        ("0", 2, "alerting"),
    ] {
        let before = alerts(&rig).await;
        rig.tap.take_seen();
        assert_eq!(balance(&rig, value).await["judged"], false);
        assert_eq!(
            rig.tap.take_seen().iter().map(|(operation, _)| operation).collect::<Vec<_>>(),
            ["UpdateItem"]
        );
        assert_eq!(alerts(&rig).await, before);
        for _ in 0..2 {
            rig.advance(MINUTE).await;
        }
        assert_eq!(alerts(&rig).await, expected, "{value}");
        assert_has(
            &rig.all("/thresholds").await[0],
            json!({"kind": "balance", "state": state, "judged": true}),
        );
    }
    assert_eq!(
        received(&rig, "account.balance_low")[0],
        json!({"balance": "19.9999999999", "threshold": "20.0000000000", "currency": "USD"})
    );

    rig.delete("/thresholds/balance").await.is(200);
    rig.delete("/thresholds/balance").await.problem(404, "not_found");
    assert!(rig.all("/thresholds").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn spend_is_evaluated_exactly_at_28_digits_from_json_numbers() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    for (path, usage) in [
        ("keys/under", "989999999999999999.9999999999"),
        ("keys/at", "990000000000000000"),
        ("groups/at", "990000000000000000"),
    ] {
        let body = format!(
            r#"{{"name":"N","usage":{usage},"spendLimit":999999999999999999.9999999999,"thresholdPercent":99,"currency":"eur"}}"#
        );
        rig.send("PUT", &format!("/thresholds/{path}"), body).await.is(200);
    }
    rig.advance(MINUTE).await;
    for kind in ["key", "group"] {
        let expected = json!({
            format!("{kind}_id"): "at", format!("{kind}_name"): "N", "usage": "990000000000000000.0000000000",
            "spend_limit": "999999999999999999.9999999999", "threshold_percent": 99, "currency": "EUR",
        });
        assert_eq!(received(&rig, &format!("{kind}.spend_limit_threshold_reached")), [expected]);
    }
    for (usage, cause) in [
        ("0.00000000001", "10 fraction"),
        ("1000000000000000000", "18 whole"),
        ("1,5", "with a dot"),
        ("-1", "negative"),
    ] {
        rig.put("/thresholds/keys/k", spend(usage)).await.refuses("usage", cause);
    }
}

#[tokio::test(start_paused = true)]
async fn an_older_report_is_ignored_also_after_a_tick() {
    let rig = Rig::new();
    let report = async |usage, as_of: Value| {
        rig.put("/thresholds/keys/k", merged(spend(usage), json!({"asOfUtc": as_of}))).await.is(200)["usage"]
            .take()
    };
    report("1", json!("2027-01-01T10:00Z")).await;
    assert_eq!(report("2", Value::Null).await, "2.0000000000");
    rig.tick().await;
    assert_eq!(report("99", json!("2027-01-01T09:59:59.999Z")).await, "2.0000000000");
    assert_eq!(report("3", json!("2027-01-01T10:00Z")).await, "3.0000000000");
}

#[tokio::test(start_paused = true)]
async fn overlapping_ticks_or_a_crash_halfway_give_one_event_for_each_crossing() {
    for crashes in [false, true] {
        let rig = Rig::new();
        for key in 0..5 {
            rig.put(&format!("/thresholds/keys/{key}"), spend("80")).await.is(200);
        }
        if crashes {
            let _never_resumed = rig.tap.hold("TransactWriteItems");
            assert!(tokio::time::timeout(std::time::Duration::from_secs(55), rig.tick()).await.is_err());
            assert_eq!(alerts(&rig).await, 4);
        } else {
            rig.race(rig.tick(), "TransactWriteItems", rig.tick()).await;
        }
        rig.advance(MINUTE).await;
        assert_eq!(alerts(&rig).await, 5);
    }
}

#[tokio::test(start_paused = true)]
async fn a_report_that_races_the_tick_is_evaluated_on_the_next() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    balance(&rig, "400").await;
    rig.race(rig.tick(), "PutItem", balance(&rig, "4")).await;
    assert_eq!(alerts(&rig).await, 0);
    rig.advance(MINUTE).await;
    assert_eq!(column(&received(&rig, "account.balance_low"), "balance"), json!(["4.0000000000"]));
}

#[tokio::test(start_paused = true)]
async fn a_stream_of_reports_does_not_keep_a_crossing_from_its_alert() {
    let rig = Rig::new();
    endpoint(&rig, "main", json!({})).await;
    balance(&rig, "5").await;
    rig.race(rig.tick(), "TransactWriteItems", balance(&rig, "4")).await;
    rig.deliver().await;
    assert_eq!(column(&received(&rig, "account.balance_low"), "balance"), json!(["4.0000000000"]));
}

#[tokio::test(start_paused = true)]
async fn with_10_000_stored_and_10_changed_a_tick_reads_10() {
    let rig = Rig::new();
    let engine = &rig.worker.engine;
    let report = Report::from(from_body::<Spend>(spend("1").to_string().as_bytes()).unwrap());
    // Written as a tick leaves them, a hundred at a time, since reporting and evaluating each would be slow.
    for hundred in 0..100 {
        let mut writes =
            engine.store.new_writes(Token::new(&*engine.entropy), engine.now(), Default::default());
        for n in 0..100 {
            let subject = Subject::Key(SpenderId::parse(&format!("{hundred}-{n}")).unwrap());
            let account = AccountId::default();
            let reported_at = engine.clock.now();
            writes.create(Threshold::new(account, subject, report.clone(), reported_at)).unwrap();
        }
        engine.store.commit(writes, || engine.now()).await.unwrap();
    }
    // The requests, and the thresholds that they read as index rows and as items.
    let cost_of_a_tick = async || {
        rig.tap.take_seen();
        rig.tick().await;
        let seen = rig.tap.take_seen();
        let count = |pointer| {
            seen.iter().filter_map(|(_, answer)| answer.pointer(pointer)?.as_array()).flatten().count()
        };
        (seen.len(), count("/Items"), count("/Responses/ringback"))
    };
    cost_of_a_tick().await;
    rig.jump(MINUTE);
    let (idle, ..) = cost_of_a_tick().await;
    for n in 0..10 {
        rig.put(&format!("/thresholds/keys/{n}-7"), spend("2")).await.is(200);
    }
    rig.jump(MINUTE);
    let (requests, rows, items) = cost_of_a_tick().await;
    assert_eq!((rows, items), (10, 10));
    assert!(
        requests <= idle + 8 + 10,
        "at most a batch read for each shard, and ten writes: {requests} against {idle}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_report_dated_more_than_five_minutes_ahead_is_refused() {
    let rig = Rig::new();
    let spend = json!({"name": "Key", "usage": 1, "spendLimit": 100, "thresholdPercent": 80});
    for (path, report) in
        [("/thresholds/balance", json!({"balance": 9, "threshold": 5})), ("/thresholds/keys/k", spend)]
    {
        let put = async |as_of: &str| rig.put(path, merged(report.clone(), json!({"asOfUtc": as_of}))).await;
        for as_of in ["2099-01-01T00:00Z", "2027-01-04T00:05:00.000001Z"] {
            put(as_of).await.refuses("asOfUtc", "the service's time, 2027-01-04T00:00:00Z");
        }
        put("2027-01-04T00:05Z").await.is(200);
        assert_eq!(put("2027-01-04T00:00Z").await.is(200)["asOfUtc"], "2027-01-04T00:05:00Z");
    }
}
