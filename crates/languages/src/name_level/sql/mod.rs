//! Extracts SQL: tables, views, types and routines, and their uses.
//!
//! It has no grammar. The dialects differ most in the bodies of routines, where a grammar of any one
//! of them gives up, and agree on the few keywords that come before a name.

mod statements;
mod tokens;
mod uses;

use sliver_model::{DefId, EdgeKind, Facts, Kind, Lines, Space};
use sliver_syntax::{Builder, comments};
use statements::{Creation, ObjectName};
use tokens::{Sort, Token};
use uses::Role;

use super::shared_names::SharedNames;

const NAMES: SharedNames = SharedNames("sql");
/// A name without a schema is in one of these.
const DEFAULT_SCHEMAS: &[&str] = &["public", "dbo", "main"];

pub fn extract(text: &str) -> Facts {
    let tokens = tokens::tokens(text);
    let mut out = Builder::new(text);
    let mut rest = &tokens[..];
    let mut previous_end = 0;
    while !rest.is_empty() {
        let (statement, after) =
            rest.split_at(statements::length(rest, Creation::of(rest).as_ref()));
        let mut start = 0;
        out.owner = None;
        if let Some(creation) = Creation::of(statement) {
            let def = define(&mut out, text, statement, &creation);
            document(&mut out, def, &text[previous_end..statement[0].start]);
            out.owner = Some(def);
            start = creation.object.next;
        }
        for found in uses::uses(statement, start) {
            let (kind, key) = match found.role {
                Role::Table => (EdgeKind::References, key(&found.object)),
                Role::Routine => (EdgeKind::References, routine_key(&found.object)),
                Role::Call => (EdgeKind::Calls, routine_key(&found.object)),
            };
            NAMES.site(&mut out, kind, &[key], found.object.name);
        }
        previous_end = statement[statement.len() - 1].end;
        rest = after;
    }
    out.finish()
}

fn define(out: &mut Builder, text: &str, statement: &[Token], creation: &Creation) -> DefId {
    let object = &creation.object;
    let lines = Lines::new(statement[0].line, statement[statement.len() - 1].line);
    let def = out.define_at(
        own_schema(object),
        object.name,
        creation.kind,
        Space::ANY,
        lines,
    );
    let mut head_end = statement[object.next - 1].end;
    if creation.kind != Kind::Struct {
        for token in &statement[object.next..] {
            if token.sort == Sort::Dollar || token.is_any(&["as", "is", "begin", "comment", ";"]) {
                break;
            }
            head_end = token.end;
        }
    }
    out.def(def).signature = comments::signature(&text[statement[0].start..head_end]);
    match creation.kind {
        // A trigger often has the name of its function, and nothing calls it.
        Kind::Function if creation.is_trigger => {}
        Kind::Function => NAMES.define(out, &routine_key(object), def),
        _ => NAMES.define(out, &key(object), def),
    }
    def
}

/// Takes a definition's doc from the comment lines that end the `gap` before it.
fn document(out: &mut Builder, def: DefId, gap: &str) {
    let above = gap.rsplit('\n').skip(1);
    let mut lines: Vec<_> = above.map_while(|line| line.strip_prefix("--")).collect();
    lines.reverse();
    let def = out.def(def);
    def.comment_line = def.lines.first - lines.len() as u32;
    def.doc = comments::first_paragraph(lines.into_iter());
}

fn own_schema<'t>(object: &ObjectName<'t>) -> Option<&'t str> {
    let schema = object.schema?;
    let is_default = DEFAULT_SCHEMAS
        .iter()
        .any(|name| schema.eq_ignore_ascii_case(name));
    if is_default { None } else { Some(schema) }
}

/// A routine and a table may share a name.
fn routine_key(object: &ObjectName) -> String {
    key(object) + "()"
}

/// Names are the same in any letter case.
fn key(object: &ObjectName) -> String {
    format!("{}.{}", own_schema(object).unwrap_or_default(), object.name).to_lowercase()
}
