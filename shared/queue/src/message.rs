//! The format of a message.

use std::collections::BTreeMap;

use ringback_core::delivery::ReceiverId;
use ringback_core::delivery::wake::{LONGEST_DELAY, Target, Wake};
use ringback_core::id::AccountId;
use ringback_core::stored::Format;
use ringback_core::time::Instant;
use serde::{Deserialize, Serialize};

use crate::QueueError;

/// Lambda's SQS mapping starts with about fifty messages at a time, so a burst needs many wake-ups in each.
pub const WAKES_IN_A_MESSAGE: usize = 50;

#[derive(Serialize, Deserialize)]
struct Body {
    /// The oldest format that knows every target in the message.
    v: Format,
    account: AccountId,
    receiver: ReceiverId,
    wakes: Vec<(Target, Instant, u8)>,
}

pub struct Message {
    pub account: AccountId,
    pub delay_seconds: i32,
    pub body: String,
}

impl Message {
    /// Packs wake-ups by account, receiver and second, so that a slow receiver holds up only its own.
    ///
    /// The delay is rounded down, and the worker waits out the rest. So the time that SQS takes to hand a message over
    /// mostly passes before it is due.
    pub fn pack(wakes: Vec<Wake>, now: Instant) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for Wake { account, receiver, target, due, hops } in wakes {
            let delay_seconds = due.since(now).min(LONGEST_DELAY).as_secs() as i32;
            groups.entry((delay_seconds, account, receiver)).or_default().push((target, due, hops));
        }
        let mut messages = Vec::new();
        for ((delay_seconds, account, receiver), wakes) in groups {
            for wakes in wakes.chunks(WAKES_IN_A_MESSAGE) {
                let body = Body {
                    v: wakes.iter().map(|(target, ..)| target.format()).fold(Format::FIRST, Format::max),
                    account: account.clone(),
                    receiver: receiver.clone(),
                    wakes: wakes.to_vec(),
                };
                let body = serde_json::to_string(&body).unwrap_or_default();
                messages.push(Self { account: account.clone(), delay_seconds, body });
            }
        }
        messages
    }
}

pub fn unpack(body: &str) -> Result<Vec<Wake>, QueueError> {
    let Body { v, account, receiver, wakes } = serde_json::from_str(body)
        .map_err(|error| QueueError(format!("a message is unreadable at byte {}", error.column())))?;
    v.check_supported().map_err(|error| QueueError(format!("a message is unreadable: {error}")))?;
    let wake = |(target, due, hops)| Wake {
        account: account.clone(),
        receiver: receiver.clone(),
        target,
        due,
        hops,
    };
    Ok(wakes.into_iter().map(wake).collect())
}

#[cfg(test)]
mod tests {
    use ringback_core::id::JobId;

    use super::*;

    fn wake(receiver: &str, due_ms: i64) -> Wake {
        Wake {
            account: AccountId::default(),
            receiver: ReceiverId(receiver.into()),
            target: Target::Job(JobId::parse("01ARZ3NDEKTSV4RRFFQ69G5FAV").unwrap()),
            due: Instant::from_millis(due_ms),
            hops: 0,
        }
    }

    #[test]
    fn delays_are_rounded_down_and_stay_within_what_sqs_takes() {
        let wakes = [-5000, 0, 999, 1000, 1999, 2000, 900_000, 901_000].map(|due| wake("a", due));
        let messages = Message::pack(wakes.into(), Instant::from_millis(0));
        let packed: Vec<_> =
            messages.iter().map(|m| (m.delay_seconds, unpack(&m.body).unwrap().len())).collect();
        assert_eq!(packed, [(0, 3), (1, 2), (2, 1), (900, 2)]);
    }

    #[test]
    fn a_message_holds_at_most_fifty_wakes_for_one_receiver() {
        let mut wakes = vec![wake("a", 0); 51];
        wakes.push(wake("b", 0));
        let messages = Message::pack(wakes.clone(), Instant::from_millis(0));
        let unpacked: Vec<_> = messages.iter().map(|message| unpack(&message.body).unwrap()).collect();
        assert_eq!(unpacked.iter().map(Vec::len).collect::<Vec<_>>(), [50, 1, 1]);
        assert_eq!(unpacked.concat(), wakes);
    }

    #[test]
    fn a_message_states_the_first_format_and_may_gain_fields() {
        let body = Message::pack(vec![wake("a", 0)], Instant::from_millis(0)).remove(0).body;
        assert!(body.starts_with(r#"{"v":1,"#), "{body}");
        assert_eq!(unpack(&body.replacen('{', r#"{"later":[1],"#, 1)).unwrap(), [wake("a", 0)]);
    }

    #[test]
    fn a_message_from_a_later_release_is_refused() {
        assert!(unpack(r#"{"v":99,"account":"a","receiver":"b","wakes":[]}"#).is_err());
    }
}
