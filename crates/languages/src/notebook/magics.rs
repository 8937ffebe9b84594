//! Extracts a notebook as Python, after masking what only IPython understands.

use sliver_model::{Facts, pattern};

use super::{CELL_MARK, UNREADABLE};

/// What follows these magics is Python.
const WRAPPERS: &[&str] = &["time", "timeit", "capture", "prun"];

pub fn extract(text: &str) -> Facts {
    if let Some(cause) = text.strip_prefix(UNREADABLE) {
        return Facts {
            problem: Some(cause.trim_end().to_owned()),
            ..Facts::default()
        };
    }
    crate::python::extract::extract(&without_magics(text))
}

/// Every line keeps its length, so every name keeps its place.
fn without_magics(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut is_in_foreign_cell = false;
    for line in text.split('\n') {
        if line.starts_with(CELL_MARK) {
            is_in_foreign_cell = false;
        } else if let Some(magic) = line.strip_prefix("%%") {
            let name = magic.split_whitespace().next().unwrap_or_default();
            is_in_foreign_cell |= !WRAPPERS.contains(&name);
        }
        if is_in_foreign_cell || line.starts_with("%%") {
            masked.push_str(&" ".repeat(line.len()));
        } else {
            masked.push_str(&without_line_magic(line));
        }
        masked.push('\n');
    }
    masked.pop();
    masked
}

/// A magic, a shell command or a request for help becomes a `0`, since it may be a block's only
/// statement or the value of a variable.
fn without_line_magic(line: &str) -> String {
    if !line.contains(['%', '!', '?']) {
        return line.to_owned();
    }
    if let Some(found) =
        pattern!(r"^(\s*)%(?:timeit|time|prun)(?: +-[nr] ?\d+| +-[a-z]\b)* ").captures(line)
    {
        let indent = &found[1];
        let padding = " ".repeat(found[0].len() - indent.len() - "0;".len());
        return format!("{indent}0;{padding}{}", &line[found[0].len()..]);
    }
    // A line of a string may start with a placeholder such as `%s`, so a magic has two letters.
    let magic = pattern!(r"^(\s*(?:[\w, ]+= *)?)(?:%[a-z]{2}|![^=]|\?+\w|[\w.]+\?+$)");
    match magic.captures(line) {
        Some(found) if !line.contains("\"\"\"") => {
            let kept = &found[1];
            format!("{kept}0{}", " ".repeat(line.len() - kept.len() - 1))
        }
        _ => line.to_owned(),
    }
}
