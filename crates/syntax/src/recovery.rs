//! Keeps a syntax error from spreading past its own declaration, by cutting the file into pieces
//! that are parsed apart.

/// How the comments and decorators above a declaration start.
const PREAMBLE_MARKS: &[&str] = &["@", "#", "//", "/*", " *"];

/// Where the top-level declarations start that broken nodes have swallowed, in ascending order.
/// Such a declaration is known by a line that starts with one of `openers`.
pub fn swallowed_declarations(
    root: tree_sitter::Node,
    source: &[u8],
    openers: &[&str],
) -> Vec<usize> {
    let mut starts = Vec::new();
    for node in broken_nodes(root) {
        for at in node.start_byte() + 1..node.end_byte() {
            if source[at - 1] == b'\n' && starts_with_any(&source[at..], openers) {
                starts.push(start_of_preamble(source, at));
            }
        }
    }
    starts
}

fn broken_nodes(root: tree_sitter::Node) -> Vec<tree_sitter::Node> {
    if !root.has_error() {
        return Vec::new();
    }
    if root.is_error() {
        return vec![root];
    }
    let mut cursor = root.walk();
    let children = root.children(&mut cursor);
    children.filter(|child| child.has_error()).collect()
}

/// Moves up from a declaration over the comments and decorators that belong to it.
pub fn start_of_preamble(source: &[u8], mut at: usize) -> usize {
    while at > 0 {
        let line_above = memchr::memrchr(b'\n', &source[..at - 1]).map_or(0, |end| end + 1);
        if !starts_with_any(&source[line_above..], PREAMBLE_MARKS) {
            break;
        }
        at = line_above;
    }
    at
}

pub fn starts_with_any(source: &[u8], prefixes: &[&str]) -> bool {
    prefixes
        .iter()
        .any(|prefix| source.starts_with(prefix.as_bytes()))
}

#[test]
fn a_declaration_keeps_its_comments_and_decorators() {
    let source = b"broken(\n// Why.\n@cached\nclass A {}";
    assert_eq!(start_of_preamble(source, 24), 8);
}
