//! Values that are subscribed to: RxJS's streams, and Svelte's stores.

use sliver_model::{EdgeKind, Expr, ExprId, ModulePath, Space, UNKNOWN};
use sliver_syntax::{Builder, Node};

use super::Script;

const OPERATOR_MODULES: &[&str] = &[
    "rxjs",
    "rxjs/operators",
    "@angular/core/rxjs-interop",
    "@ngneat/until-destroy",
];
/// These are Svelte's own, even beside a variable called `state` or `props`.
const RUNES: &[&str] = &[
    "$bindable",
    "$derived",
    "$effect",
    "$host",
    "$inspect",
    "$props",
    "$state",
];

impl<'t> Script<'t> {
    /// Whether a call is `stream.pipe(…)`, with an operator of RxJS among its arguments.
    pub(super) fn is_pipe(&self, call: Node<'t>) -> bool {
        let target = call.field("function");
        target.is_some_and(|target| target.field_text("property") == "pipe")
            && call
                .items("arguments")
                .any(|argument| self.operator(argument).is_some())
    }

    /// Reads `stream.pipe(map(f), take(1))` as if it were `stream.map(f).take(1)`, so that each
    /// operator's callback is typed by what comes before it.
    pub(super) fn pipe(&mut self, call: Node<'t>, target: Node<'t>) -> ExprId {
        let pipe = self.path(target);
        let mut stream = match *self.out.interface.expr(pipe.value) {
            Expr::Member(source, ..) => source,
            _ => UNKNOWN,
        };
        let type_args = self.type_args(call);
        let mut args = Vec::new();
        for argument in call.items("arguments") {
            if let Some(operator) = self.operator(argument) {
                stream = self.apply_operator(stream, operator, argument);
                args.push(UNKNOWN);
            } else {
                stream = UNKNOWN;
                args.push(self.value(argument));
            }
        }
        let piped = self.out.add(Expr::Call {
            callee: pipe.value,
            args,
            type_args,
        });
        self.out.site(EdgeKind::Calls, piped, pipe.span);
        self.out.add(Expr::FirstFound(vec![stream, piped]))
    }

    /// The name that `call` calls, if that is imported from a module of operators.
    fn operator(&self, call: Node<'t>) -> Option<Node<'t>> {
        let name = call.field("function")?;
        let Expr::Member(module, exported, _) = self.out.bound(name.text(), Space::VALUE)? else {
            return None;
        };
        let Expr::Import(ModulePath::Written(module)) = self.out.interface.expr(*module) else {
            return None;
        };
        (OPERATOR_MODULES.contains(&module.as_str()) && exported == name.text()).then_some(name)
    }

    fn apply_operator(&mut self, stream: ExprId, name: Node<'t>, call: Node<'t>) -> ExprId {
        let operators = self.out.member(stream, "__operators__", Space::VALUE);
        let method = self.out.member(operators, name.text(), Space::VALUE);
        let result = self.out.reserve();
        let type_args = self.type_args(call);
        let args = self.arguments(call, result, UNKNOWN);
        let as_method = Expr::Call {
            callee: method,
            args: args.clone(),
            type_args: Vec::new(),
        };
        self.out.set(result, as_method);
        let callee = self.out.name(name, Space::VALUE);
        let as_written = self.out.add(Expr::Call {
            callee,
            args,
            type_args,
        });
        self.out.site(EdgeKind::Calls, as_written, name.span());
        result
    }
}

/// What a stream or a store gives to its subscribers.
pub fn emitted(out: &mut Builder, source: ExprId) -> ExprId {
    let subscribe = out.member(source, "subscribe", Space::VALUE);
    let observer = out.param_of(subscribe, 0);
    out.param_of(observer, 0)
}

/// Records the use of the Svelte store that `$name` reads, if there is one, and gives its value.
pub fn store_value(out: &mut Builder, written: &str) -> Option<ExprId> {
    let name = written.strip_prefix('$')?;
    if RUNES.contains(&written) || out.bound(name, Space::VALUE).is_none() {
        return None;
    }
    out.explain(written);
    let store = out.name_at(name, Space::VALUE, u32::MAX);
    let span = out.span_of(name)?;
    out.site(EdgeKind::References, store, span);
    let value = emitted(out, store);
    Some(out.add(Expr::Local(value)))
}
