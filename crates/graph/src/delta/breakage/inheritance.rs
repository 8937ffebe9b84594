//! Finds the overrides and implementations that a change to a class or an interface left behind.

use sliver_model::{Confidence, Def, Edge, EdgeKind, Kind, Result, Signature, Symbol, SymbolId};

use super::{Cause, Certainty, Inspected, Inspection, Problem, earlier::EarlierSymbol, line_in};
use crate::{UseSite, delta::pairing::Pair, hierarchy::Towards};

/// One end of an override that there was before the diff.
struct End<'w> {
    was: EarlierSymbol<'w>,
    /// What it is now, under whatever name.
    is: Option<Symbol>,
    /// Why its old name is gone, if it is.
    cause: Option<Cause>,
}

impl<'w> Inspection<'w> {
    pub(super) fn check_overrides(&mut self, file: &Inspected) -> Result<()> {
        for edge in &file.former.as_ref().unwrap_or(&file.then).hierarchy {
            if !self.earlier.is_old(edge.from) && !self.earlier.is_old(edge.to) {
                continue;
            }
            let (Some(derived), Some(base)) = (self.end(edge.from)?, self.end(edge.to)?) else {
                continue;
            };
            match (edge.kind, &derived.is, &base.is) {
                (EdgeKind::Overrides, Some(method), Some(overridden))
                    if method.name == overridden.name =>
                {
                    self.check_parameters(edge, &derived, &base)?;
                }
                (EdgeKind::Overrides, ..) => self.check_parted(edge, &derived, &base)?,
                (EdgeKind::Implements, Some(class), Some(interface)) => {
                    self.check_still_implemented(edge, class, interface)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn end(&self, id: SymbolId) -> Result<Option<End<'w>>> {
        let Some(was) = self.earlier.symbol(id) else {
            return Ok(None);
        };
        let fate = self
            .fates
            .of_symbol(&was)
            .filter(|_| self.earlier.is_old(id));
        let is = match fate.map(|fate| fate.new) {
            Some(Some(new)) => self.current.like(new)?,
            Some(None) => None,
            None => self.current.find(&was.unit.path, was.qualified())?,
        };
        let cause = fate.and_then(|fate| fate.cause.clone());
        Ok(Some(End { was, is, cause }))
    }

    /// One of the two was deleted, or was renamed without the other.
    fn check_parted(&mut self, edge: &Edge, derived: &End, base: &End) -> Result<()> {
        let is_declared = edge.confidence >= Confidence::Written;
        if let (Some(cause), Some(method), None) = (&base.cause, &derived.is, &derived.cause) {
            let bases = self.graph.next_in_hierarchy(method.id, Towards::Base)?;
            let is_renamed = base.is.is_some();
            if bases.is_empty() || is_renamed {
                let must_override = is_renamed || self.claims_to_override(method);
                let is_sure = is_declared && bases.is_empty() && must_override;
                self.add_at(Certainty::sure_if(is_sure), cause.clone(), method);
            }
            if let Some(renamed) = &base.is
                && is_declared
                && self.is_required(renamed)
                && let Some(class) = self.graph.owner(method)?
            {
                self.check_implements(&class, renamed, Certainty::Sure)?;
            }
        } else if let (Some(_), Some(overridden)) = (&derived.cause, &base.is) {
            let class = self.class_of(derived)?;
            if let Some(class) = class.filter(|_| self.is_required(overridden)) {
                self.check_implements(&class, overridden, Certainty::sure_if(is_declared))?;
            }
            if let Some(method) = &derived.is {
                let certainty = Certainty::sure_if(self.claims_to_override(method));
                let cause = Cause::new(overridden.title(), Problem::Overrides);
                self.add_at(certainty, cause, method);
            }
        }
        Ok(())
    }

    /// Both are still there under one name, but either may have a new signature.
    fn check_parameters(&mut self, edge: &Edge, derived: &End, base: &End) -> Result<()> {
        let (Some(method), Some(overridden)) = (&derived.is, &base.is) else {
            return Ok(());
        };
        let is_base_reshaped = self.fates.is_reshaped(overridden);
        if !is_base_reshaped && !self.fates.is_reshaped(method) {
            return Ok(());
        }
        let (Some(method_now), Some(base_now)) = (
            self.earlier.symbol(method.id),
            self.earlier.symbol(overridden.id),
        ) else {
            return Ok(());
        };
        let is_declared = edge.confidence >= Confidence::Written;
        let is_unlinked = self
            .graph
            .next_in_hierarchy(method.id, Towards::Base)?
            .is_empty();
        let fitted = takes_all_calls(&derived.was, &base.was);
        let certainty = if is_unlinked {
            Certainty::sure_if(is_declared)
        } else if fitted && !takes_all_calls(&method_now, &base_now) {
            let may_drop = sliver_languages::lets_overrides_drop_parameters(method.language);
            let needs_more = required_count(&method_now) > required_count(&base_now);
            Certainty::sure_if(is_declared && (needs_more || !may_drop))
        } else if is_base_reshaped
            && !self.fates.is_reshaped(method)
            && parameters_in(&method.signature) != parameters_in(&overridden.signature)
            && base.was.def.is_some_and(|old| {
                parameters_in(&old.signature) == parameters_in(&method.signature)
            })
        {
            Certainty::Possible
        } else {
            return Ok(());
        };
        self.add_at(
            certainty,
            Cause::new(overridden.title(), Problem::Overrides),
            method,
        );
        Ok(())
    }

    /// Where a type meets an interface without saying so, its edge goes when it stops doing so.
    fn check_still_implemented(
        &mut self,
        edge: &Edge,
        class: &Symbol,
        interface: &Symbol,
    ) -> Result<()> {
        if !self.earlier.is_old(edge.to) || class.kind == Kind::File {
            return Ok(());
        }
        let implementers = self
            .graph
            .next_in_hierarchy(interface.id, Towards::Derived)?;
        if !implementers.contains(&class.id) {
            let cause = Cause::new(interface.title(), Problem::Unimplemented);
            self.add_at(Certainty::Possible, cause, class);
        }
        Ok(())
    }

    /// A renamed method that claims to override, and overrides nothing of ours, had its name from a
    /// library. That may have changed too, so this is never sure.
    pub(super) fn check_library_overrides(&mut self) -> Result<()> {
        let mut places = Vec::new();
        for (fate, cause) in self.fates.departed() {
            if let Some(new) = fate.new.filter(|_| fate.is_renamed())
                && let Some(method) = self.current.like(new)?
                && self.claims_to_override(&method)
                && self
                    .graph
                    .next_in_hierarchy(method.id, Towards::Base)?
                    .is_empty()
                && let Some(definition) = self.graph.definition(&method)?
            {
                places.push((cause.clone(), line_in(method.id, self.name_line(&method))));
                // The type may now lack what it has to implement.
                let mut blocks = definition.interface.attachments.iter();
                let head = match (
                    blocks.find(|block| block.members.contains(&definition.id)),
                    method.parent,
                ) {
                    (Some(block), _) => line_in(SymbolId::of_file(method.id.file()), block.line),
                    (None, Some(class)) => {
                        line_in(class, self.name_line(&self.graph.symbol(class)?))
                    }
                    (None, None) => continue,
                };
                places.push((cause.clone(), head));
            }
        }
        for (cause, place) in places {
            self.findings.add(Certainty::Possible, cause, place);
        }
        Ok(())
    }

    /// An abstract method that is new has to be written in each class below its own.
    pub(super) fn check_new_requirements(&mut self, pairs: &[Pair]) -> Result<()> {
        for pair in pairs {
            if let (None, Some(new)) = (pair.old, pair.new)
                && new.version.symbol.kind == Kind::Method
                && new.file.is_in_tree
                && let Some(method) = self.current.like(&new.version.symbol)?
                && self.is_required(&method)
                && let Some(owner) = method.parent
            {
                for id in self.graph.hierarchy(&[owner], Towards::Derived)? {
                    self.check_implements(&self.graph.symbol(id)?, &method, Certainty::Sure)?;
                }
            }
        }
        Ok(())
    }

    fn check_implements(
        &mut self,
        class: &Symbol,
        method: &Symbol,
        certainty: Certainty,
    ) -> Result<()> {
        let is_concrete = matches!(class.kind, Kind::Class | Kind::Struct | Kind::Enum)
            && !has_modifier(class, "abstract");
        if !is_concrete {
            return Ok(());
        }
        let mut lineage = self.graph.hierarchy(&[class.id], Towards::Base)?;
        lineage.insert(0, class.id);
        for id in lineage {
            for member in self.graph.members(&self.graph.symbol(id)?)? {
                if member.name == method.name
                    && !self.is_required(&member)
                    && !self.is_other_overload(&member, method)?
                {
                    return Ok(());
                }
            }
        }
        // A class with subclasses may be abstract without saying so.
        let is_leaf = self
            .graph
            .next_in_hierarchy(class.id, Towards::Derived)?
            .is_empty();
        let certainty = if is_leaf && !sliver_languages::may_delegate(class) {
            certainty
        } else {
            Certainty::Possible
        };
        let cause = Cause::new(method.title(), Problem::Unimplemented);
        let place = self.declaration_of_supertype(class, method)?;
        self.findings.add(certainty, cause, place);
        Ok(())
    }

    /// Whether a namesake of `method` is, or implements, another overload that its type declares.
    fn is_other_overload(&self, namesake: &Symbol, method: &Symbol) -> Result<bool> {
        let mut overridden = self.graph.hierarchy(&[namesake.id], Towards::Base)?;
        overridden.push(namesake.id);
        if overridden.contains(&method.id) {
            return Ok(false);
        }
        for id in overridden {
            if self.graph.symbol(id)?.parent == method.parent {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The line at which a class names the type that has `method`, or else its own first line.
    fn declaration_of_supertype(&self, class: &Symbol, method: &Symbol) -> Result<UseSite> {
        for edge in self.graph.store.inheritance_from(class.id)? {
            if Some(edge.to) == method.parent {
                return Ok((&edge).into());
            }
        }
        Ok(line_in(class.id, self.name_line(class)))
    }

    /// The class that an override was in, if that is still there.
    fn class_of(&self, derived: &End) -> Result<Option<Symbol>> {
        if let Some(method) = &derived.is {
            return self.graph.owner(method);
        }
        match derived.was.qualified().rsplit_once('.') {
            Some((class, _)) => self.current.find(&derived.was.unit.path, class),
            None => Ok(None),
        }
    }

    /// Whether a method has no body and is not optional, so that subclasses have to write it.
    fn is_required(&self, method: &Symbol) -> bool {
        let Some(EarlierSymbol {
            unit,
            def: Some(def),
        }) = self.earlier.symbol(method.id)
        else {
            return false;
        };
        let signatures = unit.interface.signatures(def);
        let has_no_body = signatures.last().is_some_and(|last| last.is_abstract);
        let is_optional = method.signature.contains(&format!("{}?", method.name));
        has_no_body
            && !is_optional
            && !sliver_languages::is_defined_elsewhere(method)
            && !has_modifier(method, "native")
            || has_attribute(def, "abstractmethod")
    }

    /// Whether it is an error for a method to override nothing.
    fn claims_to_override(&self, method: &Symbol) -> bool {
        let Some(EarlierSymbol {
            unit,
            def: Some(def),
        }) = self.earlier.symbol(method.id)
        else {
            return false;
        };
        let mut blocks = unit.interface.attachments.iter();
        let is_in_implementation = blocks.any(|block| {
            let mut members = block.members.iter().map(|&id| unit.interface.def(id));
            block.supertype.is_some() && members.any(|member| std::ptr::eq(member, def))
        });
        is_in_implementation || has_attribute(def, "override") || has_modifier(method, "override")
    }

    fn add_at(&mut self, certainty: Certainty, cause: Cause, symbol: &Symbol) {
        let place = line_in(symbol.id, self.name_line(symbol));
        self.findings.add(certainty, cause, place);
    }

    fn name_line(&self, symbol: &Symbol) -> u32 {
        let def = self.earlier.symbol(symbol.id).and_then(|found| found.def);
        def.map_or(symbol.lines.first, |def| def.name_span.line)
    }
}

fn has_attribute(def: &Def, name: &str) -> bool {
    let mut last_names = def
        .attributes
        .iter()
        .filter_map(|it| it.name.rsplit('.').next());
    last_names.any(|last| last.eq_ignore_ascii_case(name))
}

fn has_modifier(symbol: &Symbol, modifier: &str) -> bool {
    let words = symbol.signature.split_whitespace();
    let mut before_name = words.take_while(|word| !word.starts_with(&symbol.name));
    before_name.any(|word| word == modifier)
}

fn parameters_in(signature: &str) -> &str {
    let after_name = signature.split_once('(').map_or("", |(_, rest)| rest);
    after_name
        .rsplit_once(')')
        .map_or(after_name, |(inside, _)| inside)
}

fn last_signature<'w>(function: &EarlierSymbol<'w>) -> Option<&'w Signature> {
    function.unit.interface.signatures(function.def?).pop()
}

fn required_count(function: &EarlierSymbol) -> usize {
    let params = last_signature(function).map_or(&[][..], |signature| &signature.params);
    params.iter().filter(|param| !param.is_optional).count()
}

/// Whether an override takes as few and as many arguments as its base does. In doubt it does.
fn takes_all_calls(method: &EarlierSymbol, base: &EarlierSymbol) -> bool {
    let (Some(own), Some(inherited)) = (last_signature(method), last_signature(base)) else {
        return true;
    };
    let has_defaults = sliver_languages::inherits_defaults(method.unit.language);
    (has_defaults || own.takes(required_count(base))) && own.takes(inherited.params.len())
}
