//! Parameters: what callers may pass, and what the body sees.

use sliver_model::{Expr, ExprId, Param, Signature, Space, UNKNOWN};
use sliver_syntax::{Node, Typing};

use super::{Extractor, last_name};

/// What is known of a function's parameters besides their annotations.
#[derive(Clone, Copy)]
pub(super) enum Context {
    Function,
    /// The first one receives this instance or class.
    Method(ExprId),
    /// They are those of this function type.
    Callback(ExprId),
}

#[derive(Default)]
pub(super) struct Parameters<'t> {
    receiver: Option<Variable<'t>>,
    variables: Vec<Variable<'t>>,
    /// Those that take one argument each, by position or by keyword.
    single: Vec<Param>,
    /// `*args`, or failing that `**kwargs`. Either lifts the limit on the number of arguments.
    rest: Option<Param>,
}

/// A parameter as the body sees it.
struct Variable<'t> {
    name: &'t str,
    value: ExprId,
    typing: Typing,
}

impl<'t> Parameters<'t> {
    pub fn receiver_name(&self) -> Option<&'t str> {
        Some(self.receiver.as_ref()?.name)
    }

    pub fn into_signature(self) -> Signature {
        let is_variadic = self.rest.is_some();
        let mut params = self.single;
        params.extend(self.rest);
        Signature {
            params,
            is_variadic,
            ..Signature::default()
        }
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn parameters(&mut self, function: Node<'t>, context: Context) -> Parameters<'t> {
        let mut all = Parameters::default();
        let fixtures = std::mem::take(&mut self.pending_fixtures);
        for (index, node) in function.items("parameters").enumerate() {
            let Some(name) = name_of(node) else {
                continue;
            };
            let written = node.field("type").map(|written| self.annotation(written));
            let typing = Typing::fixed_if(written.is_some());
            let mut param = Param {
                name: name.into(),
                value: self
                    .mark_own_dependency(written.unwrap_or(UNKNOWN), node.field_text("value")),
                is_optional: node.field("value").is_some(),
            };
            let default = self.default_value(node);

            if node.text().starts_with('*') {
                let value = self.collected_arguments(node, param.value);
                all.variables.push(Variable {
                    name,
                    value,
                    typing,
                });
                param.is_optional = true;
                all.rest.get_or_insert(param);
            } else if let Context::Method(value) = context
                && index == 0
            {
                all.receiver = Some(Variable {
                    name,
                    value,
                    typing,
                });
            } else {
                let mut value = match (written, context) {
                    (Some(written), _) => written,
                    (None, Context::Callback(expected)) if !param.is_optional => {
                        self.out.param_of(expected, index)
                    }
                    // A default is only one of the values that callers may pass.
                    (None, Context::Callback(_)) => self.out.inferred([default, UNKNOWN]),
                    (None, _) if fixtures.contains(&name) => self.out.inferred([default, UNKNOWN]),
                    (None, _) => {
                        let passed = self.passed_in_this_file(name, all.single.len());
                        let kept = self.kept_by_constructor(function, name);
                        param.value = kept.unwrap_or(param.value);
                        self.out
                            .inferred([default, passed, kept.unwrap_or(UNKNOWN), UNKNOWN])
                    }
                };
                if fixtures.contains(&name) {
                    let fixture = self.request_fixture(name);
                    if !value.is_known() {
                        value = fixture;
                    }
                }
                if may_be_router(name, node.field_text("type"))
                    && !matches!(context, Context::Callback(_))
                    && let Some(function) = self.out.owner
                {
                    value = self.out.parameter(value, function, all.single.len());
                }
                all.variables.push(Variable {
                    name,
                    value,
                    typing,
                });
                all.single.push(param);
            }
        }
        all
    }

    pub(super) fn declare_parameters(&mut self, parameters: &Parameters<'t>) {
        if let Some(receiver) = &parameters.receiver {
            if matches!(self.out.interface.expr(receiver.value), Expr::ClassOf(_)) {
                // Unlike a variable, `cls` names the class, so that `cls(…)` is a call of it.
                self.out.explain(receiver.name);
                self.out.bind(receiver.name, Space::ANY, receiver.value);
            } else {
                self.declare_parameter(receiver);
            }
        }
        for variable in &parameters.variables {
            self.declare_parameter(variable);
        }
    }

    fn declare_parameter(&mut self, variable: &Variable) {
        self.out
            .variable(variable.name, variable.value, 0, variable.typing);
    }

    /// Reads a default. Only one that is named or made by a call can lead to a project's symbols.
    fn default_value(&mut self, parameter: Node<'t>) -> ExprId {
        let Some(default) = parameter.field("value") else {
            return UNKNOWN;
        };
        let value = self.value(default);
        match default.kind() {
            "call" => self.provided_value(default, value).unwrap_or(value),
            "identifier" | "attribute" => value,
            _ => UNKNOWN,
        }
    }

    /// What `*args` or `**kwargs` holds, if each argument has the type `item`.
    fn collected_arguments(&mut self, parameter: Node<'t>, item: ExprId) -> ExprId {
        if parameter.text().starts_with("**") {
            self.out.builtin("dict", vec![UNKNOWN, item])
        } else {
            self.out.builtin("list", vec![item])
        }
    }
}

/// Rules follow only these parameters back to their arguments, which keeps the facts small.
fn may_be_router(name: &str, written_type: &str) -> bool {
    const NAME_ENDINGS: [&str; 6] = ["app", "application", "router", "blueprint", "bp", "api"];
    let last_word = name.rsplit('_').next().unwrap_or(name);
    NAME_ENDINGS.contains(&last_word) || is_router_type(written_type)
}

pub(super) fn is_router_type(written_type: &str) -> bool {
    const TYPES: [&str; 5] = ["FastAPI", "APIRouter", "Starlette", "Flask", "Blueprint"];
    TYPES.contains(&last_name(written_type))
}

/// Gives `None` for the separators `*` and `/`.
pub(super) fn name_of(parameter: Node<'_>) -> Option<&str> {
    if parameter.is("identifier") {
        return Some(parameter.text());
    }
    let name = parameter.descendants().find(|node| node.is("identifier"))?;
    Some(name.text())
}
