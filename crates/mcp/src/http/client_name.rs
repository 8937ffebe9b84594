//! Carries a client's name from its handshake to its calls, which do not repeat it.
//!
//! The name is given out as the transport's session id, which a client sends back with each request.
//! So the server keeps nothing, and a restart loses nothing.

use axum::{
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderValue, StatusCode, request::Parts},
    middleware::Next,
    response::Response,
};
use serde_json::Value;

use super::{MAX_REQUEST_BYTES, api::error_response};
use crate::client_limits::known_name;

const SESSION_HEADER: &str = "mcp-session-id";
/// A session id has no spaces.
const SPACE: &str = "_";

pub async fn name_the_session(request: Request, next: Next) -> Response {
    if request.headers().contains_key(SESSION_HEADER) {
        return next.run(request).await;
    }
    let (parts, body) = request.into_parts();
    let Ok(bytes) = to_bytes(body, MAX_REQUEST_BYTES).await else {
        let why = format!("the request is cut, or over the limit of {MAX_REQUEST_BYTES} bytes");
        return error_response(StatusCode::PAYLOAD_TOO_LARGE, &why);
    };
    // What is no JSON is for the MCP service to refuse.
    let message: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let name = message["params"]["clientInfo"]["name"].as_str();
    let mut response = next
        .run(Request::from_parts(parts, Body::from(bytes)))
        .await;
    if let Some(name) = name.and_then(known_name)
        && let Ok(id) = HeaderValue::from_str(&name.replace(' ', SPACE))
    {
        response.headers_mut().insert(SESSION_HEADER, id);
    }
    response
}

pub fn client_name(request: &Parts) -> Option<String> {
    let id = request.headers.get(SESSION_HEADER)?.to_str().ok()?;
    Some(id.replace(SPACE, " "))
}
