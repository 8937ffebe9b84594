//! Finds the tables that a statement reads or writes, and the routines that it calls.

use rustc_hash::FxHashSet;

use super::{statements::ObjectName, tokens::Token};

const BEFORE_TABLE: &[&str] = &[
    "from",
    "join",
    "into",
    "update",
    "references",
    "table",
    "view",
    "truncate",
    "setof",
    "using",
    "inherits",
];
const BEFORE_CALL: &[&str] = &["call", "exec", "execute"];
/// What may stand between such a word and the name.
const FILLERS: &[&str] = &["if", "not", "exists", "only", "lateral"];
/// The statements in which `ON` is followed by a table.
const WITH_TABLE_AFTER_ON: &[&str] = &["index", "trigger", "policy", "grant", "revoke"];
/// These end the list of tables after a `FROM`.
const CLAUSES: &[&str] = &[
    "where",
    "group",
    "order",
    "having",
    "limit",
    "union",
    "except",
    "intersect",
    "select",
    "set",
    "returning",
    "window",
    "into",
    "loop",
    ";",
];
/// In their arguments, `FROM` is followed by a value.
const WITH_FROM_IN_ARGUMENTS: &[&str] = &["extract", "substring", "trim", "overlay"];
/// Keywords, types and standard functions that stand where a table or a routine might.
const RESERVED: &[&str] = &[
    "all",
    "and",
    "any",
    "array",
    "as",
    "avg",
    "between",
    "btree",
    "by",
    "cascade",
    "case",
    "cast",
    "char",
    "character",
    "check",
    "clustered",
    "coalesce",
    "concat",
    "conflict",
    "count",
    "decimal",
    "default",
    "delete",
    "else",
    "elsif",
    "enum",
    "exists",
    "extract",
    "filter",
    "float",
    "from",
    "function",
    "identity",
    "if",
    "in",
    "index",
    "insert",
    "int",
    "is",
    "join",
    "key",
    "like",
    "max",
    "min",
    "no",
    "not",
    "now",
    "nullif",
    "number",
    "numeric",
    "nvarchar",
    "of",
    "on",
    "or",
    "over",
    "procedure",
    "restrict",
    "return",
    "returns",
    "select",
    "set",
    "sum",
    "table",
    "then",
    "timestamp",
    "to",
    "unique",
    "update",
    "using",
    "values",
    "varchar",
    "varchar2",
    "varying",
    "when",
    "where",
    "with",
];

pub struct Use<'t> {
    pub role: Role,
    pub object: ObjectName<'t>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Table,
    /// A routine that is named, and not called.
    Routine,
    Call,
}

/// What is known of the parentheses that a token stands in.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Plain,
    TableList,
    Arguments,
}

/// The uses from the token at `start` on.
pub fn uses<'t>(tokens: &[Token<'t>], start: usize) -> Vec<Use<'t>> {
    let subqueries = subquery_names(tokens);
    let mut head = tokens.iter().take_while(|token| !token.is("on"));
    let mut awaits_on = head.any(|token| token.is_any(WITH_TABLE_AFTER_ON));
    let mut outer = Vec::new();
    let mut context = Context::Plain;
    let mut expected = None;
    let mut uses = Vec::new();
    let mut index = start;
    while let Some(token) = tokens.get(index) {
        let previous = &tokens[index.saturating_sub(1)];
        if expected.is_some() && token.is_any(FILLERS) {
            index += 1;
            continue;
        }
        let role = expected.take();
        if token.is("(") {
            outer.push(context);
            context = if previous.is_any(WITH_FROM_IN_ARGUMENTS) {
                Context::Arguments
            } else {
                Context::Plain
            };
            // Dumps put their joins in parentheses.
            if previous.is_any(&["from", "join", "(", "inherits"]) {
                expected = role;
            }
        } else if token.is(")") {
            context = outer.pop().unwrap_or(Context::Plain);
        } else if token.is("from") {
            if context != Context::Arguments && !previous.is("distinct") {
                context = Context::TableList;
                expected = Some(Role::Table);
            }
        } else if token.is_any(BEFORE_TABLE) || token.is(",") && context == Context::TableList {
            expected = Some(Role::Table);
        } else if token.is("on") && awaits_on {
            awaits_on = false;
            expected = Some(Role::Table);
        } else if token.is_any(BEFORE_CALL) {
            expected = Some(Role::Call);
        } else if token.is_any(&["function", "procedure"]) {
            // A trigger says `EXECUTE FUNCTION`, while `DROP` and `GRANT` only name one.
            expected = role
                .filter(|&role| role == Role::Call)
                .or(Some(Role::Routine));
        } else if token.is_any(CLAUSES) && context == Context::TableList {
            context = Context::Plain;
        } else if !token.is_any(RESERVED)
            && let Some(object) = ObjectName::at(tokens, index)
        {
            index = object.next;
            let is_subquery =
                object.schema.is_none() && subqueries.contains(&object.name.to_lowercase());
            if !is_subquery && let Some(role) = role_of_name(role, previous, tokens.get(index)) {
                uses.push(Use { role, object });
            }
            continue;
        }
        index += 1;
    }
    uses
}

/// A name before a parenthesis is called, unless it is a table with its columns or a name being
/// given to something.
fn role_of_name(expected: Option<Role>, previous: &Token, next: Option<&Token>) -> Option<Role> {
    let has_parenthesis = next.is_some_and(|next| next.is("("));
    match expected {
        Some(_) if has_parenthesis && previous.is_any(&["from", "join", ",", "lateral"]) => {
            Some(Role::Call)
        }
        Some(role) => Some(role),
        None if has_parenthesis && !previous.is_any(&["key", "index", "as"]) => Some(Role::Call),
        None => None,
    }
}

/// The names that `WITH name AS (…)` gives, which hide tables.
fn subquery_names(tokens: &[Token]) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for run in tokens.windows(4) {
        let is_introduced = run[0].is_any(&["with", "recursive", ","]);
        if is_introduced
            && run[1].is_name()
            && run[2].is("as")
            && run[3].is_any(&["(", "materialized", "not"])
        {
            names.insert(run[1].text.to_lowercase());
        }
    }
    names
}
