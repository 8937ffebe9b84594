//! Replies that would mislead an agent if they were wrong: what is held, what is complete, and how to go on.

use serde_json::{Value, json};
use sliver_tools::{CallOptions, INSTRUCTIONS, count_tokens};

use crate::support::Repo;

pub fn ask(repo: &Repo, tool: &str, args: Value) -> String {
    repo.project
        .call(tool, &args, &CallOptions::default())
        .unwrap()
        .text
}

#[test]
fn the_loss_of_a_functions_last_line_is_told() {
    let kept = "def transfer(source, target, amount):\n    source.withdraw(amount, reason='a transfer between accounts')\n    target.deposit(amount)\n";
    let repo = Repo::of(&[(
        "a.py",
        &format!("{kept}    audit(amount)\n\n\ndef other(): ...\n"),
    )]);
    ask(
        &repo,
        "cs_read",
        json!({"targets": ["transfer"], "session_id": "s"}),
    );
    repo.write("a.py", format!("{kept}\n\ndef other(): ...\n"));
    assert!(
        ask(
            &repo,
            "cs_read",
            json!({"targets": ["transfer"], "session_id": "s"})
        )
        .contains("-→audit(amount)")
    );
}

#[test]
fn a_held_skeleton_tells_how_far_it_has_moved() {
    let text: String = (0..20)
        .map(|number| format!("def step{number}(first, second): ...\n"))
        .collect();
    let (repo, args) = (
        Repo::of(&[("a.py", &text)]),
        json!({"targets": ["a.py"], "level": "skeleton", "session_id": "s"}),
    );
    ask(&repo, "cs_read", args.clone());
    repo.write("a.py", format!("\n\n{text}"));
    let reply = ask(&repo, "cs_read", args);
    assert!(
        reply.contains("line 3 on: moved by +2") && !reply.contains("step7"),
        "{reply}"
    );
}

#[test]
fn no_callers_is_never_said_of_what_may_have_some() {
    let repo = Repo::of(&[
        (
            "lib/tax.ts",
            "export function rate() {}\nexport class A { run() {} }\nexport class B { run() {} }\nexport function idle() {}\n",
        ),
        (
            "main.ts",
            "import { rate } from '@bundled/tax';\nimport { A, B } from './lib/tax';\nrate();\nfunction go(job: A | B) { job.run(); }\n",
        ),
        ("made.min.js", "idle();\n"),
    ]);
    for (symbol, expected) in [
        ("rate", "3: rate()"),
        ("B.run", "main.ts:4"),
        ("idle", "skipped or indexed in part: made.min.js"),
    ] {
        let reply = ask(&repo, "cs_get_context", json!({"symbol_name": symbol}));
        assert!(reply.contains(expected), "{reply}");
    }
}

#[test]
fn generated_code_is_resolved_and_read_but_never_ranked() {
    let repo = Repo::of(&[
        (
            "api.ts",
            "// @generated\nexport function fetchInvoice() { return 'overdue invoice'; }\n",
        ),
        (
            "pay.ts",
            "import { fetchInvoice } from './api';\nexport function fetchInvoiceTotal() { fetchInvoice(); }\n",
        ),
    ]);
    let context = ask(
        &repo,
        "cs_get_context",
        json!({"symbol_name": "fetchInvoice"}),
    );
    assert!(
        context.contains("overdue") && context.contains("fetchInvoiceTotal"),
        "{context}"
    );
    let task = ask(
        &repo,
        "cs_task",
        json!({"task": "fetch an overdue invoice"}),
    );
    assert!(
        task.contains("pay.ts") && !task.contains("api.ts"),
        "{task}"
    );
    for (tool, arguments) in [
        ("cs_search_symbols", json!({"query": "fetchInv"})),
        (
            "cs_grep",
            json!({"pattern": "function fetch", "show": "files"}),
        ),
    ] {
        let reply = ask(&repo, tool, arguments);
        let (written, generated) = (reply.find("pay.ts"), reply.find("api.ts"));
        assert!(written.is_some() && written < generated, "{reply}");
    }
}

#[test]
fn a_larger_budget_gives_every_site_and_every_dependency() {
    let users: String = (0..250)
        .map(|number| format!("function user{number}() {{ one(); }}\n"))
        .collect();
    let all: String = (0..13).map(|number| format!("user{number}(); ")).collect();
    let repo = Repo::of(&[(
        "big.ts",
        &format!("function one() {{}}\n{users}function all() {{ {all} }}\n"),
    )]);
    assert!(
        ask(
            &repo,
            "cs_get_context",
            json!({"symbol_name": "one", "budget": 20000})
        )
        .contains("251 user249")
    );
    assert!(ask(&repo, "cs_get_context", json!({"symbol_name": "all"})).contains("user7 +5"));
    assert!(
        ask(
            &repo,
            "cs_blast_radius",
            json!({"symbol_name": "all", "budget": 4000})
        )
        .contains("14 user12")
    );
}

#[test]
fn the_tool_list_is_small_and_the_gateway_far_smaller() {
    let repo = Repo::of(&[]);
    let cost = |tools: Vec<sliver_tools::Listing>| {
        let listed = |tool: &sliver_tools::Listing| json!({"name": tool.name, "description": tool.description, "inputSchema": tool.schema, "annotations": {"readOnlyHint": true}});
        count_tokens(&Value::from_iter(tools.iter().map(listed)).to_string())
    };
    let flat = cost(repo.project.listings());
    let total = flat + count_tokens(INSTRUCTIONS);
    // The hints for clients add 260 tokens, and the whole has to stay within 1,600.
    assert!(total <= 1340, "{total}");
    assert!(cost(vec![repo.project.gateway_listing()]) * 100 <= flat * 19);
}
