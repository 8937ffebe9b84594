//! Names that hold across a whole repository, as those of tables and of Elixir's modules do.

use sliver_model::{DefId, EdgeKind, Expr, ExprId, Space, UNKNOWN};
use sliver_resolve::{ProvidedName, Semantics, Unit};
use sliver_syntax::Builder;

use super::NameLevel;
use crate::table::Support;

pub static SUPPORT: Support = Support {
    semantics: &Sharing,
    modules: &NameLevel,
    conventions: &NameLevel,
};

struct Sharing;

impl Semantics for Sharing {
    fn prelude(&self) -> &Unit {
        NameLevel.prelude()
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        ProvidedName::ambient(&unit.interface)
    }

    fn has_ambient_declarations(&self) -> bool {
        true
    }
}

/// The shared names of one language, which its label keeps apart from those of all others. Where
/// several files define a name, the one nearest to the use counts.
pub struct SharedNames(pub &'static str);

impl SharedNames {
    pub fn define(&self, out: &mut Builder, key: &str, def: DefId) {
        let value = out.shared(Expr::Def(def));
        out.interface
            .globals
            .push(&self.labelled(key), Space::ANY, value);
    }

    /// The first of `keys` that is defined. Failing that, it may be any symbol called `name`.
    pub fn look_up(&self, out: &mut Builder, keys: &[String], name: &str) -> ExprId {
        let mut meanings = Vec::new();
        for key in keys {
            meanings.push(out.shared(Expr::Global(self.labelled(key).into(), Space::ANY)));
        }
        meanings.push(out.member(UNKNOWN, name, Space::ANY));
        out.shared(Expr::FirstFound(meanings))
    }

    /// Makes a site of `name`, which is a slice of the file's text.
    pub fn site(&self, out: &mut Builder, kind: EdgeKind, keys: &[String], name: &str) {
        let meaning = self.look_up(out, keys, name);
        out.site_of_word(kind, meaning, name);
    }

    fn labelled(&self, key: &str) -> String {
        format!("{}:{key}", self.0)
    }
}
