//! What a callback carries. It is kept as text from end to end, so that no byte changes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::form::{Given, Input, Rejection};

pub const MOST_BYTES: usize = 256 * 1024;
pub const DEEPEST: usize = 64;

/// A record's payload. A large one is stored apart, and read only when it is needed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Text {
    Here(String),
    #[default]
    Apart,
}

impl Text {
    pub fn here(&self) -> Option<&str> {
        match self {
            Self::Here(text) => Some(text),
            Self::Apart => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// Given as `payload` rather than as `body`.
    pub json: bool,
    #[serde(skip)]
    pub text: Text,
}

impl Body {
    pub fn content_type(&self) -> &'static str {
        if self.json { "application/json" } else { "text/plain; charset=utf-8" }
    }
}

/// How deeply valid JSON nests: 0 for a scalar.
pub fn depth(json: &str) -> usize {
    let mut level = 0_usize;
    let mut deepest = 0;
    let mut in_string = false;
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => drop(bytes.next()),
            (false, b'{' | b'[') => level += 1,
            (false, b'}' | b']') => level = level.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(level);
    }
    deepest
}

fn check_size(text: &str) -> Result<(), Rejection> {
    if text.len() > MOST_BYTES {
        let message =
            format!("is {} bytes; the limit is {MOST_BYTES}, so send a reference to it", text.len());
        return Err(Rejection::TooLarge(message));
    }
    Ok(())
}

/// Any JSON within the limits, exactly as written.
pub struct RawJson(pub String);

impl Input for RawJson {
    fn read(given: &Given<'_>) -> Result<Self, Rejection> {
        check_size(given.raw())?;
        if depth(given.raw()) > DEEPEST {
            return Err(format!("is nested more than {DEEPEST} deep; flatten it").into());
        }
        Ok(Self(given.raw().to_owned()))
    }

    fn schema() -> Value {
        // Unless told, generators take an object with no listed properties for an empty one.
        json!({"type": ["object", "array", "string", "number", "boolean"], "additionalProperties": true})
    }
}

/// A string within the limit.
pub struct RawText(pub String);

impl Input for RawText {
    fn read(given: &Given<'_>) -> Result<Self, Rejection> {
        let text = given.string()?;
        check_size(&text).map(|()| Self(text))
    }

    fn schema() -> Value {
        json!({"type": "string", "maxLength": MOST_BYTES})
    }
}

#[cfg(test)]
mod tests {
    use super::depth;

    #[test]
    fn brackets_in_strings_do_not_nest() {
        assert_eq!(depth(r#""[[""#), 0);
        assert_eq!(depth(r#"{"a\"[":["\\",{}],"b":[]}"#), 3);
    }
}
