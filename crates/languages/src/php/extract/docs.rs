//! Splits a docblock into its tags. All the pieces are slices of the file's text.

use sliver_syntax::Node;

/// A tag with one of these before its name says the same as the plain one, more exactly.
const TOOL_PREFIXES: [&str; 2] = ["phpstan-", "psalm-"];

#[derive(Default)]
pub(super) struct Doc<'t> {
    /// The tools' tags come first.
    tags: Vec<Tag<'t>>,
    /// Whether it refers to the docblock of the method that it overrides.
    pub is_inherited: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Tag<'t> {
    pub name: &'t str,
    /// All that follows the name.
    pub text: &'t str,
}

impl<'t> Doc<'t> {
    /// The nearest docblock above a declaration, or between its attributes and its keywords.
    pub fn of(declaration: Node<'t>) -> Self {
        let inside = declaration.child("attribute_list").and_then(|list| {
            let mut later = declaration.tokens().skip_while(|&token| token != list);
            later.nth(1).filter(|token| token.is_comment())
        });
        let above = std::iter::successors(declaration.previous(), |node| node.previous());
        let mut comments = inside
            .into_iter()
            .chain(above.take_while(|node| node.is_comment()));
        match comments.find(|comment| comment.text().starts_with("/**")) {
            Some(comment) => Self::parse(comment.text()),
            None => Self::default(),
        }
    }

    pub fn parse(comment: &'t str) -> Self {
        let comment = comment.trim_end_matches("*/");
        let mut starts = Vec::new();
        for (at, _) in comment.match_indices('@') {
            if comment[..at].ends_with([' ', '\t', '*']) {
                starts.push(at);
            }
        }
        let mut doc = Self {
            tags: Vec::new(),
            is_inherited: comment.contains("@inheritDoc") || comment.contains("@inheritdoc"),
        };
        let mut plain = Vec::new();
        for (index, &start) in starts.iter().enumerate() {
            let end = starts.get(index + 1).copied().unwrap_or(comment.len());
            let (name, text) = first_word(&comment[start + 1..end]);
            match TOOL_PREFIXES
                .iter()
                .find_map(|tool| name.strip_prefix(tool))
            {
                Some(name) => doc.tags.push(Tag { name, text }),
                None => plain.push(Tag { name, text }),
            }
        }
        doc.tags.append(&mut plain);
        doc
    }

    pub fn all(&self) -> impl Iterator<Item = Tag<'t>> {
        self.tags.iter().copied()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = Tag<'t>> {
        self.all().filter(move |tag| tag.name == name)
    }

    pub fn first(&self, name: &str) -> Option<Tag<'t>> {
        self.named(name).next()
    }

    /// The `@param` of a variable, given with its `$`.
    pub fn param(&self, variable: &str) -> Option<Tag<'t>> {
        self.named("param").find(|tag| tag.variable() == variable)
    }
}

impl<'t> Tag<'t> {
    /// The type that it starts with. `@var $name Type` is read too.
    pub fn written_type(self) -> &'t str {
        let (first, rest) = split_type(self.text);
        if !is_variable(first) {
            first
        } else if self.name == "var" {
            split_type(rest).0
        } else {
            ""
        }
    }

    /// With its `$`. It is empty if the tag names none.
    pub fn variable(self) -> &'t str {
        let (first, rest) = split_type(self.text);
        let word = if is_variable(first) {
            first
        } else {
            first_word(rest).0
        };
        let word = word.trim_start_matches(['&', '.']);
        let word = word.trim_end_matches([',', '.', ';']);
        if word.starts_with('$') { word } else { "" }
    }
}

/// In the place of a type, `$this` is one.
fn is_variable(word: &str) -> bool {
    word.starts_with('$') && word != "$this" && !word.starts_with("$this|")
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start_matches([' ', '\t']))
}

/// Parts the type at the start of a text from what follows. A type has spaces only inside brackets
/// and around its operators.
pub(super) fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0_usize;
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !character.is_whitespace() {
            previous = character;
        } else if depth == 0 && !matches!(previous, '|' | '&' | ':') {
            let rest = text[at..].trim_start_matches([' ', '\t']);
            if !rest.starts_with('|') && !rest.starts_with("& ") {
                return (&text[..at], rest);
            }
            previous = '|';
        }
    }
    (text, "")
}

#[test]
fn a_tag_has_a_type_and_a_variable_in_either_order() {
    let doc = Doc::parse("/**\n * @param array<int, A> | B ...$all Some\n * @var $one C\n */");
    assert_eq!(
        doc.param("$all").unwrap().written_type(),
        "array<int, A> | B"
    );
    let stated = doc.first("var").unwrap();
    assert_eq!((stated.variable(), stated.written_type()), ("$one", "C"));
}
