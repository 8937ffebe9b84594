//! Finds what a skeleton keeps besides signatures: decorations, and the statements of a class's
//! body that define no symbol, such as `has_many :votes`.

use sliver_model::{FileId, Kind, Lines, Result, Symbol};

use super::parsing;
use crate::Graph;

impl Graph<'_> {
    /// The decorators, annotations and attributes of a symbol that its signature lacks.
    pub fn decorations(&self, symbol: &Symbol) -> Result<Vec<String>> {
        if symbol.kind == Kind::Heading {
            return Ok(Vec::new());
        }
        let source = self.source(symbol.id.file())?;
        let mut written = sliver_languages::decorations(source.slice(symbol.lines));
        written.retain(|decoration| !symbol.signature.contains(decoration));
        Ok(written.into_iter().map(str::to_owned).collect())
    }

    /// The lines of each such statement in the classes that lie within `lines`, in order.
    pub fn class_declarations(&self, file: FileId, lines: Lines) -> Result<Vec<Lines>> {
        let outline = self.outline(file)?;
        let source = self.source(file)?;
        let mut candidates = lines_of_class_bodies(&outline, lines);
        candidates.retain(|&line| source.line(line).contains(char::is_alphabetic));
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let language = self.file(file)?.language;
        let statements = parsing::statements(language, &source, &outline, &candidates);
        let mut declarations: Vec<Lines> = Vec::new();
        for line in candidates {
            let Some(statement) = statements.at(line) else {
                continue;
            };
            let is_new = declarations.last().is_none_or(|last| last.last < line);
            if statement.lines.first != line || statement.is_comment || !is_new {
                continue;
            }
            let next = outline.partition_point(|symbol| symbol.lines.first < line);
            let is_defined_here = |symbol: &Symbol| statement.lines.contains(symbol.lines.first);
            if !outline.get(next).is_some_and(is_defined_here) {
                declarations.push(statement.lines);
            }
        }
        Ok(declarations)
    }
}

/// The lines below the first of a class that belong to none of its members.
fn lines_of_class_bodies(outline: &[Symbol], within: Lines) -> Vec<u32> {
    let mut is_in_body = vec![false; within.count() as usize];
    // A member comes after its class, and so overwrites it.
    for symbol in outline.iter().filter(|symbol| within.covers(symbol.lines)) {
        for line in symbol.lines.iter() {
            is_in_body[(line - within.first) as usize] =
                symbol.kind.is_class_like() && line > symbol.lines.first;
        }
    }
    let is_kept = |&line: &u32| is_in_body[(line - within.first) as usize];
    within.iter().filter(is_kept).collect()
}
