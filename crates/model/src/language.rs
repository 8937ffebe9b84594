//! The languages that are indexed. What each is like is told in the `languages` crate.

crate::labelled! {
    Language {
        TypeScript = "typescript",
        Tsx = "tsx",
        JavaScript = "javascript",
        Vue = "vue",
        Svelte = "svelte",
        Astro = "astro",
        Angular = "angular",
        Python = "python",
        Go = "go",
        Rust = "rust",
        Java = "java",
        C = "c",
        Cpp = "cpp",
        CSharp = "csharp",
        Php = "php",
        Blade = "blade",
        Ruby = "ruby",
        Erb = "erb",
        Kotlin = "kotlin",
        Bash = "bash",
        Swift = "swift",
        Dart = "dart",
        Scala = "scala",
        Lua = "lua",
        Elixir = "elixir",
        ObjectiveC = "objc",
        Sql = "sql",
        Proto = "proto",
        GraphQl = "graphql",
        Terraform = "terraform",
        Notebook = "notebook",
        Markdown = "markdown",
        Rst = "rst",
        Html = "html",
        Text = "text",
    }
}

/// Languages that share one way of finding modules and members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Script,
    Python,
    Go,
    Ruby,
    Rust,
    Php,
    Java,
    /// C and C++.
    C,
    CSharp,
    Prose,
    /// Indexed by names and scopes, with no types.
    NameLevel,
}

impl Language {
    /// Whether it is a document, or text without a grammar.
    pub fn is_prose(self) -> bool {
        self.family() == Family::Prose
    }

    /// Whether it has no grammar, and so is searched and ranked as plain text.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Angular | Self::Erb | Self::Html | Self::Text)
    }

    pub fn family(self) -> Family {
        match self {
            Self::TypeScript
            | Self::Tsx
            | Self::JavaScript
            | Self::Vue
            | Self::Svelte
            | Self::Astro
            | Self::Angular => Family::Script,
            Self::Python | Self::Notebook => Family::Python,
            Self::Go => Family::Go,
            Self::Php | Self::Blade => Family::Php,
            Self::Ruby | Self::Erb => Family::Ruby,
            Self::Rust => Family::Rust,
            Self::Java | Self::Kotlin => Family::Java,
            Self::C | Self::Cpp => Family::C,
            Self::CSharp => Family::CSharp,
            Self::Markdown | Self::Rst | Self::Html | Self::Text => Family::Prose,
            _ => Family::NameLevel,
        }
    }

    /// Whether a call written in this language can reach a definition written in `other`.
    pub fn can_call(self, other: Self) -> bool {
        let group = |language| match language {
            Self::Blade => Self::Php,
            Self::C | Self::ObjectiveC => Self::Cpp,
            Self::Notebook => Self::Python,
            Self::Kotlin => Self::Java,
            _ if language.family() == Family::Script => Self::TypeScript,
            Self::Erb => Self::Ruby,
            _ => language,
        };
        group(self) == group(other)
    }
}
