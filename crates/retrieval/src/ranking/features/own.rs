//! The features that a passage has by itself: its scores, its words, its names and its kind.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use sliver_model::{FileId, Role, paths};

use super::{Column, Table, log_count};
use crate::ranking::{
    boosts::Reason,
    files,
    query::Query,
    reading::Reading,
    terms::{TermSet, WeightedTerm},
};

/// A task that quotes a whole function says no more of it than two lines would.
const MAX_QUOTED_LINES: f32 = 2.0;
/// Added to a count of words, so that tiny passages differ little.
const WORD_COUNT_OFFSET: usize = 10;
/// Added to a ratio of passages, so that what all of them hold is still worth a little.
const RARITY_OFFSET: f32 = 0.5;
/// A function with no more lines of code only hands on a value or a call.
const TRIVIAL_LINES: usize = 3;
const CONSTRUCTOR_NAMES: [&str; 5] = [
    "__construct",
    "__init__",
    "constructor",
    "initialize",
    "new",
];
/// Boosts are counted in this unit, so that the fit penalises their weights as it does the others.
const USUAL_BOOST: f32 = 0.1;
const BOOST_FEATURES: [(&str, Reason); 6] = [
    ("named_by_task", Reason::Name),
    ("in_named_file", Reason::Path),
    ("in_stack_trace", Reason::Frame),
    ("makes_message", Reason::Message),
    ("callee_of_seed", Reason::Callee),
    ("caller_of_seed", Reason::Caller),
];

/// `passages` were scored by `terms`. The best of all, and of each file, comes first.
pub fn measure(passages: &[Reading], query: &Query, terms: &[WeightedTerm]) -> Vec<Column> {
    let mut table = Table::new(passages);
    add_scores(&mut table);
    add_terms(&mut table, terms);
    add_wording(&mut table);
    add_names(&mut table);
    add_shape(&mut table);
    add_role(&mut table, query);
    table.columns
}

fn add_scores(table: &mut Table) {
    let best = table.passages.first().map_or(1.0, |p| p.candidate.score);
    let mut best_in_file = FxHashMap::<FileId, f32>::default();
    for passage in table.passages {
        let score = passage.candidate.score;
        best_in_file.entry(passage.file.id).or_insert(score);
    }
    table.add("first_score", |p| (p.candidate.score / best).ln());
    table.add("best_in_file", |p| best_in_file[&p.file.id] / best);
    table.add_relative("text_score", |p| p.candidate.parts.text);
    table.add_relative("file_score", |p| p.candidate.parts.file);
    table.add_relative("rare_in_file", |p| p.candidate.parts.rare_in_file);
    table.add("share_of_file_best", |p| p.candidate.parts.share_of_best);
    for (name, reason) in BOOST_FEATURES {
        table.add(name, |p| (p.candidate.boost(reason) / USUAL_BOOST).sqrt());
    }
}

/// The weight of the task's terms in each place. Together these can favour a passage whose place
/// supplies the words that its text lacks.
fn add_terms(table: &mut Table, terms: &[WeightedTerm]) {
    let weight = |set: TermSet| set.weight(terms);
    table.add_relative("terms_in_path", |p| weight(p.candidate.terms.in_path));
    table.add_relative("terms_in_name", |p| weight(p.candidate.terms.in_name));
    table.add_relative("terms_in_owner", |p| weight(p.candidate.terms.in_owner));
    table.add_relative("terms_in_text", |p| weight(p.candidate.terms.in_text));
    table.add_relative("terms_anywhere", |p| weight(p.candidate.terms.anywhere()));
    table.add_relative("terms_in_code", |p| weight(p.overlap.terms_in_code));
    table.add_relative("terms_in_conditions", |p| {
        weight(p.overlap.terms_in_conditions)
    });
    table.add_relative("terms_on_best_line", |p| p.overlap.best_line_weight());

    let title = TermSet::matching(terms, |term| term.is_in_title);
    let of_title = |set: TermSet| weight(set.intersection(title));
    table.add_relative("title_in_path", |p| of_title(p.candidate.terms.in_path));
    table.add_relative("title_in_name", |p| of_title(p.candidate.terms.in_name));
    table.add_relative("title_in_text", |p| of_title(p.candidate.terms.in_text));
    table.add_relative("title_anywhere", |p| of_title(p.candidate.terms.anywhere()));

    let prose = TermSet::matching(terms, |term| term.is_in_prose);
    table.add_relative("prose_anywhere", |p| {
        weight(p.candidate.terms.anywhere().intersection(prose))
    });
}

fn add_wording(table: &mut Table) {
    let passages = table.passages;
    let rarity = |holders: f32| (passages.len() as f32 / holders + RARITY_OFFSET).ln();
    let phrases = Holders::count(passages.iter().map(|p| &p.overlap.phrases));
    let names = Holders::count(passages.iter().map(|p| &p.overlap.code_names));
    let quotes = Holders::count(passages.iter().map(|p| &p.overlap.quoted_lines));
    table.add_relative("shared_phrases", |p| {
        phrases.weigh(&p.overlap.phrases, rarity).sqrt()
    });
    table.add_relative("shared_title_phrases", |p| {
        phrases.weigh(&p.overlap.title_phrases, rarity)
    });
    table.add_relative("shared_code_names", |p| {
        names.weigh(&p.overlap.code_names, rarity)
    });
    table.add("rare_code_names", |p| {
        names.weigh(&p.overlap.code_names, f32::recip).ln_1p()
    });
    table.add("quoted_lines", |p| {
        let quoted = quotes.weigh(&p.overlap.quoted_lines, f32::recip);
        quoted.min(MAX_QUOTED_LINES)
    });
}

fn add_names(table: &mut Table) {
    table.add("name_in_task", |p| p.name.in_task);
    table.add("name_in_title", |p| p.name.in_title);
    table.add("name_as_phrase", |p| p.name.as_phrase);
    table.add("name_spelt", |p| p.name.is_spelt);
    table.add("name_spelt_in_title", |p| p.name.is_spelt_in_title);
    table.add("name_spelt_as_code", |p| p.name.is_spelt_as_code);
    table.add("owner_in_task", |p| p.owner_name.in_task);
    table.add("owner_in_title", |p| p.owner_name.in_title);
    table.add("owner_spelt", |p| p.owner_name.is_spelt);
    table.add("file_name_in_task", |p| p.file_name.in_task);
    table.add("file_name_in_title", |p| p.file_name.in_title);
    table.add("file_name_as_phrase", |p| p.file_name.as_phrase);
}

/// Faults lie in logic, and less in prose or in what everything calls.
fn add_shape(table: &mut Table) {
    table.add("branches", |p| log_count(p.overlap.branches));
    table.add("code_lines", |p| log_count(p.overlap.code_lines.len()));
    table.add("words", |p| log_count(p.overlap.words + WORD_COUNT_OFFSET));
    table.add("uses", |p| log_count(p.uses as usize));
    table.add("is_used", |p| p.uses > 0);
    table.add("is_function", |p| p.candidate.is_function);
    table.add("is_class_body", |p| p.symbol.kind.is_class_like());
    table.add("is_trivial", |p| {
        p.overlap.code_lines.len() <= TRIVIAL_LINES
    });
    table.add("is_piece", |p| {
        p.candidate.is_function && !p.candidate.lines.covers(p.symbol.lines)
    });
    table.add("is_constructor", |p| {
        CONSTRUCTOR_NAMES.contains(&p.symbol.name.as_str())
    });
    table.add("file_lines", |p| log_count(p.file.lines as usize));
    table.add("page_rank", |p| p.file.rank.ln_1p());
}

/// No mined fix is to a test or a document, so a task that asks for one is spared their weights.
fn add_role(table: &mut Table, query: &Query) {
    table.add("is_test", |p| {
        matches!(p.symbol.role, Role::Test | Role::Fixture) && !query.is_about_tests
    });
    table.add("is_prose", |p| {
        p.file.language.is_prose() && !query.is_about_documents
    });
    table.add("is_peripheral", |p| files::is_peripheral(p.file));
    table.add("is_declaration", |p| {
        p.symbol.is_declaration || paths::file_name(&p.file.path).contains(".d.")
    });
}

/// How many passages hold each phrase, name or line.
struct Holders<'s, T>(FxHashMap<&'s T, f32>);

impl<'s, T: Hash + Eq> Holders<'s, T> {
    fn count(sets: impl Iterator<Item = &'s FxHashSet<T>>) -> Self {
        let mut holders = FxHashMap::default();
        for member in sets.flatten() {
            *holders.entry(member).or_default() += 1.0;
        }
        Self(holders)
    }

    /// The sum of the worth of the members of `set`, which depends on their numbers of holders.
    fn weigh(&self, set: &FxHashSet<T>, worth: impl Fn(f32) -> f32) -> f32 {
        set.iter().map(|member| worth(self.0[member])).sum()
    }
}
