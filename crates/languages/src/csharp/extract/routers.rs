//! What the rules of ASP.NET Core need to follow its minimal APIs: the parameters that take a
//! router, and the handlers that are written in place.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Kind, Span, UNKNOWN, shorten};
use sliver_syntax::{Nesting, Node};

use super::{Extractor, UNNAMED};
use crate::csharp::frameworks::minimal_apis::{ROUTE_METHODS, ROUTER_TYPES};

const MAX_PATH_CHARS: usize = 80;

impl Extractor {
    pub(super) fn mark_if_router(
        &mut self,
        parameter: Node,
        value: ExprId,
        function: DefId,
        index: usize,
    ) -> ExprId {
        if ROUTER_TYPES.contains(&parameter.field_text("type")) {
            return self.out.parameter(value, function, index);
        }
        value
    }

    /// The handler of `app.MapGet("/orders", () => …)` is a symbol, `MapGet[/orders]`, so that its
    /// calls are its own.
    pub(super) fn inline_handler(&mut self, lambda: Node, method: &str) -> ExprId {
        let argument = lambda.parent();
        let first = argument.parent().first().filter(|&first| first != argument);
        let path = first.and_then(|path| path.unquoted().lines().next());
        let name = format!(
            "{method}[{}]",
            shorten(path.unwrap_or_default(), MAX_PATH_CHARS)
        );
        let def = self
            .out
            .define(&name, Kind::Function, UNNAMED, lambda, lambda.field("body"));
        self.out.def(def).is_member = false;
        self.out.def(def).value = self.owned_by(def, |this| this.lambda(lambda, UNKNOWN));
        let handler = self.out.shared(Expr::Def(def));
        self.out
            .site(EdgeKind::References, handler, Span::implied(lambda.line()))
    }
}

pub(super) fn is_route_method(name: &str) -> bool {
    name.starts_with("Map") && ROUTE_METHODS.contains(&name)
}
