//! What all declarations share: their place, their names, and how other files reach them.

use sliver_model::{DefId, Expr, Kind, Name, Record, Space};
use sliver_syntax::{Nesting, Node, ScopeKind};

use super::{Extractor, has_modifier, name_of};

/// Kotlin has no macros, so no name reaches a definition in their space.
pub const UNNAMED: Space = Space::MACRO;

/// Who gets the plain id, where two definitions have one qualified name.
#[derive(Clone, Copy, PartialEq)]
pub enum Rank {
    InOrder,
    /// It yields to all others: it is a constructor's property, say, beside a function of its name.
    Last,
}

pub struct Declared<'t> {
    pub node: Node<'t>,
    /// With its backticks, which the qualified name keeps.
    pub name: &'t str,
    pub kind: Kind,
    pub space: Space,
    /// Where its signature ends.
    pub body: Option<Node<'t>>,
    pub rank: Rank,
}

impl Extractor {
    /// Reads the declarations of a file, or of the body of a class.
    pub(super) fn members(&mut self, body: Node) {
        let mut nodes = body.children().peekable();
        while let Some(node) = nodes.next() {
            match node.kind() {
                "package_header" => self.package(node),
                "import_list" | "ERROR" => self.members(node),
                "import_header" => self.import(node),
                "file_annotation" => self.file_annotation(node),
                "property_declaration" if node.has("variable_declaration") => {
                    // On a line of its own, an accessor is parsed as the next declaration.
                    let mut accessors: Vec<_> = node.children().filter(is_accessor).collect();
                    accessors.extend(std::iter::from_fn(|| nodes.next_if(is_accessor)));
                    self.property(node, &accessors);
                }
                "enum_entry" => self.enum_entry(node),
                "secondary_constructor" => self.secondary_constructor(node),
                "anonymous_initializer" => self.in_block(|this| this.visit_children(node)),
                _ => self.visit(node),
            }
        }
    }

    pub(super) fn define(&mut self, declared: Declared) -> DefId {
        let Declared {
            node,
            name,
            kind,
            space,
            ..
        } = declared;
        let prefix = self.qualifier();
        let def = self
            .out
            .define_unnumbered(Some(&prefix), name, kind, space, node.lines());
        match declared.rank {
            Rank::InOrder => self.out.number_namesake(def),
            Rank::Last => self.unnumbered.push(def),
        }
        self.out.describe(def, node, declared.body);

        let plain = name.trim_matches('`');
        if plain.len() < name.len()
            && let Some(span) = self.out.span_of(plain)
        {
            self.out.explain(plain);
            self.out.def(def).name = plain.into();
            self.out.def(def).name_span = span;
        }
        let is_member = is_member(node);
        self.out.def(def).is_member = is_member && self.out.owner.is_some();
        if !is_member && space != UNNAMED || space == Space::TYPE && self.out.owner.is_none() {
            self.out.bind_def(def);
        }
        self.owned_by(def, |this| this.annotate(def, node));
        if is_member && self.is_published(def, node) {
            self.holder.published.push(def);
        }
        def
    }

    /// Defines something whose own name is left out of the qualified names of its members.
    pub(super) fn define_unnamed(&mut self, declared: Declared) -> DefId {
        let def = self.define(declared);
        self.unnamed_owners.insert(def);
        def
    }

    fn qualifier(&self) -> Name {
        let interface = &self.out.interface;
        let mut owners = std::iter::successors(self.out.owner, |&def| interface.def(def).parent);
        match owners.find(|def| !self.unnamed_owners.contains(def)) {
            Some(owner) => sliver_model::without_ordinal(&interface.def(owner).qualified).into(),
            None => Name::default(),
        }
    }

    fn is_published(&self, def: DefId, node: Node) -> bool {
        if self.holder.class.is_none() {
            return !has_modifier(node, "private");
        }
        let mut attributes = self.out.interface.def(def).attributes.iter();
        has_modifier(node, "const")
            || attributes.any(|it| matches!(it.name.as_str(), "JvmStatic" | "JvmField"))
    }

    /// Adds definitions to a record. The overloads of a function are one field.
    pub(super) fn publish(&mut self, defs: &[DefId], record: &mut Record) {
        let mut named = Vec::new();
        for &def in defs {
            let value = self.out.shared(Expr::Def(def));
            let def = self.out.interface.def(def);
            named.push((def.name.clone(), def.space, value));
        }
        named.sort_by_key(|(name, space, _)| (name.clone(), *space == Space::METHOD));
        let are_overloads = |a: &(Name, Space, _), b: &(Name, Space, _)| {
            a.0 == b.0 && a.1 == Space::METHOD && b.1 == Space::METHOD
        };
        for group in named.chunk_by(are_overloads) {
            let (name, space, mut value) = group[0].clone();
            if group.len() > 1 {
                let overloads = group.iter().map(|(_, _, value)| *value).collect();
                let function = self.out.add(Expr::Overloads(overloads));
                value = self.out.add(Expr::Accessor {
                    field: value,
                    function,
                });
            }
            record.push(&name, space, value);
        }
    }

    /// Runs `read` inside a definition. The parameters of a constructor are hidden from a member.
    pub(super) fn inside<T>(
        &mut self,
        def: DefId,
        node: Node,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_in_named_class = is_member(node) && !node.parent().parent().is("object_literal");
        self.out.enter(if is_in_named_class {
            ScopeKind::Function
        } else {
            ScopeKind::Block
        });
        let result = self.owned_by(def, |this| this.in_block(read));
        self.out.leave();
        result
    }

    pub(super) fn type_alias(&mut self, node: Node) {
        let Some(name) = node.child("type_identifier") else {
            return;
        };
        let def = self.define(Declared {
            node,
            name: name_of(name),
            kind: Kind::Type,
            space: Space::TYPE,
            body: None,
            rank: Rank::InOrder,
        });
        self.inside(def, node, |this| {
            this.out.def(def).type_params = this.type_params(node);
            this.out.def(def).value = this.type_in(node);
        });
    }
}

/// Whether a declaration belongs to a class or to the file, and not to a block.
pub fn is_member(declaration: Node) -> bool {
    let mut parent = declaration.parent();
    while parent.is("ERROR") {
        parent = parent.parent();
    }
    matches!(
        parent.kind(),
        "root" | "class_body" | "enum_class_body" | "primary_constructor"
    ) && !declaration.is("object_literal")
}

fn is_accessor(node: &Node) -> bool {
    matches!(node.kind(), "getter" | "setter")
}
