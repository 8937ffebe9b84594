//! Recognises the files that may hold credentials, which are never indexed.

use std::sync::LazyLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use sliver_model::pattern;

static SECRET_FILES: LazyLock<Gitignore> = LazyLock::new(|| {
    let mut builder = GitignoreBuilder::new("");
    // Patterns that need no folding of case are matched far more quickly.
    for line in include_str!("secret_files.txt")
        .to_ascii_lowercase()
        .lines()
    {
        builder.add_line(None, line).expect("a valid pattern");
    }
    builder.build().expect("valid patterns")
});

/// Whether the path alone says that a file may hold credentials.
pub fn is_secret(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    SECRET_FILES.matched(path, false).is_ignore()
}

/// Whether the text holds a key itself, and is not code that merely names the header of one.
pub fn holds_private_key(text: &str) -> bool {
    let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    if !has("PRIVATE KEY") && !has("AGE-SECRET-KEY-") && !has("Private-Lines:") {
        return false;
    }
    let key = pattern!(concat!(
        r"(?:PRIVATE KEY(?: BLOCK)? ?----|Private-Lines: [0-9]+)",
        // A line break may be real, escaped, or the seam between two strings. Some keys have headers.
        r#"(?:[^A-Za-z0-9/]|\\[rn]|[bru]["']|(?:Version|Comment|Proc-Type|DEK-Info):[^\n\\]*)*"#,
        // This much Base64 is no placeholder.
        r"[A-Za-z0-9+/]{40}",
        r"|AGE-SECRET-KEY-1[A-Z0-9]{40}",
    ));
    key.is_match(text)
}

#[test]
fn a_file_is_secret_by_its_name_unless_it_is_a_sample() {
    let secret = "app/.env.local .env .ENV_prod .env~ prod.env.bak a/.secrets.toml _netrc \
                  secrets.prod.yaml x.tfstate.backup client_secret_1.json home/.aws/credentials";
    for path in secret.split(' ') {
        assert!(is_secret(path), "{path}");
    }
    let plain = ".env.example src/env.ts .env.d.ts secrets.py secrets.example.yaml .envoy \
                 app.env.ts key.rs id_rsa.pub credentials.rb";
    for path in plain.split(' ') {
        assert!(!is_secret(path), "{path}");
    }
}

#[test]
fn a_key_is_found_however_its_lines_are_quoted() {
    let row = "Ab0/".repeat(16);
    for between in [
        "-----\n",
        "-----\\n\"\n  b\"",
        "-----\\n' +\n  '",
        " BLOCK-----\nVersion: 2\n\n",
        "-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0\n\n",
    ] {
        assert!(
            holds_private_key(&format!("PRIVATE KEY{between}{row}")),
            "{between}"
        );
    }
    assert!(!holds_private_key(&format!(
        "PRIVATE KEY-----') or hash == '{row}'"
    )));
}
