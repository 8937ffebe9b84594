//! What a conversation holds after edits, rewinds, expiry and damage to its rows.

use sliver_ledger::{Conversation, FileVersion, HeldRun, Request, Told};
use sliver_model::{Lines, hash};
use sliver_store::{NewReply, State};

const TEXT: &str = "a\nb\nc\n";
const ALL: Lines = Lines { first: 1, last: 3 };
const NONE: [u32; 0] = [];
const HOUR: i64 = 60 * 60;

struct Ledger {
    state: State,
    now: i64,
    /// What each reply is said to cost.
    tokens: usize,
    _folder: tempfile::TempDir,
}

struct Reply {
    id: String,
    sent: Vec<u32>,
    held: Vec<HeldRun>,
}

impl Ledger {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let state = State::open(&folder.path().join("state.db")).unwrap();
        Self {
            state,
            now: 0,
            tokens: 10,
            _folder: folder,
        }
    }

    fn resume(&self, id: &str) -> Conversation<'_> {
        let request = Request {
            session_id: Some(id),
            call: 0,
            is_fresh: false,
            now: self.now,
        };
        Conversation::resume(Some(&self.state), &request).unwrap()
    }

    /// Reads `lines` of a file that holds `text`.
    fn read(&self, id: &str, text: &str, lines: Lines) -> Reply {
        let file = FileVersion {
            path: "a.ts",
            text,
            hash: hash(text),
        };
        let mut conversation = self.resume(id);
        let held_lines = conversation.held_lines(file).unwrap();
        let sent: Vec<_> = lines
            .iter()
            .filter(|&line| !held_lines.holds(line))
            .collect();
        let held = held_lines.runs_in(lines);
        let told = Told {
            sent: Lines::runs(sent.clone()),
            renumbered: held.iter().map(|run| run.lines).collect(),
        };
        conversation.note_lines(file, told);
        let id = conversation.commit(self.tokens, 0).unwrap();
        Reply { id, sent, held }
    }

    fn add_row(&self, row: &[u8]) {
        let reply = NewReply {
            session: "s",
            data: row,
            tokens: 10,
            reach: 1000,
            now: self.now,
        };
        self.state.record_reply(&reply).unwrap();
    }

    fn add_snapshot(&self, text: &str, row: Vec<u8>) {
        self.state
            .keep_snapshot(hash(text), self.now, || row)
            .unwrap();
    }
}

fn line(number: u32) -> Lines {
    Lines::new(number, number)
}

#[test]
fn replies_expire_with_idle_time() {
    let mut ledger = Ledger::new();
    ledger.read("s", TEXT, ALL);
    ledger.now += HOUR;
    assert_eq!(ledger.read("s", TEXT, ALL).sent, NONE);
    ledger.now += HOUR + 1;
    assert_eq!(ledger.read("s", TEXT, ALL).sent, [1, 2, 3]);
}

#[test]
fn replies_expire_with_distance_even_if_their_lines_are_named_again() {
    let mut ledger = Ledger::new();
    ledger.read("s", TEXT, ALL);
    ledger.tokens = 100_000;
    assert_eq!(ledger.read("s", TEXT, ALL).sent, NONE);
    assert_eq!(ledger.read("s", TEXT, ALL).sent, [1, 2, 3]);
}

#[test]
fn an_edit_that_is_undone_is_sent_again() {
    let ledger = Ledger::new();
    ledger.read("s", TEXT, ALL);
    assert_eq!(ledger.read("s", "a\nB\nc\n", ALL).sent, [2]);
    assert_eq!(ledger.read("s", TEXT, ALL).sent, [2]);
}

#[test]
fn a_deletion_is_still_told_after_a_read_elsewhere() {
    let ledger = Ledger::new();
    ledger.read("s", TEXT, ALL);
    ledger.read("s", "a\nc\nd\ne\n", line(4));
    assert_eq!(
        ledger.read("s", "a\nc\nd\ne\n", Lines::new(1, 2)).sent,
        [1, 2]
    );
}

#[test]
fn a_move_is_told_once() {
    let ledger = Ledger::new();
    ledger.read("s", TEXT, ALL);
    let lines = Lines::new(2, 4);
    for was in [ALL, lines] {
        assert_eq!(
            ledger.read("s", "new\na\nb\nc\n", lines).held,
            [HeldRun { lines, was }]
        );
    }
}

#[test]
fn a_moved_line_is_sent_again_once_its_old_number_means_another() {
    let ledger = Ledger::new();
    ledger.read("s", TEXT, ALL);
    ledger.read("s", "new\na\nb\nc\n", line(1));
    assert_eq!(
        ledger.read("s", "new\na\nb\nc\n", Lines::new(2, 4)).sent,
        [2]
    );
}

#[test]
fn an_id_from_before_a_reset_holds_nothing() {
    let ledger = Ledger::new();
    ledger.read("s", TEXT, ALL);
    let second = ledger.read("s", TEXT, ALL);
    ledger.state.forget_all_replies().unwrap();
    for _ in 0..3 {
        ledger.read("s", TEXT, ALL);
    }
    assert_eq!(ledger.read(&second.id, TEXT, ALL).sent, [1, 2, 3]);
}

#[test]
fn the_bare_id_is_a_rewind_once_the_session_has_gone_on_by_number() {
    let ledger = Ledger::new();
    let first = ledger.read("s", TEXT, line(1));
    let second = ledger.read(&first.id, TEXT, line(2));
    ledger.read(&second.id, TEXT, line(3));
    let rewound = ledger.read(&first.id, TEXT, Lines::new(1, 2));
    assert_eq!(rewound.sent, [2]);
    assert_eq!(ledger.read(&rewound.id, TEXT, ALL).sent, [3]);
}

#[test]
fn nothing_up_to_an_unreadable_row_is_held() {
    for row in [&b""[..], b"not a row", &[0xff; 64]] {
        let ledger = Ledger::new();
        ledger.read("s", TEXT, ALL);
        ledger.add_row(row);
        assert_eq!(ledger.read("s", TEXT, ALL).sent, [1, 2, 3]);
        assert_eq!(ledger.read("s", TEXT, ALL).sent, NONE);
    }
}

#[test]
fn nothing_of_an_unreadable_or_wrong_snapshot_is_held() {
    for row in [b"not a snapshot".to_vec(), from_hex(version_1::SNAPSHOT)] {
        let ledger = Ledger::new();
        ledger.add_snapshot(TEXT, row);
        ledger.read("s", TEXT, ALL);
        assert_eq!(ledger.read("s", version_1::TEXT, ALL).sent, [1, 2, 3]);
    }
}

/// Rows as ContextSliver 0.1.0 wrote them, for a read of a file and then of a card.
mod version_1 {
    pub const TEXT: &str = "export function greet(name: string, greeting: string) {\n  \
        return `${greeting}, ${name}`;\n}\n";
    pub const SOURCE_REPLY: &str =
        "1F000000F01000CC8C9A84BCBEDEB6EA010104612E7473D6A696D9EEF1B3F8480101030000";
    pub const CARD_REPLY: &str = "\
        74000000F2330101A1D9F0CBE6DDF6BA2C00011466756C6C206361726420612E74732367726565740200002E66\
        756E6374696F6E206772656574286E616D653A20737472696E672C140034696E671200F0122900001C656E7472\
        7920C2B72066616E2D696E20302C2066616E2D6F7574203000";
    pub const SNAPSHOT: &str = "\
        5C000000F2155B6578706F72742066756E6374696F6E206772656574286E616D653A20737472696E672C140034\
        696E671200F40129207B0A202072657475726E2060247B2000F0007D2C20247B6E616D657D603B0A7D0A";
}

#[test]
fn rows_of_version_1_are_read() {
    let ledger = Ledger::new();
    ledger.add_snapshot(version_1::TEXT, from_hex(version_1::SNAPSHOT));
    ledger.add_row(&from_hex(version_1::SOURCE_REPLY));
    ledger.add_row(&from_hex(version_1::CARD_REPLY));

    let conversation = ledger.resume("s.2");
    let card = conversation.block("full card a.ts#greet", 0).unwrap();
    assert_eq!(
        card[0].text,
        "function greet(name: string, greeting: string)"
    );
    let edited = format!("// Greets.\n{}", version_1::TEXT);
    assert_eq!(ledger.read("s.2", &edited, Lines::new(1, 4)).sent, [1]);
}

fn from_hex(hex: &str) -> Vec<u8> {
    let starts = (0..hex.len()).step_by(2);
    starts
        .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
        .collect()
}
