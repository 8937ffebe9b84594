//! Checks the facts of name-level languages that the Markdown cases cannot state.

use sliver_languages::extract;
use sliver_model::{Expr, Language};

#[test]
fn a_block_that_a_runner_takes_is_a_test() {
    let has_tests = |language, text| extract(language, text).has_tests;
    assert!(has_tests(Language::Ruby, "RSpec.describe Cart do\nend"));
    assert!(has_tests(Language::Ruby, "it('pays') { pay }"));
    assert!(!has_tests(Language::Ruby, "table.describe"));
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
