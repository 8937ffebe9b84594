//! Makes the headings of a document into symbols, each of which spans its section.

use rustc_hash::FxHashMap;
use sliver_model::{DefId, Expr, Kind, Lines, Space, Span};
use sliver_syntax::Builder;

pub struct Heading<'a> {
    /// From 1.
    pub level: usize,
    pub line: u32,
    /// Without its markup.
    pub title: &'a str,
    /// The title as a slice of the file's text.
    pub written: &'a str,
}

pub struct Sections<'t> {
    /// Outermost first.
    open_sections: Vec<Section>,
    anchor_counts: FxHashMap<String, u32>,
    lines: Vec<&'t str>,
}

struct Section {
    level: usize,
    heading: DefId,
}

impl<'t> Sections<'t> {
    pub fn of(text: &'t str) -> Self {
        Self {
            open_sections: Vec::new(),
            anchor_counts: FxHashMap::default(),
            lines: text.lines().collect(),
        }
    }

    /// Starts a section, and makes its heading the owner of what follows.
    pub fn open(&mut self, out: &mut Builder, heading: Heading) {
        let Heading {
            level,
            line,
            title,
            written,
        } = heading;
        let anchor = self.unique_anchor(title);
        self.close_sections(out, level, line - 1);
        out.owner = self.open_sections.last().map(|section| section.heading);

        let lines = Lines::new(line, line);
        let heading = out.define_at(Some(""), &anchor, Kind::Heading, Space::ANY, lines);
        let name_span = out.span_of(written).unwrap_or(Span::implied(line));
        let def = out.def(heading);
        def.signature = format!("{} {title}", "#".repeat(level));
        def.name = title.into();
        def.name_span = name_span;

        let value = out.shared(Expr::Def(heading));
        out.interface.exports.push(&anchor, Space::ANY, value);
        self.open_sections.push(Section { level, heading });
        out.owner = Some(heading);
    }

    pub fn close_all(&mut self, out: &mut Builder) {
        self.close_sections(out, 0, self.lines.len() as u32);
    }

    /// Follows GitHub's rule for anchors.
    fn unique_anchor(&mut self, title: &str) -> String {
        let mut anchor = title.to_lowercase().replace(' ', "-");
        anchor.retain(|c| c.is_alphanumeric() || "-_".contains(c));
        let count = self.anchor_counts.entry(anchor.clone()).or_default();
        let earlier = *count;
        *count += 1;
        match earlier {
            0 => anchor,
            _ => format!("{anchor}-{earlier}"),
        }
    }

    /// Ends the sections of `level` and deeper at the last line up to `last` that is not blank.
    fn close_sections(&mut self, out: &mut Builder, level: usize, mut last: u32) {
        while last > 1 && self.is_blank(last) {
            last -= 1;
        }
        while let Some(section) = self.open_sections.pop_if(|section| section.level >= level) {
            let lines = &mut out.def(section.heading).lines;
            lines.last = last.max(lines.first);
        }
    }

    fn is_blank(&self, line: u32) -> bool {
        let text = self.lines.get(line as usize - 1);
        text.is_none_or(|text| text.trim().is_empty())
    }
}
