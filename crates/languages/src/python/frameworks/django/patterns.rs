//! The text of a Django route, and the path of one that is a regular expression.

use sliver_model::{Expr, ExprId, wiring::PathPart};
use sliver_resolve::{ExprRef, Scan};

use super::settings::setting_value;

/// No route is put together from more parts than this.
const MAX_PARTS: usize = 64;

/// Gives `None` if a part of it is made at run time.
pub fn route_text<'w>(scan: &mut Scan<'_, 'w>, route: ExprRef<'w>) -> Option<String> {
    let mut text = String::new();
    let mut pending = vec![route];
    for _ in 0..MAX_PARTS {
        let Some(part) = pending.pop() else {
            return Some(text);
        };
        let part = scan.origin(part);
        match part.get() {
            Expr::Literal(literal, _) => text.push_str(literal),
            Expr::Joined(parts, _) => pending.extend(parts.iter().rev().map(|&id| part.at(id))),
            Expr::Call { callee, args, .. }
                if scan.written_name(part.at(*callee)) == Some("gettext_lazy") =>
            {
                pending.push(part.at(*args.first()?));
            }
            Expr::Either(values) if is_deployment_prefix(scan, part, values) => {}
            _ => pending.push(setting_value(scan, part)?),
        }
    }
    None
}

/// A prefix that is empty unless the site is deployed below some path is no part of its routes.
fn is_deployment_prefix<'w>(
    scan: &mut Scan<'_, 'w>,
    choice: ExprRef<'w>,
    values: &[ExprId],
) -> bool {
    let texts: Vec<_> = values.iter().map(|&id| scan.text(choice.at(id))).collect();
    matches!(&texts[..], [Some(text), None] if text.is_empty())
}

/// The path is unknown if the expression matches more than its groups can stand for.
pub fn path_of_regex(regex: &str) -> PathPart {
    PathPart::of(simplified(regex))
}

fn simplified(regex: &str) -> Option<String> {
    let mut rest = regex.trim_start_matches('^');
    let mut path = String::new();
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '$' => {}
            '?' if path.ends_with('/') => {}
            '\\' => {
                let escaped = rest[1..].chars().next()?;
                length += escaped.len_utf8();
                if !escaped.is_alphanumeric() {
                    path.push(escaped);
                } else if escaped != 'Z' {
                    return None;
                }
            }
            '(' => {
                length = group_length(rest)?;
                let is_optional = rest[length..].starts_with('?');
                path.push_str(&simplified_group(&rest[1..length - 1], is_optional)?);
                length += usize::from(is_optional);
            }
            '.' if rest.starts_with(".*") || rest.starts_with(".+") => {
                path.push_str("{*}");
                length += 1;
            }
            '[' | '|' | '*' | '+' | '?' | '{' | ')' => return None,
            _ => path.push(first),
        }
        rest = &rest[length..];
    }
    Some(path)
}

fn simplified_group(inside: &str, is_optional: bool) -> Option<String> {
    if let Some(plain) = inside.strip_prefix("?:") {
        // The route is listed by its shortest form.
        return if is_optional {
            Some(String::new())
        } else {
            simplified(plain)
        };
    }
    let (name, pattern) = match inside.strip_prefix("?P<") {
        Some(named) => named.split_once('>')?,
        None if inside.starts_with('?') => return None,
        None => ("arg", inside),
    };
    Some(match pattern {
        ".*" | ".+" => format!("{{*{name}}}"),
        _ if is_optional => format!("{{{name}?}}"),
        _ => format!("{{{name}}}"),
    })
}

/// Up to and including the bracket that closes the group which `text` starts with.
fn group_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut is_in_class = false;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            '(' if !is_in_class => depth += 1,
            ')' if !is_in_class => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}
