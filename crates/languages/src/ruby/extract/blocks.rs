//! Blocks and lambdas: what their parameters get, and what `self` is in them.

use sliver_model::{ExprId, NOTHING, UNKNOWN};
use sliver_resolve::Side;
use sliver_syntax::Node;

use super::{Context, Extractor, Position, calls::Receiver, word};
use crate::ruby::yielded;

/// They pass their receiver to the block.
const YIELD_RECEIVER: &[&str] = &["tap", "then", "yield_self"];

impl<'t> Extractor<'t> {
    /// Reads the block of a call, and gives its value if there is one.
    pub(super) fn block_of_call(
        &mut self,
        node: Node<'t>,
        receiver: Receiver,
        name: &str,
        call: ExprId,
    ) -> Option<ExprId> {
        let Some(block) = node.field("block") else {
            // `map(&:name)`
            let passed = node.field("arguments")?.child("block_argument")?;
            let method = word(passed.first()?)?;
            let item = self.given_to_block(receiver, name, 0);
            return Some(self.call_by_symbol(item, method));
        };
        let count = block.items("parameters").count().max(1);
        let given: Vec<_> = (0..count)
            .map(|position| self.given_to_block(receiver, name, position))
            .collect();
        let mut context = self.context_of_block(receiver);
        context.outer_call = call;
        match (name, receiver) {
            ("instance_eval" | "instance_exec", Receiver::Written(object)) => {
                context.other_selves.push(object);
            }
            ("class_eval" | "module_eval" | "class_exec", Receiver::Written(class)) => {
                return Some(self.reopening(node, block, class));
            }
            _ => {}
        }
        Some(self.within(context, |this| this.block_body(block, &given)))
    }

    /// `Cart.class_eval do … end`
    fn reopening(&mut self, call: Node<'t>, block: Node<'t>, class: ExprId) -> ExprId {
        let instance = self.out.instance(class);
        let read = |this: &mut Self| this.block_body(block, &[]);
        match call
            .field("receiver")
            .and_then(|named| self.reopened(named, class))
        {
            Some(context) => self.within(context, read),
            None => self.nameless_class(instance, read),
        };
        UNKNOWN
    }

    fn given_to_block(&mut self, receiver: Receiver, method: &str, position: usize) -> ExprId {
        let value = match receiver {
            Receiver::Written(UNKNOWN) => UNKNOWN,
            Receiver::Written(object) if YIELD_RECEIVER.contains(&method) => object,
            _ => self.callee(receiver, &yielded(method, position)),
        };
        self.out.inferred([value])
    }

    /// A constructor that takes a block often runs it on the new object.
    pub(super) fn block_of_construction(&mut self, node: Node<'t>, instance: ExprId) {
        let Some(block) = node.field("block") else {
            return;
        };
        let mut context = self.context_of_block(Receiver::Written(instance));
        if block.field("parameters").is_none() {
            context.other_selves.push(instance);
        }
        let given = self.given_to_block(Receiver::Written(instance), "initialize", 0);
        self.within(context, |this| this.block_body(block, &[given]));
    }

    /// What a class hands to one of its own methods is mostly run on its instances later.
    pub(super) fn context_of_block(&mut self, receiver: Receiver) -> Context<'t> {
        let mut context = self.context.clone();
        if context.position != Position::Body {
            return context;
        }
        if context.path().is_none() {
            context.position = Position::Block;
        } else if matches!(receiver, Receiver::Implicit) {
            context.position = Position::Block;
            context.runs_on = Side::Instance;
            context.other_selves.push(self.self_on(Side::Static));
        }
        context
    }

    pub(super) fn lambda(&mut self, node: Node<'t>) -> ExprId {
        let holder = node.parent();
        let is_argument = holder.is("argument_list") || holder.is("pair");
        let context = self.context_of_block(if is_argument {
            Receiver::Implicit
        } else {
            Receiver::Written(UNKNOWN)
        });
        let returned = self.frame.returns.len();
        self.within(context, |this| {
            this.in_closure(|this| {
                this.parameters(node.field("parameters"), &[]);
                let block = node.field("body");
                block.map_or(NOTHING, |block| this.field_value(block, "body"))
            })
        });
        self.frame.returns.truncate(returned);
        self.standard("Proc")
    }

    pub(super) fn block_body(&mut self, block: Node<'t>, given: &[ExprId]) -> ExprId {
        self.in_closure(|this| {
            let parameters = block.field("parameters");
            if let (None, Some(&first)) = (parameters, given.first())
                && block.is("block")
            {
                this.declare("it", first);
                this.declare("_1", first);
            }
            this.parameters(parameters, given);
            this.field_value(block, "body")
        })
    }
}
