//! Follows an expression back to where its value is written, in any file.

use sliver_model::{Expr, Kind, ModulePath, Space, SymbolId};

use super::{Scan, is_within};
use crate::{
    DefRef, ExprRef, Unit,
    dependencies::WHOLE_MODULE,
    eval::{Found, Value},
};

/// Names may form a circle in broken code, and no real value is passed on more often than this.
pub(super) const MAX_STEPS: usize = 48;
/// How deep lists, records and strings may be nested in each other.
pub(super) const MAX_NESTING: u32 = 8;

/// One step towards the place where a value is written.
pub(super) struct Step<'w> {
    pub expr: ExprRef<'w>,
    /// The variable or the module whose value `expr` is, if the step went through one.
    pub holder: Option<SymbolId>,
}

impl<'w> Scan<'_, 'w> {
    pub(super) fn eval(&mut self, expr: ExprRef<'w>) -> Found<'w> {
        self.evaluator.refuel();
        self.evaluator.eval(expr)
    }

    /// The expression that a value is written as, behind any names, imports and fields: a call, a
    /// literal, a list, a parameter, or a name that leads no further.
    pub fn origin(&mut self, expr: ExprRef<'w>) -> ExprRef<'w> {
        self.origin_within(expr, MAX_NESTING)
    }

    fn origin_within(&mut self, mut expr: ExprRef<'w>, nesting: u32) -> ExprRef<'w> {
        for _ in 0..MAX_STEPS {
            match self.step_back(expr, nesting) {
                Some(step) => expr = step.expr,
                None => break,
            }
        }
        expr
    }

    pub(super) fn step_back(&mut self, expr: ExprRef<'w>, nesting: u32) -> Option<Step<'w>> {
        if let Some(inner) = expr.unit.semantics.wrapped_value(expr) {
            return Some(Step {
                expr: inner,
                holder: None,
            });
        }
        let inner = match expr.get() {
            Expr::Alias(inner)
            | Expr::Local(inner)
            | Expr::Inferred(inner)
            | Expr::Labelled(_, inner)
            | Expr::Typed { value: inner, .. }
            | Expr::Borrowed { value: inner, .. } => expr.at(*inner),
            Expr::FirstFound(alternatives) => {
                let mut all = alternatives.iter().map(|&id| expr.at(id));
                let last = all.next_back()?;
                all.find(|&one| self.eval(one).is_found()).unwrap_or(last)
            }
            Expr::Def(_)
            | Expr::Global(..)
            | Expr::Import(_)
            | Expr::Member(..)
            | Expr::Search(_) => {
                return self.step_through_name(expr, nesting);
            }
            _ => return None,
        };
        Some(Step {
            expr: inner,
            holder: None,
        })
    }

    fn step_through_name(&mut self, name: ExprRef<'w>, nesting: u32) -> Option<Step<'w>> {
        let found = self.eval(name);
        if let Some(def) = found.symbol
            && let Some(holder) = def.symbol()
        {
            return holds_value(def).then(|| Step {
                expr: def.value(),
                holder: Some(holder),
            });
        }
        if let Value::File(unit) = found.value {
            return module_value(unit);
        }
        // A field or an export that is no symbol.
        let Expr::Member(receiver, field, space) = name.get() else {
            return None;
        };
        let receiver = name.at(*receiver);
        if let Value::File(unit) = self.eval(receiver).value
            && unit.is_in_repository()
        {
            if let Some(id) = unit.interface.exports.get(field, *space).next() {
                return Some(Step {
                    expr: ExprRef { unit, id },
                    holder: None,
                });
            }
            if field == "default" {
                return module_value(unit);
            }
        }
        Some(Step {
            expr: self.field_within(receiver, field, nesting.checked_sub(1)?)?,
            holder: None,
        })
    }

    /// The value that an object literal gives a field.
    pub fn field(&mut self, record: ExprRef<'w>, name: &str) -> Option<ExprRef<'w>> {
        self.field_within(record, name, MAX_NESTING)
    }

    fn field_within(&mut self, of: ExprRef<'w>, name: &str, nesting: u32) -> Option<ExprRef<'w>> {
        let origin = self.origin_within(of, nesting);
        let Expr::Record(record) = origin.get() else {
            return None;
        };
        if let Some(value) = record.get(name, Space::ANY).next() {
            return Some(origin.at(value));
        }
        let nesting = nesting.checked_sub(1)?;
        let mut spreads = record.spreads.iter().rev();
        spreads.find_map(|&spread| self.field_within(origin.at(spread), name, nesting))
    }

    /// The items of a list or a tuple that is written out. A spread list gives its own items, and
    /// any other spread stays as it is.
    pub fn items(&mut self, list: ExprRef<'w>) -> Option<Vec<ExprRef<'w>>> {
        self.items_within(list, MAX_NESTING)
    }

    fn items_within(&mut self, list: ExprRef<'w>, nesting: u32) -> Option<Vec<ExprRef<'w>>> {
        let origin = self.origin(list);
        let (Expr::Listed(ids, _) | Expr::Tuple(ids)) = origin.get() else {
            return None;
        };
        let mut items = Vec::new();
        for item in ids.iter().map(|&id| origin.at(id)) {
            let spread = match (item.get(), nesting.checked_sub(1)) {
                (Expr::Spread(inner), Some(left)) => self.items_within(item.at(*inner), left),
                _ => None,
            };
            items.extend(spread.unwrap_or_else(|| vec![item]));
        }
        Some(items)
    }

    /// The repository's function, class or variable that an expression names. A variable that only
    /// passes on a function or a class gives that.
    pub fn definition(&mut self, expr: ExprRef<'w>) -> Option<DefRef<'w>> {
        let found = self.eval(expr);
        let meant = match found.value {
            Value::Static(class) => Some(class),
            _ => found.value.function_def(),
        };
        let mut candidates = meant.into_iter().chain(found.symbol);
        candidates.find(|def| def.symbol().is_some())
    }

    /// The id of what [`Self::definition`] gives.
    pub fn symbol(&mut self, expr: ExprRef<'w>) -> Option<SymbolId> {
        self.definition(expr)?.symbol()
    }

    /// The repository's module that an expression stands for.
    pub fn module(&mut self, expr: ExprRef<'w>) -> Option<&'w Unit> {
        match self.eval(expr).value {
            Value::File(unit) if unit.is_in_repository() => Some(unit),
            _ => None,
        }
    }

    /// The repository's module that this file would get by importing `specifier`.
    pub fn import(&mut self, specifier: &str) -> Option<&'w Unit> {
        self.evaluator.refuel();
        let path = ModulePath::Written(specifier.into());
        match self.evaluator.import(self.unit(), &path).value {
            Value::File(unit) if unit.is_in_repository() => Some(unit),
            _ => None,
        }
    }

    /// The file at a path from the root.
    pub fn file(&mut self, path: &str) -> Option<&'w Unit> {
        self.evaluator.file_at(path)
    }

    /// The definition that a module exports under a name, or passes on from another.
    pub fn export(&mut self, module: &'w Unit, name: &str) -> Option<DefRef<'w>> {
        self.evaluator.refuel();
        let found = self
            .evaluator
            .member(&Value::File(module), name, Space::VALUE);
        found.symbol.filter(|def| def.symbol().is_some())
    }

    /// The value of the definition that a module exports by default.
    pub fn default_export(&mut self, module: &'w Unit) -> Option<ExprRef<'w>> {
        if let Some(def) = self.export(module, "default") {
            return Some(def.value());
        }
        self.evaluator.log_name(module, WHOLE_MODULE);
        Some(module_value(module)?.expr)
    }

    /// The way from a library to a value, with a dot before each member and nothing for a call: it
    /// is `express.Router.get` for `router.get`, where `router` is `express.Router()`.
    pub fn library_path(&mut self, expr: ExprRef<'w>) -> Option<String> {
        self.library_path_within(expr, MAX_STEPS)
    }

    /// Whether the [`Self::library_path`] of a value is this path, or starts with it.
    pub fn is_from(&mut self, expr: ExprRef<'w>, library: &str) -> bool {
        self.library_path(expr)
            .is_some_and(|path| is_within(&path, library))
    }

    fn library_path_within(&mut self, expr: ExprRef<'w>, steps: usize) -> Option<String> {
        let steps = steps.checked_sub(1)?;
        let found = self.eval(expr);
        if let Some(path) = self.evaluator.library_path(&found) {
            return Some(path.to_string());
        }
        let origin = self.origin(expr);
        let inner = match origin.get() {
            Expr::Call { callee, .. } | Expr::New { callee, .. } => {
                let callee = origin.at(*callee);
                self.returned_by(callee).unwrap_or(callee)
            }
            Expr::Type(inner, _) | Expr::Parameter { value: inner, .. } => origin.at(*inner),
            Expr::Either(ids) | Expr::Both(ids) => {
                origin.at(*ids.iter().find(|id| id.is_known())?)
            }
            Expr::Member(receiver, name, _) if found.symbol.and_then(DefRef::symbol).is_none() => {
                let outer = self.library_path_within(origin.at(*receiver), steps)?;
                return Some(format!("{outer}.{name}"));
            }
            Expr::Search(search) if found.symbol.and_then(DefRef::symbol).is_none() => {
                let outer = self.library_path_within(origin.at(search.receiver?), steps)?;
                return Some(format!("{outer}.{}", search.name));
            }
            _ => return None,
        };
        self.library_path_within(inner, steps)
    }

    /// What one of the repository's functions returns, or its written return type.
    pub fn returned_by(&mut self, function: ExprRef<'w>) -> Option<ExprRef<'w>> {
        returned(self.definition(function)?)
    }
}

pub(super) fn returned(function: DefRef) -> Option<ExprRef> {
    match function.value().get() {
        Expr::Function(signature) => Some(function.expr(signature.returns)),
        _ => None,
    }
}

pub(super) fn holds_value(def: DefRef) -> bool {
    matches!(
        def.get().kind,
        Kind::Constant | Kind::Variable | Kind::Field | Kind::Variant
    )
}

fn module_value(unit: &Unit) -> Option<Step<'_>> {
    if !unit.is_in_repository() {
        return None;
    }
    Some(Step {
        expr: ExprRef {
            unit,
            id: unit.interface.module_value?,
        },
        holder: Some(unit.symbol(None)),
    })
}
