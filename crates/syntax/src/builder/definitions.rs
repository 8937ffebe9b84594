//! The builder's methods for definitions: naming them, describing them and joining their overloads.

use sliver_model::{
    Def, DefId, Expr, ExprId, Kind, Lines, Name, Receiver, Space, Span, UNKNOWN, Visibility,
};

use crate::{Builder, Node, comments};

/// The kinds of node that grammars give to decorators, annotations and attributes.
const DECORATIONS: &[&str] = &[
    "decorator",
    "attribute_item",
    "attribute_list",
    "annotation",
    "marker_annotation",
];

impl Builder {
    pub fn def(&mut self, id: DefId) -> &mut Def {
        &mut self.interface.defs[id.index()]
    }

    /// Adds the definition that `node` declares, with its doc. Its signature is the text before
    /// `body`.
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

    /// Adds a definition inside the current owner. `prefix` replaces the owner in its qualified
    /// name.
    pub fn define_at(
        &mut self,
        prefix: Option<&str>,
        name: &str,
        kind: Kind,
        space: Space,
        lines: Lines,
    ) -> DefId {
        let def = self.define_unnumbered(prefix, name, kind, space, lines);
        self.number_namesake(def);
        def
    }

    /// Its qualified name may not be unique until [`Self::number_namesake`] has seen it.
    pub fn define_unnumbered(
        &mut self,
        prefix: Option<&str>,
        name: &str,
        kind: Kind,
        space: Space,
        lines: Lines,
    ) -> DefId {
        self.explain(name);
        let owner = self.owner.map(|owner| self.interface.def(owner));
        let def = Def {
            name: name.into(),
            qualified: qualify(prefix.or(owner.map(unnumbered_name)), name),
            kind,
            space,
            parent: self.owner,
            is_member: owner.is_some_and(|owner| !owner.kind.has_body()),
            is_static: false,
            is_test: false,
            is_declaration: false,
            is_virtual: false,
            receiver: Receiver::Any,
            is_unlikely: false,
            is_protocol: false,
            is_partial: false,
            is_abstract: false,
            visibility: Visibility::Other,
            lines,
            name_span: self.span_of(name).unwrap_or(Span::implied(lines.first)),
            attributes: Vec::new(),
            value: UNKNOWN,
            type_params: Vec::new(),
            supertypes: Vec::new(),
            comment_line: lines.first,
            signature: String::new(),
            uncut_signature: None,
            doc: String::new(),
            namespace_length: 0,
        };
        self.interface.defs.push(def);
        DefId::new(self.interface.defs.len() - 1)
    }

    /// Adds `~2`, `~3` and so on to a qualified name that is taken.
    pub fn number_namesake(&mut self, def: DefId) {
        let qualified = &mut self.interface.defs[def.index()].qualified;
        let count = self.name_counts.entry(qualified.clone()).or_default();
        *count += 1;
        if *count > 1 {
            qualified.push_str(&format!("~{count}"));
        }
    }

    /// Takes a definition's signature, doc and first line from `node` and what stands above it.
    pub fn describe(&mut self, def: DefId, node: Node, body: Option<Node>) {
        let mut first = node;
        while let Some(above) = first.previous()
            && is_decoration(above)
        {
            first = above;
        }
        let head = node.text_between(head_start(node), body.map_or(node.end(), Node::start));
        let def = self.def(def);
        def.signature = comments::signature(head);
        // A variable's signature is its value, which can be very long.
        let is_declared_by_head = def.kind.is_callable() || def.kind.is_class_like();
        if is_declared_by_head && def.signature.ends_with('…') {
            def.uncut_signature = Some(comments::uncut_signature(head).into());
        }
        def.lines.first = first.line();
        def.comment_line = first.line();
        if let Some((line, comment)) = comments::leading(first) {
            def.comment_line = line;
            def.doc = comments::first_paragraph(comments::unmarked(comment));
        }
    }

    /// Binds a definition's name in the current scope.
    pub fn bind_def(&mut self, def: DefId) -> ExprId {
        let value = self.shared(Expr::Def(def));
        let def = self.interface.def(def);
        let name = def.name.clone();
        self.bind(&name, def.space, value);
        value
    }

    /// Makes `def` the owner, and returns the owner to put back afterwards.
    pub fn own(&mut self, def: DefId) -> Option<DefId> {
        self.owner.replace(def)
    }

    /// Whether a function has had only signatures so far, which its next declaration joins.
    pub fn awaits_body(&self, def: DefId) -> bool {
        let mut latest = self.interface.expr(self.interface.def(def).value);
        if let Expr::Overloads(signatures) = latest
            && let Some(&last) = signatures.last()
        {
            latest = self.interface.expr(last);
        }
        matches!(latest, Expr::Function(signature) if signature.is_abstract)
    }

    /// Gives a function its signature, or one more.
    pub fn add_signature(&mut self, def: DefId, function: ExprId, lines: Lines) {
        let earlier = self.interface.def(def).value;
        self.def(def).lines.last = lines.last;
        match &mut self.interface.exprs[earlier.index()] {
            Expr::Overloads(signatures) => signatures.push(function),
            Expr::Function(_) => {
                self.def(def).value = self.add(Expr::Overloads(vec![earlier, function]));
            }
            _ => self.def(def).value = function,
        }
    }
}

fn unnumbered_name(def: &Def) -> &str {
    def.qualified.split('~').next().unwrap_or_default()
}

fn qualify(prefix: Option<&str>, name: &str) -> Name {
    match prefix {
        None | Some("") => name.into(),
        Some(prefix) => [prefix, ".", name].into_iter().collect(),
    }
}

fn is_decoration(node: Node) -> bool {
    DECORATIONS.contains(&node.kind())
}

/// Where a declaration's signature starts, which is past any decorations that are part of it.
fn head_start(declaration: Node) -> u32 {
    let mut is_decorated = false;
    let mut first_plain = None;
    let mut note = |token: Node| {
        if is_decoration(token) {
            is_decorated = true;
        } else if first_plain.is_none() && !token.is_comment() {
            first_plain = Some(token.start());
        }
    };
    for child in declaration.tokens() {
        if child.is("modifiers") {
            for modifier in child.tokens() {
                note(modifier);
            }
        } else {
            note(child);
        }
    }
    match first_plain {
        Some(start) if is_decorated => start,
        _ => declaration.start(),
    }
}
