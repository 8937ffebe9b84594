//! The shortcuts that are taken only for large inputs give the same results, and stay incremental.

use crate::support::{Files, Repo, assert_same_contents};

const COUNT: usize = 80;

fn lines(line: impl Fn(usize) -> String) -> String {
    (0..COUNT).map(|n| line(n) + "\n").collect()
}

/// Each edge as `from kind to`.
fn edges(repo: &Repo) -> Vec<String> {
    let mut edges = Vec::new();
    for line in repo.export().lines() {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        if let [Some(from), Some(kind), Some(to)] =
            ["from", "kind", "to"].map(|key| record[key].as_str())
        {
            edges.push(format!("{from} {kind} {to}"));
        }
    }
    edges
}

#[track_caller]
fn assert_has_edge(repo: &Repo, edge: &str) {
    assert!(edges(repo).iter().any(|found| found == edge), "no {edge}");
}

/// Writes or removes a file, and compares the index with a fresh one.
#[track_caller]
fn edit(repo: &Repo, files: &mut Files, path: &str, text: Option<&str>) {
    repo.sync();
    if let Some(text) = text {
        repo.write(path, text);
        files.insert(path.to_owned(), text.to_owned());
    } else {
        repo.remove(path);
        files.remove(path);
    }
    assert_same_contents(
        &repo.contents(files),
        &Repo::with(files).contents(files),
        path,
    );
}

fn barrel() -> Files {
    let mut files = Files::new();
    files.insert(
        "index.ts".into(),
        lines(|n| format!("export * from './parts/p{n}';")),
    );
    for n in 0..COUNT {
        files.insert(
            format!("parts/p{n}.ts"),
            format!("export function f{n}() {{}}\n"),
        );
    }
    files.insert(
        "main.ts".into(),
        "import { f70 } from './index';\nf70();\n".into(),
    );
    files
}

#[test]
fn the_reader_of_a_barrel_does_not_depend_on_the_modules_that_it_passes_over() {
    let repo = Repo::with(&barrel());
    assert_has_edge(&repo, "main.ts calls parts/p70.ts#f70");
    let exports = lines(|n| format!("export function other{n}() {{}}"));
    repo.write("parts/p3.ts", exports);
    assert_eq!(repo.sync(), 2, "that module and the barrel");
}

#[test]
fn a_module_that_was_passed_over_may_come_to_give_the_name() {
    const RIVAL: &str = "export function f70() {}\n";
    let mut files = barrel();
    files.insert("parts/p9.js".into(), RIVAL.into());
    files.insert("far.ts".into(), RIVAL.into());
    let repo = Repo::with(&files);

    edit(&repo, &mut files, "parts/p9.ts", None);
    assert_has_edge(&repo, "main.ts calls parts/p9.js#f70");
    edit(&repo, &mut files, "parts/p5.ts", Some(RIVAL));
    assert_has_edge(&repo, "main.ts calls parts/p5.ts#f70");
    edit(
        &repo,
        &mut files,
        "parts/p2.ts",
        Some("export * from '../far';\n"),
    );
    assert_has_edge(&repo, "main.ts calls far.ts#f70");
}

/// No file has many star exports of its own.
fn nested_barrels() -> Files {
    let mut files = barrel();
    files.insert("index.ts".into(), String::new());
    for n in 0..COUNT {
        let group = format!("group{}", n / 10);
        if n % 10 == 0 {
            let index = files.get_mut("index.ts").unwrap();
            index.push_str(&format!("export * from './{group}';\n"));
        }
        let inner = files.entry(format!("{group}.ts")).or_default();
        inner.push_str(&format!("export * from './parts/p{n}';\n"));
    }
    files
}

#[test]
fn nested_barrels_are_passed_over_until_one_of_them_gives_the_name() {
    const RIVAL: &str = "export function f70() {}\n";
    let mut files = nested_barrels();
    files.insert("far.ts".into(), RIVAL.into());
    let repo = Repo::with(&files);
    assert_has_edge(&repo, "main.ts calls parts/p70.ts#f70");
    let exports = lines(|n| format!("export function other{n}() {{}}"));
    repo.write("parts/p3.ts", &exports);
    files.insert("parts/p3.ts".into(), exports);
    assert_eq!(repo.sync(), 2, "that module and its own barrel");

    edit(&repo, &mut files, "parts/p55.ts", Some(RIVAL));
    assert_has_edge(&repo, "main.ts calls parts/p55.ts#f70");
    let with_own_export = files["group3.ts"].clone() + RIVAL;
    edit(&repo, &mut files, "group3.ts", Some(&with_own_export));
    assert_has_edge(&repo, "main.ts calls group3.ts#f70");
    let with_new_star = files["group1.ts"].clone() + "export * from './far';\n";
    edit(&repo, &mut files, "group1.ts", Some(&with_new_star));
    assert_has_edge(&repo, "main.ts calls far.ts#f70");
    edit(&repo, &mut files, "group1.ts", None);
    assert_has_edge(&repo, "main.ts calls group3.ts#f70");
}

#[test]
fn barrels_are_followed_in_python_and_rust() {
    let mut files = Files::new();
    files.insert(
        "p/__init__.py".into(),
        lines(|n| format!("from .m{n} import *")),
    );
    files.insert("main.py".into(), "from p import f70\nf70()\n".into());
    files.insert(
        "src/lib.rs".into(),
        lines(|n| format!("mod m{n}; pub use m{n}::*;")) + "mod user;\n",
    );
    files.insert("src/user.rs".into(), "fn go() { crate::f70(); }\n".into());
    for n in 0..COUNT {
        files.insert(format!("p/m{n}.py"), format!("def f{n}(): pass\n"));
        files.insert(format!("src/m{n}.rs"), format!("pub fn f{n}() {{}}\n"));
    }
    let repo = Repo::with(&files);
    assert_has_edge(&repo, "main.py calls p/m70.py#f70");
    assert_has_edge(&repo, "src/user.rs#go calls src/m70.rs#f70");
    edit(&repo, &mut files, "src/m4.rs", Some("pub fn f70() {}\n"));
    assert_has_edge(&repo, "src/user.rs#go calls src/m4.rs#f70");
}

#[test]
fn the_one_overload_that_differs_is_still_chosen() {
    let events = lines(|n| format!("function on(e: 'e{n}'): A;"));
    let text = format!(
        "class A {{ run() {{}} }}\nclass B {{ run() {{}} }}\n{events}function on(e: A): B;\n{events}\
         function on(e) {{}}\nfunction one() {{ on('e7').run(); }}\nfunction two() {{ on(new A()).run(); }}\n"
    );
    let repo = Repo::of(&[("a.ts", &text)]);
    assert_has_edge(&repo, "a.ts#one calls a.ts#A.run");
    assert_has_edge(&repo, "a.ts#two calls a.ts#B.run");
}

#[test]
fn a_type_implements_just_its_own_of_many_like_interfaces() {
    let interfaces = "package a\n".to_owned()
        + &lines(|n| format!("type I{n} interface {{ Close(); M{n}() }}"))
        + &lines(|n| format!("type P{n} struct{{}}\ntype J{n} interface {{ Do(P{n}) }}"));
    let own =
        "package a\ntype T struct{}\nfunc (T) Close() {}\nfunc (T) M7() {}\nfunc (T) Do(p P9) {}\n";
    let mut files = Files::from([
        ("i.go".into(), interfaces.clone()),
        ("t.go".into(), own.into()),
    ]);
    let repo = Repo::with(&files);
    let mut implemented = edges(&repo);
    implemented.retain(|edge| edge.contains(" implements "));
    implemented.sort();
    assert_eq!(
        implemented,
        ["t.go#T implements i.go#I7", "t.go#T implements i.go#J9"]
    );

    edit(
        &repo,
        &mut files,
        "i.go",
        Some(&interfaces.replace("; M30()", "")),
    );
    assert_has_edge(&repo, "t.go#T implements i.go#I30");
}

#[test]
fn a_blast_radius_counts_a_user_whose_name_is_too_common_to_check() {
    let blast = |namesakes: usize| {
        let class = |number| format!("class C{number}:\n    def run(self): ...\n");
        let classes: String = (0..namesakes).map(class).collect();
        let job = "def work(): ...\nclass Job:\n    def run(self): work()\n";
        let repo = Repo::of(&[("job.py", job), ("others.py", &classes)]);
        let args = serde_json::json!({"symbol_name": "work"});
        let options = sliver_tools::CallOptions::default();
        let reply = repo.project.call("cs_blast_radius", &args, &options);
        reply.unwrap().text
    };
    assert!(!blast(10).contains("not checked"));
    assert!(blast(3000).contains("1 symbol not checked"));
}
