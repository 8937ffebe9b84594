//! What any fit of the ranker must get right, on a small project.

use std::{collections::BTreeSet, fs, sync::Arc};

use sliver_graph::Graph;
use sliver_indexer::{Indexer, Refresh};
use sliver_retrieval::{Ranked, Retriever};

const OUTBOX: &str = "\
# Copyright the authors of the outbox. Mail is sent with no warranty, and may be retried.

import smtplib
from shop.retry import backoff


def send_mail(message, attempts):
    for attempt in range(attempts):
        if deliver(message):
            return True
        backoff(attempt)
    raise MailError(f'gave up on the message after {attempts} attempts')


def deliver(message):
    if not message.recipient:
        return False
    return smtplib.SMTP().send(message)
";
const RETRY: &str = "\
import time

MAX_DELAY = 60


def backoff(attempt):
    if attempt > 0:
        time.sleep(2 ** attempt)
";
const CART: &str = "\
package cart

func Total(prices []int) int {
\tsum := 0
\tfor _, price := range prices {
\t\tsum += price
\t}
\treturn sum
}

func Cheapest(prices []int) int {
\treturn prices[0]
}
";
const RULE: &str = "export function check(line) {\n  if (line.length > 80) report(line);\n}\n";
const ABOUT_MAIL: &str = "Sending mail gives up after too few attempts\n";
const FILES: [(&str, &str); 10] = [
    ("shop/outbox.py", OUTBOX),
    ("shop/retry.py", RETRY),
    ("cart/cart.go", CART),
    ("rules/MaxLineLength.js", RULE),
    ("rules/LineEnding.js", RULE),
    (
        "tests/test_outbox.py",
        "def test_sending_mail_gives_up():\n    assert send_mail(mail, attempts=3)\n",
    ),
    ("CHANGELOG.md", ABOUT_MAIL),
    ("LICENSE", ABOUT_MAIL),
    (".github/ISSUE_TEMPLATE/bug.md", ABOUT_MAIL),
    ("locales/en.json", r#"{"retry": "Sending mail gives up"}"#),
];

fn with_retriever<T>(ask: impl FnOnce(&Retriever) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in FILES {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut indexer = Indexer::open(folder.path(), false, Arc::default()).unwrap();
    indexer.refresh(Refresh::Swept, |_| Ok(())).unwrap();
    let graph = Graph::new(indexer.pinned().unwrap(), indexer.workspace());
    ask(&Retriever::new(&graph))
}

fn rank(task: &str) -> Vec<Ranked> {
    with_retriever(|retriever| retriever.rank_passages(task, &[]).unwrap())
}

fn place(passage: &Ranked) -> String {
    format!("{}:{}", passage.symbol.path, passage.lines.first)
}

#[test]
fn each_kind_of_clue_puts_its_function_first() {
    let trace = "It panics\ncart.Cheapest({0x0, 0x0})\n\t/home/bo/cart/cart.go:12 +0x1d";
    for (task, expected) in [
        (ABOUT_MAIL, "shop/outbox.py:7"),
        ("`deliver` accepts a blank address", "shop/outbox.py:15"),
        (
            "Error: gave up on the message after 3 attempts",
            "shop/outbox.py:7",
        ),
        (
            "max-line-length counts a tab as one",
            "rules/MaxLineLength.js:1",
        ),
        (trace, "cart/cart.go:11"),
    ] {
        assert_eq!(place(&rank(task)[0]), expected, "{task}");
    }
}

#[test]
fn paperwork_licence_headers_imports_and_lone_fields_are_left_out() {
    let ranked = rank(&format!("{ABOUT_MAIL}The delay is short. It uses smtplib."));
    let others = ranked.iter().filter(|found| !found.symbol.kind.has_body());
    assert_eq!(others.map(place).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_constant_or_a_changelog_is_found_when_it_is_asked_for() {
    for (task, expected) in [
        ("`MAX_DELAY` is too low", "shop/retry.py:1"),
        ("Correct the changelog about attempts", "CHANGELOG.md:1"),
    ] {
        let places: Vec<_> = rank(task).iter().map(place).collect();
        assert!(places.iter().any(|place| place == expected), "{places:?}");
    }
}

#[test]
fn probabilities_fall_with_the_rank_and_lines_lie_in_their_passage() {
    let ranked = rank(ABOUT_MAIL);
    assert!(ranked.is_sorted_by(|a, b| a.probability >= b.probability));
    assert!((0.3..1.0).contains(&ranked[0].probability));
    assert_eq!(ranked[0].lines_matched[..2], [12, 7]);
    for passage in &ranked {
        let mut matched = passage.lines_matched.iter();
        assert!(matched.all(|&line| passage.lines.contains(line)));
    }
}

#[test]
fn the_model_was_fitted_on_the_features_that_are_measured() {
    let measured = with_retriever(|retriever| retriever.measure_passages("mail", &[]).unwrap());
    let names: BTreeSet<_> = measured.features.iter().map(|column| column.name).collect();
    let rows = include_str!("../src/ranking/model.tsv").lines();
    let final_rows = rows.filter_map(|row| row.strip_prefix("final\t")?.split('\t').next());
    assert_eq!(final_rows.collect::<BTreeSet<_>>(), names);
}
