//! Decides what the place of a definition says about a site. A definition that is not the symbol's
//! own is no proof yet: a call of a base's method can still run the symbol.

use std::path::Path;

use sliver_languages::Usage;
use sliver_model::{Kind, Result, Symbol, paths};

use super::{Destination, Findings, WordAt};
use crate::{Graph, hierarchy::Towards, remainder::Subject};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Ours,
    /// It names the symbol and something else too, as a call on a union does.
    OursAmongOthers,
    /// It cannot reach the symbol.
    Other,
    Open,
}

impl Verdict {
    /// For the definitions of one word, or the words of one line.
    pub fn of_all(verdicts: &[Self]) -> Self {
        let are_all = |wanted| verdicts.iter().all(|verdict| *verdict == wanted);
        if verdicts.is_empty() {
            Self::Open
        } else if are_all(Self::Ours) {
            Self::Ours
        } else if verdicts.contains(&Self::Ours) || verdicts.contains(&Self::OursAmongOthers) {
            Self::OursAmongOthers
        } else if are_all(Self::Other) {
            Self::Other
        } else {
            Self::Open
        }
    }
}

/// The symbols of one name whose uses are wanted.
pub(crate) struct Sought {
    subjects: Vec<Subject>,
    pub library_subclasses: Vec<Symbol>,
}

impl Sought {
    pub fn new<'s>(graph: &Graph, symbols: impl IntoIterator<Item = &'s Symbol>) -> Result<Self> {
        let mut subjects = Vec::new();
        let mut library_subclasses = Vec::new();
        for symbol in symbols {
            let subject = Subject::current(graph, symbol)?;
            library_subclasses.extend(graph.library_subclasses(&subject)?);
            subjects.push(subject);
        }
        Ok(Self {
            subjects,
            library_subclasses,
        })
    }
}

impl Graph<'_> {
    pub(crate) fn verdict(
        &self,
        sought: &Sought,
        findings: &Findings,
        word: WordAt,
    ) -> Result<Verdict> {
        let subjects = &sought.subjects;
        let may_be_ancestor = |path| match &findings.ancestor_files {
            Some(files) => files.contains(path),
            None => !sought.library_subclasses.is_empty(),
        };
        let mut verdicts = Vec::new();
        for destination in findings.at(word) {
            verdicts.push(match destination {
                Destination::Word(word) => self.verdict_on_word(subjects, *word)?,
                Destination::Library(path) if may_be_ancestor(path) => Verdict::Open,
                Destination::Library(path) => self.verdict_on_library(subjects, path)?,
                Destination::Unclear => Verdict::Open,
            });
        }
        Ok(Verdict::of_all(&verdicts))
    }

    fn verdict_on_word(&self, subjects: &[Subject], word: WordAt) -> Result<Verdict> {
        // What is no symbol, such as a parameter or a key, may hold anything.
        let Some(defined) = self.defined_at(word, subjects[0].name())? else {
            return Ok(Verdict::Open);
        };
        let defined = self.definition_or_itself(&defined)?;
        for Subject { symbol, .. } in subjects {
            let is_its_stub = self.stub_of(symbol)?.is_some_and(|it| it.id == defined.id);
            if symbol.id == defined.id || is_its_stub {
                return Ok(Verdict::Ours);
            }
        }
        let defined = Subject::current(self, &defined)?;
        for subject in subjects {
            if self.may_lead_to(&defined, subject)? {
                return Ok(Verdict::Open);
            }
        }
        Ok(Verdict::Other)
    }

    fn verdict_on_library(&self, subjects: &[Subject], path: &Path) -> Result<Verdict> {
        let path = path.to_string_lossy().replace('\\', "/");
        for subject in subjects {
            // The project itself may be installed among its dependencies.
            let may_be_copy = paths::module_name(&path) == paths::module_name(&subject.symbol.path);
            if may_be_copy || self.may_serve_library(subject)? {
                return Ok(Verdict::Open);
            }
        }
        Ok(Verdict::Other)
    }

    /// The symbol that a word declares.
    fn defined_at(&self, word: WordAt, name: &str) -> Result<Option<Symbol>> {
        let outline = self.outline(word.file)?;
        let namesakes = || outline.iter().filter(|symbol| symbol.name == name);
        let end = word.start + name.len() as u32;
        for symbol in namesakes() {
            let definition = self.definition(symbol)?;
            if definition.is_some_and(|it| it.def().name_span.end() == end) {
                return Ok(Some(symbol.clone()));
            }
        }
        // Overloads and accessors are one symbol, which has the name's place in just one of them.
        let source = self.source(word.file)?;
        let line = source.line_at(word.start);
        let around = namesakes().filter(|symbol| symbol.lines.contains(line));
        let Some(innermost) = around.min_by_key(|symbol| symbol.lines.count()) else {
            return Ok(None);
        };
        let occurrences = sliver_languages::occurrences(innermost.language, &source.text, name);
        let is_declared = occurrences
            .iter()
            .any(|it| it.start == word.start && it.usage == Usage::Declaration);
        Ok(is_declared.then(|| innermost.clone()))
    }

    /// Whether code that names `defined` can end up in `subject`.
    fn may_lead_to(&self, defined: &Subject, subject: &Subject) -> Result<bool> {
        let (other, symbol) = (&defined.symbol, &subject.symbol);
        // It may be the same thing for another platform, of which a server sees just one.
        if other.full_title() == symbol.full_title() {
            return Ok(true);
        }
        // A variable or a field may hold a function or a class.
        let is_value = |symbol: &Symbol| !symbol.kind.is_callable() && !symbol.kind.is_class_like();
        if is_value(other) && !is_value(symbol) && symbol.kind != Kind::Method {
            return Ok(true);
        }
        if self
            .hierarchy(&[symbol.id], Towards::Base)?
            .contains(&other.id)
        {
            return Ok(true);
        }
        let Some(holder) = &defined.owner else {
            return Ok(false);
        };
        if let Some(owner) = &subject.owner
            && self
                .instance_types(owner.id)?
                .supertypes
                .contains(&holder.id)
        {
            return Ok(true);
        }
        self.could_satisfy(subject, holder.id)
    }

    /// Whether a call of a library's member can run it, though its class does not inherit that.
    fn may_serve_library(&self, subject: &Subject) -> Result<bool> {
        let symbol = &subject.symbol;
        // A member of a literal has whatever type the literal is used as.
        let is_in_literal = symbol.kind == Kind::Method
            && !sliver_languages::attaches_members(symbol.language)
            && !subject
                .owner
                .as_ref()
                .is_some_and(|it| it.kind.is_class_like());
        let satisfies_unseen = sliver_languages::attaches_members(symbol.language)
            && self.may_be_called_as_other_type(symbol)?;
        Ok(is_in_literal
            || satisfies_unseen
            || sliver_languages::is_used_implicitly(symbol.language, &symbol.name)
            || self.is_attached_to_library(symbol)?)
    }

    /// The subtypes count too, since a mixin overrides members of the classes that it is mixed with.
    fn library_subclasses(&self, subject: &Subject) -> Result<Vec<Symbol>> {
        let mut classes = Vec::new();
        let Some(owner) = &subject.owner else {
            return Ok(classes);
        };
        if !owner.kind.is_class_like() || sliver_languages::attaches_members(owner.language) {
            return Ok(classes);
        }
        let types = self.instance_types(owner.id)?;
        for &id in types.subtypes.union(&types.supertypes) {
            let class = self.symbol(id)?;
            let resolved = self.next_in_hierarchy(id, Towards::Base)?.len();
            let definition = self.definition(&class)?;
            if definition.is_some_and(|it| it.def().supertypes.len() > resolved) {
                classes.push(class);
            }
        }
        Ok(classes)
    }
}
