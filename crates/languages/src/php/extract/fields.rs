//! Properties, constants and the cases of enums.

use sliver_model::{DefId, Expr, ExprId, Kind, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, docs::Doc, types::Declared};

/// A property of the class being read, whose type may follow from what it is assigned.
#[derive(Default)]
pub(super) struct OpenField {
    def: Option<DefId>,
    /// Whether its declaration says all there is to say.
    is_typed: bool,
    assigned: Vec<ExprId>,
}

impl<'t> Extractor<'t> {
    pub(super) fn properties(&mut self, node: Node<'t>) {
        let doc = Doc::of(node);
        for element in node.children().filter(|child| child.is("property_element")) {
            let initial = element.field("default_value");
            let hooks = node.child("property_hook_list");
            let body = hooks.or(initial.filter(|value| value.lines().count() > 1));
            let variable = element.field_text("name");
            let def = self.define_property(variable, node, body);
            self.owned_by(def, |this| {
                this.attributes(def, node);
                let declared = this.declared_type(node.field("type"), doc.first("var"));
                this.type_property(def, variable, &declared);
                if let Some(initial) = initial {
                    let value = this.value(initial);
                    this.assign_field(variable.trim_start_matches('$'), value);
                }
                this.property_hooks(node, declared.value);
            });
        }
    }

    pub(super) fn promoted_property(
        &mut self,
        node: Node<'t>,
        variable: &'t str,
        declared: &Declared,
    ) {
        let name = variable.trim_start_matches('$');
        let def = self.define_property(variable, node, node.child("property_hook_list"));
        self.attributes(def, node);
        self.type_property(def, variable, declared);
        self.assign_field(name, declared.value);
        self.property_hooks(node, declared.value);
        if let Some(class) = &mut self.class {
            class.promoted.insert(name, def);
        }
    }

    /// Its id has the `$`, and its name does not, since most of its uses have none.
    fn define_property(
        &mut self,
        variable: &'t str,
        node: Node<'t>,
        body: Option<Node<'t>>,
    ) -> DefId {
        let def = self.define_member(variable, Kind::Field, node, body);
        let name = variable.trim_start_matches('$');
        self.out.explain(name);
        self.out.def(def).name = name.into();
        if let Some(span) = self.out.span_of(name) {
            self.out.def(def).name_span = span;
        }
        def
    }

    fn type_property(&mut self, def: DefId, variable: &'t str, declared: &Declared) {
        self.out.def(def).value = declared.value;
        if let Some(class) = &mut self.class {
            let name = variable.trim_start_matches('$');
            let field = class.fields.entry(name).or_default();
            field.def = Some(def);
            field.is_typed = !declared.is_vague;
        }
    }

    fn property_hooks(&mut self, property: Node<'t>, held: ExprId) {
        let lists = property.child("property_hook_list").into_iter();
        for hook in lists.flat_map(Node::children) {
            let outer = std::mem::take(&mut self.variables);
            self.set_variable("$value", held, hook.start());
            self.function_parts(hook, &Doc::default(), UNKNOWN);
            self.variables = outer;
        }
    }

    pub(super) fn assign_field(&mut self, name: &'t str, value: ExprId) {
        if let Some(class) = &mut self.class {
            class.fields.entry(name).or_default().assigned.push(value);
        }
    }

    /// Gives the properties without a telling type that of their assignments.
    pub(super) fn type_open_fields(&mut self) {
        let Some(class) = &mut self.class else {
            return;
        };
        let inherits = class.has_traits || class.base.is_known();
        for (name, mut field) in std::mem::take(&mut class.fields) {
            if field.is_typed {
                continue;
            }
            // A call goes to the first type, and one that is passed in is the more general.
            field.assigned.sort_by_key(|&value| self.is_creation(value));
            let assigned = self.out.inferred(field.assigned);
            match field.def {
                Some(def) => {
                    let written = self.out.def(def).value;
                    self.out.def(def).value = self.first_known(assigned, written);
                }
                // It may be declared further up, which a member here would hide.
                None if inherits => {}
                None => self.add_magic(name, Space::VALUE, assigned),
            }
        }
    }

    fn is_creation(&self, mut value: ExprId) -> bool {
        if let Expr::Inferred(inner) = *self.out.interface.expr(value) {
            value = inner;
        }
        matches!(self.out.interface.expr(value), Expr::New { .. })
    }

    /// Those of a class, or of a namespace.
    pub(super) fn constants(&mut self, node: Node<'t>) {
        for element in node.children().filter(|child| child.is("const_element")) {
            let name = element.first().map_or("", Node::text);
            let initial = element.children().nth(1);
            let body = initial.filter(|value| value.lines().count() > 1);
            let def = if self.class.is_some() {
                self.define_member(name, Kind::Constant, node, body)
            } else {
                let def = self
                    .out
                    .define(name, Kind::Constant, Space::VALUE, node, body);
                self.export(def);
                def
            };
            self.owned_by(def, |this| {
                this.attributes(def, node);
                this.declared_type(node.field("type"), None);
                let value = initial.map_or(UNKNOWN, |value| this.value(value));
                this.out.def(def).value = this.out.add(Expr::Local(value));
            });
        }
    }

    pub(super) fn enum_case(&mut self, node: Node<'t>) {
        let def = self.define_member(node.field_text("name"), Kind::Variant, node, None);
        self.out.def(def).value = self.this();
        self.owned_by(def, |this| {
            this.attributes(def, node);
            this.visit_field(node, "value");
        });
    }
}
