//! Judges a word that is no site and no definition, by the syntax around it.

use sliver_model::{Kind, Result, Role, Symbol, SymbolId, words};

use super::{Judge, Meaning};
use crate::{
    delta::is_history,
    hierarchy::Towards,
    rename::{
        named::Named,
        searched::{ReadSite, Word},
    },
};

impl Judge<'_> {
    /// A key names a member, of a type that is not known.
    pub(super) fn of_key(&self) -> Meaning {
        Meaning::possible_if(self.family.has_member_of_type())
    }

    /// A label names a field where a class is built from its fields, as a data class is.
    pub(super) fn of_label(&self, callee_end: u32) -> Result<Meaning> {
        let (family, graph) = (self.family, self.family.graph);
        let mut holders = Vec::new();
        for Named { symbol, .. } in &family.members {
            // A field that a method assigns starts with its receiver.
            if symbol.kind == Kind::Field && symbol.signature.starts_with(&symbol.name) {
                holders.extend(symbol.parent);
            }
        }
        if holders.is_empty() {
            return Ok(Meaning::Other);
        }
        let Some(callee) = self
            .file
            .sites
            .ending_at(callee_end)
            .iter()
            .find_map(ReadSite::target)
        else {
            return Ok(Meaning::Possible);
        };
        let callee = graph.symbol(callee)?;
        if !callee.kind.is_class_like() {
            return Ok(Meaning::possible_if(!self.has_parameter(&callee)?));
        }
        let mut classes: Vec<SymbolId> = vec![callee.id];
        classes.extend(graph.hierarchy(&[callee.id], Towards::Base)?);
        if !classes.iter().any(|class| holders.contains(class)) {
            return Ok(Meaning::Other);
        }
        for class in classes {
            let members = graph.members(&graph.symbol(class)?)?;
            if let Some(constructor) = members.iter().find(|it| it.kind == Kind::Constructor) {
                return Ok(Meaning::possible_if(!self.has_parameter(constructor)?));
            }
        }
        Ok(Meaning::Ours)
    }

    /// A label names a property if the parameter of the constructor declares that.
    pub(super) fn of_parameter_label(&self, callee_end: u32) -> Result<Meaning> {
        let (family, graph) = (self.family, self.family.graph);
        let symbols = family.members.iter().map(|member| &member.symbol);
        let properties: Vec<_> = symbols
            .filter(|it| matches!(it.kind, Kind::Field | Kind::Property))
            .collect();
        if properties.is_empty() {
            return Ok(Meaning::Other);
        }
        let mut sites = self.file.sites.ending_at(callee_end).iter();
        let Some(callee) = sites.find_map(ReadSite::target) else {
            return Ok(Meaning::Possible);
        };
        let callee = graph.symbol(callee)?;
        let class = match callee.parent {
            _ if callee.kind.is_class_like() => callee,
            Some(class) if callee.kind == Kind::Constructor => graph.symbol(class)?,
            _ => return Ok(Meaning::possible_if(!self.has_parameter(&callee)?)),
        };
        let Some(property) = properties.iter().find(|it| it.parent == Some(class.id)) else {
            return Ok(Meaning::Other);
        };
        let mut heads = graph.members(&class)?;
        heads.retain(|member| member.kind == Kind::Constructor);
        if heads.len() > 1 {
            return Ok(Meaning::Possible);
        }
        heads.push(class);
        let is_parameter = heads
            .iter()
            .any(|head| head.signature.contains(&property.signature));
        Ok(if is_parameter {
            Meaning::Ours
        } else {
            Meaning::Possible
        })
    }

    fn has_parameter(&self, function: &Symbol) -> Result<bool> {
        let Some(definition) = self.family.graph.definition(function)? else {
            return Ok(false);
        };
        let signatures = definition.interface.signatures(definition.def());
        let mut params = signatures.iter().flat_map(|signature| &signature.params);
        Ok(params.any(|param| param.name == self.family.word))
    }

    /// A further overload or accessor lies within the lines of its symbol. Any other is no symbol,
    /// as in a type that has no name or in the rules of a macro.
    pub(super) fn of_declaration(&self, word: &Word) -> Meaning {
        let interface = &self.file.unit.interface;
        let around = interface.def_ids().filter(|&id| {
            let def = interface.def(id);
            def.name == self.family.members[0].symbol.name && def.lines.contains(word.line)
        });
        match around.min_by_key(|&id| interface.def(id).lines.count()) {
            Some(id) if self.family.contains(self.file.unit.symbol(Some(id))) => Meaning::Ours,
            Some(_) => Meaning::Other,
            None => Meaning::Possible,
        }
    }

    pub(super) fn defines_at_top_level(&self) -> bool {
        let mut symbols = self.family.members.iter().map(|member| &member.symbol);
        symbols.any(|symbol| symbol.id.file() == self.file.file.id && symbol.parent.is_none())
    }

    /// A name in a document is the symbol's if nothing else of the product is called so.
    pub(super) fn of_documented(&self, path: &str) -> Result<Meaning> {
        let is_meant = |named: &&Named| {
            let title = named.symbol.title();
            title
                .strip_suffix(path)
                .is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
        };
        let family = self.family;
        let mut others = family.namesakes.iter().filter(is_meant);
        let is_ambiguous = others.any(|other| other.symbol.role < Role::Test)
            || sliver_languages::is_standard_name(family.members[0].symbol.language, path);
        // A plain word such as `name` is as likely a key or a parameter as some class's member.
        let is_plain_word = words::parts(path).len() < 2;
        let mut meant = family.members.iter().filter(is_meant);
        let is_ours = meant.any(|member| !is_plain_word || member.symbol.parent.is_none());
        let is_related = self.is_in_reach || self.file.file.language.is_prose();
        if is_ours && is_related && !is_ambiguous && !is_history(&self.file.file.path) {
            Ok(Meaning::Ours)
        } else {
            Ok(Meaning::Mention)
        }
    }

    /// A word with the qualifiers before it, joined by dots.
    pub(super) fn path_before(&self, word: &Word) -> String {
        let text = &self.file.source.text[..word.end as usize];
        let lead = text.trim_end_matches(|c: char| c.is_alphanumeric() || "_$.:#".contains(c));
        let parts = text[lead.len()..].split(['.', ':', '#']);
        parts
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(".")
    }
}
