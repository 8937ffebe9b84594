//! The only crate that knows rmcp: the server over stdio and HTTP, the JSON API and the graph page.

mod blocking;
mod client_limits;
mod handler;
mod http;

use std::{path::Path, sync::Arc, thread};

use handler::Handler;
use rmcp::ServiceExt;
use sliver_engine::Project;
use sliver_model::{Error, Result};
use tokio::runtime;

/// How the tools are listed to a client.
#[derive(Clone, Copy, PartialEq)]
pub enum Toolset {
    Separate,
    /// One tool stands for all the others.
    Gateway,
}

/// Serves until the client closes standard input.
pub fn serve_stdio(project: Project, toolset: Toolset) -> Result<()> {
    let handler = start(project, toolset);
    block_on(async {
        let running = match handler.serve(rmcp::transport::stdio()).await {
            Ok(running) => running,
            // A client that leaves before or during the handshake is no failure of ours.
            Err(error) => {
                tracing::debug!("no handshake: {error}");
                return Ok(());
            }
        };
        match running.waiting().await {
            Ok(_reason) => Ok(()),
            Err(error) => Err(Error::Unexpected(error.to_string())),
        }
    })
}

/// Serves on loopback until the process is stopped. `page` is the folder that holds the graph
/// page's files.
pub fn serve_http(project: Project, toolset: Toolset, port: u16, page: &Path) -> Result<()> {
    block_on(http::serve(start(project, toolset), port, page))
}

/// The handshake is answered at once, and the index is built behind it.
fn start(project: Project, toolset: Toolset) -> Handler {
    project.make_lasting();
    let project = Arc::new(project);
    let warming = Arc::clone(&project);
    thread::spawn(move || warming.warm_up());
    sliver_tools::warm_tokenizer();
    Handler { project, toolset }
}

fn block_on(server: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Error::stream("the server", error))?;
    let outcome = runtime.block_on(server);
    // A sync may still be running. It commits in batches, so leaving it loses nothing.
    runtime.shutdown_background();
    outcome
}
