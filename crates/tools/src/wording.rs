//! How replies word counts, sizes, short lists and notices.

use sliver_model::shorten;
use sliver_retrieval::Pattern;

/// Enough of a pattern for its author to know it again.
const PATTERN_CHARS: usize = 30;

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// A number of tokens, roughly: `~840`, `~12k`, `~1.3M`.
pub fn rounded(tokens: usize) -> String {
    match tokens {
        ..1000 => format!("~{}", tokens.next_multiple_of(10)),
        1000..1_000_000 => format!("~{}k", (tokens + 500) / 1000),
        _ => format!("~{:.1}M", tokens as f64 / 1e6),
    }
}

/// The first `limit` names, then how many more there are.
pub fn some_of(names: &[impl AsRef<str>], limit: usize) -> String {
    first_of(&names[..limit.min(names.len())], names.len())
}

/// Some names, then how many more of `total` there are.
pub fn first_of(names: &[impl AsRef<str>], total: usize) -> String {
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    if total > names.len() {
        format!("{} +{}", names.join(", "), total - names.len())
    } else {
        names.join(", ")
    }
}

/// The last `limit` characters of a qualified name, since its end says the most.
pub fn end_of(name: &str, limit: usize) -> String {
    let excess = name.chars().count().saturating_sub(limit);
    if excess == 0 {
        return name.to_owned();
    }
    format!("…{}", name.chars().skip(excess).collect::<String>())
}

/// The words of `text` with one space between them, and so no line break.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `damage` says what was wrong with the index before.
pub fn rebuild_notice(damage: &str) -> String {
    format!("the index was rebuilt, since {damage}")
}

/// Says which patterns are no regular expressions, if any.
pub fn literal_notice(pattern: &Pattern) -> Option<String> {
    let first = pattern.taken_literally().first()?;
    let shown = [shorten(first, PATTERN_CHARS)];
    let patterns = first_of(&shown, pattern.taken_literally().len());
    Some(format!("(not a regex, so taken literally: {patterns})"))
}
