//! The questions of one call, which share one time limit however many symbols it is about.

use std::{cell::OnceCell, time::Instant};

use sliver_graph::{DefinitionFinder, Destination, Findings, Graph, Question, Reuse, WordAt};
use sliver_model::{Language, Result, locked};

use crate::{
    Failure, LanguageServers,
    ancestry::Ancestry,
    documents::uri_of_file,
    failure::Interruption,
    locations::destination,
    positions::has_plain_lines,
    servers::{Running, Server},
    session::Deadline,
};

pub struct Inquiry<'a> {
    servers: &'a LanguageServers,
    /// When a server was first needed.
    start: OnceCell<Instant>,
}

/// The words that one server is asked about.
struct Share<'a> {
    server: &'a Server,
    words: Vec<WordAt>,
}

impl DefinitionFinder for Inquiry<'_> {
    fn serves(&self, language: Language) -> bool {
        self.servers.serving(language).is_some()
    }

    fn find(&self, graph: &Graph, question: &Question) -> Result<Findings> {
        let mut findings = Findings::default();
        for share in self.shares(graph, question, &mut findings)? {
            match self.ask(graph, &share, question, &mut findings) {
                Ok(()) => {}
                Err(Interruption::Index(error)) => return Err(error),
                Err(Interruption::Server(failure)) => {
                    findings.failure = Some(share.server.describe(&failure));
                }
            }
        }
        Ok(findings)
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(servers: &'a LanguageServers) -> Self {
        Self {
            servers,
            start: OnceCell::new(),
        }
    }

    /// Adds the answers that are known to `findings`, and deals out the other words.
    fn shares(
        &self,
        graph: &Graph,
        question: &Question,
        findings: &mut Findings,
    ) -> Result<Vec<Share<'a>>> {
        let mut shares: Vec<Share> = Vec::new();
        for &word in question.words {
            let Some(server) = self.servers.serving(graph.file(word.file)?.language) else {
                continue;
            };
            if question.reuse == Reuse::Allowed
                && let Some(known) = locked(&server.answers).get(graph, word)
            {
                findings.destinations.insert(word, known.to_vec());
                continue;
            }
            if !has_plain_lines(&*graph.source(word.file)?) {
                continue;
            }
            let is_its_share = |share: &&mut Share| share.server.language == server.language;
            match shares.iter_mut().find(is_its_share) {
                Some(share) => share.words.push(word),
                None => shares.push(Share {
                    server,
                    words: vec![word],
                }),
            }
        }
        if shares.is_empty()
            && findings.needs_ancestors(question)
            && let Some(server) = self
                .servers
                .serving(question.library_subclasses[0].language)
        {
            let words = Vec::new();
            shares.push(Share { server, words });
        }
        Ok(shares)
    }

    fn ask(
        &self,
        graph: &Graph,
        share: &Share,
        question: &Question,
        findings: &mut Findings,
    ) -> Result<(), Interruption> {
        let mut slot = locked(&share.server.running);
        let running = share.server.resume(slot.take(), graph)?;
        let running = slot.insert(running);
        let outcome = self.ask_running(graph, running, share, question, findings);
        running.last_used = Instant::now();
        if let Err(Interruption::Server(failure)) = &outcome
            && failure.is_fatal()
        {
            *slot = None;
        }
        outcome
    }

    fn ask_running(
        &self,
        graph: &Graph,
        running: &mut Running,
        Share { server, words }: &Share,
        question: &Question,
        findings: &mut Findings,
    ) -> Result<(), Interruption> {
        let (session, documents) = (&mut running.session, &mut running.documents);
        let deadline = Deadline {
            start: *self.start.get_or_init(Instant::now),
            limit: server.settings.time_limit,
        };
        let encoding = session.finish_handshake(deadline)?;
        let is_served = |language| {
            let serving = self.servers.serving(language);
            serving.is_some_and(|other| other.language == server.language)
        };
        documents.catch_up(&session.connection, graph, is_served)?;
        // Opening a file can make a server check the project again, so all are opened first.
        for word in words {
            documents.open(&session.connection, graph, graph.file(word.file)?)?;
        }
        let mut refusal = None;
        for &word in words {
            let uri = uri_of_file(graph, graph.file(word.file)?)?;
            let position = encoding.position(&*graph.source(word.file)?, word.start);
            let locations = match session.definition(uri, position, deadline) {
                Ok(locations) => locations,
                // A server may know nothing of one file, and all about the next.
                Err(failure @ Failure::Refused(_)) => {
                    refusal = Some(failure);
                    continue;
                }
                Err(failure) => return Err(failure.into()),
            };
            let mut found: Vec<Destination> = Vec::new();
            for location in &locations {
                found.push(destination(graph, location, encoding, question.name)?);
            }
            locked(&server.answers).keep(graph, word, &found)?;
            findings.destinations.insert(word, found);
        }
        if findings.needs_ancestors(question) {
            let mut ancestry = Ancestry {
                graph,
                running,
                encoding,
                deadline,
            };
            findings.ancestor_files = ancestry.files(question.library_subclasses)?;
        }
        match refusal {
            Some(failure) => Err(failure.into()),
            None => Ok(()),
        }
    }
}
