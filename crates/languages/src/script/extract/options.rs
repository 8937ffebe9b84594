//! The options of a Vue component or a Pinia store, whose sections together make up one `this`.

use sliver_model::{Expr, ExprId, Param, Record, Signature, Space, UNKNOWN};
use sliver_syntax::{Builder, Node};

use super::{Script, template::vue::REFS};

/// The hidden member of an options object that is the instance made from it.
pub const INSTANCE: &str = "__instance__";
/// The entries whose functions are called on the instance.
const SECTIONS: &[&str] = &["methods", "computed", "watch", "actions", "getters"];
const TAKERS_OF_OPTIONS: &[&str] = &[
    "Vue",
    "Vue.component",
    "Vue.extend",
    "createApp",
    "defineComponent",
    "defineNuxtComponent",
    "defineStore",
];
/// A default export with one of these entries is taken for a component.
const COMPONENT_ENTRIES: &[&str] = &["computed", "data", "extends", "mixins", "props", "setup"];

impl<'t> Script<'t> {
    /// The instance that the literal `node`, whose value is `options`, describes.
    pub(super) fn options_instance(&mut self, node: Node<'t>, options: ExprId) -> ExprId {
        let mut instance = Record::default();
        let refs = self.out.name_at(REFS, Space::VALUE, u32::MAX);
        instance.push(REFS, Space::VALUE, refs);
        let mut inherited = Vec::new();
        for entry in node.children() {
            let key = key_of(entry);
            let section = self.out.member(options, key, Space::VALUE);
            match key {
                "methods" | "actions" => instance.spreads.push(section),
                "computed" | "getters" => {
                    let results = self.out.builtin("__Results__", vec![section]);
                    instance.spreads.push(results);
                }
                "props" => {
                    let props = self.out.builtin("__Props__", vec![section]);
                    instance.spreads.push(props);
                }
                "data" | "state" | "setup" => {
                    let result = self.out.call(section);
                    let unwrapped = self.out.builtin("__Unwrapped__", vec![result]);
                    instance.spreads.push(unwrapped);
                }
                "extends" => inherited.insert(0, section),
                "mixins" => {
                    let count = entry.items("value").count();
                    for position in 0..count {
                        inherited.push(self.out.add(Expr::Nth(section, position as u32)));
                    }
                }
                _ => {}
            }
        }
        // A later mixin hides an earlier one.
        for &other in inherited.iter().rev() {
            let members = self.out.member(other, INSTANCE, Space::VALUE);
            instance.spreads.push(members);
        }
        self.out.record(instance)
    }

    /// The type that an options object gives to the functions in one of its entries, if any.
    pub(super) fn expected_option(&mut self, key: &str, options: ExprId) -> Option<ExprId> {
        match key {
            "setup" => {
                let props = self.out.member(options, "props", Space::VALUE);
                let props = self.out.builtin("__Props__", vec![props]);
                Some(self.function_taking(props))
            }
            "getters" => {
                let state = self.out.member(options, INSTANCE, Space::VALUE);
                let getter = self.function_taking(state);
                Some(self.out.builtin("Record", vec![UNKNOWN, getter]))
            }
            _ => None,
        }
    }

    fn function_taking(&mut self, value: ExprId) -> ExprId {
        let param = Param {
            name: "".into(),
            value,
            is_optional: false,
        };
        self.out.function(Signature {
            params: vec![param],
            ..Signature::default()
        })
    }
}

/// Makes a record a class whose instances are `instance`, as `InstanceType` needs it to be.
pub fn add_constructor(out: &mut Builder, class: &mut Record, instance: ExprId) {
    let constructor = out.function(Signature {
        returns: instance,
        ..Signature::default()
    });
    class.push("__new__", Space::VALUE, constructor);
}

/// Whether an entry is `source: "method"` or `handler: "method"`, inside the option `watch`.
pub fn names_watcher(entry: Node) -> bool {
    let mut section = entry.parent().parent();
    if key_of(entry) == "handler" {
        section = section.parent().parent();
    }
    key_of(section) == "watch" && entry.field("value").is_some_and(|it| it.is("string"))
}

pub fn is_options_object(object: Node) -> bool {
    let place = object.parent();
    if place.is("arguments") {
        let call = place.parent();
        let callee = call.field("function").or(call.field("constructor"));
        if callee.is_some_and(|callee| TAKERS_OF_OPTIONS.contains(&callee.text())) {
            return true;
        }
    }
    let is_exported = place.is("export_statement");
    object.children().any(|entry| {
        let key = key_of(entry);
        let has_methods = matches!(key, "methods" | "computed") && is_section(entry);
        has_methods || is_exported && COMPONENT_ENTRIES.contains(&key)
    })
}

/// Whether it is an entry such as `methods: { … }`.
pub fn is_section(entry: Node) -> bool {
    entry.field("value").is_some_and(|value| value.is("object"))
        && SECTIONS.contains(&key_of(entry))
}

fn key_of(entry: Node<'_>) -> &str {
    match entry.field("key").or(entry.field("name")) {
        Some(key) => key.unquoted(),
        None if entry.is("shorthand_property_identifier") => entry.text(),
        None => "",
    }
}
