//! One run of a server: the handshake, its loading, and questions with a deadline.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use gen_lsp_types::{self as lsp, DefinitionProvider, InitializeResult, Location, Position, Uri};
use lsp_server::{ErrorCode, RequestId, ResponseError};
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sliver_model::Language;

use crate::{
    Failure,
    connection::{Connection, Event},
    documents::uri_of,
    failure::quoted,
    launch::Launch,
    locations::locations,
    positions::Encoding,
    precautions,
    settings::ServerSettings,
};

/// The wait before a question is put again to a server that has asked for that.
const RETRY_PAUSE: Duration = Duration::from_millis(20);

/// Stands among the work of a server whose status says that it is loading.
const LOADING: &str = "loading";

pub(crate) struct Session {
    pub connection: Connection,
    /// As the server gives it, or else that of its program.
    pub name: String,
    stage: Stage,
    /// While the server reports work, it may know only a part of the project.
    work: FxHashSet<String>,
    /// Why the server could not load the project, if it has said so.
    project_error: Option<String>,
    /// A call may end before the handshake does, so its response is kept for the next.
    response: Option<lsp_server::Response>,
}

enum Stage {
    Starting { request: RequestId },
    Ready(Encoding),
}

#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    pub start: Instant,
    pub limit: Duration,
}

impl Deadline {
    fn end(self) -> Instant {
        self.start + self.limit
    }

    fn has_passed(self) -> bool {
        Instant::now() >= self.end()
    }
}

impl Session {
    pub fn start(
        language: Language,
        settings: &ServerSettings,
        root: &Path,
    ) -> Result<Self, Failure> {
        let launch = Launch::plan(settings, root)?;
        let options = precautions::options(language, settings, &launch, root)?;
        let params = initialize_params(root, &options)?;
        let name = launch.program.display().to_string();
        let mut connection = Connection::open(launch, options)
            .map_err(|error| Failure::NotStarted(format!("{name}: {error}")))?;
        let request = connection.request::<lsp::InitializeRequest>(params);
        Ok(Self {
            connection,
            name,
            stage: Stage::Starting { request },
            work: FxHashSet::default(),
            project_error: None,
            response: None,
        })
    }

    /// Takes in what the server has said since the last call, which may be that it has ended.
    pub fn read_news(&mut self) -> Result<(), Failure> {
        let now = Instant::now();
        while self.read_event(now)? {}
        Ok(())
    }

    pub fn finish_handshake(&mut self, deadline: Deadline) -> Result<Encoding, Failure> {
        let request = match &self.stage {
            Stage::Ready(encoding) => return Ok(*encoding),
            Stage::Starting { request } => request.clone(),
        };
        let refusal = |reason: &str| Failure::NotStarted(quoted(reason));
        let outcome = self.response_to(&request, deadline)?;
        let result: InitializeResult = parse(outcome.map_err(|error| refusal(&error.message))?)?;
        let capabilities = result.capabilities;
        if let None | Some(DefinitionProvider::Bool(false)) = capabilities.definition_provider {
            return Err(refusal("it does not find definitions"));
        }
        let encoding = Encoding::chosen(capabilities.position_encoding.as_ref())
            .ok_or_else(|| refusal("it counts columns in an unknown way"))?;
        if let Some(info) = result.server_info {
            if info.name == "rust-analyzer" {
                self.work.insert(LOADING.to_owned());
            }
            self.name = quoted(&format!(
                "{} {}",
                info.name,
                info.version.unwrap_or_default()
            ));
        }
        self.connection
            .notify::<lsp::InitializedNotification>(lsp::InitializedParams {});
        self.stage = Stage::Ready(encoding);
        Ok(encoding)
    }

    /// An answer counts only if the server was not loading when it came.
    pub fn definition(
        &mut self,
        uri: Uri,
        position: Position,
        deadline: Deadline,
    ) -> Result<Vec<Location>, Failure> {
        let params = lsp::DefinitionParams {
            text_document_position_params: lsp::TextDocumentPositionParams {
                text_document: lsp::TextDocumentIdentifier { uri },
                position,
            },
            work_done_progress_params: lsp::WorkDoneProgressParams::default(),
            partial_result_params: lsp::PartialResultParams::default(),
        };
        loop {
            self.wait_until_loaded(deadline)?;
            if let Some(error) = &self.project_error {
                return Err(Failure::Refused(error.clone()));
            }
            if deadline.has_passed() {
                return Err(Failure::Slow(deadline.limit));
            }
            let request = self
                .connection
                .request::<lsp::DefinitionRequest>(params.clone());
            match self.response_to(&request, deadline)? {
                _ if !self.work.is_empty() => {}
                Ok(result) => return Ok(locations(parse(result)?)),
                Err(error) if asks_for_retry(&error) => thread::sleep(RETRY_PAUSE),
                Err(error) => return Err(Failure::Refused(quoted(&error.message))),
            }
        }
    }

    fn wait_until_loaded(&mut self, deadline: Deadline) -> Result<(), Failure> {
        while !self.work.is_empty() {
            if deadline.has_passed() || !self.read_event(deadline.end())? {
                return Err(Failure::Loading(deadline.limit));
            }
        }
        Ok(())
    }

    /// A request that takes too long is not cancelled: its work speeds up the next call.
    fn response_to(
        &mut self,
        request: &RequestId,
        deadline: Deadline,
    ) -> Result<Result<Value, ResponseError>, Failure> {
        loop {
            if let Some(response) = self.response.take_if(|it| it.id == *request) {
                return Ok(response.response_result);
            }
            if deadline.has_passed() || !self.read_event(deadline.end())? {
                return Err(Failure::Slow(deadline.limit));
            }
        }
    }

    /// Gives false if nothing has come by `until`.
    fn read_event(&mut self, until: Instant) -> Result<bool, Failure> {
        match self.connection.receive(until)? {
            None => return Ok(false),
            Some(Event::Response(response)) => self.response = Some(response),
            Some(Event::WorkBegun(token)) => {
                self.work.insert(token);
            }
            Some(Event::WorkEnded(token)) => {
                self.work.remove(&token);
            }
            Some(Event::Status { is_loading, error }) => {
                self.project_error = error;
                if is_loading {
                    self.work.insert(LOADING.to_owned());
                } else {
                    self.work.remove(LOADING);
                }
            }
        }
        Ok(true)
    }
}

fn initialize_params(root: &Path, options: &Value) -> Result<lsp::InitializeParams, Failure> {
    let uri = uri_of(root).map_err(|error| Failure::NotStarted(error.to_string()))?;
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    parse(json!({
        // A server watches this process, and ends when it does.
        "processId": std::process::id(),
        "clientInfo": { "name": "contextsliver", "version": env!("CARGO_PKG_VERSION") },
        "rootUri": uri,
        "workspaceFolders": [{ "uri": uri, "name": name }],
        "initializationOptions": options,
        "capabilities": {
            "general": { "positionEncodings": ["utf-8", "utf-32", "utf-16"] },
            "window": { "workDoneProgress": true },
            "workspace": {
                "configuration": true,
                "didChangeWatchedFiles": { "dynamicRegistration": true },
            },
            "textDocument": {
                "definition": { "linkSupport": true },
                // A server that expects to be asked for diagnostics does not compute them unasked.
                "diagnostic": { "dynamicRegistration": true },
            },
            "experimental": { "serverStatusNotification": true },
        },
    }))
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T, Failure> {
    serde_json::from_value(value).map_err(|error| Failure::Garbled(quoted(&error.to_string())))
}

fn asks_for_retry(error: &ResponseError) -> bool {
    error.code == ErrorCode::ContentModified as i32
        || error.code == ErrorCode::ServerCancelled as i32
}
