//! Targets that are names: `name`, `Class.method` and `module.name`.

use sliver_model::{Result, Symbol, pattern};

use super::MAX_SPLITS;
use crate::Graph;

/// For a name that holds a dot or a bracket itself, as a heading may.
const MAX_LITERAL_MATCHES: u32 = 1000;
const MAX_CLASSES_OF_A_NAME: u32 = 20;

impl Graph<'_> {
    /// The symbols that a name may mean. Another letter case counts only if nothing has this one.
    pub fn named(&self, typed: &str) -> Result<Vec<Symbol>> {
        if let Some((namespace, rest)) = typed.rsplit_once('\\') {
            let found = self.named_in_namespace(namespace, rest)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        let dotted = dotted(typed);
        // `.env` and `web/.env` are hidden files. Only a heading can have such a name.
        if dotted.starts_with('.') || dotted.contains("/.") {
            return self.store.symbols_named(typed, MAX_LITERAL_MATCHES);
        }
        let (qualifier, last) = dotted.rsplit_once('.').unwrap_or(("", &dotted));
        let name = without_namesake_number(last);
        let mut found = self.store.symbols_qualified(name, &dotted)?;
        if found.is_empty() {
            found = self.store.symbols_named(typed, MAX_LITERAL_MATCHES)?;
        }
        if found.is_empty() {
            found = self.named_with_module(name, &dotted)?;
        }
        if found.is_empty() {
            found = self.named_with_dollar(qualifier, name)?;
        }
        if found.iter().any(|symbol| symbol.name == name) {
            found.retain(|symbol| symbol.name == name);
        }
        if found.is_empty() && !qualifier.is_empty() && !qualifier.contains('.') {
            let mut classes = self.store.symbols_named(qualifier, MAX_CLASSES_OF_A_NAME)?;
            classes.retain(|symbol| symbol.kind.is_class_like());
            found.extend(self.inherited(classes, name)?);
        }
        self.without_stubs(found)
    }

    /// `App\Models\User::save`, as PHP writes a name in full.
    fn named_in_namespace(&self, namespace: &str, rest: &str) -> Result<Vec<Symbol>> {
        let package = namespace.trim_start_matches('\\').replace('\\', ".");
        let mut found = Vec::new();
        for symbol in self.named(rest)? {
            let definition = self.definition(&symbol)?;
            if definition.is_some_and(|definition| definition.interface.package == package) {
                found.push(symbol);
            }
        }
        Ok(found)
    }

    /// A property of PHP has a `$` in its id and none in its name, and is typed either way.
    fn named_with_dollar(&self, qualifier: &str, typed: &str) -> Result<Vec<Symbol>> {
        let name = typed.trim_start_matches('$');
        let qualified = format!("{qualifier}.${name}");
        self.store
            .symbols_qualified(name, qualified.trim_start_matches('.'))
    }

    /// Takes the first parts as a module, as in `models.query.QuerySet`.
    fn named_with_module(&self, name: &str, dotted: &str) -> Result<Vec<Symbol>> {
        for (at, _) in dotted.match_indices('.').take(MAX_SPLITS) {
            let module = dotted[..at].replace('.', "/");
            let mut found = self.store.symbols_qualified(name, &dotted[at + 1..])?;
            found.retain(|symbol| symbol.path.contains(&module));
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}

/// `Class<T>::method()`, `Class#method` and `Class.prototype.method` all become `Class.method`.
pub fn dotted(typed: &str) -> String {
    let name = typed.split('(').next().unwrap_or(typed).trim();
    let name = name
        .replace("::", ".")
        .replace("->", ".")
        .replace(".prototype.", ".");
    let name = pattern!(r"<.*>\.").replace_all(&name, ".");
    pattern!(r"([^.])#").replace_all(&name, "$1.").into_owned()
}

/// `save~2` is named `save`, but the destructor `~Pane` keeps its mark.
fn without_namesake_number(name: &str) -> &str {
    match name.rsplit_once('~') {
        Some((bare, number)) if number.parse::<u32>().is_ok() => bare,
        _ => name,
    }
}
