//! What the frameworks of JavaScript may use although no code names it, and which imports wait.

use sliver_model::{Kind, Language, Lines, Symbol, paths, pattern};

use super::Script;
use crate::{
    liveness::{Declared, Liveness, has_modifier, without_extensions},
    loading::{Loading, whole_file},
};

/// Exports that hosts, editors, loaders and migration tools look up, wherever the file lies.
const LOADED_EXPORTS: &[&str] = &[
    "activate",
    "deactivate",
    "default",
    "down",
    "getServerSideProps",
    "getStaticPaths",
    "getStaticProps",
    "handler",
    "mochaHooks",
    "seed",
    "up",
];
/// What Nuxt makes a Vuex module of.
const STORE_EXPORTS: &[&str] = &["actions", "getters", "mutations", "state", "strict"];
/// The files whose exports a framework or a tool reads.
const LOADED_FILES: &str = r"(?x)
    (^|/) (
        \+[^/]* | \.storybook/.* | gatsby-\w+\.\w+ | [gG](ulp|runt)file\.[\w.]+
        | (middleware|proxy|instrumentation(-client)?|mdx-components|root|entry\.\w+)\.\w+
        | hooks\.(server|client)\.\w+ | [^/]*[.-]config\.\w+ | \.\w+rc\.\w+
        | app/(.*/)? (page|layout|route|template|loading|error|not-found|sitemap|robots|manifest
            |(apple-)?icon|\w+-image)\.\w+
    )$";
/// What routers that go by files look up in those of their folders.
const ROUTE_EXPORTS: &str = r"(?x)^(
    GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ALL|ErrorBoundary|HydrateFallback|Layout|Route|Head
    |action|clientAction|clientLoader|config|handle|head|headers|links|loader|match|meta|onRequest\w*
    |partial|prerender|query|reportWebVitals|runtime|shouldRevalidate|unstable_settings
)$";
/// Methods that browsers, Angular, NestJS and streams call on any class that has them.
const LIFECYCLE_METHODS: &str = r"(?x)^(
    ng[A-Z]\w+|on(Module|Application)\w+|beforeApplicationShutdown|\w+Callback|observedAttributes
    |can(Activate|ActivateChild|Deactivate|Load|Match)|resolve|transform|intercept|use|apply
    |next|return|throw|start|pull|cancel|write|close|abort|flush|dispose|subscribe|fetch|alarm|up|down
)$";

impl Liveness for Script {
    fn is_visible(&self, declared: &Declared) -> bool {
        match declared.owner {
            Some(_) => !is_private(declared.symbol),
            None => !declared.exported_as.is_empty(),
        }
    }

    fn is_entry_point(&self, declared: &Declared) -> bool {
        let path = &declared.symbol.path;
        let is_among_routes = pattern!("(^|/)(app|api|functions|pages|params|routes)/");
        let is_in_store = pattern!("(^|/)store/");
        declared.exported_as.iter().any(|name| {
            LOADED_EXPORTS.contains(name)
                || pattern!(LOADED_FILES).is_match(path)
                || is_among_routes.is_match(path) && pattern!(ROUTE_EXPORTS).is_match(name)
                || is_in_store.is_match(path) && STORE_EXPORTS.contains(name)
        })
    }

    fn is_used_by_convention(&self, declared: &Declared) -> bool {
        let symbol = declared.symbol;
        let is_ambient = is_declaration_file(&symbol.path)
            || has_modifier(symbol, "declare")
            || declared
                .owner
                .is_some_and(|owner| has_modifier(owner, "declare"));
        let is_lifecycle = declared.owner.is_some()
            && !is_private(symbol)
            && pattern!(LIFECYCLE_METHODS).is_match(&symbol.name);
        // The compilers of components read these from their scripts. `vFocus` is Vue's `v-focus`.
        let is_in_component = matches!(paths::extension(&symbol.path), "astro" | "svelte" | "vue");
        let is_of_component = is_in_component
            && (!declared.exported_as.is_empty()
                || pattern!(r"^(Props$|\$\$|v[A-Z])").is_match(&symbol.name));
        // Svelte reads the store in a variable as `$name`.
        let may_be_store = paths::extension(&symbol.path) == "svelte"
            && matches!(symbol.kind, Kind::Constant | Kind::Variable);
        // A JSDoc type has the lines of its whole comment, where other types and a function may use it.
        let is_typedef = symbol.language == Language::JavaScript
            && matches!(symbol.kind, Kind::Interface | Kind::Type);
        is_ambient || is_lifecycle || is_of_component || may_be_store || is_typedef
    }

    fn is_inert_base(&self, name: &str) -> bool {
        name == "Error"
    }

    fn variant_scope<'p>(&self, path: &'p str) -> &'p str {
        without_extensions(path)
    }
}

impl Loading for Script {
    /// `import type`, a list of nothing but `type` entries, `import()`, and imports in JSDoc.
    fn lazy_lines(&self, path: &str, text: &str) -> Vec<Lines> {
        if is_declaration_file(path) {
            return whole_file();
        }
        let lazy = pattern!(
            r#"(?x)
            \b(import|export) \s+ type \s* (\{[^{}]*\} | \*(\s*as\s+[\w$]+)? | \s[\w$]+) \s* from \s* ['"]
            | \b(import|export) \s* \{ (\s* type \s+ [\w$]+ (\s+as\s+[\w$]+)? \s* ,?)+ \s* \} \s* from \s* ['"]
            | \bimport \s* \( | @import\b[^'"]*['"] | =>\s*require\("#
        );
        let mut found = Vec::new();
        let (mut line, mut counted_to) = (1, 0);
        for import in lazy.find_iter(text) {
            line += line_breaks(&text[counted_to..import.start()]);
            counted_to = import.start();
            found.push(Lines::new(line, line + line_breaks(import.as_str())));
        }
        found
    }

    fn erases_imports_of_types(&self) -> bool {
        true
    }
}

fn line_breaks(text: &str) -> u32 {
    text.matches('\n').count() as u32
}

fn is_private(member: &Symbol) -> bool {
    member.name.starts_with('#') || has_modifier(member, "private")
}

fn is_declaration_file(path: &str) -> bool {
    paths::file_name(path).contains(".d.")
}
