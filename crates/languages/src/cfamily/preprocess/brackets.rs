//! Closes the brackets of half-typed code, so that it costs no more than its own function.

use super::{Source, Token};

/// A closing bracket looks no further back for its partner.
const MAX_UNCLOSED: usize = 16;

struct Opening {
    at: usize,
    /// The indentation of the statement that it belongs to.
    indent: usize,
    /// Whether what it holds may be indented no further than that, as in a namespace.
    may_be_flush: bool,
}

/// Gives tokens whose brackets all match.
pub fn mend<'t>(tokens: Vec<Token<'t>>, source: &mut Source) -> Vec<Token<'t>> {
    let count = |mark| tokens.iter().filter(|token| token.text == mark).count();
    let lacks_braces = count("{") > count("}");
    let mut mender = Mender {
        tokens,
        source,
        open: Vec::new(),
        last_block: 0,
    };
    let mut indent = 0;
    let mut may_be_flush = false;
    let mut starts_statement = true;
    for at in 0..mender.tokens.len() {
        let token = mender.tokens[at];
        if lacks_braces {
            mender.close_by_indentation(at);
        }
        if starts_statement {
            indent = token.indent.unwrap_or(indent);
            may_be_flush = false;
        }
        may_be_flush |= matches!(token.text, "namespace" | "extern" | "switch");
        match token.text {
            "(" | "[" | "{" => mender.open.push(Opening {
                at,
                indent,
                may_be_flush,
            }),
            ")" => mender.close(at, "("),
            "]" => mender.close(at, "["),
            "}" => mender.close(at, "{"),
            _ => {}
        }
        let previous = mender.tokens[at.saturating_sub(1)].text;
        starts_statement = match token.text {
            "{" | "}" => true,
            ";" => mender.innermost() != "(",
            ":" => matches!(previous, "public" | "protected" | "private"),
            _ => false,
        };
    }
    while let Some(opening) = mender.open.pop() {
        mender.abandon(opening.at);
    }
    mender.tokens.retain(|token| !token.text.is_empty());
    mender.tokens
}

/// For each opening bracket, the position of the one that closes it.
pub fn partners(tokens: &[Token]) -> Vec<usize> {
    let mut partners: Vec<_> = (0..tokens.len()).collect();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if matches!(token.text, "(" | "[" | "{") {
            open.push(at);
        } else if matches!(token.text, ")" | "]" | "}")
            && let Some(opening) = open.pop()
        {
            partners[opening] = at;
        }
    }
    partners
}

struct Mender<'a, 't> {
    /// One that was taken out has no text.
    tokens: Vec<Token<'t>>,
    source: &'a mut Source,
    open: Vec<Opening>,
    /// The `{` that was closed last.
    last_block: usize,
}

impl Mender<'_, '_> {
    fn innermost(&self) -> &str {
        self.open
            .last()
            .map_or("", |open| self.tokens[open.at].text)
    }

    fn close(&mut self, at: usize, wanted: &str) {
        let nearest = self.open.iter().rev().take(MAX_UNCLOSED);
        let mut marks = nearest.map(|open| self.tokens[open.at].text);
        if marks.find(|&mark| mark == wanted || mark == "{") != Some(wanted) {
            self.source.note_break(self.tokens[at].line);
            return self.remove(at);
        }
        while let Some(opening) = self.open.pop() {
            if self.tokens[opening.at].text == wanted {
                self.last_block = opening.at;
                return;
            }
            self.abandon(opening.at);
        }
    }

    /// Ends the blocks that a line is no longer indented under.
    fn close_by_indentation(&mut self, at: usize) {
        let token = self.tokens[at];
        let is_label = self.tokens.get(at + 1).is_some_and(|next| next.text == ":");
        let Some(indent) = token.indent else { return };
        if is_label || !token.is_word() && token.text != "}" {
            return;
        }
        let has_left = |open: &mut Opening| {
            !open.may_be_flush && (indent < open.indent || indent == open.indent && token.is_word())
        };
        let mut outermost = None;
        while let Some(opening) = self.open.pop_if(has_left) {
            if let Some(inner) = outermost.replace(opening.at) {
                self.abandon(inner);
            }
        }
        match outermost {
            Some(opening) if token.is_word() && self.tokens[opening].text == "{" => {
                self.close_before(opening, at);
            }
            Some(opening) => self.abandon(opening),
            None => {}
        }
    }

    /// There may be no room for a `}`, so the block's last token becomes one.
    fn close_before(&mut self, opening: usize, at: usize) {
        self.source.note_break(self.tokens[opening].line);
        let mut inside = (opening + 1..at).rev();
        let Some(last) = inside.find(|&at| !self.tokens[at].text.is_empty()) else {
            return self.abandon(opening);
        };
        if matches!(self.tokens[last].text, "}" | ")" | "]") {
            self.abandon(self.last_block);
        }
        self.tokens[last] = self.source.replace(self.tokens[last], "}");
        self.last_block = opening;
    }

    /// Ends the statement at a bracket that is never closed.
    fn abandon(&mut self, opening: usize) {
        let bracket = self.tokens[opening];
        if bracket.text.is_empty() {
            return;
        }
        self.source.note_break(bracket.line);
        self.tokens[opening] = self.source.replace(bracket, ";");
        if bracket.text == "{" {
            return;
        }
        let before = opening.saturating_sub(1);
        if matches!(self.tokens[before].text, "if" | "while" | "for" | "switch") {
            self.remove(before);
        }
        for at in opening + 1..self.tokens.len() {
            let token = self.tokens[at];
            if token.line != bracket.line || matches!(token.text, ";" | "{" | "}") {
                break;
            }
            self.remove(at);
        }
    }

    fn remove(&mut self, at: usize) {
        let token = self.tokens[at];
        self.source.blank(token.start..token.end());
        self.tokens[at].text = "";
    }
}
