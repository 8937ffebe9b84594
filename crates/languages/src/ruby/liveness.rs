//! What Ruby and its frameworks may use although no code names it, and which imports wait.

use sliver_model::{Kind, Lines, Symbol, paths, pattern};

use super::Ruby;
use crate::{
    liveness::{Declared, Liveness},
    loading::Loading,
};

impl Liveness for Ruby {
    /// Constants are found by names that are made from strings. A module's methods go wherever it
    /// is mixed in, and a library that is given a class calls the methods of that class itself.
    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        let is_of_instance = symbol.kind == Kind::Method
            && declared.owner.is_some_and(is_own_class)
            && symbol.signature.starts_with("def ")
            && !symbol.signature.starts_with("def self.");
        // What libraries ask of any object that they are handed.
        let protocols = pattern!(
            r"^((to|as|on|before|after|around|marshal|initialize|deconstruct)_\w+|_dump|_load|cache_key|close|const_missing|deconstruct|encode_with|flush|init_with|model_name|perform|read|rewind|succ|write)$"
        );
        !is_of_instance && symbol.kind != Kind::Function || protocols.is_match(&symbol.name)
    }

    fn looks_up_built_names(&self) -> bool {
        true
    }
}

/// A class may be a library's that is only reopened, unless it has a file of its own name.
fn is_own_class(owner: &Symbol) -> bool {
    let name = owner.name.rsplit(':').next().unwrap_or_default();
    owner.kind == Kind::Class
        && paths::stem(&owner.path)
            .replace('_', "")
            .eq_ignore_ascii_case(name)
        && !pattern!("_ext|extensions?/|initializers/|patch").is_match(&owner.path)
}

impl Loading for Ruby {
    fn lazy_lines(&self, _path: &str, text: &str) -> Vec<Lines> {
        let mut lazy = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            if line.trim_start().starts_with("autoload") {
                lazy.push(Lines::new(number, number));
            }
        }
        lazy
    }
}
