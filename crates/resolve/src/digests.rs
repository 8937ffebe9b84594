//! For each name of a file, a hash of all that reading it can reveal. Places play no part.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use sliver_model::{DefId, Expr, ExprId, Interface, Kind, Name};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    Conformance, Unit,
    dependencies::{
        ALL_PROVIDERS, DERIVED_INTERFACES, INTERFACE_METHODS, WHOLE_MODULE, all_members_of,
    },
};

pub fn digests(unit: &Unit) -> FxHashMap<Name, u64> {
    let interface = &unit.interface;
    let mut digests = Digests {
        interface,
        by_name: FxHashMap::default(),
        numbering: Numbering::new(interface),
    };
    let qualified = |def: DefId| &interface.def(def).qualified;
    for def in &interface.defs {
        let plain = (
            &def.qualified,
            def.kind,
            def.space,
            def.parent.map(qualified),
            def.is_member,
            def.is_static,
            (def.is_partial, def.is_abstract, def.visibility),
            (
                def.is_declaration,
                def.is_virtual,
                def.receiver,
                def.is_unlikely,
            ),
            def.type_params.len(),
        );
        let roots = [&def.type_params[..], &def.supertypes, &[def.value]].concat();
        digests.add(&def.name, plain, roots);
        if def.kind == Kind::Interface && !def.supertypes.is_empty() {
            digests.add(DERIVED_INTERFACES, plain, def.supertypes.clone());
        }
        for attribute in &def.attributes {
            let roots = [&attribute.args[..], &[attribute.target]].concat();
            digests.add(&def.name, &attribute.name, roots);
        }
        if let Some(parent) = def.parent {
            digests.add(
                &all_members_of(&interface.def(parent).name),
                plain,
                Vec::new(),
            );
            if interface.def(parent).kind == Kind::Interface
                && unit.semantics.conformance() == Conformance::ByMethods
            {
                digests.add(INTERFACE_METHODS, plain, Vec::new());
            }
        }
    }
    for field in &interface.exports.fields {
        digests.add(&field.name, field.space, vec![field.value]);
    }
    for field in &interface.globals.fields {
        digests.add(&field.name, ("global", field.space), vec![field.value]);
    }
    for field in &interface.augmentations.fields {
        digests.add(&field.name, "augmentation", vec![field.value]);
    }
    for attachment in &interface.attachments {
        let members: Vec<_> = attachment.members.iter().copied().map(qualified).collect();
        let mut roots = vec![attachment.owner];
        roots.extend(attachment.supertype);
        digests.add(&all_members_of(&attachment.owner_name), members, roots);
    }
    for extension in &interface.extensions {
        let def = interface.def(extension.def);
        let roots = vec![extension.receiver, extension.value];
        digests.add(&def.name, &def.qualified, roots);
    }
    for added in &interface.added_members {
        digests.add(&added.name, (), vec![added.owner, added.value]);
    }
    for provider in &interface.providers {
        let function = interface.def(provider.function);
        let listed = (&function.qualified, &provider.name, provider.is_automatic);
        digests.add(ALL_PROVIDERS, listed, Vec::new());
        digests.add(&function.name, (), vec![provider.value]);
    }
    digests.add(ALL_PROVIDERS, (), interface.provider_modules.clone());
    let mut roots = interface.exports.spreads.clone();
    roots.extend(interface.module_value);
    digests.add(
        WHOLE_MODULE,
        (&interface.star_names, interface.module_value.is_some()),
        roots,
    );
    digests.by_name
}

struct Digests<'a> {
    interface: &'a Interface,
    by_name: FxHashMap<Name, u64>,
    numbering: Numbering,
}

impl Digests<'_> {
    /// Mixes plain data, and the expressions that `roots` reach, into the digest of a name.
    fn add(&mut self, name: &str, plain: impl Hash, roots: Vec<ExprId>) {
        let digest = self.by_name.entry(name.into()).or_default();
        let mut hasher = Xxh3Default::new();
        digest.hash(&mut hasher);
        plain.hash(&mut hasher);
        hash_exprs(self.interface, roots, &mut self.numbering, &mut hasher);
        *digest = hasher.finish();
    }
}

fn hash_exprs(
    interface: &Interface,
    mut roots: Vec<ExprId>,
    numbering: &mut Numbering,
    hasher: &mut impl Hasher,
) {
    numbering.start_over();
    for root in &mut roots {
        numbering.renumber(root);
    }
    roots.hash(hasher);
    while let Some(id) = numbering.unvisited.pop() {
        match interface.expr(id).clone() {
            Expr::Def(def) => interface.def(def).qualified.hash(hasher),
            mut expr => {
                expr.for_each_operand(|operand| numbering.renumber(operand));
                expr.hash(hasher);
            }
        }
    }
}

/// Numbers expressions in the order of meeting them, so that their own ids play no part.
struct Numbering {
    /// By an expression's own id.
    numbers: Vec<Option<ExprId>>,
    met: Vec<ExprId>,
    unvisited: Vec<ExprId>,
}

impl Numbering {
    fn new(interface: &Interface) -> Self {
        Self {
            numbers: vec![None; interface.exprs.len()],
            met: Vec::new(),
            unvisited: Vec::new(),
        }
    }

    fn start_over(&mut self) {
        for id in self.met.drain(..) {
            self.numbers[id.index()] = None;
        }
    }

    fn renumber(&mut self, id: &mut ExprId) {
        let next = ExprId::new(self.met.len());
        let number = *self.numbers[id.index()].get_or_insert(next);
        if number == next {
            self.met.push(*id);
            self.unvisited.push(*id);
        }
        *id = number;
    }
}
