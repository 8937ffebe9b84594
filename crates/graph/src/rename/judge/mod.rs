//! Decides of each occurrence of the old name whether it means the symbol, may, or cannot.

mod sites;
mod usages;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_languages::Usage;
use sliver_model::{DefId, EdgeKind, Expr, ExprId, Result, SymbolId};

use super::{
    family::Family,
    named::Named,
    searched::{Doubt, Edit, SearchedFile, Word},
};
use crate::hierarchy::Towards;

/// From the weakest claim on a word to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Other,
    Mention,
    Possible,
    Ours,
}

struct Judge<'j> {
    family: &'j Family<'j>,
    file: &'j SearchedFile<'j>,
    /// The file's definitions, by where their names end.
    defs: FxHashMap<u32, DefId>,
    /// The symbol that each name in the file means, by its expression.
    targets: FxHashMap<ExprId, SymbolId>,
    /// Whether the file's language can name the symbol at all.
    is_in_reach: bool,
}

pub(super) fn judge(family: &Family, file: &mut SearchedFile) -> Result<()> {
    let language = file.file.language;
    let mut judge = Judge {
        family,
        file,
        defs: FxHashMap::default(),
        targets: FxHashMap::default(),
        is_in_reach: language.can_call(family.members[0].symbol.language),
    };
    for site in file.sites.iter() {
        judge
            .targets
            .extend(site.target().map(|id| (site.named, id)));
    }
    if !language.is_prose() {
        for id in file.unit.interface.def_ids() {
            judge
                .defs
                .insert(file.unit.interface.def(id).name_span.end(), id);
        }
    }
    let mut verdicts = Vec::new();
    for word in &file.words {
        verdicts.push(judge.verdict(word)?);
    }
    // A notebook's text is not what is saved, so no patch can be made from it.
    let is_editable = !sliver_languages::is_notebook(&file.file.path);
    for (word, (edit, doubt)) in file.words.iter_mut().zip(verdicts) {
        (word.edit, word.doubt) = match edit {
            Some(_) if !is_editable => (None, Some(Doubt::Possible)),
            _ => (edit, doubt),
        };
    }
    file.align_followers();
    Ok(())
}

impl Meaning {
    fn possible_if(is_possible: bool) -> Self {
        if is_possible {
            Self::Possible
        } else {
            Self::Other
        }
    }

    fn doubt(self) -> Option<Doubt> {
        match self {
            Self::Mention => Some(Doubt::Mention),
            Self::Possible => Some(Doubt::Possible),
            Self::Other | Self::Ours => None,
        }
    }
}

impl Judge<'_> {
    fn verdict(&self, word: &Word) -> Result<(Option<Edit>, Option<Doubt>)> {
        let sites = self.file.sites.ending_at(word.end);
        let is_import = sites.iter().any(|it| it.site.kind == EdgeKind::ImportsName);
        if let Usage::Shorthand { entry_start } = word.occurrence.usage
            && self.is_in_reach
            && !is_import
        {
            let (key, value) = self.halves_of_shorthand(word)?;
            let edit = match (key, value) {
                (Meaning::Ours, Meaning::Ours) => Some(Edit::Whole),
                (Meaning::Ours, _) => Some(Edit::Key { entry_start }),
                (_, Meaning::Ours) => Some(Edit::value_of_shorthand(entry_start)),
                _ => None,
            };
            return Ok((edit, key.doubt().or(value.doubt())));
        }
        let mut meaning = self.meaning(word)?;
        if word.occurrence.usage == Usage::Unclear {
            meaning = meaning.min(Meaning::Possible);
        }
        let edit = match word.occurrence.usage {
            Usage::ImpliedKey {
                entry_start,
                separator,
            } => Edit::Value {
                entry_start,
                separator,
            },
            _ => Edit::Whole,
        };
        Ok(((meaning == Meaning::Ours).then_some(edit), meaning.doubt()))
    }

    fn halves_of_shorthand(&self, word: &Word) -> Result<(Meaning, Meaning)> {
        let mut key = None;
        let mut value = self.of_definition(word)?.unwrap_or(Meaning::Other);
        if value == Meaning::Ours {
            // The symbol is made here, and so cannot be what it is taken from.
            return Ok((Meaning::Other, value));
        }
        for site in self.file.sites.ending_at(word.end) {
            let meaning = self.of_site(site)?;
            match self.file.unit.expr(site.named) {
                Expr::Member(..) => key = Some(meaning),
                _ => value = value.max(meaning),
            }
        }
        Ok((key.unwrap_or(self.of_key()), value))
    }

    fn meaning(&self, word: &Word) -> Result<Meaning> {
        let mut known = self.of_definition(word)?;
        for site in self.file.sites.ending_at(word.end) {
            known = known.max(Some(self.of_site(site)?));
        }
        if let Some(meaning) = known {
            return Ok(meaning);
        }
        let start = word.occurrence.start;
        let is_explained = !self.file.file.language.is_prose()
            && self.file.explained.binary_search(&start).is_ok();
        Ok(match word.occurrence.usage {
            Usage::DocLink => self.of_documented(&self.path_before(word))?,
            _ if !self.is_in_reach && is_explained => Meaning::Other,
            _ if !self.is_in_reach => Meaning::Mention,
            Usage::Key => self.of_key(),
            Usage::Label { callee_end } => self.of_label(callee_end)?,
            Usage::ParameterLabel { callee_end } => self.of_parameter_label(callee_end)?,
            Usage::Variable => Meaning::Other,
            Usage::Declaration => self.of_declaration(word),
            Usage::ModuleVariable if self.defines_at_top_level() => Meaning::Ours,
            _ if is_explained => Meaning::Other,
            Usage::Quoted if !self.family.has_member_of_type() => Meaning::Mention,
            Usage::Text if sliver_languages::is_typed(self.file.file.language) => Meaning::Mention,
            _ => Meaning::Possible,
        })
    }

    fn of_definition(&self, word: &Word) -> Result<Option<Meaning>> {
        let Some(&def) = self.defs.get(&word.end) else {
            return Ok(None);
        };
        let id = self.file.unit.symbol(Some(def));
        if self.family.contains(id) {
            return Ok(Some(Meaning::Ours));
        }
        let mut namesakes = self.family.namesakes.iter();
        let Some(other) = namesakes.find(|other| other.symbol.id == id) else {
            return Ok(Some(Meaning::Other));
        };
        for member in &self.family.members {
            let may_merge = member.symbol.kind == other.symbol.kind
                && (member.is_ambient() || other.is_ambient());
            if may_merge || self.may_stand_in(member, other)? || self.may_stand_in(other, member)? {
                return Ok(Some(Meaning::Possible));
            }
        }
        Ok(Some(Meaning::Other))
    }

    /// Whether the holder of `given` may be used as that of `wanted` without saying so.
    fn may_stand_in(&self, given: &Named, wanted: &Named) -> Result<bool> {
        let graph = self.family.graph;
        let (true, true, Some(asker)) = (given.is_member(), wanted.is_member(), &wanted.owner)
        else {
            return Ok(false);
        };
        if !wanted.def().is_member || !sliver_languages::is_structural(asker) {
            return Ok(false);
        }
        let (true, Some(giver)) = (given.def().is_member, &given.owner) else {
            // A literal that is known to be of another type has an edge to that.
            return Ok(graph
                .next_in_hierarchy(given.symbol.id, Towards::Base)?
                .is_empty());
        };
        // Facts do not say which members are optional, so most of them have to do.
        let offered = graph.member_names(giver)?;
        let asked: FxHashSet<_> = graph.member_names(asker)?;
        Ok(2 * asked.intersection(&offered).count() > asked.len())
    }
}
