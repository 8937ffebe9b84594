//! Extracts the headings of reStructuredText. Three lines decide one, so it needs no grammar.

use sliver_model::{Facts, pattern};
use sliver_syntax::{Builder, comments};

use crate::sections::{Heading, Sections};

/// An underline that is shorter than its title still counts from this length on, as in Docutils.
const MIN_SHORT_UNDERLINE: usize = 4;

/// The styles take their levels in the order in which a document first uses them.
#[derive(PartialEq)]
struct Style {
    mark: u8,
    has_overline: bool,
}

pub fn extract(text: &str) -> Facts {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let mut out = Builder::new(text);
    let mut sections = Sections::of(text);
    let mut styles = Vec::new();
    let mut index = 0;
    // Each round starts at a blank line, or at the first line of a block.
    while index < lines.len() {
        let Some(style) = style_at(&lines[index..]) else {
            let length = lines[index..]
                .iter()
                .take_while(|line| !line.is_empty())
                .count();
            describe_section(&mut out, &lines[index..index + length]);
            index += length.max(1);
            continue;
        };
        let overlines = usize::from(style.has_overline);
        let level = styles
            .iter()
            .position(|known| *known == style)
            .unwrap_or(styles.len());
        if level == styles.len() {
            styles.push(style);
        }
        let written = lines[index + overlines].trim_start();
        let markup = pattern!(r":[\w:-]+:`|\s*<[^>]*>`_*|`_*|\*");
        let heading = Heading {
            level: level + 1,
            line: index as u32 + 1,
            title: &comments::signature(&markup.replace_all(written, "")),
            written,
        };
        if !heading.title.is_empty() {
            sections.open(&mut out, heading);
        }
        index += overlines + 2;
    }
    sections.close_all(&mut out);
    out.finish()
}

/// The style of the heading that `lines` start with, if they do.
fn style_at(lines: &[&str]) -> Option<Style> {
    let [first, second, rest @ ..] = lines else {
        return None;
    };
    if let Some(mark) = adornment(first) {
        let is_heading = !second.is_empty() && rest.first() == Some(first);
        return is_heading.then_some(Style {
            mark,
            has_overline: true,
        });
    }
    let mark = adornment(second)?;
    let is_long_enough = second.len() >= first.chars().count().min(MIN_SHORT_UNDERLINE);
    let is_title = !first.is_empty() && !first.starts_with(char::is_whitespace);
    (is_title && is_long_enough).then_some(Style {
        mark,
        has_overline: false,
    })
}

/// The punctuation mark that a line repeats, if it holds nothing else.
fn adornment(line: &str) -> Option<u8> {
    let mark = line.bytes().next().filter(u8::is_ascii_punctuation)?;
    line.bytes().all(|byte| byte == mark).then_some(mark)
}

/// A section's doc is its first paragraph that is no directive, list or quote.
fn describe_section(out: &mut Builder, block: &[&str]) {
    if let Some(heading) = out.owner
        && block
            .first()
            .is_some_and(|line| line.starts_with(char::is_alphabetic))
        && out.def(heading).doc.is_empty()
    {
        out.def(heading).doc = comments::first_paragraph(block.iter().copied());
    }
}
