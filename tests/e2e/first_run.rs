//! What a new user does first, against the real binary.

use std::process::Stdio;

use ringback_test_support::*;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;

#[tokio::test]
async fn the_printed_curl_line_gives_a_verified_callback() {
    // An empty value is unset, so the key is generated, as on a first run.
    let service = Process::start(&["dev", "--demo"], &[("RINGBACK_OPERATOR_KEY", "")]).await;
    let key = std::fs::read_to_string(service.data().join("operator-key")).unwrap();
    let line = service.stdout().lines().find(|line| line.starts_with("curl ")).unwrap().to_owned();
    assert!(line.starts_with(&format!(
        "curl {}/scheduled-jobs -H \"Authorization: Bearer {}\" -d '",
        service.url,
        key.trim()
    )));

    let api = service.with_key(key.trim());
    assert_eq!(
        api.send("POST", "/scheduled-jobs", line.split('\'').nth(1).unwrap()).await.is(201)["status"],
        "Pending"
    );
    api.post("/dev/clock", json!({"advanceSeconds": 3})).await.is(200);
    let printed =
        eventually("the callback", async || Some(service.stdout()).filter(|out| out.contains("=> "))).await;
    assert!(
        printed.contains("POST /hello")
            && printed.contains("| {\"hello\":\"world\"}\n  => signature verified"),
        "{printed}"
    );
}

#[tokio::test]
async fn a_reminder_arrives_an_hour_later_with_its_exact_bytes() {
    let service = Process::dev().await;
    let receiver = Receiver::on_loopback().await;
    let request = format!(
        r#"{{"name":"Reminder ordine","delaySeconds":3600,"callbackUrl":"{}","method":"POST","headers":{{"X-Source":"contit"}},"payload":{{ "orderId": "abc123" }},"maxRetries":5}}"#,
        receiver.url("/reminder")
    );
    let job = service.send("POST", "/scheduled-jobs", request).await.is(201);
    assert_eq!(job["status"], "Pending");

    service.advance(HOUR).await;
    let done = service.until(&Api::path_of(&job), "/status", "Done").await;
    let [call] = &receiver.calls()[..] else { panic!("{:?}", receiver.calls()) };
    assert_eq!((call.method.as_str(), call.body.as_str()), ("POST", r#"{ "orderId": "abc123" }"#));
    assert_eq!((call.header("x-source"), call.header("content-type")), ("contit", "application/json"));
    assert_eq!(call.header("ringback-job-id"), job["id"]);
    assert_eq!(call.header("ringback-scheduled-at"), job["fireAtUtc"]);
    assert!(
        !call.headers.keys().any(|name| name.as_str().contains("signature")),
        "there is no secret to sign with"
    );
    assert!(instant(&done["completedAtUtc"]) >= instant(&job["fireAtUtc"]));
}

/// Starts `ringback listen`. Returns it, and a function that has it called and gives what it then prints.
async fn listen(service: &Process, secret: &str) -> (Child, impl AsyncFnMut() -> String) {
    let mut command = Process::command();
    command.args(["listen", "--listen", "127.0.0.1:0"]).env("RINGBACK_SIGNING_SECRET", secret);
    let mut listen = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(listen.stdout.take().unwrap()).lines();
    let url = lines.next_line().await.unwrap().unwrap().replace("Listening on ", "");
    let next_call = async move || {
        service.schedule(json!({"callbackUrl": url, "body": "\u{1b}[2J"})).await;
        let mut printed = String::new();
        while !printed.contains("=> ") {
            printed += &lines.next_line().await.unwrap().unwrap();
        }
        printed
    };
    (listen, next_call)
}

#[tokio::test]
async fn listen_takes_the_largest_event() {
    let service = Process::dev().await;
    let mut listen = Process::command()
        .args(["listen", "--listen", "127.0.0.1:0"])
        .stdout(Stdio::piped())
        .env("RINGBACK_SIGNING_SECRET", "")
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(listen.stdout.take().unwrap()).lines();
    let url = lines.next_line().await.unwrap().unwrap().replace("Listening on ", "");
    service.put("/endpoints/main", json!({"url": url})).await.is(201);
    let data = json!({"x": "y".repeat(2 * 1024 * 1024 - 8)});
    let event = service.post("/events", json!({"event": "a.b", "data": data})).await.is(202);
    tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
    service
        .until(&format!("/events/{}", text(&event["event_id"])), "/deliveries/0/status", "delivered")
        .await;
}

#[tokio::test]
async fn listen_says_whether_each_signature_verifies() {
    let service = Process::dev().await;
    let secret = service.signing_secret().await;
    let (_listen, mut next_call) = listen(&service, &secret).await;
    assert!(next_call().await.ends_with(r"| \u{1b}[2J  => signature verified"));
    service.post("/signing-secret", json!({"overlapSeconds": 0})).await.is(200);
    assert!(next_call().await.contains("DOES NOT MATCH"));
    service.delete("/signing-secret").await.is(200);
    assert!(next_call().await.contains("not signed"));
}

#[tokio::test]
async fn listen_verifies_a_bare_secret_however_it_was_imported_and_without_one_names_its_flag() {
    let service = Process::dev().await;
    let secret = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    service.signing_secret().await;
    let (_listen, mut next_call) = listen(&service, "").await;
    assert!(next_call().await.ends_with("pass --secret-file"));
    let (_listen, mut next_call) = listen(&service, secret).await;
    for encoding in [None, Some("base64")] {
        let import = json!({"secret": secret, "secretEncoding": encoding, "overlapSeconds": 0});
        service.post("/signing-secret", import).await.is(200);
        assert!(next_call().await.ends_with("signature verified"));
    }
}

#[tokio::test]
async fn serve_keeps_the_guard_on_and_has_no_movable_clock() {
    let service = Process::start(&["serve"], &[]).await;
    service.get("/dev/clock").await.problem(404, "not_found");
    let refused =
        service.post("/scheduled-jobs", json!({"callbackUrl": service.url, "delaySeconds": DAY})).await;
    refused.refuses(
        "callbackUrl",
        "127.0.0.1 is a loopback address; list its network in RINGBACK_ALLOW_NETWORKS",
    );

    let listed = Process::start(&["serve"], &[("RINGBACK_ALLOW_NETWORKS", "127.0.0.0/8")]).await;
    let receiver = Receiver::on_loopback().await;
    let job =
        listed.schedule(json!({"callbackUrl": receiver.url("/").replace("127.0.0.1", "localhost")})).await;
    listed.until(&job, "/status", "Done").await;
}

#[tokio::test]
async fn dev_refuses_to_listen_beyond_loopback() {
    let folder = tempfile::tempdir().unwrap();
    let output = Process::command()
        .args(["dev", "--listen", "0.0.0.0:0", "--data"])
        .arg(folder.path())
        .output()
        .await
        .unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("only on loopback"));
}
