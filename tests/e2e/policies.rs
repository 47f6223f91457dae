//! The policies of the deployment and of accounts.

use ringback_engine::Engine;
use ringback_test_support::*;

#[tokio::test(start_paused = true)]
async fn each_field_comes_from_the_account_or_else_from_the_deployment() {
    let rig = Rig::new();
    let none = json!({
        "jobRetry": null, "eventRetry": null, "outage": null, "disableAfterSeconds": null, "retentionDays": null,
    });
    let built_in = merged(none.clone(), json!({"retentionDays": 30}));
    assert_eq!(rig.read("/policy").await, merged(none, json!({"effective": built_in})));

    let defaults =
        json!({"outage": {"afterFailures": 9}, "disableAfterSeconds": 600, "jobRetry": {"jitter": 0.5}});
    assert_has(&rig.put("/deployment/policy", defaults.clone()).await.is(200), defaults.clone());
    let own = json!({"jobRetry": {"waitsSeconds": [1], "stopOn": [" 4XX "]}, "disableAfterSeconds": 0});
    let saved = rig.put("/policy", own).await.is(200);
    let rule = json!({"waitsSeconds": [1], "stopOn": ["4xx"]});
    let outage = json!({"enabled": true, "afterFailures": 9, "holdSeconds": 259_200});
    let effective = merged(built_in, json!({"jobRetry": rule, "outage": outage, "disableAfterSeconds": 0}));
    assert_eq!(
        saved,
        merged(effective.clone(), json!({"outage": null, "retentionDays": null, "effective": effective}))
    );
    assert_eq!(rig.read("/policy").await, saved);

    rig.put("/accounts/other", json!({})).await.is(200);
    let other = rig.with("ringback-account", "other").read("/policy").await;
    assert_eq!((&other["jobRetry"], &other["effective"]["jobRetry"]), (&Value::Null, &defaults["jobRetry"]));
}

#[tokio::test(start_paused = true)]
async fn a_put_replaces_and_a_patch_merges_or_clears() {
    let rig = Rig::new();
    for path in ["/policy", "/deployment/policy"] {
        rig.put(path, json!({"outage": {"afterFailures": 9}, "disableAfterSeconds": 600})).await.is(200);
        let patched = rig
            .patch(path, json!({"outage": {"holdSeconds": 60}, "disableAfterSeconds": null}))
            .await
            .is(200);
        assert_eq!(
            (&patched["outage"], &patched["disableAfterSeconds"]),
            (&json!({"holdSeconds": 60}), &json!(600))
        );
        let cleared = rig.patch(path, json!({"clear": ["outage"]})).await.is(200);
        assert_has(&cleared, json!({"outage": null, "disableAfterSeconds": 600}));
        rig.patch(path, json!({"outage": {}, "clear": ["outage"]})).await.refuses("outage", "`clear`");
        assert_has(&rig.put(path, json!({})).await.is(200), json!({"disableAfterSeconds": null}));
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_policy_is_refused_and_the_stored_one_stays() {
    let rig = Rig::new();
    let stored = rig.put("/policy", json!({"outage": {}})).await.is(200);
    for (policy, field, cause) in [
        (json!({"outage": {"afterFailures": 1}}), "outage.afterFailures", "from 2 to 1000"),
        (json!({"outage": {"holdSeconds": 59}}), "outage.holdSeconds", "from 60 to 2592000"),
        (json!({"outage": true}), "outage", "object"),
        (json!({"jobRetry": {"waitsSeconds": [5, 0]}}), "jobRetry.waitsSeconds[1]", "from 1 to 604800"),
        (json!({"jobRetry": {"waitsSeconds": vec![1; 100]}}), "jobRetry.waitsSeconds", "0 to 99"),
        (json!({"eventRetry": {"jitter": 20}}), "eventRetry.jitter", "from 0 to 1"),
        (json!({"eventRetry": {"stopOn": ["200"]}}), "eventRetry.stopOn[0]", "\"300\" to \"599\""),
        (json!({"eventRetry": {"stopOn": [400]}}), "eventRetry.stopOn[0]", "string"),
        (json!({"eventRetry": {"acceptOn": ["500"]}}), "eventRetry.acceptOn[0]", "\"300\" to \"499\""),
        (json!({"eventRetry": {"acceptOn": ["4xx"]}}), "eventRetry.acceptOn[0]", "one status"),
        (json!({"noticeAccount": "default"}), "noticeAccount", "/deployment/policy"),
    ] {
        rig.put("/policy", policy.clone()).await.refuses(field, cause);
        rig.patch("/policy", policy).await.refuses(field, cause);
    }
    rig.patch("/policy", json!({"clear": ["noticeAccount"]})).await.refuses("clear[0]", "cannot be cleared");
    rig.put("/deployment/policy", json!({"noticeAccount": "ops"}))
        .await
        .refuses("noticeAccount", "PUT /accounts/ops");
    for path in ["/policy", "/deployment/policy"] {
        rig.send("PUT", path, "\n").await.problem(400, "unreadable_body");
    }
    assert_eq!(rig.read("/policy").await, stored);
}

#[tokio::test(start_paused = true)]
async fn a_change_by_another_process_applies_within_thirty_seconds() {
    let rig = Rig::new();
    let elsewhere = Api::of_engine(Engine { caches: Default::default(), ..rig.worker.engine.clone() });
    assert_eq!(rig.read(&rig.add(json!({})).await).await["maxRetries"], 5);
    elsewhere.put("/deployment/policy", json!({"jobRetry": {"waitsSeconds": [1]}})).await.is(200);
    rig.jump(30);
    assert_eq!(rig.read(&rig.add(json!({})).await).await["maxRetries"], 2);
}

#[tokio::test(start_paused = true)]
async fn the_routes_of_the_deployment_take_no_account() {
    let rig = Rig::new();
    rig.with("ringback-account", "nobody").put("/deployment/policy", json!({"outage": {}})).await.is(200);
    assert_eq!(rig.read("/deployment/policy").await["outage"], json!({}));
}
