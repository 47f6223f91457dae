//! The networks that only jobs may reach, and what an endpoint's owner is told about them.

use ringback_test_support::*;

#[tokio::test]
async fn a_job_reaches_a_network_that_no_endpoint_can() {
    let service = Process::start(&["serve"], &[("RINGBACK_ALLOW_JOB_NETWORKS", "127.0.0.0/8")]).await;
    let worker = Receiver::on_loopback().await;
    service.until(&service.schedule(json!({"callbackUrl": worker.url("/")})).await, "/status", "Done").await;
    for url in [worker.url("/"), worker.url("/").replace("http:", "https:")] {
        service.post("/endpoints", json!({"url": url})).await.refuses("url", "loopback");
    }
}

#[tokio::test(start_paused = true)]
async fn an_endpoints_owner_is_not_told_what_a_name_resolves_to() {
    let rig = Rig::new();
    rig.world.hosts.lock().unwrap().insert("worker.internal", vec![[10, 1, 2, 3].into()]);
    let refused = rig.post("/endpoints", json!({"url": "https://worker.internal/"})).await;
    refused.refuses("url", "the address of worker.internal is a private");
    let url = rig.receiver.script("/moved", [Reply::with(307, "location", "https://worker.internal/")]);
    rig.put("/endpoints/main", json!({"url": url})).await.is(201);
    let event = rig.act("/endpoints/main/test").await.is(202);
    rig.deliver().await;
    let event = rig.get(&format!("/events/{}", text(&event["event_id"]))).await;
    assert_eq!(event.is(200)["deliveries"][0]["lastError"]["code"], "address_refused");
    for answer in [refused, event, rig.get("/endpoints/main").await] {
        assert!(
            answer.text.contains("worker.internal") && !answer.text.contains("10.1.2.3"),
            "{}",
            answer.text
        );
    }
}
