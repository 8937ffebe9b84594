//! Tells apart the members of one name that several attachments give a type, such as two
//! implementations of one generic interface, or of two interfaces.

use sliver_model::{Attachment, Expr, Kind, Space};

use super::{
    Call, Callable, Evaluator, Found, Value, members::Query, overloads::MISFIT,
    type_members::all_overloads,
};
use crate::unit::ExprRef;

/// The names and variables between a use and the place where its reference is written.
const MAX_STEPS_TO_A_BORROW: usize = 8;

pub struct Choice<'c, 'w> {
    pub callable: &'c Callable<'w>,
    /// False if another fits as well, or if none fits, as when a macro writes the right one.
    pub is_sure: bool,
}

/// An overload, with the attachment that declares it.
struct Rival<'c, 'w> {
    callable: &'c Callable<'w>,
    block: &'w Attachment,
}

impl Rival<'_, '_> {
    /// Namesakes in one block, or among a type's own members, are written for different builds.
    fn is_twin_of(&self, other: &Self) -> bool {
        self.block.supertype.is_none() || std::ptr::eq(self.block, other.block)
    }
}

/// How well an implementation suits a call, lower being better. The first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: u32,
    wrong_borrows: usize,
}

#[derive(PartialEq)]
enum Borrow {
    None,
    Shared,
    Mutable,
}

impl<'w> Evaluator<'w> {
    /// Evaluates an [`Expr::Implementation`].
    pub(super) fn implementation(
        &mut self,
        value: ExprRef<'w>,
        interface: ExprRef<'w>,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        let interface = self.eval(interface).value;
        let Some(interface) = interface_name(&interface) else {
            return Found::default();
        };
        let implementer = self.eval(value);
        let mut found = self.implemented_by(&implementer.value, interface, name, space);
        if !found.is_found()
            && let Some(deref) = self.semantics.deref_method()
        {
            let target = self.call_method(&implementer.value, deref);
            found = self.implemented_by(&target, interface, name, space);
        }
        found.reached_through(&implementer)
    }

    fn implemented_by(
        &mut self,
        implementer: &Value<'w>,
        interface: &str,
        name: &str,
        space: Space,
    ) -> Found<'w> {
        let Value::Instance(class, args) = implementer.without_this() else {
            return Found::default();
        };
        let query = Query::new(implementer, name, space);
        let mut members = Vec::new();
        for attached in self.attachments(*class).iter() {
            let Some(id) = attached.block.supertype else {
                continue;
            };
            let implemented = self
                .eval(ExprRef {
                    unit: attached.unit,
                    id,
                })
                .value;
            if interface_name(&implemented) == Some(interface) {
                members.extend(self.attached_members(attached, args, query));
            }
        }
        match &members[..] {
            [] => Found::default(),
            [only] => only.clone(),
            [first, ..] => Found {
                value: all_overloads(&members),
                ..*first
            },
        }
    }

    /// Chooses among the attachments of the type that has the nearest overload. Gives `None` if
    /// that overload is in no attachment of the repository.
    pub fn choose_implementation<'c>(
        &mut self,
        overloads: &'c [Callable<'w>],
        call: &Call<'w>,
    ) -> Option<Choice<'c, 'w>> {
        if !self.semantics.has_exact_types() || overloads.len() < 2 {
            return None;
        }
        let rivals = rivals(overloads, call)?;
        if let [only] = &rivals[..] {
            return Some(Choice {
                callable: only.callable,
                is_sure: true,
            });
        }
        let mut ranked = Vec::new();
        for rival in &rivals {
            ranked.push((self.rank(rival.callable, rival.block, call), rival));
        }
        let &(best_rank, best) = ranked.iter().min_by_key(|(rank, _)| *rank)?;
        let mut is_sure = true;
        for &(rank, other) in &ranked {
            if !best.is_twin_of(other) && (rank == best_rank || best_rank.cost >= MISFIT) {
                is_sure = false;
            }
        }
        Some(Choice {
            callable: best.callable,
            is_sure,
        })
    }

    fn rank(&mut self, callable: &Callable<'w>, block: &Attachment, call: &Call<'w>) -> Rank {
        let params = &callable.signature.params;
        // A method that is called by its path takes its receiver as the first argument.
        let skipped = usize::from(call.args.len() == params.len() + 1);
        let mut rank = Rank {
            cost: 0,
            wrong_borrows: 0,
        };
        if !callable.signature.takes(call.args.len() - skipped) {
            rank.cost += MISFIT;
        }
        for (index, (&arg, param)) in call.args[skipped..].iter().zip(params).enumerate() {
            let arg = call.callee.at(arg);
            let given = self.eval(arg).value;
            let wanted = self.param(callable, index);
            rank.cost += self.fit(&given, &wanted);
            rank.wrong_borrows +=
                usize::from(borrow_of(arg) != borrow_of(callable.expr(param.value)));
        }
        if let Some(receiver) = receiver_of(call.callee) {
            let owner = callable.expr(block.owner);
            rank.wrong_borrows += usize::from(borrow_of(receiver) != borrow_of(owner));
            if self.has_other_type_args(receiver, owner) {
                rank.cost += MISFIT;
            }
        }
        rank
    }

    /// Whether a block is for `Reader<File>`, say, while the receiver is a `Reader<Socket>`.
    fn has_other_type_args(&mut self, receiver: ExprRef<'w>, owner: ExprRef<'w>) -> bool {
        let receiver = self.eval(receiver).value;
        let owner = self.eval(owner).value;
        receiver.class() == owner.class() && self.fit(&receiver, &owner) >= MISFIT
    }
}

/// The nearest overload that takes the call's arguments, and those that are as near as it is. A
/// type's own members are nearer than those that it has for an interface.
fn rivals<'c, 'w>(overloads: &'c [Callable<'w>], call: &Call) -> Option<Vec<Rival<'c, 'w>>> {
    let fitting = overloads
        .iter()
        .find(|callable| callable.signature.takes(call.args.len()));
    let nearest = attachment_of(fitting.unwrap_or(&overloads[0]))?;
    let mut rivals = Vec::new();
    for callable in overloads {
        if let Some(block) = attachment_of(callable)
            && block.owner_name == nearest.owner_name
            && block.supertype.is_some() == nearest.supertype.is_some()
        {
            rivals.push(Rival { callable, block });
        }
    }
    Some(rivals)
}

/// Interfaces are compared by name, since a library may offer one by several paths.
fn interface_name<'v>(value: &'v Value) -> Option<&'v str> {
    match value {
        Value::Static(def) | Value::Instance(def, _) if def.get().kind == Kind::Trait => {
            Some(&def.get().name)
        }
        Value::External(external) => external.last_name(),
        _ => None,
    }
}

fn attachment_of<'w>(callable: &Callable<'w>) -> Option<&'w Attachment> {
    let def = callable.def.filter(|def| def.unit.is_in_repository())?;
    let mut blocks = def.unit.interface.attachments.iter();
    blocks.find(|block| block.members.contains(&def.id))
}

fn receiver_of(callee: ExprRef) -> Option<ExprRef> {
    match callee.get() {
        Expr::Member(value, ..) | Expr::Implementation { value, .. } => Some(callee.at(*value)),
        Expr::FirstFound(meanings) => receiver_of(callee.at(*meanings.first()?)),
        _ => None,
    }
}

/// Goes by what is written, since values do not record whether they are references.
fn borrow_of(mut expr: ExprRef) -> Borrow {
    for _ in 0..MAX_STEPS_TO_A_BORROW {
        match *expr.get() {
            Expr::Borrowed {
                is_mutable: true, ..
            } => return Borrow::Mutable,
            Expr::Borrowed { .. } => return Borrow::Shared,
            Expr::Alias(inner) | Expr::Local(inner) | Expr::This(inner) => expr = expr.at(inner),
            _ => break,
        }
    }
    Borrow::None
}
