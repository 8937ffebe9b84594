//! Checks the facts of name-level languages and documents that the Markdown cases cannot state.

use sliver_languages::{extract, shown_text};
use sliver_model::{Expr, Language, Span};

fn written(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end() as usize]
}

/// `qualified lines | signature | doc` for each definition.
fn outline(language: Language, text: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for def in extract(language, text).interface.defs {
        rows.push(format!(
            "{} {} | {} | {}",
            def.qualified, def.lines, def.signature, def.doc
        ));
    }
    rows
}

#[test]
fn only_a_function_without_a_body_is_a_declaration() {
    let facts = extract(
        Language::ObjectiveC,
        "int size(void);\nint empty(void) { return 1; }",
    );
    let defs = facts.interface.defs.iter().filter(|def| def.is_declaration);
    assert_eq!(
        defs.map(|def| def.name.as_str()).collect::<Vec<_>>(),
        ["size"]
    );
}

#[test]
fn a_block_that_a_runner_takes_is_a_test() {
    let has_tests = |language, text| extract(language, text).has_tests;
    assert!(has_tests(Language::Dart, "main() { test('pays', () {}); }"));
    assert!(!has_tests(Language::Dart, "main() { test(value); }"));
    assert!(has_tests(
        Language::Scala,
        "class A { test(\"pays\") { 1 } }"
    ));
    assert!(has_tests(Language::Lua, "it('pays', function() end)"));
    assert!(has_tests(Language::Elixir, "test \"pays\" do\nend"));
}

#[test]
fn spans_are_the_names_as_written() {
    let text = "import 'shape.dart';\nnum area() => box.width();";
    let facts = extract(Language::Dart, text);
    let sites = facts.bodies.sites.iter();
    let names: Vec<_> = sites.map(|site| written(text, site.span)).collect();
    assert_eq!(names, ["shape.dart", "num", "box", "width"]);
    assert_eq!(written(text, facts.interface.defs[0].name_span), "area");
}

#[test]
fn a_call_may_have_any_number_of_arguments() {
    let facts = extract(Language::Bash, "say hello");
    let first_id = facts.interface.exprs.len();
    let exprs = &facts.bodies.exprs;
    let Expr::Call { args, .. } = &exprs[facts.bodies.sites[0].expr.index() - first_id] else {
        panic!("the site is no call");
    };
    assert_eq!(args.len(), 1);
    assert!(matches!(exprs[args[0].index() - first_id], Expr::Spread(_)));
}

#[test]
fn a_definition_has_its_lines_signature_and_doc() {
    for (language, text, expected) in [
        (
            Language::Swift,
            "/// Pays.\nfunc pay(_ n: Int) {\n}",
            "pay 2-3 | func pay(_ n: Int) | Pays.",
        ),
        (
            Language::Dart,
            "/// Pays.\nvoid pay(int n) {\n}",
            "pay 2-3 | void pay(int n) | Pays.",
        ),
        (
            Language::Scala,
            "/** Pays. */\ndef pay(n: Int) =\n  n",
            "pay 2-3 | def pay(n: Int) | Pays.",
        ),
        (
            Language::Lua,
            "--- Pays.\nfunction pay(n)\nend",
            "pay 2-3 | function pay(n) | Pays.",
        ),
        (
            Language::Elixir,
            "@doc \"Pays.\"\ndef pay(0), do: 0\ndef pay(n), do: n",
            "pay 2-3 | def pay(0) | Pays.",
        ),
        (
            Language::Proto,
            "// Pays.\nmessage Pay {\n}",
            "Pay 2-3 | message Pay | Pays.",
        ),
        (
            Language::GraphQl,
            "\"Pays.\"\nunion Pay =\n A",
            "Pay 2-3 | union Pay = A | Pays.",
        ),
        (
            Language::Terraform,
            "# Pays.\noutput \"pay\" {\n}",
            "output.pay 2-3 | output \"pay\" | Pays.",
        ),
        (
            Language::Sql,
            "-- Pays.\nCREATE TABLE pay (\n);",
            "pay 2-3 | CREATE TABLE pay | Pays.",
        ),
    ] {
        assert_eq!(outline(language, text), [expected]);
    }
}

#[test]
fn a_routine_ends_with_its_outermost_block() {
    for body in [
        "AS $$\nBEGIN x; END;\n$$ LANGUAGE plpgsql;",
        "BEGIN\nIF a THEN x; END IF; SELECT CASE WHEN a THEN 1 END;\nEND;",
        "IS n NUMBER;\nBEGIN x;\nEND pay;",
        "AS\nSELECT 1;\nSELECT 2;\nGO",
    ] {
        let facts = extract(
            Language::Sql,
            &format!("CREATE PROCEDURE pay() {body}\nSELECT 3;"),
        );
        assert_eq!(facts.interface.defs[0].lines.to_string(), "1-3", "{body}");
    }
}

#[test]
fn the_levels_of_headings_follow_the_order_of_their_styles() {
    let text = "Shop\n~~~~\n\nSells.\n\nCart\n====\n\nTill\n~~~~\nPays.\n";
    let expected = [
        "shop 1-7 | # Shop | Sells.",
        "cart 6-7 | ## Cart | ",
        "till 9-11 | # Till | Pays.",
    ];
    assert_eq!(outline(Language::Rst, text), expected);
}

#[test]
fn a_notebook_that_cannot_be_read_says_so_and_shows_no_json() {
    let text = shown_text("a.ipynb", "{\"cells\": [\n<<<<<<< HEAD".to_owned());
    assert!(!text.contains("cells"));
    let problem = extract(Language::Notebook, &text).problem;
    assert!(problem.unwrap().contains("at line 2"));
}

#[test]
fn no_cut_of_a_text_makes_a_scanner_panic() {
    let sql = "DELIMITER //\nCREATE FUNCTION \"é\".[f](a int[]) AS $é$ 'é\\' /* $$ */ $é$ //\nGO\n`é` E'\\é' $1";
    let others = "é\n=\n\n%time é()\né = !é\n@interface A\nNS_ENUM(é) typedef NS_ENUM(é, é)";
    for (language, text) in [
        (Language::Sql, sql),
        (Language::Rst, others),
        (Language::Notebook, others),
        (Language::ObjectiveC, others),
    ] {
        for (at, _) in text.char_indices() {
            for piece in [&text[..at], &text[at..]] {
                let problem = extract(language, piece).problem.unwrap_or_default();
                assert!(
                    problem.is_empty() || problem.starts_with("syntax error"),
                    "{piece}: {problem}"
                );
            }
        }
    }
}
