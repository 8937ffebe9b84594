//! Cards: a symbol in a few lines, without its body.

use std::collections::HashSet;

use sliver_graph::{Behaviour, Graph, Guard};
use sliver_model::{EdgeKind, Kind, Lines, Result, Role, Symbol, SymbolId, shorten};

use super::{
    block::{self, Row},
    renderer::Renderer,
    routes,
};
use crate::{
    reply::Level,
    wording::{end_of, first_of, some_of},
};

pub const SIGNATURE_CHARS: usize = 120;
const TITLE_CHARS: usize = 100;
const CONDITION_CHARS: usize = 50;
/// A card gives this many members their signatures, and only names the rest.
const MEMBERS_IN_FULL: usize = 8;
const MEMBERS_NAMED: usize = 40;
const GUARDS_SHOWN: usize = 3;
const USES_NAMED: usize = 5;

/// Writes the card with what the graph and git know as well, and says whether all of it fitted.
pub fn full_card(out: &mut Renderer, symbol: &Symbol) -> Result<bool> {
    let mut rows = card_rows(out, symbol)?;
    rows.extend(routes::line(out, &out.graph.routes_of(symbol.id)?).map(Row::plain));
    let used = used_symbols(out.graph, symbol)?;
    rows.extend(uses_row(out.graph, symbol, &used)?);
    rows.push(metrics_row(out.graph, symbol, used.len())?);
    let head = format!("{} etag {}", head(symbol), etag(out, symbol)?);
    let shown = block::write(out, symbol, Level::Card, "full card", &head, &rows);
    Ok(shown == rows.len())
}

/// `class AuthService src/auth/service.ts:12-88`
pub fn head(symbol: &Symbol) -> String {
    if symbol.kind == Kind::File {
        return format!("file {}:{}", symbol.path, symbol.lines);
    }
    let title = end_of(symbol.title(), TITLE_CHARS);
    format!("{} {title} {}", symbol.kind, symbol.place())
}

/// Changes when the symbol's own text does.
pub fn etag(out: &Renderer, symbol: &Symbol) -> Result<String> {
    Ok(format!("{:08x}", out.graph.fingerprint(symbol)? as u32))
}

/// What a card says from the symbol's own text: its signature and summary, then its guards and
/// side effects, or its members.
pub fn card_rows(out: &Renderer, symbol: &Symbol) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let repeats_head = symbol.signature.ends_with(&symbol.name) || symbol.kind == Kind::Heading;
    if !repeats_head && !symbol.signature.is_empty() {
        rows.push(Row::plain(symbol.signature.clone()));
    }
    let summary = symbol.summary();
    if !summary.is_empty() {
        rows.push(Row::plain(summary));
    }
    rows.extend(out.models.summary(out.graph, symbol)?.map(Row::plain));
    if symbol.kind.has_body() {
        rows.extend(behaviour_rows(out, &out.graph.behaviour(symbol)?));
    } else {
        rows.extend(member_rows(symbol, out.graph.members(symbol)?));
    }
    Ok(rows)
}

fn behaviour_rows(out: &Renderer, behaviour: &Behaviour) -> Vec<Row> {
    let mut rows = Vec::new();
    // Guards quote the source.
    if out.may_show_source && !behaviour.guards.is_empty() {
        let guards = behaviour.guards.iter().take(GUARDS_SHOWN);
        let phrases: Vec<_> = guards.map(guard_phrase).collect();
        rows.push(Row::plain(phrases.join("; ")));
    }
    if !behaviour.effects.is_empty() {
        let effects = behaviour.effects.iter();
        let labels: Vec<_> = effects.map(|effect| effect.label()).collect();
        rows.push(Row::plain(format!("effects: {}", labels.join(", "))));
    }
    rows
}

pub fn guard_phrase(guard: &Guard) -> String {
    let when = |condition: &Option<String>| match condition {
        Some(condition) => format!(" if {}", shorten(condition, CONDITION_CHARS)),
        None => String::new(),
    };
    match guard {
        Guard::Asserts { condition } => format!("asserts {}", shorten(condition, CONDITION_CHARS)),
        Guard::Throws { error, condition } => format!("throws {error}{}", when(condition)),
        Guard::Panics { condition } => format!("panics{}", when(condition)),
    }
}

fn member_rows(owner: &Symbol, mut members: Vec<Symbol>) -> Vec<Row> {
    members.sort_by_key(|member| {
        let is_value = !member.kind.has_body() && !member.kind.is_class_like();
        (is_private(member), is_value)
    });
    // A few signatures out of many members would be an arbitrary few.
    let in_full = if members.len() <= 2 * MEMBERS_IN_FULL {
        MEMBERS_IN_FULL.min(members.len())
    } else if members[0].kind == Kind::Constructor {
        1
    } else {
        0
    };
    let (described, named) = members.split_at(in_full);
    let mut rows = Vec::new();
    for member in described {
        let line = member.lines.first;
        let place = if member.path == owner.path {
            format!("  {line} ")
        } else {
            format!("  {}:{line} ", member.path)
        };
        rows.push(Row {
            place,
            lines: Lines::new(line, line),
            text: shorten(&member.signature, SIGNATURE_CHARS),
        });
    }
    if !named.is_empty() {
        let names: Vec<_> = named.iter().map(|member| &member.name).collect();
        let names = some_of(&names, MEMBERS_NAMED);
        rows.push(Row::plain(format!("members: {names}")));
    }
    rows
}

fn is_private(member: &Symbol) -> bool {
    let has_private_name = member.name.starts_with(['_', '#']) && member.kind != Kind::Constructor;
    has_private_name || member.signature.starts_with("private ")
}

/// What a symbol calls, extends or imports, each once.
fn used_symbols(graph: &Graph, symbol: &Symbol) -> Result<Vec<SymbolId>> {
    let mut used = Vec::new();
    let mut seen = HashSet::new();
    for edge in graph.uses(symbol)? {
        let counts = matches!(
            edge.kind,
            EdgeKind::Calls | EdgeKind::Extends | EdgeKind::Imports
        );
        if counts && seen.insert(edge.to) {
            used.push(edge.to);
        }
    }
    Ok(used)
}

/// Names the repository's symbols first, then those of libraries.
fn uses_row(graph: &Graph, symbol: &Symbol, used: &[SymbolId]) -> Result<Option<Row>> {
    let external = graph.behaviour(symbol)?.external;
    let total = used.len() + external.len();
    if total == 0 {
        return Ok(None);
    }
    let mut names = Vec::new();
    for &id in used.iter().take(USES_NAMED) {
        names.push(graph.symbol(id)?.title().to_owned());
    }
    names.extend(external);
    names.truncate(USES_NAMED);
    let names = first_of(&names, total);
    Ok(Some(Row::plain(format!("uses: {names}"))))
}

/// `leaf · fan-in 3, fan-out 0 · churn 4 commits`
fn metrics_row(graph: &Graph, symbol: &Symbol, fan_out: usize) -> Result<Row> {
    let fan_in = graph.fan_in(symbol)?;
    let position = if symbol.role == Role::Test {
        "test"
    } else if fan_in == 0 && !graph.has_possible_users(symbol)? {
        "entry"
    } else if fan_out == 0 {
        "leaf"
    } else {
        "internal"
    };
    let mut text = format!("{position} · fan-in {fan_in}, fan-out {fan_out}");
    let commits = graph.workspace.churn(&symbol.path);
    if commits > 1 {
        text += &format!(" · churn {commits} commits");
    }
    if let Some(community) = graph.file(symbol.id.file())?.community
        && let Some(centre) = graph.catalog().get(community)
        && centre.path != symbol.path
    {
        text += &format!(" · community {}", centre.path);
    }
    Ok(Row::plain(text))
}
