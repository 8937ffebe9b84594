//! The paths of routes, in one syntax for every framework, and how a request is matched to them.
//!
//! `{id}` stands for one segment or a part of it, `{id?}` for one that may be left out, and
//! `{*rest}` for all that is left.

/// Stands for a part of a requested URL that is not known.
pub const HOLE: &str = "{}";
/// The method of a route that takes them all.
pub const ANY_METHOD: &str = "ANY";
pub const METHODS: [&str; 9] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT",
];

/// Rewrites `:id`, `<int:id>`, `{id:[0-9]+}` and `[id]` as `{id}`, and likewise the other forms.
pub fn normalize(written: &str) -> String {
    let mut path = String::new();
    let mut rest = written;
    while let Some(first) = rest.chars().next() {
        let starts_part = path.is_empty() || path.ends_with(['/', '-', '.']);
        let parameter = match first {
            '{' | '<' | '[' => bracketed(rest),
            ':' | '*' if starts_part => marked(rest),
            _ => None,
        };
        match parameter {
            Some(parameter) => {
                path.push_str(&parameter.normalized);
                rest = &rest[parameter.length..];
            }
            None => {
                path.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    path
}

struct Parameter {
    normalized: String,
    /// The bytes that it takes as it is written.
    length: usize,
}

fn bracketed(text: &str) -> Option<Parameter> {
    let length = bracket_length(text)?;
    let inside = &text[1..length - 1];
    let (name, pattern) = match (text.as_bytes()[0], inside.split_once(':')) {
        (b'<', Some((converter, name))) => (name, converter),
        (_, Some((name, pattern))) => (name, pattern),
        (_, None) => (inside, ""),
    };
    let takes_rest =
        name.contains("...") || name.starts_with('*') || matches!(pattern, "path" | ".*" | ".+");
    let is_optional = name.ends_with('?') || name.starts_with('[');
    let name = name.trim_matches(|character: char| !is_name_part(character));
    // SvelteKit writes a matcher after the name: `[id=number]`.
    let name = name.split('=').next().unwrap_or_default();
    if name.is_empty() && !takes_rest {
        return None;
    }
    Some(Parameter {
        normalized: braced(name, takes_rest, is_optional),
        length,
    })
}

/// `:id`, with a pattern or a modifier after it, or `*` with or without a name.
fn marked(text: &str) -> Option<Parameter> {
    let after_mark = text.trim_start_matches([':', '*']);
    let mut rest = after_mark.trim_start_matches(is_name_part);
    let name = &after_mark[..after_mark.len() - rest.len()];
    let mut takes_rest = text.starts_with('*');
    if name.is_empty() && !takes_rest {
        return None;
    }
    if rest.starts_with(['(', '{'])
        && let Some(length) = bracket_length(rest)
    {
        takes_rest |= matches!(&rest[1..length - 1], ".*" | ".+");
        rest = &rest[length..];
    }
    let modifier = rest.chars().next().filter(|mark| "?*+".contains(*mark));
    takes_rest |= matches!(modifier, Some('*' | '+'));
    Some(Parameter {
        normalized: braced(name, takes_rest, modifier == Some('?')),
        length: text.len() - rest.len() + usize::from(modifier.is_some()),
    })
}

fn braced(name: &str, takes_rest: bool, is_optional: bool) -> String {
    if takes_rest {
        format!("{{*{name}}}")
    } else if is_optional {
        format!("{{{name}?}}")
    } else {
        format!("{{{name}}}")
    }
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Up to and including the bracket that closes the one which `text` starts with.
fn bracket_length(text: &str) -> Option<usize> {
    let open = text.chars().next()?;
    let close = match open {
        '{' => '}',
        '<' => '>',
        '[' => ']',
        _ => ')',
    };
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        depth += i32::from(character == open) - i32::from(character == close);
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// Puts one slash between a prefix and a path. An empty path adds none.
pub fn join(prefix: &str, path: &str) -> String {
    if path.is_empty() {
        return prefix.to_owned();
    }
    format!(
        "{}/{}",
        prefix.trim_end_matches('/'),
        path.trim_start_matches('/')
    )
}

pub fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

/// How well a route fits a request. The greater fit is the one that a framework would choose.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit(Vec<SegmentFit>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum SegmentFit {
    Rest,
    Parameter,
    /// A parameter with text beside it: `{id}.json`.
    Pattern,
    Literal,
}

impl Fit {
    /// Whether more than parameters speaks for the match.
    pub fn has_literal(&self) -> bool {
        self.0.iter().any(|fit| *fit >= SegmentFit::Pattern)
    }

    /// Whether the route takes any remainder of a path, as a proxy or a page for errors does.
    pub fn takes_rest(&self) -> bool {
        self.0.contains(&SegmentFit::Rest)
    }
}

/// Matches the [`segments`] of a request to those of a route. A segment of the request that holds a
/// parameter or a hole fits only a parameter.
pub fn fit(route: &[&str], request: &[&str]) -> Option<Fit> {
    let mut fits = Vec::new();
    for (index, expected) in route.iter().enumerate() {
        if expected.starts_with("{*") {
            fits.push(SegmentFit::Rest);
            return Some(Fit(fits));
        }
        match request.get(index) {
            Some(given) => fits.push(segment_fit(expected, given)?),
            None if expected.ends_with("?}") => {}
            None => return None,
        }
    }
    (request.len() <= route.len()).then_some(Fit(fits))
}

fn segment_fit(expected: &str, given: &str) -> Option<SegmentFit> {
    let (Some(open), Some(close)) = (expected.find('{'), expected.rfind('}')) else {
        return (expected == given).then_some(SegmentFit::Literal);
    };
    let (before, after) = (&expected[..open], &expected[close + 1..]);
    if before.is_empty() && after.is_empty() {
        return Some(SegmentFit::Parameter);
    }
    let value = given.strip_prefix(before)?.strip_suffix(after)?;
    (!value.is_empty()).then_some(SegmentFit::Pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_syntax_for_parameters_gives_the_same_path() {
        for written in [
            "/a/:id/b",
            "/a/:id(\\d+)/b",
            "/a/:id{[0-9]{2}}/b",
            "/a/<id>/b",
            "/a/<int:id>/b",
            "/a/{id}/b",
            "/a/{id:[0-9]{1,3}}/b",
            "/a/[id]/b",
            "/a/[id=number]/b",
        ] {
            assert_eq!(normalize(written), "/a/{id}/b", "{written}");
        }
        for written in [
            "/*rest",
            "/:rest*",
            "/:rest(.*)",
            "/<path:rest>",
            "/{rest:path}",
            "/{rest...}",
            "/{*rest}",
            "/[...rest]",
            "/[[...rest]]",
        ] {
            assert_eq!(normalize(written), "/{*rest}", "{written}");
        }
        assert_eq!(
            normalize("/:from-:to/:lang?/**"),
            "/{from}-{to}/{lang?}/{*}"
        );
        assert_eq!(normalize("/jobs:cancel/{"), "/jobs:cancel/{");
    }

    #[test]
    fn a_literal_fits_better_than_a_parameter_and_a_hole_fits_no_literal() {
        let fit = |route, request| fit(&segments(route), &segments(request));
        assert!(fit("/users/me", "/users/me") > fit("/users/{id}", "/users/me"));
        assert!(fit("/users/{id}", "/users/me") > fit("/users/{*rest}", "/users/me"));
        assert!(fit("/users/{id}.json", "/users/7.json").is_some());
        assert!(fit("/users/{id?}", "/users").is_some());
        assert_eq!(fit("/users/me", "/users/{}"), None);
        assert_eq!(fit("/users/{id}", "/users/7/posts"), None);
    }
}
