//! Answers MCP's requests from a project's tools.

use std::{pin::pin, sync::Arc, time::Duration};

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
use sliver_model::Result;
use sliver_tools::{CallOptions, Listing, Reply};
use tokio::time::sleep;

use crate::{Toolset, blocking::off_thread, client_limits::budget_cap};

/// How long a call waits for a sync before it says so. Clients give up at about a minute.
const PATIENCE: Duration = Duration::from_secs(20);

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
        let args = Arc::new(request.arguments.map_or(Value::Null, Value::Object));
        let client = context.client_info();
        let budget_cap = budget_cap(client.as_ref().map(|client| client.name.as_str()));
        // The work cannot be stopped, but a reply that the client will not get must stay out of
        // the ledger. This is cancelled with the request, or when we answer in the reply's place.
        let unwanted = context.ct.child_token();

        let mut reply = pin!(off_thread({
            let handler = self.clone();
            let args = Arc::clone(&args);
            let unwanted = unwanted.clone();
            move || {
                let options = CallOptions {
                    budget_cap,
                    is_recorded: &|| !unwanted.is_cancelled(),
                };
                handler.call(&request.name, &args, &options)
            }
        }));
        loop {
            tokio::select! {
                outcome = &mut reply => return Ok(to_response(outcome.map(|reply| reply.text))),
                () = context.ct.cancelled() => {
                    return Err(ErrorData::internal_error("cancelled", None));
                }
                () = sleep(PATIENCE) => {}
            }
            if let Some(text) = self.project.busy_reply(&args) {
                unwanted.cancel();
                return Ok(to_response(Ok(text)));
            }
        }
    }
}

impl Handler {
    fn call(&self, tool: &str, args: &Value, options: &CallOptions) -> Result<Reply> {
        if self.toolset == Toolset::Gateway && tool == gateway::NAME {
            self.project.call_gateway(args, options)
        } else {
            self.project.call(tool, args, options)
        }
    }
}

fn to_tool(listing: Listing) -> Tool {
    let hints = if listing.is_read_only {
        ToolAnnotations::new().read_only(true)
    } else {
        ToolAnnotations::new().open_world(false)
    };
    Tool::new(listing.name, listing.description, listing.schema).annotate(hints)
}

/// A tool's failure is a result and no error of the protocol, so that the model gets to read it.
fn to_response(outcome: Result<String>) -> CallToolResponse {
    CallToolResponse::Complete(match outcome {
        Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    })
}
