//! Runs tree-sitter within a limit on its CPU time.

use std::{
    cell::RefCell,
    ops::ControlFlow,
    sync::{Once, OnceLock},
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use mimalloc::sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use rayon::prelude::*;
use tree_sitter::{Allocator, Language, ParseOptions, ParseState, Parser, Point};

use crate::{
    pieces::{self, Piece},
    recovery::swallowed_declarations,
    tree::{Names, Node, Origin, Tree},
};

/// Recovery from errors can take quadratic time, and no sound file comes near this.
const TIME_LIMIT: Duration = Duration::from_secs(5);

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// A tree-sitter grammar, loaded on first use.
pub struct Grammar {
    load: fn() -> Language,
    loaded: OnceLock<Loaded>,
    /// How a line that opens a top-level declaration starts.
    openers: &'static [&'static str],
}

/// Only the thread's own work counts, so a busy or suspended machine costs no file its symbols.
#[derive(Clone, Copy)]
struct Deadline {
    started: Instant,
    cpu_at_start: ThreadTime,
    limit: Duration,
}

impl Deadline {
    fn from_now() -> Self {
        Self::after(TIME_LIMIT)
    }

    fn after(limit: Duration) -> Self {
        Self {
            started: Instant::now(),
            cpu_at_start: ThreadTime::now(),
            limit,
        }
    }

    /// The wall clock is far cheaper to read, and is never behind.
    fn has_passed(self) -> bool {
        self.started.elapsed() > self.limit && self.cpu_at_start.elapsed() > self.limit
    }
}

#[derive(Clone, Copy, PartialEq)]
enum AtError {
    Recovers,
    GivesUp,
}

struct Loaded {
    language: Language,
    names: Names,
}

impl Grammar {
    pub const fn new(load: fn() -> Language) -> Self {
        Self::with_openers(load, &[])
    }

    /// After a syntax error, parsing starts afresh at the next line that starts with an opener. A
    /// long file is cut at such lines too.
    pub const fn with_openers(load: fn() -> Language, openers: &'static [&'static str]) -> Self {
        Self {
            load,
            loaded: OnceLock::new(),
            openers,
        }
    }

    /// Parses `source`, but reads names from `text`. The two differ where valid syntax that the
    /// grammar rejects was rewritten to something of the same length.
    pub fn parse<'t>(&'t self, text: &'t str, source: &[u8]) -> Tree<'t> {
        match self.parse_in_pieces(text, source) {
            Some(tree) => tree,
            None => self.parse_keeping_raw(text, source).0,
        }
    }

    /// Gives `None` for a file that is short, or that has an error in any piece. A cut inside a
    /// string, a block or a statement shows as such an error, on one side of it or the other.
    fn parse_in_pieces<'t>(&'t self, text: &'t str, source: &[u8]) -> Option<Tree<'t>> {
        let pieces = pieces::cut(source, self.openers);
        if pieces.len() < 2 {
            return None;
        }
        // The pieces share one limit, by their sizes.
        let parse = |piece: &Piece| {
            let share = piece.source.len() as f64 / source.len() as f64;
            self.parse_if_sound(text, piece, Deadline::after(TIME_LIMIT.mul_f64(share)))
        };
        // Outside the workers, a parallel iterator would start a second pool of threads.
        let trees: Option<Vec<Tree>> = match rayon::current_thread_index() {
            Some(_) => pieces.par_iter().map(parse).collect(),
            None => pieces.iter().map(parse).collect(),
        };
        let mut whole = Tree::new(text, &self.loaded().names);
        for tree in trees? {
            whole.extend(tree);
        }
        Some(whole)
    }

    fn parse_if_sound<'t>(
        &'t self,
        text: &'t str,
        piece: &Piece,
        deadline: Deadline,
    ) -> Option<Tree<'t>> {
        let raw = self.run(piece.source, deadline, AtError::GivesUp)?;
        if raw.root_node().has_error() {
            return None;
        }
        let mut tree = Tree::new(text, &self.loaded().names);
        tree.append(raw.root_node(), piece.origin);
        tree.problem.is_none().then_some(tree)
    }

    /// Also gives tree-sitter's own tree, which a query needs, unless time ran out.
    pub(crate) fn parse_keeping_raw<'t>(
        &'t self,
        text: &'t str,
        source: &[u8],
    ) -> (Tree<'t>, Option<tree_sitter::Tree>) {
        let deadline = Deadline::from_now();
        let mut tree = Tree::new(text, &self.loaded().names);
        let Some(raw) = self.run(source, deadline, AtError::Recovers) else {
            tree.problem = Some(time_problem());
            return (tree, None);
        };
        let cuts = swallowed_declarations(raw.root_node(), source, self.openers);
        if cuts.is_empty() {
            tree.append(raw.root_node(), Origin::default());
            return (tree, Some(raw));
        }
        let mut origin = Origin::default();
        for end in cuts.into_iter().chain([source.len()]) {
            let piece = &source[origin.byte..end];
            self.parse_into(&mut tree, piece, origin, deadline);
            origin = origin.after(piece);
        }
        (tree, Some(raw))
    }

    /// Parses `source` as if it stood in place of `node`, such as the arguments of a macro.
    pub fn parse_in_place_of<'t>(&'t self, node: Node<'t>, source: &str) -> Tree<'t> {
        let mut tree = Tree::new(node.text_between(0, node.end()), &self.loaded().names);
        let origin = Origin {
            byte: node.start() as usize,
            row: node.line() as usize - 1,
        };
        self.parse_into(&mut tree, source.as_bytes(), origin, Deadline::from_now());
        tree
    }

    pub(crate) fn language(&self) -> &Language {
        &self.loaded().language
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            use_fast_allocator();
            let language = (self.load)();
            let names = Names::of(&language);
            Loaded { language, names }
        })
    }

    fn parse_into(&self, tree: &mut Tree, piece: &[u8], origin: Origin, deadline: Deadline) {
        match self.run(piece, deadline, AtError::Recovers) {
            Some(raw) => tree.append(raw.root_node(), origin),
            None => tree.problem = Some(time_problem()),
        }
    }

    /// Gives `None` if the deadline passes, or if it gives up.
    fn run(
        &self,
        source: &[u8],
        deadline: Deadline,
        at_error: AtError,
    ) -> Option<tree_sitter::Tree> {
        // This comes first, since a parser must not be made before the allocator is set.
        let language = self.language();
        let mut read = |at: usize, _: Point| source.get(at..).unwrap_or_default();
        let mut check_progress = |state: &ParseState| {
            if deadline.has_passed() || at_error == AtError::GivesUp && state.has_error() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        PARSER.with_borrow_mut(|parser| {
            parser
                .set_language(language)
                .expect("a grammar that this tree-sitter can run");
            let options = ParseOptions::new().progress_callback(&mut check_progress);
            parser.parse_with_options(&mut read, None, Some(options))
        })
    }
}

fn time_problem() -> String {
    format!("parsing passed the limit of {} s", TIME_LIMIT.as_secs())
}

/// Allocation is about a fifth of the cost of parsing.
fn use_fast_allocator() {
    static ONCE: Once = Once::new();
    let allocator = Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: the four are one family, and every tree-sitter object is made from a grammar, whose
    // loading waits here.
    ONCE.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
}
