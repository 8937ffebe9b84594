//! Matches the code spans of documents to symbols, by name.

use sliver_model::{EdgeKind, Kind, Result, Role, Symbol, words};

use crate::{Graph, UseSite, remainder::Subject};

/// The code spans that spell a symbol's name or title.
#[derive(Default)]
pub(crate) struct CodeSpans {
    pub sure: Vec<UseSite>,
    /// Those that may as well mean something else.
    pub ambiguous: Vec<UseSite>,
}

impl Graph<'_> {
    pub(crate) fn code_spans(&self, subject: &Subject) -> Result<CodeSpans> {
        let symbol = &subject.symbol;
        let mut spellings = vec![symbol.name.as_str(), symbol.title(), symbol.full_title()];
        spellings.dedup();
        let mut spans = CodeSpans::default();
        for spelling in spellings {
            let sites = self.unresolved_named(spelling)?;
            let mut sites = sites
                .iter()
                .filter(|site| site.kind == EdgeKind::Documents)
                .peekable();
            if sites.peek().is_none() {
                continue;
            }
            let is_sure = match self.meaning_of_span(spelling)? {
                Some(meant) => subject.is_current() && meant.id == symbol.id,
                None => !subject.is_current() && spelling == symbol.title(),
            };
            let list = if is_sure {
                &mut spans.sure
            } else {
                &mut spans.ambiguous
            };
            list.extend(sites.map(UseSite::from));
        }
        Ok(spans)
    }

    /// The one symbol that a code span can mean.
    pub(crate) fn meaning_of_span(&self, text: &str) -> Result<Option<Symbol>> {
        let name = text.rsplit('.').next().unwrap_or(text);
        let mut found = self.store.symbols_qualified(name, text)?;
        found.retain(|symbol| {
            symbol.name == name
                && !matches!(symbol.kind, Kind::Heading | Kind::Constructor)
                && symbol.role < Role::Test
        });
        if found.iter().any(|symbol| !symbol.is_declaration) {
            found.retain(|symbol| !symbol.is_declaration);
        }
        let [symbol] = &found[..] else {
            return Ok(None);
        };
        // A plain word such as `name` is as likely a key or a parameter as some class's member.
        let is_plain_word = words::parts(text).len() < 2;
        if is_plain_word && symbol.parent.is_some() {
            return Ok(None);
        }
        Ok(found.pop())
    }
}
