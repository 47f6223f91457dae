//! What is on the wire, between the real binary and a real socket.

use ringback_test_support::*;

#[tokio::test]
async fn payloads_keep_their_bytes_on_every_attempt_on_a_replay_and_when_read_back() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let secret = service.signing_secret().await;
    let large = format!(r#"{{ "filler": "{}" }}"#, "é".repeat(100_000));
    let payloads = [
        r#"{"z":1,"a":{"y":2,"b":3}}"#,
        r#"{"id":9007199254740993,"n":123456789012345678901234567890,"p":1.10}"#,
        r#"{"t":"é😀","s":"a\u0000b"}"#,
        "[ 1e400,\r\n\t\"\\ud800\" ]",
        &large,
    ];
    for (index, payload) in payloads.into_iter().enumerate() {
        let url = receiver.script(&format!("/{index}"), [500, 200]);
        let created = service
            .send("POST", "/scheduled-jobs", format!(r#"{{"callbackUrl":"{url}","payload":{payload}}}"#))
            .await;
        // Some of these payloads are more than a JSON library will hold, so only the list is parsed.
        let job = Api::path_of(&service.all("/scheduled-jobs?order=desc").await[0]);
        service.until(&format!("{job}/attempts"), "/items/0/statusCode", 500).await;
        service.advance(MINUTE).await;
        service.until(&format!("{job}/attempts"), "/items/1/statusCode", 200).await;
        let replayed = service.act(&format!("{job}/replay")).await;
        receiver.call(index * 3 + 3).await;
        for answer in [created, replayed, service.get(&job).await] {
            assert!(answer.text.contains(&format!(r#""payload":{payload},"#)), "{index}");
        }
        for call in &receiver.calls()[index * 3..] {
            assert!(call.body == payload && call.verifies(&secret), "{index}");
            assert_eq!(call.header("ringback-signature"), call.expected_signature("s", &[&secret]));
        }
    }
}

#[tokio::test]
async fn methods_bodies_and_headers_are_sent_as_asked() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let secret = service.signing_secret().await;
    let sent = async |path: &str, fields: Value| {
        let next = receiver.count() + 1;
        service.schedule(merged(json!({"callbackUrl": receiver.url(path)}), fields)).await;
        receiver.call(next).await
    };

    let call =
        sent("/", json!({"body": "a,b\0\n", "headers": {"content-TYPE": "text/csv", "USER-agent": "mine"}}))
            .await;
    assert_eq!(call.headers.get_all("content-type").iter().collect::<Vec<_>>(), ["text/csv"]);
    assert_eq!(call.headers.get_all("user-agent").iter().collect::<Vec<_>>(), ["mine"]);
    assert_eq!(call.body, "a,b\0\n");
    assert_eq!(
        sent("/", json!({"body": "", "method": "put"})).await.header("content-type"),
        "text/plain; charset=utf-8"
    );

    let call =
        sent("/a%2Fb//c?x=1&x=%20+2#part", json!({"method": "get", "payload": {"ignored": true}})).await;
    assert_eq!(
        (call.method.as_str(), call.target.as_str(), call.body.as_str()),
        ("GET", "/a%2Fb//c?x=1&x=%20+2", "")
    );
    assert!(!call.headers.contains_key("content-type") && call.verifies(&secret));
    assert_eq!(call.header("ringback-signature"), call.expected_signature("s", &[&secret]));

    let call = sent("/", json!({"idempotencyKey": "mine", "correlationId": "order 1"})).await;
    assert_eq!(
        ["content-length", "ringback-idempotency-key", "ringback-correlation-id"]
            .map(|name| call.header(name)),
        ["0", "mine", "order 1"]
    );
    for method in ["HEAD", "PATCH", "DELETE"] {
        let call = sent("/", json!({"method": method, "payload": 1})).await;
        assert_eq!(
            (call.method.as_str(), call.body.as_str()),
            (method, if method == "HEAD" { "" } else { "1" })
        );
    }
}

#[tokio::test]
async fn the_header_prefixes_are_settings_and_proxy_variables_are_ignored() {
    let receiver = Receiver::on_loopback().await;
    let proxy = Receiver::on_loopback().await;
    let proxy_url = proxy.url("");
    let settings = [
        ("RINGBACK_JOB_HEADER_PREFIX", "Contit"),
        ("HTTP_PROXY", &proxy_url),
        ("http_proxy", &proxy_url),
        ("ALL_PROXY", &proxy_url),
    ];
    let service = Process::start(&["dev"], &settings).await;
    let secret = service.signing_secret().await;
    service.schedule(json!({"callbackUrl": receiver.url("/"), "idempotencyKey": "k"})).await;
    let call = receiver.call(1).await;
    assert_eq!(
        (call.header("contit-signature"), call.header("contit-idempotency-key")),
        (&*call.expected_signature("s", &[&secret]), "k")
    );
    assert!(!call.headers.keys().any(|name| name.as_str().starts_with("ringback")) && proxy.count() == 0);
    let own = json!({"callbackUrl": receiver.url("/"), "headers": {"contit-signature": "forged"}});
    service.post("/scheduled-jobs", own).await.refuses("headers.contit-signature", "set by Ringback");
}

#[tokio::test]
async fn a_302_fails_a_post_and_a_307_is_followed_with_the_body_and_the_signature() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let other = Receiver::on_loopback().await;
    let secret = service.signing_secret().await;
    let redirected = async |status, to: &str| {
        let url = receiver.script(&format!("/{status}"), [Reply::with(status, "location", to)]);
        let job = service
            .schedule(json!({"callbackUrl": url, "payload": [1], "headers": {"X-Api-Key": "hush"}}))
            .await;
        service.until(&job, "/attemptCount", 1).await
    };

    let job = redirected(302, &other.url("/new")).await;
    assert_has(&job, json!({"status": "Pending", "lastStatusCode": 302}));
    assert!(text(&job["lastError"]["message"]).contains(&other.url("/new")) && other.count() == 0);

    assert_eq!(redirected(307, &other.url("/new")).await["status"], "Done");
    let call = other.call(1).await;
    assert!(
        call.method == "POST"
            && call.body == "[1]"
            && call.verifies(&secret)
            && !call.headers.contains_key("x-api-key")
    );

    assert_eq!(redirected(308, "/same-origin").await["status"], "Done");
    assert_eq!(receiver.calls().last().unwrap().header("x-api-key"), "hush");
}

#[tokio::test]
async fn an_endless_or_binary_answer_does_no_harm_and_a_closed_port_is_a_failed_attempt() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let attempt = async |url: String| {
        let job = service.schedule(json!({"callbackUrl": url, "timeoutSeconds": 300})).await;
        service.until(&job, "/attemptCount", 1).await;
        service.all(&format!("{job}/attempts")).await.remove(0)
    };
    let endless = |status, body: &[u8]| [Reply { endless: true, ..Reply::saying(status, body) }];
    assert_eq!(
        attempt(receiver.script("/a", endless(500, b"xy"))).await["responseExcerpt"],
        "xy".repeat(512)
    );
    assert_has(
        &attempt(receiver.script("/b", endless(200, b""))).await,
        json!({"statusCode": 200, "error": null}),
    );
    assert_eq!(
        attempt(receiver.script("/c", [Reply::saying(400, *b"a\xff\0")])).await["responseExcerpt"],
        "a\u{fffd}\0"
    );

    // Bound but not listening, so the port is this test's own and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let refused = attempt(format!("http://{}/?token=hush", socket.local_addr().unwrap())).await;
    assert_eq!((&refused["statusCode"], text(&refused["error"]["code"])), (&Value::Null, "connection"));
    assert!(!refused.to_string().contains("hush"));
}

#[tokio::test]
async fn a_receiver_that_hangs_on_hundreds_of_calls_does_not_hold_up_another() {
    let service = Process::dev().await;
    let hanging = Receiver::on_loopback().await;
    let healthy = Receiver::on_loopback().await;
    let job = json!({"callbackUrl": hanging.script("/", [Reply::held(200)]), "timeoutSeconds": 300});
    for _ in 0..3 {
        service.post("/scheduled-jobs/batch", json!({"jobs": vec![&job; 100]})).await.is(201);
    }
    hanging.call(300).await;
    service.until(&service.schedule(json!({"callbackUrl": healthy.url("/")})).await, "/status", "Done").await;
    assert_eq!(service.all("/scheduled-jobs?status=Firing&limit=100").await.len(), 300);
}
