//! What a comment claims of its line, and whether that is so.

use sliver_model::{Def, EdgeKind, Expr, ExprId, Resolution, Site, Unresolved};
use sliver_resolve::Outcome;

use crate::{
    wiring::Wired,
    world::{File, MemoryWorld},
};

const COMMENT_MARKS: [&str; 4] = [" // ", " # ", "<!-- ", " -- "];
const TOPICS: [&str; 11] = [
    "symbol",
    "test",
    "attributes",
    "params",
    "literals",
    "possible",
    "external",
    "mention",
    "explained",
    "route",
    "wired",
];

/// `calls: a.ts#open, b.ts#shut`
pub struct Claim<'t> {
    topic: &'t str,
    entries: Vec<&'t str>,
    /// The line up to its comment.
    code: &'t str,
}

impl<'t> Claim<'t> {
    pub fn all_in(line: &'t str) -> Vec<Self> {
        let Some((code, comment)) = COMMENT_MARKS.iter().find_map(|mark| line.rsplit_once(mark))
        else {
            return Vec::new();
        };
        let mut claims = Vec::new();
        for claim in comment.trim_end_matches(" -->").split("; ") {
            if let Some((topic, listed)) = claim.split_once(": ")
                && (TOPICS.contains(&topic) || EdgeKind::from_label(topic).is_some())
            {
                let entries = listed
                    .split(", ")
                    .filter(|entry| *entry != "none")
                    .collect();
                claims.push(Self {
                    topic,
                    entries,
                    code,
                });
            }
        }
        claims
    }
}

/// All that was found in one file.
pub struct Observed<'w> {
    world: &'w MemoryWorld,
    wired: &'w Wired<'w>,
    file: &'w File,
    resolution: Resolution,
    outcomes: Vec<Outcome>,
}

impl<'w> Observed<'w> {
    pub fn in_file(world: &'w MemoryWorld, wired: &'w Wired<'w>, file: &'w File) -> Self {
        Self {
            world,
            wired,
            file,
            resolution: sliver_resolve::resolve(world, &world.modules, &file.unit),
            outcomes: sliver_resolve::outcomes(world, &world.modules, &file.unit),
        }
    }

    pub fn check(&self, line: u32, claim: &Claim) -> Result<(), String> {
        let mut found = match claim.topic {
            "symbol" => self
                .defs_on(line)
                .map(|def| format!("{} {}", def.kind, def.qualified))
                .collect(),
            "test" => self
                .defs_on(line)
                .filter(|def| def.is_test)
                .map(|def| def.qualified.to_string())
                .collect(),
            "attributes" => self
                .defs_on(line)
                .flat_map(|def| &def.attributes)
                .map(|attribute| attribute.name.to_string())
                .collect(),
            "route" => self.wired.routes(self.file.unit.id, line),
            "wired" => self.wired.targets(self.file.unit.id, line, &claim.entries),
            "params" => self.params(line),
            "literals" => self.literals(line),
            "possible" => self.possible(line),
            "external" => self.external_calls(line),
            "mention" | "explained" => self.words(line, claim),
            kind => self.edges(line, kind, claim),
        };
        let mut expected = claim.entries.clone();
        if claim.topic != "params" {
            expected.sort_unstable();
            expected.dedup();
            found.sort_unstable();
            found.dedup();
        }
        if found == expected {
            return Ok(());
        }
        Err(format!(
            "{}: expected {expected:?}, found {found:?}",
            claim.topic
        ))
    }

    /// A definition is on the line where it starts, and on that of its name.
    fn defs_on(&self, line: u32) -> impl Iterator<Item = &Def> {
        let defs = self.file.unit.interface.defs.iter();
        defs.filter(move |def| def.lines.first == line || def.name_span.line == line)
    }

    fn calls_on(&self, line: u32) -> impl Iterator<Item = (&Site, &Outcome)> {
        let sites = self.file.unit.bodies.sites.iter().zip(&self.outcomes);
        sites.filter(move |(site, _)| site.span.line == line && site.kind == EdgeKind::Calls)
    }

    /// An edge's confidence is given where the claim gives one for that target.
    fn edges(&self, line: u32, kind: &str, claim: &Claim) -> Vec<String> {
        let mut found = Vec::new();
        for edge in self
            .resolution
            .edges
            .iter()
            .filter(|edge| edge.line == line && edge.kind.label() == kind)
        {
            let target = self.world.public_id(edge.to);
            if claim
                .entries
                .iter()
                .any(|entry| entry.starts_with(&format!("{target} at ")))
            {
                found.push(format!("{target} at {}", edge.confidence));
            } else {
                found.push(target);
            }
        }
        found
    }

    fn possible(&self, line: u32) -> Vec<String> {
        let sites = self
            .resolution
            .unresolved
            .iter()
            .filter(|site| site.line == line);
        sites
            .filter(|site| matches!(site.outcome, Unresolved::Unknown(_)))
            .map(|site| site.name.to_string())
            .collect()
    }

    fn external_calls(&self, line: u32) -> Vec<String> {
        let calls = self
            .calls_on(line)
            .filter(|(_, outcome)| matches!(outcome, Outcome::External { .. }));
        let written = calls
            .map(|(site, _)| &self.file.text[site.span.start as usize..site.span.end() as usize]);
        written
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect()
    }

    fn params(&self, line: u32) -> Vec<String> {
        let mut found = Vec::new();
        for def in self.defs_on(line) {
            let Expr::Function(signature) = self.file.unit.expr(def.value) else {
                continue;
            };
            for (index, param) in signature.params.iter().enumerate() {
                let name = if param.name.is_empty() {
                    "_"
                } else {
                    &param.name
                };
                found.push(
                    if signature.is_variadic && index + 1 == signature.params.len() {
                        format!("...{name}")
                    } else if param.is_optional {
                        format!("{name}?")
                    } else {
                        name.to_owned()
                    },
                );
            }
        }
        found
    }

    /// Those in the arguments of the line's calls and attributes, and in its definitions' values.
    fn literals(&self, line: u32) -> Vec<String> {
        let mut values = Vec::new();
        for (site, _) in self.calls_on(line) {
            if let Expr::Call { args, .. } | Expr::New { args, .. } = self.file.unit.expr(site.expr)
            {
                values.extend(args);
            }
        }
        for def in self.defs_on(line) {
            values.push(def.value);
            values.extend(def.attributes.iter().flat_map(|attribute| &attribute.args));
        }
        values
            .into_iter()
            .filter_map(|value| self.literal(value))
            .collect()
    }

    fn literal(&self, id: ExprId) -> Option<String> {
        match self.file.unit.expr(id) {
            Expr::Literal(text, _) => Some(text.to_string()),
            Expr::Labelled(_, inner) | Expr::Inferred(inner) | Expr::Typed { value: inner, .. } => {
                self.literal(*inner)
            }
            _ => None,
        }
    }

    /// The claimed words of which the claim is true. A word is a mention if any occurrence of it on
    /// the line is unexplained.
    fn words(&self, line: u32, claim: &Claim) -> Vec<String> {
        let earlier_lines = self.file.text.split_inclusive('\n').take(line as usize - 1);
        let line_start: usize = earlier_lines.map(str::len).sum();
        let mut found = Vec::new();
        for word in &claim.entries {
            let starts = whole_word_starts(claim.code, word);
            let is_explained = |start: &usize| {
                self.file
                    .explained_words
                    .contains(&((line_start + start) as u32))
            };
            if !starts.is_empty() && starts.iter().all(is_explained) == (claim.topic == "explained")
            {
                found.push((*word).to_owned());
            }
        }
        found
    }
}

fn whole_word_starts(text: &str, word: &str) -> Vec<usize> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let starts = text.match_indices(word).map(|(start, _)| start);
    starts
        .filter(|&start| {
            !text[..start].ends_with(is_letter)
                && !text[start + word.len()..].starts_with(is_letter)
        })
        .collect()
}
