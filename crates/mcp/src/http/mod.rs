//! Streamable HTTP at `/mcp`, the JSON API at `/api`, and the graph page. Loopback only.

use std::{
    collections::HashMap,
    net::Ipv4Addr,
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::{
    Json, Router,
    extract::{self, DefaultBodyLimit, Query, Request, State, rejection::JsonRejection},
    http::{HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use serde_json::{Value, json};
use sliver_engine::Project;
use sliver_model::{Error, Result};
use sliver_tools::CallOptions;

use crate::handler::{Handler, off_thread};

const MAX_REQUEST_BYTES: usize = 1 << 20;
/// Nothing but the page's own files may run, whatever a name or a line of source holds.
const CONTENT_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

type Params = Query<HashMap<String, String>>;

pub async fn serve(handler: Handler, port: u16, page: &Path) -> Result<()> {
    let failed = |error| Error::stream(format!("port {port}"), error);
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    // A conversation is known by the session_id in its calls, so the transport needs no sessions of its own.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_REQUEST_BYTES);
    let (project, page, index) = (handler.project.clone(), page.to_owned(), page.to_owned());
    let router = Router::new()
        .route_service(
            "/mcp",
            StreamableHttpService::new(
                move || Ok(handler.clone()),
                Arc::new(LocalSessionManager::default()),
                config,
            ),
        )
        .route("/api/tools", get(list_tools))
        .route("/api/tools/{name}", post(call_tool))
        .route("/api/view/{name}", get(view))
        .route("/", get(move || page_file(index, "index.html".to_owned())))
        .route(
            "/{name}",
            get(move |extract::Path(name)| page_file(page, name)),
        )
        .with_state(project)
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(port, guard));
    eprintln!(
        "ContextSliver: graph page at http://127.0.0.1:{port}/ and MCP at http://127.0.0.1:{port}/mcp"
    );
    axum::serve(listener, router).await.map_err(failed)
}

/// Refuses what a web page elsewhere could send: a foreign Host by DNS rebinding, or a foreign Origin.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let is_ours = |value: &HeaderValue, scheme: &str| {
        let is_at = |host: &&str| {
            *value == format!("{scheme}{host}:{port}")
                || port == 80 && *value == format!("{scheme}{host}")
        };
        ["127.0.0.1", "localhost"].iter().any(is_at)
    };
    let headers = request.headers();
    if !headers
        .get(header::HOST)
        .is_some_and(|host| is_ours(host, ""))
        || !headers
            .get(header::ORIGIN)
            .is_none_or(|origin| is_ours(origin, "http://"))
    {
        return respond::<Value>(Err(Error::Denied(
            "Host and Origin must be this server's own".to_owned(),
        )));
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(
        header::CONTENT_SECURITY_POLICY,
        HeaderValue::from_static(CONTENT_POLICY),
    );
    response.headers_mut().insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}

fn respond<T>(outcome: Result<T>) -> Response
where
    Json<T>: IntoResponse,
{
    let status = |error: &Error| match error {
        Error::Usage(_) => StatusCode::BAD_REQUEST,
        _ if error.is_refusal() => StatusCode::FORBIDDEN,
        Error::NotFound(_) => StatusCode::NOT_FOUND,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    outcome
        .map(Json)
        .map_err(|error| (status(&error), Json(json!({"error": error.to_string()}))))
        .into_response()
}

async fn list_tools(State(project): State<Arc<Project>>) -> Json<Value> {
    Json(
        project
            .listings()
            .into_iter()
            .map(|tool| json!({"name": tool.name, "description": tool.description, "inputSchema": tool.schema}))
            .collect(),
    )
}

async fn call_tool(
    State(project): State<Arc<Project>>,
    extract::Path(name): extract::Path<String>,
    Query(params): Params,
    body: Result<Json<Value>, JsonRejection>,
) -> Response {
    let args = match body {
        Ok(Json(args)) => args,
        Err(refusal) => {
            let is_too_large = refusal.status() == StatusCode::PAYLOAD_TOO_LARGE;
            let why = if is_too_large {
                format!("the request is over the limit of {MAX_REQUEST_BYTES} bytes")
            } else {
                refusal.body_text()
            };
            return (refusal.status(), Json(json!({"error": why}))).into_response();
        }
    };
    let is_recorded = !params.contains_key("preview");
    respond(
        off_thread(move || {
            project.call(
                &name,
                &args,
                &CallOptions {
                    is_recorded: &|| is_recorded,
                    ..CallOptions::default()
                },
            )
        })
        .await,
    )
}

async fn view(
    State(project): State<Arc<Project>>,
    extract::Path(name): extract::Path<String>,
    Query(params): Params,
) -> Response {
    let draw = move || {
        let param = |name: &str| params.get(name).map(String::as_str);
        match name.as_str() {
            "summary" => project.summary_view(),
            "overview" => project.overview(
                param("path").unwrap_or_default(),
                param("by") == Some("community"),
                param("community"),
            ),
            "neighbourhood" => project.neighbourhood(param("id").unwrap_or_default()),
            _ => Err(Error::NotFound(format!("there is no view named {name}"))),
        }
    };
    respond(off_thread(draw).await)
}

async fn page_file(folder: PathBuf, name: String) -> Response {
    let content_type = match sliver_model::paths::extension(&name) {
        _ if !name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-.".contains(c)) =>
        {
            None
        }
        "html" => Some("text/html; charset=utf-8"),
        "js" | "mjs" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    };
    let found = content_type.and_then(|content_type| {
        Some((
            [(header::CONTENT_TYPE, content_type)],
            std::fs::read(folder.join(name)).ok()?,
        ))
    });
    found.ok_or(StatusCode::NOT_FOUND).into_response()
}
