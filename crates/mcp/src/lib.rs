//! The only crate that knows rmcp: the server over stdio and HTTP, the JSON API and the graph page.

mod handler;
mod http;

use std::{path::Path, sync::Arc};

use handler::Handler;
use rmcp::ServiceExt;
use sliver_engine::Project;
use sliver_model::{Error, Result};

/// Serves until the client closes standard input.
pub fn serve_stdio(project: Project, is_gateway: bool) -> Result<()> {
    serve(project, is_gateway, async |handler| {
        // A client that leaves before or during the handshake is no failure of ours.
        if let Ok(running) = handler.serve(rmcp::transport::stdio()).await {
            running
                .waiting()
                .await
                .map_err(|error| Error::Unexpected(error.to_string()))?;
        }
        Ok(())
    })
}

/// Serves on loopback until the process is stopped. `page` is the folder that holds the graph page's files.
pub fn serve_http(project: Project, is_gateway: bool, port: u16, page: &Path) -> Result<()> {
    serve(project, is_gateway, async |handler| {
        http::serve(handler, port, page).await
    })
}

fn serve(
    project: Project,
    is_gateway: bool,
    transport: impl AsyncFnOnce(Handler) -> Result<()>,
) -> Result<()> {
    let project = Arc::new(project);
    let warming = project.clone();
    // The handshake is answered at once, and the index is built behind it.
    std::thread::spawn(move || warming.warm_up());
    sliver_tools::warm_tokenizer();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Error::stream("the server", error))?;
    let outcome = runtime.block_on(transport(Handler {
        project,
        is_gateway,
    }));
    // A sync may still be running. It commits in batches, so leaving it loses nothing.
    runtime.shutdown_background();
    outcome
}
