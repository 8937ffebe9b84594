//! How names and members work in TypeScript and JavaScript.

use std::sync::LazyLock;

use sliver_model::{Def, Interface, Kind, Language};
use sliver_resolve::{
    DefRef, ExprRef, GlobalName, Library, ProvidedName, Rule, Semantics, Side, SpecialMember, Unit,
};

use super::{
    Script,
    extract::angular::{OWN_COMPONENT, is_template_name},
};

const PRELUDE_TEXT: &str = include_str!("../../../../grammars/typescript/prelude.txt");

/// `window`, `globalThis` and their kin are left out, since programs put their own values there.
const GLOBALS: &[&str] = &[
    "AbortController",
    "AbortSignal",
    "ArrayBuffer",
    "Atomics",
    "BigInt",
    "Blob",
    "Boolean",
    "Buffer",
    "CSS",
    "CustomEvent",
    "DOMParser",
    "DataView",
    "Date",
    "Element",
    "Error",
    "EvalError",
    "Event",
    "EventTarget",
    "File",
    "FileReader",
    "Float32Array",
    "Float64Array",
    "FormData",
    "HTMLElement",
    "Headers",
    "Image",
    "Infinity",
    "Int16Array",
    "Int32Array",
    "Int8Array",
    "Intl",
    "JSON",
    "Math",
    "MutationObserver",
    "NaN",
    "Number",
    "RangeError",
    "ReferenceError",
    "Reflect",
    "RegExp",
    "Request",
    "ResizeObserver",
    "Response",
    "String",
    "Symbol",
    "SyntaxError",
    "TextDecoder",
    "TextEncoder",
    "TypeError",
    "URIError",
    "URL",
    "URLSearchParams",
    "Uint16Array",
    "Uint32Array",
    "Uint8Array",
    "Uint8ClampedArray",
    "WeakRef",
    "WeakSet",
    "WebSocket",
    "Worker",
    "XMLHttpRequest",
    "__dirname",
    "__filename",
    "alert",
    "arguments",
    "atob",
    "btoa",
    "cancelAnimationFrame",
    "clearImmediate",
    "clearInterval",
    "clearTimeout",
    "console",
    "crypto",
    "decodeURI",
    "decodeURIComponent",
    "document",
    "encodeURI",
    "encodeURIComponent",
    "fetch",
    "history",
    "isFinite",
    "isNaN",
    "localStorage",
    "location",
    "navigator",
    "parseFloat",
    "parseInt",
    "performance",
    "process",
    "queueMicrotask",
    "requestAnimationFrame",
    "require",
    "sessionStorage",
    "setImmediate",
    "setInterval",
    "setTimeout",
    "structuredClone",
    "undefined",
];

const NODE_MODULES: &[&str] = &[
    "assert",
    "async_hooks",
    "buffer",
    "child_process",
    "cluster",
    "crypto",
    "dgram",
    "dns",
    "events",
    "fs",
    "http",
    "http2",
    "https",
    "module",
    "net",
    "os",
    "path",
    "perf_hooks",
    "process",
    "querystring",
    "readline",
    "stream",
    "string_decoder",
    "timers",
    "tls",
    "tty",
    "url",
    "util",
    "v8",
    "vm",
    "worker_threads",
    "zlib",
];

/// Vue's compiler provides the first five, and Nuxt and its kin import the rest by themselves.
const VUE_GLOBALS: &[&str] = &[
    "defineProps",
    "withDefaults",
    "defineModel",
    "defineEmits",
    "defineExpose",
    "computed",
    "defineAsyncComponent",
    "defineComponent",
    "inject",
    "provide",
    "reactive",
    "readonly",
    "ref",
    "shallowRef",
    "toRef",
    "toRefs",
    "toValue",
    "unref",
    "useTemplateRef",
    "watch",
];

impl Semantics for Script {
    fn rules(&self) -> &'static [Rule] {
        super::frameworks::RULES
    }

    fn prelude(&self) -> &Unit {
        static PRELUDE: LazyLock<Unit> = LazyLock::new(|| {
            Unit::prelude(
                &Script,
                crate::extract(Language::TypeScript, PRELUDE_TEXT).interface,
            )
        });
        &PRELUDE
    }

    fn libraries(&self) -> &'static [&'static Library] {
        super::libraries::LIBRARIES
    }

    fn sequence_type(&self) -> Option<&'static str> {
        Some("Array")
    }

    fn is_standard_module(&self, module: &str) -> bool {
        NODE_MODULES.contains(&module)
    }

    fn is_builtin(&self, name: &str) -> bool {
        // A tag or a pipe that the repository does not declare is a library's.
        GLOBALS.contains(&name) || is_template_name(name) && name != OWN_COMPONENT
    }

    fn star_takes(&self, _source: &Interface, name: &str) -> bool {
        name != "default"
    }

    fn provided_names(&self, unit: &Unit) -> Vec<ProvidedName> {
        let mut names = ProvidedName::ambient(&unit.interface);
        names.extend(super::modules::provided_names(unit));
        names
    }

    fn has_ambient_declarations(&self) -> bool {
        true
    }

    fn global_name(&self, name: &str) -> Option<GlobalName> {
        match name {
            "window" | "self" | "global" | "globalThis" | "Window" => {
                Some(GlobalName::GlobalObject)
            }
            "React" => Some(GlobalName::Module("react")),
            "jest" => Some(GlobalName::Module("jest")),
            "vi" => Some(GlobalName::ExportOf("vitest")),
            "$state" | "$derived" | "$props" => Some(GlobalName::ExportOf("svelte")),
            "useState" | "useAsyncData" | "useLazyAsyncData" => {
                Some(GlobalName::ExportOf("nuxt/app"))
            }
            "defineStore" | "storeToRefs" => Some(GlobalName::ExportOf("pinia")),
            _ if VUE_GLOBALS.contains(&name) => Some(GlobalName::ExportOf("vue")),
            _ => None,
        }
    }

    fn type_of_global<'a>(&self, name: &'a str) -> &'a str {
        match name {
            "window" | "self" | "global" | "globalThis" => "Window",
            "document" => "Document",
            "navigator" => "Navigator",
            "console" => "Console",
            _ => name,
        }
    }

    fn special_member(&self, name: &str) -> Option<SpecialMember> {
        match name {
            "prototype" => Some(SpecialMember::Prototype),
            "default" => Some(SpecialMember::DefaultExport),
            "apply" | "bind" | "call" | "length" | "name" => Some(SpecialMember::OfEveryFunction),
            _ => None,
        }
    }

    fn wrapped_value<'w>(&self, wrapper: ExprRef<'w>) -> Option<ExprRef<'w>> {
        super::frameworks::promised_value(wrapper)
    }

    /// An interface, a class, a function and a namespace of one name in one scope are one thing.
    fn merged_declarations<'w>(&self, def: DefRef<'w>) -> Vec<DefRef<'w>> {
        let namesakes = def.unit.children_named(def.get().parent, &def.get().name);
        namesakes.filter(|other| *other != def).collect()
    }

    fn any_value_holds_members(&self) -> bool {
        true
    }

    fn is_on_side(&self, owner: &Def, holder: &Def, member: &Def, side: Side) -> bool {
        if holder.kind == Kind::Module {
            // A namespace adds to the class itself, and not to its instances.
            return side == Side::Static || !owner.kind.is_class_like();
        }
        member.is_static == (side == Side::Static)
    }

    fn is_dictionary(&self, standard_type: &Def) -> bool {
        standard_type.name == "Record"
    }
}

#[test]
fn the_prelude_parses() {
    assert_eq!(
        crate::extract(Language::TypeScript, PRELUDE_TEXT).problem,
        None
    );
}
