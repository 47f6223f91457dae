use super::*;
use crate::delivery::EVENT_TIMEOUT;
use crate::testing::at;
use crate::time::{HOUR, SECOND};

const TERMS: Terms = Terms { timeout: EVENT_TIMEOUT, not_after: None, withdrawn: false };

fn job_retries(attempts: u32) -> Retries {
    Retries::of_job(attempts, None, None)
}

fn start() -> Instant {
    at("2027-01-01T00:00Z")
}

fn lease() -> Token {
    Token("mine".into())
}

fn claimed(terms: &Terms) -> Delivery {
    let mut delivery = Delivery::new(start());
    assert!(delivery.claim(&lease(), start(), start(), terms));
    delivery
}

fn failed_call(delivery: &Delivery, now: Instant) -> CallOutcome {
    let attempt = Attempt {
        number: delivery.attempt_count() + 1,
        started_at: now,
        lateness_ms: 0,
        duration_ms: 0,
        status: Some(500),
        error: Some(Failure::new(FailureCode::HttpStatus, "500")),
        excerpt: Some("no".into()),
        probe: false,
        unknown: UnknownFields::default(),
    };
    CallOutcome {
        attempt,
        ended_at: now,
        retry_after: None,
        no_retry: false,
        chance: 0.0,
        free_probe_of: None,
    }
}

fn fail(delivery: &mut Delivery, now: Instant, terms: &Terms) {
    assert!(delivery.settle(&lease(), &failed_call(delivery, now), terms, &job_retries(5)));
}

/// Fails every attempt on time, and returns the waits in seconds.
fn waits(delivery: &mut Delivery, retries: &Retries) -> Vec<u64> {
    let terms = &TERMS;
    let mut waits = Vec::new();
    while let Some(now) = delivery.due() {
        assert_eq!(delivery.next_step(now, terms), NextStep::Start);
        assert!(delivery.claim(&lease(), now, now, terms));
        assert!(delivery.settle(&lease(), &failed_call(delivery, now), terms, retries));
        waits.extend(delivery.due().map(|due| due.since(now).as_secs()));
    }
    waits
}

#[test]
fn a_job_waits_twice_as_long_each_time_up_to_an_hour() {
    let mut delivery = Delivery::new(start());
    let waits = waits(&mut delivery, &job_retries(100));
    assert_eq!(waits[..8], [1, 2, 4, 8, 16, 32, 60, 60].map(|minutes| minutes * 60));
    assert_eq!((waits.len(), waits[98]), (99, 3600));
    assert_eq!(delivery.ended().unwrap().0, Outcome::Failed);
    let kept: Vec<_> = delivery.attempts.iter().filter(|a| a.excerpt.is_some()).map(|a| a.number).collect();
    assert_eq!(kept, [98, 99, 100]);
}

#[test]
fn an_event_gets_six_attempts_in_each_round() {
    let mut delivery = Delivery::new(start());
    assert_eq!(waits(&mut delivery, &Retries::of_event(None, None)), [5, 30, 120, 600, 3600]);
    delivery.restart(start());
    assert_eq!(waits(&mut delivery, &Retries::of_event(None, None)), [5, 30, 120, 600, 3600]);
    assert_eq!(delivery.attempt_count(), 12);
}

#[test]
fn nothing_starts_a_millisecond_early() {
    let step = Delivery::new(start()).next_step(start() - Duration::from_millis(1), &TERMS);
    assert_eq!(step, NextStep::WaitUntil(start()));
}

#[test]
fn the_lease_outlasts_the_longest_attempt() {
    let terms = Terms { timeout: SECOND * 300, ..TERMS };
    assert_eq!(claimed(&terms).next_step(start() + SECOND * 329, &terms), NextStep::Nothing);
    assert_eq!(claimed(&terms).next_step(start() + SECOND * 330, &terms), NextStep::Start);
}

#[test]
fn lost_attempts_are_not_counted_until_the_fifth_ends_it() {
    let terms = TERMS;
    let mut now = start() + HOUR;
    let mut delivery = claimed(&terms);
    while delivery.next_step(now, &terms) == NextStep::Start {
        assert!(delivery.claim(&Token("next".into()), now, now, &terms));
        now = now + HOUR;
    }
    let NextStep::Abandon(outcome, _) = delivery.next_step(now, &terms) else { panic!() };
    assert!(delivery.abandon(now, &terms));
    assert_eq!((delivery.lost_attempts, delivery.attempt_count(), outcome), (5, 0, Outcome::Failed));
    assert_eq!(delivery.last_error().unwrap().code, FailureCode::WorkerLost);
}

#[test]
fn a_retry_that_would_start_after_the_expiry_ends_it_at_once() {
    let terms = Terms { not_after: Some(start() + SECOND * 59), ..TERMS };
    let mut delivery = claimed(&terms);
    fail(&mut delivery, start(), &terms);
    assert_eq!(delivery.ended(), Some((Outcome::Failed, start())));
    assert_eq!(delivery.last_error().unwrap().code, FailureCode::Expired);
}

#[test]
fn a_withdrawn_delivery_is_cancelled_when_its_call_fails_or_is_lost() {
    let mut delivery = claimed(&TERMS);
    let terms = Terms { withdrawn: true, ..TERMS };
    assert_eq!(delivery.next_step(start() + HOUR, &terms), NextStep::Abandon(Outcome::Cancelled, None));
    fail(&mut delivery, start(), &terms);
    assert_eq!(delivery.ended(), Some((Outcome::Cancelled, start())));
}

#[test]
fn each_transition_applies_only_in_the_states_that_it_starts_from() {
    let terms = &TERMS;
    let limiter = &LimiterId("limiter".into());
    let now = start() + HOUR;
    let mut held = Delivery::new(start());
    assert!(held.hold(limiter, start(), terms));
    let mut others = Delivery::new(start());
    assert!(others.claim(&Token("other".into()), now, now, terms));
    let mut ended = Delivery::new(start());
    assert!(ended.cancel(start()));
    let states = [
        ("early", Delivery::new(now + HOUR)),
        ("due", Delivery::new(start())),
        ("held", held),
        ("lapsed", claimed(terms)),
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
    let withdrawn = &Terms { withdrawn: true, ..*terms };
    assert_eq!(applies_to(&|it| it.claim(&lease(), now, now, terms)), ["due", "held", "lapsed"]);
    assert_eq!(applies_to(&|it| it.hold(limiter, now, terms)), ["due", "lapsed"]);
    assert_eq!(applies_to(&|it| it.release(now)), ["held"]);
    assert_eq!(applies_to(&|it| it.revoke_lapsed_lease(now, terms)), ["lapsed"]);
    assert_eq!(applies_to(&|it| it.abandon(now, terms)), [""; 0]);
    assert_eq!(applies_to(&|it| it.abandon(now, withdrawn)), ["early", "due", "held", "lapsed"]);
    assert_eq!(applies_to(&|it| it.renew(&lease(), now, terms)), ["lapsed"]);
    assert_eq!(applies_to(&|it| it.settle_without_call(&lease(), None, now)), ["lapsed"]);
    assert_eq!(
        applies_to(&|it| it.settle(&lease(), &failed_call(it, now), terms, &job_retries(5))),
        ["lapsed"]
    );
    let down = &Failure::new(FailureCode::ReceiverDown, "");
    assert_eq!(applies_to(&|it| it.fail_while_held(limiter, down.clone(), now)), ["held"]);
    assert_eq!(applies_to(&|it| it.cancel(now)), ["early", "due", "held"]);
    assert_eq!(applies_to(&|it| it.reschedule(now)), ["early", "due", "held"]);
}

#[test]
fn a_free_probe_spends_no_attempt_keeps_its_place_and_only_the_latest_three_are_kept() {
    let limiter = LimiterId("outage".into());
    let mut delivery = Delivery::new(start());
    for hour in 1..=5 {
        let now = start() + HOUR * hour;
        assert!(delivery.claim(&lease(), now, now, &TERMS));
        let probe = CallOutcome { free_probe_of: Some(limiter.clone()), ..failed_call(&delivery, now) };
        assert!(delivery.settle(&lease(), &probe, &TERMS, &job_retries(1)));
    }
    assert_eq!(
        (delivery.attempt_count(), delivery.due(), delivery.held_by()),
        (0, Some(start()), Some(&limiter))
    );
    let hours: Vec<_> = delivery.calls().iter().map(|call| call.started_at.since(start())).collect();
    assert_eq!(hours, [HOUR * 3, HOUR * 4, HOUR * 5]);
}
