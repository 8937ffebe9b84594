//! The lines that a diff has broken: the sure ones, the possible ones, and mentions of old names.

use sliver_graph::{Breakage, Cause, Finding, Problem, UseSite};
use sliver_model::Result;

use crate::{
    render::{Renderer, sites},
    wording::{counted, end_of},
};

/// With more lines than this in a section their text is left out, and then their functions' names.
const MAX_LINES_WITH_TEXT: usize = 12;
const MAX_LINES_WITH_NAMES: usize = 24;
/// A file with more lines than this takes several rows, so that any row fits a small budget.
const MAX_LINES_PER_ROW: usize = 20;
/// A default reply gives this many rows of the sections that are not sure.
const MAX_UNSURE_ROWS: usize = 12;
const SUBJECT_CHARS: usize = 100;
const SURE_TITLE: &str = "broken";

pub struct Rows<'b>(Vec<Row<'b>>);

/// Some lines of one file that have one cause.
struct Row<'b> {
    section: Section,
    cause: &'b Cause,
    sites: &'b [UseSite],
}

#[derive(Clone, Copy, PartialEq)]
struct Section {
    title: &'static str,
    line_count: usize,
}

impl<'b> Rows<'b> {
    pub fn of(breakage: &'b Breakage) -> Self {
        let mut rows = Self(Vec::new());
        rows.add(SURE_TITLE, &breakage.sure);
        rows.add("possibly broken", &breakage.possible);
        rows.add("old names in text", &breakage.mentions);
        rows
    }

    fn add(&mut self, title: &'static str, findings: &'b [Finding]) {
        let section = Section {
            title,
            line_count: findings.iter().map(|finding| finding.sites.len()).sum(),
        };
        for finding in findings {
            let by_file = sites::by_file(&finding.sites);
            for sites in by_file.flat_map(|sites| sites.chunks(MAX_LINES_PER_ROW)) {
                self.0.push(Row {
                    section,
                    cause: &finding.cause,
                    sites,
                });
            }
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Writes the rows from the offset on. A section that is cut still gives its count.
    pub fn write(&self, out: &mut Renderer) -> Result<()> {
        let mut start = out.offset;
        for rows in self.0[start..].chunk_by(|a, b| a.section == b.section) {
            let written = write_section(out, rows)?;
            if written < rows.len() {
                write_rest(out, rows, written, start);
            }
            start += rows.len();
        }
        Ok(())
    }
}

/// Gives how many of the rows were written.
fn write_section(out: &mut Renderer, rows: &[Row]) -> Result<usize> {
    let section = rows[0].section;
    let is_brief = section.title != SURE_TITLE && !out.is_budget_given && out.offset == 0;
    let limit = if is_brief {
        MAX_UNSURE_ROWS
    } else {
        rows.len()
    };
    out.writer.note(&format!(
        "{} ({})",
        section.title,
        counted(section.line_count, "line")
    ));
    for (index, row) in rows.iter().enumerate().take(limit) {
        let mut text = String::new();
        if index == 0 || rows[index - 1].cause != row.cause {
            text = format!(" {}\n", explain(row.cause));
        }
        if out.may_show_source && section.line_count <= MAX_LINES_WITH_TEXT {
            text += &sites::row_with_text(out.graph, row.sites)?;
        } else if section.line_count <= MAX_LINES_WITH_NAMES {
            text += &sites::row_with_names(out.graph, row.sites)?;
        } else {
            let lines: Vec<_> = row.sites.iter().map(|site| site.line.to_string()).collect();
            let path = &out.graph.file(row.sites[0].file)?.path;
            text += &format!("  {path}:{}", lines.join(", "));
        }
        if !out.writer.push(&text) {
            return Ok(index);
        }
    }
    Ok(limit.min(rows.len()))
}

fn write_rest(out: &mut Renderer, rows: &[Row], written: usize, start: usize) {
    let count: usize = rows[written..].iter().map(|row| row.sites.len()).sum();
    let rest = counted(count, "more line");
    let offset = start + written;
    if offset == out.offset {
        out.writer.note(&format!("  … {rest}: raise budget"));
    } else {
        out.writer.note(&format!("  … {rest}: offset={offset}"));
    }
}

pub fn explain(cause: &Cause) -> String {
    let subject = end_of(&cause.subject, SUBJECT_CHARS);
    match &cause.problem {
        Problem::Syntax => format!("{subject} does not parse"),
        Problem::Deleted => format!("{subject} is deleted"),
        Problem::Renamed { to } => format!("{subject} is now {to}"),
        Problem::Moved { to } => format!("{subject} has moved to {to}"),
        Problem::NotFound => format!("{subject} is not found"),
        Problem::Arguments => format!("the arguments do not fit {subject}"),
        Problem::Overrides => format!("an override does not match {subject}"),
        Problem::Unimplemented => format!("{subject} is not implemented"),
    }
}
