//! Which events an endpoint has missed, and why.

use ringback_test_support::*;

use crate::events::{endpoint, publish};

/// The name and the cause of each event that `main` has missed, oldest first. A recovery must agree on their number.
async fn missed(rig: &Rig) -> Value {
    let events = rig.all("/events?missedBy=main").await;
    let counted = rig.in_bulk("/endpoints/main/recover", json!({"dryRun": true})).await;
    assert_eq!(sum(&counted, "/replayed"), events.len() as u64);
    events.iter().rev().map(|event| json!([event["event"], event["missedBy"][0]["cause"]])).collect()
}

#[tokio::test(start_paused = true)]
async fn each_way_of_missing_an_event_has_its_cause_until_a_recovery() {
    let rig = Rig::new();
    let publish_and_wait = async |name| {
        publish(&rig, name).await;
        rig.run_for(1).await;
    };
    publish_and_wait("a.older").await;
    endpoint(&rig, "main", json!({"events": ["a.*"], "retry": {"stopOn": ["400"]}})).await;
    rig.receiver.script("/main", [200, 400, 500, 200]);
    for name in ["a.accepted", "a.refused", "a.retried", "b.unwanted"] {
        publish_and_wait(name).await;
    }
    assert_eq!(missed(&rig).await, json!([["a.refused", "failed"]]));

    let disabled_at = rig.now().to_string();
    rig.patch("/endpoints/main", json!({"enabled": false})).await.is(200);
    rig.jump(60);
    let late = json!({"event": "a.late", "data": {}, "occurred_at": "2090-01-01T00:00:00Z"});
    let late = format!("/events/{}", text(&rig.post("/events", late).await.is(202)["event_id"]));
    assert_eq!(
        rig.read(&late).await["missedBy"],
        json!([{
            "endpointId": "main", "cause": "disabled", "disabledAtUtc": disabled_at,
            "publishedAtUtc": rig.now().to_string(),
        }])
    );
    let causes = |last| json!([["a.refused", "failed"], ["a.retried", "cancelled"], ["a.late", last]]);
    assert_eq!(missed(&rig).await, causes("disabled"));

    rig.patch("/endpoints/main", json!({"enabled": true})).await.is(200);
    assert_eq!(missed(&rig).await, causes("not_sent"));
    assert!(rig.all("/events?missedBy=other").await.is_empty());
    rig.act("/endpoints/main/recover").await.is(200);
    assert_eq!(missed(&rig).await, json!([]));
    assert_eq!(rig.read(&late).await.get("missedBy"), None);
}
