//! How the process divides its file descriptors and its memory.

use anyhow::ensure;

const MEBIBYTE: usize = 1024 * 1024;
/// For the database, the files of payloads, the standard streams and the runtime.
const OWN_DESCRIPTORS: usize = 64;
const MIN_DESCRIPTORS: usize = 128;
const MAX_CONNECTIONS: usize = 1024;
/// About what one call with a small payload takes, with its connection and its record.
const CALL_BYTES: usize = 70_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The most connections to the API.
    pub connections: usize,
    /// The most calls under way.
    pub calls: usize,
    /// The descriptors of those calls, of look-ups, and of the connections that calls have left idle.
    pub outbound_descriptors: usize,
    /// The memory for the large payloads and the results of calls.
    pub large_call_bytes: usize,
}

impl Limits {
    /// The limits of a process that has all the descriptors that it can use. A quarter of its memory is for calls, and two
    /// fifths for their large payloads. The rest is for the API, the database and what is waiting.
    pub fn for_memory(mebibytes: usize) -> Self {
        let bytes = mebibytes.saturating_mul(MEBIBYTE);
        let calls = bytes / 4 / CALL_BYTES;
        Self {
            connections: MAX_CONNECTIONS,
            calls,
            outbound_descriptors: calls + calls / 4,
            large_call_bytes: bytes / 5 * 2,
        }
    }

    pub fn descriptors(&self) -> usize {
        OWN_DESCRIPTORS + self.connections + self.outbound_descriptors
    }

    /// The same limits, lowered where the process has only this many descriptors.
    pub fn within(self, descriptors: usize) -> anyhow::Result<Self> {
        ensure!(
            descriptors >= MIN_DESCRIPTORS,
            "the limit on open files is {descriptors}, and at least {MIN_DESCRIPTORS} are needed; raise it with `ulimit -n`"
        );
        let shared = descriptors - OWN_DESCRIPTORS;
        let connections =
            self.connections.min((shared / 5).max(shared.saturating_sub(self.outbound_descriptors)));
        let outbound_descriptors = self.outbound_descriptors.min(shared - connections);
        let calls = self.calls.min(outbound_descriptors * 9 / 10);
        Ok(Self { connections, calls, outbound_descriptors, ..self })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_fit_any_number_of_descriptors_and_are_lowered_only_when_they_must_be() {
        let wanted = Limits::for_memory(512);
        assert_eq!(wanted.within(wanted.descriptors()).unwrap(), wanted);
        for descriptors in MIN_DESCRIPTORS..5000 {
            let limits = wanted.within(descriptors).unwrap();
            assert!(limits.descriptors() <= descriptors && limits.calls < limits.outbound_descriptors);
            assert!(limits.connections >= 12 && limits.calls >= 40);
        }
        let common = wanted.within(1024).unwrap();
        assert_eq!([wanted.calls, common.calls, common.connections], [1917, 691, 192]);
        assert!(wanted.within(100).unwrap_err().to_string().contains("ulimit -n"));
    }
}
