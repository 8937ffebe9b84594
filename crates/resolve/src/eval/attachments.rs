//! The blocks that add to one type, with their members by name.

use std::{cell::OnceCell, ops::Deref};

use sliver_model::DefId;

use super::lineage::Attached;
use crate::DefRef;

#[derive(Default)]
pub struct Attachments<'w> {
    blocks: Vec<Attached<'w>>,
    /// Sorted by name. It is made only for a type that has many.
    members: OnceCell<Vec<Member<'w>>>,
    member_count: usize,
}

#[derive(Clone, Copy)]
struct Member<'w> {
    name: &'w str,
    /// A position among the blocks.
    block: usize,
    id: DefId,
}

/// Among fewer than this, the few lookups of a file cost less than sorting them.
const MANY_MEMBERS: usize = 256;

impl<'w> Attachments<'w> {
    pub fn new(blocks: Vec<Attached<'w>>) -> Self {
        Self {
            member_count: blocks.iter().map(|one| one.block.members.len()).sum(),
            blocks,
            members: OnceCell::new(),
        }
    }

    /// The members of that name, each with its block, in order.
    pub fn named(&self, name: &str) -> Vec<(&Attached<'w>, DefRef<'w>)> {
        let with_block = |member: Member<'w>| {
            let attached = &self.blocks[member.block];
            let unit = attached.unit;
            (
                attached,
                DefRef {
                    unit,
                    id: member.id,
                },
            )
        };
        if self.member_count < MANY_MEMBERS {
            let named = self.all().filter(|member| member.name == name);
            return named.map(with_block).collect();
        }
        let sorted = self.members.get_or_init(|| {
            let mut members: Vec<_> = self.all().collect();
            members.sort_by_key(|member| member.name);
            members
        });
        let start = sorted.partition_point(|member| member.name < name);
        let end = sorted.partition_point(|member| member.name <= name);
        sorted[start..end].iter().copied().map(with_block).collect()
    }

    fn all(&self) -> impl Iterator<Item = Member<'w>> {
        self.blocks
            .iter()
            .enumerate()
            .flat_map(|(block, attached)| {
                let unit = attached.unit;
                attached.block.members.iter().map(move |&id| Member {
                    name: &unit.interface.def(id).name,
                    block,
                    id,
                })
            })
    }
}

impl<'w> Deref for Attachments<'w> {
    type Target = [Attached<'w>];

    fn deref(&self) -> &Self::Target {
        &self.blocks
    }
}
