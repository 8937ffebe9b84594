//! The lines that a diff has broken, by cause and by how sure that is.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashSet;
use sliver_model::{RelPath, Result};

use super::Breakage;
use crate::{Graph, UseSite};

pub struct Finding {
    pub cause: Cause,
    pub sites: Vec<UseSite>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    pub problem: Problem,
    /// The title of a symbol or the path of a file, as it was before the change.
    pub subject: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    Syntax,
    Deleted,
    Renamed {
        to: String,
    },
    Moved {
        to: RelPath,
    },
    /// It is no longer exported, imported or inherited, or never was.
    NotFound,
    /// The calls' arguments do not fit it.
    Arguments,
    /// Its overrides have other parameters than it has, or no longer override it.
    Overrides,
    /// The types that have to implement it do not.
    Unimplemented,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Sure,
    Possible,
    Mention,
}

#[derive(Default)]
pub(super) struct Findings(BTreeMap<(Certainty, Cause), Vec<UseSite>>);

impl Cause {
    pub(super) fn new(subject: &str, problem: Problem) -> Self {
        Self {
            problem,
            subject: subject.to_owned(),
        }
    }
}

impl Certainty {
    pub fn sure_if(is_sure: bool) -> Self {
        if is_sure { Self::Sure } else { Self::Possible }
    }
}

impl Findings {
    pub fn add(&mut self, certainty: Certainty, cause: Cause, site: UseSite) {
        self.0.entry((certainty, cause)).or_default().push(site);
    }

    /// Each line is given once, under its surest and most telling cause.
    pub fn sorted(self, graph: &Graph) -> Result<Breakage> {
        let mut breakage = Breakage::default();
        let mut listed = FxHashSet::default();
        for ((certainty, cause), mut sites) in self.0 {
            graph.sort_sites(&mut sites)?;
            sites.retain(|site| listed.insert(site.place()));
            let list = match certainty {
                Certainty::Sure => &mut breakage.sure,
                Certainty::Possible => &mut breakage.possible,
                Certainty::Mention => &mut breakage.mentions,
            };
            if !sites.is_empty() {
                list.push(Finding { cause, sites });
            }
        }
        breakage.sure.sort_by_key(|finding| {
            let is_syntax = finding.cause.problem == Problem::Syntax;
            // A member is mostly lost through its class, which is then the thing to mend.
            let cause = &finding.cause;
            let is_follow_on = cause.problem == Problem::NotFound && cause.subject.contains('.');
            (!is_syntax, is_follow_on, Reverse(finding.sites.len()))
        });
        // The fewer the doubts about a name, the likelier each is to be right.
        breakage.possible.sort_by_key(|finding| finding.sites.len());
        breakage.mentions.sort_by_key(|finding| finding.sites.len());
        Ok(breakage)
    }
}
