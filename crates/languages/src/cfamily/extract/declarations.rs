//! Variables, fields and the aliases of types.

use sliver_model::{AddedMember, DefId, EdgeKind, Expr, ExprId, Kind, Space, UNKNOWN};
use sliver_syntax::{Nesting, Node, Typing};

use super::{
    Extractor, Holder, OBJECT,
    declarators::{Declarator, Layer, has_word, is_const},
    names::Path,
};

impl<'t> Extractor<'t> {
    pub(super) fn declaration(&mut self, node: Node<'t>) {
        let mut base = None;
        for written in node.fields("declarator") {
            let mut declarator = Declarator::of(Some(written));
            declarator.value = declarator.value.or(node.field("value"));
            let Some(name) = declarator.name else {
                continue;
            };
            if declarator.function().is_some() {
                self.prototype(node, &declarator);
            } else if self.holder == Holder::Function && has_word(node, "extern") {
                base.get_or_insert_with(|| self.type_in(node));
                self.outside_variable(name);
            } else if self.holder == Holder::Function {
                let base = *base.get_or_insert_with(|| self.type_in(node));
                self.local(node, name, &declarator, base);
            } else if Path::of(name).is_qualified() {
                self.member_variable(node, name, &declarator);
            } else {
                self.variable(node, name, &declarator, &mut base);
            }
        }
        if node.field("declarator").is_none() {
            self.visit_field(node, "type");
        }
        for child in node.children() {
            if matches!(child.kind(), "bitfield_clause" | "ERROR") {
                self.visit(child);
            }
        }
    }

    /// `extern int count;` in a function declares no local, but names the one that the linker finds.
    fn outside_variable(&mut self, name: Node<'t>) {
        let named = self.meaning(&Path::of(name), Space::VALUE);
        self.out.site(EdgeKind::ImportsName, named, name.span());
    }

    fn local(&mut self, node: Node<'t>, name: Node<'t>, declarator: &Declarator<'t>, base: ExprId) {
        let written = self.wrapped(base, &declarator.layers);
        let mut value = self.initial_value(node, declarator, written);
        if is_const(node) {
            value = self.constant(value);
        }
        self.declare_local(name, value);
    }

    pub(super) fn declare_local(&mut self, name: Node<'t>, value: ExprId) {
        if !name.is("structured_binding_declarator") {
            return self
                .out
                .variable(name.text(), value, name.start(), Typing::Fixed);
        }
        let mut fields = ["first", "second"].into_iter();
        for part in name.children() {
            let item = match fields.next() {
                Some(field) => {
                    let member = self.out.member(value, field, Space::VALUE);
                    // As a `Local` of a member it would count as a use of that member.
                    self.out.instance(member)
                }
                None => UNKNOWN,
            };
            self.out
                .variable(part.text(), item, part.start(), Typing::Fixed);
        }
    }

    /// Reads the initializer, and gives the variable's type.
    fn initial_value(
        &mut self,
        node: Node<'t>,
        declarator: &Declarator<'t>,
        written: ExprId,
    ) -> ExprId {
        let Some(initializer) = declarator.value else {
            return written;
        };
        if is_deduced(node) {
            let value = match initializer.kind() {
                "argument_list" | "initializer_list" => self.value_of(initializer.first()),
                _ => self.value(initializer),
            };
            return self.out.inferred([value]);
        }
        let follows_name = !initializer.previous().is_some_and(|before| before.is("="));
        let args = self.initializer(initializer, written);
        if follows_name
            && declarator.layers.is_empty()
            && let Some(class) = node.field("type")
            && matches!(
                class.kind(),
                "type_identifier" | "qualified_identifier" | "template_type"
            )
        {
            self.construction(written, args, Path::of(class).name);
        }
        written
    }

    /// A field, or a variable outside any function. The first of a declaration holds what its type
    /// defines.
    fn variable(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        declarator: &Declarator<'t>,
        base: &mut Option<ExprId>,
    ) {
        let name = Path::of(name).name.text();
        let body = node.field("type").and_then(|written| written.field("body"));
        let long_value = declarator.value.filter(|value| value.lines().count() > 1);
        if self.holder == Holder::Namespace {
            self.define_type_of_variable(node, base);
            let is_constant = has_word(node, "constexpr")
                || is_const(node)
                    && !declarator
                        .layers
                        .iter()
                        .any(|layer| matches!(layer, Layer::Pointer));
            let kind = if is_constant {
                Kind::Constant
            } else {
                Kind::Variable
            };
            let def = self.define_minor(name, kind, OBJECT, node);
            self.out.describe(def, node, body.or(long_value));
            self.out.def(def).is_static = has_word(node, "static");
            if has_word(node, "extern") && declarator.value.is_none() {
                self.mark_as_declaration(def);
            }
            return self.fill_variable(def, node, declarator, base);
        }
        let def = self.out.define(name, Kind::Field, OBJECT, node, body);
        self.fill_variable(def, node, declarator, base);
        let start = self.out.def(def).name_span.start;
        if let Some(value) = node
            .fields("default_value")
            .find(|value| value.start() > start)
        {
            let written = self.out.def(def).value;
            self.owned_by(def, |this| this.initializer(value, written));
        }
    }

    /// A type that is defined along with a variable does not belong to that variable.
    fn define_type_of_variable(&mut self, node: Node<'t>, base: &mut Option<ExprId>) {
        let Some(written) = node.field("type") else {
            return;
        };
        let is_record = written.field("name").is_none() && !written.is("enum_specifier");
        if base.is_none() && written.field("body").is_some() && !is_record {
            *base = Some(self.type_of(written));
        }
    }

    fn fill_variable(
        &mut self,
        def: DefId,
        node: Node<'t>,
        declarator: &Declarator<'t>,
        base: &mut Option<ExprId>,
    ) {
        let value = self.owned_by(def, |this| {
            let base = *base.get_or_insert_with(|| this.type_in(node));
            let written = this.wrapped(base, &declarator.layers);
            this.initial_value(node, declarator, written)
        });
        self.out.def(def).value = value;
        self.declare(def);
    }

    /// `int Pool::count = 0;` gives a value to what its class has declared.
    fn member_variable(&mut self, node: Node<'t>, name: Node<'t>, declarator: &Declarator<'t>) {
        let path = Path::of(name);
        self.in_block(|this| {
            let owner = this.open_qualifiers(&path);
            let member = this.out.member(owner, path.name.text(), Space::VALUE);
            this.out.reference(member, path.name);
            let base = this.type_in(node);
            let written = this.wrapped(base, &declarator.layers);
            this.initial_value(node, declarator, written);
        });
    }

    /// The name in a declaration stands for the definition, as the name in an import does.
    pub(super) fn mark_as_declaration(&mut self, def: DefId) {
        let named = self.named(def);
        self.out.def(def).is_declaration = true;
        let span = self.out.def(def).name_span;
        self.owned_by(def, |this| {
            this.out.site(EdgeKind::ImportsName, named, span)
        });
    }

    /// Lets the declaration in the class or namespace `owner` find this definition.
    pub(super) fn define_away(&mut self, def: DefId, owner: ExprId, owner_name: &str) {
        let added = AddedMember {
            name: format!("{owner_name}::{}", self.out.def(def).name).into(),
            owner,
            value: self.named(def),
        };
        self.out.interface.added_members.push(added);
        self.out.def(def).is_member = false;
    }

    pub(super) fn typedef(&mut self, node: Node<'t>) {
        let mut base = None;
        for written in node.fields("declarator") {
            let declarator = Declarator::of(Some(written));
            let Some(name) = declarator.name else {
                continue;
            };
            let specifier = node.field("type");
            let unnamed = specifier
                .filter(|inner| inner.field("body").is_some() && inner.field("name").is_none());
            let is_plain = declarator.layers.is_empty();
            if let Some(specifier) = unnamed
                && base.is_none()
                && is_plain
            {
                base = Some(self.type_named_by_typedef(specifier, name, node));
                continue;
            }
            // A struct belongs to a plain name for it, but not to that of a pointer.
            if !is_plain
                && base.is_none()
                && unnamed.is_none()
                && specifier.is_some_and(|inner| inner.field("body").is_some())
            {
                base = Some(self.type_in(node));
            }
            let body = specifier.and_then(|inner| inner.field("body"));
            let def = self
                .out
                .define(name.text(), Kind::Type, Space::TYPE, node, body);
            let value = self.owned_by(def, |this| {
                let base = *base.get_or_insert_with(|| this.type_in(node));
                this.wrapped(base, &declarator.layers)
            });
            self.declare_alias(def, value);
        }
    }

    pub(super) fn type_alias(&mut self, node: Node<'t>) {
        let def = self
            .out
            .define(node.field_text("name"), Kind::Type, Space::TYPE, node, None);
        self.out.def(def).type_params = std::mem::take(&mut self.type_params);
        let value = self.owned_by(def, |this| this.type_in(node));
        self.declare_alias(def, value);
    }

    fn declare_alias(&mut self, def: DefId, value: ExprId) {
        self.out.def(def).value = value;
        self.out.def(def).is_static = true;
        // In a template it is read as a value, which is what gets the class's type arguments.
        if let Holder::Class(class) = self.holder
            && !self.out.def(class).type_params.is_empty()
            && self.out.def(def).type_params.is_empty()
        {
            let field = self.named(def);
            let typed = self.out.add(Expr::Accessor {
                field,
                function: value,
            });
            self.out.def(def).is_member = false;
            let name = self.out.def(def).name.clone();
            return self.unnamed_members.push(&name, Space::TYPE, typed);
        }
        self.declare(def);
    }
}

/// Whether a declaration's type is `auto`.
pub fn is_deduced(node: Node) -> bool {
    node.field("type")
        .is_some_and(|written| written.is("placeholder_type_specifier"))
}
