//! The builder's methods for members that are declared outside the body of their type.

use rustc_hash::FxHashMap;
use sliver_model::{DefId, ExprId, Kind, NOTHING, Name, Space};

use crate::{Builder, Node};

/// `this.name = value` inside a method of `class`.
pub struct AssignedField<'t> {
    pub class: DefId,
    pub name: &'t str,
    pub node: Node<'t>,
    pub value: ExprId,
    /// The type that the assignment states, if it does.
    pub written: Option<ExprId>,
}

#[derive(PartialEq, Eq, Hash)]
struct MemberKey {
    class: Option<DefId>,
    name: Name,
}

struct Member {
    def: DefId,
    /// Whether assignments still add to what is known of its value.
    is_open: bool,
}

impl Builder {
    /// Types the declared fields that have no type by what is assigned to them. With `declares`,
    /// an assignment to a name that the class lacks also makes it a field.
    pub fn define_assigned_fields(&mut self, assigned: Vec<AssignedField>, declares: bool) {
        self.owner = None;
        if assigned.is_empty() {
            return;
        }
        let mut members = self.members();
        for field in assigned {
            let key = MemberKey {
                class: Some(field.class),
                name: field.name.into(),
            };
            if let Some(member) = members.get_mut(&key) {
                self.assign_member(member, &field);
            } else if declares {
                let mut member = self.define_field(&field);
                self.assign_member(&mut member, &field);
                members.insert(key, member);
            }
        }
    }

    fn members(&self) -> FxHashMap<MemberKey, Member> {
        let mut members = FxHashMap::default();
        for id in self.interface.def_ids() {
            let def = self.interface.def(id);
            if def.is_member {
                let key = MemberKey {
                    class: def.parent,
                    name: def.name.clone(),
                };
                let is_open = def.kind == Kind::Field && def.value == NOTHING;
                members.insert(key, Member { def: id, is_open });
            }
        }
        members
    }

    fn define_field(&mut self, field: &AssignedField) -> Member {
        // A value of one line is shown in the signature.
        let value = field.node.field("right");
        let long_value = value.filter(|value| value.lines().count() > 1);
        let outer = self.own(field.class);
        let def = self.define(field.name, Kind::Field, Space::ANY, field.node, long_value);
        self.owner = outer;
        self.def(def).is_member = true;
        // Its assignments are all that it holds.
        self.def(def).value = NOTHING;
        Member { def, is_open: true }
    }

    fn assign_member(&mut self, member: &mut Member, field: &AssignedField) {
        if !member.is_open {
            return;
        }
        let earlier = self.def(member.def).value;
        self.def(member.def).value = match field.written {
            Some(written) => written,
            None => self.inferred([earlier, field.value]),
        };
        member.is_open = field.written.is_none();
    }

    /// Lists the members of an attachment under their type, if that is in this file. They stay
    /// non-members, so that the resolver reaches them through the attachment and its type
    /// parameters.
    pub(super) fn adopt_attached_members(&mut self) {
        let interface = &mut self.interface;
        if interface.attachments.is_empty() {
            return;
        }
        let mut types: FxHashMap<Name, DefId> = FxHashMap::default();
        for id in interface.def_ids() {
            let def = interface.def(id);
            if def.kind.is_class_like() || def.kind == Kind::Type {
                types.insert(def.qualified.clone(), id);
            }
        }
        for attachment in &interface.attachments {
            for member in &attachment.members {
                let def = &mut interface.defs[member.index()];
                def.is_member = false;
                if let Some((owner, _)) = def.qualified.rsplit_once('.')
                    && let Some(&owner) = types.get(owner)
                {
                    def.parent = Some(owner);
                }
            }
        }
    }
}
