//! Endpoints, events, thresholds, keys and destinations.

use ringback_client::*;

use super::*;

#[tokio::test]
async fn an_event_reaches_its_endpoint_and_is_replayed_and_recovered() {
    let (service, receiver, client) = start().await;
    let endpoints = client.endpoints();
    let events = client.events();
    let began = client.dev_clock().now().await.unwrap();
    let new = NewEndpoint::new(receiver.url("/")).events(["order.*"]).description("Shop");
    let endpoint = endpoints.create(&new).await.unwrap();
    let id = endpoint.id.as_str();
    let verifier = Verifier::new(endpoint.secret.as_ref().unwrap()).unwrap();
    assert_complete(&endpoints.get(id).await.unwrap(), &service.read(&format!("/endpoints/{id}")).await);

    let occurred = "2026-08-28T07:00:00.123456Z".parse::<Timestamp>().unwrap();
    let event = NewEvent::new("order.shipped", Payload::raw(AWKWARD).unwrap()).occurred_at(occurred);
    let sent = events.publish(&event).await.unwrap();
    let call = receiver.call(1).await;
    assert_eq!(verifier.verify(&call.headers, call.body.as_bytes()), Ok(sent.event_id.as_str()));
    let received: Envelope = serde_json::from_str(&call.body).unwrap();
    assert_eq!((received.data.as_str(), received.occurred_at), (AWKWARD, occurred));

    let delivered =
        EventFilter::default().event("order.shipped").endpoint_id(id).status(DeliveryStatus::Delivered);
    let listed = eventually("the delivery", async || events.list(&delivered).next().await.unwrap()).await;
    assert_complete(&listed, &service.read("/events").await["items"][0]);
    assert!(events.list(&delivered.clone().to(occurred)).all().await.unwrap().is_empty());
    assert!(events.list(&delivered.from(began)).all().await.unwrap().is_empty());
    let whole = events.get(&sent.event_id).await.unwrap();
    assert_eq!((whole.data.as_str(), whole.deliveries[0].attempts[0].status_code), (AWKWARD, Some(200)));
    events.replay(&sent.event_id, &EventReplay::default().endpoint_id(id)).await.unwrap();
    assert_eq!(receiver.call(2).await.body, call.body);
    service.until("/events", "/items/0/deliveries/0/status", "delivered").await;

    assert!(!endpoints.update(id, &EndpointChanges::default().enabled(false)).await.unwrap().enabled);
    let missed = events.publish(&NewEvent::new("order.lost", Payload::raw("{}").unwrap())).await.unwrap();
    let unsent = events.get(&missed.event_id).await.unwrap();
    assert_eq!(unsent.missed_by[0].cause, ringback_client::MissCause::Disabled);
    assert_complete(&unsent, &service.read(&format!("/events/{}", missed.event_id)).await);
    endpoints.update(id, &EndpointChanges::default().enabled(true).url(receiver.url("/new"))).await.unwrap();
    assert_eq!(endpoints.recover(id, &Recovery::since(began)).finish().await.unwrap(), 1);
    let call = receiver.call(3).await;
    assert_eq!((call.target.as_str(), call.header("webhook-id")), ("/new", missed.event_id.as_str()));

    let rotated = endpoints.rotate_secret(id, &Rotation::default().overlap(Duration::ZERO)).await.unwrap();
    assert_eq!(endpoints.test(id).await.unwrap().event, "ringback.test");
    let call = receiver.call(4).await;
    assert_eq!(verifier.verify(&call.headers, call.body.as_bytes()), Err(SignatureError::Mismatch));
    assert!(call.verifies(&rotated.secret.unwrap()));
    endpoints.delete(id).await.unwrap();
    assert!(endpoints.list().all().await.unwrap().is_empty());
}

#[tokio::test]
async fn thresholds_keep_every_digit_and_alert() {
    let (service, receiver, client) = start().await;
    client.endpoints().put("main", &NewEndpoint::new(receiver.url("/"))).await.unwrap();
    let thresholds = client.thresholds();
    let now = client.dev_clock().now().await.unwrap();
    let report = BalanceReport::new("-999999999999999999.0000000001", "20").currency("EUR").as_of(now);
    let balance = thresholds.report_balance(&report).await.unwrap();
    assert_eq!((balance.kind, balance.as_of_utc), (ThresholdKind::Balance, Some(now)));
    thresholds.report_key("k:1", &SpendReport::new("Key", "1", "100", 80)).await.unwrap();
    thresholds.report_group("g:1", &SpendReport::new("Group", "1", "100", 80)).await.unwrap();

    service.advance(2 * MINUTE).await;
    let alert: Envelope = serde_json::from_str(&receiver.call(1).await.body).unwrap();
    let expected =
        json!({"balance": "-999999999999999999.0000000001", "threshold": "20.0000000000", "currency": "EUR"});
    assert_eq!(alert.data.parse::<Value>().unwrap(), expected);
    let evaluated =
        async || Some(thresholds.list().all().await.unwrap()).filter(|all| all.iter().all(|one| one.judged));
    let all = eventually("all evaluated", evaluated).await;
    assert_eq!((&all[0].state, &all[1].state), (&ThresholdState::Alerting, &ThresholdState::Armed));
    assert_complete(&all, &service.read("/thresholds").await["items"]);

    thresholds.delete_balance().await.unwrap();
    thresholds.delete_key("k:1").await.unwrap();
    thresholds.delete_group("g:1").await.unwrap();
    assert!(thresholds.list().all().await.unwrap().is_empty());
}

#[tokio::test]
async fn keys_secrets_and_limits_belong_to_the_account() {
    let (service, _, operator) = start().await;
    service.put("/accounts/acme", json!({})).await.is(200);
    let acme = operator.with_account("acme");
    let made =
        acme.api_keys().create(&NewApiKey::new(&[Scope::Read, Scope::Manage]).name("Admin")).await.unwrap();
    assert!(!format!("{made:?}").contains(made.key.as_deref().unwrap()));
    assert!(operator.api_keys().list().all().await.unwrap().is_empty());
    let client = Client::new(&format!("{}/", service.url), &format!("{}\r\n", &*made.key.unwrap())).unwrap();
    let keys = client.api_keys().list().all().await.unwrap();
    assert_complete(&keys, &service.with("ringback-account", "acme").read("/api-keys").await["items"]);

    let secret = client.signing_secret();
    let imported = Rotation::default().secret("sixteen characters");
    assert_eq!(&*secret.rotate(&imported).await.unwrap().secret.unwrap(), "sixteen characters");
    assert!(secret.get().await.unwrap().configured);
    secret.delete().await.unwrap();
    assert!(!secret.get().await.unwrap().configured);

    let limits = client.destinations();
    let limit = Limit::default().max_per_second(0.5).max_concurrent(2).paused(true);
    limits.put("example.com:8443", &limit).await.unwrap();
    let expected =
        json!({"host": "example.com:8443", "maxPerSecond": 0.5, "maxConcurrent": 2, "paused": true});
    assert_complete(&limits.get("example.com:8443").await.unwrap(), &expected);
    let refused = limits.put("example.com", &limit.max_per_second(f64::NAN)).await.unwrap_err();
    assert_eq!(refused.code(), Some(&ErrorCode::InvalidField));
    limits.delete("example.com:8443").await.unwrap();
    assert!(limits.list().all().await.unwrap().is_empty());

    acme.api_keys().revoke(&made.id).await.unwrap();
    assert_eq!(secret.get().await.unwrap_err().code(), Some(&ErrorCode::Unauthorized));
}
