//! Objective-C: telling its files from those of C and MATLAB, and reading past Apple's macros.

use sliver_model::{Facts, pattern};
use sliver_syntax::{Grammar, Tags};

const QUERY: &str = include_str!("../../../../grammars/objc/tags.scm");
static TAGS: Tags = Tags::new(Grammar::new(|| tree_sitter_objc::LANGUAGE.into()), QUERY);

pub fn extract(text: &str) -> Facts {
    TAGS.extract_from(text, &without_macros(text))
}

/// Whether a `.h` file is one of Objective-C. It is asked of every header, so it builds no pattern.
pub fn is_header(text: &str) -> bool {
    has_line_starting(text, &["@interface ", "@protocol "])
}

/// Whether a `.m` file is one of Objective-C.
pub fn is_source(text: &str) -> bool {
    has_line_starting(
        text,
        &[
            "#import",
            "#include",
            "@import ",
            "@implementation ",
            "@interface ",
        ],
    )
}

fn has_line_starting(text: &str, starts: &[&str]) -> bool {
    text.lines()
        .any(|line| starts.iter().any(|start| line.starts_with(start)))
}

/// The same bytes but for the macros and directives that the grammar does not know.
fn without_macros(text: &str) -> Vec<u8> {
    let mut source = text.as_bytes().to_vec();
    let annotation = pattern!(
        r"(?x) (?-u:\b)(?: NS_[A-Z_]+ | (?:[A-Z]+_)?API_[A-Z_]+ | (?:FOUNDATION|UIKIT|APPKIT)_EX[A-Z]+
                     | [A-Z_]*(?:DEPRECATED|UNAVAILABLE)[A-Z_]*_ATTRIBUTE )(?-u:\b)
          (?: \( (?: [^()\n] | \([^()\n]*\) )* \) )?"
    );
    for found in annotation.find_iter(text) {
        source[found.range()].fill(b' ');
    }
    // The grammar takes these only between whole declarations, so all branches are read as one.
    let directive = pattern!(r"(?m)^[ \t]*#[ \t]*(?:if|elif|else|endif|pragma).*");
    for found in directive.find_iter(text) {
        source[found.range()].fill(b' ');
    }
    let enumeration = pattern!(r"typedef +NS_[A-Z_]*(?:ENUM|OPTIONS) *\([\w ]+, *(\w+) *\)");
    for found in enumeration.captures_iter(text) {
        let (Some(whole), Some(name)) = (found.get(0), found.get(1)) else {
            continue;
        };
        source[whole.range()].fill(b' ');
        source[whole.start()..][..4].copy_from_slice(b"enum");
        source[name.range()].copy_from_slice(name.as_str().as_bytes());
    }
    source
}
