//! Which files are part of a file's text.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{EdgeKind, Expr, FileId, Kind, ModulePath};

use super::{REDEFINITION, name_key};
use crate::{
    DefRef, Unit,
    dependencies::WHOLE_MODULE,
    eval::{Evaluator, Value},
};

/// No more files than this are followed from one.
const MAX_INCLUDED: usize = 1000;

enum Step<'w> {
    Enter(&'w Unit),
    Leave(FileId),
}

impl<'w> Evaluator<'w> {
    /// A file, and the source files that it includes, whose private names it shares.
    pub(super) fn own_files(&mut self, from: &'w Unit) -> Vec<&'w Unit> {
        let mut files = vec![from];
        if from.id != self.unit.id {
            return files;
        }
        for &id in &from.interface.exports.spreads {
            if let Expr::Import(path @ ModulePath::File(written)) = from.expr(id)
                && !self.semantics.is_header(written)
                && let Value::File(unit) = self.import(from, path).value
            {
                files.push(unit);
            }
        }
        files
    }

    /// A header that is included below one of this file's macros, and replaces it.
    pub(super) fn redefining_header(&mut self, own: DefRef<'w>, path: &str) -> Option<&'w Unit> {
        let unit = self.unit;
        if own.unit.id != unit.id || own.get().kind != Kind::Macro {
            return None;
        }
        for header in self.providers_in_any_language(&name_key(path), unit) {
            self.log_name(header, path);
            if header.id == unit.id || !header.interface.exports.has(path, REDEFINITION) {
                continue;
            }
            for site in &unit.bodies.sites {
                if site.kind == EdgeKind::Imports
                    && site.span.line > own.get().lines.last
                    && matches!(self.eval(own.expr(site.expr)).value, Value::File(included) if included.id == header.id)
                {
                    return Some(header);
                }
            }
        }
        None
    }

    /// Those of the headers that are in sight of `from`, the likeliest to give `path` its meaning first.
    pub(super) fn included_among(
        &mut self,
        headers: &[&'w Unit],
        path: &str,
        from: &'w Unit,
    ) -> Vec<&'w Unit> {
        let mut included = Vec::new();
        if headers.is_empty() {
            return included;
        }
        // A header is read as a part of the file that is being resolved.
        let is_header = self.semantics.is_header(&from.path);
        let positions = self.included_files(if is_header { self.unit } else { from });
        included.extend(
            headers
                .iter()
                .filter(|header| positions.contains_key(&header.id)),
        );
        included.sort_by_key(|header| positions[&header.id]);
        // Of several macros the last counts, unless it only fills in for a missing one.
        let last = included
            .iter()
            .rposition(|header| header.interface.exports.has(path, REDEFINITION));
        included[..last.map_or(0, |last| last + 1)].rotate_right(usize::from(last.is_some()));
        included
    }

    /// The position of each file that `start` includes, however indirectly. A file comes after
    /// those that it includes.
    fn included_files(&mut self, start: &'w Unit) -> Rc<FxHashMap<FileId, usize>> {
        if let Some(known) = self.included.get(&start.id) {
            return known.clone();
        }
        let mut positions = FxHashMap::default();
        let mut entered = FxHashSet::default();
        let mut steps = vec![Step::Enter(start)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Leave(id) => {
                    positions.insert(id, positions.len());
                }
                Step::Enter(unit) if entered.len() < MAX_INCLUDED && entered.insert(unit.id) => {
                    steps.push(Step::Leave(unit.id));
                    self.log_name(unit, WHOLE_MODULE);
                    for &id in unit.interface.exports.spreads.iter().rev() {
                        if let Expr::Import(path) = unit.expr(id)
                            && let Value::File(header) = self.import(unit, path).value
                        {
                            steps.push(Step::Enter(header));
                        }
                    }
                }
                Step::Enter(_) => {}
            }
        }
        let positions = Rc::new(positions);
        self.included.insert(start.id, positions.clone());
        positions
    }
}
