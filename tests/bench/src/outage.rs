//! Receivers that answer 503 for a long time while deliveries come due, and then come back. It needs paused time.

use std::collections::BTreeMap;
use std::time::Duration;

use ringback_core::time::{HOUR, MINUTE, SECOND};
use ringback_test_support::{Call, Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::stack::{RECEIVER_TIME, Stack};
use super::{SMALL, Usage, padded};

const PATH: &str = "/hooks/reminder";

/// The policy that the manual tells its reader to paste, without its notice account.
pub fn recommended_policy() -> Value {
    let manual = include_str!("../../../docs/outages.md");
    let (_, command) = manual.split_once("/deployment/policy").unwrap();
    let mut policy: Value = serde_json::from_str(command.split('\'').nth(1).unwrap()).unwrap();
    policy.as_object_mut().unwrap().remove("noticeAccount");
    policy
}

#[derive(Clone)]
pub struct Outage {
    /// They come due at even intervals over `spread_over`, for each receiver in turn.
    pub deliveries: usize,
    pub spread_over: Duration,
    pub receivers: usize,
    pub down_for: Duration,
    /// Whether they are events to one endpoint, and not jobs.
    pub as_events: bool,
    pub policy: Value,
}

/// What came of an outage. Each figure about calls is that of the worst receiver.
pub struct Outcome {
    pub usage: Usage,
    pub calls_while_down: usize,
    /// How many different deliveries were accepted, and how many calls that took.
    pub accepted: usize,
    pub accepted_calls: usize,
    /// The most calls under way at once in each of the first seconds of the recovery.
    pub ramp: [usize; 4],
    /// The longest that a delivery started after a younger one. The probe and earlier failures are left out, as a
    /// probe is sent in its turn, and a retry is as old as its own due time.
    pub overtaken_by: Duration,
    /// From the receivers' return until the last call.
    pub drained_in: Duration,
}

fn number(call: &Call) -> u64 {
    let body = call.json();
    body["number"].as_u64().or(body["data"]["number"].as_u64()).unwrap()
}

fn ramp(recovery: &[&Call]) -> [usize; 4] {
    let mut most = [0; 4];
    for (index, call) in recovery.iter().enumerate() {
        let Some(most) = most.get_mut((call.at - recovery[0].at).as_secs() as usize) else { break };
        let under_way = recovery[..=index].iter().filter(|other| call.at - other.at < RECEIVER_TIME).count();
        *most = under_way.max(*most);
    }
    most
}

fn overtaken_by(recovery: &[&Call]) -> Duration {
    let is_first_attempt = |call: &&&Call| {
        ["ringback-attempt", "x-ringback-attempt"]
            .iter()
            .any(|name| call.headers.get(*name).is_some_and(|value| value == "1"))
    };
    let starts: BTreeMap<_, _> =
        recovery.iter().filter(is_first_attempt).map(|call| (number(call), call.at)).collect();
    let mut first_younger: Option<Instant> = None;
    let lags = starts
        .values()
        .rev()
        .map(|at| *at - *first_younger.insert(first_younger.map_or(*at, |first| first.min(*at))));
    lags.max().unwrap_or_default()
}

impl Outage {
    pub fn two_days(policy: Value) -> Self {
        Self {
            deliveries: 20_000,
            spread_over: HOUR * 48,
            receivers: 1,
            down_for: HOUR * 48,
            as_events: false,
            policy,
        }
    }

    fn payload(number: usize) -> Value {
        padded(json!({"number": number}), SMALL)
    }

    fn offset(&self, number: usize) -> Duration {
        self.spread_over.mul_f64(number as f64 / self.deliveries as f64)
    }

    /// Makes a stack with the policy, and with receivers that are down. It has the jobs, whose first is due in ten
    /// minutes, or the endpoint.
    async fn set_up(&self) -> Stack {
        let stack = Stack::new().await;
        stack.rig.put("/deployment/policy", self.policy.clone()).await.is(200);
        let url = stack.url(PATH, &[if self.down_for.is_zero() { 200 } else { 503 }]);
        if self.as_events {
            stack.rig.put("/endpoints/main", json!({"url": url, "events": ["order.*"]})).await.is(201);
            return stack;
        }
        let start = stack.rig.now() + MINUTE * 10;
        let job = |number: usize| {
            let url = format!("https://receiver{}.test{PATH}", number % self.receivers);
            json!({"callbackUrl": url, "payload": Self::payload(number), "fireAtUtc": (start + self.offset(number)).to_string()})
        };
        for jobs in (0..self.deliveries).map(job).collect::<Vec<_>>().chunks(100) {
            stack.post(&stack.api, "/scheduled-jobs/batch", json!({"jobs": jobs})).await;
        }
        stack
    }

    pub async fn count(&self) -> Outcome {
        let start = Instant::now() + MINUTE * 10;
        let back_at = start + self.down_for;
        let stack = self.set_up().await;
        let come_back = async {
            sleep_until(back_at).await;
            stack.url(PATH, &[200]);
        };
        let publish = async {
            for number in (0..self.deliveries).filter(|_| self.as_events) {
                sleep_until(start + self.offset(number)).await;
                stack
                    .post(
                        &stack.api,
                        "/events",
                        json!({"event": "order.paid", "data": Self::payload(number)}),
                    )
                    .await;
            }
            sleep_until(start + self.spread_over).await;
        };
        stack.run(self.deliveries, async { tokio::join!(come_back, publish).0 }).await;

        let calls = stack.rig.receiver.calls();
        let mut by_host = BTreeMap::<&str, (usize, Vec<&Call>)>::new();
        for call in &calls {
            let (refused, accepted) = by_host.entry(call.header("host")).or_default();
            if call.at < back_at { *refused += 1 } else { accepted.push(call) }
        }
        let accepted = || by_host.values().flat_map(|(_, accepted)| accepted);
        // The first call that is accepted is the probe.
        let recoveries = || by_host.values().map(|(_, accepted)| accepted.get(1..).unwrap_or_default());
        Outcome {
            usage: stack.finish().await,
            calls_while_down: by_host.values().map(|(refused, _)| *refused).max().unwrap(),
            accepted: accepted().map(|call| number(call)).collect::<std::collections::BTreeSet<_>>().len(),
            accepted_calls: accepted().count(),
            ramp: recoveries()
                .map(ramp)
                .fold([0; 4], |most, own| std::array::from_fn(|second| most[second].max(own[second]))),
            overtaken_by: recoveries().map(overtaken_by).max().unwrap(),
            drained_in: calls.last().unwrap().at - back_at,
        }
    }

    /// What an hour costs during which all deliveries are held, and no more come due.
    pub async fn an_hour_of_waiting(&self) -> Usage {
        let stack = self.set_up().await;
        let mut usage = Usage::default();
        let measure = async {
            sleep(self.spread_over + HOUR + SECOND * 30).await;
            stack.take_usage();
            sleep(HOUR).await;
            usage = stack.take_usage();
        };
        stack.run(0, measure).await;
        usage
    }
}

impl Outcome {
    /// The write units for each delivery, beyond those of the same deliveries to a receiver that was never down.
    pub fn extra_write_units(&self, healthy: &Self) -> f64 {
        self.usage.write_units_a_job() - healthy.usage.write_units_a_job()
    }
}
