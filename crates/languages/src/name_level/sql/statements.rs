//! Finds what a statement creates, and where it ends.

use sliver_model::Kind;

use super::tokens::{Sort, Token};

/// `CREATE` is followed by no more words than this before it says what it creates, even with
/// MySQL's `ALGORITHM`, `DEFINER` and `SQL SECURITY`.
const MAX_MODIFIERS: usize = 20;
/// What else can be created. A later keyword of such a statement does not say what it makes.
const OTHER_OBJECTS: &[&str] = &[
    "aggregate",
    "as",
    "cast",
    "database",
    "extension",
    "index",
    "on",
    "operator",
    "policy",
    "publication",
    "role",
    "rule",
    "schema",
    "sequence",
    "user",
    ";",
];

/// A name with the schema before it.
pub struct ObjectName<'t> {
    pub schema: Option<&'t str>,
    pub name: &'t str,
    /// The index of the token after it.
    pub next: usize,
}

impl<'t> ObjectName<'t> {
    pub fn at(tokens: &[Token<'t>], index: usize) -> Option<Self> {
        let mut found = Self {
            schema: None,
            name: tokens.get(index).filter(|token| token.is_name())?.text,
            next: index + 1,
        };
        while let [dot, part, ..] = &tokens[found.next..]
            && dot.is(".")
            && part.is_name()
        {
            found.schema = Some(found.name);
            found.name = part.text;
            found.next += 2;
        }
        Some(found)
    }
}

pub struct Creation<'t> {
    pub kind: Kind,
    pub object: ObjectName<'t>,
    pub is_trigger: bool,
}

impl<'t> Creation<'t> {
    /// Of the statement that `tokens` start with.
    pub fn of(tokens: &[Token<'t>]) -> Option<Self> {
        if !tokens.first()?.is("create") {
            return None;
        }
        for (index, token) in tokens.iter().enumerate().take(MAX_MODIFIERS) {
            let kind = if token.is_any(&["table", "view"]) {
                Kind::Struct
            } else if token.is_any(&["function", "procedure", "proc", "trigger"]) {
                Kind::Function
            } else if token.is_any(&["type", "domain"]) {
                Kind::Type
            } else if token.is_any(OTHER_OBJECTS) {
                return None;
            } else {
                continue;
            };
            let conditions = tokens[index + 1..].iter();
            let skipped = conditions.take_while(|word| word.is_any(&["if", "not", "exists"]));
            return Some(Self {
                kind,
                object: ObjectName::at(tokens, index + 1 + skipped.count())?,
                is_trigger: token.is("trigger"),
            });
        }
        None
    }
}

/// How many tokens the first statement has, with its `;`. It is at least one.
pub fn length(tokens: &[Token], creation: Option<&Creation>) -> usize {
    if tokens[0].sort == Sort::Separator {
        return 1;
    }
    let is_routine = creation.is_some_and(|creation| creation.kind == Kind::Function);
    let mut is_in_dollars = false;
    let mut blocks = 0_usize;
    // After an `AS` with no quoted body, declarations or statements follow, each with its `;`.
    let mut awaits_block = false;
    let mut parentheses = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1);
        if token.sort == Sort::Dollar {
            is_in_dollars = !is_in_dollars;
            awaits_block = false;
        } else if is_in_dollars {
            continue;
        } else if token.sort == Sort::Separator
            || index > 0 && starts_afresh(&tokens[index..], blocks)
        {
            return index;
        } else if token.is(";") && blocks == 0 && !awaits_block {
            return index + 1;
        } else if !is_routine {
            continue;
        } else if token.is("(") {
            parentheses += 1;
        } else if token.is(")") {
            parentheses = parentheses.saturating_sub(1);
        } else if token.is_any(&["as", "is"]) && blocks == 0 && parentheses == 0 {
            awaits_block |= opens_body(&tokens[..index], next);
        } else if token.is("begin")
            && !next.is_some_and(|next| next.is_any(&["tran", "transaction"]))
        {
            blocks += 1;
            awaits_block = false;
        } else if token.is("case") && !tokens[index - 1].is("end") {
            blocks += 1;
        } else if token.is("end") && !next.is_some_and(closes_uncounted_block) {
            blocks = blocks.saturating_sub(1);
        }
    }
    tokens.len()
}

/// A `CREATE` in the first column ends a statement that was left unfinished. Inside a routine's
/// block it may make a temporary table.
fn starts_afresh(rest: &[Token], blocks: usize) -> bool {
    if !rest[0].opens_line || !rest[0].is("create") {
        return false;
    }
    blocks == 0 || Creation::of(rest).is_some_and(|creation| creation.kind == Kind::Function)
}

/// Whether the `AS` or `IS` between these opens a body that is neither quoted nor one expression.
fn opens_body(before: &[Token], next: Option<&Token>) -> bool {
    let names_rows = before
        .last()
        .is_some_and(|word| word.is_any(&["table", "new", "old"]));
    let is_otherwise = next.is_none_or(|next| {
        next.sort == Sort::String || next.is_any(&["(", "null", "not", "distinct"])
    });
    !names_rows && !is_otherwise
}

fn closes_uncounted_block(word: &Token) -> bool {
    word.is_any(&["if", "loop", "while", "repeat"]) && !word.opens_line
}
