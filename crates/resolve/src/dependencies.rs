//! The keys by which reads are logged, and which of them an edit changes.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxHashSet;
use sliver_model::{Dependency, Interface, Kind, Name, hash, paths};
use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use crate::{Package, Unit, digests::digests};

/// The name under which a file's star exports and its value as a whole are read.
pub const WHOLE_MODULE: &str = "";
/// The name under which the list of a file's providers is read.
pub const ALL_PROVIDERS: &str = "*providers";
/// No bits, which every reader's filter holds.
const EVERY_NAME: i64 = 0;
/// With more changed names than this, nearly every reader would match one of them.
const MANY_NAMES: usize = 24;
/// A file reads so many repository-wide names that one filter for them all would match any name.
const SHARDS: u64 = 12;

/// What other files could read of a file that differs between two versions of it. An edit inside a
/// body gives nothing, unless the body's value leaks out through an inferred type. The keys are
/// those that the readers of `old` have logged.
pub fn changed_keys(old: Option<&Unit>, new: Option<&Unit>) -> Vec<Dependency> {
    let provided_before = provided_names(old);
    let provided_now = provided_names(new);
    let mut keys: Vec<_> = provided_before
        .symmetric_difference(&provided_now)
        .map(ProvidedName::dependency)
        .collect();
    match (old, new) {
        (Some(old), Some(new))
            if old.language == new.language
                && old.interface.package == new.interface.package
                && old.interface.namespaces == new.interface.namespaces =>
        {
            let changed = changed_names(old, new);
            keys.extend(changed_for_barrels(old, new, &changed));
            if changed.len() > MANY_NAMES {
                keys.extend(every_name_keys(old));
            } else {
                keys.extend(changed.iter().map(|name| name_key(old, name)));
            }
        }
        (Some(unit), _) | (_, Some(unit)) => {
            keys.extend(every_name_keys(unit));
            keys.push(path_key(&unit.path));
            keys.push(star_path_key(path_key(&unit.path)));
        }
        (None, None) => {}
    }
    keys
}

/// Tells the readers of a large barrel that a module which they passed over may now have their name.
fn changed_for_barrels(old: &Unit, new: &Unit, changed: &FxHashSet<Name>) -> Vec<Dependency> {
    if !lists_its_members(old) {
        return Vec::new();
    }
    let may_have_new_stars =
        !new.interface.exports.spreads.is_empty() && changed.contains(WHOLE_MODULE);
    if may_have_new_stars || !lists_its_members(new) {
        return vec![star_lists_key()];
    }
    let exported_before = &old.interface.exports.fields;
    let mut keys = Vec::new();
    for export in &new.interface.exports.fields {
        let place = exported_before.binary_search_by(|earlier| earlier.name.cmp(&export.name));
        if place.is_err() {
            keys.push(star_name_key(&export.name));
        }
    }
    keys
}

/// Whether a module has no members but those that it exports by name or by a star.
pub fn lists_its_members(unit: &Unit) -> bool {
    unit.interface.module_value.is_none() && unit.semantics.submodule_folder(&unit.path).is_none()
}

/// Changes when any module that [lists its members](lists_its_members) may have new star exports, or
/// ceases to list them.
pub fn star_lists_key() -> Dependency {
    Dependency {
        key: hash("star lists"),
        names: 1,
    }
}

/// Changes when any such module starts to export this name.
pub fn star_name_key(name: &str) -> Dependency {
    Dependency {
        key: hash(format!("star name {name}")),
        names: 1,
    }
}

/// Widens a [`path_key`] to every file in its folders.
pub fn star_path_key(path: Dependency) -> Dependency {
    Dependency {
        key: hash("star path"),
        names: path.names,
    }
}

/// The names whose meanings differ.
fn changed_names(old: &Unit, new: &Unit) -> FxHashSet<Name> {
    let before = digests(old);
    let now = digests(new);
    let mut changed = FxHashSet::default();
    for name in before.keys().chain(now.keys()) {
        if before.get(name) != now.get(name) {
            changed.insert(name.clone());
        }
    }
    changed
}

/// The keys under which [`World::providers`](crate::World::providers) must list this file.
pub fn provided_keys(unit: &Unit) -> Vec<i64> {
    let names = provided_names(Some(unit));
    let mut keys: Vec<_> = names.iter().map(ProvidedName::key).collect();
    let libraries = unit.interface.libraries.iter();
    keys.extend(libraries.map(|library| library_key(library)));
    keys
}

/// Provided by each file that imports a library for which there is a rule. Reading it is not logged:
/// when its first provider comes or its last one goes, every file is to be resolved again.
pub fn library_key(library: &str) -> i64 {
    hash(format!("library {library}"))
}

fn provided_names(unit: Option<&Unit>) -> FxHashSet<ProvidedName> {
    match unit {
        Some(unit) => unit.semantics.provided_names(unit).into_iter().collect(),
        None => FxHashSet::default(),
    }
}

pub fn file_key(path: &str) -> i64 {
    hash(format!("file {path}"))
}

/// Stands for the meaning of a name in a file. The names that it lacks have a key of their own: a
/// reader of many names has a full filter, and would be resolved again for each new definition.
pub fn name_key(unit: &Unit, name: &str) -> Dependency {
    let is_list = name == WHOLE_MODULE || name.contains('*');
    let key = if is_list || unit.has_name(name) {
        unit.key
    } else {
        missing_names_key(unit)
    };
    Dependency {
        key,
        names: name_bits(name),
    }
}

fn missing_names_key(unit: &Unit) -> i64 {
    !unit.key
}

fn every_name_keys(unit: &Unit) -> [Dependency; 2] {
    [unit.key, missing_names_key(unit)].map(|key| Dependency {
        key,
        names: EVERY_NAME,
    })
}

/// Stands for whether a file or folder exists. The key is its last name and the filter holds its
/// folder, so a lookup that tries many roots and extensions logs one key. A folder's entry file
/// goes by the folder's name.
pub fn path_key(path: &str) -> Dependency {
    let path = paths::composed(path);
    let path = paths::module_path(&path);
    Dependency {
        key: hash(["path ", paths::stem(path)].concat()),
        names: name_bits(paths::parent(path)),
    }
}

/// A name's three bits in a Bloom filter of 64.
fn name_bits(name: &str) -> i64 {
    let hash = hash(name);
    let mut bits = 0;
    for shift in [0, 6, 12] {
        bits |= 1 << (hash >> shift & 63);
    }
    bits
}

/// The name under which the list of a type's members is read.
pub fn all_members_of(owner: &str) -> String {
    format!("{owner}.*")
}

/// The name under which the list of a file's interfaces that have supertypes is read.
pub const DERIVED_INTERFACES: &str = "*interfaces";

/// The name under which the list of the methods of all a file's interfaces is read.
pub const INTERFACE_METHODS: &str = "*interface methods";

/// A name that a file offers to others without their importing it by its path.
#[derive(PartialEq, Eq, Hash)]
pub struct ProvidedName {
    scope: Scope,
    name: Name,
}

#[derive(PartialEq, Eq, Hash)]
enum Scope {
    TopLevel(Package),
    Attachments(Package),
    InterfaceMethods,
    Globals,
    Augmentations,
    AddedMembers,
    CompositeInterfaces,
    /// The names that are listed for the whole repository, spread over [`SHARDS`] filters.
    Shard(u64),
}

impl ProvidedName {
    /// Provided by every file of a package.
    pub fn package(package: &Package) -> Self {
        Self::top_level(package, WHOLE_MODULE)
    }

    pub fn top_level(package: &Package, name: &str) -> Self {
        Self {
            scope: Scope::TopLevel(package.clone()),
            name: name.into(),
        }
    }

    /// A file's membership of a package, and each name that it exports.
    pub fn exports(package: &Package, interface: &Interface) -> Vec<Self> {
        let mut names = vec![Self::package(package)];
        names.extend(
            interface
                .exports
                .fields
                .iter()
                .map(|export| Self::top_level(package, &export.name)),
        );
        names
    }

    /// The types that a file adds members to.
    pub fn attachments(package: &Package, interface: &Interface) -> Vec<Self> {
        interface
            .attachments
            .iter()
            .map(|block| Self::attachment(package, &block.owner_name))
            .collect()
    }

    /// The members of a file's types of this kind.
    pub fn interface_methods(interface: &Interface, kind: Kind) -> Vec<Self> {
        let members = interface.defs.iter().filter(|def| {
            def.parent
                .is_some_and(|parent| interface.def(parent).kind == kind)
        });
        members
            .map(|method| Self::interface_method(&method.name))
            .collect()
    }

    /// What a file declares for all others.
    pub fn ambient(interface: &Interface) -> Vec<Self> {
        let mut names = Vec::new();
        for field in &interface.globals.fields {
            names.push(Self::global(&field.name));
        }
        for field in &interface.augmentations.fields {
            names.push(Self::augmentation(&field.name));
        }
        names
    }

    /// A file's types and namespaces, and whether it imports anything for its whole project.
    pub fn in_namespaces(interface: &Interface) -> Vec<Self> {
        let mut names = Vec::new();
        for export in &interface.exports.fields {
            names.push(Self::namespace_member(&export.name));
        }
        for path in &interface.namespaces.enclosing {
            if let Some(last) = path.rsplit('.').next().filter(|last| !last.is_empty()) {
                names.push(Self::namespace(last));
                names.push(Self::namespace(&format!(".{path}")));
            }
        }
        if !interface.namespaces.project_imports.is_empty() {
            names.push(Self::project_imports());
        }
        names
    }

    pub fn extensions(interface: &Interface) -> Vec<Self> {
        let extensions = interface.extensions.iter();
        extensions
            .map(|extension| Self::extension(&interface.def(extension.def).name))
            .collect()
    }

    /// The types of which a file declares a part.
    pub fn parts(interface: &Interface) -> Vec<Self> {
        let parts = interface.defs.iter().filter(|def| def.is_partial);
        parts.map(|def| Self::part(&def.name)).collect()
    }

    pub(crate) fn namespace_member(name: &str) -> Self {
        Self::sharded("type ", name)
    }

    /// By its last name, or by its full name after a dot.
    pub(crate) fn namespace(name: &str) -> Self {
        Self::sharded("namespace ", name)
    }

    pub(crate) fn project_imports() -> Self {
        Self::sharded("project imports", "")
    }

    pub(crate) fn extension(name: &str) -> Self {
        Self::sharded("extension ", name)
    }

    pub(crate) fn part(name: &str) -> Self {
        Self::sharded("part ", name)
    }

    fn sharded(kind: &str, name: &str) -> Self {
        Self {
            scope: Scope::Shard(stable_hash(name) as u64 % SHARDS),
            name: [kind, name].into_iter().collect(),
        }
    }

    pub(crate) fn global(name: &str) -> Self {
        Self {
            scope: Scope::Globals,
            name: name.into(),
        }
    }

    /// Provided by a file that adds members to a library's type of this name.
    pub(crate) fn augmentation(owner: &str) -> Self {
        Self {
            scope: Scope::Augmentations,
            name: owner.into(),
        }
    }

    /// Provided by a file that adds members to a type of this name.
    pub(crate) fn attachment(package: &Package, owner: &str) -> Self {
        Self {
            scope: Scope::Attachments(package.clone()),
            name: owner.into(),
        }
    }

    /// Provided by a file with an interface that declares a method of this name.
    pub(crate) fn interface_method(name: &str) -> Self {
        Self {
            scope: Scope::InterfaceMethods,
            name: name.into(),
        }
    }

    /// Provided by a file with an interface whose first supertype has this name.
    pub fn composite_interface(first_part: &str) -> Self {
        Self {
            scope: Scope::CompositeInterfaces,
            name: first_part.into(),
        }
    }

    /// Provided by a file that gives some class a member of this name.
    pub fn added_member(name: &str) -> Self {
        Self {
            scope: Scope::AddedMembers,
            name: name.into(),
        }
    }

    pub(crate) fn key(&self) -> i64 {
        stable_hash(self)
    }

    pub(crate) fn dependency(&self) -> Dependency {
        Dependency {
            key: stable_hash(&self.scope),
            names: name_bits(&self.name),
        }
    }
}

fn stable_hash(value: impl Hash) -> i64 {
    Xxh3DefaultBuilder.hash_one(value) as i64
}
