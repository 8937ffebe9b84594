//! Works out what is held of a file by replaying what was sent of each of its versions.

use sliver_model::Result;
use sliver_store::State;

use crate::{
    HeldLines,
    record::{self, SentLines},
};

/// How many versions of one file are followed. Each costs a diff.
const MAX_VERSIONS: usize = 32;

/// A file as it is at the time of the call.
#[derive(Clone, Copy)]
pub struct FileVersion<'a> {
    pub path: &'a str,
    pub text: &'a str,
    /// The hash of `text`.
    pub hash: i64,
}

/// What is held of `file` after the replies that told `sent` of it, which come oldest first.
pub fn replay(state: Option<&State>, sent: &[&SentLines], file: FileVersion) -> Result<HeldLines> {
    let versions: Vec<_> = sent.chunk_by(|a, b| a.hash == b.hash).collect();
    let followed = &versions[versions.len().saturating_sub(MAX_VERSIONS)..];
    let mut held = HeldLines::default();
    let mut previous_text = String::new();
    for version in followed {
        let Some(text) = text_of(state, version[0].hash, file)? else {
            // What was sent of this version may have replaced anything that was sent before.
            held = HeldLines::default();
            previous_text.clear();
            continue;
        };
        held = held.after_edit(&previous_text, &text);
        for lines in *version {
            held.apply(&lines.told);
        }
        previous_text = text;
    }
    Ok(held.after_edit(&previous_text, file.text))
}

/// The text that `file` had when its hash was `hash`, if that is still known.
fn text_of(state: Option<&State>, hash: i64, file: FileVersion) -> Result<Option<String>> {
    if hash == file.hash {
        return Ok(Some(file.text.to_owned()));
    }
    let Some(state) = state else {
        return Ok(None);
    };
    let Some(bytes) = record::or_nothing(state.snapshot(hash))? else {
        tracing::debug!("no snapshot of {} is kept, so it is sent again", file.path);
        return Ok(None);
    };
    match record::decode_snapshot(&bytes, hash) {
        Ok(text) => Ok(Some(text)),
        Err(error) => {
            tracing::warn!("a snapshot of {} is taken as not held: {error}", file.path);
            Ok(None)
        }
    }
}
