//! The rules of one attempt: time-outs, `Retry-After`, redirects, the guard, leases and rescue.

use std::time::Duration;

use ringback_engine::counters::Counters;
use ringback_queue::Message;
use ringback_test_support::*;

#[tokio::test(start_paused = true)]
async fn a_hanging_receiver_is_cut_off_at_the_time_out() {
    let rig = Rig::new();
    let url = rig.receiver.script("/hook", [Reply::held(200)]);
    let job = rig.add(json!({"timeoutSeconds": 7})).await;
    rig.post("/endpoints", json!({"url": url})).await.is(201);
    let event = rig.post("/events", json!({"event": "a.b", "data": {}})).await.is(202);
    rig.work(rig.take_due()).await;

    let of_job = rig.all(&format!("{job}/attempts")).await.remove(0);
    let of_event =
        rig.read(&format!("/events/{}", text(&event["event_id"]))).await["deliveries"][0]["attempts"][0]
            .take();
    for (attempt, millis) in [(of_job, 7000), (of_event, 15_000)] {
        assert_has(&attempt, json!({"durationMs": millis, "statusCode": null}));
        assert_eq!(attempt["error"]["code"], "timeout");
    }
}

#[tokio::test(start_paused = true)]
async fn retry_after_lengthens_the_wait_up_to_an_hour() {
    let in_ten_minutes = httpdate::fmt_http_date(std::time::SystemTime::now() + Duration::from_secs(600));
    for (status, asked, seconds) in [
        (429, "120", 120..=120),
        (503, &in_ten_minutes, 300..=600),
        (429, "later", 60..=60),
        (429, "1", 60..=60),
        (429, "99999999999", 3600..=3600),
        (500, "120", 60..=60),
    ] {
        let rig = Rig::new();
        rig.receiver.script("/hook", [Reply::with(status, "retry-after", asked)]);
        let job = rig.add(json!({})).await;
        rig.deliver().await;
        let wait = instant(&rig.read(&job).await["nextAttemptAtUtc"]).since(rig.now()).as_secs();
        assert!(seconds.contains(&wait), "{asked}: {wait}");
    }
}

#[tokio::test(start_paused = true)]
async fn three_redirects_are_followed_and_each_is_guarded() {
    let rig = Rig::new();
    for hop in 0..4 {
        rig.receiver
            .script(&format!("/{hop}"), [Reply::with(301 + hop % 3, "location", &format!("/{}", hop + 1))]);
    }
    rig.receiver.script("/inward", [Reply::with(307, "location", "https://10.0.0.1/")]);
    let outcome = async |path| {
        let job = rig
            .schedule(json!({"callbackUrl": rig.receiver.url(path), "method": "GET", "maxRetries": 1}))
            .await;
        rig.deliver().await;
        rig.read(&job).await["lastError"]["code"].take()
    };
    assert_eq!(outcome("/1").await, Value::Null);
    assert_eq!(outcome("/0").await, "redirect");
    assert_eq!(outcome("/inward").await, "address_refused");
    assert_eq!(rig.receiver.count(), 4 + 4 + 1);
}

#[tokio::test(start_paused = true)]
async fn the_guard_refuses_every_spelling_when_the_url_is_saved() {
    let rig = Rig::new();
    rig.world.hosts.lock().unwrap().insert("inside.test", vec![[192, 168, 0, 1].into()]);
    for (host, class) in [
        ("2130706433", "loopback"),
        ("0x7f.1", "loopback"),
        ("[::ffff:10.0.0.1]", "private"),
        ("[64:ff9b::a00:1]", "private"),
        ("[2002:7f00:1::]", "loopback"),
        ("169.254.0.1", "link-local"),
        ("0", "unspecified"),
        ("LOCALHOST.", "loopback"),
        ("app.localhost", "loopback"),
        ("inside.test", "is a private"),
    ] {
        rig.post("/scheduled-jobs", json!({"callbackUrl": format!("http://{host}/")}))
            .await
            .refuses("callbackUrl", class);
        rig.post("/endpoints", json!({"url": format!("https://{host}/")})).await.refuses("url", class);
    }
    assert_eq!(*rig.world.looked_up.lock().unwrap(), ["inside.test"; 2]);
}

#[tokio::test(start_paused = true)]
async fn a_host_is_looked_up_and_checked_again_on_every_attempt() {
    let rig = Rig::new();
    let resolves_to = |addresses| rig.world.hosts.lock().unwrap().insert("receiver.test", addresses);
    resolves_to(vec![]);
    let job = rig.add(json!({})).await;
    rig.deliver().await;
    resolves_to(vec![[10, 0, 0, 1].into()]);
    rig.advance(MINUTE).await;
    resolves_to(vec![[8, 8, 8, 8].into()]);
    rig.advance(2 * MINUTE).await;

    let codes: Vec<_> = rig
        .all(&format!("{job}/attempts"))
        .await
        .iter()
        .map(|attempt| attempt["error"]["code"].clone())
        .collect();
    assert_eq!((json!(codes), rig.receiver.count()), (json!(["dns", "address_refused", null]), 1));
}

#[tokio::test(start_paused = true)]
async fn underscores_and_international_names_are_hosts() {
    let rig = Rig::new();
    for host in ["my_app.test", "bücher.test"] {
        rig.schedule(json!({"callbackUrl": format!("http://{host}/")})).await;
        rig.deliver().await;
    }
    assert_eq!(rig.world.looked_up.lock().unwrap()[1..3], ["my_app.test", "xn--bcher-kva.test"]);
    assert_eq!(rig.receiver.count(), 2);
}

#[tokio::test(start_paused = true)]
async fn an_answer_one_second_before_the_longest_time_out_is_one_call_with_two_workers() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::after(299)]);
    let job = rig.add(json!({"timeoutSeconds": 300})).await;
    let second_worker = async {
        for _ in 0..40 {
            tokio::time::sleep(Duration::from_secs(10)).await;
            rig.advance(0).await;
        }
    };
    tokio::join!(rig.deliver(), second_worker);
    assert_eq!((text(&rig.read(&job).await["status"]), rig.receiver.count()), ("Done", 1));
}

#[tokio::test(start_paused = true)]
async fn the_poller_enqueues_a_job_once_and_rescues_a_lost_wake_up() {
    let rig = Rig::new();
    let direct = rig.add(json!({"delaySeconds": 170})).await;
    let ahead = rig.add(json!({"delaySeconds": 290})).await;
    let queued = || rig.world.wakes.lock().unwrap().len();
    for expected in [1, 1, 1, 2, 2] {
        rig.tick().await;
        assert_eq!(queued(), expected);
        rig.jump(if expected == 1 { MINUTE } else { 0 });
    }
    rig.world.wakes.lock().unwrap().clear();
    rig.advance(3 * MINUTE).await;
    for job in [direct, ahead] {
        assert_eq!(rig.read(&job).await["status"], "Done");
    }
}

#[tokio::test(start_paused = true)]
async fn an_early_wake_up_is_sent_again_and_a_doubled_one_does_nothing() {
    let rig = Rig::new();
    rig.add(json!({"delaySeconds": 0.001})).await;
    let wakes = std::mem::take(&mut *rig.world.wakes.lock().unwrap());
    rig.work(wakes.clone()).await;
    assert_eq!((rig.receiver.count(), rig.world.wakes.lock().unwrap().len()), (0, 1));
    rig.jump(1);
    tokio::join!(rig.deliver(), rig.work(wakes.clone()), rig.work(wakes.clone()));
    rig.work(wakes).await;
    assert_eq!(rig.receiver.count(), 1);
}

#[tokio::test(start_paused = true)]
async fn five_lost_workers_fail_a_job_for_good() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(200)]);
    let job = rig.add(json!({"maxRetries": 1})).await;
    for lost in 1..=5 {
        tokio::select! { () = rig.advance(3 * MINUTE) => panic!("the call ended"), _ = rig.receiver.call(lost) => {} }
    }
    rig.advance(3 * MINUTE).await;
    let job = rig.read(&job).await;
    assert_has(&job, json!({"status": "DeadLetter", "attemptCount": 0}));
    assert_eq!(job["lastError"]["code"], "worker_lost");
}

#[tokio::test(start_paused = true)]
async fn only_the_messages_that_could_not_be_dealt_with_come_back() {
    let rig = Rig::new();
    let mut messages = Vec::new();
    for (host, timeout) in [("a.test", 15), ("b.test", 300)] {
        rig.schedule(json!({"callbackUrl": format!("https://{host}/"), "timeoutSeconds": timeout})).await;
        messages.extend(Message::pack(rig.take_due(), rig.now()));
    }
    // There is time left for the first job's call, but not for the second's.
    let deadline = tokio::time::Instant::now() + Duration::from_secs(100);
    let failed = rig
        .worker
        .handle(
            &["not a message", &messages[0].body, &messages[1].body],
            Some(deadline),
            &Counters::default(),
        )
        .await;
    assert_eq!((failed, rig.receiver.count()), (vec![0, 2], 1));
    assert_eq!(rig.all("/scheduled-jobs?status=Pending").await.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn no_attempt_starts_after_the_expiry() {
    let rig = Rig::new();
    let job = rig.add(json!({"delaySeconds": 600, "expiresAfterSeconds": 60})).await;
    rig.advance(661).await;
    let job = rig.read(&job).await;
    assert_eq!(
        (text(&job["status"]), text(&job["lastError"]["code"]), rig.receiver.count()),
        ("DeadLetter", "expired", 0)
    );
}

#[tokio::test(start_paused = true)]
async fn an_accepted_attempt_keeps_the_start_of_its_answer_in_whole_characters() {
    let rig = Rig::new();
    for (answer, excerpt) in [
        (String::new(), Value::Null),
        (r#"{"ok": false}"#.to_owned(), json!(r#"{"ok": false}"#)),
        ("x".repeat(5000), json!("x".repeat(256))),
        (format!("x{}", "😀".repeat(100)), json!(format!("x{}", "😀".repeat(63)))),
    ] {
        rig.receiver.script("/hook", [Reply::saying(200, answer)]);
        let job = rig.add(json!({})).await;
        rig.deliver().await;
        assert_eq!(column(&rig.all(&format!("{job}/attempts")).await, "responseExcerpt"), json!([excerpt]));
    }
}
