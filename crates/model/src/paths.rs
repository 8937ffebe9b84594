//! Paths as the index keeps them: relative to the root, with forward slashes. The root itself is `""`.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// In Unicode's form NFC, which keyboards type. macOS has stored names decomposed.
pub fn composed(path: &str) -> Cow<'_, str> {
    if path.is_ascii() {
        Cow::Borrowed(path)
    } else {
        Cow::Owned(path.nfc().collect())
    }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file name up to its first dot, not counting a leading one.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.match_indices('.')
        .find(|&(at, _)| at > 0)
        .map_or(name, |(at, _)| &name[..at])
}

/// A folder's entry file goes by the folder's path.
pub fn module_path(path: &str) -> &str {
    if matches!(stem(path), "index" | "__init__" | "mod") {
        parent(path)
    } else {
        path
    }
}

/// The last part of an import of this file.
pub fn module_name(path: &str) -> &str {
    stem(module_path(path))
}

pub fn extension(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// The folders that hold `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        [folder, "/", name].concat()
    }
}

/// Follows `relative`, with its `.` and `..`, from `folder`. Gives `None` if it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// What is left of `path` below `folder`, if it is that folder or lies in it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// How many leading folders two paths have in common.
pub fn shared_depth(a: &str, b: &str) -> usize {
    a.split('/')
        .zip(b.split('/'))
        .take_while(|(a, b)| a == b)
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_never_leaves_the_root() {
        assert_eq!(join("a/b", "../c/./d.ts").as_deref(), Some("a/c/d.ts"));
        assert_eq!(join("a", "../../x"), None);
        assert_eq!(below("src-old/a.ts", "src"), None);
        assert_eq!(below("src/a.ts", "src"), Some("a.ts"));
    }
}
