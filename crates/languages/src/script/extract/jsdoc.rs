//! Splits a JSDoc comment into its tags.

use sliver_model::pattern;
use sliver_syntax::Node;

#[derive(Default)]
pub struct JsDoc<'t> {
    pub tags: Vec<Tag<'t>>,
}

/// `@keyword {written_type} name`, where a part that is absent is empty.
pub struct Tag<'t> {
    pub keyword: &'t str,
    pub written_type: &'t str,
    pub name: &'t str,
    /// All that follows the type.
    pub rest: &'t str,
}

impl<'t> JsDoc<'t> {
    /// The compiler allows blank lines and plain comments between a JSDoc and its subject.
    pub fn above(node: Node<'t>) -> Self {
        let mut below = node;
        while let Some(comment) = below.previous()
            && comment.is_comment()
        {
            if comment.text().starts_with("/**") {
                return Self::parse(comment.text());
            }
            below = comment;
        }
        Self::default()
    }

    pub fn parse(comment: &'t str) -> Self {
        let mut tags = Vec::new();
        let Some(content) = comment.strip_prefix("/**") else {
            return Self { tags };
        };
        let mut text = content.trim_end_matches("*/");
        // The tags are found from the last to the first, since each ends where the next starts.
        for (at, _) in content.rmatch_indices('@') {
            // An `@` inside a word belongs to an address, or to the scope of a package.
            if at == 0 || content[..at].ends_with([' ', '\t', '\n', '*']) {
                tags.push(Tag::parse(&text[at + 1..]));
                text = &text[..at];
            }
        }
        tags.reverse();
        Self { tags }
    }

    /// The type that is written after `@keyword`.
    pub fn type_of(&self, keyword: &str) -> Option<&'t str> {
        let mut tags = self.tags.iter();
        let tag = tags.find(|tag| tag.keyword == keyword && !tag.written_type.is_empty())?;
        Some(tag.written_type)
    }

    /// The type of a parameter. One that is destructured has no name, and goes by its position.
    pub fn param(&self, name: &str, position: usize) -> Option<&'t str> {
        let mut params = self.tags.iter().filter(|tag| tag.is_param());
        let tag = if name.is_empty() {
            params.nth(position)?
        } else {
            params.find(|tag| tag.name == name)?
        };
        if tag.written_type.is_empty() {
            return None;
        }
        Some(tag.written_type)
    }

    pub fn tags_named(&self, keyword: &str) -> impl Iterator<Item = &Tag<'t>> {
        self.tags.iter().filter(move |tag| tag.keyword == keyword)
    }
}

impl<'t> Tag<'t> {
    /// `block` is the text between one tag's `@` and the next.
    fn parse(block: &'t str) -> Self {
        let keyword_end = block.find(|c: char| !c.is_alphabetic());
        let (keyword, text) = block.split_at(keyword_end.unwrap_or(block.len()));
        let text = text.trim_start();
        let (written_type, rest) = match closing_brace(text) {
            Some(end) => (&text[1..end], text[end + 1..].trim_start()),
            None => ("", text),
        };
        // An optional parameter is written `[name]` or `[name=default]`.
        let name = rest.trim_start_matches('[');
        let name_end = name.find(|c: char| c.is_whitespace() || "]=,".contains(c));
        Self {
            keyword,
            written_type,
            name: &name[..name_end.unwrap_or(name.len())],
            rest,
        }
    }

    /// Whether it describes a whole parameter, and not a member of one such as `options.depth`.
    pub fn is_param(&self) -> bool {
        self.keyword == "param" && !self.name.contains('.')
    }

    /// The names of `@template A, B`.
    pub fn listed_names(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let list = pattern!(r"(?-u)^\w+(?:, *\w+)+").find(self.rest);
        let names = list.map_or(self.name, |list| list.as_str());
        names.split(',').map(str::trim)
    }
}

/// Where the brace that opens `text` is closed.
fn closing_brace(text: &str) -> Option<usize> {
    if !text.starts_with('{') {
        return None;
    }
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}
