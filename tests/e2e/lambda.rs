//! What Lambda asks of a batch: a bad record fails alone, and sockets stay within its limit.

use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use ringback_engine::Engine;
use ringback_engine::counters::Counters;
use ringback_engine::worker::Worker;
use ringback_outbound::{Outbound, Resolver};
use ringback_queue::Message;
use ringback_test_support::*;

/// Schedules a job to each URL, and returns the one message that wakes them.
async fn message_for(rig: &Rig, urls: &[&str]) -> String {
    for url in urls {
        rig.schedule(json!({"callbackUrl": url})).await;
    }
    let mut messages = Message::pack(rig.take_due(), rig.now());
    assert_eq!(messages.len(), 1);
    messages.remove(0).body
}

#[tokio::test(start_paused = true)]
async fn a_poison_message_fails_alone_each_time_and_its_batch_is_delivered() {
    let rig = Rig::new();
    let other = message_for(&rig, &["https://a.test/"]).await;
    let deep = "[".repeat(100_000);
    let poisons = [
        "",
        "null",
        "{}",
        &deep,
        &other[..other.len() - 2],
        &other.replace(r#""v":1"#, r#""v":99"#),
        &other.replace(r#""default""#, r#""default#job""#),
        &other.replace(r#"{"job":""#, r#"{"job":"8"#),
        &other.replace(r#"{"job":"#, r#"{"fax":"#),
    ];
    // SQS moves a message to the dead-letter queue when it has come back five times.
    for round in 1..=5 {
        let first = message_for(&rig, &["https://b.test/"]).await;
        let last = message_for(&rig, &["https://c.test/"]).await;
        let batch = [&[first.as_str()][..], &poisons, &[&last]].concat();
        let failed = rig.worker.handle(&batch, None, &Counters::default()).await;
        assert_eq!((failed, rig.receiver.count()), ((1..=poisons.len()).collect(), 2 * round));
    }
    // The job that the spoilt messages named is not lost with them.
    rig.advance(MINUTE).await;
    assert_eq!(rig.all("/scheduled-jobs?status=Done").await.len(), 11);
}

#[tokio::test(start_paused = true)]
async fn an_item_from_a_later_release_fails_only_its_message_and_is_left_as_it_is() {
    let rig = Rig::new();
    let mixed = message_for(&rig, &["https://a.test/later", "https://a.test/"]).await;
    let sound = message_for(&rig, &["https://b.test/"]).await;
    let mut item = rig.tap.items().into_iter().find(|item| item.to_string().contains("/later")).unwrap();
    item["v"] = json!({"N": "99"});
    rig.tap.put(&item);

    assert_eq!(rig.worker.handle(&[&mixed, &sound], None, &Counters::default()).await, [0]);
    assert_eq!(rig.all("/scheduled-jobs?status=Done").await.len(), 2);
    assert!(rig.tap.items().contains(&item));
    let id = text(&item["pk"]["S"]).rsplit('#').next().unwrap();
    rig.get(&format!("/scheduled-jobs/{id}")).await.problem(500, "internal");
}

struct Panics;

#[async_trait]
impl Resolver for Panics {
    async fn resolve(&self, host: &str) -> std::io::Result<Vec<IpAddr>> {
        assert_ne!(host, "panics.test", "this panic is meant to happen");
        Ok(vec![[8, 8, 8, 8].into()])
    }
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_one_call_fails_only_its_message() {
    let rig = Rig::new();
    let mut messages = Vec::new();
    for url in ["https://a.test/", "https://panics.test/", "https://z.test/"] {
        messages.push(message_for(&rig, &[url]).await);
    }
    let outbound =
        Outbound::new(Default::default(), Arc::new(Panics)).with_transport(Arc::new(rig.receiver.clone()));
    let worker = Worker::new(Engine { outbound, ..rig.worker.engine.clone() });
    let batch: Vec<_> = messages.iter().map(String::as_str).collect();
    assert_eq!(worker.handle(&batch, None, &Counters::default()).await, [1]);
    assert_eq!(rig.all("/scheduled-jobs?status=Done").await.len(), 2);
}

#[tokio::test(start_paused = true)]
async fn lines_that_are_served_together_share_one_batchs_calls() {
    let rig = Rig::new();
    let hosts = ["a.test", "b.test", "c.test"];
    for host in hosts {
        rig.put(&format!("/destinations/{host}"), json!({"paused": true})).await.is(200);
        let jobs = vec![json!({"callbackUrl": format!("https://{host}/")}); 85];
        for _ in 0..2 {
            rig.post("/scheduled-jobs/batch", json!({"jobs": jobs})).await.is(201);
        }
    }
    rig.deliver().await;
    for host in hosts {
        rig.put(&format!("/destinations/{host}"), json!({"maxConcurrent": 1000})).await.is(200);
    }
    rig.work(rig.take_due()).await;
    assert_eq!(rig.receiver.count(), 498);
    rig.advance(1).await;
    assert_eq!(rig.receiver.count(), 510);
}

#[tokio::test(start_paused = true)]
async fn an_answer_carries_the_id_that_the_gateway_gave_its_request() {
    let operator_keys = ringback_core::settings::KeyPair::operator(OPERATOR_KEY).unwrap();
    let app = ringback_api::App::new(Rig::new().worker.engine, operator_keys);
    let event = json!({
        "version": "2.0", "rawPath": "/health", "rawQueryString": "", "headers": {"host": "api.test"},
        "requestContext": {"stage": "$default", "requestId": "JKJaXmPLvHcESHA=", "http": {"method": "GET"}},
    });
    let request = ringback_api::gateway::adapt(lambda_http::request::from_str(&event.to_string()).unwrap());
    let router = ringback_api::router(app, Default::default()).unwrap();
    let response = lambda_http::tower::ServiceExt::oneshot(router, request).await.unwrap();
    assert_eq!(response.headers()["ringback-request-id"], "JKJaXmPLvHcESHA=");
}
