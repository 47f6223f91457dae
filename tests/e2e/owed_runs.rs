//! Changing what recurs never drops a run that is due. A timer's put and a series' patch are held to the same tests.

use std::collections::BTreeSet;

use ringback_test_support::*;

use crate::destinations::run_workers;
use crate::series_changes::series_of;

#[derive(Clone, Copy)]
enum Way {
    Put,
    Patch,
}

const BOTH_WAYS: [Way; 2] = [Way::Put, Way::Patch];

struct RecurringTimer<'a> {
    rig: &'a Rig,
    request: Value,
    first: Value,
}

impl<'a> RecurringTimer<'a> {
    async fn put(rig: &'a Rig, fields: Value) -> Self {
        let request = rig.job(fields);
        Self { rig, first: rig.put("/timers/t", request.clone()).await.is(200), request }
    }

    /// Changes some fields, and returns the job that is then under the key.
    async fn change(&self, way: Way, fields: Value) -> Value {
        match way {
            Way::Put => self.rig.put("/timers/t", merged(self.request.clone(), fields)).await.is(200),
            Way::Patch => self.rig.patch(&series_of(&self.first), fields).await.is(200),
        };
        self.job().await
    }

    async fn job(&self) -> Value {
        self.rig.read("/timers/t").await
    }

    #[track_caller]
    fn assert_is_first(&self, job: &Value) {
        for field in ["id", "fireAtUtc", "occurrenceNumber", "idempotencyKey", "seriesId"] {
            assert_eq!(job[field], self.first[field], "{field}");
        }
    }
}

fn targets(rig: &Rig) -> Vec<String> {
    rig.receiver.calls().into_iter().map(|call| call.target).collect()
}

#[tokio::test(start_paused = true)]
async fn a_month_that_is_being_retried_goes_to_the_mended_url_at_once() {
    for way in BOTH_WAYS {
        let rig = Rig::new();
        rig.receiver.script("/hook", [503]);
        let monthly = json!({"cron": "0 6 1 * *", "timeZone": "UTC", "idempotencyKey": "invoice"});
        let timer = RecurringTimer::put(&rig, monthly).await;
        rig.advance(28 * DAY + 6 * HOUR).await;
        rig.jump(1);

        let mended =
            json!({"callbackUrl": rig.receiver.url("/healthy"), "idempotencyKey": "bill", "maxRetries": 1});
        timer.assert_is_first(&timer.change(way, mended).await);
        rig.deliver().await;
        assert_eq!(targets(&rig), ["/hook", "/healthy"]);
        let call = rig.receiver.call(2).await;
        assert_eq!(
            ["ringback-scheduled-at", "ringback-idempotency-key", "ringback-attempt"]
                .map(|name| call.header(name)),
            ["2027-02-01T06:00:00Z", "invoice", "2"]
        );
        assert_has(
            &timer.job().await,
            json!({"fireAtUtc": "2027-03-01T06:00:00Z", "occurrenceNumber": 2, "idempotencyKey": "bill:2", "maxRetries": 1}),
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_thousand_timers_that_are_put_again_while_they_drain_all_arrive_once() {
    let rig = Rig::new();
    rig.put("/destinations/receiver.test", json!({"maxPerSecond": 50})).await.is(200);
    let put_all = async |max_retries: u32| {
        for number in 0..1000 {
            let daily =
                json!({"cron": "1 0 * * *", "timeZone": "UTC", "payload": number, "maxRetries": max_retries});
            rig.put(&format!("/timers/t{number}"), rig.job(daily)).await.is(200);
        }
    };
    put_all(5).await;
    rig.jump(MINUTE);
    let redeploy = async {
        rig.receiver.call(400).await;
        put_all(7).await;
        assert!(rig.receiver.count() < 1000, "some were still waiting");
    };
    let first_batch = rig.take_due();
    tokio::join!(rig.work(first_batch), run_workers(&rig, 30), redeploy);

    let calls = rig.receiver.calls();
    let payloads: BTreeSet<_> = calls.iter().map(|call| &call.body).collect();
    assert_eq!((calls.len(), payloads.len()), (1000, 1000));
    assert!(calls.iter().all(|call| call.header("ringback-scheduled-at") == "2027-01-04T00:01:00Z"));
}

#[tokio::test(start_paused = true)]
async fn an_interval_keeps_its_grid_unless_its_length_or_its_start_changes() {
    for way in BOTH_WAYS {
        for (start, change, next) in [
            (json!({}), json!({"callbackUrl": "https://other.test/"}), "2027-01-11T00:00:00Z"),
            (json!({"delaySeconds": 60}), json!({"name": "Other"}), "2027-01-11T00:01:00Z"),
            (json!({"fireAtUtc": "2027-01-01T09:00Z"}), json!({"maxOccurrences": 9}), "2027-01-11T00:00:00Z"),
            (json!({"fireAtUtc": "2027-02-01T09:00Z"}), json!({"name": "Other"}), "2027-02-01T09:00:00Z"),
            (
                json!({"fireAtUtc": "2027-02-01T09:00Z"}),
                json!({"recurrenceSeconds": 60}),
                "2027-02-01T09:00:00Z",
            ),
            (json!({"delaySeconds": 60}), json!({"delaySeconds": 120}), "2027-01-05T00:02:00Z"),
            (json!({}), json!({"recurrenceSeconds": HOUR}), "2027-01-05T00:00:00Z"),
        ] {
            let rig = Rig::new();
            let timer = RecurringTimer::put(&rig, merged(json!({"recurrenceSeconds": 7 * DAY}), start)).await;
            rig.advance(DAY).await;
            let job = timer.change(way, change.clone()).await;
            assert_eq!(job["fireAtUtc"], next, "{change}");
            let calls_before = rig.receiver.count();
            rig.advance(instant(&job["fireAtUtc"]).since(rig.now()).as_secs()).await;
            assert_eq!(rig.receiver.count(), calls_before + 1);
            assert!(text(&job["callbackUrl"]).contains(rig.receiver.calls()[calls_before].header("host")));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_during_a_call_starts_no_second_occurrence_and_gets_an_attempt_at_once_if_that_call_fails() {
    for way in BOTH_WAYS {
        for (answer, calls) in [(200, &["/hook"][..]), (500, &["/hook", "/new"])] {
            let rig = Rig::new();
            rig.receiver.script("/hook", [Reply::held(answer)]);
            let hourly = json!({"recurrenceSeconds": HOUR, "maxRetries": 1, "expiresAfterSeconds": 50});
            let timer = RecurringTimer::put(&rig, hourly).await;
            let change = async {
                let new = json!({"callbackUrl": rig.receiver.url("/new"), "recurrenceSeconds": 2 * HOUR});
                let job = timer.change(way, new).await;
                rig.deliver().await;
                assert_eq!((text(&job["status"]), rig.receiver.count()), ("Firing", 1));
                timer.assert_is_first(&job);
            };
            rig.during_call(change).await;
            assert_eq!(targets(&rig), calls);
            assert_eq!(column(&rig.all("/scheduled-jobs").await, "status"), json!(["Done", "Pending"]));
            assert!(text(&timer.job().await["fireAtUtc"]).starts_with("2027-01-04T02:00:00"));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_successor_of_an_owed_run_waits_for_the_start_of_the_new_rule() {
    for way in BOTH_WAYS {
        let rig = Rig::new();
        let timer = RecurringTimer::put(&rig, json!({"cron": "1 * * * *", "timeZone": "UTC"})).await;
        rig.jump(2 * MINUTE);
        timer.assert_is_first(
            &timer.change(way, json!({"cron": "0 9 * * *", "fireAtUtc": "2027-03-01T00:00Z"})).await,
        );
        rig.deliver().await;
        assert_eq!(
            (rig.receiver.count(), text(&timer.job().await["fireAtUtc"])),
            (1, "2027-03-01T09:00:00Z")
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_held_run_keeps_its_place_or_follows_its_url_to_another_host() {
    for way in BOTH_WAYS {
        let rig = Rig::new();
        rig.put("/destinations/receiver.test", json!({"paused": true})).await.is(200);
        let timer = RecurringTimer::put(&rig, json!({"recurrenceSeconds": DAY})).await;
        rig.advance(HOUR).await;
        timer.assert_is_first(&timer.change(way, json!({"payload": 1})).await);
        rig.advance(HOUR).await;
        assert_eq!(rig.receiver.count(), 0);
        timer.change(way, json!({"payload": 1, "callbackUrl": "https://other.test/new"})).await;
        rig.deliver().await;
        let call = rig.receiver.call(1).await;
        assert_eq!((call.header("ringback-job-id"), call.body.as_str()), (text(&timer.first["id"]), "1"));
    }
}

#[tokio::test(start_paused = true)]
async fn in_a_paused_series_a_retry_is_owed_and_waits_but_a_run_that_never_started_is_not() {
    for way in BOTH_WAYS {
        for (has_started, calls) in [(true, &["/hook", "/new"][..]), (false, &[])] {
            let rig = Rig::new();
            rig.receiver.script("/hook", [500]);
            let timer = RecurringTimer::put(&rig, json!({"cron": "1 0 * * *", "timeZone": "UTC"})).await;
            rig.advance(if has_started { MINUTE } else { 0 }).await;
            let series = series_of(&timer.first);
            rig.act(&format!("{series}/pause")).await.is(200);
            rig.advance(if has_started { 1 } else { HOUR }).await;

            timer.change(way, json!({"callbackUrl": rig.receiver.url("/new"), "cron": "0 9 * * *"})).await;
            rig.advance(1).await;
            assert_eq!(rig.receiver.count(), usize::from(has_started));
            rig.act(&format!("{series}/resume")).await.is(200);
            rig.deliver().await;
            assert_eq!(targets(&rig), calls);
            assert_eq!(timer.job().await["fireAtUtc"], "2027-01-04T09:00:00Z");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_while_an_object_is_being_read_never_mixes_the_two_requests() {
    for way in BOTH_WAYS {
        for (is_old_deleted, target, seed) in [(false, "/hook", 0), (true, "/new", 1)] {
            let rig = Rig::new();
            let old = json!({"recurrenceSeconds": DAY, "timeoutSeconds": 300, "body": noise(9000, 0)});
            let timer = RecurringTimer::put(&rig, old).await;
            let change = async {
                timer
                    .change(way, json!({"callbackUrl": rig.receiver.url("/new"), "body": noise(9000, 1)}))
                    .await;
                if is_old_deleted {
                    rig.advance(MINUTE).await;
                }
            };
            rig.race_in_bucket(rig.deliver(), "get", change).await;
            assert_eq!(targets(&rig), [target]);
            assert_eq!(rig.receiver.calls()[0].body, noise(9000, seed));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_while_an_external_payload_is_being_read_never_mixes_the_two_requests() {
    for way in BOTH_WAYS {
        for new_payload in ["new".repeat(2000), "small".to_owned()] {
            let rig = Rig::without_bucket();
            let timer =
                RecurringTimer::put(&rig, json!({"recurrenceSeconds": DAY, "body": "old".repeat(2000)}))
                    .await;
            let claim = rig.tap.hold("PutItem");
            let interloper = async {
                claim.reached.notified().await;
                let payload_read = rig.tap.hold("GetItem");
                claim.resume.notify_one();
                payload_read.reached.notified().await;
                timer
                    .change(way, json!({"callbackUrl": rig.receiver.url("/new"), "body": new_payload}))
                    .await;
                payload_read.resume.notify_one();
            };
            tokio::join!(rig.deliver(), interloper);
            assert_eq!(targets(&rig), ["/new"]);
            assert_eq!(rig.receiver.calls()[0].body, new_payload);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_that_is_changed_just_before_its_claim_or_its_hold_is_still_on_time() {
    for limited in ["other.test", "receiver.test"] {
        let rig = Rig::new();
        let limit =
            if limited == "other.test" { json!({"maxConcurrent": 1}) } else { json!({"paused": true}) };
        rig.put(&format!("/destinations/{limited}"), limit).await.is(200);
        let job = rig.add(json!({})).await;
        let patch = rig.patch(&job, json!({"callbackUrl": "https://other.test/new"}));
        rig.race(rig.deliver(), "PutItem", patch).await.1.is(200);
        assert_eq!(targets(&rig), ["/new"], "{limited}");
    }
}

#[tokio::test(start_paused = true)]
async fn only_the_first_retry_after_a_change_comes_without_a_wait() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(500)]);
    let timer = RecurringTimer::put(&rig, json!({"recurrenceSeconds": DAY})).await;
    rig.during_call(timer.change(Way::Patch, json!({"name": "New"}))).await;
    assert_eq!(rig.receiver.count(), 2);
    assert!(text(&timer.job().await["nextAttemptAtUtc"]).starts_with("2027-01-04T00:02:00"));
}

#[tokio::test(start_paused = true)]
async fn a_patch_that_changes_nothing_gives_no_further_attempt() {
    let rig = Rig::new();
    rig.receiver.script("/hook", [Reply::held(500)]);
    let timer = RecurringTimer::put(&rig, json!({"recurrenceSeconds": DAY, "maxRetries": 1})).await;
    rig.during_call(timer.change(Way::Patch, json!({"maxRetries": 1}))).await;
    assert_has(
        &rig.read(&Api::path_of(&timer.first)).await,
        json!({"status": "DeadLetter", "attemptCount": 1}),
    );
}

#[tokio::test(start_paused = true)]
async fn a_put_that_ends_before_the_next_slot_of_its_grid_ends_the_series_for_good() {
    let rig = Rig::new();
    let timer = RecurringTimer::put(&rig, json!({"recurrenceSeconds": 7 * DAY})).await;
    rig.advance(DAY).await;
    let already_over = merged(timer.request.clone(), json!({"endAtUtc": "2027-01-04T12:00Z"}));
    rig.put("/timers/t", already_over).await.refuses("endAtUtc", "2027-01-11T00:00:00Z");
    for _ in 0..2 {
        assert_eq!(
            timer.change(Way::Put, json!({"endAtUtc": "2027-01-08T00:00Z"})).await["status"],
            "Cancelled"
        );
        rig.advance(DAY).await;
    }
    assert_eq!(
        (text(&rig.read(&series_of(&timer.first)).await["status"]), rig.receiver.count()),
        ("Ended", 1)
    );
    assert!(rig.all("/timers").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_run_that_is_moved_to_a_paused_host_while_its_claim_is_in_doubt_is_held() {
    let rig = Rig::new();
    rig.put("/destinations/paused.test", json!({"paused": true})).await.is(200);
    let timer = RecurringTimer::put(&rig, json!({"recurrenceSeconds": DAY})).await;
    rig.tap.lose_reply("PutItem");
    let moved = timer.change(Way::Patch, json!({"callbackUrl": "https://paused.test/"}));
    assert_eq!(rig.race(rig.deliver(), "PutItem", moved).await.1["status"], "Firing");
    assert_eq!((text(&timer.job().await["status"]), rig.receiver.count()), ("Pending", 0));
    rig.delete("/destinations/paused.test").await.is(200);
    rig.deliver().await;
    assert_eq!(rig.receiver.count(), 1);
}
