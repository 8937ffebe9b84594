//! Answers MCP's requests from a project's tools.

use std::{pin::pin, sync::Arc, time::Duration};

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, MetaObject, PaginatedRequestParams, ProgressNotificationParam,
        ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::RequestContext,
};
use serde_json::Value;
use sliver_engine::{Project, gateway};
use sliver_model::{Cancellation, Result};
use sliver_tools::{CallOptions, Listing, Reply, table};
use tokio::time::sleep;

use crate::{
    Toolset,
    blocking::off_thread,
    client_limits::{CLAUDE_CODE_BYTES, reply_cap},
    http::client_name,
};

/// How long a call waits for a sync before it says so. Clients give up at about a minute.
const PATIENCE_SECONDS: u32 = 20;

#[derive(Clone)]
pub struct Handler {
    pub project: Arc<Project>,
    pub toolset: Toolset,
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let instructions = match self.toolset {
            Toolset::Separate => sliver_tools::INSTRUCTIONS,
            Toolset::Gateway => gateway::INSTRUCTIONS,
        };
        let server = Implementation::new("contextsliver", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(server)
            .with_instructions(instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listings = match self.toolset {
            Toolset::Separate => self.project.listings(),
            Toolset::Gateway => vec![self.project.gateway_listing()],
        };
        let tools = listings.into_iter().map(to_tool).collect();
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.has_tool(&request.name) {
            let message = table::named(&request.name)
                .err()
                .map(|error| error.to_string());
            return Err(ErrorData::invalid_params(message.unwrap_or_default(), None));
        }
        let args = Arc::new(request.arguments.map_or(Value::Null, Value::Object));
        // It is cancelled with the request, or when we answer in the reply's place.
        let cancellation = Cancellation::default();
        let mut reply = pin!(off_thread({
            let handler = self.clone();
            let args = Arc::clone(&args);
            let cap = reply_cap(&client_of(&context).unwrap_or_default());
            let cancellation = cancellation.clone();
            move || {
                let options = CallOptions {
                    cap,
                    cancellation,
                    ..CallOptions::default()
                };
                handler.call(&request.name, &args, &options)
            }
        }));
        let mut seconds = 0;
        loop {
            tokio::select! {
                outcome = &mut reply => return Ok(to_response(outcome.map(|reply| reply.text))),
                () = context.ct.cancelled() => {
                    cancellation.cancel();
                    return Err(ErrorData::internal_error("cancelled", None));
                }
                () = sleep(Duration::from_secs(1)) => seconds += 1,
            }
            self.send_progress(&context, seconds).await;
            if seconds % PATIENCE_SECONDS == 0
                && let Some(text) = self.project.busy_reply(&args)
            {
                cancellation.cancel();
                return Ok(to_response(Ok(text)));
            }
        }
    }
}

impl Handler {
    /// One that the policy denies exists, and its call says so.
    fn has_tool(&self, name: &str) -> bool {
        self.toolset == Toolset::Gateway && name == gateway::NAME || table::named(name).is_ok()
    }

    /// Progress must only grow, and a sync has several phases. So it counts seconds, and the
    /// message has the files.
    async fn send_progress(&self, context: &RequestContext<RoleServer>, seconds: u32) {
        let (Some(token), Some(activity)) =
            (context.meta.get_progress_token(), self.project.activity())
        else {
            return;
        };
        let progress = ProgressNotificationParam::new(token, seconds.into());
        let progress = progress.with_message(format!("Indexing: {activity}"));
        if let Err(error) = context.peer.notify_progress(progress).await {
            tracing::debug!("cannot send progress: {error}");
        }
    }

    fn call(&self, tool: &str, args: &Value, options: &CallOptions) -> Result<Reply> {
        if self.toolset == Toolset::Gateway && tool == gateway::NAME {
            self.project.call_gateway(args, options)
        } else {
            self.project.call(tool, args, options)
        }
    }
}

fn client_of(context: &RequestContext<RoleServer>) -> Option<String> {
    let from_session = context.extensions.get().and_then(client_name);
    from_session.or_else(|| context.client_info().map(|client| client.name))
}

fn to_tool(listing: Listing) -> Tool {
    let hints = ToolAnnotations::new()
        .read_only(listing.is_read_only)
        .open_world(false);
    let tool = Tool::new(listing.name, listing.description, listing.schema).annotate(hints);
    if listing.is_housekeeping {
        return tool;
    }
    let mut meta = MetaObject::default();
    // Claude Code otherwise shows the model only the name, until it searches for the tool.
    meta.0.insert("anthropic/alwaysLoad".into(), true.into());
    meta.0.insert(
        "anthropic/maxResultSizeChars".into(),
        CLAUDE_CODE_BYTES.into(),
    );
    tool.with_meta(meta)
}

/// A tool's failure is a result and no error of the protocol, so that the model gets to read it.
fn to_response(outcome: Result<String>) -> CallToolResponse {
    CallToolResponse::Complete(match outcome {
        Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    })
}
