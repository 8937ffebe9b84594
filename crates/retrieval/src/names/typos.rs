//! Finds the names that are a typo or two away from a given one.

use sliver_model::Result;
use sliver_store::Store;

/// One typo is allowed for each this many characters, up to [`MAX_TYPOS`].
const CHARS_PER_TYPO: u32 = 4;
const MAX_TYPOS: u32 = 2;

/// The names that differ from `typed` only in letter case, then those one typo away, and so on.
pub fn names_by_distance(store: &Store, typed: &str) -> Result<Vec<Vec<String>>> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count() as u32;
    let typos = (length / CHARS_PER_TYPO).min(MAX_TYPOS);
    let typed_letters = letter_set(&typed);
    let mut groups = vec![Vec::new(); typos as usize + 1];
    for name in store.names_of_length(length - typos, length + typos)? {
        // A typo changes at most two letters of the set, which rules most names out cheaply.
        if (letter_set(&name) ^ typed_letters).count_ones() > 2 * typos {
            continue;
        }
        let distance = strsim::osa_distance(&name.to_lowercase(), &typed);
        if let Some(group) = groups.get_mut(distance) {
            group.push(name);
        }
    }
    for group in &mut groups {
        group.sort();
    }
    Ok(groups)
}

/// A bit for each letter that `text` has, in either case.
fn letter_set(text: &str) -> u64 {
    let mut set = 0;
    for byte in text.bytes() {
        set |= 1 << (u32::from(byte.to_ascii_lowercase()) % u64::BITS);
    }
    set
}
