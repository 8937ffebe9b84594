//! Reads our declarations of Ruby's own classes and of libraries. Ruby has no syntax for types, so
//! they have a notation of their own:
//!
//! ```text
//! class Array[T]
//!   each select { T } -> self
//!   self.new -> Array[?]
//! ```
//!
//! A line names methods, then what they yield, then what they return. `?` is not known, `self` is
//! the receiver or, on a class, its instance, and `class T` is the class of a `T`.

use sliver_model::{DefId, Expr, ExprId, Facts, Kind, Lines, Record, Signature, Space, UNKNOWN};
use sliver_syntax::{Builder, ScopeKind};

use super::yielded;

pub fn read(text: &str) -> Facts {
    let mut out = Builder::new(text);
    for paragraph in text.split("\nclass ").skip(1) {
        let mut lines = paragraph.lines().map(str::trim);
        let class = class(&mut out, lines.next().unwrap_or_default());
        let mut yields = Record::default();
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            methods(&mut out, class, line, &mut yields);
        }
        out.def(class).value = out.record(yields);
        out.owner = None;
        out.leave();
    }
    out.interface.exports = out.scope_as_record();
    out.finish()
}

/// Defines a class, and enters it.
fn class(out: &mut Builder, head: &str) -> DefId {
    let (name, param) = with_argument(head);
    let class = out.define_at(None, name, Kind::Class, Space::TYPE, Lines::default());
    out.bind_def(class);
    out.own(class);
    out.enter(ScopeKind::Block);
    let params = Vec::from_iter(param.map(|param| out.type_param(param)));
    out.def(class).type_params = params;
    class
}

fn methods(out: &mut Builder, class: DefId, line: &str, yields: &mut Record) {
    let Some((head, result)) = line.split_once(" -> ") else {
        out.problem = Some(format!("no result in: {line}"));
        return;
    };
    let (names, block) = head.split_once(" { ").unwrap_or((head, ""));
    let returns = written_type(out, class, result);
    let function = out.function(Signature {
        returns,
        ..Signature::default()
    });
    let item = block.strip_suffix(" }");
    let item = item.map(|item| written_type(out, class, item));
    for written in names.split(' ') {
        let name = written.trim_start_matches("self.");
        let method = out.define_at(None, name, Kind::Method, Space::METHOD, Lines::default());
        out.def(method).is_static = name != written;
        out.def(method).value = function;
        if let Some(item) = item {
            yields.push(&yielded(name, 0), Space::METHOD, item);
        }
    }
}

fn written_type(out: &mut Builder, class: DefId, written: &str) -> ExprId {
    if let Some(instance) = written.strip_prefix("class ") {
        let instance = written_type(out, class, instance);
        return out.add(Expr::ClassOf(instance));
    }
    match with_argument(written) {
        ("?", _) => UNKNOWN,
        ("self", _) => out.this(class),
        (name, argument) => {
            let args = Vec::from_iter(argument.map(|inner| written_type(out, class, inner)));
            let name = out.name_at(name, Space::TYPE, 0);
            out.add(Expr::Type(name, args))
        }
    }
}

/// Takes `Array[T]` apart.
fn with_argument(written: &str) -> (&str, Option<&str>) {
    match written.split_once('[') {
        Some((name, rest)) => (name, rest.strip_suffix(']')),
        None => (written, None),
    }
}
