//! Random edits, reads, cuts, forks and rewinds, checked against a simulated client.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::json;
use sliver_model::Lines;

use super::{
    ask,
    client::{Client, Parsed, Place},
};
use crate::support::Repo;

const SEEDS: u64 = 8;
const STEPS: usize = 120;
const PATHS: [&str; 2] = ["a.ts", "b.ts"];
const INITIAL_LINES: usize = 30;
/// How the lines start that are unique, and long enough to be named even when held alone.
const UNIQUE: &str = "export const";
/// The lines on both sides of a deletion are sent again, in order to tell of it.
const RESENT_PER_EDIT: usize = 2;

#[test]
fn the_client_holds_what_is_named_and_is_not_sent_it_twice() {
    let mut tally = Tally::default();
    for seed in 0..SEEDS {
        let mut model = Model::new(seed);
        for _ in 0..STEPS {
            match model.rng.u8(..10) {
                0..3 => model.edit(),
                3 => model.go_back(),
                _ => model.read(&mut tally),
            }
        }
    }
    let Tally {
        named,
        moves,
        removed,
        cuts_with_names,
    } = tally;
    let is_exercised = named.min(moves).min(removed).min(cuts_with_names) >= 10;
    assert!(is_exercised, "some kind of reply hardly came up: {tally:?}");
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    named: usize,
    moves: usize,
    removed: usize,
    cuts_with_names: usize,
}

struct Model {
    seed: u64,
    rng: Rng,
    repo: Repo,
    files: BTreeMap<&'static str, File>,
    lines_made: usize,
    branch: Branch,
    /// The conversation as it stood after each reply.
    earlier: Vec<Branch>,
    has_passed_numbered_id: bool,
}

#[derive(Default)]
struct File {
    lines: Vec<String>,
    before_last_edit: Vec<String>,
    /// How many ranges have been replaced in it so far.
    edits: usize,
}

#[derive(Clone, Default)]
struct Branch {
    client: Client,
    /// For each unique line that the client holds, its file's `edits` when it was last told of it.
    told_at: BTreeMap<String, usize>,
    /// The targets of each call so far.
    calls: Vec<Vec<String>>,
}

impl Model {
    fn new(seed: u64) -> Self {
        let mut model = Self {
            seed,
            rng: Rng::with_seed(seed),
            repo: Repo::of(&[]),
            files: BTreeMap::new(),
            lines_made: 0,
            branch: Branch::default(),
            earlier: Vec::new(),
            has_passed_numbered_id: false,
        };
        for path in PATHS {
            let lines = model.new_lines(INITIAL_LINES);
            model.save(path, lines.clone(), 0);
            model.save(path, lines, 0);
        }
        model
    }

    /// Blank and repeated lines leave a diff room to pair the wrong ones.
    fn new_lines(&mut self, count: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for _ in 0..count {
            self.lines_made += 1;
            let number = self.lines_made;
            lines.push(match self.rng.u8(..10) {
                0 => String::new(),
                1 => "step();".to_owned(),
                2 => "// The same long remark stands in many places of this file.".to_owned(),
                _ => format!("{UNIQUE} value{number} = 'long enough to be named';"),
            });
        }
        lines
    }

    fn save(&mut self, path: &'static str, lines: Vec<String>, edits: usize) {
        self.repo.write(path, lines.join("\n") + "\n");
        let file = self.files.entry(path).or_default();
        file.before_last_edit = std::mem::replace(&mut file.lines, lines);
        file.edits += edits;
    }

    fn any_path(&mut self) -> &'static str {
        PATHS[self.rng.usize(..PATHS.len())]
    }

    /// Undoes the last edit, moves some lines, or replaces some by others.
    fn edit(&mut self) {
        let path = self.any_path();
        let mut lines = self.files[path].lines.clone();
        let start = self.rng.usize(..=lines.len());
        let end = (start + self.rng.usize(..7)).min(lines.len());
        match self.rng.u8(..8) {
            0 => self.save(path, self.files[path].before_last_edit.clone(), 2),
            1 => {
                let moved: Vec<_> = lines.drain(start..end).collect();
                let to = self.rng.usize(..=lines.len());
                lines.splice(to..to, moved);
                self.save(path, lines, 2);
            }
            _ => {
                let count = self.rng.usize(..7);
                lines.splice(start..end, self.new_lines(count));
                if !lines.is_empty() {
                    self.save(path, lines, 1);
                }
            }
        }
    }

    /// A fork, a rewind or a lost reply: the client goes on from some earlier reply.
    fn go_back(&mut self) {
        // Until a numbered id has been passed, the bare one means all of the session.
        if self.has_passed_numbered_id {
            let index = if self.rng.u8(..4) == 0 {
                0
            } else {
                self.rng.usize(..self.earlier.len())
            };
            self.branch = self.earlier[index].clone();
        }
    }

    fn any_place(&mut self) -> Place {
        let path = self.any_path();
        let count = self.files[path].lines.len() as u32;
        let mut lines = Lines::new(1, count);
        if self.rng.u8(..4) > 0 {
            lines.first = self.rng.u32(1..=count);
            lines.last = self.rng.u32(lines.first..=count);
        }
        Place {
            path: path.to_owned(),
            lines,
        }
    }

    fn read(&mut self, tally: &mut Tally) {
        let count = if self.rng.u8(..4) == 0 { 3 } else { 1 };
        let places: Vec<_> = (0..count).map(|_| self.any_place()).collect();
        let targets: Vec<_> = places
            .iter()
            .map(|place| format!("{}:{}", place.path, place.lines))
            .collect();
        let budget = if self.rng.bool() {
            self.rng.usize(100..250)
        } else {
            5000
        };
        let id = self.branch.client.session_id.clone();
        self.has_passed_numbered_id |= id.as_ref().is_some_and(|id| id.contains('.'));
        let args = json!({"targets": targets, "budget": budget, "session_id": id});
        let text = ask(&self.repo, args.clone());
        let reply = Parsed::new(&text, &places[0]);
        let context = format!("seed {}, {args}:\n{text}", self.seed);

        for line in &reply.removed {
            let was_sent = self.branch.client.received.contains(line);
            assert!(
                was_sent,
                "{line:?} is said to be gone, but was never sent; {context}"
            );
        }
        // Repeating a call is how an agent asks for what it withheld.
        if !self
            .branch
            .calls
            .iter()
            .rev()
            .take(2)
            .any(|call| *call == targets)
        {
            self.check_not_resent(&reply, count, &context);
        }
        self.branch.client.receive(&reply);
        self.check_told(&reply, &context);
        self.check_nothing_lost(&in_reply_order(&places), &reply, &context);

        self.branch.calls.push(targets);
        self.earlier.push(self.branch.clone());
        tally.add(&reply);
    }

    fn check_not_resent(&self, reply: &Parsed, targets: usize, context: &str) {
        let mut resent_after_edit = 0;
        for line in &reply.sent {
            let Some(told_at) = self.branch.told_at.get(&line.text) else {
                continue;
            };
            let file = &self.files[line.path.as_str()];
            assert!(
                *told_at < file.edits,
                "line {} is sent twice; {context}",
                line.number
            );
            let old_index = file
                .before_last_edit
                .iter()
                .position(|old| *old == line.text);
            if let Some(index) = old_index
                && told_at + 1 == file.edits
                && self.branch.client.line(&line.path, index as u32 + 1) == Some(&line.text)
            {
                resent_after_edit += 1;
            }
        }
        // One target may take the numbers that the client knew the lines of the next by.
        let is_thrifty = targets > 1 || resent_after_edit <= RESENT_PER_EDIT;
        assert!(
            is_thrifty,
            "lines that an edit left alone are sent again; {context}"
        );
    }

    /// Whatever is sent or named, the client then holds as the file has it.
    fn check_told(&mut self, reply: &Parsed, context: &str) {
        let mut told = reply.named.clone();
        for line in &reply.sent {
            told.push(Place {
                path: line.path.clone(),
                lines: Lines::new(line.number, line.number),
            });
        }
        for place in told {
            for number in place.lines.iter() {
                self.assert_holds(&place.path, number, context);
                let file = &self.files[place.path.as_str()];
                let line = &file.lines[number as usize - 1];
                if line.starts_with(UNIQUE) {
                    self.branch.told_at.insert(line.clone(), file.edits);
                }
            }
        }
    }

    /// Whatever was asked for is held, unless the reply says that it was left out.
    fn check_nothing_lost(&self, places: &[Place], reply: &Parsed, context: &str) {
        for place in &places[..places.len().saturating_sub(reply.unread_targets)] {
            for number in place.lines.iter() {
                if !reply
                    .cut
                    .iter()
                    .any(|cut| cut.contains(&place.path, number))
                {
                    self.assert_holds(&place.path, number, context);
                }
            }
        }
    }

    fn assert_holds(&self, path: &str, number: u32, context: &str) {
        let actual = self.files[path].lines[number as usize - 1].as_str();
        assert_eq!(
            self.branch.client.line(path, number),
            Some(actual),
            "{path}:{number}; {context}"
        );
    }
}

/// A reply keeps the targets of one file together, by line.
fn in_reply_order(places: &[Place]) -> Vec<Place> {
    let mut ordered = places.to_vec();
    ordered.sort_by_key(|place| {
        let file_rank = places.iter().position(|other| other.path == place.path);
        (file_rank, place.lines.first)
    });
    ordered
}

impl Tally {
    fn add(&mut self, reply: &Parsed) {
        self.named += reply.named.len();
        self.moves += reply.moves.len();
        self.removed += reply.removed.len();
        if !reply.cut.is_empty() && !reply.named.is_empty() {
            self.cuts_with_names += 1;
        }
    }
}
