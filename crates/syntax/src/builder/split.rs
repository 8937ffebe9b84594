//! Parts the expressions that other files may need from those that only this file's sites need.

use sliver_model::{Assignment, Bodies, Expr, ExprId, Interface, NOTHING, Return, Site, UNKNOWN};

/// Numbers the expressions anew, those of the interface first. What nothing reaches is dropped.
pub fn take_bodies(
    interface: &mut Interface,
    mut sites: Vec<Site>,
    mut assignments: Vec<Assignment>,
    mut returns: Vec<Return>,
) -> Bodies {
    let mut mover = Mover::new(std::mem::take(&mut interface.exprs));
    interface.for_each_root(|id| mover.claim(id));
    mover.claim_operands();
    let interface_count = mover.moved.len();
    for site in &mut sites {
        mover.claim(&mut site.expr);
    }
    for assignment in &mut assignments {
        mover.claim(&mut assignment.target);
        mover.claim(&mut assignment.value);
    }
    for returned in &mut returns {
        mover.claim(&mut returned.value);
    }
    mover.claim_operands();
    let exprs = mover.moved.split_off(interface_count);
    interface.exprs = mover.moved;
    Bodies {
        exprs,
        sites,
        assignments,
        returns,
    }
}

struct Mover {
    unmoved: Vec<Expr>,
    /// By old id.
    new_ids: Vec<Option<ExprId>>,
    moved: Vec<Expr>,
    /// How many of `moved` have had their operands claimed.
    visited: usize,
}

impl Mover {
    fn new(unmoved: Vec<Expr>) -> Self {
        let mut mover = Self {
            new_ids: vec![None; unmoved.len()],
            moved: Vec::with_capacity(unmoved.len()),
            unmoved,
            visited: 0,
        };
        // Claimed first, these two keep the ids that they have in every file.
        for mut fixed in [UNKNOWN, NOTHING] {
            mover.claim(&mut fixed);
        }
        mover
    }

    /// Moves an expression, unless it has been moved, and replaces `id` by its new one.
    fn claim(&mut self, id: &mut ExprId) {
        let old = id.index();
        *id = *self.new_ids[old].get_or_insert_with(|| {
            self.moved
                .push(std::mem::replace(&mut self.unmoved[old], Expr::Unknown));
            ExprId::new(self.moved.len() - 1)
        });
    }

    fn claim_operands(&mut self) {
        while self.visited < self.moved.len() {
            let mut expr = std::mem::replace(&mut self.moved[self.visited], Expr::Unknown);
            expr.for_each_operand(|operand| self.claim(operand));
            self.moved[self.visited] = expr;
            self.visited += 1;
        }
    }
}
