//! Ids and labels, as they are read from a field or from a segment of the path.

use ringback_core::id::{
    AccountId, EndpointId, EventId, JobId, KeyId, Label, QueueKey, QueueName, SeriesId, SpenderId, TimerKey,
};

use crate::fields::parsed_text;

const ULID: &str = "^[0-7][0-9A-HJKMNP-TV-Z]{25}$";
const NAME: &str = "^[A-Za-z0-9_-]{1,64}$";
const KEY: &str = "^[A-Za-z0-9_:@-][A-Za-z0-9._:@-]{0,127}$";

parsed_text!(JobId, {"type": "string", "pattern": ULID});
parsed_text!(SeriesId, {"type": "string", "pattern": ULID});
parsed_text!(EventId, {"type": "string", "pattern": ULID});
parsed_text!(KeyId, {"type": "string", "pattern": ULID});
parsed_text!(AccountId, {"type": "string", "pattern": NAME});
parsed_text!(EndpointId as "EndpointId", {"type": "string", "pattern": NAME});
parsed_text!(TimerKey, {"type": "string", "pattern": KEY});
parsed_text!(QueueName, {"type": "string", "pattern": KEY});
parsed_text!(QueueKey, {"type": "string", "pattern": KEY});
parsed_text!(SpenderId, {"type": "string", "pattern": KEY});
parsed_text!(Label as "Label", {"type": "string", "maxLength": 255, "pattern": "^[!-~]([ -~]*[!-~])?$"});
