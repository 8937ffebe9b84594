//! Types that are declared in several parts, which may lie in several files.

use std::rc::Rc;

use sliver_model::{paths, without_ordinal};

use super::Evaluator;
use crate::{DefRef, ProvidedName};

impl<'w> Evaluator<'w> {
    /// The part that stands for the whole type: the one in a file of its name, or else the first.
    pub(super) fn main_part(&mut self, def: DefRef<'w>) -> DefRef<'w> {
        if !def.get().is_partial {
            return def;
        }
        self.parts(def).first().copied().unwrap_or(def)
    }

    pub(super) fn other_parts(&mut self, def: DefRef<'w>) -> Vec<DefRef<'w>> {
        if !def.get().is_partial {
            return Vec::new();
        }
        let parts = self.parts(def);
        parts.iter().copied().filter(|&part| part != def).collect()
    }

    /// The main one first. Empty for a type that is not partial.
    pub fn parts(&mut self, def: DefRef<'w>) -> Rc<[DefRef<'w>]> {
        if !def.get().is_partial {
            return Rc::default();
        }
        if let Some(known) = self.parts.get(&def.key()) {
            return known.clone();
        }
        let name = &def.get().name;
        let whole = full_name(def);
        let mut parts = Vec::new();
        for unit in self.providers(&ProvidedName::part(name), def.unit) {
            if !self.modules.finder().is_same_project(def.unit, unit) {
                continue;
            }
            self.log_name(unit, name);
            for id in unit.interface.def_ids() {
                let part = DefRef { unit, id };
                let declared = part.get();
                if declared.is_partial
                    && declared.name == *name
                    && declared.space == def.get().space
                    && full_name(part) == whole
                {
                    parts.push(part);
                }
            }
        }
        parts.sort_by_key(|part| {
            let path = &part.unit.path;
            let stem = paths::file_name(path).rsplit_once('.');
            (stem.is_none_or(|(stem, _)| stem != name), path)
        });
        let parts: Rc<[_]> = parts.into();
        self.parts.insert(def.key(), parts.clone());
        parts
    }
}

fn full_name(def: DefRef) -> String {
    let qualified = without_ordinal(&def.get().qualified);
    match def.unit.interface.package.as_str() {
        "" => qualified.to_owned(),
        package => format!("{package}.{qualified}"),
    }
}
