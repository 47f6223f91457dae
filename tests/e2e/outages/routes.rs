//! Listing outages and probing by hand.

use ringback_test_support::*;

use super::{HOST, add_numbered, hook_calls, outages, rig_with, take_down};
use crate::events::endpoint;

async fn fail_twice(api: &Api, rig: &Rig, host: &str) {
    rig.receiver.script("/first", [503]);
    for _ in 0..2 {
        api.schedule(json!({"callbackUrl": format!("https://{host}/first"), "maxRetries": 1})).await;
    }
    rig.deliver().await;
}

#[tokio::test(start_paused = true)]
async fn a_probe_by_hand_is_sent_at_once() {
    let rig = rig_with(json!({})).await;
    rig.act(&format!("/outages/{HOST}/probe")).await.problem(404, "not_found");
    take_down(&rig, Reply::with(503, "retry-after", "3600")).await;
    let jobs = add_numbered(&rig, 1, json!({})).await;
    for (sent, host) in (1..).zip([HOST, "Receiver.TEST"]) {
        let outage = rig.act(&format!("/outages/{host}/probe")).await.is(202);
        assert_has(&outage, json!({"host": HOST, "nextProbeAtUtc": rig.now().to_string()}));
        rig.run_for(1).await;
        assert_eq!(hook_calls(&rig).len(), sent);
    }
    rig.receiver.script("/hook", [200]);
    rig.act("/outages/receiver.test/probe").await.is(202);
    rig.run_for(2).await;
    assert_eq!(outages(&rig).await, json!([]));
    let attempts = rig.all(&format!("{}/attempts", jobs[0])).await;
    assert_eq!(column(&attempts, "statusCode"), json!([503, 503, 200]));
    assert_has(&rig.read(&jobs[0]).await, json!({"status": "Done", "attemptCount": 1}));
}

#[tokio::test(start_paused = true)]
async fn an_outage_belongs_to_one_account_and_the_operator_lists_them_all() {
    let rig = rig_with(json!({"afterFailures": 2})).await;
    rig.put("/accounts/acme", json!({})).await.is(200);
    let acme = rig.with("ringback-account", "acme");
    fail_twice(&rig, &rig, "b.test").await;
    fail_twice(&rig, &rig, "a.test:8443").await;
    fail_twice(&acme, &rig, "c.test").await;
    assert_eq!(column(&rig.all("/outages?limit=1").await, "host"), json!(["a.test:8443", "b.test:443"]));
    let all = rig.all("/deployment/outages?limit=2").await;
    assert_eq!(column(&all, "accountId"), json!(["acme", "default", "default"]));

    acme.act("/outages/b.test/probe").await.problem(404, "not_found");
    let job = acme.schedule(json!({"callbackUrl": "https://b.test/fine"})).await;
    rig.deliver().await;
    assert_eq!(acme.read(&job).await["status"], "Done");
}

#[tokio::test(start_paused = true)]
async fn a_key_for_endpoints_learns_nothing_about_the_hosts_of_jobs() {
    let rig = rig_with(json!({"afterFailures": 2})).await;
    endpoint(&rig, "main", json!({"events": ["a.b"]})).await;
    fail_twice(&rig, &rig, "receiver.test").await;
    fail_twice(&rig, &rig, "receiver.test:8443").await;
    let key = rig.post("/api-keys", json!({"scopes": ["endpoints"]})).await.is(201);
    let customer = rig.with_key(text(&key["key"]));
    assert_eq!(column(&customer.all("/outages").await, "host"), json!([HOST]));
    customer.act("/outages/receiver.test:8443/probe").await.problem(404, "not_found");
    customer.act("/outages/receiver.test/probe").await.is(202);
    let probe_times = column(&rig.all("/outages").await, "nextProbeAtUtc");
    assert!(instant(&probe_times[0]) == rig.now() && instant(&probe_times[1]) > rig.now());
}
