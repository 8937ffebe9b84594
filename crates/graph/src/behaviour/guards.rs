//! Reads the assertions of a function, and the errors that it throws, off its lines.

use sliver_model::{Lines, pattern};

use crate::Source;

/// A statement that stops a function early.
#[derive(Clone, Debug, PartialEq)]
pub enum Guard {
    Asserts {
        condition: String,
    },
    Throws {
        error: String,
        condition: Option<String>,
    },
    Panics {
        condition: Option<String>,
    },
}

/// The distinct guards on some lines, in the order of the text.
pub(super) fn guards_in(source: &Source, lines: Lines) -> Vec<Guard> {
    let mut guards = Vec::new();
    let mut above = "";
    let mut is_in_string = false;
    for number in lines.iter() {
        let line = source.line(number).trim();
        if !is_in_string && !line.starts_with(['/', '#', '*']) {
            if let Some(guard) = read_guard(above, line)
                && !guards.contains(&guard)
            {
                guards.push(guard);
            }
            above = line;
        }
        // The prose of a docstring may start a line with any keyword.
        let quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
        is_in_string ^= quotes % 2 == 1;
    }
    guards
}

fn read_guard(above: &str, line: &str) -> Option<Guard> {
    if let Some(found) = pattern!(r"^(?:assert|debug_assert|invariant)!?[ (]([^,]+)").captures(line)
    {
        let condition = found[1].strip_suffix(");").unwrap_or(&found[1]);
        return Some(Guard::Asserts {
            condition: condition.to_owned(),
        });
    }
    let exit = pattern!(
        r"(?x) ^ (?<test> if.*? )? \ ? \b (?:
            (?: throw\ new\ | raise\ | return\ Err\(\ ? ) (?<error> [A-Za-z_][.:0-9A-Za-z_]* )
            | panic !? \( )"
    );
    let found = exit.captures(line)?;
    let test = found.name("test").map_or(above, |test| test.as_str());
    let condition = read_condition(test).map(str::to_owned);
    Some(match found.name("error") {
        Some(error) => Guard::Throws {
            error: error.as_str().to_owned(),
            condition,
        },
        None => Guard::Panics { condition },
    })
}

/// What an `if` tests, without its brackets.
fn read_condition(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("if")?;
    if !rest.starts_with([' ', '(']) {
        return None;
    }
    let mut condition = rest.trim_end_matches([' ', '{', ':']).trim();
    if let Some(opened) = condition.strip_prefix('(') {
        condition = opened.strip_suffix(')')?;
    }
    if condition.is_empty() {
        return None;
    }
    Some(condition)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<Guard> {
        let source = Source::new(text.to_owned());
        guards_in(&source, Lines::new(1, source.line_count()))
    }

    fn throws(error: &str, condition: &str) -> [Guard; 1] {
        [Guard::Throws {
            error: error.into(),
            condition: Some(condition.into()),
        }]
    }

    #[test]
    fn reads_guards_in_several_languages() {
        assert_eq!(
            read("if (!user) {\n// Why.\nthrow new Denied('no');"),
            throws("Denied", "!user")
        );
        assert_eq!(
            read("if (n < 0) throw new RangeError()"),
            throws("RangeError", "n < 0")
        );
        assert_eq!(
            read("if size <= 0:\nraise ValueError(size)"),
            throws("ValueError", "size <= 0")
        );
        let condition = "len(items) > 0".to_owned();
        assert_eq!(
            read("assert len(items) > 0, 'empty'"),
            [Guard::Asserts { condition }]
        );
        let condition = Some("err != nil".to_owned());
        assert_eq!(
            read("if err != nil {\npanic(err)"),
            [Guard::Panics { condition }]
        );
    }

    #[test]
    fn prose_holds_no_guard() {
        assert_eq!(read("// we raise Errors here"), []);
        assert_eq!(read("raised = True"), []);
        assert_eq!(read("\"\"\"Loads it, or will\nraise an error.\n\"\"\""), []);
    }
}
