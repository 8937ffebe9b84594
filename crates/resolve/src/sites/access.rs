//! Finds the name that a site uses, and what that name is looked up on.

use sliver_model::{Expr, ModulePath, NameForm, Search, paths};

use crate::{SpecialMember, unit::ExprRef};

/// Aliases may form a cycle in broken code, and no real name needs more steps than this.
const MAX_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub struct Access<'w> {
    /// As the definition would have it: for a renamed import, the original.
    pub name: &'w str,
    pub form: NameForm,
    /// The expression that the name was followed to.
    pub expr: ExprRef<'w>,
    pub receiver: Option<ExprRef<'w>>,
    /// Whether the site names a variable, which holds this member.
    pub is_through_variable: bool,
    /// Whether it stands for a module or its default export, and so is named after the module.
    pub is_whole_module: bool,
}

impl<'w> Access<'w> {
    /// Without evaluating anything: a name that several scopes may have is taken for the outermost.
    pub fn as_written(expr: ExprRef<'w>) -> Option<Self> {
        Self::of(expr, |_| false)
    }

    /// Gives `None` for a plain variable, and for an expression that has no name.
    pub fn of(
        mut expr: ExprRef<'w>,
        mut is_found: impl FnMut(ExprRef<'w>) -> bool,
    ) -> Option<Self> {
        let mut access = Self {
            name: "",
            form: NameForm::Member,
            expr,
            receiver: None,
            is_through_variable: false,
            is_whole_module: false,
        };
        for _ in 0..MAX_STEPS {
            match expr.get() {
                Expr::Alias(inner) => {
                    access.form = NameForm::Bare;
                    expr = expr.at(*inner);
                }
                Expr::Local(inner) | Expr::Inferred(inner) => {
                    access.is_through_variable = true;
                    expr = expr.at(*inner);
                }
                // A destructured name with a default.
                Expr::Either(alternatives) if access.is_through_variable => {
                    expr = expr.at(alternatives[0])
                }
                Expr::FirstFound(alternatives) => {
                    let found = alternatives.iter().find(|&&id| is_found(expr.at(id)));
                    expr = expr.at(*found.or(alternatives.last())?);
                }
                _ => return Self { expr, ..access }.named(),
            }
        }
        None
    }

    fn named(mut self) -> Option<Self> {
        match self.expr.get() {
            Expr::Member(receiver, name, _) => {
                let receiver = self.expr.at(*receiver);
                let is_default = self.expr.unit.semantics.special_member(name)
                    == Some(SpecialMember::DefaultExport);
                if let Expr::Import(path) = receiver.get() {
                    if is_default {
                        return self.named_after(path);
                    }
                    self.form = NameForm::Bare;
                } else if self.is_through_variable {
                    self.form = NameForm::Member;
                }
                Some(Self {
                    name,
                    receiver: Some(receiver),
                    ..self
                })
            }
            Expr::Search(search) if !self.is_through_variable => Some(self.searched(search)),
            Expr::Implementation { name, .. } => Some(Self { name, ..self }),
            _ if self.is_through_variable => None,
            Expr::Global(name, _) | Expr::Injected { name, .. } => Some(Self {
                name,
                form: NameForm::Bare,
                ..self
            }),
            Expr::Def(def) => Some(Self {
                name: &self.expr.unit.interface.def(*def).name,
                form: NameForm::Bare,
                ..self
            }),
            Expr::Import(path) => self.named_after(path),
            _ => None,
        }
    }

    fn searched(self, search: &'w Search) -> Self {
        let imported = search.imports.first().map(|&id| self.expr.at(id).get());
        let name = match imported {
            Some(Expr::Member(_, original, _)) => original,
            _ => &search.name,
        };
        let implicit = self.expr.at(search.implicit_receivers).get();
        let may_be_member = search.receiver.is_some()
            || !name.starts_with(char::is_uppercase)
                && matches!(implicit, Expr::Tuple(receivers) if !receivers.is_empty());
        Self {
            name,
            form: if may_be_member {
                NameForm::Member
            } else {
                NameForm::Bare
            },
            receiver: search.receiver.map(|id| self.expr.at(id)),
            ..self
        }
    }

    /// What a module exports as a whole nearly always has the module's name.
    fn named_after(self, module: &'w ModulePath) -> Option<Self> {
        let ModulePath::Written(specifier) = module else {
            return None;
        };
        Some(Self {
            name: paths::module_name(specifier),
            form: NameForm::Bare,
            is_whole_module: true,
            ..self
        })
    }
}
