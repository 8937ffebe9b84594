//! Keeps what a server knows of the files the same as what the index knows.

use std::path::Path;

use gen_lsp_types::{self as lsp, FileChangeType, FileEvent, TextDocumentIdentifier, Uri};
use rustc_hash::{FxHashMap, FxHashSet};
use sliver_graph::Graph;
use sliver_model::{Error, Language, RelPath, Result, paths};
use sliver_store::File;

use crate::connection::Connection;

/// Each open file costs the server memory, so beyond this many they are closed between calls.
const MAX_KEPT_OPEN: usize = 300;
/// After more edits than this, as at a checkout, a server is started afresh.
const MAX_EDITS_SENT: usize = 100;

pub(crate) struct Documents {
    /// The hash of each file when the server last heard of it.
    known: FxHashMap<RelPath, i64>,
    open: FxHashSet<RelPath>,
    last_version: i32,
}

/// A file that is not as the server last heard.
pub(crate) struct Edit {
    path: RelPath,
    kind: FileChangeType,
}

impl Documents {
    /// For a server that is about to read the files as they are.
    pub fn new(graph: &Graph) -> Self {
        let files = graph.catalog().iter();
        Self {
            known: files.map(|file| (file.path.clone(), file.hash)).collect(),
            open: FxHashSet::default(),
            last_version: 0,
        }
    }

    pub fn is_far_behind(&self, graph: &Graph) -> bool {
        self.edits(graph).len() > MAX_EDITS_SENT
    }

    /// Tells of every edit. Some servers heed only their own watcher, which may lag, so the edited
    /// files that `is_served` are opened as well.
    pub fn catch_up(
        &mut self,
        connection: &Connection,
        graph: &Graph,
        is_served: impl Fn(Language) -> bool,
    ) -> Result<()> {
        let root = graph.workspace.root();
        if self.open.len() > MAX_KEPT_OPEN {
            for path in self.open.clone() {
                self.close(connection, root, &path)?;
            }
        }
        let edits = self.edits(graph);
        if edits.is_empty() {
            return Ok(());
        }
        let mut changes = Vec::new();
        for Edit { path, kind } in &edits {
            self.close(connection, root, path)?;
            changes.push(FileEvent {
                uri: uri_of(&root.join(path.as_str()))?,
                kind: *kind,
            });
        }
        let params = lsp::DidChangeWatchedFilesParams { changes };
        connection.notify::<lsp::DidChangeWatchedFilesNotification>(params);
        for Edit { path, .. } in edits {
            let Some(file) = graph.catalog().by_path(&path) else {
                self.known.remove(&path);
                continue;
            };
            if file.status.is_readable() && is_served(file.language) {
                self.open(connection, graph, file)?;
            }
            self.known.insert(path, file.hash);
        }
        Ok(())
    }

    /// The server gets the text as it is indexed: without a byte order mark, and with LF.
    pub fn open(&mut self, connection: &Connection, graph: &Graph, file: &File) -> Result<()> {
        if self.open.contains(&file.path) {
            return Ok(());
        }
        let source = graph.source(file.id)?;
        self.send_open(
            connection,
            uri_of_file(graph, file)?,
            file.language,
            &source.text,
        );
        self.open.insert(file.path.clone());
        Ok(())
    }

    pub fn send_open(&mut self, connection: &Connection, uri: Uri, language: Language, text: &str) {
        self.last_version += 1;
        let text_document = lsp::TextDocumentItem {
            language_id: language_id(language, &uri).into(),
            uri,
            version: self.last_version,
            text: text.to_owned(),
        };
        let params = lsp::DidOpenTextDocumentParams { text_document };
        connection.notify::<lsp::DidOpenTextDocumentNotification>(params);
    }

    pub fn send_close(&self, connection: &Connection, uri: Uri) {
        let text_document = TextDocumentIdentifier { uri };
        let params = lsp::DidCloseTextDocumentParams { text_document };
        connection.notify::<lsp::DidCloseTextDocumentNotification>(params);
    }

    fn close(&mut self, connection: &Connection, root: &Path, path: &RelPath) -> Result<()> {
        if self.open.remove(path) {
            self.send_close(connection, uri_of(&root.join(path.as_str()))?);
        }
        Ok(())
    }

    fn edits(&self, graph: &Graph) -> Vec<Edit> {
        let mut edits = Vec::new();
        for file in graph.catalog().iter() {
            let kind = match self.known.get(&file.path) {
                Some(&hash) if hash == file.hash => continue,
                Some(_) => FileChangeType::Changed,
                None => FileChangeType::Created,
            };
            let path = file.path.clone();
            edits.push(Edit { path, kind });
        }
        for path in self.known.keys() {
            if graph.catalog().by_path(path).is_none() {
                edits.push(Edit {
                    path: path.clone(),
                    kind: FileChangeType::Deleted,
                });
            }
        }
        edits
    }
}

pub(crate) fn uri_of_file(graph: &Graph, file: &File) -> Result<Uri> {
    uri_of(&graph.workspace.root().join(file.path.as_str()))
}

pub(crate) fn uri_of(path: &Path) -> Result<Uri> {
    Uri::from_file_path(path)
        .map_err(|()| Error::Unexpected(format!("{} has no file URI", path.display())))
}

fn language_id(language: Language, uri: &Uri) -> &'static str {
    match language {
        Language::Tsx => "typescriptreact",
        Language::JavaScript if paths::extension(uri.path()) == "jsx" => "javascriptreact",
        language => language.label(),
    }
}
