//! The lines that a search found: as many as fit with their text, and the rest by file.
//!
//! [`rows`] words the hits that are shown, with their [`context`], and [`tally`] those that are
//! not. This file chooses where the one ends and the other begins.

mod context;
pub mod rows;
pub mod tally;

pub use context::Context;
use rustc_hash::FxHashMap;
use sliver_model::Result;
use sliver_retrieval::{Hit, Hits};

use super::renderer::Renderer;
use crate::{tokens::count_tokens, wording::some_of};

/// What a search may take of the default budget if it is going to be cut anyway. A broad search is
/// usually followed by a narrower one, and not by its next page.
pub const MODEST_TOKENS: usize = 1200;
/// The hits that are not shown are tallied in at most this part of the room.
pub const TALLY_DIVISOR: usize = 5;
/// What a hit costs at the least, so that a page that cannot fit is not even tried.
const MIN_HIT_TOKENS: usize = 2;
const SKIPPED_FILES_NAMED: usize = 3;

/// The page of `hits` that starts at the call's offset.
pub struct HitList<'a> {
    pub hits: &'a [Hit],
    /// How many lines are shown before and after each hit.
    pub context: u32,
    /// The most hits on a page.
    pub limit: usize,
}

/// How many hits are shown, and what the tally of the others may take.
#[derive(Clone, Copy)]
struct Page {
    count: usize,
    tally_tokens: usize,
}

impl<'a> HitList<'a> {
    /// Writes the page and how to go on, and gives the hits that it shows.
    pub fn write(&self, out: &mut Renderer) -> Result<&'a [Hit]> {
        let Some(hits) = from_offset(out, self.hits) else {
            return Ok(&[]);
        };
        let page = self.choose_page(out, hits)?;
        let (shown, rest) = hits.split_at(page.count);
        // The page was chosen as if nothing were held, so that a saving is not filled with more.
        let context = Context::less_held(out, shown, self.context)?;
        let text = rows::format(out, shown, rest, &context)?;
        if !out.writer.push(&text) {
            return Ok(self.write_place(out, hits));
        }
        let tally = tally::of_other_files(shown, rest, page.tally_tokens);
        if !tally.is_empty() {
            out.writer.push(&tally);
        }
        write_continuation(out, rest.len(), self.hits.len());
        context.name_held(out)?;
        Ok(shown)
    }

    /// For a first hit that is too long by itself. Its place is enough to read it by, and lets the
    /// next page get past it.
    fn write_place(&self, out: &mut Renderer, hits: &'a [Hit]) -> &'a [Hit] {
        let (first, rest) = hits.split_at(1);
        let place = format!("{}:{}", first[0].symbol.path, first[0].line);
        if !out
            .writer
            .push(&format!("{place} (raise budget for its text)"))
        {
            out.writer.note("(cut: raise budget)");
            return &[];
        }
        write_continuation(out, rest.len(), self.hits.len());
        first
    }

    fn choose_page(&self, out: &Renderer, hits: &[Hit]) -> Result<Page> {
        let room = out.writer.room();
        let most = hits.len().min(self.limit);
        if out.is_budget_given {
            return self.longest_page(out, hits, most, room);
        }
        let modest_room = room.min(MODEST_TOKENS);
        let primary = hits[..most].partition_point(Hit::is_primary);
        if primary == 0 {
            return self.longest_page(out, hits, most, modest_room);
        }
        let whole = Page::new(most, modest_room);
        if self.fits(out, hits, whole, modest_room)? {
            return Ok(whole);
        }
        // All of the product code is worth a longer reply, since it saves a second call.
        let product_code = Page::new(primary, modest_room);
        if self.fits(out, hits, product_code, room)? {
            return Ok(product_code);
        }
        // Whoever asks for context is reading, and not looking around.
        let room = if self.context > 0 { room } else { modest_room };
        self.longest_page(out, hits, primary, room)
    }

    /// The longest page of up to `most` hits that fits in `room`, or else a page of one.
    fn longest_page(&self, out: &Renderer, hits: &[Hit], most: usize, room: usize) -> Result<Page> {
        // The last hits of a file may cost less than their tally, so the whole is tried first.
        if self.fits(out, hits, Page::new(most, room), room)? {
            return Ok(Page::new(most, room));
        }
        let mut fitting = 1;
        let mut too_many = most.min(room / MIN_HIT_TOKENS + 1);
        while fitting + 1 < too_many {
            let middle = fitting.midpoint(too_many);
            if self.fits(out, hits, Page::new(middle, room), room)? {
                fitting = middle;
            } else {
                too_many = middle;
            }
        }
        Ok(Page::new(fitting, room))
    }

    fn fits(&self, out: &Renderer, hits: &[Hit], page: Page, room: usize) -> Result<bool> {
        if page.count * MIN_HIT_TOKENS > room {
            return Ok(false);
        }
        let (shown, rest) = hits.split_at(page.count);
        let text = rows::format(out, shown, rest, &Context::new(self.context))?;
        let tally = tally::of_other_files(shown, rest, page.tally_tokens);
        Ok(count_tokens(&format!("{text}\n")) + count_tokens(&format!("{tally}\n")) <= room)
    }
}

impl Page {
    fn new(count: usize, room: usize) -> Self {
        Self {
            count,
            tally_tokens: room / TALLY_DIVISOR,
        }
    }
}

/// The entries from the call's offset on. If that is past their end, the reply says so.
pub fn from_offset<'a, T>(out: &mut Renderer, entries: &'a [T]) -> Option<&'a [T]> {
    let offset = out.offset;
    let total = entries.len();
    if offset < total {
        return Some(&entries[offset..]);
    }
    if total > 0 {
        out.writer
            .note(&format!("nothing at offset {offset}: the list has {total}"));
    }
    None
}

/// Says how to get the last `left` of `total` hits.
pub fn write_continuation(out: &mut Renderer, left: usize, total: usize) {
    if left > 0 {
        let next = total - left;
        out.writer
            .note(&format!("… {left} of {total} not shown: offset={next}"));
    }
}

/// This comes before the hits, so that they cannot take its room.
pub fn write_skipped(out: &mut Renderer, hits: &Hits) {
    if !hits.skipped.is_empty() {
        let files = some_of(&hits.skipped, SKIPPED_FILES_NAMED);
        out.writer
            .note(&format!("skipped, as changed during the search: {files}"));
    }
}

/// Groups hits by file, in the order of each file's first hit, and sorts each group by line.
pub fn by_file<'a>(hits: impl IntoIterator<Item = &'a Hit>) -> Vec<Vec<&'a Hit>> {
    let mut positions = FxHashMap::default();
    let mut groups: Vec<Vec<&Hit>> = Vec::new();
    for hit in hits {
        let position = *positions.entry(hit.file()).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(hit);
    }
    for group in &mut groups {
        group.sort_by_key(|hit| hit.line);
    }
    groups
}
