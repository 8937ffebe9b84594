//! The encoding of values that are stored as blobs: postcard, compressed with LZ4.

use std::fmt::Display;

use serde::{Serialize, de::DeserializeOwned};
use sliver_model::{Error, Result};

/// LZ4 expands a byte to at most this many, so a damaged size cannot ask for gigabytes.
const MAX_EXPANSION: usize = 255;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    lz4_flex::compress_prepend_size(&encode_uncompressed(value))
}

/// A failure blames no database, since only the caller knows where the bytes are from.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let (size, body) = lz4_flex::block::uncompressed_size(bytes).map_err(undecodable)?;
    let size = size.min(body.len() * MAX_EXPANSION);
    let plain = lz4_flex::decompress(body, size).map_err(undecodable)?;
    decode_uncompressed(&plain)
}

/// For values that are too small to gain from compression.
pub fn encode_uncompressed(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}

pub fn decode_uncompressed<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(undecodable)
}

fn undecodable(error: impl Display) -> Error {
    Error::Failed(format!("a stored value does not decode: {error}"))
}
