//! Runs tree-sitter within limits, and keeps a syntax error from spreading past its own declaration.

use std::{
    cell::RefCell,
    ops::{ControlFlow, Range},
    sync::OnceLock,
    time::{Duration, Instant},
};

use tree_sitter::{ParseOptions, Parser, Point};

use crate::tree::{Names, Node, Tree};

const TIME_LIMIT: Duration = Duration::from_secs(5);

pub struct Grammar {
    load: fn() -> tree_sitter::Language,
    loaded: OnceLock<(tree_sitter::Language, Names)>,
    /// How a line that opens a top-level declaration starts.
    openers: &'static [&'static str],
}

impl Grammar {
    pub const fn new(load: fn() -> tree_sitter::Language) -> Self {
        Self::with_openers(load, &[])
    }

    pub const fn with_openers(
        load: fn() -> tree_sitter::Language,
        openers: &'static [&'static str],
    ) -> Self {
        Self {
            load,
            loaded: OnceLock::new(),
            openers,
        }
    }

    fn loaded(&self) -> &(tree_sitter::Language, Names) {
        self.loaded.get_or_init(|| {
            use_fast_allocator();
            let language = (self.load)();
            let names = Names::of(&language);
            (language, names)
        })
    }

    pub fn language(&self) -> &tree_sitter::Language {
        &self.loaded().0
    }

    /// Parses `source`, but reads names from `text`. The two differ where valid syntax that the grammar rejects was
    /// rewritten to something of the same length.
    pub fn parse<'t>(&'t self, text: &'t str, source: &[u8]) -> Tree<'t> {
        self.parse_keeping_raw(text, source).0
    }

    pub fn parse_keeping_raw<'t>(
        &'t self,
        text: &'t str,
        source: &[u8],
    ) -> (Tree<'t>, Option<tree_sitter::Tree>) {
        let deadline = Instant::now() + TIME_LIMIT;
        let mut tree = Tree::new(text, &self.loaded().1);
        let Some(raw) = self.run(source, deadline) else {
            tree.problem = Some(format!(
                "parsing passed the limit of {} s",
                TIME_LIMIT.as_secs()
            ));
            return (tree, None);
        };
        let root = raw.root_node();
        match self.pieces(root, source) {
            Some(pieces) => {
                let mut start = (0, 0);
                for piece in pieces {
                    let line = start.1
                        + source[start.0..piece.start]
                            .iter()
                            .filter(|&&byte| byte == b'\n')
                            .count();
                    start = (piece.start, line);
                    if let Some(raw) = self.run(&source[piece], deadline) {
                        tree.append(raw.root_node(), start);
                    }
                }
            }
            None => tree.append(root, (0, 0)),
        }
        (tree, Some(raw))
    }

    /// Parses `source` as if it stood in place of `node`, such as the arguments of a macro.
    pub fn parse_in_place_of<'t>(&'t self, node: Node<'t>, source: &str) -> Tree<'t> {
        let mut tree = Tree::new(node.text_between(0, node.end()), &self.loaded().1);
        if let Some(raw) = self.run(source.as_bytes(), Instant::now() + TIME_LIMIT) {
            tree.append(
                raw.root_node(),
                (node.start() as usize, node.line() as usize - 1),
            );
        }
        tree
    }

    fn run(&self, source: &[u8], deadline: Instant) -> Option<tree_sitter::Tree> {
        let language = self.language();
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(language).ok()?;
            let mut in_time = |_: &_| {
                if Instant::now() < deadline {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            let options = ParseOptions::new().progress_callback(&mut in_time);
            parser.parse_with_options(
                &mut |at, _: Point| source.get(at..).unwrap_or_default(),
                None,
                Some(options),
            )
        })
    }

    /// If a broken node swallowed the start of another declaration, the ranges to parse apart.
    fn pieces(&self, root: tree_sitter::Node, source: &[u8]) -> Option<Vec<Range<usize>>> {
        if !root.has_error() {
            return None;
        }
        let broken: Vec<_> = match root.is_error() {
            true => vec![root],
            false => root
                .children(&mut root.walk())
                .filter(|child| child.has_error())
                .collect(),
        };
        let opens = |at: &usize| {
            source[at - 1] == b'\n'
                && self
                    .openers
                    .iter()
                    .any(|opener| source[*at..].starts_with(opener.as_bytes()))
        };
        let inside =
            |node: &tree_sitter::Node| (node.start_byte() + 1..node.end_byte()).filter(opens);
        let mut cuts: Vec<_> = broken
            .iter()
            .flat_map(inside)
            .map(|at| start_of_preamble(source, at))
            .collect();
        if cuts.is_empty() {
            return None;
        }
        cuts.insert(0, 0);
        cuts.push(source.len());
        Some(cuts.windows(2).map(|pair| pair[0]..pair[1]).collect())
    }
}

/// Allocation is about a fifth of the cost of parsing.
fn use_fast_allocator() {
    use mimalloc::sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    static ONCE: std::sync::Once = std::sync::Once::new();
    let allocator = tree_sitter::Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: the four are one family, and every tree-sitter object is made from a grammar, whose loading waits here.
    ONCE.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
}

/// Moves up from a declaration over the comments and decorators that belong to it.
fn start_of_preamble(source: &[u8], mut at: usize) -> usize {
    while at > 0 {
        let above = source[..at - 1]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |end| end + 1);
        if !["@", "#", "//", "/*", " *"]
            .iter()
            .any(|mark| source[above..].starts_with(mark.as_bytes()))
        {
            break;
        }
        at = above;
    }
    at
}
