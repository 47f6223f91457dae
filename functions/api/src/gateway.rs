//! What a request needs on its way from API Gateway to the router.

use lambda_http::request::RequestContext;
use lambda_http::{Request, RequestExt};

use crate::request_log::GatewayRequestId;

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

#[cfg(test)]
mod tests {
    use serde_json::json;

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
