//! The list of unused symbols, and the counts of those that stand apart from it.

use std::collections::BTreeMap;

use sliver_graph::{Exemption, Graph, UnusedSymbol};
use sliver_model::Result;

use super::{
    list_query::ListQuery,
    lists::{self, Row},
    renderer::{Render, Renderer},
};
use crate::wording::{counted, end_of, some_of};

const TITLE_CHARS: usize = 80;
const UNSEEN_NAMED: usize = 2;
/// The closing lines give way if they would leave less room than this for the list.
const LEAST_LIST_TOKENS: usize = 40;

/// The symbols that stand apart for one reason.
struct Group {
    exemption: Exemption,
    /// What `is:` opens it by.
    label: &'static str,
    explanation: &'static str,
}

const GROUPS: &[Group] = &[
    Group {
        exemption: Exemption::Public,
        label: "public",
        explanation: "other projects can import these",
    },
    Group {
        exemption: Exemption::Entry,
        label: "entry",
        explanation: "a runtime or a tool may load these by name or place",
    },
    Group {
        exemption: Exemption::Handler,
        label: "handler",
        explanation: "routes run these",
    },
    Group {
        exemption: Exemption::Override,
        label: "override",
        explanation: "these may be called through a base type or an interface",
    },
    Group {
        exemption: Exemption::Decorated,
        label: "decorated",
        explanation: "a decorator or an attribute may register these",
    },
    Group {
        exemption: Exemption::Implicit,
        label: "implicit",
        explanation: "the language, a library or a lookup may reach these unnamed",
    },
    Group {
        exemption: Exemption::Imported,
        label: "imported",
        explanation: "these are imported or re-exported",
    },
    Group {
        exemption: Exemption::Computed,
        label: "computed",
        explanation: "their values come from calls, which may have effects",
    },
    Group {
        exemption: Exemption::Field,
        label: "field",
        explanation: "data may fill these, or a serializer read them",
    },
    Group {
        exemption: Exemption::Test,
        label: "test",
        explanation: "these are tests and their helpers",
    },
    Group {
        exemption: Exemption::Peripheral,
        label: "peripheral",
        explanation: "these are in examples, or in vendored or generated code",
    },
    Group {
        exemption: Exemption::Untyped,
        label: "untyped",
        explanation: "their languages are indexed by name only",
    },
];

pub struct UnusedList {
    /// In the order of files and lines.
    listed: Vec<UnusedSymbol>,
    /// What is listed in place of the unused symbols.
    opened: Option<&'static Group>,
    apart: BTreeMap<Exemption, usize>,
    /// The paths of the skipped files that could hold uses.
    unseen: Vec<String>,
    is_filtered: bool,
}

impl UnusedList {
    /// Those declared under `folder` whose path, kind and name hold every word of `query`.
    pub fn find(graph: &Graph, folder: &str, query: Option<&str>) -> Result<Self> {
        let labels: Vec<_> = GROUPS.iter().map(|group| group.label).collect();
        let query = ListQuery::parse(query, &labels)?;
        let unused = graph.unused(folder)?;
        let mut list = Self {
            listed: Vec::new(),
            opened: query.part.map(|position| &GROUPS[position]),
            apart: BTreeMap::new(),
            unseen: Vec::new(),
            is_filtered: !folder.is_empty() || query.has_words(),
        };
        for entry in unused.symbols {
            let symbol = &entry.symbol;
            if !query.matches(&format!("{} {}", symbol.public_id(), symbol.kind)) {
                continue;
            }
            if entry.exemption == list.opened.map(|group| group.exemption) {
                list.listed.push(entry);
            } else if let (Some(exemption), None) = (entry.exemption, list.opened) {
                *list.apart.entry(exemption).or_default() += 1;
            }
        }
        if !list.listed.is_empty() {
            for id in unused.unseen {
                list.unseen.push(graph.file(id)?.path.to_string());
            }
        }
        Ok(list)
    }

    fn heading(&self) -> String {
        let symbols = counted(self.listed.len(), "symbol");
        match self.opened {
            Some(group) => format!("{symbols} with no use, but {}", group.explanation),
            None if !self.listed.is_empty() => {
                format!("{symbols} with no use, possible use or mention")
            }
            None if self.is_filtered => "No unused symbol matches.".to_owned(),
            None => "No unused symbols.".to_owned(),
        }
    }

    fn closing(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.unseen.is_empty() {
            let files = some_of(&self.unseen, UNSEEN_NAMED);
            lines.push(format!("not searched for uses: {files}"));
        }
        let mut counts = Vec::new();
        let mut example = None;
        for group in GROUPS {
            if let Some(count) = self.apart.get(&group.exemption) {
                counts.push(format!("{} {count}", group.label));
                example.get_or_insert(group.label);
            }
        }
        if let Some(first) = example {
            lines.push(format!(
                "no use seen, but may be needed: {}; query=is:{first} lists one kind",
                counts.join(", ")
            ));
        }
        lines
    }
}

impl Render for UnusedList {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        out.writer.note(&self.heading());
        let closing = self.closing();
        let prices = closing.iter().filter_map(|line| out.writer.price(line));
        let room = out.writer.room().saturating_sub(prices.sum());
        out.within(room.max(LEAST_LIST_TOKENS), |out| {
            let mut last_path = None;
            lists::write(out, &self.listed, out.offset, usize::MAX, |_, entry| {
                let mut text = row(entry);
                let path = &entry.symbol.path;
                if last_path.as_ref() != Some(path) {
                    text = format!("{path}\n{text}");
                    last_path = Some(path.clone());
                }
                Ok(Row::of(&entry.symbol, text))
            })
        })?;
        for line in closing {
            out.writer.note(&line);
        }
        Ok(())
    }
}

/// `  12-30 function parse`, where the lines take in its comment.
fn row(entry: &UnusedSymbol) -> String {
    let symbol = &entry.symbol;
    let title = end_of(symbol.title(), TITLE_CHARS);
    let mut row = format!("  {} {} {title}", symbol.with_comment(), symbol.kind);
    if let Some(line) = entry.export_line
        && !symbol.lines.contains(line)
    {
        row = format!("{row} (exported at {line})");
    }
    if entry.shares_line {
        row.push_str(" (shares its line)");
    }
    row
}
