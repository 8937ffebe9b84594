//! The servers of one root. Each is started when it is needed, and stopped when it has been idle.

use std::{
    path::Path,
    sync::{
        Arc, Mutex, Weak,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use sliver_graph::Graph;
use sliver_model::{Language, locked};

use crate::{
    Failure, LanguageServerSettings,
    answers::Answers,
    documents::Documents,
    session::{Deadline, Session},
    settings::ServerSettings,
};

/// Dropping it stops them all.
pub struct LanguageServers(Vec<Server>);

pub(crate) struct Server {
    pub language: Language,
    pub settings: ServerSettings,
    pub answers: Mutex<Answers>,
    /// Shared with the thread that stops it.
    pub running: Arc<Mutex<Option<Running>>>,
}

pub(crate) struct Running {
    pub session: Session,
    pub documents: Documents,
    pub last_used: Instant,
    /// Dropping it ends the thread that waits for the server to be idle.
    _idle_watch: Sender<()>,
}

/// How the trial start of a server went.
pub struct Checked {
    pub language: Language,
    /// The server's name, if it is fit for use.
    pub outcome: Result<String, Failure>,
}

impl LanguageServers {
    pub fn new(settings: &LanguageServerSettings) -> Self {
        let server = |(language, settings): (_, &ServerSettings)| Server {
            language,
            settings: settings.clone(),
            answers: Mutex::default(),
            running: Arc::default(),
        };
        Self(settings.iter().map(server).collect())
    }

    /// Starts each server, shakes hands with it, and stops it.
    pub fn check(&self, root: &Path) -> Vec<Checked> {
        let check = |server: &Server| Checked {
            language: server.language,
            outcome: server.check(root),
        };
        self.0.iter().map(check).collect()
    }

    pub(crate) fn serving(&self, language: Language) -> Option<&Server> {
        let named = |wanted| self.0.iter().find(|server| server.language == wanted);
        named(language).or_else(|| match language {
            Language::Tsx | Language::JavaScript => named(Language::TypeScript),
            Language::C => named(Language::Cpp),
            _ => None,
        })
    }
}

impl Server {
    /// The server that is running if it is still of use, or else a new one.
    pub fn resume(&self, earlier: Option<Running>, graph: &Graph) -> Result<Running, Failure> {
        if let Some(mut running) = earlier {
            match running.session.read_news() {
                Ok(()) if running.documents.is_far_behind(graph) => {}
                Ok(()) => return Ok(running),
                Err(failure) => tracing::warn!("{}; starting it again", self.describe(&failure)),
            }
        }
        let session = Session::start(self.language, &self.settings, graph.workspace.root())?;
        let (idle_watch, stopped) = mpsc::channel();
        let (running, idle_time) = (Arc::downgrade(&self.running), self.settings.idle_time);
        thread::Builder::new()
            .spawn(move || stop_when_idle(&running, idle_time, &stopped))
            .map_err(|error| Failure::NotStarted(error.to_string()))?;
        Ok(Running {
            session,
            documents: Documents::new(graph),
            last_used: Instant::now(),
            _idle_watch: idle_watch,
        })
    }

    pub fn describe(&self, failure: &Failure) -> String {
        format!("the {} language server {failure}", self.language)
    }

    fn check(&self, root: &Path) -> Result<String, Failure> {
        let mut session = Session::start(self.language, &self.settings, root)?;
        session.finish_handshake(Deadline {
            start: Instant::now(),
            limit: self.settings.time_limit,
        })?;
        Ok(session.name)
    }
}

fn stop_when_idle(
    running: &Weak<Mutex<Option<Running>>>,
    idle_time: Duration,
    stopped: &Receiver<()>,
) {
    let mut wait = idle_time;
    while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let Some(running) = running.upgrade() else {
            return;
        };
        let mut running = locked(&running);
        let Some(idle_for) = running.as_ref().map(|it| it.last_used.elapsed()) else {
            return;
        };
        if idle_for >= idle_time {
            *running = None;
            return;
        }
        wait = idle_time - idle_for;
    }
}
