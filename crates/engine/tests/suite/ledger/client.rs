//! A simulated agent, which knows only what the text of its replies has told it.

use std::collections::{BTreeMap, BTreeSet};

use sliver_model::Lines;

/// What one reply to cs_read says.
#[derive(Default)]
pub struct Parsed {
    pub session_id: String,
    pub sent: Vec<SentLine>,
    /// The text of the lines that are said to be gone.
    pub removed: Vec<String>,
    /// What `already_in_context` names.
    pub named: Vec<Place>,
    pub moves: Vec<Move>,
    /// Where the reply says to go on.
    pub cut: Vec<Place>,
    /// How many of the last targets were not read.
    pub unread_targets: usize,
}

pub struct SentLine {
    pub path: String,
    pub number: u32,
    pub text: String,
}

#[derive(Clone)]
pub struct Place {
    pub path: String,
    pub lines: Lines,
}

pub struct Move {
    pub to: Place,
    pub was: Lines,
}

#[derive(Clone, Default)]
pub struct Client {
    pub session_id: Option<String>,
    /// By path and number, the line that was last sent or named there.
    files: BTreeMap<String, BTreeMap<u32, String>>,
    /// Every line that it was ever sent, trimmed.
    pub received: BTreeSet<String>,
}

impl Client {
    pub fn line(&self, path: &str, number: u32) -> Option<&str> {
        Some(self.files.get(path)?.get(&number)?)
    }

    pub fn receive(&mut self, reply: &Parsed) {
        let before = self.clone();
        for Move { to, was } in &reply.moves {
            let file = self.files.entry(to.path.clone()).or_default();
            for (new, old) in to.lines.iter().zip(was.iter()) {
                match before.line(&to.path, old) {
                    Some(text) => file.insert(new, text.to_owned()),
                    None => file.remove(&new),
                };
            }
        }
        for line in &reply.sent {
            let file = self.files.entry(line.path.clone()).or_default();
            file.insert(line.number, line.text.clone());
            self.received.insert(line.text.trim().to_owned());
        }
        self.session_id = Some(reply.session_id.clone());
    }
}

impl Parsed {
    /// `asked` is the first target, which the reply need not repeat.
    pub fn new(text: &str, asked: &Place) -> Self {
        let mut parsed = Self::default();
        let mut path = asked.path.clone();
        let mut number = 0;
        for row in text.lines() {
            if parsed.read_note(row, asked) {
                continue;
            }
            if let Some(head) = Place::parse(row) {
                path = head.path;
                continue;
            }
            // Several targets of one file come under its path alone.
            if row.ends_with(".ts") {
                path = row.to_owned();
                continue;
            }
            let mut text = row;
            number += 1;
            if let Some((mark, code)) = row.split_once('→') {
                number = mark.parse().unwrap();
                text = code;
            }
            parsed.sent.push(SentLine {
                path: path.clone(),
                number,
                text: text.to_owned(),
            });
        }
        parsed
    }

    /// Says whether the row is anything but source and its head.
    fn read_note(&mut self, row: &str, asked: &Place) -> bool {
        if let Some(footer) = row.strip_prefix("session_id: ") {
            self.session_id = first_word(footer).to_owned();
        } else if let Some(pointers) = row.strip_prefix("already_in_context: ") {
            for pointer in pointers.split(", ") {
                self.read_pointer(pointer, asked);
            }
        } else if let Some(text) = row.strip_prefix("-→") {
            let first_line = text.split(" … and ").next().unwrap();
            self.removed.push(first_line.to_owned());
        } else if let Some(place) = row.strip_prefix("… cut; go on with ") {
            self.cut.push(Place::parse(place).unwrap());
        } else if let Some(note) = row.strip_prefix("… ") {
            self.unread_targets = first_word(note).parse().unwrap();
        } else if row.strip_prefix('…').and_then(parse_lines).is_some() {
            // The gap between two targets holds nothing, and the next line has its number.
        } else if row == "(cut: raise budget)" {
            self.unread_targets = usize::MAX;
        } else {
            return false;
        }
        true
    }

    fn read_pointer(&mut self, pointer: &str, asked: &Place) {
        // A mere count tells the client nothing new.
        if pointer.ends_with(" more") {
            return;
        }
        let mut place = pointer
            .split(' ')
            .find_map(Place::parse)
            .unwrap_or(asked.clone());
        if let Some(lines) = parse_lines(first_word(pointer)) {
            place.lines = lines;
        }
        if let Some((_, moves)) = pointer.split_once(" (") {
            for one in moves.trim_end_matches(')').split("; ") {
                let (lines, was) = one.split_once(" was ").unwrap();
                let to = Place {
                    path: place.path.clone(),
                    lines: parse_lines(lines).unwrap(),
                };
                self.moves.push(Move {
                    to,
                    was: parse_lines(was).unwrap(),
                });
            }
        } else if let Some((_, was)) = pointer.split_once(" was ") {
            self.moves.push(Move {
                to: place.clone(),
                was: parse_lines(was).unwrap(),
            });
        }
        self.named.push(place);
    }
}

impl Place {
    fn parse(text: &str) -> Option<Self> {
        let (path, lines) = text.split_once(':')?;
        Some(Self {
            path: path.to_owned(),
            lines: parse_lines(lines)?,
        })
    }

    pub fn contains(&self, path: &str, line: u32) -> bool {
        self.path == path && self.lines.contains(line)
    }
}

fn parse_lines(text: &str) -> Option<Lines> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(Lines::new(first.parse().ok()?, last.parse().ok()?))
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap()
}
