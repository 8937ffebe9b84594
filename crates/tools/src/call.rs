//! What a tool has to work with, and the answers to a target that is not one thing.

use sliver_graph::{Graph, Target};
use sliver_indexer::Changes;
use sliver_ledger::Conversation;
use sliver_model::{Result, Symbol, shorten};
use sliver_store::State;
use sliver_workspace::Config;

use crate::{args::Args, lists::one_line, page::ReplyWriter};

const CANDIDATES_SHOWN: usize = 20;

/// The state of the project when the call began.
pub struct Snapshot<'a> {
    pub graph: Graph<'a>,
    pub config: &'a Config,
    pub state: Option<&'a State>,
    pub changes: Changes,
    pub watcher: String,
    /// Things that the person should know, such as a damaged `state.db`.
    pub warnings: Vec<String>,
}

pub struct Call<'a, 'c> {
    pub snapshot: &'a Snapshot<'a>,
    pub graph: &'a Graph<'a>,
    pub args: &'a Args,
    pub page: &'c mut ReplyWriter,
    pub ledger: &'c mut Conversation<'a>,
    /// False when the policy asks for a reason and none was given.
    pub may_show_source: bool,
}

impl Call<'_, '_> {
    pub fn offset(&self) -> usize {
        self.args.number("offset").unwrap_or(0)
    }

    /// Runs `write` with no more than `tokens` of the room.
    pub fn within<T>(&mut self, tokens: usize, write: impl FnOnce(&mut Self) -> T) -> T {
        let kept_back = self.page.confine(tokens);
        let result = write(self);
        self.page.release(kept_back);
        result
    }

    /// The one symbol or file that a target means. If there is none, the reply says why and what is near.
    pub fn one_symbol(&mut self, typed: &str) -> Result<Option<Symbol>> {
        match self.graph.target(typed)? {
            Target::Symbol(symbol) => Ok(Some(symbol)),
            Target::Range(file, lines) => self.graph.enclosing(file.id.file(), lines).map(Some),
            other => self.explain(typed, other, self.offset()).map(|()| None),
        }
    }

    pub fn explain(&mut self, typed: &str, target: Target, offset: usize) -> Result<()> {
        let quoted = format!("{:?}", shorten(typed, 60));
        match target {
            Target::Symbol(_) | Target::Range(..) => {}
            Target::Refused(reason) => self.page.note(&format!("{}.", shorten(&reason, 200))),
            Target::Folder(_) => self.page.note(&format!(
                "{quoted} is a folder; cs_map with this path shows what is in it."
            )),
            Target::Ambiguous(candidates) => {
                self.page.note(&format!(
                    "{quoted} has {} meanings; ask again with a place:",
                    candidates.len()
                ));
                self.list(&candidates, offset, CANDIDATES_SHOWN, |_, symbol| {
                    Ok((
                        format!("  {} {} {}", symbol.place(), symbol.kind, symbol.title()),
                        Some(symbol.clone()),
                    ))
                })?;
            }
            Target::Missing => {
                let name = typed
                    .rsplit(['#', ':', '.'])
                    .next()
                    .filter(|_| !typed.contains('/') || typed.contains('#'));
                let mut near = name
                    .map(|name| {
                        sliver_retrieval::Retriever::new(self.graph).nearest(name, 3, &|_| true)
                    })
                    .transpose()?
                    .unwrap_or_default();
                if let (Some(name), []) = (name, &near[..]) {
                    near = sliver_retrieval::Retriever::new(self.graph)
                        .search(name, 3, &|_| true)?
                        .0;
                }
                let file_name =
                    sliver_model::paths::file_name(typed.split([':', '#']).next().unwrap_or(typed));
                if name.is_none() {
                    near.extend(
                        self.graph
                            .files_ending_in(file_name)
                            .into_iter()
                            .take(3)
                            .map(|file| file.as_symbol()),
                    );
                }
                let next = if near.is_empty() {
                    "cs_search_symbols with kind \"text\" finds any string."
                } else {
                    "Nearest:"
                };
                self.page
                    .note(&format!("No symbol or file {quoted}. {next}"));
                near.iter().for_each(|symbol| {
                    _ = self.page.push(&format!("  {}", one_line(symbol, false)))
                });
            }
        }
        Ok(())
    }
}
