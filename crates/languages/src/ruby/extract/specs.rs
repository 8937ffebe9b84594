//! The tests of RSpec and minitest, with their helpers and the factories of FactoryBot.

use sliver_model::{DefId, Expr, ExprId, Kind, Space};
use sliver_resolve::{
    Side,
    global_key::{self, Relation},
};
use sliver_syntax::{Node, ScopeKind};

use super::{
    Context, Extractor, Holder, Position, calls::Receiver, constants::is_constant, option, word,
};
use crate::ruby::{EXAMPLE_HELPERS, inflection::camelized};

/// The owner of the factories, each of which stands for what it makes.
const FACTORIES: &str = "$factories";
const GROUPS: &[&str] = &[
    "context",
    "describe",
    "feature",
    "shared_context",
    "shared_examples",
    "shared_examples_for",
];
const EXAMPLES: &[&str] = &["it", "scenario", "specify", "test"];

impl<'t> Extractor<'t> {
    /// Says whether the call has been read, and needs no site.
    pub(super) fn test_macro(&mut self, call: Node<'t>, name: &str) -> bool {
        let receiver = call.field_text("receiver");
        if receiver == "config" && name == "include" {
            self.example_helpers(call);
        }
        if name == "factory" && receiver.is_empty() {
            self.factory(call);
        }
        let Some(block) = call.field("block") else {
            return false;
        };
        if !matches!(receiver, "" | "RSpec") || self.context.method.is_some() {
            return false;
        }
        let is_in_group = self.context.holder == Holder::Nameless;
        // Many a DSL has a `context` or a `feature`.
        let is_surely_group = name == "describe" || name.starts_with("shared_");
        if GROUPS.contains(&name) && (is_surely_group || is_in_group || receiver == "RSpec") {
            self.group(call, block);
        } else if EXAMPLES.contains(&name) {
            self.example(call, block);
        } else if matches!(name, "let" | "let!" | "subject" | "subject!") && is_in_group {
            self.memoized(call, block);
        } else {
            return false;
        }
        true
    }

    fn group(&mut self, call: Node<'t>, block: Node<'t>) {
        self.note_tests();
        let described = self.arguments(call).first().copied();
        let is_class = call.items("arguments").next().is_some_and(is_constant);
        let context = Context {
            runs_on: Side::Instance,
            other_selves: self.context.other_selves.clone(),
            ..Context::inside(Holder::Nameless, self.context.this)
        };
        self.in_nameless(context, |this| {
            if let Some(class) = described.filter(|_| is_class) {
                let instance = this.out.instance(class);
                this.helper("described_class", class);
                this.helper("subject", instance);
            }
            this.block_body(block, &[])
        });
    }

    fn example(&mut self, call: Node<'t>, block: Node<'t>) {
        self.note_tests();
        self.arguments(call);
        let context = Context {
            position: Position::Method,
            runs_on: Side::Instance,
            ..self.context.clone()
        };
        self.out.enter(ScopeKind::Hoisted);
        self.within(context, |this| this.block_body(block, &[]));
        self.out.leave();
    }

    fn note_tests(&mut self) {
        self.out.has_tests = true;
        if let Some(class) = self.out.owner
            && self.out.def(class).kind == Kind::Class
        {
            self.out.def(class).is_test = true;
        }
    }

    /// `let(:cart) { … }`
    fn memoized(&mut self, call: Node<'t>, block: Node<'t>) {
        let context = self.context_of_block(Receiver::Implicit);
        let value = self.within(context, |this| this.block_body(block, &[]));
        if let Some(name) = call.items("arguments").next().and_then(word) {
            self.out.explain(name);
            self.helper(name, value);
        }
        if call.field_text("method").starts_with("subject") {
            self.helper("subject", value);
        }
    }

    /// Gives the group a method that is no symbol, and is called as a variable is read.
    fn helper(&mut self, name: &str, value: ExprId) {
        let value = self.out.inferred([value]);
        let function = self.giving(value);
        let variable = self.out.add(Expr::Local(function));
        self.out.bind(name, Space::METHOD, variable);
    }

    /// Minitest runs the methods of a test case whose names start with `test_`.
    pub(super) fn mark_if_test(&mut self, method: DefId) {
        let Some(class) = self.out.def(method).parent else {
            return;
        };
        let is_case = self.context.has_superclass && self.out.def(class).signature.contains("Test");
        if is_case && self.out.def(method).name.starts_with("test_") {
            self.out.def(method).is_test = true;
            self.out.def(class).is_test = true;
        }
    }

    /// `config.include Helpers`
    fn example_helpers(&mut self, call: Node<'t>) {
        if let Some(module) = call
            .items("arguments")
            .next()
            .filter(|&item| is_constant(item))
        {
            let path = global_key::constant("", module.text().trim_start_matches(':'));
            let named = self.listed(&path, Space::TYPE);
            let mixin = self.out.instance(named);
            self.list(
                &global_key::relation(EXAMPLE_HELPERS, Relation::Includes),
                mixin,
            );
        }
    }

    fn factory(&mut self, call: Node<'t>) {
        let Some(name) = call.items("arguments").next().and_then(word) else {
            return;
        };
        // The call, its block and the block's body.
        let outer = call.parent().parent().parent();
        let mut parent = option(call, "parent").and_then(word);
        if parent.is_none() && outer.field_text("method") == "factory" {
            parent = outer.items("arguments").next().and_then(word);
        }
        let made = match (option(call, "class"), parent) {
            (Some(class), _) => {
                self.instance_named(word(class).unwrap_or(class.text()), class.line())
            }
            (None, Some(parent)) => self.member_of_set(FACTORIES, parent, Space::METHOD),
            (None, None) => self.instance_named(&camelized(name), call.line()),
        };
        self.list(&global_key::member(FACTORIES, Side::Instance, name), made);
    }

    /// What `create(:story)` and its kin give.
    pub(super) fn made_by_factory(&mut self, call: Node<'t>) -> Option<ExprId> {
        let method = call.field_text("method");
        let strategy = method.trim_end_matches("_list");
        if !matches!(strategy, "create" | "build" | "build_stubbed")
            || !matches!(call.field_text("receiver"), "" | "FactoryBot")
        {
            return None;
        }
        let name = call.items("arguments").next().and_then(word)?;
        let made = self.member_of_set(FACTORIES, name, Space::METHOD);
        let made = self.out.inferred([made]);
        if strategy == method {
            return Some(made);
        }
        Some(self.out.builtin("Array", vec![made]))
    }
}
