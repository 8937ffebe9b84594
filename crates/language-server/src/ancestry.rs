//! Follows classes up through their supertypes, into libraries that the index does not hold.
//!
//! A call of a library's method can run one of ours only if our class inherits that method. So the
//! files of a class's ancestors tell `client.get` from the `get` of a test case.

use std::{path::PathBuf, rc::Rc};

use gen_lsp_types::Location;
use rustc_hash::FxHashSet;
use sliver_graph::{Graph, Source};
use sliver_model::{EdgeKind, Language, Span, Symbol};

use crate::{
    documents::uri_of,
    failure::Interruption,
    locations::{indexed_file, real_path},
    positions::{Encoding, has_plain_lines},
    servers::Running,
    session::Deadline,
};

/// A larger family is given up on, which leaves its sites possible.
const MAX_CLASSES: usize = 100;

pub(crate) struct Ancestry<'a> {
    pub graph: &'a Graph<'a>,
    pub running: &'a mut Running,
    pub encoding: Encoding,
    pub deadline: Deadline,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ClassAt {
    path: PathBuf,
    /// A line of its head.
    line: u32,
}

impl Ancestry<'_> {
    /// The files that define `classes` and all above them. `None` if one could not be followed.
    pub fn files(
        &mut self,
        classes: &[Symbol],
    ) -> Result<Option<FxHashSet<PathBuf>>, Interruption> {
        let root = self.graph.workspace.root();
        let mut pending = Vec::new();
        for class in classes {
            pending.push(ClassAt {
                path: root.join(class.path.as_str()),
                line: class.lines.first,
            });
        }
        let mut seen = FxHashSet::default();
        while let Some(class) = pending.pop() {
            if !seen.insert(class.clone()) {
                continue;
            }
            match self.supertypes(&class)? {
                Some(supertypes) if seen.len() <= MAX_CLASSES => pending.extend(supertypes),
                _ => return Ok(None),
            }
        }
        Ok(Some(seen.into_iter().map(|class| class.path).collect()))
    }

    fn supertypes(&mut self, class: &ClassAt) -> Result<Option<Vec<ClassAt>>, Interruption> {
        let Some(source) = self.source(class)? else {
            return Ok(None);
        };
        let language = sliver_languages::detect(&class.path.to_string_lossy(), &source.text);
        let Some(names) = supertype_names(language, &source, class.line) else {
            return Ok(None);
        };
        let mut supertypes = Vec::new();
        for name in names {
            let locations = self.definition(class, language, &source, name)?;
            if locations.is_empty() {
                return Ok(None);
            }
            for location in locations {
                let Some(path) = real_path(&location) else {
                    return Ok(None);
                };
                let line = location.range.start.line.saturating_add(1);
                supertypes.push(ClassAt { path, line });
            }
        }
        Ok(Some(supertypes))
    }

    /// A library's text goes only to the server that has named its file.
    fn source(&self, class: &ClassAt) -> Result<Option<Rc<Source>>, Interruption> {
        let source = match indexed_file(self.graph, &class.path) {
            Some(file) => self.graph.source(file.id)?,
            None => match sliver_workspace::read_text(&class.path) {
                Ok(text) => Rc::new(Source::new(text)),
                Err(error) => {
                    tracing::warn!("cannot read {}: {error}", class.path.display());
                    return Ok(None);
                }
            },
        };
        Ok(has_plain_lines(&source).then_some(source))
    }

    fn definition(
        &mut self,
        class: &ClassAt,
        language: Language,
        source: &Source,
        name: Span,
    ) -> Result<Vec<Location>, Interruption> {
        let (session, documents) = (&mut self.running.session, &mut self.running.documents);
        let uri = uri_of(&class.path)?;
        let position = self.encoding.position(source, name.start);
        if let Some(file) = indexed_file(self.graph, &class.path) {
            documents.open(&session.connection, self.graph, file)?;
            return Ok(session.definition(uri, position, self.deadline)?);
        }
        // We do not hear of edits to a library, so its file must not stay open.
        documents.send_open(&session.connection, uri.clone(), language, &source.text);
        let outcome = session.definition(uri.clone(), position, self.deadline);
        documents.send_close(&session.connection, uri);
        Ok(outcome?)
    }
}

/// `None` if no class starts on `line`, or if one of its supertypes is not written as a name.
fn supertype_names(language: Language, source: &Source, line: u32) -> Option<Vec<Span>> {
    let facts = sliver_languages::extract(language, &source.text);
    let class = facts.interface.def_ids().find(|&id| {
        let def = facts.interface.def(id);
        def.kind.is_class_like() && (def.lines.first..=def.name_span.line).contains(&line)
    })?;
    let mut names = Vec::new();
    for site in &facts.bodies.sites {
        let is_supertype = matches!(site.kind, EdgeKind::Extends | EdgeKind::Implements);
        if is_supertype && site.from == Some(class) && site.span.length > 0 {
            names.push(site.span);
        }
    }
    (names.len() >= facts.interface.def(class).supertypes.len()).then_some(names)
}
