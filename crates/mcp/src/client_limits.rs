//! The longest reply that each client passes on to its model whole.

use sliver_tools::ReplyCap;

/// Claude Code takes this much from a tool that declares it, and half as much otherwise.
pub const CLAUDE_CODE_BYTES: usize = 100_000;
const NONE: usize = usize::MAX;

/// Part of a client's name, and its limits. The first that matches holds. A limit in characters is
/// kept in bytes, which are never fewer.
const CLIENTS: &[(&str, ReplyCap)] = &[
    // Cursor calls itself `cursor-vscode`.
    ("cursor", ReplyCap::NONE),
    ("visual studio code", VS_CODE),
    ("vscode", VS_CODE),
    ("code - oss", VS_CODE),
    ("gemini", cap(8000, 40_000, NONE)),
    ("codex", cap(9000, 38_000, NONE)),
    ("opencode", cap(NONE, 50_000, 2000)),
    ("claude-code", cap(24_000, CLAUDE_CODE_BYTES, NONE)),
];
const VS_CODE: ReplyCap = cap(1600, 8000, NONE);

const fn cap(tokens: usize, bytes: usize, lines: usize) -> ReplyCap {
    ReplyCap {
        tokens,
        bytes,
        lines,
    }
}

/// The part of its name by which a client is known, if it is.
pub fn known_name(client: &str) -> Option<&'static str> {
    row(client).map(|(name, _)| *name)
}

pub fn reply_cap(client: &str) -> ReplyCap {
    row(client).map_or(ReplyCap::NONE, |(_, cap)| *cap)
}

fn row(client: &str) -> Option<&'static (&'static str, ReplyCap)> {
    let client = client.to_lowercase();
    CLIENTS.iter().find(|(name, _)| client.contains(name))
}

#[test]
fn cursor_is_not_taken_for_vs_code() {
    assert_eq!(reply_cap("Visual Studio Code").tokens, 1600);
    assert_eq!(reply_cap("cursor-vscode").tokens, NONE);
    assert_eq!(reply_cap("").bytes, NONE);
}
