//! Keeps other web pages away from the server, and foreign code out of the graph page.

use axum::{
    extract::{Request, State},
    http::{
        HeaderMap, HeaderValue, StatusCode,
        header::{CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS},
    },
    middleware::Next,
    response::Response,
};

use super::api::error_response;

/// Nothing but the page's own files may run, whatever a name or a line of source holds.
const CONTENT_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; \
                              img-src 'self' data:; frame-ancestors 'none'";
const OWN_HOSTS: &[&str] = &["127.0.0.1", "localhost"];
/// Browsers leave this port out of `Host` and `Origin`.
const DEFAULT_PORT: u16 = 80;

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_own_request(request.headers(), port) || is_embedded_elsewhere(&request) {
        return error_response(
            StatusCode::FORBIDDEN,
            "Host and Origin must be this server's own",
        );
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(
        CONTENT_SECURITY_POLICY,
        HeaderValue::from_static(CONTENT_POLICY),
    );
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// A web page elsewhere sends a foreign `Origin`, or by DNS rebinding a foreign `Host`.
fn is_own_request(headers: &HeaderMap, port: u16) -> bool {
    let Some(host) = headers.get(HOST) else {
        return false;
    };
    if !is_own_address(host.as_bytes(), port) {
        return false;
    }
    let Some(origin) = headers.get(ORIGIN) else {
        return true;
    };
    let address = origin.as_bytes().strip_prefix(b"http://");
    address.is_some_and(|address| is_own_address(address, port))
}

/// An image or a link on a foreign page sends no `Origin`. It cannot read a view, but would have
/// it made.
fn is_embedded_elsewhere(request: &Request) -> bool {
    let site = request.headers().get("sec-fetch-site");
    request.uri().path().starts_with("/api/")
        && site.is_some_and(|site| site == "cross-site" || site == "same-site")
}

fn is_own_address(address: &[u8], port: u16) -> bool {
    OWN_HOSTS.iter().any(|host| {
        address == format!("{host}:{port}").as_bytes()
            || (port == DEFAULT_PORT && address == host.as_bytes())
    })
}
