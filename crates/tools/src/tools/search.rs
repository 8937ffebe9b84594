//! cs_search_symbols: by name, or as text.

use sliver_model::{Error, Kind, Lines, Result, Symbol, paths, shorten};

use crate::{call::Call, lists::one_line};

pub fn run(call: &mut Call) -> Result<()> {
    let (query, kind) = (
        call.args.text("query").unwrap_or_default(),
        call.args.text("kind").map(str::to_lowercase),
    );
    let wanted = match kind.as_deref() {
        None | Some("text") => None,
        Some(label) => Some(Kind::from_label(label).ok_or_else(|| {
            Error::Usage(format!(
                "kind must be text or one of {}",
                Kind::ALL
                    .iter()
                    .map(|kind| kind.label())
                    .collect::<Vec<_>>()
                    .join(", ")
            ))
        })?),
    };
    let Some(folder) = super::map::folder(call) else {
        return Ok(());
    };
    let (offset, limit, quoted) = (
        call.offset(),
        call.args.number("limit").unwrap_or(20),
        format!("{:?}", shorten(query, 60)),
    );
    if kind.as_deref() == Some("text") {
        if !text(call, query, &folder, limit, "")? {
            call.page.note(&format!(
                "No indexed file holds {quoted}. cs_index_status lists what is skipped."
            ));
        }
        return Ok(());
    }
    // People ask for a function and mean a method too.
    let is_kind = |kind: Kind| {
        wanted.is_none_or(|wanted| {
            kind == wanted
                || wanted == Kind::Function && kind.is_callable()
                || wanted == Kind::Class && kind == Kind::Struct
        })
    };
    let keep =
        |symbol: &Symbol| is_kind(symbol.kind) && paths::below(&symbol.path, &folder).is_some();
    let (mut found, mut has_more) =
        sliver_retrieval::Retriever::new(call.graph).search(query, offset + limit, &keep)?;
    if wanted == Some(Kind::File) {
        let named = call.graph.catalog().under(&folder).filter(|file| {
            file.status.is_readable() && file.path.to_lowercase().contains(&query.to_lowercase())
        });
        (found, has_more) = (named.map(|file| file.as_symbol()).collect(), false);
    }
    if found.is_empty() && wanted.is_none() {
        found.extend(
            call.graph
                .files_ending_in(query)
                .into_iter()
                .map(|file| file.as_symbol())
                .filter(keep),
        );
    }
    if found.is_empty() {
        found = sliver_retrieval::Retriever::new(call.graph).nearest(
            query,
            offset + limit.min(5),
            &keep,
        )?;
        let head = format!("No symbol matches {quoted}.");
        if !found.is_empty() {
            call.page.note(&format!("{head} Nearest:"));
        } else if !text(call, query, &folder, limit, &format!("{head} As text:"))? {
            call.page
                .note(&format!("{head} Nor does any indexed text."));
        }
    }
    let row = |_: &mut Call, symbol: &Symbol| Ok((one_line(symbol, true), Some(symbol.clone())));
    if !has_more {
        return call.list(&found, offset, limit, row);
    }
    // The search stopped early, so it is not known how many more there are.
    let next = call.rows(&found, offset, limit, row)?;
    call.page.note(&format!("… more: offset={next}"));
    Ok(())
}

/// Says whether there was any hit.
fn text(call: &mut Call, query: &str, folder: &str, limit: usize, head: &str) -> Result<bool> {
    let (hits, are_templates) =
        sliver_retrieval::Retriever::new(call.graph).find_text(query, folder)?;
    let head = if are_templates {
        "No exact match. Closest, as a template:"
    } else {
        head
    };
    if !hits.is_empty() && !head.is_empty() {
        call.page.note(head);
    }
    let mut last_file = None;
    call.list(&hits, call.offset(), limit, |call, hit| {
        let around = call
            .graph
            .enclosing(hit.file, Lines::new(hit.line, hit.line))?;
        let path = if last_file.replace(hit.file) == Some(hit.file) {
            "  ".to_owned()
        } else {
            format!("{}:", around.path)
        };
        let name = if around.id.is_file() {
            String::new()
        } else {
            format!(" {}", shorten(around.title(), 60))
        };
        let text = if call.may_show_source {
            format!(": {}", hit.text)
        } else {
            String::new()
        };
        Ok((format!("{path}{}{name}{text}", hit.line), Some(around)))
    })?;
    Ok(!hits.is_empty())
}
