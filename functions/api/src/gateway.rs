//! What a request needs on its way from API Gateway to the router, and an answer on its way back.

use axum::body::to_bytes;
use axum::http::HeaderValue;
use axum::http::header::CONTENT_ENCODING;
use axum::response::Response;
use lambda_http::request::RequestContext;
use lambda_http::{Request, RequestExt};

use crate::ApiError;
use crate::request_log::GatewayRequestId;

/// Lambda passes on an answer of up to 6 MB. This leaves room for the headers.
const MAX_ENCODED_BODY_BYTES: usize = 5_990_000;

pub fn adapt(mut request: Request) -> Request {
    if let Some(RequestContext::ApiGatewayV2(context)) = request.request_context_ref()
        && let Some(id) = context.request_id.clone()
    {
        request.extensions_mut().insert(GatewayRequestId(id));
    }
    with_path_as_sent(request)
}

/// The gateway may pass the path on percent-decoded, and lambda_http then parses it as a URL. So the key in
/// `/timers/order%23123` would be cut down to `order`, which is another timer. This encodes the path again.
fn with_path_as_sent(mut request: Request) -> Request {
    let encode = |byte: u8| match byte {
        b'/' | b'%' | b'-' | b'.' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    let path: String = request.raw_http_path().bytes().map(encode).collect();
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    *request.uri_mut() = format!("{path}{query}").parse().unwrap_or_default();
    request
}

/// Keeps an answer within Lambda's limit. The body travels as a JSON string, so escaping can double it. One that would
/// then be too large goes as base64, which the gateway decodes.
pub async fn fit_answer(response: Response) -> Response {
    let (head, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let bytes = body.len();
    let escapes = body.iter().filter(|byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\r' | b'\t')).count();
    let mut response = Response::from_parts(head, body.into());
    if bytes + escapes > MAX_ENCODED_BODY_BYTES {
        if bytes.div_ceil(3) * 4 > MAX_ENCODED_BODY_BYTES {
            return ApiError::answer_too_large(bytes).in_place_of(&response);
        }
        // lambda_http sends any body that names an encoding as base64.
        response.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("identity"));
    }
    response
}

#[cfg(test)]
mod tests {
    use axum::Json;
    use lambda_http::{Body, IntoResponse};
    use serde_json::json;

    /// The status and the body that Lambda is given for an answer of this many quotes and letters.
    async fn fitted(quotes: usize, letters: usize) -> (u16, Body) {
        let answer =
            axum::response::IntoResponse::into_response(Json("\"".repeat(quotes) + &"x".repeat(letters)));
        let (head, body) = super::fit_answer(answer).await.into_response().await.into_parts();
        (head.status.as_u16(), body)
    }

    #[tokio::test]
    async fn an_answer_is_sent_in_a_form_that_fits_or_is_replaced_by_a_problem() {
        let on_the_wire = |body: &Body| serde_json::to_string(body).unwrap().len();
        let (status, body) = fitted(1_048_576, 1_000_000).await;
        assert!(status == 200 && matches!(body, Body::Text(_)) && on_the_wire(&body) < 6_000_000);
        let (status, body) = fitted(2_000_000, 400_000).await;
        assert!(status == 200 && matches!(body, Body::Binary(_)) && on_the_wire(&body) < 6_000_000);
        let (status, body) = fitted(2_000_000, 600_000).await;
        assert!(status == 500 && String::from_utf8_lossy(&body).contains("larger than AWS Lambda"));
    }

    #[test]
    fn a_decoded_path_never_names_something_else() {
        for (path, query, expected) in [
            ("/timers/order#123", "", "/timers/order%23123"),
            ("/timers/order?", "", "/timers/order%3F"),
            ("/timers/order ", "", "/timers/order%20"),
            ("/timers/or\tder", "", "/timers/or%09der"),
            ("/timers/x\\..\\order", "", "/timers/x%5C..%5Corder"),
            ("/timers/../signing-secret", "", "/timers/../signing-secret"),
            ("/destinations/bücher.test:8443", "", "/destinations/b%C3%BCcher.test%3A8443"),
            ("/timers/user%3A7", "", "/timers/user%3A7"),
            ("/timers", "prefix=a%23b&limit=5", "/timers?prefix=a%23b&limit=5"),
        ] {
            let event = json!({
                "version": "2.0", "rawPath": path, "rawQueryString": query, "headers": {"host": "api.test"},
                "requestContext": {"stage": "$default", "http": {"method": "DELETE"}},
            });
            let request = lambda_http::request::from_str(&event.to_string()).unwrap();
            assert_eq!(super::with_path_as_sent(request).uri(), expected);
        }
    }
}
