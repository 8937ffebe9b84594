//! Reads a task for what points at code: words, names, paths, stack frames and quoted messages.

use sliver_model::{Language, pattern, words};

use super::terms::{WeightedTerm, weighted_terms};
use crate::message::Message;

/// How many names, how many paths and how many frames are looked up.
const MAX_MENTIONS: usize = 60;
const MAX_MESSAGES: usize = 4;

pub struct Query<'t> {
    pub text: &'t str,
    /// The text without its boilerplate.
    pub plain: String,
    pub terms: Vec<WeightedTerm>,
    pub names: Vec<CodeName<'t>>,
    /// Paths and dotted modules, with forward slashes and without an extension.
    pub paths: Vec<String>,
    /// Innermost first.
    pub frames: Vec<Frame<'t>>,
    pub messages: Vec<Message>,
}

/// A name that is written as code, such as `Class.method` or `snake_case`.
pub struct CodeName<'t> {
    pub text: &'t str,
    pub is_in_title: bool,
}

/// A frame of a stack trace.
pub struct Frame<'t> {
    /// Without its extension.
    pub path: String,
    pub function: &'t str,
}

impl<'t> Query<'t> {
    pub fn parse(text: &'t str) -> Self {
        let text = text.trim();
        let title = text.lines().next().unwrap_or_default();
        let plain = without_boilerplate(text, title);
        let mut query = Self {
            text,
            terms: weighted_terms(&plain, title),
            plain,
            names: Vec::new(),
            paths: Vec::new(),
            frames: stack_frames(text),
            messages: quoted_messages(text),
        };
        query.find_names_and_paths(title);
        query
    }

    fn find_names_and_paths(&mut self, title: &str) {
        for found in pattern!(r"[A-Za-z_$][-./\\0-9A-Za-z_$]*[0-9A-Za-z_]").find_iter(self.text) {
            let word = found.as_str();
            if is_source_file(word) {
                self.paths.push(without_extension(word));
            } else if word.contains('/') {
                self.paths.push(word.to_owned());
            } else if is_written_as_code(self.text, found) {
                if word.contains('.') {
                    self.paths.push(word.replace('.', "/"));
                }
                if self.names.len() < MAX_MENTIONS
                    && self.names.iter().all(|name| name.text != word)
                {
                    self.names.push(CodeName {
                        text: word,
                        is_in_title: found.start() < title.len(),
                    });
                }
            }
        }
        self.paths.sort();
        self.paths.dedup();
        self.paths.truncate(MAX_MENTIONS);
    }
}

/// What a report's template adds says nothing of its subject: comments, links, headings, labels
/// and lists of versions.
fn without_boilerplate(text: &str, title: &str) -> String {
    let boilerplate = pattern!(concat!(
        r"(?m)<!--(?s:.*?)-->",
        r"|https?://[^ )\n]+",
        r"|^#+ .{0,40}$",
        r"|^\*\*.{0,40}\*\*:? *$",
        r"|^.{0,40}[:= ] *v?[0-9]+\.[0-9]+.{0,20}$",
    ));
    let body = boilerplate.replace_all(&text[title.len()..], "");
    format!("{title} {body}")
}

fn is_source_file(word: &str) -> bool {
    let Some((_, extension)) = word.rsplit_once('.') else {
        return false;
    };
    extension.len() > 1 && sliver_languages::detect(word, "") != Language::Text
}

fn is_written_as_code(text: &str, found: regex::Match) -> bool {
    let word = found.as_str();
    if word.contains('-') {
        return false;
    }
    let is_compound = words::parts(word).len() > 1;
    let is_quoted = text[..found.start()].ends_with('`');
    let is_called = text[found.end()..].starts_with('(');
    let is_capitalised = word.starts_with(char::is_uppercase) && found.start() > 0;
    is_compound || is_quoted || is_called || is_capitalised
}

fn stack_frames(text: &str) -> Vec<Frame<'_>> {
    let python = pattern!(r#"File "([^"]+)", line [0-9]+, in ([0-9A-Za-z_]+)"#);
    let notebook = pattern!(r"([^ \n]+\.py)(?::[0-9]+,)? in (?:[0-9A-Za-z_]+\.)?([0-9A-Za-z_]+)");
    let node_or_java = pattern!(r"at (?:[^ (]*\.)?([0-9A-Za-z_$]+) ?\(([^):]+):[0-9]+");
    let mut frames = Vec::new();
    for found in python
        .captures_iter(text)
        .chain(notebook.captures_iter(text))
    {
        let (_, [path, function]) = found.extract();
        frames.push(Frame {
            path: without_extension(path),
            function,
        });
    }
    // Python prints the innermost frame last, and the others print it first.
    frames.reverse();
    for found in node_or_java.captures_iter(text) {
        let (_, [function, path]) = found.extract();
        frames.push(Frame {
            path: without_extension(path),
            function,
        });
    }
    frames.truncate(MAX_MENTIONS);
    frames
}

/// The sentences that follow a label such as `Error:`, or stand in double quotes.
fn quoted_messages(text: &str) -> Vec<Message> {
    let quoted =
        pattern!(r#"(?:Error|Exception|Warning|error|panic): ([^\n]{12,200})|"([^"\n]{15,200})""#);
    let mut messages = Vec::new();
    for found in quoted.captures_iter(text) {
        let (_, [sentence]) = found.extract();
        if sentence.contains(' ') && messages.len() < MAX_MESSAGES {
            messages.extend(Message::new(sentence));
        }
    }
    messages
}

fn without_extension(path: &str) -> String {
    let base = path.rsplit_once('.').map_or(path, |(base, _)| base);
    base.replace('\\', "/")
}

#[test]
fn finds_names_paths_frames_and_messages() {
    let query = Query::parse(
        "fails in `send`\n\
         see shop.mail.Outbox\n\
         \x20 File \"shop/views.py\", line 3, in order\n\
         \x20 File \"shop/mail.py\", line 9, in send\n\
         ValueError: the outbox has been closed",
    );
    let in_title = query.names.iter().filter(|name| name.is_in_title);
    assert_eq!(in_title.map(|name| name.text).collect::<Vec<_>>(), ["send"]);
    assert_eq!(query.paths, ["shop/mail", "shop/mail/Outbox", "shop/views"]);
    let functions: Vec<_> = query.frames.iter().map(|frame| frame.function).collect();
    assert_eq!(functions, ["send", "order"]);
    assert_eq!(query.messages.len(), 1);
}
