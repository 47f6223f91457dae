use super::*;
use crate::testing::at;
use crate::time::{HOUR, MINUTE, SECOND};

fn policy(attempts: u32) -> Policy {
    Policy { waits: Waits::Doubling { attempts }, ..EVENT_POLICY }
}

fn start() -> Instant {
    at("2027-01-01T00:00Z")
}

fn claimed(policy: &Policy) -> Delivery {
    let mut delivery = Delivery::new(start());
    delivery.claim(Token("mine".into()), start(), policy);
    delivery
}

fn fail(delivery: &mut Delivery, now: Instant, policy: &Policy) {
    let attempt = Attempt {
        number: delivery.attempt_count() + 1,
        started_at: now,
        lateness_ms: 0,
        duration_ms: 0,
        status: Some(500),
        error: Some(Failure::new(FailureCode::HttpStatus, "500")),
        excerpt: Some("no".into()),
    };
    delivery.settle(attempt, None, now, policy);
}

/// Fails every attempt on time, and gives the waits in seconds.
fn waits(delivery: &mut Delivery, policy: &Policy) -> Vec<u64> {
    let mut waits = Vec::new();
    while let Some(now) = delivery.due() {
        assert_eq!(delivery.verdict(now, policy), Verdict::Start);
        delivery.claim(Token("mine".into()), now, policy);
        fail(delivery, now, policy);
        waits.extend(delivery.due().map(|due| due.since(now).as_secs()));
    }
    waits
}

#[test]
fn a_job_waits_twice_as_long_each_time_up_to_an_hour() {
    let mut delivery = Delivery::new(start());
    let waits = waits(&mut delivery, &policy(100));
    assert_eq!(waits[..8], [1, 2, 4, 8, 16, 32, 60, 60].map(|minutes| minutes * 60));
    assert_eq!((waits.len(), waits[98]), (99, 3600));
    assert_eq!(delivery.ended().unwrap().0, Outcome::Failed);
    let kept: Vec<_> = delivery.attempts.iter().filter(|a| a.excerpt.is_some()).map(|a| a.number).collect();
    assert_eq!(kept, [98, 99, 100]);
}

#[test]
fn an_event_gets_six_attempts_in_each_round() {
    let mut delivery = Delivery::new(start());
    assert_eq!(waits(&mut delivery, &EVENT_POLICY), [5, 30, 120, 600, 3600]);
    delivery.restart(start());
    assert_eq!(waits(&mut delivery, &EVENT_POLICY), [5, 30, 120, 600, 3600]);
    assert_eq!(delivery.attempt_count(), 12);
}

#[test]
fn retry_after_lengthens_a_wait_up_to_an_hour_and_never_shortens_it() {
    let wait = |asked| policy(5).wait_after(1, Some(asked)).unwrap();
    assert_eq!([wait(SECOND), wait(MINUTE * 2), wait(Duration::MAX)], [MINUTE, MINUTE * 2, HOUR]);
}

#[test]
fn nothing_starts_a_millisecond_early() {
    let verdict = Delivery::new(start()).verdict(start() - Duration::from_millis(1), &policy(5));
    assert_eq!(verdict, Verdict::Early(start()));
}

#[test]
fn the_lease_outlasts_the_longest_attempt() {
    let policy = Policy { timeout: SECOND * 300, ..policy(5) };
    assert_eq!(claimed(&policy).verdict(start() + SECOND * 329, &policy), Verdict::Leave);
    assert_eq!(claimed(&policy).verdict(start() + SECOND * 330, &policy), Verdict::Start);
}

#[test]
fn lost_attempts_are_not_counted_until_the_fifth_ends_it() {
    let policy = policy(1);
    let mut now = start() + HOUR;
    let mut delivery = claimed(&policy);
    while delivery.verdict(now, &policy) == Verdict::Start {
        delivery.claim(Token("next".into()), now, &policy);
        now = now + HOUR;
    }
    let Verdict::Abandon(outcome, reason) = delivery.verdict(now, &policy) else { panic!() };
    delivery.end(outcome, reason, now);
    assert_eq!((delivery.losses, delivery.attempt_count(), outcome), (5, 0, Outcome::Failed));
    assert_eq!(delivery.last_error().unwrap().code, FailureCode::WorkerLost);
}

#[test]
fn a_retry_that_would_start_after_the_expiry_ends_it_at_once() {
    let policy = Policy { not_after: Some(start() + SECOND * 59), ..policy(5) };
    let mut delivery = claimed(&policy);
    fail(&mut delivery, start(), &policy);
    assert_eq!(delivery.ended(), Some((Outcome::Failed, start())));
    assert_eq!(delivery.last_error().unwrap().code, FailureCode::Expired);
}

#[test]
fn a_withdrawn_delivery_is_cancelled_when_its_call_fails_or_is_lost() {
    let policy = Policy { withdrawn: true, ..policy(5) };
    let mut delivery = claimed(&policy);
    assert_eq!(delivery.verdict(start() + HOUR, &policy), Verdict::Abandon(Outcome::Cancelled, None));
    fail(&mut delivery, start(), &policy);
    assert_eq!(delivery.ended(), Some((Outcome::Cancelled, start())));
}
