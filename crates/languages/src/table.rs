//! The table of languages. A new one adds its folder, its files under `grammars/` and one row here.

use sliver_model::{Facts, Language, paths};
use sliver_resolve::Semantics;
use sliver_syntax::{Grammar, Statements, Tags};

use crate::{conventions::Conventions, modules::ModuleRules, statements};

pub struct Row {
    pub language: Language,
    extensions: &'static [&'static str],
    /// Interpreters in a `#!` line, and whole file names, which start with a capital.
    known_as: &'static [&'static str],
    pub extract: fn(&str) -> Facts,
    pub statements: fn(&str) -> Statements,
    pub support: &'static Support,
}

/// What the languages of one folder share, besides an extractor.
pub struct Support {
    pub semantics: &'static dyn Semantics,
    pub modules: &'static dyn ModuleRules,
    pub conventions: &'static dyn Conventions,
}

/// The extractor of a language that is described by its `tags.scm` alone.
macro_rules! by_tags {
    ($folder:literal, $grammar:expr) => {
        |text| {
            const QUERY: &str = include_str!(concat!("../../../grammars/", $folder, "/tags.scm"));
            static TAGS: Tags = Tags::new(Grammar::new(|| $grammar.into()), QUERY);
            TAGS.extract(text)
        }
    };
}

/// The statements of a language whose text its grammar takes as it is.
macro_rules! statements_by {
    ($grammar:expr) => {
        |text| {
            static GRAMMAR: Grammar = Grammar::new(|| $grammar.into());
            Statements::of(&GRAMMAR.parse(text, text.as_bytes()), statements::role)
        }
    };
}

pub static ROWS: &[Row] = &[
    #[cfg(feature = "typescript")]
    Row {
        language: Language::TypeScript,
        extensions: &["ts", "mts", "cts"],
        known_as: &["tsx", "ts-node", "deno", "bun"],
        extract: crate::script::extract::typescript,
        statements: crate::script::extract::folding::typescript,
        support: &crate::script::SUPPORT,
    },
    #[cfg(feature = "typescript")]
    Row {
        language: Language::Tsx,
        extensions: &["tsx"],
        known_as: &[],
        extract: crate::script::extract::tsx,
        statements: crate::script::extract::folding::tsx,
        support: &crate::script::SUPPORT,
    },
    #[cfg(feature = "typescript")]
    Row {
        language: Language::JavaScript,
        extensions: &["js", "mjs", "cjs", "jsx", "es6"],
        known_as: &["node", "nodejs"],
        extract: crate::script::extract::javascript,
        statements: crate::script::extract::folding::javascript,
        support: &crate::script::SUPPORT,
    },
    #[cfg(feature = "typescript")]
    Row {
        language: Language::Vue,
        extensions: &["vue"],
        known_as: &[],
        extract: crate::script::extract::vue,
        statements: crate::script::extract::folding::component,
        support: &crate::script::SUPPORT,
    },
    #[cfg(feature = "typescript")]
    Row {
        language: Language::Svelte,
        extensions: &["svelte"],
        known_as: &[],
        extract: crate::script::extract::svelte,
        statements: crate::script::extract::folding::component,
        support: &crate::script::SUPPORT,
    },
    #[cfg(feature = "typescript")]
    Row {
        language: Language::Astro,
        extensions: &["astro"],
        known_as: &[],
        extract: crate::script::extract::astro,
        statements: crate::script::extract::folding::component,
        support: &crate::script::SUPPORT,
    },
    #[cfg(feature = "typescript")]
    Row {
        // Its files end in `.html`, and are told by their text.
        language: Language::Angular,
        extensions: &[],
        known_as: &[],
        extract: crate::script::extract::angular::extract,
        statements: |_| Statements::default(),
        support: &crate::script::SUPPORT,
    },
    #[cfg(feature = "python")]
    Row {
        language: Language::Python,
        extensions: &["py", "pyi", "pyw", "wsgi"],
        known_as: &["python"],
        extract: crate::python::extract::extract,
        statements: crate::python::extract::statements,
        support: &crate::python::SUPPORT,
    },
    #[cfg(feature = "markdown")]
    Row {
        language: Language::Markdown,
        extensions: &["md", "markdown", "mdx", "mdown", "mkd"],
        known_as: &[],
        extract: crate::markdown::extract::extract,
        statements: |_| Statements::default(),
        support: &crate::name_level::SUPPORT,
    },
    Row {
        language: Language::Html,
        extensions: &["html", "htm", "djhtml", "jinja", "jinja2", "j2", "njk"],
        known_as: &[],
        extract: crate::html::extract,
        statements: |_| Statements::default(),
        support: &crate::html::SUPPORT,
    },
    #[cfg(feature = "go")]
    Row {
        language: Language::Go,
        extensions: &["go"],
        known_as: &[],
        extract: crate::go::extract::extract,
        statements: statements_by!(tree_sitter_go::LANGUAGE),
        support: &crate::go::SUPPORT,
    },
    #[cfg(feature = "rust")]
    Row {
        language: Language::Rust,
        extensions: &["rs"],
        known_as: &[],
        extract: crate::rust::extract::extract,
        statements: statements_by!(tree_sitter_rust::LANGUAGE),
        support: &crate::rust::SUPPORT,
    },
    #[cfg(feature = "java")]
    Row {
        language: Language::Java,
        extensions: &["java"],
        known_as: &[],
        extract: crate::java::extract::extract,
        statements: statements_by!(tree_sitter_java::LANGUAGE),
        support: &crate::java::SUPPORT,
    },
    #[cfg(feature = "c")]
    Row {
        language: Language::C,
        extensions: &["c"],
        known_as: &[],
        extract: crate::cfamily::extract::c,
        statements: statements_by!(tree_sitter_c::LANGUAGE),
        support: &crate::cfamily::C,
    },
    #[cfg(feature = "cpp")]
    Row {
        language: Language::Cpp,
        extensions: &[
            "cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tpp", "tcc",
            "txx", "cu", "cuh", "ino",
        ],
        known_as: &[],
        extract: crate::cfamily::extract::cpp,
        statements: statements_by!(tree_sitter_cpp::LANGUAGE),
        support: &crate::cfamily::CPP,
    },
    #[cfg(feature = "csharp")]
    Row {
        language: Language::CSharp,
        extensions: &["cs", "csx"],
        known_as: &[],
        extract: crate::csharp::extract::extract,
        statements: statements_by!(tree_sitter_c_sharp::LANGUAGE),
        support: &crate::csharp::SUPPORT,
    },
    #[cfg(feature = "php")]
    Row {
        language: Language::Php,
        extensions: &["php", "phtml"],
        known_as: &["php"],
        extract: crate::php::extract::extract,
        statements: statements_by!(tree_sitter_php::LANGUAGE_PHP),
        support: &crate::php::SUPPORT,
    },
    #[cfg(feature = "php")]
    Row {
        // Its files end in `.blade.php`.
        language: Language::Blade,
        extensions: &[],
        known_as: &[],
        extract: crate::php::extract::blade::extract,
        statements: |_| Statements::default(),
        support: &crate::php::SUPPORT,
    },
    #[cfg(feature = "ruby")]
    Row {
        language: Language::Ruby,
        extensions: &["rb", "rake", "ru", "gemspec", "jbuilder"],
        known_as: &["ruby", "Rakefile"],
        extract: crate::ruby::extract::extract,
        statements: statements_by!(tree_sitter_ruby::LANGUAGE),
        support: &crate::ruby::SUPPORT,
    },
    #[cfg(feature = "ruby")]
    Row {
        language: Language::Erb,
        extensions: &["erb"],
        known_as: &[],
        extract: crate::ruby::extract::template,
        statements: |_| Statements::default(),
        support: &crate::ruby::SUPPORT,
    },
    #[cfg(feature = "kotlin")]
    Row {
        language: Language::Kotlin,
        extensions: &["kt", "kts"],
        known_as: &[],
        extract: crate::kotlin::extract::extract,
        statements: crate::kotlin::syntax::statements,
        support: &crate::kotlin::SUPPORT,
    },
    #[cfg(feature = "bash")]
    Row {
        language: Language::Bash,
        extensions: &["sh", "bash", "ksh", "zsh"],
        known_as: &["sh", "bash", "dash", "ksh", "zsh"],
        extract: by_tags!("bash", tree_sitter_bash::LANGUAGE),
        statements: statements_by!(tree_sitter_bash::LANGUAGE),
        support: &crate::name_level::SUPPORT,
    },
    #[cfg(feature = "swift")]
    Row {
        language: Language::Swift,
        extensions: &["swift"],
        known_as: &["swift"],
        extract: by_tags!("swift", tree_sitter_swift::LANGUAGE),
        statements: statements_by!(tree_sitter_swift::LANGUAGE),
        support: &crate::name_level::SUPPORT,
    },
    #[cfg(feature = "dart")]
    Row {
        language: Language::Dart,
        extensions: &["dart"],
        known_as: &["dart"],
        extract: by_tags!("dart", tree_sitter_dart::LANGUAGE),
        statements: statements_by!(tree_sitter_dart::LANGUAGE),
        support: &crate::name_level::dart::SUPPORT,
    },
    #[cfg(feature = "scala")]
    Row {
        language: Language::Scala,
        extensions: &["scala", "sc", "sbt"],
        known_as: &["scala"],
        extract: by_tags!("scala", tree_sitter_scala::LANGUAGE),
        statements: statements_by!(tree_sitter_scala::LANGUAGE),
        support: &crate::name_level::SUPPORT,
    },
    #[cfg(feature = "lua")]
    Row {
        language: Language::Lua,
        extensions: &["lua"],
        known_as: &["lua", "luajit"],
        extract: crate::name_level::lua::extract::extract,
        statements: statements_by!(tree_sitter_lua::LANGUAGE),
        support: &crate::name_level::lua::SUPPORT,
    },
    #[cfg(feature = "elixir")]
    Row {
        language: Language::Elixir,
        extensions: &["ex", "exs"],
        known_as: &["elixir"],
        extract: crate::name_level::elixir::extract,
        statements: statements_by!(tree_sitter_elixir::LANGUAGE),
        support: &crate::name_level::shared_names::SUPPORT,
    },
    #[cfg(feature = "objc")]
    Row {
        // `.m` and `.h` files are told by their text.
        language: Language::ObjectiveC,
        extensions: &["mm"],
        known_as: &[],
        extract: crate::name_level::objc::extract,
        statements: statements_by!(tree_sitter_objc::LANGUAGE),
        support: &crate::name_level::SUPPORT,
    },
    Row {
        language: Language::Sql,
        extensions: &["sql", "psql", "pgsql", "mysql", "ddl"],
        known_as: &[],
        extract: crate::name_level::sql::extract,
        statements: |_| Statements::default(),
        support: &crate::name_level::shared_names::SUPPORT,
    },
    #[cfg(feature = "proto")]
    Row {
        language: Language::Proto,
        extensions: &["proto"],
        known_as: &[],
        extract: crate::name_level::proto::extract,
        statements: statements_by!(tree_sitter_proto::LANGUAGE),
        support: &crate::name_level::shared_names::SUPPORT,
    },
    #[cfg(feature = "graphql")]
    Row {
        language: Language::GraphQl,
        extensions: &["graphql", "graphqls", "gql"],
        known_as: &[],
        extract: crate::name_level::graphql::extract,
        statements: |_| Statements::default(),
        support: &crate::name_level::shared_names::SUPPORT,
    },
    #[cfg(feature = "terraform")]
    Row {
        language: Language::Terraform,
        extensions: &["tf", "tofu", "tfvars"],
        known_as: &[],
        extract: crate::name_level::terraform::extract,
        statements: statements_by!(tree_sitter_hcl::LANGUAGE),
        support: &crate::name_level::terraform::SUPPORT,
    },
    #[cfg(feature = "python")]
    Row {
        language: Language::Notebook,
        extensions: &["ipynb", "ipy"],
        known_as: &[],
        extract: crate::notebook::extract,
        statements: crate::python::extract::statements,
        support: &crate::python::SUPPORT,
    },
    Row {
        language: Language::Rst,
        extensions: &["rst", "rest"],
        known_as: &[],
        extract: crate::rst::extract,
        statements: |_| Statements::default(),
        support: &crate::name_level::SUPPORT,
    },
];

pub fn row(language: Language) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.language == language)
}

/// Plain text has no row, and is treated as a language with no names.
pub fn support(language: Language) -> &'static Support {
    row(language).map_or(&crate::name_level::SUPPORT, |row| row.support)
}

/// The language of a file, by its extension, or by its name or `#!` line if it has none.
pub fn detect(path: &str, text: &str) -> Language {
    #[cfg(feature = "typescript")]
    if crate::script::extract::angular::is_template(path, text) {
        return Language::Angular;
    }
    #[cfg(feature = "php")]
    if path.ends_with(".blade.php") {
        return Language::Blade;
    }
    let extension = paths::extension(path).to_ascii_lowercase();
    if let Some(language) = told_by_text(&extension, text) {
        return language;
    }
    let row = if extension.is_empty() {
        let names = other_names(path, text);
        ROWS.iter()
            .find(|row| names.iter().any(|name| row.known_as.contains(name)))
    } else {
        ROWS.iter()
            .find(|row| row.extensions.contains(&extension.as_str()))
    };
    row.map_or(Language::Text, |row| row.language)
}

/// For the extensions that several languages share.
fn told_by_text(extension: &str, text: &str) -> Option<Language> {
    match extension {
        #[cfg(feature = "objc")]
        "h" if crate::name_level::objc::is_header(text) => Some(Language::ObjectiveC),
        #[cfg(feature = "objc")]
        "m" if crate::name_level::objc::is_source(text) => Some(Language::ObjectiveC),
        "ipynb" if crate::notebook::has_other_kernel(text) => Some(Language::Text),
        _ => None,
    }
}

/// The programs in a file's `#!` line, without their versions, and its name if that is capitalised.
fn other_names<'a>(path: &'a str, text: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    if let Some(shebang) = text.strip_prefix("#!").and_then(|rest| rest.lines().next()) {
        for program in shebang.split_whitespace() {
            names.push(paths::stem(program).trim_end_matches(char::is_numeric));
        }
    }
    let file_name = paths::file_name(path);
    if file_name.starts_with(char::is_uppercase) {
        names.push(file_name);
    }
    names
}
