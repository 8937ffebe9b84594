//! Judges a word that is a site, by its outcome and its form.

use sliver_model::{Edge, EdgeKind, Expr, Kind, NameForm, Result, Space, paths};
use sliver_resolve::Outcome;

use super::{Judge, Meaning};
use crate::rename::searched::ReadSite;

impl Judge<'_> {
    pub(super) fn of_site(&self, site: &ReadSite) -> Result<Meaning> {
        if site.site.kind == EdgeKind::Documents {
            return self.of_documented(&site.reading.name);
        }
        if site.is_variable || !self.is_in_reach {
            return Ok(Meaning::Other);
        }
        if !sliver_languages::is_typed(self.file.file.language) {
            return Ok(Meaning::Possible);
        }
        let may_be_ours = match &site.reading.outcome {
            Outcome::Resolved {
                is_complete: true, ..
            } if site.names(self.family) => {
                return Ok(Meaning::Ours);
            }
            Outcome::Resolved { is_complete, .. } => {
                site.names(self.family)
                    || !is_complete && self.can_reach_family(site)
                    || self.is_member_of_twin(site)?
            }
            Outcome::External { path, is_standard } => {
                !is_standard && self.may_be_own_module(path) && self.can_reach_family(site)
            }
            // Only a dynamic language lets a named type stand for one without a name.
            Outcome::Unknown(_)
                if site.reading.is_in_record && !self.family.naming.is_dynamic() =>
            {
                false
            }
            Outcome::Unknown(_) => {
                self.can_reach_family(site) && !self.is_field_of_variant(site)?
            }
        };
        Ok(Meaning::possible_if(may_be_ours))
    }

    /// A file that imports two types of one name, each for its own builds, has its sites bound to
    /// just one of them.
    fn is_member_of_twin(&self, site: &ReadSite) -> Result<bool> {
        let family = self.family;
        let mut namesakes = family.namesakes.iter();
        let named = namesakes.find(|other| Some(other.symbol.id) == site.target());
        let Some(twin) = named.and_then(|named| named.owner.as_ref()) else {
            return Ok(false);
        };
        let is_imported_here =
            |edge: &Edge| edge.kind == EdgeKind::ImportsName && edge.file == self.file.file.id;
        for owner in family.members.iter().filter_map(|it| it.owner.as_ref()) {
            if owner.name == twin.name
                && owner.id != twin.id
                && family
                    .graph
                    .edges_to(owner.id)?
                    .iter()
                    .any(is_imported_here)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Such a field is no symbol, so a site that names one is never resolved.
    fn is_field_of_variant(&self, site: &ReadSite) -> Result<bool> {
        let unit = &self.file.unit;
        if let Expr::Member(holder, ..) = unit.expr(site.named)
            && let Expr::Type(name, _) = unit.expr(*holder)
            && let Some(&holder) = self.targets.get(name)
        {
            return Ok(self.family.graph.symbol(holder)?.kind == Kind::Variant);
        }
        Ok(false)
    }

    /// An alias or an import path that we do not know of makes a file of ours look external.
    fn may_be_own_module(&self, path: &str) -> bool {
        let symbol = &self.family.members[0].symbol;
        let own = paths::module_name(&symbol.path);
        let module = path.rsplit_once('.').map_or("", |(module, _)| module);
        symbol.parent.is_none() && module.split(['/', '.']).any(|part| part == own)
    }

    /// Whether a site has a form in which one of the family can be named.
    fn can_reach_family(&self, site: &ReadSite) -> bool {
        let unit = &self.file.unit;
        let naming = self.family.naming;
        let space = match unit.expr(site.named) {
            Expr::Member(_, _, space) => *space,
            _ => Space::ANY,
        };
        let argument_count = match unit.expr(site.site.expr) {
            Expr::Call { args, .. }
                if !args
                    .iter()
                    .any(|&id| matches!(unit.expr(id), Expr::Spread(_))) =>
            {
                Some(args.len())
            }
            _ => None,
        };
        self.family.members.iter().any(|member| {
            let (def, definition) = (member.def(), &member.definition);
            let has_form = match site.reading.form {
                NameForm::Bare => !member.is_member() || naming.names_without_receiver(def.kind),
                NameForm::Member => member.is_member() || naming.is_dynamic() || self.is_path(site),
            };
            let takes = |count| {
                sliver_languages::accepts_arguments(
                    member.symbol.language,
                    &definition.interface,
                    definition.id,
                    count,
                )
            };
            has_form
                && !member.is_local()
                && space.meets(def.space)
                && argument_count.is_none_or(takes)
        })
    }

    /// Whether a site's qualifiers are all names of modules or types, as far as can be seen.
    fn is_path(&self, site: &ReadSite) -> bool {
        let unit = &self.file.unit;
        let mut expr = site.named;
        while let Expr::Member(receiver, ..) = unit.expr(expr) {
            expr = *receiver;
        }
        match unit.expr(expr) {
            Expr::Alias(bound) => !matches!(unit.expr(*bound), Expr::Local(_) | Expr::This(_)),
            Expr::Call { .. } | Expr::This(_) | Expr::Type(..) => false,
            _ => true,
        }
    }
}
