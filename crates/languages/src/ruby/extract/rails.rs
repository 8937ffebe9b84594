//! The macros of Rails that define methods or name them: associations, scopes, callbacks, concerns.

use sliver_model::{Attribute, Expr, ExprId, Space, UNKNOWN};
use sliver_resolve::{
    Side,
    global_key::{self, Relation},
};
use sliver_syntax::Node;

use super::{Context, Extractor, Position, constants::is_constant, option, word, words, words_in};
use crate::ruby::{
    VIEW_HELPERS,
    inflection::{camelized, singular},
};

const CALLBACK_PREFIXES: &[&str] = &[
    "after_",
    "append_",
    "around_",
    "before_",
    "prepend_",
    "skip_after_",
    "skip_around_",
    "skip_before_",
];
/// The options of a macro whose symbols name methods.
const METHOD_OPTIONS: &[&str] = &["if", "unless", "with", "reject_if"];

impl<'t> Extractor<'t> {
    /// Says whether the call has been read, and needs no site.
    pub(super) fn rails_macro(&mut self, call: Node<'t>, name: &'t str) -> bool {
        if self.context.position != Position::Body || self.context.path().is_none() {
            return false;
        }
        match name {
            "belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many" => {
                self.association(call, name)
            }
            "scope" => self.scope(call),
            "included" | "prepended" | "class_methods" | "with_options" => {
                self.part_of_body(call, name)
            }
            _ => {
                self.named_methods(call, name);
                false
            }
        }
    }

    fn association(&mut self, call: Node<'t>, form: &str) -> bool {
        let Some(&name) = words(call).first() else {
            return false;
        };
        let setter = format!("{name}=");
        let mut methods = vec![name.to_owned(), setter];
        let has_many = form.ends_with("many");
        if !has_many {
            for made in ["build_{}", "create_{}", "create_{}!", "reload_{}"] {
                methods.push(made.replace("{}", name));
            }
        }
        let methods: Vec<_> = methods.iter().map(String::as_str).collect();
        let def = self.attribute(call, name, &methods, UNKNOWN);
        let outer = self.out.own(def);
        let model = self.associated_model(call, name, has_many);
        if let Some(through) = option(call, "through").and_then(word) {
            self.method_named(through, Side::Instance);
        }
        // Its scope is run on the other model.
        let context = Context {
            position: Position::Method,
            ..Context::inside(self.context.holder.clone(), model)
        };
        self.within(context, |this| this.arguments(call));
        let mut value = if has_many {
            self.relation_of(model)
        } else {
            model
        };
        if let Some(extension) = call.field("block") {
            value = self.nameless_class(value, |this| this.block_body(extension, &[]));
        }
        self.out.owner = outer;
        self.out.def(def).value = self.giving(value);
        true
    }

    fn associated_model(&mut self, call: Node<'t>, name: &str, has_many: bool) -> ExprId {
        if option(call, "polymorphic").is_some() {
            return UNKNOWN;
        }
        if let Some(written) = option(call, "class_name").or(option(call, "source_type")) {
            return self.instance_named(word(written).unwrap_or_default(), written.line());
        }
        let name = option(call, "source").and_then(word).unwrap_or(name);
        let class = if has_many {
            camelized(&singular(name))
        } else {
            camelized(name)
        };
        self.instance_named(&class, call.line())
    }

    fn relation_of(&mut self, model: ExprId) -> ExprId {
        let library = self.listed("ActiveRecord", Space::TYPE);
        let relation = Expr::Member(library, "Relation".into(), Space::TYPE);
        let relation = self.out.shared(relation);
        self.out.add(Expr::Type(relation, vec![model]))
    }

    fn scope(&mut self, call: Node<'t>) -> bool {
        let mut arguments = call.items("arguments");
        let (Some(name), Some(code)) = (arguments.next().and_then(word), arguments.next()) else {
            return false;
        };
        // `lambda { … }` is a call with a block.
        let code = match code.field("block") {
            Some(block) => block,
            None if code.is("lambda") => code,
            None => return false,
        };
        let def = self.method_of_block(call, name, Side::Static, code);
        let relation = self.relation_of(self.context.this);
        let function = self.out.def(def).value;
        if let Expr::Function(signature) = &mut self.out.interface.exprs[function.index()] {
            signature.returns = relation;
        }
        true
    }

    /// A block that holds what the body of a class would.
    fn part_of_body(&mut self, call: Node<'t>, form: &str) -> bool {
        let Some(block) = call.field("block") else {
            return false;
        };
        self.arguments(call);
        self.named_methods(call, form);
        let mut context = self.context.clone();
        context.is_for_includer |= form != "with_options";
        if form == "class_methods" {
            context.defines_on = Side::Static;
        }
        self.within(context, |this| this.block_body(block, &[]));
        true
    }

    /// Makes sites of the symbols by which a macro names methods.
    fn named_methods(&mut self, call: Node<'t>, form: &str) {
        let this = self.context.this;
        let mut prefixes = CALLBACK_PREFIXES.iter();
        if form == "validate" || prefixes.any(|prefix| form.starts_with(prefix)) {
            self.callback(call, form);
        } else if form == "helper_method" {
            for name in words(call) {
                let method = self.method_named(name, Side::Instance);
                self.list(
                    &global_key::member(VIEW_HELPERS, Side::Instance, name),
                    method,
                );
            }
        } else if form == "helper" {
            for module in call.items("arguments").filter(|&item| is_constant(item)) {
                let mixin = self.instance_named(module.text(), module.line());
                self.list(
                    &global_key::relation(VIEW_HELPERS, Relation::Includes),
                    mixin,
                );
            }
        }
        for name in METHOD_OPTIONS.iter().filter_map(|name| option(call, name)) {
            let names_method = !name.is("string") && form != "protect_from_forgery";
            for method in words_in(name).into_iter().filter(|_| names_method) {
                self.call_by_symbol(this, method);
            }
        }
    }

    /// The class keeps it as an attribute, from which rules tell when it runs.
    fn callback(&mut self, call: Node<'t>, form: &str) {
        let mut args = Vec::new();
        for name in words(call) {
            if form.starts_with("skip_") {
                self.method_named(name, Side::Instance);
            } else {
                self.call_by_symbol(self.context.this, name);
            }
            args.push(self.out.literal(name, UNKNOWN));
        }
        for label in ["only", "except", "on"] {
            if let Some(written) = option(call, label) {
                let items = words_in(written).into_iter();
                let items = items.map(|item| self.out.literal(item, UNKNOWN)).collect();
                let list = self.out.listed(items, UNKNOWN);
                args.push(self.out.labelled(label, list));
            }
        }
        if let Some(class) = self.out.owner {
            self.out.def(class).attributes.push(Attribute {
                name: form.into(),
                target: UNKNOWN,
                args,
            });
        }
    }
}
