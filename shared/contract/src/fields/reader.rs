//! Reading the fields of one object or query string, and collecting every error.

use std::collections::BTreeMap;

use ringback_core::shorten;

use super::error::MAX_ERRORS;
use super::raw::Entries;
use super::{BodyError, FieldErrors, FromField, FromFields, RawField, ValueError};

/// How alike two names must be, from 0 to 1, for one to be suggested in place of the other.
const MIN_SIMILARITY: f64 = 0.85;

#[derive(Default)]
pub struct FieldReader<'a> {
    given: BTreeMap<String, RawField<'a>>,
    known: Vec<&'static str>,
    invalid: Vec<&'static str>,
    errors: FieldErrors,
}

impl<'a> FieldReader<'a> {
    pub(super) fn read<F: FromFields>(
        entries: impl IntoIterator<Item = (String, RawField<'a>)>,
    ) -> Result<F, FieldErrors> {
        let mut reader = Self::default();
        for (name, value) in entries {
            if reader.given.contains_key(&name) {
                reader.reject(&shorten(&name), "is given twice; give it once");
            }
            reader.given.insert(name, value);
        }
        let value = F::read(&mut reader);
        // An unknown name comes first, because a misspelling is often the cause of the other errors.
        let mut errors = if F::ALLOWS_UNKNOWN { FieldErrors::default() } else { reader.unknown_names() };
        errors.0.append(&mut reader.errors.0);
        errors.0.truncate(MAX_ERRORS);
        value.filter(|_| errors.0.is_empty()).ok_or(errors)
    }

    fn unknown_names(&self) -> FieldErrors {
        let mut errors = FieldErrors::default();
        let unknown = self.given.keys().filter(|name| !self.known.contains(&name.as_str()));
        for name in unknown.take(MAX_ERRORS).map(|name| shorten(name)) {
            let similarity = |known: &str| strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase());
            let nearest = self.known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
            let remedy = match nearest {
                Some(known) if similarity(known) > MIN_SIMILARITY => format!("did you mean `{known}`?"),
                Some(_) => format!("the known names are {}", self.known.join(", ")),
                None => "remove it, as nothing is taken here".to_owned(),
            };
            errors.add(&name, format!("is not known here; {remedy}"));
        }
        errors
    }

    /// Returns `None` if the field is absent or invalid.
    pub fn optional<T: FromField>(&mut self, name: &'static str) -> Option<T> {
        self.known.push(name);
        let read = T::read(self.as_given(name)?);
        read.map_err(|error| {
            self.invalid.push(name);
            self.reject(name, error);
        })
        .ok()
    }

    pub fn required<T: FromField>(&mut self, name: &'static str) -> Option<T> {
        if !self.has(name) {
            self.reject(name, "is required");
        }
        self.optional(name)
    }

    /// Refuses fields that belong elsewhere, with a better reason than that they are unknown.
    pub fn forbid(&mut self, (names, reason): (&[&str], &str)) {
        for name in names {
            if self.has(name) {
                self.reject(name, reason);
            }
            self.given.remove(*name);
        }
    }

    pub fn reject(&mut self, name: &str, error: impl Into<ValueError>) {
        self.errors.add(name, error);
    }

    /// Whether `name` holds a value, valid or not.
    pub fn has(&self, name: &str) -> bool {
        self.as_given(name).is_some()
    }

    /// The names that hold a value, valid or not.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.given.keys().map(String::as_str).filter(|name| self.has(name))
    }

    /// Whether `name` was written at all, even as `null`.
    pub fn is_mentioned(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    /// The value of a field that has been read and found valid.
    pub fn valid(&self, name: &str) -> Option<&RawField<'a>> {
        self.as_given(name).filter(|_| !self.invalid.contains(&name))
    }

    /// The same, read as a `T`.
    pub fn valid_as<T: FromField>(&self, name: &str) -> Option<T> {
        T::read(self.valid(name)?).ok()
    }

    /// The value of a field, valid or not.
    pub fn as_given(&self, name: &str) -> Option<&RawField<'a>> {
        self.given.get(name).filter(|raw| !raw.is_absent())
    }
}

/// Quotes the text at which a body stops being JSON, so that the caller can spot a comment, a curly quote or a `NaN`.
fn quote_syntax_error(body: &[u8], error: &serde_json::Error) -> String {
    let line = body.split(|byte| *byte == b'\n').nth(error.line().saturating_sub(1));
    let rest =
        line.and_then(|line| line.get(error.column().saturating_sub(1)..)).filter(|_| error.is_syntax());
    let quote = |rest: &[u8]| {
        let start: String = String::from_utf8_lossy(&rest[..rest.len().min(64)]).chars().take(16).collect();
        format!(", where it reads `{}`", start.trim_end())
    };
    rest.map(quote).unwrap_or_default()
}

/// A body without its byte-order mark, or `None` if it is empty apart from that and from white space.
pub fn body_content(body: &[u8]) -> Option<&[u8]> {
    Some(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body))
        .filter(|rest| !rest.trim_ascii().is_empty())
}

/// Reads a request's body. An empty body has no fields.
pub fn from_body<F: FromFields>(body: &[u8]) -> Result<F, BodyError> {
    let body = body_content(body).unwrap_or(b"{}");
    let Entries(entries) = serde_json::from_slice(body).map_err(|error| {
        let quote = quote_syntax_error(body, &error);
        BodyError::Unreadable(format!("The body must be one JSON object in UTF-8: {error}{quote}."))
    })?;
    FieldReader::read(entries).map_err(BodyError::Invalid)
}

pub fn from_query<F: FromFields>(query: &str) -> Result<F, FieldErrors> {
    let pairs = form_urlencoded::parse(query.as_bytes());
    FieldReader::read(pairs.map(|(name, value)| (name.into_owned(), RawField::Url(value))))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fields::{Integer, Text, schema};

    #[derive(Debug, PartialEq, FromFields)]
    struct Sample {
        /// How many.
        count: Integer<1, 9>,
        /// What.
        name: Option<Text<3>>,
    }

    const FIVE: Sample = Sample { count: Integer(5), name: None };

    fn errors(body: &str) -> Vec<String> {
        let Err(BodyError::Invalid(errors)) = from_body::<Sample>(body.as_bytes()) else { panic!("{body}") };
        errors.0.into_iter().map(|error| format!("{} {}", error.field, error.message)).collect()
    }

    #[test]
    fn untidy_bodies_read_as_tidy_ones() {
        for body in [r#"{"count":5}"#, "\u{feff}{\"count\": 5.0, \"name\": null}\r\n", r#"{"count":0.5e1}"#] {
            assert_eq!(from_body(body.as_bytes()), Ok(FIVE), "{body}");
        }
        assert_eq!(from_query("count=5&name="), Ok(FIVE));
    }

    #[test]
    fn every_error_is_named_at_once() {
        assert_eq!(
            errors(r#"{"cuont":5,"name":"four"}"#),
            [
                "cuont is not known here; did you mean `count`?",
                "count is required",
                "name is longer than 3 characters"
            ]
        );
        assert_eq!(errors(r#"{"count":1,"count":2}"#), ["count is given twice; give it once"]);
        assert_eq!(errors(r#"{"count":"5"}"#), ["count must be a number, not a string"]);
        assert_eq!(errors(r#"{"count":1.5}"#), ["count must be a whole number from 1 to 9"]);
        assert_eq!(errors(r#"{"count":1e999}"#), ["count must be a whole number from 1 to 9"]);
    }

    #[test]
    fn what_is_not_one_object_is_unreadable() {
        for body in [&b"[1]"[..], b"null", b"{", b"{} {}", b"{\"count\":1,}", b"{\"name\":\"\xff\"}"] {
            assert!(matches!(from_body::<Sample>(body), Err(BodyError::Unreadable(_))), "{body:?}");
        }
    }

    #[test]
    fn a_request_describes_itself() {
        let schema = json!(schema::body::<Sample>());
        assert_eq!(schema["required"], json!(["count"]));
        assert_eq!(
            schema["properties"]["name"],
            json!({"type": "string", "maxLength": 3, "description": "What."})
        );
    }
}
