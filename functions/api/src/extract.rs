//! Parsing at the edge: bodies, query strings, path segments and headers become checked types here.

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use futures::StreamExt;
use ringback_contract::fields::{
    FromField, FromFields, RawField, ValueError, body_content, from_body, from_query, schema,
};
use ringback_contract::problem::ErrorCode;
use ringback_core::accounts::Origin;
use ringback_core::events::EventName;
use ringback_core::id::{AccountId, EndpointId, QueueName, SpenderId, TimerKey};
use ringback_engine::{IdempotencyKey, IfInUse};
use utoipa::IntoParams;
use utoipa::openapi::path::{Parameter, ParameterIn};

use crate::ApiError;

const MAX_BODY_BYTES: usize = 4 << 20;
/// This much of an oversized body is read and dropped, because most clients see no response until they have sent all.
const MAX_DISCARDED_BYTES: usize = 32 << 20;
pub const IDEMPOTENCY_HEADER: &str = "Idempotency-Key";

pub(crate) async fn read_body(body: axum::body::Body) -> Result<Vec<u8>, ApiError> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    let mut length = 0;
    while let Some(chunk) = chunks.next().await.filter(|_| length <= MAX_DISCARDED_BYTES) {
        let chunk = chunk.map_err(|_| {
            ApiError::new(
                ErrorCode::UnreadableBody,
                "The body broke off before its end, or came too slowly. Send it again.",
            )
        })?;
        length += chunk.len();
        if length <= MAX_BODY_BYTES {
            bytes.extend_from_slice(&chunk);
        }
    }
    if length > MAX_BODY_BYTES {
        return Err(ApiError::new(
            ErrorCode::TooLarge,
            "The request is larger than 4 MiB. Send less at a time.",
        ));
    }
    Ok(bytes)
}

/// Reads a header that may be sent at most once.
pub(crate) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>, ApiError> {
    match headers.get_all(name).iter().collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [value] => value
            .to_str()
            .map(|text| Some(text.trim()))
            .map_err(|_| ApiError::field(name, "must be visible ASCII")),
        _ => Err(ApiError::field(name, "is sent twice; send it once")),
    }
}

/// A JSON body, whatever its `Content-Type`.
pub struct Body<F>(pub F);

impl<S: Sync, F: FromFields> FromRequest<S> for Body<F> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self, ApiError> {
        Ok(Self(from_body(&read_body(request.into_body()).await?)?))
    }
}

/// A JSON body that replaces a whole record although none of its fields is required. An empty one is refused, because a
/// script that failed to read its file would otherwise remove every field.
pub struct RequiredBody<F>(pub F);

impl<S: Sync, F: FromFields> FromRequest<S> for RequiredBody<F> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self, ApiError> {
        let body = read_body(request.into_body()).await?;
        if body_content(&body).is_none() {
            return Err(ApiError::new(
                ErrorCode::UnreadableBody,
                "The body is empty. To remove every field, send {}.",
            ));
        }
        Ok(Self(from_body(&body)?))
    }
}

/// A JSON body, and the idempotency key that it was sent with. Name [`IdempotencyHeader`] in the route's `params`.
pub struct IdempotentBody<F>(pub F, pub Option<IdempotencyKey>);

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct IdempotencyHeader {
    /// For 24 hours, the same key and body answer with what the first call created, and create nothing more.
    #[param(rename = "Idempotency-Key", nullable = false, pattern = "^[!-~]{1,255}$")]
    key: Option<String>,
}

impl IdempotencyHeader {
    fn read(headers: &HeaderMap) -> Result<Self, ApiError> {
        let key = header(headers, IDEMPOTENCY_HEADER)?;
        if key
            .is_some_and(|key| !(1..=255).contains(&key.len()) || !key.chars().all(|c| c.is_ascii_graphic()))
        {
            let message = "must be 1 to 255 visible ASCII characters, with no spaces";
            return Err(ApiError::field(IDEMPOTENCY_HEADER, message));
        }
        Ok(Self { key: key.map(str::to_owned) })
    }
}

impl<S: Sync, F: FromFields> FromRequest<S> for IdempotentBody<F> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self, ApiError> {
        let IdempotencyHeader { key } = IdempotencyHeader::read(request.headers())?;
        let body = read_body(request.into_body()).await?;
        Ok(Self(from_body(&body)?, key.map(|key| IdempotencyKey::new(key, &body))))
    }
}

/// Reads `If-None-Match: *`, with which a request keeps what it would replace.
pub(crate) fn if_in_use(headers: &HeaderMap) -> Result<IfInUse, ApiError> {
    match header(headers, "If-None-Match")? {
        None => Ok(IfInUse::Replace),
        Some("*" | "\"*\"") => Ok(IfInUse::Refuse),
        Some(_) => Err(ApiError::field("If-None-Match", "can only be *")),
    }
}

/// Where the caller has reached the service, such as `https://ringback.example.com`. API Gateway, like most proxies, names
/// the scheme in `X-Forwarded-Proto`.
pub(crate) fn own_origin(headers: &HeaderMap) -> Result<Origin, ApiError> {
    let is_https = header(headers, "X-Forwarded-Proto")?
        .is_some_and(|schemes| schemes.to_ascii_lowercase().starts_with("https"));
    let scheme = if is_https { "https" } else { "http" };
    let host = header(headers, "Host")?.unwrap_or("localhost");
    Origin::parse(&format!("{scheme}://{host}"))
        .map_err(|_| ApiError::field("Host", "must be a host or host:port"))
}

pub struct Query<F>(pub F);

impl<S: Sync, F: FromFields> FromRequestParts<S> for Query<F> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        Ok(Self(from_query(parts.uri.query().unwrap_or_default())?))
    }
}

/// The name and the text of the one variable segment of a path.
async fn path_segment<S: Send + Sync>(parts: &mut Parts, state: &S) -> (String, RawField<'static>) {
    let segments = Path::<Vec<(String, String)>>::from_request_parts(parts, state).await;
    let (name, text) = segments
        .ok()
        .and_then(|mut segments| segments.0.pop())
        .unwrap_or_else(|| ("id".to_owned(), String::new()));
    (name, RawField::Url(text.into()))
}

/// A segment of the path that names something which exists. A malformed one is a 404.
pub struct Id<T>(pub T);

impl<S: Send + Sync, T: FromField> FromRequestParts<S> for Id<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let (name, raw) = path_segment(parts, state).await;
        T::read(&raw).map(Self).map_err(|error| match error {
            ValueError::Invalid(why) => {
                ApiError::new(ErrorCode::NotFound, format!("Nothing was found, as the `{name}` given {why}."))
            }
            error => ApiError::field(&name, error),
        })
    }
}

/// A segment of the path that may name something new. A malformed one is a 422.
pub struct ChosenId<T>(pub T);

impl<S: Send + Sync, T: FromField> FromRequestParts<S> for ChosenId<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let (name, raw) = path_segment(parts, state).await;
        T::read(&raw).map(Self).map_err(|error| ApiError::field(&name, error))
    }
}

/// Lets `ChosenId<T>` stand in the `params` of a route, where it documents which ids a caller may choose.
macro_rules! chosen_in_path {
    ($($id:ty = $name:literal),+) => {$(
        impl IntoParams for ChosenId<$id> {
            fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
                vec![schema::path_parameter::<$id>($name)]
            }
        }
    )+};
}

chosen_in_path!(
    AccountId = "id",
    EndpointId = "id",
    EventName = "name",
    QueueName = "name",
    SpenderId = "id",
    TimerKey = "key"
);
