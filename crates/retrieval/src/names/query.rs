//! Reads a query such as `getUser` or `Auth.login`, and judges how well a symbol answers it.

use sliver_graph::dotted;
use sliver_model::{Symbol, paths, words};

/// A shorter query is found in the middle of words by chance.
const SHORTEST_INSIDE: usize = 4;

pub struct NameQuery {
    name: String,
    /// The parts of the name, in lower case.
    words: Vec<String>,
    /// The words with nothing between them.
    letters: String,
    /// What was written just before the name, as `Auth` is in `Auth.login`.
    owner: Option<String>,
}

/// How well a name answers a query, best first. The examples are for the query `getUser`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    Exact,
    /// `get_user`
    SameWords,
    /// `getUserName`
    FirstWords,
    /// `getUsers`
    Prefix,
    /// `userGetter`
    Parts,
    /// `forgetUser`
    Inside,
    /// `getUsre`
    Typo,
}

/// How well what holds a symbol answers a query, best first. The examples are for `App.render`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OwnerMatch {
    /// `App.render`. Every symbol has this if the query names no owner.
    Exact,
    /// `app.render`, or the `render` of a module `app`.
    AnyCase,
    /// `AppBar.render`, or `Menu.render` in a folder `app`.
    Inside,
}

impl NameQuery {
    pub fn parse(typed: &str) -> Self {
        let is_punctuation = |c: char| !c.is_alphanumeric() && !"_$#".contains(c);
        let cleaned = dotted(typed.trim_matches(is_punctuation));
        let mut name = cleaned.as_str();
        let mut owner = None;
        if !cleaned.contains(' ') {
            let mut segments = cleaned.rsplit('.');
            name = segments.next().unwrap_or_default();
            owner = segments.next().map(str::to_owned);
        }
        let words = lowercase_words(name);
        Self {
            name: name.to_owned(),
            letters: words.concat(),
            words,
            owner,
        }
    }

    pub fn without_owner(self) -> Self {
        Self {
            owner: None,
            ..self
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Whether it could have been typed with no thought of letter case, as `user` for `User`.
    pub fn is_plain_word(&self) -> bool {
        self.owner.is_none() && self.name.chars().all(char::is_lowercase)
    }

    /// Text that every matching name holds. It is ASCII, since SQLite folds no other letters' case.
    pub fn probe(&self) -> Option<&str> {
        let longest = self.words.iter().max_by_key(|word| word.len())?;
        longest
            .split(|c: char| !c.is_ascii())
            .max_by_key(|run| run.len())
    }

    pub fn match_name(&self, name: &str) -> Option<NameMatch> {
        let words = lowercase_words(name);
        let letters = words.concat();
        let starts_a_word = |wanted: &String| words.iter().any(|word| word.starts_with(wanted));
        if name == self.name {
            Some(NameMatch::Exact)
        } else if letters == self.letters {
            Some(NameMatch::SameWords)
        } else if words.starts_with(&self.words) {
            Some(NameMatch::FirstWords)
        } else if letters.starts_with(&self.letters) {
            Some(NameMatch::Prefix)
        } else if self.words.iter().all(starts_a_word) {
            Some(NameMatch::Parts)
        } else if self.letters.len() >= SHORTEST_INSIDE && letters.contains(&self.letters) {
            Some(NameMatch::Inside)
        } else {
            None
        }
    }

    pub fn match_owner(&self, symbol: &Symbol) -> Option<OwnerMatch> {
        let Some(wanted) = &self.owner else {
            return Some(OwnerMatch::Exact);
        };
        let outer = symbol.title().rsplit('.').nth(1);
        if outer == Some(wanted) {
            return Some(OwnerMatch::Exact);
        }
        let wanted = wanted.to_lowercase();
        let holds_wanted = |text: &str| text.to_lowercase().contains(&wanted);
        if outer
            .unwrap_or(paths::module_name(&symbol.path))
            .to_lowercase()
            == wanted
        {
            Some(OwnerMatch::AnyCase)
        } else if holds_wanted(&symbol.qualified) || holds_wanted(&symbol.path) {
            Some(OwnerMatch::Inside)
        } else {
            None
        }
    }
}

fn lowercase_words(text: &str) -> Vec<String> {
    words::each_part(text).map(str::to_lowercase).collect()
}

#[test]
fn each_kind_of_match_is_told_apart() {
    let query = NameQuery::parse("getUser()");
    for (name, expected) in [
        ("getUser", Some(NameMatch::Exact)),
        ("get_user", Some(NameMatch::SameWords)),
        ("getUserName", Some(NameMatch::FirstWords)),
        ("getUsers", Some(NameMatch::Prefix)),
        ("userGetter", Some(NameMatch::Parts)),
        ("forgetUser", Some(NameMatch::Inside)),
        ("setUser", None),
    ] {
        assert_eq!(query.match_name(name), expected, "{name}");
    }
}
