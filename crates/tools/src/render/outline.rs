//! Cards and skeletons: a symbol without its body.

use sliver_model::{EdgeKind, Kind, Language, Lines, Result, Symbol, shorten};

use super::{
    block::{self, Row},
    renderer::Renderer,
};
use crate::{reply::Level, wording::some_of};

const SIGNATURE_CHARS: usize = 120;
/// A card gives this many members their signatures, and only names the rest.
const MEMBERS_IN_FULL: usize = 8;
const MEMBERS_NAMED: usize = 40;

/// `class AuthService src/auth/service.ts:12-88`
pub fn head(symbol: &Symbol) -> String {
    match symbol.kind {
        Kind::File => format!("file {}:{}", symbol.path, symbol.lines),
        kind => format!("{kind} {} {}", shorten(symbol.title(), 100), symbol.place()),
    }
}

fn is_private(member: &Symbol) -> bool {
    member.name.starts_with(['_', '#']) && member.kind != Kind::Constructor
        || member.signature.starts_with("private ")
}

/// What a card says from the symbol's own text: signature, summary, members, guards and side effects.
pub fn card_rows(out: &Renderer, symbol: &Symbol) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let says_more = !symbol.signature.ends_with(&symbol.name) && symbol.kind != Kind::Heading;
    rows.extend(
        [symbol.signature.clone()]
            .into_iter()
            .filter(|_| says_more)
            .chain([symbol.summary()])
            .filter(|text| !text.is_empty())
            .map(Row::plain),
    );
    if symbol.kind.has_body() {
        let traits = out.graph.traits(symbol)?;
        rows.extend(
            (!traits.invariants.is_empty() && out.may_show_source)
                .then(|| Row::plain(traits.invariants.join("; "))),
        );
        rows.extend(
            (!traits.effects.is_empty())
                .then(|| Row::plain(format!("effects: {}", traits.effects.join(", ")))),
        );
        return Ok(rows);
    }
    let mut members = out.graph.members(symbol)?;
    members.sort_by_key(|member| {
        (
            is_private(member),
            !member.kind.has_body() && !member.kind.is_class_like(),
        )
    });
    // A few signatures out of many members would be an arbitrary few.
    let in_full = if members.len() <= 2 * MEMBERS_IN_FULL {
        MEMBERS_IN_FULL
    } else {
        usize::from(members[0].kind == Kind::Constructor)
    };
    let named = members.split_off(in_full.min(members.len()));
    for member in members {
        let place = if member.path == symbol.path {
            format!("  {} ", member.lines.first)
        } else {
            format!("  {}:{} ", member.path, member.lines.first)
        };
        rows.push(Row {
            place,
            lines: Lines::new(member.lines.first, member.lines.first),
            text: shorten(&member.signature, SIGNATURE_CHARS),
        });
    }
    let names: Vec<_> = named.iter().map(|member| member.name.as_str()).collect();
    rows.extend(
        (!names.is_empty())
            .then(|| Row::plain(format!("members: {}", some_of(&names, MEMBERS_NAMED)))),
    );
    Ok(rows)
}

/// The card with what the graph and git know as well, and its ETag.
pub fn full_card(out: &mut Renderer, symbol: &Symbol) -> Result<bool> {
    let (graph, mut rows) = (out.graph, card_rows(out, symbol)?);
    let mut used = Vec::new();
    for edge in graph.uses(symbol)?.into_iter().filter(|edge| {
        matches!(
            edge.kind,
            EdgeKind::Calls | EdgeKind::Extends | EdgeKind::Imports
        )
    }) {
        used.extend((!used.contains(&edge.to)).then_some(edge.to));
    }
    let mut names = used
        .iter()
        .take(5)
        .map(|&id| Ok(graph.symbol(id)?.title().to_owned()))
        .collect::<Result<Vec<_>>>()?;
    names.resize(used.len(), String::new());
    names.extend(graph.traits(symbol)?.external);
    rows.extend((!names.is_empty()).then(|| Row::plain(format!("uses: {}", some_of(&names, 5)))));

    let mut callers: Vec<_> = graph
        .users(symbol)?
        .sites
        .iter()
        .map(|site| site.from)
        .filter(|&from| from != symbol.id)
        .collect();
    callers.sort();
    callers.dedup();
    let role = match (callers.len(), used.len()) {
        _ if sliver_graph::is_test(symbol) => "test",
        (0, _) => "entry",
        (_, 0) => "leaf",
        _ => "internal",
    };
    let mut facts = vec![
        role.to_owned(),
        format!("fan-in {}, fan-out {}", callers.len(), used.len()),
    ];
    facts.extend(
        Some(graph.workspace.churn(&symbol.path))
            .filter(|&commits| commits > 1)
            .map(|commits| format!("churn {commits} commits")),
    );
    let centre = graph
        .file(symbol.id.file())?
        .community
        .and_then(|centre| graph.catalog().get(centre))
        .filter(|centre| centre.path != symbol.path);
    facts.extend(centre.map(|centre| format!("community {}", centre.path)));
    rows.push(Row::plain(facts.join(" · ")));
    let head = format!("{} etag {}", head(symbol), etag(out, symbol)?);
    Ok(block::write(out, symbol, Level::Card, "full card", &head, &rows) == rows.len())
}

/// Changes when the symbol's own text does.
pub fn etag(out: &Renderer, symbol: &Symbol) -> Result<String> {
    Ok(format!("{:08x}", out.graph.fingerprint(symbol)? as u32))
}

/// Signatures and docs with their line ranges, from the row at `offset` on. Says so if it is cut.
pub fn skeleton(out: &mut Renderer, symbol: &Symbol, lines: Lines, offset: usize) -> Result<bool> {
    let outline = out.graph.outline(symbol.id.file())?;
    let mut entries: Vec<(&Symbol, usize)> = Vec::new();
    for inner in outline
        .iter()
        .filter(|inner| lines.covers(inner.lines) || inner.id == symbol.id)
    {
        let around = entries
            .iter()
            .rev()
            .find(|(outer, _)| outer.lines.covers(inner.lines) && outer.lines != inner.lines);
        // A field that a constructor assigns belongs to the class, but anything else in a body is folded with it.
        match around {
            Some((outer, _))
                if outer.kind.has_body() && outer.id != symbol.id && outer.lines.count() < 150 => {}
            _ => entries.push((inner, around.map_or(0, |(_, depth)| depth + 1))),
        }
    }
    let rows = |detail: usize| -> Vec<Row> {
        let shown = entries.iter().filter(|(inner, depth)| {
            detail > 0 || *depth == 0 || !matches!(inner.kind, Kind::Field | Kind::Variant)
        });
        let row = |(inner, depth): &(&Symbol, usize)| {
            let doc = if detail > 1 && !inner.doc.is_empty() && inner.language != Language::Markdown
            {
                format!(" — {}", shorten(&inner.summary(), 100))
            } else {
                String::new()
            };
            let text = if detail == 0 && inner.kind.has_body() {
                inner.name.clone()
            } else {
                shorten(&inner.signature, SIGNATURE_CHARS)
            };
            Row {
                place: format!("{}{} ", " ".repeat(*depth), inner.lines),
                lines: inner.lines,
                text: text + &doc,
            }
        };
        shown.map(row).collect()
    };
    let head = format!(
        "{}:{lines} skeleton; read path:from-to for a body",
        symbol.path
    );
    let fits = |rows: &Vec<Row>| {
        out.writer
            .price(&rows.iter().fold(head.clone(), |text, row| {
                text + "\n" + &row.place + &row.text
            }))
            .is_some()
    };
    let rows = [2, 1]
        .into_iter()
        .filter(|_| offset == 0)
        .map(rows)
        .find(fits)
        .unwrap_or_else(|| rows(0));
    let rest = rows.get(offset..).unwrap_or_default();
    let sent = block::write(
        out,
        symbol,
        Level::Skeleton,
        &format!("skeleton {offset}"),
        &head,
        rest,
    );
    if (1..rest.len()).contains(&sent) {
        out.writer.note(&format!(
            "… {} more: this target alone with offset={}",
            rest.len() - sent,
            offset + sent
        ));
    }
    Ok(sent > 0 || rest.is_empty())
}
