//! The keys by which reads are logged, and which of them an edit changes.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{Dependency, Expr, ExprId, Interface, Kind, Name, Space, hash, paths};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Unit, modules, rules};

/// The name under which a file's star exports, its package and its value as a whole are read.
pub const WHOLE_MODULE: &str = "";
/// No bits, which every reader's filter holds.
const EVERY_NAME: i64 = 0;
/// With more changed names than this, nearly every reader would match one of them.
const MANY_NAMES: usize = 24;

pub fn file_key(path: &str) -> i64 {
    hash(format!("file {path}"))
}

/// A name's bits in a Bloom filter.
pub fn name_bits(name: &str) -> i64 {
    let hash = hash(name);
    [0, 6, 12]
        .iter()
        .fold(0, |bits, shift| bits | 1 << (hash >> shift & 63))
}

/// Stands for whether a file or folder exists. The key is its last name and the filter holds its folder, so a lookup
/// that tries many roots and extensions logs one key. A folder's entry file goes by the folder's name.
pub fn path_key(path: &str) -> Dependency {
    let path = paths::module_path(path);
    Dependency {
        key: hash(format!("path {}", paths::stem(path))),
        names: name_bits(paths::parent(path)),
    }
}

/// The name under which the list of a type's members is read.
pub fn all_members(owner: &str) -> String {
    format!("{owner}.*")
}

/// A name that files offer without being imported by path: `name` in `scope`.
#[derive(PartialEq, Eq, Hash)]
pub struct Offer(String, Name);

impl Offer {
    /// A top-level name of a package, or with an empty name, the package's files.
    pub fn in_package(package: &str, name: &str) -> Self {
        Self(format!("package {package}"), name.into())
    }

    pub fn attachment(package: &str, owner: &str) -> Self {
        Self(format!("attachment {package}"), owner.into())
    }

    pub fn interface_method(name: &str) -> Self {
        Self("interface".into(), name.into())
    }

    pub fn key(&self) -> i64 {
        hash(format!("{} {}", self.0, self.1))
    }

    pub fn read(&self) -> Dependency {
        Dependency {
            key: hash(&self.0),
            names: name_bits(&self.1),
        }
    }
}

fn offers(unit: &Unit) -> FxHashSet<Offer> {
    let Some(package) = modules::package_of(unit) else {
        return FxHashSet::default();
    };
    let (facts, rules) = (&unit.facts, rules::of(unit.language));
    let is_macro = |value: ExprId| matches!(*facts.expr(value), Expr::Def(def) if facts.def(def).space == Space::MACRO);
    let exports = facts
        .exports
        .fields
        .iter()
        .filter(|field| !rules.shares_only_macros || is_macro(field.value));
    let in_interface = facts.defs.iter().filter(|def| {
        rules.implements_implicitly
            && def
                .parent
                .is_some_and(|parent| facts.def(parent).kind == Kind::Interface)
    });
    (exports
        .map(|field| field.name.as_str())
        .chain([""])
        .map(|name| Offer::in_package(&package, name)))
    .chain(
        facts
            .attachments
            .iter()
            .map(|attachment| Offer::attachment(&package, &attachment.owner_name)),
    )
    .chain(in_interface.map(|method| Offer::interface_method(&method.name)))
    .collect()
}

/// The keys under which [`crate::World::providers`] must list this file.
pub fn provided_keys(unit: &Unit) -> Vec<i64> {
    offers(unit).iter().map(Offer::key).collect()
}

/// What other files could read of a file that differs between two versions of it. An edit inside a body gives nothing,
/// unless the body's value leaks out through an inferred type.
pub fn changed_keys(old: Option<&Unit>, new: Option<&Unit>) -> Vec<Dependency> {
    let [offered_before, offered_now] = [old, new].map(|unit| unit.map(offers).unwrap_or_default());
    let mut keys: Vec<_> = offered_before
        .symmetric_difference(&offered_now)
        .map(Offer::read)
        .collect();
    match (old, new) {
        (Some(old), Some(new))
            if old.language == new.language && old.facts.package == new.facts.package =>
        {
            let (before, now) = (digests(&old.facts), digests(&new.facts));
            let changed = before
                .keys()
                .chain(now.keys())
                .filter(|name| before.get(*name) != now.get(*name));
            let changed: FxHashSet<_> = changed.map(|name| name_bits(name)).collect();
            let changed = if changed.len() > MANY_NAMES {
                FxHashSet::from_iter([EVERY_NAME])
            } else {
                changed
            };
            keys.extend(changed.into_iter().map(|names| Dependency {
                key: new.key,
                names,
            }));
        }
        (Some(unit), _) | (_, Some(unit)) => keys.extend([
            Dependency {
                key: unit.key,
                names: EVERY_NAME,
            },
            path_key(&unit.path),
        ]),
        (None, None) => {}
    }

    keys
}

/// For each name, a hash of all that reading it can reveal. Lines play no part.
fn digests(facts: &Interface) -> FxHashMap<Name, u64> {
    let mut digests = FxHashMap::<Name, u64>::default();
    let qualified = |def| &facts.def(def).qualified;
    let mut add = |name: &str,
                   plain: &dyn Fn(&mut Xxh3Default),
                   roots: &mut dyn Iterator<Item = ExprId>| {
        let (digest, mut hasher) = (digests.entry(name.into()).or_default(), Xxh3Default::new());
        digest.hash(&mut hasher);
        plain(&mut hasher);
        hash_exprs(facts, roots.collect(), &mut hasher);
        *digest = hasher.finish();
    };
    for def in &facts.defs {
        let plain = (
            &def.qualified,
            def.kind,
            def.space,
            def.parent.map(qualified),
            def.is_member,
            def.is_static,
            def.type_params.len(),
        );
        add(
            &def.name,
            &|hasher| plain.hash(hasher),
            &mut def
                .type_params
                .iter()
                .chain(&def.supertypes)
                .copied()
                .chain([def.value]),
        );
        if let Some(parent) = def.parent {
            add(
                &all_members(&facts.def(parent).name),
                &|hasher| plain.hash(hasher),
                &mut [].into_iter(),
            );
        }
    }
    for field in &facts.exports.fields {
        add(
            &field.name,
            &|hasher| field.space.hash(hasher),
            &mut [field.value].into_iter(),
        );
    }
    for attachment in &facts.attachments {
        let members: Vec<_> = attachment
            .members
            .iter()
            .map(|&member| qualified(member))
            .collect();
        add(
            &all_members(&attachment.owner_name),
            &|hasher| members.hash(hasher),
            &mut attachment.supertype.into_iter().chain([attachment.owner]),
        );
    }
    add(
        WHOLE_MODULE,
        &|hasher| (&facts.star_names, facts.module_value.is_some()).hash(hasher),
        &mut facts
            .exports
            .spreads
            .iter()
            .copied()
            .chain(facts.module_value),
    );
    digests
}

/// Hashes the expressions that `roots` reach, numbered in the order of meeting them, so that their ids play no part.
fn hash_exprs(facts: &Interface, mut roots: Vec<ExprId>, hasher: &mut impl Hasher) {
    let (mut numbers, mut queue) = (FxHashMap::default(), Vec::new());
    let mut renumber = |id: &mut ExprId, queue: &mut Vec<ExprId>| {
        let next = ExprId::new(numbers.len());
        *id = *numbers.entry(*id).or_insert_with(|| {
            queue.push(*id);
            next
        });
    };
    roots.iter_mut().for_each(|root| renumber(root, &mut queue));
    roots.hash(hasher);
    while let Some(id) = queue.pop() {
        match facts.expr(id).clone() {
            Expr::Def(def) => facts.def(def).qualified.hash(hasher),
            mut expr => {
                expr.for_each_operand(|operand| renumber(operand, &mut queue));
                expr.hash(hasher);
            }
        }
    }
}
