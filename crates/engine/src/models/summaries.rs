//! Chooses the symbols that get a written summary, and has the model write them.

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_graph::Graph;
use sliver_indexer::Refresh;
use sliver_inference::{Cause, Client, Patience};
use sliver_model::{Error, IndexStatus, Result, Role, Symbol, shorten};
use sliver_store::{ModelStore, WrittenSummary};
use sliver_tools::{count_tokens, counted};

use super::{SummarySettings, check_policy, count_reason, settings, with_store};
use crate::root::Root;

/// A symbol is central if this many files use it, its own included.
const MIN_USER_FILES: u32 = 2;
/// Anything shorter is read as quickly as a summary of it.
const MIN_LINES: u32 = 4;
/// About 1,000 tokens. A longer symbol is known by its start.
const CODE_CHARS: usize = 4000;
/// So many useless answers in a row, before any good one, mean that the settings are wrong.
const MAX_FIRST_FAILURES: usize = 5;

/// The symbols that are to be sent, the most used first.
pub struct SummaryPlan<'a> {
    root: &'a Root,
    settings: &'a SummarySettings,
    client: Client,
    reason: Option<String>,
    survey: Survey,
}

/// One symbol's turn.
pub struct SummaryStep {
    pub symbol: String,
    /// The summary, or why there is none.
    pub outcome: Result<String, String>,
}

struct Survey {
    /// The stored summaries that are still true, each where its symbol now is.
    kept: Vec<WrittenSummary>,
    wanted: Vec<Wanted>,
    /// How many more lack a summary, beyond the limit.
    left: usize,
}

struct Wanted {
    symbol: Symbol,
    hash: i64,
    question: String,
}

impl<'a> SummaryPlan<'a> {
    pub(crate) fn new(root: &'a Root, limit: usize, reason: Option<&str>) -> Result<Self> {
        let settings = root.user_settings().summaries.as_ref();
        let settings = settings.ok_or_else(settings::missing::<SummarySettings>)?;
        check_policy(root, reason)?;
        let stored = with_store(root.models_path(), ModelStore::summaries)?;
        let survey = root.with_snapshot(Refresh::Swept, &root.config()?, |snapshot| {
            survey(&snapshot.graph, &stored, limit)
        })?;
        Ok(Self {
            root,
            settings,
            client: settings.client(),
            reason: reason.map(str::to_owned),
            survey,
        })
    }

    pub fn symbol_count(&self) -> usize {
        self.survey.wanted.len()
    }

    /// How much will be sent, and where.
    pub fn announcement(&self) -> String {
        let Survey { kept, wanted, left } = &self.survey;
        let tokens: usize = wanted.iter().map(|one| count_tokens(&one.question)).sum();
        let mut text = format!(
            "To send to {}: {}, about {tokens} tokens. Summarised already: {}.",
            self.client.description(),
            counted(wanted.len(), "symbol"),
            kept.len()
        );
        if *left > 0 {
            text += &format!(" Beyond --limit: {left}.");
        }
        text
    }

    /// Each summary is stored as it arrives, so a run that is stopped loses nothing.
    pub fn run(&self, tell: &mut dyn FnMut(SummaryStep) -> Result<()>) -> Result<()> {
        count_reason(self.root, self.reason.as_deref())?;
        self.drop_outdated()?;
        let mut has_succeeded = false;
        for (index, wanted) in self.survey.wanted.iter().enumerate() {
            let outcome = self.summarize(wanted)?;
            has_succeeded |= outcome.is_ok();
            if let Err(problem) = &outcome
                && !has_succeeded
                && index + 1 == MAX_FIRST_FAILURES
            {
                return Err(Error::Failed(format!("no answer was of use: {problem}")));
            }
            let symbol = wanted.symbol.public_id();
            tell(SummaryStep { symbol, outcome })?;
        }
        Ok(())
    }

    fn drop_outdated(&self) -> Result<()> {
        with_store(self.root.models_path(), |store| {
            store.transaction(|| {
                store.clear_summaries()?;
                let mut kept = self.survey.kept.iter();
                kept.try_for_each(|summary| store.add_summary(summary))
            })
        })
    }

    /// The inner error is about this symbol alone. The outer one ends the run.
    fn summarize(&self, wanted: &Wanted) -> Result<Result<String, String>> {
        let patience = Patience::Retrying(self.settings.request_limit());
        let max_tokens = self.settings.max_tokens();
        let text = match self
            .client
            .ask_for_line(&wanted.question, max_tokens, patience)
        {
            Ok(text) => text,
            Err(failure) if failure.cause == Cause::Input => return Ok(Err(failure.message)),
            Err(failure) => {
                return Err(Error::Failed(format!(
                    "{failure}; another run goes on from here"
                )));
            }
        };
        let summary = WrittenSummary {
            path: wanted.symbol.path.to_string(),
            qualified: wanted.symbol.qualified.clone(),
            hash: wanted.hash,
            model: self.settings.model.clone(),
            text,
        };
        with_store(self.root.models_path(), |store| {
            store.transaction(|| store.add_summary(&summary))
        })?;
        Ok(Ok(summary.text))
    }
}

pub fn question_about(subject: &str, code: &str) -> String {
    format!(
        "```\n{code}\n```\nSay what the {subject} above does, in one plain sentence of at most 20 \
         words. Begin with a verb, and do not repeat its name."
    )
}

fn survey(graph: &Graph, stored: &[WrittenSummary], limit: usize) -> Result<Survey> {
    let mut survey = Survey {
        kept: Vec::new(),
        wanted: Vec::new(),
        left: 0,
    };
    let mut covered = FxHashSet::default();
    for summary in stored {
        if let Some(symbol) = graph.find(&summary.path, &summary.qualified)?
            && graph.fingerprint(&symbol)? == summary.hash
            && covered.insert(summary.hash)
        {
            survey.kept.push(summary.clone());
        }
    }
    let by_hash: FxHashMap<_, _> = stored.iter().map(|one| (one.hash, one)).collect();
    for symbol in central_symbols(graph)? {
        let hash = graph.fingerprint(&symbol)?;
        if !covered.insert(hash) {
            continue;
        }
        if let Some(&moved) = by_hash.get(&hash) {
            survey.kept.push(WrittenSummary {
                path: symbol.path.to_string(),
                qualified: symbol.qualified,
                ..moved.clone()
            });
        } else if survey.wanted.len() < limit {
            let source = graph.source(symbol.id.file())?;
            let code = shorten(source.slice(symbol.lines), CODE_CHARS);
            let question = question_about(&format!("{} {}", symbol.kind, symbol.title()), &code);
            survey.wanted.push(Wanted {
                symbol,
                hash,
                question,
            });
        } else {
            survey.left += 1;
        }
    }
    Ok(survey)
}

/// Those without a doc comment, the most used first.
fn central_symbols(graph: &Graph) -> Result<Vec<Symbol>> {
    let mut central = Vec::new();
    for file in graph.catalog().under("") {
        if file.status != IndexStatus::Full || file.role != Role::Source {
            continue;
        }
        for (id, users) in graph.user_file_counts(file.id)? {
            if users < MIN_USER_FILES {
                continue;
            }
            let symbol = graph.symbol(id)?;
            if needs_summary(&symbol) {
                central.push((users, symbol));
            }
        }
    }
    central.sort_by_cached_key(|(users, symbol)| (std::cmp::Reverse(*users), symbol.public_id()));
    Ok(central.into_iter().map(|(_, symbol)| symbol).collect())
}

fn needs_summary(symbol: &Symbol) -> bool {
    (symbol.kind.has_body() || symbol.kind.is_class_like())
        && symbol.role == Role::Source
        && symbol.doc.is_empty()
        && !symbol.is_declaration
        && symbol.lines.count() >= MIN_LINES
}
