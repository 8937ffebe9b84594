//! The ids that release 0.1.0 gave to symbols of C++, where they differ from today's.

use sliver_model::{Symbol, pattern, without_ordinal};

/// Those ids kept a qualifier as it was written. They lacked a class whose head could not be read,
/// and had a class too many after one whose end could not be.
pub fn by_earlier_id(outline: &[Symbol], id: &str) -> Vec<Symbol> {
    let dotted = id.replace("::", ".");
    let dotted = pattern!(r"<.*>\.").replace_all(&dotted, ".");
    let title = without_ordinal(&dotted);
    let Some((outer, name)) = title.rsplit_once('.') else {
        return Vec::new();
    };
    let holder = outer.rsplit('.').next().unwrap_or(outer);
    let mut found = Vec::new();
    for symbol in outline.iter().filter(|symbol| symbol.name == name) {
        if symbol
            .title()
            .split('.')
            .rev()
            .skip(1)
            .take(2)
            .any(|part| part == holder)
        {
            found.push(symbol.clone());
        }
    }
    let ordinal = dotted[title.len()..]
        .trim_start_matches('~')
        .parse::<usize>();
    let position = ordinal.unwrap_or(1).saturating_sub(1);
    found.into_iter().skip(position).take(1).collect()
}
