//! Follows a name through the exports, re-exports and supertypes of installed files.
//!
//! The resolver is not used: it works on an index, and is after types. This is after the text that
//! a person would look up.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{
    DefId, Expr, ExprId, Family, Kind, ModulePath, Name, Record, RelPath, Space, paths, pattern,
};

use super::{Declaration, Installed, InstalledFile, InstalledFiles, node, python};

/// These bound the work on a package of any size or shape.
const MAX_PARSED_BYTES: usize = 12_000_000;
const MAX_STEPS: usize = 20_000;
const MAX_DEPTH: usize = 60;
const DEFAULT: &str = "default";

type File = Rc<InstalledFile>;

#[derive(Clone)]
enum Found {
    Module(File),
    Def(File, DefId),
    Record(File, ExprId),
}

pub struct Walk<'a> {
    pub files: &'a dyn InstalledFiles,
    parsed: FxHashMap<RelPath, Option<File>>,
    parsed_bytes: usize,
    /// The names that are being looked for in each module, since modules may export each other.
    open: FxHashSet<(RelPath, Name)>,
    steps: usize,
    depth: usize,
}

impl<'a> Walk<'a> {
    pub fn new(files: &'a dyn InstalledFiles) -> Self {
        Self {
            files,
            parsed: FxHashMap::default(),
            parsed_bytes: 0,
            open: FxHashSet::default(),
            steps: 0,
            depth: 0,
        }
    }

    /// What the dotted `names` mean in the file `entry`, which was imported as `module`.
    pub fn find(&mut self, entry: &RelPath, module: &str, names: &str) -> Option<Installed> {
        self.steps = 0;
        let mut found = self.module(entry, module);
        for (index, name) in names.split('.').enumerate() {
            let mut members = self.members(&found, name);
            if members.is_empty() && index == 0 {
                // A default import goes by the name of its module, and lends its members to it.
                members = self.members(&found, DEFAULT);
                if name != paths::module_name(module) {
                    members = self.members(&members, name);
                }
            }
            found = members;
        }
        if let Some(Found::Module(file)) = found.first() {
            return Some(Installed::Module(file.path.clone()));
        }
        let mut declarations = Vec::new();
        for each in found {
            for meant in self.behind_variable(each) {
                if let Found::Def(file, def) = meant {
                    let declaration = Declaration { file, def };
                    if !declarations.contains(&declaration) {
                        declarations.push(declaration);
                    }
                }
            }
        }
        (!declarations.is_empty()).then_some(Installed::Declared(declarations))
    }

    /// `decode = _instance.decode` says nothing itself, and `const get: Getter` little.
    fn behind_variable(&mut self, found: Found) -> Vec<Found> {
        let Found::Def(file, def) = &found else {
            return vec![found];
        };
        let def = file.interface.def(*def);
        if !matches!(def.kind, Kind::Constant | Kind::Variable) {
            return vec![found];
        }
        let mut behind = self.evaluate(file, def.value);
        behind.insert(0, found);
        behind
    }

    fn parse(&mut self, path: &RelPath) -> Option<File> {
        if let Some(known) = self.parsed.get(path) {
            return known.clone();
        }
        if self.parsed_bytes > MAX_PARSED_BYTES {
            return None;
        }
        let file = self.files.read(path).map(|text| {
            self.parsed_bytes += text.len();
            let language = crate::detect(path, &text);
            Rc::new(InstalledFile {
                path: path.clone(),
                language,
                interface: crate::extract(language, &text).interface,
                text,
            })
        });
        self.parsed.insert(path.clone(), file.clone());
        file
    }

    /// A file, and the block `declare module "…"` in it that stands for the specifier.
    fn module(&mut self, path: &RelPath, specifier: &str) -> Vec<Found> {
        let Some(file) = self.parse(path) else {
            return Vec::new();
        };
        let mut found = vec![Found::Module(file.clone())];
        for id in file.interface.def_ids() {
            let def = file.interface.def(id);
            let is_named_so =
                def.name.trim_start_matches("node:") == specifier.trim_start_matches("node:");
            if def.kind == Kind::Module && def.parent.is_none() && is_named_so {
                found.push(Found::Def(file.clone(), id));
            }
        }
        found
    }

    fn evaluate(&mut self, file: &File, id: ExprId) -> Vec<Found> {
        self.bounded(|walk| match file.interface.expr(id) {
            Expr::Def(def) => vec![Found::Def(file.clone(), *def)],
            Expr::Record(_) => vec![Found::Record(file.clone(), id)],
            Expr::Import(ModulePath::Written(specifier)) => {
                let paths = match file.language.family() {
                    Family::Python => python::imported(walk.files, &file.path, specifier),
                    _ => node::imported(walk.files, &file.path, specifier),
                };
                paths.iter().flat_map(|path| walk.module(path, specifier)).collect()
            }
            Expr::Import(_) => vec![Found::Module(file.clone())],
            Expr::Member(owner, name, _) => {
                let owners = walk.evaluate(file, *owner);
                walk.members(&owners, name)
            }
            Expr::Alias(inner)
            | Expr::Local(inner)
            | Expr::Inferred(inner)
            | Expr::ClassOf(inner)
            | Expr::Type(inner, _)
            | Expr::New { callee: inner, .. } => walk.evaluate(file, *inner),
            Expr::Call { callee, .. } => {
                let mut classes = walk.evaluate(file, *callee);
                classes.retain(|found| matches!(found, Found::Def(file, def) if file.interface.def(*def).kind == Kind::Class));
                classes
            }
            Expr::FirstFound(choices) => {
                let mut each = choices.iter().map(|&choice| walk.evaluate(file, choice));
                each.find(|found| !found.is_empty()).unwrap_or_default()
            }
            Expr::Either(parts) | Expr::Both(parts) => {
                parts.iter().flat_map(|&part| walk.evaluate(file, part)).collect()
            }
            _ => Vec::new(),
        })
    }

    fn bounded(&mut self, step: impl FnOnce(&mut Self) -> Vec<Found>) -> Vec<Found> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            return Vec::new();
        }
        self.depth += 1;
        let found = step(self);
        self.depth -= 1;
        found
    }

    /// The members of this name of the first owner that has any.
    fn members(&mut self, owners: &[Found], name: &str) -> Vec<Found> {
        for owner in owners {
            let found = self.bounded(|walk| match owner {
                Found::Module(file) => walk.export(file, name),
                Found::Def(file, def) => walk.member_of_def(file, *def, name),
                Found::Record(file, id) => match file.interface.expr(*id) {
                    Expr::Record(record) => walk.field(file, record, name),
                    _ => Vec::new(),
                },
            });
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn member_through(&mut self, file: &File, owners: &[ExprId], name: &str) -> Vec<Found> {
        for &owner in owners {
            let owner = self.evaluate(file, owner);
            let found = self.members(&owner, name);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn field(&mut self, file: &File, record: &Record, name: &str) -> Vec<Found> {
        if !record.has(name, Space::ANY) {
            return self.member_through(file, &record.spreads, name);
        }
        let values = record.get(name, Space::ANY);
        values
            .flat_map(|value| self.evaluate(file, value))
            .collect()
    }

    fn export(&mut self, file: &File, name: &str) -> Vec<Found> {
        let key = (file.path.clone(), Name::from(name));
        let mut found = Vec::new();
        if self.open.insert(key.clone()) {
            found = self.field(file, &file.interface.exports, name);
            if let (true, Some(whole)) = (found.is_empty(), file.interface.module_value) {
                found = match name {
                    DEFAULT => self.evaluate(file, whole),
                    _ => self.member_through(file, &[whole], name),
                };
            }
            self.open.remove(&key);
        }
        if found.is_empty() && file.language.family() == Family::Python {
            let paths = python::submodule(self.files, &file.path, name);
            found.extend(paths.iter().flat_map(|path| self.module(path, name)));
        }
        found
    }

    fn member_of_def(&mut self, file: &File, owner: DefId, name: &str) -> Vec<Found> {
        let interface = &file.interface;
        let owner = interface.def(owner);
        // An interface, a namespace and a value of one name are merged.
        let mut merged: Vec<_> = interface.def_ids().collect();
        merged.retain(|&id| {
            interface.def(id).name == owner.name && interface.def(id).parent == owner.parent
        });
        let mut found = members_in(file, name, |parent| merged.contains(&parent));
        if !found.is_empty() {
            return found;
        }
        let mut others = Vec::new();
        for def in merged.iter().map(|&id| interface.def(id)) {
            others.extend(def.supertypes.iter().chain([&def.value]));
        }
        found = self.member_through(file, &others, name);
        if !found.is_empty() {
            return found;
        }
        // The files that this one refers to may add to its interfaces.
        for reference in pattern!(r#"(?m)^/// <reference path="([^"]+)""#).captures_iter(&file.text)
        {
            for path in node::imported(self.files, &file.path, &format!("./{}", &reference[1])) {
                if let Some(other) = self.parse(&path) {
                    let is_owner = |parent| other.interface.def(parent).name == owner.name;
                    found.extend(members_in(&other, name, is_owner));
                }
            }
        }
        found
    }
}

fn members_in(file: &File, name: &str, is_owner: impl Fn(DefId) -> bool) -> Vec<Found> {
    let mut found = Vec::new();
    for id in file.interface.def_ids() {
        let def = file.interface.def(id);
        if def.name == name && def.is_member && def.parent.is_some_and(&is_owner) {
            found.push(Found::Def(file.clone(), id));
        }
    }
    found
}
