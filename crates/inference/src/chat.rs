//! `POST /chat/completions`: a question whose answer is one line of plain text.

use serde::Deserialize;
use serde_json::json;
use sliver_model::{pattern, shorten};

use crate::{Cause, Client, Failure, Patience};

const LINE_CHARS: usize = 160;

#[derive(Deserialize)]
struct Reply {
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
}

impl Client {
    /// The first sentence of the model's answer. `max_tokens` includes any reasoning.
    pub fn ask_for_line(
        &self,
        question: &str,
        max_tokens: u32,
        patience: Patience,
    ) -> Result<String, Failure> {
        let body = json!({
            "model": self.model,
            "messages": [{ "role": "user", "content": question }],
            "max_completion_tokens": max_tokens,
        });
        self.post("chat/completions", &body, patience, |reply: Reply| {
            let Some(choice) = reply.choices.into_iter().next() else {
                return Err(Failure::passing("a partial reply: it has no choices"));
            };
            let text = self.without_key(&choice.message.content.unwrap_or_default());
            line_of(&text, choice.finish_reason.as_deref())
        })
    }
}

fn line_of(answer: &str, finish_reason: Option<&str>) -> Result<String, Failure> {
    let unusable = |message: &str| Failure {
        cause: Cause::Input,
        message: message.to_owned(),
    };
    if finish_reason == Some("content_filter") {
        return Err(unusable("the answer was withheld by a content filter"));
    }
    let sentence = first_sentence(answer);
    if finish_reason == Some("length") && !sentence.ends_with(['.', '。']) {
        return Err(unusable("the answer was cut off at max_tokens"));
    }
    if sentence.is_empty() {
        return Err(unusable("the answer has no sentence"));
    }
    Ok(shorten(&sentence, LINE_CHARS))
}

/// Passes over reasoning, code blocks and a lead-in such as "Here is a summary:".
fn first_sentence(answer: &str) -> String {
    let asides = pattern!(r"(?s)<think>.*?(</think>|$)|```.*?(```|$)");
    let prose = asides.replace_all(answer, "\n");
    let mut lines = prose.split(['\n', '\r', '\u{2028}', '\u{2029}']).map(plain);
    let is_sentence = |line: &String| line.contains(char::is_alphabetic) && !line.ends_with(':');
    let line = lines.find(is_sentence).unwrap_or_default();
    match pattern!(r"\. \p{Lu}").find(&line) {
        Some(boundary) => line[..=boundary.start()].to_owned(),
        None => line,
    }
}

/// Without Markdown's marks, a terminal's escapes or invisible characters.
fn plain(line: &str) -> String {
    let marks = pattern!(r"\x1b\[[0-9;]*[A-Za-z]|^\s*(#+|[-*>]|\d+\.) |\*\*|`|[\p{Cc}\p{Cf}--\s]");
    let text = marks.replace_all(line, "");
    let words: Vec<_> = text.split_whitespace().collect();
    let text = words.join(" ");
    let unquoted = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    unquoted.unwrap_or(&text).to_owned()
}

#[test]
fn an_answer_is_cut_to_one_plain_line() {
    for answer in [
        "Opens the file. It then reads it.",
        "<think>\nHm. Files.\n</think>\n\nOpens the file.",
        "Here is a summary:\n\n- **Opens** the `file`.\n- Reads it.",
        "```js\nopen()\n```\n\"Opens\tthe \u{1b}[31mfile\u{202e}.\"",
    ] {
        assert_eq!(line_of(answer, Some("stop")).unwrap(), "Opens the file.");
    }
}

#[test]
fn a_cut_answer_counts_only_if_a_sentence_is_whole() {
    assert!(line_of("Opens the file. It then", Some("length")).is_ok());
    assert!(line_of("Opens the", Some("length")).is_err());
    assert!(line_of("<think>Files are.", Some("length")).is_err());
    assert!(line_of("", Some("stop")).is_err());
}
