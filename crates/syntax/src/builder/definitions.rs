//! The builder's methods for definitions: naming them, describing them and joining their overloads.

use rustc_hash::FxHashMap;
use sliver_model::{Def, DefId, Expr, ExprId, Kind, Lines, NOTHING, Name, Space, Span, UNKNOWN};

use crate::{Builder, Node, comments};

/// `this.name = value` inside a method of `class`.
pub struct AssignedField<'t> {
    pub class: DefId,
    pub name: &'t str,
    pub node: Node<'t>,
    pub value: ExprId,
    pub written: Option<ExprId>,
}

impl Builder {
    pub fn def(&mut self, id: DefId) -> &mut Def {
        &mut self.interface.defs[id.index()]
    }

    /// Adds a definition inside the current owner. `prefix` replaces the owner in its qualified name.
    pub fn define_at(
        &mut self,
        prefix: Option<&str>,
        name: &str,
        kind: Kind,
        space: Space,
        lines: Lines,
    ) -> DefId {
        let owner = self.owner.map(|owner| self.interface.def(owner));
        let prefix =
            prefix.or(owner.map(|owner| owner.qualified.split('~').next().unwrap_or_default()));
        let mut qualified: Name = prefix
            .filter(|prefix| !prefix.is_empty())
            .map_or(name.into(), |prefix| {
                [prefix, ".", name].into_iter().collect()
            });
        let is_member = owner.is_some_and(|owner| !owner.kind.has_body());
        let name_span = self.span_of(name).unwrap_or(Span::implied(lines.first));
        self.explain(name);
        let count = self.name_counts.entry(qualified.clone()).or_default();
        *count += 1;
        if *count > 1 {
            qualified.push_str(&format!("~{count}"));
        }
        self.interface.defs.push(Def {
            name: name.into(),
            qualified,
            kind,
            space,
            parent: self.owner,
            is_member,
            is_static: false,
            is_test: false,
            is_declaration: false,
            lines,
            name_span,
            attributes: Vec::new(),
            value: UNKNOWN,
            type_params: Vec::new(),
            supertypes: Vec::new(),
            comment_line: lines.first,
            signature: String::new(),
            doc: String::new(),
        });
        DefId::new(self.interface.defs.len() - 1)
    }

    /// Adds the definition that `node` declares, with its doc. Its signature is the text before `body`.
    pub fn define(
        &mut self,
        name: &str,
        kind: Kind,
        space: Space,
        node: Node,
        body: Option<Node>,
    ) -> DefId {
        let def = self.define_at(None, name, kind, space, node.lines());
        self.describe(def, node, body);
        def
    }

    pub fn describe(&mut self, def: DefId, node: Node, body: Option<Node>) {
        let is_decoration = |node: &Node| {
            matches!(
                node.kind(),
                "decorator"
                    | "attribute_item"
                    | "attribute_list"
                    | "annotation"
                    | "marker_annotation"
            )
        };
        let mut first = node;
        while let Some(above) = first.previous().filter(is_decoration) {
            first = above;
        }
        let tokens = node.tokens().flat_map(|child| {
            child
                .tokens()
                .filter(move |_| child.is("modifiers"))
                .chain((!child.is("modifiers")).then_some(child))
        });
        let start = tokens
            .clone()
            .find(|token| !is_decoration(token) && !token.is_comment())
            .map_or(node.start(), Node::start);
        let start = if tokens.clone().any(|token| is_decoration(&token)) {
            start
        } else {
            node.start()
        };
        let def = self.def(def);
        def.signature =
            comments::signature(node.text_between(start, body.map_or(node.end(), Node::start)));
        def.lines.first = first.line();
        def.comment_line = first.line();
        if let Some((line, comment)) = comments::leading(first) {
            def.comment_line = line;
            def.doc = comments::first_paragraph(comments::unmarked(comment));
        }
    }

    /// Binds a definition's name in the current scope.
    pub fn bind_def(&mut self, def: DefId) -> ExprId {
        let Def { name, space, .. } = self.interface.def(def);
        let (name, space) = (name.clone(), *space);
        let value = self.shared(Expr::Def(def));
        self.bind(&name, space, value);
        value
    }

    /// Makes `def` the owner, and returns the owner to put back afterwards.
    pub fn own(&mut self, def: DefId) -> Option<DefId> {
        self.owner.replace(def)
    }

    /// Whether all that was declared of a function so far are signatures, which the next declaration joins.
    pub fn awaits_body(&self, def: DefId) -> bool {
        let latest = match self.interface.expr(self.interface.def(def).value) {
            Expr::Overloads(signatures) => signatures.last().map(|&last| self.interface.expr(last)),
            other => Some(other),
        };
        matches!(latest, Some(Expr::Function(signature)) if signature.is_abstract)
    }

    /// Gives a function its signature, or one more.
    pub fn add_signature(&mut self, def: DefId, function: ExprId, lines: Lines) {
        let earlier = self.interface.def(def).value;
        self.def(def).lines.last = lines.last;
        match &mut self.interface.exprs[earlier.index()] {
            Expr::Overloads(signatures) => signatures.push(function),
            Expr::Function(_) => {
                self.def(def).value = self.add(Expr::Overloads(vec![earlier, function]))
            }
            _ => self.def(def).value = function,
        }
    }

    /// Types the declared fields that have no type by what is assigned to them. With `declares`, an assignment to a
    /// name that the class lacks also makes it a field.
    pub fn define_assigned_fields(&mut self, assigned: Vec<AssignedField>, declares: bool) {
        let members = self
            .interface
            .defs
            .iter()
            .zip((0..).map(DefId::new))
            .filter(|(def, _)| def.is_member && !assigned.is_empty());
        // Each member, and whether its value is still open to inference.
        let mut fields: FxHashMap<_, _> = members
            .map(|(def, id)| {
                (
                    (def.parent, def.name.clone()),
                    (id, def.kind == Kind::Field && def.value == NOTHING),
                )
            })
            .collect();
        for AssignedField {
            class,
            name,
            node,
            value,
            written,
        } in assigned
        {
            let key = (Some(class), Name::from(name));
            if declares && !fields.contains_key(&key) {
                self.owner = Some(class);
                let field = self.define(
                    name,
                    Kind::Field,
                    Space::ANY,
                    node,
                    node.field("right")
                        .filter(|value| value.lines().count() > 1),
                );
                self.def(field).is_member = true;
                self.def(field).value = NOTHING;
                fields.insert(key.clone(), (field, true));
            }
            if let Some((field, is_open)) = fields.get_mut(&key).filter(|(_, is_open)| *is_open) {
                *is_open = written.is_none();
                self.def(*field).value = written
                    .unwrap_or_else(|| self.inferred([self.interface.def(*field).value, value]));
            }
        }
        self.owner = None;
    }

    /// Lists the members of an attachment under their type, if that is in this file. They stay non-members, so that
    /// the resolver reaches them through the attachment and its type parameters.
    pub(crate) fn adopt_attached_members(&mut self) {
        let sliver_model::Interface {
            defs, attachments, ..
        } = &mut self.interface;
        let types = defs.iter().zip((0..).map(DefId::new)).filter(|(def, _)| {
            !attachments.is_empty() && (def.kind.is_class_like() || def.kind == Kind::Type)
        });
        let types: FxHashMap<Name, DefId> =
            types.map(|(def, id)| (def.qualified.clone(), id)).collect();
        for &member in attachments
            .iter()
            .flat_map(|attachment| &attachment.members)
        {
            let def = &mut defs[member.index()];
            def.is_member = false;
            def.parent = def
                .qualified
                .rsplit_once('.')
                .and_then(|(owner, _)| types.get(owner).copied())
                .or(def.parent);
        }
    }
}
