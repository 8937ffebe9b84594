//! The JSON API: the tools, and the views that the graph page draws.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Json, Router,
    extract::{Path, Query, State, rejection::JsonRejection},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use serde_json::{Value, json};
use sliver_engine::{Grouping, Project, ViewOptions};
use sliver_model::{Error, Result};
use sliver_tools::CallOptions;

use super::MAX_REQUEST_BYTES;
use crate::blocking::off_thread;

const MAX_PARAMETER_BYTES: usize = 8000;
/// More than the lines of the largest file that can be indexed.
const MAX_NUMBER: u32 = 100_000_000;

type Params = HashMap<String, String>;

pub fn routes(project: Arc<Project>) -> Router {
    Router::new()
        .route("/api/tools", get(list_tools))
        .route("/api/tools/{name}", post(call_tool))
        .route("/api/view/{name}", get(view))
        .with_state(project)
}

async fn list_tools(State(project): State<Arc<Project>>) -> Json<Vec<Value>> {
    let mut tools = Vec::new();
    for tool in project.listings() {
        tools.push(json!({
            "name": tool.name,
            "description": tool.description,
            "inputSchema": tool.schema,
        }));
    }
    Json(tools)
}

async fn call_tool(
    State(project): State<Arc<Project>>,
    Path(name): Path<String>,
    Query(params): Query<Params>,
    body: Result<Json<Value>, JsonRejection>,
) -> Response {
    let args = match body {
        Ok(Json(args)) => args,
        Err(rejection) => return rejection_response(&rejection),
    };
    // A preview is shown to a person, so no agent holds what it sends.
    let is_preview = params.contains_key("preview");
    let call = move || {
        let options = CallOptions {
            is_recorded: &|| !is_preview,
            ..CallOptions::default()
        };
        project.call(&name, &args, &options).map(Json)
    };
    respond(off_thread(call).await)
}

async fn view(
    State(project): State<Arc<Project>>,
    Path(name): Path<String>,
    Query(params): Query<Params>,
) -> Response {
    let outcome = off_thread(move || draw(&project, &name, &params)).await;
    respond(outcome.map(Json))
}

fn draw(project: &Project, view: &str, params: &Params) -> Result<Value> {
    let param = |name: &str| params.get(name).map(String::as_str);
    let text = |name: &str| param(name).unwrap_or_default();
    if let Some((name, _)) = params
        .iter()
        .find(|(_, value)| value.len() > MAX_PARAMETER_BYTES)
    {
        return Err(Error::Usage(format!(
            "{name} is over {MAX_PARAMETER_BYTES} bytes"
        )));
    }
    let options = ViewOptions {
        limit: number(params, "limit")?.map(|limit| limit as usize),
        reason: param("reason"),
    };
    match view {
        "summary" => project.summary_view(),
        "progress" => Ok(project.progress_view()),
        "overview" => {
            let grouping = match (param("community"), param("by")) {
                (Some(community), _) => Grouping::FilesOf(community),
                (None, Some("community")) => Grouping::ByCommunity,
                (None, _) => Grouping::ByFolder,
            };
            project.overview_view(text("path"), grouping, options)
        }
        "symbol" => project.symbol_view(text("id")),
        "neighbourhood" => project.neighbourhood_view(text("id"), options),
        "source" => project.source_view(text("id"), number(params, "line")?, options),
        "blast" => project.blast_view(text("id"), options),
        "search" => project.search_view(text("query"), options),
        "routes" => project.routes_view(text("query"), options),
        "change" => project.change_view(param("base"), options),
        _ => Err(Error::NotFound(format!("there is no view named {view}"))),
    }
}

fn number(params: &Params, name: &str) -> Result<Option<u32>> {
    let Some(text) = params.get(name) else {
        return Ok(None);
    };
    match text.parse() {
        Ok(number @ 1..=MAX_NUMBER) => Ok(Some(number)),
        _ => Err(Error::Usage(format!(
            "{name} must be from 1 to {MAX_NUMBER}"
        ))),
    }
}

fn respond(outcome: Result<impl IntoResponse>) -> Response {
    match outcome {
        Ok(body) => body.into_response(),
        Err(error) => error_response(status_of(&error), &error.to_string()),
    }
}

fn status_of(error: &Error) -> StatusCode {
    match error {
        Error::Usage(_) => StatusCode::BAD_REQUEST,
        Error::NotFound(_) => StatusCode::NOT_FOUND,
        _ if error.is_refusal() => StatusCode::FORBIDDEN,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

fn rejection_response(rejection: &JsonRejection) -> Response {
    let status = rejection.status();
    let why = if status == StatusCode::PAYLOAD_TOO_LARGE {
        format!("the request is over the limit of {MAX_REQUEST_BYTES} bytes")
    } else {
        rejection.body_text()
    };
    error_response(status, &why)
}

pub fn error_response(status: StatusCode, why: &str) -> Response {
    (status, Json(json!({"error": why}))).into_response()
}
