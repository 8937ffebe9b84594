//! Finds what is broken at the sites that the index does without: the keys of literals, and the
//! places where a value is used as an interface that its type no longer meets.

use std::collections::BTreeSet;

use sliver_model::{Confidence, EdgeKind, FileId, Kind, Result, SymbolId};

use super::{Cause, Certainty, Inspected, Inspection, Problem, line_in};
use crate::{delta::version::owner_title, hierarchy::Towards};

/// These files are parsed again, so no more than this many are taken for either purpose.
const MAX_FILES_READ: usize = 200;

/// A type that met an interface without saying so, and no longer does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LostInterface {
    class: SymbolId,
    interface: SymbolId,
}

impl Inspection<'_> {
    /// The files that may have the old name of a member as a key.
    pub(super) fn files_with_keys(&mut self) -> Result<BTreeSet<FileId>> {
        let mut files = BTreeSet::new();
        for (fate, _) in self.fates.departed() {
            let old = &fate.old;
            let is_member = matches!(old.kind, Kind::Field | Kind::Property | Kind::Method);
            let path = fate.new.map_or(&old.path, |new| &new.path);
            if !is_member || !sliver_languages::has_more_detail(old.language) {
                continue;
            }
            let Some(owner) = self.current.find(path, owner_title(old))? else {
                continue;
            };
            if !sliver_languages::is_structural(&owner) {
                continue;
            }
            for id in self.files_that_may_hold(owner.id)? {
                if self.graph.file(id)?.language.can_call(old.language)
                    && self.graph.source(id)?.text.contains(&old.name)
                {
                    files.insert(id);
                }
            }
        }
        Ok(self.within_limit(files))
    }

    /// The rest are counted in the reply.
    fn within_limit(&mut self, files: BTreeSet<FileId>) -> BTreeSet<FileId> {
        self.unread_files += files.len().saturating_sub(MAX_FILES_READ);
        files.into_iter().take(MAX_FILES_READ).collect()
    }

    /// The files that name a type, or use something that does.
    fn files_that_may_hold(&self, class: SymbolId) -> Result<BTreeSet<FileId>> {
        let mut files = BTreeSet::from([class.file()]);
        let mut users = BTreeSet::new();
        for edge in self.graph.edges_to(class)?.iter() {
            files.insert(edge.file);
            users.insert(edge.from);
        }
        for user in users.into_iter().filter(|user| !user.is_file()) {
            files.extend(self.graph.edges_to(user)?.iter().map(|edge| edge.file));
        }
        Ok(files)
    }

    pub(super) fn lost_interfaces(&self, file: &Inspected) -> Result<Vec<LostInterface>> {
        let mut lost = Vec::new();
        for edge in &file.former.as_ref().unwrap_or(&file.then).hierarchy {
            if edge.kind != EdgeKind::Implements || edge.confidence >= Confidence::Written {
                continue;
            }
            let (Some(class), Some(interface)) =
                (self.present_id(edge.from)?, self.present_id(edge.to)?)
            else {
                continue;
            };
            // The edge may be made in another file than the class's, so it is looked for at its end.
            let implementers = self.graph.next_in_hierarchy(interface, Towards::Derived)?;
            if !implementers.contains(&class) {
                lost.push(LostInterface { class, interface });
            }
        }
        Ok(lost)
    }

    /// The id that a symbol of the earlier world has now, if it has kept its name and its file.
    fn present_id(&self, id: SymbolId) -> Result<Option<SymbolId>> {
        let Some(was) = self.earlier.symbol(id) else {
            return Ok(None);
        };
        let found = self.current.find(&was.unit.path, was.qualified())?;
        Ok(found.map(|symbol| symbol.id))
    }

    pub(super) fn check_conversions(&mut self, lost: &BTreeSet<LostInterface>) -> Result<()> {
        let mut files = BTreeSet::new();
        for class in lost.iter().map(|lost| lost.class).collect::<BTreeSet<_>>() {
            files.extend(self.files_that_may_hold(class)?);
        }
        for id in self.within_limit(files) {
            if !sliver_languages::has_more_detail(self.graph.file(id)?.language) {
                continue;
            }
            let unit = self.now.detailed_unit(id)?;
            for conversion in sliver_resolve::conversions(self.now, &self.now.modules, &unit) {
                let (class, interface) = (conversion.given, conversion.expected);
                if lost.contains(&LostInterface { class, interface }) {
                    let cause = Cause::new(
                        self.graph.symbol(interface)?.title(),
                        Problem::Unimplemented,
                    );
                    let site = conversion.site;
                    let place = line_in(unit.symbol(site.from), site.span.line);
                    self.findings.add(Certainty::Sure, cause, place);
                }
            }
        }
        Ok(())
    }
}
