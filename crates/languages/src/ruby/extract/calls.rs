//! Calls: on a receiver, on `self`, of `new` and of `super`.

use sliver_model::{EdgeKind, Expr, ExprId, NOTHING, Space, Span, UNKNOWN};
use sliver_resolve::{Side, global_key::TOP_LEVEL_SELF};
use sliver_syntax::Node;

use super::{
    Extractor, Holder, Position,
    classes::made_kind,
    constants::{Ancestors, is_constant, last_name},
    word,
};
use crate::ruby::{VIEW_HELPERS, frameworks};

/// They call the method that their first argument names.
const SENDERS: &[&str] = &["send", "__send__", "public_send", "try", "try!"];
const GIVE_RECEIVER: &[&str] = &["clone", "dup", "freeze", "itself", "presence", "tap"];

/// What a method is looked up on.
#[derive(Clone, Copy)]
pub enum Receiver {
    Implicit,
    /// Likewise, for a name alone, which in a template may also be a variable.
    Bare,
    Written(ExprId),
}

impl<'t> Extractor<'t> {
    /// A variable, or else a call without arguments.
    pub(super) fn identifier(&mut self, node: Node<'t>) -> ExprId {
        let name = node.text();
        if let Some(value) = self.variables.get(name) {
            self.out.explain(name);
            return value;
        }
        match name {
            "new" if self.is_on_class() => self.construction(node, Receiver::Implicit),
            "module_function" => {
                self.context.defines_on_both = true;
                NOTHING
            }
            "private" | "protected" | "public" => {
                self.context.defines_on_both = false;
                NOTHING
            }
            "raise" => NOTHING,
            _ => self.plain_call(Receiver::Bare, name, node.span(), Vec::new()),
        }
    }

    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let method = node.field("method");
        let name = method.map_or("call", Node::text);
        if name == "super" {
            return self.super_call(node);
        }
        if let Some(value) = self.special_call(node, name) {
            return value;
        }
        let receiver = match node.field("receiver") {
            Some(class) if name == "new" && is_constant(class) => {
                Receiver::Written(self.constant(class, Ancestors::Searched))
            }
            Some(written) => Receiver::Written(self.value(written)),
            None => Receiver::Implicit,
        };
        if name == "new" && (node.field("receiver").is_some() || self.is_on_class()) {
            return self.construction(node, receiver);
        }
        let mut args = self.arguments(node);
        let mut called = (name, method.map_or(Span::implied(node.line()), Node::span));
        if SENDERS.contains(&name)
            && let Some(sent) = node.items("arguments").next().and_then(word)
            && let Some(span) = self.out.span_of(sent)
        {
            called = (sent, span);
            args.remove(0);
        }
        let call = self.plain_call(receiver, called.0, called.1, args);
        if frameworks::is_routing_word(name) && self.context.outer_call.is_known() {
            self.out.assignment(call, self.context.outer_call);
        }
        let block = self.block_of_call(node, receiver, name, call);
        self.result(node, receiver, call, block)
    }

    /// A call that defines or loads something.
    fn special_call(&mut self, node: Node<'t>, name: &'t str) -> Option<ExprId> {
        if made_kind(node).is_some() {
            let base = self.arguments(node).first().copied();
            let base = base.map_or(UNKNOWN, |base| self.out.instance(base));
            let block = node.field("block");
            let instance = self.nameless_class(base, |this| {
                block.map_or(NOTHING, |block| this.block_body(block, &[]))
            });
            return Some(self.out.add(Expr::ClassOf(instance)));
        }
        let is_handled = self.test_macro(node, name)
            || self.mixins_from_outside(node, name)
            || node.field("receiver").is_none()
                && (self.core_macro(node, name) || self.rails_macro(node, name));
        is_handled.then_some(NOTHING)
    }

    /// What a call gives, for the methods that do the same on any receiver.
    fn result(
        &mut self,
        node: Node<'t>,
        receiver: Receiver,
        call: ExprId,
        block: Option<ExprId>,
    ) -> ExprId {
        let name = node.field_text("method");
        if let Some(made) = self.made_by_factory(node) {
            return self.first_found(vec![made, call]);
        }
        let this = match receiver {
            Receiver::Written(value) => value,
            _ => self.own_self(),
        };
        match (name, block) {
            ("raise" | "fail", _) => NOTHING,
            ("class", _) if node.field_text("receiver") == "self" => self.self_on(Side::Static),
            ("map" | "collect" | "filter_map", Some(item)) => self.out.builtin("Array", vec![item]),
            ("then" | "yield_self" | "transaction" | "synchronize", Some(value)) => value,
            _ if GIVE_RECEIVER.contains(&name) => this,
            _ => call,
        }
    }

    pub(super) fn arguments(&mut self, call: Node<'t>) -> Vec<ExprId> {
        let mut args = Vec::new();
        for argument in call.items("arguments") {
            let value = self.value(argument);
            match argument.kind() {
                "block_argument" | "heredoc_body" => {}
                "splat_argument" | "hash_splat_argument" | "forward_argument" => {
                    args.push(self.out.spread(UNKNOWN));
                }
                _ => args.push(value),
            }
        }
        args
    }

    pub(super) fn plain_call(
        &mut self,
        receiver: Receiver,
        name: &str,
        span: Span,
        args: Vec<ExprId>,
    ) -> ExprId {
        let callee = self.callee(receiver, name);
        let call = self.out.add(Expr::Call {
            callee,
            args,
            type_args: Vec::new(),
        });
        self.out.site(EdgeKind::Calls, call, span)
    }

    /// A call of the method that a symbol names, with arguments that are not written.
    pub(super) fn call_by_symbol(&mut self, receiver: ExprId, name: &'t str) -> ExprId {
        let Some(span) = self.out.span_of(name) else {
            return UNKNOWN;
        };
        let args = vec![self.out.spread(UNKNOWN)];
        self.plain_call(Receiver::Written(receiver), name, span, args)
    }

    /// The result of a call that is no site.
    pub(super) fn result_of(&mut self, receiver: ExprId, name: &str) -> ExprId {
        if !receiver.is_known() {
            return UNKNOWN;
        }
        let callee = self.out.member(receiver, name, Space::METHOD);
        self.out.call(callee)
    }

    pub(super) fn callee(&mut self, receiver: Receiver, name: &str) -> ExprId {
        if let Receiver::Written(value) = receiver {
            return self.out.member(value, name, Space::METHOD);
        }
        let this = self.own_self();
        let own = self.out.member(this, name, Space::METHOD);
        let mut meanings = Vec::new();
        if this.is_known() {
            meanings.push(own);
        }
        meanings.push(self.out.name_at(name, Space::METHOD, 0));
        for other in self.context.other_selves.clone().into_iter().rev() {
            meanings.push(self.out.member(other, name, Space::METHOD));
        }
        if self.is_in_helper() {
            meanings.push(self.member_of_set(VIEW_HELPERS, name, Space::METHOD));
        }
        if !this.is_known() {
            let space = match receiver {
                Receiver::Bare => Space::METHOD.or(Space::VALUE),
                _ => Space::METHOD,
            };
            meanings.push(self.member_of_set(TOP_LEVEL_SELF, name, space));
        }
        // A library's base class would hide a function of the top level, unless it is a test case.
        let owner = self
            .nesting
            .last()
            .map(|opening| self.out.interface.def(opening.def));
        if !self.context.has_superclass || owner.is_some_and(|class| class.is_test) {
            meanings.push(self.member_of_set("", name, Space::METHOD));
        }
        // The last one tells what the site is called if none is found.
        meanings.push(own);
        self.first_found(meanings)
    }

    /// `object.name = value`
    pub(super) fn setter_call(&mut self, target: Node<'t>, value: ExprId) {
        let receiver = Receiver::Written(self.field_value(target, "receiver"));
        if let Some(name) = target.field("method") {
            let setter = format!("{}=", name.text());
            self.plain_call(receiver, &setter, name.span(), vec![value]);
        }
    }

    /// `object.name += value`. Gives what is read.
    pub(super) fn getter_and_setter_call(&mut self, target: Node<'t>) -> ExprId {
        let receiver = Receiver::Written(self.field_value(target, "receiver"));
        let Some(name) = target.field("method") else {
            return UNKNOWN;
        };
        self.plain_call(
            receiver,
            &format!("{}=", name.text()),
            name.span(),
            vec![UNKNOWN],
        );
        self.plain_call(receiver, name.text(), name.span(), Vec::new())
    }

    fn is_on_class(&self) -> bool {
        let is_nameless_body =
            self.context.holder == Holder::Nameless && self.context.position != Position::Method;
        self.context.runs_on == Side::Static && self.context.this.is_known() && !is_nameless_body
    }

    /// A call of `new`. Its site is the name of the class.
    fn construction(&mut self, node: Node<'t>, receiver: Receiver) -> ExprId {
        let class = match receiver {
            Receiver::Written(class) => class,
            _ => self.own_self(),
        };
        let args = self.arguments(node);
        let new = |callee| Expr::New {
            callee,
            args: args.clone(),
            type_args: Vec::new(),
        };
        let mut instance = self.out.add(new(class));
        match node.field("receiver") {
            Some(named) if is_constant(named) => {
                self.out
                    .site(EdgeKind::Calls, instance, last_name(named).span());
            }
            Some(other) if !matches!(other.text(), "self" | "self.class") => {
                // A relation makes an instance of its model.
                let built = self.result_of(class, "build");
                instance = self.first_found(vec![instance, built]);
            }
            _ => {
                if let Some(holder) = self.nesting.last().map(|opening| opening.def) {
                    let named = self.out.shared(Expr::Def(holder));
                    let own = self.out.add(new(named));
                    self.out
                        .site(EdgeKind::Calls, own, Span::implied(node.line()));
                }
            }
        }
        self.block_of_construction(node, instance);
        instance
    }

    pub(super) fn super_call(&mut self, node: Node<'t>) -> ExprId {
        let mut args = self.arguments(node);
        if node.field("arguments").is_none() {
            args.push(self.out.spread(UNKNOWN));
        }
        if let Some(block) = node.field("block") {
            self.block_body(block, &[]);
        }
        let Some(name) = self.context.method else {
            return UNKNOWN;
        };
        if self.context.path().is_none() {
            return UNKNOWN;
        }
        let this = self.own_self();
        let above = Receiver::Written(self.out.shared(Expr::Super(this)));
        self.plain_call(above, name, Span::implied(node.line()), args)
    }
}
