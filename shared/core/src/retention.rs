//! How long what has finished is kept.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::stored::Format;
use crate::time::{DAY, RETENTION};

/// A number of days. A record takes it from the policy once, so a later change of policy does not reach that record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retention(pub u32);

impl Default for Retention {
    fn default() -> Self {
        Self((RETENTION.as_secs() / DAY.as_secs()) as u32)
    }
}

impl Retention {
    pub fn duration(self) -> Duration {
        DAY * self.0
    }

    /// 0.1.0 would keep the record for 30 days.
    pub fn format(self) -> Format {
        Format::second_if(self != Self::default())
    }
}
