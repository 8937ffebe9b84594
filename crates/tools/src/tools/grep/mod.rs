//! cs_grep: the lines that match a regular expression, or the symbols or the files around them.

mod absence;
mod definitions;

use absence::Absence;
use schemars::JsonSchema;
use serde::Deserialize;
use sliver_model::{Lines, Result};
use sliver_retrieval::{Boundary, Hit, Hits, PathFilter, Pattern, Retriever};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup, Miss},
    render::{
        Render, Renderer,
        hits::{self, HitList, tally},
    },
    reply::{Item, Level},
    snapshot::Context,
    wording::{counted, literal_notice},
};

pub const TOOL: Tool = Tool {
    name: "cs_grep",
    description: "Regex search (ripgrep syntax, smart case). Hits come under their definition \
                  and its range. path: folders, files, globs, !excluded.",
    default_budget: Some(2000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

/// Code that is pasted as a pattern often has these, and then compiles to something else.
const SPECIAL_IN_CODE: [char; 7] = ['(', '[', '$', '?', '*', '+', '^'];

#[derive(Deserialize, JsonSchema)]
struct Args {
    pattern: Vec<String>,
    #[serde(default)]
    path: Vec<String>,
    #[serde(default)]
    word: bool,
    tests: Option<Tests>,
    show: Option<Show>,
    #[schemars(range(max = 200))]
    context: Option<u32>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Tests {
    #[default]
    Include,
    Skip,
    Only,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Show {
    Lines,
    Symbols,
    Files,
}

struct Grep {
    /// How the arguments were read, where that is not as they were written.
    notices: Vec<String>,
    hits: Hits,
    /// Why there are no hits, if so.
    absence: Option<Absence>,
    show: Show,
    context: u32,
}

impl Run for Args {
    type Output = Lookup<Grep>;

    fn run(&self, context: &Context) -> Result<Lookup<Grep>> {
        let graph = context.graph;
        let pattern = Pattern::new(&self.pattern, self.boundary())?;
        let filter = PathFilter::new(graph, &self.path);
        let mut notices = Vec::from_iter(literal_notice(&pattern));
        if let Some(reason) = lookup::unmatched_paths(graph, &filter) {
            if filter.is_empty() {
                return Ok(Lookup::Missed(Miss::Refused(reason)));
            }
            notices.push(format!("({reason})"));
        }

        let retriever = Retriever::new(graph);
        let mut hits = retriever.grep(&pattern, &filter)?;
        if hits.found.is_empty() && self.could_be_pasted_code() {
            let literal = Pattern::literal(&self.pattern, self.boundary())?;
            hits = retriever.grep(&literal, &filter)?;
            if !hits.found.is_empty() {
                notices.push("(no match as a regex, so taken literally)".to_owned());
            }
        }

        let tests = self.tests.unwrap_or_default();
        let unwanted: Vec<_> = hits.found.extract_if(.., |hit| !tests.takes(hit)).collect();
        let mut absence = None;
        if hits.found.is_empty() {
            absence = Some(Absence::explain(graph, &pattern, &filter, unwanted)?);
        }
        let show = self.show(&hits.found);
        Ok(Lookup::Found(Grep {
            notices,
            hits,
            absence,
            show,
            context: self.context.unwrap_or(0),
        }))
    }
}

impl Args {
    fn boundary(&self) -> Boundary {
        if self.word {
            Boundary::Word
        } else {
            Boundary::Anywhere
        }
    }

    fn show(&self, hits: &[Hit]) -> Show {
        match self.show {
            Some(show) => show,
            None if self.context.is_none() && definitions::are_few_and_short(hits) => Show::Symbols,
            None => Show::Lines,
        }
    }

    fn could_be_pasted_code(&self) -> bool {
        let mut patterns = self.pattern.iter();
        patterns.any(|pattern| pattern.contains(SPECIAL_IN_CODE) && !pattern.contains('\n'))
    }
}

impl Tests {
    fn takes(self, hit: &Hit) -> bool {
        match self {
            Self::Include => true,
            Self::Skip => !hit.is_in_test(),
            Self::Only => hit.is_in_test(),
        }
    }
}

impl Render for Grep {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        for notice in &self.notices {
            out.writer.note(notice);
        }
        hits::write_skipped(out, &self.hits);
        if let Some(absence) = &self.absence {
            return absence.render(out);
        }
        match self.show {
            Show::Files => write_files(out, &self.hits.found),
            Show::Symbols if out.may_show_source => definitions::write(out, &self.hits.found),
            Show::Lines | Show::Symbols => self.write_lines(out),
        }
    }
}

impl Grep {
    fn write_lines(&self, out: &mut Renderer) -> Result<()> {
        if !out.may_show_source {
            out.writer.note("(the lines' text needs a reason)");
        }
        let list = HitList {
            hits: &self.hits.found,
            context: self.context,
            limit: usize::MAX,
        };
        for hit in list.write(out)? {
            let line = Lines::new(hit.line, hit.line);
            let item = Item::new(&hit.symbol, line, Level::Card);
            out.writer.items.push(item);
        }
        Ok(())
    }
}

/// Here the offset counts files.
fn write_files(out: &mut Renderer, hits: &[Hit]) -> Result<()> {
    let all_files = hits::by_file(hits);
    let Some(files) = hits::from_offset(out, &all_files) else {
        return Ok(());
    };
    let mut room = out.writer.room();
    if !out.is_budget_given {
        room = room.min(hits::MODEST_TOKENS);
    }
    let tally = tally::of_files(files, room);
    if tally.files == 0 || !out.writer.push(&tally.text) {
        let files = counted(files.len(), "file");
        out.writer.note(&format!("… {files}: raise budget"));
        return Ok(());
    }
    for hits in &files[..tally.files] {
        let file = out.graph.file(hits[0].file())?.as_symbol();
        let item = Item::new(&file, file.lines, Level::Card);
        out.writer.items.push(item);
    }
    hits::write_continuation(out, files.len() - tally.files, all_files.len());
    Ok(())
}
