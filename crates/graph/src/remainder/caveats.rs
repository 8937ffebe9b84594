//! The reasons why a list of uses cannot be vouched for.

use sliver_model::{EdgeKind, FileId, Kind, Result, Symbol};

use super::{Subject, lookalikes::MAX_NAMESAKES, subject::Scope};
use crate::{Graph, Users, hierarchy::Towards, read_indexed, snapshot::Definition};

/// Up to this many files with problems are searched for the name, to clear those that lack it.
const MAX_PROBLEM_FILES_READ: usize = 12;

#[derive(PartialEq)]
pub enum Caveat {
    /// It is an accessor, and these templates have the name of its property.
    AsProperty {
        property: String,
        templates: Vec<FileId>,
    },
    /// Its language is indexed by name only, so a use may be bound to a namesake.
    NameLevel,
    /// It is a route, and a request is seen only if its URL or name is written out.
    Requested,
    /// The language, a runner or an importer can use it without writing its name.
    Implicit,
    /// It is one of several constructors, and calls lead to their class.
    OverloadedConstructor,
    /// Its class extends a library's type, whose code may call it.
    LibraryBase,
    /// Nothing calls it by its own type, but its object may stand in for one of another type.
    OtherType,
    /// Its module is imported dynamically or used as a value, so any code may get hold of it.
    ModuleAsValue,
    /// A decorator or an attribute may hand it to a framework.
    Decorated,
    /// Its name is not one word, so text was not searched for it.
    NotSearched,
    /// Files that could use it, and were skipped or were indexed only in part.
    Unseen(Vec<FileId>),
}

impl Graph<'_> {
    pub(crate) fn caveats(&self, subject: &Subject, sure: &Users) -> Result<Vec<Caveat>> {
        let language = subject.symbol.language;
        let mut caveats = Vec::new();
        if !language.is_prose() && !sliver_languages::is_typed(language) {
            caveats.push(Caveat::NameLevel);
        } else if subject.is_current() {
            caveats.extend(self.unnamed_use(subject, sure)?);
            if !sure.sites.is_empty() && self.is_overloaded_constructor(&subject.symbol)? {
                caveats.push(Caveat::OverloadedConstructor);
            }
        }
        if subject
            .name()
            .trim_matches(|c| !is_in_word(c))
            .contains(|c| !is_in_word(c))
        {
            caveats.push(Caveat::NotSearched);
        }
        let unseen = self.unseen_files(subject)?;
        if !unseen.is_empty() {
            caveats.push(Caveat::Unseen(unseen));
        }
        Ok(caveats)
    }

    fn is_overloaded_constructor(&self, symbol: &Symbol) -> Result<bool> {
        let Some(class) = symbol.parent.filter(|_| symbol.kind == Kind::Constructor) else {
            return Ok(false);
        };
        let members = self.members(&self.symbol(class)?)?;
        let is_rival = |other: &Symbol| {
            other.kind == Kind::Constructor && other.name == symbol.name && other.id != symbol.id
        };
        Ok(members.iter().any(is_rival))
    }

    /// The way in which a symbol may be used without being named, if there is one.
    fn unnamed_use(&self, subject: &Subject, sure: &Users) -> Result<Option<Caveat>> {
        let symbol = &subject.symbol;
        if symbol.kind == Kind::Constructor
            || symbol.is_test_case
            || sliver_languages::is_used_implicitly(symbol.language, &symbol.name)
        {
            return Ok(Some(Caveat::Implicit));
        }
        if self.is_exported_with_module(subject)? {
            return Ok(Some(Caveat::ModuleAsValue));
        }
        // The rest explain why something looks unused, and would be noise on all that is used.
        let is_called = sure.sites.iter().any(|site| site.kind == EdgeKind::Calls);
        let is_read = !symbol.kind.is_callable() && !sure.sites.is_empty();
        if is_called || is_read {
            return Ok(None);
        }
        if self.is_attached_to_library(symbol)? || self.has_library_base(subject)? {
            return Ok(Some(Caveat::LibraryBase));
        }
        // Most decorators only wrap. One that nothing else calls is there to register.
        if let Some(definition) = self.definition(symbol)?
            && symbol.kind.is_callable()
            && !definition.def().attributes.is_empty()
        {
            return Ok(Some(Caveat::Decorated));
        }
        if self.may_be_called_as_other_type(symbol)? {
            return Ok(Some(Caveat::OtherType));
        }
        Ok(None)
    }

    fn is_exported_with_module(&self, subject: &Subject) -> Result<bool> {
        let symbol = &subject.symbol;
        if subject.scope != Scope::Module || symbol.id.is_file() {
            return Ok(false);
        }
        if !subject.is_in_module_used_as_value(self)? {
            return Ok(false);
        }
        let Some(Definition { interface, .. }) = self.definition(symbol)? else {
            return Ok(false);
        };
        // What a module stands for, or exports by default, need not keep its name.
        let mut exports = interface.exports.fields.iter();
        Ok(interface.module_value.is_some()
            || exports.any(|field| field.name == symbol.name.as_str() || field.name == "default"))
    }

    /// Whether a call that is bound to another type, ours or a library's, can run this method.
    pub(crate) fn may_be_called_as_other_type(&self, method: &Symbol) -> Result<bool> {
        if method.kind != Kind::Method || !sliver_languages::has_duck_typing(method.language) {
            return Ok(false);
        }
        // There the resolver has compared the type with our interfaces, but with no library's,
        // which can ask only for a name in capitals.
        if sliver_languages::attaches_members(method.language) {
            return Ok(method.name.starts_with(char::is_uppercase));
        }
        for namesake in self.store.symbols_named(&method.name, MAX_NAMESAKES)? {
            if namesake.name == method.name
                && namesake.kind == Kind::Method
                && namesake.parent != method.parent
                && namesake.language.can_call(method.language)
                && self
                    .store
                    .edges_to(namesake.id)?
                    .iter()
                    .any(|edge| edge.kind == EdgeKind::Calls)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it implements a trait that is not in the repository.
    pub(crate) fn is_attached_to_library(&self, symbol: &Symbol) -> Result<bool> {
        if symbol.kind != Kind::Method || !sliver_languages::attaches_members(symbol.language) {
            return Ok(false);
        }
        let Some(definition) = self.definition(symbol)? else {
            return Ok(false);
        };
        let mut blocks = definition.interface.attachments.iter();
        let implements =
            blocks.any(|block| block.supertype.is_some() && block.members.contains(&definition.id));
        Ok(implements && self.next_in_hierarchy(symbol.id, Towards::Base)?.is_empty())
    }

    /// Whether its class, or one above it, names a supertype that no edge leads to.
    fn has_library_base(&self, subject: &Subject) -> Result<bool> {
        let Some(
            owner @ Symbol {
                kind: Kind::Class, ..
            },
        ) = &subject.owner
        else {
            return Ok(false);
        };
        let mut classes = vec![owner.id];
        classes.extend(self.hierarchy(&[owner.id], Towards::Base)?);
        for class in classes {
            let resolved = self.next_in_hierarchy(class, Towards::Base)?.len();
            if let Some(definition) = self.definition(&self.symbol(class)?)?
                && definition.def().supertypes.len() > resolved
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn unseen_files(&self, subject: &Subject) -> Result<Vec<FileId>> {
        let language = subject.symbol.language;
        let mut unseen = Vec::new();
        if language.is_prose() {
            return Ok(unseen);
        }
        let mut files_read = 0;
        for &id in self.files_not_wholly_indexed() {
            let file = self.file(id)?;
            if !file.language.can_call(language) {
                continue;
            }
            if file.status.is_parsed() && files_read < MAX_PROBLEM_FILES_READ {
                files_read += 1;
                if !read_indexed(self.workspace, file)?.contains(subject.name()) {
                    continue;
                }
            }
            unseen.push(file.id);
        }
        Ok(unseen)
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
