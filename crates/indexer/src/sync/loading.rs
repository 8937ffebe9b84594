//! Reads and parses one file. This runs on the workers, and never touches the store.

use sliver_model::{Error, FileId, IndexStatus, Interface, Language, RelPath, Result, Role, hash};
use sliver_store::{EncodedFacts, File, FileRecord, TextIndex};
use sliver_workspace::{
    Entry, EntryKind, Workspace, index_status, is_secret, line_count, read_source,
};

use crate::text;

/// No file has this stamp, so one that is stored with it is read again by the next sync.
const UNTRUSTED_STAMP: i64 = 0;

/// Most of a notebook's file is outputs and images, which are dropped.
const NOTEBOOK_SIZE_FACTOR: u64 = 32;

pub enum Loaded {
    /// It was touched, but its text is the stored one.
    Unchanged {
        file: FileId,
        stamp: i64,
    },
    Changed(Box<LoadedFile>),
}

/// A file as it is on disk.
pub struct LoadedFile {
    pub record: FileRecord,
    /// Empty if it has no facts.
    pub interface: Interface,
    pub facts: Option<EncodedFacts>,
    pub text_index: Option<TextIndex>,
    /// If it is a manifest: what in it steers resolution.
    pub manifest_summary: Option<String>,
}

/// A file's text, with how much of it is indexed.
struct Source {
    language: Language,
    status: IndexStatus,
    /// Empty if nothing of it is indexed.
    text: String,
}

pub fn load(
    workspace: &Workspace,
    entry: &Entry,
    old: Option<&File>,
    is_changing: bool,
) -> Result<Loaded> {
    let source = read(workspace, entry, is_changing);
    let mut record = describe(entry, &source)?;
    if entry.kind == EntryKind::Link {
        record.link = workspace
            .link_target(&entry.path)
            .as_deref()
            .and_then(RelPath::new);
    }
    if let Some(old) = old
        && old.hash == record.hash
        && old.status == record.status
        && old.link == record.link
        && old.language == record.language
    {
        return Ok(Loaded::Unchanged {
            file: old.id,
            stamp: record.stamp,
        });
    }
    let mut file = LoadedFile {
        record,
        interface: Interface::default(),
        facts: None,
        text_index: None,
        manifest_summary: None,
    };
    if source.status.is_parsed() {
        parse(&mut file, &source);
    }
    if source.status.is_readable() {
        file.manifest_summary = sliver_languages::manifest_summary(&entry.path, &source.text);
        // A project's tests hold broken manifests on purpose.
        if file.manifest_summary.is_none() && file.record.role < Role::Test {
            let problem = sliver_languages::manifest_problem(&entry.path, &source.text);
            file.record.problem = problem.or(file.record.problem);
        }
    }
    Ok(Loaded::Changed(Box::new(file)))
}

pub fn is_oversized(workspace: &Workspace, entry: &Entry) -> bool {
    let mut limit = u64::from(workspace.config.max_file_bytes);
    if sliver_languages::is_notebook(&entry.path) {
        limit *= NOTEBOOK_SIZE_FACTOR;
    }
    entry.kind == EntryKind::File && entry.bytes > limit && !is_secret(&entry.path)
}

fn read(workspace: &Workspace, entry: &Entry, is_changing: bool) -> Source {
    let path = entry.path.as_str();
    let outcome = match entry.kind {
        EntryKind::Link | EntryKind::Special => Err(IndexStatus::Special),
        EntryKind::Unreadable => Err(IndexStatus::Unreadable),
        EntryKind::File if is_secret(path) => Err(IndexStatus::Secret),
        EntryKind::File if is_oversized(workspace, entry) => Err(IndexStatus::Oversized),
        EntryKind::File if is_changing => Err(IndexStatus::Changing),
        EntryKind::File => read_source(&workspace.root().join(path)),
    };
    let outcome = outcome.map(|saved| sliver_languages::shown_text(path, saved));
    let detect = || sliver_languages::detect(path, outcome.as_deref().unwrap_or_default());
    let language = workspace.config.language_of(path).unwrap_or_else(detect);
    let status = match &outcome {
        Ok(text) => index_status(path, language, text),
        Err(skipped) => *skipped,
    };
    let text = match outcome {
        Ok(text) if status.is_readable() => text,
        _ => String::new(),
    };
    Source {
        language,
        status,
        text,
    }
}

fn describe(entry: &Entry, source: &Source) -> Result<FileRecord> {
    let Some(path) = RelPath::new(&entry.path) else {
        return Err(Error::Unexpected(format!("{} leaves the root", entry.path)));
    };
    // A read can fail for a moment, as when another program has the file locked.
    let has_read_failed = entry.kind == EntryKind::File && source.status == IndexStatus::Unreadable;
    let is_stamp_trusted =
        entry.is_settled && !has_read_failed && source.status != IndexStatus::Changing;
    let shown = if source.status.is_readable() {
        source.text.as_str()
    } else {
        ""
    };
    Ok(FileRecord {
        role: sliver_languages::role(&path, source.language, false),
        path,
        language: source.language,
        status: source.status,
        stamp: if is_stamp_trusted {
            entry.stamp
        } else {
            UNTRUSTED_STAMP
        },
        hash: hash(&source.text),
        bytes: shown.len() as u32,
        lines: line_count(shown) as u32,
        problem: None,
        link: None,
    })
}

fn parse(file: &mut LoadedFile, source: &Source) {
    let mut facts = sliver_languages::extract(source.language, &source.text);
    let path = &file.record.path;
    file.record.role = sliver_languages::role(path, source.language, facts.has_tests);
    // Some runners take a function for a test only in a file that is named as one.
    if !sliver_languages::marks_tests(source.language, file.record.role) {
        for def in &mut facts.interface.defs {
            def.is_test = false;
        }
    }
    if source.status == IndexStatus::Generated {
        file.record.role = file.record.role.max(Role::Peripheral);
        file.text_index = Some(text::index_mentions(source.language, &source.text, &facts));
    } else {
        file.text_index = Some(text::index(path, source.language, &source.text, &facts));
    }
    if source.language != Language::Text {
        file.facts = Some(EncodedFacts::new(&facts));
    }
    file.record.problem = facts.problem;
    file.interface = facts.interface;
}
