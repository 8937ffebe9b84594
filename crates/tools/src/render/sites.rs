//! A list of sites, grouped by file. It sheds their text, and then their lines, before it sheds a
//! file.

use sliver_graph::{Graph, UseSite};
use sliver_model::{Result, Role, estimated_tokens, shorten};

use super::{renderer::Renderer, routes};
use crate::wording::{counted, end_of};

/// With more sites than this their text is left out, unless a budget was asked for.
const MAX_SITES_WITH_TEXT: usize = 30;
/// What a site costs at the least, so that a form that cannot fit is not even tried.
const MIN_TOKENS_WITH_TEXT: usize = 12;
const MIN_TOKENS_WITHOUT_TEXT: usize = 4;
/// Among counts per file, a file with this few sites is given with its lines, for about the same.
const MAX_SITES_NOT_COUNTED: usize = 2;
/// Who asks for callers mostly means the product's, so more tests than this are only counted.
const MAX_TESTS_NOT_COUNTED: usize = 5;
const TEXT_CHARS: usize = 80;
const TITLE_CHARS: usize = 60;

#[derive(Clone, Copy)]
pub struct SiteList<'a> {
    pub title: &'static str,
    pub sites: &'a [UseSite],
    /// The `offset` that leads to its first site. The lists of one reply are numbered through.
    pub start: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// The line, the enclosing symbol and the text.
    Text,
    /// The line and the enclosing symbol.
    Name,
}

impl<'a> SiteList<'a> {
    pub fn first(title: &'static str, sites: &'a [UseSite]) -> Self {
        Self {
            title,
            sites,
            start: 0,
        }
    }

    /// The list whose offsets follow this one's.
    pub fn next(self, title: &'static str, sites: &'a [UseSite]) -> Self {
        Self {
            title,
            sites,
            start: self.end(),
        }
    }

    pub fn end(self) -> usize {
        self.start + self.sites.len()
    }

    /// Writes every site if there is room, and else counts per file.
    pub fn write(self, out: &mut Renderer) -> Result<()> {
        if !self.write_whole(out)? {
            self.write_counts(out)?;
        }
        Ok(())
    }

    /// Writes every site, with its text if that fits, or else nothing. Gives whether it did.
    pub fn write_whole(self, out: &mut Renderer) -> Result<bool> {
        let count = self.sites.len();
        if count == 0 {
            return Ok(true);
        }
        let room = out.writer.room();
        let is_text_wanted =
            out.may_show_source && (out.is_budget_given || count <= MAX_SITES_WITH_TEXT);
        if is_text_wanted
            && count * MIN_TOKENS_WITH_TEXT <= room
            && self.try_whole(out, Detail::Text)?
        {
            return Ok(true);
        }
        Ok(count * MIN_TOKENS_WITHOUT_TEXT <= room && self.try_whole(out, Detail::Name)?)
    }

    /// Writes every site with its text, however many they are, or else nothing. Gives whether it
    /// did.
    pub fn write_with_text(self, out: &mut Renderer) -> Result<bool> {
        let may_fit = self.sites.len() * MIN_TOKENS_WITH_TEXT <= out.writer.room();
        if self.sites.is_empty() || !may_fit || !out.may_show_source {
            return Ok(false);
        }
        self.try_whole(out, Detail::Text)
    }

    /// Writes the product's sites with their text and the tests' as counts per file, if there are
    /// many of the latter and all of that fits. Gives whether it did.
    pub fn write_counting_tests(self, out: &mut Renderer) -> Result<bool> {
        let mut in_product = 0;
        for site in self.sites {
            if out.graph.role(site.from)? >= Role::Test {
                break;
            }
            in_product += 1;
        }
        let (product, tests) = self.sites.split_at(in_product);
        let may_fit = product.len() * MIN_TOKENS_WITH_TEXT <= out.writer.room();
        if tests.len() <= MAX_TESTS_NOT_COUNTED || !may_fit || !out.may_show_source {
            return Ok(false);
        }
        let offset = self.start + product.len();
        let mut rows = vec![format!(
            "{}; the tests' lines are at offset={offset}",
            self.heading()
        )];
        for group in by_file(product) {
            rows.push(file_rows(out.graph, group, Detail::Text)?);
        }
        for group in by_file(tests) {
            rows.push(count_row(out.graph, group)?);
        }
        // With no product code before them there is no offset to give.
        Ok(offset > 0 && out.writer.push(&rows.join("\n")))
    }

    fn try_whole(self, out: &mut Renderer, detail: Detail) -> Result<bool> {
        let mut rows = vec![self.heading()];
        for group in by_file(self.sites) {
            rows.push(file_rows(out.graph, group, detail)?);
        }
        let text = rows.join("\n");
        // Counting tokens is slow, and the estimate is never off by half.
        Ok(estimated_tokens(text.len()) < 2 * out.writer.room() && out.writer.push(&text))
    }

    /// Writes the sites after the first `skipped` until the room runs out, and says how to go on.
    pub fn write_from(self, out: &mut Renderer, skipped: usize) -> Result<()> {
        out.writer.note(&self.heading());
        let detail = if out.may_show_source {
            Detail::Text
        } else {
            Detail::Name
        };
        let mut next = skipped;
        for group in by_file(&self.sites[skipped..]) {
            let written = write_most_of(out, group, detail)?;
            next += written;
            if written < group.len() {
                let rest = format!("{} more", self.sites.len() - next);
                self.write_continuation(out, &rest, next);
                break;
            }
        }
        Ok(())
    }

    fn write_counts(self, out: &mut Renderer) -> Result<()> {
        let groups: Vec<_> = by_file(self.sites).collect();
        let files = counted(groups.len(), "file");
        out.writer.note(&format!(
            "{} ({}) in {files}{}; a larger budget gives the lines",
            self.title,
            self.sites.len(),
            sole_mark(self.sites)
        ));
        let mut next = 0;
        for (index, group) in groups.iter().enumerate() {
            let row = if group.len() <= MAX_SITES_NOT_COUNTED {
                file_rows(out.graph, group, Detail::Name)?
            } else {
                count_row(out.graph, group)?
            };
            if !out.writer.push(&row) {
                self.write_continuation(out, &counted(groups.len() - index, "more file"), next);
                break;
            }
            next += group.len();
        }
        Ok(())
    }

    fn write_continuation(self, out: &mut Renderer, rest: &str, next: usize) {
        let offset = self.start + next;
        if offset == out.offset {
            out.writer.note(&format!("  … {rest}: raise budget"));
        } else {
            out.writer.note(&format!("  … {rest}: offset={offset}"));
        }
    }

    fn heading(self) -> String {
        format!(
            "{} ({}){}",
            self.title,
            self.sites.len(),
            sole_mark(self.sites)
        )
    }
}

/// Marks the possible uses that can mean no other definition, which come first in their list.
pub fn sole_mark(sites: &[UseSite]) -> String {
    const MARK: &str = "it is the only definition in reach";
    match sites
        .iter()
        .take_while(|site| site.has_no_other_meaning)
        .count()
    {
        0 => String::new(),
        count if count == sites.len() => format!("; {MARK}"),
        1 => format!("; for the first, {MARK}"),
        count => format!("; for the first {count}, {MARK}"),
    }
}

/// The sites of one file, each with its line of source.
pub fn row_with_text(graph: &Graph, sites: &[UseSite]) -> Result<String> {
    file_rows(graph, sites, Detail::Text)
}

/// The sites of one file, on one row.
pub fn row_with_names(graph: &Graph, sites: &[UseSite]) -> Result<String> {
    file_rows(graph, sites, Detail::Name)
}

/// The sites of one file, as their number.
fn count_row(graph: &Graph, sites: &[UseSite]) -> Result<String> {
    Ok(format!(
        "  {} ×{}",
        graph.file(sites[0].file)?.path,
        sites.len()
    ))
}

pub fn by_file(sites: &[UseSite]) -> impl Iterator<Item = &[UseSite]> {
    sites.chunk_by(|a, b| a.file == b.file)
}

/// Writes as many of one file's sites as fit, and gives their number.
fn write_most_of(out: &mut Renderer, group: &[UseSite], detail: Detail) -> Result<usize> {
    let mut count = group.len().min(out.writer.room() / MIN_TOKENS_WITH_TEXT);
    while count > 0
        && !out
            .writer
            .push(&file_rows(out.graph, &group[..count], detail)?)
    {
        count = count * 3 / 4;
    }
    Ok(count)
}

/// Sites of one file: on one row, or with their text on a row each below the path.
fn file_rows(graph: &Graph, sites: &[UseSite], detail: Detail) -> Result<String> {
    let file = graph.file(sites[0].file)?;
    let mut rows = Vec::new();
    for site in sites {
        let mut row = line_and_user(graph, site)?;
        if detail == Detail::Text {
            let source = graph.source(file.id)?;
            let text = source
                .line(site.line)
                .trim()
                .trim_end_matches([';', '{', ' ']);
            row = format!("{row}: {}", shorten(text, TEXT_CHARS));
        }
        rows.push(row);
    }
    if detail == Detail::Text && rows.len() > 1 {
        return Ok(format!("  {}\n   {}", file.path, rows.join("\n   ")));
    }
    Ok(format!("  {}:{}", file.path, rows.join(", ")))
}

/// `14 AuthService.login (via Service.login)`. A site outside any symbol is just its line.
fn line_and_user(graph: &Graph, site: &UseSite) -> Result<String> {
    let mut text = site.line.to_string();
    if !site.from.is_file() {
        let user = graph.symbol(site.from)?;
        text = format!("{text} {}", end_of(user.title(), TITLE_CHARS));
    }
    if let Some(member) = site.via {
        let member = graph.symbol(member)?;
        text = format!("{text} (via {})", end_of(member.title(), TITLE_CHARS));
    }
    Ok(text + &routes::via(graph.rule_at(site)?))
}

/// Sites for a list on one line: `src/auth.ts:14 AuthService.login`. Those after a file's first
/// have no path.
pub fn places(graph: &Graph, sites: &[UseSite]) -> Result<Vec<String>> {
    let mut places = Vec::new();
    for group in by_file(sites) {
        let path = &graph.file(group[0].file)?.path;
        places.push(format!("{path}:{}", line_and_user(graph, &group[0])?));
        for site in &group[1..] {
            places.push(line_and_user(graph, site)?);
        }
    }
    Ok(places)
}
