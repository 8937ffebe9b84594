//! The members that Laravel makes of a class's methods: a model's relations, accessors and scopes,
//! and all that a facade passes on.

use sliver_model::{DefId, Expr, ExprId, Space, UNKNOWN};
use sliver_syntax::Node;

use super::{Extractor, classes::Class, functions::Function, names::last_name};
use crate::php::libraries::ELOQUENT;

/// Where an application keeps these by convention.
const MODELS: &str = "App.Models";
const FACTORIES: &str = "Database.Factories";
const USER_SOURCES: &[&str] = &["$request", "$this->auth", "Auth", "auth()", "request()"];

/// The classes of relations. A model's method that makes one has the same name in another case.
const RELATIONS: &[&str] = &[
    "BelongsTo",
    "BelongsToMany",
    "HasMany",
    "HasManyThrough",
    "HasOne",
    "HasOneThrough",
    "MorphedByMany",
    "MorphMany",
    "MorphOne",
    "MorphTo",
    "MorphToMany",
];

impl<'t> Extractor<'t> {
    pub(super) fn add_laravel_members(&mut self, def: DefId, node: Node<'t>, function: &Function) {
        // Only a subclass, or a trait for one, can be a model or a facade.
        let may_be_laravels = |class: &Class| class.is_trait || class.base.is_known();
        if !self.class.as_ref().is_some_and(may_be_laravels) {
            return;
        }
        let name = node.field_text("name");
        let written = last_name(node.field_text("return_type"));
        let returns = function.signature.returns;
        let attributes = &self.out.interface.def(def).attributes;
        if attributes.iter().any(|attribute| attribute.name == "Scope") {
            self.type_scope(def, function);
        } else if let Some(scope) = capitalized_after(name, "scope") {
            let query = self.query();
            let called = self.function_returning(query);
            self.add_accessor(&lower_first(scope), Space::METHOD, def, called);
        } else if let Some(inner) = name.strip_suffix("Attribute")
            && let Some(attribute) = capitalized_after(inner, "get")
        {
            self.add_accessor(&snake_case(attribute), Space::VALUE, def, returns);
        } else if written == "Attribute" && function.signature.params.is_empty() {
            self.add_accessor(&snake_case(name), Space::VALUE, def, UNKNOWN);
        } else if let Some(made) = self.relation_among(&function.returned) {
            let loaded = self.out.through(made, &["__loaded__"]);
            self.add_accessor(name, Space::VALUE, def, loaded);
        } else if is_relation(written) {
            let loaded = self.out.through(returns, &["__loaded__"]);
            self.add_accessor(name, Space::VALUE, def, loaded);
        } else if name == "getFacadeAccessor"
            && let [class] = function.returned[..]
            && !self.out.is_text(class)
        {
            let instance = self.out.instance(class);
            if let Some(facade) = &mut self.class {
                facade.magic.spreads.push(instance);
            }
        }
    }

    /// A model's factory is the class of its name, if there is one, with its own states.
    pub(super) fn note_factory(&mut self, has_factory: ExprId) {
        let Some(class) = &self.class else {
            return;
        };
        let name = format!("{}Factory", self.out.interface.def(class.def).name);
        let plain = self.in_namespace(ELOQUENT, "Factory", Space::TYPE);
        let plain = self.out.add(Expr::Type(plain, vec![self.this()]));
        let own = self.in_namespace(FACTORIES, &name, Space::TYPE);
        let own = self.out.add(Expr::Type(own, vec![plain]));
        let made = self.first_known(own, plain);
        let accessor = Expr::Accessor {
            field: self.out.member(has_factory, "factory", Space::METHOD),
            function: self.function_returning(made),
        };
        let factory = self.out.add(accessor);
        if let Some(class) = &mut self.class {
            class.factory = Some(factory);
        }
    }

    /// The result of `call`, which is taken for the usual model if it asks who is signed in. A
    /// setting may name another, so it stays partly unknown.
    pub(super) fn or_signed_in_user(&mut self, node: Node<'t>, call: ExprId) -> ExprId {
        let asked = node.field("object").or(node.field("scope"));
        if node.field_text("name") != "user"
            || !asked.is_some_and(|asked| USER_SOURCES.contains(&last_name(asked.text())))
        {
            return call;
        }
        let model = self.in_namespace(MODELS, "User", Space::TYPE);
        let user = self.out.instance(model);
        let guessed = self.out.inferred([user, UNKNOWN]);
        self.first_known(call, guessed)
    }

    fn add_accessor(&mut self, name: &str, space: Space, method: DefId, function: ExprId) {
        let field = self.out.shared(Expr::Def(method));
        let accessor = self.out.add(Expr::Accessor { field, function });
        self.add_magic(name, space, accessor);
    }

    /// A call of a scope gives the query, whatever the method itself returns.
    fn type_scope(&mut self, def: DefId, function: &Function) {
        let mut signature = function.signature.clone();
        signature.returns = self.query();
        // Callers do not pass the query.
        if !signature.params.is_empty() {
            signature.params.remove(0);
        }
        self.out.def(def).value = self.out.function(signature);
    }

    fn query(&mut self) -> ExprId {
        let builder = self.in_namespace(ELOQUENT, "Builder", Space::TYPE);
        self.out.add(Expr::Type(builder, vec![self.this()]))
    }

    /// The `$this->hasMany(…)` or its kin at the start of the first returned chain of calls.
    fn relation_among(&self, returned: &[ExprId]) -> Option<ExprId> {
        let mut call = *returned.first()?;
        loop {
            let Expr::Call { callee, .. } = self.out.interface.expr(call) else {
                return None;
            };
            let Expr::Member(receiver, name, _) = self.out.interface.expr(*callee) else {
                return None;
            };
            if *receiver == self.this() {
                let makes_one = RELATIONS.iter().any(|one| one.eq_ignore_ascii_case(name));
                return makes_one.then_some(call);
            }
            call = *receiver;
        }
    }
}

pub(super) fn is_relation(class: &str) -> bool {
    RELATIONS.contains(&class)
}

fn capitalized_after<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(prefix)?;
    rest.starts_with(|c: char| c.is_ascii_uppercase())
        .then_some(rest)
}

fn lower_first(name: &str) -> String {
    name[..1].to_ascii_lowercase() + &name[1..]
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
