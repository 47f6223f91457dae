//! What can be wrong with a value, a field or a whole body.

/// This many errors are enough to fix a request by, and they bound the response to one that has nothing but errors.
pub(super) const MAX_ERRORS: usize = 20;

/// Why a value was refused. A message continues a sentence that starts with the field's name.
#[derive(Debug, PartialEq)]
pub enum ValueError {
    Invalid(String),
    TooLarge(String),
    /// Errors in parts of the value, each named by its path from the value, such as `[2].name`.
    Nested(FieldErrors),
}

impl<T: Into<String>> From<T> for ValueError {
    fn from(message: T) -> Self {
        Self::Invalid(message.into())
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, utoipa::ToSchema)]
pub struct FieldError {
    /// Its path in the body, such as `jobs[3].callbackUrl`, or the name of a parameter or header.
    pub field: String,
    pub message: String,
    #[serde(skip)]
    pub too_large: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldErrors(pub Vec<FieldError>);

impl FieldErrors {
    pub fn one(field: &str, error: impl Into<ValueError>) -> Self {
        let mut errors = Self::default();
        errors.add(field, error);
        errors
    }

    pub fn add(&mut self, field: &str, error: impl Into<ValueError>) {
        let own = |message, too_large| FieldError { field: field.to_owned(), message, too_large };
        match error.into() {
            ValueError::Invalid(message) => self.0.push(own(message, false)),
            ValueError::TooLarge(message) => self.0.push(own(message, true)),
            ValueError::Nested(inner) => self.0.extend(inner.0.into_iter().map(|error| {
                let dot = if error.field.starts_with('[') { "" } else { "." };
                FieldError { field: format!("{field}{dot}{}", error.field), ..error }
            })),
        }
        self.0.truncate(MAX_ERRORS);
    }

    /// Returns `value` if there are no errors.
    pub fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

#[derive(Debug, PartialEq)]
pub enum BodyError {
    /// It is not a JSON object at all.
    Unreadable(String),
    Invalid(FieldErrors),
}
