//! Cuts HTML into the pieces that a template's reader needs.

use sliver_model::pattern;

pub enum Piece<'t> {
    Open(Element<'t>),
    Close(&'t str),
    /// What stands between `{{` and `}}`.
    Interpolation(&'t str),
    /// Angular's `@for (parameters) {`.
    BlockStart {
        keyword: &'t str,
        parameters: &'t str,
    },
    BlockEnd,
    /// Angular's `@let name = value;`.
    Let {
        name: &'t str,
        value: &'t str,
    },
}

pub struct Element<'t> {
    pub name: &'t str,
    pub attributes: Vec<Attribute<'t>>,
    pub is_self_closing: bool,
}

#[derive(Clone, Copy)]
pub struct Attribute<'t> {
    pub name: &'t str,
    pub value: &'t str,
}

/// Comments, scripts and styles are left out.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let piece = pattern!(
        r#"(?sx) <!--.*?--> | <script\b.*?</script> | <style\b.*?</style>
            | < (?<open>[A-Za-z][-.:0-9A-Za-z_]*) (?<attributes>(?:[^>"']|"[^"]*"|'[^']*')*) >
            | </ (?<close>[A-Za-z][-.:0-9A-Za-z_]*)
            | \{\{ (?<interpolation>.*?) \}\}
            | @let \s+ (?<variable>[A-Za-z_$][0-9A-Za-z_$]*) \s* = (?<value>[^;]*) ;
            | @ (?<keyword>if|else\s+if|else|for|empty|switch|case|default|defer|placeholder|loading|error)
              \s* (?: \( (?<parameters>[^{]*?) \) \s* )? \{
            | (?<block_end>\})"#
    );
    let mut pieces = Vec::new();
    for found in piece.captures_iter(text) {
        let group = |name| found.name(name).map(|group| group.as_str());
        if let (Some(name), Some(written)) = (group("open"), group("attributes")) {
            pieces.push(Piece::Open(Element {
                name,
                attributes: attributes(written),
                is_self_closing: written.ends_with('/'),
            }));
        } else if let Some(name) = group("close") {
            pieces.push(Piece::Close(name));
        } else if let Some(code) = group("interpolation") {
            pieces.push(Piece::Interpolation(code));
        } else if let (Some(name), Some(value)) = (group("variable"), group("value")) {
            pieces.push(Piece::Let { name, value });
        } else if let Some(keyword) = group("keyword") {
            let parameters = group("parameters").unwrap_or_default();
            pieces.push(Piece::BlockStart {
                keyword,
                parameters,
            });
        } else if group("block_end").is_some() {
            pieces.push(Piece::BlockEnd);
        }
    }
    pieces
}

fn attributes(written: &str) -> Vec<Attribute<'_>> {
    let attribute = pattern!(r#"([^\s="'/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?"#);
    let mut attributes = Vec::new();
    for found in attribute.captures_iter(written) {
        let mut groups = found.iter().skip(1).flatten().map(|group| group.as_str());
        attributes.push(Attribute {
            name: groups.next().unwrap_or_default(),
            value: groups.next().unwrap_or_default(),
        });
    }
    attributes
}
