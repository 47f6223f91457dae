//! Thresholds with several levels, and with periods.

use ringback_test_support::*;

use super::{format_of, published};

const PATH: &str = "/thresholds/keys/k";
const REACHED: &str = "key.spend_limit_threshold_reached";

async fn report(rig: &Rig, usage: u32, more: Value) -> ApiResponse {
    let spend =
        json!({"name": "Production", "usage": usage, "spendLimit": 100, "levelsPercent": [100, 50, 80, 50]});
    rig.put(PATH, merged(spend, more)).await
}

/// The levels that the next tick alerts for.
async fn alerts_after(rig: &Rig, usage: u32, more: Value) -> Value {
    let before = published(rig, REACHED).await.len();
    report(rig, usage, more).await.is(200);
    rig.jump(1);
    rig.tick().await;
    let mut new = published(rig, REACHED).await.split_off(before);
    new.sort_by_key(|data| data["threshold_percent"].as_u64());
    column(&new, "threshold_percent")
}

#[tokio::test(start_paused = true)]
async fn each_level_alerts_once_and_re_arms_by_itself() {
    let rig = Rig::new();
    for (usage, expected) in [
        (49, json!([])),
        (50, json!([50])),
        (79, json!([])),
        (100, json!([80, 100])),
        (120, json!([])),
        (90, json!([])),
        (100, json!([100])),
        (0, json!([])),
        (100, json!([50, 80, 100])),
    ] {
        assert_eq!(alerts_after(&rig, usage, json!({})).await, expected, "at {usage}");
    }
    assert_has(
        &rig.read(PATH).await,
        json!({"thresholdPercent": 50, "levelsPercent": [50, 80, 100], "period": null, "state": "alerting", "judged": true}),
    );
    assert_eq!(format_of(&rig, "#threshold#"), "2");
}

#[tokio::test(start_paused = true)]
async fn a_change_of_levels_alerts_only_for_those_that_have_not() {
    let rig = Rig::new();
    let single = |percent| json!({"thresholdPercent": percent, "levelsPercent": null});
    for (more, expected) in [
        (single(70), json!([70])),
        (single(80), json!([])),
        (json!({}), json!([50])),
        (json!({"levelsPercent": [80, 85]}), json!([85])),
    ] {
        assert_eq!(alerts_after(&rig, 90, more.clone()).await, expected, "{more}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_greater_period_re_arms_a_lesser_is_ignored_and_none_keeps_it() {
    let rig = Rig::new();
    for (usage, period, expected, stored) in [
        (85, json!("2027-01"), json!([50, 80]), ("2027-01", 85)),
        (86, json!("2027-01"), json!([]), ("2027-01", 86)),
        (87, json!(" 2027-02 "), json!([50, 80]), ("2027-02", 87)),
        (100, json!("2027-01"), json!([]), ("2027-02", 87)),
        (100, json!(null), json!([100]), ("2027-02", 100)),
    ] {
        assert_eq!(
            alerts_after(&rig, usage, json!({"period": period})).await,
            expected,
            "{usage} in {period}"
        );
        assert_has(
            &rig.read(PATH).await,
            json!({"period": stored.0, "usage": format!("{}.0000000000", stored.1)}),
        );
    }
    assert_eq!(
        column(&published(&rig, REACHED).await, "period"),
        json!(["2027-01", "2027-01", "2027-02", "2027-02", "2027-02"])
    );
    report(&rig, 1, json!({"thresholdPercent": 80, "levelsPercent": null})).await.is(200);
    assert_eq!(format_of(&rig, "#threshold#"), "2");
}

#[tokio::test(start_paused = true)]
async fn a_date_orders_the_reports_of_one_period_and_a_period_orders_dates() {
    let rig = Rig::new();
    for (usage, period, as_of, stored) in [
        (1, "2", "2027-01-02", 1),
        (2, "2", "2027-01-01", 1),
        (3, "1", "2027-01-03", 1),
        (4, "3", "2027-01-01", 4),
    ] {
        let answer = report(&rig, usage, json!({"period": period, "asOfUtc": format!("{as_of}T00:00Z")}))
            .await
            .is(200);
        assert_eq!(answer["usage"], format!("{stored}.0000000000"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_balance_has_periods_too_and_each_threshold_can_be_read() {
    let rig = Rig::new();
    for path in ["/thresholds/balance", PATH, "/thresholds/groups/k"] {
        rig.get(path).await.problem(404, "not_found");
    }
    for period in ["2027-01", "2027-01", "2027-02"] {
        rig.put("/thresholds/balance", json!({"balance": 1, "threshold": 5, "period": period})).await.is(200);
        rig.advance(1).await;
    }
    assert_eq!(
        column(&published(&rig, "account.balance_low").await, "period"),
        json!(["2027-01", "2027-02"])
    );
    let group = rig
        .put("/thresholds/groups/k", json!({"name": "", "usage": 1, "spendLimit": 9, "thresholdPercent": 80}))
        .await
        .is(200);
    assert_eq!([rig.read("/thresholds/balance").await, group], *rig.all("/thresholds").await);
    assert_eq!(rig.read("/thresholds/groups/k").await["levelsPercent"], json!(null));
}

#[tokio::test(start_paused = true)]
async fn ten_levels_crossed_together_each_alert_once_though_a_tick_dies_among_them() {
    let rig = Rig::new();
    for number in 0..20 {
        rig.put(
            &format!("/endpoints/e{number}"),
            json!({"url": rig.receiver.url("/"), "ordered": number < 5}),
        )
        .await
        .is(201);
    }
    let levels: Vec<_> = (1..=10).map(|tenth| tenth * 10).collect();
    report(&rig, 100, json!({"levelsPercent": levels})).await.is(200);
    let writes = [(); 4].map(|()| rig.tap.hold("TransactWriteItems"));
    writes[..3].iter().for_each(|write| write.resume.notify_one());
    tokio::select! { () = rig.tick() => panic!("it finished"), () = writes[3].reached.notified() => {} }
    assert_eq!((published(&rig, REACHED).await.len(), &rig.read(PATH).await["judged"]), (3, &json!(false)));
    tokio::join!(rig.tick(), rig.tick());
    rig.run_for(MINUTE).await;
    assert_eq!(rig.receiver.count(), 200);
    let mut alerted: Vec<_> = published(&rig, REACHED)
        .await
        .iter()
        .map(|data| data["threshold_percent"].as_u64().unwrap())
        .collect();
    alerted.sort_unstable();
    assert_eq!(alerted, levels);
}

#[tokio::test(start_paused = true)]
async fn levels_and_periods_that_cannot_be_used_are_refused() {
    let rig = Rig::new();
    for (more, field, cause) in [
        (json!({"thresholdPercent": 80}), "levelsPercent", "cannot go with"),
        (json!({"levelsPercent": null}), "thresholdPercent", "required"),
        (json!({"levelsPercent": []}), "levelsPercent", "1 to 10"),
        (json!({"levelsPercent": Vec::from_iter(1..=11)}), "levelsPercent", "1 to 10"),
        (json!({"levelsPercent": [50, 101]}), "levelsPercent[1]", "1 to 100"),
        (json!({"period": ""}), "period", "2027-01"),
        (json!({"period": 202_701}), "period", "a string"),
    ] {
        report(&rig, 1, more).await.refuses(field, cause);
    }
}
