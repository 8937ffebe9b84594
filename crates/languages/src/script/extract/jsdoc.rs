//! Splits a JSDoc comment into its tags.

use sliver_syntax::{Node, split_outside_brackets};

#[derive(Default)]
pub struct JsDoc<'t> {
    pub tags: Vec<Tag<'t>>,
}

/// `@keyword {written_type} name`, where a part that is absent is empty.
pub struct Tag<'t> {
    pub keyword: &'t str,
    pub written_type: &'t str,
    pub name: &'t str,
    /// All that follows the keyword.
    pub text: &'t str,
}

impl<'t> JsDoc<'t> {
    /// A blank line between the comment and its subject is common, and the compiler allows it.
    pub fn above(node: Node<'t>) -> Self {
        match node.previous() {
            Some(comment) if comment.is_comment() => Self::parse(comment.text()),
            _ => Self::default(),
        }
    }

    pub fn parse(comment: &'t str) -> Self {
        let Some(content) = comment.strip_prefix("/**") else {
            return Self::default();
        };
        let tags = content.split('@').skip(1).filter_map(Tag::parse).collect();
        Self { tags }
    }

    /// The type that is written after `@keyword`.
    pub fn type_of(&self, keyword: &str) -> Option<&'t str> {
        let tag = self.typed_tags().find(|tag| tag.keyword == keyword)?;
        Some(tag.written_type)
    }

    /// The type of the parameter of that name.
    pub fn param(&self, name: &str) -> Option<&'t str> {
        if name.is_empty() {
            return None;
        }
        let mut tags = self.typed_tags();
        let tag = tags.find(|tag| tag.keyword == "param" && tag.name == name)?;
        Some(tag.written_type)
    }

    /// The names of the type parameters.
    pub fn templates(&self) -> impl Iterator<Item = &'t str> {
        let templates = self.tags.iter().filter(|tag| tag.keyword == "template");
        templates.map(|tag| tag.name)
    }

    fn typed_tags(&self) -> impl Iterator<Item = &Tag<'t>> {
        self.tags.iter().filter(|tag| !tag.written_type.is_empty())
    }
}

impl<'t> Tag<'t> {
    /// `block` is the text between one `@` and the next.
    fn parse(block: &'t str) -> Option<Self> {
        let (keyword, text) = block.split_once(char::is_whitespace)?;
        let text = text.trim_start();
        let braced = leading_braces(text);
        let inside = braced.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
        let word = text[braced.len()..].split_whitespace().next();
        // An optional parameter is written `[name]` or `[name=default]`.
        let word = word.unwrap_or_default().trim_start_matches('[');
        Some(Self {
            keyword,
            written_type: inside.unwrap_or_default(),
            name: word.split([']', '=', ',']).next()?,
            text,
        })
    }
}

/// The `{…}` that `text` starts with, as far as it stands on the first line.
fn leading_braces(text: &str) -> &str {
    if !text.starts_with('{') {
        return "";
    }
    let braced = split_outside_brackets(text, ' ')[0];
    braced.lines().next().unwrap_or_default()
}
