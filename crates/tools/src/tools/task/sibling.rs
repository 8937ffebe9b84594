//! Reads a task such as "add a field like `telephone`" for the name that the new thing is to follow.

use sliver_model::words;

/// A bug report compares things all the time, so only its opening counts as the request.
const OPENING_CHARS: usize = 400;
const ADDING_VERBS: &[&str] = &["add", "adding", "create", "introduce", "expose", "new"];
const COMPARISONS: &[&[&str]] = &[
    &["like"],
    &["alongside"],
    &["beside"],
    &["mirroring"],
    &["similar", "to"],
    &["similarly", "to"],
    &["analogous", "to"],
    &["next", "to"],
    &["same", "as"],
    &["way", "as"],
    &["as", "with"],
    &["modelled", "on"],
    &["modeled", "on"],
];
/// After these, "like" is a wish or an impression.
const NOT_COMPARING: &[&str] = &[
    "would",
    "i'd",
    "we'd",
    "look",
    "looks",
    "seems",
    "something",
];
const FILLERS: &[&str] = &[
    "the", "a", "an", "its", "their", "our", "existing", "current", "for", "with", "how", "we",
    "do", "did", "have", "field", "column", "property", "option", "setting",
];
/// How many words after the comparison may be the name.
const WORDS_TRIED: usize = 4;

/// A name that the task compares with.
#[derive(Debug, PartialEq)]
pub enum Sibling<'t> {
    /// It is quoted or has several parts, so it is surely meant as a name.
    Code(&'t str),
    /// It is a name only if the project defines it.
    Word(&'t str),
}

pub fn find(task: &str) -> Option<Sibling<'_>> {
    let opening = &task[..task.floor_char_boundary(OPENING_CHARS)];
    let all: Vec<&str> = opening.split_whitespace().collect();
    let plain: Vec<String> = all.iter().map(|word| bare(word).to_lowercase()).collect();
    let verb = plain.iter().position(|word| is_in(ADDING_VERBS, word))?;
    for at in verb + 1..all.len() {
        if is_in(NOT_COMPARING, &plain[at - 1]) {
            continue;
        }
        for comparison in COMPARISONS {
            if plain[at..].iter().take(comparison.len()).eq(*comparison) {
                return name_among(&all[at + comparison.len()..]);
            }
        }
    }
    None
}

fn name_among<'t>(following: &[&'t str]) -> Option<Sibling<'t>> {
    for word in following.iter().take(WORDS_TRIED) {
        // In `Site.time_zone` and "Site's time_zone", the owner comes first.
        if word.ends_with("'s") {
            continue;
        }
        let name = words::identifiers(word).last()?;
        if !name.contains(char::is_alphabetic) {
            return None;
        }
        if word.contains(['`', '"', '\'']) || name != bare(word) || words::parts(name).len() > 1 {
            let is_hyphenated = bare(word).contains('-');
            return Some(Sibling::Code(if is_hyphenated { bare(word) } else { name }));
        }
        if !is_in(FILLERS, &name.to_lowercase()) {
            return Some(Sibling::Word(name));
        }
    }
    None
}

/// A word without the punctuation around it.
fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_')
}

fn is_in(list: &[&str], word: &str) -> bool {
    list.contains(&word)
}

#[test]
fn finds_the_name_after_a_comparison_in_a_request_to_add() {
    use Sibling::{Code, Word};
    for (task, sibling) in [
        (
            "Add email to Owner, like telephone.",
            Some(Word("telephone")),
        ),
        (
            "add a field similar to the existing `city`",
            Some(Code("city")),
        ),
        ("Add floors next to Site.time_zone", Some(Code("time_zone"))),
        (
            "A new field, same as Site's timeZone",
            Some(Code("timeZone")),
        ),
        ("Add --quiet alongside --dry-run", Some(Code("dry-run"))),
        ("Saving fails for names like `a_b`", None),
        ("Add retries. It looks like `send` gives up", None),
        ("Add a field like", None),
        ("Add a wildcard like `_`", None),
    ] {
        assert_eq!(find(task), sibling, "{task}");
    }
}
