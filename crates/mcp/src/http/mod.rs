//! Serves streamable HTTP at `/mcp`, the JSON API at `/api`, and the graph page, on loopback only.

mod api;
mod client_name;
mod guard;
mod page;

use std::{net::Ipv4Addr, path::Path, sync::Arc};

use axum::{Router, extract::DefaultBodyLimit, middleware};
pub use client_name::client_name;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use sliver_model::{Error, Result};
use tokio::net::TcpListener;

use crate::handler::Handler;

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// With port 0, the system picks one.
pub async fn serve(handler: Handler, port: u16, page: &Path) -> Result<()> {
    let failed = |error| Error::stream(format!("port {port}"), error);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let project = Arc::clone(&handler.project);
    let router = Router::new()
        .route_service("/mcp", mcp_service(handler))
        .route_layer(middleware::from_fn(client_name::name_the_session))
        .merge(api::routes(project))
        .merge(page::routes(page))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(address.port(), guard::guard));
    eprintln!("ContextSliver: graph page at http://{address}/ and MCP at http://{address}/mcp");
    axum::serve(listener, router).await.map_err(failed)
}

fn mcp_service(handler: Handler) -> StreamableHttpService<Handler, LocalSessionManager> {
    // A conversation is known by the session_id in its calls, so the transport needs no sessions
    // of its own.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_REQUEST_BYTES);
    StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config)
}
