//! The list of circles of imports.

use sliver_graph::{Cycle, Cycles, Graph};
use sliver_model::{Result, paths, shorten};

use super::{
    list_query::ListQuery,
    lists::{self, Row},
    renderer::{Render, Renderer},
};
use crate::wording::{counted, first_of};

const ALL: &str = "all";
const MAX_STEPS: usize = 20;
const OTHERS_NAMED: usize = 4;
const IMPORT_CHARS: usize = 80;

pub struct CycleList {
    cycles: Vec<Cycle>,
    /// How many more files are in circles once every import counts.
    harmless_files: usize,
    is_filtered: bool,
}

impl CycleList {
    /// Those with a file under `folder` whose path holds every word of `query`.
    pub fn find(graph: &Graph, folder: &str, query: Option<&str>) -> Result<Self> {
        let query = ListQuery::parse(query, &[ALL])?;
        let Cycles { eager, all } = graph.cycles(|file| {
            paths::below(&file.path, folder).is_some() && query.matches(&file.path)
        })?;
        let files_in_all = file_count(&all);
        let cycles = if query.part.is_some() { all } else { eager };
        Ok(Self {
            harmless_files: files_in_all - file_count(&cycles),
            cycles,
            is_filtered: !folder.is_empty() || query.has_words(),
        })
    }

    fn heading(&self) -> String {
        match self.cycles.len() {
            0 if self.is_filtered => "No import cycle matches.".to_owned(),
            0 => "No import cycles.".to_owned(),
            count => format!(
                "{} among {}",
                counted(count, "import cycle"),
                counted(file_count(&self.cycles), "file")
            ),
        }
    }

    fn closing(&self) -> Option<String> {
        if self.harmless_files == 0 {
            return None;
        }
        Some(format!(
            "{} in circles only by type-only, deferred or Rust imports: query=is:{ALL}",
            counted(self.harmless_files, "file")
        ))
    }
}

impl Render for CycleList {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        out.writer.note(&self.heading());
        let closing = self.closing();
        let price = closing.as_ref().and_then(|line| out.writer.price(line));
        let room = out.writer.room().saturating_sub(price.unwrap_or(0));
        out.within(room, |out| {
            let mut is_first = true;
            lists::write(out, &self.cycles, out.offset, usize::MAX, |out, cycle| {
                let mut steps = cycle.circle.len().min(MAX_STEPS);
                let mut text = entry(out, cycle, steps)?;
                // A page has to show something, or the next would start at the same place.
                while is_first && steps > 0 && out.writer.price(&text).is_none() {
                    steps -= 1;
                    text = entry(out, cycle, steps)?;
                }
                is_first = false;
                Ok(Row::plain(text))
            })
        })?;
        if let Some(line) = closing {
            out.writer.note(&line);
        }
        Ok(())
    }
}

/// The size of a cycle, the first `steps` imports of its circle, and some of its other files.
fn entry(out: &Renderer, cycle: &Cycle, steps: usize) -> Result<String> {
    let (size, length) = (cycle.files.len(), cycle.circle.len());
    let mut lines = vec![if size == length {
        format!("{size} files:")
    } else {
        format!("{size} files, with a circle of {length}:")
    }];
    for step in &cycle.circle[..steps] {
        let mut line = format!("  {}:{}", out.graph.file(step.file)?.path, step.line);
        if out.may_show_source {
            let source = out.graph.source(step.file)?;
            let import = shorten(source.line(step.line).trim(), IMPORT_CHARS);
            line = format!("{line} {import}");
        }
        lines.push(line);
    }
    if steps < length {
        lines.push(format!("  … {}", counted(length - steps, "more import")));
    } else if size > length {
        let is_other = |file: &&_| cycle.circle.iter().all(|step| step.file != **file);
        let mut others = Vec::new();
        for &file in cycle.files.iter().filter(is_other).take(OTHERS_NAMED) {
            others.push(out.graph.file(file)?.path.as_str());
        }
        lines.push(format!("  also {}", first_of(&others, size - length)));
    }
    Ok(lines.join("\n"))
}

fn file_count(cycles: &[Cycle]) -> usize {
    cycles.iter().map(|cycle| cycle.files.len()).sum()
}
