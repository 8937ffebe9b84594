//! What follows the sure sites in a list of uses: imports, possible uses, and the closing lines.

use rustc_hash::FxHashSet;
use sliver_graph::{UseList, UseSite};
use sliver_model::{Result, Role, Symbol};

use super::{closing, renderer::Renderer, sites::SiteList};
use crate::wording::{counted, first_of};

/// This few imports are all named. Of more, only those are that the other lists do not lead to.
const FEW_IMPORTS: usize = 3;
const MAX_IMPORTS_NAMED: usize = 8;
/// When the possible uses do not all fit a default reply, the likeliest get this many tokens.
const LIKELIEST_TOKENS: usize = 300;
/// This few unlikely sites are listed at once. More are left to an offset.
pub const FEW_UNLIKELY: usize = 5;
pub const UNLIKELY_TITLE: &str = "same name, probably unrelated";

/// The lists of sites in a reply about one symbol.
pub struct UseSections<'a> {
    uses: &'a UseList,
    sure: Vec<SiteList<'a>>,
    possible: SiteList<'a>,
    imports: SiteList<'a>,
    unlikely: SiteList<'a>,
    /// The list of a namesake that the reply has just given.
    previous: Option<&'a UseList>,
}

impl<'a> UseSections<'a> {
    /// `sure` are the lists that the tool makes of the sure sites, and writes itself.
    pub fn new(symbol: &Symbol, uses: &'a UseList, sure: &[SiteList<'a>]) -> Self {
        let title = if symbol.kind.is_callable() {
            "possible callers"
        } else {
            "possible uses"
        };
        let start = sure.last().map_or(0, |last| last.end());
        let possible = SiteList {
            title,
            sites: &uses.remainder.possible,
            start,
        };
        let imports = possible.next("imports", &uses.sure.imports);
        let unlikely = SiteList {
            title: UNLIKELY_TITLE,
            sites: &uses.remainder.unlikely,
            // An offset of 0 asks for the first reply, which may not show these.
            start: imports.end().max(1),
        };
        Self {
            uses,
            sure: sure.to_vec(),
            possible,
            imports,
            unlikely,
            previous: None,
        }
    }

    /// Namesakes share their mentions and often their possible uses, which are then not repeated.
    pub fn after(self, previous: Option<&'a UseList>) -> Self {
        Self { previous, ..self }
    }

    /// The offset that follows the last of its lists.
    pub fn end(&self) -> usize {
        self.unlikely.end()
    }

    /// Goes on with the list that the reply's offset falls in.
    pub fn write_page(&self, out: &mut Renderer) -> Result<()> {
        let offset = out.offset;
        let mut lists = self
            .sure
            .iter()
            .chain([&self.possible, &self.imports, &self.unlikely]);
        let Some(list) = lists.find(|list| offset < list.end()) else {
            let total = self.imports.end() + self.unlikely.sites.len();
            out.writer
                .note(&format!("nothing at offset {offset}: the list has {total}"));
            return Ok(());
        };
        list.write_from(out, offset - list.start)
    }

    /// Writes all that follows the sure sites. The closing lines take their room first.
    pub fn write_rest(&self, out: &mut Renderer) -> Result<()> {
        let closing = self.closing_lines(out)?;
        let pointer = self.pointer_to_unlikely(out)?;
        let reserved: usize = closing
            .iter()
            .chain(&pointer)
            .filter_map(|line| out.writer.price(line))
            .sum();
        let mut is_unlikely_listed = false;
        out.within(out.writer.room().saturating_sub(reserved), |out| {
            out.within(out.writer.room() / 3, |out| self.write_imports(out))?;
            self.write_possible(out)?;
            if self.unlikely.sites.len() <= FEW_UNLIKELY {
                is_unlikely_listed = self.unlikely.write_whole(out)?;
            }
            Ok(())
        })?;
        if !is_unlikely_listed && let Some(pointer) = &pointer {
            out.writer.note(pointer);
        }
        for line in &closing {
            out.writer.note(line);
        }
        Ok(())
    }

    fn closing_lines(&self, out: &Renderer) -> Result<Vec<String>> {
        let mentions = &self.uses.remainder.mentions;
        if self
            .previous
            .is_some_and(|uses| uses.remainder.mentions == *mentions)
        {
            return closing::lines_after_namesake(out, self.uses);
        }
        closing::lines(out, self.uses, closing::mentions_named(out))
    }

    fn are_possible_listed_above(&self) -> bool {
        let places = |sites: &[UseSite]| -> FxHashSet<_> {
            sites.iter().map(|site| (site.file, site.line)).collect()
        };
        let own = places(self.possible.sites);
        !own.is_empty()
            && self
                .previous
                .is_some_and(|uses| places(&uses.remainder.possible) == own)
    }

    /// `same name, probably unrelated (25): offset=7`
    fn pointer_to_unlikely(&self, out: &Renderer) -> Result<Option<String>> {
        let SiteList {
            title,
            sites,
            start,
        } = self.unlikely;
        if sites.is_empty() {
            return Ok(None);
        }
        // Product code comes first, so a list that starts in a test has none.
        let place = if out.graph.role(sites[0].from)? >= Role::Test {
            ", all in tests"
        } else {
            ""
        };
        Ok(Some(format!(
            "{title} ({}){place}: offset={start}",
            sites.len()
        )))
    }

    /// They are ranked, so the first few with their text say more than counts of them all would.
    fn write_possible(&self, out: &mut Renderer) -> Result<()> {
        if self.are_possible_listed_above() {
            let SiteList { title, sites, .. } = self.possible;
            out.writer
                .note(&format!("{title} ({}): as above", sites.len()));
            return Ok(());
        }
        if self.possible.write_whole(out)? {
            return Ok(());
        }
        let tokens = if out.is_budget_given {
            out.writer.room()
        } else {
            LIKELIEST_TOKENS
        };
        out.within(tokens, |out| self.possible.write_from(out, 0))
    }

    /// One line: `imports (17): src/index.ts:3 +16: offset=29`.
    fn write_imports(&self, out: &mut Renderer) -> Result<()> {
        let imports = self.imports.sites;
        if imports.is_empty() {
            return Ok(());
        }
        let mut named = imports.to_vec();
        if imports.len() > FEW_IMPORTS && !out.is_budget_given {
            named = self.imports_in_other_files();
            named.truncate(MAX_IMPORTS_NAMED);
        }
        while !named.is_empty() {
            if out.writer.push(&self.imports_line(out, &named)?) {
                return Ok(());
            }
            named.truncate(named.len() / 2);
        }
        out.writer.note(&self.imports_line(out, &[])?);
        Ok(())
    }

    /// Those in files with no other sure use, such as re-exports.
    fn imports_in_other_files(&self) -> Vec<UseSite> {
        let listed: FxHashSet<_> = self.uses.sure.sites.iter().map(|site| site.file).collect();
        let imports = self.imports.sites.iter();
        imports
            .filter(|site| !listed.contains(&site.file))
            .copied()
            .collect()
    }

    fn imports_line(&self, out: &Renderer, named: &[UseSite]) -> Result<String> {
        let total = self.imports.sites.len();
        let title = match self.imports.sites.first() {
            Some(site) if out.graph.declares_in_place_of_importing(site.file)? => "declarations",
            _ => "imports",
        };
        let mut places = Vec::new();
        for site in named {
            places.push(format!("{}:{}", out.graph.file(site.file)?.path, site.line));
        }
        let rest = match self.imports.start {
            0 => "raise budget".to_owned(),
            start => format!("offset={start}"),
        };
        Ok(match places.len() {
            0 if self.imports_in_other_files().is_empty() && !out.is_budget_given => {
                format!("{title} ({total}): all in the files above")
            }
            0 => {
                let files = self.imports.sites.chunk_by(|a, b| a.file == b.file);
                let files = counted(files.count(), "file");
                format!("{title} ({total}): in {files}; for the lines, {rest}")
            }
            count if count == total => format!("{title} ({total}): {}", places.join(", ")),
            count if count == self.imports_in_other_files().len() && !out.is_budget_given => {
                format!(
                    "{title} ({total}): {} in the files above",
                    first_of(&places, total)
                )
            }
            _ => format!("{title} ({total}): {}: {rest}", first_of(&places, total)),
        })
    }
}

/// The tokens for one of a reply's lists. A default reply is sized to the question, and gives it
/// `usual`. A budget that was asked for is there to be used, but must leave some for the next list.
pub fn allowance(out: &Renderer, usual: usize) -> usize {
    if out.is_budget_given {
        out.writer.room() * 2 / 3
    } else {
        usual
    }
}
