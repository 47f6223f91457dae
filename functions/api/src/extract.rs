//! Parsing at the edge: bodies, query strings, path segments and headers become checked types here.

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use futures::StreamExt;
use ringback_core::form::{self, Form, Given, Input, Rejection};

use crate::{Code, Problem};

const MOST_BODY_BYTES: usize = 4 << 20;
/// So much of an oversized body is read and dropped, because most clients see no answer until they have sent all.
const MOST_DISCARDED_BYTES: usize = 32 << 20;

pub(crate) async fn bytes(request: Request) -> Result<Vec<u8>, Problem> {
    let mut chunks = request.into_body().into_data_stream();
    let mut body = Vec::new();
    let mut length = 0;
    while let Some(chunk) = chunks.next().await.filter(|_| length <= MOST_DISCARDED_BYTES) {
        let chunk = chunk.map_err(|_| {
            Problem::new(Code::UnreadableBody, "The body broke off before its end. Send it again.")
        })?;
        length += chunk.len();
        if length <= MOST_BODY_BYTES {
            body.extend_from_slice(&chunk);
        }
    }
    if length > MOST_BODY_BYTES {
        return Err(Problem::new(Code::TooLarge, "The request is larger than 4 MiB. Send less at a time."));
    }
    Ok(body)
}

/// A JSON body, whatever its `Content-Type`.
pub struct Body<F>(pub F);

impl<S: Sync, F: Form> FromRequest<S> for Body<F> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        Ok(Self(form::from_body(&bytes(request).await?)?))
    }
}

pub struct Query<F>(pub F);

impl<S: Sync, F: Form> FromRequestParts<S> for Query<F> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        Ok(Self(form::from_query(parts.uri.query().unwrap_or_default())?))
    }
}

/// The one variable segment of a path. A malformed one is invalid where it would name something new,
/// and otherwise names nothing.
pub struct Id<T>(pub T);

impl<S: Send + Sync, T: Input> FromRequestParts<S> for Id<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let segments = Path::<Vec<(String, String)>>::from_request_parts(parts, state).await;
        let (name, text) = segments
            .ok()
            .and_then(|mut segments| segments.0.pop())
            .unwrap_or_else(|| ("id".to_owned(), String::new()));
        T::read(&Given::Query(text.into())).map(Self).map_err(|rejection| match rejection {
            Rejection::Invalid(why) if parts.method != Method::PUT => {
                Problem::new(Code::NotFound, format!("Nothing was found, as the `{name}` given {why}."))
            }
            rejection => Problem::field(&name, rejection),
        })
    }
}

/// A header that may be sent at most once.
pub(crate) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>, Problem> {
    match headers.get_all(name).iter().collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [value] => value
            .to_str()
            .map(|text| Some(text.trim()))
            .map_err(|_| Problem::field(name, "must be visible ASCII")),
        _ => Err(Problem::field(name, "is sent twice; send it once")),
    }
}
