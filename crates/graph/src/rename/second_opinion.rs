//! Settles the words that a rename has left in doubt, by asking where each is defined.

use sliver_languages::Usage;
use sliver_model::{NameForm, Result};

use super::{
    family::Family,
    named::Named,
    searched::{Doubt, Edit, SearchedFile, Word},
};
use crate::{
    DefinitionFinder, Question, Reuse, Settled, WordAt,
    settle::{Sought, Verdict},
};

pub(super) fn settle(
    family: &Family,
    files: &mut [SearchedFile],
    finder: &dyn DefinitionFinder,
) -> Result<Settled> {
    let graph = family.graph;
    let mut asked = Vec::new();
    for file in files.iter().filter(|it| finder.serves(it.file.language)) {
        let open = file.words.iter().filter(|word| is_open_site(file, word));
        asked.extend(open.map(|word| place_of(file, word)));
    }
    if asked.is_empty() {
        return Ok(Settled::default());
    }
    let sought = Sought::new(graph, family.members.iter().map(|it| &it.symbol))?;
    let question = Question {
        name: &family.word,
        words: &asked,
        reuse: Reuse::Never,
        library_subclasses: &sought.library_subclasses,
    };
    let findings = finder.find(graph, &question)?;
    let mut settled = Settled::default();
    for file in files {
        for index in 0..file.words.len() {
            let place = place_of(file, &file.words[index]);
            match graph.verdict(&sought, &findings, place)? {
                Verdict::Ours if is_member_access(family, file, &file.words[index]) => {
                    file.words[index].edit = Some(Edit::Whole);
                    settled.confirmed += 1;
                }
                Verdict::Other => settled.dropped += 1,
                Verdict::Ours | Verdict::OursAmongOthers | Verdict::Open => continue,
            }
            file.words[index].doubt = None;
        }
    }
    settled.failure = findings.failure;
    Ok(settled)
}

/// A shorthand, or a word that another must agree with, needs more than its definition to be edited.
fn is_open_site(file: &SearchedFile, word: &Word) -> bool {
    word.doubt == Some(Doubt::Possible)
        && word.edit.is_none()
        && word.occurrence.usage == Usage::Name
        && word.occurrence.follows.is_none()
        && !file.sites.ending_at(word.end).is_empty()
}

/// A server looks through imports, exports and aliases, whose own names may have to stay. So only
/// the `name` of `receiver.name` is sure to change with the member that it leads to.
fn is_member_access(family: &Family, file: &SearchedFile, word: &Word) -> bool {
    let mut sites = file.sites.ending_at(word.end).iter();
    family.members.iter().all(Named::is_member)
        && sites.all(|site| site.reading.form == NameForm::Member)
}

fn place_of(file: &SearchedFile, word: &Word) -> WordAt {
    WordAt {
        file: file.file.id,
        start: word.occurrence.start,
    }
}
