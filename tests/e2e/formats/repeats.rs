//! A request that one release answered must be recognised when it is repeated to a later release.
//!
//! This holds the forms that are compared across releases: a recurring timer's fingerprint, the scope and plan of
//! an `Idempotency-Key`, and the cursor of each list.

use std::fs;
use std::path::Path;

use ringback_test_support::*;

use super::{assert_holds, releases};

const FILE: &str = "repeats.jsonl";

/// Recurring timers that use every kind of rule and every field between them.
fn timers(rig: &Rig) -> [Value; 6] {
    let every_option = json!({
        "name": "Café \"report\"", "method": "PUT", "headers": {"X-B": "2", "Authorization": "Bearer 1"},
        "payload": {"z": [1, null]}, "maxRetries": 0, "timeoutSeconds": 300, "idempotencyKey": "i",
        "correlationId": "c", "expiresAfterSeconds": DAY, "reportResult": true,
        "cron": "*/15  9-17 * * MON-FRI", "timeZone": "asia/tokyo", "fireAtUtc": "2027-02-01T00:00:00.250Z",
        "endAtUtc": "2030-01-01T00:00Z", "maxOccurrences": 7,
    });
    [
        every_option,
        json!({"recurrenceSeconds": HOUR}),
        json!({"recurrenceSeconds": 90, "delaySeconds": 3600.25, "body": "a=1"}),
        json!({"scheduleTimes": ["15:00", "9:30"]}),
        json!({"cron": "CRON_TZ=Asia/Tokyo 0 22-2 * * *", "excludeDates": ["2027-12-26", "2027-12-25"]}),
        json!({"scheduleTimes": ["10:00"], "scheduleDaysOfWeek": [5, 1], "timeZone": "UTC"}),
    ]
    .map(|fields| rig.job(fields))
}

fn request(method: &str, path: &str, body: Value) -> Value {
    let body = if body.is_null() { String::new() } else { body.to_string() };
    json!({"method": method, "path": path, "body": body})
}

/// Sends a request. A POST goes under the one `Idempotency-Key`, which is scoped to its path.
async fn send(rig: &Rig, request: &Value) -> (u16, Value) {
    let method = text(&request["method"]);
    let api = if method == "POST" { rig.with("idempotency-key", "repeated") } else { Api::clone(rig) };
    let response = api.send(method, text(&request["path"]), text(&request["body"])).await;
    assert!(response.status < 300, "{request}: {}", response.text);
    (response.status, response.is(response.status))
}

/// Stores what the requests refer to, and returns every request that can be repeated without effect.
async fn repeatable_requests(rig: &Rig) -> Vec<Value> {
    let failing = rig.receiver.script("/failing", [500]);
    let dead = rig.schedule(json!({"callbackUrl": failing, "maxRetries": 2})).await;
    let done = rig.add(json!({})).await;
    rig.advance(0).await;
    rig.advance(MINUTE).await;
    let pending = rig.add(json!({"delaySeconds": DAY})).await;
    let occurrence = rig.add(json!({"recurrenceSeconds": DAY, "delaySeconds": DAY})).await;
    for name in ["a", "b"] {
        rig.put(&format!("/endpoints/{name}"), json!({"url": rig.receiver.url("/events")})).await.is(201);
        rig.put(&format!("/destinations/{name}.test:8443"), json!({"maxConcurrent": 1})).await.is(200);
        rig.put(&format!("/accounts/{name}"), json!({})).await.is(200);
        rig.post("/api-keys", json!({"scopes": ["read"]})).await.is(201);
        let spend = json!({"name": name, "usage": 0, "spendLimit": 1, "thresholdPercent": 80});
        rig.put(&format!("/thresholds/keys/{name}"), spend).await.is(200);
    }

    let skipped = rig.read(&rig.add(json!({"recurrenceSeconds": DAY, "delaySeconds": DAY})).await).await;
    let batch = json!({"jobs": [rig.job(json!({"recurrenceSeconds": DAY})), rig.job(json!({}))]});
    let mut requests = vec![
        request("POST", "/scheduled-jobs", rig.job(json!({"recurrenceSeconds": DAY}))),
        request("POST", "/scheduled-jobs/batch", batch),
        request("POST", &format!("{pending}/run"), Value::Null),
        request("POST", &format!("{occurrence}/run"), Value::Null),
        request("POST", &format!("{done}/replay"), Value::Null),
        request("POST", "/scheduled-jobs/replay", json!({})),
        request("POST", "/events", json!({"event": "order.paid", "data": {}})),
        request("POST", "/endpoints/a/test", Value::Null),
        request("POST", "/endpoints", json!({"url": rig.receiver.url("/events")})),
        request("POST", &format!("/series/{}/skip", text(&skipped["seriesId"])), Value::Null),
    ];
    for (number, timer) in timers(rig).into_iter().enumerate() {
        requests.push(request("PUT", &format!("/timers/t{number}"), timer));
    }
    for request in &requests {
        send(rig, request).await;
    }

    let lists = "scheduled-jobs series timers events endpoints thresholds destinations api-keys accounts";
    for list in lists.split(' ').map(|list| format!("/{list}")).chain([format!("{dead}/attempts")]) {
        let first_page = rig.read(&format!("{list}?limit=1")).await;
        let path = format!("{list}?limit=1&cursor={}", text(&first_page["nextCursor"]));
        requests.push(request("GET", &path, Value::Null));
    }
    requests
}

/// Writes one line with the time, one for each stored item, and one for each request with its response.
pub async fn record(release: &Path) {
    let rig = Rig::new();
    let requests = repeatable_requests(&rig).await;
    let mut lines = vec![json!({"now": rig.now().to_string()})];
    lines.extend(rig.tap.items().into_iter().map(|item| json!({"item": item})));
    for request in requests {
        let (status, mut body) = send(&rig, &request).await;
        // A cursor is encrypted with a random nonce, so it differs in every response.
        body.as_object_mut().unwrap().remove("nextCursor");
        lines.push(json!({"request": request, "status": status, "body": body}));
    }
    fs::write(release.join(FILE), lines.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
}

#[tokio::test(start_paused = true)]
async fn timers_idempotency_keys_and_cursors_of_every_release_are_recognised() {
    for release in releases() {
        let recorded = fs::read_to_string(release.join(FILE)).unwrap();
        let lines: Vec<Value> = recorded.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let rig = Rig::new();
        rig.jump(instant(&lines[0]["now"]).since(rig.now()).as_secs());
        lines.iter().filter_map(|line| line.get("item")).for_each(|item| rig.tap.put(item));
        let stored = rig.tap.items();

        let exchanges: Vec<_> = lines.iter().filter(|line| line.get("request").is_some()).collect();
        assert!(exchanges.len() > 20);
        for exchange in exchanges {
            let request = &exchange["request"];
            let (status, body) = send(&rig, request).await;
            assert!(rig.tap.items() == stored, "repeating {request} changed the table");
            assert_eq!(exchange["status"], status, "{request}");
            assert_holds(&body, &exchange["body"], &request.to_string());
        }
    }
}
