//! `impl` blocks, which attach members and a trait to a type that may be in another file.

use sliver_model::{Attachment, DefId, EdgeKind, Expr, ExprId, Space, Span};
use sliver_syntax::{Nesting, Node, ScopeKind};

use super::{Extractor, generics::first_bound, types::head_name};

impl Extractor {
    pub(super) fn impl_block(&mut self, node: Node) {
        let Some(written) = node.field("type") else {
            return;
        };
        self.visit_attributes(node);
        self.out.enter(ScopeKind::Block);
        self.type_params(node);
        let mut owner = self.type_of(written);
        let mut owner_name = head_name(written);
        // `impl<T: Bound> Trait for T` adds to whatever has that bound.
        if let Some(bound) = first_bound(node, owner_name) {
            owner = self.type_of(bound);
            owner_name = head_name(bound);
        }

        let outer = std::mem::replace(&mut self.self_type, self.out.add(Expr::This(owner)));
        let supertype = self.implemented_trait(node);
        let mut members = Vec::new();
        for member in node.items("body") {
            if let Some(def) = self.associated_item(member, Some(owner_name)) {
                members.push(def);
            }
        }
        if self.out.bound_def(owner_name, Space::TYPE).is_none() {
            self.refer_to_owner(owner, &members);
        }
        self.self_type = outer;
        self.out.leave();

        self.out.interface.attachments.push(Attachment {
            owner_name: owner_name.into(),
            owner,
            supertype,
            members,
            line: node.line(),
        });
    }

    /// The block's associated types are added to the trait's type arguments, which is how the
    /// prelude takes them.
    fn implemented_trait(&mut self, block: Node) -> Option<ExprId> {
        let written = block.field("trait")?;
        let implemented = self.type_of(written);
        let Expr::Type(name, mut args) = self.out.interface.expr(implemented).clone() else {
            return Some(implemented);
        };
        // The associated types get their sites when they are read as items.
        let mark = self.out.mark();
        let associated = block.items("body").filter(|member| member.is("type_item"));
        // Of the two types of `IntoIterator`, the prelude takes only `Item`.
        for member in associated.filter(|member| member.field_text("name") != "IntoIter") {
            args.push(self.type_in(member, "type"));
        }
        self.out.drop_sites_since(mark);
        Some(self.out.add(Expr::Type(name, args)))
    }

    /// These references are what leads from a type to its methods in other files.
    fn refer_to_owner(&mut self, mut owner: ExprId, members: &[DefId]) {
        while let Expr::Borrowed { value, .. } = *self.out.interface.expr(owner) {
            owner = value;
        }
        let Expr::Type(name, _) = *self.out.interface.expr(owner) else {
            return;
        };
        for &member in members {
            let span = Span::implied(self.out.interface.def(member).lines.first);
            self.owned_by(member, |this| {
                this.out.site(EdgeKind::References, name, span);
            });
        }
    }
}
