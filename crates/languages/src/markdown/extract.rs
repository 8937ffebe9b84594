//! Markdown: headings are symbols, and links and code spans are the sites of their section.

use rustc_hash::FxHashMap;
use sliver_model::{DefId, EdgeKind, Expr, Facts, Kind, Lines, Space};

use sliver_model::pattern;
use sliver_syntax::{Builder, Grammar, Node, comments};

static BLOCKS: Grammar = Grammar::new(|| tree_sitter_md::LANGUAGE.into());
static INLINES: Grammar = Grammar::new(|| tree_sitter_md::INLINE_LANGUAGE.into());

/// The grammar's scanner keeps the open blocks in a buffer of fixed size, and aborts the process if they overflow it.
const MAX_BLOCK_MARKS: usize = 200;

pub fn extract(text: &str) -> Facts {
    let is_mark = |c: &char| c.is_ascii_digit() || " \t>-+*.)".contains(*c);
    let too_deep = |line: &str| {
        line.chars()
            .take_while(is_mark)
            .map(|c| if c == '\t' { 4 } else { 1 })
            .sum::<usize>()
            > MAX_BLOCK_MARKS
    };
    let source: Vec<u8> = text
        .split_inclusive('\n')
        .flat_map(|line| {
            let masks = too_deep(line);
            line.bytes()
                .map(move |byte| if masks && byte != b'\n' { b'x' } else { byte })
        })
        .chain((!text.ends_with('\n')).then_some(b'\n'))
        .collect();
    let padded = format!("{text}\n");
    let tree = BLOCKS.parse(&padded, &source);
    let definitions = tree
        .root()
        .descendants()
        .filter(|node| node.is("link_reference_definition"));
    let labels = definitions.filter_map(|node| {
        Some((
            node.child("link_label")?.text().to_lowercase(),
            node.child("link_destination")?.text(),
        ))
    });
    let mut document = Document {
        out: Builder::new(text),
        labels: labels.collect(),
        open: Vec::new(),
        slugs: FxHashMap::default(),
        lines: text.lines().collect(),
    };
    for node in tree.root().descendants() {
        match node.kind() {
            "atx_heading" | "setext_heading" => document.heading(node),
            "inline" | "pipe_table_cell" => document.inline(node),
            _ => {}
        }
    }
    document.close(0, document.lines.len() as u32);
    document.out.finish()
}

struct Document<'t> {
    out: Builder,
    labels: FxHashMap<String, &'t str>,
    /// The headings whose sections are still open, with their levels.
    open: Vec<(usize, DefId)>,
    slugs: FxHashMap<String, u32>,
    lines: Vec<&'t str>,
}

impl Document<'_> {
    fn close(&mut self, level: usize, mut last: u32) {
        while last > 1
            && self
                .lines
                .get(last as usize - 1)
                .is_none_or(|line| line.trim().is_empty())
        {
            last -= 1;
        }
        while let Some((_, def)) = self.open.pop_if(|(open, _)| *open >= level) {
            self.out.def(def).lines.last = last.max(self.out.def(def).lines.first);
        }
    }

    fn heading(&mut self, node: Node) {
        let marker = node.children().find_map(|child| {
            child
                .kind()
                .split('_')
                .nth(1)?
                .strip_prefix('h')?
                .parse()
                .ok()
        });
        let level = marker.unwrap_or(1);
        let written = node.field_text("heading_content").trim();
        let written = written
            .trim_end_matches('#')
            .strip_suffix(' ')
            .unwrap_or(written);
        let title = comments::signature(
            &pattern!(r"\]\([^)]*\)|</?[a-z][^>]*>|[`*\[]").replace_all(written, ""),
        );
        if title.is_empty() {
            return;
        }
        // GitHub's rule for anchors.
        let mut slug: String = title
            .to_lowercase()
            .replace(' ', "-")
            .chars()
            .filter(|&c| c.is_alphanumeric() || "-_".contains(c))
            .collect();
        let repeats = self
            .slugs
            .entry(slug.clone())
            .and_modify(|count| *count += 1)
            .or_default();
        if *repeats > 0 {
            slug = format!("{slug}-{repeats}");
        }
        self.close(level, node.line() - 1);
        self.out.owner = self.open.last().map(|&(_, parent)| parent);
        let def = self.out.define_at(
            Some(""),
            &slug,
            Kind::Heading,
            Space::ANY,
            Lines::new(node.line(), node.line()),
        );
        self.out.def(def).signature = format!("{} {title}", "#".repeat(level));
        self.out.def(def).name = title.into();
        let named = self.out.shared(Expr::Def(def));
        self.out.interface.exports.push(&slug, Space::ANY, named);
        self.open.push((level, def));
        self.out.owner = Some(def);
    }

    fn inline(&mut self, node: Node) {
        let text = node.text();
        if let Some(def) = self
            .out
            .owner
            .filter(|_| node.parent().is("paragraph") && node.parent().parent().is("section"))
            && self.out.def(def).doc.is_empty()
        {
            self.out.def(def).doc = comments::first_paragraph(text.lines());
        }
        if !text.contains(['[', '`']) {
            return;
        }
        let tree = INLINES.parse(text, text.as_bytes());
        for span in tree.root().descendants() {
            let line = node.line() + span.line() - 1;
            let label = |kind| {
                span.child(kind).and_then(|label| {
                    self.labels
                        .get(&format!(
                            "[{}]",
                            label.text().trim_matches(['[', ']']).to_lowercase()
                        ))
                        .copied()
                })
            };
            match span.kind() {
                "inline_link" => self.link(span.child("link_destination").map(Node::text), line),
                "full_reference_link" => self.link(label("link_label"), line),
                "shortcut_link" | "collapsed_reference_link" => self.link(label("link_text"), line),
                "code_span" => self.mention(span.text().trim_matches(['`', ' ']), line),
                _ => {}
            }
        }
    }

    fn link(&mut self, destination: Option<&str>, line: u32) {
        let Some(destination) =
            destination.filter(|url| !url.contains(':') && !url.starts_with("//"))
        else {
            return;
        };
        let destination =
            percent_encoding::percent_decode_str(destination.trim_matches(['<', '>']))
                .decode_utf8_lossy();
        let (path, anchor) = destination.split_once('#').unwrap_or((&destination, ""));
        if !path.is_empty() {
            let file = self.out.import(path.split('?').next().unwrap_or(path));
            let section = self.out.member(file, anchor, Space::ANY);
            let target = self.out.add(Expr::FirstFound(vec![section, file]));
            self.out.site(
                EdgeKind::Documents,
                target,
                sliver_model::Span::implied(line),
            );
        }
    }

    fn mention(&mut self, code: &str, line: u32) {
        let name = code
            .split_once('(')
            .filter(|_| code.ends_with(')'))
            .map_or(code, |(name, _)| name)
            .replace("::", ".")
            .replace('#', ".");
        let expr = if code.contains('/') && !code.contains([' ', ':']) {
            self.out.import(code)
        } else if name.len() > 2
            && name.starts_with(|c: char| !c.is_numeric() && c != '.')
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_$.".contains(c))
        {
            self.out.shared(Expr::Global(name.into(), Space::ANY))
        } else {
            return;
        };
        self.out
            .site(EdgeKind::Documents, expr, sliver_model::Span::implied(line));
    }
}
