//! Extracts Markdown: headings are symbols, and links and code spans are their section's sites.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use sliver_model::{EdgeKind, Expr, Facts, Space, Span, pattern};
use sliver_syntax::{Builder, Grammar, Node, comments};

use crate::sections::{Heading, Sections};

static BLOCKS: Grammar = Grammar::new(|| tree_sitter_md::LANGUAGE.into());
static INLINES: Grammar = Grammar::new(|| tree_sitter_md::INLINE_LANGUAGE.into());

/// The grammar's scanner keeps the open blocks in a buffer of fixed size, and aborts the process if
/// they overflow it. A line can open no more blocks than its leading marks take columns.
const MAX_MARK_COLUMNS: usize = 200;
const TAB_COLUMNS: usize = 4;
/// A shorter code span is more likely a variable of an example than a symbol.
const MIN_NAME_BYTES: usize = 3;

pub fn extract(text: &str) -> Facts {
    // The grammar needs a line break at the end, and the last node may take it in.
    let padded = format!("{text}\n");
    let tree = BLOCKS.parse(&padded, &parseable(text));
    let mut document = Document {
        out: Builder::new(&padded),
        destinations: link_definitions(tree.root()),
        sections: Sections::of(text),
    };
    for node in tree.root().descendants() {
        match node.kind() {
            "atx_heading" | "setext_heading" => document.heading(node),
            "inline" | "pipe_table_cell" => {
                document.describe_section(node);
                document.inline_sites(node);
            }
            _ => {}
        }
    }
    document.sections.close_all(&mut document.out);
    document.out.finish()
}

/// The text with a final line break, and with the lines masked that nest too deeply.
fn parseable(text: &str) -> Vec<u8> {
    let mut source = Vec::with_capacity(text.len() + 1);
    for line in text.split_terminator('\n') {
        if mark_columns(line) > MAX_MARK_COLUMNS {
            source.resize(source.len() + line.len(), b'x');
        } else {
            source.extend_from_slice(line.as_bytes());
        }
        source.push(b'\n');
    }
    source
}

/// The width of the indentation, quote marks and list marks that start a line.
fn mark_columns(line: &str) -> usize {
    let mut columns = 0;
    for byte in line.bytes() {
        match byte {
            b'\t' => columns += TAB_COLUMNS,
            b'0'..=b'9' | b' ' | b'>' | b'-' | b'+' | b'*' | b'.' | b')' => columns += 1,
            _ => break,
        }
    }
    columns
}

/// The destination of each `[label]: destination`, by [`label_key`].
fn link_definitions(root: Node<'_>) -> FxHashMap<String, &str> {
    let mut destinations = FxHashMap::default();
    for node in root.descendants() {
        if node.is("link_reference_definition")
            && let Some(label) = node.child("link_label")
            && let Some(destination) = node.child("link_destination")
        {
            destinations.insert(label_key(label), destination.text());
        }
    }
    destinations
}

fn label_key(label: Node) -> String {
    label.text().trim_matches(['[', ']']).to_lowercase()
}

struct Document<'t> {
    out: Builder,
    destinations: FxHashMap<String, &'t str>,
    sections: Sections<'t>,
}

impl Document<'_> {
    fn heading(&mut self, node: Node) {
        let written = written_title(node);
        let markup = pattern!(r"\]\([^)]*\)|</?[a-z][^>]*>|[`*\[]");
        let title = comments::signature(&markup.replace_all(written, ""));
        if title.is_empty() {
            return;
        }
        let heading = Heading {
            level: heading_level(node),
            line: node.line(),
            title: &title,
            written,
        };
        self.sections.open(&mut self.out, heading);
    }

    /// A section's doc is its first paragraph that is in no list or quote.
    fn describe_section(&mut self, inline: Node) {
        let block = inline.parent();
        if let Some(heading) = self.out.owner
            && block.is("paragraph")
            && block.parent().is("section")
            && self.out.def(heading).doc.is_empty()
        {
            self.out.def(heading).doc = comments::first_paragraph(inline.text().lines());
        }
    }

    fn inline_sites(&mut self, inline: Node) {
        let text = inline.text();
        if !text.contains(['[', '`']) {
            return;
        }
        let tree = INLINES.parse(text, text.as_bytes());
        for node in tree.root().descendants() {
            let line = inline.line() + node.line() - 1;
            match node.kind() {
                "inline_link" => {
                    if let Some(destination) = node.child("link_destination") {
                        let destination = destination.text();
                        self.link(destination, self.span_on(line, destination));
                    }
                }
                "full_reference_link" => self.reference_link(node.child("link_label"), line),
                "shortcut_link" | "collapsed_reference_link" => {
                    self.reference_link(node.child("link_text"), line);
                }
                "code_span" => self.code_span(node.text().trim_matches(['`', ' ']), line),
                _ => {}
            }
        }
    }

    /// Its destination is written elsewhere, and its label may mention a symbol, so the site takes
    /// no text.
    fn reference_link(&mut self, label: Option<Node>, line: u32) {
        if let Some(label) = label
            && let Some(&destination) = self.destinations.get(&label_key(label))
        {
            self.link(destination, Span::implied(line));
        }
    }

    fn link(&mut self, written: &str, span: Span) {
        let is_url = written.contains(':') || written.starts_with("//");
        if is_url {
            return;
        }
        let destination = percent_decode_str(written.trim_matches(['<', '>'])).decode_utf8_lossy();
        let (path, anchor) = destination.split_once('#').unwrap_or((&destination, ""));
        if path.is_empty() {
            return;
        }
        let (path, _query) = path.split_once('?').unwrap_or((path, ""));
        let file = self.out.import(path);
        let section = self.out.member(file, anchor, Space::ANY);
        let target = self.out.add(Expr::FirstFound(vec![section, file]));
        self.out.site(EdgeKind::Documents, target, span);
        self.explain_path(written);
    }

    fn code_span(&mut self, code: &str, line: u32) {
        if code.contains('/') && !code.contains([' ', ':']) {
            return self.path_in_code(code, line);
        }
        let written = match code.split_once('(') {
            Some((callee, _)) if code.ends_with(')') => callee,
            _ => code,
        };
        let name = written.replace("::", ".").replace('#', ".");
        if !is_symbol_name(&name) {
            return;
        }
        let last_part = written.rsplit(['.', ':', '#']).next().unwrap_or(written);
        let symbol = self.out.shared(Expr::Global(name.into(), Space::ANY));
        self.out
            .site(EdgeKind::Documents, symbol, self.span_on(line, last_part));
    }

    fn path_in_code(&mut self, code: &str, line: u32) {
        let file = self.out.import(code);
        // Without an extension it may be two names, as `read/write` is, which then stay mentions.
        if code.contains('.') {
            self.out
                .site(EdgeKind::Documents, file, self.span_on(line, code));
            self.explain_path(code);
        } else {
            self.out
                .site(EdgeKind::Documents, file, Span::implied(line));
        }
    }

    /// The names of files and folders are no mentions of symbols, though an anchor may be one.
    fn explain_path(&mut self, written: &str) {
        let (path, _anchor) = written.split_once('#').unwrap_or((written, ""));
        for word in path.split(|c: char| !c.is_alphanumeric() && c != '_') {
            self.out.explain(word);
        }
    }

    /// The place of `word`, on the line where its link or code span starts.
    fn span_on(&self, line: u32, word: &str) -> Span {
        match self.out.span_of(word) {
            Some(span) => Span { line, ..span },
            None => Span::implied(line),
        }
    }
}

/// A heading's text without the `#` marks that may close it.
fn written_title(heading: Node<'_>) -> &str {
    let content = heading.field_text("heading_content").trim();
    content
        .trim_end_matches('#')
        .strip_suffix(' ')
        .unwrap_or(content)
}

/// The level is part of the kind of a marker, such as `atx_h2_marker` or `setext_h1_underline`.
fn heading_level(heading: Node) -> usize {
    for child in heading.children() {
        if let Some((_, rest)) = child.kind().split_once("_h")
            && let Some(level) = rest.chars().next().and_then(|digit| digit.to_digit(10))
        {
            return level as usize;
        }
    }
    1
}

fn is_symbol_name(name: &str) -> bool {
    name.len() >= MIN_NAME_BYTES
        && name.starts_with(|c: char| !c.is_numeric() && c != '.')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_$.".contains(c))
}
