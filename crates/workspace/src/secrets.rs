//! Recognises the files that may hold credentials, which are never indexed.

use sliver_model::paths;

const SECRET_EXTENSIONS: &[&str] = &[
    "pem", "key", "p12", "pfx", "jks", "keystore", "ppk", "tfstate", "tfvars",
];
const SECRET_NAMES: &[&str] = &[
    ".envrc",
    ".npmrc",
    ".pypirc",
    ".netrc",
    ".pgpass",
    ".htpasswd",
    ".git-credentials",
    ".dev.vars",
    "credentials.json",
    "secrets.json",
    "secrets.yaml",
    "secrets.yml",
    "secrets.toml",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
];
/// An environment file with one of these extensions shows the names of settings, not their values.
const SAMPLE_EXTENSIONS: &[&str] = &["example", "sample", "template", "dist"];
const KEY_HEADER_END: &str = "PRIVATE KEY-----";
/// This much Base64 after a header is a key, and no placeholder.
const MIN_KEY_BYTES: usize = 40;

/// Whether the path alone says that a file may hold credentials.
pub fn is_secret(path: &str) -> bool {
    let name = paths::file_name(path).to_ascii_lowercase();
    let extension = paths::extension(&name);
    let is_env = name.starts_with(".env.") || name.starts_with(".env-") || extension == "env";
    if is_env && !SAMPLE_EXTENSIONS.contains(&extension) {
        return true;
    }
    SECRET_EXTENSIONS.contains(&extension)
        || SECRET_NAMES.contains(&name.as_str())
        || path.ends_with(".aws/credentials")
}

/// Whether the text holds a key itself, and is not code that merely names the header of one.
pub fn holds_private_key(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), KEY_HEADER_END)
        .any(|at| starts_with_key(&text[at + KEY_HEADER_END.len()..]))
}

fn starts_with_key(after_header: &str) -> bool {
    // The line break may be real, escaped, or the seam between two strings.
    let is_line_break = |c: char| c.is_whitespace() || "\\rn\"'+,".contains(c);
    let body = after_header.trim_start_matches(is_line_break);
    if body.starts_with("Proc-Type") {
        return true;
    }
    let Some(start) = body.as_bytes().get(..MIN_KEY_BYTES) else {
        return false;
    };
    start
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte))
}

#[test]
fn an_environment_file_is_secret_unless_it_is_a_sample() {
    assert!(is_secret("app/.env.local"));
    assert!(is_secret(".env"));
    assert!(!is_secret(".env.example"));
    assert!(!is_secret("src/env.ts"));
}
