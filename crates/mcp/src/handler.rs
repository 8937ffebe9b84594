//! MCP's view of the tool table.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
        ToolAnnotations,
    },
    service::RequestContext,
};
use serde_json::Value;
use sliver_engine::{Project, gateway};
use sliver_model::{Error, Result};
use sliver_tools::{CallOptions, Listing};

/// How long a call waits for a sync before it says so. Clients give up at about a minute.
const PATIENCE: Duration = Duration::from_secs(20);

/// Part of a client's name, and the most tokens that it passes on to its model whole.
const REPLY_LIMITS: &[(&str, usize)] = &[
    ("visual studio code", 1600),
    ("vscode", 1600),
    ("gemini", 8000),
    ("codex", 9000),
    ("claude-code", 24_000),
];

#[derive(Clone)]
pub struct Handler {
    pub project: Arc<Project>,
    pub is_gateway: bool,
}

fn budget_cap(client: &str) -> usize {
    let client = client.to_lowercase();
    // Cursor calls itself `cursor-vscode`, and has no such limit.
    REPLY_LIMITS
        .iter()
        .find(|(name, _)| client.contains(name) && !client.contains("cursor"))
        .map_or(usize::MAX, |&(_, limit)| limit)
}

/// Runs blocking work off the server's thread. A panic in it becomes an error, so that the request is answered.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|panic| Err(Error::Unexpected(panic.to_string())))
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                "contextsliver",
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(if self.is_gateway {
                gateway::INSTRUCTIONS
            } else {
                sliver_tools::INSTRUCTIONS
            })
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listings = if self.is_gateway {
            vec![self.project.gateway_listing()]
        } else {
            self.project.listings()
        };
        let tool = |Listing {
                        name,
                        description,
                        schema,
                        is_read_only,
                    }| {
            let hints = if is_read_only {
                ToolAnnotations::new().read_only(true)
            } else {
                ToolAnnotations::new().open_world(false)
            };
            Tool::new(name, description, schema).annotate(hints)
        };
        Ok(ListToolsResult::with_all_items(
            listings.into_iter().map(tool).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let args = Arc::new(request.arguments.map_or(Value::Null, Value::Object));
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let call = {
            let (project, args, is_abandoned, cancellation) = (
                self.project.clone(),
                args.clone(),
                is_abandoned.clone(),
                context.ct.clone(),
            );
            let budget_cap = context
                .client_info()
                .map_or(usize::MAX, |client| budget_cap(&client.name));
            let is_gateway = self.is_gateway && request.name == gateway::NAME;
            off_thread(move || {
                let is_wanted =
                    || !cancellation.is_cancelled() && !is_abandoned.load(Ordering::SeqCst);
                let options = CallOptions {
                    budget_cap,
                    is_recorded: &is_wanted,
                };
                if is_gateway {
                    project.call_gateway(&args, &options)
                } else {
                    project.call(&request.name, &args, &options)
                }
            })
        };
        let mut call = std::pin::pin!(call);
        let outcome = loop {
            tokio::select! {
                outcome = &mut call => break outcome.map(|reply| reply.text),
                () = context.ct.cancelled() => return Err(ErrorData::internal_error("cancelled", None)),
                () = tokio::time::sleep(PATIENCE) => if let Some(text) = self.project.busy_reply(&args) {
                    is_abandoned.store(true, Ordering::SeqCst);
                    break Ok(text);
                }
            }
        };
        Ok(CallToolResponse::Complete(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }))
    }
}

#[tokio::test]
async fn a_panic_in_a_call_is_an_error() {
    let outcome = off_thread::<()>(|| panic!("in one call")).await;
    assert!(matches!(outcome, Err(Error::Unexpected(message)) if message.contains("in one call")));
}
