//! Recognises what shares a task's words and is never what it needs: changelogs, templates for
//! reports, translations, licences, imports and lone fields.

use sliver_model::{paths, pattern};
use sliver_store::File;

use super::{boosts::Reason, reading::Reading};

/// The starts of the names of files about a project, in lower case.
const PAPERWORK_NAMES: [&str; 15] = [
    "authors",
    "bug_report",
    "changelog",
    "changes",
    "code_of_conduct",
    "contributing",
    "contributors",
    "copying",
    "history",
    "issue_template",
    "licence",
    "license",
    "news",
    "pull_request_template",
    "release",
];
const PAPERWORK_FOLDERS: [&str; 15] = [
    ".changeset",
    "changelog",
    "changelogs",
    "changes",
    "i18n",
    "issue_template",
    "l10n",
    "lang",
    "locale",
    "locales",
    "relnotes",
    "release-notes",
    "release_notes",
    "releases",
    "translations",
];
const TRANSLATION_EXTENSIONS: [&str; 5] = ["po", "pot", "resx", "xlf", "xliff"];
/// Outside a function, this many statements or fewer are a lone field or a class's head.
const LONE_STATEMENTS: usize = 2;

/// Whether a file is a changelog, a licence, a template for reports or a translation.
pub fn is_paperwork(file: &File) -> bool {
    if !file.language.is_prose() {
        return false;
    }
    let path = file.path.to_ascii_lowercase();
    let name = paths::file_name(&path);
    let mut folders = paths::parent(&path).split('/');
    let is_document = sliver_languages::is_document(&file.path);
    is_document && PAPERWORK_NAMES.iter().any(|start| name.starts_with(start))
        || folders.any(|folder| PAPERWORK_FOLDERS.contains(&folder))
        || TRANSLATION_EXTENSIONS.contains(&paths::extension(&path))
}

/// Whether a passage of code has no more than comments, imports, and a field that nobody asked for.
pub fn is_filler(passage: &Reading) -> bool {
    let candidate = passage.candidate;
    let is_wanted = candidate.boost(Reason::Target) > 0.0 || candidate.boost(Reason::Message) > 0.0;
    if candidate.is_function || passage.file.language.is_prose() || is_wanted {
        return false;
    }
    let statements = statements(&passage.overlap.code_lines);
    let names_a_value = |line: &&str| {
        let (declared, _) = line.split_once('=').unwrap_or_default();
        let mut names = passage.overlap.code_names.iter();
        names.any(|name| declared.contains(name))
    };
    statements.len() <= LONE_STATEMENTS && !statements.iter().any(names_a_value)
}

/// Those of `code_lines` that are neither imports nor mere brackets.
fn statements<'t>(code_lines: &[&'t str]) -> Vec<&'t str> {
    let preamble = pattern!(concat!(
        r"^(?:(?:pub )?use|import|from|package|using|namespace|require(?:_relative)?|module)[ (]",
        r#"|^(?:<\?php|declare\(|['"]use strict|end$|private$|(?:pub )?mod [0-9a-z_]+;)"#,
        r"|= require\(",
    ));
    let mut statements = Vec::new();
    let mut is_in_import = false;
    for &line in code_lines {
        if is_in_import {
            is_in_import = !line.starts_with([')', '}']);
        } else if preamble.is_match(line) {
            let opens_scope = line.starts_with("namespace") || line.starts_with("module");
            is_in_import = line.ends_with(['(', '{']) && !opens_scope;
        } else if line.contains(char::is_alphanumeric) {
            statements.push(line);
        }
    }
    statements
}

#[test]
fn imports_over_several_lines_are_no_statements() {
    let lines = [
        "package shop",
        "import (",
        "\"fmt\"",
        ")",
        "import {",
        "send,",
        "} from './mail';",
        "namespace shop {",
        "var limit = 3",
        "}",
    ];
    assert_eq!(statements(&lines), ["var limit = 3"]);
}
