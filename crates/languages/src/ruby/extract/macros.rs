//! The calls of Ruby's own that define methods, mix modules in or load files.

use sliver_model::{DefId, EdgeKind, ExprId, Kind, ModulePath, NOTHING, Space, UNKNOWN, shorten};
use sliver_resolve::{
    Side,
    global_key::{self, Relation},
};
use sliver_syntax::{Node, comments};

use super::{Extractor, Position, option, word, words};

/// The options of a macro can run on for many lines.
const MAX_SIGNATURE_CHARS: usize = 120;

impl<'t> Extractor<'t> {
    /// Says whether the call was one.
    pub(super) fn core_macro(&mut self, call: Node<'t>, name: &str) -> bool {
        let is_in_body = self.context.position == Position::Body;
        let is_in_class = is_in_body && self.context.this.is_known();
        match name {
            "require" | "require_relative" | "autoload" => return self.require(call, name),
            "include" if is_in_body => self.mixins(call, Relation::Includes),
            "prepend" if is_in_body => self.mixins(call, Relation::Prepends),
            "extend" if is_in_body => self.mixins(call, Relation::Extends),
            _ if !is_in_class => return false,
            "attr" | "attr_reader" | "attr_writer" | "attr_accessor" => self.accessors(call, name),
            "define_method" => return self.defined_method(call),
            "alias_method" => match words(call)[..] {
                [alias, original] => self.alias(alias, original),
                _ => return false,
            },
            "module_function" => self.module_functions(call),
            "private" | "protected" | "public" | "private_class_method" => self.visibility(call),
            "delegate" | "def_delegator" | "def_delegators" => self.delegation(call, name),
            _ => return false,
        }
        true
    }

    fn require(&mut self, call: Node<'t>, name: &str) -> bool {
        let Some(written) = call.items("arguments").last().and_then(word) else {
            return false;
        };
        let module = self.out.module(match name {
            "require_relative" => ModulePath::File(written.into()),
            _ => ModulePath::Written(written.into()),
        });
        let span = self.out.span_of(written).unwrap_or(call.span());
        self.out.site(EdgeKind::Imports, module, span);
        true
    }

    fn accessors(&mut self, call: Node<'t>, form: &str) {
        let side = self.context.defines_on;
        let this = self.self_on(side);
        self.arguments(call);
        for name in words(call) {
            let (variable, setter) = (format!("@{name}"), format!("{name}="));
            let methods = match form {
                "attr_writer" => vec![setter.as_str()],
                "attr_accessor" => vec![name, &setter],
                _ => vec![name],
            };
            if let Some(path) = self.context.path()
                && methods.contains(&setter.as_str())
            {
                // Anyone may set it to anything.
                self.list(&global_key::member(path, side, &variable), UNKNOWN);
            }
            let value = self.out.member(this, &variable, Space::VALUE);
            self.attribute(call, name, &methods, value);
        }
    }

    /// Defines a field that these methods stand for.
    pub(super) fn attribute(
        &mut self,
        call: Node<'t>,
        name: &'t str,
        methods: &[&str],
        value: ExprId,
    ) -> DefId {
        let def = self.generate(call, name, Kind::Field);
        self.out.def(def).value = self.giving(value);
        for method in methods {
            self.list_definition(def, method, self.context.defines_on);
        }
        def
    }

    /// Defines what a macro makes of one of its arguments.
    pub(super) fn generate(&mut self, call: Node<'t>, name: &'t str, kind: Kind) -> DefId {
        let def = self.define_unnumbered(name, kind, call);
        self.generated.push(def);
        let is_one_of_several = call.items("arguments").filter_map(word).nth(1).is_some();
        let signature = if kind == Kind::Method || is_one_of_several {
            format!("{} :{name}", call.field_text("method"))
        } else {
            shorten(&comments::signature(call.text()), MAX_SIGNATURE_CHARS)
        };
        self.out.def(def).signature = signature;
        def
    }

    fn defined_method(&mut self, call: Node<'t>) -> bool {
        let name = call.items("arguments").next().and_then(word);
        let (Some(name), Some(block)) = (name, call.field("block")) else {
            return false;
        };
        self.method_of_block(call, name, self.context.defines_on, block);
        true
    }

    /// Makes a method of a block or a lambda.
    pub(super) fn method_of_block(
        &mut self,
        call: Node<'t>,
        name: &'t str,
        side: Side,
        code: Node<'t>,
    ) -> DefId {
        let def = self.generate(call, name, Kind::Method);
        let parameters = code.field("parameters");
        let mut body = code.field("body");
        if code.is("lambda") {
            body = body.and_then(|block| block.field("body"));
        }
        if let Some(parameters) = parameters {
            let head = call.text_between(call.start(), parameters.end());
            self.out.def(def).signature = comments::signature(head);
        }
        self.in_closure(|this| this.method_body(def, name, side, parameters, body));
        def
    }

    pub(super) fn alias_statement(&mut self, node: Node<'t>) -> ExprId {
        let name = |field| node.field_text(field).trim_start_matches(':');
        self.alias(name("name"), name("alias"));
        NOTHING
    }

    /// A call of an alias is one of the original.
    fn alias(&mut self, alias: &'t str, original: &'t str) {
        let side = self.context.defines_on;
        let mut meaning = self.method_named(original, side);
        // The original may be defined anew below, which leaves the alias as it is.
        let key = global_key::member(self.context.path().unwrap_or_default(), side, original);
        if let Some(earlier) = self.lately_listed(&key) {
            meaning = earlier;
        }
        self.list_method(alias, side, meaning);
    }

    /// One of the holder's methods, as a symbol names it.
    pub(super) fn method_named(&mut self, name: &'t str, side: Side) -> ExprId {
        let this = self.self_on(side);
        let method = self.out.member(this, name, Space::METHOD);
        if let Some(span) = self.out.span_of(name) {
            self.out.site(EdgeKind::References, method, span);
        }
        method
    }

    fn module_functions(&mut self, call: Node<'t>) {
        for name in words(call) {
            let method = self.method_named(name, Side::Instance);
            self.list_method(name, Side::Static, method);
        }
        let earlier = std::mem::replace(&mut self.context.defines_on_both, true);
        self.arguments(call);
        self.context.defines_on_both = earlier;
    }

    fn visibility(&mut self, call: Node<'t>) {
        let side = match call.field_text("method") {
            "private_class_method" => Side::Static,
            _ => self.context.defines_on,
        };
        for name in words(call) {
            self.method_named(name, side);
        }
        self.arguments(call);
    }

    /// A call of a delegated method is one of the method that it is passed on to.
    fn delegation(&mut self, call: Node<'t>, form: &str) {
        self.arguments(call);
        let mut names = words(call);
        let target = match option(call, "to") {
            Some(to) => word(to),
            None if names.is_empty() => None,
            None => Some(names.remove(0)),
        };
        let side = self.context.defines_on;
        let this = self.self_on(side);
        let object = match target {
            Some("class") => self.self_on(Side::Static),
            Some(name) if name.starts_with('@') => self.out.member(this, name, Space::VALUE),
            Some(name) => self.call_by_symbol(this, name),
            None => UNKNOWN,
        };
        let prefix = option(call, "prefix").and_then(|prefix| word(prefix).or(target));
        let renamed = if form == "def_delegator" && names.len() == 2 {
            names.pop()
        } else {
            None
        };
        for name in names {
            self.call_by_symbol(object, name);
            let method = self.out.member(object, name, Space::METHOD);
            let own_name = match prefix {
                Some(prefix) => format!("{prefix}_{name}"),
                None => renamed.unwrap_or(name).to_owned(),
            };
            self.list_method(&own_name, side, method);
        }
    }
}
