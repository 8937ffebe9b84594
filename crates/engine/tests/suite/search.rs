//! The order and the pages of cs_search_symbols.

use serde_json::{Value, json};
use sliver_tools::CallOptions;

use crate::support::Repo;

/// The ids of the hits.
fn search(repo: &Repo, mut args: Value) -> Vec<String> {
    args["budget"] = json!(20_000);
    let reply = repo
        .project
        .call("cs_search_symbols", &args, &CallOptions::default());
    let items = reply.unwrap().items.unwrap();
    items.into_iter().map(|item| item.id).collect()
}

fn functions(prefix: &str, count: usize) -> String {
    (0..count)
        .map(|number| format!("export function {prefix}{number}() {{}}\n"))
        .collect()
}

#[test]
fn pages_of_any_size_make_up_the_same_list_with_tests_last() {
    let used = "export function itemPopular() {}\nitemPopular(); item149(); item7();\n";
    let repo = Repo::of(&[
        (
            "shop.ts",
            &(functions("item", 150) + used + &functions("lineItem", 90)),
        ),
        ("shop.test.ts", &functions("item", 20)),
    ]);
    let whole = search(&repo, json!({"query": "item", "limit": 1000}));
    assert_eq!(whole.len(), 261);
    assert_eq!(whole[0], "shop.ts#item7");
    assert!(whole[241..].iter().all(|id| id.starts_with("shop.test.ts")));
    for limit in [13, 100] {
        let mut paged = Vec::new();
        for offset in (0..whole.len()).step_by(limit) {
            paged.extend(search(
                &repo,
                json!({"query": "item", "limit": limit, "offset": offset}),
            ));
        }
        assert_eq!(paged, whole);
    }
}

#[test]
fn filters_apply_before_any_limit() {
    let class = |number| format!("class C{number}:\n    def save(self): ...\n");
    let many: String = (0..2100).map(class).collect();
    let repo = Repo::of(&[("a/many.py", &many)]);
    search(&repo, json!({"query": "save"}));
    repo.write("z/last.py", "class Last:\n    def save(self): ...\n");
    repo.write("y/value.py", "save = 1\n");
    assert_eq!(
        search(&repo, json!({"query": "save", "path": "z"})),
        ["z/last.py#Last.save"]
    );
    assert_eq!(
        search(&repo, json!({"query": "save", "kind": "variable"})),
        ["y/value.py#save"]
    );
    assert_eq!(
        search(&repo, json!({"query": "Last.save"})),
        ["z/last.py#Last.save"]
    );
}

#[test]
fn the_nearest_name_is_sought_among_what_the_filter_leaves() {
    let repo = Repo::of(&[
        ("a/one.py", "def calculate(): ...\n"),
        ("b/two.py", "def calculated(): ...\n"),
    ]);
    assert_eq!(
        search(&repo, json!({"query": "calculote", "path": "b"})),
        ["b/two.py#calculated"]
    );
}

#[test]
fn the_exact_name_ranks_first() {
    let repo = Repo::of(&[
        (
            "app/bar.ts",
            "export class AppBar { render() {} }\nnew AppBar().render();\n",
        ),
        (
            "app/root.ts",
            "export class App { render() {} renderAll() {} }\nnew App().renderAll();\n",
        ),
        (
            "config.ts",
            "export class Config {}\nexport function config() { return new Config(); }\n",
        ),
        (
            "user.ts",
            "export class User {}\nexport function loadUser() {}\n",
        ),
        (
            "user.test.ts",
            "export function user() {}\nexport function load_user() {}\n",
        ),
    ]);
    for (query, first) in [
        ("App.render", "app/root.ts#App.render"),
        ("AppBar.render", "app/bar.ts#AppBar.render"),
        ("config", "config.ts#config"),
        ("Config", "config.ts#Config"),
        ("load_user", "user.test.ts#load_user"),
        // A plain word says nothing of letter case, so product code comes first.
        ("user", "user.ts#User"),
    ] {
        assert_eq!(search(&repo, json!({"query": query}))[0], first, "{query}");
    }
}

#[test]
fn text_is_found_however_many_lines_of_the_file_come_close() {
    let text = "// a NEEDLE\n".repeat(2100) + "export const last = 'a needle';\n";
    let repo = Repo::of(&[("a.ts", &text)]);
    assert_eq!(
        search(&repo, json!({"query": "a needle", "kind": "text"})),
        ["a.ts#last"]
    );
}
