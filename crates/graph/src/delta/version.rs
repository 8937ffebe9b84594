//! One version of a file, and its symbols in the form in which they are compared.

use std::{cmp::Reverse, sync::Arc};

use sliver_model::{
    Def, DefId, Facts, FileId, IndexStatus, Interface, Kind, Lines, RelPath, Symbol, SymbolId,
};
use sliver_workspace::Config;

use super::exports::Exports;
use crate::Source;

/// Files are numbered from 1, so an id in this one is no symbol's of the index.
const NO_FILE: FileId = FileId(0);

pub(super) struct FileVersion {
    /// The file itself, which owns the lines outside its symbols.
    pub top: Version,
    /// In the order of the text. Documents, data and generated code have none, and change as a whole.
    pub symbols: Vec<Version>,
    pub status: IndexStatus,
    pub facts: Facts,
    pub exports: Exports,
}

pub(super) struct Version {
    /// Its id means nothing.
    pub symbol: Symbol,
    /// A file has none.
    pub def: Option<DefId>,
    pub source: Arc<Source>,
    /// The lines that are its own and no inner symbol's, but for blank ones.
    pub own_lines: Vec<u32>,
}

impl FileVersion {
    /// Fails with the reason why the index would not show such a text.
    pub fn parse(path: &RelPath, text: String, config: &Config) -> Result<Self, IndexStatus> {
        let detect = || sliver_languages::detect(path, &text);
        let language = config.language_of(path).unwrap_or_else(detect);
        let status = sliver_workspace::index_status(path, language, &text);
        if !status.is_readable() {
            return Err(status);
        }
        let mut facts = Facts::default();
        if status.is_parsed() {
            facts = sliver_languages::extract(language, &text);
        }
        let source = Arc::new(Source::new(text));
        let role = sliver_languages::role(path, language, facts.has_tests);
        let file = Symbol::file(NO_FILE, path, language, role, source.line_count());

        let mut defs = Vec::new();
        if status == IndexStatus::Full && !language.is_prose() {
            defs = defs_outside_bodies(&facts.interface);
        }
        let mut own_lines = own_lines(&defs, &source);
        let top_lines = own_lines.pop().unwrap_or_default();
        let mut symbols = Vec::new();
        for (&(id, def), own_lines) in defs.iter().zip(own_lines) {
            symbols.push(Version {
                symbol: symbol_of(def, &file),
                def: Some(id),
                source: source.clone(),
                own_lines,
            });
        }
        symbols.sort_by_key(|version| version.symbol.lines.first);
        Ok(Self {
            symbols,
            status,
            exports: Exports::of(&facts, &source),
            facts,
            top: Version {
                symbol: file,
                def: None,
                source,
                own_lines: top_lines,
            },
        })
    }

    pub fn path(&self) -> &RelPath {
        &self.top.symbol.path
    }

    pub fn source(&self) -> &Source {
        &self.top.source
    }
}

impl Version {
    /// With all that is inside it.
    pub fn text(&self) -> &str {
        self.source.slice(self.symbol.lines)
    }
}

/// The title of the class or other symbol that holds one, or nothing at the top level.
pub(super) fn owner_title(symbol: &Symbol) -> &str {
    let outer = symbol.title().strip_suffix(symbol.name.as_str());
    outer
        .and_then(|outer| outer.strip_suffix('.'))
        .unwrap_or("")
}

/// Its signature is whole, however long it is.
pub(super) fn symbol_of(def: &Def, file: &Symbol) -> Symbol {
    let signature = match &def.uncut_signature {
        Some(uncut) if def.signature.ends_with('…') => uncut,
        _ => def.signature.as_str(),
    };
    Symbol {
        id: SymbolId::new(NO_FILE, 1),
        name: def.name.to_string(),
        qualified: def.qualified.to_string(),
        kind: def.kind,
        lines: def.lines,
        comment_line: def.comment_line,
        signature: signature.to_owned(),
        is_test_case: def.is_test,
        is_declaration: def.is_declaration,
        ..file.clone()
    }
}

/// Longest first. What a function holds is part of its body, and so is a field that it assigns.
fn defs_outside_bodies(interface: &Interface) -> Vec<(DefId, &Def)> {
    let mut in_order: Vec<_> = interface.def_ids().zip(&interface.defs).collect();
    in_order.sort_by_key(|(_, def)| (def.lines.first, Reverse(def.lines.last)));
    let mut defs = Vec::new();
    let mut body = Lines::default();
    for (id, def) in in_order {
        let is_assigned_field = def.kind == Kind::Field && body.covers(def.lines);
        if is_assigned_field || body.covers(def.lines) && body != def.lines {
            continue;
        }
        if def.kind.has_body() {
            body = def.lines;
        }
        defs.push((id, def));
    }
    defs.sort_by_key(|(_, def)| Reverse(def.lines.count()));
    defs
}

/// The own lines of each of `defs`, which are longest first, and then those of the file.
fn own_lines(defs: &[(DefId, &Def)], source: &Source) -> Vec<Vec<u32>> {
    let file = defs.len();
    let mut owners = vec![file; source.line_count() as usize + 1];
    for (index, (_, def)) in defs.iter().enumerate() {
        for line in def.comment_line..=def.lines.last.min(source.line_count()) {
            owners[line as usize] = index;
        }
    }
    let mut lines = vec![Vec::new(); file + 1];
    for line in 1..=source.line_count() {
        if !source.line(line).trim().is_empty() {
            lines[owners[line as usize]].push(line);
        }
    }
    lines
}
