//! The symbols of one version of a file, in the form in which they are compared.

use std::cmp::Reverse;

use sliver_model::{Def, FileId, Interface, Kind, RelPath, Symbol, SymbolId, hash};
use sliver_workspace::Config;

use super::{exports::Exports, spelling::whole_signature};
use crate::Source;

/// Files are numbered from 1, so an id in this one is no symbol's of the index.
const NO_FILE: FileId = FileId(0);

pub(super) struct Version {
    pub symbol: Symbol,
    /// A hash of the lines that are its own and no inner symbol's.
    pub own_text: i64,
    pub bytes: usize,
    /// Its signature, spelt out where the one for display is cut.
    pub whole_signature: String,
    /// Only a file has any.
    pub exports: Exports,
}

/// The file itself comes last.
pub(super) fn versions(path: &RelPath, text: String, config: &Config) -> Vec<Version> {
    let detect = || sliver_languages::detect(path, &text);
    let language = config.language_of(path).unwrap_or_else(detect);
    if !sliver_workspace::index_status(path, language, &text).is_readable() {
        return Vec::new();
    }
    let facts = sliver_languages::extract(language, &text);
    let source = Source::new(text);
    let role = sliver_languages::role(path, language, facts.has_tests);
    let file = Symbol::file(NO_FILE, path, language, role, source.line_count());

    let defs = defs_outside_bodies(&facts.interface);
    let own_texts = own_texts(&defs, &source);
    let mut versions = Vec::new();
    for (def, own_text) in defs.iter().zip(&own_texts) {
        let text = if def.kind.has_body() {
            source.slice(def.lines)
        } else {
            own_text
        };
        versions.push(Version {
            symbol: symbol_of(def, &file),
            own_text: hash(own_text),
            bytes: text.len(),
            whole_signature: whole_signature(&facts.interface, def),
            exports: Exports::default(),
        });
    }
    let top_level = &own_texts[defs.len()];
    versions.push(Version {
        symbol: file,
        own_text: hash(top_level),
        bytes: top_level.len(),
        whole_signature: String::new(),
        exports: Exports::of(&facts, &source),
    });
    versions
}

/// A symbol for a name that `file` once exported, and about which nothing else is known.
pub(super) fn stand_in(file: &Symbol, name: &str) -> Symbol {
    Symbol {
        id: SymbolId::new(NO_FILE, 1),
        name: name.to_owned(),
        qualified: name.to_owned(),
        kind: Kind::Variable,
        ..file.clone()
    }
}

fn symbol_of(def: &Def, file: &Symbol) -> Symbol {
    Symbol {
        qualified: def.qualified.to_string(),
        kind: def.kind,
        lines: def.lines,
        comment_line: def.comment_line,
        signature: def.signature.clone(),
        ..stand_in(file, &def.name)
    }
}

/// Longest first. What a function holds is part of its body, and so is a field that it assigns.
fn defs_outside_bodies(interface: &Interface) -> Vec<&Def> {
    let functions: Vec<_> = interface
        .defs
        .iter()
        .filter(|def| def.kind.has_body())
        .collect();
    let is_in_body = |def: &Def| {
        functions
            .iter()
            .any(|outer| outer.lines.covers(def.lines) && outer.lines != def.lines)
    };
    let mut defs: Vec<_> = interface
        .defs
        .iter()
        .filter(|def| !is_in_body(def))
        .collect();
    defs.sort_by_key(|def| Reverse(def.lines.count()));
    defs
}

/// The lines that are not blank of each of `defs`, which are longest first, and then of the file.
fn own_texts(defs: &[&Def], source: &Source) -> Vec<String> {
    let file = defs.len();
    let mut owners = vec![file; source.line_count() as usize + 1];
    for (index, def) in defs.iter().enumerate() {
        for line in def.comment_line..=def.lines.last.min(source.line_count()) {
            owners[line as usize] = index;
        }
    }
    let mut texts = vec![String::new(); file + 1];
    for (line, &owner) in source.text.lines().zip(&owners[1..]) {
        if !line.trim().is_empty() {
            texts[owner].push_str(line);
        }
    }
    texts
}
