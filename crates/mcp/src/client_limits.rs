//! The longest reply that each client passes on to its model whole.

const NO_LIMIT: usize = usize::MAX;

/// Part of a client's name, and its limit in tokens. The first that matches holds.
const REPLY_LIMITS: &[(&str, usize)] = &[
    // Cursor calls itself `cursor-vscode`.
    ("cursor", NO_LIMIT),
    ("visual studio code", 1600),
    ("vscode", 1600),
    ("gemini", 8000),
    ("codex", 9000),
    ("claude-code", 24_000),
];

pub fn budget_cap(client: Option<&str>) -> usize {
    let client = client.unwrap_or_default().to_lowercase();
    for &(name, limit) in REPLY_LIMITS {
        if client.contains(name) {
            return limit;
        }
    }
    NO_LIMIT
}

#[test]
fn cursor_is_not_taken_for_vs_code() {
    assert_eq!(budget_cap(Some("Visual Studio Code")), 1600);
    assert_eq!(budget_cap(Some("cursor-vscode")), NO_LIMIT);
    assert_eq!(budget_cap(None), NO_LIMIT);
}
