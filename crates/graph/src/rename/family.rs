//! The definitions that have to keep one name: overloads, overrides, constructors and stubs.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sliver_languages::Naming;
use sliver_model::{Facts, FileId, Kind, Language, Result, Space, Symbol, SymbolId, paths};
use sliver_store::File;
use sliver_workspace::in_parallel;

use super::{Obstacle, Planned, named::Named, with_stem};
use crate::{Graph, hierarchy::Towards, read_indexed};

/// It marks a private member, is part of its name, and stays.
const PRIVATE_MARK: char = '#';

pub(super) struct Family<'g> {
    pub graph: &'g Graph<'g>,
    pub naming: &'static dyn Naming,
    /// The one that was asked for comes first.
    pub members: Vec<Named>,
    /// The other definitions of the name.
    pub namesakes: Vec<Named>,
    /// The old name and the new one, without any mark.
    pub word: String,
    pub to: String,
    /// Whether a base type that cannot be seen may have a member of this name.
    pub may_serve_library: bool,
    ids: FxHashSet<SymbolId>,
}

impl<'g> Family<'g> {
    pub fn of(graph: &'g Graph<'g>, symbol: &Symbol, to: &str) -> Result<Planned<Self>> {
        if matches!(symbol.kind, Kind::File | Kind::Heading | Kind::Route) {
            return Ok(Err(Obstacle::NotAName));
        }
        if sliver_languages::is_notebook(&symbol.path) {
            let reason = "a notebook is saved as JSON, which a patch of its cells would not fit";
            return Ok(Err(Obstacle::Unsafe { reason }));
        }
        let source = graph.source(symbol.id.file())?;
        if let Some(reason) = sliver_languages::rename_limit(symbol, &source.text) {
            return Ok(Err(Obstacle::Unsafe { reason }));
        }
        let Some(naming) = sliver_languages::naming(symbol.language) else {
            return Ok(Err(Obstacle::NameLevel));
        };
        let word = symbol.name.trim_start_matches(PRIVATE_MARK);
        let mut to = to;
        if word != symbol.name {
            to = to.strip_prefix(PRIVATE_MARK).unwrap_or(to);
        }
        let mut family = Self {
            graph,
            naming,
            members: Vec::new(),
            namesakes: Named::all(graph, symbol, &symbol.name)?,
            word: word.to_owned(),
            to: to.to_owned(),
            may_serve_library: false,
            ids: FxHashSet::default(),
        };
        family.adopt(&FxHashSet::from_iter([symbol.id]));
        if family.members.is_empty() {
            return Ok(Err(Obstacle::NotAName));
        }
        let mut next = 0;
        while next < family.members.len() {
            family.adopt_relatives_of(next)?;
            next += 1;
        }
        Ok(Ok(family))
    }

    fn adopt_relatives_of(&mut self, index: usize) -> Result<()> {
        let member = &self.members[index];
        let linked = self.graph.neighbours_in_hierarchy(member.symbol.id)?;
        let mut relatives = FxHashSet::default();
        if sliver_languages::links_names(member.symbol.language) {
            relatives.extend(self.graph.definitions(&member.symbol)?);
            let declarations = self.graph.linked_declarations(&member.symbol)?;
            relatives.extend(declarations.iter().map(|declared| declared.id));
        }
        for other in &self.namesakes {
            // A function that a literal holds as a member keeps a name of its own.
            let is_override =
                member.is_member() && other.is_member() && linked.contains(&other.symbol.id);
            if is_override
                || self.share_a_scope(member, other)?
                || self.is_named_after(member, other)?
                || self.is_named_after(other, member)?
            {
                relatives.insert(other.symbol.id);
            }
        }
        self.adopt(&relatives);
        Ok(())
    }

    fn adopt(&mut self, ids: &FxHashSet<SymbolId>) {
        for named in std::mem::take(&mut self.namesakes) {
            if ids.contains(&named.symbol.id) {
                self.ids.insert(named.symbol.id);
                self.members.push(named);
            } else {
                self.namesakes.push(named);
            }
        }
    }

    /// Whether two definitions would be one thing, or would clash, if they had one name.
    pub fn share_a_scope(&self, a: &Named, b: &Named) -> Result<bool> {
        match (a.is_member(), b.is_member()) {
            (false, false)
                if self.naming.keeps_spaces_apart() && !a.def().space.meets(b.def().space) =>
            {
                Ok(false)
            }
            // An import takes a name in every namespace.
            (false, false) => Ok(a.holder() == b.holder() && self.share_a_module(a, b)),
            (true, true) => self.share_a_type(a, b),
            _ => Ok(false),
        }
    }

    fn share_a_type(&self, a: &Named, b: &Named) -> Result<bool> {
        let (first, second) = (a.def(), b.def());
        let is_same_side = first.is_static == second.is_static
            || first.space == Space::METHOD
            || sliver_languages::attaches_members(a.symbol.language);
        let is_in_type = a.is_in_type() && b.is_in_type();
        if !is_in_type || !is_same_side || !first.space.meets(second.space) {
            return Ok(false);
        }
        if a.holder() == b.holder() && self.share_a_module(a, b) {
            return Ok(true);
        }
        let (Some(one), Some(other)) = (&a.owner, &b.owner) else {
            return Ok(false);
        };
        let is_inherited =
            self.naming.shares_with_supertypes(first) && self.naming.shares_with_supertypes(second);
        Ok(one.id == other.id
            || is_inherited && self.graph.instance_types(one.id)?.contains(other.id))
    }

    fn share_a_module(&self, a: &Named, b: &Named) -> bool {
        let (one, other) = (a.symbol.path.as_str(), b.symbol.path.as_str());
        if one == other {
            return true;
        }
        let package = &a.definition.interface.package;
        if self.naming.spans_folders(&a.symbol) && self.naming.spans_folders(&b.symbol) {
            return *package == b.definition.interface.package;
        }
        if paths::parent(one) != paths::parent(other) {
            return false;
        }
        let declares = |stub, module: &str| {
            let stem = module.rsplit_once('.').map(|(stem, _)| stem);
            stem.is_some() && self.naming.declared_module(stub) == stem
        };
        !package.is_empty() && *package == b.definition.interface.package
            || declares(one, other)
            || declares(other, one)
    }

    /// Whether `member` is a constructor of `class`, or the field by which a struct embeds it.
    fn is_named_after(&self, member: &Named, class: &Named) -> Result<bool> {
        let Some(owner) = member.symbol.parent else {
            return Ok(false);
        };
        if member.symbol.kind == Kind::Constructor {
            return Ok(owner == class.symbol.id);
        }
        Ok(member.is_embedded()
            && self
                .graph
                .next_in_hierarchy(owner, Towards::Base)?
                .contains(&class.symbol.id))
    }

    pub fn contains(&self, id: SymbolId) -> bool {
        self.ids.contains(&id)
    }

    pub fn has_member_of_type(&self) -> bool {
        self.members.iter().any(Named::is_member)
    }

    /// A file's facts, with all the sites that could name one of the family.
    pub fn extract(&self, language: Language, text: &str) -> Facts {
        if self.has_member_of_type() {
            sliver_languages::extract_in_detail(language, text)
        } else {
            sliver_languages::extract(language, text)
        }
    }

    /// The new name, with the mark of the old.
    pub fn new_name(&self) -> String {
        self.members[0].symbol.name.replace(&self.word, &self.to)
    }

    /// Where a file goes that is named after one of the family.
    pub fn new_path(&self, file: FileId) -> Option<String> {
        let names_it = |named: &&Named| {
            let symbol = &named.symbol;
            symbol.id.file() == file
                && symbol.parent.is_none()
                && symbol.kind.is_class_like()
                && paths::stem(&symbol.path) == symbol.name
        };
        let class = self.members.iter().find(names_it)?;
        self.naming
            .names_file_after_type()
            .then(|| with_stem(&class.symbol.path, &self.to))
    }

    /// The files that have the word or reach the symbol without it.
    pub fn files_with_name(&self) -> Result<BTreeSet<FileId>> {
        let graph = self.graph;
        let mut files = BTreeSet::new();
        for member in &self.members {
            files.extend(
                graph
                    .edges_to(member.symbol.id)?
                    .iter()
                    .map(|edge| edge.file),
            );
        }
        files.extend(graph.store.mentions(&self.word)?.iter().map(|it| it.file));
        // The index does not say which variables have the name, and one may double as a key.
        let language = self.members[0].symbol.language;
        let mut searched: Vec<_> = graph.catalog().iter().collect();
        searched.retain(|file| {
            file.status.is_readable()
                && (file.language.can_call(language) || file.language == Language::Markdown)
        });
        let (workspace, word) = (graph.workspace, self.word.as_str());
        let search = |file: &&File| {
            let text = read_indexed(workspace, file)?;
            let has_word = !sliver_languages::word_starts(file.language, &text, word).is_empty();
            Ok(has_word.then_some(file.id))
        };
        let found: Result<Vec<_>> = in_parallel(|| searched.par_iter().map(search).collect());
        files.extend(found?.into_iter().flatten());
        Ok(files)
    }
}
