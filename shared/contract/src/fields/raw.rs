//! One value as the caller wrote it.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::ValueError;

/// No object or list that Ringback looks inside is longer, so a huge one is refused before it fills memory.
const MAX_ENTRIES: usize = 2000;

pub enum RawField<'a> {
    Json(&'a RawValue),
    /// A query parameter or a segment of the path, percent-decoded.
    Url(Cow<'a, str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonKind {
    String,
    Number,
    Boolean,
    List,
    Object,
    Null,
}

impl fmt::Display for JsonKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::String => "a string",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::List => "a list",
            Self::Object => "an object",
            Self::Null => "null",
        })
    }
}

impl<'a> RawField<'a> {
    /// `null` in a body, and an empty query parameter, mean the same as leaving the field out.
    pub(super) fn is_absent(&self) -> bool {
        self.kind() == JsonKind::Null || self.text().is_empty()
    }

    /// The value's text, exactly as it was written.
    pub fn text(&self) -> &str {
        match self {
            Self::Json(raw) => raw.get(),
            Self::Url(text) => text,
        }
    }

    pub fn kind(&self) -> JsonKind {
        match (self, self.text().as_bytes().first()) {
            (Self::Url(_), _) | (_, Some(b'"')) => JsonKind::String,
            (_, Some(b'{')) => JsonKind::Object,
            (_, Some(b'[')) => JsonKind::List,
            (_, Some(b't' | b'f')) => JsonKind::Boolean,
            (_, Some(b'n')) => JsonKind::Null,
            _ => JsonKind::Number,
        }
    }

    /// The error for a value that is not of the kind `expected`.
    pub fn wrong_kind(&self, expected: JsonKind) -> ValueError {
        format!("must be {expected}, not {}", self.kind()).into()
    }

    /// Parses JSON of one kind. `failure` is the message for JSON of that kind which still does not parse.
    fn parse<T: Deserialize<'a>>(&self, kind: JsonKind, failure: &str) -> Result<T, ValueError> {
        match self {
            Self::Json(raw) if self.kind() == kind => {
                serde_json::from_str(raw.get()).map_err(|_| failure.into())
            }
            _ => Err(self.wrong_kind(kind)),
        }
    }

    pub fn string(&self) -> Result<String, ValueError> {
        match self {
            Self::Url(text) => Ok(text.to_string()),
            Self::Json(_) => {
                self.parse(JsonKind::String, "holds half of a surrogate pair, which is not text")
            }
        }
    }

    pub fn number(&self) -> Result<f64, ValueError> {
        let may_be_number = matches!(self, Self::Url(_)) || self.kind() == JsonKind::Number;
        self.text().parse().ok().filter(|_| may_be_number).ok_or_else(|| self.wrong_kind(JsonKind::Number))
    }

    pub fn boolean(&self) -> Result<bool, ValueError> {
        const MESSAGE: &str = "must be true or false";
        match self {
            Self::Url(text) => text.trim().to_ascii_lowercase().parse().map_err(|_| MESSAGE.into()),
            Self::Json(_) => self.parse(JsonKind::Boolean, MESSAGE),
        }
    }

    pub fn list(&self) -> Result<Vec<Self>, ValueError> {
        self.parse(JsonKind::List, "has too many items").map(|Items(items)| items)
    }

    /// The entries in the order in which they were written, with any repeated names.
    pub fn object(&self) -> Result<Vec<(String, Self)>, ValueError> {
        self.parse(JsonKind::Object, "has too many fields, or a name that is not text")
            .map(|Entries(entries)| entries)
    }
}

pub(super) struct Entries<'a>(pub Vec<(String, RawField<'a>)>);
struct Items<'a>(Vec<RawField<'a>>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<Self, E> {
        Err(E::custom("it is a string, perhaps JSON that was encoded twice"))
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry()? {
            if self.0.len() == MAX_ENTRIES {
                return Err(de::Error::custom("it has too many fields"));
            }
            self.0.push((name, RawField::Json(value)));
        }
        Ok(self)
    }
}

impl<'a> Deserialize<'a> for Items<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Items<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(value) = items.next_element()? {
            if self.0.len() == MAX_ENTRIES {
                return Err(de::Error::custom("it has too many items"));
            }
            self.0.push(RawField::Json(value));
        }
        Ok(self)
    }
}
