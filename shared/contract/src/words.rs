//! The core's enums as they are written on the wire. They are read in any letter case.

use ringback_core::accounts::Scope;
use ringback_core::delivery::{FailureCode, Method, OutageStatus};
use ringback_core::events::{DeliveryStatus, DisabledReason, EndpointState, MissCause};
use ringback_core::jobs::{JobStatus, SeriesStatus, SkipReason};
use ringback_core::stats::StepSize;

/// An enum whose values are fixed words.
pub trait Word: Copy + 'static {
    const ALL: &'static [Self];

    fn word(self) -> &'static str;
}

/// Gives each variant of an enum its word, and lets the enum be read from a field.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl $crate::words::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl $crate::fields::FromField for $name {
            const SCHEMA_NAME: Option<&'static str> = Some(stringify!($name));

            fn read(raw: &$crate::fields::RawField<'_>) -> Result<Self, $crate::fields::ValueError> {
                use $crate::words::Word;
                let text = raw.string()?;
                let found = <Self as Word>::ALL.iter().find(|value| value.word().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| format!("must be one of {}", [$($word),+].join(", ")).into())
            }

            fn schema(_: &mut $crate::fields::NamedSchemas) -> serde_json::Value {
                serde_json::json!({"type": "string", "enum": [$($word),+]})
            }
        }
    };
}
pub(crate) use words;

words!(Scope { Read = "read", Write = "write", Endpoints = "endpoints", Manage = "manage" });
words!(Method { Post = "POST", Get = "GET", Head = "HEAD", Put = "PUT", Patch = "PATCH", Delete = "DELETE" });
words!(SeriesStatus { Active = "Active", Paused = "Paused", Ended = "Ended" });
words!(JobStatus {
    Pending = "Pending",
    Firing = "Firing",
    Done = "Done",
    Cancelled = "Cancelled",
    DeadLetter = "DeadLetter",
});
words!(DeliveryStatus {
    Pending = "pending",
    Delivering = "delivering",
    Delivered = "delivered",
    Failed = "failed",
    Cancelled = "cancelled",
});
words!(FailureCode {
    HttpStatus = "http_status",
    Timeout = "timeout",
    Dns = "dns",
    Connection = "connection",
    AddressRefused = "address_refused",
    Redirect = "redirect",
    Expired = "expired",
    WorkerLost = "worker_lost",
    ReceiverDown = "receiver_down",
});
words!(SkipReason {
    InSeries = "in_series",
    Firing = "firing",
    Changed = "changed",
    Resolved = "resolved",
    Expired = "expired",
    TimerGone = "timer_gone",
    Forbidden = "forbidden",
    ReplayDone = "replay_done",
    ReplayUnfinished = "replay_unfinished",
    LaterReplay = "later_replay",
    Unreadable = "unreadable",
});
words!(StepSize { Hour = "hour", Day = "day" });
words!(OutageStatus { Down = "down", Recovering = "recovering" });
words!(DisabledReason { Manual = "manual", Failing = "failing", Gone = "gone" });
words!(MissCause { Failed = "failed", Cancelled = "cancelled", Disabled = "disabled", NotSent = "not_sent" });
words!(EndpointState { Failing = "failing", Disabled = "disabled" });

/// The same enums as fields of a view. utoipa's traits cannot be implemented for another crate's types, so each is
/// wrapped in a type of the same name.
pub mod view {
    macro_rules! views {
        ($($name:ident),+) => {$(
            pub struct $name(pub super::$name);

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    serializer.serialize_str(super::Word::word(self.0))
                }
            }

            impl utoipa::PartialSchema for $name {
                fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                    use crate::fields::{FromField, schema};
                    schema::to_utoipa(<super::$name as FromField>::schema(&mut Default::default()))
                }
            }

            impl utoipa::ToSchema for $name {}
        )+};
    }

    views!(
        DeliveryStatus,
        DisabledReason,
        EndpointState,
        FailureCode,
        JobStatus,
        Method,
        MissCause,
        OutageStatus,
        Scope,
        SeriesStatus,
        SkipReason,
        StepSize
    );
}
