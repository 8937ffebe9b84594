//! Classes, interfaces, enums and objects, with their constructors.

use sliver_model::{
    DefId, EdgeKind, Expr, ExprId, Kind, OBJECT_OF_CLASS, PRIMARY_CONSTRUCTOR, Param, Signature,
    Space, UNKNOWN,
};
use sliver_syntax::{Nesting, Node, ScopeKind};

use super::{
    Extractor, Holder,
    definitions::{Declared, Rank, UNNAMED, is_member},
    functions::add_parameter,
    has_modifier, initializer_of, name_in,
    types::required,
};

impl Extractor {
    /// Reads any declaration of a class, or an object literal, and gives an instance.
    pub(super) fn class(&mut self, node: Node) -> ExprId {
        let class = self.define_class(node);
        let outer_receivers = self.receivers.clone();
        if is_member(node) && !has_modifier(node, "inner") {
            self.receivers.keep_only_classes(&mut self.out);
        }
        let holder = self.inside(class, node, |this| this.class_parts(class, node));
        self.receivers = outer_receivers;

        let Holder {
            instance,
            mut record,
            published,
            ..
        } = holder;
        if node.is("object_declaration") || node.is("companion_object") {
            record.push(OBJECT_OF_CLASS, Space::VALUE, instance);
        }
        if node.is("object_declaration") {
            record.push("INSTANCE", Space::VALUE, instance);
        }
        if node.is("companion_object") {
            let mut outer = std::mem::take(&mut self.holder.record);
            outer.push(OBJECT_OF_CLASS, Space::VALUE, instance);
            self.publish(&published, &mut outer);
            self.holder.record = outer;
        }
        self.out.def(class).value = self.out.record(record);
        instance
    }

    fn define_class(&mut self, node: Node) -> DefId {
        let kind = if node.has("interface") {
            Kind::Interface
        } else if node.has("enum") {
            Kind::Enum
        } else {
            Kind::Class
        };
        let name = node.child("type_identifier").map(Node::text);
        let mut declared = Declared {
            node,
            name: name.unwrap_or("Companion"),
            kind,
            space: Space::TYPE,
            body: body_of(node),
            rank: Rank::Last,
        };
        match node.kind() {
            "companion_object" => {}
            "object_literal" => (declared.name, declared.space) = ("anonymous", UNNAMED),
            _ => {
                declared.rank = Rank::InOrder;
                return self.define(declared);
            }
        }
        self.define_unnamed(declared)
    }

    fn class_parts(&mut self, class: DefId, node: Node) -> Holder {
        let type_params = self.type_params(node);
        self.out.def(class).type_params = type_params.clone();
        let named = self.out.shared(Expr::Def(class));
        let instance = self.out.shared(Expr::Type(named, type_params));
        let supertypes = self.supertypes(class, node);

        let holder = Holder {
            class: Some(class),
            instance,
            ..Holder::default()
        };
        let outer = std::mem::replace(&mut self.holder, holder);
        let label = self.out.interface.def(class).name.clone();
        if !node.is("object_literal") {
            self.receivers.push_class(named, &mut self.out);
        }
        self.out.enter(ScopeKind::ClassBody);
        self.out.open(instance);
        self.primary_constructor(node);
        // There is no instance yet, while the arguments for the base are worked out.
        self.initialize_supertypes(&supertypes);
        self.receivers.push(instance, &label, &mut self.out);
        if let Some(body) = body_of(node) {
            self.members(body);
        }
        self.out.leave();
        std::mem::replace(&mut self.holder, outer)
    }

    fn primary_constructor(&mut self, class: Node) {
        let mut signature = Signature::default();
        let mut properties = Vec::new();
        if let Some(constructor) = class.child("primary_constructor") {
            for node in constructor.children() {
                if !node.is("class_parameter") {
                    self.visit(node);
                    continue;
                }
                let param = self.class_parameter(node, &mut properties);
                add_parameter(&mut signature, param, class_modifiers(node));
            }
        } else if !class.has("class")
            || body_of(class).is_some_and(|it| it.has("secondary_constructor"))
        {
            return;
        }
        if has_modifier(class, "data") {
            self.add_data_members(&signature, &properties);
        }
        let constructor = self.out.function(signature);
        self.holder
            .record
            .push(PRIMARY_CONSTRUCTOR, Space::METHOD, constructor);
    }

    fn class_parameter(&mut self, node: Node, properties: &mut Vec<ExprId>) -> Param {
        let name = name_in(node);
        let property = node
            .has("binding_pattern_kind")
            .then(|| self.define_constructor_property(node));
        let outer = self.out.owner;
        self.out.owner = property.or(outer);
        let written = self.type_in(node);
        let default = initializer_of(node);
        self.optional_value(default, written);
        self.out.owner = outer;

        let held = self.held_by_parameter(written, class_modifiers(node));
        if let Some(property) = property {
            self.out.def(property).value = held;
            self.add_accessors(property, node);
            properties.push(held);
        }
        // Until there is an instance, the name of a property is found through this.
        match property {
            Some(property) => {
                self.out.bind_def(property);
            }
            None => {
                self.optional_value(class_modifiers(node), UNKNOWN);
                self.declare(name, held);
            }
        }
        Param {
            is_optional: default.is_some(),
            ..required(name, written)
        }
    }

    fn define_constructor_property(&mut self, node: Node) -> DefId {
        self.define(Declared {
            node,
            name: node.child("simple_identifier").map_or("", Node::text),
            kind: if has_modifier(node, "override") {
                Kind::Property
            } else {
                Kind::Field
            },
            space: Space::VALUE.or(Space::LABEL),
            body: initializer_of(node).filter(|value| value.lines().count() > 1),
            rank: Rank::Last,
        })
    }

    /// `copy`, and the functions that destructuring calls.
    fn add_data_members(&mut self, constructor: &Signature, properties: &[ExprId]) {
        let mut copy = Signature {
            returns: self.holder.instance,
            ..constructor.clone()
        };
        for param in &mut copy.params {
            param.is_optional = true;
        }
        let copy = self.out.function(copy);
        self.holder.record.push("copy", Space::METHOD, copy);
        for (index, &returns) in properties.iter().enumerate() {
            let component = self.out.function(Signature {
                returns,
                ..Signature::default()
            });
            let name = format!("component{}", index + 1);
            self.holder.record.push(&name, Space::METHOD, component);
        }
    }

    pub(super) fn secondary_constructor(&mut self, node: Node) {
        let Some(parameters) = node.child("function_value_parameters") else {
            return;
        };
        let delegation = node.child("constructor_delegation_call");
        let def = self.define_unnamed(Declared {
            node,
            name: node.child("constructor").map_or("constructor", Node::text),
            kind: Kind::Constructor,
            space: UNNAMED,
            body: delegation.or(node.child("statements")),
            rank: Rank::Last,
        });
        let signature = self.inside(def, node, |this| {
            let mut signature = Signature::default();
            this.parameters(parameters, &mut signature);
            if let Some(delegation) = delegation {
                this.delegation(delegation);
            }
            this.optional_value(node.child("statements"), UNKNOWN);
            signature
        });
        self.out.def(def).value = self.out.function(signature);
    }

    /// `this(…)` or `super(…)`.
    fn delegation(&mut self, node: Node) {
        let Some(keyword) = node.tokens().next() else {
            return;
        };
        let callee = match self.holder.class {
            Some(class) if keyword.is("this") => self.out.shared(Expr::Def(class)),
            _ => self.out.add(Expr::Super(self.holder.instance)),
        };
        let call = self.construction(callee, node);
        self.out.site(EdgeKind::Calls, call, keyword.span());
    }

    pub(super) fn enum_entry(&mut self, node: Node) {
        let body = node.child("class_body");
        let def = self.define(Declared {
            node,
            name: node.child("simple_identifier").map_or("", Node::text),
            kind: Kind::Variant,
            space: Space::VALUE,
            body,
            rank: Rank::InOrder,
        });
        let instance = self.holder.instance;
        self.out.def(def).value = instance;
        self.owned_by(def, |this| {
            if let Some(class) = this.holder.class {
                let callee = this.out.shared(Expr::Def(class));
                this.construction(callee, node);
            }
            if let Some(body) = body {
                this.out.def(def).supertypes = vec![instance];
                // The entry has no record, and its accessors are not the enum's.
                let record = std::mem::take(&mut this.holder.record);
                this.members(body);
                this.holder.record = record;
            }
        });
    }
}

pub fn body_of<'t>(class: Node<'t>) -> Option<Node<'t>> {
    class.child("class_body").or(class.child("enum_class_body"))
}

fn class_modifiers<'t>(parameter: Node<'t>) -> Option<Node<'t>> {
    parameter.child("modifiers")
}
