//! The table of languages. A new one adds its files under `grammars/` and one row here.

use sliver_model::{Facts, Family, Language, paths};

use sliver_syntax::{Grammar, Tags};

pub struct Row {
    language: Language,
    extensions: &'static [&'static str],
    /// Interpreters in a `#!` line, and whole file names, which start with a capital.
    known_as: &'static [&'static str],
    extractor: Extractor,
}

#[allow(
    clippy::large_enum_variant,
    reason = "there is one static value per language"
)]
enum Extractor {
    /// Walks the tree itself, to give scopes, imports and types.
    Hook(fn(&str) -> Facts),
    Tags(Tags),
}

macro_rules! tags {
    ($folder:literal, $grammar:expr) => {
        Extractor::Tags(Tags::new(
            Grammar::new(|| $grammar.into()),
            include_str!(concat!("../../../grammars/", $folder, "/tags.scm")),
        ))
    };
}

macro_rules! rows {
    ($($feature:literal $language:ident $extensions:tt $known_as:tt $extractor:expr;)*) => {
        fn rows() -> &'static [&'static Row] {
            static ROWS: &[&Row] = &[$(#[cfg(feature = $feature)] {
                static ROW: Row = Row {
                    language: Language::$language,
                    extensions: &$extensions,
                    known_as: &$known_as,
                    extractor: $extractor,
                };
                &ROW
            },)*];
            ROWS
        }
    };
}

rows! {
    "typescript" TypeScript ["ts", "mts", "cts"] ["tsx", "ts-node", "deno", "bun"] Extractor::Hook(crate::script::extract::typescript);
    "typescript" Tsx ["tsx"] [] Extractor::Hook(crate::script::extract::tsx);
    "typescript" JavaScript ["js", "mjs", "cjs", "jsx"] ["node", "nodejs"] Extractor::Hook(crate::script::extract::javascript);
    "typescript" Vue ["vue"] [] Extractor::Hook(crate::script::extract::component);
    "typescript" Svelte ["svelte"] [] Extractor::Hook(crate::script::extract::component);
    "typescript" Astro ["astro"] [] Extractor::Hook(crate::script::extract::component);
    "python" Python ["py", "pyi", "pyw"] ["python"] Extractor::Hook(crate::python::extract::extract);
    "markdown" Markdown ["md", "markdown", "mdx"] [] Extractor::Hook(crate::markdown::extract::extract);
    "go" Go ["go"] [] Extractor::Hook(crate::go::extract::extract);
    "rust" Rust ["rs"] [] Extractor::Hook(crate::rust::extract::extract);
    "java" Java ["java"] [] Extractor::Hook(crate::java::extract::extract);
    "c" C ["c"] [] tags!("c", tree_sitter_c::LANGUAGE);
    "cpp" Cpp ["cpp", "cc", "cxx", "h", "hpp", "hh", "hxx"] [] tags!("cpp", tree_sitter_cpp::LANGUAGE);
    "csharp" CSharp ["cs"] [] tags!("csharp", tree_sitter_c_sharp::LANGUAGE);
    "php" Php ["php"] ["php"] tags!("php", tree_sitter_php::LANGUAGE_PHP);
    "ruby" Ruby ["rb", "rake"] ["ruby", "Rakefile"] tags!("ruby", tree_sitter_ruby::LANGUAGE);
    "kotlin" Kotlin ["kt", "kts"] [] tags!("kotlin", tree_sitter_kotlin_ng::LANGUAGE);
    "bash" Bash ["sh", "bash"] ["sh", "bash"] tags!("bash", tree_sitter_bash::LANGUAGE);
}

pub fn row(language: Language) -> Option<&'static Row> {
    rows().iter().copied().find(|row| row.language == language)
}

impl Row {
    pub fn extract(&self, text: &str) -> Facts {
        match &self.extractor {
            Extractor::Hook(extract) => extract(text),
            Extractor::Tags(tags) => tags.extract(text),
        }
    }
}

/// The language of a file, by its extension, or by its name or `#!` line if it has none.
pub fn detect(path: &str, text: &str) -> Language {
    let extension = paths::extension(path).to_ascii_lowercase();
    let shebang = text
        .strip_prefix("#!")
        .and_then(|rest| rest.lines().next())
        .unwrap_or_default();
    let programs = shebang
        .split_whitespace()
        .map(|word| paths::stem(word).trim_end_matches(char::is_numeric));
    let matches = |row: &&&Row| match extension.is_empty() {
        true => programs
            .clone()
            .chain(Some(paths::file_name(path)).filter(|name| name.starts_with(char::is_uppercase)))
            .any(|name| row.known_as.contains(&name)),
        false => row.extensions.contains(&extension.as_str()),
    };
    rows()
        .iter()
        .find(matches)
        .map_or(Language::Text, |row| row.language)
}

/// The shapes of a language's standard containers, declared in that language.
pub fn prelude(family: Family) -> Facts {
    let (language, text) = match family {
        Family::Script => (
            Language::TypeScript,
            include_str!("../../../grammars/typescript/prelude.txt"),
        ),
        Family::Python => (
            Language::Python,
            include_str!("../../../grammars/python/prelude.txt"),
        ),
        Family::Go => (
            Language::Go,
            include_str!("../../../grammars/go/prelude.txt"),
        ),
        Family::Rust => (
            Language::Rust,
            include_str!("../../../grammars/rust/prelude.txt"),
        ),
        Family::Java => (
            Language::Java,
            include_str!("../../../grammars/java/prelude.txt"),
        ),
        Family::Prose | Family::NameLevel => (Language::Text, ""),
    };
    crate::extract(language, text)
}

#[test]
fn every_prelude_parses() {
    for family in [
        Family::Script,
        Family::Python,
        Family::Go,
        Family::Rust,
        Family::Java,
    ] {
        let facts = prelude(family);
        assert_eq!(facts.problem, None, "{family:?}");
        assert!(!facts.interface.exports.fields.is_empty(), "{family:?}");
    }
}
