//! Messages to and from one server. Threads do the reading and writing, so that a server which
//! does neither cannot hold up a call.

use std::{
    io::{self, BufRead, BufReader, Read},
    process::{ChildStdin, ChildStdout},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use gen_lsp_types::{self as lsp, ConfigurationParams};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::Value;

use crate::{Failure, failure::quoted, launch::Launch, process::Process};

const MAX_HEADER_BYTES: u64 = 1024;
const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// How long a server gets to end by itself before it is killed.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// The name of the section in which rust-analyzer asks for what others get as a whole.
const RUST_ANALYZER_SECTION: &str = "rust-analyzer";

pub(crate) struct Connection {
    outgoing: Sender<Message>,
    incoming: Receiver<io::Result<Event>>,
    last_id: i32,
    process: Process,
}

pub(crate) enum Event {
    Response(Response),
    /// A piece of work that the server reports on, by its token.
    WorkBegun(String),
    WorkEnded(String),
    /// rust-analyzer's own report. Unlike its work, its loading has no gaps.
    Status {
        is_loading: bool,
        error: Option<String>,
    },
}

impl Connection {
    pub fn open(launch: Launch, options: Value) -> io::Result<Self> {
        let (process, pipes) = Process::start(launch)?;
        let (outgoing, to_write) = mpsc::channel();
        let (events, incoming) = mpsc::channel();
        let replies = outgoing.clone();
        thread::Builder::new().spawn(move || write_all(pipes.input, &to_write))?;
        thread::Builder::new()
            .spawn(move || read_all(pipes.output, &options, &replies, &events))?;
        Ok(Self {
            outgoing,
            incoming,
            last_id: 0,
            process,
        })
    }

    pub fn request<R: lsp::Request>(&mut self, params: R::Params) -> RequestId {
        self.last_id += 1;
        let id = RequestId::from(self.last_id);
        self.send(Request::new(id.clone(), R::METHOD.to_string(), params).into());
        id
    }

    pub fn notify<N: lsp::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.to_string(), params).into());
    }

    /// `None` if nothing has come by `deadline`.
    pub fn receive(&self, deadline: Instant) -> Result<Option<Event>, Failure> {
        let time_left = deadline.saturating_duration_since(Instant::now());
        match self.incoming.recv_timeout(time_left) {
            Ok(Ok(event)) => Ok(Some(event)),
            Ok(Err(error)) => Err(Failure::Garbled(quoted(&error.to_string()))),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Failure::Ended {
                last_words: self.process.last_words(),
            }),
        }
    }

    /// A server that cannot be written to has ended or is stuck, and `receive` then says so.
    fn send(&self, message: Message) {
        if self.outgoing.send(message).is_err() {
            tracing::debug!("a language server no longer reads its input");
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let deadline = Instant::now() + TIME_TO_EXIT;
        let shutdown = self.request::<lsp::ShutdownRequest>(());
        while let Some(time_left) = deadline.checked_duration_since(Instant::now())
            && let Ok(Ok(event)) = self.incoming.recv_timeout(time_left)
        {
            if matches!(event, Event::Response(response) if response.id == shutdown) {
                self.notify::<lsp::ExitNotification>(());
            }
        }
    }
}

fn write_all(mut input: ChildStdin, messages: &Receiver<Message>) {
    for message in messages {
        if let Err(error) = message.write(&mut input) {
            return tracing::debug!("cannot write to a language server: {error}");
        }
    }
}

/// The server's own requests are answered here, so that it goes on loading between our calls.
fn read_all(
    output: ChildStdout,
    options: &Value,
    replies: &Sender<Message>,
    events: &Sender<io::Result<Event>>,
) {
    let mut output = BufReader::new(output);
    loop {
        let is_heard = match read_message(&mut output) {
            Ok(None) => return,
            Err(error) => return drop(events.send(Err(error))),
            Ok(Some(Message::Request(request))) => {
                replies.send(reply_to(request, options).into()).is_ok()
            }
            Ok(Some(Message::Response(response))) => {
                events.send(Ok(Event::Response(response))).is_ok()
            }
            Ok(Some(Message::Notification(notification))) => match event_of(&notification) {
                Some(event) => events.send(Ok(event)).is_ok(),
                None => true,
            },
        };
        if !is_heard {
            return;
        }
    }
}

/// `Message::read` allocates whatever length is claimed, and a wrong one would abort our process.
fn read_message(output: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if output.take(MAX_HEADER_BYTES).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.trim_end().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse::<usize>().ok();
            }
            Some(_) => {}
            None if line.trim_end().is_empty() => break,
            None => return Err(io::Error::other(format!("expected a header, got {line}"))),
        }
    }
    let Some(length) = length.filter(|&length| length <= MAX_MESSAGE_BYTES) else {
        return Err(io::Error::other("a message has no usable length"));
    };
    let mut body = vec![0; length];
    output.read_exact(&mut body)?;
    Ok(Some(serde_json::from_slice(&body)?))
}

fn reply_to(request: Request, options: &Value) -> Response {
    let Request { id, method, params } = request;
    match method.as_str() {
        "workspace/configuration" => match serde_json::from_value::<ConfigurationParams>(params) {
            Ok(asked) => {
                let names = asked.items.iter().map(|item| item.section.as_deref());
                let sections: Vec<_> = names.map(|name| section(options, name)).collect();
                Response::new_ok(id, sections)
            }
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        },
        "client/registerCapability"
        | "client/unregisterCapability"
        | "window/showMessageRequest"
        | "window/workDoneProgress/create"
        | "workspace/diagnostic/refresh" => Response::new_ok(id, ()),
        _ => Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
    }
}

fn section<'o>(options: &'o Value, name: Option<&str>) -> &'o Value {
    match name {
        None | Some("" | RUST_ANALYZER_SECTION) => options,
        Some(name) => name.split('.').fold(options, |outer, key| &outer[key]),
    }
}

fn event_of(Notification { method, params }: &Notification) -> Option<Event> {
    match method.as_str() {
        "$/progress" => match params["value"]["kind"].as_str()? {
            // Pyright's check of the open files has no title, and may never be said to end.
            "begin" if params["value"]["title"] == "" => None,
            "begin" => Some(Event::WorkBegun(params["token"].to_string())),
            "end" => Some(Event::WorkEnded(params["token"].to_string())),
            _ => None,
        },
        "experimental/serverStatus" => {
            let message = params["message"].as_str().map(quoted);
            if let Some(message) = &message {
                tracing::warn!("language server: {message}");
            }
            let is_broken = params["health"] == "error";
            Some(Event::Status {
                is_loading: !params["quiescent"].as_bool()?,
                error: if is_broken { message } else { None },
            })
        }
        "window/logMessage" | "window/showMessage" => {
            tracing::debug!("language server: {}", params["message"].as_str()?);
            None
        }
        _ => None,
    }
}
