//! Divides a file's lines among its statements, so that they can be folded without cutting one.

use rustc_hash::FxHashMap;
use sliver_model::Lines;

use crate::{Node, Tree};

/// A statement that has its lines to itself. Members, cases and the entries of a long list count
/// as statements too, and so does each line of a comment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statement {
    pub lines: Lines,
    pub is_comment: bool,
    parent: Option<usize>,
}

/// The statements of one file. Plain text has none.
#[derive(Default)]
pub struct Statements {
    /// In the order of the text, so each comes after the one that it lies in.
    all: Vec<Statement>,
    /// The index of the innermost statement on each line. Index 0 is line 1.
    innermost: Vec<Option<usize>>,
    is_blank: Vec<bool>,
    /// What the grammar could make no sense of.
    errors: Vec<Lines>,
}

/// What a language takes a node for.
#[derive(Clone, Copy, PartialEq)]
pub enum NodeRole {
    Statement,
    Comment,
    Other,
}

impl Statements {
    /// `role` is asked only about nodes that start a line, and about one of the comments in a node.
    pub fn of(tree: &Tree, role: fn(Node) -> NodeRole) -> Self {
        let root = tree.root();
        let lines = root.text().lines();
        let is_blank: Vec<_> = lines.map(|line| line.trim().is_empty()).collect();
        let mut statements = Self {
            all: Vec::new(),
            innermost: vec![None; is_blank.len()],
            is_blank,
            errors: Vec::new(),
        };
        let mut comment_roles = FxHashMap::default();
        for node in root.descendants() {
            if node.is("ERROR") {
                statements.errors.push(node.lines());
            }
            if !node.is_named() || !starts_line(node, root.text()) {
                continue;
            }
            let role = if node.is_comment() {
                *comment_roles
                    .entry(node.parent().index())
                    .or_insert_with(|| role(node))
            } else {
                role(node)
            };
            if role == NodeRole::Other {
                continue;
            }
            let Some(lines) = whole_lines(node, root.text()) else {
                continue;
            };
            if role == NodeRole::Comment {
                statements.add_hidden_comments(node);
                for line in lines.iter() {
                    statements.add(Lines::new(line, line), role);
                }
            } else {
                statements.add(lines, role);
            }
        }
        statements
    }

    /// The statements that a line lies in, from the innermost outwards.
    pub fn around(&self, line: u32) -> impl Iterator<Item = Statement> {
        let statement = |index: Option<usize>| Some(self.all[index?]);
        std::iter::successors(statement(self.index_at(line)), move |inner| {
            statement(inner.parent)
        })
    }

    pub fn at(&self, line: u32) -> Option<Statement> {
        self.around(line).next()
    }

    pub fn is_comment(&self, line: u32) -> bool {
        self.at(line).is_some_and(|statement| statement.is_comment)
    }

    pub fn is_in_error(&self, line: u32) -> bool {
        self.errors.iter().any(|lines| lines.contains(line))
    }

    /// Whether the parser was given nothing on this line.
    pub fn is_blank(&self, line: u32) -> bool {
        self.is_blank.get(line as usize - 1) != Some(&false)
    }

    /// The stretches of a statement that lie in no other inside it: all of a simple one, or the
    /// `if (…) {`, `} else {` and `}` of a compound one. They may be blank.
    pub fn clauses(&self, statement: Statement) -> Vec<Lines> {
        let own = self.index_at(statement.lines.first);
        let lines = statement.lines.iter();
        Lines::runs(lines.filter(|&line| self.index_at(line) == own))
    }

    /// Adds the lines of a run of comments, up to `comment`, that were hidden from the grammar.
    fn add_hidden_comments(&mut self, comment: Node) {
        let Some(above) = comment.previous().filter(|above| above.is_comment()) else {
            return;
        };
        let Some(mark) = above.text().chars().next() else {
            return;
        };
        let gap = comment.text_between(above.end(), comment.start());
        for (line, text) in (above.lines().last..).zip(gap.lines()).skip(1) {
            if text.trim_start().starts_with(mark) {
                self.add(Lines::new(line, line), NodeRole::Comment);
            }
        }
    }

    fn index_at(&self, line: u32) -> Option<usize> {
        *self.innermost.get((line as usize).checked_sub(1)?)?
    }

    /// The first line of a statement is always its own, so one that starts there too is dropped.
    fn add(&mut self, lines: Lines, role: NodeRole) {
        let parent = self.index_at(lines.first);
        if let Some(outer) = parent.map(|index| self.all[index].lines)
            && (outer.first == lines.first || outer.last < lines.last)
        {
            return;
        }
        let indices = lines.first as usize - 1..lines.last as usize;
        let Some(owners) = self.innermost.get_mut(indices) else {
            return;
        };
        owners.fill(Some(self.all.len()));
        self.all.push(Statement {
            lines,
            is_comment: role == NodeRole::Comment,
            parent,
        });
    }
}

fn starts_line(node: Node, text: &str) -> bool {
    let before = text.get(..node.start() as usize).unwrap_or_default();
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// A node's lines without the blank ones at its end, unless other code follows it on the last.
fn whole_lines(node: Node, text: &str) -> Option<Lines> {
    let code = node.text().trim_end();
    if code.is_empty() {
        return None;
    }
    let after = text.get(node.start() as usize + code.len()..)?;
    let after = after.trim_start_matches([' ', '\t', ',', ';']);
    let line_ends = ["\n", "\r", "//", "/*", "#"];
    if !after.is_empty() && !line_ends.iter().any(|end| after.starts_with(end)) {
        return None;
    }
    let breaks = memchr::memchr_iter(b'\n', code.as_bytes()).count();
    Some(Lines::new(node.line(), node.line() + breaks as u32))
}
