use super::*;
use crate::delivery::{EVENT_POLICY, Waits};
use crate::testing::at;
use crate::time::{HOUR, MINUTE, SECOND};

fn policy(attempts: u32) -> Policy {
    Policy { waits: Waits::Doubling { attempts }, ..EVENT_POLICY }
}

fn start() -> Instant {
    at("2027-01-01T00:00Z")
}

fn lease() -> Token {
    Token("mine".into())
}

fn claimed(policy: &Policy) -> Delivery {
    let mut delivery = Delivery::new(start());
    assert!(delivery.claim(&lease(), start(), start(), policy));
    delivery
}

fn failed_attempt(delivery: &Delivery, now: Instant) -> Attempt {
    Attempt {
        number: delivery.attempt_count() + 1,
        started_at: now,
        lateness_ms: 0,
        duration_ms: 0,
        status: Some(500),
        error: Some(Failure::new(FailureCode::HttpStatus, "500")),
        excerpt: Some("no".into()),
        unknown: UnknownFields::default(),
    }
}

fn fail(delivery: &mut Delivery, now: Instant, policy: &Policy) {
    assert!(delivery.settle(&lease(), failed_attempt(delivery, now), None, now, policy));
}

/// Fails every attempt on time, and returns the waits in seconds.
fn waits(delivery: &mut Delivery, policy: &Policy) -> Vec<u64> {
    let mut waits = Vec::new();
    while let Some(now) = delivery.due() {
        assert_eq!(delivery.next_step(now, policy), NextStep::Start);
        assert!(delivery.claim(&lease(), now, now, policy));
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
    let step = Delivery::new(start()).next_step(start() - Duration::from_millis(1), &policy(5));
    assert_eq!(step, NextStep::WaitUntil(start()));
}

#[test]
fn the_lease_outlasts_the_longest_attempt() {
    let policy = Policy { timeout: SECOND * 300, ..policy(5) };
    assert_eq!(claimed(&policy).next_step(start() + SECOND * 329, &policy), NextStep::Nothing);
    assert_eq!(claimed(&policy).next_step(start() + SECOND * 330, &policy), NextStep::Start);
}

#[test]
fn lost_attempts_are_not_counted_until_the_fifth_ends_it() {
    let policy = policy(1);
    let mut now = start() + HOUR;
    let mut delivery = claimed(&policy);
    while delivery.next_step(now, &policy) == NextStep::Start {
        assert!(delivery.claim(&Token("next".into()), now, now, &policy));
        now = now + HOUR;
    }
    let NextStep::Abandon(outcome, _) = delivery.next_step(now, &policy) else { panic!() };
    assert!(delivery.abandon(now, &policy));
    assert_eq!((delivery.lost_attempts, delivery.attempt_count(), outcome), (5, 0, Outcome::Failed));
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
    let mut delivery = claimed(&policy(5));
    let policy = Policy { withdrawn: true, ..policy(5) };
    assert_eq!(delivery.next_step(start() + HOUR, &policy), NextStep::Abandon(Outcome::Cancelled, None));
    fail(&mut delivery, start(), &policy);
    assert_eq!(delivery.ended(), Some((Outcome::Cancelled, start())));
}

#[test]
fn each_transition_applies_only_in_the_states_that_it_starts_from() {
    let policy = &policy(5);
    let limiter = &LimiterId("limiter".into());
    let now = start() + HOUR;
    let mut held = Delivery::new(start());
    assert!(held.hold(limiter, start(), policy));
    let mut others = Delivery::new(start());
    assert!(others.claim(&Token("other".into()), now, now, policy));
    let mut ended = Delivery::new(start());
    assert!(ended.cancel(start()));
    let states = [
        ("early", Delivery::new(now + HOUR)),
        ("due", Delivery::new(start())),
        ("held", held),
        ("lapsed", claimed(policy)),
        ("another's", others),
        ("ended", ended),
    ];
    let applies_to = |transition: &dyn Fn(&mut Delivery) -> bool| {
        let applies = |(_, before): &&(&str, Delivery)| {
            let mut after = before.clone();
            let applied = transition(&mut after);
            assert_eq!(applied, after != *before);
            applied
        };
        states.iter().filter(applies).map(|(name, _)| *name).collect::<Vec<_>>()
    };
    let withdrawn = &Policy { withdrawn: true, ..*policy };
    assert_eq!(applies_to(&|it| it.claim(&lease(), now, now, policy)), ["due", "held", "lapsed"]);
    assert_eq!(applies_to(&|it| it.hold(limiter, now, policy)), ["due", "lapsed"]);
    assert_eq!(applies_to(&|it| it.release()), ["held"]);
    assert_eq!(applies_to(&|it| it.revoke_lapsed_lease(now, policy)), ["lapsed"]);
    assert_eq!(applies_to(&|it| it.abandon(now, policy)), [""; 0]);
    assert_eq!(applies_to(&|it| it.abandon(now, withdrawn)), ["early", "due", "held", "lapsed"]);
    assert_eq!(applies_to(&|it| it.renew(&lease(), now, policy)), ["lapsed"]);
    assert_eq!(applies_to(&|it| it.settle_without_call(&lease(), None, now)), ["lapsed"]);
    assert_eq!(applies_to(&|it| it.settle(&lease(), failed_attempt(it, now), None, now, policy)), ["lapsed"]);
    assert_eq!(applies_to(&|it| it.cancel(now)), ["early", "due", "held"]);
    assert_eq!(applies_to(&|it| it.reschedule(now)), ["early", "due", "held"]);
}
