//! Serves the files of the graph page.

use std::{fs, path::Path, sync::Arc};

use axum::{
    Router,
    extract::{self, State},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::get,
};
use sliver_model::paths;

pub fn routes(folder: &Path) -> Router {
    Router::new()
        .route("/", get(index))
        .route("/{name}", get(named_file))
        .with_state(Arc::from(folder))
}

async fn index(State(folder): State<Arc<Path>>) -> Response {
    file_response(&folder, "index.html")
}

async fn named_file(
    State(folder): State<Arc<Path>>,
    extract::Path(name): extract::Path<String>,
) -> Response {
    file_response(&folder, &name)
}

fn file_response(folder: &Path, name: &str) -> Response {
    // Without a separator, a name cannot lead out of the folder.
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    if is_plain && let Some(content_type) = content_type(name) {
        let path = folder.join(name);
        match fs::read(&path) {
            Ok(bytes) => return ([(CONTENT_TYPE, content_type)], bytes).into_response(),
            Err(error) => tracing::debug!("cannot read {}: {error}", path.display()),
        }
    }
    StatusCode::NOT_FOUND.into_response()
}

fn content_type(name: &str) -> Option<&'static str> {
    match paths::extension(name) {
        "html" => Some("text/html; charset=utf-8"),
        "js" | "mjs" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
