//! What one reply rendered, and how that and the snapshots are stored.
//!
//! Both are postcard, compressed with LZ4. A row of version 1 is a [`Record`] alone. From version 2
//! on, the version's number follows, and then what that version adds. Older programs stop reading
//! where the record ends, so they can share a `state.db` with newer ones. Therefore the serialised
//! fields of the types in a record must never change.

use serde::{Deserialize, Serialize};
use sliver_model::{Error, Lines, Result};

use crate::{BlockRow, Told};

/// Version 2 adds the renumbered lines of each [`SentLines`].
const VERSION: u32 = 2;
/// LZ4 expands no further, so a damaged size cannot ask for gigabytes.
const MAX_EXPANSION: usize = 255;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub parent: Parent,
    /// A hash of the tool and its arguments.
    pub call: i64,
    pub lines: Vec<SentLines>,
    pub blocks: Vec<SentBlock>,
    /// Hashes of the files and blocks of which something was named and not sent.
    pub withheld: Vec<i64>,
}

/// The earlier replies that a reply builds on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Parent {
    /// All of the session so far.
    Everything,
    /// The reply of this number, and those that it descends from.
    Reply(u32),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SentLines {
    pub path: String,
    /// The hash of the file's text at the time, which is the key of its snapshot.
    pub hash: i64,
    pub told: Told,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SentBlock {
    pub key: String,
    pub rows: Vec<BlockRow>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it cannot be decompressed: {0}")]
    Compression(#[from] lz4_flex::block::DecompressError),
    #[error("it cannot be decoded: {0}")]
    Encoding(#[from] postcard::Error),
    #[error("its version, {0}, is unknown")]
    Version(u32),
    #[error("its text does not match its hash")]
    Hash,
}

impl Record {
    pub fn new(parent: Parent, call: i64) -> Self {
        Self {
            parent,
            call,
            lines: Vec::new(),
            blocks: Vec::new(),
            withheld: Vec::new(),
        }
    }

    /// The rows that this reply last sent under `key`.
    pub fn block(&self, key: &str) -> Option<&[BlockRow]> {
        let block = self.blocks.iter().rfind(|block| block.key == key)?;
        Some(&block.rows)
    }

    pub fn encode(&self) -> Vec<u8> {
        let renumbered: Vec<_> = self
            .lines
            .iter()
            .map(|lines| &lines.told.renumbered)
            .collect();
        compress(&(self, VERSION, renumbered))
    }

    pub fn decode(row: &[u8]) -> Result<Self, Unreadable> {
        let bytes = decompress(row)?;
        let (mut record, rest) = postcard::take_from_bytes::<Self>(&bytes)?;
        if rest.is_empty() {
            return Ok(record);
        }
        let (version, rest) = postcard::take_from_bytes::<u32>(rest)?;
        if version != VERSION {
            return Err(Unreadable::Version(version));
        }
        let renumbered: Vec<Vec<Lines>> = postcard::from_bytes(rest)?;
        for (lines, ranges) in record.lines.iter_mut().zip(renumbered) {
            lines.told.renumbered = ranges;
        }
        Ok(record)
    }
}

pub fn encode_snapshot(text: &str) -> Vec<u8> {
    compress(&text)
}

pub fn decode_snapshot(row: &[u8], hash: i64) -> Result<String, Unreadable> {
    let text: String = postcard::from_bytes(&decompress(row)?)?;
    if sliver_model::hash(&text) != hash {
        return Err(Unreadable::Hash);
    }
    Ok(text)
}

/// Takes a failed read of the ledger as an empty one, since the reply is good without it. Only
/// proven damage to the database's file is passed on, so that the file is set aside.
pub fn or_nothing<T: Default>(read: Result<T>) -> Result<T> {
    match read {
        Ok(_) | Err(Error::Corrupt { .. }) => read,
        Err(error) => {
            tracing::warn!("the ledger cannot be read, so its text is sent again: {error}");
            Ok(T::default())
        }
    }
}

fn compress(value: &impl Serialize) -> Vec<u8> {
    let bytes = postcard::to_stdvec(value).expect("plain data always encodes");
    lz4_flex::compress_prepend_size(&bytes)
}

fn decompress(row: &[u8]) -> Result<Vec<u8>, Unreadable> {
    let (size, body) = lz4_flex::block::uncompressed_size(row)?;
    Ok(lz4_flex::decompress(
        body,
        size.min(body.len() * MAX_EXPANSION),
    )?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(renumbered: Vec<Lines>) -> Record {
        let mut record = Record::new(Parent::Reply(3), 7);
        let sent = vec![Lines::new(1, 2)];
        record.lines.push(SentLines {
            path: "a.ts".to_owned(),
            hash: 9,
            told: Told { sent, renumbered },
        });
        record
    }

    #[test]
    fn a_row_keeps_its_renumbered_lines_after_the_part_that_version_1_reads() {
        let written = record(vec![Lines::new(5, 8)]);
        let row = written.encode();
        assert_eq!(Record::decode(&row).unwrap(), written);
        let as_version_1: Record = postcard::from_bytes(&decompress(&row).unwrap()).unwrap();
        assert_eq!(as_version_1, record(Vec::new()));
    }

    #[test]
    fn a_row_of_a_later_version_is_unreadable() {
        let row = compress(&(record(Vec::new()), VERSION + 1));
        assert!(matches!(Record::decode(&row), Err(Unreadable::Version(_))));
    }
}
