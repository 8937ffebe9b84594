//! Checks the facts of name-level languages that the Markdown cases cannot state.

use sliver_languages::extract;
use sliver_model::{Expr, Facts, Language, Span};

fn declarations(facts: &Facts) -> Vec<&str> {
    let defs = facts.interface.defs.iter().filter(|def| def.is_declaration);
    defs.map(|def| def.qualified.as_str()).collect()
}

fn written(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end() as usize]
}

#[test]
fn only_a_function_without_a_body_is_a_declaration() {
    let c = extract(
        Language::C,
        "int size(void);\nint empty(void) { return 1; }",
    );
    assert_eq!(declarations(&c), ["size"]);
    let cpp = extract(
        Language::Cpp,
        "struct A { int area(); void scale() {} };\nA &make();",
    );
    assert_eq!(declarations(&cpp), ["A.area", "make"]);
}

#[test]
fn a_block_that_a_runner_takes_is_a_test() {
    let has_tests = |language, text| extract(language, text).has_tests;
    assert!(has_tests(Language::Ruby, "RSpec.describe Cart do\nend"));
    assert!(has_tests(Language::Ruby, "it('pays') { pay }"));
    assert!(!has_tests(Language::Ruby, "table.describe"));
}

#[test]
fn spans_are_the_names_as_written() {
    let text = "#include \"shape.h\"\ndouble Shape::area() { return box.width(); }";
    let facts = extract(Language::Cpp, text);
    let sites = facts.bodies.sites.iter();
    let names: Vec<_> = sites.map(|site| written(text, site.span)).collect();
    assert_eq!(names, ["shape.h", "Shape", "width"]);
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
