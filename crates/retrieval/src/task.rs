//! Reads a task's text for what points at code: words, identifiers, paths, stack frames and quoted messages.

use rustc_hash::FxHashMap;
use sliver_indexer::passages::{Term, terms_of};
use sliver_model::{pattern, words};

use crate::{text::Message, weights};

const MAX_TERMS: usize = 300;
const MAX_CLUES: usize = 60;
const MAX_MESSAGES: usize = 4;

pub struct Task<'t> {
    pub text: &'t str,
    /// The text without its boilerplate.
    pub plain: String,
    /// Each term with its weight.
    pub terms: Vec<(Term, f32)>,
    /// Names written as code, such as `Class.method` or `snake_case`, and whether the title has them.
    pub names: Vec<(&'t str, bool)>,
    /// Paths and dotted modules, without an extension.
    pub paths: Vec<String>,
    /// The path and function of each stack frame, innermost first.
    pub frames: Vec<(String, &'t str)>,
    pub messages: Vec<Message>,
}

fn without_extension(path: &str) -> String {
    let path = path.replace('\\', "/");
    path.rsplit_once('.')
        .map_or(path.as_str(), |(base, _)| base)
        .to_owned()
}

impl<'t> Task<'t> {
    pub fn read(text: &'t str) -> Self {
        let text = text.trim();
        let title = text.lines().next().unwrap_or_default();
        let plain = without_boilerplate(text, title);
        let mut task = Self {
            text,
            terms: weighted_terms(&plain, title),
            plain,
            names: Vec::new(),
            paths: Vec::new(),
            frames: Vec::new(),
            messages: Vec::new(),
        };
        let python =
            pattern!(r#"File "([^"]+)", line [0-9]+, in ([0-9A-Za-z_]+)"#).captures_iter(text);
        task.frames = python
            .map(|frame| frame.extract().1)
            .map(|[path, function]| (without_extension(path), function))
            .collect();
        let notebook =
            pattern!(r"([^ \n]+\.py)(?::[0-9]+,)? in (?:[0-9A-Za-z_]+\.)?([0-9A-Za-z_]+)")
                .captures_iter(text);
        task.frames.extend(
            notebook
                .map(|frame| frame.extract().1)
                .map(|[path, function]| (without_extension(path), function)),
        );
        task.frames.reverse();
        let others =
            pattern!(r"at (?:[^ (]*\.)?([0-9A-Za-z_$]+) ?\(([^):]+):[0-9]+").captures_iter(text);
        task.frames.extend(
            others
                .map(|frame| frame.extract().1)
                .map(|[function, path]| (without_extension(path), function)),
        );
        for found in pattern!(r"[A-Za-z_$][-./\\0-9A-Za-z_$]*[0-9A-Za-z_]").find_iter(text) {
            let (word, before, after) =
                (found.as_str(), &text[..found.start()], &text[found.end()..]);
            let is_file = word.rsplit_once('.').is_some_and(|(_, end)| {
                sliver_languages::detect(word, "") != sliver_model::Language::Text && end.len() > 1
            });
            if is_file {
                task.paths.push(without_extension(word));
            } else if word.contains('/') {
                task.paths.push(word.to_owned());
            } else if !word.contains('-')
                && (words::parts(word).len() > 1
                    || before.ends_with('`')
                    || after.starts_with('(')
                    || word.starts_with(char::is_uppercase) && !before.is_empty())
            {
                task.paths
                    .extend(word.contains('.').then(|| word.replace('.', "/")));
                if task.names.iter().all(|(name, _)| *name != word) {
                    task.names.push((word, found.start() < title.len()));
                }
            }
        }
        task.paths.sort();
        task.paths.dedup();
        let messages = pattern!(
            r#"(?:Error|Exception|Warning|error|panic): ([^\n]{12,200})|"([^"\n]{15,200})""#
        )
        .captures_iter(text);
        task.messages = messages
            .filter_map(|found| {
                found
                    .get(1)
                    .or(found.get(2))
                    .filter(|text| text.as_str().contains(' '))
            })
            .filter_map(|text| Message::new(text.as_str()))
            .take(MAX_MESSAGES)
            .collect();
        task.names.truncate(MAX_CLUES);
        task.paths.truncate(MAX_CLUES);
        task.frames.truncate(MAX_CLUES);
        task
    }
}

/// What a report's template adds says nothing of its subject: comments, links, labels and lists of versions.
fn without_boilerplate(text: &str, title: &str) -> String {
    let noise = pattern!(
        r"(?m)<!--(?s:.*?)-->|https?://[^ )\n]+|^#+ .{0,40}$|^\*\*.{0,40}\*\*:? *$|^.{0,40}[:= ] *v?[0-9]+\.[0-9]+.{0,20}$"
    );
    format!("{title} {}", noise.replace_all(&text[title.len()..], ""))
}

/// A repeated word counts for more, but not without end, and the title and the opening count most.
fn weighted_terms(text: &str, title: &str) -> Vec<(Term, f32)> {
    let (mut order, mut counts) = (Vec::new(), FxHashMap::<Term, f32>::default());
    for term in words::identifiers(text)
        .filter(|word| word.len() < 80)
        .flat_map(terms_of)
    {
        order.extend((!counts.contains_key(&term)).then_some(term));
        *counts.entry(term).or_default() += 1.0;
    }
    let in_title: Vec<_> = words::identifiers(title)
        .take(40)
        .flat_map(terms_of)
        .collect();
    let weight = |term: Term| {
        counts[&term] * (weights::SATURATION + 1.0) / (counts[&term] + weights::SATURATION)
            + if in_title.contains(&term) {
                weights::TITLE
            } else {
                0.0
            }
    };
    order
        .into_iter()
        .take(MAX_TERMS)
        .enumerate()
        .map(|(place, term)| {
            (
                term,
                weight(term) / (1.0 + weights::LATE * place as f32 / 50.0),
            )
        })
        .collect()
}
