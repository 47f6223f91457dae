//! What a call carries. It is kept as text from end to end, so that no byte changes.

pub const MAX_PAYLOAD_BYTES: usize = 256 * 1024;

/// The payload of a job, a series or an event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Payload {
    Loaded(String),
    /// A large payload is stored in an item of its own, and has not been read from there.
    #[default]
    External,
}

impl Payload {
    pub fn loaded(&self) -> Option<&str> {
        match self {
            Self::Loaded(text) => Some(text),
            Self::External => None,
        }
    }
}
