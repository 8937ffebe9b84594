//! The builder's methods for sites, and for the words that are known to be none.

use sliver_model::{Assignment, DefId, EdgeKind, Expr, ExprId, Return, Site, Span, UNKNOWN};

use crate::{Builder, Node};

/// A point in the list of sites, for [`Builder::inherit`].
#[derive(Clone, Copy)]
pub struct SiteMark(usize);

impl Builder {
    /// Records a use of the name at `span`, and gives `expr` back.
    pub fn site(&mut self, kind: EdgeKind, expr: ExprId, span: Span) -> ExprId {
        if expr.is_known() {
            self.sites.push(Site {
                kind,
                from: self.owner,
                span,
                expr,
            });
        }
        expr
    }

    pub fn reference(&mut self, expr: ExprId, name: Node) -> ExprId {
        self.site(EdgeKind::References, expr, name.span())
    }

    /// Records a use of `word`, a slice of the file's text, where arguments are not read.
    pub fn site_of_word(&mut self, kind: EdgeKind, mut expr: ExprId, word: &str) {
        let Some(span) = self.span_of(word).filter(|_| expr.is_known()) else {
            return;
        };
        if kind == EdgeKind::Calls {
            // The call must fit any number of parameters.
            let any_arguments = self.shared(Expr::Spread(UNKNOWN));
            expr = self.add(Expr::Call {
                callee: expr,
                args: vec![any_arguments],
                type_args: Vec::new(),
            });
        }
        self.site(kind, expr, span);
    }

    /// Keeps an assignment for the rules of frameworks.
    pub fn assignment(&mut self, target: ExprId, value: ExprId) {
        self.assignments.push(Assignment { target, value });
    }

    /// Keeps a value that the current definition returns, for the rules of frameworks.
    pub fn returned(&mut self, value: ExprId, line: u32) {
        if let Some(from) = self.owner {
            self.returns.push(Return { from, line, value });
        }
    }

    /// The place of a slice of the file's text.
    pub fn span_of(&self, word: &str) -> Option<Span> {
        self.places.span_of(word)
    }

    /// Notes that a word is no use of any symbol, so that it is not counted as a mention of one.
    /// The names of definitions, variables and type parameters are noted without this.
    pub fn explain(&mut self, word: &str) {
        if let Some(start) = self.places.start_of(word) {
            self.explained_words.push(start);
        }
    }

    pub fn mark(&self) -> SiteMark {
        SiteMark(self.sites.len())
    }

    /// Takes back the sites made since `mark`, for a node that is about to be read again.
    pub fn drop_sites_since(&mut self, mark: SiteMark) {
        self.sites.truncate(mark.0);
    }

    /// Takes back the latest site if it is of `expr`, which is about to get a site of another kind.
    pub fn drop_latest_site_of(&mut self, expr: ExprId) {
        self.sites.pop_if(|site| site.expr == expr);
    }

    /// Makes a call of the use of `name` at `span`, once the arguments after it have been read.
    pub fn turn_into_call(&mut self, name: ExprId, call: ExprId, span: Span) {
        let latest = self.sites.iter_mut().rev();
        let mut since = latest.take_while(|site| site.span.start >= span.start);
        if let Some(site) = since.find(|site| site.expr == name) {
            site.kind = EdgeKind::Calls;
            site.expr = call;
        }
    }

    /// Adds a supertype. The reference that its name made since `mark` becomes an edge of `kind`.
    pub fn inherit(&mut self, class: DefId, kind: EdgeKind, supertype: ExprId, mark: SiteMark) {
        let name = match *self.interface.expr(supertype) {
            Expr::Type(name, _) => name,
            _ => supertype,
        };
        if let Some(site) = self.sites[mark.0..]
            .iter_mut()
            .find(|site| site.expr == name)
        {
            site.kind = kind;
        }
        self.def(class).supertypes.push(supertype);
    }
}
