//! The lines that end a list of uses, so that its reader knows whether it is whole.

use sliver_graph::{Caveat, Graph, LeftOut, UseList};
use sliver_model::Result;
use sliver_store::Mentions;

use super::renderer::Renderer;
use crate::wording::{counted, first_of};

/// How many files with mentions a default reply names.
const USUAL_MENTIONS_NAMED: usize = 4;
/// A file costs about 12 tokens, so the mentions take up to a quarter of the room.
const ROOM_PER_MENTION: usize = 50;

/// How many files with mentions there is room to name.
pub fn mentions_named(out: &Renderer) -> usize {
    let affordable = (out.writer.room() / ROOM_PER_MENTION).max(1);
    if out.is_budget_given {
        affordable
    } else {
        affordable.min(USUAL_MENTIONS_NAMED)
    }
}

/// What was left out, the mentions in up to `files_named` files, and what cannot be vouched for.
/// With none of these, it says that the list is whole.
pub fn lines(out: &Renderer, uses: &UseList, files_named: usize) -> Result<Vec<String>> {
    let mentioned = mentions(out.graph, &uses.remainder.mentions, files_named)?;
    lines_with(out, uses, mentioned)
}

/// Like [`lines`], where the reply has just given the same mentions for a namesake.
pub fn lines_after_namesake(out: &Renderer, uses: &UseList) -> Result<Vec<String>> {
    lines_with(out, uses, "mentions: as above".to_owned())
}

/// `mentioned` is the line for the mentions, if there are any.
fn lines_with(out: &Renderer, uses: &UseList, mentioned: String) -> Result<Vec<String>> {
    let remainder = &uses.remainder;
    let mut lines = Vec::new();
    if remainder.left_out.total() > 0 {
        lines.push(left_out(remainder.left_out));
    }
    let mut clauses = Vec::new();
    if remainder.mentions.is_empty() {
        clauses.push(verdict(uses).to_owned());
    } else {
        lines.push(mentioned);
        // An agent that is not told so checks the list with a search of its own.
        if remainder.unlikely.is_empty()
            && remainder.left_out.total() == 0
            && remainder.caveats.is_empty()
        {
            clauses.push("the list is whole but for those mentions".to_owned());
        }
    }
    for reason in &remainder.caveats {
        clauses.push(caveat(out.graph, reason)?);
    }
    if !clauses.is_empty() {
        lines.push(clauses.join("; "));
    }
    Ok(lines)
}

/// What can be said when no text mentions the name.
fn verdict(uses: &UseList) -> &'static str {
    let UseList { sure, remainder } = uses;
    let is_unused = sure.is_empty() && remainder.possible.is_empty();
    if !remainder.unlikely.is_empty() {
        return "no mentions in text, but those of the same name may hold a use";
    }
    if remainder.left_out.total() > 0 {
        return "no mentions in text";
    }
    match (is_unused, remainder.caveats.is_empty()) {
        (true, true) => "no callers or other uses",
        (true, false) => "no uses seen",
        (false, true) => "no other uses",
        (false, false) => "no other uses seen",
    }
}

/// `same name, left out: 12 with the wrong arity, 61 out of reach`
pub fn left_out(counts: LeftOut) -> String {
    let mut parts = Vec::new();
    if counts.wrong_arity > 0 {
        parts.push(format!("{} with the wrong arity", counts.wrong_arity));
    }
    if counts.out_of_reach > 0 {
        parts.push(format!("{} out of reach", counts.out_of_reach));
    }
    format!("same name, left out: {}", parts.join(", "))
}

/// `mentions (9): page.html ×2, settings.py, 3 more files: raise budget`
fn mentions(graph: &Graph, mentions: &[Mentions], files_named: usize) -> Result<String> {
    let sum = |files: &[Mentions]| files.iter().map(|file| file.count).sum::<u32>();
    let (named, rest) = mentions.split_at(files_named.min(mentions.len()));
    let mut parts = Vec::new();
    for Mentions { file, count } in named {
        let path = &graph.file(*file)?.path;
        parts.push(match count {
            1 => path.to_string(),
            _ => format!("{path} ×{count}"),
        });
    }
    if !rest.is_empty() {
        parts.push(format!(
            "{}: raise budget",
            counted(rest.len(), "more file")
        ));
    }
    Ok(format!(
        "mentions ({}): {}",
        sum(mentions),
        parts.join(", ")
    ))
}

pub fn caveat(graph: &Graph, caveat: &Caveat) -> Result<String> {
    let text = match caveat {
        Caveat::NameLevel => "this language is indexed by name only, so uses may be missed",
        Caveat::Requested => "requests whose URL is made at run time are not seen",
        Caveat::Implicit => "it can be used without being named",
        Caveat::OverloadedConstructor => "the callers may be those of any constructor of its class",
        Caveat::LibraryBase => "a library may use it through a base type",
        Caveat::OtherType => "it may be called through another type that has this method",
        Caveat::ModuleAsValue => "its module is used as a value, so it may be used unnamed",
        Caveat::Decorated => "its decorator may register it",
        Caveat::NotSearched => "text was not searched for its name",
        Caveat::AsProperty {
            property,
            templates,
        } => {
            let first = [&graph.file(templates[0])?.path];
            let files = first_of(&first, templates.len());
            return Ok(format!("templates may call it as `{property}`: {files}"));
        }
        Caveat::Unseen(files) => {
            let first = [&graph.file(files[0])?.path];
            return Ok(format!(
                "skipped or indexed in part: {}",
                first_of(&first, files.len())
            ));
        }
    };
    Ok(text.to_owned())
}
