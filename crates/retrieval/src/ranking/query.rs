//! Reads a task for what points at code: words, names, paths, stack frames and quoted messages.

use sliver_model::{pattern, words};

use super::{
    frames::{Frame, stack_frames, without_extension},
    terms::{WeightedTerm, weighted_terms},
};
use crate::message::Message;

/// How many names and how many paths are looked up.
const MAX_MENTIONS: usize = 60;
const MAX_MESSAGES: usize = 4;
/// A first line with more words is a paragraph, of which only the start counts as the title.
const MAX_TITLE_WORDS: usize = 40;
/// A title with one of these asks for more than the product's code.
const TEST_WORDS: [&str; 5] = ["fixture", "flaky", "spec", "test", "tests"];
const DOCUMENT_WORDS: [&str; 8] = [
    "changelog",
    "docs",
    "documentation",
    "licence",
    "license",
    "readme",
    "translation",
    "translations",
];

pub struct Query<'t> {
    pub text: &'t str,
    pub title: &'t str,
    pub is_about_tests: bool,
    pub is_about_documents: bool,
    /// The text without its boilerplate.
    pub plain: String,
    pub terms: Vec<WeightedTerm>,
    pub names: Vec<CodeName>,
    /// Paths and dotted modules, with forward slashes and without an extension.
    pub paths: Vec<String>,
    /// Innermost first.
    pub frames: Vec<Frame<'t>>,
    pub messages: Vec<Message>,
}

/// A name that is written as code, such as `Class.method` or `snake_case`.
pub struct CodeName {
    /// With dots for `::`, `#`, `->` and backslashes.
    pub text: String,
    pub is_in_title: bool,
}

impl<'t> Query<'t> {
    pub fn parse(text: &'t str) -> Self {
        let text = text.trim();
        let title = title_of(text);
        let plain = without_boilerplate(text, title);
        let mut query = Self {
            text,
            title,
            is_about_tests: has_any(title, &TEST_WORDS),
            is_about_documents: has_any(title, &DOCUMENT_WORDS),
            terms: weighted_terms(&plain, title),
            plain,
            names: Vec::new(),
            paths: Vec::new(),
            frames: stack_frames(text),
            messages: quoted_messages(text),
        };
        query.find_names_and_paths();
        query
    }

    fn find_names_and_paths(&mut self) {
        let words = pattern!(r"[A-Za-z_$](?:(?:::|->|[-#./\\0-9A-Za-z_$])*[0-9A-Za-z_])");
        for found in words.find_iter(self.text) {
            let word = found.as_str();
            let (before_anchor, _) = word.split_once('#').unwrap_or((word, ""));
            if is_source_file(before_anchor) {
                self.paths.push(without_extension(before_anchor));
            } else if word.contains('/') {
                self.paths.push(word.to_owned());
            } else if is_written_as_code(self.text, found) {
                self.add_name(CodeName {
                    text: pattern!(r"::|->|[#\\]").replace_all(word, ".").into_owned(),
                    is_in_title: found.start() < self.title.len(),
                });
            }
        }
        self.paths.sort();
        self.paths.dedup();
        self.paths.truncate(MAX_MENTIONS);
    }

    fn add_name(&mut self, name: CodeName) {
        if name.text.contains('.') {
            self.paths.push(name.text.replace('.', "/"));
        }
        let is_new = self.names.iter().all(|known| known.text != name.text);
        if is_new && self.names.len() < MAX_MENTIONS {
            self.names.push(name);
        }
    }
}

fn title_of(text: &str) -> &str {
    let first_line = text.lines().next().unwrap_or_default();
    match first_line.match_indices(' ').nth(MAX_TITLE_WORDS) {
        Some((end, _)) => &first_line[..end],
        None => first_line,
    }
}

fn has_any(title: &str, wanted: &[&str]) -> bool {
    words::each_part(title).any(|word| wanted.iter().any(|other| word.eq_ignore_ascii_case(other)))
}

/// What a report's template adds says nothing of its subject: comments, links, headings, labels,
/// checklists and lists of versions.
fn without_boilerplate(text: &str, title: &str) -> String {
    let boilerplate = pattern!(concat!(
        r"(?mR)<!--(?s:.*?)-->",
        r"|https?://[^ )\n]+",
        r"|^#+ .{0,60}$",
        r"|^ *[-*] \[[ xX]\] .*$",
        r"|^(?:[-*] )?\**(?i-u:os|platform|browser|environment|operating system)\**:.*$",
        r"|^(?i-u:steps to reproduce|(?:expected|actual|current) (?:behaviou?r|results?)):?",
        r"|_No response_",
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
    extension.len() > 1 && !sliver_languages::detect(word, "").is_text()
}

fn is_written_as_code(text: &str, found: regex::Match) -> bool {
    let word = found.as_str();
    if word.contains('-') && !word.contains("->") {
        return false;
    }
    let is_compound = words::parts(word).len() > 1;
    let is_quoted = text[..found.start()].ends_with('`');
    let is_called = text[found.end()..].starts_with('(');
    let is_capitalised = word.starts_with(char::is_uppercase) && found.start() > 0;
    is_compound || is_quoted || is_called || is_capitalised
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
    assert_eq!(
        in_title.map(|name| &name.text).collect::<Vec<_>>(),
        ["send"]
    );
    assert_eq!(query.paths, ["shop/mail", "shop/mail/Outbox", "shop/views"]);
    let functions: Vec<_> = query
        .frames
        .iter()
        .flat_map(|frame| frame.function)
        .collect();
    assert_eq!(functions, ["send", "order"]);
    assert_eq!(query.messages.len(), 1);
}

#[test]
fn reads_a_qualified_name_in_every_notation() {
    let query = Query::parse("see Shop::Outbox#send, mail::retry_all and Shop\\Cart->add");
    let names: Vec<_> = query.names.iter().map(|name| &name.text).collect();
    assert_eq!(
        names,
        ["Shop.Outbox.send", "mail.retry_all", "Shop.Cart.add"]
    );
}

#[test]
fn leaves_out_what_a_template_adds() {
    let query = Query::parse(
        "Mail is lost\r\n### Checklist\r\n- [x] I have searched the issues\r\n\
         Expected behavior: it arrives\r\n- OS: Windows\r\nnode: v20.1.0\r\n",
    );
    let words: Vec<_> = words::identifiers(&query.plain).collect();
    assert_eq!(words, ["Mail", "is", "lost", "it", "arrives"]);
}
