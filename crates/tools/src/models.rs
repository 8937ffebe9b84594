//! What the optional models add to a call. No failure of theirs fails it.

use std::{cell::OnceCell, path::PathBuf};

use sliver_graph::Graph;
use sliver_model::{Error, Result, Symbol};
use sliver_retrieval::{DescribedSymbol, Lead, PathFilter, Retriever};
use sliver_store::{Coverage, ModelStore};

use crate::incidents::Incidents;

/// Marks each summary that no person wrote.
const MODEL_WRITTEN: &str = "model-written:";
/// So many edited files are listed again within a call. More are left to the work behind it.
const FILES_PLACED_IN_CALL: usize = 20;
const NEARLY_ALL_PERCENT: u64 = 95;

/// `models.db`, which is opened on first need, and only if it exists.
pub struct Models<'a> {
    path: PathBuf,
    incidents: &'a Incidents,
    store: OnceCell<Result<Option<ModelStore>, String>>,
    /// `None` unless search by meaning is turned on.
    pub embedding: Option<EmbeddingState>,
}

pub struct EmbeddingState {
    /// The name under which its vectors are stored.
    pub model: String,
    /// The model and its address, for a person.
    pub description: String,
    /// Why passages are not being embedded, if something stands in the way.
    pub obstacle: Option<String>,
}

/// A question's vector, or why there is none.
pub type QuestionVector = Result<Vec<f32>, String>;

/// What the models make of a question.
#[derive(Default)]
pub struct Advice {
    pub leads: Vec<Lead>,
    pub described: Vec<DescribedSymbol>,
    /// What the reader should know of a model that is on, and did not do all of its part.
    pub caveat: Option<String>,
}

impl<'a> Models<'a> {
    pub fn new(path: PathBuf, incidents: &'a Incidents, embedding: Option<EmbeddingState>) -> Self {
        Self {
            path,
            incidents,
            store: OnceCell::new(),
            embedding,
        }
    }

    /// A symbol's written summary with its mark, if it has one for its present text.
    pub fn summary(&self, graph: &Graph, symbol: &Symbol) -> Result<Option<String>> {
        if !symbol.doc.is_empty() || !matches!(self.opened(), Ok(Some(_))) {
            return Ok(None);
        }
        let hash = graph.fingerprint(symbol)?;
        let text = self.read(|store| store.summary_of(hash))?;
        Ok(text
            .unwrap_or_default()
            .map(|text| format!("{MODEL_WRITTEN} {text}")))
    }

    pub(crate) fn advise(
        &self,
        graph: &Graph,
        question: &str,
        vector: Option<&QuestionVector>,
        filter: Option<&PathFilter>,
    ) -> Result<Advice> {
        let retriever = Retriever::new(graph);
        let mut advice = Advice::default();
        match self.read(|store| retriever.described_symbols(store, question))? {
            Ok(described) => advice.described = described,
            Err(problem) => advice.caveat = Some(format!("(without summaries: {problem})")),
        }
        if let Some(filter) = filter {
            advice
                .described
                .retain(|one| filter.takes(&one.symbol.path));
        }
        if let (Some(state), Some(vector)) = (&self.embedding, vector) {
            let outcome = match vector {
                Ok(vector) => {
                    self.read(|store| search(&retriever, store, state, vector, filter))?
                }
                Err(problem) => Err(problem.clone()),
            };
            let search = outcome.unwrap_or_else(MeaningSearch::without);
            advice.caveat = search.caveat(state);
            advice.leads = search.leads;
        }
        let leads = advice.described.iter().map(DescribedSymbol::lead);
        advice.leads.extend(leads);
        Ok(advice)
    }

    /// The lines of cs_index_status.
    pub(crate) fn status(&self) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        if let Some(state) = &self.embedding {
            let counts = self.read(|store| {
                let coverage = store.coverage(&state.model)?;
                Ok((coverage, store.refused_count(&state.model)?))
            })?;
            let (Coverage { places, done }, refused) = counts.unwrap_or_default();
            let embedded = done.saturating_sub(refused);
            let by = &state.description;
            let mut line = format!("embeddings: {embedded} of {places} passages, by {by}");
            if refused > 0 {
                line += &format!("; it refused {refused}");
            }
            if let Some(obstacle) = &state.obstacle {
                line += &format!("; stopped: {obstacle}");
            }
            lines.push(line);
        }
        match self.read(|store| Ok(store.summaries()?.len()))? {
            Ok(0) => {}
            Ok(count) => lines.push(format!("model-written summaries: {count}")),
            Err(problem) => lines.push(problem),
        }
        Ok(lines)
    }

    fn opened(&self) -> Result<Option<&ModelStore>, String> {
        let opened = self.store.get_or_init(|| {
            if !self.path.exists() {
                return Ok(None);
            }
            let opened = ModelStore::open(&self.path).map(Some);
            opened.map_err(|error| self.reported(&error))
        });
        opened.as_ref().map(Option::as_ref).map_err(String::clone)
    }

    /// The inner error is that of `models.db`, which the call does without. The outer one is the
    /// index's, which makes the call start again.
    fn read<T: Default>(
        &self,
        work: impl FnOnce(&ModelStore) -> Result<T>,
    ) -> Result<Result<T, String>> {
        let store = match self.opened() {
            Ok(Some(store)) => store,
            Ok(None) => return Ok(Ok(T::default())),
            Err(problem) => return Ok(Err(problem)),
        };
        match work(store) {
            Ok(result) => Ok(Ok(result)),
            Err(error @ (Error::Stale(_) | Error::Cancelled)) => Err(error),
            Err(Error::Corrupt { path, detail }) if path != self.path => {
                Err(Error::Corrupt { path, detail })
            }
            Err(error) => Ok(Err(self.reported(&error))),
        }
    }

    fn reported(&self, error: &Error) -> String {
        self.incidents.report(error.to_string());
        error.to_string()
    }
}

#[derive(Default)]
struct MeaningSearch {
    leads: Vec<Lead>,
    coverage: Coverage,
    /// Whether the passages of every file are counted in `coverage`.
    is_listed: bool,
    problem: Option<String>,
}

impl MeaningSearch {
    fn without(problem: String) -> Self {
        Self {
            problem: Some(problem),
            ..Self::default()
        }
    }

    fn caveat(&self, state: &EmbeddingState) -> Option<String> {
        if let Some(problem) = &self.problem {
            return Some(format!("(by words alone: {problem})"));
        }
        let Coverage { places, done } = self.coverage;
        // The few passages of the latest edits are not worth a line.
        let is_nearly_all = u64::from(done) * 100 >= u64::from(places) * NEARLY_ALL_PERCENT;
        if self.is_listed && is_nearly_all {
            return None;
        }
        let remedy = match &state.obstacle {
            Some(obstacle) => obstacle,
            None => "`contextsliver embed` does the rest",
        };
        Some(format!(
            "(by meaning in only {done} passages so far: {remedy})"
        ))
    }
}

fn search(
    retriever: &Retriever,
    store: &ModelStore,
    state: &EmbeddingState,
    vector: &[f32],
    filter: Option<&PathFilter>,
) -> Result<MeaningSearch> {
    store.check_dimensions(&state.model, vector)?;
    let files_left = retriever.update_places(store, FILES_PLACED_IN_CALL)?;
    Ok(MeaningSearch {
        leads: retriever.leads_by_meaning(store, &state.model, vector, filter)?,
        coverage: store.coverage(&state.model)?,
        is_listed: files_left == 0,
        problem: None,
    })
}
