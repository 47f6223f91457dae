//! Lost replies: what is sent again, and what is not.

use ringback_client::*;
use ringback_test_support::NetworkFault::*;

use super::*;

async fn behind_a_relay() -> (Process, Receiver, Relay, Client) {
    let (service, receiver, _) = start().await;
    let relay = Relay::to(&service.url).await;
    let client = Client::new(&relay.url, OPERATOR_KEY).unwrap();
    (service, receiver, relay, client)
}

#[tokio::test]
async fn lost_replies_create_one_job_and_one_event() {
    let (service, receiver, relay, client) = behind_a_relay().await;
    let request = NewJob::new(receiver.url("/")).delay(AN_HOUR);
    relay.inject(&[LoseReply, Throttle, GatewayTimeout]);
    let job = client.jobs().create(&request).await.unwrap();
    assert_eq!(relay.requests().len(), 4);
    assert_eq!(column(&service.all("/scheduled-jobs").await, "id"), json!([job.id]));
    assert_ne!(client.jobs().create(&request).await.unwrap().id, job.id, "each call has a key of its own");

    relay.inject(&[LoseReply]);
    client.jobs().create_batch(&[request.clone(), request]).await.unwrap();
    relay.inject(&[LoseReply]);
    client.jobs().cancel(&job.id).await.unwrap();
    relay.inject(&[LoseReply]);
    client.jobs().replay(&job.id).await.unwrap();
    assert_eq!(service.all("/scheduled-jobs").await.len(), 5);

    relay.inject(&[LoseReply]);
    let event = client.events().publish(&NewEvent::new("a.b", Payload::raw("{}").unwrap())).await.unwrap();
    assert_eq!(column(&service.all("/events").await, "event_id"), json!([event.event_id]));
}

#[tokio::test]
async fn the_callers_own_key_finds_the_job_after_the_client_gave_up() {
    let (service, receiver, relay, client) = behind_a_relay().await;
    let client = client.with_idempotency_key("order-1");
    let request = NewJob::new(receiver.url("/")).delay(AN_HOUR);
    relay.inject(&[LoseReply; 3]);
    let error = client.with_max_attempts(2).jobs().create(&request).await.unwrap_err();
    assert!(matches!(error, Error::Transport { sent: true, .. }) && relay.requests().len() == 2, "{error:?}");

    let job = client.jobs().create(&request).await.unwrap();
    assert_eq!(column(&service.all("/scheduled-jobs").await, "id"), json!([job.id]));
    let other = client.jobs().create(&request.name("other")).await.unwrap_err();
    assert_eq!(other.code(), Some(&ErrorCode::IdempotencyKeyReused));
}

#[tokio::test]
async fn what_would_happen_twice_is_sent_once() {
    let (_service, receiver, relay, client) = behind_a_relay().await;
    let endpoint = NewEndpoint::new(receiver.url("/"));
    let rotation = Rotation::default();
    let event = client.events().publish(&NewEvent::new("a.b", Payload::raw("{}").unwrap())).await.unwrap();
    let timer = NewJob::new(receiver.url("/")).delay(AN_HOUR);
    relay.inject(&[GatewayTimeout; 8]);
    let errors = [
        client.endpoints().create(&endpoint).await.err(),
        client.endpoints().put("main", &endpoint).await.err(),
        client.endpoints().rotate_secret("main", &rotation).await.err(),
        client.signing_secret().rotate(&rotation).await.err(),
        client.api_keys().create(&NewApiKey::new(&[Scope::Read])).await.err(),
        client.events().replay(&event.event_id, &EventReplay::default()).await.err(),
        client.timers().put_if_absent("one", &timer).await.err(),
        client.dev_clock().advance(Duration::from_secs(1)).await.err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::UnexpectedAnswer { status: 504, .. }))));
    assert_eq!(relay.requests().len(), 8);

    relay.inject(&[Throttle]);
    client.endpoints().create(&endpoint).await.expect("a throttled request never arrived");
    relay.inject(&[LoseReply]);
    client
        .signing_secret()
        .rotate(&rotation.secret("sixteen characters"))
        .await
        .expect("the same import twice is one");
}

#[tokio::test]
async fn a_repeated_delete_succeeds_and_a_repeated_timer_has_one_identity() {
    let (service, receiver, relay, client) = behind_a_relay().await;
    client.endpoints().put("main", &NewEndpoint::new(receiver.url("/"))).await.unwrap();
    relay.inject(&[LoseReply]);
    client.endpoints().delete("main").await.unwrap();
    relay.inject(&[Throttle]);
    assert_eq!(client.endpoints().delete("main").await.unwrap_err().code(), Some(&ErrorCode::NotFound));

    relay.inject(&[LoseReply]);
    let job = client.timers().put("one", &NewJob::new(receiver.url("/")).delay(AN_HOUR)).await.unwrap();
    let both = service.all("/scheduled-jobs").await;
    assert_eq!(column(&both, "status"), json!(["Cancelled", "Pending"]));
    assert_eq!(column(&both, "idempotencyKey"), json!([job.idempotency_key, job.idempotency_key]));
}

#[tokio::test]
async fn retry_after_is_obeyed_unless_it_is_too_long_to_wait_for() {
    let mock = Receiver::on_loopback().await;
    let body = br#"{"status":503,"code":"unavailable","detail":"Away."}"#.to_vec();
    let busy = |seconds| Reply { body: body.clone(), ..Reply::with(503, "retry-after", seconds) };
    mock.script("/timers/a", [busy("1"), 204.into(), busy("99999999999")]);
    let client = Client::new(&mock.url(""), "key").unwrap();
    client.timers().delete("a").await.unwrap();
    assert!(mock.calls()[1].at - mock.calls()[0].at >= Duration::from_secs(1));
    let error = client.timers().delete("a").await.unwrap_err();
    assert!(error.is_transient() && error.code() == Some(&ErrorCode::Unavailable) && mock.count() == 3);
}
